"""Where an address goes in a cache: its line, its set and its tag."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import gcd

import numpy as np

from layoutviz.engine.loops import compiled_loop
from layoutviz.engine.machine.plugin_calls import sets_by_plugin
from layoutviz.engine.numpy_helpers import IntOrInts, Ints, ramps, remainder
from layoutviz.engine.streams.chunk import CHUNK_ACCESSES
from layoutviz.targets.model import CacheLevel
from layoutviz.targets.plugin_code import KnownSets

_MOST_TOUCHES = 4 * CHUNK_ACCESSES
_ROUNDS_OF_A_WALK, _LONGEST_WALK = 8, 1 << 16  # steps for each set, and in all


def set_of(lines: IntOrInts, level: CacheLevel) -> IntOrInts:
    """Returns the set in which the level keeps a line, or each line of an array, by the level's set index.

    A line's number is its address divided by `level.line`. Use this in place of `line % level.sets`.
    """
    if level.is_modular:
        return remainder(lines, level.sets)
    if isinstance(lines, int):
        return int(sets_by_plugin(np.array([lines]), level)[0])
    return sets_by_plugin(np.asarray(lines), level)


def sets_reached(level: CacheLevel, stride: int) -> int:
    """Returns how many of the level's sets a long walk visits, with steps of so many bytes.

    Under a plugin's set index that may depend on where the walk starts. It is then counted from address 0.
    """
    if level.is_modular:
        way_bytes = level.sets * level.line
        return min(way_bytes // gcd(abs(stride), way_bytes), level.sets)
    steps = np.arange(min(_ROUNDS_OF_A_WALK * level.sets, _LONGEST_WALK))
    return len(np.unique(set_of(line_of(steps * abs(stride), level.line), level)))


def with_known_sets(level: CacheLevel, lines: Ints) -> CacheLevel:
    """Returns the level in a form whose `set_of` knows just those lines, and works in a process without plugins."""
    if level.is_modular:
        return level
    lines = np.unique(lines)
    set_by_line = dict(zip(lines.tolist(), set_of(lines, level).tolist(), strict=True))
    return replace(level, set_index_code=KnownSets(set_by_line))


def masked_sets(lines: Ints, level: CacheLevel) -> tuple[Ints, int]:
    """Returns numbers and a mask that together give `set_of`. The lines themselves usually serve, which saves work."""
    if level.is_modular and level.sets.bit_count() == 1:
        return lines, level.sets - 1
    return set_of(lines, level), -1


def tag_of(line: int, level: CacheLevel) -> int:
    """Returns what tells the line from the others of its set. Under a plugin's set index only all of it is sure to."""
    return line // level.sets if level.is_modular else line


def line_of(addresses: Ints, line_bytes: int) -> Ints:
    """Returns the line of each address. Addresses count as unsigned."""
    unsigned = addresses.view(np.uint64)
    if line_bytes.bit_count() == 1:
        return (unsigned >> np.uint64(line_bytes.bit_length() - 1)).view(np.int64)
    return (unsigned // np.uint64(line_bytes)).view(np.int64)


def lines_spanned(addresses: Ints, sizes: Ints | int, line_bytes: int) -> tuple[Ints, Ints]:
    """Returns the first line of each access, and the number of lines that it touches."""
    first = line_of(addresses, line_bytes)
    return first, line_of(addresses + (sizes - 1), line_bytes) - first + 1


def _first_lines(addresses: Ints, sizes: Ints, line_bytes: int) -> tuple[Ints, bool]:
    """Returns the first line of each access, and whether any touches a second."""
    if line_bytes.bit_count() != 1:
        lines, counts = lines_spanned(addresses, sizes, line_bytes)
        return lines, bool((counts > 1).any())
    lines = np.empty(len(addresses), np.int64)
    columns = np.ascontiguousarray(addresses, np.int64), np.ascontiguousarray(sizes, np.int64)
    return lines, bool(compiled_loop("find_lines")(len(lines), *columns, line_bytes.bit_length() - 1, lines))


def split_into_lines(addresses: Ints, sizes: Ints, line_bytes: int) -> Iterator[tuple[Ints, Ints | slice]]:
    """Yields the lines that the accesses touch, in pieces of bounded length, and the access behind each.

    Where every access keeps to one line, the accesses are given as a slice of them all.
    """
    first, has_straddlers = _first_lines(addresses, sizes, line_bytes)
    if not has_straddlers:
        yield first, slice(None)
        return
    counts = lines_spanned(addresses, sizes, line_bytes)[1]
    ends = np.cumsum(counts)
    for start in range(0, int(ends[-1]), _MOST_TOUCHES):  # one `memset` can touch millions of lines
        low, high = np.searchsorted(ends, [start, start + _MOST_TOUCHES], side="right")
        part = np.arange(low, min(high + 1, len(ends)))
        begins = ends[part] - counts[part]
        taken = np.minimum(ends[part], start + _MOST_TOUCHES) - np.maximum(begins, start)
        accesses = np.repeat(part, taken)
        yield first[accesses] + ramps(taken) + np.repeat(np.maximum(start - begins, 0), taken), accesses
