"""How LLVM spells names and strings, and how GPUs' maths libraries spell their functions."""

from __future__ import annotations

import re
from functools import lru_cache

NAME = r'(?:[-\w$.]+|"[^"]*")'
LEFT_OUT_METADATA = "!layoutviz.used_by_left_out_code"  # in a module that was cut down to what one function reaches
_BARE = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+")
_ESCAPE = re.compile(rb"\\(\\|[0-9A-Fa-f]{2})")

_DEVICE_MATHS = re.compile(
    r"_Z\d+(?:native_|half_)?([a-z]+(?:2|10|1p|m1)?)(?:[fd]+|Dv\d+_[fd](?:S_)*)|__nv_(?:fast_)?(\w+)|__ocml_(\w+)_f\d+"
)


def unescape(text: str) -> bytes:
    """Returns the bytes that the inside of an IR string stands for."""
    return _ESCAPE.sub(lambda match: b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)]), text.encode())


def escape(data: bytes) -> str:
    """Returns bytes as the inside of an IR string."""
    return "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in data)


def unquote(spelling: str) -> str:
    """Returns the name that follows a `%` or an `@`, without its quotes and escapes."""
    return unescape(spelling[1:-1]).decode(errors="surrogateescape") if spelling[0] == '"' else spelling


def quote(name: str) -> str:
    """Returns a name as it follows a `%` or an `@`: in quotes, unless it needs none."""
    return name if _BARE.fullmatch(name) else f'"{escape(name.encode(errors="surrogateescape"))}"'


@lru_cache(maxsize=4096)
def plain_name(callee: str) -> str:
    """Returns the C name of a function in OpenCL's, NVIDIA's or AMD's maths library, and any other name unchanged.

    For example, `__nv_sqrtf` gives `sqrtf`, and `_Z4sqrtf` gives `sqrt`.
    """
    match = _DEVICE_MATHS.fullmatch(callee)
    return match[match.lastindex or 0] if match else callee
