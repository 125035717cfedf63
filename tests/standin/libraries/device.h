/* The virtual devices behind the stand-in driver. Each has one context, and a clock of its own. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DEVICES = 2, MAX_NODES = 16 };

struct piece {
    const char *kernel; /* NULL for a copy */
    uint64_t duration;
};

struct graph {
    size_t count;
    struct piece nodes[MAX_NODES];
};

struct stream {
    struct context *context; /* NULL for a per-thread stream */
    uint64_t free_at;
    struct graph *capture;
};

struct context {
    _Atomic unsigned generation;
    uint64_t free_at;
    struct stream legacy;
};

extern struct context contexts[DEVICES];
extern __thread struct context *current_context;

uint64_t host_time(void);
uint64_t device_time(const struct context *context, uint64_t host);
int wait_until(uint64_t time);

struct stream *stream_of(void *handle);
struct stream *stream_new(void);
struct context *context_of(const struct stream *stream);
uint64_t context_free_at(const struct context *context);

/* Gives the time of its end. */
uint64_t occupy(struct stream *stream, uint64_t duration);

/* Runs or captures the work of one call to `function`. Gives the time of its end. */
uint64_t issue(const char *function, struct stream *stream, const struct piece *pieces,
               size_t count);

/* For the stand-in CUPTI. It hears of each piece of a call's work, with its index. */
extern void (*work_observer)(const char *function, size_t index, const struct piece *piece,
                             uint64_t end);
