/* Each array is used in a way that a line for each element would break. */
#include <stdio.h>
#include <stdlib.h>

struct record { long key; } saved[4];
struct cell { long value; } *sized;
struct pair { int left, right; } listed[2] = {1, 2, 3, 4};
struct __attribute__((packed)) header { long length; } wire[4];
struct ends { long first, second; } *ordered;
static long walked[4], measured[4], sorted[4], preset[4] = {1, 2};

static int compare(const void *one, const void *other)
{
    return one < other;
}

int main(void)
{
    fwrite(saved, 8, 4, stdout);
    sized = malloc(32);
    ordered = malloc(sizeof *ordered);
    *ordered = (struct ends){1, 2};
    for (long *at = walked; at < walked + 4; at++)
        *at = preset[1];
    qsort(sorted, 4, 8, compare);
    return sizeof measured / sizeof measured[0];
}
