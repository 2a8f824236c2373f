"""Loops of the source, each directly inside the one before, taken apart into bodies that can stand alone.

Statements that only set variables are copied into each body that needs them. A running value moves into the array
element where the analysis has found room for it.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from layoutviz.analysis.counted_loops import constant_step, first_value, main_counter
from layoutviz.analysis.nests.symbols import indices
from layoutviz.ir.instructions import Instruction
from layoutviz.study.patches.loops.as_written import AsWritten
from layoutviz.study.patches.loops.headers import CountedLoop
from layoutviz.study.patches.loops.scalars import name_of
from layoutviz.study.patches.loops.statements import Assignment, Dialect, Header, Lines, Statement, holds
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import Span
from layoutviz.transform.nests.band import Band, KeptValue

_SMALL = 1 << 30


@dataclass(eq=False)
class Group:
    """The statements before an inner loop, after one, or in the innermost, inside `level` loops of the chain."""

    level: int
    statements: list[Statement]
    is_after: bool = False
    first: list[str] = field(default_factory=list)  # new statements
    last: list[str] = field(default_factory=list)
    also_reads: list[Span] = field(default_factory=list)  # the old text that those repeat
    given: set[str] = field(default_factory=set)  # the variables that come from an array element here
    renamed: dict[str, str] = field(default_factory=dict)
    comments: list[Span] = field(default_factory=list)  # of statements that are gone


@dataclass(frozen=True)
class Body:
    """The text of a new loop's body."""

    lines: Lines
    is_one_statement: bool
    declared: frozenset[str]


class Chain:
    """The `loops` of the source, which are the last of the band's."""

    def __init__(self, code: AsWritten, dialect: Dialect, band: Band, loops: Sequence[Statement]) -> None:
        self._code, self._dialect, self._band, self.loops = code, dialect, band, loops
        self._scalars, self._source = code.scalars, dialect.source
        self._skipped = len(band.loops) - len(loops)
        self.headers = [header_of(dialect, loop) for loop in loops]
        self._before, self._after = list[Group](), list[Group]()
        for level, (outer, inner) in enumerate(pairwise(loops), 1):
            if inner not in outer.body:
                raise NoPatch(f"the loop at {self._source.place(inner.span)} lies in a branch or a block of its own")
            position = outer.body.index(inner)
            self._before.append(Group(level, outer.body[:position]))
            self._after.insert(0, Group(level, outer.body[position + 1 :], is_after=True))
        self.innermost = Group(len(loops), loops[-1].body.copy())
        self.groups = [*self._before, self.innermost, *self._after]
        self.is_perfect = not any(group.statements for group in self._before + self._after)
        self._written = self._scalars.written([loops[0].span])
        self._sums = {band.analysed.name_of(total.phis[0]) for total, _ in band.sums}
        self.counters = [self._counter(header) for header in self.headers]
        self._check_text()
        for kept in band.kept:
            self._keep_in_element(kept)

    def _counter(self, header: Header) -> str:
        """Returns the one variable that the header writes."""
        written = self._scalars.written([header.span])
        if [name_of(variable) for variable in written] != [header.counter]:
            raise NoPatch(f"the header at {self._source.place(header.span)} does more than count in a local variable")
        return written.pop()

    def _check_text(self) -> None:
        for level, (header, loop) in enumerate(zip(self.headers, self.loops, strict=True)):
            for variable in self._scalars.exposed([header.span]) & self._written - set(self.counters[:level]):
                raise self._scalars.refusal(
                    variable, "is set inside the loops and used in a loop's header", header.span
                )
            if self.counters[level] in self._scalars.written([statement.span for statement in loop.body]):
                raise self._scalars.refusal(header.counter, "is changed inside its loop", header.span)
        for group in self._before + self._after:
            for statement in group.statements:
                if statement.obstacle:
                    raise NoPatch(f"the statement at {self._source.place(statement.span)} holds {statement.obstacle}")

    def counted(self) -> list[CountedLoop]:
        """Returns the headers with what the IR says of them."""
        band, counted = self._band, list[CountedLoop]()
        inner_indices = band.indices[self._skipped :]
        for header, loop in zip(self.headers, band.loops[self._skipped :], strict=True):
            bounds, counter = band.space.counted(loop), main_counter(band.space.flow, loop)
            if not counter or (constant_step(counter, loop) > 0) != header.is_rising:
                raise NoPatch(f"the step of the loop at {self._source.place(header.span)} is not what it seems")
            start = band.space.term(first_value(band.space.flow, counter), loop.header).polynomial
            constraints = (start, *bounds.lower, *bounds.upper)
            used = {index for bound in constraints for index in indices(bound)} - {bounds.index}
            depends_on = frozenset(level for level, index in enumerate(inner_indices) if index in used)
            is_small = all(counted[level].is_small for level in depends_on) and all(
                bound.symbols <= set(inner_indices) and abs(bound.constant_term * bounds.index.scale) < _SMALL
                for bound in constraints
            )
            test = loop.header.terminator.operands[0]
            is_signed = isinstance(test, Instruction) and test.predicate.startswith("s")
            may_wrap = not is_signed or _is_converted(first_value(band.space.flow, counter))
            counted.append(CountedLoop(header, depends_on, is_small, may_wrap))
        return counted

    # Running values

    def _keep_in_element(self, kept: KeptValue) -> None:
        """Turns `s = 0; for (…) s += …; C[i][j] = s;` into `C[i][j] = 0; for (…) C[i][j] += …;`."""
        scalars, level = self._scalars, kept.variable.level - 1 - self._skipped
        name, body = self._band.analysed.name_of(kept.variable.phis[0]), self.innermost
        spans = _spans(body.statements)
        variable = next((key for key in scalars.exposed(spans) & scalars.written(spans) if name_of(key) == name), "")
        refusal = scalars.refusal(name, "cannot be replaced by its array element", self.loops[-1].span)
        if not variable or level < 1:
            raise refusal
        before, after = self._before[level - 1], self._after[-level]
        offset = self._code.offset(kept.home)
        store = next((statement for statement in after.statements if holds(statement.span, offset)), None)
        setters = [statement for statement in before.statements if variable in scalars.used([statement.span])]
        others = [group for group in self.groups if group not in (before, body, after)]
        is_elsewhere = any(variable in scalars.used(_spans(group.statements)) for group in others)
        if not (store and store.assignment and setters) or is_elsewhere or any(s.obstacle for s in body.statements):
            raise refusal
        home = store.assignment
        is_plain = not home.declared_type and store.span.start_byte <= offset <= home.value.start_byte
        if not is_plain or scalars.written([store.span]) or variable in scalars.used([home.target]):
            raise refusal
        declarations = [statement for statement in before.statements if name in statement.declared]
        if declarations and not declarations[0].assignment:
            raise refusal
        declared_type = declarations[0].assignment.declared_type if declarations and declarations[0].assignment else ""
        if declared_type == "auto":
            raise refusal
        self._start_in_element(before, setters, variable, home, is_held=kept.is_held)
        self._update_in_element(body, variable, home, declared_type)
        self._finish_in_element(after, store, variable, declared_type)

    def _can_replace(self, variable: str, statements: Sequence[Statement]) -> bool:
        """Whether the element can stand in the variable's place. An integer one may have another sign."""
        return variable in self._code.floats and self._scalars.is_in_plain_sight(variable, statements)

    def _start_in_element(
        self, before: Group, setters: list[Statement], variable: str, home: Assignment, *, is_held: bool
    ) -> None:
        text, setter = self._dialect.text, setters[0]
        value = text(setter.assignment.value) if setter.assignment and not setters[1:] else ""
        is_only_set = not self._scalars.has_effect(setter) and self._scalars.written([setter.span]) == {variable}
        is_number = not value.strip("0.fF")
        is_last = setter is before.statements[-1] and not before.last and variable in self._code.floats
        is_gone = bool(value) and is_only_set and (is_held or is_number or is_last)
        if is_gone:
            before.statements.remove(setter)
            before.comments += _comments(setter)
        if not is_held:
            before.last.append(self._dialect.assignment(text(home.target), value if is_gone else name_of(variable)))
            before.also_reads += [home.target, setter.span] if is_gone else [home.target]

    def _update_in_element(self, body: Group, variable: str, home: Assignment, declared_type: str) -> None:
        name, element = name_of(variable), self._dialect.text(home.target)
        if any(statement.declared & self._names_in(home.target) for statement in body.statements):
            raise self._scalars.refusal(variable, "has an array element whose names are hidden", home.target)
        body.given.add(variable)
        body.also_reads.append(home.target)
        # Under an `if`, a variable gets a cheap choice between two values, but an element a branch or a masked store.
        branching = [statement for statement in body.statements if statement.has_branches]
        if self._can_replace(variable, body.statements) and variable not in self._scalars.written(_spans(branching)):
            body.renamed[name] = element
        else:
            body.first.append(self._dialect.assignment(name, element, declared_type))
            body.last.append(self._dialect.assignment(element, name))

    def _names_in(self, span: Span) -> set[str]:
        return {mention.name for mention in self.loops[0].mentions if holds(span, mention.span.start_byte)}

    def _finish_in_element(self, after: Group, store: Statement, variable: str, declared_type: str) -> None:
        assert store.assignment
        name, element = name_of(variable), self._dialect.text(store.assignment.target)
        position = after.statements.index(store)
        is_changed = variable in self._scalars.written(_spans(after.statements))
        is_used_later = variable in self._scalars.used(_spans(after.statements[position + 1 :]))
        if self._dialect.text(store.assignment.value) == name and not is_changed:
            after.statements.remove(store)
            after.comments += _comments(store)
        if variable not in self._scalars.used(_spans(after.statements)):
            return
        after.given.add(variable)
        after.also_reads.append(store.assignment.target)
        if self._scalars.used([store.assignment.target]) & self._scalars.written(_spans(after.statements)):
            raise self._scalars.refusal(variable, "has an array element that is known too late", store.span)
        if not is_changed and not is_used_later and self._can_replace(variable, after.statements):
            after.renamed[name] = element
        else:
            after.first.append(self._dialect.assignment(name, element, declared_type))

    # Bodies

    def has_work(self, group: Group) -> bool:
        return group is self.innermost or bool(group.last) or any(map(self._scalars.has_effect, group.statements))

    def body(self, group: Group, renamed: Mapping[str, str] | None = None) -> Body:
        """Returns the group's statements, after copies of those that set the variables which it needs."""
        if group is not self.innermost:
            group = replace(group, statements=self._wanted_in(group))
        dialect, copies, lines = self._dialect, self.needed_by(group), Lines()
        for statement in copies:
            lines += dialect.statement_lines(statement, renamed)
        lines += group.first
        for statement in group.statements:
            lines += dialect.statement_lines(statement, {**group.renamed, **(renamed or {})})
        statements = copies + group.statements
        declared = frozenset(name for statement in statements for name in statement.declared)
        count = len(statements) + len(group.first) + len(group.last)
        is_simple = count == 1 and not declared and not any(s.obstacle or s.remark for s in statements)
        return Body(lines + group.last, is_simple, declared)

    def _wanted_in(self, group: Group) -> list[Statement]:
        """Returns the group's statements, without those that only set variables for the inner loops."""
        names = {name for text in group.last for name in re.findall(r"\w+", text)}
        variables, wanted = self._scalars.used(group.also_reads), list[Statement]()
        for statement in reversed(group.statements):
            written = self._scalars.written([statement.span])
            is_named = bool((statement.declared | set(map(name_of, written))) & names)
            if self._scalars.has_effect(statement) or is_named or written & variables:
                wanted.insert(0, statement)
                names |= statement.names
                variables |= self._scalars.used([statement.span])
        return wanted

    def needed_by(self, group: Group) -> list[Statement]:
        """Returns the earlier statements that the group must repeat, or raises `NoPatch` if that would not do."""
        scalars = self._scalars
        outer = self._before[: group.level if group.is_after else group.level - 1]
        levels = {statement: earlier.level for earlier in outer for statement in earlier.statements}
        spans = _spans(group.statements) + group.also_reads
        own_names = {name for statement in group.statements for name in statement.declared}
        free = set(self.counters[: group.level]) | group.given
        if group is self.innermost:
            free |= {variable for variable in scalars.written(spans) if name_of(variable) in self._sums}
        wanted, copies = scalars.exposed(spans) & self._written - free, list[Statement]()
        names = {name for span in spans for name in self._names_in(span)} - own_names
        names -= {name_of(variable) for variable in group.given}
        for statement in reversed(levels):
            if scalars.written([statement.span]) & wanted or statement.declared & names:
                copies.insert(0, statement)
                wanted |= scalars.exposed([statement.span]) & self._written - free
                names |= statement.names
        where = (group.statements or self.loops)[0].span
        for variable in sorted(scalars.exposed(_spans(copies) + spans) & self._written - free):
            raise scalars.refusal(variable, "carries a value from one part of the loops to another", where)
        for variable in sorted(wanted):
            setters = [statement for statement in copies if variable in scalars.written([statement.span])]
            for other in self.groups:
                is_set_there = variable in scalars.written(_spans([s for s in other.statements if s not in copies]))
                is_here = (other.level, other.is_after) == (group.level, group.is_after)
                if is_set_there and (not is_here or any(levels[setter] < group.level for setter in setters)):
                    raise scalars.refusal(variable, "is set in several parts of the loops", where)
        for statement in copies:
            if scalars.has_effect(statement) or scalars.written([statement.span]) & free:
                raise NoPatch(f"the statement at {self._source.place(statement.span)} would have to run twice")
        return copies


def header_of(dialect: Dialect, loop: Statement) -> Header:
    if not loop.header:
        place = dialect.source.place(loop.span)
        raise NoPatch(f"the header at {place} does not just set, test and step one counter")
    return loop.header


def _spans(statements: Sequence[Statement]) -> list[Span]:
    return [statement.span for statement in statements]


def _comments(statement: Statement) -> list[Span]:
    return [*statement.comments, *filter(None, [statement.remark])]


def _is_converted(value: object) -> bool:
    """Whether a counter's first value would be another number if it were computed in a wider, signed type."""
    if not isinstance(value, Instruction):
        return False
    return value.opcode in ("trunc", "fptosi", "fptoui") or (
        value.opcode in ("add", "sub") and "nsw" not in value.flags
    )
