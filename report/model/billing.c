#include "report/model/billing.h"

#include <math.h>

#include "report/model/descriptors.h"
#include "report/model/memory.h"
#include "report/model/peak.h"
#include "schema/trace/sample.h"

struct billing {
    struct wall *wall;
    uint64_t end;
    struct peak peak;
    struct streams *streams;
    struct memory *memory;
    struct descriptors *descriptors;
    GHashTable *used; /* the names of kernels and functions */
};

struct billing *billing_new(const struct trace *trace, const GArray *devices,
                            struct streams *streams)
{
    const struct billing billing = {
        .wall = wall_new(trace->process.started),
        .end = MAX(trace->process.started, trace->process.ended),
        .peak = peak_of(devices),
        .streams = streams,
        .memory = memory_new(),
        .descriptors = descriptors_new(),
        .used = g_hash_table_new(NULL, NULL),
    };
    return g_memdup2(&billing, sizeof billing);
}

void billing_finish(struct billing *billing, double parts[WALL_PARTS])
{
    wall_finish(billing->wall, billing->end, parts);
    streams_free(billing->streams);
    memory_free(billing->memory);
    descriptors_free(billing->descriptors);
    g_hash_table_unref(billing->used);
    g_free(billing);
}

static struct shape *shape_to_change(struct call *call)
{
    if (call->shape != &call->own_shape)
        call->own_shape = *call->shape;
    call->shape = &call->own_shape;
    return &call->own_shape;
}

void bill_entry(struct billing *billing, const struct thread_account *account, struct call *call,
                uint64_t thread)
{
    /* One by one, since clearing the whole of it took a tenth of all the reading. */
    call->kernel = NULL;
    call->stream = NULL;
    call->has_failed = call->is_after_shutdown = false;
    call->host_time = call->nested_host_time = call->first_use_time = call->queue_delay = 0;
    call->device = call->own_device = (struct device_cost){0};
    call->work = (struct interval){0};
    call->rate_time = call->longest_work = 0;
    call->active_start = call->start - account->waited;
    call->device_free_at = streams_free_at(billing->streams);
    billing->end = MAX(billing->end, call->start);
    if (call->is_work) {
        call->stream =
            streams_find(billing->streams, call->node, thread, account->open_work.device);
        call->kernel = call->node->kernel && *call->node->kernel ? call->node->kernel : NULL;
        if (call->role == ROLE_COPY)
            memory_complete(billing->memory, call->node, shape_to_change(call));
    } else if (call->meaning && call->meaning->habits.takes_descriptors) {
        descriptors_complete(billing->descriptors, call->node, shape_to_change(call));
    }
}

static void learn(struct billing *billing, const struct call *call, uint64_t result)
{
    const struct function *function = call->node->function;
    if (call->meaning->habits.changes_descriptors)
        descriptors_learn(billing->descriptors, call->node, &call->meaning->shape, result);
    if (function->library != LIBRARY_DRIVER)
        return;
    if (call->role == ROLE_ALLOCATE || call->role == ROLE_FREE) {
        memory_learn(billing->memory, call->node, call->shape, result);
    } else if (call->role == ROLE_CREATE && function->fields[0].kind == KIND_STREAM &&
               function->fields[0].use == USE_RESULT) {
        const struct call *outermost = call;
        while (outermost->parent)
            outermost = outermost->parent;
        streams_add(billing->streams, call->node, result, outermost->name, call->origin);
    }
}

static bool goes_to_pageable(const struct shape *shape)
{
    return shape_get(shape, TRAIT_TO, MEMORY_DEVICE) == MEMORY_PAGEABLE;
}

/* The driver holds such a download's second event back until it has copied the data on. */
static bool includes_staging(const struct shape *shape)
{
    return goes_to_pageable(shape) &&
           shape_get(shape, TRAIT_BYTES, 0) >= 1 << NOTICEABLE_COPY_MAGNITUDE;
}

static void mark_work(struct billing *billing, enum role role, uint64_t start, uint64_t end)
{
    wall_mark(billing->wall, role == ROLE_COPY ? ACTIVITY_DEVICE_COPY : ACTIVITY_KERNEL, start,
              end);
}

static void bill_work(struct billing *billing, struct call *call, const struct device_time *time)
{
    struct device_cost *cost = &call->device;
    if (call->capture.is_captured) {
        cost->captured++;
        return;
    }
    cost->work[call->role - ROLE_KERNEL]++;
    if (time->source == TIME_UNKNOWN || call->ending != STEP_LEAVE) {
        cost->untimed++;
        return;
    }
    cost->timed++;
    cost->estimated += time->source == TIME_ESTIMATED;
    cost->time = call->longest_work = time->expected;
    cost->typical_time = time->typical;
    cost->error = time->error;

    /* A copy may run while its call lasts; other work only once the call has handed it over. */
    bool is_copy = call->role == ROLE_COPY;
    uint64_t ready = call->start + (is_copy ? 0 : call->host_time);
    struct interval ran = streams_place(billing->streams, call->stream, ready, time);
    if (time->source == TIME_EXACT) {
        for (size_t i = 0; i < time->parts->len; i++) {
            const struct activity *part =
                &g_array_index(time->parts, struct named_activity, i).activity;
            mark_work(billing, (enum role)part->role, part->start, part->start + part->duration);
        }
    } else {
        mark_work(billing, call->role, ran.start, ran.end);
        bool is_bound =
            is_copy ? includes_staging(call->shape)
                    : streams_share_device(billing->streams, call->stream, time->device, ran);
        cost->bound_time = cost->time * (is_bound ? 1 : time->bound_share);
    }
    call->work = ran;
    call->queue_delay = ran.start > ready ? ran.start - ready : 0;
}

static bool is_first_use(struct billing *billing, const struct call *call)
{
    bool is_driver = call->node->function->library == LIBRARY_DRIVER;
    if (is_driver && (call->role == ROLE_SETUP || call->role == ROLE_RETAIN_CONTEXT))
        return true;
    bool is_launch = is_driver && call->role == ROLE_KERNEL;
    if (call->meaning->was_used || !(is_launch || call->meaning->habits.only_prepares))
        return false;
    call->meaning->was_used = true;
    /* Old drivers give kernels no names, and count as having a single one. */
    return g_hash_table_add(billing->used, (void *)(call->kernel ? call->kernel : call->name));
}

/* A library finds and loads its code on the way to a kernel's first launch. MAGMA may compute on
 * the host on that way, so only NVIDIA's libraries count. */
static void bill_first_use(struct billing *billing, struct thread_account *account,
                           struct call *call, uint64_t end)
{
    const struct call *library = call;
    while (library->parent && !library_is_magma(library->parent->library))
        library = library->parent;
    uint64_t since = MAX(library->active_start, account->settled_active),
             now = end - account->waited;
    for (struct call *outer = call; outer; outer = outer->parent)
        outer->first_use_time += now - MIN(MAX(since, outer->active_start), now);
    wall_mark(billing->wall, ACTIVITY_FIRST_USE, MAX(library->start, account->settled), end);
}

static void bill_driver_call(struct billing *billing, struct thread_account *account,
                             struct call *call, uint64_t end)
{
    bool waits = call->role == ROLE_WAIT || call->role == ROLE_QUERY;
    if (call->role == ROLE_COPY) {
        wall_mark(billing->wall, ACTIVITY_HOST_COPY, call->start, end);
        waits = !call->meaning->habits.is_asynchronous_copy || goes_to_pageable(call->shape);
    }
    if (waits) {
        wall_mark(billing->wall, ACTIVITY_WAIT, call->start, end);
        account->waited += call->host_time;
    }
}

bool role_sets_up(enum role role)
{
    return role >= ROLE_ALLOCATE && role != ROLE_ADVISE;
}

static double between(uint64_t start, uint64_t end)
{
    return end > start ? (double)(end - start) : 0;
}

static void settle_cost(struct call *call, uint64_t end)
{
    double lasted = between(call->start + call->queue_delay, MAX(end, call->work.end));
    double unhindered = between(MAX(call->start, call->device_free_at) + call->first_use_time, end);
    call->cost = MAX(unhindered, MIN(call->device.time, lasted));
    if (call->device.untimed || call->ending != STEP_LEAVE)
        return;
    /* The gaps between a call's kernels count, as they do when a program times it. */
    double on_device = between(call->work.start + call->first_use_time, call->work.end);
    call->rate_time = call->meaning && call->meaning->habits.is_hybrid
                          ? lasted
                          : MAX(call->device.time, on_device);
}

static void settle_amounts(struct billing *billing, struct call *call)
{
    struct meaning *meaning = call->meaning;
    enum formula formula = meaning ? meaning->formula : FORMULA_NONE;
    /* Work beneath it shows that a call was no query. cuBLASXt has threads of its own for that. */
    bool did_work = call->device.timed || call->device.untimed ||
                    (meaning && meaning->habits.is_hybrid && formula < FORMULA_GETRF);
    call->amounts = call->time_at_peak = (struct amounts){NAN, NAN};
    if (!did_work || call->has_failed || call->device.captured ||
        (!formula && !shape_has(call->shape, TRAIT_BYTES)))
        return;
    uint64_t math_mode = call->library == LIBRARY_CUBLAS && formula >= FORMULA_GEMM
                             ? descriptors_math_mode(billing->descriptors, call->node)
                             : 0;
    bool is_as_its_node = meaning && call->shape == &meaning->shape && !math_mode;
    if (is_as_its_node && meaning->has_amounts) {
        call->amounts = meaning->amounts;
        call->time_at_peak = meaning->time_at_peak;
        return;
    }
    call->amounts = amounts_of(formula, call->shape);
    call->time_at_peak =
        time_at_peak(&billing->peak, call->amounts, formula, call->shape, math_mode);
    if (is_as_its_node) {
        meaning->has_amounts = true;
        meaning->amounts = call->amounts;
        meaning->time_at_peak = call->time_at_peak;
    }
}

/* The driver says best what a copy, a launch or an allocation of any library amounts to. */
static void pass_shape_on(const struct call *call, struct call *parent)
{
    if (parent->role != call->role || call->has_failed || !call->shape->present)
        return;
    if (!parent->shape->present) {
        parent->own_shape = *call->shape;
        parent->shape = &parent->own_shape;
    } else if (shape_has(call->shape, TRAIT_BYTES)) {
        struct shape *shape = shape_to_change(parent);
        uint64_t before = (uint64_t)shape_get(shape, TRAIT_BYTES, 0);
        shape_set(shape, TRAIT_BYTES,
                  (int64_t)(before + (uint64_t)call->shape->values[TRAIT_BYTES]));
        shape_take(shape, TRAIT_FROM, call->shape, TRAIT_FROM);
        shape_take(shape, TRAIT_TO, call->shape, TRAIT_TO);
    }
}

static void pass_on(const struct call *call, struct call *parent)
{
    if (call->role != ROLE_COMPUTE)
        pass_shape_on(call, parent);
    if (!call->is_folded)
        parent->nested_host_time +=
            call->ending == STEP_LEAVE ? call->host_time : call->nested_host_time;
    if (!call->stream)
        return;
    if (!parent->device.timed) {
        parent->queue_delay = call->queue_delay;
        parent->work.start = call->work.start;
    }
    if (!parent->stream || call->longest_work > parent->longest_work) {
        parent->longest_work = call->longest_work;
        parent->kernel = call->kernel;
        parent->stream = call->stream;
    }
    parent->work.end = MAX(parent->work.end, call->work.end);
    device_cost_add(&parent->device, &call->device);
    if (call->is_folded)
        device_cost_add(&parent->own_device, &call->device);
}

void bill_exit(struct billing *billing, struct thread_account *account, struct call *call,
               const struct step *step)
{
    uint64_t end = MAX(step->time, call->start);
    const struct function *function = call->node ? call->node->function : NULL;
    billing->end = MAX(billing->end, end);
    call->ending = step->kind;
    if (step->kind == STEP_LEAVE)
        call->host_time = end - call->start;
    if (step->kind == STEP_LEAVE && function) {
        call->has_failed = status_is_failure(function, step->status);
        call->is_after_shutdown = status_is_after_shutdown(function, step->status);
        if (!step->status)
            learn(billing, call, step->result);
        bool is_first = is_first_use(billing, call);
        if (is_first)
            bill_first_use(billing, account, call, end);
        if (is_first || (call->is_work && call->role == ROLE_KERNEL)) {
            account->settled = end;
            account->settled_active = end - account->waited;
        }
        if (function->library == LIBRARY_DRIVER)
            bill_driver_call(billing, account, call, end);
    }
    if (call->is_work && !call->has_failed) {
        bill_work(billing, call, &account->open_work);
        if (!call->is_folded)
            call->own_device = call->device;
    }
    if (role_sets_up(call->role))
        wall_mark(billing->wall, ACTIVITY_SETUP, call->start, end);
    if (!call->is_folded) {
        settle_cost(call, end);
        settle_amounts(billing, call);
    }
    if (call->parent)
        pass_on(call, call->parent);
    else
        wall_mark(billing->wall, ACTIVITY_CALL, MAX(call->start, call->device_free_at), end);
}
