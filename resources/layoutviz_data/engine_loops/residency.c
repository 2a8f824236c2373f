#include "loops.h"

/* Both loops take the slot that each miss fills, and the slot of its victim. */

/* Notes the owner of each fill, and writes the owner that each victim had. */
void follow_owners(number misses, const number *fills, const number *victims, const number *owners,
                   int *restrict owner_of, int *restrict victim_owners) {
    for (number miss = 0; miss < misses; miss++) {
        victim_owners[miss] = owner_of[victims[miss]];
        owner_of[fills[miss]] = owners[miss];
    }
}

/* Keeps the bits of each line, and marks the misses whose victim is dirty and the writes whose line is absent.
   A write comes before the miss that has its time. */
void follow_writes(number misses, const number *fills, const number *victims, const number *miss_times, number writes,
                   const number *written, const number *write_times, byte *restrict resident, byte *restrict dirty,
                   byte *restrict evicts_dirty, byte *restrict is_absent) {
    for (number miss = 0, write = 0;; miss++) {
        for (; write < writes && (miss == misses || write_times[write] <= miss_times[miss]); write++) {
            is_absent[write] = !resident[written[write]];
            dirty[written[write]] = resident[written[write]];
        }
        if (miss == misses) return;
        evicts_dirty[miss] = dirty[victims[miss]];
        dirty[victims[miss]] = resident[victims[miss]] = 0;
        resident[fills[miss]] = 1;
    }
}
