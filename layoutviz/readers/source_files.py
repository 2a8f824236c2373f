"""Reads the source files that a program's locations refer to."""

from __future__ import annotations

from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, read_bytes
from layoutviz.readers.detect import SOURCE_SUFFIXES
from layoutviz.readers.program import Program


def source_text(program: Program, file: str) -> str:
    """Returns a file's text, or nothing if it cannot be read. A file that has moved is looked for beside the input.

    Debug info can name any path or link. Only source files are opened, so that IR cannot put other files on the screen.
    """
    if file in program.sources:
        return program.sources[file]
    path, home = Path(file), Path(program.name).parent
    for candidate in (path, home / path, home / path.name, home.parent / path):
        try:
            if candidate.is_file() and (
                candidate.resolve().suffix.lower() in SOURCE_SUFFIXES or candidate.samefile(program.name)
            ):
                return decode(read_bytes(candidate))
        except (InputError, OSError, ValueError):
            continue
    return ""
