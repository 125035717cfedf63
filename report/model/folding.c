#include "report/model/folding.h"

#include "report/model/sieve.h"

enum { MEMO_SLOT = 0, GUESSES = 1 << 17, CACHE_LINE = 64 };

struct folding {
    const struct query *query;
    struct sites *sites;
    struct sieve *sieve;
    GPtrArray *rows;
    GHashTable *by_key;
    struct row **guesses; /* by shape: the last row of it; NULL unless the view goes by shape */
};

struct folding *folding_new(const struct query *query, struct sites *sites, GPtrArray *rows)
{
    const struct folding folding = {query,
                                    sites,
                                    sieve_new(query, sites),
                                    rows,
                                    g_hash_table_new(row_key_hash, row_key_equal),
                                    query_has(query, ASPECT_SHAPE) ? g_new0(struct row *, GUESSES)
                                                                   : NULL};
    return g_memdup2(&folding, sizeof folding);
}

void folding_free(struct folding *folding)
{
    sieve_free(folding->sieve);
    g_hash_table_unref(folding->by_key);
    g_free((void *)folding->guesses);
    g_free(folding);
}

static struct row *row_for(struct folding *folding, const struct call *call,
                           const struct row_key *key)
{
    struct row *row = call->meaning ? call->meaning->memos[MEMO_SLOT] : NULL;
    if (row && row_key_equal(row, key))
        return row;
    row = g_hash_table_lookup(folding->by_key, key);
    if (!row) {
        row = g_new0(struct row, 1);
        row_label_set(&row->label, key, call);
        row->depth = key->parent ? key->parent->depth + 1 : 0;
        if (key->stream && key->stream->creator)
            row->made_at = sites_find(folding->sites, key->stream->origin, NULL);
        g_hash_table_add(folding->by_key, row);
        g_ptr_array_add(folding->rows, row);
    }
    if (folding->guesses)
        folding->guesses[key->shape_hash % GUESSES] = row;
    if (call->meaning)
        call->meaning->memos[MEMO_SLOT] = row;
    return row;
}

/* Rows of ever-changing shapes are far out of the cache. One can be fetched while its call lasts.
 */
static void guess_row(const struct folding *folding, const struct call *call)
{
    if (!call->meaning || call->meaning->memos[MEMO_SLOT])
        return;
    const char *row = call->meaning->memos[MEMO_SLOT] =
        folding->guesses[call->shape->hash % GUESSES];
    for (size_t offset = 0; row && offset < sizeof(struct row); offset += CACHE_LINE)
        __builtin_prefetch(row + offset, 1);
}

static void find_branch(struct folding *folding, struct call *call)
{
    const struct row *parent = call->parent ? call->parent->tag : NULL;
    if (!sieve_passes_call(folding->sieve, call, true))
        return;
    struct row_key key = row_key_of(call, folding->query->aspects, folding->sites);
    key.parent = parent;
    call->tag = row_for(folding, call, &key);
}

void folding_enter(struct folding *folding, struct call *call)
{
    if (folding->guesses)
        guess_row(folding, call);
    else
        find_branch(folding, call);
}

static bool is_wanted(struct folding *folding, const struct call *call)
{
    const struct query *query = folding->query;
    if (query_is_about_work(query))
        return call->is_work && !call->capture.is_captured &&
               (query_has(query, ASPECT_KERNEL) ? call->role == ROLE_KERNEL : !call->is_replayed) &&
               sieve_passes_call(folding->sieve, call, true);
    /* A line is charged with its own calls. Those beneath them show only where a filter asks. */
    if (query_has(query, ASPECT_SITE))
        for (const struct call *outer = call->parent; outer; outer = outer->parent)
            if (sieve_passes_call(folding->sieve, outer, false))
                return false;
    return !query->call_filters->len || sieve_passes_call(folding->sieve, call, false);
}

static bool is_inside_same_row(const struct call *call, const struct row_key *key)
{
    for (const struct call *outer = call->parent; outer; outer = outer->parent)
        if (outer->name == key->name && (!key->shape_hash || outer->shape->hash == key->shape_hash))
            return true;
    return false;
}

void folding_leave(struct folding *folding, const struct call *call)
{
    const struct query *query = folding->query;
    if (call->is_after_shutdown)
        return;
    if (query_has(query, ASPECT_TREE)) {
        if (call->tag)
            tally_add(&((struct row *)call->tag)->tally, call, false);
    } else if (is_wanted(folding, call)) {
        struct row_key key = row_key_of(call, query->aspects, folding->sites);
        tally_add(&row_for(folding, call, &key)->tally, call, is_inside_same_row(call, &key));
    }
}
