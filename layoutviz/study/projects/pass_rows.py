"""The list of passes as the window shows it and a project stores it, and the edits that can be made to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from layoutviz.pipeline.options import Option, OptionValue, format_pass_text, parse_pass_text, spelt, with_option


@dataclass(frozen=True)
class PassRow:
    """One pass in the list. It runs only if it is `enabled`, but keeps its settings either way."""

    name: str
    enabled: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)  # only the options that were set, as text

    @property
    def text(self) -> str:
        """The row as `--pass` takes it."""
        return format_pass_text(self.name, self.settings)

    def edited(self, option: Option, value: OptionValue, values: Mapping[str, OptionValue]) -> PassRow:
        """Returns the row, ticked and with the option set. `values` are those that the pass last worked with.

        An option may imply others: moving the slider `pad.A` switches padding from a search to manual pads. Each
        array then keeps the pad that the search found for it.
        """
        settings = dict(self.settings)
        if any(
            implied not in (settings.get(name), spelt(values.get(name, ""))) for name, implied in option.implies.items()
        ):
            settings |= {name: spelt(last) for name, last in values.items() if "." in name and last}
        return PassRow(self.name, True, with_option(settings | dict(option.implies), option.name, spelt(value)))


def with_only_ticked(rows: Sequence[PassRow], passes: Sequence[str]) -> tuple[PassRow, ...]:
    """Returns a ticked row for each of the passes, and then the other rows, not ticked."""
    ticked = [PassRow(name, True, settings) for name, settings in map(parse_pass_text, passes)]
    names = {row.name for row in ticked}
    return (*ticked, *(replace(row, enabled=False) for row in rows if row.name not in names))


def describe_change(old: Sequence[PassRow], new: Sequence[PassRow]) -> str:
    """Returns what the Undo menu calls the edit, such as `ticking padding` or `padding's pad`."""
    for before, after in zip(old, new, strict=False):
        if before.name != after.name:
            return "reordering the passes"
        if changed := [name for name, value in after.settings.items() if before.settings.get(name) != value]:
            return f"{after.name}'s {changed[-1]}"
        if before != after:
            return f"{'ticking' if after.enabled else 'unticking'} {after.name}"
    return "the passes"
