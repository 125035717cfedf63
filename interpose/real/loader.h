/* What the dynamic loader knows, asked without passing through our own dlsym and dlclose. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef void *dlsym_function(void *handle, const char *name);

struct module {
    const char *path; /* empty for the program itself */
    uintptr_t base;
    uintptr_t start;
    uintptr_t end;
    const ElfW(Phdr) * headers;
    size_t header_count;
};

/* The dlsym that the program would have reached without gputrace. */
dlsym_function *loader_next_dlsym(void);
int loader_next_dlclose(void *handle);

/* These look `name` up, in `version` if that is not NULL, and leave no error for dlerror. */
void *loader_find_global(const char *name, const char *version);
void *loader_find_in(const char *loaded_path, const char *name, const char *version);
void *loader_find_anywhere(const char *name, const char *version);

struct module loader_describe(const struct dl_phdr_info *info);
bool loader_module_at(uintptr_t address, struct module *module);

/* The GNU build id's bytes, or NULL. */
const void *module_build_id(const struct module *module, size_t *size);

struct module_counts {
    uint64_t loaded, unloaded; /* so far */
};

struct module_counts loader_counts(void);
