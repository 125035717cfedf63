#include "interpose/record/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "interpose/record/clock_records.h"
#include "interpose/record/process.h"
#include "interpose/record/shelter.h"

/* A process that never uses the GPU may have thousands of threads that read clocks. */
enum { MOST_RECORDERS_FOR_READS = 256 };

__thread struct recorder *thread_recorder;

static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;
static struct recorder *idle;
static atomic_uint recorder_count;
static pthread_key_t exit_key;
static bool has_exit_key;

static void release(void *unused)
{
    (void)unused;
    struct recorder *recorder = thread_recorder;
    if (!recorder || recorder->busy_with)
        return;
    recorder_settle();
    thread_recorder = NULL;
    recorder_abandon_below(recorder, UINTPTR_MAX);
    struct shelter shelter = shelter_enter(&idle_lock);
    recorder->next_idle = idle;
    idle = recorder;
    shelter_leave(&idle_lock, &shelter);
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, release) == 0;
}

/* Early, since setting any but a process's first keys allocates. */
void recorder_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
}

static struct recorder *create(void)
{
    /* Mapped, since most of it is never touched. */
    struct recorder *recorder =
        mmap(NULL, sizeof *recorder, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (recorder == MAP_FAILED)
        return NULL;
    recorder->writer.id = WRITER_FIRST_THREAD + recorder_count++;
    recorder->writer.early = recorder->early;
    recorder->definitions.writer = &recorder->writer;
    return recorder;
}

static void write_thread(struct writer *writer)
{
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    uint8_t *out = writer_start_typed(writer, RECORD_THREAD, MAX_NUMBER_SIZE + sizeof name);
    writer_finish(writer, CLASS_TYPED, put_text(put_number(out, (uint64_t)gettid()), name));
}

static struct recorder *take(bool may_create)
{
    struct shelter shelter = shelter_enter(&idle_lock);
    /* A signal handler may have got there first. */
    struct recorder *recorder = thread_recorder ? NULL : idle;
    if (recorder)
        idle = recorder->next_idle;
    else if (!thread_recorder && may_create)
        recorder = create();
    if (recorder) {
        if (has_exit_key)
            pthread_setspecific(exit_key, recorder);
        recorder->makes_calls = recorder->clock_sites.follows_calls = false;
        write_thread(&recorder->writer);
        thread_recorder = recorder;
    }
    shelter_leave(&idle_lock, &shelter);
    return thread_recorder;
}

struct recorder *recorder_take_for_reads(void)
{
    return take(recorder_count < MOST_RECORDERS_FOR_READS);
}

static void forget(struct recorder *recorder, bool forgets_all)
{
    struct clock_sites *sites = &recorder->clock_sites;
    definitions_make_room(&recorder->definitions, forgets_all);
    memset(recorder->hints, 0, sizeof recorder->hints);
    memset(sites->all, 0, sizeof sites->all);
    sites->latest = NULL;
    sites->added = 0;
}

/* The oldest reads go when the early chunks are used up. */
static void start_afresh(struct recorder *recorder)
{
    recorder->writer.chunk_count = 0;
    writer_change_chunk(&recorder->writer);
    write_thread(&recorder->writer);
    forget(recorder, true);
}

void recorder_join_trace(struct recorder *recorder)
{
    if (!recorder->writer.early || !process_has_trace())
        return;
    if (recorder->writer.chunk_count > EARLY_CHUNKS)
        start_afresh(recorder);
    writer_join_trace(&recorder->writer);
}

void recorder_make_room(struct recorder *recorder)
{
    if (recorder->writer.early && recorder->writer.chunk_count >= EARLY_CHUNKS) {
        start_afresh(recorder);
    } else if (!definitions_have_room(&recorder->definitions)) {
        recorder_write_reads(recorder);
        forget(recorder, false);
    }
}

/* Each new call would otherwise meet a fresh page of a hash table, perhaps inside a timer. */
static void touch(void *memory, size_t size)
{
    enum { PAGE = 4096 };
    for (size_t at = 0; at < size; at += PAGE)
        __atomic_fetch_or((volatile char *)memory + at, 0, __ATOMIC_RELAXED);
}

struct recorder *recorder_acquire(void)
{
    if (!process_open_trace())
        return NULL;
    recorder_start();
    python_detect();
    struct recorder *recorder = take(true);
    if (!recorder)
        return trace_file_fail(strerror(ENOMEM));
    recorder_set_busy(recorder, &recorder);
    recorder_join_trace(recorder);
    touch(recorder->hints, sizeof recorder->hints);
    touch(recorder->definitions.table.slots, sizeof recorder->definitions.table.slots);
    touch(recorder->definitions.stacks.buckets, sizeof recorder->definitions.stacks.buckets);
    recorder->makes_calls = true;
    recorder_set_busy(recorder, NULL);
    return recorder;
}

void recorder_abandon_below(struct recorder *recorder, uintptr_t reach)
{
    for (; recorder->depth && recorder->open[recorder->depth - 1].position < reach;
         recorder->depth--)
        writer_mark(&recorder->writer, RECORD_ABANDON);
}

void recorder_restart_in_child(void)
{
    /* The parent's recorders still map the parent's file, so they are left untouched. */
    thread_recorder = idle = NULL;
    recorder_count = 0;
    pthread_mutex_init(&idle_lock, NULL);
}
