/* `show` prints a number when the program runs natively. In a trace, its four quarters are offsets into `shown`. */
#include <stdio.h>

volatile char shown[1 << 16];

static __attribute__((noinline)) void show(unsigned long value) {
  for (int shift = 0; shift < 64; shift += 16) {
#ifdef NATIVE
    printf("%lu\n", value >> shift & 0xffff);
#else
    shown[value >> shift & 0xffff] = 0;
#endif
  }
}

static unsigned long random_state = SEED;

static unsigned below(unsigned limit) {
  random_state = random_state * 6364136223846793005 + 1442695040888963407;
  return (random_state >> 33) % limit;
}
