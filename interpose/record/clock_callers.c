#include "interpose/record/clock_callers.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

#include "interpose/real/loader.h"
#include "interpose/record/process.h"
#include "interpose/record/python.h"
#include "interpose/record/unwind.h"
#include "schema/modules.h"

enum { REMEMBERED = 512, KIND_BITS = 3 };

static atomic_bool has_started;
/* The system's programs seldom use a GPU, and some are sandboxed: a system call could kill them. */
static bool waits_for_trace;
static _Atomic uint64_t known[REMEMBERED]; /* each a return address, above its kind */

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*)
extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
    etext[] __attribute__((visibility("hidden")));

void clock_callers_start(void)
{
    char path[PATH_MAX] = "";
    waits_for_trace = !python_detect() && readlink("/proc/self/exe", path, sizeof path - 1) > 0 &&
                      is_system_program(path);
    has_started = true;
}

static enum clock_caller classify(uintptr_t address)
{
    struct module module;
    if (!loader_module_at(address - 1, &module))
        return CALLER_LIBRARY;
    if (python_is_in(&module))
        return CALLER_PYTHON;
    enum module_kind kind = module_kind_of(module.path);
    return kind == MODULE_OWN       ? CALLER_PROGRAM
           : kind == MODULE_RUNTIME ? CALLER_RUNTIME
                                    : CALLER_LIBRARY;
}

enum clock_caller clock_caller_at(uintptr_t return_address)
{
    if (return_address >= (uintptr_t)__ehdr_start && return_address < (uintptr_t)etext)
        return CALLER_LIBRARY;
    _Atomic uint64_t *slot = &known[hash_add(0, return_address) % REMEMBERED];
    uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
    if (entry >> KIND_BITS == return_address)
        return (enum clock_caller)(entry % (1 << KIND_BITS));
    if (!has_started || (waits_for_trace && !process_has_trace()))
        return CALLER_LIBRARY;
    int saved_errno = errno;
    enum clock_caller caller = is_in_signal_handler() ? CALLER_UNKNOWN : classify(return_address);
    if (caller)
        *slot = return_address << KIND_BITS | caller;
    errno = saved_errno;
    return caller;
}

void clock_callers_forget(void)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        atomic_store_explicit(&known[i], 0, memory_order_relaxed);
}
