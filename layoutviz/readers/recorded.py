"""Reads recorded traces: Valgrind Lackey's text, and Dinero's traditional and extended formats, gzipped or not."""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from layoutviz.errors import InputError
from layoutviz.files import decode_blocks, describe_os_error
from layoutviz.readers.trace_formats import INVALIDATE, LACKEY, STORE, UPDATE, ScannedLines, format_of
from layoutviz.units import format_size

GZIP_MAGIC = b"\x1f\x8b"
MAX_ACCESS_BYTES = 256 << 20
_BLOCK_BYTES = 1 << 20


def looks_like_trace(start: str) -> bool:
    first = re.search(r"^[ \t]*[^#\s].*", start, re.MULTILINE)
    return first is not None and format_of(first[0]) is not None


class CacheOrder(NamedTuple):
    """A line that is no access: it has the caches invalidate a line, or copy it back."""

    after: int  # the number of the access before it in its block; -1 if there is none
    invalidates: bool
    address: int | None  # None stands for the whole cache


class TraceBlock(NamedTuple):
    """Consecutive accesses of a trace, as parallel arrays, and the orders to the caches among them."""

    address: NDArray[np.int64]
    size: NDArray[np.int64]
    is_store: NDArray[np.bool_]
    orders: tuple[CacheOrder, ...] = ()
    thread: NDArray[np.int64] | None = None  # only a plugin's reader gives any


@dataclass(frozen=True)
class Recording:
    """A trace file. It may be of any length, so it is read in blocks."""

    name: str
    path: Path

    def blocks(self) -> Iterator[TraceBlock]:
        detected, first_line = None, 1
        for text in self._texts():
            detected = detected or format_of(text)
            format_ = detected or LACKEY
            lines = format_.scan(text)
            if lines.is_bad.any():
                bad = int(lines.is_bad.argmax())
                shown = text.split("\n")[bad][:60]
                cause = f"not a line of {format_.name if detected else 'a Lackey or Dinero'} trace: {shown!r}"
                raise InputError(cause, self.name, first_line + bad)
            if len(lines.action):
                yield self._block(lines, format_.alignment, first_line)
            first_line += len(lines.is_bad) - 1

    def _block(self, lines: ScannedLines, alignment: int, first_line: int) -> TraceBlock:
        """Returns the accesses and the orders in some valid lines."""
        action, size = lines.action, lines.size
        is_access = action <= UPDATE
        if too_large := np.flatnonzero(is_access & (size > MAX_ACCESS_BYTES)).tolist():
            number = too_large[0]
            cause = f"an access of {size[number]:,} bytes is past the limit of {format_size(MAX_ACCESS_BYTES)}"
            raise InputError(cause, self.name, first_line + int(lines.line[number]))

        # An update becomes two accesses, and an order to the caches none.
        copies = np.where(action == UPDATE, 2, 1)
        copies[~is_access | (size == 0)] = 0
        records, ends = np.repeat(np.arange(len(action)), copies), np.cumsum(copies)
        is_store = (action == STORE).take(records)
        is_store[ends[copies == 2] - 1] = True
        orders = tuple(
            CacheOrder(
                int(ends[position]) - 1,
                bool(action[position] == INVALIDATE),
                int(lines.address[position]) if size[position] else None,
            )
            for position in np.flatnonzero(~is_access).tolist()
        )
        address = lines.address.view(np.int64).take(records) & -alignment
        return TraceBlock(address, size.take(records), is_store, orders)

    def _texts(self) -> Iterator[str]:
        """Yields the file's text in parts, each of whole lines."""
        try:
            with self.path.open("rb") as raw:
                file: IO[bytes] | gzip.GzipFile = gzip.open(raw) if raw.peek(2).startswith(GZIP_MAGIC) else raw  # noqa: SIM115
                rest = ""
                for decoded in decode_blocks(iter(lambda: file.read(_BLOCK_BYTES), b"")):
                    text, newline, rest = (rest + decoded).rpartition("\n")
                    if len(rest) > _BLOCK_BYTES:
                        raise InputError("a line is too long for a trace", self.name)
                    yield text + newline
                yield rest
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError("the gzip data is damaged or cut short", self.name) from None
        except OSError as error:
            raise describe_os_error(error, self.name) from None
