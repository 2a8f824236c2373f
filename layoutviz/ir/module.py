"""Functions, global variables and modules."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from layoutviz.errors import InputError
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import PURE, Block, DebugRecord, Instruction
from layoutviz.ir.names import LEFT_OUT_METADATA, unquote
from layoutviz.ir.types import VOID, PointerType, Type
from layoutviz.ir.values import Argument, Constant, GlobalRef, Value, poison, symbols_in

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class GlobalVariable:
    """A global variable. One that is only declared has no initialiser."""

    name: str
    value_type: Type
    initialiser: Constant | None
    constant: bool = False
    prefix: str = ""  # linkage, visibility and address space, as written
    suffix: str = ""  # section, alignment and metadata, from the first comma on

    @property
    def address(self) -> GlobalRef:
        """The constant by which instructions refer to it."""
        space = re.search(r"addrspace\((\d+)\)", self.prefix)
        return GlobalRef(PointerType(int(space[1]) if space else 0), self.name)

    @property
    def alignment(self) -> int:
        """The one that its declaration states, or else 1."""
        stated = re.search(r"\balign (\d+)", re.sub(r'"[^"]*"', "", self.suffix))
        return int(stated[1]) if stated else 1

    @property
    def is_thread_local(self) -> bool:
        """Whether each thread has a copy of its own."""
        return "thread_local" in self.prefix

    @property
    def is_internal(self) -> bool:
        """Whether no other module can name the variable."""
        return self.prefix.startswith(("internal", "private"))


@dataclass(eq=False, repr=False)
class Function:
    """A function's definition or declaration. Its first block is the entry."""

    name: str
    return_type: Type = VOID
    arguments: list[Argument] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)  # empty in a declaration
    prefix: str = ""  # what stands between `define` and the return type
    suffix: str = ""  # what follows the parameters
    variadic: bool = False

    def __repr__(self) -> str:
        return f"<function @{self.name}>"

    def instructions(self) -> Iterator[Instruction]:
        """Yields the instructions of all blocks. To edit the function meanwhile, put them in a list first."""
        for block in self.blocks:
            yield from block.instructions

    def users(self) -> defaultdict[Value, list[Instruction]]:
        """Returns the instructions that use each value now. Later edits do not update the result."""
        users = defaultdict(list)
        for instruction in self.instructions():
            for operand in instruction.operands:
                users[operand].append(instruction)
        return users

    def replace_uses(self, replacements: Mapping[Value, Value]) -> None:
        """Replaces operands everywhere, following chains such as a → b → c."""

        def final(value: Value) -> Value:
            while value in replacements:
                value = replacements[value]
            return value

        for instruction in self.instructions():
            holders: list[Instruction | DebugRecord] = [instruction, *instruction.debug_records]
            for holder in holders:
                holder.operands = [final(operand) for operand in holder.operands]

    def erase(self, instructions: Collection[Instruction]) -> None:
        """Removes instructions. Nothing else may use them, so call `replace_uses` first. Their debug records stay."""
        doomed = set(instructions)
        for block in self.blocks:
            kept: list[Instruction] = []
            orphans: list[DebugRecord] = []
            for instruction in block.instructions:
                orphans += instruction.debug_records
                if instruction not in doomed:
                    for record in orphans:
                        record.operands = [
                            poison(value.type) if value in doomed else value for value in record.operands
                        ]
                    instruction.debug_records, orphans = orphans, []
                    kept.append(instruction)
            block.instructions = kept

    def erase_if_dead(self, values: Iterable[Value]) -> None:
        """Removes those of `values`, and of what they are computed from, that have no effect and no live user."""
        suspects = _pure_closure(values)
        used_by_others = (operand for user in self.instructions() if user not in suspects for operand in user.operands)
        self.erase(suspects - _pure_closure(used_by_others))

    def copy(self) -> Function:
        """Returns a copy with its own arguments, blocks and instructions. It is in no module yet."""
        arguments = [replace(argument) for argument in self.arguments]
        blocks, _ = copy_blocks(self.blocks, dict(zip(self.arguments, arguments, strict=True)))
        return replace(self, arguments=arguments, blocks=blocks)


def substitute(function: Function, replacements: Mapping[Instruction, Value]) -> None:
    """Erases each instruction in `replacements`, and has its users use the value given for it."""
    if replacements:
        function.replace_uses(dict(replacements.items()))
        function.erase(replacements)


def reachable(roots: Iterable[Item], successors: Callable[[Item], Iterable[Item]]) -> set[Item]:
    """Returns the `roots`, their successors, the successors of those, and so on."""
    reached = set(roots)
    pending = list(reached)
    while pending:
        new = set(successors(pending.pop())) - reached
        reached |= new
        pending += new
    return reached


def _pure_closure(values: Iterable[Value]) -> set[Instruction]:
    """Returns the instructions without side effects among `values`, and among their operands in turn."""
    return reachable(_pure(values), lambda instruction: _pure(instruction.operands))


def _pure(values: Iterable[Value]) -> list[Instruction]:
    return [value for value in values if isinstance(value, Instruction) and value.opcode in PURE]


def split_before(instruction: Instruction) -> Block:
    """Moves `instruction` and all after it into a new block, which it returns.

    The caller must give the old block a terminator, and put the new one into the function.
    """
    before, rest = instruction.block, Block("")
    for successor in before.successors:
        for phi in successor.phis:
            phi.targets = [rest if source is before else source for source in phi.targets]
    position = before.instructions.index(instruction)
    for moved in before.instructions[position:]:
        rest.append(moved)
    del before.instructions[position:]
    return rest


def copy_blocks(blocks: list[Block], outside: Mapping[Value, Value]) -> tuple[list[Block], dict[Value, Value]]:
    """Returns copies of `blocks` that refer to each other, and the map from old values to new.

    `outside` gives replacements for values that are defined elsewhere, such as arguments.
    """
    new_block = {block: Block(block.name) for block in blocks}
    new_value = dict(outside)
    for block, twin in new_block.items():
        for instruction in block.instructions:
            new_value[instruction] = twin.append(instruction.copy())
    for twin in new_block.values():
        for instruction in twin.instructions:
            instruction.targets = [new_block.get(target, target) for target in instruction.targets]
            holders: list[Instruction | DebugRecord] = [instruction, *instruction.debug_records]
            for holder in holders:
                holder.operands = [
                    value if isinstance(value, Constant) else new_value.get(value, value) for value in holder.operands
                ]
    return list(new_block.values()), new_value


@dataclass(eq=False, repr=False)
class Module:
    """One translation unit: its functions and variables, and as text whatever is not modelled."""

    data_layout: DataLayout = field(default_factory=DataLayout)
    triple: str = ""
    source_filename: str | None = None  # as written, with its quotes
    types: dict[str, Type] = field(default_factory=dict)  # the named structs
    globals: dict[str, GlobalVariable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # name: the symbol that it stands for
    attribute_groups: dict[str, str] = field(default_factory=dict)  # "#0": its attributes
    metadata: dict[str, str] = field(default_factory=dict)  # "!0" or "!llvm.ident": its text
    other_lines: list[str] = field(default_factory=list)  # comdats, aliases, module assembly

    @property
    def is_cut_down(self) -> bool:
        """Whether code of the same files was left out, because the chosen function does not reach it."""
        return LEFT_OUT_METADATA in self.metadata

    def used_by_left_out_code(self) -> set[str]:
        """Returns the symbols that have users which a cut-down module does not show, whatever their linkage."""
        lists = [self.metadata[key] for key in re.findall(r"!\d+", self.metadata.get(LEFT_OUT_METADATA, ""))]
        return {unquote(name) for name in re.findall(r'"[^"]*"', " ".join(lists))}

    def copy(self) -> Module:
        """Returns a copy that can be edited freely. It shares only what is immutable."""
        return Module(
            self.data_layout,
            self.triple,
            self.source_filename,
            self.types.copy(),
            self.globals.copy(),
            {name: function.copy() for name, function in self.functions.items()},
            self.aliases.copy(),
            self.attribute_groups.copy(),
            self.metadata.copy(),
            self.other_lines.copy(),
        )

    def twins_in(self, copy: Module) -> dict[Any, Any]:
        """Maps each function, argument, block and instruction to its counterpart in a copy that is still unchanged."""
        twins: dict[Any, Any] = {}
        for old, new in zip(self.functions.values(), copy.functions.values(), strict=True):
            twins[old] = new
            twins.update(zip(old.arguments, new.arguments, strict=True))
            twins.update(zip(old.blocks, new.blocks, strict=True))
            twins.update(zip(old.instructions(), new.instructions(), strict=True))
        return twins

    def global_bytes(self, name: str) -> int | None:
        """Returns a variable's size, or None if the module does not say, as for `extern double a[]`."""
        variable = self.globals.get(name)
        try:
            return (self.data_layout.stride(variable.value_type) or None) if variable else None
        except InputError:
            return None

    def definition(self, name: str | None) -> Function | None:
        """Returns the function that `name` stands for, if the module has its body."""
        function = self.functions.get(self.aliases.get(name, name)) if name else None
        return function if function and function.blocks else None

    def reachable_from(self, function: Function) -> list[Function]:
        """Returns `function`, and each defined function that it names, directly or through others or virtual tables."""
        reached = {function.name: function}
        pending = [function]
        while pending:
            for instruction in pending.pop().instructions():
                for operand in instruction.operands:
                    for callee in self._functions_in(operand):
                        if callee.name not in reached:
                            reached[callee.name] = callee
                            pending.append(callee)
        return list(reached.values())

    def _functions_in(self, constant: Value) -> Iterator[Function]:
        for symbol in symbols_in(constant):
            table = self.globals.get(symbol.name) if symbol.name.startswith("_ZTV") else None
            named = symbols_in(table.initialiser) if table and table.initialiser else [symbol]
            yield from filter(None, (self.definition(entry.name) for entry in named))


def declare(module: Module, name: str, result: Type, parameters: Iterable[Type], attributes: str = "") -> None:
    """Adds the declaration of a function, unless the module has one of that name."""
    arguments = [Argument(type_, "") for type_ in parameters]
    module.functions.setdefault(name, Function(name, result, arguments, suffix=attributes))
