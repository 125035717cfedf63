#include "interpose/device/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* A few times what a stream can queue. Beyond it work goes untimed, and the reader estimates it. */
enum { MAX_TIMINGS_PER_CONTEXT = 8192, KEPT_FOR_ESSENTIAL = 4096 };
enum { LOCK_PATIENCE_SECONDS = 2 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct context *contexts;
static struct context *retired; /* still reachable, for the program's leak checker */

/* False for good once a signal handler has jumped out of a thread that held the lock. */
static bool lock_pool(void)
{
    static atomic_bool is_lost;
    if (pthread_mutex_trylock(&lock) == 0)
        return true;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LOCK_PATIENCE_SECONDS;
    if (!is_lost && pthread_mutex_timedlock(&lock, &deadline) == 0)
        return true;
    is_lost = true;
    return false;
}

static struct context *context_for(void *handle)
{
    struct context *context = contexts;
    while (context && context->handle != handle)
        context = context->next;
    if (context || !(context = calloc(1, sizeof *context)))
        return context;
    context->handle = handle;
    STAILQ_INIT(&context->idle);
    STAILQ_INIT(&context->submitted);
    STAILQ_INIT(&context->unfinished);
    context->next = contexts;
    return contexts = context;
}

static struct timing *take_from(struct context *context, bool is_essential)
{
    if (context->taken_count + (is_essential ? 0 : KEPT_FOR_ESSENTIAL) >= MAX_TIMINGS_PER_CONTEXT)
        return NULL;
    struct timing *timing = STAILQ_FIRST(&context->idle);
    if (timing)
        STAILQ_REMOVE_HEAD(&context->idle, link);
    else if ((timing = calloc(1, sizeof *timing)))
        timing->context = context;
    context->taken_count += timing != NULL;
    return timing;
}

static bool ensure_event(const struct driver *driver, void **event)
{
    return *event || driver->cuEventCreate(event, 0) == CU_SUCCESS;
}

static bool ensure_events(const struct driver *driver, struct timing *timing, void *current)
{
    /* A copy may go to a stream of another context than the current one. */
    void *handle = timing->context->handle;
    if (handle != current && driver->cuCtxSetCurrent(handle) != CU_SUCCESS)
        return false;
    bool has_both = ensure_event(driver, &timing->start) && ensure_event(driver, &timing->end);
    if (handle != current)
        driver->cuCtxSetCurrent(current);
    return has_both;
}

struct timing *pool_take(const struct driver *driver, void *stream, bool is_essential)
{
    void *current = NULL;
    if (driver->cuCtxGetCurrent(&current) != CU_SUCCESS || !current)
        return NULL;
    void *handle = current;
    if (((uintptr_t)stream > STREAM_PER_THREAD &&
         driver->cuStreamGetCtx(stream, &handle) != CU_SUCCESS) ||
        !lock_pool())
        return NULL;
    struct context *context = context_for(handle);
    struct timing *timing = context ? take_from(context, is_essential) : NULL;
    pthread_mutex_unlock(&lock);
    if (timing && !ensure_events(driver, timing, current)) {
        pool_return(timing);
        return NULL; // NOLINT(clang-analyzer-unix.Malloc): kept only if the lock is lost
    }
    return timing;
}

static void move_to(struct timings *list, struct timing *timing)
{
    if (!lock_pool())
        return;
    bool is_retired = timing->context->is_retired;
    if (!is_retired)
        STAILQ_INSERT_TAIL(list, timing, link);
    timing->context->taken_count -= list == &timing->context->idle;
    pthread_mutex_unlock(&lock);
    /* Its events are left alone, since their context may be gone. */
    if (is_retired)
        free(timing);
}

void pool_submit(struct timing *timing)
{
    move_to(&timing->context->submitted, timing);
}

void pool_return(struct timing *timing)
{
    move_to(&timing->context->idle, timing);
}

struct context *pool_contexts(void)
{
    if (!lock_pool())
        return NULL;
    struct context *first = contexts;
    pthread_mutex_unlock(&lock);
    return first;
}

void pool_claim_submitted(struct context *context)
{
    if (!lock_pool())
        return;
    STAILQ_CONCAT(&context->unfinished, &context->submitted);
    pthread_mutex_unlock(&lock);
}

struct context *pool_retire_all(void)
{
    if (!lock_pool())
        return NULL;
    struct context *first = contexts;
    for (struct context *context = first; context; context = context->next) {
        context->is_retired = true;
        context->retired_before = retired;
        retired = context;
    }
    contexts = NULL;
    pthread_mutex_unlock(&lock);
    return first;
}

void pool_restart_in_child(void)
{
    pthread_mutex_init(&lock, NULL);
    (void)pool_retire_all();
}
