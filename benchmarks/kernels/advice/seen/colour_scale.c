/* Every field of every pixel is scaled alike. */
#include "../driver.h"

#define PIXELS 20000
struct colour {
    float red, green, blue, alpha;
};
struct colour canvas[PIXELS];

void fade(int frames, float keep, float add) {
    for (int f = 0; f < frames; f++) {
        for (int i = 0; i < PIXELS; i++) {
            canvas[i].red = canvas[i].red * keep + add;
            canvas[i].green = canvas[i].green * keep + add;
            canvas[i].blue = canvas[i].blue * keep + add;
            canvas[i].alpha = canvas[i].alpha * keep + add;
        }
        OTHER_WORK();
    }
}

void setup(void) {
    for (int i = 0; i < PIXELS; i++)
        canvas[i].red = noise(), canvas[i].green = noise(), canvas[i].blue = noise(), canvas[i].alpha = 1;
}

void run(void) { fade(60, 0.9f, 0.1f); }

void checksum(void) {
    for (int i = 0; i < PIXELS; i++) fold(canvas[i].red + canvas[i].green * canvas[i].blue + canvas[i].alpha);
}
