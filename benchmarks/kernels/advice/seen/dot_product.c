/* A dot product, which waits for its additions and not for memory. */
#include "../driver.h"

#define LENGTH 600000
static double *first, *second, answer;

double dot(const double *a, const double *b, long n) {
    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void setup(void) {
    first = malloc(sizeof(double) * LENGTH);
    second = malloc(sizeof(double) * LENGTH);
    for (int i = 0; i < LENGTH; i++) first[i] = noise(), second[i] = noise();
}

void run(void) { answer = dot(first, second, LENGTH); }

void checksum(void) { fold(answer); }
