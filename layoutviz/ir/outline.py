"""Finds the functions, variables and metadata in the text of a module, without parsing their insides.

That is a hundred times quicker than `parse_module`, and works on what any release of LLVM prints.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from layoutviz.ir.names import NAME, unquote

_SYMBOL = re.compile(rf"\n(?:(define|declare) ([^@\n]*)@({NAME})\(|@({NAME}) = ((?:[a-z_]+ )*))")
MENTION = re.compile(rf'"[^"\n]*"|@({NAME})')  # a symbol, or else a string, in which an @ means nothing
_NODE = re.compile(r"\n(![-\w.]+) = (.*)")
_LINKAGES = frozenset((
    "private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "common",
    "appending", "extern_weak", "external",
))  # fmt: skip


@dataclass(frozen=True)
class Symbol:
    """A function, a global variable or an alias, with its text."""

    name: str
    text: str
    linkage: str  # "" for an ordinary definition that other modules see
    is_function: bool

    @property
    def is_defined(self) -> bool:
        return self.linkage not in ("external", "extern_weak")

    @property
    def is_local(self) -> bool:
        """Whether no other module can name it."""
        return self.linkage in ("private", "internal")

    @property
    def header(self) -> str:
        return self.text.partition("\n")[0]

    @cached_property
    def mentions(self) -> list[str]:
        """The names of the symbols that its text refers to, each once."""
        return [unquote(name) for name in dict.fromkeys(MENTION.findall(self.text)) if name]


class Outline:
    """The symbols of one module by name, in the order of the text."""

    def __init__(self, text: str) -> None:
        self.text = text = f"\n{text}\n"
        self.symbols: dict[str, Symbol] = {}
        position = 0
        while match := _SYMBOL.search(text, position):
            keyword, name = match[1], unquote(match[3] or match[4])
            position = text.index("\n}", match.end()) + 2 if keyword == "define" else text.index("\n", match.end())
            first_word = (match[2] or match[5] or "").partition(" ")[0]
            linkage = first_word if first_word in _LINKAGES else ""
            if keyword == "declare":
                linkage = "external"
            self.symbols[name] = Symbol(name, text[match.start() + 1 : position], linkage, bool(keyword))

    @cached_property
    def metadata(self) -> dict[str, str]:
        """The text of each node, by its key, such as `!12` or `!llvm.ident`."""
        return dict(_NODE.findall(self.text))

    def reached_from(self, roots: Iterable[str]) -> set[str]:
        """Returns the names of those `roots` that the module has, and of all that they refer to in turn."""
        reached: set[str] = set()
        pending = list(roots)
        while pending:
            name = pending.pop()
            if name not in reached and name in self.symbols:
                reached.add(name)
                pending += self.symbols[name].mentions
        return reached
