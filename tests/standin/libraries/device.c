#include "tests/standin/libraries/device.h"

#include <pthread.h>
#include <sys/param.h>
#include <time.h>

enum { GAP = 1000, MAX_STREAMS = 64, LEGACY = 1, PER_THREAD = 2, DRIFT_PER_MILLION = 50 };

struct context contexts[DEVICES] = {{.legacy.context = contexts}, {.legacy.context = contexts + 1}};
__thread struct context *current_context = contexts;
void (*work_observer)(const char *, size_t, const struct piece *, uint64_t);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

uint64_t host_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t device_time(const struct context *context, uint64_t host)
{
    return host + host / (1000000 / DRIFT_PER_MILLION) + ((uint64_t)(context - contexts) << 40);
}

int wait_until(uint64_t time)
{
    while (host_time() < time)
        continue;
    return 0;
}

struct stream *stream_of(void *handle)
{
    static __thread struct stream per_thread;
    if ((uintptr_t)handle <= LEGACY)
        return &current_context->legacy;
    return (uintptr_t)handle == PER_THREAD ? &per_thread : handle;
}

struct stream *stream_new(void)
{
    static struct stream streams[MAX_STREAMS];
    static size_t count;
    pthread_mutex_lock(&lock);
    struct stream *stream = &streams[count++ % MAX_STREAMS];
    stream->context = current_context;
    pthread_mutex_unlock(&lock);
    return stream;
}

struct context *context_of(const struct stream *stream)
{
    return stream->context ? stream->context : current_context;
}

uint64_t context_free_at(const struct context *context)
{
    pthread_mutex_lock(&lock);
    uint64_t end = context->free_at;
    pthread_mutex_unlock(&lock);
    return end;
}

uint64_t occupy(struct stream *stream, uint64_t duration)
{
    struct context *context = context_of(stream);
    pthread_mutex_lock(&lock);
    uint64_t start = host_time();
    uint64_t end = stream->free_at = MAX(stream->free_at, start) + GAP + duration;
    context->free_at = MAX(context->free_at, end);
    pthread_mutex_unlock(&lock);
    return end;
}

uint64_t issue(const char *function, struct stream *stream, const struct piece *pieces,
               size_t count)
{
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        if (stream->capture) {
            stream->capture->nodes[stream->capture->count++] = pieces[i];
            continue;
        }
        end = occupy(stream, pieces[i].duration);
        if (work_observer)
            work_observer(function, i, &pieces[i], end);
    }
    return end;
}
