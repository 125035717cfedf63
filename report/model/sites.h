/* The line of the user's code that a call is blamed on. */
#pragma once

#include "report/model/call.h"
#include "report/read/lines.h"

/* Equal sites are the same object. */
struct site {
    struct location location; /* empty if no frame of the stack was the user's */
    struct module *module;    /* NULL in Python and in generated code */
    bool lacks_lines;         /* the user's frame was found, but has no debug information */
};

/* `skipped` is shell patterns of more frames to skip, and ends with NULL. */
struct sites *sites_new(char *const *skipped);
void sites_free(struct sites *sites);

/* `kernel` is the symbol of what the call launches, if it is a launch. */
const struct site *sites_find(struct sites *sites, struct origin origin, const char *kernel);
const struct site *site_of_call(struct sites *sites, const struct call *call);

/* Visits the user's own places on a stack from the innermost on, until `visit` returns false. */
void sites_climb(struct sites *sites, const struct frame *innermost, const char *kernel,
                 bool (*visit)(void *data, const struct site *site, const struct frame *frame),
                 void *data);

/* NULL unless that very frame is the user's. */
const struct site *sites_own_python(struct sites *sites, const struct python_frame *frame);

/* Its module's file name without folders or version, or NULL. */
const char *site_module_name(const struct site *site);

/* By file and line */
int sites_compare(const struct site *a, const struct site *b);

/* As in solver.f90:212, or solve+0x1c without debug information. The caller frees it. */
char *site_text(const struct site *site);
