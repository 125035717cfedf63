#include "report/cli/query_options.h"

#include "report/cli/choice.h"
#include "report/views/keys.h"

enum { OPTION_BY = 512, OPTION_SORT, OPTION_TOP, OPTION_FILTER, OPTION_SKIP_FRAMES };

/* In the order of enum aspect */
static const char *const views[] = {"call", "shape", "site", "tree", "kernel", "stream", NULL};

static const char *const pattern_keys[] = {"name",   "library", "shape", "site",
                                           "kernel", "stream",  NULL};
static const enum aspect pattern_aspects[] = {ASPECT_NAME, ASPECT_LIBRARY, ASPECT_SHAPE,
                                              ASPECT_SITE, ASPECT_KERNEL,  ASPECT_STREAM};

static unsigned parse_views(const struct argp_state *state, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    unsigned aspects = *words ? 0 : 1U << choose(state, "--by", text, views);
    for (char **word = words; *word; word++)
        aspects |= 1U << choose(state, "--by", g_strstrip(*word), views);
    if (aspects >> ASPECT_TREE & 1 && aspects != 1U << ASPECT_TREE)
        argp_error(state, "--by tree cannot be combined with another key");
    /* Every view but that of streams alone has its calls' names anyway. */
    bool is_redundant = aspects & ~(1U << ASPECT_NAME | 1U << ASPECT_STREAM);
    return is_redundant ? aspects & ~(1U << ASPECT_NAME) : aspects;
}

/* A figure, or FIGURE_COUNT plus an index in `others`. A time's key may leave out its _ns. */
static int choose_key(const struct argp_state *state, const char *option, const char *word,
                      const char *const *others)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    for (; *others; others++)
        g_ptr_array_add(keys, g_strdup(*others));
    int other_count = (int)keys->len;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const char *key = figure_keys[figure];
        if (g_ascii_strcasecmp(word, key) == 0)
            return (int)figure;
        g_ptr_array_add(keys,
                        g_strndup(key, strlen(key) - (figure_is_time(figure) ? strlen("_ns") : 0)));
    }
    g_ptr_array_add(keys, NULL);
    int index = choose(state, option, word, (const char *const *)keys->pdata);
    return index < other_count ? FIGURE_COUNT + index : index - other_count;
}

static size_t parse_top(const struct argp_state *state, const char *text)
{
    guint64 count = SIZE_MAX;
    if (g_ascii_strcasecmp(text, "all") != 0 &&
        !g_ascii_string_to_unsigned(text, 10, 1, SIZE_MAX, &count, NULL))
        argp_error(state, "--top takes a number from 1 up, or all, and not '%s'", text);
    return count;
}

static double parse_value(const struct argp_state *state, enum figure figure, const char *text)
{
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    static const double nanoseconds[] = {1, 1e3, 1e6, 1e9};
    char *unit;
    double value = g_ascii_strtod(text, &unit);
    if (unit == text)
        argp_error(state, "--filter compares %s with a number, and not with '%s'",
                   figure_keys[figure], text);
    unit += strspn(unit, " ");
    if (figure_is_time(figure))
        return value == 0 && !*unit
                   ? 0
                   : value * nanoseconds[choose(state, "a time's unit", unit, units)];
    if (figure > FIGURE_GB_RATE && strcmp(unit, "%") == 0)
        return value / 100;
    if (*unit)
        argp_error(state, "--filter takes no unit for %s", figure_keys[figure]);
    return value;
}

static void check_library(const struct argp_state *state, const char *pattern)
{
    const char *names[LIBRARY_COUNT + 1] = {0};
    for (enum library library = 0; library < LIBRARY_COUNT; library++)
        names[library] = library_name(library);
    if (!strpbrk(pattern, "*?["))
        choose(state, "--filter library", pattern, names);
}

static void parse_filter(const struct argp_state *state, struct query *query, const char *text)
{
    size_t key_size = strcspn(text, "!<>=");
    if (!text[key_size]) {
        const struct call_filter anywhere = {ASPECT_NAME, false, g_strconcat("*", text, "*", NULL)};
        g_array_append_val(query->call_filters, anywhere);
        return;
    }
    g_autofree char *word = g_strndup(text, key_size);
    g_autofree char *sign = g_strndup(text + key_size, text[key_size + 1] == '=' ? 2 : 1);
    g_autofree char *value = g_strdup(text + key_size + strlen(sign));
    int key = choose_key(state, "--filter", g_strstrip(word), pattern_keys);
    g_strstrip(value);
    if (key >= FIGURE_COUNT) {
        if (pattern_aspects[key - FIGURE_COUNT] == ASPECT_LIBRARY)
            check_library(state, value);
        bool is_negated =
            choose(state, "a filter on text", sign, (const char *[]){"=", "==", "!=", NULL}) == 2;
        const struct call_filter filter = {pattern_aspects[key - FIGURE_COUNT], is_negated,
                                           g_steal_pointer(&value)};
        g_array_append_val(query->call_filters, filter);
        return;
    }
    choose(state, "a filter on a figure", sign,
           (const char *[]){"<", "<=", "=", "==", "!=", ">=", ">", NULL});
    const struct row_filter filter = {(enum figure)key, strpbrk(sign, "<!"),
                                      *sign != '!' && strchr(sign, '='), strpbrk(sign, ">!"),
                                      parse_value(state, (enum figure)key, value)};
    g_array_append_val(query->row_filters, filter);
}

static error_t parse_skipped_frames(int key, char *argument, struct argp_state *state)
{
    char ***patterns = state->input;
    if (key == ARGP_KEY_INIT)
        *patterns = g_new0(char *, 1);
    if (key != OPTION_SKIP_FRAMES)
        return ARGP_ERR_UNKNOWN;
    g_autofree char *before = g_strjoinv(",", *patterns);
    g_autofree char *all = g_strconcat(before, ",", argument, NULL);
    g_strfreev(*patterns);
    *patterns = g_strsplit(all, ",", -1);
    for (char **pattern = *patterns; *pattern; pattern++)
        g_strstrip(*pattern);
    return 0;
}

const struct argp skipped_frames_parser = {
    .options =
        (const struct argp_option[]){{"skip-frames", OPTION_SKIP_FRAMES, "PATTERN,...", 0,
                                      "Blame the callers of these functions, files or libraries",
                                      0},
                                     {0}},
    .parser = parse_skipped_frames,
};

static void clear_call_filter(void *filter)
{
    g_free(((struct call_filter *)filter)->pattern);
}

static error_t parse(int key, char *argument, struct argp_state *state)
{
    struct query *query = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        *query = (struct query){
            .aspects = 1U << ASPECT_NAME,
            .order = SORT_BY_COST,
            .call_filters = g_array_new(false, false, sizeof(struct call_filter)),
            .row_filters = g_array_new(false, false, sizeof(struct row_filter)),
        };
        state->child_inputs[0] = (void *)&query->skipped_frames;
        g_array_set_clear_func(query->call_filters, clear_call_filter);
        return 0;
    case OPTION_BY: query->aspects = parse_views(state, argument); return 0;
    case OPTION_SORT:
        query->order =
            choose_key(state, "--sort", argument, (const char *[]){"time", "name", NULL});
        return 0;
    case OPTION_TOP: query->top = parse_top(state, argument); return 0;
    case OPTION_FILTER: parse_filter(state, query, argument); return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

const struct argp query_parser = {
    .options =
        (const struct argp_option[]){
            {"by", OPTION_BY, "KEY,...", 0,
             "What a row stands for: call (the default), shape, site, tree, kernel or stream", 0},
            {"sort", OPTION_SORT, "KEY", 0,
             "time (the default), name, or a figure such as count, host or device", 0},
            {"top", OPTION_TOP, "N", 0, "Show the first N rows, or all", 0},
            {"filter", OPTION_FILTER, "TEST", 0,
             "Keep what passes, such as gemm, library=magma, site=solver.f90 or 'device>1ms'", 0},
            {0}},
    .parser = parse,
    .children = (const struct argp_child[]){{.argp = &skipped_frames_parser}, {0}},
};

void query_clear(struct query *query)
{
    g_array_unref(query->call_filters);
    g_array_unref(query->row_filters);
    g_strfreev(query->skipped_frames);
}
