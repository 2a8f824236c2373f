"""Reads what is typed into a box as the words of a command line, and spells compiler flags for such a box."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from layoutviz.errors import UsageError
from layoutviz.readers.compiler_flags import ForcedHeader, PathFlag, parse_flags, spell_flags


def split_words(text: str, box: str) -> list[str]:
    """Splits the text as a shell would, but expands nothing. `box` names it in an error."""
    if "\0" in text:
        raise UsageError(f"{box}: a null character cannot be passed on")
    try:
        # On Windows a backslash is a part of paths, and not an escape.
        return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise UsageError(f"{box}: {str(error).lower()}") from None


def folder_of(file: str) -> Path:
    """Returns the absolute path of the folder that an input lies in, or that it is."""
    path = Path(os.path.abspath(file))
    return path if os.path.isdir(path) else path.parent


def flags_from(folder: Path, words: Sequence[str]) -> tuple[str, ...]:
    """Returns the flags as they are meant in `folder`, with paths that hold anywhere. Raises `UsageError`."""
    flags = parse_flags(words)
    return spell_flags(flag.relative_to(folder) if isinstance(flag, PathFlag) else flag for flag in flags)


def flags_text(folder: Path, words: Sequence[str]) -> str:
    """Returns the text from which `flags_from` gets these flags again. Paths within `folder` start from there."""
    flags = []
    for flag in parse_flags(flags_from(Path.cwd(), words)):
        # A forced header that does not exist would be looked for among the other headers, were its path relative.
        is_missing_header = isinstance(flag, ForcedHeader) and not os.path.isfile(flag.path)
        if isinstance(flag, PathFlag) and flag.path.is_relative_to(folder) and not is_missing_header:
            flags.append(str(type(flag)(flag.path.relative_to(folder))))
        else:
            flags.append(str(flag))
    return shlex.join(flags)
