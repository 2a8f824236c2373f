#pragma once
#include "loops.h"

enum { LOOK_AHEAD = 16 }; /* touches; records are fetched this early, since they seldom fit the host's cache */

/* A fully associative LRU cache, as a list of `held` nodes. Its two ends have no valid link outwards. */
typedef struct {
    number capacity, held, oldest, newest, now;
} Twin;
typedef struct {
    int slot, older, newer;
} Node;

INLINE void append(Twin *twin, Node *nodes, number node) {
    nodes[twin->newest].newer = node;
    nodes[node].older = twin->newest;
    twin->newest = node;
}

INLINE void make_newest(Twin *twin, Node *nodes, number node) {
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
INLINE number fill(Twin *twin, Node *nodes, Record *records, number slot, number no_victim) {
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
