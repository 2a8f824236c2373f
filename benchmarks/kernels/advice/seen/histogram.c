/* A histogram of bytes. */
#include "../driver.h"

#define BYTES 1000000
static unsigned char text[BYTES];
static unsigned counts[256];

void count_bytes(void) {
    for (int i = 0; i < BYTES; i++)
        counts[text[i]]++;
}

void setup(void) {
    for (int i = 0; i < BYTES; i++) text[i] = pick(256);
}

void run(void) { count_bytes(); }

void checksum(void) {
    for (int i = 0; i < 256; i++) fold(counts[i]);
}
