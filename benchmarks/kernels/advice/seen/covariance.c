/* The upper triangle of a covariance matrix, from centred samples. */
#include "../driver.h"

#define SAMPLES 400
#define FEATURES 256
static double data[SAMPLES][FEATURES];
static double cov[FEATURES][FEATURES];

void covariance(void) {
    for (int a = 0; a < FEATURES; a++)
        for (int b = a; b < FEATURES; b++)
            for (int s = 0; s < SAMPLES; s++)
                cov[a][b] += data[s][a] * data[s][b];
}

void setup(void) {
    for (int i = 0; i < SAMPLES; i++)
        for (int j = 0; j < FEATURES; j++) data[i][j] = noise() - 1;
}

void run(void) { covariance(); }

void checksum(void) {
    for (int i = 0; i < FEATURES; i++)
        for (int j = 0; j < FEATURES; j++) fold(cov[i][j]);
}
