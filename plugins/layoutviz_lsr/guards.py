"""When a comparison may be multiplied by a factor. An even factor could make it wrap to zero too early."""

from __future__ import annotations

from layoutviz.plugin import Polynomial, Widened, always_continues
from layoutviz_lsr.formulae import Use
from layoutviz_lsr.uses import Uses


def may_scale_test(uses: Uses, test: Use, factor: int) -> bool:
    if factor % 2:
        return True
    if test.fixups[0].user not in uses.exit_tests:
        return False
    gap = test.formulae[0].registers[0]  # it closes to zero
    branch = uses.exit_tests[test.fixups[0].user]
    if not gap.step.is_constant or branch.stays_if == "eq":
        return False
    step, room = gap.step.constant_term, 1 << test.bits - 2
    is_small = (_magnitude(gap.start, test.bits) + abs(step)) * abs(factor) < room
    if gap.start.is_constant:
        # The start is the gap one iteration before the first test, if that follows the increment.
        trips, rest = divmod(-gap.constant, step)
        return is_small and not rest and trips >= test.fixups[0].after_increment
    return (is_small or _runs_to_its_end(uses)) and _sweeps_memory(uses, test.bits, abs(step * factor))


def _magnitude(polynomial: Polynomial, bits: int) -> int:
    total = 0
    for monomial, coefficient in polynomial.terms.items():
        widths = (power * (symbol.bits if isinstance(symbol, Widened) else bits) for symbol, power in monomial)
        total += abs(coefficient) << sum(widths)
    return total


def _runs_to_its_end(uses: Uses) -> bool:
    calls = (each for block in uses.loop.blocks for each in block.instructions if each.opcode == "call")
    returns = all(always_continues(call, uses.module) for call in calls)
    return returns and len(uses.flow.exits(uses.loop)) == 1


def _sweeps_memory(uses: Uses, bits: int, step: int) -> bool:
    """Before the scaled gap could wrap, some access would have walked through the whole address space."""
    return any(
        use.kind == "address"
        and use.bits <= bits
        and len(registers := use.formulae[0].registers) == 1
        and registers[0].step.is_constant
        and abs(registers[0].step.constant_term) >= step
        and any(
            fixup.user.block in uses.loop.blocks
            and fixup.user.opcode in ("load", "store")
            and all(uses.flow.dominates(fixup.user.block, latch) for latch in uses.loop.latches)
            for fixup in use.fixups
        )
        for use in uses.all
    )
