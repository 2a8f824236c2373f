"""Lowers an array spec to a module, with a global for each array and one function for the kernel."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePath
from typing import Annotated, Any

import msgspec

from layoutviz.errors import InputError, UsageError, unknown
from layoutviz.files import TomlFile
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.module import GlobalVariable, Module
from layoutviz.ir.values import ConstantWord
from layoutviz.llvm.binding import data_layout_of
from layoutviz.readers.numpy_views import one_object_note
from layoutviz.readers.program import Program, number_accesses
from layoutviz.readers.spec.declarations import Declarations, Number, Size, parse_python
from layoutviz.readers.spec.expressions import WORK_ITEM_QUERIES
from layoutviz.readers.spec.parallel_loops import WithoutThreads, has_parallel_loop
from layoutviz.readers.spec.statements import lower_kernel
from layoutviz.schema import check_version, convert
from layoutviz.targets.instruction_set import gpu_target_for, instruction_set_of


class _KernelTable(msgspec.Struct):
    """The keys of the `[kernel]` table."""

    code: str


class _LaunchTable(msgspec.Struct):
    """The keys of the `[launch]` table."""

    grid: Annotated[list[Size], msgspec.Meta(min_length=1, max_length=3)] | Size | None = None
    block: Annotated[list[Size], msgspec.Meta(min_length=1, max_length=3)] | Size | None = None


class _SpecTable(msgspec.Struct):
    """The top level of a spec. Its tables are checked one by one, so that an error names the right line."""

    arrays: Annotated[dict[str, Any], msgspec.Meta(min_length=1)]
    version: int = 1
    title: str = ""
    params: dict[str, Any] = {}
    structs: dict[str, Any] = {}
    kernel: Any = None
    launch: Any = None


def is_gpu_spec(file: TomlFile) -> bool:
    """Tells whether a spec has a launch, or code that asks for a work-item's ID or waits at a barrier."""
    kernel = file.table.get("kernel")
    code = re.sub("#.*", "", str(kernel.get("code"))) if isinstance(kernel, dict) else ""
    return "launch" in file.table or bool(re.search(rf"\b({'|'.join(WORK_ITEM_QUERIES)}|barrier)\s*\(", code))


def read_spec(
    file: TomlFile, arguments: Mapping[str, Number], triple: str, threads: int, *, in_one_thread: bool = False
) -> Program:
    """Returns a spec's program, laid out for `triple`. `arguments` override its parameters.

    `threads` is how many run each `prange` loop. `in_one_thread` reads those loops as plain ones.
    """
    check_version(file)
    spec = convert(file, file.table, _SpecTable)
    if strange_names := arguments.keys() - spec.params.keys():
        raise UsageError(unknown("parameter", next(iter(strange_names)), spec.params), file.name)
    module = Module(DataLayout(data_layout_of(triple)), triple)
    code, first_line = ("", None) if spec.kernel is None else _kernel_code(file, spec.kernel)
    with _errors_placed(file, first_line):
        statements = parse_python(code, "exec")
    is_threaded, on_gpu = has_parallel_loop(statements), is_gpu_spec(file) or gpu_target_for(triple)
    if is_threaded and on_gpu:
        cause = "prange runs a CPU's threads, so it cannot be in a GPU kernel or run on a GPU target"
        raise InputError(cause, file.name, first_line)
    if in_one_thread:
        statements = [WithoutThreads().visit(statement) for statement in statements]
    declared = Declarations(file, arguments, module.data_layout, threads if is_threaded else None)
    if spec.kernel is None:
        statements = parse_python(_walk_every_axis(declared), "exec")
    launch = _LaunchTable() if spec.launch is None else convert(file, spec.launch, _LaunchTable, "launch")
    grid, block = declared.launch_extents(launch.grid, "grid"), declared.launch_extents(launch.block, "block")
    module.types = {name: struct.type for name, struct in declared.structs.items()}
    for name, array in declared.arrays.items():
        if array.within:
            continue
        number = instruction_set_of(triple).space_number(array.space)
        space = f"addrspace({number})" if on_gpu and number else ""
        align = min(array.align or 64, 64)  # padding may move it by whole cache lines
        contents = ConstantWord(
            array.type, "undef" if space and array.space in ("local", "region") else "zeroinitializer"
        )
        module.globals[name] = GlobalVariable(name, array.type, contents, prefix=space, suffix=f", align {align}")
    name = re.sub(r"\W", "_", PurePath(file.name.removeprefix("example:")).stem)
    name = name if name.isidentifier() and name not in module.globals else "kernel.main"
    with _errors_placed(file, first_line):
        functions = lower_kernel(name, statements, declared, module, first_line)
    module.functions = {function.name: function for function in functions} | module.functions
    number_accesses(module)
    arrays = {name: declared.described(name) for name in declared.arrays}
    fields = {name: tuple(struct.fields or ()) for name, struct in declared.structs.items()}
    sources = {file.name: file.text}
    notes = _notes_on_sharing(declared)
    return Program(file.name, module, spec.title, declared.parameters, arrays, sources, grid, block, fields, notes)


@contextmanager
def _errors_placed(file: TomlFile, first_line: int | None) -> Iterator[None]:
    """Gives an error in the kernel's code its file, and its line there."""
    try:
        yield
    except InputError as error:
        line = first_line and first_line + (error.line or 1) - 1
        raise (error if error.file else InputError(error.cause, file.name, line)) from None
    except RecursionError:
        raise InputError("the code is nested too deeply", file.name, first_line) from None


def _notes_on_sharing(declared: Declarations) -> tuple[str, ...]:
    groups: dict[str, list[str]] = {}
    for name, array in declared.arrays.items():
        if array.within:
            groups.setdefault(array.within, [array.within]).append(name)
    return tuple(one_object_note(names) for names in groups.values())


def _kernel_code(file: TomlFile, table: Any) -> tuple[str, int | None]:
    """Returns the kernel's code, and the line of the file on which that starts, if it can be found."""
    code = textwrap.dedent(convert(file, table, _KernelTable, "kernel").code.expandtabs())
    offset, line = file.offset_of("kernel", "code"), file.line_of("kernel", "code")
    if offset is None or line is None:
        return code, None
    starts_below = re.compile(r"""\s*("{3}|'{3})\n""").match(file.text, offset)  # TOML drops that newline
    return code, line + 1 if starts_below else line


def _walk_every_axis(declared: Declarations) -> str:
    """Returns code for a spec with no kernel. It reads each array once for each axis, with that one innermost."""
    taken = declared.arrays.keys() | declared.parameters.keys()
    counters = [name for name in (*"ijklmnpqrstu", *(f"i{n}" for n in range(len(taken)))) if name not in taken]
    lines = []
    for name, array in declared.arrays.items():
        axes = range(len(array.shape))
        for innermost in axes:
            for depth, axis in enumerate([*(axis for axis in axes if axis != innermost), innermost]):
                lines.append(" " * depth + f"for {counters[axis]} in range({array.shape[axis]}):")
            lines.append(" " * len(axes) + f"{name}[{', '.join(counters[: len(axes)])}]")
    return "\n".join(lines)
