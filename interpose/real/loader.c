#include "interpose/real/loader.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#ifdef __aarch64__
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

static dlsym_function *libc_dlsym(void)
{
    static _Atomic(dlsym_function *) found;
    if (!found)
        found = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return found;
}

dlsym_function *loader_next_dlsym(void)
{
    static _Atomic(dlsym_function *) found;
    if (!found)
        found = (dlsym_function *)libc_dlsym()(RTLD_NEXT, "dlsym");
    return found;
}

int loader_next_dlclose(void *handle)
{
    int (*next)(void *) = (int (*)(void *))libc_dlsym()(RTLD_NEXT, "dlclose");
    return next(handle);
}

static void *find(void *handle, const char *name, const char *version)
{
    void *address = version ? dlvsym(handle, name, version) : libc_dlsym()(handle, name);
    (void)dlerror();
    return address;
}

void *loader_find_global(const char *name, const char *version)
{
    return find(RTLD_NEXT, name, version);
}

void *loader_find_in(const char *loaded_path, const char *name, const char *version)
{
    /* The program's own scope is the global one, where a versioned lookup finds our hook. */
    if (!*loaded_path)
        return find(version ? RTLD_NEXT : RTLD_DEFAULT, name, version);
    void *handle = dlopen(loaded_path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) {
        (void)dlerror();
        return NULL;
    }
    void *address = find(handle, name, version);
    loader_next_dlclose(handle);
    return address;
}

struct path_search {
    size_t remaining;
    char *path;
};

static int copy_nth_path(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct path_search *search = data;
    if (search->remaining--)
        return 0;
    search->path = strdup(info->dlpi_name);
    return 1;
}

void *loader_find_anywhere(const char *name, const char *version)
{
    struct module self;
    loader_module_at((uintptr_t)loader_find_anywhere, &self);
    /* dlopen inside dl_iterate_phdr would take the loader's two locks in the wrong order. */
    for (size_t index = 1;; index++) {
        struct path_search search = {.remaining = index};
        dl_iterate_phdr(copy_nth_path, &search);
        if (!search.path)
            return NULL;
        bool is_self = strcmp(search.path, self.path) == 0;
        void *address = is_self ? NULL : loader_find_in(search.path, name, version);
        free(search.path);
        if (address)
            return address;
    }
}

struct address_search {
    uintptr_t address;
    struct module *module;
};

struct module loader_describe(const struct dl_phdr_info *info)
{
    struct module module = {info->dlpi_name, info->dlpi_addr, UINTPTR_MAX, 0,
                            info->dlpi_phdr, info->dlpi_phnum};
    for (size_t i = 0; i < module.header_count; i++) {
        const ElfW(Phdr) *header = &module.headers[i];
        if (header->p_type != PT_LOAD)
            continue;
        module.start = MIN(module.start, module.base + header->p_vaddr);
        module.end = MAX(module.end, module.base + header->p_vaddr + header->p_memsz);
    }
    return module;
}

static int match_address(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    const struct address_search *search = data;
    for (const ElfW(Phdr) *header = info->dlpi_phdr; header < info->dlpi_phdr + info->dlpi_phnum;
         header++) {
        if (header->p_type == PT_LOAD &&
            search->address - info->dlpi_addr - header->p_vaddr < header->p_memsz) {
            *search->module = loader_describe(info);
            return true;
        }
    }
    return false;
}

bool loader_module_at(uintptr_t address, struct module *module)
{
    *module = (struct module){.path = ""};
    return dl_iterate_phdr(match_address, &(struct address_search){address, module});
}

const void *module_build_id(const struct module *module, size_t *size)
{
    for (size_t i = 0; i < module->header_count; i++) {
        const ElfW(Phdr) *header = &module->headers[i];
        if (header->p_type != PT_NOTE)
            continue;
        const char *notes = (const char *)(module->base + header->p_vaddr);
        size_t align = header->p_align == 8 ? 8 : 4;
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= header->p_memsz;) {
            const ElfW(Nhdr) *note = (const void *)(notes + at);
            size_t body = roundup(at + sizeof *note + note->n_namesz, align);
            at = roundup(body + note->n_descsz, align);
            if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
                at <= header->p_memsz && memcmp(note + 1, ELF_NOTE_GNU, note->n_namesz) == 0) {
                *size = note->n_descsz;
                return notes + body;
            }
        }
    }
    *size = 0;
    return NULL;
}

static int read_counts(struct dl_phdr_info *info, size_t size, void *counts)
{
    (void)size;
    *(struct module_counts *)counts = (struct module_counts){info->dlpi_adds, info->dlpi_subs};
    return 1;
}

struct module_counts loader_counts(void)
{
    struct module_counts counts = {0};
    dl_iterate_phdr(read_counts, &counts);
    return counts;
}
