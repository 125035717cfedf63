# The processor's counter, for which_clock.f90
    .text
    .globl read_ticks
read_ticks:
    rdtsc
    shlq $32, %rdx
    orq %rdx, %rax
    ret

    .section .note.GNU-stack, "", @progbits
