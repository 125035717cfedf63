/* What the samples of one class of work say about the work of it that was not timed. */
#pragma once

#include <glib.h>

#include "schema/trace/sample.h"

struct work_class *work_class_new(void);
void work_class_free(struct work_class *class);

void work_class_add(struct work_class *class, const struct sample *sample);
void work_class_note_overlap(struct work_class *class);

/* The rest is for after the last sample was added. */

struct estimate {
    double mean;
    double error;
    double typical;     /* one of the times seen; another one each time */
    double bound_share; /* of its samples, which overlapped other work */
    uint64_t device;
};

const struct estimate *work_class_estimate(struct work_class *class);

/* What to take off a sample of which waits_for_engine holds. */
double work_class_engine_delay(const struct work_class *class);

bool work_class_has_rarities(const struct work_class *class);

/* Whether it was seen to have a rarity of about this length. */
bool work_class_was_as_long(const struct work_class *class, double time);

/* Queued work that runs on another engine than the work before it starts up to this many gaps
 * late, at random. */
enum { ENGINE_DELAY_GAPS = 6 };

static inline bool waits_for_engine(const struct sample *sample)
{
    return sample->marks & SAMPLE_CHANGES_ENGINE && sample->queued > (int64_t)sample->issuing;
}

double best_guess(struct duration duration);
