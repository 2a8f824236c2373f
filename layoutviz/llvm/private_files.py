"""Gives running code its own copies of the files that it changes, so that the user's stay as they are.

The process works in a private folder that mirrors the real paths. Library functions that take a path are wrapped: a
file that is only read is the real one, and any other is first copied into the mirror.
"""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import os
import re
import shutil
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_KEPT_BYTES = 1 << 20
_STREAM = r"_ZNSt(3__1)?\d+basic_(filebuf|[io]?fstream)I\w+?(C[12]|4open)E"
# The library functions that take a path first, and what tells whether they change the file.
_USES = {
    "mode": r"f(re)?open(64)?",
    "flags": r"open(64)?|__open(64)?_2",
    "writes": r"creat(64)?|truncate(64)?|remove|unlink|mkdir|rmdir|chmod|utimes?|mkfifo",
    "two paths": r"rename|link|symlink",
    "reads": r"l?stat(64)?|access|opendir|chdir|realpath",
    "stream": _STREAM + r"PKc.*",
    "stream with a string": _STREAM + r"RKNSt7__cxx1112basic_string.*",
}
_IOS_OUT_OR_APPEND = 0x11
_SYSTEM_FILES = ("/dev/std", "/dev/fd/", "/proc/")
# Each of these functions takes at most four words. Passing all four also serves the variadic `open`.
_Wrapped = ctypes.CFUNCTYPE(ctypes.c_size_t, *[ctypes.c_size_t] * 4, use_errno=True)


@dataclass(frozen=True)
class WrittenFile:
    """A file that a run changed: its size, its first bytes, and a digest of all of them."""

    name: str
    size: int | None  # None if it was removed
    start: bytes = b""
    digest: bytes = b""


def takes_a_path(function: str) -> bool:
    return bool(_use_of(function))


def _use_of(function: str) -> str:
    return next((use for use, pattern in _USES.items() if re.fullmatch(pattern, function)), "")


class PrivateFiles:
    """The mirror, in the folder `scratch`, and the wrappers that lead the running code into it."""

    def __init__(self, scratch: str, working_folder: str) -> None:
        self._scratch, self._working_folder = scratch, Path(working_folder)
        self._root: Path | None = None
        self._changed: dict[Path, None] = {}  # the real paths that have a copy, in the order of their first use
        self._kept_alive: list[Any] = []
        self._lock = threading.RLock()  # for the code's threads
        self._used = True  # whether the mirror may hold anything, or is yet to be made

    def reset(self) -> None:
        """Forgets all changes, and enters the mirror."""
        if not self._used:
            os.chdir(self._mirrored(self._working_folder))
        if self._used or os.listdir():
            old, self._root = self._root, Path(tempfile.mkdtemp(dir=self._scratch)).resolve()
            self._mirrored(self._working_folder).mkdir(parents=True, exist_ok=True)
            os.chdir(self._mirrored(self._working_folder))
            if old:
                shutil.rmtree(old, ignore_errors=True)
        self._changed, self._used = {}, False

    def _mirrored(self, real: Path) -> Path:
        assert self._root
        return self._root.joinpath(*real.parts[1:])

    def _redirected(self, name: str, *, writes: bool) -> str:
        """Returns the path to open in place of `name`. Before a first write, it copies the file into the mirror."""
        assert self._root
        self._used = True
        real = Path(os.path.abspath(name))
        if not name or str(real).startswith(_SYSTEM_FILES):
            return name
        if real.is_relative_to(self._root):
            real = Path(self._working_folder.anchor) / real.relative_to(self._root)
        real = Path(os.path.realpath(real))
        copy = self._mirrored(real)
        if real in self._changed or copy.is_file():
            return str(copy)
        if not writes or real.is_char_device():
            return str(real)
        if real.parent.is_dir():
            copy.parent.mkdir(parents=True, exist_ok=True)
        if real.is_dir():
            copy.mkdir(exist_ok=True)
        elif real.is_file():
            shutil.copy(real, copy)
        self._changed[real] = None
        return str(copy)

    def _path_argument(self, address: int, *, writes: bool) -> int:
        """Returns the address of a C string with the path to use in place of the one at `address`."""
        if not address:
            return address
        try:
            name = self._redirected(os.fsdecode(ctypes.string_at(address)), writes=writes)
        except OSError:
            name = ""  # so that the call fails
        text = ctypes.create_string_buffer(os.fsencode(name))
        self._kept_alive.append(text)
        return ctypes.addressof(text)

    def _arguments(self, function: str, words: list[int]) -> list[int]:
        """Returns the arguments of a library function, with each path among them redirected."""
        use = _use_of(function)
        if use.startswith("stream"):  # the object, the name, and the mode, to which an `ofstream` adds `out`
            writes = "ofstream" in function or bool(words[2] & _IOS_OUT_OR_APPEND)
            if use == "stream":
                words[1] = self._path_argument(words[1], writes=writes)
            else:  # of a `std::string`, the library reads only the first word, which points to the text
                text = self._path_argument(ctypes.c_size_t.from_address(words[1]).value, writes=writes)
                self._kept_alive.append(string := (ctypes.c_size_t * 4)(text))
                words[1] = ctypes.addressof(string)
            return words
        if use == "mode":
            writes = bool(set(ctypes.string_at(words[1])) & set(b"wa+"))
        elif use == "flags":
            writes = bool(words[1] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC))
        else:
            writes = use != "reads"
        path_count = 2 if use == "two paths" else 1
        for position in range(path_count):
            words[position] = self._path_argument(words[position], writes=writes)
        return words

    def wrapped(self, function: str, address: int) -> Any:
        """Returns a C function to call in place of the library's, which lies at `address`."""

        def call(*words: int) -> int:
            with self._lock:
                result: int = _Wrapped(address)(*self._arguments(function, list(words)))
                self._kept_alive.clear()
            return result

        return _Wrapped(call)

    def written(self) -> list[WrittenFile]:
        """Returns the files that were changed, in the order of their first use, because names may be random."""
        assert self._root
        if not (self._used or os.listdir()):
            return []
        anchor = Path(self._working_folder.anchor)
        in_mirror = [anchor / path.relative_to(self._root) for path in sorted(self._root.rglob("*")) if path.is_file()]
        paths = dict.fromkeys([*self._changed, *in_mirror])
        return [self._contents(real) for real in paths if not self._mirrored(real).is_dir()]

    def _contents(self, real: Path) -> WrittenFile:
        copy, name = self._mirrored(real), str(real)
        with contextlib.suppress(ValueError):
            name = str(real.relative_to(self._working_folder))
        if not copy.is_file():
            return WrittenFile(name, None)
        copy.chmod(0o600)
        with copy.open("rb") as file:
            start = file.read(_KEPT_BYTES)
            digest = hashlib.file_digest(file, "blake2b").digest()
        return WrittenFile(name, copy.stat().st_size, start, digest)
