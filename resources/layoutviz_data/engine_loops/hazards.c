#include "loops.h"

enum { ALIAS_PERIOD = 4096, ALIAS_WINDOW = 16, WIDEST_PLAIN_ACCESS = 64 }; /* as in `aliasing.py` */
enum { BLOCK = 1024, NO_OVERLAP = -ALIAS_PERIOD };

/* Finds the loads, from number ALIAS_WINDOW on, whose low address bits overlap those of a recent store to other bytes.
   Writes the number of each and of that store, and returns how many there are. */
number find_aliased(number count, const number *addresses, const number *sizes, const byte *is_store,
                    number *restrict loads, number *restrict stores) {
    /* A block at a time is put into short numbers, of which the host compares many at once. */
    short low[BLOCK], stored[BLOCK], reach[BLOCK], nearest[BLOCK];
    number found = 0;
    for (number start = 0; start + ALIAS_WINDOW < count; start += BLOCK - ALIAS_WINDOW) {
        number length = count - start < BLOCK ? count - start : BLOCK;
#pragma clang loop vectorize_width(8) interleave_count(1)
        for (number at = 0; at < length; at++) {
            short size = sizes[start + at] <= WIDEST_PLAIN_ACCESS ? sizes[start + at] : NO_OVERLAP;
            low[at] = addresses[start + at];
            stored[at] = is_store[start + at] ? size : NO_OVERLAP;
            reach[at] = is_store[start + at] ? NO_OVERLAP : size - 1;
            nearest[at] = 0;
        }
        for (short back = ALIAS_WINDOW; back > 0; back--) {
#pragma clang loop vectorize_width(16) interleave_count(1)
            for (number at = ALIAS_WINDOW; at < BLOCK; at++) {
                short apart = (low[at] + reach[at] - low[at - back]) & (ALIAS_PERIOD - 1);
                short overlaps = (short)(apart - stored[at - back] - reach[at]) >> 15; /* all ones, or 0 */
                nearest[at] = (back & overlaps) | (nearest[at] & ~overlaps);
            }
        }
        for (number at = ALIAS_WINDOW; at < length; at++) {
            number load = start + at, store = load - nearest[at], apart = addresses[load] - addresses[store];
            if (apart > WIDEST_PLAIN_ACCESS || apart < -WIDEST_PLAIN_ACCESS) {
                loads[found] = load;
                stores[found++] = store;
            }
        }
    }
    return found;
}

typedef struct {
    number executions, bytes, straddles;
} SiteTotals;

/* Adds each access to the totals of its site. */
void add_up_sites(number count, const word *addresses, const word *sizes, const number *sites, word line,
                  SiteTotals *restrict totals) {
    int is_power_of_two = !(line & (line - 1));
    for (number at = 0; at < count; at++) {
        SiteTotals *site = &totals[sites[at]];
        site->executions++;
        site->bytes += sizes[at];
        word within = is_power_of_two ? addresses[at] & (line - 1) : addresses[at] % line;
        if (__builtin_expect(within + sizes[at] > line, 0))
            site->straddles += sizes[at] <= line && sizes[at] <= WIDEST_PLAIN_ACCESS;
    }
}
