/* As in miscompiled.c. Only `main` shows what is wrong here. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((noinline)) void transpose(int n, double *a, double *b) {
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) b[j * n + i] = a[i * n + j];
}
void transpose_wrong(int n, double *a, double *b) {
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) b[j * n + i] = a[i * (n + 3) + j];
}
void transpose_right(int n, double *a, double *b) {
    for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) b[j * n + i] = a[i * n + j];
}

int main(void) {
    int n = 16;
    double *a = calloc(2 * n * n, sizeof *a), *b = malloc(n * n * sizeof *b), s = 0;
    for (int k = 0; k < n * n; k++) a[k] = k;
    clock_t start = clock();
    transpose(n, a, b);
    for (int k = 0; k < n * n; k++) s += b[k] * (k % 7);
    printf("%.0f in %ld ticks\n", s, (long)(clock() - start));
    exit(0);
}
