"""Parses C, its relatives and TOML with tree-sitter, and walks the trees."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

_GRAMMARS = {"c": "tree_sitter_c", "cl": "tree_sitter_c", "c++": "tree_sitter_cpp", "spec": "tree_sitter_toml"}


def parse(data: bytes, language: str) -> Node:
    """Returns the root of the tree. What cannot be parsed becomes `ERROR` nodes, and the rest stays usable."""
    return _parser(language).parse(data).root_node


@cache
def _parser(language: str) -> Parser:
    return Parser(Language(import_module(_GRAMMARS.get(language, "tree_sitter_cuda")).language()))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="surrogateescape") if node else ""


def walk(node: Node) -> Iterator[Node]:
    """Yields the node and all within it, in the order of the text."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)


def ancestors(node: Node) -> Iterator[Node]:
    """Yields the nodes that hold this one, the nearest first."""
    while node.parent:
        node = node.parent
        yield node


def enclosing(node: Node, *types: str) -> Node | None:
    """Returns the nearest node of one of these types that holds this one."""
    return next((outer for outer in ancestors(node) if outer.type in types), None)


def child(node: Node | None, *fields: str) -> Node | None:
    """Follows fields of the grammar, such as `body`, one after another."""
    for name in fields:
        node = node.child_by_field_name(name) if node else None
    return node
