"""The remarks: what each stride became, and what a pad has cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod

from layoutviz.plugin import Context, Instruction
from layoutviz_gep_lowering.arithmetic import is_power_of_two
from layoutviz_gep_lowering.constants import ConstantFolder
from layoutviz_gep_lowering.offsets import Offset

_MOST_LISTED = 6
Uses = list[tuple[Instruction, int]]  # a GEP and its index width, once for each index


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _listed(items: Sequence[str]) -> str:
    return ", ".join([*items[:_MOST_LISTED], *[f"and {len(items) - _MOST_LISTED} more"] * (len(items) > _MOST_LISTED)])


@dataclass
class Tally:
    byte_geps: int = 0
    integers: int = 0
    removed: int = 0
    constants: int = 0
    idle_indices: int = 0
    scalable: int = 0
    strides: dict[int, Uses] = field(default_factory=lambda: defaultdict(list))
    declined: dict[str, list[Instruction]] = field(default_factory=lambda: defaultdict(list))  # by reason
    unsized: list[Instruction] = field(default_factory=list)

    def count(self, gep: Instruction, offset: Offset) -> None:
        self.constants += any(offset.constant)
        self.idle_indices += offset.idle_indices
        for term in offset.terms:
            if term.scalable:
                self.scalable += 1
            else:
                self.strides[term.stride].append((gep, offset.type.bits))


def explain(context: Context, tally: Tally, folder: ConstantFolder, *, shifts: bool) -> None:
    outcomes = {
        "to byte offsets from the same base": tally.byte_geps,
        "to integer arithmetic": tally.integers,
        "to nothing, the offset being zero": tally.removed,
    }
    if parts := [f"{_counted(count, 'GEP')} {outcome}" for outcome, count in outcomes.items() if count]:
        folded = f"; in {tally.constants:,}, fields and constant indices fold to one number" * bool(tally.constants)
        context.applied(f"Lowered {', '.join(parts)}{folded}.")
    _explain_strides(context, tally, shifts)
    if folder.folded:
        context.applied(f"Folded {_counted(folder.folded, 'constant-expression GEP')} to constant byte offsets.")
    if folder.expanded:
        subject = _counted(folder.expanded, "constant-expression GEP")
        context.applied(f"Turned {subject} into instructions, since the offset is not a plain number.")
    if tally.integers:
        context.note(
            "`inttoptr` hides which object an address is in, so later passes can prove less; form=i8 does not."
        )
    for reason, geps in tally.declined.items():
        context.missed(
            f"The i8 form stands in for the integer form in {_counted(len(geps), 'GEP')}: {reason}.", geps[0]
        )
    for gep in tally.unsized:
        context.missed(f"A GEP over {gep.element_type} stays: only the back end knows that type's size.", gep)
    if folder.left:
        context.missed(
            f"A constant GEP stays as it is in {_listed(list(dict.fromkeys(folder.left)))}. It costs nothing to run."
        )
    if not (parts or folder.folded or tally.declined or tally.unsized):
        context.missed("There is nothing to lower: the kernel and its callees have no GEP but byte offsets.")


def _explain_strides(context: Context, tally: Tally, shifts: bool) -> None:
    def say(lead: str, strides: list[int], result: Callable[[int], str]) -> None:
        if strides:
            each = [
                f"{result(stride)} ({_counted(len(tally.strides[stride]), 'index', 'indices')})" for stride in strides
            ]
            context.applied(f"{lead}: {_listed(each)}.", tally.strides[strides[0]][0][0])

    strides = sorted(tally.strides)
    powers = [stride for stride in strides if stride > 1 and is_power_of_two(stride)]
    others = [stride for stride in strides if not is_power_of_two(stride)]
    say("No scaling", [1] * (1 in strides), lambda _: "a stride of 1 B")
    if shifts:
        say("Shifts, for powers of two", powers, lambda stride: f"{stride:,} B is << {stride.bit_length() - 1}")
    else:
        say("Multiplies, because shifts are off", powers, "{:,} B".format)
    say("Multiplies, for strides that are no power of two", others, "{:,} B".format)
    if tally.scalable:
        context.applied(f"Multiplies by vscale: {_counted(tally.scalable, 'index', 'indices')} over scalable vectors.")
    if tally.idle_indices:
        context.applied(f"No term: {_counted(tally.idle_indices, 'index', 'indices')} with a stride of zero.")
    if shifts and others:
        _explain_pads(context, {stride: tally.strides[stride] for stride in others})


def _explain_pads(context: Context, multiplied: dict[int, Uses]) -> None:
    names: dict[tuple[int, int], list[str]] = defaultdict(list)
    for array in context.arrays.values():
        layout = array.layout
        for axis in range(1, len(layout.pads)):
            old, new = (layout.element_bytes * prod(extents[axis:]) for extents in (layout.extents, layout.stored))
            if is_power_of_two(old) and new in multiplied:
                names[old, new].append(array.name)
    machine = context.target.instruction_set
    for (old, new), arrays in names.items():
        gep, bits = multiplied[new][0]
        context.note(
            f"Padding {_listed(arrays)} turned a shift into a multiply: a stride of {old:,} B became {new:,} B. At"
            f" {bits} bits on {machine.name} a multiply weighs {machine.weight('multiply', bits)} and a shift"
            f" {machine.weight('shift', bits)}. In a loop, lsr can replace it with an addition.",
            gep,
        )
