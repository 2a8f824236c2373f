"""Reads source locations, names and types from a module's debug metadata.

A type is passed around as its key in the metadata, such as `!12`; "" stands for one that is not known.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from layoutviz.ir.instructions import DebugRecord, Instruction, Location
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import unescape
from layoutviz.ir.records import Record, RecordMember, array_of, struct_of
from layoutviz.ir.types import PTR, PointerType
from layoutviz.ir.values import Constant, Value

_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,()]+)')
# The value is the variable itself. A GPU's compiler adds which address space that lies in.
_AS_IT_IS = r"!DIExpression\((?:DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef)?\)"
_VARIABLE_RECORD = re.compile(rf"#dbg_(?:value|declare)\([^,]* \{{0\}}, (!\d+), {_AS_IT_IS}")
_ASSIGNMENT_RECORD = re.compile(rf"#dbg_assign\([^,]*, (!\d+), {_AS_IT_IS}, !\d+, [^,]* \{{\d\}}, {_AS_IT_IS}")
# The variable lies at this address. The optimiser leaves such records of a scalar whose address is taken.
_ADDRESS_RECORD = re.compile(r"#dbg_value\([^,]* \{0\}, (!\d+), !DIExpression\(DW_OP_deref\)")
FRAGMENT_RECORD = re.compile(r"#dbg_value\([^,]* \{0\}, (!\d+), !DIExpression\(DW_OP_LLVM_fragment, (\d+), ")
_EMBEDDED = re.compile(r"!DIFile\(.*source: ")
_ATTACHMENT = re.compile(r"!dbg (!\d+)")
_TRANSPARENT_TAGS = frozenset(f"DW_TAG_{tag}" for tag in ("typedef", "const_type", "volatile_type", "restrict_type"))
_LIBRARY_MEMBERS = re.compile(r"(\._\w+)+|\.buf(\.inner)?\.ptr(\.pointer)+")
_RECORDS_PLACE = re.compile(r"(!\d+)\)\s*$")
_SYSTEM_FILE = re.compile(
    r"/usr/(local/)?(include|lib\w*)/|/rustc/|/Library/|/Applications/|.*/(include/c\+\+|lib/clang|lib/rustlib|ziglang)/"
)
_OPENMP_COUNTER = ".omp.iv"  # clang counts the iterations of a parallel loop in it, from 0
_DEEPEST_TYPE, _DEEPEST_INLINING = 16, 1000

_DEEPEST_RECORD, _POINTERS_TRIED = 40, 512
_UNKNOWN = Record("", 0)
_AGGREGATES = tuple(f"DW_TAG_{kind}_type" for kind in ("structure", "class", "union"))


class Variable(NamedTuple):
    """A variable or a member, as the source declares it."""

    name: str
    type: str  # a metadata reference


def _whole_variable(record: DebugRecord) -> re.Match[str] | None:
    """Matches a record whose last operand is a variable, or the place where it lies. Group 1 is the variable."""
    value = record.operands[-1] if record.operands else None
    if isinstance(value, Instruction) and value.opcode == "alloca" and (match := _ADDRESS_RECORD.match(record.syntax)):
        return match
    return _VARIABLE_RECORD.match(record.syntax) or _ASSIGNMENT_RECORD.match(record.syntax)


def is_system_file(path: str) -> bool:
    """Tells whether a normalised path lies among the headers or sources of a compiler or an installed library."""
    return _SYSTEM_FILE.match(path) is not None


def plain_member(path: str) -> str:
    """Returns a path of members without the insides of C++'s and Rust's containers: `.v._M_start` is `.v.data`."""
    return _LIBRARY_MEMBERS.sub(".data", path)


class DebugInfo:
    """Finds the source's lines and names for instructions, functions and values."""

    def __init__(self, module: Module) -> None:
        self._metadata = module.metadata
        self._node, self._file = cache(self._read_node), cache(self._read_file)

    def _read_node(self, key: str | None) -> dict[str, str]:
        """Returns the fields of a metadata node by name. A node that does not exist has none."""
        return {
            name: unescape(value[1:-1]).decode(errors="replace") if value[0] == '"' else value
            for name, value in _FIELD.findall(self._metadata.get(key or "", ""))
        }

    def _elements(self, node: dict[str, str]) -> list[dict[str, str]]:
        """Returns the members of a struct, or the extents of an array."""
        return [self._node(key) for key in re.findall(r"!\d+", self._metadata.get(node.get("elements", ""), ""))]

    def _attached(self, text: str) -> dict[str, str]:
        """Returns the node of the `!dbg` attachment in `text`."""
        match = _ATTACHMENT.search(text)
        return self._node(match[1] if match else None)

    def _read_file(self, key: str | None) -> str:
        """Returns the path in a `DIFile` node."""
        file = self._node(key)
        return str(PurePath(file.get("directory", ""), file.get("filename", "")))

    def location(self, instruction: Instruction, function: Function) -> Location | None:
        """Returns the innermost place in the function's own file, so inlined library code counts at its call.

        In a library's function it is the user's code that was inlined there, such as the lambda of a `std::thread`.
        """
        node = self._node(instruction.metadata.get("dbg"))
        places: list[Location] = []
        while node and len(places) < _DEEPEST_INLINING:
            if line := int(node.get("line", 0)):
                file = self._file(self._node(node.get("scope")).get("file"))
                places.append(Location(file, line, int(node.get("column", 0))))
            node = self._node(node.get("inlinedAt"))
        if not places:
            return None
        home = self._file(self._attached(function.suffix).get("file"))
        if is_system_file(home):
            home = next((place.file for place in reversed(places) if not is_system_file(place.file)), home)
        return next((place for place in places if place.file == home), places[-1])

    def loop_start(self, latch: Instruction) -> Location | None:
        """Returns where the source's loop starts that this branch closes, even if it was inlined from another file."""
        for key in re.findall(r"!\d+", self._metadata.get(latch.metadata.get("llvm.loop", ""), ""))[1:]:
            if self._metadata.get(key, "").startswith("!DILocation"):
                node = self._node(key)
                file = self._file(self._node(node.get("scope")).get("file"))
                return Location(file, _number(node, "line"), _number(node, "column"))
        return latch.location

    def embedded_sources(self) -> dict[str, str]:
        """Returns the text of each file that was compiled with `-gembed-source`."""
        keys = (key for key, text in self._metadata.items() if _EMBEDDED.match(text))
        return {self._file(key): self._node(key).get("source", "") for key in keys}

    def function_name(self, function: Function) -> str | None:
        return self._attached(function.suffix).get("name")

    def is_fortran(self, function: Function) -> bool:
        return "Fortran" in self._node(self._attached(function.suffix).get("unit")).get("language", "")

    def global_variable(self, variable: GlobalVariable) -> Variable | None:
        node = self._node(self._attached(variable.suffix).get("var"))
        return Variable(node["name"], node.get("type", "")) if "name" in node else None

    def variables(self, function: Function) -> dict[Value, Variable]:
        """Returns the source variable that each value first stands for. The function's parameters come first."""
        subprogram = _ATTACHMENT.search(function.suffix)
        others: dict[Value, Variable] = {}
        parameters: dict[Value, Variable] = {}
        for instruction in function.instructions():
            for record in instruction.debug_records:
                match = _whole_variable(record)
                if match and (variable := self._node(match[1])).get("name"):
                    is_parameter = (
                        "arg" in variable and subprogram is not None and variable.get("scope") == subprogram[1]
                    )
                    described = Variable(variable["name"], variable.get("type", ""))
                    table = parameters if is_parameter else others
                    table.setdefault(record.operands[-1], described)
        for spill in function.blocks[0].instructions:  # at -O0, a parameter whose address is taken lives in a slot
            if spill.opcode == "store" and spill.operands[0] in function.arguments and spill.pointer in parameters:
                parameters.setdefault(spill.operands[0], parameters[spill.pointer])
        return others | parameters

    def variable_set_by(self, store: Instruction) -> Variable | None:
        """Returns the variable that a store sets. Of one whose address is handed on, the optimiser tells no more."""
        for record in reversed(store.debug_records):
            value = store.operands[0]
            syntax = record.syntax.replace(f" {value},", " {0},", 1) if isinstance(value, Constant) else record.syntax
            match = _VARIABLE_RECORD.match(syntax) if record.operands in ([], [value]) else None
            if match and "name" in (variable := self._node(match[1])):
                return Variable(variable["name"], variable.get("type", ""))
        return None

    def parallel_counters(self, function: Function) -> dict[Value, Variable]:
        """Returns the source's counter for each value that counts the iterations of an OpenMP loop.

        The two may differ by the loop's start and step.
        """
        counters = {}
        for record in (record for instruction in function.instructions() for record in instruction.debug_records):
            match = _VARIABLE_RECORD.match(record.syntax)
            if match and (own := self._node(match[1])).get("name") == _OPENMP_COUNTER:
                counters[record.operands[-1]] = own.get("scope", "")
        by_scope = {scope: self._counter_in(scope) for scope in set(counters.values())}
        return {value: variable for value, scope in counters.items() if (variable := by_scope[scope])}

    def _counter_in(self, scope: str) -> Variable | None:
        """Returns a loop's private copy of its counter. clang makes that before the bounds, or else last of all."""
        stated = re.compile(rf'!DILocalVariable\(name: "(\w+|\.omp\.lb)", scope: {scope},.*DIFlagArtificial')
        made = [self._node(key) for key, text in self._metadata.items() if stated.match(text)]
        copies = [Variable(node["name"], node.get("type", "")) for node in made if node["name"] != ".omp.lb"]
        if not copies:
            return None
        return copies[-1] if made[0]["name"] == ".omp.lb" else copies[0]

    def _targets(self, function: Function) -> Iterator[tuple[DebugRecord, Variable]]:
        """Yields each record of a variable or of a part of one, with the name and type of what its value points to."""
        for record in (record for instruction in function.instructions() for record in instruction.debug_records):
            if part := FRAGMENT_RECORD.match(record.syntax):
                variable = self._node(part[1])
                member = self.member_at(variable.get("type", ""), int(part[2]) // 8) or Variable("", "")
                path, type_ = plain_member(member.name).removesuffix(".data_ptr"), self.pointed_to(member.type)
            elif whole := _whole_variable(record):
                variable = self._node(whole[1])
                path, type_ = "", variable.get("type", "")
                if record.syntax.startswith("#dbg_value") and whole.re is not _ADDRESS_RECORD:
                    type_ = self.pointed_to(type_)
            else:
                continue
            yield record, Variable(variable.get("name", "") + path, type_)

    def pointees(self, function: Function) -> dict[Value, list[str]]:
        """Returns the types that each value points to, as a variable or as a part of one, such as a slice."""
        types: dict[Value, list[str]] = {}
        for record, target in self._targets(function):
            types.setdefault(record.operands[-1], []).append(target.type)
        return types

    def pointer_variables(self, function: Function) -> dict[Value, tuple[int, Variable]]:
        """Returns what the source calls the object that each value points to, with that object's type.

        Of several variables it takes the first of those in the least deeply inlined code, and gives that depth too.
        """
        variables: dict[Value, tuple[int, Variable]] = {}
        for record, target in self._targets(function):
            value = record.operands[-1]
            if isinstance(value.type, PointerType) and re.match(r"(?!__)\w", target.name):
                depth = self._inlining_depth(record)
                if value not in variables or depth < variables[value][0]:
                    variables[value] = depth, target
        return variables

    def _inlining_depth(self, record: DebugRecord) -> int:
        place = _RECORDS_PLACE.search(record.syntax)
        node, depth = self._node(place[1] if place else None), 0
        while "inlinedAt" in node and depth < _DEEPEST_INLINING:
            node, depth = self._node(node["inlinedAt"]), depth + 1
        return depth

    def is_at_its_location(self, instruction: Instruction) -> bool:
        """Returns whether the instruction's `location` is its own, and not that of a call which it was inlined at."""
        node, where = self._node(instruction.metadata.get("dbg")), instruction.location
        return where is not None and (_number(node, "line"), _number(node, "column")) == (where.line, where.column)

    def plain_type(self, type_: str) -> str:
        """Returns the type behind typedefs and qualifiers."""
        for _ in range(_DEEPEST_TYPE):
            if self._node(type_).get("tag") not in _TRANSPARENT_TAGS:
                break
            type_ = self._node(type_).get("baseType", "")
        return type_

    def _underlying(self, type_: str) -> dict[str, str]:
        return self._node(self.plain_type(type_))

    def pointed_to(self, type_: str) -> str:
        """Returns the type that a pointer or reference type points to, and "" for any other type."""
        node = self._underlying(type_)
        return node.get("baseType", "") if node.get("tag", "").endswith(("pointer_type", "reference_type")) else ""

    def is_number(self, type_: str) -> bool:
        """Returns whether it is a type such as `char` or `double`, under whatever name."""
        return "encoding" in self._underlying(type_)

    def name_of_type(self, type_: str) -> str:
        """Returns the name of a type such as `double` or a typedef, and "" if it has none."""
        return self._node(type_).get("name", "")

    def is_signed(self, type_: str) -> bool:
        return self._underlying(type_).get("encoding", "").startswith("DW_ATE_signed")

    def is_reference(self, type_: str) -> bool:
        return self._underlying(type_).get("tag", "").endswith("reference_type")

    def bytes_of(self, type_: str) -> int:
        """Returns a type's size, or 0 if it is not known."""
        return _number(self._underlying(type_), "size") // 8

    def extents(self, type_: str) -> list[int]:
        """Returns an array type's extents in the source's order, with 0 for one that is known only at run time."""
        node = self._underlying(type_)
        is_array = node.get("tag") == "DW_TAG_array_type"
        return [_number(extent, "count") for extent in self._elements(node)] if is_array else []

    def member_at(self, type_: str, offset: int) -> Variable | None:
        """Returns the scalar `offset` bytes into an array of `type_`, named by a suffix such as `[3].data`."""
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
        for member in self._elements(struct):
            if member.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and member.get("offset", "0").isdigit():
                size = member.get("size") or self._underlying(member["baseType"]).get("size", "0")
                if size.isdigit() and 0 <= bit - int(member.get("offset", 0)) < int(size):
                    holding.append((int(size), member))
        # An empty base class shares its offset with the first real member.
        return max(holding, key=lambda pair: pair[0])[1] if holding else None


def _number(node: dict[str, str], key: str) -> int:
    """Returns a node's numeric field, or 0 if it is left out or known only at run time."""
    return int(node[key]) if node.get(key, "").isdigit() else 0


class DebugRecords(DebugInfo):
    """Also describes the source's types as `Record`s, with their members' names and offsets."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._records: dict[str, Record] = {}
        self._pointer_bytes = module.data_layout.store_size(PTR)

    def element(self, type_: str) -> Record:
        """Returns a type's record; for an array of any rank, its element's. An unknown type has size 0."""
        for _ in range(_DEEPEST_RECORD):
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
        holder = max((other for other in types if name.startswith(f"{other}.")), key=len, default="")
        path, size = name.removeprefix(holder), self.element(types.get(holder, "")).size
        for offset in range(0, min(size, _POINTERS_TRIED * self._pointer_bytes), self._pointer_bytes):
            member = self.member_at(types[holder], offset)
            if member and (member.name == path or (path.endswith(".data") and member.name.startswith(path[:-4]))):
                return self.pointed_to(member.type)
        return ""

    def named(self, ir_name: str, size: int) -> Record | None:
        """Returns the source's struct behind an IR name such as `class.geo::Point.3`, if exactly one fits."""
        name = re.sub(r"^(struct|class|union)\.|(\.base|\.\d+)+$|<.*", "", ir_name).rpartition("::")[2]
        stated = re.compile(rf'name: "{re.escape(name)}["<]')
        keys = [key for key, text in self._metadata.items() if name in text and stated.search(text)]
        types = (key for key in keys if self._node(key).get("tag") in (*_AGGREGATES, "DW_TAG_typedef"))
        records = (self._record(key, 0) for key in types)
        fitting = [record for record in records if record.members and record.size == size]
        forms = {tuple((member.name, member.offset) for member in record.members) for record in fitting}
        return fitting[0] if len(forms) == 1 else None

    def _record(self, type_: str, depth: int) -> Record:
        if type_ not in self._records:
            self._records[type_] = _UNKNOWN  # damaged metadata may contain itself
            if depth < _DEEPEST_RECORD:
                self._records[type_] = self._read(self._node(type_), depth + 1)
        return self._records[type_]

    def _read(self, node: dict[str, str], depth: int) -> Record:
        tag, name = node.get("tag", ""), node.get("name", "")
        size = _number(node, "size") // 8
        if tag.endswith(("pointer_type", "reference_type")):
            return Record(name or "pointer", size, encoding="DW_ATE_address")
        if tag == "DW_TAG_array_type":
            record = self._record(node.get("baseType", ""), depth)
            for extent in reversed(self._elements(node)):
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
        members: list[RecordMember] = []
        trailing = None
        for field in self._elements(node):
            tag, flags = field.get("tag"), field.get("flags", "")
            if tag not in ("DW_TAG_member", "DW_TAG_inheritance") or re.search("StaticMember|Virtual", flags):
                continue
            bit, record = _number(field, "offset"), self._record(field.get("baseType", ""), depth)
            if "BitField" in flags:
                bits = _number(field, "size")
                record = Record(f"{record.name}:{bits}", -(-(bit + bits) // 8) - bit // 8)
            if tag == "DW_TAG_inheritance" or (record.members and "name" not in field):
                members += [inner._replace(offset=bit // 8 + inner.offset) for inner in record.members]
            elif record.element and not record.size:
                trailing = RecordMember(field.get("name", ""), bit // 8, record.element)
            else:
                members.append(RecordMember(re.sub(r"^__(?=\d+$)", "", field.get("name", "")), bit // 8, record))
        return struct_of(name, size, members, trailing)
