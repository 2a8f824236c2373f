#include "loops.h"

enum { GROUP_BITS = 5, GROUP_LINES = 1 << GROUP_BITS }; /* as in `line_table.py` */

/* Finds the slot of each line, and gives new groups of lines the next slots. `groups` lists those that have slots.
   `directory` is a hash table of their places in that list, with 2 to the `bits` entries, which is kept at most half
   full. Returns how many lines it has done: fewer than all if it needs a larger directory. */
number find_slots(number count, const number *lines, number bits, int *restrict directory, number *restrict groups,
                  number *restrict group_count, number *restrict slots) {
    word mask = (1ull << bits) - 1;
    for (number at = 0; at < count; at++) {
        number group = lines[at] >> GROUP_BITS;
        word entry = group * 0x9E3779B97F4A7C15ull >> (64 - bits);
        while (directory[entry] != EMPTY && groups[directory[entry]] != group) entry = (entry + 1) & mask;
        if (directory[entry] == EMPTY) {
            if (2 * *group_count > mask) return at;
            groups[*group_count] = group;
            directory[entry] = (*group_count)++;
        }
        slots[at] = (number)directory[entry] * GROUP_LINES + (lines[at] & (GROUP_LINES - 1));
    }
    return count;
}
