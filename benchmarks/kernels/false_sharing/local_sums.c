/* No false sharing worth a cure: the results are neighbours, but each thread sums in a local and writes once. */
#include <pthread.h>
#include <stdio.h>

#ifndef WORK
#define WORK 200000
#endif
#ifndef THREADS
#define THREADS 4
#endif
#define SAMPLES 2000

static int samples[SAMPLES];
static long energies[THREADS];

static void *add_up(void *argument)
{
    long me = (long)argument, energy = 0;
    for (int gain = me; gain < WORK / SAMPLES; gain += THREADS)
        for (int at = 0; at < SAMPLES; at++)
            energy += (long)samples[at] * (samples[at] ^ gain);
    energies[me] = energy;
    return NULL;
}

int main(void)
{
    for (int at = 0; at < SAMPLES; at++)
        samples[at] = at * 37 % 201 - 100;
    pthread_t threads[THREADS];
    for (long t = 0; t < THREADS; t++)
        pthread_create(&threads[t], NULL, add_up, (void *)t);
    long total = 0;
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        total += energies[t];
    }
    printf("%ld\n", total);
}
