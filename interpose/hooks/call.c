/* What happens before and after every hooked call. */
#include <errno.h>
#include <signal.h>

#include "interpose/hooks/call_record.h"
#include "interpose/hooks/forward.h"
#include "interpose/hooks/seam.h"
#include "interpose/record/process.h"

static uintptr_t caller_of(const struct call_frame *frame)
{
    if (frame->return_address != (uintptr_t)forwarder_return)
        return frame->return_address;
    /* A hooked function made this call by jumping, so the enclosing frame knows who it was. */
    return (uintptr_t)((const struct call_frame *)(frame->link - FRAME_LINK))->binding->target;
}

static bool concerns_seam(const struct binding *binding)
{
    return binding->library == LIBRARY_DRIVER && binding->role >= ROLE_BEGIN_CAPTURE;
}

/* Whether a signal handler has left our work by longjmp, and is not merely making a call itself */
static bool has_jumped_out(const struct recorder *recorder, const struct call_frame *frame)
{
    /* The kernel's signal frame alone is larger than this. */
    enum { LEAST_HANDLER_DEPTH = 1024 };
    stack_t stack;
    return (uintptr_t)frame + LEAST_HANDLER_DEPTH > (uintptr_t)recorder->busy_with &&
           sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_ONSTACK);
}

/* False if call_leave need not follow. */
static bool enter(struct call_frame *frame)
{
    const struct binding *binding = frame->binding;
    struct recorder *recorder = thread_recorder;
    if (recorder && recorder->busy_with) {
        if (!has_jumped_out(recorder, frame))
            return false;
        /* It may be in the middle of a record, so it is never used again. */
        recorder = thread_recorder = NULL;
    }
    if (concerns_seam(binding))
        seam_before(binding->role, frame);
    if (binding->role == ROLE_LOOKUP || !process_is_recording() ||
        (!(recorder && recorder->makes_calls) && !(recorder = recorder_acquire())))
        return concerns_seam(binding);
    recorder_set_busy(recorder, frame);
    bool is_recorded = record_entry(recorder, frame);
    recorder_set_busy(recorder, NULL);
    return is_recorded || concerns_seam(binding);
}

struct route call_enter(struct call_frame *frame, uint32_t slot)
{
    int saved_errno = errno;
    uintptr_t caller = caller_of(frame);
    struct binding spare;
    const struct binding *binding = binding_find(slot, caller);
    if (!binding)
        binding = binding_resolve(slot, caller, &spare);
    struct route route = {binding->target, UNRECORDED};
    if (binding != &spare) {
        frame->binding = binding;
        if (enter(frame))
            route.stack_bytes = (intptr_t)binding->stack_bytes;
    }
    errno = saved_errno;
    return route;
}

void call_leave(struct call_frame *frame)
{
    int saved_errno = errno;
    const struct binding *binding = frame->binding;
    int32_t status = binding->has_status ? (int32_t)frame->results[0] : 0;
    struct recorder *recorder = thread_recorder;
    if (recorder && recorder->depth && !recorder->busy_with) {
        recorder_set_busy(recorder, frame);
        record_exit(recorder, frame, status);
        recorder_set_busy(recorder, NULL);
    }
    if (concerns_seam(binding))
        seam_after(binding->role, frame, status == 0);
    errno = saved_errno;
}
