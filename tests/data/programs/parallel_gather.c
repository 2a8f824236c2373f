/* A parallel loop whose addresses come from data, and whose threads allocate. */
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void row(int n, const int *index, const double *x, double *y) {
  volatile double *gathered = malloc(n * sizeof *gathered);
  for (int j = 0; j < n; j++) gathered[j] = x[index[j]];
  for (int j = 0; j < n; j++) *y += gathered[j];
  free((void *)gathered);
}

void gather(int n, const int *index, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) row(n, index + i * n, x, &y[i]);
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), *index = malloc(n * n * sizeof *index);
  double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
  for (int i = 0; i < n * n; i++) index[i] = i * 7 % n;
  for (int round = 0; round < (argc > 2 ? atoi(argv[2]) : 1); round++) gather(n, index, x, y);
  printf("%g\n", y[0]);
}
