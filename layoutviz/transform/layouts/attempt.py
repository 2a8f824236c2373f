"""Tries a rearrangement: inlines the calls that hide addresses, checks the array's users, and reports a refusal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import chain

from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import Value
from layoutviz.ir_edits.inline import inline_call, inline_calls, why_not_inlinable
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.pointer_flow import PointerFlow
from layoutviz.transform.layouts.pointer_index import PointerIndex, PointerUse
from layoutviz.transform.layouts.regions import separate_regions
from layoutviz.transform.layouts.uses import Declined, Scope, Uses, check_users, extents_of_group, seeds_of


def attempt(context: Context, array: Array, scope: Scope, rearrange: Callable[[Context, Array, Uses], None]) -> bool:
    """Calls `rearrange` if the array may change, and turns a refusal into a remark. Returns whether it changed."""
    if scope not in ("legal", "what-if"):
        raise ValueError(f"scope must be 'legal' or 'what-if', not {scope!r}")

    def run(working: Context) -> None:
        current = working.arrays.get(array.name)
        if current is None:
            raise Declined("it cannot be followed through the calls")
        if any(layout and any(layout.pads) for layout in (working.kernel.setup(name).layout for name in current.group)):
            raise Declined("its rows are padded, and this pass would drop the pads")
        uses = Uses(working, current)
        check_users(working, current, uses, legal=False)
        if any(extent.low < 0 for extent in extents_of_group(working, current)):
            raise Declined("the code does not show where it starts")
        if scope == "legal":
            check_users(working, current, uses, legal=True)
        rearrange(working, current, uses)

    try:
        with context.untimed():
            given = context.arrays.get(array.name, array)
            if _calls_hide_addresses(context, [given]) or _helper_calls(context, seeds_of(given)):
                so_far = context.analysed()
                inlined = with_calls_inlined(so_far)
                if inlined is not so_far:
                    run(inlined)  # so that a refusal leaves the calls as they are
                    context.continue_from(inlined)
                    context.note("Calls were inlined, so that the addresses could be followed through them.")
            run(context)
    except Declined as declined:
        advice = " scope=what-if shows what a change would gain." if declined.if_legal else ""
        context.missed(f"{array.shown_name} stays as it is: {declined}.{advice}", declined.at)
        return False
    return True


_DEEPEST_HELPER = 8
_MOST_ADDED_INSTRUCTIONS = 20_000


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
    if _calls_hide_addresses(context, context.arrays.values()) and _inline_in_each_thread(context):
        context = context.analysed()
    has_helpers = _inline_helpers(context)
    if separate_regions(context.module, context.function) or has_helpers:
        context = context.analysed()
    return None if context is given else context.fork()


def _inline_in_each_thread(context: Context) -> int:
    """Inlines the calls in the kernel, and in the functions that it runs in threads. Returns how many those were."""
    module, functions, count = context.module, [context.function], 0
    for function in functions:  # the list grows meanwhile
        count += inline_calls(module, function)
        starts = PointerIndex(module).thread_starts if context.kernel.uses_threads else {}
        for start in chain.from_iterable(starts.values()):
            if start.function is function and start.started not in functions:
                functions.append(start.started)
    return count


def _calls_hide_addresses(context: Context, arrays: Iterable[Array]) -> bool:
    """Returns whether an access of this run lies outside the kernel, or gets its address from a call."""

    def is_call(symbol: object) -> bool:
        return isinstance(symbol, Instruction) and bool(context.module.definition(symbol.callee))

    return any(
        access.function is not context.function
        or any(map(is_call, (access.base, *(access.offset.symbols if access.offset else ()))))
        for array in arrays
        for access in array.accesses
    )


def _helper_calls(context: Context, seeds: set[Value]) -> list[PointerUse]:
    """Returns the calls, anywhere in the module, that pass one of the objects to or from an inlinable function.

    `init(a); init(b);` would otherwise tie the layouts of `a` and `b` together. The kernel and its callers stay.
    """
    module = context.module
    if sum(bool(function.blocks) for function in module.functions.values()) == 1:
        return []
    index = PointerIndex(module)
    calls = []
    for call in sorted(set(PointerFlow(index, seeds).calls), key=index.order):
        callee = module.definition(call.instruction.callee)
        assert callee
        is_helper = context.function not in module.reachable_from(callee) and call.instruction not in seeds
        if is_helper and not why_not_inlinable(module, call.function, call.instruction):
            calls.append(call)
    return calls


def _inline_helpers(context: Context) -> bool:
    """Inlines the helper calls of all arrays, and then those that came with them. Returns whether there were any."""
    seeds = {seed for array in context.arrays.values() for seed in seeds_of(array)}
    added = 0
    for _ in range(_DEEPEST_HELPER):
        calls = _helper_calls(context, seeds)
        if not calls:
            break
        for call in calls:
            added += len(inline_call(context.module, call.function, call.instruction))
            if added > _MOST_ADDED_INSTRUCTIONS:
                return True
    return added > 0
