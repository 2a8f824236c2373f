"""Runs one pass on one stage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from layoutviz.errors import InputError, PluginError, UsageError, unknown
from layoutviz.llvm.binding import verify
from layoutviz.pipeline.context import Change, Context, Remark
from layoutviz.pipeline.exhibits import Exhibit
from layoutviz.pipeline.options import Option, OptionValue, format_pass_text, parse_pass_text
from layoutviz.pipeline.passes import Pass
from layoutviz.pipeline.stage import Stage

_WHAT_IF = "what-if"


class PassPlugin(Protocol):
    """A pass that was found, and need not have been imported yet."""

    def load(self) -> tuple[Any, tuple[Option, ...]]: ...
    def running(self) -> AbstractContextManager[None]: ...


class Passes(Protocol):
    """The passes at hand. `plugin.discovery.Registry` provides them."""

    def find_pass(self, name: str) -> PassPlugin: ...


@dataclass(frozen=True)
class PassRun:
    text: str
    stage: Stage  # after the pass
    remarks: tuple[Remark, ...] = ()
    options: tuple[Option, ...] = ()
    values: Mapping[str, OptionValue] = field(default_factory=dict)  # as given, implied, chosen or by default
    changes: tuple[Change, ...] = ()
    settled_text: str = ""  # `text` with what the pass chose written out, so that it need not choose again
    exhibits: tuple[Exhibit, ...] = ()
    rearranged: tuple[str, ...] = ()  # the objects for which it stated a new layout
    described: Stage | None = None  # the code that it rewrote: its input, perhaps with calls inlined

    @property
    def is_what_if_by_name(self) -> bool:
        """The user has accepted that code outside the module must change too."""
        return parse_pass_text(self.text)[1].get("scope") == _WHAT_IF


def _parsed(name: str, settings: Mapping[str, str], options: Sequence[Option]) -> dict[str, OptionValue]:
    by_name = {option.name: option for option in options}
    if "scope" not in by_name and settings.get("scope") == _WHAT_IF:  # any pass takes it, for the sake of `emit`
        settings = {key: text for key, text in settings.items() if key != "scope"}
    try:
        for key in settings.keys() - by_name.keys():
            raise UsageError(unknown("option", key, by_name))
        # Later keys win, with what they imply: in `strategy=search,pad=8` the pad would otherwise be ignored.
        texts = {
            key: text for given in settings for key, text in {**by_name[given].implies, given: settings[given]}.items()
        }
        return {key: by_name[key].parse(text) for key, text in texts.items()}
    except UsageError as error:
        raise UsageError(f"pass {name}: {error.cause}") from None


def _context(stage: Stage, pass_name: str, plugins: Passes) -> Context:
    return Context(stage, pass_name, lambda text, given: run_pass(text, given, plugins).stage)


def check_pass(text: str, plugins: Passes) -> None:
    """Raises for what is wrong with `text` whatever the input."""
    name, settings = parse_pass_text(text)
    _parsed(name, {key: value for key, value in settings.items() if "." not in key}, plugins.find_pass(name).load()[1])


def run_pass(text: str, stage: Stage, plugins: Passes, *, apply: bool = True) -> PassRun:
    """Without `apply` it only finds the pass's options for this input."""
    name, settings = parse_pass_text(text)
    plugin = plugins.find_pass(name)
    pass_type, fixed = plugin.load()
    if stage.kernel is None:
        remark = Remark(name, "missed", "a recorded trace has no code to rewrite")
        return PassRun(text, stage, (remark,) * apply, tuple(fixed))

    def instance(values: Mapping[str, OptionValue]) -> Pass:
        made: Pass = pass_type(**{option.name: values[option.name] for option in fixed if option.name in values})
        return made

    context = _context(stage, name, plugins)
    with plugin.running():
        first = instance(_parsed(name, {key: value for key, value in settings.items() if "." not in key}, fixed))
        options = [*fixed, *first.input_options(context)]
        context.options = {option.name: option.default for option in options} | _parsed(name, settings, options)
        if apply:
            instance(context.options).apply(context)
        result = context._result(is_final=True) if apply else stage
        if result is not stage:
            try:
                verify(result.text)
            except InputError as error:
                raise PluginError(f"the pass {name} wrote {error.cause}") from None
    chosen = [option for option in options if context._chosen.get(option.name, option.default) != option.default]
    settled: dict[str, OptionValue] = dict(settings)
    for option in chosen:
        settled |= {**option.implies, option.name: context._chosen[option.name]}
    values, remarks = {**context.options, **context._chosen}, tuple(context._remarks)
    changes, exhibits = tuple(context._changes), tuple(context._exhibits)
    settled_text, rearranged = format_pass_text(name, settled), _rearranged(stage, result)
    return PassRun(
        text, result, remarks, tuple(options), values, changes, settled_text, exhibits, rearranged, context._stage
    )


def _rearranged(before: Stage, after: Stage) -> tuple[str, ...]:
    assert before.kernel and after.kernel
    old, new = before.kernel, after.kernel
    return tuple(name for name, setup in new.setups.items() if setup.layout != old.setup(name).layout)


def suggestions(name: str, stage: Stage, plugins: Passes) -> list[str]:
    plugin = plugins.find_pass(name)
    with plugin.running():
        return [format_pass_text(name, own) for own in plugin.load()[0].suggest(_context(stage, name, plugins))]
