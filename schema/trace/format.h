/* The trace file's layout; docs/trace-format.md gives each record's fields. */
#pragma once

#include <stdint.h>

#define TRACE_MAGIC "GPUTRACE"
#define TRACE_SUFFIX ".gtrace"

enum {
    TRACE_VERSION = 1,
    CHUNK_SIZE = 64 * 1024,
    MAX_TEXT_SIZE = 8 * 1024,
    MAX_BUILD_ID_SIZE = 64,
    MAX_RECORD_SIZE = 16 * 1024,
    MAX_CALL_DEPTH = 64,
    MAX_STACK_FRAMES = 256,
    MAX_DEFINITIONS = 8192, /* in one writer, between two RECORD_FORGET */
    MAX_WORK_CLASSES = 65536,
    MAX_DEVICES = 256,
};

/* The writers of threads come after these. */
enum { WRITER_PROCESS, WRITER_COLLECTOR, WRITER_FIRST_THREAD };

struct chunk_header {
    char magic[8];
    uint32_t version;
    uint32_t writer;
    uint64_t sequence; /* among the writer's chunks */
    uint64_t commit;   /* the records' length, with their checksum in the upper half */
};

_Static_assert(sizeof(struct chunk_header) == 32, "the header is part of the format");

/* The low two bits of a record's head. The two commonest records need no type byte. */
enum record_class { CLASS_ENTER, CLASS_LEAVE, CLASS_TYPED };

enum record_type {
    RECORD_PROCESS = 1,
    RECORD_STOPPED,
    RECORD_END,
    RECORD_DEVICE,
    RECORD_SAMPLE,
    RECORD_THREAD,
    RECORD_FUNCTION,
    RECORD_MODULE,
    RECORD_FRAME,
    RECORD_KERNEL,
    RECORD_PYTHON_CODE,
    RECORD_PYTHON_FRAME,
    RECORD_NODE,
    RECORD_FORGET,
    RECORD_ABANDON,
    RECORD_CAPTURED,
    RECORD_GAP,
    RECORD_EXCESS,
    RECORD_ACTIVITY,
    RECORD_OTHER_CLOCK,
    RECORD_SIBLING,
    RECORD_CLOCK_READ,
    RECORD_DATE,
    RECORD_CONTEXT,
    RECORD_COUNTER_WATCH,
};
