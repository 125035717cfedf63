#include <glib.h>
#include <math.h>

#include "report/model/wall.h"
#include "tests/unit/unit.h"

enum { TICKS = 5000, START = 777 };

static enum wall_part part_of(unsigned activities)
{
    static const enum wall_part by_precedence[] = {WALL_COMPUTE, WALL_TRANSFERS, WALL_SETUP,
                                                   WALL_SETUP,   WALL_TRANSFERS, WALL_WAITING,
                                                   WALL_IDLE};
    return activities ? by_precedence[__builtin_ctz(activities)] : WALL_IDLE;
}

/* Random intervals in any order, against a count of each tick. */
static void compare_with_counting(uint64_t tick)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)tick);
    g_autofree unsigned *activities = g_new0(unsigned, TICKS);
    struct wall *wall = wall_new(START);
    for (int i = 0; i < 300; i++) {
        enum wall_activity activity =
            (enum wall_activity)g_rand_int_range(random, 0, ACTIVITY_COUNT);
        int first = g_rand_int_range(random, 0, i < 150 ? 1 + i * i / 8 : TICKS - 90);
        int end = first + g_rand_int_range(random, 0, 90);
        wall_mark(wall, activity, START + (uint64_t)first * tick, START + (uint64_t)end * tick);
        for (int at = first; at < end; at++)
            activities[at] |= 1U << activity;
    }
    double found[WALL_PARTS] = {0}, counted[WALL_PARTS] = {0};
    wall_finish(wall, START + TICKS * tick, found);
    for (int at = 0; at < TICKS; at++)
        counted[part_of(activities[at])] += (double)tick;
    assert_true(found[WALL_TOTAL] == (double)(TICKS * tick));
    for (int part = 0; part <= WALL_IDLE; part++)
        assert_true(fabs(found[part] - counted[part]) < 2e-5 * found[WALL_TOTAL]);
}

TEST(each_instant_counts_once_in_runs_of_any_length)
{
    for (uint64_t tick = 1; tick < UINT64_C(1) << 44; tick = tick * 37 + 1)
        compare_with_counting(tick);
}

RUN(CASE(each_instant_counts_once_in_runs_of_any_length))
