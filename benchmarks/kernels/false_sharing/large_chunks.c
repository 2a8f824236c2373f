/* No false sharing worth a cure: each thread has one long stretch, so only the lines at its ends are shared. */
#include <stdio.h>
#include <stdlib.h>

#ifndef WORK
#define WORK 200000
#endif
#define BODIES 8000

int main(void)
{
    double *position = calloc(BODIES, sizeof *position), *velocity = malloc(BODIES * sizeof *velocity);
#pragma omp parallel for schedule(static)
    for (int body = 0; body < BODIES; body++)
        velocity[body] = body % 11 - 4;
    for (int step = 0; step < WORK / BODIES; step++) {
#pragma omp parallel for schedule(static)
        for (int body = 0; body < BODIES; body++)
            position[body] += 0.125 * velocity[body];
    }
    double total = 0;
    for (int body = 0; body < BODIES; body++)
        total += position[body];
    printf("%.3f\n", total);
    free(position);
    free(velocity);
}
