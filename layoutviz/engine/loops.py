"""The engine's few compiled loops over NumPy arrays, for steps that are one-at-a-time by nature.

Their C source is in `layoutviz_data/engine_loops`, and is shipped as LLVM IR. They check no bounds, and release
Python's lock while they run.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_int64, c_void_p
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from layoutviz.llvm.jit import MachineCode

# The structures of the C source.
RECORD = np.dtype([("last_touch", "i8"), ("node", "i4"), ("residency", "i4")])
OUTCOME = np.dtype([("reuse_time", "i8"), ("victim_owner", "i4"), ("class", "i1"), ("evicts_dirty", "?")], align=True)
CAUSE = np.dtype(
    [("site", "i8"), ("owner", "i4"), ("victim", "i4")]
    + [(name, "i8") for name in ("compulsory", "capacity", "conflict", "coherence")]
)
WAY = np.dtype([("slot", "i8"), ("address", "i8")])
WRITTEN = np.dtype([("bytes", "u8", 2), ("address", "i8"), ("site", "i4"), ("thread", "i4")])
NOTICE = np.dtype([(name, "i8") for name in ("line", "thread", "cause", "misses", "write_backs")])
TAKING = np.dtype([(name, "i8") for name in ("miss", "is_true", "address", "site", "thread")])
SHARING = np.dtype([("key", "i8", 3), *((name, "i8") for name in ("misses", "address", "by_address", "low", "high"))])
CALLBACK = CFUNCTYPE(c_int64, c_int64)  # `AskPlugin` in `cores.c`


class _ArrayOf:
    """An argument type for `ctypes`. NumPy's `ndpointer` does the same, but takes longer than a short loop does."""

    def __init__(self, element: DTypeLike) -> None:
        self._element = np.dtype(element)

    def from_param(self, array: NDArray[Any]) -> c_void_p:
        if array.dtype != self._element or not array.flags.c_contiguous:
            raise TypeError(f"it needs an array of {self._element} with no gaps")
        return c_void_p(array.ctypes.data)


_NUMBER = c_int64
_INTS, _INTS_32, _INTS_8, _BOOLS = map(_ArrayOf, (np.int64, np.int32, np.int8, np.bool_))
_RECORDS, _OUTCOMES, _CAUSES = map(_ArrayOf, (RECORD, OUTCOME, CAUSE))
_WAYS, _WRITTEN, _NOTICES, _TAKINGS, _SHARINGS = map(_ArrayOf, (WAY, WRITTEN, NOTICE, TAKING, SHARING))
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, and then the arguments
    "unroll": (None, _NUMBER, *[_INTS] * 5),
    "count_in_turns": (_NUMBER, _NUMBER, _INTS, _INTS_8, _NUMBER, _INTS, _INTS),
    "place_in_turns": (None, _NUMBER, *[_INTS] * 4, _BOOLS, _INTS, _NUMBER, _INTS, _INTS, _BOOLS, _INTS, _INTS),
    "find_lines": (_NUMBER, _NUMBER, _INTS, _INTS, _NUMBER, _INTS),
    "find_owners": (None, _NUMBER, _INTS, _NUMBER, *[_INTS] * 3),
    "touch_lru": (_NUMBER, _NUMBER, _INTS, _INTS, _NUMBER, _NUMBER, _INTS, _INTS, _INTS, _INTS_32),
    "find_slots": (_NUMBER, _NUMBER, _INTS, _NUMBER, _INTS_32, _INTS, _INTS, _RECORDS, _INTS),
    "follow_lines": (
        *(_NUMBER, _NUMBER, _NUMBER, _INTS, _BOOLS),
        *(_INTS, _INTS, _BOOLS),
        *(_RECORDS, _INTS, _INTS_32, _NUMBER),
        *(_INTS, _INTS, _INTS, _OUTCOMES),
    ),
    "touch_copies": (
        *(None, _INTS, _RECORDS, *[_INTS] * 4, _WRITTEN, _WAYS, *[_INTS] * 3, _INTS_32),
        *(_NUMBER, _INTS, _INTS, _NUMBER, _BOOLS, *[_INTS] * 4),
        *[_INTS] * 6,
        *(_INTS, _INTS, _INTS, _OUTCOMES, _INTS_32, *[_NOTICES] * 3, _TAKINGS, _INTS, CALLBACK),
    ),
    "find_keys": (_NUMBER, _NUMBER, _INTS, _INTS, _NUMBER, _INTS),
    "tally_sharing": (_NUMBER, _NUMBER, _TAKINGS, *[_INTS] * 6, _NUMBER, _NUMBER, _SHARINGS, _INTS),
    "list_twin": (None, _INTS, _INTS_32, _INTS),
    "tally_causes": (_NUMBER, _NUMBER, _INTS, _INTS, _OUTCOMES, _INTS, _NUMBER, _NUMBER, _CAUSES, _INTS),
    "tally_reuse_times": (None, _NUMBER, _OUTCOMES, _INTS, _NUMBER, _INTS),
    "mark_first_and_last": (None, _NUMBER, _INTS, _INTS, _BOOLS, *[_NUMBER] * 3, _BOOLS),
    "find_aliased": (_NUMBER, _NUMBER, _INTS, _INTS, _BOOLS, _INTS, _INTS),
    "add_up_sites": (None, _NUMBER, *[_INTS] * 3, _NUMBER, _INTS),
}
_lock = Lock()  # or two threads would each compile the code, and one's copy be freed under it


@cache
def _machine_code(name: str) -> MachineCode:
    """Compiles one loop. Each takes some milliseconds, and most commands need only a few."""
    all_loops = (files("layoutviz_data") / "engine_loops" / "loops.ll").read_text("utf-8")
    types_and_loop = re.findall(rf"^%.*\n|^define .*@{name}\((?:.*\n)*?}}\n", all_loops, re.MULTILINE)
    return MachineCode("".join(types_and_loop), [name], is_shipped=True)


@cache
def compiled_loop(name: str) -> Callable[..., int]:
    """Returns the loop of that name. It refuses an array that has the wrong type, or gaps."""
    with _lock:
        return CFUNCTYPE(*_SIGNATURES[name])(_machine_code(name).addresses[name])
