/* Reads the calling thread's CPython stack. It needs no interpreter lock, which frameworks release
 * around GPU calls: a thread's own frames stand still while it is in C, and nothing is written. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "schema/hash.h"

enum { MAX_PYTHON_FRAMES = 64 };

struct python_frame {
    const void *code;
    uint64_t code_hash; /* tells it from an earlier code object at the same address */
    int offset;         /* of the instruction, in bytes */
};

/* Looks for an interpreter of a known version in the process, unless one was found before. */
bool python_detect(void);

struct module;
bool python_is_in(const struct module *module);

/* Whether `function` is one of the time module's clocks. */
bool python_is_clock_function(uintptr_t function);

struct python_stack {
    size_t count;
    uint64_t hash;                                 /* of its frames, from the outermost on */
    struct python_frame frames[MAX_PYTHON_FRAMES]; /* the innermost ones, innermost first */
};

static inline uint64_t python_hash_add(uint64_t hash, const struct python_frame *frame)
{
    return hash_add(hash + (uint64_t)frame->offset, frame->code_hash);
}

/* A quicker hash of the stack, for a thread that the interpreter has called. It may be the same
 * for code that has taken the place of other code. */
uint64_t python_glance(void);

/* False in a thread that runs no Python. */
bool python_read_stack(struct python_stack *stack);

int python_line(const struct python_frame *frame);

/* Appends the file's and the function's name, each as a count and that many code points. */
uint8_t *python_put_names(uint8_t *out, const void *code);
