/* A grey image turned by a quarter, through a scratch copy. */
#include "../driver.h"

#define SIDE 1024
uint8_t image[SIDE][SIDE];

void rotate(void) {
    uint8_t *scratch = malloc(SIDE * SIDE);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            scratch[x * SIDE + (SIDE - 1 - y)] = image[y][x];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            image[y][x] = 255 - scratch[y * SIDE + x];
    free(scratch);
}

void setup(void) {
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) image[i][j] = pick(256);
}

void run(void) { rotate(); }

void checksum(void) {
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++) fold(image[i][j]);
}
