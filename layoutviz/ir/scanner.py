"""Reads types and constants out of one line of IR, as LLVM prints it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir import values as v
from layoutviz.ir.instructions import BINARY_OPERATIONS, CASTS
from layoutviz.ir.names import NAME, unescape, unquote

Item = TypeVar("Item")

_TOKEN = re.compile(rf' *(c?"[^"]*"|[%@!#]{NAME}|[-+\w$.]+|.?)')
_TYPE_WORDS: dict[str, t.Type] = {
    **{name: t.FloatType(name) for name in t.FLOAT_BITS},
    **{name: t.OpaqueType(name) for name in ("void", "label", "metadata", "token", "x86_amx")},
    **{f"i{bits}": t.IntType(bits) for bits in (1, 8, 16, 32, 64)},
}
_CONSTANT_WORDS = frozenset(("null", "zeroinitializer", "undef", "poison", "none"))
_OTHER_CONSTANTS = frozenset(("blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth", "asm"))
_EXPRESSIONS = CASTS | BINARY_OPERATIONS | {"getelementptr"}
_VALUE_WORDS = frozenset((
    *_CONSTANT_WORDS, *_OTHER_CONSTANTS, *_EXPRESSIONS,
    "true", "false", "splat", "extractelement", "insertelement", "shufflevector",
))  # fmt: skip
_OPENERS, _CLOSERS = frozenset("([{<"), frozenset(")]}>")


class Scanner:
    """Reads one line, token by token. `token` is the next one, or "" at the end; `start` is where it begins."""

    def __init__(self, text: str, named_type: Callable[[str], t.Type]) -> None:
        self.text, self.named_type = text, named_type
        self.token = ""
        self.start = self._end = 0
        self.take()

    def take(self) -> str:
        """Returns the next token, and moves past it."""
        taken, match = self.token, _TOKEN.match(self.text, self._end)
        assert match
        self.token = match[1]
        self.start, self._end = match.span(1)
        return taken

    def accept(self, token: str) -> bool:
        """Moves past the next token if it is `token`, and tells whether it was."""
        if self.token != token:
            return False
        self.take()
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"'{token}'")

    def error(self, wanted: str) -> InputError:
        return InputError(f"cannot read this IR: expected {wanted} at '{self.token}' in: {self.text.strip()[:200]}")

    def since(self, start: int) -> str:
        """Returns the text that has been read from the offset `start` on."""
        return self.text[start : self.start].rstrip()

    def skip_item(self) -> None:
        """Skips one token, or one bracketed group."""
        depth = 0
        while True:
            if not self.token:
                raise self.error("more")
            token = self.take()
            depth += (token in _OPENERS) - (token in _CLOSERS)
            if depth <= 0:
                return

    def listed(self, item: Callable[[], Item], closer: str) -> tuple[Item, ...]:
        """Reads items that commas separate, up to and including `closer`."""
        items = []
        while not self.accept(closer):
            items.append(item())
            self.accept(",")
        return tuple(items)

    def at_type(self) -> bool:
        token = self.token
        if token in _TYPE_WORDS or token in ("ptr", "[", "<", "{", "target"):
            return True
        return token[:1] == "%" or (token[:1] == "i" and token[1:].isdigit())

    def at_value(self) -> bool:
        token = self.token
        return token in _VALUE_WORDS or token[:1] in "%@-0123456789[{<" or token.startswith('c"')

    def words_before(self, reached: Callable[[], bool]) -> tuple[str, ...]:
        """Reads flags and attributes, each with its arguments, up to where `reached()` holds."""
        words = []
        while not reached():
            start = self.start
            word = self.take()
            if self.token == "(" and self.text[self.start - 1] != " ":
                self.skip_item()
            elif word in ("align", "cc"):
                self.take()
            elif not word:
                raise self.error("more")
            words.append(self.since(start))
        return tuple(words)

    def type(self) -> t.Type:
        start, token = self.start, self.take()
        if token in _TYPE_WORDS:
            return _TYPE_WORDS[token]
        if token == "ptr":
            return t.PointerType(self.address_space()) if self.token == "addrspace" else t.PTR
        if token[:1] == "%":
            return self.named_type(unquote(token[1:]))
        if token == "{":
            return t.StructType(self.listed(self.type, "}"))
        if token == "<" and self.accept("{"):
            packed = t.StructType(self.listed(self.type, "}"), packed=True)
            self.expect(">")
            return packed
        if token in ("[", "<"):
            scalable = self.accept("vscale") and self.accept("x")
            count = int(self.take())
            self.expect("x")
            element = self.type()
            self.take()
            return t.ArrayType(count, element) if token == "[" else t.VectorType(count, element, scalable)
        if token == "target":
            self.skip_item()
            return t.OpaqueType(self.since(start))
        if token[:1] == "i" and token[1:].isdigit():
            return t.IntType(int(token[1:]))
        raise self.error("a type")

    def address_space(self) -> int:
        self.expect("addrspace")
        self.expect("(")
        space = int(self.take())
        self.expect(")")
        return space

    def typed_constant(self) -> v.Constant:
        return self.constant(self.type())

    def constant(self, type_: t.Type) -> v.Constant:
        start, token = self.start, self.take()
        if token[:1] == "@":
            return v.GlobalRef(type_, unquote(token[1:]))
        if token in _CONSTANT_WORDS:
            return v.ConstantWord(type_, token)
        if isinstance(type_, t.IntType) and (token in ("true", "false") or token[:1] in "-0123456789"):
            return v.ConstantInt(type_, int(token == "true") if token.isalpha() else int(token))
        if isinstance(type_, t.FloatType) and token[:1] in "-0123456789":
            return v.ConstantFloat(type_, token)
        if token.startswith('c"'):
            return v.ConstantBytes(type_, unescape(token[2:-1]))
        if token in ("[", "{", "<"):
            return self._aggregate(type_, token)
        if token == "splat":
            self.expect("(")
            return v.ConstantSplat(type_, self.listed(self.typed_constant, ")")[0])
        if token in _EXPRESSIONS:
            return self._expression(type_, token)
        if token == "asm":
            self.words_before(lambda: self.token == ",")
            self.take()
        self.skip_item()
        return v.ConstantText(type_, self.since(start))

    def _aggregate(self, type_: t.Type, opener: str) -> v.Constant:
        packed = opener == "<" and isinstance(type_, t.StructType) and self.accept("{")
        elements = self.listed(self.typed_constant, "}" if packed else {"[": "]", "{": "}", "<": ">"}[opener])
        if packed:
            self.expect(">")
        return v.ConstantAggregate(type_, elements)

    def _expression(self, type_: t.Type, opcode: str) -> v.Constant:
        flags = self.words_before(lambda: self.token == "(")
        self.take()
        source = None
        if opcode == "getelementptr":
            source = self.type()
            self.expect(",")
        operands = [self.typed_constant()]
        while self.accept(","):
            operands.append(self.typed_constant())
        if self.accept("to"):
            self.type()
        self.expect(")")
        return v.ConstantExpr(type_, opcode, tuple(operands), flags, source)
