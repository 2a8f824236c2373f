"""Tells what a file holds, by its suffix or else by its first bytes, and opens it in the right reader.

A file's kind is `ir`, `spec`, `trace`, `capture`, or one of the values of `LANGUAGES`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import TomlFile, decode, describe_os_error, is_utf16, read_bytes
from layoutviz.llvm.binding import BITCODE_MAGICS
from layoutviz.readers.capture_file import CAPTURE_MAGIC, CAPTURE_SUFFIX, read_capture
from layoutviz.readers.compiler import compile_to_ir
from layoutviz.readers.examples import EXAMPLE_PREFIX, find_example
from layoutviz.readers.languages import LANGUAGES, language_by_suffix
from layoutviz.readers.llvm_ir import read_ir
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import GZIP_MAGIC, Recording, looks_like_trace
from layoutviz.targets.model import Target

SNIFFED_BYTES = 1 << 16
SOURCE_SUFFIXES = frozenset((
    *LANGUAGES, ".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".clh", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def",
    ".zig",
))  # fmt: skip
_KINDS = {
    ".toml": "spec",
    CAPTURE_SUFFIX: "capture",
    **dict.fromkeys((".trace", ".lackey", ".din", ".xdin"), "trace"),
}
_SIGN_OF_IR = r"^[ \t]*(define [^@\n]*@|target triple|source_filename|; ModuleID)"
_SIGNS_OF_LANGUAGES = {
    "hip": r"#\s*include\s*[<\"]hip/",
    "cuda": r"\b__global__\b",
    "cl": r"\b(__)?kernel\s+(void|__attribute__)",
    "c++": r"\w::\w|\btemplate\s*<|\b(namespace|class)\s+\w+\s*[{:;]|#\s*include\s*<\w+>"
    r"|extern\s+\"C\"|\w\s*&\s*\w+\s*\)\s*\{",
}

# A spec stays a file until its parameters and the target are known.
Opened = Program | TomlFile | Recording


def kind_by_suffix(path: Path) -> str | None:
    """Returns the kind of file that has this suffix, or None for an unknown suffix."""
    return language_by_suffix(path) or _KINDS.get(path.suffix.lower())


def kind_by_content(start: bytes) -> str | None:
    """Returns the kind of file that begins with these bytes, or None if it is like none."""
    if start.startswith(CAPTURE_MAGIC):
        return "capture"
    text = decode(start[:SNIFFED_BYTES])
    if start.startswith(BITCODE_MAGICS) or re.search(_SIGN_OF_IR, text, re.MULTILINE):
        return "ir"
    if re.search(r"^[ \t]*\[arrays[\].]", text, re.MULTILINE):
        return "spec"
    if start.startswith(GZIP_MAGIC) or looks_like_trace(text):
        return "trace"
    code = re.sub(r"//.*|/\*(?s:.*?)(\*/|\Z)", "", text)
    if "\0" in text or not (re.search(r"\)\s*\{", code) and ";" in code):
        return None
    return next((language for language, sign in _SIGNS_OF_LANGUAGES.items() if re.search(sign, code)), "c")


def path_of(name: str) -> Path:
    """Returns the path of an input, which may be named `example:NAME`."""
    return find_example(name).path if name.startswith(EXAMPLE_PREFIX) else Path(name)


def kind_of(name: str, text: str | None = None) -> str | None:
    """Returns an input's kind, or None if that is unknown or the file cannot be read."""
    path = path_of(name)
    try:
        return kind_by_suffix(path) or kind_by_content(_start_of(path, name, text))
    except InputError:
        return None


def open_file(name: str, text: str | None = None) -> Opened:
    """Reads an input that needs no compiler. `text` stands in for what is on the disk."""
    kind, path = checked_kind(name, text), path_of(name)
    if kind == "trace":
        return Recording(name, path)
    data = read_bytes(path) if text is None else text.encode(errors="replace")
    if kind == "capture":
        return read_capture(data, name)
    return read_ir(data, name) if kind == "ir" else TomlFile(decode(data), name)


def checked_kind(name: str, text: str | None = None) -> str:
    """Returns an input's kind, or raises `InputError` if it is unknown or the file cannot be of that kind."""
    start, kind = _start_of(path_of(name), name, text), kind_of(name, text)
    if len(start) < SNIFFED_BYTES and not decode(start).strip():
        raise InputError("the file is empty", name)
    if kind is None:
        raise InputError(
            "this is not LLVM IR, an array spec, C, C++, OpenCL C, CUDA, HIP, or a Lackey or Dinero trace", name
        )
    if (
        kind not in ("trace", "capture")
        and _is_binary(start)
        and not (kind == "ir" and start.startswith(BITCODE_MAGICS))
    ):
        wanted = {"ir": "LLVM IR", "spec": "an array spec"}.get(kind, "source code")
        raise InputError(f"this is a binary file, not {wanted}", name)
    return kind


def compile_source(
    name: str,
    compiler_flags: Sequence[str],
    target: Target | None,
    text: str | None,
    drafts: Mapping[Path, bytes] | None = None,
) -> bytes:
    """Returns the IR of one file in a language of clang's. GPU code is compiled for `target`."""
    language = checked_kind(name, text)
    return compile_to_ir(path_of(name), compiler_flags, target, text_for_clang(name, text), language, drafts)


def text_for_clang(name: str, text: str | None) -> str | None:
    """Returns what to compile in the file's place: `text`, or the decoded file if clang cannot read its encoding."""
    if text is None and is_utf16(data := read_bytes(path_of(name))):
        return decode(data)
    return text


def read_compiled(ir: bytes, name: str, text: str | None) -> Program:
    """Returns the program in what `compile_source` gave."""
    program = read_ir(ir, name, is_the_file=False)
    return with_draft(replace(program, clang_ir=ir.decode(errors="replace")), text)


def with_draft(program: Program, text: str | None) -> Program:
    """Has the program show `text`, if that was compiled in place of its file."""
    if text is None:
        return program
    names = _names_in_debug_info(program, path_of(program.name))
    return replace(program, sources={**program.sources, **dict.fromkeys(names, text)})


def has_known_suffix(name: str) -> bool:
    return kind_by_suffix(path_of(name)) is not None


def check_readable(path: Path, name: str) -> None:
    """Raises `InputError` unless the file can be read."""
    _start_of(path, name)


def open_text(text: str, name: str) -> Opened:
    """Reads LLVM IR or an array spec that is in no file."""
    data = text.encode(errors="replace")
    kind = kind_by_content(data)
    if kind not in ("ir", "spec"):
        raise InputError("this is neither LLVM IR nor an array spec", name)
    return read_ir(data, name) if kind == "ir" else TomlFile(decode(data), name)


def is_editable(name: str) -> bool:
    """Tells whether the input is text that the window can edit, which a trace or a capture is not."""
    try:
        return kind_of(name) not in (None, "trace", "capture") and not _is_binary(_start_of(path_of(name), name))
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


def _names_in_debug_info(program: Program, path: Path) -> set[str]:
    """Returns each spelling of `path` that occurs in the program's source locations."""
    functions = program.module.functions.values()
    files = {
        instruction.location.file
        for function in functions
        for instruction in function.instructions()
        if instruction.location
    }
    return {file for file in files if Path(file).absolute() == path.absolute()}
