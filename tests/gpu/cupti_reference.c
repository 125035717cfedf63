/* The truth for the GPU tests; it shares no code with gputrace. The driver loads it through
 * CUDA_INJECTION64_PATH, and it writes a line for each piece of work to $CUPTI_REFERENCE_FILE:
 * kind, start, end, whether a graph ran it, the order of the call that issued it, and name. */
#include <cupti.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_SIZE = 8 << 20 };

static FILE *out;

static void CUPTIAPI provide_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = calloc(1, BUFFER_SIZE);
    *size = BUFFER_SIZE;
    *most_records = 0;
}

static void write_line(const char *kind, uint64_t start, uint64_t end, uint32_t graph,
                       uint32_t order, const char *name)
{
    (void)fprintf(out, "%s %" PRIu64 " %" PRIu64 " %d %" PRIu32 " %s\n", kind, start, end,
                  graph != 0, order, name);
}

/* Later versions of these records only add to their ends. */
static void write_record(const CUpti_Activity *record)
{
    const CUpti_ActivityKernel9 *kernel = (const void *)record;
    const CUpti_ActivityMemcpy5 *copy = (const void *)record;
    const CUpti_ActivityMemset4 *fill = (const void *)record;
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
        write_line("kernels", kernel->start, kernel->end, kernel->graphId, kernel->correlationId,
                   kernel->name);
    else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
        write_line("copies", copy->start, copy->end, copy->graphId, copy->correlationId, "-");
    else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
        write_line("memsets", fill->start, fill->end, fill->graphId, fill->correlationId, "-");
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used)
{
    (void)context, (void)stream, (void)size;
    for (CUpti_Activity *record = NULL;
         cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
        write_record(record);
    free(buffer);
    (void)fflush(out);
}

static void flush(void)
{
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

int InitializeInjection(void)
{
    const char *path = getenv("CUPTI_REFERENCE_FILE");
    out = path ? fopen(path, "ae") : NULL;
    return out && cuptiActivityRegisterCallbacks(provide_buffer, take_buffer) == CUPTI_SUCCESS &&
           cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == CUPTI_SUCCESS &&
           cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY) == CUPTI_SUCCESS &&
           cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMSET) == CUPTI_SUCCESS && atexit(flush) == 0;
}
