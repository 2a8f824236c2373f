/* Arrays whose sizes are known only at run time, and that OpenMP's regions use. */
#include <stdio.h>
#include <stdlib.h>

struct body {
    double x, speed, mass;
};

static void transpose(int n, const double *from, double *to)
{
#pragma omp parallel for shared(from, to)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            to[j * n + i] = from[i * n + j];
}

__attribute__((noinline)) static double run(int n)
{
    double *from = malloc(n * n * sizeof(double)), *to = malloc(n * n * sizeof(double));
    struct body *bodies = calloc(n, sizeof *bodies);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            from[i * n + j] = i * 3 + j * j;
    transpose(n, from, to);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        bodies[i].speed = to[i * n + 2];
        bodies[i].x += bodies[i].speed * i;
    }
    double total = 0;
    for (int i = 0; i < n; i++)
        total += bodies[i].x + bodies[i].mass;
    free(from);
    free(to);
    free(bodies);
    return total;
}

int main(void)
{
    for (int n = 5; n < 60; n += 17)
        printf("%.0f\n", run(n));
}
