/* The forward sweep of a tridiagonal solver, down each column. */
#include "../driver.h"

#define N 512
static double rhs[N][N];
static double factor[N][N];
static double solution[N][N];

void sweep(void) {
    for (int column = 0; column < N; column++)
        for (int row = 1; row < N; row++)
            solution[row][column] = rhs[row][column] - factor[row][column] * solution[row - 1][column];
}

void setup(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) rhs[i][j] = noise(), factor[i][j] = noise() / 2;
}

void run(void) { sweep(); }

void checksum(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) fold(solution[i][j]);
}
