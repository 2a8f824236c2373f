"""Several cores' caches, written for being obviously right. Every store asks every other cache for its line."""

from collections import Counter, defaultdict

from support.plain_cache import PlainLevel

COHERENCE = 3


class PlainCopy(PlainLevel):
    """One copy of a level. `peers` has all copies of that level."""

    def __init__(self, geometry, below, owner_of, peers):
        super().__init__(geometry, below, owner_of)
        self.peers, self.taken = peers, {}

    def holds(self, line):
        return line in self.home(line).lines

    def clean(self, line):
        if line in self.dirty:
            self.dirty.remove(line)
            self.write_back(line)

    def claim(self, line, store):
        for other in self.peers:
            if other is not self and other.holds(line):
                other.clean(line)
                other.home(line).remove(line)
                other.taken[line] = store
        if self.below:
            for part in self.below.lines(line * self.geometry.line, self.geometry.line):
                self.below.claim(part, store)

    def touch(self, line, address, site):
        if not self.holds(line):
            for other in self.peers:
                other.clean(line)
        super().touch(line, address, site)
        if self.taken.pop(line, None):
            victim, kind = self.log[-1][1]
            self.log[-1] = line, (victim, COHERENCE)
            self.by_cause[site, self.owner[line], kind] -= 1
            self.by_cause[site, self.owner[line], COHERENCE] += 1


def run_cores(accesses, geometries, owner_of=lambda address: 0):
    """`accesses` are (address, size, is_store, site, thread).

    Returns the copies of each level, and the first level's coherence misses by (site, thread, owner, the same three of
    the store that took the line, whether the sharing is true).
    """
    threads, levels = geometries[0].threads, []
    for geometry in reversed(geometries):
        cores, copies = geometry.cores or threads, []
        for first_thread in range(0, threads, cores):
            below = levels[0][first_thread // (levels[0][0].geometry.cores or threads)] if levels else None
            copies.append(PlainCopy(geometry, below, owner_of, copies))
        levels.insert(0, copies)

    sharing, line_bytes = Counter(), geometries[0].line
    unseen = defaultdict(set)  # by copy: the bytes that others have written since it last touched them
    for address, size, is_store, site, thread in accesses:
        own = levels[0][thread // (geometries[0].cores or threads)]
        for line in own.lines(address, size):
            touched = set(range(max(address, line * line_bytes), min(address + size, (line + 1) * line_bytes)))
            who = site, thread, owner_of(min(touched))
            if line in own.taken:
                sharing[*who, *own.taken[line], bool(touched & unseen[own])] += 1
            unseen[own] -= touched
            if is_store:
                own.claim(line, who)
                for other in levels[0]:
                    if other is not own and line in other.seen:
                        unseen[other] |= touched
            own.touch(line, min(touched), site)
            if is_store:
                own.dirty.add(line)
    return levels, sharing


def totals_of(copies):
    """Returns a level's touches, write-backs, misses by cause and evictions."""
    by_cause, evictions = (
        sum((getattr(copy, name) for copy in copies), Counter()) for name in ("by_cause", "evictions")
    )
    return sum(len(copy.log) for copy in copies), sum(copy.writebacks for copy in copies), by_cause, evictions
