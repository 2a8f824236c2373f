#include "loops.h"

enum { WAYS_AT_ONCE = 4 };

/* Puts a line first in its set, and moves the others on, up to its old place. Returns that place, counted from 1, or 0
   if it had none. `displaced` gets the last line that was moved. */
static inline number put_first(number line, number *set, number ways, number *displaced) {
    number moving = line, way = 0;
    for (; way + WAYS_AT_ONCE <= ways; way += WAYS_AT_ONCE) {
#pragma clang loop unroll(full)
        for (number step = 0; step < WAYS_AT_ONCE; step++) {
            number next = set[way + step];
            set[way + step] = moving;
            if ((moving = next) == line) return way + step + 1;
        }
    }
    for (; way < ways; way++) {
        number next = set[way];
        set[way] = moving;
        if ((moving = next) == line) return way + 1;
    }
    *displaced = moving;
    return 0;
}

/* Touches lines of an LRU cache, in which each set has its most recent line first. Returns the number of misses, and
   writes the position and the victim of each. `depths` gets each line's place in its set, or 0 for a miss.
   Only the bits of `sets` under `set_mask` count. */
number touch_lru(number count, const number *lines, const number *sets, number set_mask, number ways,
                 number *restrict held, number *restrict missed, number *restrict victims, int *restrict depths) {
    number misses = 0;
    for (number at = 0; at < count; at++) {
        depths[at] = put_first(lines[at], held + (sets[at] & set_mask) * ways, ways, &victims[misses]);
        if (!depths[at]) missed[misses++] = at;
    }
    return misses;
}
