"""Types as the source declares them, from a module's debug metadata."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.module import Module
from layoutviz.ir.records import Member, Record, array_of, struct_of
from layoutviz.ir.types import PTR

_DEEPEST, _POINTERS_TRIED = 40, 512
_UNKNOWN = Record("", 0)
_AGGREGATES = tuple(f"DW_TAG_{kind}_type" for kind in ("structure", "class", "union"))


def _number(node: dict[str, str], key: str) -> int:
    """0 for what is left out, or is known only at run time."""
    return int(node[key]) if node.get(key, "").isdigit() else 0


class DebugRecords(DebugInfo):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._records: dict[str, Record] = {}
        self._pointer_bytes = module.data_layout.store_size(PTR)

    def element(self, type_: str) -> Record:
        """Of an array of any rank, its element. Its size is 0 if the metadata gives none."""
        for _ in range(_DEEPEST):
            node = self._underlying(type_)
            if node.get("tag") == "DW_TAG_array_type" and "DIFlagVector" not in node.get("flags", ""):
                type_ = node.get("baseType", "")
        return self._record(type_, 0)

    def object_type(self, types: Mapping[str, str], name: str) -> str:
        """Returns the type of an object's elements, given the `types` of the arguments and the globals.

        A pointer's target is named after the member that holds the pointer; a container's, `.data`.
        """
        if name in types or "." not in name:
            return types.get(name, "")
        holder = max((known for known in types if name.startswith(f"{known}.")), key=len, default="")
        path, size = name.removeprefix(holder), self.element(types.get(holder, "")).size
        for offset in range(0, min(size, _POINTERS_TRIED * self._pointer_bytes), self._pointer_bytes):
            member = self.member_at(types[holder], offset)
            if member and (member.name == path or (path.endswith(".data") and member.name.startswith(path[:-4]))):
                return self.pointed_to(member.type)
        return ""

    def named(self, ir_name: str, size: int) -> Record | None:
        """The struct behind one of the IR, such as `class.geo::Point.3`, if only one fits."""
        name = re.sub(r"^(struct|class|union)\.|(\.base|\.\d+)+$|<.*", "", ir_name).rpartition("::")[2]
        stated = re.compile(rf'name: "{re.escape(name)}["<]')
        keys = [key for key, text in self._metadata.items() if name in text and stated.search(text)]
        types = (key for key in keys if self._node(key).get("tag") in (*_AGGREGATES, "DW_TAG_typedef"))
        fitting = [found for key in types if (found := self._record(key, 0)).members and found.size == size]
        forms = {tuple((member.name, member.offset) for member in found.members) for found in fitting}
        return fitting[0] if len(forms) == 1 else None

    def _listed(self, node: dict[str, str]) -> list[dict[str, str]]:
        return list(map(self._node, re.findall(r"!\d+", self._metadata.get(node.get("elements", ""), ""))))

    def _record(self, type_: str, depth: int) -> Record:
        if type_ not in self._records:
            self._records[type_] = _UNKNOWN  # damaged metadata may contain itself
            if depth < _DEEPEST:
                self._records[type_] = self._read(self._node(type_), depth + 1)
        return self._records[type_]

    def _read(self, node: dict[str, str], depth: int) -> Record:
        tag, name, size = node.get("tag", ""), node.get("name", ""), _number(node, "size") // 8
        if tag.endswith(("pointer_type", "reference_type")):
            return Record(name or "pointer", size, encoding="DW_ATE_address")
        if tag == "DW_TAG_array_type":
            record = self._record(node.get("baseType", ""), depth)
            for extent in reversed(self._listed(node)):
                record = array_of(record, _number(extent, "count"))
            return record if record.size == size or not size else Record(record.name, size)
        if tag in _AGGREGATES:
            return self._struct(node, name or "struct", size, depth)
        if not size and "baseType" in node:  # a typedef, or a qualifier
            base = self._record(node["baseType"], depth)
            return replace(base, name=name) if name else base
        if tag == "DW_TAG_enumeration_type":
            base = self._record(node.get("baseType", ""), depth)
            return Record(name, size, encoding=base.encoding or "DW_ATE_signed")
        return Record(name, size, encoding=node.get("encoding", ""))

    def _struct(self, node: dict[str, str], name: str, size: int, depth: int) -> Record:
        members: list[Member] = []
        trailing = None
        for own in self._listed(node):
            tag, flags = own.get("tag"), own.get("flags", "")
            if tag not in ("DW_TAG_member", "DW_TAG_inheritance") or re.search("StaticMember|Virtual", flags):
                continue
            bit, record = _number(own, "offset"), self._record(own.get("baseType", ""), depth)
            if "BitField" in flags:
                bits = _number(own, "size")
                record = Record(f"{record.name}:{bits}", -(-(bit + bits) // 8) - bit // 8)
            if tag == "DW_TAG_inheritance" or (record.members and "name" not in own):
                members += [inner._replace(offset=bit // 8 + inner.offset) for inner in record.members]
            elif record.element and not record.size:
                trailing = Member(own.get("name", ""), bit // 8, record.element)
            else:
                members.append(Member(re.sub(r"^__(?=\d+$)", "", own.get("name", "")), bit // 8, record))
        return struct_of(name, size, members, trailing)
