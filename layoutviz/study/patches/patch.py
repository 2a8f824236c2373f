"""A patch as plain data, and its unified diff."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import diff_bytes, unified_diff
from pathlib import Path


class NoPatch(Exception):
    """No safe patch can be written. The message completes the sentence "There is no patch, since …"."""


@dataclass(frozen=True)
class PatchedFile:
    """One of the user's files, before and after."""

    path: Path  # absolute, with links followed
    old: bytes
    new: bytes


@dataclass(frozen=True)
class Patch:
    """The files that a cure changes."""

    files: tuple[PatchedFile, ...]
    notes: tuple[str, ...] = ()  # sentences on what the user must still see to
    placed: frozenset[str] = frozenset()  # the objects whose gaps or pages it states
    left_out: tuple[str, ...] = ()  # for each edit that is not in it, a clause that says why
    addresses: Mapping[str, int] = field(default_factory=dict, hash=False)  # of objects, if its gain needs them

    @property
    def folder(self) -> Path:
        """Where to apply the diff: the current folder if it has all the files, since `patch` refuses `..`."""
        current = Path.cwd().resolve()
        if all(file.path.is_relative_to(current) for file in self.files):
            return current
        return Path(os.path.commonpath([file.path.parent for file in self.files]))

    @property
    def diff(self) -> str:
        """The text for `patch -p1`. Bytes that are not UTF-8 stand as Python's `surrogateescape` has them."""
        folder = self.folder
        return b"".join(_diff_of(file, folder) for file in self.files).decode(errors="surrogateescape")

    @property
    def readable_lines(self) -> list[str]:
        """The diff's lines for a reader, without tabs, carriage returns or invalid bytes."""
        text = self.diff.encode(errors="surrogateescape").decode(errors="replace").replace("\N{BYTE ORDER MARK}", "")
        return [line.removesuffix("\r").expandtabs(4) for line in text.removesuffix("\n").split("\n")]


def _diff_of(file: PatchedFile, folder: Path) -> bytes:
    name = os.fsencode(file.path.relative_to(folder).as_posix())
    lines = diff_bytes(unified_diff, _lines(file.old), _lines(file.new), _header(b"a/" + name), _header(b"b/" + name))
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _lines(data: bytes) -> list[bytes]:
    """Splits at line feeds alone, as `patch` does."""
    return re.findall(rb"[^\n]*\n|[^\n]+", data)


def _header(name: bytes) -> bytes:
    """Spells a file's name as Git does: a tab ends one with spaces, and odd characters need quotes."""
    odd = re.compile(rb'[\x00-\x1f\x7f"\\]')
    if odd.search(name):
        return b'"%s"' % odd.sub(lambda character: b"\\%03o" % ord(character[0]), name)
    return name + b"\t" if b" " in name else name
