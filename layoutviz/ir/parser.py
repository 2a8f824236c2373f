"""Parses a module in the form that LLVM 22, or our own printer, prints.

Other dialects go through `layoutviz.llvm.binding.normalise` first, which also reports users' syntax errors.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from itertools import takewhile

from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import (
    BINARY_OPERATIONS,
    CALLS,
    CASTS,
    TYPED_OPERANDS,
    Block,
    DebugRecord,
    Instruction,
    literal_syntax,
)
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import NAME, unquote
from layoutviz.ir.scanner import Scanner
from layoutviz.ir.values import Argument, Value

_TYPE_DEFINITION = re.compile(rf"^%({NAME}) = type (.*)", re.MULTILINE)

_LABEL = re.compile(rf"({NAME}):")
_RESULT = re.compile(rf"  %({NAME}) = ")
_ATTACHMENTS = re.compile(r"(?:, ![\w.-]+ !(?:\d+|\{\}|DIExpression\(\)))+$")
_LOCAL_OR_STRING = re.compile(rf'(label )?%({NAME})|"[^"]*"')


def parse_module(text: str) -> Module:
    return _ModuleParser(text).parse()


class _ModuleParser:
    """Parses the top level of a module, line by line."""

    def __init__(self, text: str) -> None:
        self.text, self.module = text, Module()
        self.type_bodies = {unquote(name): body for name, body in _TYPE_DEFINITION.findall(text)}
        self.types: dict[str, t.Type] = {}

    def named_type(self, name: str) -> t.Type:
        if name not in self.types:
            if self.type_bodies[name] == "opaque":
                self.types[name] = t.OpaqueType(str(t.StructType((), name=name)))
            else:
                body = Scanner(self.type_bodies[name], self.named_type).type()
                self.types[name] = replace(body, name=name) if isinstance(body, t.StructType) else body
        return self.types[name]

    def parse(self) -> Module:
        module = self.module
        module.types = {name: self.named_type(name) for name in self.type_bodies}
        lines = (line for line in self.text.split("\n") if line and line[0] not in ";%")
        for line in lines:
            key, _, value = line.partition(" = ")
            if line[0] == "!":
                module.metadata[key] = value
            elif line[0] == "@":
                self._global(line)
            elif line.startswith(("define ", "declare ")):
                self._function(line, lines)
            elif key.startswith("attributes "):
                module.attribute_groups[key.split()[1]] = value[1:-1].strip()
            elif key == "target datalayout":
                module.data_layout = DataLayout(value.strip('"'))
            elif key == "target triple":
                module.triple = value.strip('"')
            elif key == "source_filename":
                module.source_filename = value
            else:
                module.other_lines.append(line)
        return module

    def _global(self, line: str) -> None:
        scanner = Scanner(line, self.named_type)
        name = unquote(scanner.take()[1:])
        scanner.expect("=")
        prefix = " ".join(scanner.words_before(lambda: scanner.token in ("global", "constant", "alias", "ifunc")))
        kind = scanner.take()
        if kind in ("alias", "ifunc"):
            if kind == "alias" and (target := re.search(rf", ptr @({NAME})$", line)):
                self.module.aliases[name] = unquote(target[1])
            self.module.other_lines.append(line)
            return
        type_ = scanner.type()
        initialiser = scanner.constant(type_) if scanner.token and scanner.at_value() else None
        suffix = line[scanner.start :] if scanner.token in ("", ",") else " " + line[scanner.start :]
        self.module.globals[name] = GlobalVariable(name, type_, initialiser, kind == "constant", prefix, suffix)

    def _function(self, header: str, lines: Iterator[str]) -> None:
        scanner = Scanner(header.removesuffix(" {"), self.named_type)
        defined = scanner.take() == "define"
        prefix = " ".join(scanner.words_before(scanner.at_type))
        return_type = scanner.type()
        function = Function(unquote(scanner.take()[1:]), return_type, prefix=prefix)
        scanner.expect("(")
        while not scanner.accept(")"):
            if scanner.accept("..."):
                function.variadic = True
                continue
            type_ = scanner.type()
            attributes = scanner.words_before(lambda: scanner.token in (",", ")") or scanner.token[:1] == "%")
            name = unquote(scanner.take()[1:]) if scanner.token[0] == "%" else ""
            function.arguments.append(Argument(type_, name, " ".join(attributes)))
            scanner.accept(",")
        function.suffix = scanner.text[scanner.start :]
        self.module.functions[function.name] = function
        if defined:
            body = list(takewhile(lambda line: line != "}", lines))
            _BodyParser(function, self.named_type, self.type_bodies).parse(body)


class _BodyParser:
    """Parses the blocks and instructions of one function into it."""

    def __init__(self, function: Function, named_type: Callable[[str], t.Type], type_names: Container[str]) -> None:
        self.function = function
        self.named_type, self.type_names = named_type, type_names
        self.values: dict[str, Value] = {argument.name: argument for argument in function.arguments}
        self.blocks: dict[str, Block] = {}
        self.scanner = Scanner("", named_type)
        self.slots: list[tuple[int, int, Value | Block]] = []  # where operands and targets stand in the line

    def parse(self, lines: list[str]) -> None:
        # Everything is created before anything is read, because operands may refer forwards.
        if not _LABEL.match(lines[0]):
            numbers = [int(argument.name) for argument in self.function.arguments if argument.name.isdigit()]
            lines = [f"{max(numbers, default=-1) + 1}:", *lines]
        pending: list[tuple[Instruction, str, list[str]]] = []  # each with its text and its debug records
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
        """Returns operands, and the types written before them, since a value defined further down has no type yet."""
        values, types = [], []
        while self.scanner.at_type():
            types.append(self.scanner.type())
            values.append(self._value(types[-1]))
            self.scanner.accept(",")
        return values, types

    def _block(self) -> Block:
        self.scanner.accept("label")
        return self.blocks[unquote(self.scanner.take()[1:])]

    def _instruction(self, instruction: Instruction) -> None:
        scanner = self.scanner
        instruction.opcode = opcode = scanner.take()
        if opcode in ("tail", "musttail", "notail"):
            instruction.opcode = opcode = scanner.take()
        if opcode in CALLS:
            self._call(instruction)
        elif opcode in BINARY_OPERATIONS or opcode in ("icmp", "fcmp"):
            self._binary(instruction)
        elif opcode in CASTS:
            instruction.flags = scanner.words_before(scanner.at_type)
            instruction.operands = [self._typed_value()]
            scanner.expect("to")
            instruction.type = scanner.type()
        elif opcode in TYPED_OPERANDS or opcode in ("extractvalue", "insertvalue"):
            self._on_typed_operands(instruction)
        elif opcode in ("load", "store", "alloca"):
            self._memory(instruction)
        elif opcode == "getelementptr":
            self._getelementptr(instruction)
        elif opcode == "phi":
            self._phi(instruction)
        elif opcode in ("br", "switch", "ret", "unreachable"):
            self._terminator(instruction)
        else:
            self._rare(instruction)

    def _binary(self, instruction: Instruction) -> None:
        scanner = self.scanner
        instruction.flags = scanner.words_before(scanner.at_type)
        instruction.type = scanner.type()
        left = self._value(instruction.type)
        scanner.expect(",")
        instruction.operands = [left, self._value(instruction.type)]
        if instruction.opcode in ("icmp", "fcmp"):
            instruction.flags, instruction.predicate = instruction.flags[:-1], instruction.flags[-1]
            instruction.type = _with_lanes_of(instruction.type, t.I1)

    def _on_typed_operands(self, instruction: Instruction) -> None:
        scanner = self.scanner
        instruction.flags = scanner.words_before(scanner.at_type)
        instruction.operands, types = self._typed_values()
        instruction.indices = tuple(map(int, scanner.listed(scanner.take, "")))
        instruction.type = types[1 if instruction.opcode == "select" else 0]
        if instruction.opcode == "extractelement":
            instruction.type = t.lane_type(types[0])
        elif instruction.opcode == "shufflevector":
            instruction.type = _with_lanes_of(types[2], t.lane_type(types[0]))
        elif instruction.opcode == "extractvalue":
            for index in instruction.indices:
                instruction.type = t.member_type(instruction.type, index)

    def _memory(self, instruction: Instruction) -> None:
        scanner = self.scanner
        instruction.flags = scanner.words_before(scanner.at_type)
        if instruction.opcode == "load":
            instruction.type = scanner.type()
        elif instruction.opcode == "alloca":
            instruction.type, instruction.element_type = t.PTR, scanner.type()
        scanner.accept(",")
        instruction.operands, _ = self._typed_values()
        if "atomic" in instruction.flags:
            instruction.predicate = " ".join(scanner.words_before(lambda: scanner.token == ","))
            scanner.take()
        if scanner.accept("align"):
            instruction.align = int(scanner.take())
            scanner.accept(",")
        if scanner.token == "addrspace":
            instruction.type = t.PointerType(scanner.address_space())

    def _getelementptr(self, instruction: Instruction) -> None:
        instruction.flags = self.scanner.words_before(self.scanner.at_type)
        instruction.element_type = self.scanner.type()
        self.scanner.expect(",")
        instruction.operands, types = self._typed_values()
        widest = next((type_ for type_ in types if isinstance(type_, t.VectorType)), types[0])
        instruction.type = _with_lanes_of(widest, t.lane_type(types[0]))

    def _phi(self, instruction: Instruction) -> None:
        scanner = self.scanner
        instruction.flags = scanner.words_before(scanner.at_type)
        instruction.type = scanner.type()
        while scanner.accept("["):
            instruction.operands.append(self._value(instruction.type))
            scanner.expect(",")
            instruction.targets.append(self._block())
            scanner.expect("]")
            scanner.accept(",")

    def _terminator(self, instruction: Instruction) -> None:
        """Parses a terminator. A switch's operands are its value and cases; its targets the default and theirs."""
        scanner = self.scanner
        while scanner.token not in ("", "void"):
            if scanner.token == "label":
                instruction.targets.append(self._block())
            elif scanner.token in (",", "]") or (scanner.token == "[" and instruction.opcode == "switch"):
                scanner.take()
            else:
                instruction.operands.append(self._typed_value())

    def _call(self, instruction: Instruction) -> None:
        scanner = self.scanner
        scanner.words_before(scanner.at_type)
        instruction.type = scanner.type()
        if scanner.token == "(":  # a variadic callee's parameter types
            scanner.skip_item()
        self._value(t.PTR)
        scanner.expect("(")
        scanner.listed(self._call_argument, ")")
        self._keep_as_text(instruction, scanner.start)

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

    def _rare(self, instruction: Instruction) -> None:
        scanner = self.scanner
        if instruction.opcode in ("atomicrmw", "cmpxchg"):
            instruction.flags = scanner.words_before(scanner.at_type)
            _, types = self._typed_values()
            instruction.type = types[1] if instruction.opcode == "atomicrmw" else t.StructType((types[1], t.I1))
            instruction.predicate = instruction.flags[-1] if instruction.opcode == "atomicrmw" else ""
        elif instruction.opcode == "va_arg":
            self._typed_value()
            scanner.expect(",")
            instruction.type = scanner.type()
        elif instruction.opcode == "landingpad":
            instruction.type = scanner.type()
        elif instruction.name:
            instruction.type = t.OpaqueType("token")
        self._keep_as_text(instruction, scanner.start)

    def _keep_as_text(self, instruction: Instruction, unread: int) -> None:
        """Keeps the instruction as `syntax`. From the offset `unread` on, its operands are yet to be found."""
        self._find_locals(self.scanner.text, unread, len(self.scanner.text))
        instruction.syntax, instruction.operands, instruction.targets = self._template(self.scanner.text)

    def _find_locals(self, text: str, start: int, end: int) -> None:
        """Adds a slot for each local value or label that is named between `start` and `end`."""
        for match in _LOCAL_OR_STRING.finditer(text, start, end):
            name = unquote(match[2]) if match[2] else None
            if name is not None and match[1]:
                self.slots.append((match.end(1), match.end(), self.blocks[name]))
            elif name in self.values and (name.isdigit() or name not in self.type_names):
                self.slots.append((match.start(), match.end(), self.values[name]))

    def _template(self, text: str) -> tuple[str, list[Value], list[Block]]:
        """Returns `text` with a `{n}` in each slot, and the operands and then the targets that those number."""
        operand_count = sum(isinstance(item, Value) for _, _, item in self.slots)
        operands: list[Value] = []
        targets: list[Block] = []
        syntax, done = "", 0
        for start, end, item in self.slots:
            if isinstance(item, Value):
                number = len(operands)
                operands.append(item)
            else:
                number = operand_count + len(targets)
                targets.append(item)
            syntax += f"{literal_syntax(text[done:start])}{{{number}}}"
            done = end
        return syntax + literal_syntax(text[done:]), operands, targets


def _with_lanes_of(model: t.Type, element: t.Type) -> t.Type:
    """Returns a vector of `element` that is as long as `model`, or `element` itself if `model` is a scalar."""
    return t.VectorType(model.count, element, model.scalable) if isinstance(model, t.VectorType) else element
