/* A rank-one update of a lower triangle, column by column as in Fortran. */
#include "../driver.h"

#define N 900
double L[N][N], u[N], v[N];

void update(double alpha) {
    for (int j = 0; j < N; j++)
        for (int i = j; i < N; i++)
            L[i][j] += alpha * u[i] * v[j];
}

void setup(void) {
    for (int i = 0; i < N; i++) u[i] = noise(), v[i] = noise();
}

void run(void) { update(0.25); }

void checksum(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) fold(L[i][j]);
}
