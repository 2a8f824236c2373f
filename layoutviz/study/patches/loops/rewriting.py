"""Writes reordered, tiled and fused loops round the user's own statements."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.study.patches.loops.as_written import AsWritten
from layoutviz.study.patches.loops.chain import Body, Chain, Group, header_of
from layoutviz.study.patches.loops.guard import Guard
from layoutviz.study.patches.loops.headers import Headers
from layoutviz.study.patches.loops.parallel import ParallelLoop, is_parallel, refuse_if_parallel
from layoutviz.study.patches.loops.scalars import name_of
from layoutviz.study.patches.loops.statements import Dialect, Lines, Statement
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import Span
from layoutviz.transform.nests.band import Band
from layoutviz.transform.nests.function_copy import FunctionCopy
from layoutviz.transform.nests.fusion import FusionAnalysis
from layoutviz.transform.nests.nest import BandAnalysis, Nest, Plan
from layoutviz.transform.nests.pieces import Distribution

Legal = TypeVar("Legal", Plan, FusionAnalysis)
_PROMISE = re.compile(r"ivdep|assume_safety|simd")


@dataclass(frozen=True)
class Rewrite:
    """New text for the statements in `span`, which may run only if all of `tests` hold."""

    span: Span
    lines: Lines
    is_one_statement: bool
    tests: list[str]
    before: Lines  # statements that come first in either case
    otherwise: Lines


def _with_fewest_tests(analyse: Callable[[bool], Legal]) -> Legal:
    """Analyses the loops without requiring that they run, unless the ranges of a test for overlap need that."""
    legal = analyse(False)
    return analyse(True) if legal.checks.apart else legal


def _refuse_if_results_are_used(code: AsWritten, band: Band, distribution: Distribution, span: Span) -> None:
    sums = {result for total, _ in band.sums for result in total.results}
    for value in distribution.wanted_after:
        if value not in sums:
            raise code.scalars.refusal(band.analysed.name_of(value), "is used after the loops", span)


def _nest(dialect: Dialect, headers: Sequence[tuple[Lines, str]], body: Body) -> Lines:
    """Returns loops round a body. Each header comes with its pragmas."""
    lines, is_one_statement = body.lines, body.is_one_statement
    for pragmas, header in reversed(headers):
        lines = [*pragmas, *dialect.loop(header, lines, is_one_statement=is_one_statement)]
        is_one_statement = True
    return lines


def _inner_comments(dialect: Dialect, loops: Sequence[Statement]) -> Lines:
    """Returns the comments that stand at the loops' headers and ends."""
    return dialect.comment_lines([span for loop in loops for span in (*loop.comments, loop.remark) if span])


# Interchange and tiling


def reordered(
    code: AsWritten, dialect: Dialect, loops: Sequence[Statement], order: Sequence[int], tiles: dict[int, int]
) -> Rewrite:
    """Returns the loops in that order, inside loops over those tiles. It may raise a `Refusal`."""
    analysed = FunctionCopy(code.module, code.function)
    by_header = {analysed.originals[loop.header]: loop for loop in analysed.flow.loops}
    in_ir = [by_header[header] for header in code.headers]
    if any(inner.parent is not outer for outer, inner in pairwise(in_ir)):
        raise NoPatch(f"the source has more nested loops at {dialect.source.place(loops[0].span)} than the compiler")

    def analyse(requires_work: bool) -> Plan:
        analysis = BandAnalysis(Band(analysed, in_ir), requires_work=requires_work)
        return Plan(Nest(analysed, in_ir), analysis, order, tiles)

    plan, span = _with_fewest_tests(analyse), loops[0].with_pragmas
    _refuse_if_results_are_used(code, plan.band, plan.distribution, span)
    refuse_if_parallel(dialect, loops[1:])
    kept = 0 if tiles else next(level for level, moved in enumerate(order) if moved != level)  # the outer loops stay
    chain = Chain(code, dialect, plan.band, loops[kept:])
    lines, is_one_statement = _new_loops(dialect, chain, plan, kept, tiles)
    if kept:
        inner = loops[kept]
        if inner.is_alone and not is_one_statement:
            replacements = _braced(dialect, loops[kept - 1], inner, lines)
        else:
            replacements = {inner.with_pragmas: dialect.joined(lines, dialect.source.indentation(inner.span))}
        lines, is_one_statement = dialect.lines(span, replacements, loops[0].span), True
    tests = Guard(code, dialect, plan.band, span, [header_of(dialect, loop) for loop in loops]).tests(plan.checks)
    return Rewrite(span, lines, is_one_statement, tests, [], dialect.lines(span, like=loops[0].span) if tests else [])


def _braced(dialect: Dialect, outer: Statement, inner: Statement, block: Lines) -> dict[Span, str]:
    """Returns the replacement that makes a block the body of a loop which had one statement without braces."""
    indentation = dialect.source.indentation(outer.span)
    lines = dialect.loop("", [*dialect.comment_lines(inner.comments), *block], is_one_statement=False)
    return {Span(header_of(dialect, outer).span.end_byte, inner.span.end_byte): dialect.joined(lines, indentation)}


def _new_loops(dialect: Dialect, chain: Chain, plan: Plan, kept: int, tiles: dict[int, int]) -> tuple[Lines, bool]:
    """Returns the chain's new text, and whether that is one statement."""
    taken = set(re.findall(r"\w+", dialect.source.data.decode(errors="replace")))
    counted, loops = chain.counted(), chain.loops
    headers = Headers(dialect, counted, taken)
    parallel = ParallelLoop(dialect, loops[0], counted) if is_parallel(dialect, loops[0]) else None

    def order_of(group: Group) -> list[int]:
        order = plan.order_of(group.level + kept, is_after=group.is_after)
        if order is None:
            raise NoPatch(f"the statements in the loops at {dialect.source.place(loops[0].span)} cannot be told apart")
        return [level - kept for level in order[kept:]]

    if chain.is_perfect and not any(loop.pragmas for loop in loops):
        chain.needed_by(chain.innermost)
        over_tiles, texts = headers.in_order(order_of(chain.innermost), tiles)
        lines = dialect.lines(loops[0].span, dict(zip((header.span for header in chain.headers), texts, strict=True)))
        return _nest(dialect, [([], header) for header in over_tiles], Body(lines, True, frozenset())), True
    lines, groups, after = Lines(), list(filter(chain.has_work, chain.groups)), Lines()
    for group in chain.groups:
        lines += dialect.comment_lines(group.comments)
        if group not in groups:
            continue
        order, is_innermost = order_of(group), group is chain.innermost
        its_tiles = tiles if is_innermost else {}
        over_tiles, texts = headers.in_order(order, its_tiles)
        pragmas = [Lines() for _ in (*over_tiles, *texts)]
        if parallel:
            pragmas, after = parallel.pragmas(order, its_tiles, is_only_nest=len(groups) == 1)
        if is_innermost:
            lines += _inner_comments(dialect, loops[1:])
            for position, level in enumerate(order, len(over_tiles)):
                if level or not parallel:
                    pragmas[position] += dialect.comment_lines(loops[level].pragmas)
        lines += _nest(dialect, list(zip(pragmas, [*over_tiles, *texts], strict=True)), chain.body(group)) + after
    return lines, len(groups) == 1 and not after


# Fusion


def fused(
    code: AsWritten, dialect: Dialect, statements: list[Statement], loops: list[Statement], depth: int
) -> Rewrite:
    """Returns one loop in place of `statements`, which are the `loops` and what stands between them."""
    analysis = _with_fewest_tests(
        lambda work: FusionAnalysis(code.module, code.function, code.headers, depth, requires_work=work)
    )
    span = Span(loops[0].with_pragmas.start_byte, (loops[-1].remark or loops[-1].span).end_byte)
    chains = []
    for loop, (band, distribution) in zip(loops, analysis.members, strict=True):
        _refuse_if_results_are_used(code, band, distribution, loop.span)
        chains.append(Chain(code, dialect, band, _chain_of(dialect, loop, depth)))
        if any(index.name.endswith("_count") for index in band.indices):
            _refuse_other_starts(dialect, chains[0], chains[-1])
    _refuse_other_pragmas(dialect, chains)
    _refuse_shared_variables(code, chains)
    before = [line for statement in _moved_up(code, statements, loops) for line in dialect.statement_lines(statement)]

    first = chains[0]
    tests = Guard(code, dialect, analysis.band, span, first.headers).tests(analysis.checks)
    # While the old loops stand beside the new one, the compiler cannot tell that nothing reads the temporaries.
    scalars = _temporaries_as_scalars(code, analysis, chains) if tests else {}
    lines = [f"{type_} {name};" for type_, name in scalars.values()]
    elements = {f"{array}[]": name for array, (_, name) in scalars.items()}
    for number, chain in enumerate(chains):
        body = chain.body(chain.innermost, elements | _counters_renamed(code, first, chain))
        later = {name for other in chains[number + 1 :] for name in other.loops[0].names}
        lines += _inner_comments(dialect, chain.loops[1:] if number == 0 else chain.loops)
        lines += ["{", *dialect.indented(body.lines), "}"] if body.declared & later else body.lines
    if loops[0].remark:
        lines[:0] = dialect.lines(loops[0].remark)
    headers = [
        (dialect.comment_lines(loop.pragmas), dialect.text(header.span))
        for loop, header in zip(first.loops, first.headers, strict=True)
    ]
    otherwise = dialect.statement_lines(loops[0])[len(dialect.comment_lines(loops[0].comments)) :] if tests else []
    otherwise += [line for loop in loops[1:] if tests for line in dialect.statement_lines(loop)]
    return Rewrite(span, _nest(dialect, headers, Body(lines, False, frozenset())), True, tests, before, otherwise)


def _temporaries_as_scalars(
    code: AsWritten, analysis: FusionAnalysis, chains: Sequence[Chain]
) -> dict[str, tuple[str, str]]:
    """Returns a type and a new name for each array of numbers that only hands one element from body to body."""
    debug_info, scalars = DebugInfo(code.module), {}
    variables = debug_info.variables(analysis.band.analysed.function)
    statements = [statement for chain in chains for group in chain.groups for statement in group.statements]
    for accesses in analysis.temporaries.values():
        assert accesses[0].base
        pointer = variables.get(accesses[0].base.value)
        if not pointer or not debug_info.is_number(element := debug_info.pointed_to(pointer.type)):
            continue
        mentions = [
            mention for statement in statements for mention in statement.mentions if mention.name == pointer.name
        ]
        subscripts = [mention.element for mention in mentions if mention.element]
        name, type_ = f"{pointer.name}_element", debug_info.name_of_type(element)
        is_plain = len(subscripts) == len(mentions) == len(accesses) and not code.scalars.written(subscripts)
        if is_plain and type_ and name.encode() not in code.source.data:
            scalars[pointer.name] = type_, name
    return scalars


def _chain_of(dialect: Dialect, loop: Statement, depth: int) -> list[Statement]:
    loops = [loop]
    while len(loops) < depth:
        inner = [statement for statement in loops[-1].body if statement.is_loop]
        if len(inner) != 1:
            raise NoPatch(f"the loop at {dialect.source.place(loops[-1].span)} does not directly hold one loop")
        loops += inner
    for statement in loops[-1].body:
        if statement.obstacle:
            raise NoPatch(f"the statement at {dialect.source.place(statement.span)} holds {statement.obstacle}")
    return loops


def _refuse_other_starts(dialect: Dialect, first: Chain, chain: Chain) -> None:
    """Where the analysis only counts iterations, equal ranges do not show that the counters are equal."""
    for one, other in zip(first.headers, chain.headers, strict=True):
        if (one.first, one.step, one.is_rising) != (other.first, other.step, other.is_rising) or one.first is None:
            raise NoPatch(f"the loop at {dialect.source.place(other.span)} counts in another way than the first")


def _refuse_other_pragmas(dialect: Dialect, chains: Sequence[Chain]) -> None:
    """The first loop's pragmas will be about all the bodies, so they must be hints that all the loops share."""
    texts = [[list(map(dialect.text, loop.pragmas)) for loop in chain.loops] for chain in chains]
    for chain, its_texts in zip(chains, texts, strict=True):
        refuse_if_parallel(dialect, chain.loops)
        if its_texts != texts[0] or _PROMISE.search(str(its_texts)):
            raise NoPatch(f"the pragmas of the loops at {dialect.source.place(chain.loops[0].span)} would not hold")


def _refuse_shared_variables(code: AsWritten, chains: Sequence[Chain]) -> None:
    """Raises `NoPatch` if one loop sets a variable whose earlier value another needs."""
    scalars = code.scalars
    for chain in chains:
        others = [other.loops[0].span for other in chains if other is not chain]
        for variable in sorted(scalars.exposed([chain.loops[0].span]) & scalars.written(others)):
            raise scalars.refusal(variable, "is set in one of the loops and needed in another", chain.loops[0].span)


def _counters_renamed(code: AsWritten, first: Chain, chain: Chain) -> dict[str, str]:
    """Returns the first loop's name for each counter of the chain that has another."""
    renamed, statements = {}, [statement for group in chain.groups for statement in group.statements]
    names = {name for statement in statements for name in statement.names}
    used = {name_of(key) for key in code.scalars.used([statement.span for statement in statements])}
    for old, new in zip(chain.counters, first.counters, strict=True):
        if code.variables and code.variables[old].type != code.variables[new].type:
            raise code.scalars.refusal(old, "has another type than the first loop's counter", chain.loops[0].span)
        if name_of(old) == name_of(new):
            continue
        is_taken = name_of(new) in (names | used) - set(map(name_of, chain.counters))
        if is_taken or not code.scalars.is_in_plain_sight(old, statements):
            raise code.scalars.refusal(old, f"cannot be renamed to `{name_of(new)}`", chain.loops[0].span)
        renamed[name_of(old)] = name_of(new)
    return renamed


def _moved_up(code: AsWritten, statements: list[Statement], loops: list[Statement]) -> list[Statement]:
    """Returns what stands between the loops, or raises `NoPatch` unless it may stand before them."""
    scalars, moved = code.scalars, []
    for position, statement in enumerate(statements):
        if statement in loops:
            continue
        earlier = [loop for loop in statements[:position] if loop in loops]
        spans, names = [loop.span for loop in earlier], {name for loop in earlier for name in loop.names}
        meets = scalars.written([statement.span]) & scalars.used(spans)
        meets |= scalars.used([statement.span]) & scalars.written(spans)
        if meets or statement.declared & names or statement.obstacle or scalars.has_effect(statement):
            raise NoPatch(f"the statement at {code.source.place(statement.span)} cannot move out of the way")
        moved.append(statement)
    return moved
