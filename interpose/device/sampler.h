/* Decides which device work to time. Work of one class (kernel, site, rough size) is timed while it
 * is new or long, and drawn at random once it is known to be short. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "interpose/record/host_clock.h"

/* Work that takes this much longer than its short class usually does is a rarity. */
enum { RARITY = 400 * MICROSECOND };

/* The class that `key` stands for, or 0 if there is no room for another. */
uint32_t sampler_class(uint64_t key);

/* One thread's. All zeros to begin with. */
struct draws {
    int64_t countdown;
    uint64_t random;
};

/* 0 if this work is not to be timed; otherwise it was chosen as one in that many. `pause` is the
 * time since the work before it was issued. */
uint32_t sampler_draw(uint32_t work_class, uint64_t pause, struct draws *draws);

/* Whether it has had no more than the samples that every class gets. */
bool sampler_is_new(uint32_t work_class);

/* Whether more and more of a class is being timed for want of a first result. */
bool sampler_is_waiting(uint32_t work_class);

/* How long a piece usually keeps its stream busy; 0 if that is not known. */
uint32_t sampler_usual_time(uint32_t work_class);
bool sampler_has_rarities(uint32_t work_class);

/* The rest is for the collector thread alone. */

/* Says whether it was a rarity. `gap` lies between one piece of work and the next. */
bool sampler_learn(uint32_t work_class, uint64_t duration, uint64_t gap);

/* Whether its pieces are so alike that chance cannot add up to an excess. */
bool sampler_is_steady(uint32_t work_class);

/* Times all work for a while, if the budget allows, to see which class has rarities. */
void sampler_search(void);
