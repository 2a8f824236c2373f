"""Recognises the code that starts a thread, and tells which of its arguments the thread's function gets."""

from __future__ import annotations

from typing import NamedTuple

from layoutviz.study.patches.c_code.declarations import callee_of, unqualified
from layoutviz.study.patches.c_code.expansion import Syntax

# Where the function stands among the arguments. Those after it are handed on.
_POSITIONS = {"pthread_create": 2, "thrd_create": 1, "thread": 0, "jthread": 0, "emplace_back": 0}


class ThreadStart(NamedTuple):
    """What may be a thread's function, and the arguments for it. `emplace_back` counts whatever it adds to."""

    function: Syntax
    arguments: list[Syntax]


def thread_start(listed: Syntax | None) -> ThreadStart | None:
    """Reads the list of arguments in `pthread_create(…)`, `std::thread(…)` or `std::thread name(…)`."""
    if listed is None or listed.type != "argument_list" or listed.parent is None:
        return None
    owner, name = listed.parent, ""
    if owner.type == "call_expression":
        name = callee_of(owner)
    elif owner.type == "init_declarator" and owner.parent:
        name = unqualified(owner.parent["type"]).text
    if name not in _POSITIONS or len(listed.parts) <= _POSITIONS[name]:
        return None
    function, *arguments = listed.parts[_POSITIONS[name] :]
    return ThreadStart(function["argument"] if function.operator == "&" else function, arguments)


def start_that_names(name: Syntax) -> ThreadStart | None:
    """Returns the start of a thread in which this identifier is the function."""
    start = thread_start(name.enclosing("argument_list"))
    return start if start and start.function is name else None
