"""Turns the edits of loops into changes of the user's text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.ir.instructions import Location
from layoutviz.pipeline.edits import FuseLoops, ReorderLoops
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.loops.as_written import AsWritten, Compiler, spec_as_written
from layoutviz.study.patches.loops.c_dialect import CDialect
from layoutviz.study.patches.loops.guard import APART, APART_DEFINITION
from layoutviz.study.patches.loops.parallel import is_parallel
from layoutviz.study.patches.loops.rewriting import Rewrite, fused, reordered
from layoutviz.study.patches.loops.spec_dialect import SpecDialect
from layoutviz.study.patches.loops.statements import Dialect, Lines, Statement, keyword_at
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span, without_marks

_LONGEST_LINE = 100

LoopEdit = ReorderLoops | FuseLoops


def position_of(place: Location) -> tuple[str, int, int]:
    return place.file, place.line, place.column


class LoopWriter:
    """Writes edits that change different loops."""

    def __init__(self, draft: Draft, earlier_tests: Collection[str] = ()) -> None:
        """`earlier_tests` are those that other writers have put in the text."""
        self._draft, self._compiler = draft, Compiler(draft)
        self.written_tests = set(earlier_tests)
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

    def _block_and_loop(self, place: Location) -> tuple[list[Statement], Statement]:
        dialect = self._dialect([place])
        return dialect.block_of(dialect.start_of_loop(place))

    def mark(self, place: Location, number: int) -> None:
        """Marks the loop's header, so that it can be found in the patched text."""
        _, loop = self._block_and_loop(place)
        self._draft.file(place.file).mark(keyword_at(loop.span), number)

    def has_changed(self, place: Location) -> bool:
        """Tells whether an edit has changed the loop, or one in it or round it."""
        _, loop = self._block_and_loop(place)
        return self._meets_a_change(self._draft.file(place.file), loop.span)

    def _meets_a_change(self, source: SourceFile, span: Span) -> bool:
        return any(
            file is source and other.start_byte < span.end_byte and span.start_byte < other.end_byte
            for file, other in self._changed
        )

    def stand_together(self, edit: LoopEdit) -> bool:
        """Tells whether the loops of a fusion follow each other, or those of a new order lie inside each other."""
        if isinstance(edit, FuseLoops):
            block, _ = self._block_and_loop(edit.loops[0])
            neighbours = set(pairwise(statement.span for statement in block if statement.is_loop))
            return neighbours.issuperset(pairwise(self._block_and_loop(place)[1].span for place in edit.loops))
        loops = [self._block_and_loop(place)[1] for place in sorted(edit.loops, key=position_of)]
        return all(inner.span in [statement.span for statement in outer.body] for outer, inner in pairwise(loops))

    def write(self, edit: LoopEdit) -> None:
        if isinstance(edit, FuseLoops):
            self._fuse(edit)
        else:
            self._reorder(edit)

    def _reorder(self, edit: ReorderLoops) -> None:
        places = sorted(edit.loops, key=position_of)  # an earlier pass may have moved them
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

    def _fuse(self, edit: FuseLoops) -> None:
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
        if self._meets_a_change(source, span):  # an edit has changed what stands between the loops of a fusion
            raise NoPatch(f"two changes meet at {source.place(span)}")
        self._changed.append((source, span))
        lines, tests = rewrite.lines, [test for test in rewrite.tests if test not in self._passed(dialect, first)]
        rewrite = replace(rewrite, tests=tests)
        self.written_tests.update(tests)
        if rewrite.tests:
            if not isinstance(dialect, CDialect):
                raise NoPatch(f"the loops at {source.place(span)} need a test at run time")
            lines = self._guarded(dialect, rewrite)
        is_one_statement = rewrite.is_one_statement and not rewrite.tests and not rewrite.before
        dialect.replace(first, span, rewrite.before + lines, is_one_statement=is_one_statement)

    def _passed(self, dialect: Dialect, loop: Statement) -> list[str]:
        """Returns the tests that an earlier edit has put right before the loop. Unlike others, they change nothing."""
        tests = dialect.tests_right_before(loop) if isinstance(dialect, CDialect) else []
        return tests if self.written_tests.issuperset(tests) else []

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
        old_loops = list(map(without_marks, rewrite.otherwise))  # later edits are for the new ones
        old_loops = dialect.without_labels_of(rewrite.lines, old_loops)
        arms = [*dialect.indented(rewrite.lines), *between, *dialect.indented(old_loops), "}"]
        return [*dialect.opened("\n".join(rows) + ")"), *arms]
