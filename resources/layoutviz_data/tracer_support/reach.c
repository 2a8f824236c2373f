/* Picks the few accesses of a long log that tell a survey something new: those that reach further than their site has
   reached in their object, and those that lie in no one object. */
typedef unsigned long long word;

/* `tiers/compiled/reach.py` knows the sizes of these. */
struct visit { word start, end, low, high, at_low, at_high, count; }; /* of one site, to the object that it is in now */
struct reached { word site, start, low, high; };               /* what has been reported; one may displace another */
struct seen { word address, size_and_site; };                  /* an access that has been dealt with; the same */
enum { REACHED_BITS = 19, SEEN_BITS = 16 };

static word *report(struct visit *visit, word site, struct reached *table, word *chosen) {
    if (visit->start == visit->end) return chosen;
    struct reached *known = &table[(visit->start + (site << 40)) * 0x9E3779B97F4A7C15ull >> (64 - REACHED_BITS)];
    if (known->site != site || known->start != visit->start) *known = (struct reached){site, visit->start, -1, 0};
    if (visit->low < known->low) *chosen++ = visit->at_low, known->low = visit->low;
    if (visit->high > known->high) *chosen++ = visit->at_high, known->high = visit->high;
    return chosen;
}

/* Writes the numbers of those accesses to `chosen`, which has room for twice as many as there are, and returns how
   many it wrote. `edges` has the start and the end of each object, in order. `visits` must be zeros, and get
   the count of each site's accesses. */
word layoutviz_furthest(word count, const word *addresses, const word *sizes, const word *sites, word edge_count,
                        const word *edges, word site_count, struct visit *visits, struct reached *table,
                        struct seen *seen, word *chosen) {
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
    for (word site = 0; site < site_count; site++) next = report(&visits[site], site, table, next);
    return next - chosen;
}
