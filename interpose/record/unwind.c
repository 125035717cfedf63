#include "interpose/record/unwind.h"

#include <signal.h>
#include <unwind.h>

#ifdef __aarch64__
enum { FRAME_POINTER = 29, RETURN_ADDRESS = 30 };
/* The upper bits of a saved return address may hold its signature. */
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)
#else
enum { FRAME_POINTER = 6, RETURN_ADDRESS = 16 };
#define ADDRESS_MASK UINT64_MAX
#endif

struct walk {
    uintptr_t start;
    uintptr_t boundary;
    struct unwound *stack;
    /* The last frame's frame-pointer register. Whether it was one shows when that frame's top does.
     */
    const uintptr_t *saved_pointer;
    uintptr_t frame_bottom;
};

/* libgcc has no call for where a register was saved, but its context begins with those addresses.
 * We link a private copy of it, and check each address before relying on it. */
static const uintptr_t *saved_at(const struct walk *walk, struct _Unwind_Context *context,
                                 int column)
{
    const uintptr_t *address = ((const uintptr_t *const *)context)[column];
    uintptr_t offset = (uintptr_t)address - walk->start;
    return offset < _Unwind_GetCFA(context) - walk->start && offset <= UINT32_MAX ? address : NULL;
}

static void add_witness(const struct walk *walk, const uintptr_t *address)
{
    struct unwound *stack = walk->stack;
    stack->witnesses[stack->witness_count++] =
        (struct witness){(uint32_t)((uintptr_t)address - walk->start), *address};
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *data)
{
    struct walk *walk = data;
    struct unwound *stack = walk->stack;
    uintptr_t bottom = _Unwind_GetCFA(context);
    if (!stack->frame_count && bottom != walk->start + sizeof(struct call_frame))
        return _URC_NO_REASON; /* still among our own frames */

    /* A frame of varying size has its caller wherever its frame pointer says. */
    const uintptr_t *pointer = walk->saved_pointer;
    if (pointer && *pointer >= walk->frame_bottom && *pointer <= bottom)
        add_witness(walk, pointer);

    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (!address)
        return _URC_END_OF_STACK;
    const uintptr_t *saved_address = saved_at(walk, context, RETURN_ADDRESS);
    walk->saved_pointer = saved_at(walk, context, FRAME_POINTER);
    walk->frame_bottom = bottom;
    if (!was_interrupted && walk->saved_pointer && saved_address &&
        (*saved_address & ADDRESS_MASK) == address)
        add_witness(walk, saved_address);
    else
        stack->is_repeatable = false;

    if (address == walk->boundary) {
        if (walk->saved_pointer)
            add_witness(walk, walk->saved_pointer);
        stack->reach = _Unwind_GetGR(context, FRAME_POINTER);
        return _URC_END_OF_STACK;
    }
    /* Past a signal frame the walk may be on another stack, which says nothing about this one. */
    if (stack->is_repeatable)
        stack->reach = bottom;
    stack->addresses[stack->frame_count++] = address + (uintptr_t)was_interrupted;
    return stack->frame_count < MAX_STACK_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void unwind(const struct call_frame *frame, uintptr_t boundary, struct unwound *stack)
{
    stack->frame_count = stack->witness_count = 0;
    stack->is_repeatable = true;
    stack->reach = (uintptr_t)(frame + 1);
    _Unwind_Backtrace(visit_frame, &(struct walk){(uintptr_t)frame, boundary, stack, NULL, 0});
}

void unwound_keep_innermost(struct unwound *stack, size_t count)
{
    size_t kept = 0;
    for (size_t frame = 0; frame < count && kept < stack->witness_count; kept++)
        frame += (stack->witnesses[kept].value & ADDRESS_MASK) == stack->addresses[frame];
    stack->witness_count = kept;
}

uintptr_t function_around(uintptr_t return_address)
{
    return (uintptr_t)_Unwind_FindEnclosingFunction((void *)return_address);
}

static _Unwind_Reason_Code find_signal_frame(struct _Unwind_Context *context, void *data)
{
    int *frames_left = data, was_interrupted = 0;
    _Unwind_GetIPInfo(context, &was_interrupted);
    *frames_left = was_interrupted ? -1 : *frames_left - 1;
    return *frames_left > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

bool is_in_signal_handler(void)
{
    /* An alternate stack may be too small for the unwinder. */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK)
        return true;
    int frames_left = MAX_STACK_FRAMES;
    _Unwind_Backtrace(find_signal_frame, &frames_left);
    return frames_left < 0;
}
