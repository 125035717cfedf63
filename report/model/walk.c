#include "report/model/walk.h"

#include "report/model/graph_calls.h"
#include "report/model/own_code.h"

/* The calls beneath a static routine are all that shows of it. It is taken to have been called
 * anew when the call that it opened with comes again. */
struct open_routine {
    struct static_routine routine;
    const struct frame *opener;
};

struct nest {
    struct thread_account account;
    size_t depth;
    size_t routine_count; /* the outermost calls are static routines */
    uint64_t last_exit;
    struct open_routine routines[MAX_STATIC_ROUTINES];
    struct call calls[MAX_STATIC_ROUTINES + MAX_CALL_DEPTH];
};

struct walk {
    struct billing *billing;
    const struct call_visitor *visitor;
    struct graphs *graphs;
    bool is_over;
    /* The latest Python stack of any thread */
    struct python_frame *python_frame;
    const struct nest *python_thread;
};

static struct call *push(struct nest *nest, uint64_t time)
{
    struct call *call = &nest->calls[nest->depth];
    call->is_work = call->is_folded = call->capture.is_captured = false;
    call->tag = NULL;
    call->parent = nest->depth++ ? call - 1 : NULL;
    call->start = time;
    return call;
}

static void announce(const struct walk *walk, const struct lane *lane, struct call *call)
{
    bill_entry(walk->billing, &((struct nest *)lane->state)->account, call, lane->reader.thread);
    if (!call->is_folded && walk->visitor->enter)
        walk->visitor->enter(walk->visitor->data, call);
}

static inline __attribute__((always_inline)) void leave(struct walk *walk, struct nest *nest,
                                                        const struct step *step)
{
    struct call *call = &nest->calls[--nest->depth];
    bill_exit(walk->billing, &nest->account, call, step);
    if (walk->visitor->wants_work)
        follow_graphs(walk->graphs, call, step->result, &nest->account.open_work, walk->visitor);
    if (!call->is_folded)
        walk->is_over |= !walk->visitor->leave(walk->visitor->data, call);
    nest->last_exit = step->time;
}

static void close_routines(struct walk *walk, struct nest *nest, size_t kept, enum step_kind ending)
{
    for (; nest->routine_count > kept; nest->routine_count--)
        leave(walk, nest, &(struct step){.kind = ending, .time = nest->last_exit});
}

static bool goes_on(const struct open_routine *open, const struct static_routine *routine,
                    const struct node *node)
{
    return open->routine.function == routine->function && open->routine.caller == routine->caller &&
           open->opener != node->frame;
}

/* What a routine does only the first time that it is called cannot mark the later times. */
static bool can_open(enum library routine, enum role role)
{
    return library_is_magma(routine) ? role != ROLE_SETUP
                                     : role >= ROLE_KERNEL && role <= ROLE_MEMSET;
}

static void follow_routines(struct walk *walk, const struct lane *lane,
                            const struct meaning *meaning, struct origin origin)
{
    static const struct shape unknown;
    struct nest *nest = lane->state;
    const struct node *node = lane->step.node;
    size_t kept = 0;
    while (kept < MIN(nest->routine_count, meaning->routine_count) &&
           goes_on(&nest->routines[kept], &meaning->routines[kept], node))
        kept++;
    close_routines(walk, nest, kept, STEP_LEAVE);
    for (size_t i = 0; i < meaning->routine_count; i++) {
        const struct catalogue_function *function = meaning->routines[i].function;
        if (i >= kept) {
            nest->routines[nest->routine_count++] =
                (struct open_routine){meaning->routines[i], NULL};
            struct call *call = push(nest, lane->step.time);
            call->name = meaning->routines[i].name;
            call->library = function->library;
            call->role = function->role;
            call->lacks_arguments = true;
            call->node = NULL;
            call->meaning = NULL;
            call->origin = origin;
            call->shape = &unknown;
            announce(walk, lane, call);
        }
        if (!nest->routines[i].opener && can_open(function->library, node->function->role))
            nest->routines[i].opener = node->frame;
    }
}

static struct origin origin_of(struct walk *walk, const struct nest *nest, const struct node *node)
{
    struct origin origin = {node->frame, node->python_frame};
    if (origin.python_frame) {
        walk->python_frame = origin.python_frame;
        walk->python_thread = nest;
    } else if (walk->python_frame && walk->python_thread != nest &&
               hands_work_to_threads(walk->python_frame)) {
        origin.python_frame = walk->python_frame;
    }
    return origin;
}

static bool is_folded(const struct call *call, bool wants_work)
{
    const struct call *parent = call->parent;
    if (!parent || library_is_magma(parent->library) ||
        call->node->function->library != LIBRARY_DRIVER)
        return false;
    return !wants_work ||
           !(call->is_work || (call->role == ROLE_WAIT && parent->role != ROLE_WAIT));
}

static void enter(struct walk *walk, struct lane *lane)
{
    struct nest *nest = lane->state;
    struct node *node = lane->step.node;
    bool is_outermost = nest->depth == nest->routine_count;
    struct meaning *meaning = meaning_of(node, is_outermost);
    struct origin origin = is_outermost ? origin_of(walk, nest, node) : nest->calls[0].origin;
    if (is_outermost && (nest->routine_count || meaning->routine_count))
        follow_routines(walk, lane, meaning, origin);

    struct call *call = push(nest, lane->step.time);
    call->name = meaning->name;
    call->library = meaning->library;
    call->role = node->function->role;
    call->lacks_arguments = false;
    call->node = node;
    call->meaning = meaning;
    call->origin = origin;
    call->shape = &meaning->shape;
    call->is_work = is_device_work(node->function->library, call->role);
    call->is_folded = is_folded(call, walk->visitor->wants_work);
    if (call->is_work)
        work_cursor_next(&lane->work, &lane->reader, &lane->step, &nest->account.open_work);
    announce(walk, lane, call);
}

static void follow(const struct call_visitor *visitor, const struct lane *lane)
{
    const struct nest *nest = lane->state;
    size_t count = nest->depth + (lane->step.kind == STEP_LEAVE || lane->step.kind == STEP_ABANDON);
    visitor->follow(visitor->data, lane,
                    count > nest->routine_count ? &nest->calls[count - 1] : NULL,
                    &nest->account.open_work);
}

static bool take_step(void *data, struct lane *lane)
{
    struct walk *walk = data;
    struct nest *nest = lane->state;
    switch (lane->step.kind) {
    case STEP_ENTER: enter(walk, lane); break;
    case STEP_CAPTURED: nest->calls[nest->depth - 1].capture = lane->reader.capture; break;
    case STEP_LEAVE:
    case STEP_ABANDON: leave(walk, nest, &lane->step); break;
    case STEP_CLOCK: break;
    case STEP_END: {
        enum step_kind ending = nest->depth > nest->routine_count ? STEP_END : STEP_LEAVE;
        while (nest->depth > nest->routine_count)
            leave(walk, nest, &lane->step);
        close_routines(walk, nest, 0, ending);
        break;
    }
    }
    if (walk->visitor->follow)
        follow(walk->visitor, lane);
    return !walk->is_over;
}

void walk_calls(struct trace *trace, struct dictionary *dictionary, struct device_times *times,
                struct billing *billing, const struct call_visitor *visitor)
{
    g_autoptr(GPtrArray) lanes = lanes_new();
    lanes_add_trace(lanes, trace, times, dictionary, 0);
    g_autofree struct nest *nests = g_new0(struct nest, lanes->len);
    for (size_t i = 0; i < lanes->len; i++)
        ((struct lane *)lanes->pdata[i])->state = &nests[i];
    struct walk walk = {.billing = billing, .visitor = visitor, .graphs = graphs_new()};
    lanes_merge(lanes, take_step, &walk);
    graphs_free(walk.graphs);
}
