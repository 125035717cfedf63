#include "interpose/record/writer.h"

#include "interpose/record/trace_file.h"

static void move_to(struct writer *writer, struct chunk_header *chunk)
{
    if (writer->chunk && writer->chunk != &writer->nowhere.header && !writer->early)
        trace_file_finish_chunk(writer->chunk);
    writer->chunk = chunk ? chunk : &writer->nowhere.header;
    writer->next = (uint8_t *)(writer->chunk + 1);
    writer->end = (uint8_t *)writer->chunk + (chunk ? CHUNK_SIZE : sizeof writer->nowhere);
}

void writer_change_chunk(struct writer *writer)
{
    struct chunk_header header = {
        .version = TRACE_VERSION, .writer = writer->id, .sequence = writer->chunk_count++};
    memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
    writer->checksum = checksum_start(&header);
    header.commit = (uint64_t)writer->checksum << 32;
    move_to(writer, NULL);
    if (!writer->early)
        move_to(writer, trace_file_add_chunk(&header));
    else if (header.sequence < EARLY_CHUNKS)
        move_to(writer, memcpy(writer->early[header.sequence], &header, sizeof header));
}

void writer_join_trace(struct writer *writer)
{
    uint8_t(*early)[CHUNK_SIZE] = writer->early;
    size_t count = writer->chunk_count;
    writer->early = NULL;
    writer->chunk = NULL;
    writer->chunk_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct chunk_header *header = (const void *)early[i];
        writer_change_chunk(writer);
        if (writer->chunk != &writer->nowhere.header)
            writer_publish(writer, mempcpy(writer->next, header + 1, (uint32_t)header->commit),
                           (uint32_t)(header->commit >> 32));
    }
}
