"""A level that has a copy for each core, or for each group of cores, and keeps the copies coherent.

- A store takes its line away from all other copies. One that is dirty is written back first. The store then *claims*
  the line at the levels below, which do the same.
- A load that misses makes another copy's dirty line be written back. That copy keeps the line, clean.
- A miss on a line that was taken away is a coherence miss. It is true sharing if another core has written one of the
  bytes that it asks for, since this core last touched that byte. So false sharing is what smaller lines would avoid.

`cores.c` does the work.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from enum import IntEnum

import numpy as np

from layoutviz.engine.loops import CALLBACK, NOTICE, OUTCOME, TAKING, WAY, WRITTEN, compiled_loop
from layoutviz.engine.machine.cache.line_table import DIRTY, GROUP_BITS, LineTable
from layoutviz.engine.machine.events import EMPTY, NOBODY, Claims, Detail, LevelEvents, Owners, Touches, Traffic
from layoutviz.engine.machine.indexing import masked_sets, set_of
from layoutviz.engine.machine.plugin_calls import SetPolicies
from layoutviz.engine.machine.policies import policy_of
from layoutviz.engine.numpy_helpers import Array, Bools, Ints, no_ints
from layoutviz.targets.model import CacheLevel

_POLICIES = ("lru", "fifo", "plru", "random")
_PLUGIN = len(_POLICIES)
_COPY_SHIFT = 55  # the table of lines has each copy's under numbers of their own, with the copy from this bit on
_LINE_MASK = (1 << _COPY_SHIFT) - 1
_NO_CLAIMS, _FIRST_STORES_CLAIM, _ALL_STORES_CLAIM = range(3)
_MOST_GRAINS = 128  # parts of a line whose writes are told apart; each is a byte, unless the line is longer
_TWIN_FIELDS = 5
_FROM_THE_START = Detail.CLASSES | Detail.OWNERS


class _Setting(IntEnum):
    """The fields of `Settings` in `cores.c`."""

    SETS, WAYS, LINE_BYTES, CORES, POLICY, CLAIMS, GRAIN_BITS, IS_ITS_TWIN = range(8)
    IS_FIRST, HAS_ADDRESSES, HAS_TWIN, TELLS_DEPTHS, TELLS_LOSSES, NOW = range(8, 14)


def _claims_for(level: CacheLevel, below: Sequence[CacheLevel]) -> int:
    """Says which stores the levels below must hear of.

    No other core holds a line that is dirty here. But it may hold a longer line below that includes this one.
    """
    with_copies = [lower for lower in below if lower.copies > 1]
    if not with_copies:
        return _NO_CLAIMS
    sizes = [level.line, *(lower.line for lower in with_copies)]
    return _FIRST_STORES_CLAIM if len(set(sizes)) == 1 else _ALL_STORES_CLAIM


class CoherentLevel:
    """The state of all copies of one level. It has the same two steps as a `SimulatedLevel`."""

    def __init__(self, geometry: CacheLevel, below: Sequence[CacheLevel], owners: Owners) -> None:
        self.geometry, self._owners = geometry, owners
        self.details = Detail.MISSES | Detail.THREADS
        self._settings = settings = np.zeros(len(_Setting), np.int64)
        settings[: _Setting.POLICY] = geometry.sets, geometry.ways, geometry.line, geometry.cores
        settings[_Setting.POLICY] = _PLUGIN if geometry.has_plugin_policy else _POLICIES.index(geometry.policy)
        self._plugin = SetPolicies(geometry) if geometry.has_plugin_policy else None
        settings[_Setting.CLAIMS] = _claims_for(geometry, below)
        settings[_Setting.GRAIN_BITS] = ((geometry.line - 1) // _MOST_GRAINS).bit_length()
        # A TLB loses no line to others, so if it is fully associative, its twin knows each victim without a search.
        settings[_Setting.IS_ITS_TWIN] = geometry.is_tlb and geometry.sets == 1 and geometry.policy == "lru"
        # Zeros take no memory until they are written, and most runs never fill a large cache.
        self._ways = np.zeros((geometry.copies, geometry.sets, geometry.ways), WAY)
        self._stamps = np.zeros(self._ways.shape, np.int64)
        self._set_states = np.zeros((geometry.copies, geometry.sets), np.int64)
        self._nodes = np.zeros((geometry.copies, geometry.lines, 3), np.int32)
        self._twins = np.zeros((geometry.copies, _TWIN_FIELDS), np.int64)
        self._twins[:, 0] = geometry.lines
        self._table, self._written = LineTable(), np.zeros(0, WRITTEN)
        self._next_group = no_ints()  # a ring through the groups of slots that have the same lines
        self._ring_of = no_ints()  # for each group, the first of its ring
        self._dirty_lines = no_ints()  # in each ring
        self._linked = 0  # groups
        self._first_groups: dict[int, int] = {}  # by the lines that they have

    def provide(self, details: Detail) -> None:
        """Makes the level work out those details from now on, besides those that it already does."""
        if self._settings[_Setting.NOW] and (missed := details & ~self.details & _FROM_THE_START):
            raise ValueError(f"{self.geometry.name} has already run without {missed}")
        self.details |= details
        if self._settings[_Setting.IS_ITS_TWIN]:
            self.details |= Detail.CLASSES
        if not self.geometry.is_tlb:  # the protocol needs each store, and its bytes
            self.details |= Detail.SOURCES | Detail.WRITE_BACKS

    def look_up(self, asked: Traffic) -> LevelEvents:
        """Runs the traffic through the copies. It leaves the owners and the columns of the misses to `follow`."""
        touches, claims, count = asked.touches, asked.claims, len(asked.touches)
        slots, write_slots, claim_slots = map(self._slots, (touches, asked.writes, claims.touches))
        self._link_new_groups()
        is_first = len(asked.ends) > 0
        if is_first and len(self._written) < self._table.size:
            self._lengthen_written()
        wanted = [detail in self.details for detail in (Detail.SOURCES, Detail.CLASSES, Detail.DEPTHS, Detail.LOSSES)]
        self._settings[_Setting.IS_FIRST : _Setting.NOW] = is_first, *wanted

        missed, victims, victim_addresses = (np.empty(count, np.int64) for _ in range(3))
        outcomes, takings = np.empty(count, OUTCOME), np.empty(count * is_first, TAKING)
        depths = np.empty(count if Detail.DEPTHS in self.details else 0, np.int32)
        # A line that is written back or lost was held at the start, or has come since.
        most_leaving = min(self._ways.size, self._table.size) + count + len(write_slots)
        write_backs, new_claims = np.empty(most_leaving, NOTICE), np.empty(count + len(claim_slots), NOTICE)
        losses = np.empty(most_leaving if Detail.LOSSES in self.details else 0, NOTICE)
        totals = np.zeros(5, np.int64)
        arguments = (
            *(self._settings, self._table.records, self._table.groups, self._next_group, self._ring_of),
            *(self._dirty_lines, self._written),
            *(self._ways, self._stamps, self._set_states, self._twins, self._nodes),
            *(count, slots, *masked_sets(_plain(touches.lines), self.geometry), asked.is_store),
            *map(_plain, (touches.address, asked.ends, touches.site, touches.thread)),
            *(write_slots, np.append(asked.write_times, EMPTY)),
            *(claim_slots, set_of(_plain(claims.touches.lines), self.geometry)),
            *(np.append(claims.times, EMPTY), _plain(claims.write_times)),
            *(missed, victims, victim_addresses, outcomes, depths, write_backs, new_claims, losses, takings, totals),
        )
        with self._plugin.answering() if self._plugin else nullcontext() as ask_plugin:
            compiled_loop("touch_copies")(*arguments, CALLBACK(ask_plugin) if ask_plugin else CALLBACK())
        misses = totals[0]
        events = LevelEvents(asked, missed=missed[:misses], victims=victims[:misses], outcomes=outcomes[:misses])
        events.depths, events.takings = depths, takings[: totals[4]]
        events.owners = victim_addresses[:misses]  # until `follow` has turned them into the victims' owners
        _fill_in_notices(events, write_backs[: totals[1]], new_claims[: totals[2]], losses[: totals[3]])
        return events

    def follow(self, events: LevelEvents) -> LevelEvents:
        """Fills in the other details of what `look_up` has returned."""
        events.take_misses()
        victim_addresses, events.owners = events.owners, no_ints()
        if Detail.OWNERS in self.details:
            events.owners = np.asarray(self._owners(events.misses.address), np.int64)
            events.victim_owners[:] = np.where(events.victims == EMPTY, NOBODY, self._owners(victim_addresses))
            events.taking_owners = np.asarray(self._owners(_plain(events.takings["address"])), np.int64)
        return events

    def _slots(self, touches: Touches) -> Ints:
        if not len(touches):
            return no_ints()
        keys, columns = np.empty(len(touches), np.int64), map(_plain, (touches.lines, touches.thread))
        highest_thread = compiled_loop("find_keys")(len(keys), *columns, self.geometry.cores, keys)
        if highest_thread >= self.geometry.threads:
            raise ValueError(f"{self.geometry.name} is for {self.geometry.threads} threads, but the stream has more")
        return self._table.slots(keys)

    def _link_new_groups(self) -> None:
        groups = self._table.groups
        if len(self._next_group) < len(groups):
            self._next_group = _lengthened(self._next_group, 2 * len(groups))
            self._ring_of = _lengthened(self._ring_of, 2 * len(groups))
            self._dirty_lines = _lengthened(self._dirty_lines, 2 * len(groups))
        ring, new_lines = self._next_group, groups[self._linked :] & (_LINE_MASK >> GROUP_BITS)
        for group, lines in enumerate(new_lines.tolist(), self._linked):
            first = self._ring_of[group] = self._first_groups.setdefault(lines, group)
            ring[group], ring[first] = ring[first], group
        self._linked = len(groups)

    def _lengthen_written(self) -> None:
        """Copies only the groups that several copies have. The others are all zeros, which take no memory."""
        old, self._written = self._written, np.zeros(len(self._table.records), WRITTEN)
        groups = np.arange(min(len(old) >> GROUP_BITS, self._linked))
        shared = groups[self._next_group[groups] != groups]
        words = WRITTEN.itemsize // 8 << GROUP_BITS  # of a group; copying those is far quicker than field by field
        self._written.view(np.int64).reshape(-1, words)[shared] = old.view(np.int64).reshape(-1, words)[shared]

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return sum(part.nbytes for part in (self._ways, self._stamps, self._nodes, self._table.records, self._written))

    def contents(self, sets: Ints, thread: int) -> tuple[Ints, Bools, Ints]:
        """Returns the columns of a `LevelContents`, for the copy that a thread uses."""
        ways, newness = (part[self.geometry.copy_of(thread), sets] for part in (self._ways, self._stamps))
        if policy_of(self.geometry).is_recency_order:
            order = np.argsort(-newness, axis=1, kind="stable")
            ways, newness = (np.take_along_axis(part, order, axis=1) for part in (ways, newness))
        is_held = newness > 0
        slots = ways["slot"][is_held]
        lines, is_dirty = np.full(ways.shape, EMPTY), np.zeros(ways.shape, bool)
        lines[is_held] = self._table.lines_at(slots) & _LINE_MASK
        is_dirty[is_held] = self._table.residency[slots] & DIRTY != 0
        if not policy_of(self.geometry).ages_from_fill:
            newness[is_held] = self._table.last_touch[slots]
        return lines, is_dirty, newness


def _plain(column: Array) -> Ints:
    return np.ascontiguousarray(column, np.int64)


def _lengthened(array: Ints, length: int) -> Ints:
    return np.append(array, np.zeros(length - len(array), np.int64))


def _fill_in_notices(events: LevelEvents, write_backs: Array, claims: Array, losses: Array) -> None:
    """Gives each notice the weight and the access of the touch, the write or the claim that has caused it."""
    if not (len(write_backs) or len(claims) or len(losses)):
        return
    asked = events.asked
    parts = asked.touches, asked.writes, asked.claims.touches
    causes = Touches.join([Touches(part.lines, part.weights, access=part.access) for part in parts])

    def as_touches(notices: Array) -> Touches:
        which = notices["cause"]
        access = causes.access.take(which) if len(causes.access) else causes.access
        return Touches(
            _plain(notices["line"]), causes.weights_at(which), access=access, thread=_plain(notices["thread"])
        )

    events.write_backs, events.write_back_times = as_touches(write_backs), _plain(write_backs["misses"])
    events.losses, events.loss_times = as_touches(losses), _plain(losses["misses"])
    events.claims = Claims(as_touches(claims), _plain(claims["misses"]), _plain(claims["write_backs"]))
