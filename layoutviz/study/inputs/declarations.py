"""Reads how the source declares a function's arguments, where that differs from how the IR passes them."""

from __future__ import annotations

import re
from typing import NamedTuple

from layoutviz.ir.debuginfo import FRAGMENT_RECORD, DebugInfo, Variable, plain_member
from layoutviz.ir.module import Function
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import Value

_IN_MEMORY = re.compile(r"#dbg_declare\([^,]* \{0\}, (!\d+), !DIExpression\(\)")
_SLICE_POINTER = re.compile(r"\.(data_ptr|_M_ptr|_M_str|__data_?)")
_SLICE_LENGTH = re.compile(r"\.(length|_M_extent\._M_extent_value|_M_len|__size_?)")
_STRUCTS = ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type")


class DeclaredArgument(NamedTuple):
    """One argument of the IR, in the source's terms."""

    name: str  # "" if it has none
    type: str = ""  # the debug type of a number, or of what a pointer leads to
    is_number_by_reference: bool = False  # as Fortran passes every scalar


class Declarations(DebugInfo):
    """Also knows slices, arguments that are passed by reference, and enums."""

    def arguments(self, function: Function) -> list[DeclaredArgument]:
        """Returns the declaration of each argument. A slice `v` is two of them: `v` and `v.length`."""
        variables, parts, in_memory = self.variables(function), self._parts(function), self._in_memory(function)
        declared = []
        for argument in function.arguments:
            variable = parts.get(argument) or variables.get(argument)
            if variable is None:
                declared.append(DeclaredArgument(self._name_in_ir(function, argument.name)))
            elif not isinstance(argument.type, PointerType):
                declared.append(DeclaredArgument(variable.name, variable.type))
            elif argument in in_memory and not self._is_array(variable.type):
                declared.append(DeclaredArgument(variable.name, variable.type, self.is_scalar(variable.type)))
            else:
                target = self.pointed_to(variable.type)
                is_reference = self._underlying(variable.type).get("tag", "").endswith("reference_type")
                declared.append(DeclaredArgument(variable.name, target, is_reference and self.is_scalar(target)))
        return declared

    def _name_in_ir(self, function: Function, name: str) -> str:
        """Returns the source's name as far as the IR's shows it. Rust calls the halves of a slice `v.0` and `v.1`."""
        whole, _, half = name.rpartition(".")
        is_pointer = {other.name: isinstance(other.type, PointerType) for other in function.arguments}
        if half in ("0", "1") and (is_pointer.get(f"{whole}.0"), is_pointer.get(f"{whole}.1")) == (True, False):
            return whole if half == "0" else f"{whole}.length"
        return "" if name.isdigit() else name.removesuffix(".coerce")

    def _parts(self, function: Function) -> dict[Value, Variable]:
        """Returns the members of the parameters that are split over several arguments."""
        parts: dict[Value, Variable] = {}
        subprogram = self._attached(function.suffix)
        for instruction in function.blocks[0].instructions:
            for record in instruction.debug_records:
                match = FRAGMENT_RECORD.match(record.syntax)
                if match is None:
                    continue
                whole = self._node(match[1])
                member = self.member_at(whole.get("type", ""), int(match[2]) // 8)
                if member and {"arg", "name"} <= whole.keys() and self._node(whole.get("scope")) == subprogram:
                    parts.setdefault(record.operands[-1], Variable(whole["name"] + _plain(member.name), member.type))
        return parts

    def _in_memory(self, function: Function) -> set[Value]:
        """Returns the values that are the address of a variable, and not its value."""
        records = (record for instruction in function.instructions() for record in instruction.debug_records)
        return {record.operands[-1] for record in records if _IN_MEMORY.match(record.syntax)}

    def _is_array(self, type_: str) -> bool:
        return self._underlying(type_).get("tag") == "DW_TAG_array_type"

    def is_scalar(self, type_: str) -> bool:
        """Tells whether it is one real number or an enum."""
        node = self._underlying(type_)
        is_basic = "name" in node and node.get("encoding") not in (None, "DW_ATE_complex_float", "DW_ATE_ASCII")
        return is_basic or node.get("tag") == "DW_TAG_enumeration_type"

    def is_byte(self, type_: str) -> bool:
        return self.is_scalar(type_) and self._underlying(type_).get("size") == "8"

    def is_struct(self, type_: str) -> bool:
        return self._underlying(type_).get("tag") in _STRUCTS

    def choices(self, type_: str) -> list[int]:
        """Returns the values of an enum or of a truth value, and none for any other type."""
        node = self._underlying(type_)
        if node.get("encoding") == "DW_ATE_boolean":
            return [0, 1]
        if node.get("tag") != "DW_TAG_enumeration_type":
            return []
        values = (enumerator.get("value", "") for enumerator in self._elements(node))
        return [int(value) for value in values if re.fullmatch(r"-?\d+", value)]


def _plain(member: str) -> str:
    """Returns what a member adds to its variable's name. The private names in slices and spans are replaced."""
    if _SLICE_POINTER.fullmatch(member):
        return ""
    return ".length" if _SLICE_LENGTH.fullmatch(member) else plain_member(member)
