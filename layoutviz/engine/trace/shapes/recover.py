"""Proposes shapes and subscripts from types and from address polynomials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, pairwise
from operator import mul

from layoutviz.analysis.addresses import base_and_offset
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.graphs import Graph
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.analysis.subscripts import Parameters, choose_pitches, concrete, split_offset, stepped_types, strides
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.launch import work_item_query
from layoutviz.engine.kernel.spaces import space_of_object
from layoutviz.engine.progress import Checkpoint as Checkpoint
from layoutviz.engine.trace.plan.library_calls import allocates
from layoutviz.engine.trace.shapes.model import Array, ArrayAccess
from layoutviz.engine.trace.shapes.probes import Range, RangeProbes, confirm
from layoutviz.engine.trace.trace import PlacedObject, Trace
from layoutviz.ir import types as t
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import Argument, ConstantWord, GlobalRef, Value

_LONG_TRACE = 1_000_000  # rows, from which another run is worth avoiding
_ROWS_PER_OBJECT = 1000  # which take as long to trace as an object takes to make
_ROWS_PER_PIECE = 2000
_TOO_SMALL_FOR_ROWS = 128  # bytes
_LARGEST_GROUP = 16  # objects that one instruction may reach and still be given a shape
REARRANGED = "a pass has already rearranged it"


def recover_arrays(
    trace: Trace, checkpoint: Checkpoint, earlier: Callable[[], Mapping[str, Array]], *, at_a_glance: bool = False
) -> dict[str, Array]:
    """Returns an `Array` for each object that the kernel touches, in order of placement.

    `earlier` gives those from before the last pass, whose types count where that pass has left none. Shapes that are
    found `at_a_glance` rest on a part of the run. They serve to show and name things, but not to change the code.
    """
    return _ShapeFinder(trace, checkpoint, earlier, at_a_glance).run()


def is_slow_to_repeat(trace: Trace) -> bool:
    """Tells whether finding the shapes `at_a_glance` saves much time."""
    rows = trace.folded_rows + _ROWS_PER_OBJECT * len(trace.objects)
    if trace.threads > 1:  # a dynamic schedule makes a piece of each chunk
        rows += _ROWS_PER_PIECE * trace.pieces
    return not (trace.outline or trace.kernel.launch) and rows > _LONG_TRACE


def _varies(polynomial: Polynomial, parameters: Parameters) -> bool:
    return any(symbol not in parameters for symbol in polynomial.symbols)


def _within_a_group(offset: Polynomial) -> Polynomial:
    """Returns the offset in the first work-group. The step to the next group is a tile's, not a row's."""
    calls = (symbol for symbol in offset.symbols if isinstance(symbol, Instruction) and symbol.callee)
    return offset.substitute({call: Polynomial() for call in calls if work_item_query(call.callee) == "group_id"})


def _spelt_pitches(
    offsets: Iterable[Polynomial], pitches: list[int], parameters: Parameters
) -> Iterator[tuple[int, Polynomial]]:
    """Yields each stride in the offsets that is one of `pitches`, as a number and as the code spells it.

    `pitches` ends with that of a row, if there are rows, and then the size of an element.
    """
    for step in (step for offset in offsets for step in strides(offset, parameters)):
        pitch = concrete(step, parameters)
        if pitch in pitches[:-1]:
            yield pitch, step
        elif len(pitches) > 1 and pitch > pitches[-2] and not pitch % pitches[-2]:  # an unrolled loop skips rows
            row, rest = step.divided_by(Polynomial.of(pitch // pitches[-2]))
            if not rest and not step.is_constant:
                yield pitches[-2], row


def _obstacle(group: tuple[str, ...], accesses: list[ArrayAccess], seen: dict[Hashable, Range]) -> str:
    """Returns the reason why the group's rows cannot be moved apart, or "" if there is none."""
    if not accesses:
        return "only library functions use it, and they would not know the new layout"
    if len(group) > _LARGEST_GROUP:
        return "it shares instructions with too many other objects"
    for access in accesses:
        if seen.get(access.base) != (0, 0) or not isinstance(access.pointer.type, t.PointerType):
            return f"{access.instruction.where} reaches it through a pointer that cannot be followed"
    return ""


class _ShapeFinder:
    """Recovers the arrays of one trace. Objects that one instruction reaches form a group, with one shape."""

    def __init__(
        self, trace: Trace, checkpoint: Checkpoint, earlier: Callable[[], Mapping[str, Array]], at_a_glance: bool
    ) -> None:
        self.at_a_glance = at_a_glance
        self.trace, self.kernel = trace, trace.kernel
        self.checkpoint, self.earlier = checkpoint, earlier
        self.layout = trace.kernel.module.data_layout
        self.evolution = cache(lambda function: Evolution(function, self.layout, assume_no_wrap=True))
        self.debug_info = DebugInfo(trace.kernel.module)
        self.is_fortran = self.debug_info.is_fortran(trace.kernel.function)
        self.objects = {placed.name: placed for placed in trace.objects if placed.touched}

    def run(self) -> dict[str, Array]:
        """Groups the objects, proposes a shape for each group, and keeps what a run confirms."""
        sharing: Graph[str] = Graph()
        sites_of = defaultdict(list)
        for site, names in sorted(self.trace.site_objects.items()):
            if self.trace.sites[site].is_in_library:  # its address is in no code that a pass could change
                sharing.add_edges((name, name) for name in names)
                continue
            first = min(names)
            sharing.add_edges((first, name) for name in names)
            sites_of[first].append(site)
        sharing.add_edges(self._passed_alike())
        position = {name: number for number, name in enumerate(self.objects)}
        groups = {
            tuple(sorted(group, key=position.__getitem__)): [
                self._access(site) for site in sorted(site for name in group for site in sites_of[name])
            ]
            for group in sharing.connected_parts()
        }
        seen = self._observe_symbols(groups)
        proposed = [self._propose(group, accesses, seen) for group, accesses in groups.items()]
        arrays = {}
        for array in map(
            self._flat_unless_confirmed, confirm(proposed, self.trace, self.checkpoint, at_a_glance=self.at_a_glance)
        ):
            for number, name in enumerate(array.group):
                member = array if number < _LARGEST_GROUP else replace(array, accesses=(), parameters={})
                arrays[name] = self._for_object(member, self.objects[name])
        return {name: arrays[name] for name in self.objects if name in arrays}

    def _passed_alike(self) -> list[tuple[str, str]]:
        """Returns the pairs of objects that some caller passes in one place, as in `step(x, y); step(y, x);`."""
        kernel, module = self.kernel, self.kernel.module
        named: dict[Value, str] = {
            variable.address: kernel.global_names.get(symbol, symbol) for symbol, variable in module.globals.items()
        }
        named |= {
            argument: kernel.argument_name(position) for position, argument in enumerate(kernel.function.arguments)
        }
        passing: Graph[Value] = Graph()
        callees = [kernel.function]
        for callee in callees:
            for caller in module.functions.values():
                for call in (instruction for instruction in caller.instructions() if instruction.callee == callee.name):
                    for argument, passed in zip(callee.arguments, call.operands[1:], strict=False):
                        if isinstance(argument.type, t.PointerType):
                            sources = (source for source in origins(passed) if not isinstance(source, ConstantWord))
                            passing.add_edges((argument, source) for source in sources)
                    if caller not in callees:
                        callees.append(caller)
        groups = (
            sorted(named[value] for value in group if named.get(value) in self.objects)
            for group in passing.connected_parts()
        )
        return [pair for group in groups for pair in pairwise(group)]

    def _access(self, site_number: int) -> ArrayAccess:
        site = self.trace.sites[site_number]
        reference = site.reference
        pointer, evolution = site.instruction.operands[reference.pointer], self.evolution(site.function)
        bases = origins(pointer)
        if isinstance(pointer.type, t.PointerType):
            start, offset = base_and_offset(evolution, pointer)
            if start in bases or len(bases) > 1:
                return ArrayAccess(site.instruction, site.function, reference, start, offset)
        base = next(iter(bases)) if len(bases) == 1 else pointer
        return ArrayAccess(site.instruction, site.function, reference, base, None)

    def _observe_symbols(self, groups: Mapping[tuple[str, ...], list[ArrayAccess]]) -> dict[Hashable, Range]:
        """Returns the range of each symbol in the offsets, and where each base points in its object.

        The kernel runs only if some symbol is neither an argument, nor an object, nor a loop's counter. A symbol that
        varies may get only a part of its range, and one that is not worth a run gets none.
        """
        probes = RangeProbes(self.kernel, self.checkpoint, self.trace, at_a_glance=self.at_a_glance)
        fixed: dict[Hashable, Range] = {}
        flat = {group for group, accesses in groups.items() if self.at_a_glance and self._is_flat(group, accesses)}
        positions = {argument: position for position, argument in enumerate(self.kernel.function.arguments)}
        for group, access in ((group, access) for group, accesses in groups.items() for access in accesses):
            evolution = self.evolution(access.function)
            symbols = access.offset.symbols | evolution.unrolled(access.offset).symbols if access.offset else set()
            for symbol in (*symbols, access.base):
                is_slot = isinstance(symbol, Instruction) and symbol.opcode == "alloca"
                if isinstance(symbol, Argument) and symbol in positions:
                    fixed[symbol] = (self._argument_value(positions[symbol]),) * 2
                elif isinstance(symbol, GlobalRef) or is_slot or self._is_allocation(symbol):
                    fixed[symbol] = (0, 0)
                elif isinstance(symbol, Instruction) and evolution.recurrence(symbol):
                    continue
                elif isinstance(symbol, Value) and group not in flat and self._is_worth_watching(symbol, access, group):
                    probes.watch(symbol, access.instruction, probes.twin(symbol))
        return fixed | probes.run(until_varying=True)

    def _is_worth_watching(self, symbol: Value, access: ArrayAccess, group: tuple[str, ...]) -> bool:
        """A long irregular run is repeated only for a symbol that may give rows to an array that a pass can change."""
        if not isinstance(symbol.type, t.IntType | t.PointerType):
            return False
        if self.trace.outline or self.trace.folded_rows + _ROWS_PER_OBJECT * len(self.objects) <= _LONG_TRACE:
            return True
        if len(group) > _LARGEST_GROUP or all(self.objects[name].bytes <= _TOO_SMALL_FOR_ROWS for name in group):
            return False
        return symbol is access.base or not self._is_plain_index(access)

    def _is_flat(self, group: tuple[str, ...], accesses: list[ArrayAccess]) -> bool:
        """Returns whether the group will have no rows, whatever a run shows."""
        element, inner = self._element(group[0], accesses)
        if inner or self._stated(group[0]):
            return False
        offsets = [
            form for access in accesses if access.offset for form in (access.offset, self._inner_loop_unrolled(access))
        ]
        terms = (term for offset in offsets for term in offset.split(lambda _: True).items())
        size = self.layout.stride(element)
        return all(not symbols or (len(symbols) == 1 and abs(by.constant_term) <= size) for symbols, by in terms)

    def _is_allocation(self, symbol: Hashable) -> bool:
        if not isinstance(symbol, Instruction) or self.kernel.captured or symbol.type != t.PTR:
            return False
        return allocates(symbol.callee or "") and not self.kernel.module.definition(symbol.callee or "")

    def _is_plain_index(self, access: ArrayAccess) -> bool:
        """Returns whether the access is `x[index]`, with one symbol that counts elements."""
        if not (access.offset and access.reference.type and len(access.offset.symbols) == 1):
            return False
        (index,) = access.offset.symbols
        elements = Polynomial.symbol(index) * Polynomial.of(self.layout.store_size(access.reference.type))
        return (access.offset - elements).is_constant

    def _argument_value(self, position: int) -> int:
        """Returns a scalar argument, or how far into its object a pointer argument points."""
        captured = self.kernel.captured
        if captured and self.kernel.function.arguments[position].type == t.PTR:
            return captured.offset_in_object(int.from_bytes(captured.arguments[position], "little"))
        return int(self.kernel.arguments.get(position, 0))

    def _declared_type(self, name: str, accesses: list[ArrayAccess]) -> t.Type | None:
        declared = self._type_in_ir(name, accesses)
        if isinstance(declared, t.StructType) and self.kernel.setup(name).declared_gap:
            return declared.fields[0]
        return declared

    def _type_in_ir(self, name: str, accesses: list[ArrayAccess]) -> t.Type | None:
        for variable in self.kernel.module.globals.values():
            if self.kernel.global_names.get(variable.name, variable.name) == name:
                return variable.value_type
        for access in accesses:
            if isinstance(slot := access.base, Instruction) and slot.opcode == "alloca" and not slot.operands:
                return slot.element_type
        return None

    def _stated(self, name: str) -> ArrayLayout | None:
        """Returns the layout that was given for an object, unless it is flat: that one may still be used by rows."""
        layout = self.kernel.setup(name).layout
        return layout if layout and (len(layout.extents) > 1 or layout.moves) else None

    def _element(self, name: str, accesses: list[ArrayAccess]) -> tuple[t.Type, tuple[int, ...]]:
        """Returns the element type, and the inner extents where types state them."""
        declared = self._declared_type(name, accesses)
        if declared and (stated := t.array_extents(declared))[1] and (stated[0] != t.I8 or len(stated[1]) > 1):
            return stated[0], stated[1][1:]
        stepped = [type_ for access in accesses for type_ in stepped_types(access.pointer) if self.layout.stride(type_)]
        if stepped:
            largest = max(stepped, key=self.layout.stride)
            element, inner = t.array_extents(largest)
            if declared and len(inner) > 1 and self.layout.stride(largest) == self.layout.stride(declared):
                inner = inner[1:]  # clang declares an array whose initialiser ends in zeros as a struct of parts
            return element, inner or self._fortran_extents(name)
        if before := self.earlier().get(name):
            is_fixed = all(extent.is_constant for access in before.accesses for extent in access.extents)
            return before.element, before.layout.stored[1:] if is_fixed else ()
        scalars = [t.lane_type(access.reference.type) for access in accesses if access.reference.type]
        return min(filter(self.layout.stride, scalars), key=self.layout.stride, default=t.I8), ()

    def _fortran_extents(self, name: str) -> tuple[int, ...]:
        """Returns the inner extents that a Fortran argument is declared with, if they are numbers. Its IR has none."""
        function = self.kernel.function
        if not self.is_fortran or name not in self.kernel.argument_names:
            return ()
        variable = self.debug_info.variables(function).get(function.arguments[self.kernel.argument_names.index(name)])
        inner = self.debug_info.extents(variable.type)[:-1] if variable else []
        return tuple(reversed(inner)) if all(inner) else ()

    def _propose(self, group: tuple[str, ...], accesses: list[ArrayAccess], seen: dict[Hashable, Range]) -> Array:
        """Returns the array for a group, with subscripts that are still to be confirmed."""
        parameters = {symbol: Polynomial.of(low) for symbol, (low, high) in seen.items() if low == high}
        first, stated = self.objects[group[0]], self._stated(group[0])
        new_array = partial(
            Array, first.name, first.extent.kind, first.address, False, group=group, parameters=parameters
        )
        if stated and stated.moves:  # its addresses no longer show subscripts
            flat = ArrayLayout(stated.element_bytes, (0,))
            return new_array(stated.moves.element, flat, tuple(accesses), obstacle=REARRANGED)
        element, inner = self._element(group[0], accesses)
        if stated and stated.element_bytes != self.layout.stride(element):
            element = t.ArrayType(stated.element_bytes, t.I8)
        size = self.layout.stride(element) or 1
        followed = [access for access in accesses if access.offset is not None and seen.get(access.base) == (0, 0)]
        if stated or inner:
            pitches = list(accumulate(reversed(stated.stored[1:] if stated else inner), mul, initial=size))[1:]
        else:
            pitches = self._guess_pitches(followed, parameters, element)
        extents = tuple(outer // inner for inner, outer in pairwise([size, *pitches]))[::-1]
        array = new_array(element, ArrayLayout(size, (0, *extents)), obstacle=_obstacle(group, accesses, seen))
        is_declared = bool(inner) and extents == inner
        return self._with_subscripts(array, accesses, followed, is_declared)

    def _guess_pitches(self, accesses: list[ArrayAccess], parameters: Parameters, element: t.Type) -> list[int]:
        """Returns the bytes from one row to the next on each axis, innermost first, as the strides suggest them."""
        size = self.layout.stride(element) or 1
        covered = sum(self.layout.store_size(access.reference.type or element) for access in accesses)
        offsets = [access.offset for access in accesses if access.offset]
        pitches = choose_pitches(list(map(_within_a_group, offsets)), parameters, size, covered)
        if not pitches and (launch := self.kernel.launch):  # each group may have a row of its own
            one_turn = launch.group_size * max(covered, size)
            across_groups = choose_pitches(offsets, parameters, size, covered)
            pitches = [pitch for pitch in across_groups if pitch > 2 * one_turn][:1]
        if not pitches:
            column_walks = choose_pitches(list(map(self._inner_loop_unrolled, accesses)), parameters, size, covered)
            pitches = [pitch for pitch in column_walks if pitch >= 4 * covered]
        return pitches

    def _inner_loop_unrolled(self, access: ArrayAccess) -> Polynomial:
        """Returns an offset that shows the stride in `index += pitch`, but not the step of a loop over tiles."""
        evolution, offset = self.evolution(access.function), access.offset or Polynomial()
        loop = evolution.flow.innermost_loop.get(access.instruction.block)
        if not loop:
            return offset
        return offset.substitute(
            {
                phi: recurrence.start + recurrence.step * Polynomial.symbol(phi.block)
                for phi in loop.header.phis
                if phi in offset.symbols and (recurrence := evolution.recurrence(phi))
            }
        )

    def _with_subscripts(
        self, array: Array, accesses: list[ArrayAccess], followed: list[ArrayAccess], is_declared: bool
    ) -> Array:
        """Splits each offset into subscripts.

        A pitch is spelt as the access itself spells it, else as its function's arguments allow, else as a number.
        """
        pitches = list(accumulate(reversed(array.layout.extents[1:]), mul, initial=array.layout.element_bytes))[::-1]
        # A counter that steps by whole rows hides the row from the offset as written, so both forms are tried.
        forms = {
            id(access): (access.offset, self.evolution(access.function).unrolled(access.offset))
            for access in followed
            if access.offset is not None
        }
        by_access: dict[int, dict[int, Polynomial]] = defaultdict(dict)
        by_function: dict[Function, dict[int, Polynomial]] = defaultdict(dict)
        if not is_declared:
            for access in followed:
                for pitch, step in _spelt_pitches(forms[id(access)], pitches, array.parameters):
                    by_access[id(access)].setdefault(pitch, step)
                    if all(isinstance(symbol, Argument) for symbol in step.symbols):
                        by_function[access.function].setdefault(pitch, step)
        described = []
        for access in accesses:
            spellings = by_function[access.function] | by_access[id(access)]
            spelt = [spellings.get(pitch, Polynomial.of(pitch)) for pitch in pitches]
            if any(outer.divided_by(inner)[1] for outer, inner in pairwise(spelt)):
                spelt = list(map(Polynomial.of, pitches))
            extents = tuple(outer.divided_by(inner)[0] for outer, inner in pairwise(spelt))
            splits = [split_offset(form, spelt) for form in forms.get(id(access), ())]
            best = max(
                splits, key=lambda split: sum(_varies(row, array.parameters) for row in split[:-2]), default=None
            )
            described.append(replace(access, extents=extents, subscripts=tuple(best) if best else None))
        return replace(array, accesses=tuple(described))

    def _flat_unless_confirmed(self, array: Array) -> Array:
        """Takes back the rows that no type states, and that no access was seen to keep to."""
        accesses = list(array.accesses)
        is_stated = self._stated(array.name) or self._element(array.name, accesses)[1]
        if (
            len(array.layout.extents) == 1
            or is_stated
            or any(access.subscripts and not access.subscripts[0].is_constant for access in accesses)
        ):
            return array
        flat = tuple(replace(access, extents=(), subscripts=None, spans_rows=False) for access in accesses)
        return replace(array, layout=ArrayLayout(array.layout.element_bytes, (0,)), accesses=flat)

    def _for_object(self, array: Array, placed: PlacedObject) -> Array:
        """Returns a group's array as that of one of its objects, with the rows that this one has."""
        setup, inner = self.kernel.setup(placed.name), array.layout.extents[1:]
        rows = -(-placed.extent.high // replace(array.layout, extents=(1, *inner)).bytes)
        layout = self._stated(placed.name) or replace(
            array.layout, extents=(rows, *inner), column_major=self.is_fortran, is_fortran=self.is_fortran
        )
        obstacle = array.obstacle
        if layout.stored[1:] != inner:
            obstacle = obstacle or f"it shares instructions with {array.name}, which has another shape"
        return replace(
            array,
            name=placed.name,
            like=placed.extent.like,
            is_pool=placed.extent.first_block > 0,
            kind=placed.extent.kind,
            space=space_of_object(self.trace, placed),
            address=placed.address,
            is_placed=setup.address is not None,
            layout=layout,
            obstacle=obstacle,
        )
