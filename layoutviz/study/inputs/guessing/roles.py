"""Decides what each number is for: by its type, then by its uses, and by its name where those leave room."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal

from layoutviz.ir.types import I1, FloatType
from layoutviz.study.inputs.guessing.numbers import Numbers, Source
from layoutviz.study.inputs.guessing.uses import Uses

# A "size" bounds a loop over data, and "repeats" one that only does the same work again. A "length" is that of a slice,
# and a "pitch" the distance between rows. A "choice" is an enum or a flag, and "one" is any floating-point number.
Role = Literal[
    "size", "length", "pitch", "start", "step", "tile", "repeats", "window", "border", "channels", "shift", "exponent",
    "choice", "one",
]  # fmt: skip

# These names say more than any use does.
_TELLING_NAMES: dict[Role, str] = {
    "step": r"inc\w?",
    "repeats": r"(n|num|max)?_?t?(steps|iter(s|ations)?|rep(s|eats?)|rounds|sweeps|passes)",
    "tile": r"(tile|block|strip)_?(size)?|bs",
}
# These are for a number that is used like a size, beside some other size.
_NAMES_OF_SMALL_SIZES: dict[Role, str] = {
    "window": r"k_?size|k[wh]|(kernel|filter|pool|win(dow)?)_?(size|len|length|[whxy]|width|height)|window|n?_?taps"
    r"|radius|(kernel|filter|taps)\.length",
    "channels": r"(n|num)?_?(channels|bands|comps?|components)|bytes_per_pixel|bpp|pixel_?size",
    "repeats": r"batch",
    "start": r"\w?[xyz]0|(row_?|col_?)?(start|begin|first)",
}
# These are for a number that bounds no loop.
_STEP_NAMES = r"([xy]_?)?(stride|step|dilation)(_?[whxy])?"
_BORDER_NAMES = r"(pad(ding)?|border|halo|margin|ghosts?)(_?[whxy]|_?width|_?size)?"
_START_NAMES = (
    r"\w*(offset|start|begin|first)\w*|[xy]?off|d[xy]|\w?[xyz]0|lo|[xyz]min|pos|cursor|t?id|\w+_id|rank|idx|index"
)
# Of two counters that are added, the one with such a bound is not in a window.
_NAMES_OF_LARGE_SIZES = r"n|len|length|count|width|height"


def roles_of(numbers: Numbers, uses: Mapping[Source, Uses]) -> dict[Source, Role]:
    """Returns the role of each of the function's numbers."""
    full_names = {source: numbers.variable(source).name.lower() for source in numbers.values}
    names = {source: _last_part(name) for source, name in full_names.items()}
    roles = {source: _role(numbers, source, uses[source], names[source]) for source in numbers.values}

    sizes = [source for source, role in roles.items() if role in ("size", "length")]
    hinted = {source: role for source in sizes if (role := _named(_NAMES_OF_SMALL_SIZES, names[source]))}
    if any(uses[source].bounds_a_loop for source in sizes if source not in hinted):
        roles |= hinted
    for source, role in roles.items():
        has_no_rows = all(roles.get(width) in ("window", "channels") for width in uses[source].rows)
        if role == "pitch" and has_no_rows and re.fullmatch(_STEP_NAMES, names[source]):
            roles[source] = "step"
    return roles


def _last_part(name: str) -> str:
    """Returns `width` for `image.m_width_`. A slice's length keeps the slice's name."""
    last = re.search(r"[^.]*(\.length)?$", name)
    return re.sub(r"^(m?_)+|_+$", "", last[0] if last else name)


def _named(patterns: Mapping[Role, str], name: str) -> Role | None:
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, name)), None)


def _role(numbers: Numbers, source: Source, uses: Uses, name: str) -> Role:
    type_ = numbers.values[source][0].type
    if isinstance(type_, FloatType):
        return "one"
    if type_ == I1 or numbers.declarations.choices(numbers.variable(source).type):
        return "choice"
    if telling := _named(_TELLING_NAMES, name):
        return telling
    if uses.is_a_divisor and not uses.scales_a_subscript and re.fullmatch(_STEP_NAMES, name):
        return "step"
    if uses.widens_a_row:
        return "border"
    if uses.bounds_a_loop:
        role = _role_of_a_bound(uses, name)
    elif uses.bounds_repeats:
        role = "repeats"
    else:
        role = _role_without_a_loop(uses, name)
    return "length" if name.endswith(".length") and role != "window" else role


def _role_of_a_bound(uses: Uses, name: str) -> Role:
    if uses.steps_a_nest or uses.divides_a_loop:  # one loop takes pieces, and another walks each
        return "size" if uses.scales_a_subscript and not uses.steps_a_nest else "tile"
    if uses.starts_below_zero or (uses.spans_a_window and not re.fullmatch(_NAMES_OF_LARGE_SIZES, name)):
        return "window"
    if uses.shortens_a_loop and not uses.starts_a_loop and len(uses.offset_signs) < 2:
        return "window"
    return "size"


def _role_without_a_loop(uses: Uses, name: str) -> Role:
    is_both_ways = len(uses.offset_signs) == 2  # as the row above and the row below are
    if uses.steps_a_nest and not uses.steps_a_loop:
        return "tile"
    if uses.steps_a_loop or uses.divides_a_loop or uses.scales_a_position:
        return "step"
    if uses.is_only_matched or uses.cases:
        return "choice"
    if uses.is_an_exponent or uses.is_a_shift:
        return "exponent" if uses.is_an_exponent else "shift"
    if uses.scales_a_subscript:
        return "pitch"
    if uses.widens_a_loop or uses.starts_below_zero or re.fullmatch(_BORDER_NAMES, name):
        return "tile" if is_both_ways and uses.starts_a_loop else "border"
    if uses.starts_a_loop or re.fullmatch(_START_NAMES, name):
        return "start"
    if uses.shortens_a_loop or uses.moves_a_position_back:
        return "tile" if is_both_ways else "border"
    if uses.picks_from_a_table:
        return "choice"
    return "step" if re.fullmatch(_STEP_NAMES, name) and not is_both_ways else "size"
