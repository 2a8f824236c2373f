"""New loops as C, for those who make the change by hand."""

from __future__ import annotations

from collections.abc import Sequence

from layoutviz.analysis.accesses import references
from layoutviz.analysis.nests.scanning import Bound, Range
from layoutviz.analysis.nests.symbols import as_c, nested_call
from layoutviz.transform.nests.pieces import Piece


def nests_as_c(nests: Sequence[tuple[Piece, list[Range]]], conditions: Sequence[str]) -> str:
    lines = [f"/* provided that {', '.join(conditions)} */"] * bool(conditions)
    for piece, ranges in nests:
        lines += ["  " * depth + _header(own) for depth, own in enumerate(ranges)]
        lines.append("  " * len(ranges) + f"{{ /* {_body(piece)} */ }}")
    return "\n".join(lines)


def _body(piece: Piece) -> str:
    accesses = [own for own in piece.needed if references(own)]
    lines = sorted({own.location.line for own in accesses if own.location and own.location.line})
    place = (
        "the statements" if not lines else f"line {lines[0]}" if not lines[1:] else f"lines {lines[0]} to {lines[-1]}"
    )
    is_held = any(own.name == "held" for own in accesses)
    return place + ", with the running value kept in its array element" * is_held


def _header(bounds: Range) -> str:
    name, scale = bounds.index.name, bounds.index.scale
    first = nested_call("max" if scale > 0 else "min", [_end(own, scale, "ceild", 0) for own in bounds.lower])
    beyond, relation = (1, "<") if scale > 0 else (-1, ">")
    stop = nested_call("min" if scale > 0 else "max", [_end(own, scale, "floord", beyond) for own in bounds.upper])
    step = {1: "++", -1: "--"}.get(scale, f" {'+' if scale > 0 else '-'}= {abs(scale)}")
    return f"for (long {name} = {first}; {name} {relation} {stop}; {name}{step})"


def _end(bound: Bound, scale: int, rounding: str, beyond: int) -> str:
    if beyond and bound.times == 1 and bound.limit.is_constant:
        return as_c((bound.limit + 1) * scale)
    if bound.times == 1 or (beyond and not scale % bound.times):
        return as_c(bound.limit * (scale // bound.times) + beyond)
    quotient = f"{rounding}({as_c(bound.limit)}, {bound.times})"
    return f"{scale}*" * (scale != 1) + quotient + {0: "", 1: " + 1", -1: " - 1"}[beyond]
