#include "interpose/record/host_clock.h"
#include "interpose/record/thread_clock.h"
#include "tests/unit/unit.h"

TEST(stays_with_the_hosts_clock)
{
    struct thread_clock clock = {0};
    for (int i = 0; i < 500000; i++) {
        uint64_t before = host_now(), time = thread_clock_now(&clock), after = host_now();
        assert_in_range(time, before - MICROSECOND, after + MICROSECOND);
        if (i % 100000 == 0)
            host_sleep(3L * MILLISECOND);
    }
}

RUN(CASE(stays_with_the_hosts_clock))
