"""Colours. Each means one thing everywhere, and all stay apart under red-green colour blindness."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from layoutviz.engine.numpy_helpers import Array

# A cell's avoidable misses, as a share of the accesses that it would get if all sets got as many:
HEAVY_LOSS, WORST_LOSS = 0.4, 8.0  # fully orange; darkest red
_SLIGHT = 1 / 80  # of a heavy loss; less than this only fades the blue
_ORANGE = 64  # the steps from white to that orange
_HALF = 128
_FIRST_COUNT = 56  # the step of a count of 1, far enough from white to be seen


def _ramp(*stops: tuple[int, int, int], steps: int = _HALF) -> Array:
    """Returns so many RGB rows of bytes, which pass evenly through the stops."""
    positions = np.linspace(0, len(stops) - 1, steps)
    channels = [np.interp(positions, range(len(stops)), channel) for channel in zip(*stops, strict=True)]
    return np.column_stack(channels).astype(np.uint8)


# One diverging scale. Blue fades to white with fewer ways in use; white turns orange and dark red with lines lost.
OCCUPANCY_COLOURS = np.vstack([
    _ramp((104, 164, 210), (186, 215, 236), (255, 255, 255)),
    _ramp((255, 249, 240), (253, 196, 124), (247, 138, 30), steps=_ORANGE),
    _ramp((247, 138, 30), (226, 70, 24), (200, 20, 24), (156, 0, 22), steps=_HALF - _ORANGE),
])  # fmt: skip

# Okabe and Ito's palette, without its black.
GROUP_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442")
SCALAR_COLOUR = "#c4c9cf"
# By place in a legend of access classes; the last is for all the rare ones.
# Orange and red come late, since in the same picture they otherwise mean a set that loses lines.
CLASS_COLOURS = (*(GROUP_COLOURS[index] for index in (6, 2, 3, 0, 4, 1, 5)), "#6e7781")
BETTER, WORSE = "#0a6b4c", "#b3261e"
FALSE_SHARING_INK, TRUE_SHARING_INK = WORSE, "#5b34a8"
THREAD_COLOURS = GROUP_COLOURS[:5]  # without the red one, which would pass for false sharing
PICKED, PICKED_EDGE = "#fff5ba", "#b08400"  # behind and beside the accesses that the user has picked
REMOVED_PAPER, ADDED_PAPER = "#ffe3d6", "#d9ecff"  # behind the lines of a diff
WARNING_INK, WARNING_PAPER = "#4d3a00", "#fff3c4"
ERROR_INK, ERROR_PAPER = "#7d1a13", "#fde7e4"
# For numbered things that have an order, such as sets: purple, through teal, to yellow.
RANGE_COLOURS = _ramp((64, 16, 96), (56, 92, 160), (28, 156, 148), (120, 204, 84), (250, 228, 48))
# For counts, from none to the most.
ACCESS_COLOURS = _ramp((255, 255, 255), (158, 202, 232), (66, 140, 198), (16, 84, 160), (8, 36, 92), steps=256)
MISS_COLOURS = _ramp((255, 255, 255), (253, 204, 120), (247, 138, 30), (196, 72, 22), (112, 0, 20), steps=256)

# White, for an index of -1, comes last.
CLASS_TABLE = np.array([list(bytes.fromhex(colour[1:])) for colour in (*CLASS_COLOURS, "#ffffff")], np.uint8)


def tint(colour: str, strength: float) -> str:
    """Mixes a colour with white. A strength of 1 leaves it as it is."""
    return "#" + "".join(f"{round(255 - (255 - channel) * strength):02x}" for channel in bytes.fromhex(colour[1:]))


def swatches(colours: Iterable[str]) -> str:
    """Returns HTML with a small square of each colour, for a legend."""
    return "".join(f'<span style="color:{colour}">■</span>' for colour in colours)


def occupancy_index(ways_share: Array, loss: Array, heavy: float = HEAVY_LOSS) -> Array:
    """Returns indices into `OCCUPANCY_COLOURS`, from the share of the ways in use and the loss.

    More loss is never bluer. Up to orange the tint is proportional to the loss, so a few misses that are spread
    thinly never look worse than many in one place. Beyond orange the scale is logarithmic.
    """
    tint = np.minimum(loss / heavy, 1)
    blue = np.sqrt(ways_share) * (1 - tint / _SLIGHT)
    red = np.log(np.clip(loss, heavy, WORST_LOSS) / heavy) / np.log(WORST_LOSS / heavy)
    warm = _HALF + tint * _ORANGE + red * (_HALF - _ORANGE - 1)
    return np.where(tint < _SLIGHT, (_HALF - 1) * (1 - blue), warm).round().astype(np.uint8)


def count_index(counts: Array, most: int) -> Array:
    """Returns indices into `ACCESS_COLOURS` or `MISS_COLOURS`, on a logarithmic scale from 1 to `most`."""
    share = np.log(np.clip(counts, 1, max(most, 1)), dtype=np.float32) / np.log(most) if most > 1 else 0.6
    return np.where(counts > 0, np.rint(_FIRST_COUNT + share * (255 - _FIRST_COUNT)), 0).astype(np.uint8)
