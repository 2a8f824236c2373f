/* False sharing: each thread counts the bases of a genome in its own row, and two rows fit one line. */
#include <omp.h>
#include <stdio.h>

#ifndef WORK
#define WORK 200000
#endif
#define MOST_THREADS 64

static long counts[MOST_THREADS][4];

static unsigned base_at(unsigned position)
{
    return position * 2654435761u >> 13 & 3;
}

int main(void)
{
#pragma omp parallel
    {
        int me = omp_get_thread_num();
#pragma omp for
        for (int position = 0; position < WORK; position++)
            counts[me][base_at(position)]++;
    }
    for (int base = 0; base < 4; base++) {
        long total = 0;
        for (int thread = 0; thread < MOST_THREADS; thread++)
            total += counts[thread][base];
        printf("%c %ld\n", "ACGT"[base], total);
    }
}
