"""A legal new order for a band, and its application."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.dependences import runs_backwards
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.analysis.nests.scanning import Range, conditions_for_any_point, scan
from layoutviz.analysis.nests.symbols import Index, is_fixed
from layoutviz.ir.module import Module
from layoutviz.ir_edits.promote import promote_slots
from layoutviz.transform.nests.band import Band, Link
from layoutviz.transform.nests.c_text import nests_as_c
from layoutviz.transform.nests.checks import checks_for
from layoutviz.transform.nests.generate import Generator
from layoutviz.transform.nests.pieces import Distribution, Piece
from layoutviz.transform.nests.routine import drop_dead_branches
from layoutviz.transform.nests.splice import splice

if TYPE_CHECKING:
    from layoutviz.transform.nests.nest import Nest


class Analysis:
    """All that the plans for one band share."""

    def __init__(self, band: Band) -> None:
        self.band, self.distribution = band, Distribution(band)
        self.piece_of = {own: piece for piece in self.distribution.pieces for own in self.distribution.accesses(piece)}
        try:
            for piece in self.distribution.pieces:
                self._require_some_work(piece)
        except Unprovable:
            raise Refusal("its inner loop never runs", band.loops[-1].latches[0].terminator) from None
        self.links = band.links(list(self.piece_of))

    def _require_some_work(self, piece: Piece) -> None:
        """With an empty loop moved inwards, the loops round it would spin where the old nest ended at once."""
        assumptions = self.band.space.assumptions
        if not assumptions.allows(piece.domain):
            raise Unprovable
        for condition in conditions_for_any_point(piece.domain, self.band.indices[: piece.level], assumptions):
            if is_fixed(condition):
                assumptions.require(condition)


class Plan:
    """A rewrite that is known to be legal. `Nest.plan` makes one, and `rewrite` carries it out."""

    def __init__(self, nest: Nest, analysis: Analysis, order: Sequence[int], tiles: Mapping[int, int]) -> None:
        self.nest, self._analysis, self._band = nest, analysis, analysis.band
        band, pieces = analysis.band, analysis.distribution.pieces
        for link in analysis.links:
            if pieces.index(analysis.piece_of[link.source]) > pieces.index(analysis.piece_of[link.sink]):
                raise band.broken(link, "giving the statements outside the inner loop a nest of their own")
        self._nests = [(piece, self._ranges(piece, order, tiles)) for piece in pieces]
        self._checks = checks_for(band, list(analysis.piece_of), (own for _, ranges in self._nests for own in ranges))

    def _ranges(self, piece: Piece, order: Sequence[int], tiles: Mapping[int, int]) -> list[Range]:
        """A piece outside the innermost loop follows the new order where that is legal, and is not tiled."""
        band, piece_of = self._band, self._analysis.piece_of
        links = [link for link in self._analysis.links if piece_of[link.source] is piece is piece_of[link.sink]]
        is_body, own_order = piece.level == len(band.loops), [level for level in order if level < piece.level]
        if broken := next((link for link in links if _is_reversed(link, own_order, tiles if is_body else {})), None):
            if is_body:
                raise band.broken(broken, "tiling" if tiles else "that order")
            own_order.sort()
        sizes: dict[Index, int] = {band.indices[level]: size for level, size in tiles.items() if is_body}
        ranges = scan(piece.domain, [band.indices[level] for level in own_order], sizes, band.space.assumptions)
        if not all(bounds.lower and bounds.upper for bounds in ranges):
            raise Refusal("no bounds can be found for the new loops", band.loops[-1].latches[0].terminator)
        return ranges

    @property
    def conditions(self) -> tuple[str, ...]:
        """What is tested at run time, in words. Where a test fails, the original loops run."""
        return tuple(self._checks.in_words())

    @property
    def nest_count(self) -> int:
        """More than one where statements outside the innermost loop get loops of their own."""
        return len(self._nests)

    @property
    def c(self) -> str:
        """The new loops, as C."""
        return nests_as_c(self._nests, self.conditions)

    def overlaps(self, other: Plan) -> bool:
        """Two plans that share a loop cannot both be carried out."""
        return not self._band.loops[0].blocks.isdisjoint(other._band.loops[0].blocks)


def _is_reversed(link: Link, order: Sequence[int], tiles: Mapping[int, int]) -> bool:
    """Two iterations may share a tile, so a step forward in a tiled loop makes up for no step back in another."""
    directions = link.directions
    return any(directions[level] == ">" for level in tiles) or runs_backwards([directions[level] for level in order])


def apply_plans(module: Module, plans: Iterable[Plan]) -> None:
    """Carries the plans out in the module where their nests were found, or in an unchanged copy such as a fork's."""
    plans = list(plans)
    if any(plan.overlaps(other) for number, plan in enumerate(plans) for other in plans[:number]):
        raise ValueError("two plans share a loop")
    for routine in dict.fromkeys(plan._band.routine for plan in plans):
        function, own = module.functions[routine.function.name], [p for p in plans if p._band.routine is routine]
        twins = routine.twins_in(function)
        drop_dead_branches(function)
        for plan in sorted(own, key=lambda plan: -routine.flow.rank[plan._band.loops[0].header]):
            new = Generator(plan._band, plan._analysis.distribution, plan._checks)  # later ones may use its results
            splice(function, twins, plan._band.loops[0], new, new.write(plan._nests))
        drop_dead_branches(function)
        if any(plan._band.sums for plan in own):
            promote_slots(function)
