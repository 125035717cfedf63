/* What commands share: the traces that they read and the file that they write. */
#pragma once

#include <argp.h>
#include <stdio.h>

#include "report/read/run.h"

#define TRACE_HELP                                                                                 \
    "TRACE is a file, or a directory, of which the newest run is read. It defaults to the "        \
    "current directory."

/* -o FILE. Its input is a `const char **`. */
extern const struct argp output_parser;

struct sources {
    char **paths; /* NULL for the current directory */
    GSList *symbol_folders;
    bool has_none; /* set if a directory was found to hold no trace */
};

/* Its input is a `struct sources *`. */
extern const struct argp sources_parser;

void use_symbol_folders(struct run *run, struct sources *sources);

/* These say what went wrong, and then return NULL or EXIT_UNUSABLE. */
struct run *open_traces(struct sources *sources);
FILE *open_output(const char *path, FILE *standard);
int close_output(FILE *out, const char *path);

G_GNUC_PRINTF(1, 2) void complain(const char *format, ...);
