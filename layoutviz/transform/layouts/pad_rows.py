"""Lengthens the rows of arrays, in a way that is right for every input.

An access whose subscripts are proved to stay inside their extents gets the same subscripts in the new shape. Where the
proof needs something of the arguments, such as `n <= 256`, that is tested before the loop nest, and a copy of the nest
runs if the test fails. There, and for any other access, a division of the old offset finds the row.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from math import gcd

from layoutviz.analysis.addresses import base_and_offset
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.names import source_names
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.origins import derived_from
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.analysis.subscripts import split_offset
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable
from layoutviz.ir.values import Argument, ConstantInt, Value, signed
from layoutviz.ir_edits.expander import Expander
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.index_arithmetic import ExactExpander
from layoutviz.transform.layouts.loop_proofs import RangeClaim, prove
from layoutviz.transform.layouts.loop_versioning import add_copies, can_be_copied, write_test
from layoutviz.transform.layouts.padded_array import Extents, PaddedArray, RowAccess, padded
from layoutviz.transform.layouts.places import bounded_subscripts, confirmed_subscripts
from layoutviz.transform.layouts.pointer_index import PointerIndex
from layoutviz.transform.layouts.row_moves import OldAddress, RowGrowth, make_in_pieces
from layoutviz.transform.layouts.storage import Storage
from layoutviz.transform.layouts.uses import Declined, Scope, Uses

Pads = tuple[int, ...]  # elements added to each axis, in memory order; the first is 0


def padding_obstacles(context: Context, arrays: Iterable[Array], *, scope: Scope = "legal") -> dict[str, str]:
    """Returns, by name, why `pad_rows` would leave some of the arrays alone in the pass's input."""
    names = tuple(array.name for array in arrays)

    def find(copy: Context) -> dict[str, str]:
        index, reasons = PointerIndex(copy.module), {}
        for name in names:
            try:
                PaddedArray(copy, copy.arrays[name], index, scope)
            except Declined as declined:
                reasons[name] = str(declined)
        return reasons

    with context.untimed():
        return dict(context.remembered((padding_obstacles, names, scope), find))


def pad_rows(context: Context, pads: Mapping[str, Pads], *, scope: Scope = "legal") -> list[str]:
    """Adds elements to the axes of the named arrays, and of those in their groups. Returns the names that it padded.

    Give all arrays in one call, on a context from `with_calls_inlined`. A remark tells why an array stays as it is.
    """
    with context.untimed():
        index = PointerIndex(context.module)
        chosen: dict[PaddedArray, Pads] = {}
        for name, added in pads.items():
            array = context.arrays[name]
            if len(added) != len(array.layout.extents) or added[0] or min(added) < 0:
                raise ValueError(f"{name} needs a pad of 0 for its first axis, and one of at least 0 for each other")
            if any(added) and not any(name in earlier.array.group for earlier in chosen):
                try:
                    chosen[PaddedArray(context, array, index, scope)] = added
                except Declined as declined:
                    context.missed(f"The rows of {name} stay as they are: {declined}.", declined.at)
        _Rewriter(context).run(chosen)
    return [array.array.name for array in chosen]


def add_gaps(context: Context, gaps: Mapping[str, int]) -> None:
    """Calls `Context.add_gap` for each array, and makes the gap part of the type of a global or a stack array."""
    if not gaps:
        return
    index = PointerIndex(context.module)
    for name, size in gaps.items():
        array = context.arrays[name]
        if array.kind in ("global", "stack") and len(array.group) == 1:
            Storage(context, array, Uses(context, array, index)).declare_gap(size)
        context.add_gap(name, size)


@dataclass(eq=False)
class _MovedAccess:
    """One pointer operand on its way to the new layout."""

    array: PaddedArray
    access: RowAccess
    pads: Pads
    subscripts: list[Value] | None = None  # once they are proved
    condition: str = ""  # in words, if they hold only where a test before the loops has passed
    by_subscripts: Instruction | None = None  # the new pointer
    # A placeholder before the access, whose operands are what the division needs. Copying a nest keeps them current.
    by_division: Instruction | None = None

    @property
    def instruction(self) -> Instruction:
        return self.access.place.instruction


class _Rewriter:
    """Pads several arrays at once, so that a loop nest gets one test and one copy for all of them."""

    def __init__(self, context: Context) -> None:
        self._context, self._module = context, context.module
        layout = context.module.data_layout
        # These guess subscripts. What they give is used only once it is proved, or a spec declares it.
        self._evolution_without_wrap = cache(lambda function: Evolution(function, layout, assume_no_wrap=True))
        self._expander_without_wrap = cache(lambda function, type_: Expander(function, layout, type_))
        self._unused: dict[Function, list[Value]] = defaultdict(list)  # removed at the end, if nothing needs them

    def run(self, chosen: Mapping[PaddedArray, Pads]) -> None:
        moves: dict[Function, list[_MovedAccess]] = defaultdict(list)
        claims: dict[Function, dict[RangeClaim, _MovedAccess]] = defaultdict(dict)
        for array, pads in chosen.items():
            for move, claim in self._moves_of(array, pads):
                self._context.checkpoint()
                moves[move.access.place.function].append(move)
                if claim:
                    claims[move.access.place.function][claim] = move
        tests = {function: self._prove(function, claims[function]) for function in moves}
        all_moves = list(chain.from_iterable(moves.values()))
        for move in all_moves:
            self._context.checkpoint()
            self._prepare(move)
        for array, pads in chosen.items():
            self._make_room(array, pads)
        _tell_of_unproved(self._context, all_moves)
        for function in moves:
            twins = add_copies(function, tests[function]) if tests[function] else {}
            self._finish(function, moves[function], twins)
        for function, values in self._unused.items():
            function.erase_if_dead(values)

    # Subscripts

    def _moves_of(self, array: PaddedArray, pads: Pads) -> Iterable[tuple[_MovedAccess, RangeClaim | None]]:
        """Yields each access with its subscripts, or with a claim that is still to be proved, or with neither."""
        confirmed = confirmed_subscripts(self._context, array.array)
        traced = {(access.instruction, access.reference.pointer): access for access in array.array.accesses}
        for access in array.accesses:
            place, move = access.place, _MovedAccess(array, access, pads)
            key, evolution = (place.instruction, place.reference.pointer), array.places.evolution(place.function)
            exact = array.places.expander(place)
            unwrapped = self._expander_without_wrap(place.function, exact.type)
            extents = [extent.constant_term for extent in access.extents if extent.is_constant]
            if declared := confirmed.get((*key, place.base)):
                move.subscripts = [unwrapped.expand(subscript) for subscript in declared]
            elif (
                place.size is not None and len(extents) == len(access.extents) and all(extent > 0 for extent in extents)
            ):
                bounded = bounded_subscripts(evolution, place, place.element, array.element_bytes, extents, place.size)
                move.subscripts = [exact.expand(subscript) for subscript in bounded] if bounded else None

            likely: Sequence[Polynomial] | None = None
            if not move.subscripts and place.instruction.block in evolution.flow.innermost_loop:
                if key in traced:
                    likely = traced[key].subscripts
                elif not self._context.kernel.sample:  # an estimate's code is only traced, so this one may divide
                    likely = self._likely_subscripts(array, access)
            if not likely:
                yield move, None
                continue
            subscripts = [unwrapped.expand(subscript) for subscript in likely]
            extent_values = [exact.expand(extent) for extent in access.extents]
            self._unused[place.function] += (*subscripts, *extent_values)
            yield move, RangeClaim(place, array.element_bytes, extent_values, subscripts, runs=key in traced)

    def _likely_subscripts(self, array: PaddedArray, access: RowAccess) -> list[Polynomial] | None:
        """Guesses the subscripts of an access that this run does not reach, so that `Array` has none."""
        base, offset = base_and_offset(self._evolution_without_wrap(access.place.function), access.place.pointer)
        pitches = [Polynomial.of(array.element_bytes)]
        for extent in reversed(access.extents):
            pitches.insert(0, pitches[0] * extent)
        is_spelt_alike = all(isinstance(symbol, Value) for symbol in pitches[0].symbols)
        return split_offset(offset, pitches) if base == access.place.base and pitches[0] and is_spelt_alike else None

    def _prove(self, function: Function, claims: Mapping[RangeClaim, _MovedAccess]) -> dict[Loop[Block], Block]:
        """Gives the moves the subscripts that hold. Returns the test that each nest needs, in a block of its own."""
        if not claims:
            return {}
        flow = self._evolution_without_wrap(function).flow
        if flow.irreducible or len(flow.rank) < len(function.blocks):
            return {}
        tests, name_of = {}, source_names(self._module, function)
        for nest in (loop for loop in flow.loops if not loop.parent):
            inside = [claim for claim in claims if claim.place.instruction.block in nest.blocks]
            if not inside:
                continue
            # A GPU's work-items might take different copies, which would change their requests.
            may_copy = not self._context.kernel.launch and can_be_copied(self._module, flow, nest)
            make_space = partial(IterationSpace, self._module.data_layout, flow, nest, name_of)
            proof = prove(make_space, inside, self._this_run(claims) if may_copy else None, self._context.checkpoint)
            for claim in (*proof.always, *proof.if_checked):
                claims[claim].subscripts = list(claim.subscripts)
                if proof.checks and claim in proof.if_checked:
                    claims[claim].condition = ", ".join(proof.checks.in_words())
            if proof.checks:
                tests[nest] = write_test(nest, proof.checks.limits + proof.checks.conditions)
                self._context.note(
                    f"The loops first test that {' and '.join(proof.checks.in_words())}. Otherwise a subscript might "
                    "leave its row, and a slower copy of them runs, which finds each row by a division.",
                    min(proof.if_checked, key=inside.index).place.instruction,
                )
        return tests

    def _this_run(self, claims: Mapping[RangeClaim, _MovedAccess]) -> dict[Value, int]:
        """Returns the numbers that the arguments and the arrays' parameters hold in this run."""
        numbers: dict[Value, int] = {}
        for array in {move.array for move in claims.values()}:
            for symbol, value in array.array.parameters.items():
                if isinstance(symbol, Value) and isinstance(symbol.type, t.IntType):
                    numbers[symbol] = signed(value.constant_term, symbol.type.bits)
        for position, number in self._context.kernel.arguments.items():
            argument = self._context.function.arguments[position]
            if isinstance(argument.type, t.IntType):
                numbers[argument] = signed(int(number), argument.type.bits)
        return numbers

    # New pointers

    def _prepare(self, move: _MovedAccess) -> None:
        """Computes the new pointer in each way that will be needed. The access keeps its old one for now."""
        array, access = move.array, move.access
        place = access.place
        expander, builder = array.places.expander(place), Builder.before(move.instruction)
        name = f"{array.array.name}.at"
        if move.subscripts:
            move.by_subscripts = self._pointer_by_subscripts(move, move.subscripts, expander)
        if move.subscripts and not move.condition:
            return
        rows = self._rows(array, access.extents, move.pads, expander)
        if access.may_cross:
            operands = [place.base, expander.expand(place.element), *rows.lengths, *rows.added]
        else:  # neighbours share the start of their stretch, so that they can still be merged
            start = rows.moved(expander.binary, expander.expand(place.element - access.lead))
            pointer = builder.gep(t.I8, place.base, [start], name)
            operands = [builder.gep(t.I8, pointer, [expander.number(access.lead)], name) if access.lead else pointer]
        move.by_division = builder.insert(Instruction("freeze", t.I1, operands))

    def _pointer_by_subscripts(
        self, move: _MovedAccess, subscripts: list[Value], expander: ExactExpander
    ) -> Instruction:
        *indices, within = subscripts
        array, base = move.array.array, move.access.place.base
        builder = Builder.before(move.instruction)
        extents = [extent + pad for extent, pad in zip(move.access.extents, move.pads[1:], strict=True)]
        if all(extent.is_constant for extent in extents):
            row = t.nested_array(array.element, tuple(extent.constant_term for extent in extents))
            pointer = builder.gep(row, base, indices, f"{array.name}.at")
        else:
            flat = indices[0]
            for index, extent in zip(indices[1:], extents, strict=True):
                pitch = expander.expand(extent, f"{array.name}.pitch")
                start = expander.binary("mul", flat, pitch, f"{array.name}.row")
                flat = expander.binary("add", start, index, f"{array.name}.index")
            pointer = builder.gep(array.element, base, [flat], f"{array.name}.at")
        return pointer if within == expander.number(0) else builder.gep(t.I8, pointer, [within], f"{array.name}.at")

    def _rows(self, array: PaddedArray, extents: Extents, pads: Pads, expander: ExactExpander) -> RowGrowth:
        """Computes how the rows grow. An array with an axis of no length, or of a negative one, gets no pads."""
        lengths, added = list[Value](), list[Value]()
        pitch = Polynomial.of(array.element_bytes)
        values = [expander.expand(extent) for extent in extents]
        for extent, pad in reversed(list(zip(extents, pads[1:], strict=True))):
            length = expander.expand(extent if lengths else extent * array.element_bytes)
            lengths.append(expander.if_positive(length, length, expander.number(1)))
            growth = expander.expand(pitch * pad)
            if pad:
                for value in values:
                    growth = expander.if_positive(value, growth, expander.number(0))
            added.append(growth)
            pitch *= extent + pad
        self._unused[expander.function] += (*lengths, *added, *values)
        return RowGrowth(lengths, added)

    def _finish(self, function: Function, moves: list[_MovedAccess], twins: Mapping[Value, Value]) -> None:
        """Gives each access its new pointer: by subscripts where they hold, and by division in a nest's copy."""
        crossing: dict[Instruction, list[tuple[_MovedAccess, Instruction]]] = defaultdict(list)
        placeholders = []

        def finish(move: _MovedAccess, counterpart: Mapping[Value, Value]) -> None:
            access, by_subscripts, by_division = (
                value and counterpart.get(value, value)
                for value in (move.instruction, move.by_subscripts, move.by_division)
            )
            assert isinstance(access, Instruction)
            shift = move.array.element_bytes * gcd(*move.pads)  # every element moves by a multiple of this
            access.limit_alignment(shift & -shift)
            self._unused[function] += filter(
                None, (access.operands[move.access.place.reference.pointer], by_subscripts)
            )
            if isinstance(by_division, Instruction):
                placeholders.append(by_division)
                self._unused[function] += by_division.operands
            if by_subscripts and (access is move.instruction or not by_division):
                move.array.places.point(move.access.place, access, by_subscripts)
            elif isinstance(by_division, Instruction) and move.access.may_cross:
                crossing[access].append((move, by_division))
            elif isinstance(by_division, Instruction):
                move.array.places.point(move.access.place, access, by_division.operands[0])

        for move in moves:
            finish(move, {})
            if move.instruction in twins:
                finish(move, twins)
        for access, ends in crossing.items():
            make_in_pieces(function, access, [_old_address(*end) for end in ends], ends[0][0].access.place.size)
        function.erase(placeholders)

    # Storage

    def _make_room(self, array: PaddedArray, pads: Pads) -> None:
        """Grows the array's declarations and allocations, and states its new layout."""
        context, storage = self._context, array.storage

        def new_size(function: Function, at: Instruction, old: Value) -> Value:
            expander = ExactExpander(function, self._module.data_layout, t.I64)
            rows = self._rows(array, array.extents_at(function, at), pads, expander)
            return rows.stretched(Builder.before(at), ConstantInt(t.I64, 0), old)

        storage.resize(new_size)
        for slot in storage.slots:
            storage.retype_slot(slot, array.type_of(array.layout_of(slot, pads)))
        for variable in storage.variables:
            if storage.name_of(variable) not in array.array.group:  # one that only the kernel's callers name
                context.set_layout(storage.name_of(variable), _after_earlier(context, array, variable, pads))
            self._module.globals[variable.name] = array.redeclared(variable, pads)
        for name in array.array.group:
            context.set_layout(name, padded(context.arrays[name].layout, pads))
        if array.built_in_axes:
            context.note(
                f"Not all code that uses {array.array.name} can work out how long its rows are, so the pads lie where "
                "they suit these arguments. The results are right for others too."
            )


def _tell_of_unproved(context: Context, moves: list[_MovedAccess]) -> None:
    """Says, once for each array, where a division costs time, and where a new declaration alone would not do."""
    divided = (move for move in moves if not move.subscripts and context.executions(move.instruction) > 1)
    for move in {move.array: move for move in divided}.values():
        context.note(
            f"Some subscripts of {move.array.array.name} cannot be shown to stay inside their row, "
            "so the new code finds the row from the old offset.",
            move.instruction,
        )
    flat = (move for move in moves if (move.condition or not move.subscripts) and _is_indexed_flat(context, move))
    for move in {move.array: move for move in flat}.values():
        name, row = move.array.array.name, move.array.array.layout.stored[-1]
        unless = f" unless {move.condition}" if move.condition else ""
        context.note(
            f"An index of {name} may leave its row{unless}. "
            f"Where it does, element number k now lies in row k / {row}, at column k % {row}.",
            move.instruction,
        )


def _is_indexed_flat(context: Context, move: _MovedAccess) -> bool:
    """Returns whether the source works out the row itself, as in `a[i * 256 + j]`, and leaves that to no type."""
    layout, pointer = move.array.array.layout, move.access.place.pointer
    while isinstance(pointer, Instruction) and derived_from(pointer) and pointer.opcode != "phi":
        if pointer.element_type:
            terms = context.module.data_layout.gep_terms(pointer.element_type, pointer.operands[1:])
            steps = (scale for index, scale in terms if isinstance(index, Instruction | Argument))
            if layout.element_bytes * layout.stored[-1] in steps:
                return False
        pointer = derived_from(pointer)[0]
    return move.instruction.location is not None and not context.whole_program


def _after_earlier(context: Context, array: PaddedArray, variable: GlobalVariable, pads: Pads) -> ArrayLayout:
    """Returns the global's padded layout, on top of the pads that an earlier pass gave it."""
    layout, earlier = array.layout_of(variable, pads), context.kernel.setup(array.storage.name_of(variable)).layout
    return padded(earlier, pads) if earlier and earlier.stored[1:] == layout.extents[1:] else layout


def _old_address(move: _MovedAccess, placeholder: Instruction) -> OldAddress:
    """Reads back what `_prepare` put into the placeholder of an access that may cross a row's end."""
    base, offset, *rest = placeholder.operands
    rows = RowGrowth(rest[: len(rest) // 2], rest[len(rest) // 2 :])
    return OldAddress(move.access.place.reference.pointer, base, offset, rows, move.access.unit)
