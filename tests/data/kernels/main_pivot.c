// Whole program: elimination with partial pivoting on double** rows. The pivot order decides the global addresses.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define N 26
double multipliers[N][N];
int pivot_of[N];

static double **matrix_new(int rows, int columns) {
  double **m = malloc(rows * sizeof *m);
  if (!m) exit(EXIT_FAILURE);
  for (int r = 0; r < rows; r++)
    if (!(m[r] = calloc(columns, sizeof **m))) exit(EXIT_FAILURE);
  return m;
}

int main(void) {
  double **a = matrix_new(N, N);
  int *label = malloc(N * sizeof *label);
  unsigned state = 2024;
  for (int r = 0; r < N; r++) {
    label[r] = r;
    for (int c = 0; c < N; c++) {
      state = state * 1664525u + 1013904223u;
      if (state >> 30 || r == c) a[r][c] = (state >> 8 & 0xffff) / 32768.0 - 1;
    }
  }
  for (int k = 0; k < N; k++) {
    int best = k;
    for (int r = k + 1; r < N; r++)
      if (fabs(a[r][k]) > fabs(a[best][k])) best = r;
    double *row = a[best]; a[best] = a[k]; a[k] = row;
    int name = label[best]; label[best] = label[k]; label[k] = name;
    pivot_of[name] = k;
    for (int r = k + 1; r < N; r++) {
      double factor = a[r][k] / row[k];
      multipliers[label[r]][name] = factor;
      multipliers[name][label[r]] = -factor;
      for (int c = k; c < N; c++) a[r][c] -= factor * row[c];
    }
  }
  fprintf(stderr, "last pivot %g\n", a[N - 1][N - 1]);
  for (int r = 0; r < N; r++) free(a[r]);
  free(a);
  free(label);
  return 0;
}
