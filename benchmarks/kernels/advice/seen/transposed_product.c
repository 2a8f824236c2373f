/* y = A'x, with a running sum for each column. */
#include "../driver.h"

#define ROWS 1200
#define COLUMNS 1500
static float *matrix, *vector, *result;

void transposed_product(int rows, int columns, const float *a, const float *x, float *y) {
    for (int c = 0; c < columns; c++) {
        float sum = 0;
        for (int r = 0; r < rows; r++)
            sum += a[r * columns + c] * x[r];
        y[c] = sum;
    }
}

void setup(void) {
    matrix = malloc(sizeof(float) * ROWS * COLUMNS);
    vector = malloc(sizeof(float) * ROWS);
    result = malloc(sizeof(float) * COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++) matrix[i] = noise();
    for (int i = 0; i < ROWS; i++) vector[i] = noise();
}

void run(void) { transposed_product(ROWS, COLUMNS, matrix, vector, result); }

void checksum(void) {
    for (int i = 0; i < COLUMNS; i++) fold(result[i]);
}
