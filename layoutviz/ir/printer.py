"""Prints modules as LLVM 22 assembly."""

from __future__ import annotations

from bisect import bisect_left

from layoutviz.ir.instructions import BINARY_OPERATIONS, CASTS, Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import quote
from layoutviz.ir.types import VOID, PointerType, StructType
from layoutviz.ir.values import Argument, Constant, Value


def print_module(module: Module) -> str:
    header = []
    if module.source_filename:
        header.append(f"source_filename = {module.source_filename}")
    if module.data_layout.text:
        header.append(f'target datalayout = "{module.data_layout.text}"')
    if module.triple:
        header.append(f'target triple = "{module.triple}"')
    sections = [
        header,
        [
            f"%{quote(name)} = type {type_.body if isinstance(type_, StructType) else 'opaque'}"
            for name, type_ in module.types.items()
        ],
        [print_global(variable) for variable in module.globals.values()],
        module.other_lines,
        *([print_function(function)] for function in module.functions.values()),
        [f"attributes {group} = {{ {text} }}" for group, text in module.attribute_groups.items()],
        [f"{key} = {text}" for key, text in module.metadata.items()],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def print_global(variable: GlobalVariable) -> str:
    kind = "constant" if variable.constant else "global"
    words = _words(variable.prefix, kind, variable.value_type, variable.initialiser or "")
    return f"@{quote(variable.name)} = {words}{variable.suffix}"


def print_function(function: Function, *, debug_info: bool = True) -> str:
    """Returns a function's text. Without `debug_info` it is for reading, and has no debug records or metadata."""
    printer = FunctionPrinter(function)
    parameters = [
        _words(argument.type, argument.attributes, printer.reference(argument) if function.blocks else "")
        for argument in function.arguments
    ]
    if function.variadic:
        parameters.append("...")
    signature = f"@{quote(function.name)}({', '.join(parameters)})"
    header = _words(function.prefix, function.return_type, signature, function.suffix)
    if not function.blocks:
        return f"declare {header}"
    lines = [f"define {header} {{"]
    for block in function.blocks:
        if block is not function.blocks[0]:
            lines.append("")
        lines.append(f"{printer.reference(block)[1:]}:")
        for instruction in block.instructions:
            text = "  " + printer.instruction(instruction)
            if debug_info:
                for record in instruction.debug_records:
                    lines.append("    " + record.syntax.format(*map(printer.reference, record.operands)))
                text += "".join(f", !{kind} {node}" for kind, node in instruction.metadata.items())
            lines.append(text)
    return "\n".join([*lines, "}"])


def _words(*parts: object) -> str:
    return " ".join(filter(None, map(str, parts)))


def _rising(items: list[Argument | Instruction | Block]) -> set[Argument | Instruction | Block]:
    """Returns the longest subsequence of `items` whose numbers rise. LLVM rejects numbers that do not."""
    ends: list[int] = []  # the lowest number that ends a rising run of each length
    lengths = []
    for item in items:
        lengths.append(bisect_left(ends, int(item.name)))
        ends[lengths[-1] : lengths[-1] + 1] = [int(item.name)]
    kept: set[Argument | Instruction | Block] = set()
    for item, length in zip(reversed(items), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(kept):
            kept.add(item)
    return kept


class FunctionPrinter:
    """Gives each value a unique name. Numbers stay as they were, so that a diff shows only real changes."""

    def __init__(self, function: Function) -> None:
        self._names: dict[Value | Block, str] = {}
        named: list[Argument | Instruction | Block] = list(function.arguments)
        for block in function.blocks:
            named += [block, *(instruction for instruction in block.instructions if instruction.type != VOID)]
        wished = {item.name for item in named}
        taken: set[str] = set()
        suffixes: dict[str, int] = {}
        numbered = _rising([item for item in named if item.name.isascii() and item.name.isdigit()])
        for item in named:
            name = item.name
            if item not in numbered and (not name or name.isdigit() or name in taken):
                stem = f"v{name}" if not name or name.isdigit() else name
                name = stem
                while name in wished or name in taken:
                    suffixes[stem] = suffixes.get(stem, 0) + 1
                    name = f"{stem}.{suffixes[stem]}"
            taken.add(name)
            self._names[item] = f"%{quote(name)}"

    def reference(self, value: Value | Block) -> str:
        """Returns how an operand or a target is written, without its type."""
        # LLVM's verifier is the one to complain about a value that was erased but is still used.
        return str(value) if isinstance(value, Constant) else self._names.get(value, "%erased.value")

    def _typed(self, value: Value) -> str:
        return f"{value.type} {self.reference(value)}"

    def instruction(self, instruction: Instruction) -> str:
        """Returns the text of one instruction, without its metadata."""
        if instruction.syntax is not None:
            slots: list[Value | Block] = [*instruction.operands, *instruction.targets]
            text = instruction.syntax.format(*map(self.reference, slots))
        else:
            text = _words(instruction.opcode, *instruction.flags, self._operands(instruction))
        return text if instruction.type == VOID else f"{self.reference(instruction)} = {text}"

    def _operands(self, instruction: Instruction) -> str:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode in BINARY_OPERATIONS or opcode in ("icmp", "fcmp"):
            return _words(instruction.predicate, f"{self._typed(operands[0])}, {self.reference(operands[1])}")
        if opcode in CASTS:
            return f"{self._typed(operands[0])} to {instruction.type}"
        if opcode == "phi":
            pairs = zip(operands, instruction.targets, strict=True)
            incoming = ", ".join(f"[ {self.reference(value)}, {self.reference(block)} ]" for value, block in pairs)
            return f"{instruction.type} {incoming}"
        parts = [self._typed(operand) for operand in operands]
        labels = [f"label {self.reference(target)}" for target in instruction.targets]
        if opcode == "switch":
            cases = "".join(f"\n    {case}, {label}" for case, label in zip(parts[1:], labels[1:], strict=True))
            return f"{parts[0]}, {labels[0]} [{cases}\n  ]"
        if opcode == "ret" and not parts:
            return "void"
        if opcode == "load" or instruction.element_type:
            parts.insert(0, str(instruction.element_type or instruction.type))
        if instruction.predicate:
            parts[-1] += f" {instruction.predicate}"
        if instruction.align:
            parts.append(f"align {instruction.align}")
        if opcode == "alloca" and isinstance(instruction.type, PointerType) and instruction.type.space:
            parts.append(f"addrspace({instruction.type.space})")
        return ", ".join([*parts, *labels, *map(str, instruction.indices)])
