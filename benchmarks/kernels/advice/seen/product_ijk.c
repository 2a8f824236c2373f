/* The textbook matrix product. */
#include "../driver.h"

#define N 320
static double A[N][N], B[N][N], C[N][N];

void multiply(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                C[i][j] += A[i][k] * B[k][j];
}

void setup(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) A[i][j] = noise(), B[i][j] = noise();
}

void run(void) { multiply(); }

void checksum(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) fold(C[i][j]);
}
