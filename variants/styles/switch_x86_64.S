/* The switch from one stack to another, on x86-64.
 *
 * To its caller this is an ordinary call, so the compiler has already saved whatever a call may
 * destroy. What is left is what the ABI promises to keep: six registers, the stack pointer, and
 * the two floating-point control words, which hold the rounding mode. They are pushed in the order
 * of struct strm_saved_registers in switch.h, from its last field to its first. */
#ifdef __x86_64__

        .text
        .globl  strm_switch_x86_64
        .type   strm_switch_x86_64, @function
        .p2align 4
strm_switch_x86_64:                     /* (void **from in rdi, void *to in rsi) */
        pushq   %rbp                    /* the call has pushed the return address */
        pushq   %rbx
        pushq   %r12
        pushq   %r13
        pushq   %r14
        pushq   %r15
        subq    $8, %rsp
        stmxcsr (%rsp)
        fnstcw  4(%rsp)

        movq    %rsp, (%rdi)            /* these two lines are the switch */
        movq    %rsi, %rsp

        ldmxcsr (%rsp)
        fldcw   4(%rsp)
        addq    $8, %rsp
        popq    %r15
        popq    %r14
        popq    %r13
        popq    %r12
        popq    %rbx
        popq    %rbp
        popq    %rax                    /* the processor would expect a `ret` to go back to */
        jmp     *%rax                   /* the stack that we left; a jump it can learn */
        .size   strm_switch_x86_64, . - strm_switch_x86_64

#endif

        .section .note.GNU-stack, "", %progbits
