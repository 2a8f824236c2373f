"""Keeps what compilers printed, in the user's cache folder, for as long as the files that they read are unchanged.

The cache only saves time. An entry that cannot be read counts as missing, and one that cannot be written is forgotten.
"""

from __future__ import annotations

import hashlib
import json
import os
import threading
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from layoutviz.folders import user_folder

MOST_BYTES = 512 << 20
_FORMAT = 2  # raise it when our options for a compiler change, or our LLVM, or how modules are linked


@dataclass(frozen=True)
class Compiled:
    """What one run of a compiler gave."""

    text: str
    flags: tuple[str, ...] = ()  # those that the compiler accepted
    files: tuple[str, ...] = ()  # those that it read, and those that it would have read if they existed


def cached(key: Iterable[object], compile_: Callable[[], Compiled]) -> Compiled:
    """Returns the result that is kept under `key`, or else that of `compile_`, which it keeps."""
    digest = hashlib.sha256(repr((_FORMAT, *key)).encode(errors="backslashreplace"))
    path = user_folder("compiled") / digest.hexdigest()[:40]
    if found := _read(path):
        return found
    start = time.time_ns()
    result = compile_()
    versions = {name: file_stamp(name) for name in result.files}
    end = time.time_ns()
    was_edited_meanwhile = any(version and start < version[0] <= end for version in versions.values())
    if not was_edited_meanwhile:
        _write(path, result, versions)
    return result


def file_stamp(name: str) -> list[int] | None:
    """Returns numbers that change when a file does, the time of that change first; None if there is no such file."""
    try:
        status = os.stat(name)
    except (OSError, ValueError):
        return None
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size]


def _read(path: Path) -> Compiled | None:
    try:
        with path.open("rb") as file:
            flags, versions = json.loads(file.readline())
            if any(file_stamp(name) != version for name, version in versions.items()):
                return None
            found = Compiled(zlib.decompress(file.read()).decode(), tuple(flags), tuple(versions))
    except (OSError, ValueError, TypeError, AttributeError, zlib.error):
        return None
    with suppress(OSError):
        path.touch()  # the entries that go first are those unused for longest
    return found


def _write(path: Path, result: Compiled, versions: dict[str, list[int] | None]) -> None:
    draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            header = json.dumps([result.flags, versions]).encode()
            draft.write_bytes(header + b"\n" + zlib.compress(result.text.encode(), 1))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _trim(path.parent)


def _trim(folder: Path) -> None:
    """Removes the oldest entries until the rest fit. Listing them all takes time, so it is done once in a minute."""
    marker = folder / "trimmed"
    if marker.exists() and abs(time.time() - marker.stat().st_mtime) < 60:
        return
    marker.touch()
    with os.scandir(folder) as listing:
        entries = [(entry.stat().st_mtime_ns, entry.stat().st_size, entry.path) for entry in listing]
    total = 0
    for _, size, name in sorted(entries, reverse=True):
        total += size
        if total > MOST_BYTES:
            os.unlink(name)
