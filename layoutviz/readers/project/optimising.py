"""The second half of compiling: the optimiser, told to leave the chosen function whole."""

from __future__ import annotations

import re
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.ir.outline import Outline, Symbol
from layoutviz.llvm.linking import WAS_LOCAL, optimise
from layoutviz.readers.compiler import run_clang, without_old_constants
from layoutviz.readers.compiler_flags import parse_flags
from layoutviz.readers.compiler_runs import scratch_folder
from layoutviz.readers.project.cache import Compiled, cached
from layoutviz.readers.project.compilers import KEEP_LOOPS_WHOLE, compiler_identity, optimisation_level
from layoutviz.readers.project.front_end import FrontEnd
from layoutviz.readers.project.functions import defined_functions

# The linkages that let the optimiser drop a function or change its signature, and what takes their place.
_LASTING_LINKAGES = {
    "internal": "dso_local",
    "private": "dso_local",
    "linkonce": "weak",
    "linkonce_odr": "weak_odr",
    "available_externally": "weak_odr",
}
_GROUP = re.compile(r"^attributes #(\d+) = \{(.*)\}$", re.MULTILINE)
# A function's attributes follow its parameters and these words.
_AFTER_PARAMETERS = re.compile(r"(\)(?: (?:local_)?unnamed_addr)?(?: addrspace\(\d+\))?)(?: #(\d+))?(.*)")


def optimised(front: FrontEnd, keep: str | None = None) -> bytes:
    """Returns a unit's IR after the optimiser, through the cache.

    If the unit defines the function with the symbol `keep`, that is not inlined, dropped or specialised, and keeps its
    signature. It is optimised inside as usual. A `static` one becomes external under the same symbol, and `link` makes
    it local again; so name it only for its own unit, as `DefinedFunction.kept_in` does.
    """
    text = _with_local_library(front) if front.compiler == "rustc" else front.text
    if keep is not None:
        text = _with_kept(text, keep)
    if not front.compiler:
        return text.encode()
    identity = compiler_identity(Path(front.name), "c") if front.compiler == "clang" else None
    return cached(
        ["optimised", identity, KEEP_LOOPS_WHOLE, front.flags, text], lambda: _run_optimiser(front, text)
    ).text.encode()


def _run_optimiser(front: FrontEnd, text: str) -> Compiled:
    flags = parse_flags(front.flags)
    if front.compiler == "clang":
        with scratch_folder() as scratch:
            ir = run_clang(Path(front.name), "ir", flags, scratch, KEEP_LOOPS_WHOLE, text=text)
        return Compiled(without_old_constants(ir, Path(front.name)).decode(errors="replace"))
    try:
        return Compiled(optimise(text.encode(), optimisation_level(flags)))
    except InputError as error:
        raise InputError(f"what {front.compiler} made of it cannot be read: {error.cause}", front.name) from None


def _with_kept(text: str, name: str) -> str:
    symbol = Outline(text).symbols.get(name)
    if not (symbol and symbol.is_function and symbol.is_defined):
        return text
    groups = {int(number): attributes for number, attributes in _GROUP.findall(text)}
    end = _end_of_parameters(symbol.header)
    match = _AFTER_PARAMETERS.fullmatch(symbol.header[end:])
    assert match
    attributes = groups[int(match[2])] if match[2] else ""
    attributes = re.sub(r"(?<= )(alwaysinline|inlinehint|noinline) ", "", attributes) + " noinline"
    if symbol.is_local:
        attributes += f" {WAS_LOCAL}"
    number = max(groups, default=0) + 1
    header = f"{symbol.header[:end]}{match[1]} #{number}{match[3]}"
    if lasting := _LASTING_LINKAGES.get(symbol.linkage):
        header = header.replace(symbol.linkage, lasting, 1)
    return text.replace(symbol.header, header, 1) + f"\nattributes #{number} = {{ {attributes} }}\n"


def _end_of_parameters(header: str) -> int:
    """Returns where in a function's header the parenthesis stands that closes its parameters."""
    start, depth = header.index("@"), 0
    for match in re.finditer(r'"[^"]*"|[()]', header[start:]):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if match[0] == ")" and not depth:
            return start + match.start()
    raise InputError("invalid LLVM IR: a function's parameters do not end")


def _with_local_library(front: FrontEnd) -> str:
    """Makes the instances of Rust's generic library code local, so that the optimiser drops those that it inlines."""
    symbols = Outline(front.text).symbols
    library = [symbols[function.symbol] for function in defined_functions(front) if function.is_library]
    headers = {symbol.header: _local_header(symbol) for symbol in library}
    return re.sub(r"^define .*", lambda match: headers.get(match[0], match[0]), front.text, flags=re.MULTILINE)


def _local_header(symbol: Symbol) -> str:
    if symbol.linkage:
        return symbol.header
    return re.sub(r"^define (dso_local )?(hidden |protected )?", "define internal ", symbol.header)
