#include "report/model/graphs.h"

enum {
    /* A graph that is built from others could double in size with each call. */
    MOST_CALLS_FROM_OTHERS = 1 << 18,
    /* Between two captured pieces of work, a graph may run this many that were added otherwise. */
    LOOK_AHEAD = 32,
};

struct graph {
    GArray *calls; /* shared with its copies; only ever appended to */
    size_t count;
    uint64_t open_capture;
    /* Of the last chain, whose outer calls the next may share */
    size_t open_count;
    uint64_t open_starts[MAX_GRAPH_DEPTH];
};

struct graphs {
    GHashTable *by_handle; /* graphs and executable ones alike */
    size_t copied_calls;
    GArray *replayed;
};

static void free_graph(void *data)
{
    struct graph *graph = data;
    g_array_unref(graph->calls);
    g_free(graph);
}

struct graphs *graphs_new(void)
{
    const struct graphs empty = {g_hash_table_new_full(NULL, NULL, NULL, free_graph), 0,
                                 g_array_new(false, false, sizeof(struct replayed))};
    return g_memdup2(&empty, sizeof empty);
}

void graphs_free(struct graphs *graphs)
{
    g_hash_table_unref(graphs->by_handle);
    g_array_unref(graphs->replayed);
    g_free(graphs);
}

static struct graph *find(const struct graphs *graphs, uint64_t handle)
{
    return g_hash_table_lookup(graphs->by_handle, GSIZE_TO_POINTER(handle));
}

static struct graph *make(struct graphs *graphs, uint64_t handle, const struct graph *original)
{
    struct graph *graph = g_new0(struct graph, 1);
    graph->calls = original ? g_array_ref(original->calls)
                            : g_array_new(false, false, sizeof(struct graph_call));
    graph->count = original ? original->count : 0;
    g_hash_table_insert(graphs->by_handle, GSIZE_TO_POINTER(handle), graph);
    return graph;
}

static const struct graph_call *call_at(const struct graph *graph, size_t index)
{
    return &g_array_index(graph->calls, struct graph_call, index);
}

static void copy_calls(struct graphs *graphs, struct graph *graph, const struct graph *source)
{
    size_t count = source ? source->count : 0;
    if (graphs->copied_calls + count > MOST_CALLS_FROM_OTHERS)
        return;
    graphs->copied_calls += count;
    for (size_t i = 0; i < count; i++) {
        const struct graph_call call = *call_at(source, i);
        g_array_append_val(graph->calls, call);
    }
    graph->count += count;
    graph->open_count = 0;
}

static struct graph *to_change(struct graphs *graphs, uint64_t handle)
{
    struct graph *graph = find(graphs, handle);
    if (graph && graph->count == graph->calls->len)
        return graph;
    struct graph original = graph ? *graph : (struct graph){0};
    g_autoptr(GArray) kept = graph ? g_array_ref(graph->calls) : NULL;
    graph = make(graphs, handle, NULL);
    copy_calls(graphs, graph, kept ? &original : NULL);
    return graph;
}

static struct graph *capturing(struct graphs *graphs, struct capture capture)
{
    struct graph *graph = to_change(graphs, capture.graph);
    /* A capture that failed leaves its graph's address to the next. */
    if (graph->open_capture && graph->open_capture != capture.id)
        graph = make(graphs, capture.graph, NULL);
    graph->open_capture = capture.id;
    return graph;
}

static uint64_t launched(const struct node *launch)
{
    return node_argument(launch, function_has(launch->function, PARAMETER_EXECUTABLE)
                                     ? PARAMETER_EXECUTABLE
                                     : PARAMETER_GRAPH);
}

struct graph *graphs_learn(struct graphs *graphs, const struct node *node, struct capture capture,
                           uint64_t result)
{
    if (capture.is_captured && node->function->role != ROLE_GRAPH_LAUNCH)
        return capturing(graphs, capture);
    if (capture.is_captured) {
        struct graph *graph = capturing(graphs, capture);
        copy_calls(graphs, graph, find(graphs, launched(node)));
        return NULL;
    }
    enum graph_effect effect = function_habits(node->function).graph_effect;
    uint64_t handle = effect ? node_argument(node, PARAMETER_GRAPH) : 0;
    switch (effect) {
    case GRAPH_UNTOUCHED: break;
    case GRAPH_MADE: make(graphs, result, find(graphs, handle)); break;
    case GRAPH_CAPTURE_ENDED: to_change(graphs, result)->open_capture = 0; break;
    case GRAPH_UPDATED:
        make(graphs, node_argument(node, PARAMETER_EXECUTABLE), find(graphs, handle));
        break;
    case GRAPH_DESTROYED:
        g_hash_table_remove(graphs->by_handle, GSIZE_TO_POINTER(launched(node)));
        break;
    case GRAPH_EXTENDED: {
        struct graph *graph = to_change(graphs, handle);
        if (!function_has(node->function, PARAMETER_CHILD_GRAPH))
            return graph;
        copy_calls(graphs, graph, find(graphs, node_argument(node, PARAMETER_CHILD_GRAPH)));
    }
    }
    return NULL;
}

void graph_add(struct graph *graph, const struct graph_call *chain, size_t count)
{
    size_t known = 0;
    while (known + 1 < MIN(count, graph->open_count) &&
           graph->open_starts[known] == chain[known].start)
        known++;
    graph->count = g_array_append_vals(graph->calls, chain + known, (guint)(count - known))->len;
    for (graph->open_count = count; known < count; known++)
        graph->open_starts[known] = chain[known].start;
}

static bool is_its_work(const struct graph_call *call, const struct named_activity *part)
{
    return call->role == part->activity.role &&
           (!call->kernel || !part->kernel || call->kernel == part->kernel);
}

static void add_replayed(struct graphs *graphs, const struct graph_call *call,
                         const struct named_activity *part)
{
    const struct replayed replayed = {call, part};
    g_array_append_val(graphs->replayed, replayed);
}

/* Nodes are numbered in the order in which they were added, so the two lists run side by side. */
const GArray *graphs_replay(struct graphs *graphs, const struct node *launch, const GArray *parts)
{
    const struct graph *graph = find(graphs, launched(launch));
    size_t part_count = parts ? parts->len : 0, next = 0;
    const struct named_activity *all = parts ? (const void *)parts->data : NULL;
    g_autofree bool *is_taken = g_new0(bool, part_count);
    g_array_set_size(graphs->replayed, 0);
    for (size_t i = 0; graph && i < graph->count; i++) {
        const struct graph_call *call = call_at(graph, i);
        size_t at = next, end = call->is_work ? MIN(next + LOOK_AHEAD, part_count) : next;
        while (at < end && !is_its_work(call, &all[at]))
            at++;
        add_replayed(graphs, call, at < end ? &all[at] : NULL);
        if (at < end) {
            is_taken[at] = true;
            next = at + 1;
        }
    }
    for (size_t i = 0; i < part_count; i++)
        if (!is_taken[i])
            add_replayed(graphs, NULL, &all[i]);
    return graphs->replayed;
}

const char *replayed_name(const struct replayed *replayed)
{
    if (replayed->call)
        return replayed->call->name;
    uint64_t role = replayed->part->activity.role;
    const char *name = role == ROLE_KERNEL ? "kernel node"
                       : role == ROLE_COPY ? "copy node"
                                           : "memset node";
    return safe_name(name, strlen(name));
}

const char *replayed_kernel(const struct replayed *replayed)
{
    const char *timed = replayed->part ? replayed->part->kernel : NULL;
    return timed && *timed ? timed : replayed->call ? replayed->call->kernel : NULL;
}
