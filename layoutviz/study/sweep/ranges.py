"""The values with which a sweep starts, which lie round the present one."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from layoutviz.engine.kernel.kernel import DEFAULT_THREADS, MOST_THREADS
from layoutviz.errors import LayoutvizError, UsageError, unknown
from layoutviz.pipeline.options import Option, OptionValue, parse_pass_text, spelt
from layoutviz.readers.macros import Macro, whole_number
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.study.sweep.axes import (
    MACRO_PREFIX,
    TARGET,
    THREADS,
    Axes,
    Value,
    can_vary_threads,
    geometry_named,
    macros_for,
    parse_values,
)
from layoutviz.targets.catalogue import find_target, target_names
from layoutviz.targets.model import CacheLevel, Target
from layoutviz.units import exact_size

_REACH = 8  # steps either way
_DOUBLINGS = 3  # either way, for a cache
_SHORTEST_LINE = 8  # bytes


@dataclass(frozen=True)
class FirstRange:
    """The values to start with, as `--vary` takes them, and the present one as it is written among those."""

    values: str
    present: str = ""  # empty if it is not known


def _listed(values: list[int] | list[float] | list[str]) -> str:
    return ",".join(map(str, values))


def round_number(value: int | float) -> FirstRange:
    """A positive whole number stays positive, since it is likely a size."""
    if isinstance(value, float):
        return FirstRange(_listed([value / 2, value, value * 2] if value else [-1.0, value, 1.0]), str(value))
    lowest = value - _REACH if value < 0 else max(value - _REACH, min(value, 1))
    return FirstRange(f"{lowest}:{value + _REACH}", str(value))


def round_threads(threads: int) -> FirstRange:
    half = _REACH // 2
    return FirstRange(f"{max(threads - half, 1)}:{min(threads + half, MOST_THREADS)}", str(threads))


def round_option(option: Option, value: OptionValue) -> FirstRange:
    if option.choices or isinstance(value, bool):
        return FirstRange(",".join(option.choices or ("true", "false")), spelt(value))
    if not isinstance(value, int):
        return FirstRange(spelt(value), spelt(value))
    step = option.step
    steps_down = min(_REACH, (value - option.minimum) // step)
    highest = min(value + (2 * _REACH - steps_down) * step, option.maximum, max(option.slider_end, value + step))
    span = f"{value - steps_down * step}:{highest}"
    return FirstRange(f"{span}:{step}" if step > 1 else span, str(value))


def round_macro(macro: Macro) -> FirstRange:
    """Where `#if` chooses among several values, the present one is not known, and the range is those values."""
    numbers = [whole_number(value) for value in macro.values]
    if len(numbers) == 1 and numbers[0] is not None:
        return round_number(numbers[0])
    values = [value if number is None else str(number) for value, number in zip(macro.values, numbers, strict=True)]
    return FirstRange(_listed(values), values[0] if len(values) == 1 else "")


def round_geometry(level: CacheLevel) -> dict[str, FirstRange]:
    """Returns a range for the level's size, ways and line. Each keeps the other two, and a whole number of sets."""

    def halved_and_doubled(value: int) -> list[int]:
        halves = [value >> times for times in range(_DOUBLINGS, 0, -1) if value % (1 << times) == 0]
        return halves + [value << times for times in range(_DOUBLINGS + 1)]

    def is_valid(**change: int) -> bool:
        with suppress(ValueError):
            replace(level, **change)  # type: ignore[arg-type]
            return True
        return False

    sizes = [exact_size(size) for size in halved_and_doubled(level.size) if is_valid(size=size)]
    lines = [line for line in halved_and_doubled(level.line) if is_valid(line=line)]
    lines = [line for line in lines if line >= min(_SHORTEST_LINE, level.line)]
    ways = [ways for ways in sorted({1, 2, *halved_and_doubled(level.ways)}) if is_valid(ways=ways)]
    return {
        f"{level.name}.size": FirstRange(_listed(sizes), exact_size(level.size)),
        f"{level.name}.ways": FirstRange(_listed(ways), str(level.ways)),
        f"{level.name}.line": FirstRange(_listed(lines), str(level.line)),
    }


def like_targets(target: Target) -> FirstRange:
    """Returns all CPUs for a CPU, and all GPUs for a GPU. It reads each target's file."""
    names = []
    for name in target_names():
        with suppress(LayoutvizError):  # a plugin's target that is broken
            if bool(find_target(name).gpu) == bool(target.gpu):
                names.append(name)
    return FirstRange(_listed(names), target.name)


def with_first_ranges(settings: Settings, session: Session, axes: Mapping[str, list[Value] | None]) -> Axes:
    """Returns the axes, with values round the present one for each that has none."""
    completed = {}
    for name, values in axes.items():
        if values is None:
            values = parse_values(name, _first_range(session.evaluate(settings), name).values)
        completed[name] = values
    return completed


def _first_range(evaluation: Evaluation, name: str) -> FirstRange:
    if name == TARGET:
        return like_targets(evaluation.target)
    if name == THREADS and can_vary_threads(evaluation):
        return round_threads(evaluation.settings.threads or DEFAULT_THREADS)
    if level_and_figure := geometry_named(name):
        level, figure = level_and_figure
        return round_geometry(evaluation.level(level))[f"{level}.{figure}"]
    if ":" in name:
        return _first_range_of_option(evaluation, *name.split(":", 1))
    macros = macros_for(evaluation.settings)
    ranges = {prefix + macro.name: round_macro(macro) for macro in macros.values() for prefix in (MACRO_PREFIX, "")}
    if not name.startswith(MACRO_PREFIX):
        ranges |= {parameter.name: round_number(parameter.value) for parameter in evaluation.parameters}
    if name not in ranges:
        raise UsageError(unknown("parameter or macro", name, ranges))
    return ranges[name]


def _first_range_of_option(evaluation: Evaluation, pass_name: str, option_name: str) -> FirstRange:
    texts = evaluation.settings.passes
    positions = [position for position, text in enumerate(texts) if parse_pass_text(text)[0] == pass_name]
    run = evaluation.runs[positions[-1]] if positions else evaluation.run(pass_name, evaluation.after, apply=False)
    options = {option.name: option for option in run.options}
    if option_name not in options:
        raise UsageError(unknown(f"option of {pass_name}", option_name, options))
    option = options[option_name]
    return round_option(option, run.values.get(option_name, option.default))
