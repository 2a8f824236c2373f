/* A seven-point stencil, ported from Fortran with its loops as they were. */
#include "../driver.h"

#define NX 100
#define NY 110
#define NZ 120
static float t0[NX][NY][NZ], t1[NX][NY][NZ];

void diffuse(float rate) {
    for (int k = 1; k < NZ - 1; k++)
        for (int j = 1; j < NY - 1; j++)
            for (int i = 1; i < NX - 1; i++)
                t1[i][j][k] = t0[i][j][k] + rate * (t0[i - 1][j][k] + t0[i + 1][j][k] + t0[i][j - 1][k] + t0[i][j + 1][k]
                                                    + t0[i][j][k - 1] + t0[i][j][k + 1] - 6 * t0[i][j][k]);
}

void setup(void) {
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 0; k < NZ; k++) t0[i][j][k] = noise();
}

void run(void) { diffuse(0.1f); }

void checksum(void) {
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 0; k < NZ; k++) fold(t1[i][j][k]);
}
