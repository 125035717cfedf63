#include "interpose/guard/counter_watch.h"

#include <stdatomic.h>
#include <string.h>

#include "interpose/guard/counter_jump.h"
#include "interpose/real/driver.h"
#include "interpose/real/loader.h"
#include "interpose/record/host_clock.h"
#include "interpose/record/process.h"
#include "interpose/record/python.h"
#include "interpose/record/thread_clock.h"
#include "schema/modules.h"

enum { MAX_MODULES = 4096 };

static struct counter_watch watch;
static atomic_flag is_searching = ATOMIC_FLAG_INIT; /* guards the rest */
static uintptr_t searched[MAX_MODULES];             /* their program headers */
static size_t searched_count;
static _Atomic uint64_t loads_seen;

#ifdef __x86_64__
static struct counter_site sites[MAX_COUNTER_SITES];
static size_t site_count;

/* Where the bytes of either instruction are next, which may be within another; or `end`. */
static const uint8_t *next_candidate(const uint8_t *at, const uint8_t *end, size_t *size)
{
    /* A jump may borrow the bytes after it. Only a module's closing stub lies that late. */
    enum { REACH = JUMP_SIZE + 2 };
    for (; end - at > REACH && (at = memchr(at, 0x0f, (size_t)(end - at - REACH))); at++)
        if ((*size = at[1] == 0x31 ? RDTSC_SIZE : at[1] == 0x01 && at[2] == 0xf9 ? 3 : 0))
            return at;
    return end;
}

static void search_segment(const uint8_t *start, const uint8_t *end, bool can_decode)
{
    size_t first = site_count, size = 0;
    for (const uint8_t *at = start; (at = next_candidate(at, end, &size)) < end; at += size) {
        struct counter_site site = {.address = at, .size = size};
        enum finding finding = can_decode ? counter_examine(&site, start, end) : NOT_SURE;
        if (finding == AN_INSTRUCTION && site_count < MAX_COUNTER_SITES)
            sites[site_count++] = site;
        else
            watch.missed += finding != OTHER_BYTES;
    }
    for (size_t i = site_count; i-- > first;)
        watch.missed += !counter_redirect(&sites[i]);
}

static bool is_new(const struct module *module)
{
    for (size_t i = 0; i < searched_count; i++)
        if (searched[i] == (uintptr_t)module->headers)
            return false;
    if (searched_count < MAX_MODULES)
        searched[searched_count++] = (uintptr_t)module->headers;
    return true;
}

/* The loader keeps the module in place meanwhile. */
static int search_module(struct dl_phdr_info *info, size_t size, void *can_decode)
{
    (void)size;
    struct module module = loader_describe(info);
    if (!is_new(&module) || module_kind_of(module.path) != MODULE_OWN || python_is_in(&module))
        return 0;
    for (size_t i = 0; i < module.header_count; i++) {
        const ElfW(Phdr) *header = &module.headers[i];
        const uint8_t *start = (const uint8_t *)(module.base + header->p_vaddr);
        if (header->p_type == PT_LOAD && header->p_flags == (PF_R | PF_X))
            search_segment(start, start + header->p_filesz, can_decode);
    }
    return 0;
}

/* One of CUDA's libraries, or a module with the static runtime, which names the driver */
static int shows_cuda(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct module module = loader_describe(info);
    if (path_is_among(module.path, "libcuda.so* libcudart[.-]* libcublas[.-]* "))
        return true;
    if (module_kind_of(module.path) != MODULE_OWN || python_is_in(&module))
        return false;
    for (const ElfW(Phdr) *header = module.headers; header < module.headers + module.header_count;
         header++)
        if (header->p_type == PT_LOAD && (header->p_flags & (PF_R | PF_W)) == PF_R &&
            memmem((const void *)(module.base + header->p_vaddr), header->p_filesz, DRIVER_SONAME,
                   strlen(DRIVER_SONAME)))
            return true;
    return false;
}

static void search(void)
{
    /* The program's shells, compilers and other children stay as they are. */
    static bool has_cuda;
    loads_seen = loader_counts().loaded;
    if (!has_cuda && !(has_cuda = dl_iterate_phdr(shows_cuda, NULL)))
        return;
    /* Outside the loader's iteration, whose lock must not be held while a module is opened */
    bool can_decode = counter_load_decoder();
    dl_iterate_phdr(search_module, can_decode ? &can_decode : NULL);
}
#else
static void search(void)
{
}
#endif

void counter_watch_start(void)
{
#ifdef __x86_64__
    watch.time = host_now();
    watch.ticks = processor_ticks();
    process_note_counter_watch(&watch);
    counter_watch_new_modules();
#endif
}

void counter_watch_new_modules(void)
{
    if (!watch.ticks || loads_seen == loader_counts().loaded ||
        atomic_flag_test_and_set(&is_searching))
        return;
    uint64_t missed = watch.missed;
    search();
    if (watch.missed != missed)
        process_note_counter_watch(&watch);
    atomic_flag_clear(&is_searching);
}

void counter_watch_forget(void)
{
    if (!watch.ticks || atomic_flag_test_and_set(&is_searching))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < searched_count; i++)
        if (loader_module_at(searched[i], &(struct module){0}))
            searched[kept++] = searched[i];
    searched_count = kept;
    atomic_flag_clear(&is_searching);
}

void counter_watch_restart_in_child(void)
{
    atomic_flag_clear(&is_searching);
}
