"""What the syntax of a `prange` loop says: whether it is allowed, and which scalars are sums or each thread's own."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass

from layoutviz.errors import InputError

THREAD, THREADS = "thread", "threads"  # the running thread's number, and how many there are; only where `prange` is
MEANINGS = {THREAD: "the running thread's number", THREADS: "the number of threads"}


def is_parallel(node: ast.AST) -> bool:
    """Tells whether the node is a loop over `prange`."""
    return isinstance(node, ast.For) and isinstance(node.iter, ast.Call) and ast.unparse(node.iter.func) == "prange"


def has_parallel_loop(statements: list[ast.stmt]) -> bool:
    return any(is_parallel(node) for statement in statements for node in ast.walk(statement))


class WithoutThreads(ast.NodeTransformer):
    """Makes each `prange` a `range` that thread 0 runs."""

    def visit_For(self, node: ast.For) -> ast.AST:
        if is_parallel(node):
            assert isinstance(node.iter, ast.Call)
            node.iter.func, node.iter.keywords = ast.Name("range", ast.Load()), []
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.copy_location(ast.Constant(0), node) if node.id == THREAD else node


def chunk_of(call: ast.Call) -> ast.expr | None:
    """Returns the expression after `chunk=`, if there is one."""
    for keyword in call.keywords:
        if keyword.arg != "chunk":
            raise InputError(f"prange has no option `{ast.unparse(keyword)}`; it takes only chunk=N")
    return call.keywords[0].value if call.keywords else None


@dataclass(frozen=True)
class ScalarRoles:
    """The names in a parallel loop, each in the order of the code."""

    read: list[str]  # and never assigned there, so every thread gets a copy; also arrays and parameters
    sums: list[str]  # only added to, so every thread sums by itself and adds its result at the end
    private: list[str]  # assigned in any other way

    @staticmethod
    def of(loop: ast.For) -> ScalarRoles:
        nodes = [node for part in (loop.target, *loop.body) for node in ast.walk(part)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        uses = Counter(node.id for node in names)
        assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        additions = Counter(
            node.target.id
            for node in nodes
            if isinstance(node, ast.AugAssign)
            and isinstance(node.op, ast.Add | ast.Sub)
            and isinstance(node.target, ast.Name)
        )
        sums = [name for name in uses if additions[name] == uses[name]]
        private = [name for name in uses if name in assigned and name not in sums]
        return ScalarRoles([name for name in uses if name not in assigned], sums, private)


def why_unset_inside(name: str) -> str:
    """Explains why a thread's own scalar does not begin with the value from before the loop."""
    return (
        f"{name} is assigned in this prange loop, so each thread has its own, which has no value yet. "
        f"Only a sum is shared: `{name} += …`, with no other use of {name} in the loop"
    )


def why_unset_after(name: str) -> str:
    return (
        f"{name} was assigned in a prange loop, where each thread had its own, so it has no value here. "
        f"Only a sum is kept: `{name} += …`, with no other use of {name} in the loop"
    )
