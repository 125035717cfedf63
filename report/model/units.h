/* Figures as people read them. What is unknown (NAN) is a dash. */
#pragma once

#include <stdint.h>

struct label {
    char text[32];
};

struct label label_duration(double nanoseconds);
struct label label_integer(int64_t number);
struct label label_count(double count);
struct label label_number(double value); /* of three digits or more */
struct label label_share(double share);

/* `billions` of `unit` a second, such as 1.25 TFLOP/s. */
struct label label_rate(double billions, const char *unit);
