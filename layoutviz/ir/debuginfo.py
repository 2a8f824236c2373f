"""Source locations and names, read from a module's debug metadata."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import NamedTuple

from layoutviz.ir.instructions import Instruction, Location
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import unescape
from layoutviz.ir.values import Value

_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,()]+)')
# The value is the variable itself. A GPU's compiler adds which address space that lies in.
_AS_IT_IS = r"!DIExpression\((?:DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef)?\)"
_VARIABLE_RECORD = re.compile(rf"#dbg_(?:value|declare)\([^,]* \{{0\}}, (!\d+), {_AS_IT_IS}")
_ASSIGNMENT_RECORD = re.compile(rf"#dbg_assign\([^,]*, (!\d+), {_AS_IT_IS}, !\d+, [^,]* \{{\d\}}, {_AS_IT_IS}")
_FRAGMENT_RECORD = re.compile(r"#dbg_value\([^,]* \{0\}, (!\d+), !DIExpression\(DW_OP_LLVM_fragment, (\d+), ")
_EMBEDDED = re.compile(r"!DIFile\(.*source: ")
_ATTACHMENT = re.compile(r"!dbg (!\d+)")
_TRANSPARENT_TAGS = frozenset(f"DW_TAG_{tag}" for tag in ("typedef", "const_type", "volatile_type", "restrict_type"))
_DEEPEST_TYPE = 16


class Variable(NamedTuple):
    name: str
    type: str  # a metadata reference


class DebugInfo:
    def __init__(self, module: Module) -> None:
        self._metadata = module.metadata
        self._nodes: dict[str | None, dict[str, str]] = {}
        self._files: dict[str | None, str] = {}

    def _node(self, key: str | None) -> dict[str, str]:
        if key not in self._nodes:
            self._nodes[key] = {
                name: unescape(value[1:-1]).decode(errors="replace") if value[0] == '"' else value
                for name, value in _FIELD.findall(self._metadata.get(key or "", ""))
            }
        return self._nodes[key]

    def _attached(self, text: str) -> dict[str, str]:
        found = _ATTACHMENT.search(text)
        return self._node(found[1] if found else None)

    def _file(self, scope: dict[str, str]) -> str:
        key = scope.get("file")
        if key not in self._files:
            file = self._node(key)
            self._files[key] = str(PurePath(file.get("directory", ""), file.get("filename", "")))
        return self._files[key]

    def location(self, instruction: Instruction, function: Function) -> Location | None:
        """The innermost place in the function's own file: inlined library code counts at its call."""
        node = self._node(instruction.metadata.get("dbg"))
        places: list[Location] = []
        while node and len(places) < 1000:
            if line := int(node.get("line", 0)):
                places.append(Location(self._file(self._node(node.get("scope"))), line, int(node.get("column", 0))))
            node = self._node(node.get("inlinedAt"))
        if not places:
            return None
        home = self._file(self._attached(function.suffix))
        return next((place for place in places if place.file == home), places[-1])

    def embedded_sources(self) -> dict[str, str]:
        """The files that were compiled with `-gembed-source`."""
        keys = (key for key, text in self._metadata.items() if _EMBEDDED.match(text))
        return {self._file({"file": key}): self._node(key).get("source", "") for key in keys}

    def function_name(self, function: Function) -> str | None:
        return self._attached(function.suffix).get("name")

    def global_variable(self, variable: GlobalVariable) -> Variable | None:
        node = self._node(self._attached(variable.suffix).get("var"))
        return Variable(node["name"], node.get("type", "")) if "name" in node else None

    def variables(self, function: Function) -> dict[Value, Variable]:
        """The source variable that each value first stands for, the function's own parameters before others."""
        own = _ATTACHMENT.search(function.suffix)
        names: dict[Value, Variable] = {}
        parameters: dict[Value, Variable] = {}
        for instruction in function.instructions():
            for record in instruction.debug_records:
                found = _VARIABLE_RECORD.match(record.syntax) or _ASSIGNMENT_RECORD.match(record.syntax)
                if found and (variable := self._node(found[1])).get("name"):
                    is_parameter = "arg" in variable and own is not None and variable.get("scope") == own[1]
                    described = Variable(variable["name"], variable.get("type", ""))
                    (parameters if is_parameter else names).setdefault(record.operands[-1], described)
        for spill in function.blocks[0].instructions:  # at -O0, a parameter whose address is taken lives in a slot
            if spill.opcode == "store" and spill.operands[0] in function.arguments and spill.pointer in parameters:
                parameters.setdefault(spill.operands[0], parameters[spill.pointer])
        return names | parameters

    def pointees(self, function: Function) -> dict[Value, list[str]]:
        """The types that values point to, by any variable or part of one, such as a slice, that they stand for."""
        found: dict[Value, list[str]] = {}
        for record in (record for instruction in function.instructions() for record in instruction.debug_records):
            if part := _FRAGMENT_RECORD.match(record.syntax):
                member = self.member_at(self._node(part[1]).get("type", ""), int(part[2]) // 8)
                type_ = self.pointed_to(member.type) if member else ""
            elif whole := _VARIABLE_RECORD.match(record.syntax) or _ASSIGNMENT_RECORD.match(record.syntax):
                type_ = self._node(whole[1]).get("type", "")
                type_ = self.pointed_to(type_) if record.syntax.startswith("#dbg_value") else type_
            else:
                continue
            found.setdefault(record.operands[-1], []).append(type_)
        return found

    def _underlying(self, type_: str) -> dict[str, str]:
        node = self._node(type_)
        for _ in range(_DEEPEST_TYPE):
            if node.get("tag") in _TRANSPARENT_TAGS:
                node = self._node(node.get("baseType"))
        return node

    def pointed_to(self, type_: str) -> str:
        node = self._underlying(type_)
        return node.get("baseType", "") if node.get("tag", "").endswith(("pointer_type", "reference_type")) else ""

    def member_at(self, type_: str, offset: int) -> Variable | None:
        """The scalar `offset` bytes into an array of `type_`, named by a suffix such as `[3].data`."""
        index, bit = divmod(8 * offset, int(self._underlying(type_).get("size", 0)) or 1 << 64)
        path = f"[{index}]" if index else ""
        for _ in range(_DEEPEST_TYPE):
            node = self._underlying(type_)
            if node.get("tag") == "DW_TAG_array_type":
                type_ = node["baseType"]
                index, bit = divmod(bit, int(self._underlying(type_).get("size", 0)) or 1 << 64)
                path += f"[{index}]"
            elif "elements" not in node or node.get("tag") == "DW_TAG_enumeration_type":
                return Variable(path or "[0]", type_) if node and not bit else None
            elif member := self._member_holding(node, bit):
                type_, bit = member["baseType"], bit - int(member.get("offset", 0))
                path += f".{member['name']}" if "name" in member else ""
            else:
                break
        return None

    def _member_holding(self, struct: dict[str, str], bit: int) -> dict[str, str] | None:
        holding = []
        for member in map(self._node, re.findall(r"!\d+", self._metadata.get(struct["elements"], ""))):
            if member.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and member.get("offset", "0").isdigit():
                size = member.get("size") or self._underlying(member["baseType"]).get("size", "0")
                if size.isdigit() and 0 <= bit - int(member.get("offset", 0)) < int(size):
                    holding.append((int(size), member))
        # An empty base class shares its offset with the first real member.
        return max(holding, key=lambda pair: pair[0])[1] if holding else None
