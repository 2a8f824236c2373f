"""Turns a node into a Python function, which runs about ten times faster than dispatching on each operation.

The source holds register numbers, integers and our own templates. No text from the user's file gets into it.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import lru_cache
from types import CodeType
from typing import Any

from layoutviz.engine.trace.plan.operations import HELPERS, PURE_KINDS, expression
from layoutviz.engine.trace.plan.plan import Node, Op, Register, Routine
from layoutviz.errors import InputError

_SOURCE_NAME = "<node>"


def _fail(cause: str) -> None:
    raise InputError(cause)


@lru_cache(maxsize=4096)
def _code(source: str) -> CodeType:
    return compile(source, _SOURCE_NAME, "exec")


def compile_node(node: Node, routine: Routine, marking: Container[int]) -> Callable[[list[int], Any], int]:
    """`run(registers, machine)` sets the phis of the edge that it takes, and returns that edge's number or -1.

    The sites in `marking` also mark the bytes that they overwrite. Each operation has one line, in order.
    """

    def spelt(register: Register) -> str:
        return str(routine.constants[register]) if register in routine.constants else f"r[{register}]"

    lines = ["def run(r, m):"]
    lines += [
        _statement(op, f"ops[{number}]", list(map(spelt, op.args)), marking) for number, op in enumerate(node.ops)
    ]
    for number, edge in reversed(list(enumerate(node.edges))):
        moves = [(f"r[{phi}]", spelt(source)) for phi, source in zip(edge.target.phis, edge.sources, strict=True)]
        action = "{} = {}; ".format(*map(", ".join, zip(*moves, strict=True))) if moves else ""
        test = (
            f"if {spelt(node.selector)} == {node.cases[number - 1]}: " if number and node.selector is not None else ""
        )
        lines.append(f"{test}{action}return {number}")
    namespace: dict[str, Any] = {**HELPERS, "ops": node.ops, "function": routine.function, "fail": _fail}
    exec(_code("\n ".join([*lines, "return -1"])), namespace)
    run: Callable[[list[int], Any], int] = namespace["run"]
    return run


def _statement(op: Op, itself: str, args: list[str], marking: Container[int]) -> str:
    outs, listed = "".join(f"r[{out}], " for out in op.outs), ", ".join(args)
    if op.kind in PURE_KINDS:
        return f"r[{op.outs[0]}] = {expression(op.kind, args, op.bits, op.result_bits)}"
    if op.kind == "access":
        entry = f"({args[0]}, {args[1]}, {int(op.detail)})"
        return f"if {args[2]}: m.log += {entry}" + (f"; m.memory.mark{entry}" if op.detail in marking else "")
    if op.kind == "read":
        return f"if {args[1]}: r[{op.outs[0]}] = m.memory.read({itself}, function, {args[0]})"
    if op.kind == "write":
        return f"if {args[2]}: m.memory.write({args[0]}, {args[1]}, {op.bits})"
    return {
        "copy": f"m.memory.copy({listed})",
        "fill": f"m.memory.fill({listed})",
        "check": f"m.checks.append(({itself}, {listed}))",
        "alloca": f"{outs}= m.stack_object(function, {itself}, {listed}),",
        "external": f"{outs}{'= ' * bool(outs)}m.externals.call({itself}, {listed})",
        "relate": f"m.memory.unknowns.relate({itself}.detail, {listed})",
        "fail": f"fail({itself}.detail)",
    }[op.kind]


def failing_op(node: Node, error: BaseException) -> Op | None:
    """The operation at which a compiled node raised `error`."""
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == _SOURCE_NAME:
            return node.ops[entry.tb_lineno - 2]
        entry = entry.tb_next
    return None
