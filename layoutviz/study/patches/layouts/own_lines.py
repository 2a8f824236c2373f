"""Writes the cures of false sharing into C and C++: an alignment, unused members, or an allocation of whole lines.

An alignment is for a struct that is only ever declared. `malloc`, and `new` before C++17, would not honour it, so a
struct that may lie on the heap gets unused members instead, with room enough wherever it starts.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from layoutviz.ir.instructions import Location
from layoutviz.pipeline.edits import Edit, PartFields, SpreadElements, StartOnLine, stride_anywhere
from layoutviz.study.patches.c_code.allocations import allocation_at
from layoutviz.study.patches.c_code.declarations import STRUCTS, Declared, read
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.c_code.rewriter import operand
from layoutviz.study.patches.layouts.field_order import end_with_comment, member_text, start_of_member
from layoutviz.study.patches.layouts.gaps import arrays_behind, lengthen, own_memory
from layoutviz.study.patches.layouts.struct_growth import GrowthChecks, data_members
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.layouts.subscripts import SpreadSubscripts
from layoutviz.study.patches.patch import NoPatch

OWN_LINE_EDITS = (SpreadElements, PartFields, StartOnLine)


def write_own_lines(subject: Subject, edits: Sequence[Edit]) -> None:
    """An object that cannot be aligned is left out, and the proof tells whether that matters."""
    writer = _Writer(subject)
    for edit in edits:
        if isinstance(edit, SpreadElements):
            writer.spread(edit)
        elif isinstance(edit, PartFields):
            writer.part(edit)
    subject.rewriter.finish()
    for edit in edits:
        try:
            if isinstance(edit, StartOnLine):
                writer.start_on_line(edit)
            subject.rewriter.finish()
        except NoPatch as obstacle:
            subject.rewriter.forget()
            subject.draft.left_out.append(str(obstacle))


class _Writer:
    """Several objects may share a struct, a variable or an allocation, which changes only once."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._names = subject, subject.names
        self._done: set[Symbol | Syntax | tuple[Syntax, str]] = set()

    def _is_new(self, changed: Symbol | Syntax | tuple[Syntax, str]) -> bool:
        is_new = changed not in self._done
        self._done.add(changed)
        return is_new

    # Structs

    def _struct(self, object_name: str, struct_name: str) -> Syntax | None:
        """Returns the user's struct of that name, or else the one that the object's variable is made of."""
        plain = re.sub(r"<.*", "", struct_name).rpartition("::")[2]
        owners = [name.parent for name in self._names.occurrences(plain) if name.parent and name.role == "name"]
        found = [owner for owner in owners if owner.type in STRUCTS and owner.get("body")]
        found += [
            struct
            for symbol in self._names.symbols_called(plain)
            if symbol.is_typedef and not found and (struct := self._names.struct_in(symbol.declared))
        ]
        if len({struct.place for struct in found}) == 1:
            return found[0]
        return self._names.struct_in(self._subject.variable(object_name).declared)

    def spread(self, edit: SpreadElements) -> None:
        struct = self._struct(edit.object, edit.struct)
        if struct is None or struct.type == "union_specifier":
            self._spread_subscripts(edit)
        elif self._is_new(struct):
            checks = GrowthChecks(self._subject, struct)
            is_tight = edit.is_declared and edit.stride == edit.element_bytes + -edit.element_bytes % edit.line
            if is_tight and not checks.may_lie_on_heap():
                checks.refuse_obstacles()
                self._align(data_members(struct)[0], edit.line)
            else:
                checks.refuse_obstacles(adds_at_end=True)
                stride = stride_anywhere(edit.element_bytes, edit.line) if is_tight else edit.stride
                self._add_room_at_end(struct, stride - edit.element_bytes)

    def _spread_subscripts(self, edit: SpreadElements) -> None:
        seed = self._subject.variable(edit.object)
        if seed in self._done:
            return
        spreading = SpreadSubscripts(self._subject, seed, -(-edit.stride // edit.element_bytes))
        spreading.write()
        self._done.update(spreading.flow.holders)
        for symbol in filter(spreading.flow.is_storage, spreading.flow.holders):
            if spreading.flow.holders[symbol][0].kind == "vector":
                continue
            if symbol.kind != "member":
                self._align_variable(symbol, edit.line)
            elif symbol.scope and symbol.scope.parent:
                GrowthChecks(self._subject, symbol.scope.parent).refuse_obstacles(adds_at_end=True)

    def part(self, edit: PartFields) -> None:
        outermost = self._struct(edit.object, edit.struct)
        if outermost is None:
            raise NoPatch(f"the struct that {edit.object} is made of is not defined in these files")
        members = [self._member(outermost, path) for path in edit.members]
        checks = [GrowthChecks(self._subject, struct) for struct in dict.fromkeys(struct for struct, _ in members)]
        aligns = edit.is_declared and not any(each.may_lie_on_heap() for each in checks)
        for each in checks:
            each.refuse_obstacles(adds_at_end=not aligns, adds_between=not aligns)
        new = [(struct, member) for struct, member in members if self._is_new((struct, member.where.text))]
        if aligns:
            for _, member in new:
                self._align(member, edit.line)
            return
        for statement in dict.fromkeys(member.statement for _, member in new):
            self._add_room_before([member for _, member in new if member.statement is statement], edit.line)
        if edit.is_array and self._is_new(outermost):
            self._add_room_at_end(outermost, edit.line)

    def _member(self, struct: Syntax, path: str) -> tuple[Syntax, Declared]:
        """Returns a member such as `queue.tail`, and the struct that declares it."""
        name, _, rest = path.partition(".")
        member = next((each for each in data_members(struct) if each.where.text == name), None)
        inner = self._names.struct_in(member) if member and rest else struct
        if member is None or inner is None:
            raise NoPatch(f"the member {path} is not declared in the struct at {struct.place}")
        return self._member(inner, rest) if rest else (struct, member)

    def _add_room_at_end(self, struct: Syntax, size: int) -> None:
        last = data_members(struct)[-1].statement
        file, span = self._subject.rewriter.site(last)
        member = f"char {self._subject.unused_name('padding')}[{size}];"
        if file.data[file.line_start(span.start_byte) : span.start_byte].strip():
            file.insert(span.end_byte, f" {member}")
        else:
            reason = "/* keeps the next one off this cache line */"
            file.insert(end_with_comment(file, span), f"\n{file.indentation(span)}{member} {reason}")

    def _add_room_before(self, members: Sequence[Declared], size: int) -> None:
        """The members share one declaration, which is cut before each of them."""
        statement = members[0].statement
        file, span = self._subject.rewriter.site(statement)
        starts_line = not file.data[file.line_start(span.start_byte) : span.start_byte].strip()
        separator = f"\n{file.indentation(span)}" if starts_line else " "
        rooms = {
            member.declarator: f"char {self._subject.unused_name(f'before_{member.where.text}')}[{size}];"
            for member in members
        }
        declarators = statement.all("declarator")
        if len(declarators) == 1:
            file.insert(start_of_member(file, span), rooms[declarators[0]] + separator)
            return
        lines = []
        for declarator in declarators:
            lines += [rooms[declarator]] if declarator in rooms else []
            lines.append(member_text(self._subject, [read(statement, declarator)]).partition(";")[0] + ";")
        file.replace(span, separator.join(lines))

    # Variables and blocks

    def _align(self, declared: Declared, line: int) -> None:
        statement = declared.statement
        if len(statement.all("declarator")) == 1 and not statement["type"].get("body"):
            file, span = self._subject.rewriter.site(statement)
            file.insert(span.start_byte, f"{'alignas' if statement.code.is_cxx else '_Alignas'}({line}) ")
        elif declared.declarator:  # before the statement, it would hold for the other names too
            declarator = declared.declarator
            named = declarator["declarator"] if declarator.type == "init_declarator" else declarator
            file, span = self._subject.rewriter.site(named)
            file.insert(span.end_byte, f" __attribute__((aligned({line})))")

    def _align_variable(self, symbol: Symbol, line: int) -> None:
        declared = symbol.declared
        if symbol.kind in ("parameter", "member") or (declared.has("extern") and not declared.value):
            raise NoPatch(f"{symbol.name} at {declared.where.place} is no variable whose alignment can be stated")
        if self._is_new(declared.where):
            self._align(declared, line)

    def start_on_line(self, edit: StartOnLine) -> None:
        for place in edit.allocations:
            for node in filter(self._is_new, self._allocations_at(place, edit)):
                self._give_whole_lines(node, edit)
        if edit.allocations:
            return
        variable = self._subject.variable(edit.object)
        if edit.is_declared:
            flow = own_memory(self._subject, variable)
            self._align_variable(next(iter(arrays_behind(flow)), variable), edit.line)
        else:
            raise NoPatch(f"the code that allocates {edit.object} is not in sight")

    def _allocations_at(self, place: Location, edit: StartOnLine) -> list[Syntax]:
        def candidates() -> Iterator[Syntax]:
            for code in self._names.expansions:
                for node in code.root.walk():
                    if node.type == "new_expression" or allocation_at(node, self._names):
                        yield node

        wanted = os.path.realpath(place.file), place.line
        found = [node for node in candidates() if node.code.tokens[node.first].used_at[:2] == wanted]
        if not found:
            raise NoPatch(f"{edit.object} is allocated by a library")
        return found

    def _give_whole_lines(self, node: Syntax, edit: StartOnLine) -> None:
        allocation, line = allocation_at(node, self._names), edit.line
        if allocation and allocation.allocator == "malloc":
            size = allocation.sizes[0]
            is_tight = size.type == "sizeof_expression" or size.operator == "*"
            rounded = f"({'{1}' if is_tight else operand(size, '{1}')} + {line - 1}) / {line} * {line}"
            self._subject.rewriter.replace(node, f"aligned_alloc({line}, {rounded})", size)
        elif allocation:
            lengthen(self._subject, allocation, line, edit.element_bytes)
        elif struct := self._names.struct_named(self._names.full_type(read(node, None)).base):
            if self._is_new(struct):
                GrowthChecks(self._subject, struct).refuse_obstacles(adds_at_end=True)
                self._add_room_at_end(struct, line)
        else:
            raise NoPatch(f"the type that is allocated at {node.place} cannot be made larger")
