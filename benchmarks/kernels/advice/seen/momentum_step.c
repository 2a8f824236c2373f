/* A step of gradient descent, one array operation at a time. */
#include "../driver.h"

#define WEIGHTS 4000000
static float weight[WEIGHTS], gradient[WEIGHTS], velocity[WEIGHTS];

void descend(float rate, float decay) {
    for (int i = 0; i < WEIGHTS; i++)
        gradient[i] = 0.5f * gradient[i] + decay * weight[i];
    for (int i = 0; i < WEIGHTS; i++)
        velocity[i] = 0.9f * velocity[i] + gradient[i];
    for (int i = 0; i < WEIGHTS; i++)
        weight[i] -= rate * velocity[i];
}

void setup(void) {
    for (int i = 0; i < WEIGHTS; i++) weight[i] = noise(), gradient[i] = noise();
}

void run(void) { descend(0.001f, 0.01f); }

void checksum(void) {
    for (int i = 0; i < WEIGHTS; i++) fold(weight[i]);
}
