/* Jacobi steps on a grid that fits L2, in row order. */
#include "../driver.h"

#define N 150
static double now[N][N], next[N][N];

void relax(int steps) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                now[i][j] = 0.25 * (next[i - 1][j] + next[i + 1][j] + next[i][j - 1] + next[i][j + 1]);
    }
}

void setup(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) now[i][j] = next[i][j] = noise();
}

void run(void) { relax(50); }

void checksum(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) fold(now[i][j]);
}
