#include "loops.h"

enum { TABLE_BITS = 10, MOST_VISITS = 512, MOST_SETS = 256 };

/* The touches of one line within a stretch. */
typedef struct {
    word line;
    int last[2]; /* load and store */
} Visit;

/* Marks the accesses that must stay; `revisits.py` says which. Lines have 2 to the `line_bits` bytes. Lines that share
   a set must have the same bits under `set_mask`, which is less than MOST_SETS. `stays` comes as all zeros. */
void mark_first_and_last(number count, const word *addresses, const word *sizes, const byte *is_store,
                         number line_bits, word set_mask, number ways, byte *restrict stays) {
    Visit table[1 << TABLE_BITS], *visits[MOST_VISITS];
    int lines_in_set[MOST_SETS] = {0};
    for (number entry = 0; entry < 1 << TABLE_BITS; entry++) table[entry].line = EMPTY;

    for (number at = 0; at < count;) {
        number visit_count = 0, first_in_a_row = at;
        for (word previous = EMPTY; at < count; at++) {
            word line = addresses[at] >> line_bits;
            if ((addresses[at] + sizes[at] - 1) >> line_bits != line) { /* it stays, between two stretches */
                stays[at++] = 1;
                break;
            }
            Visit *visit = &table[line * 0x9E3779B97F4A7C15ull >> (64 - TABLE_BITS)];
            if (visit->line != line) {
                if (lines_in_set[line & set_mask] == ways || visit_count == MOST_VISITS) break;
                lines_in_set[line & set_mask]++;
                if (visit->line == EMPTY)
                    visits[visit_count++] = visit;
                else /* another line loses its entry, and will count as a new one */
                    stays[visit->last[0]] = stays[visit->last[1]] = 1;
                *visit = (Visit){line, {at, at}};
                stays[at] = 1;
            }
            /* Of touches in a row, the first can stand for the loads. */
            first_in_a_row = line == previous ? first_in_a_row : at;
            visit->last[is_store[at]] = first_in_a_row + ((at - first_in_a_row) & -is_store[at]);
            previous = line;
        }
        for (number each = 0; each < visit_count; each++) {
            stays[visits[each]->last[0]] = stays[visits[each]->last[1]] = 1;
            visits[each]->line = EMPTY;
        }
        for (number set = 0; set <= set_mask; set++) lines_in_set[set] = 0;
    }
}
