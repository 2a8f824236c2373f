#include "loops.h"

/* Writes one field of a table of runs for each access. Each trip adds its row's stride. */
void unroll(number rows, const number *values, const number *strides, const number *trips, const number *widths,
            number *restrict unrolled) {
    for (number head = 0; head < rows; head += widths[head]) {
        number width = widths[head], length = width * trips[head];
        for (number row = 0; row < width; row++) {
            word value = values[head + row], stride = strides[head + row];
            for (number at = row; at < length; at += width, value += stride) unrolled[at] = value;
        }
        unrolled += length;
    }
}
