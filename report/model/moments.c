#include "report/model/moments.h"

#include "report/model/billing.h"

enum { MOST_AWAITING_MOMENTS = 256 };

struct thread {
    uint64_t id;
    uint64_t first_call;
    uint64_t call_start; /* of its outermost open call, or 0 */
    uint64_t moment_serial;
    bool takes_moments;
    double totals[TOTAL_COUNT];
    struct wait_note wait;
    GPtrArray *awaiting; /* the moments since its last work or wait */
    GArray *backlogs;    /* of struct open_backlog */
};

struct open_backlog {
    struct backlog backlog; /* whose note is NULL until a moment wants it */
    struct work_note note;
    uint64_t note_serial;
    double note_time;
};

struct moments {
    const struct ordering *ordering;
    uint64_t main_thread;
    GHashTable *threads;
    struct thread *last;
    struct thread *in_python; /* the latest to make a call from there */
    GPtrArray *helpers;       /* threads that have backlogs and take no moments */
};

static void clear_backlog(void *backlog)
{
    g_clear_pointer(&((struct backlog *)backlog)->note, g_rc_box_release);
}

static void clear_moment(void *data)
{
    struct moment *moment = data;
    for (size_t i = 0; i < moment->count; i++)
        clear_backlog(&moment->backlogs[i]);
}

void moment_release(struct moment *moment)
{
    g_rc_box_release_full(moment, clear_moment);
}

static void free_thread(void *data)
{
    struct thread *thread = data;
    g_ptr_array_unref(thread->awaiting);
    g_array_unref(thread->backlogs);
    g_free(thread);
}

struct moments *moments_new(const struct ordering *ordering, uint64_t main_thread)
{
    const struct moments empty = {.ordering = ordering,
                                  .main_thread = main_thread,
                                  .threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread),
                                  .helpers = g_ptr_array_new()};
    return g_memdup2(&empty, sizeof empty);
}

void moments_free(struct moments *moments)
{
    g_hash_table_unref(moments->threads);
    g_ptr_array_unref(moments->helpers);
    g_free(moments);
}

static struct thread *thread_of(struct moments *moments, const struct lane *lane)
{
    uint64_t id = lane->reader.thread;
    if (moments->last && moments->last->id == id)
        return moments->last;
    struct thread *thread = g_hash_table_lookup(moments->threads, GSIZE_TO_POINTER(id));
    if (!thread) {
        thread = g_new0(struct thread, 1);
        thread->id = id;
        thread->first_call = lane->step.time;
        thread->awaiting = g_ptr_array_new_with_free_func((GDestroyNotify)moment_release);
        thread->backlogs = g_array_new(false, true, sizeof(struct open_backlog));
        g_array_set_clear_func(thread->backlogs, clear_backlog);
        g_hash_table_insert(moments->threads, GSIZE_TO_POINTER(id), thread);
    }
    return moments->last = thread;
}

/* Static routines are open for as long as it is not known that they have ended. */
static bool is_outermost(const struct call *call)
{
    return !call->parent || !call->parent->node;
}

static const struct call *outermost_of(const struct call *call)
{
    while (call->parent)
        call = call->parent;
    return call;
}

void moments_enter(struct moments *moments, const struct lane *lane, const struct call *call)
{
    if (!is_outermost(call))
        return;
    struct thread *thread = thread_of(moments, lane);
    thread->call_start = call->start;
    thread->totals[TOTAL_CALLS]++;
    if (call->node->python_frame)
        moments->in_python = thread;
}

/* A framework's thread may work for a script's thread, whose Python stack its calls then have. */
static struct thread *owner_of(const struct moments *moments, struct thread *thread,
                               const struct call *call)
{
    while (!is_outermost(call))
        call = call->parent;
    bool is_lent = call->origin.python_frame && !call->node->python_frame && moments->in_python;
    return is_lent ? moments->in_python : thread;
}

static void drop_finished(GArray *backlogs)
{
    for (guint i = backlogs->len; i--;)
        if (mark_certainty(g_array_index(backlogs, struct open_backlog, i).backlog.latest) ==
            PROMISED)
            g_array_remove_index_fast(backlogs, i);
}

static struct open_backlog *find_backlog(const struct thread *thread, const struct queue *queue)
{
    for (size_t i = 0; i < thread->backlogs->len; i++) {
        struct open_backlog *open = &g_array_index(thread->backlogs, struct open_backlog, i);
        if (open->backlog.latest.queue == queue)
            return open;
    }
    return NULL;
}

static struct open_backlog *add_backlog(struct moments *moments, struct thread *thread)
{
    if (!thread->takes_moments && !g_ptr_array_find(moments->helpers, thread, NULL))
        g_ptr_array_add(moments->helpers, thread);
    drop_finished(thread->backlogs);
    g_array_set_size(thread->backlogs, thread->backlogs->len + 1);
    return &g_array_index(thread->backlogs, struct open_backlog, thread->backlogs->len - 1);
}

static void note_work(struct open_backlog *open, const struct call *call)
{
    const struct call *outermost = outermost_of(call);
    bool is_launch = outermost->role == ROLE_KERNEL;
    clear_backlog(&open->backlog);
    open->note = (struct work_note){
        outermost->name,     is_launch ? call->kernel : NULL,
        call->stream->label, outermost->library,
        call->origin,        *(outermost->role == ROLE_COPY ? call : outermost)->shape};
    open->note_serial = open->backlog.latest.serial;
    open->note_time = call->device.time;
}

static void add_work(struct moments *moments, struct thread *thread, const struct call *call,
                     struct mark mark)
{
    bool is_copy = call->role == ROLE_COPY;
    thread->totals[is_copy ? TOTAL_TRANSFERS : TOTAL_COMPUTE] += call->device.time;
    thread->totals[TOTAL_WORK]++;
    thread->totals[TOTAL_UNTIMED_WORK] += call->device.untimed;
    if (mark_certainty(mark) == PROMISED)
        return;
    struct open_backlog *open = find_backlog(thread, mark.queue);
    open = open ? open : add_backlog(moments, thread);
    open->backlog.latest = mark;
    open->backlog.serials[is_copy] = mark.serial;
    uint64_t old = MAX(thread->moment_serial, queue_finished(mark.queue).serial);
    if (open->note_serial <= old || call->device.time > open->note_time)
        note_work(open, call);
}

static void take_step(struct thread *thread, uint64_t time, uint64_t work_start)
{
    for (size_t i = 0; i < thread->awaiting->len; i++) {
        struct moment *moment = thread->awaiting->pdata[i];
        moment->next_step = time;
        moment->next_start = work_start;
    }
    g_ptr_array_set_size(thread->awaiting, 0);
}

static void take_effect(struct moments *moments, struct thread *thread, const struct call *call,
                        const struct effect *effect)
{
    struct mark mark = effect->issued;
    if (mark.queue) {
        struct thread *owner = owner_of(moments, thread, call);
        add_work(moments, owner, call, mark);
        if (owner->awaiting->len)
            take_step(owner, call->start + (effect->has_waited ? 0 : call->host_time),
                      mark.end - MIN((uint64_t)MIN(call->device.time, 1e18), mark.end));
    }
    if (!effect->has_waited)
        return;
    take_step(thread, call->start, 0);
    thread->totals[TOTAL_WAITING] += (double)call->host_time;
    if (call->role != ROLE_QUERY)
        thread->wait = (struct wait_note){outermost_of(call)->name, call->origin, call->start};
}

void moments_leave(struct moments *moments, const struct lane *lane, const struct call *call,
                   const struct effect *effect)
{
    struct thread *thread = thread_of(moments, lane);
    take_effect(moments, thread, call, effect);
    if (!is_outermost(call))
        return;
    thread->call_start = 0;
    thread->totals[TOTAL_IN_CALLS] += (double)call->host_time;
    thread->totals[TOTAL_FIRST_USE] += (double)call->first_use_time;
    thread->totals[TOTAL_SETUP] +=
        (double)(role_sets_up(call->role) ? call->host_time : call->first_use_time);
}

static void copy_backlogs(struct moment *moment, const struct thread *thread,
                          const Frontier *recorded)
{
    for (size_t i = 0; i < thread->backlogs->len; i++) {
        struct open_backlog *open = &g_array_index(thread->backlogs, struct open_backlog, i);
        if (!open->backlog.note)
            open->backlog.note = g_rc_box_dup(sizeof open->note, &open->note);
        struct backlog *backlog = &moment->backlogs[moment->count++];
        *backlog = open->backlog;
        g_rc_box_acquire(backlog->note);
        backlog->finished = queue_finished(backlog->latest.queue);
        backlog->certainty = mark_certainty(backlog->latest);
        backlog->is_signalled = mark_is_signalled(backlog->latest);
        backlog->helper_since = thread->id == moment->thread ? 0 : thread->first_call;
        backlog->is_enclosed = recorded && frontier_covers(recorded, backlog->latest);
    }
}

/* The main thread may time the threads that it starts. Gives how many backlogs they have. */
static size_t count_helpers_backlogs(GPtrArray *helpers)
{
    size_t count = 0;
    for (guint i = helpers->len; i--;) {
        struct thread *helper = helpers->pdata[i];
        drop_finished(helper->backlogs);
        if (helper->takes_moments || !helper->backlogs->len)
            g_ptr_array_remove_index_fast(helpers, i);
        else
            count += helper->backlogs->len;
    }
    return count;
}

struct moment *moments_take(struct moments *moments, const struct lane *lane,
                            const Frontier *recorded)
{
    struct thread *thread = thread_of(moments, lane);
    bool has_helpers = !recorded && thread->id == moments->main_thread;
    thread->takes_moments |= !recorded;
    drop_finished(thread->backlogs);
    size_t count =
        thread->backlogs->len + (has_helpers ? count_helpers_backlogs(moments->helpers) : 0);
    struct moment *moment = g_rc_box_alloc(sizeof *moment + count * sizeof *moment->backlogs);
    *moment = (struct moment){.time = lane->step.time,
                              .value = lane->reader.clock_read.value,
                              .thread = thread->id,
                              .serial = ordering_latest_serial(moments->ordering),
                              .wait = thread->wait};
    memcpy(moment->totals, thread->totals, sizeof moment->totals);
    moment->totals[TOTAL_OWN] = recorded ? 0 : (double)lane->reader.clock_read.own_time;
    if (thread->call_start)
        moment->totals[TOTAL_IN_CALLS] += (double)(int64_t)(moment->time - thread->call_start);
    copy_backlogs(moment, thread, recorded);
    for (size_t i = 0; has_helpers && i < moments->helpers->len; i++)
        copy_backlogs(moment, moments->helpers->pdata[i], NULL);

    thread->moment_serial = moment->serial;
    if (thread->awaiting->len == MOST_AWAITING_MOMENTS)
        g_ptr_array_remove_range(thread->awaiting, 0, MOST_AWAITING_MOMENTS / 2);
    g_ptr_array_add(thread->awaiting, g_rc_box_acquire(moment));
    return moment;
}
