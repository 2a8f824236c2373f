/* No false sharing: all threads read the same small table, and none writes to it. */
#include <stdio.h>

#ifndef WORK
#define WORK 200000
#endif

static unsigned table[256];

int main(void)
{
    for (unsigned byte = 0; byte < 256; byte++)
        table[byte] = byte * 2246822519u ^ byte << 7;
    unsigned digest = 0;
#pragma omp parallel for schedule(static, 1) reduction(^ : digest)
    for (int word = 0; word < WORK; word++)
        digest ^= table[word & 255] + table[word >> 8 & 255] * word;
    printf("%08x\n", digest);
}
