"""Opens a file with a plugin's reader."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from layoutviz.errors import InputError, PluginError
from layoutviz.plugin.discovery import Registry
from layoutviz.plugin.loading import Found
from layoutviz.plugin.results import Accesses
from layoutviz.readers.detect import Opened, check_readable, has_known_suffix, open_text, path_of
from layoutviz.readers.recorded import MAX_ACCESS_BYTES, Block, Recording


def reader_for(name: str, plugins: Registry) -> Found | None:
    if has_known_suffix(name):
        return None
    readers = plugins.working("reader")
    return next((own for own in readers if name.lower().endswith(tuple(map(str.lower, own.load()[0].suffixes)))), None)


@contextmanager
def naming_broken_readers(name: str, plugins: Registry) -> Iterator[None]:
    """One of them may be the file's."""
    try:
        yield
    except InputError as error:
        if has_known_suffix(name) or error.line or not (failures := plugins.failures("reader")):
            raise
        blamed = PluginError(f"{error.cause}, and {failures[0].message}", error.file)
        blamed.traceback = failures[0].traceback
        raise blamed from None


def open_with(reader: Found, name: str, text: str | None) -> Opened:
    """`text` stands in for what is on the disk."""
    with tempfile.TemporaryDirectory() as folder:
        path = path_of(name)
        if text is not None:
            (path := Path(folder, path.name)).write_text(text, "utf-8", "replace")
        check_readable(path, name)
        content = _asking(reader, name, lambda: reader.load()[0]().read(path))
    if isinstance(content, str):
        return open_text(content, f"{name} (as {reader.title} gives it)")
    return _PluginRecording(name, path_of(name), reader)


def _asking(reader: Found, name: str, question: Any) -> Any:
    try:
        with reader.running():
            return question()
    except InputError as error:
        raise InputError(error.cause, error.file or name, error.line) from None


@dataclass(frozen=True)
class _PluginRecording(Recording):
    reader: Found

    def blocks(self) -> Iterator[Block]:
        def pieces() -> Iterator[Block]:
            content: Iterable[Accesses] = self.reader.load()[0]().read(self.path)
            yield from map(_checked, [content] if isinstance(content, Accesses) else content)

        rest = pieces()
        while block := _asking(self.reader, self.name, lambda: next(rest, None)):
            yield block


def _checked(piece: Accesses) -> Block:
    """One size or flag stands for all."""
    address = np.ravel(piece.address)
    if address.size and address.dtype.kind not in "iu":
        raise TypeError(f"addresses must be whole numbers, not {address.dtype}")
    size, is_store = (np.broadcast_to(own, address.shape) for own in (piece.size, piece.is_store))
    if address.size and not 0 < size.min() <= size.max() <= MAX_ACCESS_BYTES:
        raise ValueError(f"an access has 1 to {MAX_ACCESS_BYTES:,} bytes")
    return Block(address.astype(np.int64), size.astype(np.int64), is_store.astype(bool))
