#include "interpose/record/process.h"

#include <pthread.h>
#include <unistd.h>

#include "interpose/real/notice.h"
#include "interpose/record/host_clock.h"
#include "interpose/record/identity.h"
#include "interpose/record/options.h"
#include "interpose/record/shelter.h"
#include "interpose/record/writer.h"

enum { MAX_NAME_SIZE = 255 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards `writer` */
static struct writer writer = {.id = WRITER_PROCESS};
static _Atomic pid_t owner; /* 0 until the trace is open */
static atomic_bool has_stopped;
static uint64_t loaded_at;
static struct counter_watch counter_watch;

void process_note_start(void)
{
    if (!owner)
        loaded_at = host_now();
}

static uint8_t *put_name(uint8_t *out, const char *name)
{
    return put_clipped(out, name, MAX_NAME_SIZE);
}

static void write_process(void)
{
    const char *rank = identity_rank();
    uint8_t *out = writer_start_typed(&writer, RECORD_PROCESS, MAX_TEXT_SIZE);
    out = put_number(out, (uint64_t)getpid());
    uint64_t now = host_now(), start = loaded_at ? loaded_at : now;
    out = put_number(out, start);
    out = put_number(out, nanoseconds_on(CLOCK_REALTIME) - (now - start));
    out = put_number(out, options_get()->clock);
    out = put_name(out, identity_run());
    out = put_name(out, identity_program());
    out = put_name(out, identity_host());
    out = put_name(out, rank ? rank : "");
    writer_finish(&writer, CLASS_TYPED, put_name(out, GPUTRACE_VERSION));
}

static void write_counter_watch(void)
{
    uint8_t *out = writer_start_typed(&writer, RECORD_COUNTER_WATCH, MAX_SIZE_OF(counter_watch));
    writer_finish(&writer, CLASS_TYPED, put_members(out, &counter_watch, sizeof counter_watch));
}

void process_note_counter_watch(const struct counter_watch *watch)
{
    struct shelter shelter = shelter_enter(&lock);
    counter_watch = *watch;
    if (owner)
        write_counter_watch();
    shelter_leave(&lock, &shelter);
}

static void open_trace(void)
{
    options_complain();
    if (trace_file_create()) {
        write_process();
        write_counter_watch();
        trace_file_flush();
        if (trace_file_problem)
            unlink(trace_file_path());
    }
    const char *path = trace_file_path();
    if (trace_file_problem) {
        has_stopped = true;
        notice("not recording: cannot write %s: %s", path, trace_file_problem);
        return;
    }
    owner = getpid();
    if (!options_get()->quiet) {
        const char *quote = strpbrk(path, " \t\"$&()*;<>?[\\]`|") ? "'" : "";
        notice("recording; read the trace with: gputrace report %s%s%s", quote, path, quote);
    }
}

bool process_open_trace(void)
{
    if (!owner && !has_stopped) {
        struct shelter shelter = shelter_enter(&lock);
        if (!owner && !has_stopped)
            open_trace();
        shelter_leave(&lock, &shelter);
    }
    return process_is_recording();
}

bool process_has_trace(void)
{
    return owner;
}

bool process_owns_trace(void)
{
    return owner && owner == getpid();
}

void process_admit_stop(void)
{
    if (has_stopped)
        return;
    struct shelter shelter = shelter_enter(&lock);
    if (!atomic_exchange(&has_stopped, true)) {
        uint8_t *out = writer_start_typed(&writer, RECORD_STOPPED, MAX_TEXT_SIZE);
        writer_finish(&writer, CLASS_TYPED, put_name(out, trace_file_problem));
        notice("recording to %s has stopped: %s", trace_file_path(), trace_file_problem);
    }
    shelter_leave(&lock, &shelter);
}

void process_admit_other_clock(const char *reason)
{
    struct shelter shelter = shelter_enter(&lock);
    uint8_t *out = writer_start_typed(&writer, RECORD_OTHER_CLOCK, MAX_TEXT_SIZE);
    writer_finish(&writer, CLASS_TYPED, put_name(out, reason));
    notice("timing with events, not CUPTI: %s", reason);
    shelter_leave(&lock, &shelter);
}

static void write_end(uint64_t time)
{
    struct shelter shelter = shelter_enter(&lock);
    uint8_t *out = writer_start_typed(&writer, RECORD_END, 2 * (size_t)MAX_NUMBER_SIZE);
    writer_finish(&writer, CLASS_TYPED,
                  put_number(put_number(out, time), trace_file_chunk_count()));
    shelter_leave(&lock, &shelter);
}

void process_end_trace(bool is_normal)
{
    if (!process_owns_trace())
        return;
    bool was_recording = process_is_recording();
    write_end(is_normal ? host_now() : 0);
    trace_file_flush();
    if (was_recording && !process_is_recording())
        trace_file_flush();
}

void process_resume_trace(void)
{
    if (process_owns_trace())
        write_end(0);
}

void process_restart_in_child(void)
{
    trace_file_abandon();
    pthread_mutex_init(&lock, NULL);
    if (writer.chunk)
        writer = (struct writer){.id = WRITER_PROCESS};
    owner = 0;
    has_stopped = false;
    process_note_start();
}
