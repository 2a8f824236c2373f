/* `qsort` and `bsearch`. They make the same comparisons, in the same order, as those of glibc 2.36. */
#include "tracer.h"

#define LARGEST_MOVED 32 /* bytes; larger elements are sorted through an array of pointers */
#define PIECE 256        /* bytes; the tracer follows made-up data only through copies up to this size */

/* `qsort`'s comparator has only two parameters, and ignores the third argument. */
typedef int (*comparator)(const void *, const void *, void *context);

HELPER void move(char *to, const char *from, size_t size) {
  for (; size > PIECE; to += PIECE, from += PIECE, size -= PIECE) copy(to, from, PIECE);
  copy(to, from, size);
}

/* A stable merge sort. With `holds_pointers`, the comparator gets what the elements point to. */
static void layoutviz_merge_sort(char *first, size_t count, size_t size, comparator compare, void *context,
                                 char *scratch, int holds_pointers) {
  if (count < 2) return;
  char *middle = first + count / 2 * size, *end = first + count * size;
  layoutviz_merge_sort(first, count / 2, size, compare, context, scratch, holds_pointers);
  layoutviz_merge_sort(middle, count - count / 2, size, compare, context, scratch, holds_pointers);

  char *left = first, *right = middle, *merged = scratch;
  for (; left != middle && right != end; merged += size) {
    int order = holds_pointers ? compare(*(void **)left, *(void **)right, context) : compare(left, right, context);
    if (order <= 0) {
      copy(merged, left, size);
      left += size;
    } else {
      copy(merged, right, size);
      right += size;
    }
  }
  /* What remains of the right half is in its place already. */
  move(merged, left, middle - left);
  move(first, scratch, right - first);
}

/* Moves the element that `order[i]` points to into place i, one cycle of the permutation at a time. */
HELPER void rearrange(char *first, size_t count, size_t size, char **order, char *spare) {
  for (size_t start = 0; start < count; start++) {
    char *opening = first + start * size, *hole = opening, *source = order[start];
    if (source == opening) continue;
    move(spare, opening, size);
    size_t place = start;
    while (source != opening) {
      order[place] = hole;
      move(hole, source, size);
      hole = source;
      place = (hole - first) / size;
      source = order[place];
    }
    order[place] = hole;
    move(hole, spare, size);
  }
}

HELPER void sort(char *first, size_t count, size_t size, comparator compare, void *context) {
  if (count < 2) return;
  int moves_elements = size <= LARGEST_MOVED;
  char *scratch = __builtin_alloca(moves_elements ? count * size : 2 * count * sizeof(char *) + size);
  if (moves_elements) {
    layoutviz_merge_sort(first, count, size, compare, context, scratch, 0);
    return;
  }
  char **order = (char **)scratch + count;
  for (size_t index = 0; index < count; index++) order[index] = first + index * size;
  layoutviz_merge_sort((char *)order, count, sizeof(char *), compare, context, scratch, 1);
  rearrange(first, count, size, order, (char *)(order + count));
}

void qsort(char *first, size_t count, size_t size, comparator compare) { sort(first, count, size, compare, NULL); }

void qsort_r(char *first, size_t count, size_t size, comparator compare, void *context) {
  sort(first, count, size, compare, context);
}

char *bsearch(const void *key, char *first, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    int order = compare(key, first + middle * size);
    if (order == 0) return first + middle * size;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}
