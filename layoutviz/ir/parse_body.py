"""Parses the instructions of one function."""

from __future__ import annotations

import re
from collections.abc import Callable, Container

from layoutviz.ir import types as t
from layoutviz.ir.instructions import BINARY_OPERATIONS, CALLS, CASTS, TYPED_OPERANDS, Block, DebugRecord, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.names import NAME, unquote
from layoutviz.ir.scanner import Scanner
from layoutviz.ir.values import Value

_LABEL = re.compile(rf"({NAME}):")
_RESULT = re.compile(rf"  %({NAME}) = ")
_ATTACHMENTS = re.compile(r"(?:, ![\w.-]+ !(?:\d+|\{\}|DIExpression\(\)))+$")
_LOCAL_OR_STRING = re.compile(rf'(label )?%({NAME})|"[^"]*"')


def parse_body(
    function: Function, lines: list[str], named_type: Callable[[str], t.Type], type_names: Container[str]
) -> None:
    _BodyParser(function, named_type, type_names).parse(lines)


class _BodyParser:
    def __init__(self, function: Function, named_type: Callable[[str], t.Type], type_names: Container[str]) -> None:
        self.function, self.named_type, self.type_names = function, named_type, type_names
        self.values: dict[str, Value] = {argument.name: argument for argument in function.arguments}
        self.blocks: dict[str, Block] = {}
        self.scanner = Scanner("", named_type)
        self.slots: list[tuple[int, int, Value | Block]] = []  # where operands and targets stand in the line

    def parse(self, lines: list[str]) -> None:
        # Everything is created before anything is read, because operands may refer forwards.
        if not _LABEL.match(lines[0]):
            numbers = [int(argument.name) for argument in self.function.arguments if argument.name.isdigit()]
            lines = [f"{max(numbers, default=-1) + 1}:", *lines]
        pending: list[tuple[Instruction, str, list[str]]] = []
        records: list[str] = []
        for line in lines:
            if line[0] != " " and (label := _LABEL.match(line)):
                name = unquote(label[1])
                self.function.blocks.append(self.blocks.setdefault(name, Block(name)))
            elif line.startswith("    #dbg_"):
                records.append(line.strip())
            elif line.startswith(("    ", "  ]")):  # switch cases, landing pad clauses, an invoke's labels
                instruction, text, before = pending.pop()
                pending.append((instruction, f"{text} {line.strip()}", before))
            else:
                result = _RESULT.match(line)
                instruction = self.function.blocks[-1].append(Instruction(""))
                if result:
                    instruction.name = unquote(result[1])
                    self.values[instruction.name] = instruction
                pending.append((instruction, line[result.end() if result else 2 :], records))
                records = []
        for instruction, text, before in pending:
            instruction.debug_records = [self._debug_record(record) for record in before]
            if attached := _ATTACHMENTS.search(text):
                instruction.metadata = dict(item.split(" ") for item in attached[0].split(", !")[1:])
                text = text[: attached.start()]
            self.scanner, self.slots = Scanner(text, self.named_type), []
            self._instruction(instruction)

    def _debug_record(self, text: str) -> DebugRecord:
        self.slots = []
        self._find_locals(text, 0, len(text))
        syntax, operands, _ = self._template(text)
        return DebugRecord(syntax, operands)

    def _value(self, type_: t.Type) -> Value:
        scanner = self.scanner
        start = scanner.start
        is_local = scanner.token[:1] == "%"
        value = self.values[unquote(scanner.take()[1:])] if is_local else scanner.constant(type_)
        self.slots.append((start, start + len(scanner.since(start)), value))
        return value

    def _typed_value(self) -> Value:
        return self._value(self.scanner.type())

    def _typed_values(self) -> tuple[list[Value], list[t.Type]]:
        """Operands and the types written before them; a value defined further down has no type yet."""
        values, types = [], []
        while self.scanner.at_type():
            types.append(self.scanner.type())
            values.append(self._value(types[-1]))
            self.scanner.accept(",")
        return values, types

    def _block(self) -> Block:
        self.scanner.accept("label")
        return self.blocks[unquote(self.scanner.take()[1:])]

    def _instruction(self, new: Instruction) -> None:
        scanner = self.scanner
        new.opcode = opcode = scanner.take()
        if opcode in ("tail", "musttail", "notail"):
            new.opcode = opcode = scanner.take()
        if opcode in CALLS:
            self._call(new)
        elif opcode in BINARY_OPERATIONS or opcode in ("icmp", "fcmp"):
            self._binary(new)
        elif opcode in CASTS:
            new.flags = scanner.words_before(scanner.at_type)
            new.operands = [self._typed_value()]
            scanner.expect("to")
            new.type = scanner.type()
        elif opcode in TYPED_OPERANDS or opcode in ("extractvalue", "insertvalue"):
            self._on_typed_operands(new)
        elif opcode in ("load", "store", "alloca"):
            self._memory(new)
        elif opcode == "getelementptr":
            self._getelementptr(new)
        elif opcode == "phi":
            self._phi(new)
        elif opcode in ("br", "switch", "ret", "unreachable"):
            self._terminator(new)
        else:
            self._rare(new)

    def _binary(self, new: Instruction) -> None:
        scanner = self.scanner
        new.flags = scanner.words_before(scanner.at_type)
        new.type = scanner.type()
        left = self._value(new.type)
        scanner.expect(",")
        new.operands = [left, self._value(new.type)]
        if new.opcode in ("icmp", "fcmp"):
            new.flags, new.predicate = new.flags[:-1], new.flags[-1]
            new.type = _with_lanes_of(new.type, t.I1)

    def _on_typed_operands(self, new: Instruction) -> None:
        scanner = self.scanner
        new.flags = scanner.words_before(scanner.at_type)
        new.operands, types = self._typed_values()
        new.indices = tuple(map(int, scanner.listed(scanner.take, "")))
        new.type = types[new.opcode == "select"]
        if new.opcode == "extractelement":
            new.type = t.lane_type(types[0])
        elif new.opcode == "shufflevector":
            new.type = _with_lanes_of(types[2], t.lane_type(types[0]))
        elif new.opcode == "extractvalue":
            for index in new.indices:
                new.type = t.member_type(new.type, index)

    def _memory(self, new: Instruction) -> None:
        scanner = self.scanner
        new.flags = scanner.words_before(scanner.at_type)
        if new.opcode == "load":
            new.type = scanner.type()
        elif new.opcode == "alloca":
            new.type, new.element_type = t.PTR, scanner.type()
        scanner.accept(",")
        new.operands, _ = self._typed_values()
        if "atomic" in new.flags:
            new.predicate = " ".join(scanner.words_before(lambda: scanner.token == ","))
            scanner.take()
        if scanner.accept("align"):
            new.align = int(scanner.take())
            scanner.accept(",")
        if scanner.token == "addrspace":
            new.type = t.PointerType(scanner.address_space())

    def _getelementptr(self, new: Instruction) -> None:
        new.flags = self.scanner.words_before(self.scanner.at_type)
        new.element_type = self.scanner.type()
        self.scanner.expect(",")
        new.operands, types = self._typed_values()
        widest = next((type_ for type_ in types if isinstance(type_, t.VectorType)), types[0])
        new.type = _with_lanes_of(widest, t.lane_type(types[0]))

    def _phi(self, new: Instruction) -> None:
        scanner = self.scanner
        new.flags = scanner.words_before(scanner.at_type)
        new.type = scanner.type()
        while scanner.accept("["):
            new.operands.append(self._value(new.type))
            scanner.expect(",")
            new.targets.append(self._block())
            scanner.expect("]")
            scanner.accept(",")

    def _terminator(self, new: Instruction) -> None:
        """A switch's operands are the value and the cases; its targets the default and theirs."""
        scanner = self.scanner
        while scanner.token not in ("", "void"):
            if scanner.token == "label":
                new.targets.append(self._block())
            elif scanner.token in (",", "]") or (scanner.token == "[" and new.opcode == "switch"):
                scanner.take()
            else:
                new.operands.append(self._typed_value())

    def _call(self, new: Instruction) -> None:
        scanner = self.scanner
        scanner.words_before(scanner.at_type)
        new.type = scanner.type()
        if scanner.token == "(":  # a variadic callee's parameter types
            scanner.skip_item()
        self._value(t.PTR)
        scanner.expect("(")
        scanner.listed(self._call_argument, ")")
        self._keep_as_text(new, scanner.start)

    def _call_argument(self) -> None:
        scanner = self.scanner
        if scanner.accept("..."):
            return
        if scanner.accept("metadata"):
            while scanner.token not in (",", ")"):
                start = scanner.start
                scanner.skip_item()
                self._find_locals(scanner.text, start, scanner.start)
            return
        type_ = scanner.type()
        scanner.words_before(scanner.at_value)
        self._value(type_)

    def _rare(self, new: Instruction) -> None:
        scanner = self.scanner
        if new.opcode in ("atomicrmw", "cmpxchg"):
            new.flags = scanner.words_before(scanner.at_type)
            _, types = self._typed_values()
            new.type = types[1] if new.opcode == "atomicrmw" else t.StructType((types[1], t.I1))
            new.predicate = new.flags[-1] if new.opcode == "atomicrmw" else ""
        elif new.opcode == "va_arg":
            self._typed_value()
            scanner.expect(",")
            new.type = scanner.type()
        elif new.opcode == "landingpad":
            new.type = scanner.type()
        elif new.name:
            new.type = t.OpaqueType("token")
        self._keep_as_text(new, scanner.start)

    def _keep_as_text(self, new: Instruction, unread: int) -> None:
        self._find_locals(self.scanner.text, unread, len(self.scanner.text))
        new.syntax, new.operands, new.targets = self._template(self.scanner.text)

    def _find_locals(self, text: str, start: int, end: int) -> None:
        for found in _LOCAL_OR_STRING.finditer(text, start, end):
            name = unquote(found[2]) if found[2] else None
            if name is not None and found[1]:
                self.slots.append((found.end(1), found.end(), self.blocks[name]))
            elif name in self.values and (name.isdigit() or name not in self.type_names):
                self.slots.append((found.start(), found.end(), self.values[name]))

    def _template(self, text: str) -> tuple[str, list[Value], list[Block]]:
        count = sum(isinstance(item, Value) for _, _, item in self.slots)
        operands: list[Value] = []
        targets: list[Block] = []
        pieces, done = [], 0
        for start, end, item in self.slots:
            pieces += [
                _literal(text[done:start]),
                f"{{{len(operands) if isinstance(item, Value) else count + len(targets)}}}",
            ]
            if isinstance(item, Value):
                operands.append(item)
            else:
                targets.append(item)
            done = end
        return "".join(pieces) + _literal(text[done:]), operands, targets


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _with_lanes_of(model: t.Type, element: t.Type) -> t.Type:
    return t.VectorType(model.count, element, model.scalable) if isinstance(model, t.VectorType) else element
