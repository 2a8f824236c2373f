"""What every rearrangement begins and ends with: the checks on who sees the array, and the remarks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import GlobalRef, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.allocation import is_sized_release
from layoutviz.transform.layouts.inlining import needs_inlining, with_calls_inlined
from layoutviz.transform.layouts.pointer_index import objects_behind
from layoutviz.transform.layouts.uses import Uses, seeds_of
from layoutviz.units import format_size, listed

Scope = Literal["legal", "what-if"]


class Declined(Exception):
    """Raised before any edit. `if_legal` means that scope=what-if would not stop at this."""

    def __init__(self, reason: str, at: Instruction | None = None, *, if_legal: bool = False) -> None:
        super().__init__(reason)
        self.at, self.if_legal = at, if_legal


def attempt(context: Context, array: Array, scope: Scope, rearrange: Callable[[Context, Array, Uses], None]) -> bool:
    """Calls `rearrange` if the array may change, and turns its refusal into a remark."""
    if scope not in ("legal", "what-if"):
        raise ValueError(f"scope must be 'legal' or 'what-if', not {scope!r}")

    def run(on: Context) -> None:
        current = on.arrays.get(array.name)
        if current is None:
            raise Declined("it cannot be followed through the calls")
        if any(layout and any(layout.pads) for layout in (on.kernel.setup(name).layout for name in current.group)):
            raise Declined("its rows are padded, and this pass would drop the pads")
        uses = Uses(on, current)
        check_users(on, current, uses, legal=False)
        if any(extent.low < 0 for extent in extents_of_group(on, current)):
            raise Declined("the code does not show where it starts")
        if scope == "legal":
            check_users(on, current, uses, legal=True)
        rearrange(on, current, uses)

    try:
        with context.untimed():
            if needs_inlining(context, context.arrays.get(array.name, array)):
                so_far = context.analysed()
                inlined = with_calls_inlined(so_far)
                if inlined is not so_far:
                    run(inlined)  # so that a refusal leaves the calls as they are
                    context.continue_from(inlined)
                    context.note("Calls were inlined, so that the addresses could be followed through them.")
            run(context)
    except Declined as declined:
        advice = " scope=what-if shows what a change would gain." if declined.if_legal else ""
        context.missed(f"{array.name} stays as it is: {declined}.{advice}", declined.at)
        return False
    return True


def check_users(context: Context, array: Array, uses: Uses, *, legal: bool) -> None:
    """Declines unless all code in the module that uses the array can be found, and can change with it."""
    if any(layout and layout.moves for layout in (context.kernel.setup(name).layout for name in array.group)):
        raise Declined("a pass has already rearranged it")
    if reason := uses.obstacle(legal=False):
        raise Declined(reason)
    if array.kind == "absolute":
        raise Declined("the code does not show where it starts")
    if other := _tied_object(context, array, uses):
        raise Declined(f"its accesses or its memory may also be those of {other}, which would not change with it")
    for release in uses.flow.releases:
        if is_sized_release(release.instruction) and not objects_behind(release.value) <= uses.roots:
            raise Declined(f"the sized delete at {release.instruction.where} may also free other objects")
    if legal and (reason := uses.obstacle(legal=True)):
        raise Declined(reason, if_legal=True)


def _tied_object(context: Context, array: Array, uses: Uses) -> str:
    """Names one of the kernel's objects outside the array's group that the array cannot be told apart from."""
    kernel = context.kernel
    arguments = enumerate(context.function.arguments)
    names: dict[str, Value] = {kernel.argument_name(position): argument for position, argument in arguments}
    seeds = seeds_of(array)
    for seed in seeds:
        if isinstance(seed, GlobalRef):
            names[kernel.global_names.get(seed.name, seed.name)] = seed
    tied = [name for name, value in names.items() if value in uses.roots]
    if uses.roots != seeds:
        tied += (name for name, other in context.arrays.items() if not uses.roots.isdisjoint(seeds_of(other)))
    return next((name for name in tied if name not in array.group), "")


def not_built_in(subject: str, guesses: list[str]) -> str:
    """The reason for keeping a guessed number out of the new code."""
    return (
        f"{subject} would be built into the code as a number, which rests on a guess of {listed(guesses)}; "
        "give the real values with --arg or --data"
    )


def extents_of_group(context: Context, array: Array) -> list[Extent]:
    """Returns the bytes that belong to the array in this run, and to each that shares instructions with it."""
    return [placed.extent for placed in context.objects if placed.name in array.group]


def memory_change(old: int, new: int) -> str:
    if new == old:
        return "no more memory"
    share = abs(new / old - 1)
    return f"{format_size(abs(new - old))} {'more' if new > old else 'less'} memory" + f" ({share:.0%})" * (
        share >= 0.01
    )
