#include "loops.h"

enum { COMPULSORY, CAPACITY, CONFLICT };

/* Touches lines of a fully associative LRU cache that has room for `capacity`.

   `queue` has the slots of the `held` lines that it holds, the least recent first, and then those of the `count` new
   touches; `times` has the time of each. An entry is stale once its line has been touched again, so the next victim is
   the first entry that is not.

   For each touch it writes the class that a miss would have, the time since the line's last touch, and the victim's
   slot or EMPTY. It moves the lines that are held at the end to the back of the queue, and returns their number. */
number touch_fully_associative(number held, number count, number capacity, number *restrict queue, const number *times,
                               number *restrict last_touch, byte *restrict classes, number *restrict reuse_times,
                               number *restrict victims) {
    number first_touch = held, end = held + count, head = 0;
    for (number at = 0; at < count; at++) {
        number slot = queue[first_touch + at], now = times[first_touch + at], earlier = last_touch[slot];
        last_touch[slot] = now;
        reuse_times[at] = now - earlier;
        victims[at] = EMPTY;
        if (earlier >= times[head]) {
            classes[at] = CONFLICT;
            continue;
        }
        classes[at] = earlier == NEVER ? COMPULSORY : CAPACITY;
        if (held < capacity) {
            held++;
            continue;
        }
        while (last_touch[queue[head]] != times[head]) head++;
        victims[at] = queue[head++];
    }
    for (number at = end - 1, kept = 0; kept < held; at--)
        if (last_touch[queue[at]] == times[at]) queue[end - ++kept] = queue[at];
    return held;
}
