#include "loops.h"

/* Touches lines of an LRU cache, in which each set has its most recent line first. Returns the number of misses, and
   writes the position and the victim of each. `depths` gets each line's place in its set, or 0 for a miss. */
number touch_lru(number count, const number *lines, const number *sets, number ways, number *restrict held,
                 number *restrict missed, number *restrict victims, int *restrict depths) {
    number misses = 0;
    for (number at = 0; at < count; at++) {
        number line = lines[at], *set = held + sets[at] * ways, displaced = line, depth = 0;
        do {
            number pushed = displaced;
            displaced = set[depth];
            set[depth++] = pushed;
        } while (displaced != line && depth < ways);
        if (displaced != line) {
            missed[misses] = at;
            victims[misses++] = displaced;
            depth = 0;
        }
        depths[at] = depth;
    }
    return misses;
}
