#include "report/read/trace.h"

static void free_chunks(void *chunks)
{
    if (chunks)
        g_array_unref(chunks);
}

static GArray *chunks_of(struct trace *trace, size_t writer)
{
    if (writer >= trace->writers->len)
        g_ptr_array_set_size(trace->writers, (int)writer + 1);
    if (!trace->writers->pdata[writer])
        trace->writers->pdata[writer] = g_array_new(false, false, sizeof(struct span));
    return trace->writers->pdata[writer];
}

/* False if it is damaged. `chunk` is shorter than CHUNK_SIZE where the file was cut. */
static bool add_chunk(struct trace *trace, struct span chunk)
{
    if (span_size(chunk) < sizeof(struct chunk_header))
        return true;
    const struct chunk_header *header = (const void *)chunk.next;
    /* Once, since the process may still be writing. */
    uint64_t commit = __atomic_load_n(&header->commit, __ATOMIC_ACQUIRE);
    size_t size = (uint32_t)commit;
    /* Each thread's writer has a chunk, unless the file was cut or the process killed first. */
    size_t most_writers = span_size(trace->bytes) / CHUNK_SIZE + UINT16_MAX;
    if (memcmp(header->magic, TRACE_MAGIC, sizeof header->magic) != 0 ||
        header->version != TRACE_VERSION || size > CHUNK_SIZE - sizeof *header ||
        header->writer > most_writers)
        return false;

    struct span records = {chunk.next + sizeof *header, chunk.end};
    if (size <= span_size(records)) {
        records.end = records.next + size;
        if (checksum_extend(checksum_start(header), records.next, size) != commit >> 32)
            return false;
    }
    /* After a gap, a writer's records refer to definitions and times that are lost. */
    GArray *chunks = chunks_of(trace, header->writer);
    if (header->sequence != chunks->len)
        return false;
    g_array_append_val(chunks, records);
    return true;
}

static void read_start(struct process *process, struct span in)
{
    process->pid = take_number(&in);
    process->started = take_number(&in);
    process->started_date = take_number(&in);
    process->clock = take_number(&in);
    process->run = take_name(&in);
    process->program = take_name(&in);
    process->host = take_name(&in);
    process->rank = take_name(&in);
    process->version = take_name(&in);
}

static void read_process(struct trace *trace)
{
    struct process *process = &trace->process;
    read_start(process, (struct span){0});
    struct records records = trace_records(trace, WRITER_PROCESS);
    for (struct record record; records_next(&records, &record);) {
        if (record.type == RECORD_PROCESS) {
            read_start(process, record.body);
        } else if (record.type == RECORD_STOPPED) {
            process->stop_reason = take_name(&record.body);
        } else if (record.type == RECORD_OTHER_CLOCK) {
            process->why_not_cupti = take_name(&record.body);
        } else if (record.type == RECORD_COUNTER_WATCH) {
            process->has_clock_reads = true;
            take_members(&record.body, &process->counter_watch, sizeof process->counter_watch);
        } else if (record.type == RECORD_END) {
            process->ended = take_number(&record.body);
            trace->is_cut |= take_number(&record.body) > span_size(trace->bytes) / CHUNK_SIZE;
        }
    }
}

static struct span chunk_at(const struct trace *trace, size_t offset)
{
    struct span all = trace->bytes;
    return (struct span){all.next + offset, all.next + MIN(offset + CHUNK_SIZE, span_size(all))};
}

static bool check_kind(const struct trace *trace, GError **error)
{
    struct span all = trace->bytes;
    struct chunk_header header = {.version = TRACE_VERSION};
    memcpy(&header, all.next, MIN(span_size(all), sizeof header));
    if (memcmp(header.magic, TRACE_MAGIC, MIN(span_size(all), sizeof header.magic)) != 0) {
        g_set_error(error, TRACE_ERROR, 0, "%s is not a gputrace trace", trace->path);
        return false;
    }
    if (header.version > TRACE_VERSION) {
        g_set_error(error, TRACE_ERROR, 0,
                    "%s has format version %u, and this gputrace reads up to %d; use a newer one",
                    trace->path, header.version, TRACE_VERSION);
        return false;
    }
    return true;
}

struct trace *trace_open(const char *path, struct mapping *mapping, struct span bytes,
                         GError **error)
{
    struct trace *trace = g_new0(struct trace, 1);
    trace->path = g_strdup(path);
    trace->mapping = g_rc_box_acquire(mapping);
    trace->bytes = bytes;
    trace->writers = g_ptr_array_new_with_free_func(free_chunks);
    if (!check_kind(trace, error)) {
        trace_close(trace);
        return NULL;
    }
    trace->is_cut = span_size(trace->bytes) % CHUNK_SIZE || mapping->is_cut;
    trace->is_damaged = !add_chunk(trace, chunk_at(trace, 0)) || mapping->is_damaged;
    read_process(trace);
    return trace;
}

void trace_load(struct trace *trace)
{
    for (size_t offset = CHUNK_SIZE; offset < span_size(trace->bytes); offset += CHUNK_SIZE) {
        trace->is_damaged |= !add_chunk(trace, chunk_at(trace, offset));
        mapping_note_reading(trace->mapping);
    }
    read_process(trace);
    mapping_rest(trace->mapping);
}

struct records trace_records(const struct trace *trace, size_t writer)
{
    return records_of(writer < trace->writers->len ? trace->writers->pdata[writer] : NULL,
                      trace->mapping);
}

void trace_close(struct trace *trace)
{
    g_ptr_array_unref(trace->writers);
    mapping_release(trace->mapping);
    g_free(trace->path);
    g_free(trace);
}
