"""How far a total from a few windows may be off by the luck of their places."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

from layoutviz.engine.estimate.sample import Window
from layoutviz.engine.numpy_helpers import Floats

_STUDENT = (12.7, 4.3, 3.2, 2.8, 2.6, 2.5, 2.4, 2.3)  # for 95%, by the degrees of freedom
DEVIATIONS = _STUDENT[-1]
_ALONE = 0.4  # a window alone in its stratum is taken to be off by up to this share


def scatter(windows: Sequence[Window], parts: Floats) -> float:
    """Returns the 95% margin of a total to which each window adds its entry in `parts`.

    The windows of a stratum lie one in each stretch of it, so the differences between neighbours show the scatter.
    """
    strata: dict[int, list[float]] = defaultdict(list)
    for window, part in zip(windows, parts.tolist(), strict=True):
        strata[window.draw.stratum].append(part)
    alone = variance = unsteadiness = 0.0
    for values in strata.values():
        freedom = len(values) - 1
        if not freedom:
            alone += (_ALONE * values[0]) ** 2
            continue
        of_stratum = sum((later - earlier) ** 2 for earlier, later in pairwise(values)) / (2 * freedom) * len(values)
        variance += of_stratum
        unsteadiness += of_stratum**2 / freedom
    pooled_freedom = round(variance**2 / unsteadiness) if unsteadiness else 1  # by Satterthwaite's rule
    return sqrt(alone + variance * _STUDENT[min(pooled_freedom, len(_STUDENT)) - 1] ** 2)


def unseen_share(windows: float) -> float:
    """Returns the share of a run that so many windows at random places all miss one time in twenty."""
    return float(1 - 0.05 ** (1 / windows)) if windows > 0 else 1.0
