#include "report/model/work_class.h"

#include <math.h>

#include "schema/calls/vocabulary.h"

enum {
    /* How many of the latest certain samples stand in where none was drawn at random */
    RECENT_SAMPLES = 32,
    /* Fewer drawn ones than this are made up with certain ones. */
    ENOUGH_SAMPLES = 8,
    MOST_CARDS = 1024,
};

struct sums {
    double count, weight, squared_weight, sum, squares;
};

struct work_class {
    /* Of the samples that were chosen at random: all in the sums, and every so many as cards */
    struct sums sums;
    GArray *drawn;
    uint64_t stride;
    GArray *certain; /* the latest of those that were bound to be taken */
    GArray *bounded; /* and of those that gave only a bound */
    double count, overlapped, gap;
    bool is_copy;
    struct {
        double count, sum, least;
    } after_other_engine;
    double shortest_rarity, longest_rarity;
    /* Once it is settled */
    GArray *deck;
    size_t next_card;
    struct estimate estimate;
};

struct work_class *work_class_new(void)
{
    struct work_class *class = g_new0(struct work_class, 1);
    class->drawn = g_array_new(false, false, sizeof(double));
    class->certain = g_array_new(false, false, sizeof(double));
    class->bounded = g_array_new(false, false, sizeof(double));
    class->stride = 1;
    return class;
}

void work_class_free(struct work_class *class)
{
    g_array_unref(class->drawn);
    g_array_unref(class->certain);
    g_array_unref(class->bounded);
    g_free(class);
}

double best_guess(struct duration duration)
{
    return (double)duration.time / (duration.is_bound ? 2 : 1);
}

static void add_to_sums(struct sums *sums, double time, double weight)
{
    sums->count++;
    sums->weight += weight;
    sums->squared_weight += weight * weight;
    sums->sum += weight * time;
    sums->squares += weight * time * time;
}

static void add_drawn(struct work_class *class, double time, uint64_t period)
{
    if ((uint64_t) class->sums.count % class->stride == 0)
        g_array_append_val(class->drawn, time);
    /* It stands for the untimed work that it was drawn from. */
    add_to_sums(&class->sums, time, (double)(period - 1));
    if (class->drawn->len < MOST_CARDS)
        return;
    for (size_t i = 0; i < MOST_CARDS / 2; i++)
        g_array_index(class->drawn, double, i) = g_array_index(class->drawn, double, 2 * i);
    g_array_set_size(class->drawn, MOST_CARDS / 2);
    class->stride *= 2;
}

static void add_rarity(struct work_class *class, double time)
{
    class->shortest_rarity = class->longest_rarity ? fmin(class->shortest_rarity, time) : time;
    class->longest_rarity = fmax(class->longest_rarity, time);
}

static void add_after_other_engine(struct work_class *class, double time)
{
    __auto_type seen = &class->after_other_engine;
    seen->least = seen->count++ ? fmin(seen->least, time) : time;
    seen->sum += time;
}

void work_class_add(struct work_class *class, const struct sample *sample)
{
    struct duration duration = sample_duration(sample);
    double time = best_guess(duration);
    class->count++;
    class->gap = (double)sample->gap;
    class->is_copy = sample->role == ROLE_COPY;
    class->estimate.device = sample->device;
    if (sample->marks & SAMPLE_IS_RARITY) {
        add_rarity(class, time);
        /* The others of its kind are billed one by one, as excesses. */
        if (sample->marks & SAMPLE_IS_WATCHED && class->count > 1)
            return;
    } else if (waits_for_engine(sample) && !duration.is_bound) {
        add_after_other_engine(class, time);
    }
    if (sample->period > 1 && !duration.is_bound) {
        add_drawn(class, time, sample->period);
        return;
    }
    GArray *samples = duration.is_bound ? class->bounded : class->certain;
    if (samples->len > RECENT_SAMPLES)
        g_array_remove_index(samples, 0);
    g_array_append_val(samples, time);
}

void work_class_note_overlap(struct work_class *class)
{
    class->overlapped++;
}

/* The delay only ever adds, so the quickest sample had next to none. But half of a copy's spread is
 * its own. */
double work_class_engine_delay(const struct work_class *class)
{
    __auto_type seen = &class->after_other_engine;
    double spread = seen->count ? seen->sum / seen->count - seen->least : 0;
    return fmin(spread, ENGINE_DELAY_GAPS * class->gap / 2) / (class->is_copy ? 2 : 1);
}

bool work_class_has_rarities(const struct work_class *class)
{
    return class->longest_rarity > 0;
}

bool work_class_was_as_long(const struct work_class *class, double time)
{
    return time > class->shortest_rarity / 2 && time < 3 * class->longest_rarity;
}

static struct sums sums_of(const GArray *times)
{
    struct sums sums = {0};
    for (size_t i = 0; i < times->len; i++)
        add_to_sums(&sums, g_array_index(times, double, i), 1);
    return sums;
}

static double effective_count(struct sums sums)
{
    return sums.weight * sums.weight / sums.squared_weight;
}

/* NAN with fewer than two samples */
static double deviation_of(struct sums sums)
{
    double mean = sums.sum / sums.weight, count = effective_count(sums);
    double variance = fmax(sums.squares / sums.weight - mean * mean, 0) * count / (count - 1);
    return sums.count > 1 ? sqrt(variance) : NAN;
}

__attribute__((noinline)) static void settle(struct work_class *class)
{
    /* The oldest is usually the class's first, which may have run cold. */
    const double *certain = (const void *)class->certain->data;
    if (class->certain->len > 1 && certain[0] > certain[1] + class->gap)
        g_array_remove_index(class->certain, 0);
    bool has_enough = class->drawn->len >= ENOUGH_SAMPLES;
    size_t wanted = class->drawn->len ? ENOUGH_SAMPLES : RECENT_SAMPLES;
    for (size_t i = class->certain->len; i-- && !has_enough && class->drawn->len < wanted;)
        g_array_append_val(class->drawn, g_array_index(class->certain, double, i));
    class->deck = class->drawn->len ? class->drawn : class->bounded;
    struct sums sums = has_enough ? class->sums : sums_of(class->deck);
    double mean = sums.sum / sums.weight, deviation = deviation_of(sums);
    if (isnan(deviation))
        deviation = mean / 2;
    double delayed_share = class->after_other_engine.count / class->count;
    double delay =
        fmin(delayed_share * work_class_engine_delay(class), fmax(mean - class->gap / 2, 0));
    double *cards = (void *)class->deck->data;
    for (size_t i = 0; i < class->deck->len; i++)
        cards[i] = MAX(cards[i] - delay, cards[i] / 4);
    class->estimate.mean = mean - delay;
    class->estimate.error =
        class->deck == class->bounded ? mean : 2 * deviation / sqrt(effective_count(sums));
    class->estimate.error += delayed_share * class->gap;
    class->estimate.bound_share = class->overlapped / class->count;
}

const struct estimate *work_class_estimate(struct work_class *class)
{
    if (!class->deck)
        settle(class);
    if (++class->next_card >= class->deck->len)
        class->next_card = 0;
    class->estimate.typical = g_array_index(class->deck, double, class->next_card);
    return &class->estimate;
}
