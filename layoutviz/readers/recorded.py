"""Recorded traces: Valgrind Lackey's text, and Dinero's traditional and extended formats, gzipped or not."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from layoutviz.errors import InputError
from layoutviz.files import describe_os_error, is_utf16

GZIP_MAGIC = b"\x1f\x8b"
MAX_ACCESS_BYTES = 1 << 32
_BLOCK_BYTES = 1 << 20
_ADDRESS = r"[ \t]+(?:0[xX])?([0-9a-fA-F]{1,16})"


@dataclass(frozen=True)
class _Format:
    name: str
    access: str  # its groups are the kind, the address and the size
    skipped: str
    size_base: int


_FORMATS = (
    _Format("Lackey", rf"([LSM]){_ADDRESS},[ \t]*(\d{{1,10}})", r"(?:I |SB |==|--|\*\*).*", 10),
    # Dinero IV reads the traditional format as aligned words of four bytes.
    _Format("Dinero", rf"([01]){_ADDRESS}()(?:[ \t].*)?", r"[2-5][ \t].*", 16),
    _Format(
        "extended Dinero", rf"([rRwW]){_ADDRESS}[ \t]+(?:0[xX])?([0-9a-fA-F]{{1,8}})(?:[ \t].*)?", r"[iImcv] .*", 16
    ),
)


def looks_like_trace(start: str) -> bool:
    return _format_of(start) is not None


def _format_of(text: str) -> _Format | None:
    first = re.search(r"^[ \t]*([^#\s].*?)[ \t\r]*$", text, re.MULTILINE)
    return next((f for f in _FORMATS if first and re.fullmatch(f"{f.access}|{f.skipped}", first[1])), None)


@dataclass(frozen=True)
class Recording:
    name: str
    path: Path

    def blocks(self) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]]:
        """Addresses, sizes and store flags, a part of the file at a time."""
        format_, line = None, 1
        for text in self._texts():
            format_ = format_ or _format_of(text) or _FORMATS[0]
            wrong = rf"^(?![ \t]*(?:{format_.access}|{format_.skipped}|#.*)?[ \t]*$).*"
            if bad := re.search(wrong, text, re.MULTILINE):
                at = line + text.count("\n", 0, bad.start())
                raise InputError(f"not a line of a {format_.name} trace: {bad[0][:60]!r}", self.name, at)
            line += text.count("\n")
            if found := re.findall(rf"^[ \t]*{format_.access}[ \t]*$", text, re.MULTILINE):
                yield self._arrays(found, format_)

    def _arrays(
        self, found: list[Any], format_: _Format
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
        kinds, addresses, sizes = zip(*found, strict=True)
        kind = np.frombuffer("".join(kinds).upper().encode(), np.uint8)
        address = np.array([int(text, 16) for text in addresses], np.uint64).view(np.int64)
        if sizes[0]:
            size = np.array([int(text, format_.size_base) for text in sizes])
        else:
            address, size = address & ~3, np.full(len(address), 4)
        if size.max() > MAX_ACCESS_BYTES:
            raise InputError(f"an access of {size.max():,} bytes is past the limit of {MAX_ACCESS_BYTES:,}", self.name)
        copies = (1 + (kind == ord("M"))) * (size > 0)  # a modification is a load, then a store
        is_store = np.repeat(np.isin(kind, list(b"S1W")), copies)
        is_store[np.cumsum(copies)[copies == 2] - 1] = True
        return np.repeat(address, copies), np.repeat(size, copies), is_store

    def _texts(self) -> Iterator[str]:
        """Whole lines, decoded."""
        try:
            with self.path.open("rb") as raw:
                file: IO[bytes] | gzip.GzipFile = gzip.open(raw) if raw.peek(2).startswith(GZIP_MAGIC) else raw  # noqa: SIM115
                block, rest = file.read(_BLOCK_BYTES), ""
                characters = codecs.getincrementaldecoder("utf-16" if is_utf16(block) else "utf-8-sig")("replace")
                decoder = io.IncrementalNewlineDecoder(characters, translate=True)
                while block:
                    text, newline, rest = (rest + decoder.decode(block)).rpartition("\n")
                    if len(rest) > _BLOCK_BYTES:
                        raise InputError("a line is too long for a trace", self.name)
                    yield text + newline
                    block = file.read(_BLOCK_BYTES)
                yield rest
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError("the gzip data is damaged or cut short", self.name) from None
        except OSError as error:
            raise describe_os_error(error, self.name) from None
