#include "stats.h"

/* Subtracts each feature's mean from n samples of m features. */
void centre(int n, int m, double *samples, double *mean) {
  for (int j = 0; j < m; j++) {
    mean[j] = 0;
    for (int i = 0; i < n; i++)
      mean[j] += samples[i * m + j];
    mean[j] /= n;
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      samples[i * m + j] -= mean[j];
}

/* Returns the mean square of some values. */
double spread(long count, const double *values) {
  double total = 0;
  for (long k = 0; k < count; k++)
    total += values[k] * values[k];
  return total / count;
}
