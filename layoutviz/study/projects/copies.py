"""A project's own copies of files, beside the originals: which differ, and going over to either side."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import EditableText, describe_os_error, read_bytes, write_atomically
from layoutviz.folders import user_folder
from layoutviz.study.projects.enclosing import LARGEST_ENCLOSURE, is_array, is_header, is_input, is_target, safe_name
from layoutviz.study.projects.storing import with_paths
from layoutviz.study.settings import Settings


@dataclass(frozen=True)
class Difference:
    """A file of which the project shows other contents than the disk has."""

    original: Path
    in_project: bytes  # with what has been typed
    on_disk: bytes | None  # None if no file of that name and kind lies there


def _on_disk(copy: Path, original: Path) -> bytes | None:
    """Returns the original's contents, if it is a file that a study reads, and has the copy's name.

    Somebody else's project can call any file on this machine an original. No other kind may be offered for writing.
    """
    real = Path(os.path.realpath(original))
    try:
        if safe_name(original.name) != copy.name or not real.is_file() or real.stat().st_size > LARGEST_ENCLOSURE:
            return None
        data = read_bytes(real)
    except (InputError, OSError, ValueError):
        return None
    return data if any(is_kind(real, data) for is_kind in (is_input, is_header, is_array, is_target)) else None


def differences(settings: Settings) -> list[Difference]:
    """Returns the originals that are missing or differ from what the settings stand for. Raises `InputError`."""
    found = []
    for copy, original in settings.originals.items():
        in_project, on_disk = read_bytes(Path(copy)), _on_disk(Path(copy), Path(original))
        if copy == settings.file and settings.text is not None:
            in_project = EditableText(on_disk or in_project).encode(settings.text)
        if in_project != on_disk:
            found.append(Difference(Path(original), in_project, on_disk))
    return found


def with_originals(settings: Settings) -> Settings:
    """Returns the settings with each original that is there in place of its copy. Raises if the input's is not."""
    missing = {str(difference.original) for difference in differences(settings) if difference.on_disk is None}
    present = {copy: original for copy, original in settings.originals.items() if original not in missing}
    if settings.file not in present:
        raise InputError("the file is not there", settings.originals.get(settings.file, settings.file))
    copy_folder, original_folder = Path(settings.file).parent, Path(present[settings.file]).parent

    def moved(path: Path) -> str | Path:
        """The copies lie as their originals do, so the way from the input to a folder of headers is the same."""
        if not path.is_relative_to(user_folder("unpacked")):
            return path
        return os.path.normpath(original_folder / os.path.relpath(path, copy_folder))

    def chosen(file: str) -> str:
        return present.get(file, file)

    return replace(
        settings,
        file=chosen(settings.file),
        text=None,
        more_files=tuple(map(chosen, settings.more_files)),
        data={name: chosen(str(file)) for name, file in settings.data.items()},
        target=chosen(settings.target),
        compiler_flags=tuple(with_paths(settings.compiler_flags, moved)),
        originals={copy: original for copy, original in settings.originals.items() if copy not in present},
    )


def keep_replaced(contents: Mapping[Path, bytes]) -> Path:
    """Saves contents that are about to be replaced, under their files' names in a new folder, which it returns."""
    root = os.path.commonpath([path.absolute().parent for path in contents])
    home = user_folder("replaced")
    try:
        home.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-%H%M-"), dir=home))
        for path, data in contents.items():
            kept = folder / os.path.relpath(path, root)
            kept.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(kept, data)
    except OSError as error:
        raise describe_os_error(error, home) from None
    return folder


def write_to_originals(found: Sequence[Difference]) -> Path:
    """Writes the project's contents over the files, and returns the folder that keeps what those held."""
    folder = keep_replaced({difference.original: difference.on_disk or b"" for difference in found})
    for difference in found:
        try:
            write_atomically(difference.original, difference.in_project)
        except InputError as error:
            raise InputError(f"{error.cause}. What the files held is kept in {folder}", error.file) from None
    return folder
