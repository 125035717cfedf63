#include "report/model/units.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Three significant digits, in the largest of `prefixes` that leaves one before the point. */
static struct label scaled(double value, const char *const *prefixes, const char *unit)
{
    struct label label = {"-"};
    if (isnan(value))
        return label;
    for (; value >= 999.5 && prefixes[1]; prefixes++)
        value /= 1000;
    int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    /* As an integer, since printing a double takes several times as long. */
    struct label digits;
    int size = snprintf(digits.text, sizeof digits.text, "%0*lld", decimals + 1,
                        llround(fmin(fmax(value, 0), 1e15) * (const int[]){1, 10, 100}[decimals]));
    char *end = mempcpy(label.text, digits.text, (size_t)(size - decimals));
    end = stpcpy(stpcpy(end, decimals ? "." : ""), digits.text + size - decimals);
    stpcpy(stpcpy(end, *prefixes), unit);
    return label;
}

struct label label_duration(double nanoseconds)
{
    return scaled(nanoseconds / 1000, (const char *[]){"u", "m", "", NULL}, "s");
}

struct label label_integer(int64_t number)
{
    struct label label;
    (void)snprintf(label.text, sizeof label.text, "%" PRId64, number);
    return label;
}

struct label label_count(double count)
{
    return isnan(count) ? (struct label){"-"} : label_integer((int64_t)count);
}

struct label label_number(double value)
{
    return scaled(value, (const char *[]){"", NULL}, "");
}

struct label label_share(double share)
{
    struct label label = {"-"};
    if (share > 0 && share < 0.0005)
        label = (struct label){"<0.1%"};
    else if (isfinite(share))
        g_snprintf(label.text, sizeof label.text, "%.*f%%", share > 0 && share < 0.0995,
                   100 * share);
    return label;
}

struct label label_rate(double billions, const char *unit)
{
    return scaled(billions * 1e6, (const char *[]){" k", " M", " G", " T", " P", NULL}, unit);
}
