#include "report/model/wall.h"

#include <glib.h>

enum { WORDS = 1 << 16, INSTANTS = 64 * WORDS };

struct wall {
    uint64_t start;
    unsigned shift; /* instants are 2 to this power nanoseconds apart */
    size_t used;    /* later words are zeros */
    uint64_t words[WORDS + 1][ACTIVITY_COUNT];
};

struct wall *wall_new(uint64_t start)
{
    struct wall *wall = g_new0(struct wall, 1);
    wall->start = start;
    return wall;
}

static uint64_t even_bits(uint64_t word)
{
    word &= 0x5555555555555555;
    word = (word | word >> 1) & 0x3333333333333333;
    word = (word | word >> 2) & 0x0f0f0f0f0f0f0f0f;
    word = (word | word >> 4) & 0x00ff00ff00ff00ff;
    word = (word | word >> 8) & 0x0000ffff0000ffff;
    return (uint32_t)(word | word >> 16);
}

__attribute__((noinline)) static void drop_every_other_instant(struct wall *wall)
{
    size_t kept = (wall->used + 1) / 2;
    for (size_t i = 0; i < kept; i++)
        for (size_t activity = 0; activity < ACTIVITY_COUNT; activity++)
            wall->words[i][activity] = even_bits(wall->words[2 * i][activity]) |
                                       even_bits(wall->words[2 * i + 1][activity]) << 32;
    memset(wall->words[kept], 0, (wall->used - kept) * sizeof *wall->words);
    wall->used = kept;
    wall->shift++;
}

/* How many instants come before `time` */
static uint64_t instants_before(const struct wall *wall, uint64_t time)
{
    return time > wall->start ? ((time - wall->start - 1) >> wall->shift) + 1 : 0;
}

static uint64_t make_room(struct wall *wall, uint64_t time)
{
    while (instants_before(wall, time) >= INSTANTS)
        drop_every_other_instant(wall);
    return instants_before(wall, time);
}

static uint64_t bits_below(uint64_t instant)
{
    return (UINT64_C(1) << instant % 64) - 1;
}

void wall_mark(struct wall *wall, enum wall_activity activity, uint64_t start, uint64_t end)
{
    uint64_t last = make_room(wall, end), first = instants_before(wall, start);
    if (first >= last)
        return;
    uint64_t bits = ~bits_below(first);
    for (size_t i = first / 64; i < last / 64; i++, bits = UINT64_MAX)
        wall->words[i][activity] |= bits;
    wall->words[last / 64][activity] |= bits & bits_below(last);
    wall->used = MAX(wall->used, last / 64 + 1);
}

static void count_word(const uint64_t *was, uint64_t within, uint64_t counts[WALL_PARTS])
{
    uint64_t device = was[ACTIVITY_KERNEL] | was[ACTIVITY_DEVICE_COPY];
    uint64_t setup = was[ACTIVITY_SETUP] | was[ACTIVITY_FIRST_USE], taken = device | setup;
    const uint64_t parts[WALL_PARTS] = {
        [WALL_COMPUTE] = was[ACTIVITY_KERNEL],
        [WALL_SETUP] = setup & ~device,
        [WALL_TRANSFERS] = (device & ~was[ACTIVITY_KERNEL]) | (was[ACTIVITY_HOST_COPY] & ~taken),
        [WALL_WAITING] = was[ACTIVITY_WAIT] & ~taken & ~was[ACTIVITY_HOST_COPY],
        [WALL_WAITING_FOR_DEVICE] = was[ACTIVITY_WAIT] & device,
        [WALL_IN_CALLS] = device | (was[ACTIVITY_CALL] & ~was[ACTIVITY_FIRST_USE]),
    };
    for (size_t part = 0; part < WALL_PARTS; part++)
        counts[part] += (uint64_t)__builtin_popcountll(parts[part] & within);
}

void wall_finish(struct wall *wall, uint64_t end, double parts[WALL_PARTS])
{
    uint64_t last = make_room(wall, end), counts[WALL_PARTS] = {0};
    for (size_t i = 0; i < MIN(wall->used, last / 64 + 1); i++)
        count_word(wall->words[i], i < last / 64 ? UINT64_MAX : bits_below(last), counts);
    counts[WALL_TOTAL] = counts[WALL_IDLE] = last;
    for (size_t part = 0; part < WALL_IDLE; part++)
        counts[WALL_IDLE] -= counts[part];
    for (size_t part = 0; last && part < WALL_PARTS; part++)
        parts[part] += (double)counts[part] / (double)last * (double)(end - wall->start);
    g_free(wall);
}
