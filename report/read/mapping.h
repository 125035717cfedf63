/* The bytes of a file that may be compressed, of which only some megabytes stay in memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "schema/trace/codec.h"

#define TRACE_ERROR g_quark_from_static_string("gputrace")
enum { TRACE_ERROR_NONE_FOUND = 1 }; /* any other error has the code 0 */

/* Counted references: see g_rc_box_acquire. */
struct mapping {
    GMappedFile *file;
    struct span bytes;
    bool is_cut;     /* its compressed stream is */
    bool is_damaged; /* likewise */
    size_t chunks_read;
};

struct mapping *mapping_open(const char *path, GError **error);

/* For what is in memory already, and stays there. */
struct mapping *mapping_of(struct span bytes);

void mapping_release(struct mapping *mapping);

/* Call it for each chunk that is read, and the second when a pass is over. */
void mapping_note_reading(struct mapping *mapping);
void mapping_rest(struct mapping *mapping);
