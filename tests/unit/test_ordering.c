/* Seeded random programs, against a graph of every operation with its transitive closure */
#include "report/model/ordering.h"
#include "schema/calls/vocabulary.h"
#include "tests/unit/unit.h"

enum { PROGRAMS = 2000, OPERATIONS = 64, HANDLES = 6, CONTEXTS = 2, THREADS = 2, EVENTS = 3 };

typedef uint64_t set; /* of operations */

struct stream {
    set operations;
    uint64_t context;
    bool is_blocking;
};

struct program {
    GRand *random;
    struct ordering *ordering;
    size_t count;
    struct mark marks[OPERATIONS];
    set before[OPERATIONS]; /* each with itself */
    set finished[PROMISED + 1];
    set holds[CONTEXTS];
    set recorded[EVENTS];
    Frontier *events[EVENTS];
    size_t stream_count;
    struct stream streams[2 * OPERATIONS];
    struct stream *named[HANDLES + 1][CONTEXTS][THREADS];
};

static size_t any(const struct program *program, int count)
{
    return (size_t)g_rand_int_range(program->random, 0, count);
}

static set closure(const struct program *program, set operations)
{
    set all = 0;
    for (size_t i = 0; i < program->count; i++)
        all |= operations >> i & 1 ? program->before[i] : 0;
    return all;
}

static struct stream **stream_named(struct program *program, struct queue_name name)
{
    return &program->named[name.handle][name.handle <= STREAM_PER_THREAD ? name.context : 0]
                          [name.handle == STREAM_PER_THREAD ? name.thread : 0];
}

static void make_stream(struct program *program, struct queue_name name, bool is_blocking)
{
    struct stream *stream = *stream_named(program, name) =
        &program->streams[program->stream_count++];
    *stream = (struct stream){0, name.context, is_blocking};
}

static set of_context(const struct program *program, uint64_t context, bool only_blocking)
{
    set operations = 0;
    for (const struct stream *at = program->streams; at < program->streams + program->stream_count;
         at++)
        operations |=
            at->context == context && (at->is_blocking || !only_blocking) ? at->operations : 0;
    return operations;
}

static set issue(struct program *program, struct queue_name name, const size_t *event)
{
    struct stream *stream = *stream_named(program, name);
    const struct stream *legacy = program->named[STREAM_LEGACY][stream->context][0];
    set after = stream->operations | program->holds[stream->context] |
                (event ? program->recorded[*event] : 0);
    if (stream == legacy)
        after |= of_context(program, stream->context, true);
    else if (stream->is_blocking && legacy)
        after |= legacy->operations;
    size_t index = program->count;
    program->before[index] = closure(program, after) | (set)1 << index;
    stream->operations |= (set)1 << program->count++;

    struct queue *queue = ordering_queue(program->ordering, name);
    program->marks[index] =
        ordering_issue(program->ordering, queue,
                       &(struct operation){.after = event ? program->events[*event] : NULL});
    g_autoptr(Frontier) frontier = queue_frontier(queue);
    for (size_t i = 0; i <= index; i++)
        assert_int_equal(frontier_covers(frontier, program->marks[i]),
                         (program->before[index] | program->finished[PROMISED]) >> i & 1);
    return program->before[index];
}

/* Takes `frontier`. */
static void wait_for(struct program *program, Frontier *frontier, set operations)
{
    enum certainty certainty = any(program, 4) ? PROMISED : IN_PRACTICE;
    frontier_finish(frontier, certainty);
    g_array_unref(frontier);
    program->finished[certainty] |= closure(program, operations);
}

static void take_step(struct program *program)
{
    struct queue_name name = {1 + any(program, HANDLES), any(program, CONTEXTS),
                              any(program, THREADS)};
    size_t event = any(program, EVENTS), choice = any(program, 40);
    if (name.handle > STREAM_PER_THREAD && choice < 5) {
        make_stream(program, name, choice % 2);
        ordering_add_queue(program->ordering, name, choice % 2);
    } else if (!*stream_named(program, name)) {
        make_stream(program, name, true);
    }
    const struct stream *stream = *stream_named(program, name);
    struct queue *queue = ordering_queue(program->ordering, name);
    if (choice < 20) {
        issue(program, name, NULL);
    } else if (choice < 26) {
        program->recorded[event] = issue(program, name, NULL);
        g_clear_pointer(&program->events[event], g_array_unref);
        program->events[event] = queue_frontier(queue);
    } else if (choice < 32) {
        issue(program, name, &event);
    } else if (choice < 35 && program->events[event]) {
        wait_for(program, g_array_ref(program->events[event]), program->recorded[event]);
    } else if (choice < 38) {
        wait_for(program, queue_frontier(queue),
                 name.handle == STREAM_LEGACY ? of_context(program, name.context, true)
                                              : stream->operations);
    } else if (choice < 39) {
        wait_for(program, ordering_context_frontier(program->ordering, name.context),
                 of_context(program, name.context, false));
    } else {
        ordering_hold_context(program->ordering, name.context, program->events[event]);
        program->holds[name.context] |= program->recorded[event];
    }
}

static void assert_same_knowledge(const struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        assert_int_equal(mark_certainty(program->marks[i]),
                         program->finished[PROMISED] >> i & 1      ? PROMISED
                         : program->finished[IN_PRACTICE] >> i & 1 ? IN_PRACTICE
                                                                   : UNFINISHED);
}

TEST(it_agrees_with_the_whole_graph)
{
    for (guint32 seed = 0; seed < PROGRAMS; seed++) {
        struct program program = {.random = g_rand_new_with_seed(seed), .ordering = ordering_new()};
        while (program.count < OPERATIONS) {
            take_step(&program);
            assert_same_knowledge(&program);
        }
        for (size_t i = 0; i < EVENTS; i++)
            g_clear_pointer(&program.events[i], g_array_unref);
        ordering_free(program.ordering);
        g_rand_free(program.random);
    }
}

TEST(work_starts_when_what_it_follows_has_ended)
{
    struct ordering *ordering = ordering_new();
    struct queue *legacy = ordering_queue(ordering, (struct queue_name){STREAM_LEGACY, 0, 0});
    ordering_add_queue(ordering, (struct queue_name){8, 0, 0}, true);
    ordering_add_queue(ordering, (struct queue_name){9, 0, 0}, false);
    const struct operation operation = {.ready = 10, .duration = 100};
    assert_int_equal(ordering_issue(ordering, legacy, &operation).end, 110);
    for (uint64_t handle = 8; handle <= 9; handle++) {
        struct queue *queue = ordering_queue(ordering, (struct queue_name){handle, 0, 0});
        assert_int_equal(ordering_issue(ordering, queue, &operation).end, handle == 8 ? 210 : 110);
    }
    ordering_free(ordering);
}

RUN(CASE(it_agrees_with_the_whole_graph), CASE(work_starts_when_what_it_follows_has_ended))
