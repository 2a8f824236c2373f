#include "twin.h"

/* Takes a level's touches, by slot, and the writes from above, each of which comes before the touch with its time.
   It keeps each line's record, writes the outcome of each miss, and marks the writes whose line is absent.

   `missed` and `victims` come from the level's policy, and `owners` has an entry for each miss. If the twin is the
   level, those two are written here instead, and `owners` has one for each touch.
   `missed` and `write_times` end with a number that no touch has. Returns the number of misses. */
number follow_lines(number twin_is_the_level, number count, const number *slots, const byte *is_store,
                    const number *written, const number *write_times, byte *restrict is_absent,
                    Record *restrict records, Twin *restrict state, Node *restrict nodes, number no_victim,
                    const number *owners, number *restrict missed, number *restrict victims,
                    Outcome *restrict outcomes) {
    Twin twin = *state;
    number misses = 0, writes = 0;
    for (number at = 0;; at++) {
        for (; __builtin_expect(write_times[writes] == at, 0); writes++) {
            Record *target = &records[written[writes]];
            is_absent[writes] = !(target->residency & RESIDENT);
            target->residency |= (target->residency & RESIDENT) * DIRTY;
        }
        if (at == count) break;
        if (at + LOOK_AHEAD < count) __builtin_prefetch(&records[slots[at + LOOK_AHEAD]]);

        Record *record = &records[slots[at]];
        number earlier = record->last_touch, twins_victim = no_victim;
        int residency = record->residency, twin_misses = record->node == EMPTY;
        if (twin_misses)
            twins_victim = fill(&twin, nodes, records, slots[at], no_victim);
        else
            make_newest(&twin, nodes, record->node);

        if (twin_is_the_level ? twin_misses : missed[misses] == at) {
            if (twin_is_the_level) {
                missed[misses] = at;
                victims[misses] = twins_victim;
            }
            int evicted = records[victims[misses]].residency;
            records[victims[misses]].residency = NOT_HELD;
            residency = owners[twin_is_the_level ? at : misses] * (1 << FLAG_BITS) + RESIDENT;
            byte miss_class = twin_misses ? (earlier == NEVER ? COMPULSORY : CAPACITY) : CONFLICT;
            byte is_dirty = (evicted & DIRTY) != 0;
            outcomes[misses++] = (Outcome){twin.now - earlier, evicted >> FLAG_BITS, miss_class, is_dirty};
        }
        record->residency = residency | is_store[at] * DIRTY;
        record->last_touch = twin.now++;
    }
    *state = twin;
    return misses;
}

/* Writes the slots that the twin holds, the least recent first. */
void list_twin(const Twin *twin, const Node *nodes, number *restrict slots) {
    for (number at = 0, node = twin->oldest; at < twin->held; at++, node = nodes[node].newer)
        slots[at] = nodes[node].slot;
}
