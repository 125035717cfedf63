/* Goes through a trace's calls in the order of time, nested as the programmer would see them. */
#pragma once

#include "report/model/billing.h"
#include "report/model/lanes.h"

struct call_visitor {
    /* A driver call beneath one of NVIDIA's libraries is folded into it, and not visited. With this
     * set, that goes only for those that neither work nor wait, and a graph's launch opens into the
     * calls that it replays. */
    bool wants_work;
    void (*enter)(void *data, struct call *call);       /* may be NULL */
    bool (*leave)(void *data, const struct call *call); /* false ends the walk */

    /* May be NULL. It comes after each step, with the call that has just begun or ended, folded
     * or not, and for device work its time. At other steps, with the innermost open call or NULL.
     */
    void (*follow)(void *data, const struct lane *lane, const struct call *call,
                   const struct device_time *time);
    void *data;
};

void walk_calls(struct trace *trace, struct dictionary *dictionary, struct device_times *times,
                struct billing *billing, const struct call_visitor *visitor);
