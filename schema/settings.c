#include "schema/settings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool parse_device_clock(const char *text, enum device_clock *clock)
{
    static const char names[][8] = {
        [DEVICE_CLOCK_AUTO] = "auto",
        [DEVICE_CLOCK_EVENTS] = "events",
        [DEVICE_CLOCK_NONE] = "none",
        [DEVICE_CLOCK_CUPTI] = "cupti",
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcasecmp(text, names[i]) == 0) {
            *clock = (enum device_clock)i;
            return true;
        }
    }
    return false;
}

bool parse_size(const char *text, uint64_t *bytes)
{
    static const char units[] = "kKmMgGtT";
    enum { SMALLEST = 1 << 20 };

    if (*text < '0' || *text > '9')
        return false;
    char *rest;
    uint64_t count = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(1 + (unit - units) / 2) : 0;
    rest += unit != NULL;
    if (*rest && strcasecmp(rest, "b") != 0 && !(unit && strcasecmp(rest, "ib") == 0))
        return false;
    if (count > (uint64_t)INT64_MAX >> shift || count << shift < SMALLEST)
        return false;
    *bytes = count << shift;
    return true;
}
