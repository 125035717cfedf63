#include "interpose/hooks/seam.h"

#include "interpose/device/collector.h"
#include "interpose/device/device_clock.h"
#include "interpose/hooks/lookup.h"
#include "interpose/record/definitions.h"

/* References to each primary context that we saw taken. It can end only when these are gone. */
static atomic_int references[MAX_DEVICES];

static bool drop_reference(uint32_t device)
{
    int count = device < MAX_DEVICES ? references[device] : 0;
    while (count && !atomic_compare_exchange_weak(&references[device], &count, count - 1))
        continue;
    return count <= 1;
}

void seam_before(enum role role, const struct call_frame *frame)
{
    if (role == ROLE_BEGIN_CAPTURE) {
        device_clock_expect_capture();
    } else if (role == ROLE_END_CONTEXT || role == ROLE_RELEASE_CONTEXT) {
        collector_suspend();
        if (role == ROLE_END_CONTEXT || drop_reference((uint32_t)frame->integers[0])) {
            collector_drain();
            definitions_expire_all();
        }
    }
}

void seam_after(enum role role, const struct call_frame *frame, bool succeeded)
{
    if (role == ROLE_END_CONTEXT || role == ROLE_RELEASE_CONTEXT)
        collector_resume();
    else if (role == ROLE_UNLOAD_CODE)
        definitions_expire_all();
    else if (role == ROLE_LOOKUP && succeeded)
        lookup_wrap_driver_function(frame);
    else if (role == ROLE_RETAIN_CONTEXT && succeeded && (uint32_t)frame->integers[1] < MAX_DEVICES)
        references[(uint32_t)frame->integers[1]]++;
}
