/* A transpose whose rows are 4 KiB long. */
#include "../driver.h"

#define N 1024
static float source[N][N];
static float target[N][N];

void transpose(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            target[j][i] = source[i][j];
}

void setup(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) source[i][j] = noise();
}

void run(void) { transpose(); }

void checksum(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) fold(target[i][j]);
}
