#include "report/cli/files.h"

#include <errno.h>

#include "report/cli/commands.h"
#include "report/read/progress.h"
#include "report/read/trace_files.h"

enum { OPTION_SYMBOLS = 768 };

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    progress_stop();
    (void)fprintf(stderr, "gputrace: %s\n", safe_name(message, strlen(message)));
}

static bool is_trace(const char *path)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func((GDestroyNotify)trace_close);
    return has_trace_suffix(path) || traces_open_file(traces, path, NULL);
}

static error_t parse_output(int key, char *argument, struct argp_state *state)
{
    if (key != 'o')
        return ARGP_ERR_UNKNOWN;
    if (is_trace(argument))
        argp_error(state, "-o takes the file for the result, and %s names a trace", argument);
    *(const char **)state->input = argument;
    return 0;
}

const struct argp output_parser = {
    .options =
        (const struct argp_option[]){{"output", 'o', "FILE", 0, "Write the result to FILE", 0},
                                     {0}},
    .parser = parse_output,
};

static error_t parse_sources(int key, char *argument, struct argp_state *state)
{
    struct sources *sources = state->input;
    switch (key) {
    case OPTION_SYMBOLS:
        if (!g_file_test(argument, G_FILE_TEST_IS_DIR))
            argp_error(state, "--symbols: %s is not a directory", argument);
        sources->symbol_folders = g_slist_append(sources->symbol_folders, argument);
        return 0;
    case ARGP_KEY_ARGS: sources->paths = state->argv + state->next; return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

const struct argp sources_parser = {
    .options =
        (const struct argp_option[]){
            {"symbols", OPTION_SYMBOLS, "DIR", 0,
             "Look there for moved programs and their debug files; may be repeated", 0},
            {0}},
    .parser = parse_sources,
    .args_doc = "[TRACE...]",
};

void use_symbol_folders(struct run *run, struct sources *sources)
{
    for (const GSList *folder = sources->symbol_folders; folder; folder = folder->next)
        dictionary_look_in(run->dictionary, folder->data);
    g_clear_slist(&sources->symbol_folders, NULL);
}

struct run *open_traces(struct sources *sources)
{
    g_autoptr(GError) error = NULL;
    struct run *run = run_open(
        sources->paths ? (const char *const *)sources->paths : (const char *[]){".", NULL}, &error);
    if (!run)
        complain("%s", error->message);
    else
        use_symbol_folders(run, sources);
    sources->has_none = g_error_matches(error, TRACE_ERROR, TRACE_ERROR_NONE_FOUND);
    return run;
}

FILE *open_output(const char *path, FILE *standard)
{
    FILE *out = path ? fopen(path, "we") : standard;
    if (!out)
        complain("cannot write %s: %s", path, g_strerror(errno));
    return out;
}

int close_output(FILE *out, const char *path)
{
    bool has_failed = fflush(out) != 0 || ferror(out);
    if (path)
        has_failed |= fclose(out) != 0;
    if (has_failed)
        complain("cannot write %s: %s", path ? path : "the result", g_strerror(errno));
    return has_failed ? EXIT_UNUSABLE : 0;
}
