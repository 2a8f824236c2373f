"""Tells where NumPy arrays lie in this process's memory and which overlap, and writes the spec that describes them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from layoutviz.errors import UsageError
from layoutviz.units import listed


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
    return f"{listed(names, len(names))} overlap in memory, so they are one object, called {names[0]}."


def spec_for_arrays(arrays: Mapping[str, NDArray[Any]], parameters: Mapping[str, int | float], code: str | None) -> str:
    """Returns the text of a spec with these arrays. The code comes first, so that its line numbers are its own."""
    tables = {"params": [f"{json.dumps(name)} = {value}" for name, value in parameters.items()], "arrays": []}
    for name, array in arrays.items():
        if not isinstance(array, np.ndarray) or not array.ndim or not array.size:
            raise UsageError(f"{name} must be a NumPy array with at least one axis and one element")
    sharing: dict[str, str] = {}
    for starts in overlapping_groups(arrays):
        host, *others = starts
        sharing |= {name: f", within = {json.dumps(host)}, offset = {starts[name]}" for name in others}
    for name, array in arrays.items():
        if array.dtype.names:
            tables[f"structs.{json.dumps(name + '_record')}"] = _fields(name, array.dtype)
        element = f"{name}_record" if array.dtype.names else array.dtype.name
        entry = f"type = {json.dumps(element)}, shape = {list(array.shape)}"
        if not array.flags.c_contiguous:
            entry += ', order = "F"' if array.flags.f_contiguous else f", strides = {list(array.strides)}"
        tables["arrays"].append(f"{json.dumps(name)} = {{ {entry}{sharing.get(name, '')} }}")
    kernel = [] if code is None else [f"kernel.code = {json.dumps(code, ensure_ascii=False)}"]
    return "\n".join(kernel + [line for table, lines in tables.items() for line in (f"[{table}]", *lines)])


def _fields(name: str, dtype: np.dtype[Any]) -> list[str]:
    """Returns the lines of the `[structs.…]` table for a structured dtype."""
    members = [(field, dtype[field]) for field in dtype.names or ()]
    aligned = np.dtype(members, align=True)
    if aligned != dtype or any(member.base.names for _, member in members):
        raise UsageError(f"the fields of {name} must be numbers, laid out as a C compiler would: use align=True")
    return [
        f'{json.dumps(field)} = {{ type = "{member.base.name}", shape = {list(member.shape)} }}'
        for field, member in members
    ]
