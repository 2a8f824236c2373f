"""Rewrites the OpenMP pragma of a parallel loop that moves inwards or is cut into tiles."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from layoutviz.study.patches.loops.headers import CountedLoop
from layoutviz.study.patches.loops.statements import Dialect, Lines, Statement
from layoutviz.study.patches.patch import NoPatch

_PARALLEL = re.compile(r"#\s*pragma\s+(omp|acc)\b")
_CLAUSE = re.compile(r"(\w+)\s*(\((?:[^()]|\([^()]*\))*\))?[\s,]*")
_SHARED_LOOP = re.compile(rf"#\s*pragma\s+omp\s+(parallel\s+)?for\b\s*((?:{_CLAUSE.pattern})*+)")
_OF_THE_REGION = ("private", "firstprivate", "shared", "default", "reduction", "num_threads", "if", "proc_bind")
_STATIC = re.compile(r"schedule\s*\(\s*static\b.*")


def is_parallel(dialect: Dialect, loop: Statement) -> bool:
    return any(_PARALLEL.match(dialect.text(pragma)) for pragma in loop.pragmas)


def refuse_if_parallel(dialect: Dialect, loops: Sequence[Statement]) -> None:
    for loop in loops:
        if is_parallel(dialect, loop):
            raise NoPatch(f"the pragma at {dialect.source.place(loop.pragmas[0])} would no longer mean the same")


class ParallelLoop:
    """The outermost loop of a chain, whose iterations `#pragma omp for` or `parallel for` deals out to threads.

    Where it, or the loop over its tiles, is still the outermost, it keeps its pragma. Otherwise all threads run the
    loops round it, and share it in the same way each time, so they need not wait for each other:

        #pragma omp parallel
        for (i …)
            #pragma omp for schedule(static) nowait
            for (j …)
    """

    def __init__(self, dialect: Dialect, loop: Statement, chain: Sequence[CountedLoop]) -> None:
        self._chain, self._place = chain, dialect.source.place(loop.pragmas[0])
        text = re.sub(r"\\\r?\n\s*|\s*//.*|\s*/\*.*?\*/", " ", dialect.text(loop.pragmas[0])).strip()
        parsed = _SHARED_LOOP.fullmatch(text)
        if not parsed or loop.pragmas[1:]:
            raise self._refusal("would no longer mean the same")
        self._starts_a_region = bool(parsed[1])
        self._clauses = [(clause[1], clause[0].rstrip(" \t,")) for clause in _CLAUSE.finditer(parsed[2])]
        for name, _ in self._clauses:
            if name not in (*_OF_THE_REGION, "schedule", "nowait"):
                raise self._refusal(f"has `{name}`, which would no longer mean the same")

    def _refusal(self, cause: str) -> NoPatch:
        return NoPatch(f"the pragma at {self._place} {cause}")

    def _texts(self, *names: str) -> list[str]:
        return [text for name, text in self._clauses if name in names]

    def pragmas(
        self, order: Sequence[int], tiles: Mapping[int, int], *, is_only_nest: bool
    ) -> tuple[list[Lines], Lines]:
        """Returns the pragmas for each header of a new nest, those over tiles first, and those to follow the nest."""
        levels = [*(level for level in order if level in tiles), *order]
        pragmas, position = [Lines() for _ in levels], levels.index(0)
        waits = not (is_only_nest and self._texts("nowait"))
        clauses = self._texts(*_OF_THE_REGION) + self._for_counter(is_tiled=0 in tiles)
        if position == 0:
            directive = "parallel for" if self._starts_a_region else "for"
            pragmas[0].append(_pragma(directive, *clauses, *self._texts("schedule"), *([] if waits else ["nowait"])))
            return pragmas, []
        pragmas[position].append(_pragma("for", self._steady_schedule(), "nowait"))
        if self._starts_a_region:
            pragmas[0].append(_pragma("parallel", *clauses))
            return pragmas, []
        if clauses:
            raise self._refusal(f"would need `{clauses[0]}` for the loops round it too")
        return pragmas, [_pragma("barrier")] if waits else []

    def _for_counter(self, *, is_tiled: bool) -> list[str]:
        """Returns a clause for the loop's counter, if only being that of the parallel loop has made it private."""
        header = self._chain[0].header
        is_named = any(header.counter in re.findall(r"\w+", text) for text in self._texts("private"))
        return [f"private({header.counter})"] if is_tiled and not (header.declared_type or is_named) else []

    def _steady_schedule(self) -> str:
        """Returns a clause under which each thread gets the same iterations each time that the loop runs."""
        if any(0 in loop.depends_on for loop in self._chain):
            raise self._refusal("is on a loop whose bounds would change, so that threads would trade iterations")
        [schedule] = self._texts("schedule")[:1] or ["schedule(static)"]
        if not _STATIC.fullmatch(schedule):
            raise self._refusal(f"has `{schedule}`, and only a static schedule lets its loop move inwards")
        return schedule


def _pragma(*words: str) -> str:
    return " ".join(("#pragma omp", *words))
