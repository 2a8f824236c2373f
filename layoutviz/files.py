"""Reads and writes users' files, and turns the failures that they can mend into messages."""

from __future__ import annotations

import errno
import io
import os
import re
import shutil
import tomllib
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import webencodings

from layoutviz.errors import InputError

MAX_FILE_BYTES = 256 << 20


def describe_os_error(error: OSError, path: Path | str) -> InputError:
    """Returns the error to show for a file that cannot be opened, read or written."""
    causes = {FileNotFoundError: "no such file or folder", IsADirectoryError: "this is a folder, not a file"}
    return InputError(causes.get(type(error)) or (error.strerror or str(error)).lower(), str(path))


def file_version(source: object) -> Hashable:
    """Returns a value that changes when a file does. An array is told apart by its identity."""
    if not isinstance(source, str | Path):
        return id(source)
    try:
        status = Path(source).stat()
    except (OSError, ValueError):
        return str(source)
    return str(source), status.st_mtime_ns, status.st_size


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_limited(file, str(path), os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise describe_os_error(error, path) from None


def read_limited(file: BinaryIO, name: str, stated_size: int = 0) -> bytes:
    """Reads a stream to its end, or raises `InputError` if it holds more than `MAX_FILE_BYTES`."""
    parts, size = [], 0
    while max(size, stated_size) <= MAX_FILE_BYTES and (part := file.read(1 << 20)):
        parts.append(part)
        size += len(part)
    if max(size, stated_size) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB", name)
    return b"".join(parts)


def is_utf16(data: bytes) -> bool:
    return webencodings.decode(data[:2], "utf-8")[1] is not webencodings.UTF8


def decode(data: bytes) -> str:
    """Returns a file's text, with plain newlines and spaces. It is UTF-8 unless a byte-order mark says otherwise.

    Invalid bytes are replaced, because they can stand only in comments.
    """
    return "".join(decode_blocks([data]))


def decode_blocks(blocks: Iterable[bytes]) -> Iterator[str]:
    """Yields the text that `decode` would return, in parts, for a file that is read block by block."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in webencodings.iter_decode(blocks, "utf-8")[0]:
        yield newlines.decode(text).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    yield newlines.decode("", final=True)


class TomlFile:
    """A parsed TOML file that can say on which line a key stands."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        try:
            self.table: dict[str, Any] = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            stated_line = re.match(r"line (\d+)", place)
            line = int(stated_line[1]) if stated_line else text.rstrip("\n").count("\n") + 1
            raise InputError(f"invalid TOML: {cause[:1].lower()}{cause[1:]}", name, line) from None
        except (RecursionError, ValueError):
            raise InputError("invalid TOML: a value is too long or nested too deeply", name) from None

    def offset_of(self, *path: str | int) -> int | None:
        """Returns where in the text the deepest key of `path` that can be found ends.

        A number counts `[[table]]` headers: `("cache", 1, "ways")` is the key `ways` of the second `[[cache]]`.
        `tomllib` keeps no positions, so this searches the text.
        """
        offset, previous = None, ""
        for step in path:
            key = previous if isinstance(step, int) else step
            pattern = re.compile(rf"""(?:^|[\[.{{,])[ \t]*["']?{re.escape(key)}["']?[ \t]*[=\].]""", re.MULTILINE)
            for _ in range(step if isinstance(step, int) else 1):
                if match := pattern.search(self.text, max((offset or 0) - 1, 0)):
                    offset = match.end()
            previous = key
        return offset

    def line_of(self, *path: str | int) -> int | None:
        offset = self.offset_of(*path)
        return None if offset is None else self.text.count("\n", 0, offset) + 1

    def error(self, cause: str, *path: str | int) -> InputError:
        """Returns an error at the line of the key that `path` leads to."""
        return InputError(cause, self.name, self.line_of(*path))


class EditableText:
    """A file's text for the editor, which can be saved with the file's encoding, byte-order mark and line ends."""

    def __init__(self, data: bytes) -> None:
        try:
            text, encoding = webencodings.decode(data, "utf-8", errors="strict")
            self._codec = encoding.name
        except UnicodeDecodeError:  # Latin-1 has a character for every byte, so saving loses none
            text, self._codec = data.decode("latin-1"), "latin-1"
        self._mark = data.removesuffix(text.encode(self._codec))
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.text: str = text.replace("\r\n", "\n").replace("\r", "\n")

    def encode(self, text: str) -> bytes:
        """Returns the bytes to save. They are UTF-8 if the file's encoding lacks a character that was typed."""
        text = text.replace("\n", self._newline)
        try:
            return self._mark + text.encode(self._codec)
        except UnicodeEncodeError:
            return text.encode(errors="replace")


def write_atomically(path: Path, data: bytes) -> None:
    """Writes a file so that a failure leaves it as it was. A link stays a link, and a file keeps its permissions."""
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".{real.name[:200]}.{os.getpid()}.tmp")
    try:
        if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
            raise IsADirectoryError if real.is_dir() else PermissionError(errno.EACCES, "Permission denied")
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise describe_os_error(error, path) from None
