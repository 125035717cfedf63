#include "interpose/record/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "interpose/record/process.h"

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
    recorder_abandon_below(recorder, UINTPTR_MAX);
    thread_recorder = NULL;
    pthread_mutex_lock(&idle_lock);
    recorder->next_idle = idle;
    idle = recorder;
    pthread_mutex_unlock(&idle_lock);
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, release) == 0;
}

static struct recorder *take_or_create(void)
{
    pthread_mutex_lock(&idle_lock);
    struct recorder *recorder = idle;
    if (recorder)
        idle = recorder->next_idle;
    pthread_mutex_unlock(&idle_lock);
    if (recorder)
        return recorder;

    /* Mapped, since most of it is never touched. */
    recorder =
        mmap(NULL, sizeof *recorder, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (recorder == MAP_FAILED) {
        trace_file_fail(strerror(errno));
        return NULL;
    }
    recorder->writer.id = WRITER_FIRST_THREAD + recorder_count++;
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

struct recorder *recorder_acquire(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct recorder *recorder = process_open_trace() ? take_or_create() : NULL;
    if (!recorder)
        return NULL;
    pthread_once(&once, create_exit_key);
    if (has_exit_key)
        pthread_setspecific(exit_key, recorder);
    python_detect();
    write_thread(&recorder->writer);
    return thread_recorder = recorder;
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
