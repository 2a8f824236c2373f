"""Writes the spec that describes NumPy arrays."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from layoutviz.errors import UsageError
from layoutviz.readers.numpy_views import overlapping_groups


def spec_for_arrays(arrays: Mapping[str, NDArray[Any]], parameters: Mapping[str, int | float], code: str | None) -> str:
    """The code comes first, so that its line numbers are its own."""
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
    members = [(field, dtype[field]) for field in dtype.names or ()]
    aligned = np.dtype(members, align=True)
    if aligned != dtype or any(member.base.names for _, member in members):
        raise UsageError(f"the fields of {name} must be numbers, laid out as a C compiler would: use align=True")
    return [
        f'{json.dumps(field)} = {{ type = "{member.base.name}", shape = {list(member.shape)} }}'
        for field, member in members
    ]
