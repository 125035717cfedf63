/* What the JSON outputs share. */
#pragma once

#include <stdio.h>
#include <yajl/yajl_gen.h>

#include "report/views/labels.h"

/* Each opens or closes the outermost object. */
yajl_gen json_start(FILE *out);
void json_finish(yajl_gen json);

void put_string(yajl_gen json, const char *text);
void put_strings(yajl_gen json, const char *key, const GPtrArray *texts);
void put_cell(void *json, struct label_cell cell);
void put_text_member(yajl_gen json, const char *key, const char *text); /* NULL gives null */
void put_figure(yajl_gen json, const char *key, enum figure kind, double value);
void open_object(yajl_gen json, const char *key);
void open_array(yajl_gen json, const char *key);

/* The members that every output of a run begins with */
void put_heading(yajl_gen json, const struct run *run, bool is_complete);
