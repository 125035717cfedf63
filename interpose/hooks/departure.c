/* The ways out of a process image that run no destructor. They may come in a signal handler or
 * after vfork, where nothing can be looked up. */
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "interpose/device/collector.h"
#include "interpose/hooks/forward.h"
#include "interpose/real/loader.h"
#include "interpose/record/process.h"
#include "interpose/record/recorder.h"

static struct {
    __typeof__(_exit) *_exit;
    __typeof__(execve) *execve;
    __typeof__(execv) *execv;
    __typeof__(execvp) *execvp;
    __typeof__(execvpe) *execvpe;
    __typeof__(fexecve) *fexecve;
    __typeof__(daemon) *daemon;
} next;

#define FIND(name) (next.name = (__typeof__(next.name))loader_find_global(#name, NULL))

__attribute__((constructor)) static void find_next(void)
{
    int saved_errno = errno;
    FIND(execve), FIND(execv), FIND(execvp), FIND(execvpe), FIND(fexecve);
    FIND(daemon), FIND(_exit);
    errno = saved_errno;
}

static void depart(void)
{
    /* Another library's constructor may come before ours. */
    if (!next._exit)
        find_next();
    if (process_owns_trace()) {
        collector_catch_up();
        process_end_trace(!thread_is_in_a_call());
    }
}

__attribute__((constructor)) static void expect_quick_exit(void)
{
    (void)at_quick_exit(depart);
}

static int come_back(int result)
{
    int saved_errno = errno;
    process_resume_trace();
    errno = saved_errno;
    return result;
}

EXPORTED void _exit(int status) // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    depart();
    next._exit(status);
    __builtin_unreachable();
}

EXPORTED void _Exit(int status) // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    _exit(status);
}

EXPORTED int daemon(int nochdir, int noclose)
{
    depart();
    return come_back(next.daemon(nochdir, noclose));
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    depart();
    return come_back(next.execve(path, argv, envp));
}

EXPORTED int execv(const char *path, char *const argv[])
{
    depart();
    return come_back(next.execv(path, argv));
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    depart();
    return come_back(next.execvp(file, argv));
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    depart();
    return come_back(next.execvpe(file, argv, envp));
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    depart();
    return come_back(next.fexecve(fd, argv, envp));
}

enum listing { BY_PATH, BY_SEARCH, WITH_ENVIRONMENT };

static int execute_list(enum listing listing, const char *path, const char *first, va_list rest)
{
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    while (first && va_arg(counted, char *))
        count++;
    va_end(counted);
    char *argv[count + 1];
    argv[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        argv[i] = first ? va_arg(rest, char *) : NULL;
    if (listing == WITH_ENVIRONMENT)
        return execve(path, argv, va_arg(rest, char *const *));
    return (listing == BY_SEARCH ? execvp : execv)(path, argv);
}

#define LISTED(name, target, listing)                                                              \
    EXPORTED int name(const char *(target), const char *arg, ...)                                  \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, arg);                                                                       \
        int result = execute_list(listing, target, arg, rest);                                     \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

LISTED(execl, path, BY_PATH)
LISTED(execlp, file, BY_SEARCH)
LISTED(execle, path, WITH_ENVIRONMENT)
