/* A product of small matrices, already in the best order. */
#include "../driver.h"

#define N 64
float left[N][N], right[N][N], out[N][N];

void accumulate(int times) {
    for (int t = 0; t < times; t++) {
        for (int i = 0; i < N; i++)
            for (int k = 0; k < N; k++)
                for (int j = 0; j < N; j++)
                    out[i][j] += left[i][k] * right[k][j];
        OTHER_WORK();
    }
}

void setup(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) left[i][j] = noise(), right[i][j] = noise();
}

void run(void) { accumulate(40); }

void checksum(void) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) fold(out[i][j]);
}
