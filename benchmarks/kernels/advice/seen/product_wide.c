/* A dense layer applied to a batch. The weights are far larger than L2. */
#include "../driver.h"

#define BATCH 48
#define INPUTS 1500
#define OUTPUTS 2000
static float *x, *w, *y;

void dense(int batch, int inputs, int outputs, const float *restrict in, const float *restrict weights, float *restrict out) {
    for (int b = 0; b < batch; b++)
        for (int k = 0; k < inputs; k++)
            for (int o = 0; o < outputs; o++)
                out[b * outputs + o] += in[b * inputs + k] * weights[k * outputs + o];
}

void setup(void) {
    x = malloc(sizeof(float) * BATCH * INPUTS);
    w = malloc(sizeof(float) * INPUTS * OUTPUTS);
    y = malloc(sizeof(float) * BATCH * OUTPUTS);
    for (int i = 0; i < BATCH * INPUTS; i++) x[i] = noise();
    for (int i = 0; i < INPUTS * OUTPUTS; i++) w[i] = noise();
    for (int i = 0; i < BATCH * OUTPUTS; i++) y[i] = 0;
}

void run(void) { dense(BATCH, INPUTS, OUTPUTS, x, w, y); }

void checksum(void) {
    for (int i = 0; i < BATCH * OUTPUTS; i++) fold(y[i]);
}
