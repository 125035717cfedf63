/* The process's start, forks and end. */
#include <errno.h>
#include <pthread.h>

#include "interpose/device/device_clock.h"
#include "interpose/guard/counter_watch.h"
#include "interpose/hooks/forward.h"
#include "interpose/real/notice.h"
#include "interpose/record/clock_callers.h"
#include "interpose/record/clock_records.h"
#include "interpose/record/options.h"
#include "interpose/record/process.h"
#include "interpose/record/recorder.h"

static void restart_in_child(void)
{
    int saved_errno = errno;
    process_restart_in_child();
    recorder_restart_in_child();
    device_clock_restart_in_child();
    counter_watch_restart_in_child();
    errno = saved_errno;
}

__attribute__((constructor)) static void start(void)
{
    int saved_errno = errno;
    process_note_start();
    notice_prepare();
    recorder_start();
    clock_callers_start();
    if (options_get()->check)
        counter_watch_start();
    pthread_atfork(NULL, NULL, restart_in_child);
    errno = saved_errno;
}

__attribute__((destructor)) static void end(void)
{
    recorder_settle();
    process_end_trace(!thread_is_in_a_call());
}

/* AddressSanitizer otherwise refuses to start behind any preload, for fear of a second malloc. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*)
EXPORTED const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
