"""Copies the files that a study reads into its project, and finds or unpacks them again."""

from __future__ import annotations

import base64
import binascii
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import describe_os_error, read_bytes, write_atomically
from layoutviz.folders import user_folder
from layoutviz.readers.detect import path_of
from layoutviz.readers.examples import EXAMPLE_PREFIX
from layoutviz.study.projects.format import Enclosure
from layoutviz.study.projects.kinds import KindTest

LARGEST_ENCLOSURE = 32 << 20
_MOST_ENCLOSURES = 10_000
_UNSAFE = re.compile(r"^/|(^|/)\.{0,2}(/|$)|[\\:\0]")


def link(file: str, home: Path) -> str:
    if file.startswith(EXAMPLE_PREFIX):
        return file
    try:
        return Path(os.path.relpath(file, home)).as_posix()
    except ValueError:  # on another drive
        return Path(file).absolute().as_posix()


def enclosed(name: str, file: str, home: Path, is_right_kind: KindTest, text: str | None = None) -> Enclosure:
    """Returns a copy of the file, or only its name if it is too large or not of the right kind."""
    made, path = Enclosure(safe_name(name), link(file, home)), path_of(file)
    if text is None and os.path.isfile(path) and path.stat().st_size > LARGEST_ENCLOSURE:
        return made
    data = read_bytes(path) if text is None else text.encode(errors="replace")
    if text is None and not is_right_kind(Path(os.path.realpath(path)), data):
        return made
    if b"\0" not in data and b"\r" not in data and (plain := data.decode(errors="ignore")).encode() == data:
        made.text = plain
    else:
        made.base64 = base64.encodebytes(data).decode()
    return made


def safe_name(name: str) -> str:
    return re.sub(r"[\\:]", "_", name)


def _contents(enclosure: Enclosure) -> bytes | None:
    if enclosure.base64 is None:
        return None if enclosure.text is None else enclosure.text.encode()
    try:
        return base64.b64decode(enclosure.base64)
    except (binascii.Error, ValueError):
        raise InputError(f"the copy of {enclosure.name} is damaged") from None


def linked(path: str, home: Path) -> str:
    """Returns the file that a project in the folder `home` means by `path`. It undoes `link`."""
    return path if path.startswith(EXAMPLE_PREFIX) else os.path.normpath(home / path)


def _is_as_enclosed(file: str, data: bytes) -> bool:
    try:
        path = path_of(file)
        return path.is_file() and path.stat().st_size == len(data) and read_bytes(path) == data
    except (InputError, OSError, ValueError):
        return False


def found_again(enclosures: Sequence[Enclosure], home: Path) -> dict[str, str]:
    """A file for each name: the originals if all are there and unchanged, and else the copies."""
    if len(enclosures) > _MOST_ENCLOSURES:
        raise InputError(f"a project holds at most {_MOST_ENCLOSURES:,} files, not {len(enclosures):,}")
    for enclosure in enclosures:
        if _UNSAFE.search(enclosure.name):
            raise InputError(f"'{enclosure.name}' is not a plain name for a file")
    files = {own.name: linked(own.path, home) for own in enclosures}
    copies = {own.name: data for own in enclosures if (data := _contents(own)) is not None}
    if all(_is_as_enclosed(files[name], data) for name, data in copies.items()):
        return files
    digest = hashlib.sha256(repr(sorted(copies.items())).encode()).hexdigest()[:16]
    for name, data in copies.items():
        files[name] = str(path := user_folder("unpacked") / digest / name)
        if not _is_as_enclosed(files[name], data):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise describe_os_error(error, path.parent) from None
            write_atomically(path, data)
    return files


def is_unpacked(file: str) -> bool:
    return Path(file).is_relative_to(user_folder("unpacked"))


def notes_on_copies(file: str) -> list[str]:
    """Tells the reader of a report that edits to the original files do not show in it."""
    if not is_unpacked(file):
        return []
    why = "the originals have changed or are missing"
    return [f"The project's own copies of {Path(file).name} and its other files are used, since {why}."]
