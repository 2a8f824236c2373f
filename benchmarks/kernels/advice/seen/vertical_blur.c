/* The vertical half of a binomial blur, column by column. */
#include "../driver.h"

#define WIDTH 1920
#define HEIGHT 1080
static uint16_t *frame, *blurred;

void blur_columns(const uint16_t *in, uint16_t *out, int width, int height) {
    for (int x = 0; x < width; x++) {
        for (int y = 2; y < height - 2; y++) {
            int sum = in[(y - 2) * width + x] + 4 * in[(y - 1) * width + x] + 6 * in[y * width + x]
                      + 4 * in[(y + 1) * width + x] + in[(y + 2) * width + x];
            out[y * width + x] = sum >> 4;
        }
    }
}

void setup(void) {
    frame = malloc(sizeof(uint16_t) * WIDTH * HEIGHT);
    blurred = malloc(sizeof(uint16_t) * WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) frame[i] = pick(4096), blurred[i] = 0;
}

void run(void) { blur_columns(frame, blurred, WIDTH, HEIGHT); }

void checksum(void) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) fold(blurred[i]);
}
