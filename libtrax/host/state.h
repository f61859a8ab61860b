/* The machine's state in a host build, and what libtrax-host.a does with it. */
#ifndef __TRAX_HOST_STATE_H
#define __TRAX_HOST_STATE_H

#ifdef __cplusplus
extern "C" {
#endif

enum { __TRAX_GLOBAL_REGISTERS = 8 };

union __trax_word {
    int integer;
    float real;
};

extern struct __trax_machine {
    union __trax_word *words;
    unsigned size, frame_buffer, frame_buffer_words;
    int has_drawn, registers[__TRAX_GLOBAL_REGISTERS];
    unsigned long long random_state;
} __trax_host;

/* Loads the dump that TRAX_MEMORY names, and sees to it that the picture is written when the run ends. */
void __trax_host_load(void);

/* The processor time that the run has taken, which stands for cycles at 1 GHz. */
unsigned __trax_host_nanoseconds(void);

/* A mistake in the program, which aborts so that a debugger stops there. */
__attribute__((__noreturn__)) void __trax_host_fault(const char *problem, int number);

#ifdef __cplusplus
}
#endif

#endif
