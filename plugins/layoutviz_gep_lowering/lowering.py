"""The pass itself: it chooses each GEP's form, and says what each stride became and what a pad has cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Literal

from layoutviz.plugin import Context, Function, Instruction, Module, Pass, control_flow, option, types, values
from layoutviz_gep_lowering.constants import ConstantFolder, is_lowered
from layoutviz_gep_lowering.offsets import GepWriter, Offset, is_power_of_two, split

_MOST_LISTED = 6
_Indices = list[tuple[Instruction, int]]  # a GEP and the width of its offset, once for each index


@dataclass(frozen=True)
class GepLowering(Pass):
    """Spells out each address as shifts, multiplies and additions."""

    position = 80

    form: Literal["i8", "integer"] = option(
        "i8", "One byte-offset GEP on the same base, or arithmetic between ptrtoint and inttoptr."
    )
    shifts: bool = option(True, "Scale by a power of two with a shift, not a multiply.", label="use shifts")

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, bool | int | float | str]]:
        return ()  # it moves no access, so it cannot save a miss

    def apply(self, context: Context) -> None:
        module = context.module
        counts, folder = _LoweringCounts(), ConstantFolder(module)
        folder.fold_globals()
        for function in module.reachable_from(context.function):
            folder.fold_operands(function)
            self._lower_function(module, function, counts)
        _explain(context, counts, folder, shifts=self.shifts)

    def _lower_function(self, module: Module, function: Function, counts: _LoweringCounts) -> None:
        reachable = control_flow(function).rank
        replacements: dict[values.Value, values.Value] = {}
        geps = [gep for gep in function.instructions() if gep.opcode == "getelementptr"]
        for gep in geps:
            if (offset := split(module, gep)) is None:
                counts.unsized.append(gep)
                continue
            writer = GepWriter(module, gep, offset, shifts=self.shifts)
            # In unreachable code a GEP can be its own base.
            if offset.is_zero and gep.type == gep.operands[0].type and gep.block in reachable:
                replacements[gep] = gep.operands[0]
                counts.removed += 1
            elif self._takes_integer_form(module, gep, counts):
                replacements[gep] = writer.as_integers()
                counts.integers += 1
            elif is_lowered(module, gep):
                continue
            else:
                replacements[gep] = writer.as_byte_gep()
                counts.byte_geps += 1
            counts.count(gep, offset)
        function.replace_uses(replacements)
        function.erase([gep for gep in geps if gep in replacements])

    def _takes_integer_form(self, module: Module, gep: Instruction, counts: _LoweringCounts) -> bool:
        if self.form != "integer":
            return False
        layout, pointer = module.data_layout, types.lane_type(gep.type)
        size, width = layout.bits(pointer), layout.index_type(pointer).bits
        if not layout.is_integral(pointer):
            reason = f"a {pointer} is non-integral, so an integer cannot stand for it"
        elif width < size:
            reason = (
                f"only the low {width} of the {size} bits of a {pointer} may change, and a sum would carry past them"
            )
        else:
            return True
        counts.declined[reason].append(gep)
        return False


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _listed(items: Sequence[str]) -> str:
    shown = ", ".join(items[:_MOST_LISTED])
    return f"{shown}, and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else shown


@dataclass
class _LoweringCounts:
    """How many GEPs took each form, and what their indices were."""

    byte_geps: int = 0
    integers: int = 0
    removed: int = 0
    constants: int = 0
    idle_indices: int = 0
    scalable: int = 0
    strides: dict[int, _Indices] = field(default_factory=lambda: defaultdict(list))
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


def _explain(context: Context, counts: _LoweringCounts, folder: ConstantFolder, *, shifts: bool) -> None:
    forms = {
        "to byte offsets from the same base": counts.byte_geps,
        "to integer arithmetic": counts.integers,
        "to nothing, the offset being zero": counts.removed,
    }
    if parts := [f"{_counted(count, 'GEP')} {form}" for form, count in forms.items() if count]:
        message = f"Lowered {', '.join(parts)}"
        if counts.constants:
            message += f"; in {counts.constants:,}, fields and constant indices fold to one number"
        context.applied(f"{message}. A GEP is the instruction with which LLVM finds an element's address.")
    _explain_strides(context, counts, shifts)
    if folder.folded:
        context.applied(f"Folded {_counted(folder.folded, 'constant-expression GEP')} to constant byte offsets.")
    if folder.expanded:
        subject = _counted(folder.expanded, "constant-expression GEP")
        context.applied(f"Turned {subject} into instructions, since the offset is not a plain number.")
    if counts.integers:
        context.note(
            "`inttoptr` hides which object an address is in, so later passes can prove less; form=i8 does not."
        )
    for reason, geps in counts.declined.items():
        context.missed(
            f"The i8 form stands in for the integer form in {_counted(len(geps), 'GEP')}: {reason}.", geps[0]
        )
    for gep in counts.unsized:
        context.missed(f"A GEP over {gep.element_type} stays: only the back end knows that type's size.", gep)
    if folder.left:
        context.missed(
            f"A constant GEP stays as it is in {_listed(list(dict.fromkeys(folder.left)))}. It costs nothing to run."
        )
    if not (parts or folder.folded or counts.declined or counts.unsized):
        context.missed("There is nothing to lower: the kernel and its callees have no GEP but byte offsets.")


def _explain_strides(context: Context, counts: _LoweringCounts, shifts: bool) -> None:
    def say(lead: str, strides: list[int], result: Callable[[int], str]) -> None:
        if strides:
            texts = [
                f"{result(stride)} ({_counted(len(counts.strides[stride]), 'index', 'indices')})" for stride in strides
            ]
            context.applied(f"{lead}: {_listed(texts)}.", counts.strides[strides[0]][0][0])

    strides = sorted(counts.strides)
    powers = [stride for stride in strides if stride > 1 and is_power_of_two(stride)]
    others = [stride for stride in strides if not is_power_of_two(stride)]
    if 1 in strides:
        say("No scaling", [1], "a stride of {} bytes".format)
    if shifts:
        say(
            "Shifts, for powers of two",
            powers,
            lambda stride: f"a stride of {stride:,} bytes is << {stride.bit_length() - 1}",
        )
    else:
        say("Multiplies, because shifts are off", powers, "{:,} bytes".format)
    say("Multiplies, for strides that are no power of two", others, "{:,} bytes".format)
    if counts.scalable:
        context.applied(f"Multiplies by vscale: {_counted(counts.scalable, 'index', 'indices')} over scalable vectors.")
    if counts.idle_indices:
        context.applied(f"No term: {_counted(counts.idle_indices, 'index', 'indices')} with a stride of zero.")
    if shifts and others:
        _explain_pads(context, {stride: counts.strides[stride] for stride in others})


def _explain_pads(context: Context, multiplied: dict[int, _Indices]) -> None:
    """Notes each stride that was a power of two before it was padded."""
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
            f"Padding {_listed(arrays)} turned a shift into a multiply: a stride of {old:,} bytes became {new:,}. At"
            f" {bits} bits on {machine.name} a multiply weighs {machine.weight('multiply', bits)} and a shift"
            f" {machine.weight('shift', bits)}. In a loop, lsr can replace it with an addition.",
            gep,
        )
