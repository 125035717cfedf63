/* Decides whether bytes that look like RDTSC or RDTSCP are that instruction. x86-64 only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RDTSC_SIZE = 2, JUMP_SIZE = 5 };

/* A place on the stack, as seen from the instruction */
struct stack_slot {
    enum { SLOT_NONE, SLOT_FROM_RSP, SLOT_FROM_RBP } base;
    int32_t offset;
};

struct counter_site {
    const uint8_t *address;
    size_t size;
    const uint8_t
        *padding; /* that never runs, can hold a jump, and a short jump reaches; or NULL */

    /* In a routine without unwind data: what it will return to, and its caller's RBP if saved */
    struct stack_slot return_address;
    struct stack_slot frame_pointer;
};

enum finding { OTHER_BYTES, AN_INSTRUCTION, NOT_SURE };

/* The rest needs it. False if it is missing. */
bool counter_load_decoder(void);

/* The site lies in the code from `start` to `end`. This sets the rest of it. */
enum finding counter_examine(struct counter_site *site, const uint8_t *start, const uint8_t *end);
