/* Which of one process's operations on streams must finish before which, and which of them the
 * host knows to be finished. It takes them in the order of time: a wait that has returned in one
 * thread holds for every later call of any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A stream, from its creation on. A handle that is used again gets a new one. */
struct queue;

struct queue_name {
    uint64_t handle; /* never 0 */
    uint64_t context;
    uint64_t thread;
};

/* An operation, and with it all those before it on its queue */
struct mark {
    struct queue *queue;
    uint64_t serial; /* among the process's operations, from 1 */
    uint64_t end;    /* on the host's clock; seen, or else estimated */
};

/* A vector clock: an array with the latest mark of each queue. Finished ones may be left out. */
typedef GArray Frontier;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frontier, g_array_unref)

/* How sure it is that an operation has finished */
enum certainty {
    UNFINISHED,
    IN_PRACTICE, /* by a wait that CUDA makes but does not promise, such as that in cudaFree */
    PROMISED,
};

struct ordering *ordering_new(void);
void ordering_free(struct ordering *ordering);

void ordering_add_queue(struct ordering *ordering, struct queue_name name, bool is_blocking);

/* One whose creation was not seen is taken to be blocking, which orders the most. */
struct queue *ordering_queue(struct ordering *ordering, struct queue_name name);

struct operation {
    const Frontier *after; /* what it waits for besides its stream; may be NULL */
    uint64_t ready;        /* when the host handed it over */
    uint64_t duration;
    uint64_t seen_end; /* or 0 */
};

struct mark ordering_issue(struct ordering *ordering, struct queue *queue,
                           const struct operation *operation);
uint64_t ordering_latest_serial(const struct ordering *ordering);

/* What a wait for the queue, or for a whole context, would cover now. The caller frees it. */
Frontier *queue_frontier(const struct queue *queue);
Frontier *ordering_context_frontier(const struct ordering *ordering, uint64_t context);

/* From now on all of the context's queues, also new ones, wait for `frontier`. */
void ordering_hold_context(struct ordering *ordering, uint64_t context, const Frontier *frontier);

/* Takes in that a wait for `frontier` has returned. */
void frontier_finish(const Frontier *frontier, enum certainty certainty);

/* Takes in that a host function follows `frontier`, and so may tell the host when that is done. */
void frontier_signal(const Frontier *frontier);
bool mark_is_signalled(struct mark mark);

enum certainty mark_certainty(struct mark mark);
enum certainty frontier_certainty(const Frontier *frontier);

/* Whether `mark` is finished by the time that all of `frontier` is. */
bool frontier_covers(const Frontier *frontier, struct mark mark);

/* The queue's latest operation that is promised to be finished */
struct mark queue_finished(const struct queue *queue);
