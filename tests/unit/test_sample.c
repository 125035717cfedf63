#include "schema/calls/vocabulary.h"
#include "schema/trace/sample.h"
#include "tests/unit/unit.h"

/* Medians seen on an H200, each with CUPTI's time for the same work. */
TEST(durations_are_within_1500_ns_of_cupti)
{
    static const struct {
        uint64_t truth, role, magnitude, elapsed, issuing;
        int64_t queued;
    } seen[] = {
        {3600, ROLE_KERNEL, 5, 8900, 3800, 0},      /* idle stream */
        {3600, ROLE_KERNEL, 5, 5800, 3800, 303000}, /* busy stream */
        {1000, ROLE_MEMSET, 20, 6900, 4300, 0},     /* idle stream */
        {1600, ROLE_COPY, 12, 10900, 9000, 0},      /* blocking download */
        {22700, ROLE_COPY, 20, 24700, 1400, 0},     /* pinned, asynchronous */
        {22600, ROLE_COPY, 20, 93000, 69000, 0},    /* pageable, staged first */
    };
    for (size_t i = 0; i < sizeof seen / sizeof *seen; i++) {
        struct duration duration = sample_duration(&(struct sample){.role = seen[i].role,
                                                                    .magnitude = seen[i].magnitude,
                                                                    .elapsed = seen[i].elapsed,
                                                                    .gap = 1536,
                                                                    .issuing = seen[i].issuing,
                                                                    .closing = 1300,
                                                                    .queued = seen[i].queued});
        assert_in_range(duration.time + 1500, seen[i].truth, seen[i].truth + 3000);
        assert_false(duration.is_bound);
    }
}

TEST(late_second_event_gives_only_a_bound)
{
    struct sample sample = {
        .role = ROLE_KERNEL, .elapsed = 504000, .gap = 1250, .issuing = 4000, .closing = 500000};
    assert_true(sample_duration(&sample).is_bound);
    sample.elapsed = 9000000;
    assert_false(sample_duration(&sample).is_bound);
}

TEST(sample_comes_back)
{
    const struct sample sample = {1,  2,  3,  4,   5,  6,  7,  8, UINT64_MAX,
                                  10, 11, 12, -13, 14, 15, 16, 0};
    uint8_t bytes[MAX_SIZE_OF(sample)];
    const struct sample copy = take_sample(&(struct span){bytes, put_sample(bytes, &sample)});
    assert_memory_equal(&copy, &sample, sizeof sample);
}

RUN(CASE(durations_are_within_1500_ns_of_cupti), CASE(late_second_event_gives_only_a_bound),
    CASE(sample_comes_back))
