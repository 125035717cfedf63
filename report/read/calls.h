/* Decodes one writer's calls, as they were entered and left. */
#pragma once

#include "report/read/dictionary.h"
#include "report/read/trace.h"

/* What calls have in common that differ only in pointers and scalars. */
struct node {
    struct function *function;
    struct frame *frame; /* NULL where the enclosing call's stack says it all */
    struct python_frame *python_frame;
    const char *kernel; /* NULL or empty if unknown */
    uint32_t work_class;
    struct arena *arena;
    void *memo;        /* for the reader's user */
    uint64_t values[]; /* of each field, as of the last entry */
};

/* Gives a node a memo of that many bytes, which lasts as long as it does. */
void *node_add_memo(struct node *node, size_t size);

enum step_kind { STEP_ENTER, STEP_LEAVE, STEP_ABANDON, STEP_CAPTURED, STEP_CLOCK, STEP_END };

/* Where a call's work went instead of running */
struct capture {
    bool is_captured;
    uint64_t graph;
    uint64_t id;
};

struct clock_read {
    struct frame *frame; /* it has just one of the two */
    struct python_frame *python_frame;
    enum clock_source source;
    uint64_t value;
    uint64_t
        count; /* that it stands for, as their last; 0 says that an earlier one became a date */
    uint64_t own_time; /* that gputrace has taken of this writer's threads so far */
};

struct step {
    enum step_kind kind;
    uint64_t time;
    struct node *node; /* on entry; good until the step after the call has ended */
    int64_t status;    /* on leaving */
    uint64_t result;
};

struct call_reader {
    struct trace *trace;
    struct dictionary *dictionary;
    struct records records;
    uint64_t time;
    uint64_t thread;
    uint64_t context;       /* the thread's current one, as of its latest call that depends on it */
    struct capture capture; /* at STEP_CAPTURED */
    struct clock_read clock_read; /* at STEP_CLOCK */
    size_t depth;
    struct arena *arena;
    struct arena *open[MAX_CALL_DEPTH]; /* those of the open calls */
    struct arena *ended;
    GArray *definitions;
};

void call_reader_start(struct call_reader *reader, struct trace *trace, size_t writer,
                       struct dictionary *dictionary);
void call_reader_finish(struct call_reader *reader);

/* Calls that are open at STEP_END never returned. Nonsense ends the steps and marks the trace. */
void call_reader_next(struct call_reader *reader, struct step *step);

/* Looks ahead to how the innermost open call ends: STEP_LEAVE, STEP_ABANDON or STEP_END. */
struct step call_reader_peek_exit(const struct call_reader *reader, struct capture *capture);
