#include "report/model/streams.h"

#include <inttypes.h>

enum {
    /* Measured times that go back by less are the clocks' noise, and must not make work overlap. */
    JITTER = 50 * 1000,
};

struct streams {
    GPtrArray *kept;
    char *prefix;
    GHashTable *by_handle;
    GHashTable *by_thread; /* and device; thread 0 stands for the legacy stream */
    unsigned created;
    const struct stream *busiest;
    /* For each device: the one that ends last, and the last on any other stream */
    struct last_kernel {
        const struct stream *stream;
        uint64_t end;
    } last_kernels[MAX_DEVICES][2];
    /* The last one found */
    uint64_t last_handle, last_key;
    struct stream *last;
};

struct streams *streams_new(GPtrArray *kept, const char *prefix)
{
    struct streams *streams = g_new0(struct streams, 1);
    streams->kept = kept;
    streams->prefix = g_strdup(prefix);
    streams->by_handle = g_hash_table_new(NULL, NULL);
    streams->by_thread = g_hash_table_new(NULL, NULL);
    return streams;
}

void streams_free(struct streams *streams)
{
    g_hash_table_unref(streams->by_handle);
    g_hash_table_unref(streams->by_thread);
    g_free(streams->prefix);
    g_free(streams);
}

G_GNUC_PRINTF(4, 5)
static struct stream *add(struct streams *streams, GHashTable *table, uint64_t key,
                          const char *format, ...)
{
    g_autoptr(GString) label = g_string_new(streams->prefix);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(label, format, arguments);
    va_end(arguments);
    struct stream *stream = g_new0(struct stream, 1);
    stream->label = safe_name(label->str, label->len);
    g_ptr_array_add(streams->kept, stream);
    g_hash_table_insert(table, GSIZE_TO_POINTER(key), stream);
    return stream;
}

void streams_add(struct streams *streams, const struct node *node, uint64_t handle,
                 const char *creator, struct origin origin)
{
    bool is_blocking = !(node_argument(node, PARAMETER_FLAGS) & STREAM_NON_BLOCKING);
    struct stream *stream = add(streams, streams->by_handle, handle, "%u%s", ++streams->created,
                                is_blocking ? "" : " non-blocking");
    streams->last_handle = 0;
    stream->creator = creator;
    stream->origin = origin;
}

__attribute__((noinline)) static struct stream *add_unmade(struct streams *streams, uint64_t handle,
                                                           uint64_t key)
{
    if (handle > STREAM_PER_THREAD)
        return add(streams, streams->by_handle, key, "0x%" PRIx64, handle);
    g_autoptr(GString) label = g_string_new(handle == STREAM_LEGACY ? "default" : NULL);
    if (handle == STREAM_PER_THREAD)
        g_string_printf(label, "thread %" PRIu64, key / MAX_DEVICES);
    if (key % MAX_DEVICES)
        g_string_append_printf(label, " of device %" PRIu64, key % MAX_DEVICES);
    return add(streams, streams->by_thread, key, "%s", label->str);
}

struct stream *streams_find(struct streams *streams, const struct node *node, uint64_t thread,
                            uint64_t device)
{
    uint64_t handle = node_stream(node), key = handle;
    if (handle <= STREAM_PER_THREAD)
        key = (handle == STREAM_PER_THREAD ? thread : 0) * MAX_DEVICES + device % MAX_DEVICES;
    if (handle == streams->last_handle && key == streams->last_key)
        return streams->last;
    struct stream *stream =
        g_hash_table_lookup(handle <= STREAM_PER_THREAD ? streams->by_thread : streams->by_handle,
                            GSIZE_TO_POINTER(key));
    streams->last_handle = handle;
    streams->last_key = key;
    return streams->last = stream ? stream : add_unmade(streams, handle, key);
}

struct interval streams_place(struct streams *streams, struct stream *stream, uint64_t ready,
                              const struct device_time *time)
{
    uint64_t duration = (uint64_t)MIN(time->expected, 1e18), start = MAX(ready, stream->free_at);
    if (time->source == TIME_EXACT) {
        start = time->start;
        duration = time->end - start;
    } else if (time->start) {
        start = time->start + JITTER < stream->free_at ? time->start
                                                       : MAX(time->start, stream->free_at);
    }
    stream->free_at = start + duration;
    if (stream->free_at > streams_free_at(streams))
        streams->busiest = stream;
    return (struct interval){start, stream->free_at};
}

bool streams_share_device(struct streams *streams, const struct stream *stream, uint64_t device,
                          struct interval ran)
{
    struct last_kernel *last = streams->last_kernels[device % MAX_DEVICES];
    bool is_shared = last[last->stream == stream].end > ran.start;
    const struct last_kernel kernel = {stream, ran.end};
    if (last->stream != stream && ran.end > last[0].end)
        last[1] = last[0];
    if (last->stream == stream || ran.end > last[0].end)
        last[0] = kernel;
    else if (ran.end > last[1].end)
        last[1] = kernel;
    return is_shared;
}

uint64_t streams_free_at(const struct streams *streams)
{
    return streams->busiest ? streams->busiest->free_at : 0;
}
