"""Tells what each name in the user's code stands for, across all the files of the program."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

from layoutviz.readers.headers import headers_of
from layoutviz.readers.project.units import Unit, source_text
from layoutviz.study.patches.c_code.declarations import (
    STRUCTS,
    Declared,
    Layer,
    callee_of,
    cast_parts,
    declared_by,
    read,
    unqualified,
)
from layoutviz.study.patches.c_code.expansion import Expansion, Position, Syntax
from layoutviz.study.patches.c_code.threads import ThreadStart, start_that_names
from layoutviz.study.patches.draft import C_FAMILY, Draft
from layoutviz.study.patches.patch import NoPatch

_MOST_UNITS = 12
_BLOCKS = ("compound_statement", "for_statement", "for_range_loop", "if_statement", "while_statement")
_DEEPEST_TYPE = 16


@dataclass(eq=False)
class Symbol:
    """A variable, a member, a function or a typedef, with all its declarations."""

    name: str
    kind: Literal["local", "parameter", "global", "member"]
    declarations: list[Declared] = field(default_factory=list)
    scope: Syntax | None = None  # where a local name is known, or the body of a member's struct

    @property
    def declared(self) -> Declared:
        """Its definition, if that is in sight."""
        return min(
            self.declarations, key=lambda each: (each.statement.type != "function_definition", each.has("extern"))
        )

    @property
    def is_typedef(self) -> bool:
        return self.declared.statement.type in ("type_definition", "type_descriptor")

    @property
    def is_private(self) -> bool:
        """Whether only its own source file can name it."""
        namespace = self.declared.statement.enclosing("namespace_definition")
        is_static = self.kind == "global" and any(each.has("static") for each in self.declarations)
        return is_static or self.kind in ("local", "parameter") or bool(namespace and not namespace.get("name"))


@dataclass(frozen=True)
class FullType:
    """A type with its typedefs and containers resolved."""

    layers: tuple[Layer, ...]  # without references
    base: Syntax
    typedefs: tuple[Symbol, ...] = ()  # those that added layers


class Names:
    """The program's source. A file is read when a name that it mentions is first asked about."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._units = [unit for unit in draft.units if unit.language in C_FAMILY]
        self._read: dict[Unit, Expansion] = {}
        self._symbols: dict[Hashable, Symbol] = {}
        self._declarations_in = cache(self._find_declarations)
        self._words = cache(lambda unit: set(re.findall(r"\w+", source_text(unit))))
        self._headers = cache(
            lambda unit: [header.path for header in headers_of(str(unit.path), unit.text, unit.flags)]
        )

    # Files

    @property
    def expansions(self) -> list[Expansion]:
        return list(self._read.values())

    def occurrences(self, name: str) -> list[Syntax]:
        """Returns each identifier of that spelling, in any file."""
        for unit in self._units:
            if unit not in self._read and (name in self._words(unit) or self._has_in_new_header(unit, name)):
                if len(self._read) >= _MOST_UNITS:
                    raise NoPatch(f"the change would reach more than {_MOST_UNITS} source files")
                self._read[unit] = Expansion(unit, self.draft.evaluation.target)
        return [node for code in self.expansions for node in code.names.get(name, ())]

    def _has_in_new_header(self, unit: Unit, name: str) -> bool:
        """Tells whether a header of the unit has the name in a macro, or has it and has not been read yet."""
        known = {path for other in self._read for path in self._headers(other)}
        for path in self._headers(unit):
            header = Unit(path, "c")
            if name in self._words(header):
                macros = re.findall(rf"#\s*define\s+(\w+)(?:\\\n|.)*\b{name}\b", source_text(header))
                if path not in known or not self._words(unit).isdisjoint(macros):
                    return True
        return False

    @cached_property
    def is_whole_program(self) -> bool:
        """Whether a `main` is among the files, so that they are all the program's own."""
        has_main = re.compile(r"\bmain\s*\(")
        if len(self._units) > 1:
            return any(has_main.search(source_text(unit)) for unit in self._units)
        return any(declared_by(name) for name in self.occurrences("main"))

    def kernel(self) -> Syntax:
        """Returns the definition of the function that was studied."""
        evaluation = self.draft.evaluation
        assert evaluation.binding
        function = evaluation.before.trace.kernel.function
        places = [each.location for each in function.instructions() if each.location]
        for file in dict.fromkeys(place.file for place in places[:1]):
            self.draft.file(file)  # it refuses other languages
        name = re.sub(r"[<(].*", "", evaluation.binding.chosen.name).rpartition("::")[2]
        declarations = filter(None, map(declared_by, self.occurrences(name)))
        definitions = [each.statement for each in declarations if each.statement.type == "function_definition"]
        lines = {(os.path.realpath(place.file), place.line) for place in set(places)}
        for definition in definitions:
            tokens = definition.code.tokens[definition.first : definition.last + 1]
            if any(token.used_at[:2] in lines for token in tokens):
                return definition
        raise NoPatch(f"the source of {name} is not among the files")

    # From names to symbols

    def _find_declarations(self, code: Expansion, name: str) -> list[Symbol]:
        found = []
        for declared in filter(None, map(declared_by, code.names.get(name, ()))):
            key, symbol = self._new_symbol(name, declared)
            symbol = self._symbols.setdefault(key, symbol)
            symbol.declarations.append(declared)
            found.append(symbol)
        return found

    def _new_symbol(self, name: str, declared: Declared) -> tuple[Hashable, Symbol]:
        """Returns a symbol for the declaration, and a key that all declarations of the same thing share."""
        statement = declared.statement
        if declared.is_parameter:
            function = statement.enclosing(
                "function_definition", "declaration", "field_declaration", "lambda_expression"
            )
            return declared.name, Symbol(name, "parameter", scope=function or statement)
        if statement.type == "field_declaration" and not declared.is_function and statement.parent:
            return (_position(statement.parent), name), Symbol(name, "member", scope=statement.parent)
        block = statement if statement.type == "for_range_loop" else statement.enclosing(*_BLOCKS)
        if block and not declared.has("extern") and not declared.is_function:
            return declared.name, Symbol(name, "local", scope=block)
        same = filter(None, map(declared_by, statement.code.names[name]))
        is_static = any(each.has("static") and each.statement.parent is statement.code.root for each in same)
        return (name, statement.code if is_static else None), Symbol(name, "global")

    def symbols_called(self, name: str) -> list[Symbol]:
        codes = dict.fromkeys(node.code for node in self.occurrences(name))
        return list(dict.fromkeys(symbol for code in codes for symbol in self._declarations_in(code, name)))

    def symbol_of(self, node: Syntax) -> Symbol | None:
        """Returns what an identifier or a member access stands for. None: a library's name, or one not understood."""
        node = unqualified(node)
        if node.type == "field_expression":
            node = node["field"]
        if not node.type.endswith("identifier"):
            return None
        candidates = self._declarations_in(node.code, node.text)
        for symbol in candidates:
            if any(each.name is node for each in symbol.declarations):
                return symbol
        members = [symbol for symbol in candidates if symbol.kind == "member"]
        if node.role == "field" and node.parent:
            return self._member(members, self.struct_of(node.parent["argument"]))
        is_qualified = bool(node.parent and node.parent.type == "qualified_identifier")
        if node.type != "field_identifier" and not is_qualified:
            visible = [
                symbol
                for symbol in candidates
                if symbol.kind != "member" and symbol.scope and symbol.scope.holds(node)
                if symbol.declared.where.first < node.first
            ]
            if visible:
                return max(visible, key=lambda symbol: symbol.declared.where.first)
        in_class = self._member(members, self._class_around(node)) if members else None
        return in_class or next((symbol for symbol in candidates if symbol.kind == "global"), None)

    @staticmethod
    def _member(members: list[Symbol], struct: Syntax | None) -> Symbol | None:
        wanted = struct and _position(struct["body"])
        return next((each for each in members if each.scope and _position(each.scope) == wanted), None)

    def _class_around(self, node: Syntax) -> Syntax | None:
        if struct := node.enclosing(*STRUCTS):
            return struct
        function = node.enclosing("function_definition")
        name = read(function, function.get("declarator")).name if function else None
        scope = name.parent.get("scope") if name and name.parent else None
        return self.struct_named(scope.get("name") or scope) if scope else None

    def uses(self, symbol: Symbol) -> Iterator[Syntax]:
        """Yields each expression that names the symbol: `a`, `space::a` or `p->a`."""
        if symbol.kind in ("local", "parameter"):
            occurrences = symbol.declared.statement.code.names[symbol.name]
        else:
            occurrences = self.occurrences(symbol.name)
            self.symbols_called(symbol.name)  # so that its declarations are complete
        for node in occurrences:
            if node.parent is None or declared_by(node):
                continue
            found = self.symbol_of(node)
            is_access = node.role == "field" and node.parent.type == "field_expression"
            is_doubtful = found is None and (is_access or node.type != "type_identifier") and symbol.kind == "member"
            if is_doubtful and len(self.symbols_called(symbol.name)) > 1:
                raise NoPatch(f"it is not clear which {symbol.name} is meant at {node.place}")
            if found is symbol or is_doubtful:
                if node.enclosing("ERROR"):
                    raise NoPatch(f"the code at {node.place}, which uses {symbol.name}, was not understood")
                use = node.parent if is_access else node
                while use.parent and use.parent.type == "qualified_identifier":
                    use = use.parent
                yield use

    # Functions

    def function_called(self, call: Syntax) -> Symbol | None:
        function = unqualified(call["function"].bare())
        if function.type == "field_expression":
            methods = [each for each in self.symbols_called(callee_of(call)) if each.declared.is_function]
            return methods[0] if methods else None
        symbol = self.symbol_of(function.get("name") or function)
        if symbol and symbol.kind == "global":
            self.symbols_called(symbol.name)  # its definition may be in another file
        return symbol if symbol and symbol.declared.is_function else None

    def definition_of(self, function: Symbol | None) -> Declared | None:
        """Returns the one definition of a function. None: there is none in sight, or it is overloaded."""
        bodies = [each for each in function.declarations if each.statement.get("body")] if function else []
        return bodies[0] if len({_position(each.statement) for each in bodies}) == 1 else None

    def function_around(self, node: Syntax) -> Symbol | None:
        definition = node.enclosing("function_definition", "lambda_expression")
        name = read(definition, definition.get("declarator")).name if definition else None
        return self.symbol_of(name) if name else None

    def thread_starts_of(self, function: Symbol) -> list[ThreadStart]:
        named = (name for name in self.occurrences(function.name) if self.symbol_of(name) is function)
        return list(filter(None, map(start_that_names, named)))

    def calls_of(self, function: Symbol, *, allows_threads: bool = False) -> list[Syntax] | None:
        """Returns the calls of a function, or None if its address is taken, unless that is for threads and allowed."""
        calls = []
        for name in self.occurrences(function.name):
            node = name
            while node.parent and node.parent.type in ("qualified_identifier", "template_function", "field_expression"):
                node = node.parent
            node = node.dressed()
            if node.role == "function" and node.parent:
                if self.function_called(node.parent) is function:
                    calls.append(node.parent)
            elif allows_threads and start_that_names(name):
                continue
            elif not declared_by(name) and name.role != "field" and self.symbol_of(name) is function:
                return None
        return calls

    # Types

    def full_type(self, declared: Declared) -> FullType:
        layers, base, typedefs = list(declared.layers), declared.base, []
        for _ in range(_DEEPEST_TYPE):
            inner, plain = None, unqualified(base)
            symbol = self.symbol_of(plain) if plain.type == "type_identifier" else None
            arguments = plain["arguments"].parts
            if symbol and symbol.is_typedef and symbol.declared.base is not base:
                inner = next(each for each in symbol.declarations if each.statement.code is base.code)
                typedefs.append((symbol, len(layers)))
            elif plain.type == "template_type" and plain["name"].text in ("vector", "array") and arguments:
                is_array = plain["name"].text == "array"
                layers.append(Layer("array", plain, arguments[-1]) if is_array else Layer("vector", plain))
                inner = read(arguments[0], arguments[0].get("declarator"))
            if inner is None:
                break
            layers += inner.layers
            base = inner.base
        shaping = tuple(symbol for symbol, earlier in typedefs if len(layers) > earlier)
        return FullType(tuple(layer for layer in layers if layer.kind != "reference"), base, shaping)

    def struct_named(self, type_: Syntax) -> Syntax | None:
        """Returns the definition of the struct that a base type names."""
        type_ = unqualified(type_)
        if type_.type in STRUCTS and type_.get("body"):
            return type_
        for name in type_.code.names.get((type_.get("name") or type_).text, ()):
            if name.role == "name" and name.parent and name.parent.type in STRUCTS and name.parent.get("body"):
                return name.parent
        return None

    def struct_in(self, declared: Declared) -> Syntax | None:
        """Returns the struct that a declaration is made of, under any arrays, pointers and containers."""
        if declared.base.type == "placeholder_type_specifier":
            source = declared.value or declared.statement.get("right")
            is_circular = source and declared.name and declared.name.text in source.text.split()
            return self.struct_of(source) if source and not is_circular else None
        return self.struct_named(self.full_type(declared).base)

    def struct_of(self, expression: Syntax) -> Syntax | None:
        """Returns the struct that an expression is, or points to, or holds."""
        node = expression.bare()
        if cast := cast_parts(node):
            return self.struct_in(read(cast[0], cast[0].get("declarator")))
        match node.type:
            case "this":
                return self._class_around(node)
            case "subscript_expression" | "pointer_expression" | "update_expression":
                return self.struct_of(node["argument"])
            case "binary_expression" | "assignment_expression" if node.operator in ("+", "-", "="):
                return self.struct_of(node["left"])
            case "conditional_expression":
                return self.struct_of(node["consequence"]) or self.struct_of(node["alternative"])
            case "call_expression":
                if function := self.function_called(node):
                    return self.struct_in(function.declared)
                is_element = callee_of(node) in ("data", "at", "front", "back", "begin", "end", "get")
                return self.struct_of(node["function"]["argument"]) if is_element else None
        symbol = self.symbol_of(node)
        return self.struct_in(symbol.declared) if symbol else None


def _position(node: Syntax) -> tuple[Position, Position | None]:
    """Returns what tells a node of a header from others, alike in each file that includes it."""
    token = node.code.tokens[node.first]
    return token.used_at, token.written_at


def is_same(first: Syntax | None, second: Syntax | None) -> bool:
    return first is not None and second is not None and _position(first) == _position(second)
