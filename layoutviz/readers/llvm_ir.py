"""LLVM IR, as text or bitcode."""

from __future__ import annotations

import re

from layoutviz.errors import InputError
from layoutviz.files import decode
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import CALLS, Instruction, Location
from layoutviz.ir.module import Function, Module
from layoutviz.ir.names import NAME, unquote
from layoutviz.ir.parser import parse_module
from layoutviz.ir.types import PTR
from layoutviz.ir_edits.promote import drop_idle_casts, promote_slots
from layoutviz.llvm.binding import BITCODE_MAGICS
from layoutviz.llvm.normalise import normalise
from layoutviz.readers.opencl_library import expand_library_calls
from layoutviz.readers.pasted_ir import mended, missing_layout
from layoutviz.readers.program import Program, number_accesses
from layoutviz.readers.spirv_variables import call_for_variables
from layoutviz.targets.instruction_set import gpu_target_for

# What older releases wrote and LLVM 22 rejects: a hint in vtables, and the debug info of OpenCL kernels.
_UPGRADES = {r", inrange (?=i\d+ )": ", ", r"\bcc: DW_CC_LLVM_OpenCLKernel\b": "cc: DW_CC_LLVM_DeviceKernel"}
_DEFINE = re.compile(rf"\s*define [^@]*@({NAME})\(")
# Comments, labels, debug records, and the lines that continue a switch, an invoke or a landing pad.
_NO_INSTRUCTION = re.compile(
    rf"\s*($|;|{NAME}:|#dbg_|\]|i\d+ |to label|catch |cleanup$|filter |uselistorder|(tail )?call void @llvm\.dbg\.)"
)


def read_ir(data: bytes, name: str, *, is_the_file: bool = True) -> Program:
    """Unless `is_the_file`, `data` was compiled from the file `name`, so its lines are not that file's."""
    text = None if data.startswith(BITCODE_MAGICS) else decode(data)
    try:
        layout, notes = ("", ()) if text is None else missing_layout(text)
        module = parse_module(normalise(data) if text is None else _normalised(layout, _upgraded(text)))
    except InputError as error:
        raise InputError(error.cause, name, error.line if is_the_file else None) from None
    except RecursionError:
        raise InputError("a type or constant is nested too deeply", name) from None
    if not any(function.blocks for function in module.functions.values()):
        raise InputError("it defines no function" + ("" if is_the_file else " that the compiler kept"), name)
    _prepare(module, name, _instruction_lines(text) if text and is_the_file else {})
    sources = DebugInfo(module).embedded_sources() | ({name: text} if text and is_the_file else {})
    return Program(name, module, sources=sources, notes=notes)


def _normalised(layout: str, text: str) -> str:
    try:
        return normalise((layout + text).encode())
    except InputError as error:
        if error.line is None or (better := mended(text)) == text:
            raise
    return normalise((layout + better).encode())


def _upgraded(text: str) -> str:
    for old, new in _UPGRADES.items():
        text = re.sub(old, new, text)
    return text


def _instruction_lines(text: str) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = {}
    current: list[int] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        if current is None:
            if found := _DEFINE.match(line):
                current = lines[unquote(found[1])] = []
        elif line.strip() == "}":
            current = None
        elif not _NO_INSTRUCTION.match(line):
            current.append(number)
    return lines


def _prepare(module: Module, name: str, lines: dict[str, list[int]]) -> None:
    debug_info = DebugInfo(module)
    is_opencl = "!opencl.ocl.version" in module.metadata or gpu_target_for(module.triple)
    for function in [function for function in module.functions.values() if function.blocks]:
        instructions, own_lines = list(function.instructions()), lines.get(function.name, [])
        if debug_info.function_name(function):
            for instruction in instructions:
                instruction.location = debug_info.location(instruction, function)
        elif len(own_lines) == len(instructions):
            for instruction, line in zip(instructions, own_lines, strict=True):
                instruction.location = Location(name, line)
        drop_idle_casts(function)
        _drop_slot_casts(function)
        promote_slots(function)
        if is_opencl:
            expand_library_calls(module, function)
            call_for_variables(module, function)
        _name_objects(function, debug_info)
    number_accesses(module)


def _drop_slot_casts(function: Function) -> None:
    """Unoptimised code for AMD's GPUs reaches each scalar through a generic pointer, which would keep it in memory."""
    casts = [each for each in function.instructions() if each.opcode == "addrspacecast"]
    users = function.users() if casts else {}
    idle = [
        cast
        for cast in casts
        if isinstance(slot := cast.operands[0], Instruction) and slot.opcode == "alloca"
        if all(
            user.opcode == "load" or (user.opcode == "store" and user.operands[0] is not cast) for user in users[cast]
        )
    ]
    if idle:
        function.replace_uses({cast: cast.operands[0] for cast in idle})
        function.erase(idle)


def _name_objects(function: Function, debug_info: DebugInfo) -> None:
    """Stack and heap objects are named after the instruction that makes them."""
    variables = debug_info.variables(function)
    for instruction in function.instructions():
        if instruction.opcode == "alloca" or (instruction.opcode in CALLS and instruction.type == PTR):
            written = f"{function.name}.{instruction.name}" if instruction.name.isdigit() else instruction.name
            written *= instruction.opcode == "alloca"
            instruction.object_name = variables[instruction].name if instruction in variables else written
