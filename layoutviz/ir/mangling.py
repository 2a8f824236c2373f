"""Reads the source's names out of the symbols that compilers make."""

from __future__ import annotations

import re


def demangled(symbol: str) -> str:
    """Returns the qualified name in a C++, Rust or Fortran symbol, without types and template arguments."""
    if fortran := re.fullmatch(r"_Q(?:M(\w+?))?(?:F\w*?)?P([a-z]\w*)", symbol):
        return "::".join(filter(None, fortran.groups()))
    if spelt_out := re.match(r"(?:[^(<]* )?([\w:~]+)(?:<.*>)?\(", symbol):  # as Compiler Explorer shows it
        return spelt_out[1]
    if symbol.startswith(("_ZTV", "_ZTT")) and not (class_ := demangled(f"_Z{symbol[4:]}")).startswith("_Z"):
        return f"{class_}::{'vtable' if symbol[3] == 'V' else 'vtables'}"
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


def library_name(symbol: str) -> str:
    """Returns what a programmer calls a library's function: `fscanf` for `__isoc99_fscanf`."""
    name = demangled(symbol)
    if re.match(r"_Zn[wa]", name):
        return "new"
    if name.startswith("_Z") or name in ("std", "std::__cxx11"):  # an operator, or a name that is abbreviated
        return "the C++ library"
    return re.sub(r"^__(?:isoc\d\d_(\w+)|(\w+)_chk|(getdelim))$", r"\1\2\3", name).replace("__cxx11::", "")


def without_symbols(text: str) -> str:
    """Returns a message with each mangled symbol in it replaced by its name."""
    return re.sub(r"(?<![\w.])_[ZRQ][A-Z\d][\w.$]*(?<!\.)", lambda symbol: demangled(symbol[0]), text)
