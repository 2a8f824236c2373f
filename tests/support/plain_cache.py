"""A cache simulator written for being obviously right: one touch at a time, in plain Python."""

from collections import Counter, OrderedDict


class LruSet:
    def __init__(self, ways, number, sets):
        self.ways, self.lines = ways, []

    def hit(self, line):
        self.lines.remove(line)
        self.lines.append(line)

    def fill(self, line):
        self.lines.append(line)
        return self.lines.pop(0) if len(self.lines) > self.ways else -1

    def remove(self, line):
        if line in self.lines:
            self.lines.remove(line)


class FifoSet(LruSet):
    def hit(self, line):
        pass


class RandomSet(FifoSet):
    def __init__(self, ways, number, sets):
        super().__init__(ways, number, sets)
        self.ticket, self.sets = number + 1 - sets, sets

    def choose(self):
        mixed = self.ticket * 0x9E3779B97F4A7C15 % 2**64
        return ((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93 % 2**64 >> 33) % self.ways

    def fill(self, line):
        self.ticket += self.sets
        if None in self.lines:
            self.lines[self.lines.index(None)] = line
            victim = -1
        elif len(self.lines) < self.ways:
            self.lines.append(line)
            victim = -1
        else:
            way = self.choose()
            victim, self.lines[way] = self.lines[way], line
        self.hit(line)
        return victim

    def remove(self, line):
        self.lines = [None if held == line else held for held in self.lines]


class PlruSet(RandomSet):
    def __init__(self, ways, number, sets):
        super().__init__(ways, number, sets)
        self.older_half_is_high = {}

    def walk(self, go_high):
        low, high = 0, self.ways
        while high - low > 1:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if go_high((low, high), middle) else (low, middle)
        return low

    def choose(self):
        return self.walk(lambda fork, middle: self.older_half_is_high.get(fork, False))

    def hit(self, line):
        way = self.lines.index(line)

        def point_away(fork, middle):
            self.older_half_is_high[fork] = way < middle
            return way >= middle

        self.walk(point_away)


class SrripSet(RandomSet):
    """Follows the steps in the paper: search for a 3 from way 0 on; if there is none, add 1 to all and search again."""

    def __init__(self, ways, number, sets):
        super().__init__(ways, number, sets)
        self.rrpv = {}

    def choose(self):
        while True:
            for way, line in enumerate(self.lines):
                if self.rrpv[line] == 3:
                    return way
            for line in self.lines:
                self.rrpv[line] += 1

    def hit(self, line):
        self.rrpv[line] = 0

    def fill(self, line):
        victim = super().fill(line)
        self.rrpv[line] = 2
        return victim


def plain_set_of(line, geometry):
    if geometry.set_index == "modulo" or geometry.sets == 1:
        return line % geometry.sets
    assert geometry.set_index == "xor"
    number = 0
    while line:
        line, digit = divmod(line, geometry.sets)
        number ^= digit
    return number


class PlainLevel:
    def __init__(self, geometry, below, owner_of):
        kind = {"lru": LruSet, "fifo": FifoSet, "random": RandomSet, "plru": PlruSet, "srrip": SrripSet}[
            geometry.policy
        ]
        self.geometry, self.below, self.owner_of = geometry, below, owner_of
        self.sets = [kind(geometry.ways, number, geometry.sets) for number in range(geometry.sets)]
        self.full, self.seen, self.dirty, self.owner = OrderedDict(), set(), set(), {}
        self.log = []  # per touch: (line, None) for a hit, else (line, (victim, class))
        self.writebacks, self.by_cause, self.evictions = 0, Counter(), Counter()

    def home(self, line):
        return self.sets[plain_set_of(line, self.geometry)]

    def lines(self, address, size):
        return range(address // self.geometry.line, (address + size - 1) // self.geometry.line + 1)

    def access(self, address, size, is_store, site):
        for line in self.lines(address, size):
            self.touch(line, max(address, line * self.geometry.line), site)
            if is_store:
                self.dirty.add(line)

    def touch(self, line, address, site):
        kind = 2 if line in self.full else 1 if line in self.seen else 0
        self.seen.add(line)
        self.full[line] = None
        self.full.move_to_end(line)
        if len(self.full) > self.geometry.lines:
            self.full.popitem(last=False)
        home = self.home(line)
        if line in home.lines:
            home.hit(line)
            self.log.append((line, None))
            return
        victim = home.fill(line)
        self.log.append((line, (victim, kind)))
        self.owner[line] = self.owner_of(address)
        self.by_cause[site, self.owner[line], kind] += 1
        if self.below and self.below.geometry.line % self.geometry.line == 0:
            self.below.access(address, 1, False, site)
        elif self.below:
            self.below.access(line * self.geometry.line, self.geometry.line, False, site)
        if victim >= 0:
            self.evictions[site, self.owner[line], self.owner[victim]] += 1
        if victim in self.dirty:
            self.dirty.remove(victim)
            self.write_back(victim)

    def write_back(self, line):
        self.writebacks += 1
        if below := self.below:
            for part in below.lines(line * self.geometry.line, self.geometry.line):
                if part in below.home(part).lines:
                    below.dirty.add(part)
                else:
                    below.write_back(part)


def run_plainly(accesses, geometries, owner_of=lambda address: 0):
    """`accesses` are (address, size, is_store, site). Returns the levels, first to last."""
    levels = []
    for geometry in reversed(geometries):
        levels.insert(0, PlainLevel(geometry, levels[0] if levels else None, owner_of))
    for access in accesses:
        levels[0].access(*access)
    return levels
