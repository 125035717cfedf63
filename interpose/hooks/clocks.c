/* libc's clocks, and the functions that turn their values into dates. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

#include "interpose/hooks/forward.h"
#include "interpose/real/loader.h"
#include "interpose/record/clock_reads.h"
#include "interpose/record/host_clock.h"

#define EACH_HOOK(apply)                                                                           \
    apply(clock_gettime) apply(gettimeofday) apply(timespec_get) apply(time) apply(clock)          \
        apply(times) apply(getrusage) apply(localtime) apply(localtime_r) apply(gmtime)            \
            apply(gmtime_r) apply(ctime) apply(ctime_r)

#define DECLARE(name) void *_Atomic(name);
static struct {
    EACH_HOOK(DECLARE)
} next;

__attribute__((noinline)) static void *find(void *_Atomic *slot, const char *name)
{
    int saved_errno = errno;
    void *function = loader_find_global(name, NULL);
    *slot = function;
    errno = saved_errno;
    return function;
}

/* Another library's constructor may come before ours. */
#define NEXT(name) ((__typeof__(name) *)(next.name ? next.name : find(&next.name, #name)))

/* So that no signal handler has to look one up */
__attribute__((constructor)) static void find_all(void)
{
#define FIND(name) (void)NEXT(name);
    EACH_HOOK(FIND)
}

/* Asking for the frame's address makes the hook keep a frame pointer, which the cache goes by. */
#define BEGIN(source)                                                                              \
    ((void)*(volatile uintptr_t *)__builtin_frame_address(0),                                      \
     clock_read_begin(source, (const struct call_frame *)__builtin_dwarf_cfa() - 1,                \
                      (uintptr_t)__builtin_return_address(0)))

static uint64_t of_timespec(const struct timespec *time)
{
    return (uint64_t)time->tv_sec * SECOND + (uint64_t)time->tv_nsec;
}

static uint64_t of_timeval(const struct timeval *time)
{
    return (uint64_t)time->tv_sec * SECOND + (uint64_t)time->tv_usec * MICROSECOND;
}

static enum clock_source source_of(clockid_t clock)
{
    static const uint8_t sources[] = {[CLOCK_REALTIME] = SOURCE_REALTIME,
                                      [CLOCK_TAI] = SOURCE_REALTIME,
                                      [CLOCK_MONOTONIC] = SOURCE_MONOTONIC,
                                      [CLOCK_MONOTONIC_RAW] = SOURCE_MONOTONIC,
                                      [CLOCK_BOOTTIME] = SOURCE_MONOTONIC,
                                      [CLOCK_REALTIME_COARSE] = SOURCE_COARSE,
                                      [CLOCK_MONOTONIC_COARSE] = SOURCE_COARSE,
                                      [CLOCK_PROCESS_CPUTIME_ID] = SOURCE_PROCESS_CPU,
                                      [CLOCK_THREAD_CPUTIME_ID] = SOURCE_THREAD_CPU};
    return (size_t)clock < sizeof sources ? sources[clock] : SOURCE_NONE;
}

EXPORTED int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    struct clock_read read = BEGIN(source_of(clock_id));
    int result = NEXT(clock_gettime)(clock_id, tp);
    if (result == 0)
        clock_read_end(&read, of_timespec(tp), tp);
    return result;
}

EXPORTED int gettimeofday(struct timeval *tv, void *tz)
{
    /* Its header says that this is never NULL, but the kernel allows it. */
    const struct timeval *volatile given = tv;
    struct clock_read read = BEGIN(SOURCE_GETTIMEOFDAY);
    int result = NEXT(gettimeofday)(tv, tz);
    if (result == 0 && given)
        clock_read_end(&read, of_timeval(given), tv);
    return result;
}

EXPORTED int timespec_get(struct timespec *ts, int base)
{
    struct clock_read read = BEGIN(SOURCE_TIMESPEC_GET);
    int result = NEXT(timespec_get)(ts, base);
    if (result)
        clock_read_end(&read, of_timespec(ts), ts);
    return result;
}

EXPORTED time_t time(time_t *timer)
{
    struct clock_read read = BEGIN(SOURCE_TIME);
    time_t result = NEXT(time)(timer);
    clock_read_end(&read, (uint64_t)result * SECOND, timer);
    return result;
}

EXPORTED clock_t clock(void)
{
    struct clock_read read = BEGIN(SOURCE_CLOCK);
    clock_t result = NEXT(clock)();
    clock_read_end(&read, (uint64_t)result * (SECOND / CLOCKS_PER_SEC), NULL);
    return result;
}

EXPORTED clock_t times(struct tms *buffer)
{
    enum { TICK = 10 * MILLISECOND };
    struct clock_read read = BEGIN(buffer ? SOURCE_TIMES : SOURCE_COARSE);
    clock_t result = NEXT(times)(buffer);
    if (result != -1)
        clock_read_end(&read,
                       (uint64_t)(buffer ? buffer->tms_utime + buffer->tms_stime : result) * TICK,
                       NULL);
    return result;
}

EXPORTED int getrusage(__rusage_who_t who, struct rusage *usage)
{
    struct clock_read read = BEGIN(who == RUSAGE_SELF     ? SOURCE_RUSAGE
                                   : who == RUSAGE_THREAD ? SOURCE_THREAD_CPU
                                                          : SOURCE_NONE);
    int result = NEXT(getrusage)(who, usage);
    if (result == 0)
        clock_read_end(&read, of_timeval(&usage->ru_utime) + of_timeval(&usage->ru_stime), NULL);
    return result;
}

#define DATE_HOOK(type, name, parameters, ...)                                                     \
    EXPORTED type name parameters                                                                  \
    {                                                                                              \
        type date = NEXT(name)(__VA_ARGS__);                                                       \
        if (date)                                                                                  \
            clock_reads_note_date(timer);                                                          \
        return date;                                                                               \
    }
DATE_HOOK(struct tm *, localtime, (const time_t *timer), timer)
DATE_HOOK(struct tm *, gmtime, (const time_t *timer), timer)
DATE_HOOK(char *, ctime, (const time_t *timer), timer)
DATE_HOOK(struct tm *, localtime_r, (const time_t *timer, struct tm *tp), timer, tp)
DATE_HOOK(struct tm *, gmtime_r, (const time_t *timer, struct tm *tp), timer, tp)
DATE_HOOK(char *, ctime_r, (const time_t *timer, char *buf), timer, buf)
