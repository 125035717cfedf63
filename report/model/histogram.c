#include "report/model/histogram.h"

#include <glib.h>
#include <math.h>

enum { STEP_BITS = 6, STEPS_PER_OCTAVE = 1 << STEP_BITS };

/* A view by shape has many rows of few calls, for which buckets would be mostly empty. */
enum { FEWEST_KEPT = 3, MOST_KEPT = 64 };

static uint32_t bucket_of(uint64_t value)
{
    int shift = 63 - __builtin_clzll(value | STEPS_PER_OCTAVE) - STEP_BITS;
    return (uint32_t)((shift << STEP_BITS) + (value >> shift));
}

static double middle_of(uint32_t bucket)
{
    int shift = MAX((int)(bucket >> STEP_BITS) - 1, 0);
    double width = ldexp(1, shift);
    return (bucket - ((uint32_t)shift << STEP_BITS)) * width + (width - 1) / 2;
}

static void widen(struct histogram *histogram, uint32_t bucket)
{
    uint32_t old_first = histogram->bucket_count ? histogram->first_bucket : bucket;
    uint32_t first = MIN(old_first, bucket);
    uint32_t count = MAX(old_first + histogram->bucket_count, bucket + 1) - first;
    uint64_t *buckets = g_new0(uint64_t, count);
    for (uint32_t i = 0; i < histogram->bucket_count; i++)
        buckets[old_first - first + i] = histogram->buckets[i];
    g_free(histogram->buckets);
    histogram->buckets = buckets;
    histogram->first_bucket = first;
    histogram->bucket_count = count;
}

static void add_to_bucket(struct histogram *histogram, uint64_t value)
{
    uint32_t bucket = bucket_of(value);
    if (bucket - histogram->first_bucket >= histogram->bucket_count)
        widen(histogram, bucket);
    histogram->buckets[bucket - histogram->first_bucket]++;
}

static void keep(struct histogram *histogram, uint64_t value)
{
    uint64_t count = histogram->count;
    if (count == 0 || count == FEWEST_KEPT)
        histogram->kept = g_renew(uint64_t, histogram->kept, count ? MOST_KEPT : FEWEST_KEPT);
    histogram->kept[count] = value;
}

void histogram_add(struct histogram *histogram, uint64_t value)
{
    if (histogram->count == MOST_KEPT) {
        g_autofree uint64_t *kept = g_steal_pointer(&histogram->kept);
        for (size_t i = 0; i < MOST_KEPT; i++)
            add_to_bucket(histogram, kept[i]);
    }
    (histogram->count < MOST_KEPT ? keep : add_to_bucket)(histogram, value);
    histogram->least = histogram->count++ ? MIN(histogram->least, value) : value;
    histogram->most = MAX(histogram->most, value);
}

/* Counting takes no branch, and for so few values is several times quicker than sorting. */
static uint64_t kept_at_rank(const struct histogram *histogram, uint64_t rank)
{
    uint64_t least = histogram->least, most = histogram->most;
    for (const uint64_t *value = histogram->kept; value < histogram->kept + histogram->count;
         value++) {
        if (*value < least || *value >= most)
            continue;
        uint64_t not_above = 0;
        for (size_t i = 0; i < histogram->count; i++)
            not_above += histogram->kept[i] <= *value;
        *(not_above >= rank ? &most : &least) = *value + (not_above < rank);
    }
    return most;
}

double histogram_quantile(const struct histogram *histogram, double share)
{
    if (!histogram->count)
        return NAN;
    uint64_t rank = (uint64_t)ceil(share * (double)histogram->count);
    if (rank >= histogram->count)
        return (double)histogram->most;
    if (rank <= 1)
        return (double)histogram->least;
    if (histogram->kept)
        return (double)kept_at_rank(histogram, rank);
    uint32_t index = 0;
    for (uint64_t seen = 0; (seen += histogram->buckets[index]) < rank;)
        index++;
    double value = middle_of(histogram->first_bucket + index);
    return CLAMP(value, (double)histogram->least, (double)histogram->most);
}

struct histogram histogram_copy(const struct histogram *histogram)
{
    struct histogram copy = *histogram;
    size_t kept = histogram->count <= FEWEST_KEPT ? FEWEST_KEPT : MOST_KEPT;
    copy.kept = g_memdup2(histogram->kept, kept * sizeof *copy.kept);
    copy.buckets = g_memdup2(histogram->buckets, histogram->bucket_count * sizeof *copy.buckets);
    return copy;
}

void histogram_clear(struct histogram *histogram)
{
    g_free(histogram->buckets);
    g_free(histogram->kept);
    *histogram = (struct histogram){0};
}
