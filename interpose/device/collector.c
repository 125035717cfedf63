#include "interpose/device/collector.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "interpose/device/cupti.h"
#include "interpose/device/harvest.h"
#include "interpose/device/results.h"
#include "interpose/record/clock_reads.h"
#include "interpose/record/host_clock.h"

enum {
    BUSY_INTERVAL = 2 * MILLISECOND,
    IDLE_INTERVAL = 20 * MILLISECOND,
    FLUSH_INTERVAL = 40 * MILLISECOND,
    CATCH_UP_LIMIT = 100 * MILLISECOND,
    DRAIN_INTERVAL = 100 * MICROSECOND,
};
#define DRAIN_LIMIT (UINT64_C(2) * SECOND)

enum state { NOT_STARTED, STARTING, RUNNING, UNAVAILABLE };

/* A thread takes a ticket, wakes the collector, and waits until that many have been served. */
struct requests {
    _Atomic uint64_t wanted;
    _Atomic uint64_t done;
};

/* It has no lock, since a signal handler may make a request. */
static struct {
    sem_t wake;
    struct requests drains;
    struct requests harvests;
    _Atomic enum state state;
    atomic_int suspensions;
    atomic_bool is_exiting;
} collector;

static __thread bool is_the_exiting_thread __attribute__((tls_model("initial-exec")));
static atomic_bool has_finished; /* until a later exit handler issues more work */

static void request(struct requests *requests, uint64_t patience)
{
    if (collector.state != RUNNING)
        return;
    uint64_t ticket = ++requests->wanted, deadline = host_now() + patience;
    sem_post(&collector.wake);
    while (requests->done < ticket && host_now() < deadline)
        host_sleep(DRAIN_INTERVAL);
}

/* Whether there may soon be more. A flush holds the program's calls up, so it comes seldom. */
static bool gather(const struct driver *driver, bool is_urgent)
{
    static uint64_t last_flush;
    bool flushes = is_urgent || host_now() - last_flush >= FLUSH_INTERVAL;
    last_flush = flushes ? host_now() : last_flush;
    bool has_records =
        cupti_collect(flushes ? CUPTI_WHAT_IS_FINISHED : CUPTI_WHAT_IS_FULL, results_put_activity);
    return harvest_finished(driver) || has_records;
}

static void drain(const struct driver *driver)
{
    uint64_t deadline = host_now() + DRAIN_LIMIT;
    while (gather(driver, true) && host_now() < deadline)
        host_sleep(DRAIN_INTERVAL);
    cupti_collect(CUPTI_EVERYTHING, results_put_activity);
    harvest_release_all(driver);
}

/* After pthread_exit in main, the process ends with its last thread. Opening a file to find out
 * would take a descriptor that the program may be about to get. */
static bool is_last_thread(void)
{
    enum { LINKS_WITH_TWO_THREADS = 4 };
    struct stat threads, program;
    return stat("/proc/self/exe", &program) != 0 && stat("/proc/self/task", &threads) == 0 &&
           threads.st_nlink == LINKS_WITH_TWO_THREADS;
}

static void *collect(void *data)
{
    const struct driver *driver = data;
    /* Otherwise a query from here would invalidate a capture in one of the program's threads. */
    driver->cuThreadExchangeStreamCaptureMode(&(int){CU_CAPTURE_IS_RELAXED});
    for (uint64_t interval = BUSY_INTERVAL; interval != IDLE_INTERVAL || !is_last_thread();) {
        uint64_t until = host_now() + interval;
        sem_clockwait(&collector.wake, CLOCK_MONOTONIC,
                      &(struct timespec){(time_t)(until / SECOND), (long)(until % SECOND)});
        uint64_t drains = collector.drains.wanted, harvests = collector.harvests.wanted;
        if (drains != collector.drains.done)
            drain(driver);
        else if (collector.is_exiting)
            interval = SECOND; /* the driver may be shutting down */
        else if (gather(driver, harvests != collector.harvests.done))
            interval = BUSY_INTERVAL;
        else if (interval < IDLE_INTERVAL)
            interval += BUSY_INTERVAL;
        collector.drains.done = drains;
        collector.harvests.done = harvests;
    }
    drain(driver);
    collector.state = UNAVAILABLE;
    return NULL;
}

static void finish(void)
{
    is_the_exiting_thread = true;
    has_finished = true;
    collector.is_exiting = true;
    collector_drain();
}

static bool start_thread(void)
{
    const struct driver *driver = driver_get();
    pthread_t thread;
    sigset_t all, previous;
    sem_init(&collector.wake, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    bool started = driver && pthread_create(&thread, NULL, collect, (void *)driver) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!started)
        return false;
    pthread_setname_np(thread, "gputrace");
    clockid_t clock;
    clock_reads_collector_clock = pthread_getcpuclockid(thread, &clock) == 0 ? clock : 0;
    pthread_detach(thread);
    /* The driver is running by now, so this handler comes before the one that shuts it down. */
    (void)atexit(finish);
    return true;
}

bool collector_is_ready(void)
{
    enum state unstarted = NOT_STARTED;
    if (collector.state == NOT_STARTED &&
        atomic_compare_exchange_strong(&collector.state, &unstarted, STARTING))
        collector.state = start_thread() ? RUNNING : UNAVAILABLE;
    /* Other threads could keep the exit going for ever. */
    if (collector.is_exiting && !is_the_exiting_thread)
        return false;
    if (has_finished)
        has_finished = atexit(finish) != 0;
    return !has_finished && collector.state != UNAVAILABLE && !collector.suspensions;
}

void collector_wake(void)
{
    if (collector.state == RUNNING)
        sem_post(&collector.wake);
}

void collector_suspend(void)
{
    collector.suspensions++;
}

void collector_drain(void)
{
    request(&collector.drains, 2 * DRAIN_LIMIT);
}

void collector_catch_up(void)
{
    request(&collector.harvests, CATCH_UP_LIMIT);
}

void collector_resume(void)
{
    collector.suspensions--;
}

void collector_restart_in_child(void)
{
    collector.drains.done = collector.drains.wanted;
    collector.state = NOT_STARTED;
    clock_reads_collector_clock = 0;
    collector.suspensions = 0;
    collector.is_exiting = false;
    has_finished = false;
    results_restart_in_child();
}
