/* Prints a kernel's checksum after one call, and the CPU seconds of its fastest call. The argument is the time to spend. */
#include "driver.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static uint64_t state = 1, hash;
char margin_after_the_globals[2 << 20]; /* lets a huge page cover the end of the kernel's last array */

uint32_t pick(uint32_t limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 32) * limit >> 32;
}

double noise(void) { return 0.5 + pick(1 << 20) / (double)(1 << 20); }

void fold(double result) {
    uint64_t bits;
    memcpy(&bits, &result, sizeof bits);
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 29;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int count, char **words) {
    setup();
    run();
    checksum();
    double end = now() + (count > 1 ? atof(words[1]) : 0.3), best = 1e9;
    for (int calls = 0; calls < 2 || now() < end; calls++) {
        double start = now();
        run();
        double spent = now() - start;
        best = spent < best ? spent : best;
    }
    printf("%016" PRIx64 " %.9f\n", hash, best);
}
