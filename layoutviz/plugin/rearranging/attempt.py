"""What every rearrangement begins and ends with: the checks on who sees the array, and the remarks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from layoutviz.engine.shapes.model import Array
from layoutviz.engine.shapes.recover import REARRANGED
from layoutviz.engine.trace import PlacedObject
from layoutviz.hosting.guard import off_the_clock
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import GlobalRef
from layoutviz.plugin.context import Context
from layoutviz.plugin.rearranging.uses import Uses, calls_hide_addresses, inner_escape, with_calls_inlined
from layoutviz.units import format_size

Scope = Literal["legal", "what-if"]


class Declined(Exception):
    """Raised before any edit. `if_legal` means that scope=what-if would not stop at this."""

    def __init__(self, reason: str, at: Instruction | None = None, *, if_legal: bool = False) -> None:
        super().__init__(reason)
        self.at, self.if_legal = at, if_legal


@off_the_clock()
def attempt(context: Context, array: Array, scope: Scope, rearrange: Callable[[Context, Array], None]) -> bool:
    """Calls `rearrange` if the array may change, and turns its refusal into a remark."""
    if scope not in ("legal", "what-if"):
        raise ValueError(f"scope must be 'legal' or 'what-if', not {scope!r}")

    def run(on: Context) -> None:
        own = on.arrays.get(array.name)
        if own is None:
            raise Declined("it cannot be followed through the calls")
        _check(on, own, legal=scope == "legal")
        rearrange(on, own)

    try:
        if calls_hide_addresses(context, [context.arrays.get(array.name, array)]):
            so_far = context.analysed()
            if (inlined := with_calls_inlined(so_far)) is not so_far:
                run(inlined)  # so that a refusal leaves the calls as they are
                context.continue_from(inlined)
                context.note("Calls were inlined, so that the addresses could be followed through them.")
        run(context)
    except Declined as declined:
        advice = " scope=what-if shows what a change would gain." * declined.if_legal
        context.missed(f"{array.name} stays as it is: {declined}.{advice}", declined.at)
        return False
    return True


def _check(context: Context, array: Array, *, legal: bool) -> None:
    uses = Uses(context, array)
    for name in array.group:
        layout = context._setup(name).layout
        if layout and not layout.is_plain:
            raise Declined(REARRANGED if layout.moves else "its rows are padded, and this pass would drop the pads")
    if reason := uses.obstacle(legal=False):
        raise Declined(reason)
    names = context._kernel.global_names
    strangers = [
        own for own in uses.roots if isinstance(own, GlobalRef) and names.get(own.name, own.name) not in array.group
    ]
    if strangers or (array.kind != "pointee" and len(uses.roots) > len(array.group)):
        raise Declined("its accesses may also reach an object that this run does not touch")
    if reason := inner_escape(uses):
        raise Declined(f"{reason}, and may be that of an element which would move")
    if array.kind == "absolute" or any(own.extent.low < 0 for own in placed(context, array)):
        raise Declined("the code does not show where it starts")
    if legal and (reason := uses.obstacle(legal=True)):
        raise Declined(reason, if_legal=True)


def placed(context: Context, array: Array) -> list[PlacedObject]:
    """The array, and those that share instructions with it."""
    return [own for own in context._stage.trace.objects if own.name in array.group]


def memory_change(old: int, new: int) -> str:
    if new == old:
        return "no more memory"
    share = abs(new / old - 1)
    return f"{format_size(abs(new - old))} {'more' if new > old else 'less'} memory" + f" ({share:.0%})" * (
        share >= 0.01
    )


def duty(context: Context, array: Array) -> str:
    """What others must do, as sentences that each begin with a space."""
    uses = Uses(context, array)
    if array.kind in ("argument", "pointee"):
        return " Its owner must allocate and index it that way."
    declarers = " Other code that declares it must do the same." * bool(uses.visibility())
    escape = uses.escape()
    return declarers + f" Since {escape}, the code that gets it must use the new layout too." * bool(escape)
