#include "loops.h"

/* Finds the slot of each line, and gives new groups of lines the next slots, with blank records. `groups` lists those
   that have slots. `directory` is a hash table of their places in that list, with 2 to the `bits` entries, which is
   kept at most half full. Returns how many lines it has done: fewer than all if it needs a larger directory. */
number find_slots(number count, const number *lines, number bits, int *restrict directory, number *restrict groups,
                  number *restrict group_count, Record *restrict records, number *restrict slots) {
    word mask = (1ull << bits) - 1;
    for (number at = 0; at < count; at++) {
        number group = lines[at] >> GROUP_BITS;
        word entry = group * 0x9E3779B97F4A7C15ull >> (64 - bits);
        number place = directory[entry];
        while (__builtin_expect(place != EMPTY && groups[place] != group, 0)) {
            entry = (entry + 1) & mask;
            place = directory[entry];
        }
        if (__builtin_expect(place == EMPTY, 0)) {
            if (2 * *group_count > mask) return at;
            place = directory[entry] = (*group_count)++;
            groups[place] = group;
            for (number line = 0; line < GROUP_LINES; line++)
                records[place * GROUP_LINES + line] = (Record){NEVER, EMPTY, NOT_HELD};
        }
        slots[at] = place * GROUP_LINES + (lines[at] & (GROUP_LINES - 1));
    }
    return count;
}
