#include "report/model/row.h"

#include "report/read/demangle.h"

guint row_key_hash(const void *key)
{
    const struct row_key *row = key;
    uint64_t hash =
        hash_add((uintptr_t)row->name + ((uintptr_t)row->kernel << 20), row->shape_hash);
    return (guint)hash_add(hash + (uintptr_t)row->site,
                           (uintptr_t)row->stream + ((uintptr_t)row->parent << 20));
}

gboolean row_key_equal(const void *left, const void *right)
{
    const struct row_key *a = left, *b = right;
    return a->shape_hash == b->shape_hash && a->name == b->name && a->kernel == b->kernel &&
           a->site == b->site && a->stream == b->stream && a->parent == b->parent &&
           a->lacks_arguments == b->lacks_arguments;
}

struct row_key row_key_of(const struct call *call, unsigned aspects, struct sites *sites)
{
    struct row_key key = {0};
    if (aspects != 1U << ASPECT_STREAM) {
        key.kernel =
            call->role == ROLE_KERNEL && aspects != 1U << ASPECT_NAME ? call->kernel : NULL;
        /* A kernel is one row of the kernel view, whichever function launched it. */
        key.name = key.kernel && aspects >> ASPECT_KERNEL & 1 ? NULL : call->name;
        key.lacks_arguments = call->lacks_arguments;
    }
    if (aspects >> ASPECT_SHAPE & 1)
        key.shape_hash = call->shape->hash;
    if (aspects >> ASPECT_SITE & 1)
        key.site = site_of_call(sites, call);
    if (aspects >> ASPECT_STREAM & 1)
        key.stream = call->stream;
    return key;
}

void row_label_set(struct row_label *label, const struct row_key *key, const struct call *call)
{
    label->key = *key;
    label->library = call->library;
    /* Work is shown as that of the library that asked for it. */
    if (!key->name && call->parent)
        label->library = call->parent->library;
    if (key->shape_hash)
        label->shape = g_memdup2(call->shape, sizeof *call->shape);
}

const struct shape *row_shape(const struct row_label *label)
{
    static const struct shape empty;
    return label->shape ? label->shape : &empty;
}

void row_free(struct row *row)
{
    tally_clear(&row->tally);
    g_free(row->label.shape);
    g_free(row->figures);
    g_free(row);
}

const char *row_name(const struct row_label *label)
{
    return label->key.kernel ? readable_name(label->key.kernel) : label->key.name;
}
