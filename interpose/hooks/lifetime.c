/* The process's start, forks and end. */
#include <errno.h>
#include <pthread.h>

#include "interpose/device/device_clock.h"
#include "interpose/real/notice.h"
#include "interpose/record/options.h"
#include "interpose/record/process.h"
#include "interpose/record/recorder.h"

static void restart_in_child(void)
{
    int saved_errno = errno;
    process_restart_in_child();
    recorder_restart_in_child();
    device_clock_restart_in_child();
    errno = saved_errno;
}

__attribute__((constructor)) static void start(void)
{
    int saved_errno = errno;
    process_note_start();
    notice_prepare();
    options_get();
    pthread_atfork(NULL, NULL, restart_in_child);
    errno = saved_errno;
}

__attribute__((destructor)) static void end(void)
{
    process_end_trace(!thread_is_in_a_call());
}

/* AddressSanitizer otherwise refuses to start behind any preload, for fear of a second malloc. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*)
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
