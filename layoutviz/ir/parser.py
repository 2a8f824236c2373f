"""Parses a module in the form that LLVM 22, or our own printer, prints.

Other dialects go through `layoutviz.llvm.normalise` first, which also reports users' syntax errors.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import NAME, unquote
from layoutviz.ir.parse_body import parse_body
from layoutviz.ir.scanner import Scanner
from layoutviz.ir.values import Argument

_TYPE_DEFINITION = re.compile(rf"^%({NAME}) = type (.*)", re.MULTILINE)


def parse_module(text: str) -> Module:
    return _ModuleParser(text).parse()


class _ModuleParser:
    def __init__(self, text: str) -> None:
        self.text, self.module = text, Module()
        self.type_bodies = {unquote(name): body for name, body in _TYPE_DEFINITION.findall(text)}
        self.types: dict[str, t.Type] = {}

    def named_type(self, name: str) -> t.Type:
        if name not in self.types:
            if self.type_bodies[name] == "opaque":
                self.types[name] = t.OpaqueType(str(t.StructType((), name=name)))
            else:
                body = Scanner(self.type_bodies[name], self.named_type).type()
                self.types[name] = replace(body, name=name) if isinstance(body, t.StructType) else body
        return self.types[name]

    def parse(self) -> Module:
        module = self.module
        module.types = {name: self.named_type(name) for name in self.type_bodies}
        lines = (line for line in self.text.split("\n") if line and line[0] not in ";%")
        for line in lines:
            key, _, value = line.partition(" = ")
            if line[0] == "!":
                module.metadata[key] = value
            elif line[0] == "@":
                self._global(line)
            elif line.startswith(("define ", "declare ")):
                self._function(line, lines)
            elif key.startswith("attributes "):
                module.attribute_groups[key.split()[1]] = value[1:-1].strip()
            elif key == "target datalayout":
                module.data_layout = DataLayout(value.strip('"'))
            elif key == "target triple":
                module.triple = value.strip('"')
            elif key == "source_filename":
                module.source_filename = value
            else:
                module.other_lines.append(line)
        return module

    def _global(self, line: str) -> None:
        scanner = Scanner(line, self.named_type)
        name = unquote(scanner.take()[1:])
        scanner.expect("=")
        prefix = " ".join(scanner.words_before(lambda: scanner.token in ("global", "constant", "alias", "ifunc")))
        kind = scanner.take()
        if kind in ("alias", "ifunc"):
            if kind == "alias" and (target := re.search(rf", ptr @({NAME})$", line)):
                self.module.aliases[name] = unquote(target[1])
            self.module.other_lines.append(line)
            return
        type_ = scanner.type()
        initialiser = scanner.constant(type_) if scanner.token and scanner.at_value() else None
        suffix = line[scanner.start :] if scanner.token in ("", ",") else " " + line[scanner.start :]
        self.module.globals[name] = GlobalVariable(name, type_, initialiser, kind == "constant", prefix, suffix)

    def _function(self, header: str, lines: Iterator[str]) -> None:
        scanner = Scanner(header.removesuffix(" {"), self.named_type)
        defined = scanner.take() == "define"
        prefix = " ".join(scanner.words_before(scanner.at_type))
        return_type = scanner.type()
        function = Function(unquote(scanner.take()[1:]), return_type, prefix=prefix)
        scanner.expect("(")
        while not scanner.accept(")"):
            if scanner.accept("..."):
                function.variadic = True
                continue
            type_ = scanner.type()
            attributes = scanner.words_before(lambda: scanner.token in (",", ")") or scanner.token[:1] == "%")
            name = unquote(scanner.take()[1:]) if scanner.token[0] == "%" else ""
            function.arguments.append(Argument(type_, name, " ".join(attributes)))
            scanner.accept(",")
        function.suffix = scanner.text[scanner.start :]
        self.module.functions[function.name] = function
        if defined:
            parse_body(function, list(iter(lines.__next__, "}")), self.named_type, self.type_bodies)
