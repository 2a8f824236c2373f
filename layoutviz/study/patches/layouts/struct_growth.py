"""Checks that a struct may grow while its members keep their order. That changes every object of the type."""

from __future__ import annotations

import re
from collections.abc import Iterator

from layoutviz.study.patches.c_code.allocations import allocation_at
from layoutviz.study.patches.c_code.declarations import Declared, arguments_of, callee_of, cast_parts, read
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.names import is_same
from layoutviz.study.patches.c_code.threads import thread_start
from layoutviz.study.patches.layouts.field_order import OrderChecks, is_packed, names_of_type
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch

# These know a struct by its type alone, and not as bytes.
_BLIND_TO_SIZE = re.compile(r"c?ref|forward|accumulate|for_each|reserve|reset|make_\w+|(pthread|thrd)_exit")


def data_members(struct: Syntax) -> list[Declared]:
    statements = (node for node in struct["body"].parts if node.type == "field_declaration")
    declared = (read(statement, declarator) for statement in statements for declarator in statement.all("declarator"))
    members = [each for each in declared if each.name and not each.is_function and not each.has("static")]
    if not members:
        raise NoPatch(f"the struct at {struct.place} declares no member itself")
    return members


class GrowthChecks(OrderChecks):
    """Finds the code that relies on a struct's size. Unlike a new order, growth lets it pass through `void *`."""

    def __init__(self, subject: Subject, struct: Syntax) -> None:
        self._subject, self._type_names = subject, names_of_type(subject.names, struct)
        members = {member.where.text: member for member in data_members(struct)}
        super().__init__(subject.names, struct, self._type_names, members)
        self._adds_at_end = self._adds_between = False

    def _nodes(self) -> Iterator[Syntax]:
        for code in self.names.expansions:
            yield from code.root.walk()

    def may_lie_on_heap(self) -> bool:
        for node in self._nodes():
            if node.type == "new_expression" and self._has_it(self.names.struct_in(read(node, None))):
                return True
            if node.type == "template_type" and node["name"].text != "array" and self._is_named_in(node["arguments"]):
                return True
            if node.type == "template_function" and self._is_named_in(node["arguments"]) and "cast" not in node.text:
                return True
            if node.type == "call_expression" and "alloc" in callee_of(node).lower() and self._has_size_of_it(node):
                return True
        return False

    def _is_named_in(self, types: Syntax) -> bool:
        return any(self._type_has_it(type_) and not type_.get("declarator") for type_ in types.parts)

    def refuse_obstacles(self, *, adds_at_end: bool = False, adds_between: bool = False) -> None:
        """The flags tell where the struct gets new members. An alignment adds none."""
        subject, last = self._subject, list(self.members.values())[-1]
        self._adds_at_end, self._adds_between = adds_at_end, adds_between
        if is_packed(self.struct):
            raise NoPatch(f"the struct at {self.struct.place} is packed, as for a file or a device")
        if adds_at_end and last.layers and last.layers[0].kind == "array" and not last.layers[0].size:
            raise NoPatch(f"the struct ends in an array without a length, at {last.statement.place}")
        subject.refuse(self.obstacles())
        if not (self.names.is_whole_program and len(subject.draft.units) > 1):
            subject.refuse(subject.neighbours_that_use(self._type_names))
        if not self.names.is_whole_program:
            subject.draft.notes.append(f"Other code that uses {self.title} must be compiled again.")

    def _is_harmless_cast(self, cast: Syntax, type_: Syntax, value: Syntax) -> bool:
        return type_["type"].text == "void" or super()._is_harmless_cast(cast, type_, value)

    def _is_raw_memory(self, value: Syntax) -> bool:
        """A block counts only if its size follows that of the struct."""
        node = value.bare()
        allocation, symbol = allocation_at(node, self.names), self.names.symbol_of(node)
        if allocation and allocation.counts_bytes:
            return self._has_size_of_it(node)
        is_untyped = symbol is not None and symbol.kind == "parameter" and symbol.declared.base.text == "void"
        return is_untyped or super()._is_raw_memory(value)

    def _is_harmless_assignment(self, node: Syntax) -> bool:
        value = node.get("value") or node["right"]
        is_made_by_library = (
            node.code.is_cxx and value.bare().type == "call_expression" and not cast_parts(value.bare())
        )
        return is_made_by_library or super()._is_harmless_assignment(node)

    def _lists_by_position(self, node: Syntax) -> bool:
        if self._adds_between or not self._adds_at_end or not super()._lists_by_position(node):
            return self._adds_between and super()._lists_by_position(node)
        # A new last member changes only a list that runs on past the struct's end, having no braces around it.
        assert node.parent
        if node.parent.type != "init_declarator" or node.parent.parent is None:
            return False
        declared = read(node.parent.parent, node.parent)
        is_itself = is_same(self.names.struct_in(declared), self.struct) and not self.names.full_type(declared).layers
        return not is_itself and any(item.type not in ("initializer_list", "initializer_pair") for item in node.parts)

    def _stays_on_member(self, address: Syntax) -> bool:
        return True  # the members before the first new one stay side by side, and C allows no more than that one

    def _reliance_of_call(self, call: Syntax) -> str:
        definition = self.names.definition_of(self.names.function_called(call))
        takes_anything = definition and any(each.base.text == "void" for each in definition.parameters)
        starts_thread = thread_start(call.get("arguments")) is not None
        if starts_thread or _BLIND_TO_SIZE.fullmatch(callee_of(call)):
            return ""
        if takes_anything and len(arguments_of(call)) == 1:  # as when the first thread runs the others' function too
            return ""
        return super()._reliance_of_call(call)
