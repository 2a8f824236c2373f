"""Chooses which neighbouring loops to fuse, and how deep, and has them rewritten."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from layoutviz.plugin import Context, Pass, Row, Table, option
from layoutviz.plugin.nests import (
    Fusion,
    Neighbour,
    Refusal,
    cost_with,
    find_neighbours,
    neighbours_kept_by_openmp,
    rewrite,
)

Run = Sequence[Neighbour]
_GROUP = re.compile(r"\s*(\d{1,9})-(\d{1,9})(?::(\d{1,2}))?\s*")
_MOST_LOOPS, _DEEPEST = 8, 4  # in one fusion
_MOST_SEARCHED = 3  # fusions
_LEAST_SHARE = 0.05  # of the accesses in all runs, below which a run is not searched
_LEAST_GAIN = 0.005


@dataclass(frozen=True)
class Fuse(Pass):
    """Makes one loop of several that follow each other, so that data are used again while they are still cached."""

    position = 37

    loops: str = option(
        "", "The first and last loop of each group, by number, and perhaps a depth: 1-3:2+4-5. Empty: all that it can."
    )
    search: bool = option(False, "Fuse only what the model of time finds faster.")

    def apply(self, context: Context) -> None:
        runs, kept = find_neighbours(context), neighbours_kept_by_openmp(context)
        for refusal in kept:
            context.missed(f"{refusal}.", refusal.at)
        if not (runs or kept):
            context.missed("The code has no two loops with loads or stores that directly follow each other.")
        if not runs:
            return
        rows = [
            Row((loop.number, str(loop), loop.depth, f"{run[0].number}-{run[-1].number}"))
            for run in runs
            for loop in run
        ]
        context.show(Table("Loops that follow each other", ("number", "loop over", "depth", "run"), tuple(rows)))
        if self.loops:
            fusions = _apart(context, _as_numbered(context, runs, self.loops))
        else:
            wanted = _busy(context, runs) if self.search else runs
            fusions = [fusion for run in wanted for fusion in _longest_fusions(context, run)]
            fusions = _apart(context, _faster(context, fusions) if self.search else fusions)
            context.chose("loops", "+".join(map(_as_option, fusions)))
        for fusion in fusions:
            context.applied(f"Fused {fusion}.", fusion.loops[0].accesses[0])
        rewrite(context, fusions)

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, bool]]:
        if context.target.gpu:
            return []
        return [{"search": True}] if _busy(context, find_neighbours(context)) else []


def _as_option(fusion: Fusion) -> str:
    return f"{fusion.loops[0].number}-{fusion.loops[-1].number}:{fusion.depth}"


def _executions(context: Context, loops: Run) -> int:
    return sum(context.executions(access) for loop in loops for access in loop.accesses)


def _busy(context: Context, runs: Sequence[Run]) -> list[Run]:
    """Returns the runs in which at least two loops make a fair share of the accesses."""
    least = max(max((_executions(context, run) for run in runs), default=0) * _LEAST_SHARE, 1)
    return [run for run in runs if sum(_executions(context, [loop]) >= least for loop in run) > 1]


def _deepest(context: Context, loops: Run) -> Fusion:
    """Returns the deepest legal fusion of the loops, or raises why not even their outermost ones may be fused."""
    context.checkpoint()
    for depth in range(min(_DEEPEST, *(loop.depth for loop in loops)), 1, -1):
        with suppress(Refusal):
            return Fusion(loops, depth)
    return Fusion(loops)


def _refuse(context: Context, loops: Run, refusal: Refusal) -> None:
    names = f"{', '.join(map(str, loops[:-1]))} and {loops[-1]}"
    context.missed(f"Cannot fuse the loops over {names}: {refusal}.", refusal.at or loops[-1].accesses[0])


def _longest_fusions(context: Context, run: Run) -> Iterator[Fusion]:
    """Goes along the run, and adds each loop to the group before it if that is legal and leaves the group as deep."""
    start, fusion = 0, None
    for end in range(1, len(run)):
        longer = None
        try:
            if end - start < _MOST_LOOPS:
                loops = run[start : end + 1]
                longer = Fusion(loops, fusion.depth) if fusion else _deepest(context, loops)
        except Refusal as refusal:
            _refuse(context, loops, refusal)
        if not longer:
            start = end
            if fusion:
                yield fusion
        fusion = longer
    if fusion:
        yield fusion


def _as_numbered(context: Context, runs: Sequence[Run], text: str) -> Iterator[Fusion]:
    """Yields the fusions that the option `loops` asks for, and says why wherever it cannot."""
    for part in text.split("+"):
        group = _GROUP.fullmatch(part)
        numbers = range(int(group[1]), int(group[2]) + 1) if group else range(0)
        found = ([loop for loop in run if loop.number in numbers] for run in runs)
        loops = next((loops for loops in found if len(loops) == len(numbers) > 1), None)
        if not group or not loops:
            listed = ", ".join(f"{run[0].number}-{run[-1].number}" for run in runs)
            context.missed(f"`loops` must name the first and the last of two or more loops in a row: {listed}.")
            continue
        try:
            yield Fusion(loops, depth) if (depth := int(group[3] or 0)) else _deepest(context, loops)
        except Refusal as refusal:
            _refuse(context, loops, refusal)


def _apart(context: Context, fusions: Iterable[Fusion]) -> list[Fusion]:
    """Returns the fusions without those that share a loop with an earlier one."""
    kept: list[Fusion] = []
    for fusion in fusions:
        if any(map(fusion.overlaps, kept)):
            message = f"Kept {fusion}: they share a loop with others that were fused. Run the pass again for them."
            context.missed(message, fusion.loops[0].accesses[0])
        else:
            kept.append(fusion)
    return kept


def _variants(fusion: Fusion) -> Iterator[Fusion]:
    """Yields the fusion and lesser ones. A loop that cannot be vectorised would hold back all that share its body."""
    yield fusion
    loops, depth = fusion.loops, fusion.depth
    for fewer, shallower in ((loops, depth - 1), (loops[:-1], depth), (loops[1:], depth)):
        if len(fewer) > 1 and shallower:
            with suppress(Refusal):
                yield Fusion(fewer, shallower)


def _faster(context: Context, fusions: list[Fusion]) -> list[Fusion]:
    """Returns the fastest variant of each of the busiest fusions, where it beats the loops as they are."""
    if not fusions:
        return []
    present, rows = cost_with(context, [], for_ranking=True), []
    winners: dict[Fusion, int] = {}
    for fusion in sorted(fusions, key=lambda fusion: -_executions(context, fusion.loops))[:_MOST_SEARCHED]:
        costs = {variant: cost_with(context, [variant], for_ranking=True) for variant in _variants(fusion)}
        best = next(variant for variant, cost in costs.items() if cost <= min(costs.values()) * (1 + _LEAST_GAIN))
        if costs[best] < present * (1 - _LEAST_GAIN):
            winners[best] = costs[best]
        else:
            context.missed(f"Kept {fusion}: fusing them saves no time.", fusion.loops[0].accesses[0])
        for variant, cost in costs.items():
            rows.append(Row((_as_option(variant), cost), "strong" if variant in winners else "plain"))
    caption = "For a long trace the model's cycles come from samples."
    context.show(Table("Fusions", ("loops", "cycles"), (*rows, Row(("none", present))), caption))
    return sorted(winners, key=winners.__getitem__)
