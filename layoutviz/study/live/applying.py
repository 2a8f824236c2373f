"""Writes a patch to the user's files, all of it or none."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from layoutviz.errors import InputError
from layoutviz.files import read_bytes, write_atomically
from layoutviz.readers.examples import is_bundled
from layoutviz.study.patches.patch import Patch
from layoutviz.study.projects.enclosing import is_unpacked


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
