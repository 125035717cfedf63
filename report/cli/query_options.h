/* --by, --sort, --top, --filter and --skip-frames */
#pragma once

#include <argp.h>

#include "report/model/query.h"

/* Its input is a `struct query *`, whose `top` stays 0 unless the user gives one. */
extern const struct argp query_parser;

/* The last of those alone. Its input is a `char ***`, for g_strfreev. */
extern const struct argp skipped_frames_parser;

void query_clear(struct query *query);
