/* The engine's steps that are one-at-a-time by nature. `engine/loops.py` has the signature of each. */
#pragma once
typedef long long number;
typedef unsigned long long word;
typedef signed char byte;
#define INLINE static inline __attribute__((always_inline)) /* each loop is compiled by itself */

enum { EMPTY = -1, NEVER = -1, NOBODY = -2 }; /* as in `events.py` and `line_table.py` */
enum { COMPULSORY, CAPACITY, CONFLICT, COHERENCE, MISS_CLASSES };
enum { GROUP_BITS = 5, GROUP_LINES = 1 << GROUP_BITS }; /* as in `line_table.py` */

/* What a level remembers of a line; `RECORD` in `loops.py`. */
typedef struct {
    number last_touch;
    int node;      /* in the level's twin, or EMPTY */
    int residency; /* the bits RESIDENT and DIRTY, and above them the object whose access brought the line in */
} Record;
enum { RESIDENT = 1, DIRTY = 2, FLAG_BITS = 2, NOT_HELD = NOBODY * (1 << FLAG_BITS) };

/* What becomes of a miss; `OUTCOME` in `loops.py`. */
typedef struct {
    number reuse_time;
    int victim_owner;
    byte miss_class, evicts_dirty;
} Outcome;
