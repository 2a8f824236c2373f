"""Reading users' files, with the failures that they can mend as messages."""

from __future__ import annotations

import codecs
import errno
import os
import re
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from layoutviz.errors import InputError

MAX_FILE_BYTES = 256 << 20


def describe_os_error(error: OSError, path: Path | str) -> InputError:
    causes = {FileNotFoundError: "no such file or folder", IsADirectoryError: "this is a folder, not a file"}
    return InputError(causes.get(type(error)) or (error.strerror or str(error)).lower(), str(path))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_limited(file, str(path), os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise describe_os_error(error, path) from None


def read_limited(file: BinaryIO, name: str, stated_size: int = 0) -> bytes:
    parts, size = [], 0
    while max(size, stated_size) <= MAX_FILE_BYTES and (part := file.read(1 << 20)):
        parts.append(part)
        size += len(part)
    if max(size, stated_size) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB", name)
    return b"".join(parts)


def is_utf16(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def decode(data: bytes) -> str:
    """Text with plain newlines. Bytes that are not UTF-8 can stand only in comments, so they are replaced."""
    text = data.decode("utf-16" if is_utf16(data) else "utf-8-sig", errors="replace")
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    return text.replace("\r\n", "\n").replace("\r", "\n")


class TomlFile:
    """A parsed TOML file that can say on which line a key stands."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        try:
            self.table: dict[str, Any] = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            found = re.match(r"line (\d+)", place)
            line = int(found[1]) if found else text.rstrip("\n").count("\n") + 1
            raise InputError(f"invalid TOML: {cause[:1].lower()}{cause[1:]}", name, line) from None
        except (RecursionError, ValueError):
            raise InputError("invalid TOML: a value is too long or nested too deeply", name) from None

    def offset_of(self, *path: str | int) -> int | None:
        """Where the deepest key of `path` that can be found ends. A number counts `[[table]]` headers."""
        offset, previous = None, ""
        for step in path:
            key = previous if isinstance(step, int) else step
            pattern = re.compile(rf"""(?:^|[\[.{{,])[ \t]*["']?{re.escape(key)}["']?[ \t]*[=\].]""", re.MULTILINE)
            for _ in range(step if isinstance(step, int) else 1):
                if found := pattern.search(self.text, max((offset or 0) - 1, 0)):
                    offset = found.end()
            previous = key
        return offset

    def line_of(self, *path: str | int) -> int | None:
        offset = self.offset_of(*path)
        return None if offset is None else self.text.count("\n", 0, offset) + 1

    def error(self, cause: str, *path: str | int) -> InputError:
        return InputError(cause, self.name, self.line_of(*path))


class Spelling:
    """How a file writes its text, so that an edited text can be saved the same way."""

    def __init__(self, data: bytes) -> None:
        marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
        self._mark = next((mark for mark in marks if data.startswith(mark)), b"")
        self._codec = marks.get(self._mark, "utf-8")
        try:
            text = data.removeprefix(self._mark).decode(self._codec)
        except UnicodeDecodeError:
            self._mark, self._codec, text = b"", "latin-1", data.decode("latin-1")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")

    def encode(self, text: str) -> bytes:
        text = text.replace("\n", self._newline)
        try:
            return self._mark + text.encode(self._codec)
        except UnicodeEncodeError:
            return text.encode(errors="replace")


def write_atomically(path: Path, data: bytes) -> None:
    """A failure leaves whatever was at `path` as it was. A link stays a link, and a file keeps its permissions."""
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
