/* What a kernel and the timing driver offer each other. */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

void setup(void);    /* fills the inputs, once */
void checksum(void); /* folds in every result, by subscript and field, so that no layout changes it */
/* The call that is timed. It is not optimised, so the kernel is compiled for any arguments, as in a file of its own. */
__attribute__((optnone)) void run(void);

/* Stands for what a program does between two steps, which keeps them from being merged. */
#define OTHER_WORK() __asm__ volatile("" ::: "memory")

double noise(void);            /* the next of a fixed series, from 0.5 up to 1.5 */
uint32_t pick(uint32_t limit); /* the same for whole numbers below the limit */
void fold(double result);
