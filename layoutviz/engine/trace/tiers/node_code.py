"""Turns a node of the plan into a Python function, which is how the interpreter runs it."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import lru_cache
from types import CodeType
from typing import Any

from layoutviz.engine.trace.plan.operations import HELPERS, PURE_KINDS, expression
from layoutviz.engine.trace.plan.plan import Op, PlanNode, PlanRoutine, Register
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.errors import InputError
from layoutviz.ir.module import Function

_SOURCE_NAME = "<node>"


def _fail(cause: str) -> None:
    raise InputError(cause)


@lru_cache(maxsize=4096)
def _code(source: str) -> CodeType:
    return compile(source, _SOURCE_NAME, "exec")


def compile_node(node: PlanNode, routine: PlanRoutine, marking: Container[int]) -> Callable[[Any, RunState], int]:
    """Returns a function of the registers and the `RunState`; it is ten times faster than dispatching on each op.

    It sets the phis of the edge that it takes, and returns the edge's number, or -1 if the routine ends. The sites in
    `marking` also mark the bytes that they overwrite. Each operation has one line, which `failing_op` relies on. The
    source holds register numbers, integers and our own templates: no text from the user's file gets into it.
    """

    def spelt(register: Register) -> str:
        return str(routine.constants[register]) if register in routine.constants else f"r[{register}]"

    lines = [_statement(op, f"ops[{number}]", list(map(spelt, op.args)), marking) for number, op in enumerate(node.ops)]
    for number, edge in reversed(list(enumerate(node.edges))):
        line = f"return {number}"
        if edge.sources:
            phis = ", ".join(f"r[{phi}]" for phi in edge.target.phis)
            line = f"{phis} = {', '.join(map(spelt, edge.sources))}; {line}"
        if number and node.selector is not None:
            line = f"if {spelt(node.selector)} == {node.cases[number - 1]}: {line}"
        lines.append(line)
    namespace: dict[str, Any] = {**HELPERS, "ops": node.ops, "function": routine.function, "fail": _fail}
    exec(_code("\n ".join(["def run(r, state):", *lines, "return -1"])), namespace)
    run: Callable[[Any, RunState], int] = namespace["run"]
    return run


def _statement(op: Op, itself: str, args: list[str], marking: Container[int]) -> str:
    """Returns one line of source. `itself` and `args` are the source for the operation and for its operands."""
    if op.kind in PURE_KINDS:
        return f"r[{op.outs[0]}] = {expression(op.kind, args, op.bits, op.result_bits)}"
    if op.kind == "access":
        entry = f"({args[0]}, {args[1]}, {int(op.detail)})"
        mark = f"; state.memory.mark{entry}" if op.detail in marking else ""
        return f"if {args[2]}: state.log += {entry}{mark}"
    if op.kind == "read":
        return f"if {args[1]}: r[{op.outs[0]}] = state.memory.read({itself}, function, {args[0]})"
    if op.kind == "write":
        return f"if {args[2]}: state.memory.write({args[0]}, {args[1]}, {op.bits})"
    listed = ", ".join(args)
    assignment = "".join(f"r[{out}], " for out in op.outs) + "= " if op.outs else ""
    return {
        "copy": f"state.memory.copy({listed})",
        "fill": f"state.memory.fill({listed})",
        "check": f"state.checks.append(({itself}, {listed}))",
        "alloca": f"{assignment}state.stack_object(function, {itself}, {listed}),",
        "external": f"{assignment}state.externals.call({itself}, {listed})",
        "relate": f"state.memory.unknowns.relate({itself}.detail, {listed})",
        "thread": "pass",  # the interpreter does it, since it may have to wait
        "fail": f"fail({itself}.detail)",
    }[op.kind]


def failing_op(node: PlanNode, error: BaseException) -> Op | None:
    """Returns the operation at which a compiled node raised `error`, if it did."""
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == _SOURCE_NAME:
            return node.ops[entry.tb_lineno - 2]
        entry = entry.tb_next
    return None


def call_without_body(state: RunState, call: Op, function: Function | None) -> tuple[int, ...]:
    """Makes a call through a pointer that leads to no code, and returns its results."""
    name = function.name if function else "a function pointer"
    return state.externals.call(Op("external", call.outs, (), call.origin, detail=name))
