#include "interpose/hooks/call_record.h"

#include "interpose/device/device_clock.h"
#include "interpose/hooks/forward.h"
#include "interpose/real/driver.h"
#include "interpose/record/clock_reads.h"

/* What is found out anew for every call, apart from its arguments */
struct circumstances {
    const struct open_call *parent;
    struct site site;
    const struct python_stack *python;
    uint64_t context; /* of device work; of a graph's launch, with the graph */
};

static struct open_call *innermost(struct recorder *recorder)
{
    return recorder->depth ? &recorder->open[recorder->depth - 1] : NULL;
}

static void note_slow_path(struct recorder *recorder)
{
    if (!recorder->slow_since)
        recorder->slow_since = thread_clock_now(&recorder->clock);
}

__attribute__((noinline)) static struct site
find_site(struct recorder *recorder, const struct call_frame *frame, struct hint *hint)
{
    hint->stack = stack_cache_find(&recorder->definitions.stacks, frame, frame->return_address);
    if (hint->stack)
        return hint->stack->site;
    note_slow_path(recorder);
    return define_site(&recorder->definitions, frame, frame->return_address,
                       (uintptr_t)forwarder_return, &hint->stack);
}

static void locate(struct recorder *recorder, const struct call_frame *frame, struct hint *hint,
                   struct circumstances *found)
{
    found->site = hint->stack && stack_still_holds(hint->stack, frame)
                      ? hint->stack->site
                      : find_site(recorder, frame, hint);
    if (found->parent && found->parent->position < found->site.reach) {
        recorder_abandon_below(recorder, found->site.reach);
        found->parent = innermost(recorder);
    }
    if (!found->parent && python_read_stack(&recorder->python)) {
        found->python = &recorder->python;
        found->site.hash += recorder->python.hash;
    }
}

static uint32_t magnitude_of(uint64_t size)
{
    return (uint32_t)size / SIZE_STEPS_PER_OCTAVE;
}

__attribute__((noinline)) static void work_out(struct recorder *recorder,
                                               const struct binding *binding,
                                               const struct circumstances *found, struct hint *hint)
{
    const struct open_call *parent = found->parent;
    if (!hint->node)
        note_slow_path(recorder);
    struct outline outline = outline_of(binding->variant, recorder->arguments.key + NODE_KEY_HEAD);
    hint->stream = (void *)stream_meant((uintptr_t)outline.stream, binding->function->per_thread);
    hint->size = size_step(outline.volume);
    hint->site_hash =
        hash_add((parent ? parent->site_hash : 0) + found->site.hash, (uintptr_t)binding->function);
    hint->work_class = 0;
    if (is_device_work(binding->library, binding->role)) {
        /* A library call's size says more than the grid that it chose for it. */
        bool is_sized = parent && parent->size && binding->role == ROLE_KERNEL;
        uint64_t size = is_sized ? parent->size << 16 | magnitude_of(hint->size) : hint->size;
        uint64_t code = hash_add(hint->site_hash + found->context, (uintptr_t)outline.kernel);
        hint->work_class = device_clock_class(hash_add(code, size));
    }
    hint->node = define_node(
        &recorder->definitions, binding, &recorder->arguments,
        &(struct node_setting){found->site.frame, hint->work_class, found->python, outline.kernel});
}

static void bring_up_to_date(struct recorder *recorder, const struct binding *binding,
                             const struct circumstances *found, struct hint *hint)
{
    const struct open_call *parent = found->parent;
    uint64_t outer = parent ? parent->site_hash + parent->size : 0;
    uint64_t circumstances =
        hash_add(outer + found->site.hash, (uintptr_t)binding) + found->context;
    if (hint->circumstances != circumstances ||
        !words_equal(hint->node->words + NODE_KEY_HEAD, recorder->arguments.key + NODE_KEY_HEAD,
                     binding->plan.shape_count)) {
        work_out(recorder, binding, found, hint);
        hint->circumstances = circumstances;
    }
}

/* Descriptors are either made for each call, at addresses that come again, or made once and kept.
 */
static uint64_t described_size(struct recorder *recorder, const struct binding *binding,
                               uint64_t size)
{
    if (binding->role == ROLE_CREATE && size)
        recorder->described_size = recorder->described_size << 12 ^ size;
    size_t place = binding->plan.descriptor_place;
    uint64_t descriptor = place ? recorder->arguments.key[NODE_KEY_HEAD + place - 1] : 0;
    if (!descriptor || !binding->function->formula)
        return size;
    size = recorder->described_size ? recorder->described_size : descriptor;
    recorder->described_size = 0;
    return size;
}

static void open_call(struct recorder *recorder, const struct call_frame *frame,
                      const struct hint *hint, bool is_work)
{
    const struct binding *binding = frame->binding;
    struct open_call *call = &recorder->open[recorder->depth++];
    bool has_descriptors =
        binding->library == LIBRARY_CUBLASLT || binding->library == LIBRARY_CUSPARSE;
    *call = (struct open_call){
        .position = (uintptr_t)&frame->link,
        .binding = binding,
        .site_hash = hint->site_hash,
        .size = has_descriptors ? described_size(recorder, binding, hint->size) : hint->size,
        .entered = thread_clock_now(&recorder->clock),
    };
    recorder->last_call = call->site_hash + hint->size;
    uint64_t since = recorder->slow_since ? recorder->slow_since : call->entered;
    struct capture capture = {0};
    bool is_captured = false;
    if (is_work) {
        const struct work work = {.stream = hint->stream,
                                  .work_class = hint->work_class,
                                  .writer = recorder->writer.id,
                                  .ordinal = recorder->work_count++,
                                  .role = binding->role,
                                  .magnitude = magnitude_of(hint->size)};
        is_captured = device_clock_is_capturing(work.stream, &capture);
        if (!is_captured)
            call->timing = device_clock_start(&work, &call->entered);
    }
    recorder->own_time += call->entered - since;
    recorder->slow_since = 0;
    recorder_write_enter(recorder, hint->node,
                         binding->plan.value_count - binding->plan.shape_count, call->entered);
    if (is_captured) {
        uint8_t *out = writer_start_typed(&recorder->writer, RECORD_CAPTURED, MAX_SIZE_OF(capture));
        writer_finish(&recorder->writer, CLASS_TYPED, put_members(out, &capture, sizeof capture));
    }
}

/* It decides which default stream is meant, and which streams a wait for the device covers. */
static bool depends_on_context(enum role role)
{
    return role >= ROLE_KERNEL && role <= ROLE_CREATE;
}

static void note_context(struct recorder *recorder)
{
    uint64_t context = driver_current_context();
    if (context == recorder->context)
        return;
    recorder->context = context;
    uint8_t *out = writer_start_typed(&recorder->writer, RECORD_CONTEXT, MAX_NUMBER_SIZE);
    writer_finish(&recorder->writer, CLASS_TYPED, put_number(out, context));
}

bool record_entry(struct recorder *recorder, const struct call_frame *frame)
{
    const struct binding *binding = frame->binding;
    uintptr_t position = (uintptr_t)&frame->link;
    if (recorder->depth && innermost(recorder)->position <= position)
        recorder_abandon_below(recorder, position + 1);
    struct circumstances found = {.parent = innermost(recorder)};
    if (found.parent && library_hides(found.parent->binding->library, binding->library))
        return false;

    clock_reads_note_call(recorder);
    recorder_prepare(recorder);
    uint64_t guess = hash_add(recorder->last_call + frame->return_address, (uintptr_t)binding);
    struct hint *hint = &recorder->hints[guess % HINTS];
    /* Between an NVIDIA library's entry and the driver, every frame is that library's own. */
    if (!found.parent || library_is_magma(found.parent->binding->library))
        locate(recorder, frame, hint, &found);
    if (recorder->depth == MAX_CALL_DEPTH) {
        recorder->slow_since = 0;
        return true;
    }

    uint64_t *values = recorder->arguments.key + NODE_KEY_HEAD;
    read_arguments(binding, frame, values);
    bool is_work = is_device_work(binding->library, binding->role);
    if (binding->library == LIBRARY_DRIVER && depends_on_context(binding->role))
        note_context(recorder);
    if (is_work)
        found.context = recorder->context;
    if (is_work && binding->role == ROLE_GRAPH_LAUNCH)
        found.context = hash_add(found.context, values[binding->plan.shape_count]);
    bring_up_to_date(recorder, binding, &found, hint);
    open_call(recorder, frame, hint, is_work);
    return true;
}

void record_exit(struct recorder *recorder, const struct call_frame *frame, int32_t status)
{
    uint64_t time = thread_clock_now(&recorder->clock);
    uintptr_t position = (uintptr_t)&frame->link;
    size_t depth = recorder->depth;
    while (depth && recorder->open[depth - 1].position < position)
        depth--;
    /* It may have been too deep to record, or entered before a fork. */
    if (!depth || recorder->open[depth - 1].position != position)
        return;
    if (depth < recorder->depth)
        recorder_abandon_below(recorder, position);
    const struct open_call *call = &recorder->open[--recorder->depth];
    const struct binding *binding = call->binding;
    uint64_t result = 0;
    if (binding->library == LIBRARY_DRIVER)
        result = device_clock_stop(binding->role, call->timing,
                                   (struct stay){call->entered, time, status == 0});
    if (call->timing)
        recorder->own_time += thread_clock_now(&recorder->clock) - time;
    if (binding->plan.result && status == 0)
        result = field_value(binding->plan.result, frame);
    recorder_write_leave(recorder, time, status, result);
}
