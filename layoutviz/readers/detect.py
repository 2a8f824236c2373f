"""Opens a file in the right reader."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import TomlFile, decode, describe_os_error, is_utf16, read_bytes
from layoutviz.llvm.binding import BITCODE_MAGICS
from layoutviz.readers.compiler import compile_to_ir
from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.readers.llvm_ir import read_ir
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import Recording
from layoutviz.readers.sniffing import LANGUAGES, SNIFFED_BYTES, kind_by_content, kind_by_suffix
from layoutviz.targets.model import Target

# A spec stays a file until its parameters and the target are known.
Opened = Program | TomlFile | Recording


def path_of(name: str) -> Path:
    return find_example(name).path if name.startswith(EXAMPLE_PREFIX) else Path(name)


def kind_of(name: str, text: str | None = None) -> str | None:
    """None also for a file that cannot be read."""
    path = path_of(name)
    try:
        return kind_by_suffix(path) or kind_by_content(_start_of(path, name, text))
    except InputError:
        return None


def open_file(
    name: str, compiler_flags: Sequence[str] = (), target: Target | None = None, text: str | None = None
) -> Opened:
    """GPU source code is compiled for `target`. `text` stands in for what is on the disk."""
    path = path_of(name)
    start, kind = _start_of(path, name, text), kind_of(name, text)
    if len(start) < SNIFFED_BYTES and not decode(start).strip():
        raise InputError("the file is empty", name)
    if kind is None:
        raise InputError(
            "this is not LLVM IR, an array spec, C, C++, OpenCL C, CUDA, HIP, or a Lackey or Dinero trace", name
        )
    if kind == "trace":
        return Recording(name, path)
    if _is_binary(start) and not (kind == "ir" and start.startswith(BITCODE_MAGICS)):
        wanted = {"ir": "LLVM IR", "spec": "an array spec"}.get(kind, "source code")
        raise InputError(f"this is a binary file, not {wanted}", name)
    data = read_bytes(path) if text is None else text.encode(errors="replace")
    if kind not in LANGUAGES.values():
        return read_ir(data, name) if kind == "ir" else TomlFile(decode(data), name)
    text = decode(data) if is_utf16(data) else text  # which clang cannot read
    program = read_ir(compile_to_ir(path, compiler_flags, target, text, kind), name, is_the_file=False)
    if text is None:
        return program
    return replace(program, sources={**program.sources, **dict.fromkeys(_spellings(program, path), text)})


def has_known_suffix(name: str) -> bool:
    return kind_by_suffix(path_of(name)) is not None


def check_readable(path: Path, name: str) -> None:
    _start_of(path, name)


def open_text(text: str, name: str) -> Opened:
    kind = kind_by_content(data := text.encode(errors="replace"))
    if kind not in ("ir", "spec"):
        raise InputError("this is neither LLVM IR nor an array spec", name)
    return read_ir(data, name) if kind == "ir" else TomlFile(decode(data), name)


def is_editable(name: str) -> bool:
    """Text that is no trace."""
    try:
        return kind_of(name) not in (None, "trace") and not _is_binary(_start_of(path_of(name), name))
    except InputError:
        return False


def _is_binary(start: bytes) -> bool:
    return start.startswith(BITCODE_MAGICS) or "\0" in decode(start)


def _start_of(path: Path, name: str, text: str | None = None) -> bytes:
    if text is not None:
        return text[:SNIFFED_BYTES].encode(errors="replace")
    try:
        with path.open("rb") as file:
            return file.read(SNIFFED_BYTES)
    except OSError as error:
        raise describe_os_error(error, name) from None


def _spellings(program: Program, path: Path) -> set[str]:
    """How the debug info names the file."""
    functions = program.module.functions.values()
    files = {own.location.file for function in functions for own in function.instructions() if own.location}
    return {file for file in files if Path(file).absolute() == path.absolute()}
