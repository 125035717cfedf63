/* The ways to a function that pass by our exports: dlsym and cuGetProcAddress. */
#include "interpose/hooks/lookup.h"

#include <dlfcn.h>
#include <errno.h>

#include "interpose/guard/counter_watch.h"
#include "interpose/hooks/forward.h"
#include "interpose/real/binding.h"
#include "interpose/real/driver.h"
#include "interpose/real/loader.h"
#include "interpose/record/clock_callers.h"
#include "interpose/record/definitions.h"

static void *stub_for(const struct catalogue_function *function, void *target)
{
    /* Another interposer may hand on what it had from us. */
    if ((uintptr_t)target - (uintptr_t)handed_out_stubs < (size_t)HANDED_OUT_SLOTS * STUB_SIZE)
        return target;
    int index = binding_hand_out(function, target);
    return index < 0 ? target : (void *)&handed_out_stubs[(size_t)index * STUB_SIZE];
}

static void *find_as_caller_would(void *handle, const char *name, uintptr_t caller)
{
    void *target = loader_next_dlsym()(handle, name);
    /* A module's default scope goes on into its own dependencies. */
    struct module module;
    if (!target && handle == RTLD_DEFAULT && loader_module_at(caller, &module))
        target = loader_find_in(module.path, name, NULL);
    return target;
}

struct lookup lookup_symbol(void *handle, const char *name, uintptr_t caller)
{
    int saved_errno = errno;
    struct lookup lookup = {.next_dlsym = (void *)loader_next_dlsym()};
    /* RTLD_NEXT is how other interposers go on, and only the loader can say where that is. */
    const struct catalogue_function *function =
        name && handle != RTLD_NEXT ? catalogue_find(name) : NULL;
    void *target = function ? find_as_caller_would(handle, name, caller) : NULL;
    if (target)
        lookup.stub = stub_for(function, target);
    /* A module that was opened is next asked for a function. */
    if (handle != RTLD_NEXT)
        counter_watch_new_modules();
    errno = saved_errno;
    return lookup;
}

void lookup_wrap_driver_function(const struct call_frame *frame)
{
    const char *name = (const char *)frame->integers[0];
    void **found = (void **)frame->integers[1];
    uint32_t version = (uint32_t)frame->integers[2];
    bool per_thread = frame->integers[3] & CU_LOOKUP_IS_PER_THREAD;
    const struct catalogue_function *function =
        name && found && *found ? catalogue_find_driver(name, version, per_thread) : NULL;
    if (!function)
        return;
    /* A CUDA newer than the catalogue may mean a new form, with arguments that we would misread. */
    if (version > catalogue_newest_cuda &&
        *found != loader_find_in(DRIVER_SONAME, &catalogue_text[function->symbol], NULL))
        return;
    *found = stub_for(function, *found);
}

EXPORTED int dlclose(void *handle)
{
    uint64_t unloaded = loader_counts().unloaded;
    int result = loader_next_dlclose(handle);
    if (loader_counts().unloaded != unloaded) {
        binding_forget_all();
        definitions_expire_all();
        clock_callers_forget();
        counter_watch_forget();
    }
    return result;
}
