#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include "shown.h"

char elements[40 * 300], names[20][8];

/* Shows where the two elements lie, and which they are. */
static int by_first_byte(const void *left, const void *right) {
  const char *x = left, *y = right;
  show((x - elements) << 48 | (y - elements) << 32 | x[1] << 16 | y[1]);
  return x[0] - y[0];
}

static int with_sign(const void *left, const void *right, void *sign) { return *(int *)sign * by_first_byte(left, right); }

int main(void) {
  static const int sizes[] = {2, 4, 8, 24, 32, 33, 300};
  for (int round = 0; round < 14; round++) {
    int size = sizes[round % 7], count = round ? below(25) : 0, sign = -1;
    for (int i = 0; i < count; i++) elements[i * size] = below(12), elements[i * size + size - 1] = elements[i * size + 1] = i;
    if (round % 3) qsort(elements, count, size, by_first_byte);
    else qsort_r(elements, count, size, with_sign, &sign);
    for (int i = 0; i < count; i++) show(elements[i * size + size - 1]);
    void *(*volatile search)(const void *, const void *, size_t, size_t, __compar_fn_t) = bsearch;
    char *key = elements + sizeof elements - 2;
    *key = below(12);
    char *found = search(key, elements, count, size, by_first_byte);
    show(found ? found - elements : -1);
  }
  for (int i = 0; i < 20; i++) names[i][0] = 'a' + below(3), names[i][1] = 'a' + below(26);
  qsort(names, 20, sizeof *names, (__compar_fn_t)strcmp);
  for (int i = 0; i < 20; i++) show(names[i][0] << 8 | names[i][1]);
}
