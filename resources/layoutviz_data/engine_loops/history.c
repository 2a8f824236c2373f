#include "loops.h"

enum { LOOK_AHEAD = 16 }; /* touches; records are fetched this early, since they seldom fit the host's cache */

/* A fully associative LRU cache, as a list of `held` nodes. Its two ends have no valid link outwards. */
typedef struct {
    number capacity, held, oldest, newest, now;
} Twin;
typedef struct {
    int slot, older, newer;
} Node;

static inline void append(Twin *twin, Node *nodes, number node) {
    nodes[twin->newest].newer = node;
    nodes[node].older = twin->newest;
    twin->newest = node;
}

static inline void make_newest(Twin *twin, Node *nodes, number node) {
    if (node == twin->newest) return;
    number older = nodes[node].older, newer = nodes[node].newer;
    if (node == twin->oldest) {
        twin->oldest = newer;
    } else {
        nodes[older].newer = newer;
        nodes[newer].older = older;
    }
    append(twin, nodes, node);
}

/* Brings a line into the twin. Returns the slot of the line that goes, or `no_victim`. */
static inline number fill(Twin *twin, Node *nodes, Record *records, number slot, number no_victim) {
    number victim = no_victim;
    if (twin->held < twin->capacity) {
        append(twin, nodes, twin->held++);
    } else {
        victim = nodes[twin->oldest].slot;
        make_newest(twin, nodes, twin->oldest);
        records[victim].node = EMPTY;
    }
    nodes[twin->newest].slot = slot;
    records[slot].node = twin->newest;
    return victim;
}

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
