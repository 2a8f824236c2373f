/* Sobel's edge strength, row by row. */
#include "../driver.h"

#define W 1280
#define H 960
static uint8_t grey[H][W];
static int16_t strength[H][W];

void edges(void) {
    for (int y = 1; y < H - 1; y++)
        for (int x = 1; x < W - 1; x++) {
            int across = grey[y - 1][x + 1] + 2 * grey[y][x + 1] + grey[y + 1][x + 1] - grey[y - 1][x - 1] - 2 * grey[y][x - 1] - grey[y + 1][x - 1];
            int down = grey[y + 1][x - 1] + 2 * grey[y + 1][x] + grey[y + 1][x + 1] - grey[y - 1][x - 1] - 2 * grey[y - 1][x] - grey[y - 1][x + 1];
            strength[y][x] = abs(across) + abs(down);
        }
}

void setup(void) {
    for (int i = 0; i < H; i++)
        for (int j = 0; j < W; j++) grey[i][j] = pick(256);
}

void run(void) { edges(); }

void checksum(void) {
    for (int i = 0; i < H; i++)
        for (int j = 0; j < W; j++) fold(strength[i][j]);
}
