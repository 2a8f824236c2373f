"""Turns the edits of loops into changes of the user's text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.ir.instructions import Location
from layoutviz.pipeline.edits import FuseLoops, ReorderLoops
from layoutviz.pipeline.stage import Stage
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.loops.as_written import AsWritten, Compiler, spec_as_written
from layoutviz.study.patches.loops.c_dialect import CDialect
from layoutviz.study.patches.loops.guard import APART, APART_DEFINITION
from layoutviz.study.patches.loops.parallel import is_parallel
from layoutviz.study.patches.loops.rewriting import Rewrite, fused, reordered
from layoutviz.study.patches.loops.spec_dialect import SpecDialect
from layoutviz.study.patches.loops.statements import Dialect, Lines, Statement
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span

_LONGEST_LINE = 100
_MOST_IMBALANCE = 1.25


def write_loops(draft: Draft, edits: Sequence[ReorderLoops | FuseLoops]) -> None:
    """Rewrites the loops of each edit, or raises `NoPatch`."""
    writer = LoopWriter(draft)
    for number, edit in enumerate(edits):
        if isinstance(edit, FuseLoops):
            writer.fuse(edit)
        elif not any(_supersedes(later, edit) for later in edits[number + 1 :]):
            writer.reorder(edit)
    if any(isinstance(edit, ReorderLoops) and any(edit.tiles) for edit in edits):
        draft.checks.append(partial(_check_that_threads_have_work, draft.evaluation.before))


def _check_that_threads_have_work(original: Stage, patched: Stage) -> None:
    """A pass cuts each thread's share into tiles. A patch deals the tiles out, and they may be too few for that."""
    if original.threads > 1 and _busiest_share(patched) > _busiest_share(original) * _MOST_IMBALANCE:
        raise NoPatch(f"the parallel loop would have too few tiles to keep {original.threads} threads busy")


def _busiest_share(stage: Stage) -> float:
    """Returns the share of all accesses that the busiest thread makes."""
    accesses = Counter[int]()
    for (_, thread), count in stage.hazards.by_thread.items():
        accesses[thread] += count
    return max(accesses.values()) / accesses.total() if accesses.total() else 1


def _position(place: Location) -> tuple[str, int, int]:
    return place.file, place.line, place.column


def _supersedes(later: ReorderLoops | FuseLoops, edit: ReorderLoops) -> bool:
    """Whether a later edit gives a new order to all the loops that this one only reorders."""
    covers = set(map(_position, edit.loops)) <= set(map(_position, later.loops))
    return isinstance(later, ReorderLoops) and covers and not any(edit.tiles)


class LoopWriter:
    """Writes the edits of one patch."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._compiler = draft, Compiler(draft)
        self._dialects: dict[SourceFile, Dialect] = {}
        self._changed: list[tuple[SourceFile, Span]] = []
        self._has_macro: set[SourceFile] = set()

    def _dialect(self, places: Sequence[Location]) -> Dialect:
        source = self._draft.file(places[0].file)
        if any(self._draft.file(place.file) is not source for place in places):
            raise NoPatch("the loops lie in different files")
        if source not in self._dialects:
            self._dialects[source] = SpecDialect(source) if self._draft.is_spec else CDialect(source)
        return self._dialects[source]

    def reorder(self, edit: ReorderLoops) -> None:
        places = sorted(edit.loops, key=_position)  # an earlier pass may have moved them
        order = [places.index(edit.loops[level]) for level in edit.order]
        sizes = [edit.tiles[edit.loops.index(place)] for place in places]
        dialect = self._dialect(places)
        places = list(map(dialect.start_of_loop, places))
        loops = [dialect.block_of(places[0])[1]]
        for place in places[1:]:
            span = dialect.block_of(place)[1].span
            loops += [statement for statement in loops[-1].body if statement.span == span]
            if loops[-1].span != span:
                raise NoPatch(f"the loop at {dialect.source.place(span)} is not directly inside the one round it")
        if order == sorted(order) and not any(sizes):
            return
        # A parallel loop that stays where it is needs no change, if the tests go inside it.
        stay = next((level for level, moved in enumerate(order) if moved != level or any(sizes)), 0)
        skipped = max((level + 1 for level in range(stay) if is_parallel(dialect, loops[level])), default=0)
        order = [level - skipped for level in order[skipped:]]
        tiles = {level: size for level, size in enumerate(sizes[skipped:]) if size}
        dialect.block_of(places[skipped])  # it takes its style from that loop
        write = partial(reordered, dialect=dialect, loops=loops[skipped:], order=order, tiles=tiles)
        self._put(dialect, loops[skipped], self._agreed(dialect, places[skipped:], write))

    def fuse(self, edit: FuseLoops) -> None:
        dialect = self._dialect(edit.loops)
        spans = [dialect.block_of(place)[1].span for place in edit.loops]
        block, first = dialect.block_of(edit.loops[0])
        loops = [statement for statement in block if statement.span in spans]
        if [loop.span for loop in loops] != spans:
            raise NoPatch(f"the loops after {dialect.source.place(first.span)} do not stand in one block")
        statements = block[block.index(first) : block.index(loops[-1]) + 1]
        write = partial(fused, dialect=dialect, statements=statements, loops=loops, depth=edit.depth)
        self._put(dialect, first, self._agreed(dialect, edit.loops, write))

    def _agreed(self, dialect: Dialect, places: Sequence[Location], write: Callable[[AsWritten], Rewrite]) -> Rewrite:
        """Returns the new text, which must suit every function that is compiled from those loops."""
        if isinstance(dialect, SpecDialect):
            functions = [spec_as_written(self._draft, dialect, places)]
        else:
            functions = self._compiler.functions_with(dialect.source, places)
        where = f"{dialect.source.path.name}:{places[0].line}"
        try:
            first, *others = map(write, functions)
        except Refusal as refusal:
            raise NoPatch(f"in the loops at {where}, as they are written, {refusal}") from None
        if any(other != first for other in others):
            raise NoPatch(f"the loops at {where} are compiled several times, and would need different tests")
        return first

    def _put(self, dialect: Dialect, first: Statement, rewrite: Rewrite) -> None:
        source, span = dialect.source, rewrite.span
        for file, other in self._changed:
            if file is source and other.start_byte < span.end_byte and span.start_byte < other.end_byte:
                raise NoPatch(f"two passes change the loops at {source.place(span)}")
        self._changed.append((source, span))
        lines = rewrite.lines
        if rewrite.tests:
            if not isinstance(dialect, CDialect):
                raise NoPatch(f"the loops at {source.place(span)} need a test at run time")
            lines = self._guarded(dialect, rewrite)
        is_one_statement = rewrite.is_one_statement and not rewrite.tests and not rewrite.before
        dialect.replace(first, span, rewrite.before + lines, is_one_statement=is_one_statement)

    def _guarded(self, dialect: CDialect, rewrite: Rewrite) -> Lines:
        """Returns the new loops behind their tests, with the old ones as the other arm."""
        source = dialect.source
        if source not in self._has_macro and any(test.startswith(APART) for test in rewrite.tests):
            self._has_macro.add(source)
            if APART_DEFINITION.encode() not in source.data.replace(b"\r\n", b"\n"):
                if APART.encode() in source.data:
                    raise NoPatch(f"{source.path.name} has its own use for the name {APART}")
                dialect.define(APART_DEFINITION, rewrite.span)
        rows = [f"if ({rewrite.tests[0]}"]
        for test in rewrite.tests[1:]:
            if len(rows[-1]) + len(test) > _LONGEST_LINE:
                rows[-1] += " &&"
                rows.append(f"    {test}")
            else:
                rows[-1] += f" && {test}"
        otherwise = dialect.opened("else")
        between = ["}", *otherwise] if otherwise[1:] else [f"}} {otherwise[0]}"]
        arms = [*dialect.indented(rewrite.lines), *between, *dialect.indented(rewrite.otherwise), "}"]
        return [*dialect.opened("\n".join(rows) + ")"), *arms]
