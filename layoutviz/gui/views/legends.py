"""The colours of things that have names, such as arrays or classes of access, in one heatmap or in several."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.key import key_entry
from layoutviz.gui.widgets.palette import CLASS_COLOURS, CLASS_TABLE


@dataclass(frozen=True)
class Legend:
    """Gives each of a map's names a colour. A name has the same one in all the maps that are compared."""

    names: tuple[str, ...]
    colours: tuple[int, ...]  # for each name, its place in `CLASS_COLOURS`

    @staticmethod
    def of(names: Sequence[str], compared: Iterable[Sequence[str]]) -> Legend:
        """`compared` has the names of each map, these among them. Those that get no colour share the last."""
        every_name = list(dict.fromkeys(name for others in compared for name in others))
        return Legend(tuple(names), tuple(min(every_name.index(name), len(CLASS_COLOURS) - 1) for name in names))

    def pixels(self, places: Array) -> Array:
        """Returns the colour of each place among the names, and white for -1."""
        return CLASS_TABLE.take(np.array([*self.colours, -1]).take(places), axis=0)

    def entries(self, places: Iterable[int]) -> list[str]:
        """Returns the key's entries for these places among the names."""
        return [key_entry(CLASS_COLOURS[self.colours[at]], html.escape(self.names[at])) for at in sorted(places)]
