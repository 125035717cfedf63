#include "interpose/guard/counter_jump.h"

#ifdef __x86_64__
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "interpose/guard/counter_entry.h"

enum { PAGE = 4096, JUMP = 0xe9, SHORT_JUMP = 0xeb, MEGABYTE = 1 << 20, GIGABYTE = 1 << 30 };

static const uint8_t trampoline_code[] = {
    0x48, 0x8d, 0x64, 0x24, 0x80,                   /* lea -RED_ZONE(%rsp), %rsp */
    0xff, 0x35, 0x14, 0x00, 0x00, 0x00,             /* push site(%rip) */
    0xff, 0x15, 0x16, 0x00, 0x00, 0x00,             /* call *entry(%rip) */
    0x48, 0x8d, 0xa4, 0x24, 0x88, 0x00, 0x00, 0x00, /* lea RED_ZONE + 8(%rsp), %rsp */
    0xff, 0x25, 0x10, 0x00, 0x00, 0x00,             /* jmp *onward(%rip) */
};

struct trampoline {
    uint8_t code[sizeof trampoline_code];
    const struct counter_site *site;
    void (*entry)(void);
    const uint8_t *onward;
} __attribute__((packed));

static bool overwrite(uintptr_t address, const void *bytes, size_t size)
{
    void *page = (void *)(address / PAGE * PAGE);
    size_t reach = address % PAGE + size;
    /* It stays executable, since other threads may be running there. */
    if (mprotect(page, reach, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    if (size == sizeof(uint16_t))
        memcpy((void *)address, bytes, sizeof(uint16_t)); /* in one store */
    else
        memcpy((void *)address, bytes, size);
    mprotect(page, reach, PROT_READ | PROT_EXEC);
    return true;
}

static uintptr_t placed[MAX_COUNTER_SITES]; /* the trampolines */
static size_t placed_count;

static bool is_in_the_stacks_way(uintptr_t page)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &limit);
    return page + MIN(limit.rlim_cur, UINT64_C(1) << 40) + 2 * (size_t)MEGABYTE >
           getauxval(AT_RANDOM);
}

static bool have_page(uintptr_t page)
{
    for (size_t i = 0; i < placed_count; i++)
        if (page + PAGE > placed[i] && page < placed[i] + sizeof(struct trampoline))
            return true;
    if (is_in_the_stacks_way(page))
        return false;
    void *got = mmap((void *)page, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (got != (void *)page && got != MAP_FAILED)
        munmap(got, PAGE);
    return got == (void *)page;
}

static bool is_free(uintptr_t address)
{
    for (size_t i = 0; i < placed_count; i++)
        if (llabs((intptr_t)(address - placed[i])) < (long long)sizeof(struct trampoline))
            return false;
    return true;
}

/* Puts it at one of `choices` addresses from `first` on. Gives that, or 0. */
static uintptr_t place(const struct trampoline *trampoline, uintptr_t first, uintptr_t choices)
{
    for (uintptr_t at = first; at - first < choices;) {
        uintptr_t page = at / PAGE * PAGE, next_page = page + PAGE;
        bool spans = at + sizeof *trampoline > next_page;
        if (!is_free(at) || (spans && next_page - first < choices))
            at++;
        else if (!have_page(page) || (spans && !have_page(next_page)))
            at = next_page + (choices > MEGABYTE ? MEGABYTE : 0);
        else
            return overwrite(at, trampoline, sizeof *trampoline) ? placed[placed_count++] = at : 0;
    }
    return 0;
}

/* A jump is longer than the instruction. The bytes after that stay as they are and serve as the
 * upper part of its distance, which decides where the trampoline has to be. */
static bool jump_over_neighbours(const struct counter_site *site,
                                 const struct trampoline *trampoline, size_t prefixes)
{
    enum { IGNORED_PREFIX = 0x2e };
    uint8_t bytes[2] = {IGNORED_PREFIX, JUMP};
    uintptr_t from = (uintptr_t)site->address + prefixes + JUMP_SIZE;
    int32_t distance;
    memcpy(&distance, site->address + prefixes + 1, sizeof distance);
    uintptr_t first = from + (uintptr_t)(intptr_t)(prefixes ? distance : distance & ~0xff);
    uintptr_t at = place(trampoline, first, prefixes ? 1 : 0x100);
    if (!prefixes)
        memcpy(bytes, (uint8_t[]){JUMP, (uint8_t)(at - first)}, sizeof bytes);
    return at && overwrite((uintptr_t)site->address, bytes, sizeof bytes);
}

static bool jump_through_padding(const struct counter_site *site,
                                 const struct trampoline *trampoline)
{
    /* Below the module, where no heap grows */
    uintptr_t padding = (uintptr_t)site->padding;
    uintptr_t at =
        place(trampoline, padding > GIGABYTE + MEGABYTE ? padding - GIGABYTE : MEGABYTE, GIGABYTE);
    const struct {
        uint8_t opcode;
        int32_t distance;
    } __attribute__((packed)) jump = {JUMP, (int32_t)(at - padding - JUMP_SIZE)};
    const uint8_t hop[] = {SHORT_JUMP, (uint8_t)(site->padding - site->address - RDTSC_SIZE)};
    return at && overwrite(padding, &jump, sizeof jump) &&
           overwrite((uintptr_t)site->address, hop, sizeof hop);
}

bool counter_redirect(const struct counter_site *site)
{
    struct trampoline trampoline = {
        .site = site, .entry = counter_entry, .onward = site->address + site->size};
    memcpy(trampoline.code, trampoline_code, sizeof trampoline_code);
    if (placed_count == MAX_COUNTER_SITES || !counter_entry_start())
        return false;
    if (site->padding && *site->padding != JUMP)
        return jump_through_padding(site, &trampoline);
    return jump_over_neighbours(site, &trampoline, 0) || jump_over_neighbours(site, &trampoline, 1);
}
#endif
