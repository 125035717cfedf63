#include "report/model/ordering.h"

#include "schema/calls/vocabulary.h"
#include "schema/hash.h"

struct queue {
    struct context *context;
    bool is_blocking;
    Frontier *frontier; /* of its latest operation; NULL once that is promised to be finished */
    struct mark latest;
    struct mark finished;
    uint64_t finished_in_practice;
    uint64_t signalled;
    size_t place; /* in the frontier that is being joined */
};

struct context {
    struct queue *legacy;
    GPtrArray *busy; /* the queues that have a frontier */
    Frontier *hold;
};

struct ordering {
    uint64_t serial;
    GPtrArray *queues;
    GHashTable *by_name;
    GHashTable *contexts;
    struct queue_name last_name;
    struct queue *last;
};

static Frontier *frontier_new(void)
{
    return g_array_new(false, false, sizeof(struct mark));
}

static void free_queue(void *queue)
{
    g_clear_pointer(&((struct queue *)queue)->frontier, g_array_unref);
    g_free(queue);
}

static void free_context(void *data)
{
    struct context *context = data;
    g_ptr_array_unref(context->busy);
    g_array_unref(context->hold);
    g_free(context);
}

static guint hash_name(const void *key)
{
    const struct queue_name *name = key;
    return (guint)hash_add(hash_add(name->handle, name->context), name->thread);
}

static gboolean names_equal(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct queue_name)) == 0;
}

struct ordering *ordering_new(void)
{
    const struct ordering empty = {
        .queues = g_ptr_array_new_with_free_func(free_queue),
        .by_name = g_hash_table_new_full(hash_name, names_equal, g_free, NULL),
        .contexts = g_hash_table_new_full(NULL, NULL, NULL, free_context)};
    return g_memdup2(&empty, sizeof empty);
}

void ordering_free(struct ordering *ordering)
{
    g_ptr_array_unref(ordering->queues);
    g_hash_table_unref(ordering->by_name);
    g_hash_table_unref(ordering->contexts);
    g_free(ordering);
}

static struct context *context_of(const struct ordering *ordering, uint64_t handle)
{
    struct context *context = g_hash_table_lookup(ordering->contexts, GSIZE_TO_POINTER(handle));
    if (!context) {
        const struct context empty = {NULL, g_ptr_array_new(), frontier_new()};
        context = g_memdup2(&empty, sizeof empty);
        g_hash_table_insert(ordering->contexts, GSIZE_TO_POINTER(handle), context);
    }
    return context;
}

/* A created stream is the same in every thread and context. */
static struct queue_name key_of(struct queue_name name)
{
    return (struct queue_name){name.handle, name.handle <= STREAM_PER_THREAD ? name.context : 0,
                               name.handle == STREAM_PER_THREAD ? name.thread : 0};
}

void ordering_add_queue(struct ordering *ordering, struct queue_name name, bool is_blocking)
{
    struct queue *queue = ordering->last = g_new0(struct queue, 1);
    queue->context = context_of(ordering, name.context);
    queue->is_blocking = is_blocking;
    queue->latest.queue = queue->finished.queue = queue;
    if (name.handle == STREAM_LEGACY)
        queue->context->legacy = queue;
    ordering->last_name = key_of(name);
    g_ptr_array_add(ordering->queues, queue);
    g_hash_table_insert(ordering->by_name, g_memdup2(&ordering->last_name, sizeof name), queue);
}

struct queue *ordering_queue(struct ordering *ordering, struct queue_name name)
{
    struct queue_name key = key_of(name);
    if (!ordering->last || !names_equal(&key, &ordering->last_name)) {
        ordering->last_name = key;
        if (!(ordering->last = g_hash_table_lookup(ordering->by_name, &key)))
            ordering_add_queue(ordering, name, true);
    }
    return ordering->last;
}

enum certainty mark_certainty(struct mark mark)
{
    if (mark.serial <= mark.queue->finished.serial)
        return PROMISED;
    return mark.serial <= mark.queue->finished_in_practice ? IN_PRACTICE : UNFINISHED;
}

/* Drops what is finished, and tells each queue its place, for join. */
static void open_for_joining(Frontier *frontier)
{
    size_t kept = 0;
    for (size_t i = 0; i < frontier->len; i++) {
        struct mark mark = g_array_index(frontier, struct mark, i);
        if (mark_certainty(mark) != PROMISED)
            g_array_index(frontier, struct mark, mark.queue->place = kept++) = mark;
    }
    frontier->len = (guint)kept;
}

static struct mark *entry_for(Frontier *frontier, const struct queue *queue)
{
    struct mark *entry =
        queue->place < frontier->len ? &g_array_index(frontier, struct mark, queue->place) : NULL;
    return entry && entry->queue == queue ? entry : NULL;
}

static void add_mark(Frontier *frontier, struct mark mark)
{
    struct mark *entry = entry_for(frontier, mark.queue);
    if (entry && entry->serial < mark.serial) {
        *entry = mark;
    } else if (!entry && mark_certainty(mark) != PROMISED) {
        mark.queue->place = frontier->len;
        g_array_append_val(frontier, mark);
    }
}

static void join(Frontier *frontier, const Frontier *other)
{
    for (size_t i = 0; other && i < other->len; i++)
        add_mark(frontier, g_array_index(other, struct mark, i));
}

static void join_queue(Frontier *frontier, const struct queue *queue)
{
    const struct mark *entry = entry_for(frontier, queue);
    if (!entry || entry->serial < queue->latest.serial)
        join(frontier, queue->frontier);
}

/* The legacy stream and the blocking ones of its context wait for each other. */
static void join_implied(Frontier *frontier, const struct queue *queue)
{
    const struct context *context = queue->context;
    if (queue != context->legacy) {
        if (queue->is_blocking && context->legacy)
            join_queue(frontier, context->legacy);
        return;
    }
    for (size_t i = 0; i < context->busy->len; i++) {
        const struct queue *other = context->busy->pdata[i];
        if (other->is_blocking && other != queue)
            join_queue(frontier, other);
    }
}

struct mark ordering_issue(struct ordering *ordering, struct queue *queue,
                           const struct operation *operation)
{
    if (!queue->frontier) {
        queue->frontier = frontier_new();
        g_ptr_array_add(queue->context->busy, queue);
    }
    Frontier *frontier = queue->frontier;
    open_for_joining(frontier);
    join_implied(frontier, queue);
    join(frontier, queue->context->hold);
    join(frontier, operation->after);

    uint64_t start = operation->ready;
    for (size_t i = 0; i < frontier->len; i++) {
        struct mark earlier = g_array_index(frontier, struct mark, i);
        if (mark_certainty(earlier) == UNFINISHED)
            start = MAX(start, earlier.end);
    }
    queue->latest.serial = ++ordering->serial;
    queue->latest.end = operation->seen_end ? operation->seen_end : start + operation->duration;
    add_mark(frontier, queue->latest);
    return queue->latest;
}

uint64_t ordering_latest_serial(const struct ordering *ordering)
{
    return ordering->serial;
}

Frontier *queue_frontier(const struct queue *queue)
{
    Frontier *frontier = frontier_new();
    join_queue(frontier, queue);
    /* A blocking stream comes to wait for the legacy one only with its next operation. */
    if (queue == queue->context->legacy)
        join_implied(frontier, queue);
    return frontier;
}

Frontier *ordering_context_frontier(const struct ordering *ordering, uint64_t context)
{
    const GPtrArray *busy = context_of(ordering, context)->busy;
    Frontier *frontier = frontier_new();
    for (size_t i = 0; i < busy->len; i++)
        join_queue(frontier, busy->pdata[i]);
    return frontier;
}

void ordering_hold_context(struct ordering *ordering, uint64_t context, const Frontier *frontier)
{
    Frontier *hold = context_of(ordering, context)->hold;
    open_for_joining(hold);
    join(hold, frontier);
}

void frontier_finish(const Frontier *frontier, enum certainty certainty)
{
    for (size_t i = 0; i < frontier->len; i++) {
        struct mark mark = g_array_index(frontier, struct mark, i);
        struct queue *queue = mark.queue;
        queue->finished_in_practice = MAX(queue->finished_in_practice, mark.serial);
        if (certainty != PROMISED || mark.serial <= queue->finished.serial)
            continue;
        queue->finished = mark;
        if (mark.serial == queue->latest.serial) {
            g_clear_pointer(&queue->frontier, g_array_unref);
            g_ptr_array_remove_fast(queue->context->busy, queue);
        }
    }
}

void frontier_signal(const Frontier *frontier)
{
    for (size_t i = 0; i < frontier->len; i++) {
        struct mark mark = g_array_index(frontier, struct mark, i);
        mark.queue->signalled = MAX(mark.queue->signalled, mark.serial);
    }
}

bool mark_is_signalled(struct mark mark)
{
    return mark.serial <= mark.queue->signalled;
}

enum certainty frontier_certainty(const Frontier *frontier)
{
    enum certainty least = PROMISED;
    for (size_t i = 0; i < frontier->len; i++)
        least = MIN(least, mark_certainty(g_array_index(frontier, struct mark, i)));
    return least;
}

bool frontier_covers(const Frontier *frontier, struct mark mark)
{
    for (size_t i = 0; i < frontier->len; i++) {
        const struct mark *entry = &g_array_index(frontier, struct mark, i);
        if (entry->queue == mark.queue && entry->serial >= mark.serial)
            return true;
    }
    return mark_certainty(mark) == PROMISED;
}

struct mark queue_finished(const struct queue *queue)
{
    return queue->finished;
}
