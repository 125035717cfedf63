/* Passes calls into graphs, and out again to a visitor when those are launched. */
#pragma once

#include "report/model/graphs.h"
#include "report/model/walk.h"

/* Call it for a call that has ended and was billed, before the visitor hears of that. */
void follow_graphs(struct graphs *graphs, struct call *call, uint64_t result,
                   const struct device_time *time, const struct call_visitor *visitor);
