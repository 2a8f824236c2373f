"""Finds the function that starts the threads on which another one runs. Only its call shows all those threads."""

from __future__ import annotations

import re

from layoutviz.analysis.threads import STD_THREADS_FUNCTION, thread_call
from layoutviz.capture.program import ProgramCode
from layoutviz.ir.names import unquote
from layoutviz.ir.outline import MENTION, Outline
from layoutviz.readers.project.functions import DefinedFunction

_STARTING_LINE = re.compile(r"^ .*@(?:__kmpc_fork_call|pthread_create|thrd_create)\(.*", re.MULTILINE)


def starter_of(function: DefinedFunction, code: ProgramCode) -> DefinedFunction | None:
    """Returns the innermost of the user's functions that starts threads which call this one, and waits for them."""
    sizes: dict[DefinedFunction, int] = {}
    for front in code.fronts:
        if not (_STARTING_LINE.search(front.text) or STD_THREADS_FUNCTION.search(front.text)):
            continue
        outline = Outline(front.text)
        starts = {start for start in _thread_functions(outline) if function.symbol in outline.reached_from([start])}
        in_threads = outline.reached_from(starts)
        for candidate in code.functions:
            if starts and candidate.unit == front.name and not (candidate.is_library or candidate.symbol in in_threads):
                reached = outline.reached_from([candidate.symbol])
                if starts & reached and any(map(_waits_for_threads, reached)):
                    sizes[candidate] = len(reached)
    return min(sizes, key=sizes.__getitem__, default=None)


def _thread_functions(outline: Outline) -> set[str]:
    lines = " ".join(_STARTING_LINE.findall(outline.text))
    named = {unquote(name) for name in MENTION.findall(lines) if name}
    defined = (symbol.name for symbol in outline.symbols.values() if symbol.is_function and symbol.is_defined)
    return {name for name in defined if name in named or STD_THREADS_FUNCTION.fullmatch(name)}


def _waits_for_threads(symbol: str) -> bool:
    call = thread_call(symbol)
    return call is not None and call.action.startswith(("fork", "join"))
