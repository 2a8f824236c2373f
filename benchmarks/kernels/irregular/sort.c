/* Quicksort of random numbers. */
#include <stdlib.h>
#include "random.h"

enum { COUNT = 1000000 };

static void sort(unsigned *values, long low, long high)
{
    if (low >= high)
        return;
    unsigned pivot = values[(low + high) / 2];
    long left = low, right = high;
    while (left <= right) {
        while (values[left] < pivot) left++;
        while (values[right] > pivot) right--;
        if (left <= right) {
            unsigned held = values[left];
            values[left++] = values[right];
            values[right--] = held;
        }
    }
    sort(values, low, right);
    sort(values, left, high);
}

int main(void)
{
    unsigned *values = malloc(COUNT * sizeof *values);
    for (int i = 0; i < COUNT; i++)
        values[i] = next_random();
    sort(values, 0, COUNT - 1);
    return values[0] > values[1];
}
