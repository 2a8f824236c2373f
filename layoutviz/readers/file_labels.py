"""Decides what messages call each source file, so that `line 7` is never in doubt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from os.path import normpath
from pathlib import PurePath

from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Location
from layoutviz.ir.module import Module
from layoutviz.readers.examples import EXAMPLE_PREFIX


def label_files(module: Module, name: str) -> None:
    """Sets the `file_label` of each location. It stays empty for the file `name`, if that alone was compiled."""
    located = [
        (instruction, instruction.location)
        for function in module.functions.values()
        for instruction in function.instructions()
        if instruction.location
    ]
    labels = _short_names({location.file for _, location in located})
    is_ir_or_example = name.endswith(".ll") or name.startswith(EXAMPLE_PREFIX)
    if is_ir_or_example and len(labels) == 1 and labels.keys() <= DebugInfo(module).embedded_sources().keys():
        return  # it carries its one source file with it, and stands for that
    compile_units = re.findall(r"!\d+", module.metadata.get("!llvm.dbg.cu", ""))

    @cache
    def labelled(location: Location) -> Location:
        label = labels[location.file]
        is_the_opened_file = len(compile_units) <= 1 and (location.file == name or label == PurePath(name).name)
        return location if is_the_opened_file else replace(location, file_label=label)

    for instruction, location in located:
        instruction.location = labelled(location)


def _short_names(files: Iterable[str]) -> dict[str, str]:
    """Returns each file's name, with as many of its folders as tell it from the others of that name."""
    namesakes = defaultdict(list)
    for file in files:
        namesakes[PurePath(file).name].append(file)
    names: dict[str, str] = {}
    for group in namesakes.values():
        paths = {file: PurePath(normpath(file)).parts for file in group}
        distinct, length = set(paths.values()), 1
        while len({parts[-length:] for parts in distinct}) < len(distinct):
            length += 1
        names |= {file: PurePath(*parts[-length:]).as_posix() for file, parts in paths.items()}
    return names
