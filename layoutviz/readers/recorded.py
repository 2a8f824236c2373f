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
from layoutviz.units import format_size

GZIP_MAGIC = b"\x1f\x8b"
MAX_ACCESS_BYTES = 256 << 20
_BLOCK_BYTES = 1 << 20
_HEX = r"[ \t]+(?:0x)?([0-9a-f]{1,16})"
_REST = r"(?:[ \t#].*)?"  # Dinero leaves the rest of a line to comments
_ANY_LINE = re.MULTILINE | re.IGNORECASE | re.ASCII

# What a line of a trace does. An update is a load and then a store.
_LOAD, _STORE, _UPDATE, _COPY_BACK, _INVALIDATE = range(5)


@dataclass(frozen=True)
class _TraceFormat:
    """How one format writes its lines."""

    name: str  # with its article
    record: str  # a pattern whose groups are the label, the address and the size
    skipped: str  # the pattern of lines to ignore, such as instruction fetches
    size_base: int
    actions: dict[str, int]  # by label, in lower case

    @property
    def line(self) -> str:
        return f"{self.record}|{self.skipped}"


_DINERO_ACTIONS = (_LOAD, _STORE, _LOAD, _COPY_BACK, _INVALIDATE)  # the third is a "miscellaneous" read
_FORMATS = (
    _TraceFormat(
        "a Lackey",
        rf"([lsm]){_HEX}[ \t]*,[ \t]*(\d{{1,18}})(?:[ \t]*#.*)?",
        r"(?:i[ \t]+\w+[ \t]*,|sb[ \t]|==|--|\*\*).*",
        10,
        {"l": _LOAD, "s": _STORE, "m": _UPDATE},
    ),
    _TraceFormat(
        "a Dinero", rf"([01345]){_HEX}(){_REST}", r"2[ \t].*", 16, dict(zip("01345", _DINERO_ACTIONS, strict=True))
    ),
    _TraceFormat(
        "an extended Dinero",
        rf"([rwmcv]){_HEX}[ \t]+(?:0x)?([0-9a-f]{{1,15}}){_REST}",
        r"i[ \t]+(?:0x)?[0-9a-f]+[ \t].*",
        16,
        dict(zip("rwmcv", _DINERO_ACTIONS, strict=True)),
    ),
)


def looks_like_trace(start: str) -> bool:
    first = re.search(r"^[ \t]*[^#\s].*", start, re.MULTILINE)
    return first is not None and _format_of(first[0]) is not None


def _format_of(text: str) -> _TraceFormat | None:
    """Returns the format of the first line that has one."""
    by_start = {}
    for format_ in _FORMATS:
        if match := re.search(rf"^[ \t]*(?:{format_.line})[ \t]*$", text, _ANY_LINE):
            by_start[match.start()] = format_
    return by_start[min(by_start)] if by_start else None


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


@dataclass(frozen=True)
class Recording:
    """A trace file. It may be of any length, so it is read anew in blocks each time that it is needed."""

    name: str
    path: Path

    def blocks(self) -> Iterator[TraceBlock]:
        detected, first_line = None, 1
        for text in self._texts():
            detected = detected or _format_of(text)
            format_ = detected or _FORMATS[0]
            if bad := re.search(rf"^(?![ \t]*(?:{format_.line}|#.*)?[ \t]*$).*", text, _ANY_LINE):
                cause = f"not a line of {format_.name if detected else 'a Lackey or Dinero'} trace: {bad[0][:60]!r}"
                raise InputError(cause, self.name, first_line + text.count("\n", 0, bad.start()))
            if block := self._block(text.lower(), format_, first_line):
                yield block
            first_line += text.count("\n")

    def _block(self, text: str, format_: _TraceFormat, first_line: int) -> TraceBlock | None:
        """Returns the accesses in some valid lines in lower case, or None if there are none."""
        record = re.compile(rf"^[ \t]*{format_.record}[ \t]*$", re.MULTILINE)
        if not (lines := record.findall(text)):
            return None
        labels, addresses, sizes = zip(*lines, strict=True)
        action = np.array([format_.actions[label] for label in labels])
        address = np.array([int(digits, 16) for digits in addresses], np.uint64).view(np.int64)
        if sizes[0]:
            size = np.array([int(digits, format_.size_base) for digits in sizes])
        else:  # Dinero IV reads the traditional format as aligned words of four bytes
            address, size = address & ~3, np.full(len(address), 4)

        is_access = action <= _UPDATE
        if too_large := np.flatnonzero(is_access & (size > MAX_ACCESS_BYTES)).tolist():
            number = too_large[0]
            line = first_line + text.count("\n", 0, list(record.finditer(text))[number].start())
            cause = f"an access of {size[number]:,} bytes is past the limit of {format_size(MAX_ACCESS_BYTES)}"
            raise InputError(cause, self.name, line)

        # An update becomes two accesses, and an order to the caches none.
        copies = np.where(action == _UPDATE, 2, 1) * (is_access & (size > 0))
        ends = np.cumsum(copies)
        is_store = np.repeat(action == _STORE, copies)
        is_store[ends[copies == 2] - 1] = True
        orders = tuple(
            CacheOrder(
                int(ends[position]) - 1,
                bool(action[position] == _INVALIDATE),
                int(addresses[position], 16) if size[position] else None,
            )
            for position in np.flatnonzero(~is_access).tolist()
        )
        return TraceBlock(np.repeat(address, copies), np.repeat(size, copies), is_store, orders)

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
