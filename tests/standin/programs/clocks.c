/* Reads of clocks in awkward places */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/standin/programs/scenario.h"

__attribute__((noinline)) static long now(void)
{
    struct timespec time;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &time));
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void time_wrongly(void)
{
    CHECK(saxpy(1));
    CHECK(cudaDeviceSynchronize());
    long start = now();
    CHECK(saxpy(20000));
    long stop = now(); // warning timer-misses-work
    CHECK(stop - start < 0);
}

static long loaded;

__attribute__((constructor)) static void before_main(void)
{
    loaded = now();
}

static void before_the_first_call(void)
{
    long start = now();
    CHECK(saxpy(20000));
    CHECK(cudaDeviceSynchronize());
    CHECK(now() - start < 20000000 || start < loaded);
}

/* Each of 2^depth paths is a stack of its own. */
__attribute__((noinline)) static long read_from_many_places(int depth) // NOLINT(misc-no-recursion)
{
    if (!depth)
        return now() & 1;
    volatile long first = read_from_many_places(depth - 1);
    return first ^ read_from_many_places(depth - 1);
}

static void many_places_before_the_first_call(void)
{
    read_from_many_places(15);
    time_wrongly();
}

static void polling(void)
{
    long rounds = strtol(getenv("ROUNDS"), NULL, 10); // NOLINT(clang-analyzer-core.NonNull*)
    CHECK(saxpy(1));
    for (long i = 0; i < rounds; i++)
        now();
    for (long i = 0; i < rounds; i++)
        CHECK(now() > now() + 1);
    for (long i = 0; i < rounds / 64; i++)
        read_from_many_places(6);
    read_from_many_places(rounds < 10000 ? 12 : 18);
    for (long i = 0; i < rounds / 10; i++)
        CHECK(!gmtime(&(time_t){time(NULL)}));
    time_wrongly();
}

static sigjmp_buf escape;
static volatile sig_atomic_t ticks, is_polling;

static void read_in_handler(int number)
{
    (void)number;
    now();
    if (++ticks % 16 == 0 && is_polling)
        siglongjmp(escape, 1);
}

static void be_interrupted(int flags)
{
    static char stack[16 * 1024];
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL));
    CHECK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = read_in_handler, .sa_flags = flags},
                    NULL));
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL));
    while (ticks < 1500) {
        free(calloc(1, 4000));
        COUNTED(cudaDeviceSynchronize, );
        if (!sigsetjmp(escape, 1))
            for (;; is_polling = 1)
                now();
        is_polling = 0;
    }
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL));
    time_wrongly();
    expect("cudaDeviceSynchronize", "count", 1);
}

static void in_a_handler(void)
{
    be_interrupted(SA_RESTART);
}

static void on_an_alternate_stack(void)
{
    be_interrupted(SA_RESTART | SA_ONSTACK);
}

static void *read_clocks(void *unused)
{
    now();
    return unused;
}

static void on_the_smallest_stack(void)
{
    pthread_t thread;
    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) ||
          pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN));
    CHECK(pthread_create(&thread, &attributes, read_clocks, NULL) || pthread_join(thread, NULL));
    time_wrongly();
}

static void in_a_child(void)
{
    now();
    pid_t child = fork();
    if (!child)
        time_wrongly();
    else
        CHECK(waitpid(child, NULL, 0) != child);
}

static void then_crash(void)
{
    for (int i = 0; i < 2; i++)
        time_wrongly();
    (void)raise(SIGKILL);
}

static void with_magma(void)
{
    void *queue, *other;
    magma_int_t info;
    CHECK(cudaStreamCreate(&queue));
    CHECK(cudaStreamCreate(&other));
    CHECK(saxpy(1));
    double start = magma_sync_wtime(NULL);
    CHECK(magma_sgetrf_gpu(100, 100, NULL, 1, NULL, &info));
    double factored = magma_wtime();
    magma_saxpy(20000, 1, NULL, 1, NULL, 1, other);
    double added = magma_sync_wtime(queue); // warning timer-misses-work
    CHECK(factored - start < 0 || added - factored < 0);
}

PLAY(SCENARIO(before_the_first_call), SCENARIO(many_places_before_the_first_call),
     SCENARIO(polling), SCENARIO(in_a_handler), SCENARIO(on_an_alternate_stack),
     SCENARIO(on_the_smallest_stack), SCENARIO(in_a_child), SCENARIO(then_crash),
     SCENARIO(with_magma))
