"""Writes pads, gaps, fields and swizzles into a spec. Its TOML is parsed by tree-sitter, and its code by Python."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from math import prod

from tree_sitter import Node

from layoutviz.pipeline.edits import Edit, Gap, PadRows, Regroup, SpreadElements, StartOnLine, SwizzleRows, UseHugePages
from layoutviz.readers.spec.declarations import parse_python
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.layouts.field_order import top_level
from layoutviz.study.patches.layouts.swizzles import swizzled
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import Span
from layoutviz.study.patches.syntax import text_of

Key = tuple[str, ...]
_LINE = 64


def write_into_spec(draft: Draft, edits: Sequence[Edit]) -> None:
    spec = _Spec(draft)
    for edit in edits:
        match edit:
            case PadRows():
                spec.pad(edit)
            case Gap():
                spec.shift(edit)
            case Regroup():
                spec.regroup(edit)
            case SwizzleRows():
                spec.swizzle(edit)
            case SpreadElements():
                spec.spread(edit)
            case StartOnLine():
                spec.align(edit)
            case UseHugePages():
                raise NoPatch("a spec cannot say which pages its arrays lie on")
            case _:
                raise NoPatch("a spec cannot align the fields of a struct")


def _key(node: Node) -> Key:
    if node.type == "dotted_key":
        return tuple(part for inner in node.named_children for part in _key(inner))
    return (text_of(node).strip("\"'"),)


def _entries(table: Node, path: Key = ()) -> Iterator[tuple[Key, Node]]:
    """Yields each pair and each table with a heading, under its whole key."""
    for node in table.named_children:
        if node.type in ("pair", "table"):
            key = path + _key(node.named_children[0])
            yield key, node
            yield from _entries(node if node.type == "table" else _value(node), key)


def _value(pair: Node) -> Node:
    return _items(pair)[-1]


def _items(node: Node) -> list[Node]:
    return [inner for inner in node.named_children if inner.type != "comment"]


class _Spec:
    """The text of a spec."""

    def __init__(self, draft: Draft) -> None:
        self.file, self.arrays = draft.opened_file, draft.program.arrays or {}
        self.entries = dict(_entries(self.file.root))
        self.reordered: set[str] = set()
        self.spacers = 0

    def _stated(self, *key: str) -> Node | None:
        return _value(self.entries[key]) if key in self.entries else None

    def _unused(self, name: str) -> str:
        while re.search(rf"\b{name}\b".encode(), self.file.data):
            name += "_"
        return name

    def _entry(self, name: str) -> Node:
        """Returns the pair or the table that declares an array."""
        entry = self.entries.get(("arrays", name))
        if entry is None or (entry.parent and entry.parent.type == "inline_table"):
            raise NoPatch(f"{name} is not declared on lines of its own")
        if any(other != name and array.object == self.arrays[name].object for other, array in self.arrays.items()):
            raise NoPatch(f"{name} shares its memory with another array")
        return entry

    def _set(self, name: str, key: str, value: str) -> None:
        entry = self._entry(name)
        if stated := self._stated("arrays", name, key):
            self.file.replace(stated, value)
        elif entry.type == "table":
            last = _items(entry)[-1]
            self.file.insert(last.end_byte, f"\n{self.file.indentation(last)}{key} = {value}")
        else:
            self.file.insert(_items(_value(entry))[-1].end_byte, f", {key} = {value}")

    def _add_array(self, beside: Node, name: str, type_: str, rest: Sequence[tuple[str, str]]) -> str:
        """Returns a declaration in the style of another's."""
        pairs = [f"{key} = {value}" for key, value in (("type", f'"{type_}"'), *rest)]
        if beside.type == "table":
            return "\n".join([f"[arrays.{name}]", *pairs])
        return f"{'.'.join([*_key(beside.named_children[0])[:-1], name])} = {{ {', '.join(pairs)} }}"

    # Pads and gaps

    def pad(self, edit: PadRows) -> None:
        self._entry(edit.object)
        array, shape = self.arrays[edit.object], self._stated("arrays", edit.object, "shape")
        order = -1 if array.column_major else 1
        is_as_declared = array.shape[::order] == edit.extents and not array.is_strided
        if shape and is_as_declared and ("kernel", "code") in self.entries:
            for extent, pad in zip(_items(shape), edit.pads[::order], strict=True):
                if pad:
                    self.file.replace(extent, _grown(self.file.text(extent), pad))
            return
        # Without code a longer row would be read too, so only the strides may grow.
        stored = [extent + pad for extent, pad in zip(edit.extents, edit.pads, strict=True)]
        steps = {
            prod(edit.extents[axis:]) * edit.element_bytes: prod(stored[axis:]) * edit.element_bytes
            for axis in range(1, len(stored) + 1)
        }
        row_bytes = edit.extents[-1] * edit.element_bytes
        for stride, length in zip(array.strides, array.shape, strict=True):
            if stride < 0 or (stride not in steps and stride * length > row_bytes):
                raise NoPatch(f"the strides of {edit.object} are not those of the rows to pad")
        strides = str([steps.get(stride, stride) for stride in array.strides])
        if ("arrays", edit.object, "order") in self.entries:
            self.file.replace(self.entries["arrays", edit.object, "order"], f"strides = {strides}")
        else:
            self._set(edit.object, "strides", strides)

    def spread(self, edit: SpreadElements) -> None:
        array = self.arrays[edit.object]
        if array.is_strided or ("arrays", edit.object, "order") in self.entries:
            raise NoPatch(f"{edit.object} has strides or an order of its own")
        self._set(edit.object, "strides", str([stride // edit.element_bytes * edit.stride for stride in array.strides]))

    def align(self, edit: StartOnLine) -> None:
        if 0 < (self.arrays[edit.object].align or 0) < edit.line:
            self._set(edit.object, "align", str(edit.line))

    def shift(self, edit: Gap) -> None:
        """Arrays start on pages of their own, so an unused one goes first, and this one right after it."""
        if not edit.shift % 4096:
            return
        entry, array = self._entry(edit.object), self.arrays[edit.object]
        if array.align and array.align < 4096:
            raise NoPatch(f"{edit.object} has an alignment of its own")
        if ("kernel", "code") not in self.entries:
            raise NoPatch("a spec without code reads every array, also one that only makes a gap")
        spacer = self._add_array(
            entry, self._unused(f"before_{edit.object}"), "u8", [("shape", f"[{edit.shift % 4096}]")]
        )
        self.file.insert(
            entry.start_byte, spacer + ("\n\n" if entry.type == "table" else f"\n{self.file.indentation(entry)}")
        )
        self._set(edit.object, "align", str(_LINE))

    # The code

    def _code(self) -> Iterator[ast.AST]:
        code = self._stated("kernel", "code")
        if code is None:
            raise NoPatch("the spec has no code to change")
        quote = 3 if text_of(code).startswith(('"""', "'''")) else 1
        self._start, data = code.start_byte + quote, self.file.data[code.start_byte + quote : code.end_byte - quote]
        if b"\\" in data:
            raise NoPatch("the spec's code has escapes in it")
        self._lines = [0, *(end.end() for end in re.finditer(rb"\n", data))]
        text = data.decode(errors="replace")
        first = next((line for line in text.splitlines() if line.strip() and not line.strip().startswith("#")), "")
        self._first_line = 2 if first[:1].isspace() else 1
        for statement in parse_python(f"if 1:\n{text}" if first[:1].isspace() else text, "exec"):
            yield from ast.walk(statement)

    def _span(self, node: ast.expr) -> Span:
        assert node.end_lineno and node.end_col_offset is not None
        start, end = (self._start + self._lines[line - self._first_line] for line in (node.lineno, node.end_lineno))
        return Span(start + node.col_offset, end + node.end_col_offset)

    def _elements(self, name: str) -> list[tuple[ast.Subscript, list[ast.expr]]]:
        """Returns each element of an array in the code with its subscripts, the shortest text first."""
        found = []
        for node in self._code():
            inner, indices = node, list[ast.expr]()
            while isinstance(inner, ast.Subscript):
                indices[:0] = inner.slice.elts if isinstance(inner.slice, ast.Tuple) else [inner.slice]
                inner = inner.value
            is_element = (
                isinstance(inner, ast.Name) and inner.id == name and len(indices) == len(self.arrays[name].shape)
            )
            if is_element and isinstance(node, ast.Subscript):
                found.append((node, indices))
        return sorted(found, key=lambda each: self._span(each[0]).end_byte - self._span(each[0]).start_byte)

    def _operand(self, node: ast.expr) -> str:
        text = self.file.text(self._span(node))
        return text if isinstance(node, ast.Name | ast.Constant | ast.Call | ast.Subscript) else f"({text})"

    def swizzle(self, edit: SwizzleRows) -> None:
        self._entry(edit.object)
        array = self.arrays[edit.object]
        order = -1 if array.column_major else 1
        if array.is_strided or array.shape[::order][-1] % edit.columns:
            raise NoPatch(f"the rows of {edit.object} are not those of its shape")
        for _, indices in self._elements(edit.object):
            *outer, column = indices[::order]
            row = self._operand(outer[0]) if outer else f"({self._operand(column)} // {edit.columns})"
            for index, extent in zip(outer[1:], array.shape[::order][1:], strict=False):
                row = f"({row} * {extent} + {self._operand(index)})"
            self.file.replace(self._span(column), swizzled(self._operand(column), row, edit))

    # Fields

    def regroup(self, edit: Regroup) -> None:
        entry, type_ = self._entry(edit.object), self._stated("arrays", edit.object, "type")
        struct = text_of(type_).strip("\"'").removeprefix("struct ").strip()
        left = {key[2]: node for key, node in self.entries.items() if len(key) == 3 and key[:2] == ("structs", struct)}
        if self.arrays[edit.object].is_strided or any(node.type != "pair" for node in left.values()):
            raise NoPatch(f"{edit.object} has strides, or its fields have tables of their own")
        places, groups = list(left.values()), {}
        for number, (name, fields) in enumerate(edit.groups, 1):
            wanted = top_level(fields) if number < len(edit.groups) else [*top_level(fields), *left]
            if members := {field: left.pop(field) for field in wanted if field in left}:
                groups[next(iter(members)) if len(members) == 1 else name] = members
        if len(groups) > 1:
            self._split(edit.object, entry, struct, groups)
        elif struct not in self.reordered:
            self.reordered.add(struct)
            texts = [self.file.text(node) for members in groups.values() for node in members.values()]
            for place, text in zip(places, texts, strict=True):
                self.file.replace(place, text)

    def _split(self, array: str, entry: Node, struct: str, groups: dict[str, dict[str, Node]]) -> None:
        rest = [
            (key[2], self.file.text(_value(node)))
            for key, node in self.entries.items()
            if len(key) == 3 and key[:2] == ("arrays", array) and key[2] != "type"
        ]
        declarations, structs, homes = [], "", dict[str, tuple[str, bool]]()
        for suffix, members in groups.items():
            name, first = self._unused(f"{array}_{suffix}"), _value(next(iter(members.values())))
            is_bare = len(members) == 1 and first.type == "string"
            type_ = text_of(first).strip("\"'") if is_bare else self._unused(f"{struct}_{name}")
            if not is_bare:
                lines = (f"{field} = {self.file.text(_value(pair))}\n" for field, pair in members.items())
                structs += f"[structs.{type_}]\n{''.join(lines)}\n"
            declarations.append(self._add_array(entry, name, type_, rest))
            homes |= dict.fromkeys(members, (name, is_bare))
        tables = [node for key, node in self.entries.items() if node.type == "table" and key[0] != "structs"]
        after = self.entries.get(("structs", struct)) or self.entries.get(("structs",))
        if after is None or after.type != "table":
            raise NoPatch(f"the struct {struct} has no table with a heading")
        following = [table.start_byte for table in tables if table.start_byte > after.start_byte]
        self.file.insert(min(following, default=len(self.file.data)), structs if following else f"\n{structs}")
        last = _items(entry)[-1]
        self.file.replace(Span(entry.start_byte, _value(last).end_byte if entry.type == "table" else last.end_byte),
                          ("\n\n" if entry.type == "table" else "\n").join(declarations))  # fmt: skip
        self._move_accesses(array, homes)

    def _move_accesses(self, array: str, homes: dict[str, tuple[str, bool]]) -> None:
        fields = {self._span(node.value): node for node in self._code() if isinstance(node, ast.Attribute)}
        for element, _ in self._elements(array):
            span = self._span(element)
            if span not in fields:
                raise NoPatch(f"a whole struct of {array} is used at {self.file.place(span)}")
            name, is_bare = homes[fields[span].attr]
            self.file.replace(Span(span.start_byte, span.start_byte + len(array.encode())), name)
            if is_bare:
                self.file.replace(self._span(fields[span]), self.file.text(span))


def _grown(extent: str, pad: int) -> str:
    """Returns `264` for `256`, and `"N + 8"` for `"N"`."""
    if extent[0] not in "\"'":
        return str(int(extent, 0) + pad)
    quote, text = extent[0], extent.strip("\"'")
    return f"{quote}({text}) + {pad}{quote}" if re.search(r"[<>&|^]", text) else f"{quote}{text} + {pad}{quote}"
