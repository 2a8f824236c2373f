"""The errors that reach users as one line of text."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class LayoutvizError(Exception):
    """A mistake that the user can mend. `str()` gives `file:line: cause`."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file, self.line = file, line

    def __str__(self) -> str:
        if self.file is None:
            return self.cause if self.line is None else f"line {self.line}: {self.cause}"
        return f"{self.file}: {self.cause}" if self.line is None else f"{self.file}:{self.line}: {self.cause}"


class InputError(LayoutvizError):
    """A file, or what it asks for, cannot be used. Raise `InputError(cause, line=…)`; users get one line of text."""

    # If it stopped the tracer: the instruction, and the `RunRecord` of all that had run. They stay in this process.
    instruction: Any = None
    record: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args


class EndlessError(InputError):
    """The kernel does not seem to end, or not within the limits."""


class UsageError(LayoutvizError):
    """An option or argument is malformed, or names something that does not exist."""


class PluginError(LayoutvizError):
    """A plugin failed to load, raised, wrote invalid IR, hung or ended its process."""

    traceback = ""  # from the plugin's own code on
    plugin = ""  # the name of the one whose code failed, if that is known


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Returns the message for a name that does not exist, which offers the nearest known name or else the choices."""
    choices = list(dict.fromkeys(known))
    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(name.lower(), by_lower_case, n=1):
        return f"unknown {kind} '{name}'; did you mean '{by_lower_case[nearest[0]]}'?"
    if not choices:
        return f"unknown {kind} '{name}'; there are none"
    shown = [*choices[:20], "…"] if len(choices) > 20 else choices
    return f"unknown {kind} '{name}'; choose from {', '.join(shown)}"
