"""The engine's few compiled loops over NumPy arrays, for steps that are one-at-a-time by nature.

Their C source is in `layoutviz_data/engine_loops`, and is shipped as LLVM IR. They check no bounds, and release
Python's lock while they run.
"""

from __future__ import annotations

from collections.abc import Callable
from ctypes import CFUNCTYPE, c_int64
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any

import numpy as np
from numpy.ctypeslib import ndpointer

from layoutviz.llvm.jit import MachineCode

_NUMBER = c_int64
_INTS, _SHORT_INTS, _BYTES, _BOOLS = (ndpointer(kind, flags="C") for kind in (np.int64, np.int32, np.int8, np.bool_))
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, and then the arguments
    "unroll": (None, _NUMBER, *[_INTS] * 5),
    "touch_lru": (_NUMBER, _NUMBER, _INTS, _INTS, _NUMBER, _INTS, _INTS, _INTS, _SHORT_INTS),
    "find_slots": (_NUMBER, _NUMBER, _INTS, _NUMBER, _SHORT_INTS, _INTS, _INTS, _INTS),
    "touch_fully_associative": (_NUMBER, *[_NUMBER] * 3, *[_INTS] * 3, _BYTES, _INTS, _INTS),
    "follow_owners": (None, _NUMBER, *[_INTS] * 3, _SHORT_INTS, _SHORT_INTS),
    "follow_writes": (None, _NUMBER, *[_INTS] * 3, _NUMBER, _INTS, _INTS, *[_BOOLS] * 4),
}
_lock = Lock()  # or two threads would each compile the code, and one's copy be freed under it


@cache
def _machine_code() -> MachineCode:
    return MachineCode((files("layoutviz_data") / "engine_loops" / "loops.ll").read_text("utf-8"), list(_SIGNATURES))


@cache
def compiled_loop(name: str) -> Callable[..., int]:
    """Returns the loop of that name. It refuses an array that has the wrong type, or gaps."""
    with _lock:
        return CFUNCTYPE(*_SIGNATURES[name])(_machine_code().addresses[name])
