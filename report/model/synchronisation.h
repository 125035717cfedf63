/* What each of the driver's calls does to the ordering of one process. */
#pragma once

#include "report/model/call.h"
#include "report/model/lanes.h"
#include "report/model/ordering.h"

enum event_state {
    EVENT_UNSEEN, /* it was made or recorded where no hook sees it */
    EVENT_UNRECORDED,
    EVENT_RECORDED,
    EVENT_IN_GRAPH, /* a graph's launch may record it */
};

struct event {
    enum event_state state;
    bool lacks_timing;
    Frontier *frontier;  /* of its latest record; or NULL */
    struct queue *queue; /* likewise; of a capture, the queue that began it */
    void *memo;          /* the user's; see synchronisation_new */
};

/* What a call that has ended did */
struct effect {
    struct mark issued;  /* its queue is NULL unless it issued device work that runs */
    struct event *event; /* that it recorded */
    bool has_waited;
    bool is_unordered; /* it orders streams in a way that the model does not follow */
};

struct synchronisation *synchronisation_new(GDestroyNotify free_memo);
void synchronisation_free(struct synchronisation *synchronisation);

const struct ordering *synchronisation_ordering(const struct synchronisation *synchronisation);
struct event *synchronisation_event(struct synchronisation *synchronisation, uint64_t handle);

/* Call them for every driver call, in the order of time. `time` is that of its device work. */
void synchronisation_enter(struct synchronisation *synchronisation, const struct lane *lane,
                           const struct call *call);
struct effect synchronisation_leave(struct synchronisation *synchronisation,
                                    const struct lane *lane, const struct call *call,
                                    const struct device_time *time);
