"""Reads one declaration: what it names, and the arrays and pointers that its type is made of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from layoutviz.study.patches.c_code.expansion import Syntax

STRUCTS = ("struct_specifier", "class_specifier", "union_specifier")
PARAMETERS = ("parameter_declaration", "optional_parameter_declaration")
_STATEMENTS = ("declaration", "field_declaration", "type_definition", "function_definition", "for_range_loop")
_WRAPPERS = ("parenthesized_declarator", "init_declarator", "attributed_declarator", "qualified_identifier")

LayerKind = Literal["array", "pointer", "reference", "function", "vector"]
_KINDS: dict[str, LayerKind] = {
    "array_declarator": "array",
    "pointer_declarator": "pointer",
    "reference_declarator": "reference",
    "function_declarator": "function",
}


@dataclass(frozen=True)
class Layer:
    """One step from a name towards its base type: `float (*a)[8]` has a pointer, and then an array."""

    kind: LayerKind
    node: Syntax
    size: Syntax | None = None  # of an array, where it is stated


@dataclass(frozen=True)
class Declared:
    """One name as one declaration has it. A cast's type, or a parameter of a prototype, has no name."""

    statement: Syntax  # holds the base type
    declarator: Syntax | None  # the outermost, with any initialiser
    name: Syntax | None
    layers: tuple[Layer, ...]  # as written, without those of a typedef

    @property
    def base(self) -> Syntax:
        return self.statement["type"]

    @property
    def value(self) -> Syntax | None:
        """The initialiser, or a constructor's arguments."""
        if self.statement.type in ("field_declaration", "optional_parameter_declaration"):
            after = self.statement.all("default_value")
            declarators = [node for node in self.statement.all("declarator") if node.first > self.where.last]
            end = declarators[0].first if declarators else self.statement.last + 1
            return next((value for value in after if self.where.last < value.first < end), None)
        return self.declarator.get("value") if self.declarator else None

    @property
    def where(self) -> Syntax:
        return self.name or self.declarator or self.statement

    @property
    def is_parameter(self) -> bool:
        return self.statement.type in PARAMETERS

    @property
    def is_function(self) -> bool:
        return bool(self.layers) and self.layers[0].kind == "function"

    @property
    def parameters(self) -> list[Declared]:
        """A function's parameters, in order."""
        listed = self.layers[0].node["parameters"].parts
        return [
            read(node, node.get("declarator")) for node in listed if node.type in PARAMETERS and node.text != "void"
        ]

    def has(self, word: str) -> bool:
        """Tells whether a keyword such as `static` stands among its specifiers."""
        return any(node.text == word for node in self.statement.children if not node.role)

    @property
    def attributes(self) -> str:
        """The words of the attributes in its statement, apart from a function's body."""
        end = body.first if (body := self.statement.get("body")) else self.statement.last
        return " ".join(token.attributes for token in self.statement.code.tokens[self.statement.first : end + 1])


def read(statement: Syntax, declarator: Syntax | None) -> Declared:
    """Returns what one of a statement's declarators declares. It also reads the type in a cast or in `sizeof`."""
    layers, node = [], declarator
    while node and (kind := node.type.removeprefix("abstract_")) in (*_KINDS, *_WRAPPERS):
        if kind in _KINDS:
            layers.append(Layer(_KINDS[kind], node, node.get("size")))
        node = _inner(node)
    return Declared(statement, declarator, node, tuple(reversed(layers)))


def _inner(declarator: Syntax) -> Syntax | None:
    if declarator.type == "qualified_identifier":
        return declarator.get("name")
    if declarator.type.endswith(("parenthesized_declarator", "reference_declarator", "attributed_declarator")):
        return next(iter(declarator.parts), None)
    return declarator.get("declarator")


def declared_by(name: Syntax) -> Declared | None:
    """Returns the declaration of which this identifier is the name, or None if it is a use."""
    if name.role == "name" and name.parent and name.parent.type == "alias_declaration":
        aliased = name.parent["type"]
        return Declared(aliased, aliased.get("declarator"), name, read(aliased, aliased.get("declarator")).layers)
    node = name
    while node.parent and node.parent.type in (*_KINDS, *_WRAPPERS) and _inner(node.parent) is node:
        node = node.parent
    if node.role == "declarator" and node.parent and node.parent.type in (*_STATEMENTS, *PARAMETERS):
        return read(node.parent, node)
    return None


def unqualified(node: Syntax) -> Syntax:
    """Returns `vector<int>` for `std::vector<int>`, and any other node as it is."""
    while node.type == "qualified_identifier":
        node = node["name"]
    return node


def callee_of(call: Syntax) -> str:
    """Returns the name of the function or method that is called, without its namespace and template arguments."""
    function = unqualified(call["function"].bare())
    if function.type == "field_expression":
        function = function["field"]
    return (function.get("name") or function).text


def arguments_of(call: Syntax) -> list[Syntax]:
    return call["arguments"].parts


def index_of(subscript: Syntax) -> Syntax:
    return subscript.get("index") or next(iter(subscript["indices"].parts), subscript["index"])


def cast_parts(node: Syntax) -> tuple[Syntax, Syntax] | None:
    """Returns the type and the value of a cast in either language's spelling."""
    if node.type == "cast_expression":
        return node["type"], node["value"]
    if node.type == "call_expression" and callee_of(node) in ("static_cast", "reinterpret_cast", "const_cast"):
        types, values = node["function"]["arguments"].parts, arguments_of(node)
        return (types[0], values[0]) if len(types) == len(values) == 1 else None
    return None


def has_effects(expression: Syntax) -> bool:
    """Tells whether evaluating it twice could differ from evaluating it once."""
    return any(
        node.type in ("assignment_expression", "update_expression")
        or (node.type == "call_expression" and not cast_parts(node) and not callee_of(node).startswith("get_local_"))
        for node in expression.walk()
    )
