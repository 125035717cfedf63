/* A libFuzzer target for every output. An input that starts with G is a file as it is. Any other is
 * chunks, each a writer's byte, two bytes of length and records; these get their checksums here, or
 * no change would get past them. */
#include "report/read/trace_files.h"
#include "report/views/views.h"

static void add_chunks(GByteArray *file, struct span input)
{
    enum { HEAD = 3, MOST_CHUNKS = 16 };
    uint64_t sequences[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < MOST_CHUNKS && span_size(input) > HEAD; i++) {
        struct chunk_header header = {.version = TRACE_VERSION, .writer = input.next[0]};
        size_t size = MIN((size_t)(input.next[1] | input.next[2] << 8), CHUNK_SIZE - sizeof header);
        input.next += HEAD;
        size = MIN(size, span_size(input));
        memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
        header.sequence = sequences[header.writer]++;
        header.commit =
            (uint64_t)checksum_extend(checksum_start(&header), input.next, size) << 32 | size;
        uint8_t *chunk = g_byte_array_set_size(file, file->len + CHUNK_SIZE)->data + i * CHUNK_SIZE;
        memcpy(mempcpy(memset(chunk, 0, CHUNK_SIZE), &header, sizeof header), input.next, size);
        input.next += size;
    }
}

static struct run *run_of(const GByteArray *file)
{
    struct run *run = run_new();
    struct mapping *mapping = mapping_of((struct span){file->data, file->data + file->len});
    g_autoptr(GPtrArray) traces = g_ptr_array_new();
    traces_open_mapping(traces, "/none/input", mapping, NULL);
    mapping_release(mapping);
    run_add(run, traces);
    run_load(run);
    return run;
}

static void write_summary(FILE *out, struct run *run, unsigned aspects)
{
    g_autoptr(GArray) none = g_array_new(false, false, 1);
    const struct query query = {.aspects = aspects,
                                .order = SORT_BY_COST,
                                .top = 20,
                                .call_filters = none,
                                .row_filters = none,
                                .skipped_frames = (char *[]){NULL}};
    g_autoptr(Summary) summary = summarise(run, &query);
    write_text(out, summary, false);
    write_json(out, summary);
    write_csv(out, summary);
}

static void write_check(FILE *out, struct run *run)
{
    g_autoptr(Audit) audit = audit_run(run, (char *[]){NULL});
    g_autoptr(Diagnosis) diagnosis = diagnose(audit, NULL);
    write_check_text(out, diagnosis, true);
    write_check_json(out, diagnosis);
    write_check_csv(out, diagnosis);
    write_sarif(out, diagnosis);
    write_suppressions(out, diagnosis);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const unsigned views[] = {1U << ASPECT_NAME, 1U << ASPECT_TREE,
                                     1U << ASPECT_SHAPE | 1U << ASPECT_SITE, 1U << ASPECT_KERNEL,
                                     1U << ASPECT_STREAM};
    g_autoptr(GByteArray) file = g_byte_array_new();
    if (size && *data == 'G')
        g_byte_array_append(file, data, (guint)size);
    else
        add_chunks(file, (struct span){data, data + size});
    g_autoptr(Run) run = file->len ? run_of(file) : NULL;
    if (!run || !run->traces->len)
        return 0;
    FILE *out = fopen("/dev/null", "we");
    size_t choice = data[size - 1] % (G_N_ELEMENTS(views) + 3);
    if (choice < G_N_ELEMENTS(views))
        write_summary(out, run, views[choice]);
    else if (choice == G_N_ELEMENTS(views))
        write_dump(out, run, true);
    else if (choice == G_N_ELEMENTS(views) + 1)
        write_check(out, run);
    else
        write_sealed(out, run);
    (void)fclose(out);
    return 0;
}
