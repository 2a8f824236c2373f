/* Multiplies a sparse matrix in compressed rows by a vector, again and again. */
#include <stdlib.h>
#include "random.h"

enum { ROWS = 100000, LONGEST_ROW = 16, STEPS = 16 };

int main(void)
{
    int *starts = malloc((ROWS + 1) * sizeof *starts), *columns = malloc(ROWS * LONGEST_ROW * sizeof *columns);
    double *values = malloc(ROWS * LONGEST_ROW * sizeof *values);
    double *x = malloc(ROWS * sizeof *x), *y = malloc(ROWS * sizeof *y);
    int count = starts[0] = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int left = 1 + next_random() % LONGEST_ROW; left; left--) {
            columns[count] = next_random() % ROWS;
            values[count++] = 0.1;
        }
        starts[row + 1] = count;
        x[row] = 1;
    }
    for (int step = 0; step < STEPS; step++) {
        for (int row = 0; row < ROWS; row++) {
            double sum = 0;
            for (int at = starts[row]; at < starts[row + 1]; at++)
                sum += values[at] * x[columns[at]];
            y[row] = sum;
        }
        double *last = x;
        x = y;
        y = last;
    }
    return x[0] < 0;
}
