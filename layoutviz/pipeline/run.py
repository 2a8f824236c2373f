"""Runs one pass on one stage."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol

from layoutviz.engine.kernel.kernel import ObjectSetup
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


class PassFinder(Protocol):
    """The passes at hand. `plugin.discovery.Registry` provides them."""

    def find_pass(self, name: str) -> PassPlugin: ...


@dataclass(frozen=True)
class PassRun:
    """One pass that has run: the stage after it, and all that it said."""

    text: str  # as for `--pass`
    stage: Stage  # after the pass
    remarks: tuple[Remark, ...] = ()
    options: tuple[Option, ...] = ()
    values: Mapping[str, OptionValue] = field(default_factory=dict)  # as given, implied, chosen or by default
    changes: tuple[Change, ...] = ()
    settled_text: str = ""  # `text` with what the pass chose written out, so that it need not choose again
    exhibits: tuple[Exhibit, ...] = ()
    rearranged: tuple[str, ...] = ()  # the objects for which it stated a new layout
    described: Stage | None = None  # the code that it rewrote: its input, perhaps with calls inlined
    priced: tuple[str, ...] = ()  # the settings that its search priced, as for `--pass`; the fastest first

    @property
    def name(self) -> str:
        return parse_pass_text(self.text)[0]

    @property
    def is_what_if_by_name(self) -> bool:
        """Whether the user has accepted that code outside the module must change too."""
        return parse_pass_text(self.text)[1].get("scope") == _WHAT_IF


def _parsed(name: str, settings: Mapping[str, str], options: Sequence[Option]) -> dict[str, OptionValue]:
    """Returns the values of the given options, and of those that they imply."""
    by_name = {option.name: option for option in options}
    texts: dict[str, str] = {}
    try:
        for key, text in settings.items():
            if key in by_name:
                # Later keys win, with what they imply: in `strategy=search,pad=8` the pad would otherwise be ignored.
                texts |= {**by_name[key].implies, key: text}
            elif (key, text) != ("scope", _WHAT_IF):  # any pass takes that, for the sake of `emit`
                raise UsageError(unknown("option", key, by_name))
        return {key: by_name[key].parse(text) for key, text in texts.items()}
    except UsageError as error:
        raise UsageError(f"pass {name}: {error.cause}") from None


def _without_input_options(settings: Mapping[str, str]) -> dict[str, str]:
    """Leaves out options such as `pad.A`, which exist only for some inputs."""
    return {key: text for key, text in settings.items() if "." not in key}


def _context(stage: Stage, pass_name: str, plugins: PassFinder) -> Context:
    return Context(stage, pass_name, lambda text, given: run_pass(text, given, plugins).stage)


def check_pass(text: str, plugins: PassFinder) -> None:
    """Raises for what is wrong with `text` whatever the input."""
    name, settings = parse_pass_text(text)
    _, options = plugins.find_pass(name).load()
    _parsed(name, _without_input_options(settings), options)


def _configured(pass_type: Any, fields: Sequence[Option], text: str, context: Context) -> tuple[Pass, list[Option]]:
    """Returns the pass with the settings in `text`, and all its options for this input. The context gets the values."""
    name, settings = parse_pass_text(text)

    def pass_with(values: Mapping[str, OptionValue]) -> Pass:
        instance: Pass = pass_type(**{option.name: values[option.name] for option in fields if option.name in values})
        return instance

    input_options = pass_with(_parsed(name, _without_input_options(settings), fields)).input_options(context)
    options = [*fields, *input_options]
    context.options = {option.name: option.default for option in options} | _parsed(name, settings, options)
    return pass_with(context.options), options


def stated_layouts(text: str, stage: Stage, plugins: PassFinder) -> tuple[Stage, Mapping[str, ObjectSetup]] | None:
    """Asks a pass for its `sketch`. Returns the stage that it would rewrite and the new setups, if it states any."""
    name, _ = parse_pass_text(text)
    plugin = plugins.find_pass(name)
    pass_type, fields = plugin.load()
    if pass_type.sketch is Pass.sketch:
        return None
    context = _context(stage, name, plugins)
    with plugin.running():
        is_stated = _configured(pass_type, fields, text, context)[0].sketch(context)
    is_changed = context._setups != context._stage.trace.kernel.setups
    return (context._stage, context._setups) if is_stated and is_changed else None


def run_pass(
    text: str,
    stage: Stage,
    plugins: PassFinder,
    *,
    apply: bool = True,
    on_priced: Callable[[str, int], None] | None = None,
) -> PassRun:
    """Runs a pass, written as for `--pass`. Without `apply` it only finds the pass's options for this input.

    `on_priced` hears of each text that the pass's search has tried, and of its cycles.
    """
    name, settings = parse_pass_text(text)
    plugin = plugins.find_pass(name)
    pass_type, fields = plugin.load()
    if stage.kernel is None:
        remarks = (Remark(name, "missed", "a recorded trace has no code to rewrite"),) if apply else ()
        return PassRun(text, stage, remarks, tuple(fields))

    prices: dict[str, int] = {}

    def note_price(tried: Mapping[str, OptionValue], cycles: int) -> None:
        tried_text = format_pass_text(name, {**settings, **tried})
        prices[tried_text] = cycles
        if on_priced:
            on_priced(tried_text, cycles)

    context, result = _context(stage, name, plugins), stage
    context._on_priced = note_price
    with plugin.running():
        instance, options = _configured(pass_type, fields, text, context)
        if apply:
            instance.apply(context)
            result = context._result(is_final=True)
        if result is not stage:
            stage.checkpoint()
            try:
                verify(result.text)
            except InputError as error:
                cause = f"the pass {name} wrote {error.cause}"
                if "%erased.value" in cause:
                    cause += ". An instruction or a block that is still used was erased, or was never inserted"
                raise PluginError(cause) from None
    return PassRun(
        text=text,
        stage=result,
        remarks=tuple(context._remarks),
        options=tuple(options),
        values={**context.options, **context._chosen},
        changes=tuple(context._changes),
        settled_text=format_pass_text(name, _settled(settings, options, context._chosen)),
        exhibits=tuple(context._exhibits),
        rearranged=_rearranged(stage, result),
        described=context._stage,
        priced=tuple(sorted(prices, key=prices.__getitem__)),
    )


def _settled(
    settings: Mapping[str, str], options: Sequence[Option], chosen: Mapping[str, OptionValue]
) -> dict[str, OptionValue]:
    """Returns the settings with what the pass chose added, where that is not the default."""
    settled: dict[str, OptionValue] = dict(settings)
    for option in options:
        if chosen.get(option.name, option.default) != option.default:
            settled |= {**option.implies, option.name: chosen[option.name]}
    return settled


def _rearranged(before: Stage, after: Stage) -> tuple[str, ...]:
    assert before.kernel and after.kernel
    old, new = before.kernel, after.kernel
    return tuple(name for name, setup in new.setups.items() if setup.layout != old.setup(name).layout)


def suggestions(name: str, stage: Stage, plugins: PassFinder) -> list[str]:
    """Returns the settings that a pass thinks worth trying on this stage, written as for `--pass`."""
    plugin = plugins.find_pass(name)
    pass_type, _ = plugin.load()
    with plugin.running():
        return [format_pass_text(name, settings) for settings in pass_type.suggest(_context(stage, name, plugins))]


def is_left_to_compiler(name: str, stage: Stage, plugins: PassFinder) -> bool:
    """Asks a pass whether the user's compiler would do its work on this stage anyway."""
    plugin = plugins.find_pass(name)
    pass_type, _ = plugin.load()
    with plugin.running():
        return bool(pass_type.is_left_to_compiler(_context(stage, name, plugins)))
