"""The IR of a source's loops, with every statement still as it was written.

A pass has seen the optimiser's version, in which a load may have been dropped or a store moved. A patch moves the
user's own statements, so it is proved legal again on these. That also gives the conditions in the user's variables.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.nests.steps import has_effect
from layoutviz.files import TomlFile, decode
from layoutviz.ir.builder import Builder
from layoutviz.ir.debuginfo import DebugInfo, Variable
from layoutviz.ir.instructions import Block, Instruction, Location
from layoutviz.ir.module import Function, Module
from layoutviz.ir.outline import Outline
from layoutviz.ir.parser import parse_module
from layoutviz.ir.types import I64, FloatType, IntType, PointerType
from layoutviz.ir.values import Constant
from layoutviz.ir_edits.inline import inline_call, why_not_inlinable
from layoutviz.ir_edits.promote import drop_idle_casts, promotable_slots, promote_slots
from layoutviz.llvm.cutting import cut_down
from layoutviz.readers.compiler_flags import parse_flags, spell_flags
from layoutviz.readers.llvm_ir import printed_ir
from layoutviz.readers.project.front_end import compiled
from layoutviz.readers.project.units import Unit
from layoutviz.readers.spec.reader import read_spec
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.loops.scalars import Scalars, Use
from layoutviz.study.patches.loops.spec_dialect import SpecDialect
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile

_MOST_UNITS = 12  # that are compiled in search of a header's loop
_SMALL_UNIT = 1 << 20  # bytes of IR, which LLVM reads as a whole once rather than in part for each loop
_MOST_INLINED = 400
_OPENMP_VERSION = 201811


@dataclass
class AsWritten:
    """A function with some loops of the source, whose `headers` are in the order in which they were asked for."""

    module: Module
    function: Function
    headers: list[Block]
    source: SourceFile
    scalars: Scalars
    variables: dict[str, Variable]  # by the names that `scalars` has for them
    steady: set[str]  # the names of the parameters that the function never changes or hides
    floats: set[str]  # the variables that hold floating-point numbers

    def offset(self, instruction: Instruction) -> int:
        """Returns the instruction's place in the file, or -1. A spec has only lines, so there it is the first code."""
        return _offset(self.source, instruction)


def _offset(source: SourceFile, instruction: Instruction) -> int:
    place = instruction.location
    if not place or not place.line:
        return -1
    start = source.offset_of(place.line, place.column)
    return start if place.column else start + len(source.data[start:]) - len(source.data[start:].lstrip(b" \t"))


def spec_as_written(draft: Draft, dialect: SpecDialect, places: Sequence[Location]) -> AsWritten:
    """Returns a spec's kernel, which no optimiser has touched. A `prange` is a plain loop there."""
    program, cores = draft.program, draft.evaluation.before.trace.kernel.cores
    file = TomlFile(decode(dialect.source.data), program.name)
    module = read_spec(file, program.parameters, program.module.triple, cores, in_one_thread=True).module
    function = next(function for function in module.functions.values() if function.blocks)
    by_line = {}
    for loop in control_flow(function).loops:
        if place := loop.latches[0].terminator.location:
            by_line[place.line] = loop.header
    scalars = Scalars(dialect.source, dialect.uses(), dialect.effects())
    floats = {phi.name for block in function.blocks for phi in block.phis if isinstance(phi.type, FloatType)}
    headers = [by_line[place.line] for place in places]
    return AsWritten(module, function, headers, dialect.source, scalars, {}, set(), floats)


class Compiler:
    """Compiles each unit once for all the loops of a patch."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._text_of = cache(lambda unit: compiled(_without_openmp(unit), optimise=False).text)
        self._printed = cache(lambda text: printed_ir(text.encode(), "the source")[0])

    def functions_with(self, source: SourceFile, places: Sequence[Location]) -> list[AsWritten]:
        """Returns each function that has all these loops. A template gives several."""
        units = [unit for unit in self._draft.units if unit.language in ("c", "c++")]
        defining = [unit for unit in units if os.path.realpath(unit.path) == str(source.path)]
        found: list[AsWritten] = []
        for unit in (defining or sorted(units, key=lambda unit: unit.path.stem != source.path.stem))[:_MOST_UNITS]:
            text = self._text_of(self._draft.with_present_text(unit))
            if roots := _functions_with_loop_at(text, places[0]):
                part = cut_down(text, roots) if len(text) > _SMALL_UNIT else text
                module = parse_module(cut_down(self._printed(part), roots))
                found += filter(None, (_Reader(module, module.functions[root], source).read(places) for root in roots))
            if found:
                return found
        raise NoPatch(f"the loop at {source.path.name}:{places[0].line} is not in any C or C++ that can be compiled")


def _without_openmp(unit: Unit) -> Unit:
    """Returns the unit with the same text, but with its parallel loops as plain ones in their own functions."""
    choices = [flag for flag in spell_flags(unit.flags) if flag in ("-fopenmp", "-fno-openmp")]
    if choices[-1:] == ["-fno-openmp"]:
        return unit
    return replace(unit, flags=(*unit.flags, *parse_flags(["-fno-openmp", f"-D_OPENMP={_OPENMP_VERSION}"])))


def _functions_with_loop_at(text: str, place: Location) -> list[str]:
    outline = Outline(text)
    start = f"!DILocation(line: {place.line}, column: {place.column},"
    starts = {key for key, node in outline.metadata.items() if node.startswith(start)}
    loops = {
        key
        for key, node in outline.metadata.items()
        if node.startswith(f"distinct !{{{key}, ") and re.findall(r"!\d+", node)[1] in starts
    }
    return [name for name, symbol in outline.symbols.items() if loops & set(re.findall(r"loop (!\d+)", symbol.text))]


class _Reader:
    """Notes what one unoptimised function does with its variables, and then turns those into values."""

    def __init__(self, module: Module, function: Function, source: SourceFile) -> None:
        self._module, self._function, self._source = module, function, source
        self._debug_info = DebugInfo(module)

    def read(self, places: Sequence[Location]) -> AsWritten | None:
        function = self._function
        for instruction in function.instructions():
            instruction.location = self._debug_info.location(instruction, function)
        by_place = {}
        for loop in control_flow(function).loops:
            start = self._debug_info.loop_start(loop.latches[-1].terminator)
            if start and os.path.realpath(start.file) == str(self._source.path):
                by_place[start.line, start.column] = loop
        if any((place.line, place.column) not in by_place for place in places):
            return None
        loops = [by_place[place.line, place.column] for place in places]
        headers = [loop.header for loop in loops]
        self._inline_calls_in({block for loop in loops for block in loop.blocks})

        slots, flow = self._slots, control_flow(function)
        uses = list(self._uses(flow))
        writes = Counter(use.variable for use in uses if use.is_write)
        names = Counter(variable.name for variable in self._declared.values())
        spilled = {store.pointer for store in function.blocks[0].instructions if self._spills_argument(store)}
        steady = {key for slot, key in slots.items() if slot in spilled and writes[key] == names[key] == 1}
        variables = {key: self._declared[slot] for slot, key in slots.items()}
        floats = {key for slot, key in slots.items() if isinstance(slot.element_type, FloatType)}
        self._keep_variables_whole(flow, [flow.loop_headed_by[header] for header in headers])
        promote_slots(function)
        writing = (effect for effect in function.instructions() if self._writes(effect))
        scalars = Scalars(self._source, uses, [_offset(self._source, effect) for effect in writing])
        return AsWritten(self._module, function, headers, self._source, scalars, variables, steady, floats)

    def _spills_argument(self, store: Instruction) -> bool:
        return store.opcode == "store" and store.operands[0] in self._function.arguments

    def _writes(self, instruction: Instruction) -> bool:
        is_plain = instruction.opcode in ("load", "ret", "unreachable") and not instruction.flags
        return not is_plain and has_effect(self._module, instruction)

    @cached_property
    def _declared(self) -> dict[Instruction, Variable]:
        variables = self._debug_info.variables(self._function)
        return {slot: variable for slot, variable in variables.items() if isinstance(slot, Instruction)}

    def _inline_calls_in(self, blocks: set[Block]) -> None:
        """Inlines accessors and the like, and promotes their variables but not yet the function's."""
        module, function = self._module, self._function
        pins = [function.blocks[0].insert(0, Instruction("ptrtoint", I64, [slot])) for slot in self._declared]
        pending = [instruction for block in function.blocks if block in blocks for instruction in block.instructions]
        count = 0
        while pending and count < _MOST_INLINED:
            call = pending.pop()
            if module.definition(call.callee) and not why_not_inlinable(module, function, call):
                added = inline_call(module, function, call)
                for instruction in added:
                    instruction.location = call.location
                pending += added
                count += 1
        drop_idle_casts(function)
        promote_slots(function)
        function.erase(pins)

    @cached_property
    def _slots(self) -> dict[Instruction, str]:
        """The variables that are only ever read and written whole, each with a name that no other has."""
        slots, seen = {}, Counter[str]()
        for slot in promotable_slots(self._function):
            if variable := self._declared.get(slot):
                seen[variable.name] += 1
                slots[slot] = variable.name if seen[variable.name] == 1 else f"{variable.name}#{seen[variable.name]}"
        return slots

    def _uses(self, flow: ControlFlow[Block]) -> Iterator[Use]:
        users = self._function.users()
        for slot, key in self._slots.items():
            accesses = [user for user in users[slot] if user.opcode in ("load", "store") and user.block in flow.rank]
            for number, access in enumerate(accesses):
                follows = [
                    _offset(self._source, store)
                    for earlier, store in enumerate(accesses)
                    if store.opcode == "store"
                    and flow.dominates(store.block, access.block)
                    and (store.block is not access.block or earlier < number)
                ]
                yield Use(key, _offset(self._source, access), access.opcode == "store", tuple(follows))

    def _keep_variables_whole(self, flow: ControlFlow[Block], loops: Sequence[Loop[Block]]) -> None:
        """Hides how variables got their values outside the loops, so that the analysis speaks of the variables.

        The counters of the loops round them stay open to it, since their ranges spare some tests.
        """
        inside = {block for loop in loops for block in loop.blocks}
        stores = [store for store in self._function.instructions() if store.opcode == "store"]
        changing = {store.pointer for store in stores if store.block in inside}
        latches = {latch for loop in flow.loops for latch in loop.latches}
        for store in stores:
            if store.pointer in self._slots and store.pointer not in changing and store.block not in latches:
                value = store.operands[0]
                if isinstance(value.type, IntType | PointerType) and not isinstance(value, Constant):
                    store.operands[0] = Builder.before(store).insert(Instruction("freeze", value.type, [value]))
