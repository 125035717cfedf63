#include "report/read/run.h"

#include <glob.h>

#include "report/read/module_files.h"
#include "report/read/progress.h"
#include "report/read/sealed.h"
#include "report/read/trace_files.h"

struct run *run_new(void)
{
    struct run *run = g_new0(struct run, 1);
    run->traces = g_ptr_array_new_with_free_func((GDestroyNotify)trace_close);
    run->dictionary = dictionary_new();
    run->notes = g_ptr_array_new();
    return run;
}

void run_free(struct run *run)
{
    g_ptr_array_unref(run->traces);
    dictionary_free(run->dictionary);
    g_ptr_array_unref(run->notes);
    g_free(run);
}

void run_note(struct run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(run->notes, (void *)safe_name(note, strlen(note)));
}

void run_note_module(struct run *run, struct module *module)
{
    const char *path = module->path;
    switch (module_state(module)) {
    case MODULE_PRESENT:
        run_note(run, "No lines for %s: compile it with -g, and do not strip it.", basename(path));
        break;
    case MODULE_MISSING:
        run_note(run, "No names or lines: %s is gone; --symbols says where to look.", path);
        break;
    case MODULE_CHANGED:
        run_note(run, "No names or lines: %s has changed since it ran.", path);
        break;
    }
}

/* Takes `trace`. One that was named twice must not count twice. */
static void add_trace(struct run *run, struct trace *trace)
{
    const struct process *process = &trace->process;
    g_autofree char *folder = g_path_get_dirname(trace->path);
    dictionary_look_in(run->dictionary, folder);
    sealed_read_frames(run->dictionary, trace->sealed_frames);
    for (size_t i = 0; i < run->traces->len; i++) {
        const struct process *other = &((struct trace *)run->traces->pdata[i])->process;
        if (process->pid && other->pid == process->pid && other->host == process->host &&
            other->started_date == process->started_date) {
            trace_close(trace);
            return;
        }
    }
    g_ptr_array_add(run->traces, trace);
}

void run_add(struct run *run, const GPtrArray *traces)
{
    for (size_t i = 0; i < traces->len; i++)
        add_trace(run, traces->pdata[i]);
}

void run_load(struct run *run)
{
    uint64_t chunks = 0;
    for (size_t i = 0; i < run->traces->len; i++)
        chunks += span_size(((struct trace *)run->traces->pdata[i])->bytes) / CHUNK_SIZE;
    progress_start(2 * chunks); /* once to verify them, and once to decode */
    for (size_t i = 0; i < run->traces->len; i++)
        trace_load(run->traces->pdata[i]);
}

static int compare_starts(const void *left, const void *right)
{
    uint64_t a = (*(struct trace *const *)left)->process.started_date;
    uint64_t b = (*(struct trace *const *)right)->process.started_date;
    return (a > b) - (a < b);
}

/* Takes the traces of the run `id` out of `found`, and closes the rest. */
static size_t add_matching(struct run *run, GPtrArray *found, const char *id)
{
    size_t others = 0;
    for (size_t i = 0; i < found->len; i++) {
        struct trace *trace = found->pdata[i];
        if (strcmp(trace->process.run, id) == 0) {
            add_trace(run, trace);
        } else {
            trace_close(trace);
            others++;
        }
    }
    return others;
}

static bool add_directory(struct run *run, const char *path, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, error);
    if (!directory)
        return false;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GError) problem = NULL;
    for (const char *name; (name = g_dir_read_name(directory));) {
        if (!has_trace_suffix(name))
            continue;
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_autoptr(GError) refusal = NULL;
        if (traces_open_file(found, file, &refusal))
            continue;
        run_note(run, "Left out: %s.", refusal->message);
        run->lacks_traces = true;
        g_clear_error(&problem);
        problem = g_steal_pointer(&refusal);
    }
    if (!found->len) {
        if (problem)
            g_propagate_error(error, g_steal_pointer(&problem));
        else
            g_set_error(error, TRACE_ERROR, TRACE_ERROR_NONE_FOUND,
                        "no " TRACE_SUFFIX " file in %s",
                        strcmp(path, ".") == 0 ? "the current directory" : path);
        return false;
    }
    g_ptr_array_sort(found, compare_starts);
    const struct trace *newest = found->pdata[found->len - 1];
    size_t others = add_matching(run, found, newest->process.run);
    if (others)
        run_note(run, "This is the newest run in %s, which holds %zu more trace%s of other runs.",
                 path, others, others == 1 ? "" : "s");
    return true;
}

struct run *run_open(const char *const *paths, GError **error)
{
    g_autoptr(Run) run = run_new();
    for (; *paths; paths++) {
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR)) {
            if (!add_directory(run, *paths, error))
                return NULL;
            continue;
        }
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        if (!traces_open_file(found, *paths, error))
            return NULL;
        run_add(run, found);
    }
    run_load(run);
    return g_steal_pointer(&run);
}

struct run *run_collect(const char *pattern, const char *id)
{
    struct run *run = run_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    glob_t matches = {0};
    glob(pattern, GLOB_PERIOD | GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        if (!g_str_has_suffix(matches.gl_pathv[i], ".zst"))
            traces_open_file(found, matches.gl_pathv[i], NULL);
    globfree(&matches);
    g_ptr_array_sort(found, compare_starts);
    add_matching(run, found, id);
    run_load(run);
    return run;
}

bool run_assess(struct run *run)
{
    size_t notes_before = run->notes->len;
    progress_stop();
    for (size_t i = 0; i < run->traces->len; i++) {
        const struct trace *trace = run->traces->pdata[i];
        if (trace->is_damaged)
            run_note(run, "Incomplete: %s is damaged; this is the part that is intact.",
                     trace->path);
        if (trace->process.stop_reason)
            run_note(run, "Incomplete: recording to %s stopped early: %s.", trace->path,
                     trace->process.stop_reason);
        else if (trace->is_cut)
            run_note(run, "Incomplete: %s was cut short; this is its valid part.", trace->path);
        else if (!trace->process.ended && !trace->is_damaged)
            run_note(run, "Incomplete: the process of %s did not exit normally, or still runs.",
                     trace->path);
    }
    bool is_complete = run->notes->len == notes_before && !run->lacks_traces;
    for (size_t i = 0; i < run->traces->len; i++) {
        const struct trace *trace = run->traces->pdata[i];
        if (trace->process.why_not_cupti)
            run_note(run, "%s was timed with events, not CUPTI: %s.", trace->path,
                     trace->process.why_not_cupti);
    }
    return is_complete;
}
