#include "report/rules/finding.h"

const char *const severity_names[] = {"advice", "warning", "error", NULL};

const char *phrase(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return safe_name(text, strlen(text));
}

void finding_add_detail(struct finding *finding, const char *detail)
{
    size_t count = g_strv_length((char **)finding->details);
    if (count < MAX_DETAILS)
        finding->details[count] = detail;
}

const char *finding_relate(struct finding *finding, const char *role, struct place place)
{
    if (!place.site)
        return "an unknown place";
    size_t count = 0;
    while (finding->related[count].role)
        count++;
    if (count < MAX_RELATED)
        finding->related[count] = (struct place){role, place.trail, place.site};
    g_autofree char *text = site_text(place.site);
    return phrase("%s", text);
}

const char *finding_message(const struct finding *finding)
{
    g_autofree char *details = g_strjoinv("; ", (char **)finding->details);
    return phrase("%s%s%s", finding->summary, *details ? ": " : "", details);
}
