/* One thread's record of its calls. A thread that exits hands its recorder on to the next. */
#pragma once

#include <stdatomic.h>

#include "interpose/record/clock_sites.h"
#include "interpose/record/definitions.h"
#include "interpose/record/thread_clock.h"

struct timing;

struct open_call {
    uintptr_t position; /* where its frame's `link` is on the stack */
    const struct binding *binding;
    uint64_t site_hash; /* of its site and those of the calls around it */
    uint64_t size;      /* equal for calls of nearly the same size; 0 if it has none */
    uint64_t entered;
    struct timing *timing;
};

/* What was worked out for a call, kept in case the same one comes after the same one again. */
struct hint {
    const struct cached_stack *stack;
    uint64_t circumstances; /* a hash of all but the shape that the rest depends on */
    struct interned *node;
    uint64_t site_hash;
    uint64_t size;
    void *stream;
    uint32_t work_class;
};

enum { HINTS = 1024 };

struct recorder {
    /* The frame of the call that we are at work on, never during the real call: nested calls must
     * be seen, ours must not. */
    const void *busy_with;
    size_t depth;
    bool makes_calls; /* and does not only read clocks */
    uint64_t context; /* as last written */
    uint64_t last_time;
    uint64_t own_time;   /* so far, on new places and on timing: what is slow enough to show */
    uint64_t slow_since; /* in the entry of the call at hand, or 0 */
    uint64_t work_count;
    uint64_t last_call;      /* a hash of its site and size */
    uint64_t described_size; /* of the descriptors made since one was last used */
    struct recorder *next_idle;
    struct thread_clock clock;
    struct clock_sites clock_sites;
    struct open_call open[MAX_CALL_DEPTH];
    struct arguments arguments;
    struct python_stack python;
    struct hint hints[HINTS];
    struct writer writer;
    struct definitions definitions;
    _Alignas(struct chunk_header) uint8_t early[EARLY_CHUNKS][CHUNK_SIZE];
};

extern __thread struct recorder *thread_recorder __attribute__((tls_model("initial-exec")));

static inline bool thread_is_in_a_call(void)
{
    return thread_recorder && thread_recorder->depth;
}

static inline void recorder_set_busy(struct recorder *recorder, const void *frame)
{
    atomic_signal_fence(memory_order_seq_cst);
    recorder->busy_with = frame;
    atomic_signal_fence(memory_order_seq_cst);
}

void recorder_start(void);

/* Opens the trace and readies this thread's recorder for calls; NULL if nothing can be recorded. */
struct recorder *recorder_acquire(void);

/* Gives this thread a recorder, or NULL, and leaves it in memory. */
struct recorder *recorder_take_for_reads(void);

/* Moves it from there into the trace, if there is one. */
void recorder_join_trace(struct recorder *recorder);

void recorder_make_room(struct recorder *recorder);

/* Call it before adding definitions. */
static inline void recorder_prepare(struct recorder *recorder)
{
    if (recorder->writer.early || !definitions_have_room(&recorder->definitions))
        recorder_make_room(recorder);
}

/* Closes the calls that an exception or longjmp left: those whose position is below `reach`. */
void recorder_abandon_below(struct recorder *recorder, uintptr_t reach);

void recorder_restart_in_child(void);

static inline uint64_t recorder_step_to(struct recorder *recorder, uint64_t time)
{
    uint64_t step = time > recorder->last_time ? time - recorder->last_time : 0;
    recorder->last_time += step;
    return step;
}

static inline void recorder_write_enter(struct recorder *recorder, struct interned *node,
                                        size_t varying_count, uint64_t time)
{
    const uint64_t *varying = recorder->arguments.key + node->key_size;
    uint64_t *last = node->words + node->key_size, step = recorder_step_to(recorder, time);
    if (words_equal(varying, last, varying_count) && step < SHORT_NUMBER_LIMIT) {
        uint64_t id = short_number(node->id), rest = short_number((uint32_t)step);
        writer_put_short(&recorder->writer, CLASS_ENTER, id | rest << (id < 0x80 ? 8 : 16));
        return;
    }
    uint8_t *out = writer_start(&recorder->writer, (2 + varying_count) * MAX_NUMBER_SIZE);
    out = put_number(put_number(out, node->id), step);
    for (size_t i = 0; i < varying_count; i++) {
        out = put_signed(out, (int64_t)(varying[i] - last[i]));
        last[i] = varying[i];
    }
    writer_finish(&recorder->writer, CLASS_ENTER, out);
}

_Static_assert(MAX_DEFINITIONS < 1 << 14, "a node's number takes two bytes at most");

static inline void recorder_write_leave(struct recorder *recorder, uint64_t time, int32_t status,
                                        uint64_t result)
{
    uint64_t step = recorder_step_to(recorder, time);
    if (!status && !result && step < SHORT_NUMBER_LIMIT) {
        writer_put_short(&recorder->writer, CLASS_LEAVE, short_number((uint32_t)step));
        return;
    }
    uint8_t *out = writer_start(&recorder->writer, 3 * (size_t)MAX_NUMBER_SIZE);
    out = put_signed(put_number(out, step), status);
    writer_finish(&recorder->writer, CLASS_LEAVE, put_number(out, result));
}
