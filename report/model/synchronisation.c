#include "report/model/synchronisation.h"

enum { EVENT_DISABLES_TIMING = 2 };

struct synchronisation {
    struct ordering *ordering;
    GDestroyNotify free_memo;
    GHashTable *events;
    GHashTable *launches; /* the frontier of each executable graph's latest */
    Frontier *latest_launch;
    GHashTable *captures; /* by a capturing queue: the one that began its capture */
    GHashTable *pooled;   /* the addresses that were last allocated in stream order */
    GHashTable *waits;    /* by lane: the frontier that its open call waits for */
};

static GHashTable *new_frontier_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

struct synchronisation *synchronisation_new(GDestroyNotify free_memo)
{
    const struct synchronisation empty = {.ordering = ordering_new(),
                                          .free_memo = free_memo,
                                          .events = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                          .launches = new_frontier_table(),
                                          .captures = g_hash_table_new(NULL, NULL),
                                          .pooled = g_hash_table_new(NULL, NULL),
                                          .waits = new_frontier_table()};
    return g_memdup2(&empty, sizeof empty);
}

static void clear_event(void *handle, void *data, void *synchronisation)
{
    (void)handle;
    struct event *event = data;
    g_clear_pointer(&event->frontier, g_array_unref);
    g_clear_pointer(&event->memo, ((struct synchronisation *)synchronisation)->free_memo);
}

void synchronisation_free(struct synchronisation *synchronisation)
{
    g_hash_table_foreach(synchronisation->events, clear_event, synchronisation);
    g_hash_table_unref(synchronisation->events);
    g_hash_table_unref(synchronisation->launches);
    g_hash_table_unref(synchronisation->captures);
    g_hash_table_unref(synchronisation->pooled);
    g_hash_table_unref(synchronisation->waits);
    g_clear_pointer(&synchronisation->latest_launch, g_array_unref);
    ordering_free(synchronisation->ordering);
    g_free(synchronisation);
}

const struct ordering *synchronisation_ordering(const struct synchronisation *synchronisation)
{
    return synchronisation->ordering;
}

struct event *synchronisation_event(struct synchronisation *synchronisation, uint64_t handle)
{
    struct event *event = g_hash_table_lookup(synchronisation->events, GSIZE_TO_POINTER(handle));
    if (!event)
        g_hash_table_insert(synchronisation->events, GSIZE_TO_POINTER(handle),
                            event = g_new0(struct event, 1));
    return event;
}

/* One call, with what all that follows needs */
struct occasion {
    struct synchronisation *in;
    const struct lane *lane;
    const struct call *call;
};

static bool names(const struct occasion *at, enum parameter parameter)
{
    return function_has(at->call->node->function, parameter);
}

static struct queue *queue_of(const struct occasion *at)
{
    const struct call_reader *reader = &at->lane->reader;
    return ordering_queue(at->in->ordering, (struct queue_name){node_stream(at->call->node),
                                                                reader->context, reader->thread});
}

static struct event *event_of(const struct occasion *at)
{
    return synchronisation_event(at->in, node_argument(at->call->node, PARAMETER_EVENT));
}

static uint64_t context_of(const struct occasion *at)
{
    uint64_t context = node_argument(at->call->node, PARAMETER_CONTEXT);
    /* A trace that has no contexts counts as having one. */
    return context && at->lane->reader.context ? context : at->lane->reader.context;
}

/* NULL for one that waits for nothing. */
static Frontier *frontier_of(const struct occasion *at, const struct event *event)
{
    return event->state == EVENT_IN_GRAPH ? at->in->latest_launch : event->frontier;
}

/* A library that relies on such a wait has promised it to its own caller. */
static enum certainty unless_relied_on(const struct call *call)
{
    for (const struct call *outer = call->parent; outer; outer = outer->parent)
        if (outer->library > LIBRARY_CUDART && outer->role != ROLE_FREE && outer->role != ROLE_COPY)
            return PROMISED;
    return IN_PRACTICE;
}

static enum certainty wait_of_copy(const struct call *call)
{
    int64_t from = shape_get(call->shape, TRAIT_FROM, MEMORY_DEVICE),
            to = shape_get(call->shape, TRAIT_TO, MEMORY_DEVICE);
    if (!shape_get(call->shape, TRAIT_BYTES, 1))
        return UNFINISHED;
    bool is_within_host = from <= MEMORY_PINNED && to <= MEMORY_PINNED;
    if (!call->meaning->habits.is_asynchronous_copy)
        return from != MEMORY_DEVICE || to != MEMORY_DEVICE ? PROMISED : UNFINISHED;
    if (is_within_host)
        return PROMISED;
    return to == MEMORY_PAGEABLE ? unless_relied_on(call) : UNFINISHED;
}

static enum certainty wait_of_free(const struct occasion *at)
{
    uint64_t address = node_argument(at->call->node, PARAMETER_ADDRESS);
    bool is_pooled = g_hash_table_contains(at->in->pooled, GSIZE_TO_POINTER(address));
    return !address || is_pooled || names(at, PARAMETER_STREAM) ? UNFINISHED
                                                                : unless_relied_on(at->call);
}

/* For calls that wait without issuing anything; UNFINISHED for the rest */
static enum certainty wait_of(const struct occasion *at)
{
    switch (at->call->role) {
    case ROLE_WAIT:
    case ROLE_QUERY:
    case ROLE_END_CONTEXT: return PROMISED;
    case ROLE_FREE: return wait_of_free(at);
    default: return UNFINISHED;
    }
}

void synchronisation_enter(struct synchronisation *synchronisation, const struct lane *lane,
                           const struct call *call)
{
    const struct occasion at = {synchronisation, lane, call};
    if (!wait_of(&at))
        return;
    Frontier *awaited;
    if (names(&at, PARAMETER_EVENT))
        awaited =
            frontier_of(&at, event_of(&at)) ? g_array_ref(frontier_of(&at, event_of(&at))) : NULL;
    else if (names(&at, PARAMETER_STREAM))
        awaited = queue_frontier(queue_of(&at));
    else
        awaited = ordering_context_frontier(synchronisation->ordering, context_of(&at));
    if (awaited)
        g_hash_table_insert(synchronisation->waits, (void *)lane, awaited);
}

static struct queue *capture_of(const struct occasion *at, const struct queue *queue)
{
    return g_hash_table_size(at->in->captures) ? g_hash_table_lookup(at->in->captures, queue)
                                               : NULL;
}

static void issue(const struct occasion *at, struct queue *queue, const Frontier *after)
{
    ordering_issue(at->in->ordering, queue,
                   &(struct operation){.after = after, .ready = at->lane->step.time});
}

static struct effect issue_work(const struct occasion *at, const struct device_time *time)
{
    const struct call *call = at->call;
    struct queue *queue = queue_of(at);
    if (call->capture.is_captured)
        return (struct effect){0};
    bool is_launch = call->role == ROLE_GRAPH_LAUNCH;
    void *graph = is_launch ? GSIZE_TO_POINTER(node_argument(call->node, PARAMETER_GRAPH)) : NULL;
    const struct operation operation = {
        .after = is_launch ? g_hash_table_lookup(at->in->launches, graph) : NULL,
        .ready = call->role == ROLE_COPY ? call->start : at->lane->step.time,
        .duration = (uint64_t)MIN(time->expected, 1e18),
        .seen_end = time->end};
    struct effect effect = {.issued = ordering_issue(at->in->ordering, queue, &operation)};

    enum certainty wait = call->role == ROLE_COPY ? wait_of_copy(call) : UNFINISHED;
    g_autoptr(Frontier) frontier = wait || is_launch ? queue_frontier(queue) : NULL;
    if ((effect.has_waited = wait))
        frontier_finish(frontier, wait);
    if (is_launch) {
        g_hash_table_insert(at->in->launches, graph, g_array_ref(frontier));
        g_clear_pointer(&at->in->latest_launch, g_array_unref);
        at->in->latest_launch = g_array_ref(frontier);
    }
    return effect;
}

static struct effect record_event(const struct occasion *at)
{
    struct event *event = event_of(at);
    struct queue *queue = names(at, PARAMETER_STREAM) ? queue_of(at) : NULL;
    struct queue *capture = queue ? capture_of(at, queue) : NULL;
    clear_event(NULL, event, at->in);
    event->state = capture ? EVENT_IN_GRAPH : EVENT_RECORDED;
    event->queue = capture ? capture : queue;
    if (capture)
        return (struct effect){0};
    if (queue)
        issue(at, queue, NULL);
    event->frontier =
        queue ? queue_frontier(queue) : ordering_context_frontier(at->in->ordering, context_of(at));
    return (struct effect){.event = event};
}

static struct effect wait_for_event(const struct occasion *at)
{
    if (!names(at, PARAMETER_EVENT))
        return (struct effect){.is_unordered = true};
    const struct event *event = event_of(at);
    struct queue *queue = names(at, PARAMETER_STREAM) ? queue_of(at) : NULL;
    if (!queue)
        ordering_hold_context(at->in->ordering, context_of(at), frontier_of(at, event));
    else if (event->state == EVENT_IN_GRAPH && capture_of(at, event->queue))
        g_hash_table_insert(at->in->captures, queue, event->queue);
    else if (!capture_of(at, queue))
        issue(at, queue, frontier_of(at, event));
    return (struct effect){0};
}

static void queue_host_function(const struct occasion *at)
{
    if (capture_of(at, queue_of(at)))
        return;
    issue(at, queue_of(at), NULL);
    g_autoptr(Frontier) frontier = queue_frontier(queue_of(at));
    frontier_signal(frontier);
}

static gboolean has_value(void *key, void *value, void *wanted)
{
    (void)key;
    return value == wanted;
}

static void create(const struct occasion *at)
{
    const struct function *function = at->call->node->function;
    uint64_t handle = at->lane->step.result, flags = node_argument(at->call->node, PARAMETER_FLAGS);
    if (function->fields->use != USE_RESULT)
        return;
    if (function->fields->kind == KIND_STREAM && handle > STREAM_PER_THREAD) {
        ordering_add_queue(at->in->ordering, (struct queue_name){handle, context_of(at), 0},
                           !(flags & STREAM_NON_BLOCKING));
    } else if (function->fields->kind == KIND_EVENT) {
        struct event *event = synchronisation_event(at->in, handle);
        clear_event(NULL, event, at->in);
        *event = (struct event){EVENT_UNRECORDED, .lacks_timing = flags & EVENT_DISABLES_TIMING};
    }
}

static struct effect succeed(const struct occasion *at, const struct device_time *time)
{
    switch (at->call->role) {
    case ROLE_KERNEL:
    case ROLE_COPY:
    case ROLE_MEMSET:
    case ROLE_GRAPH_LAUNCH: return issue_work(at, time);
    case ROLE_HOST_FUNCTION: queue_host_function(at); break;
    case ROLE_ALLOCATE:
        if (names(at, PARAMETER_STREAM))
            g_hash_table_add(at->in->pooled, GSIZE_TO_POINTER(at->lane->step.result));
        else
            g_hash_table_remove(at->in->pooled, GSIZE_TO_POINTER(at->lane->step.result));
        break;
    case ROLE_RECORD_EVENT: return record_event(at);
    case ROLE_ORDER: return wait_for_event(at);
    case ROLE_CREATE: create(at); break;
    case ROLE_BEGIN_CAPTURE:
        g_hash_table_insert(at->in->captures, queue_of(at), queue_of(at));
        break;
    case ROLE_GRAPH_EDIT:
        if (names(at, PARAMETER_EVENT) && strstr(at->call->node->function->name, "Record"))
            event_of(at)->state = EVENT_IN_GRAPH;
        break;
    default: break;
    }
    return (struct effect){0};
}

struct effect synchronisation_leave(struct synchronisation *synchronisation,
                                    const struct lane *lane, const struct call *call,
                                    const struct device_time *time)
{
    const struct occasion at = {synchronisation, lane, call};
    bool has_succeeded = lane->step.kind == STEP_LEAVE && !lane->step.status;
    /* A capture that was invalidated ends too. */
    if (call->meaning->habits.graph_effect == GRAPH_CAPTURE_ENDED)
        g_hash_table_foreach_remove(synchronisation->captures, has_value, queue_of(&at));

    enum certainty wait = wait_of(&at);
    if (!wait)
        return has_succeeded ? succeed(&at, time) : (struct effect){0};
    const Frontier *awaited = g_hash_table_lookup(synchronisation->waits, lane);
    /* A wait that reports a fault of the device has still outlasted its work. */
    enum { FIRST_DEVICE_FAULT = 700, LAST_DEVICE_FAULT = 719 };
    bool has_faulted =
        lane->step.status >= FIRST_DEVICE_FAULT && lane->step.status <= LAST_DEVICE_FAULT;
    if (awaited && (has_succeeded || has_faulted))
        frontier_finish(awaited, wait);
    g_hash_table_remove(synchronisation->waits, lane);
    return (struct effect){.has_waited = true};
}
