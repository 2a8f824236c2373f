#include "loops.h"

/* Writes the owner of each address. There is one more owner than there are edges, which ascend. */
void find_owners(number count, const number *addresses, number edge_count, const number *edges,
                 const number *owner_between, number *restrict owners) {
    word start = 0, length = 0; /* of the latest range that lay between two edges */
    number owner = 0;
    for (number at = 0; at < count; at++) {
        if (addresses[at] - start >= length) {
            number passed = 0;
            for (number left = edge_count; left > 0; left /= 2)
                passed += edges[passed + (left - 1) / 2] <= addresses[at] ? (left + 1) / 2 : 0;
            owner = owner_between[passed];
            start = passed ? edges[passed - 1] : 0;
            length = passed && passed < edge_count ? edges[passed] - start : 0;
        }
        owners[at] = owner;
    }
}

/* Writes the line of each access's first byte, for lines of 2 to the `bits` bytes. Tells whether any ends in another. */
number find_lines(number count, const word *addresses, const word *sizes, number bits, word *restrict lines) {
    word differing = 0;
#pragma clang loop vectorize_width(4) interleave_count(1)
    for (number at = 0; at < count; at++) {
        lines[at] = addresses[at] >> bits;
        differing |= addresses[at] ^ (addresses[at] + sizes[at] - 1);
    }
    return differing >> bits != 0;
}
