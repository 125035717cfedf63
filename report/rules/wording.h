/* The parts that findings about timers have in common. */
#pragma once

#include "report/rules/finding.h"

/* A figure is small if it is under this share of another, or under this many nanoseconds. */
#define SMALL_SHARE 0.05
#define SMALL_TIME 50e3

struct place timer_place(const struct timer *timer, const struct trail *trail);
struct place origin_place(const struct audit *audit, struct origin origin, const char *kernel);

/* Sets the place, the count and the figures. */
void finding_start(struct finding *finding, struct place place, const struct flaw *flaw);

/* Says what was assumed about the timer, and makes it advice if that is in doubt. */
void finding_admit_doubt(struct finding *finding, const struct timer *timer);

/* As in "cublasDgemm NN 64x64x64 f64 at bench.c:23, default stream". It relates that line too. */
const char *finding_name_work(struct finding *finding, const struct audit *audit,
                              const struct work_note *work);

const char *time_text(double nanoseconds);

/* As in "(188x)", after a space; empty if it is not known or near 1. */
const char *ratio_text(double larger, double smaller);

enum language { LANGUAGE_C, LANGUAGE_FORTRAN, LANGUAGE_PYTHON };
enum language language_of(const struct site *site);

/* As in "line 25", or "this read" without lines */
const char *line_text(const struct site *site);

/* How the program at `site` would wait for that work, as in "call cudaDeviceSynchronize()" */
const char *wait_advice(const struct site *site, const struct work_note *work);
