"""Writes the headers of reordered and tiled loops, from the bounds as the user wrote them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from layoutviz.analysis.nests.assumptions import Assumptions
from layoutviz.analysis.nests.scanning import needed_bounds, projected
from layoutviz.analysis.nests.symbols import LoopIndex, NestParameter, indices, rate
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block
from layoutviz.study.patches.loops.statements import Dialect, Header, NewRange, atom
from layoutviz.study.patches.patch import NoPatch


@dataclass(frozen=True)
class CountedLoop:
    """A header, with what the compiler knows of it and the text does not show."""

    header: Header
    depends_on: frozenset[int]  # the levels of the loops whose counters its bounds use
    is_small: bool  # its bounds are constants, far from the end of an `int`
    may_wrap: bool  # its bounds are unsigned, or are converted


class Headers:
    """Gives headers for a chain of loops, each inside the one before. They are known by their levels, from 0."""

    def __init__(self, dialect: Dialect, loops: Sequence[CountedLoop], taken_names: set[str]) -> None:
        self._dialect, self._loops, self._taken = dialect, loops, taken_names
        self._indices = [LoopIndex(loop.header.counter, Block(""), level) for level, loop in enumerate(loops)]

    def in_order(self, order: Sequence[int], tiles: Mapping[int, int]) -> tuple[list[str], list[str]]:
        """Returns the headers of the loops over tiles, and those of the outermost loops of the chain in that order."""
        linked = {level for user in order for used in self._loops[user].depends_on for level in (user, used)}
        stays_inside = all(self._loops[level].depends_on <= set(order[:at]) for at, level in enumerate(order))
        changing = set(tiles)
        if not stays_inside or changing & linked:
            changing |= linked
        changing_order = [level for level in order if level in changing]
        written = [bound for level in changing_order for bound in self._bounds(level, is_linked=level in linked)]

        tile_headers, boxes, facts = [], list[Polynomial](), list[Polynomial]()
        for level in (level for level in order if level in tiles):
            loop, others = self._loops[level], [other for other in changing_order if other != level]
            new = self._ranges([level, *others], written, boxes, facts)[level]
            name = self._free_name(f"{loop.header.counter}_tile")
            step, sign = loop.header.step * tiles[level], 1 if loop.header.is_rising else -1
            self._refuse_if_it_wraps(level, new, changing)
            tile_headers.append(self._dialect.tile_header(name, loop.header, new, step, is_wide=not loop.is_small))
            into_tile = (Polynomial.symbol(self._indices[level]) - atom(name)) * sign
            boxes += [into_tile, step - 1 - into_tile]
            facts += [(atom(name) - start) * sign for start in new.starts]
            facts += [(end - atom(name)) * sign - _left_over(new, step, sign) for end in new.ends]

        ranges = self._ranges(changing_order, written, boxes, facts)
        return tile_headers, [self._header(level, ranges.get(level), changing) for level in order]

    def _free_name(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        return name

    def _refusal(self, level: int, cause: str) -> NoPatch:
        header = self._loops[level].header
        return NoPatch(f"the loop over {header.counter} at {self._dialect.source.place(header.span)} {cause}")

    def _bounds(self, level: int, *, is_linked: bool) -> list[Polynomial]:
        """Returns the loop's constraints, that of its start first."""
        loop, index = self._loops[level], self._indices[level]
        header, sign = loop.header, 1 if loop.header.is_rising else -1
        if header.first is None or header.tests is None or (is_linked and header.step != Polynomial.of(1)):
            raise self._refusal(level, "has a header from which new bounds cannot be written")
        counters = {atom(outer.name).symbols.pop(): Polynomial.symbol(outer) for outer in self._indices[: level + 1]}
        bounds = [bound.substitute(counters) for bound in ((atom(index.name) - header.first) * sign, *header.tests)]
        texts = [symbol.name for bound in bounds for symbol in bound.symbols if isinstance(symbol, NestParameter)]
        hidden = {outer.name for outer in self._indices[: level + 1]} & set(re.findall(r"\w+", " ".join(texts)))
        used = {outer.depth for bound in bounds for outer in indices(bound)} - {level}
        is_plain = all(abs(rate(bound, outer)) == 1 for bound in bounds for outer in indices(bound))
        if hidden or used != loop.depends_on or not is_plain or any(rate(end, index) != -sign for end in bounds[1:]):
            raise self._refusal(level, "has bounds that are not plain sums of the counters")
        return bounds

    def _ranges(
        self, order: Sequence[int], written: list[Polynomial], boxes: list[Polynomial], facts: list[Polynomial]
    ) -> dict[int, NewRange]:
        """Returns ranges for loops in that order, under which all the constraints hold and no point is left out."""
        constraints, bounds_of = [*boxes, *written], {}
        for level in reversed(order):
            index = self._indices[level]
            bounds = [bound for bound in dict.fromkeys(constraints) if rate(bound, index)]
            # A bound that only follows from those of inner loops is of use where the text has none on that side.
            sides = {rate(bound, index) for bound in bounds if bound in written}
            bounds_of[level] = [
                bound for bound in bounds if bound in written + boxes or rate(bound, index) not in sides
            ]
            constraints = projected(constraints, index)
        ranges, enforced = {}, facts.copy()
        for level in order:
            index, sign = self._indices[level], 1 if self._loops[level].header.is_rising else -1
            bounds = needed_bounds(bounds_of[level], index, enforced, Assumptions())
            enforced += bounds
            counter = Polynomial.symbol(index)
            starts = [counter - bound * sign for bound in bounds if rate(bound, index) == sign]
            ends = [counter + bound * sign for bound in bounds if rate(bound, index) == -sign]
            is_strided = self._loops[level].header.step != Polynomial.of(1)
            if not (starts and ends) or len(starts + ends) < len(bounds) or (is_strided and starts[1:]):
                raise self._refusal(level, "would need a bound that cannot be written as a sum")
            ranges[level] = NewRange(starts, ends)
        return ranges

    def _as_written(self, level: int) -> NewRange:
        start, *ends = self._bounds(level, is_linked=False)
        counter, sign = Polynomial.symbol(self._indices[level]), 1 if self._loops[level].header.is_rising else -1
        return NewRange([counter - start * sign], [counter + end * sign for end in ends])

    def _header(self, level: int, new: NewRange | None, changing: set[int]) -> str:
        header = self._loops[level].header
        if new is None or new == (old := self._as_written(level)):
            return self._dialect.text(header.span)
        self._refuse_if_it_wraps(level, new, changing)
        return self._dialect.header(header, new, keeps_start=new.starts == old.starts, keeps_end=new.ends == old.ends)

    def _refuse_if_it_wraps(self, level: int, new: NewRange, changing: set[int]) -> None:
        """Raises `NoPatch` for a new bound that subtracts, where an unsigned number could then pass zero."""
        related = changing if any(self._loops[other].depends_on for other in changing) else {level}
        if not any(self._loops[other].may_wrap for other in related):
            return
        is_rising = self._loops[level].header.is_rising
        known = [end + 1 for other in related for end in self._as_written(other).ends if not indices(end)]
        printed = [*new.starts, *(end + 1 for end in new.ends)]
        subtracts = any(min(bound.terms.values(), default=0) < 0 for bound in printed if bound not in known)
        if subtracts or not is_rising:
            raise self._refusal(level, "would need a bound that may wrap round in an unsigned type")


def _left_over(tiles: NewRange, step: Polynomial, sign: int) -> int:
    """Returns how far the last tile starts from the end of its range, if plain numbers tell, and otherwise 0."""
    if not all(part.is_constant for part in (*tiles.starts, *tiles.ends, step)) or tiles.starts[1:] or tiles.ends[1:]:
        return 0
    return (tiles.ends[0] - tiles.starts[0]).constant_term * sign % step.constant_term
