"""The class of each access that runs, and how the pictures filter and colour by it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from layoutviz.analysis.access_classes import (
    UNDECIDED,
    AccessClass,
    MemorySpace,
    agreed_space,
    classify,
    variable_space,
)
from layoutviz.engine.kernel.spaces import space_of_object
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.trace import Trace
from layoutviz.errors import UsageError, unknown
from layoutviz.ir.module import Function
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key

HIDDEN = -1
MOST_COLOURS = 7
OTHER_CLASSES = "other classes"
_CLASSES = Key[dict[int, AccessClass]]("classes of accesses")


def site_counts(stage: Stage) -> list[int]:
    accesses = stage.accesses
    return stage.trace.site_counts.tolist() if stage.kernel else [accesses.length - accesses.stores, accesses.stores]


def site_classes(stage: Stage) -> dict[int, AccessClass]:
    """Returns the class of each site that runs. A recorded trace tells only loads from stores."""
    if stage.kernel is None:
        both = AccessClass("unknown", "load", False), AccessClass("unknown", "store", True)
        return {site: both[site] for site, count in enumerate(site_counts(stage)) if count}
    # A CPU has instructions for the narrower types too, so its registers' width says nothing.
    register_bits = stage.target.instruction_set.register_bits if stage.target.gpu else None
    return stage.results.get(_CLASSES, lambda: _classes(stage.trace, register_bits))


def _classes(trace: Trace, register_bits: int | None) -> dict[int, AccessClass]:
    kernel, users = trace.kernel, cache(Function.users)
    spaces: dict[str, MemorySpace] = {placed.name: space_of_object(trace, placed) for placed in trace.objects}
    for symbol, variable in kernel.module.globals.items():
        spaces[kernel.global_names.get(symbol, symbol)] = variable_space(kernel.module, variable)
    classes = {}
    for number in np.flatnonzero(trace.site_counts).tolist():
        site = trace.sites[number]
        access_class = classify(kernel.module, site.instruction, site.reference, users(site.function), register_bits)
        if access_class.space in UNDECIDED:
            reached = agreed_space({spaces.get(name, "unknown") for name in trace.site_objects.get(number, ())})
            access_class = replace(access_class, space=reached or access_class.space)
        classes[number] = access_class
    return classes


@dataclass(frozen=True)
class ClassKey:
    """A picture's legend of classes. It is the same for both sides and every filter, so a class keeps its colour."""

    choices: tuple[str, ...] = ()  # the filters on offer: classes, then spaces, then kinds
    legend: tuple[str, ...] = ()  # by colour; the rarest classes share OTHER_CLASSES
    only: str | None = None  # the filter in force
    thread: int | None = None  # whose accesses alone are shown

    @property
    def filter(self) -> str:
        """Says which accesses are shown, as in `thread 2` or `thread 2's store`. It is empty if all are."""
        if self.thread is None:
            return self.only or ""
        return f"thread {self.thread}'s {self.only}" if self.only else f"thread {self.thread}"

    def colours(self, stage: Stage) -> Ints:
        """Returns each site's place in the legend, or HIDDEN."""
        colours = np.full(len(site_counts(stage)), HIDDEN)
        for site, access_class in site_classes(stage).items():
            if self.only is None or self.only in access_class.selectors:
                colours[site] = self.legend.index(
                    access_class.name if access_class.name in self.legend else OTHER_CLASSES
                )
        return colours


def class_key(before: Stage, after: Stage, only: str | None = None, thread: int | None = None) -> ClassKey:
    """Returns the legend for both sides. A filter that chooses no access is dropped: it was set for other code."""
    classes: set[AccessClass] = set()
    executions: Counter[str] = Counter()  # by the class's name
    for stage in (before, after):
        counts = site_counts(stage)
        for site, access_class in site_classes(stage).items():
            classes.add(access_class)
            executions[access_class.name] += counts[site]
    names = [name for name, _ in executions.most_common()]
    legend = sorted(names[:MOST_COLOURS])
    if len(names) > MOST_COLOURS:
        legend.append(OTHER_CLASSES)
    only = only if any(only in access_class.selectors for access_class in classes) else None
    spaces = {access_class.space for access_class in classes}
    operations = {access_class.operation for access_class in classes}
    directions = {"store" if access_class.is_store else "load" for access_class in classes}
    choices = [*sorted(names), *sorted(spaces), *sorted(operations), *sorted(directions), *filter(None, [only])]
    return ClassKey(tuple(dict.fromkeys(choices)), tuple(legend), only, thread)


def check_filter(before: Stage, after: Stage, only: str | None) -> None:
    if only is not None and (key := class_key(before, after, only)).only is None:
        raise UsageError(unknown("class", only, key.choices))
