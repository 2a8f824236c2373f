"""Recognises the code that allocates and frees memory."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from layoutviz.study.patches.c_code.declarations import arguments_of, callee_of
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.names import Names
from layoutviz.study.patches.c_code.values import LOOPS

# The arguments whose product is the size in bytes.
_SIZES = {
    **dict.fromkeys(("malloc", "valloc", "alloca", "__builtin_alloca", "_mm_malloc", "_aligned_malloc"), slice(0, 1)),
    **dict.fromkeys(("aligned_alloc", "memalign"), slice(1, 2)),
    "calloc": slice(0, 2),
}
# These get the address of the pointer first.
SIZES_AFTER_POINTER = {
    "posix_memalign": slice(2, 3),
    **dict.fromkeys(("cudaMalloc", "cudaMallocManaged", "hipMalloc", "hipMallocManaged"), slice(1, 2)),
}
_RELEASE = re.compile(r"free|_mm_free|_aligned_free|(cuda|hip)Free")
_HARMLESS_IN_WRAPPER = re.compile(r"\w*(alloc|memalign|error|printf|exit|abort|assert|puts)\w*", re.IGNORECASE)


@dataclass(frozen=True)
class Allocation:
    """A call, a `new`, or the arguments that give a vector its length."""

    node: Syntax
    allocator: str  # a function's name, `new` or `vector`
    sizes: tuple[Syntax, ...]  # their product is the size

    @property
    def counts_bytes(self) -> bool:
        return self.allocator not in ("new", "vector")


def allocation_at(node: Syntax, names: Names) -> Allocation | None:
    if node.type == "new_expression":
        lengths = [part["length"] for part in node["declarator"].walk() if part.type == "new_declarator"]
        return Allocation(node, "new", tuple(lengths)) if lengths and not node.get("placement") else None
    if node.type != "call_expression":
        return None
    name, arguments = callee_of(node), arguments_of(node)
    if name in _SIZES:
        return Allocation(node, name, tuple(arguments[_SIZES[name]]))
    return Allocation(node, name, tuple(arguments)) if _is_wrapper(node, names) else None


def _is_wrapper(call: Syntax, names: Names) -> bool:
    """Tells whether it calls the user's own allocator: one that takes sizes, returns `void *`, and fills nothing."""
    function = names.function_called(call) if "alloc" in callee_of(call).lower() else None
    if function is None or function.declared.base.text != "void":
        return False
    parameters = function.declared.parameters
    if not 1 <= len(parameters) <= 2 or any(each.layers for each in parameters):
        return False
    if any(each.name and "align" in each.name.text for each in parameters):
        return False
    inside = list(function.declared.statement["body"].walk())
    calls = [callee_of(node) for node in inside if node.type == "call_expression"]
    return not any(node.type in LOOPS for node in inside) and all(map(_HARMLESS_IN_WRAPPER.fullmatch, calls))


def is_release(node: Syntax) -> bool:
    return node.type == "delete_expression" or bool(_RELEASE.fullmatch(callee_of(node)))


def factors(*sizes: Syntax) -> Iterator[Syntax]:
    """Yields the factors of a product from left to right, without their parentheses and casts."""
    for size in sizes:
        node = size.bare()
        if node.type == "cast_expression":
            yield from factors(node["value"])
        elif node.type == "binary_expression" and node.operator == "*":
            yield from factors(node["left"], node["right"])
        else:
            yield node
