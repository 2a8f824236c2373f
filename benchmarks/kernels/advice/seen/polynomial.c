/* A rational function of each value: all arithmetic, and little memory. */
#include "../driver.h"

#define POINTS 30000
static double *xs, *ys;

void evaluate(int n, int passes, const double *x, double *y) {
    for (int pass = 0; pass < passes; pass++)
        for (int i = 0; i < n; i++) {
            double t = x[i] + pass;
            y[i] += (((0.2 * t + 0.3) * t + 0.5) * t + 1) / ((0.7 * t + 0.1) * t + 2) / (t + 3);
        }
}

void setup(void) {
    xs = malloc(sizeof(double) * POINTS);
    ys = malloc(sizeof(double) * POINTS);
    for (int i = 0; i < POINTS; i++) xs[i] = noise(), ys[i] = 0;
}

void run(void) { evaluate(POINTS, 20, xs, ys); }

void checksum(void) {
    for (int i = 0; i < POINTS; i++) fold(ys[i]);
}
