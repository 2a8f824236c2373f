"""The symbols of OpenCL's, NVIDIA's and AMD's maths libraries."""

from __future__ import annotations

import re
from functools import lru_cache

_SYMBOL = re.compile(
    r"_Z\d+(?:native_|half_)?([a-z]+(?:2|10|1p|m1)?)(?:[fd]+|Dv\d+_[fd](?:S_)*)|__nv_(?:fast_)?(\w+)|__ocml_(\w+)_f\d+"
)


@lru_cache(maxsize=4096)
def plain_name(callee: str) -> str:
    """The C library's name for such a function; any other name as it is."""
    found = _SYMBOL.fullmatch(callee)
    return found[found.lastindex or 0] if found else callee
