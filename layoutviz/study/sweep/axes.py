"""What a sweep can vary, and the settings at one of its points.

| name | varies |
| --- | --- |
| `N` | a parameter or an argument; failing that, a macro |
| `-DN` | a macro |
| `L1.size`, `L1.ways`, `L1.line` | one level of cache |
| `padding:pad` | a pass's option |
| `threads`, `target` | those settings |
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from layoutviz.errors import UsageError, unknown
from layoutviz.pipeline.options import format_pass_text, parse_pass_text, with_option
from layoutviz.readers.compiler_flags import Define, Undefine, parse_flags, spell_flags
from layoutviz.readers.detect import kind_of, path_of
from layoutviz.readers.languages import LANGUAGES
from layoutviz.readers.macros import Macro, macros_of
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings, parse_number, parse_threads
from layoutviz.targets.catalogue import find_target
from layoutviz.targets.model import Target, parse_caches
from layoutviz.units import exact_size, parse_size

MAX_POINTS = 10_000
THREADS, TARGET, MACRO_PREFIX = "threads", "target", "-D"
GEOMETRY = ("size", "ways", "line")  # in the order of `--cache`
Value = int | float | str
Axes = Mapping[str, Sequence[Value]]
_GEOMETRY_NAME = re.compile(rf"(L\d)\.({'|'.join(GEOMETRY)})", re.IGNORECASE)


def parse_values(name: str, text: str) -> list[Value]:
    """Reads `500:520` with both ends, `0:64:8`, or `a,b,c`. A cache's size may have units, as in `16K:64K:16K`."""
    if name == TARGET or ":" not in text:
        items = [item.strip() for item in text.split(",") if item.strip()]
        return [int(item) if item.lstrip("-").isdecimal() else item for item in items]
    is_size = bool(_GEOMETRY_NAME.fullmatch(name)) and name.lower().endswith("size")
    try:
        numbers = [parse_size(part) if is_size else parse_number(name, part) for part in text.split(":")]
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None
    if len(numbers) > 3 or not all(isinstance(number, int) for number in numbers) or numbers[2:] == [0]:
        raise UsageError(f"{name}={text}: write a range as FIRST:LAST or FIRST:LAST:STEP, in whole numbers")
    usual_step = max(min(numbers), 1) if is_size else 1
    first, last, step = map(int, (*numbers, usual_step)[:3])
    step = abs(step) if last >= first else -abs(step)
    values = islice(range(first, last + (1 if step > 0 else -1), step), MAX_POINTS + 1)
    return [exact_size(value) if is_size else value for value in values]


def can_vary_threads(evaluation: Evaluation) -> bool:
    """Tells whether the name `threads` means their number: the code starts threads, and has no argument so called."""
    binding = evaluation.binding
    if not (binding and binding.uses_threads):
        return False
    return all(parameter.name != THREADS for parameter in binding.parameters(None))


# Macros


def has_macros(settings: Settings) -> bool:
    """Tells whether the input goes through a preprocessor."""
    kind = kind_of(settings.file, settings.text)
    return settings.has_several_files or (kind in LANGUAGES.values() and kind != "rust")


def macros_for(settings: Settings, included_files: Iterable[Path] | None = None) -> dict[str, Macro]:
    """Returns the input's macros by name. `included_files` spares it the search for those."""
    if not has_macros(settings):
        return {}
    others = settings.included_files() if included_files is None else included_files
    return macros_of(path_of(settings.file), settings.text, others, parse_flags(settings.compiler_flags))


def how_to_make_settable(macro: Macro) -> str:
    return (
        f"{macro.place} defines {macro.name} itself, which wins over -D{macro.name}. "
        f"Put that line between #ifndef {macro.name} and #endif"
    )


def check_macro(settings: Settings, name: str, macros: Mapping[str, Macro]) -> None:
    """Raises `UsageError` if giving the macro with `-D` could not change the code."""
    if not has_macros(settings):
        raise UsageError(f"-D{name} has no effect, since this input is not compiled from C or its like", settings.file)
    if name in macros and macros[name].is_always_defined:
        raise UsageError(how_to_make_settable(macros[name]))


def _with_macro(settings: Settings, name: str, value: Value) -> Settings:
    flags = parse_flags(settings.compiler_flags)
    others = [flag for flag in flags if not (isinstance(flag, Define | Undefine) and flag.name == name)]
    return replace(settings, compiler_flags=(*spell_flags(others), f"{MACRO_PREFIX}{name}={value}"))


# Caches


def geometry_named(name: str) -> tuple[str, str] | None:
    """Returns the level and the figure that a name such as `L1.ways` stands for, or None for any other name."""
    match = _GEOMETRY_NAME.fullmatch(name)
    return (match[1].upper(), match[2].lower()) if match else None


def _with_geometry(settings: Settings, changes: Mapping[tuple[str, str], Value], target: Target) -> Settings:
    """Describes the target's caches with these changes. All are made at once, since only the result must be valid."""
    parts_by_level = {level.name: level.description.split(":") for level in target.caches}
    for (level, figure), value in changes.items():
        if level not in parts_by_level:
            raise UsageError(unknown("level", level, parts_by_level))
        parts_by_level[level][GEOMETRY.index(figure)] = str(value)
    caches = tuple(":".join(parts) for parts in parts_by_level.values())
    parse_caches(caches)
    return replace(settings, caches=caches)


# A whole point


def with_values(settings: Settings, values: Mapping[str, Value], *, varies_threads: bool, target: Target) -> Settings:
    """Returns the settings at one point. `target` is theirs, and `varies_threads` is what `can_vary_threads` says."""
    geometry = {}
    for name, value in values.items():
        if level_and_figure := geometry_named(name):
            geometry[level_and_figure] = value
        elif name == THREADS and varies_threads:
            settings = replace(settings, threads=parse_threads(str(value)))
        else:
            settings = with_value(settings, name, value)
    if geometry and TARGET in values:
        target = find_target(settings.target).with_caches(settings.caches)
    return _with_geometry(settings, geometry, target) if geometry else settings


def with_value(settings: Settings, name: str, value: Value) -> Settings:
    """Sets the target, a macro, a parameter, or `PASS:OPTION`. A pass that the pipeline lacks is appended."""
    if name == TARGET:
        return replace(settings, target=str(value))
    if name.startswith(MACRO_PREFIX):
        return _with_macro(settings, name.removeprefix(MACRO_PREFIX), value)
    if ":" not in name:
        return replace(settings, args={**settings.args, name: parse_number(name, str(value))})
    pass_name, _, option = name.partition(":")
    parsed = [parse_pass_text(text) for text in settings.passes]
    if all(listed != pass_name for listed, _ in parsed):
        parsed.append((pass_name, {}))
    last = max(position for position, (listed, _) in enumerate(parsed) if listed == pass_name)
    parsed[last] = pass_name, with_option(parsed[last][1], option, str(value))
    return replace(settings, passes=tuple(format_pass_text(listed, options) for listed, options in parsed))
