#include <inttypes.h>

#include "report/model/meaning.h"
#include "report/model/replay.h"
#include "report/model/shape_text.h"
#include "report/model/units.h"
#include "report/read/demangle.h"
#include "report/read/lines.h"
#include "report/views/arguments.h"
#include "report/views/views.h"

enum { STACK_INDENT = 45, REMEMBERED_CALLS = 256 };

/* Loops repeat their calls, and wording one takes far longer than comparing it. */
struct worded_call {
    const struct function *function;
    const struct frame *frame;
    const char *kernel;
    struct step exit;
    uint64_t values[CATALOGUE_MAX_FIELDS];
    GString *text;
};

struct dump {
    FILE *out;
    GString *line;
    bool with_stacks;
    struct worded_call calls[REMEMBERED_CALLS];
};

static void write_times(FILE *out, const struct replayed_call *call)
{
    const struct device_time *device = &call->device_time;
    struct label host = {"-"}, work = {"-"};
    if (call->exit.kind == STEP_LEAVE)
        host = label_duration((double)(call->exit.time - call->entry.time));
    if (call->capture.is_captured)
        work = (struct label){"captured"};
    else if (device->source >= TIME_MEASURED)
        work = label_duration(device->expected);
    else if (device->source == TIME_ESTIMATED)
        g_strlcpy(stpcpy(work.text, "~"), label_duration(device->expected).text,
                  sizeof work.text - 1);
    uint64_t microseconds = call->since_start / 1000;
    (void)fprintf(out, "%5" PRIu64 ".%06" PRIu64 " %8" PRIu64 " %8s %8s%*s", microseconds / 1000000,
                  microseconds % 1000000, call->thread, host.text, work.text,
                  2 + 2 * (int)call->depth, "");
}

static void append_call(GString *line, const struct replayed_call *call)
{
    const struct node *node = call->entry.node;
    const struct function *function = node->function;
    g_string_append_c(g_string_append(line, function->name), '(');
    for (size_t i = 0; i < function->field_count; i++) {
        const struct field *field = &function->fields[i];
        bool is_result = field->use == USE_RESULT;
        g_string_append(line, i ? ", " : "");
        g_string_append(line, is_result ? "*" : "");
        g_string_append_c(g_string_append(line, field->name), '=');
        if (is_result && (call->exit.kind != STEP_LEAVE || call->exit.status))
            g_string_append_c(line, '?');
        else
            append_argument(line, node, i, is_result ? call->exit.result : node->values[i]);
    }
    g_string_append_c(line, ')');
}

static void append_ending(GString *line, const struct replayed_call *call)
{
    const struct function *function = call->entry.node->function;
    if (call->exit.kind == STEP_ABANDON) {
        g_string_append(line, " left by an exception or a jump");
    } else if (call->exit.kind == STEP_END) {
        g_string_append(line, " did not return");
    } else if (*function->status_type) {
        g_string_append(line, " = ");
        append_status(line, function, call->exit.status);
    }
    const struct meaning *meaning = meaning_of(call->entry.node, !call->depth);
    if (meaning->name != function->name)
        g_string_append_printf(line, " in %s", meaning->name);
    for (size_t i = meaning->routine_count; i--;)
        g_string_append_printf(line, " in %s", meaning->routines[i].name);
}

static void append_location(GString *line, const struct replayed_call *call,
                            const struct location *at)
{
    g_string_append_printf(line, "\n%*sfrom %s", STACK_INDENT + 2 * (int)call->depth, "",
                           at->function ? at->function : "?");
    if (at->file)
        g_string_append_printf(line, " at %s:%" PRIu64, at->file, at->line);
}

static void append_stack(GString *line, const struct replayed_call *call)
{
    for (const struct frame *frame = call->entry.node->frame; frame; frame = frame->caller) {
        const char *path = frame->module ? frame->module->path : "";
        g_autoptr(GArray) locations = frame_locations(frame);
        for (size_t i = 0; i < locations->len; i++) {
            append_location(line, call, &g_array_index(locations, struct location, i));
            if (i + 1 < locations->len)
                g_string_append(line, " (inlined)");
        }
        g_string_append_printf(line, " (%s+0x%" PRIx64 ")", safe_name(path, strlen(path)),
                               frame->address);
    }
    for (const struct python_frame *frame = call->entry.node->python_frame; frame;
         frame = frame->caller) {
        const struct location location = python_location(frame);
        append_location(line, call, &location);
    }
}

static const GString *word_call(struct dump *dump, const struct replayed_call *call)
{
    const struct node *node = call->entry.node;
    struct worded_call *known = &dump->calls[hash_add(0, (uintptr_t)node) % REMEMBERED_CALLS];
    size_t size = node->function->field_count * sizeof *node->values;
    if (known->function == node->function && known->frame == node->frame &&
        known->kernel == node->kernel && known->exit.kind == call->exit.kind &&
        known->exit.status == call->exit.status && known->exit.result == call->exit.result &&
        memcmp(known->values, node->values, size) == 0)
        return known->text;
    known->function = node->function;
    known->frame = node->frame;
    known->kernel = node->kernel;
    known->exit = call->exit;
    memcpy(known->values, node->values, size);
    append_call(g_string_truncate(known->text, 0), call);
    append_ending(known->text, call);
    return known->text;
}

/* `time` is on the clock of the call's process. */
static void write_moment(FILE *out, const char *words, const struct replayed_call *call,
                         uint64_t time)
{
    uint64_t moment = time - call->entry.time + call->since_start;
    (void)fprintf(out, "%s %" PRIu64 ".%09" PRIu64, words, moment / 1000000000,
                  moment % 1000000000);
}

static void write_interval(FILE *out, const struct replayed_call *call, uint64_t start,
                           uint64_t end)
{
    write_moment(out, "; ran from", call, start);
    write_moment(out, " to", call, end);
}

static void write_replayed(FILE *out, const struct replayed_call *launch,
                           const struct replayed *replayed)
{
    const struct graph_call *call = replayed->call;
    const struct activity *part = replayed->part ? &replayed->part->activity : NULL;
    const char *kernel = replayed_kernel(replayed);
    g_autofree char *shape = call ? shape_text(&call->shape) : g_strdup("");
    (void)fprintf(out, "\n%39s%*sreplays %s%s%s%s%s",
                  part ? label_duration((double)part->duration).text : "-",
                  4 + 2 * (int)(launch->depth + (call ? call->depth : 0)), "",
                  replayed_name(replayed), kernel ? " " : "", kernel ? readable_name(kernel) : "",
                  *shape ? " " : "", shape);
    if (call)
        write_moment(out, ", called at", launch, call->start);
    if (part)
        write_interval(out, launch, part->start, part->start + part->duration);
}

static bool write_call(void *data, const struct replayed_call *call)
{
    struct dump *dump = data;
    write_times(dump->out, call);
    (void)fputs_unlocked(word_call(dump, call)->str, dump->out);
    const struct device_time *time = &call->device_time;
    if (time->end)
        write_interval(dump->out, call, time->start, time->end);
    if (dump->with_stacks) {
        append_stack(g_string_truncate(dump->line, 0), call);
        (void)fputs_unlocked(dump->line->str, dump->out);
    }
    for (size_t i = 0; call->replayed && i < call->replayed->len; i++)
        write_replayed(dump->out, call, &g_array_index(call->replayed, struct replayed, i));
    return fputc_unlocked('\n', dump->out) != EOF && !ferror_unlocked(dump->out);
}

void write_dump(FILE *out, struct run *run, bool with_stacks)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree struct dump *dump = g_new0(struct dump, 1);
    dump->out = out;
    dump->line = line;
    dump->with_stacks = with_stacks;
    for (size_t i = 0; i < REMEMBERED_CALLS; i++)
        dump->calls[i].text = g_string_new(NULL);
    (void)fprintf(out, "%12s %8s %8s %8s  CALL\n", "SECONDS", "THREAD", "HOST", "DEVICE");
    replay(run, write_call, dump);
    for (size_t i = 0; i < REMEMBERED_CALLS; i++)
        g_string_free(dump->calls[i].text, true);
}
