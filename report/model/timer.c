#include "report/model/timer.h"

static void free_timer(void *timer)
{
    spans_clear(&((struct timer *)timer)->spans);
    g_free(timer);
}

GPtrArray *timers_new(void)
{
    return g_ptr_array_new_with_free_func(free_timer);
}

struct timer *timers_add(GPtrArray *timers, const struct timer *timer)
{
    struct timer *copy = g_memdup2(timer, sizeof *timer);
    copy->spans = (struct spans){0};
    spans_merge(&copy->spans, &timer->spans);
    g_ptr_array_add(timers, copy);
    return copy;
}

const char *timer_clock_name(const struct timer *timer)
{
    static const char *const names[SOURCE_COUNT] = {"CUDA events",
                                                    "CLOCK_REALTIME",
                                                    "CLOCK_MONOTONIC",
                                                    "a coarse clock",
                                                    "CLOCK_PROCESS_CPUTIME_ID",
                                                    "CLOCK_THREAD_CPUTIME_ID",
                                                    "gettimeofday",
                                                    "timespec_get",
                                                    "time",
                                                    "clock",
                                                    "times",
                                                    "getrusage",
                                                    "RDTSC"};
    static const char *const entries[] = {"steady_clock",     "system_clock",  "cpu_time",
                                          "date_and_time",    "omp_get_wtime", "MPI_Wtime",
                                          "magma_sync_wtime", "magma_wtime"};
    const char *entry = timer->source ? timer->stop->entry : NULL;
    for (size_t i = 0; entry && i < G_N_ELEMENTS(entries); i++)
        if (strcasestr(entry, entries[i]))
            return entries[i];
    return names[timer->source];
}

double timer_resolution(const struct timer *timer)
{
    switch (timer->source) {
    case SOURCE_TIME: return 1e9;
    case SOURCE_TIMES:
    case SOURCE_COARSE: return 1e7;
    default: return 1e3;
    }
}
