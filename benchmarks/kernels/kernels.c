// The kernels of the speed benchmark. `main` runs one of them, for Cachegrind: kernels NAME SIZE STEPS
#include <stdlib.h>
#include <string.h>

#define KERNEL(name) __attribute__((noinline)) void name(long n, long steps, double *a, double *b, double *c)

KERNEL(matmul) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double total = 0;
      for (long k = 0; k < n; k++) total += a[i * n + k] * b[k * n + j];
      c[i * n + j] = total;
    }
}

KERNEL(gemm) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < n; k++)
      for (long j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

KERNEL(syrk) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++) {
      double total = 0;
      for (long k = 0; k < n; k++) total += a[i * n + k] * a[j * n + k];
      c[i * n + j] += total;
    }
}

KERNEL(lu) {
  for (long k = 0; k < n; k++)
    for (long i = k + 1; i < n; i++)
      for (long j = k + 1; j < n; j++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
}

KERNEL(jacobi) {
  for (long t = 0; t < steps; t++) {
    for (long i = 1; i < n - 1; i++)
      for (long j = 1; j < n - 1; j++)
        b[i * n + j] = 0.2 * (a[i * n + j] + a[i * n + j - 1] + a[i * n + j + 1] + a[(i - 1) * n + j] + a[(i + 1) * n + j]);
    double *other = a;
    a = b;
    b = other;
  }
}

KERNEL(heat) {
  for (long t = 0; t < steps; t++)
    for (long i = 1; i < n - 1; i++)
      for (long j = 1; j < n - 1; j++)
        for (long k = 1; k < n - 1; k++) {
          const double *at = a + (i * n + j) * n + k;
          b[(i * n + j) * n + k] = at[0] + at[-1] + at[1] + at[-n] + at[n] + at[-n * n] + at[n * n];
        }
}

KERNEL(seidel) {
  for (long t = 0; t < steps; t++)
    for (long i = 1; i < n - 1; i++)
      for (long j = 1; j < n - 1; j++) {
        double *at = a + i * n + j;
        *at = (at[-n - 1] + at[-n] + at[-n + 1] + at[-1] + at[0] + at[1] + at[n - 1] + at[n] + at[n + 1]) / 9;
      }
}

KERNEL(transpose) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) b[j * n + i] = a[i * n + j];
}

// `main` cuts all arrays from one block, which forbids padding most of them.
#ifndef WITHOUT_MAIN
int main(int count, char **words) {
  long n = atol(words[2]), steps = atol(words[3]), bytes = 8 * n * n * (strcmp(words[1], "heat") ? 1 : n);
  // Untouched pages read as zeros, so no loop is needed to fill them. Each array starts on a page, as in the model.
  char *memory = aligned_alloc(4096, 3 * (bytes = (bytes + 4095) / 4096 * 4096));
  double *a = (double *)memory, *b = (double *)(memory + bytes), *c = (double *)(memory + 2 * bytes);
#define RUN(name) if (!strcmp(words[1], #name)) name(n, steps, a, b, c)
  RUN(matmul); RUN(gemm); RUN(syrk); RUN(lu); RUN(jacobi); RUN(heat); RUN(seidel); RUN(transpose);
  return count != 4;
}
#endif
