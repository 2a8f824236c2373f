/* A flux from twelve arrays, each of a whole number of pages. */
#include "../driver.h"

#define CELLS 2048
double rho[CELLS];
double u[CELLS];
double v[CELLS];
double w[CELLS];
double p[CELLS];
double e[CELLS];
double nx[CELLS];
double ny[CELLS];
double nz[CELLS];
double area[CELLS];
double mass_flux[CELLS];
double energy_flux[CELLS];

void fluxes(int stages) {
    for (int s = 0; s < stages; s++) {
        for (int i = 0; i < CELLS; i++) {
            double speed = (u[i] * nx[i] + v[i] * ny[i] + w[i] * nz[i]) * area[i];
            mass_flux[i] += rho[i] * speed;
            energy_flux[i] += (e[i] + p[i]) * speed;
        }
        OTHER_WORK();
    }
}

void setup(void) {
    for (int i = 0; i < CELLS; i++)
        rho[i] = noise(), u[i] = noise(), v[i] = noise(), w[i] = noise(), p[i] = noise();
    for (int i = 0; i < CELLS; i++)
        e[i] = noise(), nx[i] = noise(), ny[i] = noise(), nz[i] = noise(), area[i] = noise();
}

void run(void) { fluxes(200); }

void checksum(void) {
    for (int i = 0; i < CELLS; i++) fold(mass_flux[i]), fold(energy_flux[i]);
}
