#include "interpose/device/stretch.h"

/* If its first piece had to wait for nothing but the work before it */
static uint64_t soonest_end(const struct progress *progress, const struct stretch *stretch)
{
    return MAX(progress->free_at, progress->latest_end) + stretch->work;
}

static uint64_t expected_end(const struct progress *progress, const struct stretch *stretch)
{
    return MAX(soonest_end(progress, stretch), stretch->free_at);
}

static bool find_excess(const struct progress *progress, const struct stretch *stretch,
                        uint64_t expected, uint64_t seen, struct excess *excess)
{
    if (!stretch_is_watched(progress, stretch) || !stretch->work ||
        seen < expected + LEAST_EXCESS + stretch->work / 4)
        return false;
    *excess = (struct excess){.from = stretch->from,
                              .until = stretch->until,
                              .time = seen - expected,
                              .error = stretch->work / 4,
                              .has_suspect = stretch->has_suspect,
                              .was_preempted = stretch->was_preempted};
    if (!stretch->has_suspect)
        sampler_search();
    return true;
}

bool stretch_ends_in_sample(struct progress *progress, const struct stretch *stretch,
                            uint64_t start, uint64_t end, struct excess *excess)
{
    uint64_t expected = MAX(expected_end(progress, stretch), stretch->until);
    bool is_late = find_excess(progress, stretch, expected, start, excess);
    if (is_late) {
        /* The earlier the long piece came, the more of the stream's idle time it took as well. */
        uint64_t half_idle = MIN(expected - soonest_end(progress, stretch), excess->time) / 2;
        excess->time += half_idle;
        excess->error += half_idle;
        excess->work_class = sampler_is_steady(stretch->only_class) ? stretch->only_class : 0;
    }
    *progress = (struct progress){stretch->until, end, MAX(progress->latest_end, end)};
    return is_late;
}

/* It names no class, since the thread may have been held up and not the device. */
bool stretch_ends_in_wait(struct progress *progress, const struct stretch *stretch,
                          struct excess *excess)
{
    uint64_t expected = expected_end(progress, stretch);
    bool is_late = find_excess(progress, stretch, expected, stretch->until, excess);
    if (stretch_is_watched(progress, stretch))
        progress->until = stretch->until;
    progress->free_at = MAX(expected, stretch->until);
    return is_late;
}
