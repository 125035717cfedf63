/* Stands in for RDTSC and RDTSCP, so it changes no other register and no flag. */
#ifdef __x86_64__
#define VECTOR_STATE 0xe7
#define XSAVE_HEADER 512

    .text
    .globl counter_entry
    .hidden counter_entry
    .type counter_entry, %function
counter_entry:
    .cfi_startproc
    .cfi_undefined %rip
    endbr64
    /* This builds a struct counter_frame. */
    leaq -24(%rsp), %rsp
    pushfq
    .irp register, rbp, rbx, rsi, rdi, r8, r9, r10, r11, rcx, rdx, rax
    pushq %\register
    .endr
    movq %rsp, %rbx

    cld
    subq counter_state_size(%rip), %rsp
    andq $-64, %rsp
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7
    movq $0, (XSAVE_HEADER + 8 * \word)(%rsp)
    .endr
    movl $VECTOR_STATE, %eax
    xorl %edx, %edx
    xsave64 (%rsp)

    movq %rbx, %rdi
    call counter_prepare
    .cfi_remember_state
    .cfi_escape 0x0f, 4, 0x73, 0xe0, 0, 0x06 /* the caller's stack is at *96(%rbx) */
    .cfi_escape 0x10, 16, 3, 0x73, 0xe8, 0   /* its address is kept at 104(%rbx) */
    .cfi_escape 0x10, 6, 3, 0x73, 0xf0, 0    /* and its %rbp at 112(%rbx) */
    movq %rbx, %rdi
    call counter_read
    .cfi_restore_state

    movl $VECTOR_STATE, %eax
    xorl %edx, %edx
    xrstor64 (%rsp)
    movq %rbx, %rsp
    .irp register, rax, rdx, rcx, r11, r10, r9, r8, rdi, rsi, rbx, rbp
    popq %\register
    .endr
    popfq
    leaq 24(%rsp), %rsp
    ret
    .cfi_endproc
    .size counter_entry, . - counter_entry
#endif

    .section .note.GNU-stack, "", %progbits
