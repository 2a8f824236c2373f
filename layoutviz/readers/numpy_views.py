"""Where NumPy arrays lie in this process's memory, and which of them overlap there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray


def reach(shape: Sequence[int], strides: Sequence[int], itemsize: int) -> tuple[int, int]:
    """Returns the offsets of an array's lowest byte and of the end of its highest, from its first element."""
    lengths = [(extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)]
    return sum(length for length in lengths if length < 0), sum(length for length in lengths if length > 0) + itemsize


def overlapping_groups(arrays: Mapping[str, NDArray[Any]]) -> list[dict[str, int]]:
    """Groups the arrays whose stretches of memory overlap; interleaved views count, since they share cache lines.

    Each group has two or more names, the lowest first, with the bytes from that one's lowest byte to each one's.
    """
    spans = {}
    for name, array in arrays.items():
        if array.size:
            low, high = reach(array.shape, array.strides, array.itemsize)
            spans[name] = array.ctypes.data + low, array.ctypes.data + high
    groups: list[dict[str, int]] = []
    group_start = group_end = 0
    for name, (start, end) in sorted(spans.items(), key=lambda item: item[1][0]):
        if start >= group_end:
            groups.append({})
            group_start = start
        groups[-1][name] = start - group_start
        group_end = max(group_end, end)
    return [group for group in groups if len(group) > 1]


def one_object_note(names: Sequence[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last} overlap in memory, so they are one object, called {names[0]}."
