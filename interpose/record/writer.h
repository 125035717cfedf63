/* Appends records to chunks of its own. One thread at a time may use a writer. */
#pragma once

#include "schema/trace/codec.h"

enum { MAX_HEAD_SIZE = 3, EARLY_CHUNKS = 4 };

/* All zeros but for `id` is a writer that has written nothing yet. */
struct writer {
    struct chunk_header *chunk;
    uint8_t *next;
    uint8_t *end;
    uint32_t checksum;
    uint32_t id;
    uint64_t chunk_count;

    /* Until it joins the trace, which may not exist yet: room for EARLY_CHUNKS. Otherwise NULL. */
    uint8_t (*early)[CHUNK_SIZE];
    /* Once the file can grow no more, records go here, so that callers need not check. */
    struct {
        struct chunk_header header;
        uint8_t records[MAX_HEAD_SIZE + MAX_RECORD_SIZE];
    } nowhere;
};

void writer_change_chunk(struct writer *writer);

/* Moves the early chunks, which must not have overflowed, into the trace. */
void writer_join_trace(struct writer *writer);

/* Where to put a record's body of at most `size` bytes. Finish it before starting another. */
static inline uint8_t *writer_start(struct writer *writer, size_t size)
{
    if ((size_t)(writer->end - writer->next) < MAX_HEAD_SIZE + size)
        writer_change_chunk(writer);
    return writer->next + 1;
}

static inline uint8_t *writer_start_typed(struct writer *writer, enum record_type type, size_t size)
{
    return put_number(writer_start(writer, 1 + size), type);
}

/* From here on the records up to `end` survive the process. */
static inline void writer_publish(struct writer *writer, uint8_t *end, uint32_t checksum)
{
    struct chunk_header *chunk = writer->chunk;
    writer->next = end;
    writer->checksum = checksum;
    uint64_t length = (uint64_t)(end - (uint8_t *)(chunk + 1));
    __atomic_store_n(&chunk->commit, (uint64_t)checksum << 32 | length, __ATOMIC_RELEASE);
}

static inline void writer_finish(struct writer *writer, enum record_class class, uint8_t *end)
{
    uint8_t *start = writer->next, *body = start + 1;
    while (end > body && end[-1] == 0)
        end--;
    size_t size = (size_t)(end - body);
    uint64_t head = size << 2 | class;
    if (head >= 0x80) {
        size_t longer = head >= 0x4000 ? 2 : 1;
        memmove(body + longer, body, size);
        end += longer;
    }
    put_number(start, head);
    writer_publish(writer, end, checksum_extend(writer->checksum, start, (size_t)(end - start)));
}

/* Writes a record of up to 7 bytes, which most are, without a branch on its size. */
static inline void writer_put_short(struct writer *writer, enum record_class class, uint64_t body)
{
    uint8_t *start = writer_start(writer, sizeof body) - 1;
    size_t size = (size_t)(63 - __builtin_clzll(body << 8 | 1)) / 8;
    uint64_t record = body << 8 | size << 2 | class;
    memcpy(start, &record, sizeof record);
    writer_publish(writer, start + 1 + size,
                   checksum_extend_short(writer->checksum, record, 1 + size));
}

/* Writes a record that has a type and nothing else. */
static inline void writer_mark(struct writer *writer, enum record_type type)
{
    writer_put_short(writer, CLASS_TYPED, type);
}
