#include "interpose/device/sampler.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "schema/hash.h"
#include "schema/trace/format.h"

enum {
    /* A sample costs about 4 us, so one in this much time keeps that near half a percent. */
    INTERVAL = 800 * MICROSECOND,
    LONG_WORK = 150 * MICROSECOND,
    ALWAYS_TIMED = 4,          /* the first of each class, which may include one-off costs */
    FULLY_TIMED_CLASSES = 256, /* later ones get half as many */
    TIMED_UNTIL_KNOWN = 512,   /* at most this many while the first result is on its way */
    /* A class is drawn this often until its mean is known to within the tolerance. */
    LEARNING_PERIOD = 32,
    TOLERANCE = 400,
    LEAST_SAMPLES = 8,
    LONGEST_PERIOD = 1024,
    SEARCH_LENGTH = 4096,
    FIRST_SEARCH_PAUSE = 250 * MILLISECOND,
    MAX_PROBES = 64,
};

static struct work_class {
    _Atomic uint64_t key;
    _Atomic uint32_t usual_time;
    _Atomic uint32_t weight; /* at least this much of an interval counts for each piece */
    _Atomic uint16_t issued; /* stops counting once it no longer matters */
    atomic_bool has_rarities;
    /* The collector's own */
    uint32_t recent_longest;
    uint32_t deviation;
    uint32_t sample_count;
} classes[MAX_WORK_CLASSES];

static _Atomic uint16_t slots[MAX_WORK_CLASSES];
static atomic_uint class_count;

static struct {
    atomic_int remaining;
    uint64_t pause;
    uint64_t next_time;
} search;

#define PEEK(variable) atomic_load_explicit(&(variable), memory_order_relaxed)

/* Classes are numbered in order, so that those in use share a few pages. */
static uint16_t add_class(uint64_t key)
{
    unsigned number = PEEK(class_count) < MAX_WORK_CLASSES ? ++class_count : MAX_WORK_CLASSES;
    if (number >= MAX_WORK_CLASSES)
        return 0;
    classes[number].key = key;
    classes[number].issued = number < FULLY_TIMED_CLASSES ? 0 : ALWAYS_TIMED / 2;
    return (uint16_t)number;
}

uint32_t sampler_class(uint64_t key)
{
    for (uint64_t probe = 0; probe < MAX_PROBES; probe++) {
        _Atomic uint16_t *slot = &slots[(key + probe) % MAX_WORK_CLASSES];
        uint16_t found = *slot, added;
        if (!found &&
            (!(added = add_class(key)) || atomic_compare_exchange_strong(slot, &found, added)))
            return added;
        if (PEEK(classes[found].key) == key)
            return found;
    }
    return 0;
}

/* At random, since a fixed stride would fall in step with the program's loops. */
static int64_t next_interval(struct draws *draws)
{
    return INTERVAL / 2 + (int64_t)(hash_add(++draws->random, 0) % INTERVAL);
}

uint32_t sampler_draw(uint32_t work_class, uint64_t pause, struct draws *draws)
{
    struct work_class *class = &classes[work_class];
    uint64_t weight = PEEK(class->weight);
    if (!work_class || (PEEK(search.remaining) > 0 && search.remaining-- > 0))
        return 1;
    if (PEEK(class->issued) < (weight ? ALWAYS_TIMED : TIMED_UNTIL_KNOWN)) {
        class->issued++;
        return 1;
    }
    weight = MAX(weight ? weight : INTERVAL / LEARNING_PERIOD, pause);
    if (weight >= INTERVAL / 2)
        return 1;
    if (!draws->random) {
        draws->random = host_now();
        draws->countdown = next_interval(draws) - INTERVAL / 2;
    }
    if ((draws->countdown -= (int64_t)weight) > 0)
        return 0;
    draws->countdown += next_interval(draws);
    return (uint32_t)((INTERVAL + weight / 2) / weight);
}

bool sampler_is_new(uint32_t work_class)
{
    return PEEK(classes[work_class].issued) <= ALWAYS_TIMED;
}

bool sampler_is_waiting(uint32_t work_class)
{
    unsigned issued = PEEK(classes[work_class].issued);
    return !PEEK(classes[work_class].weight) && issued > ALWAYS_TIMED && powerof2(issued) &&
           issued < TIMED_UNTIL_KNOWN;
}

uint32_t sampler_usual_time(uint32_t work_class)
{
    return PEEK(classes[work_class].usual_time);
}

bool sampler_has_rarities(uint32_t work_class)
{
    return PEEK(classes[work_class].has_rarities);
}

static uint32_t weight_of(const struct work_class *class)
{
    /* The standard error of the mean is the deviation over the root of the count. */
    uint64_t tolerance = MAX(TOLERANCE, class->usual_time / 100), deviation = class->deviation;
    bool is_learning = class->sample_count < LEAST_SAMPLES ||
                       class->sample_count * tolerance * tolerance < 2 * deviation * deviation;
    uint32_t least = INTERVAL / (is_learning ? LEARNING_PERIOD : LONGEST_PERIOD);
    return class->recent_longest >= LONG_WORK ? INTERVAL : MAX(class->recent_longest, least);
}

bool sampler_learn(uint32_t work_class, uint64_t duration, uint64_t gap)
{
    enum { MEMORY = 32 };
    struct work_class *class = &classes[work_class];
    int64_t time = (int64_t)MIN(duration + gap, SECOND), usual = class->usual_time;
    bool is_rarity = work_class && usual && usual < LONG_WORK && time - usual >= RARITY;
    if (is_rarity) {
        if (!class->has_rarities) {
            search.pause = search.next_time = 0;
            search.remaining = 0;
        }
        class->has_rarities = true;
    } else if (!usual || usual - time >= RARITY) {
        class->usual_time = (uint32_t)time;
        class->sample_count = 1;
        class->deviation = 0;
    } else {
        class->sample_count += class->sample_count < UINT16_MAX;
        int64_t count = MIN(class->sample_count, MEMORY);
        class->usual_time = (uint32_t)(usual + (time - usual) / count);
        class->deviation += (uint32_t)((llabs(time - usual) - class->deviation) / count);
    }
    /* One long call keeps its class under closer watch for a while. */
    uint32_t faded = class->recent_longest - class->recent_longest / 8;
    class->recent_longest = MAX(faded, (uint32_t)MIN(duration, 4 * (uint64_t)INTERVAL));
    class->weight = weight_of(class);
    return is_rarity;
}

bool sampler_is_steady(uint32_t work_class)
{
    return classes[work_class].deviation < classes[work_class].usual_time / 4 + MICROSECOND;
}

void sampler_search(void)
{
    uint64_t now = host_now();
    if (now < search.next_time)
        return;
    search.pause = search.pause ? 2 * search.pause : FIRST_SEARCH_PAUSE;
    search.next_time = now + search.pause;
    search.remaining = SEARCH_LENGTH;
}
