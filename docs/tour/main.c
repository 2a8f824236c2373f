/* Prints the variance of a table of measurements, which drift from one batch to the next. */
#include "stats.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: features SAMPLES FEATURES\n", stderr);
    return 2;
  }
  int n = atoi(argv[1]), m = atoi(argv[2]);
  long count = (long)n * m;
  double *table = calloc(count, sizeof *table), *mean = malloc(m * sizeof *mean), variance = 0;
  for (int batch = 0; batch < 20; batch++) {
    table[rand() % count] += 1000;
    centre(n, m, table, mean);
    variance = spread(count, table);
  }
  printf("variance %.3f\n", variance);
}
