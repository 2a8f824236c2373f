/* Picks the few accesses of a long log that tell a survey something new: those that reach further than their site has
   reached in their object, and those that lie in no one object. */
typedef unsigned long long word;

/* `tiers/compiled/reach.py` knows the sizes of these. */
struct visit { word start, end, low, high, at_low, at_high, count; }; /* of one site, to the object that it is in now */
struct reached { word site, start, low, high; };               /* what has been reported; one may displace another */
struct seen { word address, size_and_site; };                  /* an access that has been dealt with; the same */
struct known { word low, fits, count, widest, start; };        /* `Known` in `state/run_state.py` */
enum { REACHED_BITS = 19, SEEN_BITS = 16 };

static struct reached *entry_for(struct visit *visit, word site, struct reached *table) {
    return &table[(visit->start + (site << 40)) * 0x9E3779B97F4A7C15ull >> (64 - REACHED_BITS)];
}

/* Lets compiled code leave out the site's accesses within what it has reached of the object that it is in now, unless
   another object has served it better. */
static void make_known(struct visit *visit, struct reached *reached, struct known *known, word left_out) {
    if (visit->start == visit->end || (visit->start != known->start && left_out >= visit->count)) return;
    word span = reached->high - reached->low;
    known->start = visit->start, known->low = reached->low;
    known->fits = known->widest && span >= known->widest ? span - known->widest + 1 : 0;
}

static word *report(struct visit *visit, word site, struct reached *table, word *chosen) {
    if (visit->start == visit->end) return chosen;
    struct reached *known = entry_for(visit, site, table);
    if (known->site != site || known->start != visit->start) *known = (struct reached){site, visit->start, -1, 0};
    if (visit->low < known->low) *chosen++ = visit->at_low, known->low = visit->low;
    if (visit->high > known->high) *chosen++ = visit->at_high, known->high = visit->high;
    return chosen;
}

/* Writes the numbers of those accesses to `chosen`, which has room for twice as many as there are, and returns how
   many it wrote. `edges` has the start and the end of each object, in order. `visits` must be zeros, and get
   the count of each site's accesses in the log. `counts` has those that were left out too; with it, `shared` is updated. */
word layoutviz_furthest(word count, const word *addresses, const word *sizes, const word *sites, word edge_count,
                        const word *edges, word site_count, struct visit *visits, struct reached *table,
                        struct seen *seen, word *chosen, const word *counts, struct known *shared) {
    word *next = chosen;
    for (word at = 0; at < count; at++) {
        word address = addresses[at], end = address + sizes[at];
        struct visit *visit = &visits[sites[at]];
        visit->count++;
        if (address < visit->start || end > visit->end || end <= address) {
            word size_and_site = sizes[at] << 32 | sites[at];
            struct seen *known = &seen[(address + (sites[at] << 20)) * 0x9E3779B97F4A7C15ull >> (64 - SEEN_BITS)];
            if (known->address == address && known->size_and_site == size_and_site && sizes[at] - 1 < 1u << 31) continue;
            *known = (struct seen){address, size_and_site};
            word first = 0;
            for (word left = edge_count / 2; left > 1; left -= left / 2)
                first = edges[2 * (first + left / 2)] <= address ? first + left / 2 : first;
            if (!edge_count || address < edges[2 * first] || end > edges[2 * first + 1] || end <= address) {
                *next++ = at;
                continue;
            }
            next = report(visit, sites[at], table, next);
            *visit = (struct visit){edges[2 * first], edges[2 * first + 1], address, end, at, at, visit->count};
        }
        if (address < visit->low) visit->low = address, visit->at_low = at;
        if (end > visit->high) visit->high = end, visit->at_high = at;
    }
    for (word site = 0; site < site_count; site++) {
        struct visit *visit = &visits[site];
        next = report(visit, site, table, next);
        if (counts) make_known(visit, entry_for(visit, site, table), &shared[site], counts[site] - visit->count);
    }
    return next - chosen;
}
