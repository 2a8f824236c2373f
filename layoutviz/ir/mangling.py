"""Reads the source's names out of the symbols that compilers make."""

from __future__ import annotations

import re


def demangled(symbol: str) -> str:
    """Returns the qualified name in a C++, Rust or Fortran symbol, without types and template arguments."""
    if fortran := re.fullmatch(r"_Q(?:M(\w+?))?(?:F\w*?)?P([a-z]\w*)", symbol):
        return "::".join(filter(None, fortran.groups()))
    if spelt_out := re.match(r"(?:[^(<]* )?([\w:~]+)(?:<.*>)?\(", symbol):  # as Compiler Explorer shows it
        return spelt_out[1]
    start = re.match(r"_Z(N[KRO]*)?L?(St)?|_R[A-Za-z]*?C(?:s\w*?_)?(?=\d)", symbol)
    if not start:
        return symbol
    parts = ["std"] if start[2] else []
    at = start.end()
    while length := re.compile(r"L?(\d+)").match(symbol, at):
        at = length.end() + int(length[1])
        parts.append(symbol[length.end() : at])
        if symbol.startswith("_Z") and not start[1]:
            break
    return "::".join(part for part in parts if not re.fullmatch(r"h[0-9a-f]{16}|_GLOBAL__N_1", part)) or symbol


def without_symbols(text: str) -> str:
    """Returns a message with each mangled symbol in it replaced by its name."""
    return re.sub(r"(?<![\w.])_[ZRQ][A-Z\d][\w.$]*(?<!\.)", lambda symbol: demangled(symbol[0]), text)
