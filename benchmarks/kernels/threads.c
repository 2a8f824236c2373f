/* Parallel kernels that make the same accesses on any number of threads. */
#include <pthread.h>

enum { ROWS = 1024, PARTS = 4, BINS = 4096 };

void triad(int n, double *restrict a, const double *b, const double *c) {
    for (int round = 0; round < 8; round++)
#pragma omp parallel for
        for (int i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
}

void stencil(int steps, double (*restrict a)[ROWS], double (*restrict b)[ROWS]) {
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int i = 1; i < ROWS - 1; i++)
            for (int j = 1; j < ROWS - 1; j++) b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
#pragma omp parallel for
        for (int i = 1; i < ROWS - 1; i++)
            for (int j = 1; j < ROWS - 1; j++) a[i][j] = (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]) / 4;
    }
}

void product(int n, double *restrict c, const double *a, const double *b) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

static unsigned mixed(unsigned value) {
    value *= 2654435761u;
    return (value ^ value >> 15) * 2246822519u >> 8;
}

/* Walks through a table whose entries say where to go next. */
static unsigned next[1 << 20];
void walks(int n, unsigned *ends) {
    for (unsigned i = 0; i < 1 << 20; i++) next[i] = mixed(i) % (1 << 20);
#pragma omp parallel for
    for (int start = 0; start < n; start++) {
        unsigned at = start % (1 << 20);
        for (int step = 0; step < 100 && at; step++) at = next[at];
        ends[start] = at;
    }
}

void counters(int n, const int *values, volatile long *per_part) {
#pragma omp parallel for
    for (int part = 0; part < PARTS; part++)
        for (int i = part * n; i < (part + 1) * n; i++) per_part[part] += values[i];
}

void histogram(int n, int *bins) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
#pragma omp atomic
        bins[mixed(i) % BINS]++;
}

#ifndef CHUNK
#define CHUNK 16
#endif
void triangle(int n, const double *a, const double *x, double *y) {
#pragma omp parallel for schedule(dynamic, CHUNK)
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j <= i; j++) sum += a[(long)i * n + j] * x[j];
        y[i] = sum;
    }
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void locked_total(int n, const long *values, long *total) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        long value = values[i];
        pthread_mutex_lock(&lock);
        *total += value;
        pthread_mutex_unlock(&lock);
    }
}
