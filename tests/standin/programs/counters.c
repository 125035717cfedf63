/* Timers on RDTSC and RDTSCP. It aborts if watching them changes anything. */
#include <signal.h>
#include <x86intrin.h>

#include "tests/standin/programs/scenario.h"

uint64_t bare_ticks(void), framed_ticks(void), pushed_ticks(void), disturbance(void);
extern const uint8_t table_in_code[];

/* None of these has unwind data. */
__asm__(
    ".intel_syntax noprefix\n"
    ".text\n"
    "bare_ticks: rdtsc; shl rdx, 32; or rax, rdx; ret\n"
    "framed_ticks: push rbp; mov rbp, rsp; sub rsp, 40; rdtscp; shl rdx, 32; or rax, rdx; leave; "
    "ret\n"
    "pushed_ticks: push rbx; xor eax, eax; cpuid; rdtsc; shl rdx, 32; or rax, rdx; pop rbx; ret\n"
    /* It is 0 if the carry flag, the red zone and some registers survive. */
    "disturbance: mov qword ptr [rsp - 8], 5; mov ecx, 7; mov r11d, 11; movq xmm0, r11; stc; "
    "rdtsc\n"
    "  movq rax, xmm0; adc rax, rcx; add rax, r11; add rax, [rsp - 8]; sub rax, 35; ret\n"
    "table_in_code: .byte 0x0f, 0x31, 0x06, 0x0f, 0x31, 0x06, 0x06, 0x06\n"
    ".att_syntax\n");

__attribute__((noinline)) static unsigned in_a_constant(void)
{
    volatile unsigned constant = 0x90310f90;
    return constant;
}

static uint64_t with_processor(void)
{
    unsigned processor;
    return __rdtscp(&processor);
}

#define TIME_WRONGLY(read)                                                                         \
    do {                                                                                           \
        uint64_t start = read();                                                                   \
        CHECK(saxpy(20000));                                                                       \
        CHECK(read() < start);                                                                     \
        CHECK(cudaDeviceSynchronize());                                                            \
    } while (0)

static void *with_signals_blocked(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL));
    TIME_WRONGLY(bare_ticks); // warning timer-misses-work
    return unused;
}

int main(void)
{
    CHECK(saxpy(1) || cudaDeviceSynchronize());
    TIME_WRONGLY(__rdtsc);        // warning timer-misses-work
    TIME_WRONGLY(with_processor); // warning timer-misses-work
    TIME_WRONGLY(bare_ticks);     // warning timer-misses-work
    TIME_WRONGLY(framed_ticks);   // warning timer-misses-work
    TIME_WRONGLY(pushed_ticks);   // warning timer-misses-work
    run_together(1, with_signals_blocked);
    CHECK(disturbance() != 0 || in_a_constant() + 1 != 0x90310f91);
    CHECK(memcmp(table_in_code, "\x0f\x31\x06\x0f\x31", 5));
    return system("true"); // NOLINT(cert-env33-c)
}
