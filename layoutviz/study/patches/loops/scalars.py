"""Which statements read and write the source's scalar variables.

The dependence analysis sees values, where the text has variables. So whether moved statements still get the same values
in those is decided here.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from layoutviz.study.patches.loops.statements import Statement, holds
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span


class Use(NamedTuple):
    """One read or write of a variable, at an offset in the file."""

    variable: str  # its name, with `#2` and so on for others of the same name
    offset: int
    is_write: bool
    follows: tuple[int, ...] = ()  # the offsets of the writes that always come before this read


def name_of(variable: str) -> str:
    return variable.partition("#")[0]


class Scalars:
    """Answers questions about stretches of one function. `effects` are the offsets that write memory."""

    def __init__(self, source: SourceFile, uses: Iterable[Use], effects: Iterable[int]) -> None:
        self._source, self._uses, self._effects = source, list(uses), list(effects)

    def uses(self, spans: Sequence[Span]) -> list[Use]:
        return [use for use in self._uses if any(holds(span, use.offset) for span in spans)]

    def used(self, spans: Sequence[Span]) -> set[str]:
        return {use.variable for use in self.uses(spans)}

    def written(self, spans: Sequence[Span]) -> set[str]:
        return {use.variable for use in self.uses(spans) if use.is_write}

    def exposed(self, spans: Sequence[Span]) -> set[str]:
        """Returns the variables that the stretches may read before they have written them."""
        return {
            use.variable
            for use in self.uses(spans)
            if not use.is_write and not any(holds(span, write) for write in use.follows for span in spans)
        }

    def has_effect(self, statement: Statement) -> bool:
        return any(holds(statement.span, offset) for offset in self._effects)

    def is_in_plain_sight(self, variable: str, statements: Sequence[Statement]) -> bool:
        """Whether the statements' uses of the variable are the mentions of its name, so that no macro hides one."""
        return all(
            sum(use.variable == variable for use in self.uses([statement.span]))
            == sum(mention.uses for mention in statement.mentions if mention.name == name_of(variable))
            for statement in statements
        )

    def refusal(self, variable: str, what: str, where: Span) -> NoPatch:
        return NoPatch(f"the variable `{name_of(variable)}` {what} ({self._source.place(where)})")
