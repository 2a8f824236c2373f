/* A scaled transpose of the caller's buffers, which together exceed L3. */
#include "../driver.h"

#define ROWS 2300
#define COLUMNS 1900
static double *from, *to;

void scaled_transpose(size_t rows, size_t columns, double scale, const double *in, double *out) {
    for (size_t r = 0; r < rows; r++)
        for (size_t c = 0; c < columns; c++)
            out[c * rows + r] = scale * in[r * columns + c];
}

void setup(void) {
    from = malloc(sizeof(double) * ROWS * COLUMNS);
    to = malloc(sizeof(double) * ROWS * COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++) from[i] = noise();
}

void run(void) { scaled_transpose(ROWS, COLUMNS, 2, from, to); }

void checksum(void) {
    for (int i = 0; i < ROWS * COLUMNS; i++) fold(to[i]);
}
