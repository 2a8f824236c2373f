"""Makes up the text that a library function reads where nobody gave it.

Once such a function has read an object, every load of one of its bytes finds the same text, the user's own loads too.
"""

from __future__ import annotations

import zlib
from collections.abc import Hashable
from enum import IntEnum
from typing import Any

import numpy as np

from layoutviz.engine.trace.plan.library_models import PEEK
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.state.synthetic import scramble
from layoutviz.ir.instructions import Instruction

_WORD_BYTES = 8  # with its zero; so a word fits the usual buffers, and the names inside structs


class TextKind(IntEnum):
    """What an object is taken to hold. If functions differ about one object, the highest kind wins."""

    BYTE = 0  # no text
    WORD = 1
    TEXT = 2  # as long as the default size
    COPIED = 3  # a word again, so that it fits the buffer that it is copied to
    NUMBER = 4


def wanted_by(read: Op) -> TextKind:
    """Returns the kind of text that suits a read, which a model states by its choice of `layoutviz_peek_…`."""
    callee = read.origin.callee or ""
    return TextKind[callee.removeprefix(PEEK).upper()] if callee.startswith(PEEK) else TextKind.BYTE


def text_key(source: MemoryObject) -> Hashable:
    """Returns a key that like objects share, such as all the keys of a table, and that no pass changes."""
    loads = frozenset(load.access_id for load in source.lineage if isinstance(load, Instruction))
    return loads or source.name.partition("#")[0]


def description(kind: TextKind, size: int) -> str:
    if kind is TextKind.NUMBER:
        return f'the text "{size}"'
    return "text ended by a zero" if kind is TextKind.TEXT else f"words of {_WORD_BYTES - 1} letters"


def text_at(kind: TextKind, source: MemoryObject, offset: Any, size: int) -> Any:
    """Returns the byte at `offset`, which is an int or an array. `size` is the kernel's default size."""
    position = offset % (1 << 64) if isinstance(offset, int) else offset.view(np.uint64)
    if kind is TextKind.NUMBER:
        digits = np.frombuffer(f"{size}\0".encode().ljust(_WORD_BYTES, b"\0"), np.uint8)
        return digits[position % len(digits)]
    period = size + 1 if kind is TextKind.TEXT else _WORD_BYTES
    is_end = position % period == period - 1
    if source.size:
        is_end |= position == source.size - 1
    letter = ord("a") + scramble(position, zlib.crc32(source.name.encode(errors="replace"))) % 26
    return np.where(is_end, 0, letter)
