#include "report/views/labels.h"

#include "report/model/shape_text.h"
#include "report/model/units.h"
#include "report/views/keys.h"

struct audience {
    void (*visit)(void *data, struct label_cell cell);
    void *data;
};

static void give_text(const struct audience *audience, const char *key, const char *text)
{
    audience->visit(audience->data, (struct label_cell){key, text, false});
}

static void give_number(const struct audience *audience, const char *key, bool is_known,
                        int64_t number)
{
    struct label literal = is_known ? label_integer(number) : (struct label){""};
    audience->visit(audience->data, (struct label_cell){key, is_known ? literal.text : NULL, true});
}

static void give_shape(const struct audience *audience, const struct shape *shape)
{
    static const char *const keys[TRAIT_GRID] = {
        "side",   "uplo",   "transa",       "transb",     "diag", "m",     "n",
        "k",      "kl",     "ku",           "nrhs",       "nnz",  "batch", "type_a",
        "type_b", "type_c", "type_compute", "size_bytes", "from", "to"};
    g_autofree char *text = shape->present ? shape_text(shape) : NULL;
    give_text(audience, "shape", text);
    for (enum trait trait = 0; trait < TRAIT_GRID; trait++) {
        const char *name = shape_has(shape, trait) ? trait_name(shape, trait) : NULL;
        if (name)
            give_text(audience, keys[trait], name);
        else
            give_number(audience, keys[trait], shape_has(shape, trait), shape_get(shape, trait, 0));
    }
}

static void give_site(const struct audience *audience, const struct site *site)
{
    g_autofree char *text = site ? site_text(site) : NULL;
    const struct location *at = site ? &site->location : &(struct location){0};
    give_text(audience, "site", text);
    give_text(audience, "function", at->function);
    give_text(audience, "file", at->file);
    give_number(audience, "line", at->file, (int64_t)at->line);
    give_text(audience, "module", site ? site_module_name(site) : NULL);
}

static void give_call(const struct audience *audience, const struct query *query,
                      const struct row_label *label)
{
    const struct row_key *key = &label->key;
    give_text(audience, "name", key->name ? key->name : row_name(label));
    give_text(audience, "library", library_name(label->library));
    audience->visit(
        audience->data,
        (struct label_cell){"has_arguments", key->lacks_arguments ? "false" : "true", true});
    if (query->aspects != 1U << ASPECT_NAME) {
        give_text(audience, "kernel", key->kernel ? row_name(label) : NULL);
        give_text(audience, "kernel_symbol", key->kernel);
    }
}

void visit_labels(const struct query *query, const struct row *row,
                  void (*visit)(void *data, struct label_cell cell), void *data)
{
    const struct audience audience = {visit, data};
    const struct stream *stream = row->label.key.stream;
    if (query->aspects != 1U << ASPECT_STREAM)
        give_call(&audience, query, &row->label);
    if (query_has(query, ASPECT_TREE))
        give_number(&audience, "depth", true, (int64_t)row->depth);
    if (query_has(query, ASPECT_SHAPE))
        give_shape(&audience, row_shape(&row->label));
    if (query_has(query, ASPECT_SITE))
        give_site(&audience, row->label.key.site);
    if (query_has(query, ASPECT_STREAM)) {
        g_autofree char *made_at = row->made_at ? site_text(row->made_at) : NULL;
        give_text(&audience, "stream", stream ? stream->label : NULL);
        give_text(&audience, "made_by", stream ? stream->creator : NULL);
        give_text(&audience, "made_at", made_at);
    }
}

void visit_site(const struct site *site, void (*visit)(void *data, struct label_cell cell),
                void *data)
{
    give_site(&(struct audience){visit, data}, site);
}

void visit_finding(const struct finding *finding, void (*visit)(void *data, struct label_cell cell),
                   void *data)
{
    const struct audience audience = {visit, data};
    give_text(&audience, "rule", finding->rule ? finding->rule->name : NULL);
    give_text(&audience, "severity", severity_names[finding->severity]);
    give_number(&audience, "count", true, (int64_t)finding->count);
    give_site(&audience, finding->place.site);
    give_text(&audience, "message", finding->rule ? finding_message(finding) : NULL);
    give_text(&audience, "fix", finding->fix);
    visit(data, (struct label_cell){"measured_ns",
                                    figure_literal(FIGURE_HOST, finding->measured).text, true});
    visit(data, (struct label_cell){"actual_ns", figure_literal(FIGURE_HOST, finding->actual).text,
                                    true});
}
