/* One level with a copy for each group of cores; `coherent_level.py` has the protocol. */
#include "twin.h"

enum { LRU, FIFO, PLRU, RANDOM, PLUGIN };             /* as in `coherent_level.py`; so the next two lines */
enum { COPY_SHIFT = 55 - GROUP_BITS };                /* a group's number has its copy from this bit on */
enum { NO_CLAIMS, FIRST_STORES_CLAIM, ALL_STORES_CLAIM };
enum { TAKEN = 4, STALE = 8, WAY_SHIFT = 4 };         /* more bits of a record's `residency`, and above them its way */
enum { WAY_BITS = 24 };
enum { HIT, FILL, VICTIM, QUESTIONS };                /* for a plugin's policy, as in `plugin_calls.py` */
typedef number (*AskPlugin)(number question);
typedef unsigned __int128 __attribute__((aligned(8))) ByteMask; /* a bit for each byte of a line, or each few */

typedef struct {
    number sets, ways, line_bytes, cores, policy, claims, grain_bits, is_its_twin;
    number is_first, has_addresses, has_twin, tells_depths, tells_losses, now;
} Settings;

typedef struct {
    number slot;
    number address; /* that the fill asked for */
} Way;

/* What other cores have done to a line of the first level. */
typedef struct {
    ByteMask bytes; /* those that they have written since this core last touched them; if any, the line is STALE */
    number address; /* of the store that took the line */
    int site, thread;
} Written;

/* A write-back, a claim or a loss. Its cause is a touch, a write or a claim, numbered through in that order. */
typedef struct {
    number line, thread, cause, misses, write_backs;
} Notice;

typedef struct {
    number miss, is_true, address, site, thread;
} Taking;

typedef struct {
    number misses, write_backs, claims, losses, takings;
} Totals;

typedef struct {
    Settings is;
    Record *records;
    const number *groups;
    const number *next_group; /* links the groups that have the same lines in different copies into a ring */
    const number *ring_of;    /* each group's ring, by the number of its first group */
    number *dirty_lines;      /* in each ring, so that a load's miss need seldom look at other copies */
    number *stamps;           /* of each way: the time of its fill, or under LRU of its last touch; 0 while it is empty */
    Notice *write_backs, *claims, *losses;
    Totals made;
} Level;

INLINE number copy_at(const Level *level, number slot) { return level->groups[slot >> GROUP_BITS] >> COPY_SHIFT; }

INLINE number line_at(const Level *level, number slot) {
    return (level->groups[slot >> GROUP_BITS] & ((1ll << COPY_SHIFT) - 1)) << GROUP_BITS | (slot & (GROUP_LINES - 1));
}

/* Returns the slot of the same line in the next copy that may have seen it. */
INLINE number next_slot(const Level *level, number slot) {
    return level->next_group[slot >> GROUP_BITS] << GROUP_BITS | (slot & (GROUP_LINES - 1));
}

INLINE number *dirty_lines_near(const Level *level, number slot) {
    return &level->dirty_lines[level->ring_of[slot >> GROUP_BITS]];
}

INLINE Notice notice(const Level *level, number slot, number cause) {
    number thread = copy_at(level, slot) * level->is.cores;
    return (Notice){line_at(level, slot), thread, cause, level->made.misses, level->made.write_backs};
}

INLINE void write_back(Level *level, number slot, number cause) {
    level->write_backs[level->made.write_backs] = notice(level, slot, cause);
    level->made.write_backs++;
    *dirty_lines_near(level, slot) -= (level->records[slot].residency & DIRTY) != 0;
    level->records[slot].residency &= ~DIRTY;
}

INLINE void make_dirty(Level *level, number slot) {
    *dirty_lines_near(level, slot) += !(level->records[slot].residency & DIRTY);
    level->records[slot].residency |= DIRTY;
}

/* Takes a line away from a copy that holds it. */
INLINE void take(Level *level, number slot, number set, number cause) {
    Record *record = &level->records[slot];
    if (record->residency & DIRTY) write_back(level, slot, cause);
    if (level->is.tells_losses) level->losses[level->made.losses++] = notice(level, slot, cause);
    number first_way = (copy_at(level, slot) * level->is.sets + set) * level->is.ways;
    level->stamps[first_way + (record->residency >> WAY_SHIFT)] = 0;
    record->residency = (record->residency & STALE) | TAKEN;
}

INLINE ByteMask bytes_between(const Level *level, number slot, number address, number end) {
    number start = line_at(level, slot) * level->is.line_bytes;
    number last = end - start < level->is.line_bytes ? end - start - 1 : level->is.line_bytes - 1;
    return ((ByteMask)2 << (last >> level->is.grain_bits)) - ((ByteMask)1 << ((address - start) >> level->is.grain_bits));
}

/* Makes the forks of a PLRU tree on the path to a way point away from it. */
INLINE number turned_away(word forks, number way, number ways) {
    for (number low = 0, high = ways; high - low > 1;) {
        number middle = (low + high + 1) / 2;
        word fork = 1ull << (middle - 1);
        forks = way < middle ? forks | fork : forks & ~fork;
        *(way < middle ? &high : &low) = middle;
    }
    return forks;
}

/* Tells a plugin's policy of a hit or a fill, or asks it for a victim. `own_set` counts through all copies. */
INLINE number ask(AskPlugin plugin, const Settings *is, number own_set, number way, number question) {
    word answer = plugin((own_set * is->ways + way) * QUESTIONS + question);
    return answer < is->ways ? answer : 0; /* a callback that is interrupted leaves its answer undefined */
}

/* Returns the way to fill, as `policies.py` would. `state` is the set's tree of bits, or its number of fills. */
INLINE number way_to_fill(const Settings *is, const number *stamps, number set, number *state) {
    word first = -1; /* a stamp with its way, so that one comparison finds both */
    for (number way = 0; way < is->ways; way++) {
        word next = (word)stamps[way] << WAY_BITS | way;
        first = next < first ? next : first;
    }
    number oldest = first & ((1 << WAY_BITS) - 1), least = first >> WAY_BITS;
    if (is->policy == RANDOM) {
        word mixed = ((*state)++ * is->sets + set + 1) * 0x9E3779B97F4A7C15ull;
        return least ? ((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93ull >> 33) % is->ways : oldest;
    }
    if (is->policy != PLRU || !least) return oldest;
    number low = 0;
    for (number high = is->ways; high - low > 1;) {
        number middle = (low + high + 1) / 2;
        *((word)*state >> (middle - 1) & 1 ? &low : &high) = middle;
    }
    return low;
}

INLINE number depth_of(const Level *level, const Way *ways, const number *stamps, number last_touch) {
    number depth = 0;
    for (number way = 0; way < level->is.ways; way++)
        depth += stamps[way] && level->records[ways[way].slot].last_touch >= last_touch;
    return depth;
}

/* Does the touches from `at` on for as long as they are hits that concern no other copy, and returns where that ends.
   Most touches are such, and this loop takes half the time of the general one. It is for a level under LRU. */
INLINE number plain_hits(const Level *level, Twin *twins, Node *all_nodes, number at, number count,
                         const number *slots, const number *sets, number set_mask, const byte *is_store, number now) {
    number capacity = twins[0].capacity;
    for (; at < count; at++) {
        number slot = slots[at], group = slot >> GROUP_BITS;
        Record *record = &level->records[slot];
        int residency = record->residency, is_own = (residency & DIRTY) != 0 & level->next_group[group] == group;
        int twin_misses = level->is.has_twin & record->node == EMPTY, stores = level->is.is_first && is_store[at];
        if ((residency & (RESIDENT | STALE)) != RESIDENT | twin_misses | stores > is_own) break;
        number copy = copy_at(level, slot), first_way = (copy * level->is.sets + (sets[at] & set_mask)) * level->is.ways;
        if (level->is.has_twin) make_newest(&twins[copy], all_nodes + copy * capacity, record->node);
        level->stamps[first_way + (residency >> WAY_SHIFT)] = record->last_touch = ++now;
    }
    return at;
}

/* Takes the touches of all copies by slot, and between them the writes and the claims from above. `write_times` and
   `claim_times` end with a number that no touch has. Only the first level has stores, `ends`, `sites` and `written`. */
void touch_copies(Settings *restrict settings, Record *restrict records, const number *groups, const number *next_group,
                  const number *ring_of, number *restrict dirty_lines, Written *restrict written, Way *restrict all_ways,
                  number *restrict all_stamps, number *restrict set_states, Twin *restrict twins,
                  Node *restrict all_nodes,
                  number count, const number *slots, const number *sets, number set_mask, const byte *is_store,
                  const number *addresses, const number *ends, const number *sites, const number *threads,
                  const number *write_slots, const number *write_times, const number *claim_slots,
                  const number *claim_sets, const number *claim_times, const number *writes_before_claim,
                  number *restrict missed, number *restrict victims, number *restrict victim_addresses,
                  Outcome *restrict outcomes, int *restrict depths, Notice *restrict write_backs,
                  Notice *restrict claims, Notice *restrict losses, Taking *restrict takings, Totals *restrict totals,
                  AskPlugin plugin) {
    Level level = {*settings, records, groups, next_group, ring_of, dirty_lines, all_stamps, write_backs, claims, losses};
    const Settings *is = &level.is;
    number writes = 0, claimed = 0, write_count = 0, now = is->now;
    int has_plain_hits = is->policy == LRU && !is->tells_depths && is->claims != ALL_STORES_CLAIM;
    while (write_times[write_count] != EMPTY) write_count++;

    for (number at = 0;; at++) {
        if (has_plain_hits) {
            word until = count; /* EMPTY counts as the latest of times */
            until = write_times[writes] < until ? write_times[writes] : until;
            until = claim_times[claimed] < until ? claim_times[claimed] : until;
            number hits = plain_hits(&level, twins, all_nodes, at, until, slots, sets, set_mask, is_store, now) - at;
            at += hits;
            now += hits;
        }
        while (!is->is_first) {
            if (claim_times[claimed] == at && writes_before_claim[claimed] == writes) {
                number slot = claim_slots[claimed], cause = count + write_count + claimed;
                for (number other = next_slot(&level, slot); other != slot; other = next_slot(&level, other))
                    if (records[other].residency & RESIDENT) take(&level, other, claim_sets[claimed], cause);
                if (is->claims) claims[level.made.claims++] = notice(&level, slot, cause);
                claimed++;
            } else if (write_times[writes] == at) {
                number slot = write_slots[writes];
                if (records[slot].residency & RESIDENT)
                    make_dirty(&level, slot);
                else
                    write_back(&level, slot, count + writes);
                writes++;
            } else {
                break;
            }
        }
        if (at == count) break;
        if (at + LOOK_AHEAD < count) __builtin_prefetch(&records[slots[at + LOOK_AHEAD]]);

        number slot = slots[at], copy = copy_at(&level, slot), set = sets[at] & set_mask;
        Record *record = &records[slot];
        number earlier = record->last_touch;
        int residency = earlier == NEVER ? 0 : record->residency, stores = is->is_first && is_store[at];
        now++;

        /* What it does to the other copies. */
        if (stores) {
            ByteMask stored = bytes_between(&level, slot, addresses[at], ends[at]);
            for (number other = next_slot(&level, slot); other != slot; other = next_slot(&level, other)) {
                if (records[other].last_touch == NEVER) continue;
                written[other].bytes |= stored;
                records[other].residency |= STALE;
                if (!(records[other].residency & RESIDENT)) continue;
                take(&level, other, set, at);
                written[other].address = addresses[at];
                written[other].site = sites[at];
                written[other].thread = threads[at];
            }
            if (is->claims == ALL_STORES_CLAIM || (is->claims && !(residency & DIRTY) && next_slot(&level, slot) != slot))
                claims[level.made.claims++] = notice(&level, slot, at);
        } else if (!(residency & RESIDENT) && *dirty_lines_near(&level, slot)) {
            for (number other = next_slot(&level, slot); other != slot; other = next_slot(&level, other))
                if (records[other].residency & DIRTY) write_back(&level, other, at);
        }
        if (__builtin_expect(residency & STALE, 0)) {
            Written *by_others = &written[slot];
            ByteMask touched = bytes_between(&level, slot, addresses[at], ends[at]);
            if (residency & TAKEN)
                takings[level.made.takings++] = (Taking){level.made.misses, (by_others->bytes & touched) != 0,
                                                         by_others->address, by_others->site, by_others->thread};
            by_others->bytes &= ~touched;
            residency &= by_others->bytes ? ~0 : ~STALE;
        }

        /* What it does to its own. */
        Node *nodes = all_nodes + copy * twins[copy].capacity;
        int twin_misses = record->node == EMPTY;
        number twins_victim = EMPTY;
        if (is->has_twin && twin_misses)
            twins_victim = fill(&twins[copy], nodes, records, slot, EMPTY);
        else if (is->has_twin)
            make_newest(&twins[copy], nodes, record->node);

        number own_set = copy * is->sets + set, way = residency >> WAY_SHIFT;
        Way *ways = all_ways + own_set * is->ways;
        number *stamps = all_stamps + own_set * is->ways;
        if (residency & RESIDENT) {
            if (is->tells_depths) depths[at] = depth_of(&level, ways, stamps, earlier);
            if (is->policy == LRU) stamps[way] = now;
            if (is->policy == PLUGIN) ask(plugin, is, own_set, way, HIT);
        } else {
            if (is->is_its_twin && twins_victim != EMPTY)
                way = records[twins_victim].residency >> WAY_SHIFT;
            else
                way = way_to_fill(is, stamps, set, &set_states[own_set]);
            if (is->policy == PLUGIN) {
                if (stamps[way]) way = ask(plugin, is, own_set, 0, VICTIM); /* no way is empty */
                ask(plugin, is, own_set, way, FILL);
            }
            number miss = level.made.misses++, victim = ways[way].slot;
            byte miss_class = residency & TAKEN ? COHERENCE : earlier == NEVER ? COMPULSORY : twin_misses ? CAPACITY : CONFLICT;
            byte is_dirty = stamps[way] && records[victim].residency & DIRTY;
            missed[miss] = at;
            victims[miss] = stamps[way] ? line_at(&level, victim) : EMPTY;
            victim_addresses[miss] = ways[way].address;
            outcomes[miss] = (Outcome){now - earlier, NOBODY, miss_class, is_dirty};
            if (is_dirty) write_back(&level, victim, at);
            if (stamps[way]) records[victim].residency &= STALE;
            if (is->tells_depths) depths[at] = 0;
            ways[way] = (Way){slot, is->has_addresses ? addresses[at] : 0};
            stamps[way] = now;
            residency = way << WAY_SHIFT | (residency & STALE) | RESIDENT;
        }
        if (is->policy == PLRU) set_states[own_set] = turned_away(set_states[own_set], way, is->ways);
        record->residency = residency;
        record->last_touch = now;
        if (stores) make_dirty(&level, slot);
    }
    settings->now = now;
    *totals = level.made;
}

/* Writes the number under which each touch's copy keeps its line. Returns the highest thread. */
number find_keys(number count, const number *lines, const number *threads, number cores, number *restrict keys) {
    number highest = 0, line_mask = (1ll << (COPY_SHIFT + GROUP_BITS)) - 1;
    for (number at = 0; at < count; at++) {
        number copy = cores == 1 ? threads[at] : (unsigned)threads[at] / (unsigned)cores;
        keys[at] = copy << (COPY_SHIFT + GROUP_BITS) | (lines[at] & line_mask);
        highest = threads[at] > highest ? threads[at] : highest;
    }
    return highest;
}

/* The coherence misses of one access and thread, on lines that one other access and thread took. */
typedef struct {
    word key[3]; /* as `sharing.py` unpacks it */
    number misses, address, by_address, low, high;
} Sharing;

/* Adds each taking to its entry in a hash table, as `tally_causes` does. All columns but `by_owners` are by miss. */
number tally_sharing(number count, const Taking *takings, const number *by_owners, const number *sites,
                     const number *threads, const number *owners, const number *addresses, const number *weights,
                     number weight_step, number bits, Sharing *restrict table, number *restrict taken) {
    word mask = (1ull << bits) - 1;
    for (number at = 0; at < count; at++) {
        const Taking *by = &takings[at];
        number address = addresses[by->miss];
        word missing = sites[by->miss] << 16 | threads[by->miss], taking = (by->site << 16 | by->thread) << 1 | by->is_true;
        word objects = (word)(owners[by->miss] + 1) << 32 | (by_owners[at] + 1);
        word mixed = (missing * 0xD6E8FEB86659FD93ull + objects) * 0xD6E8FEB86659FD93ull + taking;
        word place = mixed * 0x9E3779B97F4A7C15ull >> (64 - bits);
        Sharing *entry = &table[place];
        while (entry->misses && (entry->key[0] != missing || entry->key[1] != taking || entry->key[2] != objects))
            entry = &table[++place & mask];
        if (!entry->misses) {
            if (2 * *taken > mask) return at;
            *entry = (Sharing){{missing, taking, objects}, 0, address, by->address, address, address};
            ++*taken;
        }
        entry->misses += weights[by->miss * weight_step];
        entry->low = address < entry->low ? address : entry->low;
        entry->high = address > entry->high ? address : entry->high;
    }
    return count;
}
