/* Works out what each of one process's calls cost, given them all in the order of time. */
#pragma once

#include "report/model/call.h"
#include "report/model/wall.h"

/* Takes `streams`. */
struct billing *billing_new(const struct trace *trace, const GArray *devices,
                            struct streams *streams);

/* Adds the process's wall time to `parts`, and frees `billing`. */
void billing_finish(struct billing *billing, double parts[WALL_PARTS]);

/* What the billing keeps for each thread. All zeros to begin with. */
struct thread_account {
    uint64_t waited; /* so far; the thread's active clock stands still meanwhile */
    /* No cost of first use is left before this, by the host's clock and by the active one. */
    uint64_t settled, settled_active;
    struct device_time open_work;
};

void bill_entry(struct billing *billing, const struct thread_account *account, struct call *call,
                uint64_t thread);

/* Also passes the call's costs on to its parent. */
void bill_exit(struct billing *billing, struct thread_account *account, struct call *call,
               const struct step *step);

/* Whether the whole of such a call counts as set-up */
bool role_sets_up(enum role role);
