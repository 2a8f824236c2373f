/* Particles drift, which needs 24 of each one's 128 bytes. */
#include "../driver.h"

#define COUNT 400000
struct particle {
    float x, y, z;
    double mass, charge;
    char label[40];
    float vx, vy, vz;
    int cell, neighbours[10];
};
static struct particle particles[COUNT];

void drift(float dt) {
    for (int i = 0; i < COUNT; i++) {
        particles[i].x += dt * particles[i].vx;
        particles[i].y += dt * particles[i].vy;
        particles[i].z += dt * particles[i].vz;
    }
}

void setup(void) {
    for (int i = 0; i < COUNT; i++)
        particles[i].vx = noise(), particles[i].vy = noise(), particles[i].vz = noise(), particles[i].mass = noise();
}

void run(void) { drift(0.01f); }

void checksum(void) {
    for (int i = 0; i < COUNT; i++)
        fold(particles[i].x + particles[i].y * particles[i].z + particles[i].mass);
}
