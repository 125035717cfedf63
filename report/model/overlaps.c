#include "report/model/overlaps.h"

#include "schema/calls/vocabulary.h"

/* Samples come about in the order of their ends, so those that overlap are near each other. */
enum { WINDOW = 64 };

struct overlaps {
    GByteArray *bits;
    size_t count;
    uint64_t latest_end;
    struct seen {
        uint64_t start, end; /* 0 for one that cannot be held up by kernels */
        uint64_t stream, device;
        struct work_class *class;
    } window[WINDOW];
};

struct overlaps *overlaps_new(void)
{
    struct overlaps *overlaps = g_new0(struct overlaps, 1);
    overlaps->bits = g_byte_array_new();
    return overlaps;
}

void overlaps_free(struct overlaps *overlaps)
{
    g_byte_array_unref(overlaps->bits);
    g_free(overlaps);
}

bool overlaps_include(const struct overlaps *overlaps, size_t index)
{
    return index < overlaps->count && overlaps->bits->data[index / 8] >> index % 8 & 1;
}

static void mark(struct overlaps *overlaps, size_t index)
{
    struct work_class *class = overlaps->window[index % WINDOW].class;
    if (class && !overlaps_include(overlaps, index))
        work_class_note_overlap(class);
    overlaps->bits->data[index / 8] |= (uint8_t)(1 << index % 8);
}

void overlaps_add(struct overlaps *overlaps, const struct sample *sample, struct work_class *class)
{
    size_t index = overlaps->count++;
    if (index % 8 == 0)
        g_byte_array_append(overlaps->bits, &(uint8_t){0}, 1);
    uint64_t end = sample->role == ROLE_COPY ? 0 : sample_end(sample);
    struct seen *added = &overlaps->window[index % WINDOW];
    *added = (struct seen){end - MIN(end, sample_duration(sample).time), end, sample->stream,
                           sample->device, class};
    bool may_overlap = end && added->start < overlaps->latest_end;
    for (size_t back = 1; may_overlap && back < MIN(overlaps->count, WINDOW); back++) {
        const struct seen *earlier = &overlaps->window[(index - back) % WINDOW];
        if (earlier->stream != added->stream && earlier->device == added->device &&
            MAX(earlier->start, added->start) + sample->gap < MIN(earlier->end, end)) {
            mark(overlaps, index - back);
            mark(overlaps, index);
        }
    }
    overlaps->latest_end = MAX(overlaps->latest_end, end);
}
