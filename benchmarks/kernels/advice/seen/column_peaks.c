/* The highest reading of each sensor. */
#include "../driver.h"

#define READINGS 2000
#define SENSORS 512
int32_t readings[READINGS][SENSORS];
int32_t peak[SENSORS];

void find_peaks(void) {
    for (int s = 0; s < SENSORS; s++)
        for (int r = 0; r < READINGS; r++)
            peak[s] = readings[r][s] > peak[s] ? readings[r][s] : peak[s];
}

void setup(void) {
    for (int i = 0; i < READINGS; i++)
        for (int j = 0; j < SENSORS; j++) readings[i][j] = pick(1000000);
}

void run(void) { find_peaks(); }

void checksum(void) {
    for (int i = 0; i < SENSORS; i++) fold(peak[i]);
}
