"""Tells what a file holds, by its extension or else by its first bytes."""

from __future__ import annotations

import re
from pathlib import Path

from layoutviz.files import decode
from layoutviz.llvm.binding import BITCODE_MAGICS
from layoutviz.readers.gpu_source import GPU_LANGUAGES
from layoutviz.readers.recorded import GZIP_MAGIC, looks_like_trace

SNIFFED_BYTES = 1 << 16
LANGUAGES = {".c": "c", ".i": "c", **GPU_LANGUAGES, **dict.fromkeys((".cpp", ".cc", ".cxx", ".c++", ".ii"), "c++")}
SOURCE_SUFFIXES = frozenset((
    *LANGUAGES, ".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".clh", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def",
    ".rs", ".f", ".f90", ".f95", ".f03", ".zig",
))  # fmt: skip
_KINDS = {".ll": "ir", ".bc": "ir", ".toml": "spec", **LANGUAGES}
_KINDS |= dict.fromkeys((".trace", ".lackey", ".din", ".xdin"), "trace")
_SIGNS_OF_LANGUAGES = {
    "hip": r"#\s*include\s*[<\"]hip/",
    "cuda": r"\b__global__\b",
    "cl": r"\b(__)?kernel\s+(void|__attribute__)",
    "c++": r"\w::\w|\btemplate\s*<|\b(namespace|class)\s+\w+\s*[{:;]|#\s*include\s*<\w+>"
    r"|extern\s+\"C\"|\w\s*&\s*\w+\s*\)\s*\{",
}


def kind_by_suffix(path: Path) -> str | None:
    """`ir`, `spec`, `trace`, or one of the values of `LANGUAGES`."""
    return "c++" if path.suffix == ".C" else _KINDS.get(path.suffix.lower())


def kind_by_content(start: bytes) -> str | None:
    text = decode(start[:SNIFFED_BYTES])
    if start.startswith(BITCODE_MAGICS) or re.search(
        r"^[ \t]*(define [^@\n]*@|target triple|source_filename|; ModuleID)", text, re.MULTILINE
    ):
        return "ir"
    if re.search(r"^[ \t]*\[arrays[\].]", text, re.MULTILINE):
        return "spec"
    if start.startswith(GZIP_MAGIC) or looks_like_trace(text):
        return "trace"
    code = re.sub(r"//.*|/\*(?s:.*?)(\*/|\Z)", "", text)
    if "\0" in text or not (re.search(r"\)\s*\{", code) and ";" in code):
        return None
    return next((language for language, sign in _SIGNS_OF_LANGUAGES.items() if re.search(sign, code)), "c")
