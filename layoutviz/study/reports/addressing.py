"""What a stage spends on computing addresses, as executed."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from layoutviz.analysis.addressing import Addressing
from layoutviz.analysis.loops import Loop
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Block
from layoutviz.pipeline.stage import Stage


@dataclass(frozen=True)
class LoopAddressing:
    """The address arithmetic of one loop."""

    function: str
    line: int | None
    place: str  # the line in words, with its file unless that is the opened one
    depth: int
    innermost: bool
    iterations: int  # over all entries
    operations: int  # executed in its own blocks, without those of inner loops
    folded: int
    induction_variables: int
    live_registers: int


@dataclass(frozen=True)
class AddressingReport:
    """The address arithmetic of a whole run."""

    operations: int
    multiplies: int
    shifts: int
    folded: int  # those of the operations that addressing modes absorb
    cost: int  # of the others, by the target's weights
    induction_variables: int
    live_registers: int  # the most in any loop
    registers: int  # the target's
    loops: list[LoopAddressing]
    hoistable_cost: int = 0  # the part of `cost` that never changes in the loop that computes it


# The figures that compare two stages, with their names for people.
MEASURES = {
    "cost": "weighted cost",
    "operations": "operations",
    "folded": "folded",
    "multiplies": "multiplies",
    "shifts": "shifts",
    "induction_variables": "induction variables",
    "live_registers": "live registers",
}


def addressing_report(stage: Stage) -> AddressingReport | None:
    if stage.kernel is None:
        return None
    runs = Counter({block: stage.scaled(count) for block, count in stage.trace.block_counts.items()})
    debug_info = DebugInfo(stage.kernel.module)
    kinds: Counter[str | None] = Counter()
    folded = cost = hoistable_cost = 0
    loops = []
    for function, addressing in stage.addressing.items():
        by_loop: Counter[tuple[Loop[Block] | None, bool]] = Counter()
        for term in addressing.operations:
            count = runs[term.block] if term.block else 0
            is_folded = term in addressing.folded
            kinds[term.kind] += count
            by_loop[addressing.loop_of(term), is_folded] += count
            if is_folded:
                folded += count
            else:
                cost += count * addressing.weight(term)
                if count and addressing.can_be_hoisted(term):
                    hoistable_cost += count * addressing.weight(term)
        counters = Counter(counter.loop for counter in addressing.counters.values())
        loops += [
            LoopAddressing(
                debug_info.function_name(function) or function.name,
                *_line_and_place(addressing, loop),
                loop.depth,
                not loop.children,
                _iterations(loop, runs),
                by_loop[loop, False] + by_loop[loop, True],
                by_loop[loop, True],
                counters[loop],
                addressing.live_registers[loop.header],
            )
            for loop in addressing.flow.loops
            if runs[loop.header]
        ]
    return AddressingReport(
        kinds.total(),
        kinds["multiply"],
        kinds["shift"],
        folded,
        cost,
        sum(loop.induction_variables for loop in loops),
        max((loop.live_registers for loop in loops), default=0),
        stage.target.instruction_set.registers,
        loops,
        hoistable_cost,
    )


def _iterations(loop: Loop[Block], runs: Counter[Block]) -> int:
    """A test at the top runs once more than the body."""
    tests_first = loop.header not in loop.latches and not loop.blocks.issuperset(loop.header.successors)
    if tests_first and all(len(latch.successors) == 1 for latch in loop.latches):
        return sum(runs[latch] for latch in loop.latches)
    return runs[loop.header]


def _line_and_place(addressing: Addressing, loop: Loop[Block]) -> tuple[int | None, str]:
    """Returns where the loop statement is. A back edge is attributed to it."""
    blocks = [*loop.latches, *(block for block, _ in addressing.flow.exits(loop)), loop.header]
    where = next((block.terminator.location for block in blocks if block.terminator.location), None)
    return (where.line, str(where)) if where else (None, "")


def cautions(before: AddressingReport, after: AddressingReport) -> list[str]:
    """Says what the figures alone would not make a reader notice."""
    messages = []
    if after.live_registers > after.registers:
        loop = max(after.loops, key=lambda loop: loop.live_registers)
        where = f"The loop at {loop.place}" if loop.line else f"A loop in {loop.function}"
        has_changed = before.live_registers != after.live_registers
        earlier = f" ({before.live_registers} before the passes)" if has_changed else ""
        messages.append(
            f"{where} keeps {after.live_registers} registers live{earlier}, and the target has {after.registers}:"
            " expect spills to the stack."
        )
    if (before.hoistable_cost - after.hoistable_cost) * 10 > max(before.cost - after.cost, 0) > 0:
        old, new = (side.cost - side.hoistable_cost for side in (before, after))
        messages.append(
            "Any compiler moves arithmetic that does not change out of a loop. "
            f"Leaving that aside, the cost goes from {old:,} to {new:,}."
        )
    if (turned := min(after.multiplies - before.multiplies, before.shifts - after.shifts)) > 0:
        messages.append(f"The passes turned {turned:,} executed shifts into multiplies.")
    return messages
