"""Inlines the calls that stand between a pass and the addresses that it must rewrite."""

from __future__ import annotations

from collections.abc import Iterable

from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import Value
from layoutviz.ir_edits.inline import inline_call, inline_calls, why_not_inlinable
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.flow import Flow
from layoutviz.transform.layouts.pointer_index import PointerIndex, Use
from layoutviz.transform.layouts.uses import seeds_of

_DEEPEST_HELPER = 8
_MOST_ADDED_INSTRUCTIONS = 20_000
INLINED = "Calls were inlined, so that the addresses could be followed through them."


def with_calls_inlined(context: Context) -> Context:
    """Returns a context whose input has no call that hides an address. That is `context` itself if it has none."""
    inlined = context.remembered(with_calls_inlined, _inlined_input)
    if inlined is None:
        return context
    working = context.fork()
    working.continue_from(inlined)
    return working


def _inlined_input(given: Context) -> Context | None:
    """Returns None if there is nothing to inline."""
    context = given
    if _calls_hide_addresses(context, context.arrays.values()) and inline_calls(context.module, context.function):
        context = context.analysed()
    if _inline_helpers(context):
        context = context.analysed()
    return None if context is given else context.fork()


def needs_inlining(context: Context, array: Array) -> bool:
    return _calls_hide_addresses(context, [array]) or bool(_helper_calls(context, seeds_of(array)))


def _calls_hide_addresses(context: Context, arrays: Iterable[Array]) -> bool:
    """Whether an access of this run lies in another function than the kernel, or takes its address from a call."""

    def is_call(symbol: object) -> bool:
        return isinstance(symbol, Instruction) and bool(context.module.definition(symbol.callee))

    return any(
        access.function is not context.function
        or any(map(is_call, (access.base, *(access.offset.symbols if access.offset else ()))))
        for array in arrays
        for access in array.accesses
    )


def _seeds(arrays: Iterable[Array]) -> set[Value]:
    return {seed for array in arrays for seed in seeds_of(array)}


def _helper_calls(context: Context, seeds: set[Value]) -> list[Use]:
    """The calls, anywhere in the module, that pass one of the objects to or from a function that can be inlined.

    `init(a); init(b);` would otherwise tie the layouts of `a` and `b` together. The kernel and its callers stay.
    """
    module = context.module
    if sum(bool(function.blocks) for function in module.functions.values()) == 1:
        return []
    index = PointerIndex(module)
    found = []
    for call in sorted(set(Flow(index, seeds).calls), key=index.order):
        callee = module.definition(call.instruction.callee)
        assert callee
        is_helper = context.function not in module.reachable_from(callee) and call.instruction not in seeds
        if is_helper and not why_not_inlinable(module, call.function, call.instruction):
            found.append(call)
    return found


def _inline_helpers(context: Context) -> bool:
    """Returns whether there were any."""
    seeds, added = _seeds(context.arrays.values()), 0
    for _ in range(_DEEPEST_HELPER):
        calls = _helper_calls(context, seeds)
        for call in calls:
            if added <= _MOST_ADDED_INSTRUCTIONS:
                added += len(inline_call(context.module, call.function, call.instruction))
        if not calls or added > _MOST_ADDED_INSTRUCTIONS:
            break
    return added > 0
