/* Two layers are blended and clipped through a temporary. */
#include "../driver.h"

#define SIDE 700
static double *top, *bottom, *shown;

void blend(int rows, int columns, double share, const double *restrict a, const double *restrict b, double *restrict out) {
    double *mixed = malloc(sizeof(double) * rows * columns);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            mixed[r * columns + c] = share * a[r * columns + c];
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            mixed[r * columns + c] += (1 - share) * b[r * columns + c];
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            out[r * columns + c] = mixed[r * columns + c] < 1 ? mixed[r * columns + c] : 1;
    free(mixed);
}

void setup(void) {
    top = malloc(sizeof(double) * SIDE * SIDE);
    bottom = malloc(sizeof(double) * SIDE * SIDE);
    shown = malloc(sizeof(double) * SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) top[i] = noise(), bottom[i] = noise();
}

void run(void) { blend(SIDE, SIDE, 0.3, top, bottom, shown); }

void checksum(void) {
    for (int i = 0; i < SIDE * SIDE; i++) fold(shown[i]);
}
