/* False sharing: the cells are dealt out one by one, so every line of `next` is written by all threads. */
#include <stdio.h>
#include <stdlib.h>

#ifndef WORK
#define WORK 200000
#endif
#define CELLS 4096

static void diffuse(const float *heat, float *next)
{
#pragma omp parallel for schedule(static, 1)
    for (int cell = 0; cell < CELLS; cell++)
        next[cell] = 0.5f * next[cell] + 0.25f * (heat[cell] + heat[cell + 1]);
}

int main(void)
{
    float *heat = malloc((CELLS + 1) * sizeof *heat), *next = calloc(CELLS, sizeof *next);
    for (int cell = 0; cell <= CELLS; cell++)
        heat[cell] = cell % 17;
    for (int step = 0; step < WORK / CELLS; step++)
        diffuse(heat, next);
    double total = 0;
    for (int cell = 0; cell < CELLS; cell++)
        total += next[cell];
    printf("%.3f\n", total);
    free(heat);
    free(next);
}
