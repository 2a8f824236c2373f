"""Decides which objects are so many and so alike that they are shown as one, such as the rows of a table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from layoutviz.analysis.threads import EACH_THREADS, OPENMPS_VARIABLES
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.state.objects import MemoryObject

_MOST_APART = 16  # objects of one sort that are still shown each by itself
# The first struct in an array is named without its `[0]`, so an index before a member tells nothing.
_NUMBERS_THAT_MAY_BE_MISSING = re.compile(r"#\d+|\[-?\d+\](?=\.)")
_THREAD = re.compile(r"@thread\d+")
_MADE_FOR_OPENMP = re.compile(r".*\.omp[._]|omp\.|thread\.number")
_INDEX = re.compile(r"\[-?\d+\]")


def like_names(kernel: Kernel, objects: Sequence[MemoryObject]) -> list[str]:
    """Returns each object's `Extent.like`. One that the object already has is kept.

    Objects are alike if their names differ only in numbers, as in `rows[3]` or `node#7`, and few instructions made
    them all. So arrays that each have a variable or a line of code of their own stay apart, as does one that the
    user has placed.
    """
    sorts: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, candidate in enumerate(objects):
        is_placed = kernel.setup(candidate.name).address is not None
        if candidate.kind in ("heap", "pointee", "stack") and not (candidate.like or is_placed):
            pattern = _INDEX.sub("[*]", _NUMBERS_THAT_MAY_BE_MISSING.sub("", candidate.name))
            sorts[candidate.kind, pattern].append(number)
    names = [candidate.like for candidate in objects]
    for numbers in sorts.values():
        makers = {objects[number].family for number in numbers}
        if len(numbers) > max(_MOST_APART, len(makers)):
            shared = _with_stars(objects[numbers[-1]].name)
            for number in numbers:
                names[number] = shared
    return _with_threads_joined(objects, names)


def _with_threads_joined(objects: Sequence[MemoryObject], names: list[str]) -> list[str]:
    """Shows the objects that several threads make at one place, such as their copies of a variable, as one."""
    copies: dict[tuple[str, Hashable], list[int]] = defaultdict(list)
    for number, (candidate, like) in enumerate(zip(objects, names, strict=True)):
        name = _THREAD.sub("", like or candidate.name)
        if candidate.kind == "stack" and _MADE_FOR_OPENMP.match(name):
            names[number] = OPENMPS_VARIABLES
        elif like or candidate.kind == "heap":
            copies[name, None].append(number)
        else:  # the private copies of a variable have its name too
            copies[name.partition("#")[0], candidate.family].append(number)
    for (name, _), numbers in copies.items():
        if len({objects[number].thread for number in numbers}) > 1:
            for number in numbers:
                names[number] = name + EACH_THREADS
    return names


def _with_stars(name: str) -> str:
    """Returns a name with a star for each number: `rows[3]` and `rows[*]#4` give `rows[*]`, `node#7` `node[*]`."""
    indexed = _INDEX.sub("[*]", name.removeprefix("*"))
    return re.sub(r"#\d+", "" if "[*]" in indexed else "[*]", indexed)
