#include "schema/hash.h"
#include <glib.h>

#include "schema/trace/codec.h"
#include "tests/unit/unit.h"

TEST(numbers_of_every_width_come_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 10000; i++) {
        uint64_t value = ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> i % 64;
        uint8_t bytes[3 * MAX_NUMBER_SIZE];
        uint8_t *end = put_signed(put_number(bytes, value), (int64_t)value);
        struct span in = {bytes, put_signed(end, (int64_t)~value)};
        assert_int_equal(take_number(&in), value);
        assert_int_equal(take_signed(&in), value);
        assert_int_equal(take_signed(&in), ~value);
        assert_int_equal(span_size(in), 0);
    }
}

TEST(nothing_is_read_past_the_end)
{
    const uint8_t bytes[] = {200, 1, 'a', 'b'};
    struct span in = {bytes, bytes + sizeof bytes};
    assert_int_equal(span_size(take_bytes(&in)), 2);
    assert_int_equal(take_number(&in), 0);
}

TEST(checksum_is_crc32c_however_it_is_split)
{
    const uint8_t digits[] = "123456789";
    for (size_t split = 0; split <= 9; split++) {
        uint32_t sum = checksum_extend(UINT32_MAX, digits, split);
        assert_int_equal(~checksum_extend(sum, digits + split, 9 - split), 0xe3069283);
    }
}

TEST(short_forms_equal_the_loops)
{
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        random = hash_add(random, 0);
        uint32_t value = (uint32_t)random % SHORT_NUMBER_LIMIT >> i % 28, sum = random >> 32;
        uint64_t word = 0;
        put_number((uint8_t *)&word, value);
        assert_int_equal(short_number(value), word);
        size_t size = 1 + (size_t)i % 8;
        word = random * 31 >> (64 - 8 * size);
        assert_int_equal(checksum_extend_short(sum, word, size),
                         checksum_extend(sum, (const uint8_t *)&word, size));
    }
}

RUN(CASE(short_forms_equal_the_loops), CASE(numbers_of_every_width_come_back),
    CASE(nothing_is_read_past_the_end), CASE(checksum_is_crc32c_however_it_is_split))
