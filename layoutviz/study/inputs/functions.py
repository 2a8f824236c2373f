"""Names a module's functions as their authors would, and picks the kernel among them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from layoutviz.analysis.loops import control_flow
from layoutviz.analysis.spaces import stated_space
from layoutviz.analysis.threads import forked_function, is_made_for_openmp, uses_threads
from layoutviz.errors import UsageError, unknown
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.mangling import demangled
from layoutviz.ir.module import Function, Module
from layoutviz.ir.names import quote
from layoutviz.ir.values import symbols_in

_DEEPEST_CALLS = 50


@dataclass(frozen=True)
class FunctionInfo:
    """A function that could be the kernel."""

    symbol: str
    name: str
    depth: int  # of its own loops
    total_depth: int  # with the loops of the functions that it calls
    rank: tuple[int, ...] = ()  # the higher, the likelier it is the kernel


def is_kernel(module: Module, function: Function) -> bool:
    """Tells whether the function is an entry point on a GPU."""
    has_kernel_convention = re.search(r"\b(spir|amdgpu|ptx)_kernel\b", function.prefix) is not None
    return has_kernel_convention or "kernel" in nvvm_annotations(module, function)


def own_tiles_first(module: Module, kernel: Function) -> list[str]:
    """Returns the module's variables in the order in which they choose their names.

    Several kernels of a file may each call their shared array `tile`. The chosen kernel's own keeps that name.
    """
    tiles = {
        name for name, variable in module.globals.items() if stated_space(module, variable.address.type) == "local"
    }
    if not tiles:
        return list(module.globals)
    code = (instruction for function in module.reachable_from(kernel) for instruction in function.instructions())
    used = {symbol.name for instruction in code for operand in instruction.operands for symbol in symbols_in(operand)}
    return sorted(module.globals, key=lambda name: name in tiles and name not in used)


def nvvm_annotations(module: Module, function: Function) -> dict[str, int]:
    """Returns what older releases of LLVM say of a CUDA function in metadata."""
    nodes = (module.metadata.get(key, "") for key in re.findall(r"!\d+", module.metadata.get("!nvvm.annotations", "")))
    annotations = " ".join(node for node in nodes if f"@{quote(function.name)}," in node)
    return {key: int(value) for key, value in re.findall(r'!"(\w+)", i32 (\d+)', annotations)}


def survey_functions(module: Module) -> list[FunctionInfo]:
    """Returns the defined functions, the likeliest kernel first."""
    defined = [function for function in module.functions.values() if function.blocks]
    flows = {function: control_flow(function) for function in defined}
    depths = {function: max((loop.depth for loop in flow.loops), default=0) for function, flow in flows.items()}
    for function in defined:  # the loops of a parallel region are those of the function that it stands in
        for call in function.instructions():
            if region := forked_function(module, call):
                around = flows[function].innermost_loop.get(call.block)
                depths[function] = max(depths[function], (around.depth if around else 0) + depths[region])
    totals: dict[Function, int] = {}

    def total_depth(function: Function, nesting: int = 0) -> int:
        if function in totals:
            return totals[function]
        totals[function] = deepest = depths[function]  # a recursive call sees this
        for call in function.instructions():
            callee = module.definition(call.callee)
            if callee and nesting < _DEEPEST_CALLS:
                around = flows[function].innermost_loop.get(call.block)
                deepest = max(deepest, (around.depth if around else 0) + total_depth(callee, nesting + 1))
        totals[function] = deepest
        return deepest

    def rank(function: Function) -> tuple[int, ...]:
        from_library = demangled(function.name).startswith(("std::", "__gnu_cxx::", "core::", "alloc::")) or bool(
            re.match(r"_ZN?K?S[tsa]|__", function.name)
        )
        is_users = not from_library and not is_made_for_openmp(function)
        has_users_loops = is_users and total_depth(function) > 0
        starts_threads = is_users and uses_threads(module, function, with_openmp=False)
        is_public = not function.prefix.startswith(("internal", "linkonce"))
        loops = has_users_loops, depths[function], total_depth(function)
        return is_kernel(module, function), starts_threads, *loops, is_public

    debug_info = DebugInfo(module)
    ranked = []
    for function in sorted(defined, key=rank, reverse=True):
        name = demangled(function.name)
        stated = debug_info.function_name(function)
        if stated and stated.partition("<")[0] != name.rpartition("::")[2]:
            name = stated
        ranked.append(FunctionInfo(function.name, name, depths[function], total_depth(function), rank(function)))
    return ranked


def choose_function(functions: list[FunctionInfo], wanted: str | None, file: str) -> FunctionInfo:
    """Returns the function that `--function` names, or else the first. `file` is for errors."""
    if wanted is None:
        return functions[0]
    bare = wanted.removeprefix("@").partition("(")[0]
    matches = (
        [function for function in functions if function.symbol in (wanted, bare)]
        or [function for function in functions if function.name == bare]
        or [function for function in functions if function.name.endswith(f"::{bare}") or function.symbol == f"{bare}_"]
    )
    if not matches:
        raise UsageError(unknown("function", wanted, [function.name for function in functions]), file)
    if len(matches) > 1:
        raise UsageError(
            f"{wanted} names several functions: {', '.join(function.symbol for function in matches[:8])}", file
        )
    return matches[0]
