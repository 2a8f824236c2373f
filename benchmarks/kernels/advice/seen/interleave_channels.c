/* Planar audio channels are interleaved into frames. */
#include "../driver.h"

#define CHANNELS 24
#define FRAMES 2048
static int32_t planar[CHANNELS][FRAMES];
static int32_t packed[FRAMES][CHANNELS];

void interleave(int buffers) {
    for (int b = 0; b < buffers; b++) {
        for (int f = 0; f < FRAMES; f++)
            for (int c = 0; c < CHANNELS; c++)
                packed[f][c] += planar[c][f] >> 8;
        OTHER_WORK();
    }
}

void setup(void) {
    for (int i = 0; i < CHANNELS; i++)
        for (int j = 0; j < FRAMES; j++) planar[i][j] = pick(4096);
}

void run(void) { interleave(20); }

void checksum(void) {
    for (int i = 0; i < FRAMES; i++)
        for (int j = 0; j < CHANNELS; j++) fold(packed[i][j]);
}
