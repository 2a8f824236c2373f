"""What the built-in readers leave open about an input file: its default target, and a plugin's reader for it."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from layoutviz.engine.kernel.kernel import MOST_THREADS
from layoutviz.errors import InputError, PluginError
from layoutviz.files import TomlFile
from layoutviz.pipeline.plain_trace import Accesses
from layoutviz.plugin.discovery import Registry
from layoutviz.plugin.loading import FoundPlugin
from layoutviz.readers.detect import Opened, check_readable, has_known_suffix, kind_of, open_text, path_of
from layoutviz.readers.languages import GPU_LANGUAGES
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import MAX_ACCESS_BYTES, Recording, TraceBlock
from layoutviz.targets.catalogue import DEFAULT_CPU, DEFAULT_GPU
from layoutviz.targets.instruction_set import gpu_target_for


def target_for_source(file: str, text: str | None) -> str | None:
    """Returns the default target for GPU source code, and None for any other file.

    Such code is compiled for its target, so that must be known before the file is read.
    """
    if (language := kind_of(file, text)) not in GPU_LANGUAGES.values():
        return None
    return gpu_target_for("amdgcn") if language == "hip" else DEFAULT_GPU


def default_target(opened: Opened) -> str:
    """Returns the name of the target that suits a file which has been read."""
    if isinstance(opened, Program):
        cpu = re.search(r'"target-cpu"="([^"]*)"', " ".join(opened.module.attribute_groups.values()))
        return gpu_target_for(opened.module.triple, cpu[1] if cpu else "") or DEFAULT_CPU
    if isinstance(opened, TomlFile):
        from layoutviz.readers.spec.reader import is_gpu_spec  # only a spec should wait for this

        return DEFAULT_GPU if is_gpu_spec(opened) else DEFAULT_CPU
    return DEFAULT_CPU


def reader_for(name: str, plugins: Registry) -> FoundPlugin | None:
    """Returns the plugin that reads files with this suffix, unless a built-in reader does."""
    if has_known_suffix(name):
        return None
    for reader in plugins.working("reader"):
        if any(name.lower().endswith(suffix.lower()) for suffix in reader.load()[0].suffixes):
            return reader
    return None


@contextmanager
def naming_broken_readers(name: str, plugins: Registry) -> Iterator[None]:
    """Adds a reader's failure to load to the error about an unknown file, since it may be that file's."""
    try:
        yield
    except InputError as error:
        failures = [] if has_known_suffix(name) or error.line else plugins.failures("reader")
        if not failures:
            raise
        blamed = PluginError(f"{error.cause}, and {failures[0].message}", error.file)
        blamed.traceback = failures[0].traceback
        raise blamed from None


def open_with(reader: FoundPlugin, name: str, text: str | None) -> Opened:
    """Opens a file with a plugin's reader. `text` stands in for what is on the disk."""
    with tempfile.TemporaryDirectory() as folder:
        path = path_of(name)
        if text is not None:
            path = Path(folder, path.name)
            path.write_text(text, "utf-8", "replace")
        check_readable(path, name)
        content = _asking(reader, name, lambda: reader.load()[0]().read(path))
    if isinstance(content, str):
        return open_text(content, f"{name} (as {reader.title} gives it)")
    return _PluginRecording(name, path_of(name), reader)


def _asking(reader: FoundPlugin, name: str, question: Callable[[], Any]) -> Any:
    """Calls the plugin's code under guard. An `InputError` from it gets the file's name."""
    try:
        with reader.running():
            return question()
    except InputError as error:
        raise InputError(error.cause, error.file or name, error.line) from None


@dataclass(frozen=True)
class _PluginRecording(Recording):
    """A recorded trace whose accesses come from a plugin's reader."""

    reader: FoundPlugin

    def blocks(self) -> Iterator[TraceBlock]:
        def pieces() -> Iterator[TraceBlock]:
            content: Iterable[Accesses] = self.reader.load()[0]().read(self.path)
            yield from map(_checked, [content] if isinstance(content, Accesses) else content)

        rest = pieces()
        while block := _asking(self.reader, self.name, lambda: next(rest, None)):
            yield block


def _checked(piece: Accesses) -> TraceBlock:
    """Returns a plugin's accesses as a block. One size, flag or thread may stand for all."""
    address = np.ravel(piece.address)
    if address.size and address.dtype.kind not in "iu":
        raise TypeError(f"addresses must be whole numbers, not {address.dtype}")
    size, is_store = (np.broadcast_to(column, address.shape) for column in (piece.size, piece.is_store))
    if address.size and not 0 < size.min() <= size.max() <= MAX_ACCESS_BYTES:
        raise ValueError(f"an access has 1 to {MAX_ACCESS_BYTES:,} bytes")
    block = TraceBlock(address.astype(np.int64), size.astype(np.int64), is_store.astype(bool))
    if piece.thread is None or not address.size:
        return block
    thread = np.broadcast_to(piece.thread, address.shape)
    if thread.dtype.kind not in "iu" or not 0 <= thread.min() <= thread.max() < MOST_THREADS:
        raise ValueError(f"threads must be numbered from 0 to at most {MOST_THREADS - 1}")
    return block._replace(thread=thread.astype(np.int64))
