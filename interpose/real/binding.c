#include "interpose/real/binding.h"

#include <stdlib.h>
#include <string.h>

#include "interpose/real/loader.h"
#include "interpose/real/missing.h"

_Atomic(struct binding *) binding_slots[EXPORTED_SLOTS + HANDED_OUT_SLOTS];
_Atomic uint64_t binding_epoch;

/* MAGMA adds parameters between versions, so one that we have not seen gets room for some more. */
enum { UNSEEN_VERSION_STACK_BYTES = 64 };

static struct module module_of(const void *address)
{
    struct module module;
    loader_module_at((uintptr_t)address, &module);
    return module;
}

static void *find_versioned_in(const char *path, const struct catalogue_function *function,
                               unsigned major)
{
    const char *soname = catalogue_sonames[function->library][major - FIRST_CUDA_MAJOR];
    return *soname ? loader_find_in(path ? path : soname, &catalogue_text[function->symbol], soname)
                   : NULL;
}

/* The first major version of CUDA that `target` belongs to, or 0 if its symbol has no version. */
static unsigned cuda_major_of(const struct catalogue_function *function, void *target)
{
    if (!*catalogue_sonames[function->library][0])
        return 0;
    for (unsigned major = FIRST_CUDA_MAJOR; major < FIRST_CUDA_MAJOR + CUDA_MAJORS; major++)
        if (find_versioned_in(module_of(target).path, function, major) == target)
            return major;
    return 0;
}

static void choose_magma_variant(struct binding *binding)
{
    /* Only an ILP64 build overwrites the upper halves. */
    int64_t major = -1, minor = -1, micro = -1;
    void (*magma_version)(int64_t *, int64_t *, int64_t *) =
        (void (*)(int64_t *, int64_t *, int64_t *))loader_find_in(module_of(binding->target).path,
                                                                  "magma_version", NULL);
    uint32_t version = 0;
    if (magma_version) {
        magma_version(&major, &minor, &micro);
        version = (uint32_t)major * 1000 + (uint32_t)minor * 10;
    }
    binding->magma_version = version;
    binding->variant = catalogue_variant(binding->function, version, major >= 0);
    const uint32_t *seen = catalogue_magma_versions;
    while (*seen && *seen != version)
        seen++;
    if (!*seen)
        binding->stack_bytes += UNSEEN_VERSION_STACK_BYTES;
}

static void choose_variant(struct binding *binding)
{
    const struct catalogue_function *function = binding->function;
    binding->stack_bytes = function->stack_bytes;
    binding->library = function->library;
    binding->role = function->role;
    binding->has_status = function->status_type;
    if (library_is_magma(function->library)) {
        choose_magma_variant(binding);
    } else {
        unsigned major = function->variant_count > 1 ? cuda_major_of(function, binding->target) : 0;
        binding->variant = catalogue_variant(function, major ? major * 1000 + 999 : UINT32_MAX, 0);
    }
    plan_arguments(binding->variant, &binding->plan);
}

static void *find_versioned(const struct catalogue_function *function, unsigned major)
{
    /* The loader would give a versioned caller to another interposer's unversioned symbol. */
    void *next = loader_find_global(&catalogue_text[function->symbol], NULL);
    if (next && !cuda_major_of(function, next))
        return next;
    void *target = find_versioned_in("", function, major);
    return target ? target : find_versioned_in(NULL, function, major);
}

/* Outside the global scope, each caller may have a library of its own. */
static void find_for_caller(struct binding *binding, uintptr_t caller)
{
    const char *symbol = &catalogue_text[binding->function->symbol];
    struct module module;
    if (loader_module_at(caller, &module)) {
        binding->callers_start = module.start;
        binding->callers_size = module.end - module.start;
        if (*module.path)
            binding->target = loader_find_in(module.path, symbol, NULL);
    } else {
        binding->callers_start = caller;
        binding->callers_size = 1;
    }
    /* After a tail call, the return address is not in the module that made the reference. */
    if (!binding->target)
        binding->target = loader_find_anywhere(symbol, NULL);
}

static bool same_route(const struct binding *a, const struct binding *b)
{
    return a->target == b->target && a->function == b->function && a->variant == b->variant &&
           a->callers_start == b->callers_start && a->callers_size == b->callers_size;
}

/* Bindings are never freed, since another thread may be following one. */
static struct binding *copy_of(const struct binding *binding)
{
    struct binding *copy = malloc(sizeof *copy);
    return copy ? memcpy(copy, binding, sizeof *copy) : NULL;
}

static const struct binding *publish(uint32_t slot, const struct binding *found)
{
    struct binding *head = binding_slots[slot];
    for (struct binding *old = head; old; old = old->next) {
        if (same_route(old, found)) {
            old->epoch = found->epoch;
            return old;
        }
    }
    struct binding *copy = copy_of(found);
    if (!copy)
        return found;
    do
        copy->next = head;
    while (!atomic_compare_exchange_weak(&binding_slots[slot], &head, copy));
    return copy;
}

const struct binding *binding_resolve(uint32_t slot, uintptr_t caller, struct binding *spare)
{
    const struct catalogue_function *function = &catalogue_functions[slot / ROUTES_PER_FUNCTION];
    unsigned route = slot % ROUTES_PER_FUNCTION;
    *spare =
        (struct binding){.callers_size = UINTPTR_MAX, .epoch = binding_epoch, .function = function};
    spare->target = route ? find_versioned(function, FIRST_CUDA_MAJOR + route - 1)
                          : loader_find_global(&catalogue_text[function->symbol], NULL);
    if (!spare->target)
        find_for_caller(spare, caller);
    if (!spare->target) {
        spare->target = missing_function(function);
        return spare;
    }
    choose_variant(spare);
    return publish(slot, spare);
}

int binding_hand_out(const struct catalogue_function *function, void *target)
{
    struct binding wanted = {
        .callers_size = UINTPTR_MAX, .epoch = UINT64_MAX, .target = target, .function = function};
    choose_variant(&wanted);
    for (int index = 0; index < HANDED_OUT_SLOTS; index++) {
        _Atomic(struct binding *) *slot = &binding_slots[EXPORTED_SLOTS + index];
        struct binding *taken = *slot;
        if (!taken) {
            struct binding *copy = copy_of(&wanted);
            if (!copy)
                break;
            if (atomic_compare_exchange_strong(slot, &taken, copy))
                return index;
            free(copy);
        }
        if (same_route(taken, &wanted))
            return index;
    }
    return -1;
}

void binding_forget_all(void)
{
    binding_epoch++;
}
