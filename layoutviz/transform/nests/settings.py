"""Options that hold a setting for each nest, as in `order=i/k/j@1+j/i@3`. The number after `@` is `Nest.number`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from layoutviz.transform.nests.nest import Nest

_NUMBERED = re.compile(r"(.*)@\s*(\d{1,9})\s*", re.DOTALL)


def by_nest(text: str, nests: Sequence[Nest]) -> list[tuple[str, list[Nest]]]:
    """Splits an option into its settings, each with the nests that it is for: one if it has a number, or else all."""
    settings = []
    for part in text.split("+"):
        if numbered := _NUMBERED.fullmatch(part):
            settings.append((numbered[1], [nest for nest in nests if nest.number == int(numbered[2])]))
        else:
            settings.append((part, list(nests)))
    return settings


def for_nests(settings: Mapping[Nest, str], nests: Sequence[Nest]) -> str:
    """Returns the option that gives these nests their settings, and leaves the rest of `nests` alone.

    A setting names loops. It needs no number if it is the only one, and no other nest has all those loops.
    """
    if len(settings) == 1:
        (setting,) = settings.values()
        names = set(re.findall(r"[A-Za-z_]\w*", setting))
        if sum(names <= set(nest.loops) for nest in nests) == 1:
            return setting
    return "+".join(f"{settings[nest]}@{nest.number}" for nest in sorted(settings, key=lambda nest: nest.number))
