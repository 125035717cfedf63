#include "report/views/json_writer.h"

#include "report/views/keys.h"

enum { JSON_VERSION = 1 };

static void print(void *out, const char *text, size_t size)
{
    (void)fwrite_unlocked(text, 1, size, out);
}

void put_string(yajl_gen json, const char *text)
{
    yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

void put_strings(yajl_gen json, const char *key, const GPtrArray *texts)
{
    open_array(json, key);
    for (size_t i = 0; i < texts->len; i++)
        put_string(json, texts->pdata[i]);
    yajl_gen_array_close(json);
}

void put_cell(void *json, struct label_cell cell)
{
    put_string(json, cell.key);
    if (!cell.text || (cell.is_literal && !*cell.text))
        yajl_gen_null(json);
    else if (cell.is_literal)
        yajl_gen_number(json, cell.text, strlen(cell.text));
    else
        put_string(json, cell.text);
}

void put_figure(yajl_gen json, const char *key, enum figure kind, double value)
{
    struct label literal = figure_literal(kind, value);
    put_cell(json, (struct label_cell){key, literal.text, true});
}

void put_text_member(yajl_gen json, const char *key, const char *text)
{
    put_cell(json, (struct label_cell){key, text, false});
}

void open_object(yajl_gen json, const char *key)
{
    put_string(json, key);
    yajl_gen_map_open(json);
}

void open_array(yajl_gen json, const char *key)
{
    put_string(json, key);
    yajl_gen_array_open(json);
}

yajl_gen json_start(FILE *out)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_config(json, yajl_gen_beautify, 1);
    yajl_gen_config(json, yajl_gen_print_callback, print, out);
    yajl_gen_map_open(json);
    return json;
}

void json_finish(yajl_gen json)
{
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}

void put_heading(yajl_gen json, const struct run *run, bool is_complete)
{
    put_string(json, "version");
    yajl_gen_integer(json, JSON_VERSION);
    put_string(json, "complete");
    yajl_gen_bool(json, is_complete);
    put_string(json, "processes");
    yajl_gen_integer(json, run->traces->len);
    put_strings(json, "notes", run->notes);
}
