/* What names and source text say about the use of a clock's value, since no trace shows a
 * subtraction. The patterns fit C, C++, Fortran and Python alike. */
#pragma once

#include "report/model/trails.h"

enum read_role { READ_UNKNOWN, READ_STARTS, READ_STOPS, READ_LAPS };

/* Its texts may be NULL, and last as long as the program. Equal names are the same pointer. */
struct clues {
    const struct location *location;

    /* From the names of the helpers that made the read */
    enum read_role role;
    bool is_for_a_log;

    /* From the source */
    const char *code;     /* of its line */
    const char *variable; /* that takes the value */
    const char *ahead;    /* the code from the read to the end of its function */
    const char *copy;     /* that takes it from there, as a lap's next start */
    const char *object;   /* whose method the helper is */
    const char *argument; /* the helper's first */
    bool is_condition;
    bool is_a_mere_mark; /* the line prints the value, seeds with it, or only labels a helper's read
                          */
    bool is_listed;      /* it stores the value in a list or an array */
};

/* `level` is the step of the trail in whose function the timer is. */
struct clues clues_of(const struct trail *trail, int level);

/* Whether the source subtracts `variable` from the read, before the line `limit`. */
bool clues_show_subtraction(const struct clues *stop, const char *variable, uint64_t limit);

/* False if the read's file is there, and never names the CPU times in what the call fills in. */
bool clues_allow_cpu_time(const struct trail *trail);
