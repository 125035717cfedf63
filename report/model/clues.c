#include "report/model/clues.h"

#include "report/model/patterns.h"
#include "report/read/source_text.h"
#include "schema/modules.h"

enum { MOST_LINES_AHEAD = 300, LONGEST_LINE = 1000 };

/* Such as t0, self.start, run->begun, t[2] or timer%start */
#define VARIABLE "[a-z_]\\w*(?:(?:\\.|->|%)\\w+|\\[[^][]*\\])*"
#define OUTSIDE_BRACKETS "^(?:[^()]|\\((?:[^()]|\\([^()]*\\))*\\))*?"
#define CAST "\\([a-z_][\\w ]*\\)"
#define NUMBER "[\\d.]++(?:[ed][-+]?\\d+)?\\w*"
#define MINUS "(?<![\\d.][ed])-(?![->=])"

static GRegex *compiled(const char *pattern)
{
    static GHashTable *known; /* it lasts as long as the program */
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(known, pattern);
    if (!regex)
        g_hash_table_insert(known, g_strdup(pattern),
                            regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
    return regex;
}

/* The text of the pattern's first group, empty if it has none; NULL unless it matches. */
G_GNUC_PRINTF(2, 3) static const char *match(const char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *pattern = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GMatchInfo) found = NULL;
    if (!text || !compiled(pattern) || !g_regex_match(compiled(pattern), text, 0, &found))
        return NULL;
    g_autofree char *group = g_match_info_fetch(found, 1);
    return safe_name(group, group ? strlen(group) : 0);
}

/* That many lines from the location on, without comments, each with its end. The caller frees it.
 */
static char *code_from(const struct location *location, uint64_t count)
{
    const char *comment = path_is_among(location->file, "*.py ") ? "# "
                          : is_fortran_file(location->file)      ? "!"
                                                                 : "//";
    GString *code = g_string_new(NULL);
    struct location at = *location;
    for (const char *text; count-- && (text = source_line(&at)); at.line++) {
        const char *end = strstr(text, comment);
        g_string_append_len(code, text, MIN(end ? end - text : (gssize)strlen(text), LONGEST_LINE));
        g_string_append_c(code, '\n');
    }
    return g_string_free(code, false);
}

static const char *code_ahead(const struct location *location)
{
    static GStringChunk *texts;
    g_autofree char *code = code_from(location, MOST_LINES_AHEAD);
    g_autoptr(GMatchInfo) found = NULL;
    int end;
    if (g_regex_match(compiled("(?m)^(?:}| *end +(?:subroutine|function|program)| *def )"), code, 0,
                      &found) &&
        g_match_info_fetch_pos(found, 0, &end, NULL))
        code[end] = '\0';
    texts = texts ? texts : g_string_chunk_new(CHUNK_SIZE);
    return g_string_chunk_insert_const(texts, code);
}

/* The caller frees it. */
static char *first_lines(const char *text, uint64_t count)
{
    const char *end = text;
    for (; *end && count; count--)
        end = strchr(end, '\n') + 1;
    return g_strndup(text, (size_t)(end - text));
}

static const char *variable_in(const char *code)
{
    const char *variable =
        match(code, "\\bcall\\s+[\\w%%]+\\s*\\(\\s*(?:(?:count|time|values)\\s*=\\s*)?"
                    "([a-z]\\w*(?:%%\\w+|\\([^()]*\\))*)");
    if (!variable)
        variable = match(code, "[(,]\\s*&\\s*(%s)", VARIABLE);
    /* After a subtraction, what is assigned is a duration. */
    if (!variable && !match(code, "\\w\\)?\\s*(?:\\(\\s*\\w*\\s*\\))?[\\s)]*" MINUS "|\\+="))
        variable = match(code, OUTSIDE_BRACKETS "\\b(%s(?:\\([^()]*\\))?)\\s*-?=(?!=)", VARIABLE);
    return variable;
}

/* Its words in lower case, with a space before and after each. The caller frees it. */
static char *words_of(const char *name)
{
    GString *words = g_string_new(" ");
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_isalpha(*at) ? g_ascii_tolower(*at) : ' ');
    }
    return g_string_free(g_string_append_c(words, ' '), false);
}

static enum read_role role_of(const char *function)
{
    g_autofree char *name = bare_name(function), *words = words_of(name);
    if (match(words, " (?:lap|split) "))
        return READ_LAPS;
    if (*name == '~' ||
        match(words, " (?:stop|end|toc|tock|elapsed|finish|pause|exit|since)(?:timer|clock)? "))
        return READ_STOPS;
    bool is_constructor = match(function, "\\b(\\w+)(?:<.*>)?::\\1$");
    return is_constructor || strcmp(name, "__init__") == 0 ||
                   match(words,
                         " (?:start|begin|tic|tick|reset|restart|resume|enter)(?:timer|clock)? ")
               ? READ_STARTS
               : READ_UNKNOWN;
}

static void take_helpers(struct clues *clues, const struct trail *trail, size_t first)
{
    for (size_t i = first; i < trail->count; i++) {
        const char *function = trail->steps[i].site->location.function;
        g_autofree char *words = function ? words_of(function) : NULL;
        if (function && !clues->role)
            clues->role = role_of(function);
        clues->is_for_a_log |= match(words, " (?:log|logf|logger|logging|progress) ") != NULL;
    }
}

struct clues clues_of(const struct trail *trail, int level)
{
    struct clues clues = {.location = &trail->steps[level].site->location};
    size_t first_helper = (size_t)level + 1;
    take_helpers(&clues, trail, first_helper);
    g_autofree char *code = code_from(clues.location, 1);
    clues.code = safe_name(code, strcspn(code, "\n"));
    clues.is_condition = match(code, "\\b(?:while|for|until)\\b.*[<>]");
    clues.variable = variable_in(code);
    bool subtracts = match(code, "\\)\\s*" MINUS);
    clues.is_listed =
        !subtracts &&
        match(code, "\\b(?:push_back|emplace_back|append)\\(|\\[[^]]*[a-z][^]]*\\]\\s*=(?!=)");
    bool is_labelled = first_helper < trail->count &&
                       match(code, "^\\s*(?:call +)?%s\\(\\s*f?[\"']", VARIABLE) &&
                       !match(code, "\\w\\(.*\\w\\(");
    bool is_printed =
        match(code, "^\\s*(?:\\(void\\))?[\\w.:]*(?:print|write|cout|cerr|log)") && !subtracts;
    clues.is_a_mere_mark = !clues.role && (is_labelled || is_printed || match(code, "seed|srand"));
    if (clues.variable) {
        clues.ahead = code_ahead(clues.location);
        clues.copy =
            match(clues.ahead, "(%s)\\s*=\\s*\\Q%s\\E\\s*[;\\n]", VARIABLE, clues.variable);
    }
    const char *helper =
        first_helper < trail->count ? trail->steps[first_helper].site->location.function : NULL;
    if (helper) {
        g_autofree char *name = bare_name(helper);
        clues.object = match(code, "(%s)(?:\\.|->|%%)\\Q%s\\E\\b", VARIABLE, name);
        if (!clues.object)
            clues.object = match(code, "\\b\\Q%s\\E\\s+(\\w+)", name);
        clues.argument = match(code, "\\b\\Q%s\\E\\s*\\(\\s*([^,)]+)", name);
    }
    return clues;
}

/* What may stand between a minus and the variable that it subtracts */
#define SUBTRACTED                                                                                 \
    MINUS "(?:\\s|" CAST "|\\(|static_cast<[^>]*>|real|dble|float|double|" NUMBER "\\s*\\*)*"      \
          "\\Q%s\\E(?!\\w)"

bool clues_show_subtraction(const struct clues *stop, const char *variable, uint64_t limit)
{
    const char *code = stop->code;
    if (!variable || stop->variable == variable ||
        !strcasestr(stop->variable ? stop->ahead : code, variable))
        return false;
    if (!stop->variable)
        return match(code, SUBTRACTED "|(?<![\\w.])\\Q%s\\E\\s*\\+=", variable, variable) ||
               (stop->role == READ_STOPS && match(code, "[(,]\\s*\\Q%s\\E\\s*[,)]", variable));
    g_autofree char *ahead = first_lines(stop->ahead, limit - stop->location->line);
    const char *own = stop->variable;
    return match(ahead,
                 "(?<![\\w.])\\Q%s\\E(?!\\w)(?:(?:\\.|->)\\w+|\\Q%s\\E(?!\\w)|" NUMBER "|" CAST
                 "|,\\s*\\w+\\s*\\)|[\\s()*/+])*+" SUBTRACTED,
                 own, own, variable) ||
           match(ahead,
                 "[(,]\\s*&?(?:\\Q%s\\E\\s*,\\s*&?\\Q%s\\E|\\Q%s\\E\\s*,\\s*&?\\Q%s\\E)\\s*[,)]",
                 own, variable, variable, own);
}

bool clues_allow_cpu_time(const struct trail *trail)
{
    const struct location *location = &trail->steps[trail->count - 1].site->location;
    if (trail->entry || !match(source_line(location), "\\b(?:getrusage|times)\\s*\\("))
        return true;
    const GPtrArray *lines = source_lines(location->file);
    for (size_t i = 0; i < lines->len; i++)
        if (strstr(lines->pdata[i], "_utime"))
            return true;
    return false;
}
