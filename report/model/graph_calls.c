#include "report/model/graph_calls.h"

#include <math.h>

__attribute__((noinline)) static void add_with_callers(struct graph *graph,
                                                       const struct call *innermost)
{
    size_t count = 0;
    for (const struct call *call = innermost; call; call = call->parent)
        count += !call->is_folded;
    g_autofree struct graph_call *chain = g_new(struct graph_call, count);
    size_t depth = count;
    for (const struct call *call = innermost; call; call = call->parent) {
        if (call->is_folded)
            continue;
        depth--;
        chain[depth] = (struct graph_call){.name = call->name,
                                           .kernel = call->is_work ? call->kernel : NULL,
                                           .library = call->library,
                                           .role = call->role,
                                           .is_work = call->is_work,
                                           .lacks_arguments = call->lacks_arguments,
                                           .depth = depth,
                                           .start = call->start,
                                           .origin = call->origin,
                                           .shape = *call->shape};
    }
    graph_add(graph, chain, count);
}

static void revive(struct call *call, const struct replayed *replayed, struct call *parent)
{
    static const struct shape unknown;
    const struct graph_call *captured = replayed->call;
    *call = (struct call){
        .parent = parent,
        .name = replayed_name(replayed),
        .library = captured ? captured->library : LIBRARY_DRIVER,
        .role = captured ? captured->role : (enum role)replayed->part->activity.role,
        .origin = captured ? captured->origin : parent->origin,
        .shape = captured ? &captured->shape : &unknown,
        .is_work = !captured || captured->is_work,
        .lacks_arguments = captured && captured->lacks_arguments,
        .is_replayed = true,
        .kernel = replayed_kernel(replayed),
        .stream = parent->stream,
        .ending = STEP_LEAVE,
        .amounts = {NAN, NAN},
    };
    if (!call->is_work)
        return;
    struct device_cost *cost = &call->device;
    cost->work[call->role - ROLE_KERNEL] = 1;
    cost->timed = replayed->part != NULL;
    cost->untimed = !cost->timed;
    cost->time = cost->typical_time = cost->timed ? (double)replayed->part->activity.duration : 0;
    call->own_device = *cost;
}

static void finish(struct call *call, const struct call_visitor *visitor)
{
    call->cost = call->device.time;
    visitor->leave(visitor->data, call);
    if (call->parent->is_replayed)
        device_cost_add(&call->parent->device, &call->device);
}

__attribute__((noinline)) static void visit_replayed(const GArray *all, struct call *launch,
                                                     const struct call_visitor *visitor)
{
    g_autofree struct call *open = g_new(struct call, MAX_GRAPH_DEPTH);
    size_t depth = 0;
    for (size_t i = 0; i < all->len; i++) {
        const struct replayed *replayed = &g_array_index(all, struct replayed, i);
        while (depth > (replayed->call ? replayed->call->depth : 0))
            finish(&open[--depth], visitor);
        revive(&open[depth], replayed, depth ? &open[depth - 1] : launch);
        if (visitor->enter)
            visitor->enter(visitor->data, &open[depth]);
        depth++;
    }
    while (depth)
        finish(&open[--depth], visitor);
}

void follow_graphs(struct graphs *graphs, struct call *call, uint64_t result,
                   const struct device_time *time, const struct call_visitor *visitor)
{
    if (!call->node || call->node->function->library != LIBRARY_DRIVER || call->has_failed ||
        call->ending != STEP_LEAVE)
        return;
    struct graph *graph = graphs_learn(graphs, call->node, call->capture, result);
    if (graph)
        add_with_callers(graph, call);
    if (call->role != ROLE_GRAPH_LAUNCH || call->capture.is_captured)
        return;
    visit_replayed(graphs_replay(graphs, call->node, time->parts), call, visitor);
    if (time->parts)
        call->own_device = (struct device_cost){.work[ROLE_GRAPH_LAUNCH - ROLE_KERNEL] = 1};
}
