#include "loops.h"

enum { DROPPED_BITS = 52 - 11, FIRST_BIN = 1023 << 11 }; /* as in `tallies.py` */

typedef struct {
    number site; /* EMPTY in a free entry */
    word both_owners; /* the missing line's in the low half, and its victim's in the high */
    number by_class[MISS_CLASSES];
} Cause;

/* Adds each miss to its entry in `causes`, a hash table with 2 to the `bits` entries of which `taken` are in use.
   A `weight_step` of 0 gives all misses the first weight.
   Returns how many it has done: fewer than all once the table is half full. */
number tally_causes(number count, const number *sites, const number *owners, const Outcome *outcomes,
                    const number *weights, number weight_step, number bits, Cause *restrict causes,
                    number *restrict taken) {
    word mask = (1ull << bits) - 1;
    for (number at = 0; at < count; at++, weights += weight_step) {
        number site = sites[at];
        word both_owners = (word)outcomes[at].victim_owner << 32 | (unsigned)owners[at];
        word entry = (both_owners + (site << 16)) * 0x9E3779B97F4A7C15ull >> (64 - bits);
        while (__builtin_expect(causes[entry].site != site || causes[entry].both_owners != both_owners, 0)) {
            if (causes[entry].site != EMPTY) {
                entry = (entry + 1) & mask;
            } else if (2 * *taken > mask) {
                return at;
            } else {
                causes[entry] = (Cause){site, both_owners};
                ++*taken;
            }
        }
        causes[entry].by_class[outcomes[at].miss_class] += *weights;
    }
    return count;
}

/* Adds the misses that are not compulsory to a histogram of reuse times. */
void tally_reuse_times(number count, const Outcome *outcomes, const number *weights, number weight_step,
                       number *restrict histogram) {
    for (number at = 0; at < count; at++, weights += weight_step) {
        union { double value; word bits; } time = {outcomes[at].reuse_time};
        if (outcomes[at].miss_class != COMPULSORY) histogram[(time.bits >> DROPPED_BITS) - FIRST_BIN] += *weights;
    }
}
