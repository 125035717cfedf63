#include "interpose/guard/counter_entry.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <sys/param.h>

#include "interpose/record/clock_reads.h"

/* The program's registers, as counter_entry.S lays them out */
struct counter_frame {
    uint64_t rax, rdx, rcx;
    uint64_t others[7];
    uintptr_t rbp;
    uint64_t flags;

    /* Where the unwinder goes on */
    uintptr_t caller_stack;
    uintptr_t caller_address;
    uintptr_t caller_frame_pointer;

    uintptr_t return_address;
    const struct counter_site *site;
};

size_t counter_state_size; /* that XSAVE needs for the registers which C code may change */

bool counter_entry_start(void)
{
    enum { STATE_LEAF = 0xd, LEGACY_SIZE = 576, VECTOR_PARTS = 8 };
    unsigned size, offset, features, unused;
    if (counter_state_size)
        return true;
    if (!__get_cpuid(1, &unused, &unused, &features, &unused) || !(features & bit_OSXSAVE))
        return false;
    counter_state_size = LEGACY_SIZE;
    for (unsigned part = 2; part < VECTOR_PARTS; part++)
        if (__get_cpuid_count(STATE_LEAF, part, &size, &offset, &unused, &unused))
            counter_state_size = MAX(counter_state_size, offset + size);
    return true;
}

static const uintptr_t *address_of(struct stack_slot slot, const struct counter_frame *frame)
{
    uintptr_t base = slot.base == SLOT_FROM_RBP ? frame->rbp : (uintptr_t)(frame + 1) + RED_ZONE;
    return (const uintptr_t *)(base + slot.offset);
}

/* A routine without unwind data is left out of the stack, which then starts at its caller. */
__attribute__((used)) void counter_prepare(struct counter_frame *frame)
{
    const struct counter_site *site = frame->site;
    const uintptr_t *top = address_of(site->return_address, frame);
    bool skips_routine = site->return_address.base;
    frame->caller_stack = (uintptr_t)(top + skips_routine);
    frame->caller_address = skips_routine ? *top : (uintptr_t)site->address + site->size;
    frame->caller_frame_pointer =
        site->frame_pointer.base ? *address_of(site->frame_pointer, frame) : frame->rbp;
}

__attribute__((used)) void counter_read(struct counter_frame *frame)
{
    struct clock_read read = clock_read_begin(
        SOURCE_COUNTER, (const struct call_frame *)frame->caller_stack - 1, frame->caller_address);
    unsigned processor;
    uint64_t ticks;
    if (frame->site->size == RDTSC_SIZE) {
        ticks = __rdtsc();
    } else {
        ticks = __rdtscp(&processor);
        frame->rcx = processor;
    }
    frame->rax = (uint32_t)ticks;
    frame->rdx = ticks >> 32;
    clock_read_end(&read, ticks, NULL);
}
#endif
