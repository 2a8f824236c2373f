"""Writes a patch to the user's files, all of it or none, and remembers what they were like without it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, read_bytes, write_atomically
from layoutviz.readers.detect import kind_of
from layoutviz.readers.examples import is_bundled
from layoutviz.study.advice import Suggestion
from layoutviz.study.patches.patch import Patch
from layoutviz.study.projects.enclosing import is_unpacked
from layoutviz.study.settings import Settings


@dataclass(frozen=True)
class AppliedCure:
    """A piece of advice whose patch is now in the user's text."""

    cure: Suggestion
    patch: Patch
    settings: Settings  # as they were then, without passes
    is_written: bool  # to the disk, and not only into the editor

    @property
    def original(self) -> Settings:
        """The settings for the code as it was before the patch, whatever the disk holds now."""
        if not self.is_written:
            return self.settings
        if not self.settings.has_several_files and kind_of(self.settings.file) == "spec":
            return replace(self.settings, text=decode(self.patch.files[0].old))
        return replace(self.settings, drafts=tuple((file.path, file.old) for file in self.patch.files))


def still_on_the_disk(cures: Sequence[AppliedCure]) -> list[AppliedCure]:
    """Returns the cures from the last one back to where another program has changed a file that one of them wrote."""
    contents: dict[Path, bytes] = {}  # of each file, with the later cures taken back
    for position in reversed(range(len(cures))):
        if not cures[position].is_written:
            continue
        for file in cures[position].patch.files:
            if file.path not in contents:
                with suppress(InputError):
                    contents[file.path] = read_bytes(file.path)
            if contents.get(file.path) != file.new:
                return list(cures[position + 1 :])
            contents[file.path] = file.old
    return list(cures)


def write_patch(patch: Patch) -> None:
    """Raises `InputError`, and leaves every file as it was, unless each still holds what the patch starts from."""
    for file in patch.files:
        if is_bundled(str(file.path)) or is_unpacked(str(file.path)):
            raise InputError("this is a copy that came with an example or a project", file.path.name)
        if read_bytes(file.path) != file.old:
            raise InputError("it has changed meanwhile, and is left as it is", file.path.name)
    for number, file in enumerate(patch.files):
        try:
            write_atomically(file.path, file.new)
        except InputError:
            for written in patch.files[:number]:
                with suppress(InputError):
                    write_atomically(written.path, written.old)
            raise


def reversed_patch(patch: Patch) -> Patch:
    return Patch(tuple(replace(file, old=file.new, new=file.old) for file in patch.files))
