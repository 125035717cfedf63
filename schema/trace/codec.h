/* Numbers and text as records hold them. Inline, since both halves run it for every call. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "schema/trace/format.h"

#ifdef __aarch64__
#include <arm_acle.h>
#define crc32c_word __crc32cd
#define crc32c_byte __crc32cb
#else
#include <nmmintrin.h>
#define crc32c_word _mm_crc32_u64
#define crc32c_byte _mm_crc32_u8
#endif

enum { MAX_NUMBER_SIZE = 10 };

/* Takes in the 1 to 8 bytes of `word`, whose other bytes are zeros. Leading zeros leave a sum of
 * zero as it is, so this needs no loop. */
static inline uint32_t checksum_extend_short(uint32_t sum, uint64_t word, size_t size)
{
    return (uint32_t)(crc32c_word(0, (word ^ sum) << (64 - 8 * size)) ^
                      (uint64_t)sum >> (8 * size - 1) >> 1);
}

static inline uint32_t checksum_extend(uint32_t sum, const uint8_t *bytes, size_t size)
{
    for (; size >= sizeof(uint64_t); size -= sizeof(uint64_t), bytes += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        sum = (uint32_t)crc32c_word(sum, word);
    }
    for (; size; size--)
        sum = crc32c_byte(sum, *bytes++);
    return sum;
}

/* A chunk's checksum begins with its header, up to the word that holds the checksum. */
static inline uint32_t checksum_start(const struct chunk_header *header)
{
    return checksum_extend(UINT32_MAX, (const uint8_t *)header,
                           offsetof(struct chunk_header, commit));
}

static inline uint8_t *put_number(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

enum { SHORT_NUMBER_LIMIT = 1 << 28 };

/* The bytes that put_number would write, for a value under SHORT_NUMBER_LIMIT */
static inline uint32_t short_number(uint32_t value)
{
    uint32_t bytes = (value & 0x7f) | (value << 1 & 0x7f00) | (value << 2 & 0x7f0000) |
                     (value << 3 & 0x7f000000);
    uint32_t below_last = (1U << ((31 - __builtin_clz(bytes | 1)) & 24)) - 1;
    return bytes | (0x80808080 & below_last);
}

static inline uint8_t *put_signed(uint8_t *out, int64_t value)
{
    return put_number(out, ((uint64_t)value << 1) ^ (uint64_t)(value >> 63));
}

static inline uint8_t *put_bytes(uint8_t *out, const void *bytes, size_t size)
{
    out = put_number(out, size);
    memcpy(out, bytes, size);
    return out + size;
}

static inline uint8_t *put_clipped(uint8_t *out, const char *text, size_t limit)
{
    size_t size = strlen(text);
    return put_bytes(out, text, size < limit ? size : limit);
}

static inline uint8_t *put_text(uint8_t *out, const char *text)
{
    return put_clipped(out, text, MAX_TEXT_SIZE);
}

static inline uint64_t modification_time(const struct stat *status)
{
    return (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
}

/* Bytes to decode. Past their end, every number is 0 and every text empty. */
struct span {
    const uint8_t *next;
    const uint8_t *end;
};

static inline size_t span_size(struct span span)
{
    return (size_t)(span.end - span.next);
}

static inline uint64_t take_number(struct span *in)
{
    if (__builtin_expect(in->next < in->end && *in->next < 0x80, 1))
        return *in->next++;
    uint64_t value = 0;
    for (unsigned shift = 0; in->next < in->end && shift < 64; shift += 7) {
        uint8_t byte = *in->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static inline int64_t take_signed(struct span *in)
{
    uint64_t value = take_number(in);
    return (int64_t)((value >> 1) ^ (0 - (value & 1)));
}

static inline struct span take_bytes(struct span *in)
{
    uint64_t size = take_number(in);
    struct span bytes = {in->next, size < span_size(*in) ? in->next + size : in->end};
    in->next = bytes.end;
    return bytes;
}

/* A structure whose members are all uint64_t goes into a record as that many numbers. */
#define MAX_SIZE_OF(structure) (sizeof(structure) / sizeof(uint64_t) * MAX_NUMBER_SIZE)

static inline uint8_t *put_members(uint8_t *out, const void *structure, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        out = put_number(out, ((const uint64_t *)structure)[i]);
    return out;
}

static inline void take_members(struct span *in, void *structure, size_t size)
{
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)structure)[i] = take_number(in);
}
