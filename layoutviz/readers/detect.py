"""Opens a file in the right reader, by its extension or else by its first bytes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import TomlFile, decode, describe_os_error, read_bytes
from layoutviz.llvm.binding import BITCODE_MAGICS
from layoutviz.readers.compiler import LANGUAGES, compile_to_ir
from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.readers.llvm_ir import read_ir
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import GZIP_MAGIC, Recording, looks_like_trace
from layoutviz.targets.model import Target

# A spec stays a file until its parameters and the target are known.
Opened = Program | TomlFile | Recording
_KINDS = {".ll": "ir", ".bc": "ir", ".toml": "spec", **dict.fromkeys(LANGUAGES, "source")}
_KINDS |= dict.fromkeys((".trace", ".lackey", ".din", ".xdin"), "trace")
_SNIFFED_BYTES = 1 << 16


def path_of(name: str) -> Path:
    return find_example(name).path if name.startswith(EXAMPLE_PREFIX) else Path(name)


def open_file(
    name: str, compiler_flags: Sequence[str] = (), target: Target | None = None, text: str | None = None
) -> Opened:
    """GPU source code is compiled for `target`. `text` stands in for what is on the disk."""
    path, given = path_of(name), None if text is None else text.encode(errors="replace")
    start = _start_of(path, name) if given is None else given[:_SNIFFED_BYTES]
    if len(start) < _SNIFFED_BYTES and not decode(start).strip():
        raise InputError("the file is empty", name)
    kind = _KINDS.get(path.suffix.lower()) or _sniff(start)
    if kind == "trace":
        return Recording(name, path)
    if kind == "source" and text is not None:
        program = read_ir(compile_to_ir(path, compiler_flags, target, text), name, is_the_file=False)
        return replace(program, sources={**program.sources, **dict.fromkeys(_spellings(program, path), text)})
    if kind == "source":
        return read_ir(compile_to_ir(path, compiler_flags, target), name, is_the_file=False)
    if kind is None:
        raise InputError(
            "this is not LLVM IR, an array spec, C, C++, OpenCL C, CUDA, HIP, or a Lackey or Dinero trace", name
        )
    if not start.startswith(BITCODE_MAGICS) and "\0" in decode(start):
        raise InputError(f"this is a binary file, not {'LLVM IR' if kind == 'ir' else 'an array spec'}", name)
    data = read_bytes(path) if given is None else given
    return read_ir(data, name) if kind == "ir" else TomlFile(decode(data), name)


def has_known_suffix(name: str) -> bool:
    return path_of(name).suffix.lower() in _KINDS


def check_readable(path: Path, name: str) -> None:
    _start_of(path, name)


def open_text(text: str, name: str) -> Opened:
    kind = _sniff(data := text.encode(errors="replace"))
    if kind not in ("ir", "spec"):
        raise InputError("this is neither LLVM IR nor an array spec", name)
    return read_ir(data, name) if kind == "ir" else TomlFile(decode(data), name)


def is_editable(name: str) -> bool:
    """Text that is no trace."""
    path = path_of(name)
    try:
        start = _start_of(path, name)
    except InputError:
        return False
    is_text = not start.startswith(BITCODE_MAGICS) and "\0" not in decode(start)
    return is_text and (_KINDS.get(path.suffix.lower()) or _sniff(start)) not in (None, "trace")


def _start_of(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_SNIFFED_BYTES)
    except OSError as error:
        raise describe_os_error(error, name) from None


def _spellings(program: Program, path: Path) -> set[str]:
    """How the debug info names the file."""
    functions = program.module.functions.values()
    files = {own.location.file for function in functions for own in function.instructions() if own.location}
    return {file for file in files if Path(file).absolute() == path.absolute()}


def _sniff(start: bytes) -> str | None:
    text = decode(start)
    if start.startswith(BITCODE_MAGICS) or re.search(
        r"^(define |target triple|source_filename|; ModuleID)", text, re.MULTILINE
    ):
        return "ir"
    if re.search(r"^\s*\[arrays[\].]", text, re.MULTILINE):
        return "spec"
    return "trace" if start.startswith(GZIP_MAGIC) or looks_like_trace(text) else None
