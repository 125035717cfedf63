#include "interpose/guard/counter_jump.h"

#ifdef __x86_64__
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
    size_t reach = address % PAGE + MAX(size, sizeof(uint32_t));
    /* It stays executable, since other threads may be running there. */
    if (mprotect(page, reach, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    if (size <= sizeof(uint32_t)) {
        /* In one store, for the same reason */
        uint32_t word;
        memcpy(memcpy(&word, (void *)address, sizeof word), bytes, size);
        memcpy((void *)address, &word, sizeof word);
    } else {
        memcpy((void *)address, bytes, size);
    }
    mprotect(page, reach, PROT_READ | PROT_EXEC);
    return true;
}

/* Our code so far: a trampoline for each site, and up to a landing for each way that was tried */
static struct piece {
    uintptr_t start, end;
} placed[4 * MAX_COUNTER_SITES];
static size_t placed_count;

static bool is_in_the_stacks_way(uintptr_t page)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &limit);
    return page + MIN(limit.rlim_cur, UINT64_C(1) << 40) + 2 * (size_t)MEGABYTE >
           getauxval(AT_RANDOM);
}

static bool meets_our_code(uintptr_t start, size_t size)
{
    for (size_t i = 0; i < placed_count; i++)
        if (start < placed[i].end && placed[i].start < start + size)
            return true;
    return false;
}

static bool have_page(uintptr_t page)
{
    if (meets_our_code(page, PAGE))
        return true;
    if (page < MEGABYTE || is_in_the_stacks_way(page))
        return false;
    void *got = mmap((void *)page, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (got != (void *)page && got != MAP_FAILED)
        munmap(got, PAGE);
    return got == (void *)page;
}

/* Takes room at one of `choices` addresses from `first` on. Gives that, or 0. */
static uintptr_t reserve(size_t size, uintptr_t first, uintptr_t choices)
{
    for (uintptr_t at = first;
         at - first < choices && placed_count < sizeof placed / sizeof *placed;) {
        uintptr_t page = at / PAGE * PAGE, next_page = page + PAGE;
        bool spans = at + size > next_page;
        if (meets_our_code(at, size) || (spans && next_page - first < choices)) {
            at += choices > PAGE ? size : 1;
        } else if (!have_page(page) || (spans && !have_page(next_page))) {
            at = next_page + (choices > MEGABYTE ? MEGABYTE : 0);
        } else {
            placed[placed_count++] = (struct piece){at, at + size};
            return at;
        }
    }
    return 0;
}

/* Writes a jump at `landing`, to a new trampoline below it, where no heap grows. */
static bool lead_to_trampoline(uintptr_t landing, const struct counter_site *site)
{
    struct trampoline trampoline = {
        .site = site, .entry = counter_entry, .onward = site->address + site->size};
    memcpy(trampoline.code, trampoline_code, sizeof trampoline_code);
    uintptr_t lowest =
        landing > 2 * (size_t)GIGABYTE ? (landing & -(size_t)MEGABYTE) - GIGABYTE : MEGABYTE;
    uintptr_t at = reserve(sizeof trampoline, lowest, GIGABYTE);
    const struct {
        uint8_t opcode;
        int32_t distance;
    } __attribute__((packed)) jump = {JUMP, (int32_t)(at - landing - JUMP_SIZE)};
    return at && overwrite(at, &trampoline, sizeof trampoline) &&
           overwrite(landing, &jump, sizeof jump);
}

/* A jump is longer than the instruction. The bytes after that stay as they are and serve as the
 * upper part of its distance, which decides where it has to land. Prefixes shift it. */
static bool jump_over_neighbours(const struct counter_site *site, size_t prefixes)
{
    enum { IGNORED_PREFIX = 0x2e };
    uintptr_t choices = (uintptr_t)1 << 8 * (site->size - prefixes - 1);
    int32_t distance;
    memcpy(&distance, site->address + prefixes + 1, sizeof distance);
    uintptr_t first = (uintptr_t)site->address + prefixes + JUMP_SIZE +
                      ((uintptr_t)(intptr_t)distance & -choices);
    uintptr_t landing = reserve(JUMP_SIZE, first, choices), chosen = landing - first;
    const uint8_t bytes[] = {IGNORED_PREFIX, IGNORED_PREFIX, JUMP, (uint8_t)chosen,
                             (uint8_t)(chosen >> 8)};
    return landing && lead_to_trampoline(landing, site) &&
           overwrite((uintptr_t)site->address, bytes + 2 - prefixes, site->size);
}

bool counter_redirect(const struct counter_site *site)
{
    if (!counter_entry_start())
        return false;
    if (site->padding && *site->padding != JUMP) {
        const uint8_t hop[] = {SHORT_JUMP, (uint8_t)(site->padding - site->address - RDTSC_SIZE)};
        return lead_to_trampoline((uintptr_t)site->padding, site) &&
               overwrite((uintptr_t)site->address, hop, sizeof hop);
    }
    for (size_t prefixes = 0; prefixes < site->size; prefixes++)
        if (jump_over_neighbours(site, prefixes))
            return true;
    return false;
}
#endif
