"""Names values as the source does."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from layoutviz.ir.debuginfo import DebugInfo, Variable
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Argument, GlobalRef, Value


def value_names(module: Module, function: Function) -> Callable[[Value], str]:
    """Where the debug info has no variable for a value, it keeps its name in the IR."""

    @cache
    def variables() -> dict[Value, Variable]:
        return DebugInfo(module).variables(function)

    def name_of(value: Value) -> str:
        if variable := variables().get(value):
            return variable.name
        if isinstance(value, Argument) and value.name.isdigit():
            return f"arg{function.arguments.index(value)}"
        if isinstance(value, Argument | Instruction | GlobalRef):
            return f"%{value.name}" if not value.name or value.name.isdigit() else value.name
        return str(value)

    return name_of
