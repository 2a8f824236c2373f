/* A filter with 48 taps. All its data fit L1, but each output is one chain of additions. */
#include "../driver.h"

#define LENGTH 3000
#define TAPS 48
static float samples[LENGTH + TAPS], taps[TAPS], filtered[LENGTH];

void filter(int blocks) {
    for (int block = 0; block < blocks; block++) {
        for (int i = 0; i < LENGTH; i++)
            for (int t = 0; t < TAPS; t++)
                filtered[i] += taps[t] * samples[i + t];
        OTHER_WORK();
    }
}

void setup(void) {
    for (int i = 0; i < LENGTH + TAPS; i++) samples[i] = noise();
    for (int i = 0; i < TAPS; i++) taps[i] = noise() - 1;
}

void run(void) { filter(30); }

void checksum(void) {
    for (int i = 0; i < LENGTH; i++) fold(filtered[i]);
}
