"""Mends what Compiler Explorer's filters do to IR. Every line keeps its number."""

from __future__ import annotations

import re

from layoutviz.ir.names import NAME
from layoutviz.llvm.binding import data_layout_of

_STRING = r'"[^"\n]*"'
_METADATA_LINE = re.compile(
    r"^(![-\w.]+ = |[ \t]*#dbg_|[ \t]*(tail )?call void @llvm\.(dbg\.|experimental\.noalias\.scope\.decl)).*",
    re.MULTILINE,
)
_ATTACHMENT = re.compile(rf"({_STRING})|,? ![-\w.]+ !\d+")
_TRIPLES = {
    r"\bamdgpu_kernel\b": "amdgcn-amd-amdhsa",
    r"\bptx_kernel\b|@llvm\.nvvm\.": "nvptx64-nvidia-cuda",
    r"\bspir_kernel\b": "spir64-unknown-unknown",
}
_USUAL_TRIPLE = "x86_64-unknown-linux-gnu"


def missing_layout(text: str) -> tuple[str, tuple[str, ...]]:
    """What to put in front of the first line, and a note. LLVM's own default would align an i64 to 4 bytes."""
    if re.search(r"^[ \t]*target[ \t]+(datalayout|triple)", text, re.MULTILINE):
        return "", ()
    gpu = next((triple for sign, triple in _TRIPLES.items() if re.search(sign, text)), None)
    stated = f'target datalayout = "{data_layout_of(gpu or _USUAL_TRIPLE)}" ' + f'target triple = "{gpu}" ' * bool(gpu)
    return stated, (f"The IR names no target, so its types are laid out as for {gpu or _USUAL_TRIPLE}.",)


def mended(text: str) -> str:
    return _with_declarations(_with_quoted_names(_without_dangling_metadata(text)))


def _without_dangling_metadata(text: str) -> str:
    """All of it goes, since a part would not verify. Without it, more accesses may alias."""
    used = set(re.findall(r"!\d+\b", re.sub(rf"{_STRING}|;.*", "", text)))
    if used <= set(re.findall(r"^(!\d+) = ", text, re.MULTILINE)):
        return text
    return _ATTACHMENT.sub(lambda found: found[1] or "", _METADATA_LINE.sub("", text))


def _demangled_function(rest: str) -> str | None:
    """From `f(int) const(i32 %0) #0 {`, all before the second list of parameters."""
    depth = 0
    for found in re.finditer(r"[()]", rest):
        depth += 1 if found[0] == "(" else -1
        if not depth and (end := re.match(r"( const| &&?| \[clone [^\]]*\]| \([.\w]+\))*\(", rest[found.end() :])):
            return rest[: found.end() + end.end() - 1]
    return None


def _with_quoted_names(text: str) -> str:
    headers = re.findall(r'^(?:define|declare) [^@\n]*@([^"\n].*)', text, re.MULTILINE)
    variables = re.findall(r'^@([^"\n].*?) = ', text, re.MULTILINE)
    names = {
        *filter(None, map(_demangled_function, headers)),
        *(own for own in variables if not re.fullmatch(NAME, own)),
    }
    if not names:
        return text
    text = re.sub(r"^\$.* = comdat \w+$| comdat(\(\$.*?\)(?=[ ,]|$))?(?=[ ,]|$)", "", text, flags=re.MULTILINE)
    text = re.sub(r",(?=,|$)", "", text, flags=re.MULTILINE)
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"@({known})(?![\w.])", r'@"\1"', text)


def _with_declarations(text: str) -> str:
    """Only where all are gone; otherwise a missing one is a mistake."""
    if re.search(r"^declare ", text, re.MULTILINE):
        return text
    called = re.findall(rf"^[^;\n]*\b(?:call|invoke) [^@\n]*@({NAME})\(", text, re.MULTILINE)
    defined = set(re.findall(rf"^define [^@\n]*@({NAME})\(", text, re.MULTILINE))
    missing = (name for name in dict.fromkeys(called) if name not in defined and not name.startswith("llvm."))
    return text + "".join(f"\ndeclare void @{name}(...)" for name in missing)
