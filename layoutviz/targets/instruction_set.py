"""What an instruction set makes cheap (addressing modes, immediates and registers), and how files state that.

A target file's `[instruction_set]` table overrides keys of a bundled file, which may be based on another in turn.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, get_args

import msgspec

from layoutviz.errors import unknown
from layoutviz.files import TomlFile
from layoutviz.targets.figures import Count, FigureReader, Positive, SourcedFigure

Space = Literal["generic", "global", "local", "private", "constant", "region"]
Operation = Literal["add", "shift", "multiply", "divide"]
LoopCost = Literal[
    "instructions", "registers", "recurrences", "multiplies", "base_adds", "scales", "immediates", "setup"
]
Range = tuple[int, int]  # both ends included

_FOLDER = files("layoutviz_data") / "instruction_sets"
_FALLBACK = "generic"
Weights = tuple[Count, Count]


@dataclass(frozen=True)
class Address:
    """An address of the form symbol + base + scale × index + offset. A scale of 0 stands for no index."""

    has_base: bool = True
    scale: int = 0
    offset: int = 0
    has_symbol: bool = False


@dataclass(frozen=True)
class AccessKind:
    """What decides, besides the address, which addressing modes an access may use."""

    size: int  # bytes
    space: Space = "generic"
    is_vector: bool = False
    position_independent: bool = False  # of the code that makes the access


class AddressingMode(msgspec.Struct, frozen=True):
    """A family of addresses that one instruction can compute. Its fields are the keys of a file's `mode` table."""

    base: Literal["required", "optional", "absent"] = "required"
    scales: tuple[int | Literal["size"], ...] = (0,)
    offsets: Range = (0, 0)
    offset_unit: Literal["byte", "size"] = "byte"
    symbol: Literal["never", "static", "always"] = "never"  # static: not in position-independent code
    spaces: tuple[Space, ...] = ()  # empty for a mode that serves every space
    vectors: bool = True
    cost: Count = 0

    def accepts(self, address: Address, access: AccessKind) -> bool:
        steps, misfit = divmod(address.offset, max(access.size, 1) if self.offset_unit == "size" else 1)
        takes_symbol = self.symbol == "always" or (self.symbol == "static" and not access.position_independent)
        return (
            self.base != ("absent" if address.has_base else "required")
            and (address.scale in self.scales or ("size" in self.scales and address.scale == access.size))
            and not misfit
            and self.offsets[0] <= steps <= self.offsets[1]
            and (takes_symbol or not address.has_symbol)
            and (not self.spaces or access.space in self.spaces)
            and (self.vectors or not access.is_vector)
        )


@dataclass(frozen=True)
class InstructionSet:
    """The registers, addressing modes and costs of one architecture."""

    name: str
    registers: int  # for integers and pointers
    register_bits: int
    odd_vector_bits: tuple[int, ...]  # the widths of its loads and stores that are not powers of two
    modes: tuple[AddressingMode, ...]
    immediates: Range  # of an addition or a comparison
    immediate_shifts: tuple[int, ...]
    free_truncation: bool
    fused_branches: bool  # a comparison and its branch are one instruction
    base_adds_take_a_register: bool
    cost_order: tuple[LoopCost, ...]
    costs: tuple[tuple[Operation, int, int], ...]  # an operation, its weight in one register, and in several
    address_spaces: tuple[tuple[int, Space], ...]  # LLVM's numbers

    def mode_cost(self, address: Address, access: AccessKind) -> int | None:
        """Returns the cost of the cheapest addressing mode for an access, or None if no mode fits its address."""
        if address.scale == 1 and not address.has_base:
            address = Address(True, 0, address.offset, address.has_symbol)
        if address == Address():
            return 0
        return min((mode.cost for mode in self.modes if mode.accepts(address, access)), default=None)

    def is_immediate(self, value: int) -> bool:
        """Tells whether an addition or a comparison can take `value` without a register."""
        low, high = self.immediates
        return any(not value % (1 << shift) and low <= value >> shift <= high for shift in self.immediate_shifts)

    def weight(self, operation: Operation, bits: int) -> int:
        """Returns the relative cost of an operation on integers of so many bits."""
        narrow, wide = next(weights for name, *weights in self.costs if name == operation)
        return wide if bits > self.register_bits else narrow

    def space(self, number: int) -> Space:
        """Returns the meaning of LLVM's address space `number`. One that is not listed is generic."""
        return dict(self.address_spaces).get(number, "generic")

    def space_number(self, space: Space) -> int | None:
        """Returns LLVM's number for an address space, or None if this architecture has none for it."""
        return next((number for number, named in self.address_spaces if named == space), None)


class _InstructionSetTable(msgspec.Struct):
    """An instruction set as written. A key that is left out has the value of the file that this one is based on."""

    based_on: str = ""
    architectures: tuple[str, ...] = ()
    cpus: str = ""  # a pattern for the `target-cpu` of code that this file suits better than its architecture's
    default_target: str = ""  # for a GPU's code
    registers: Positive | None = None
    register_bits: Positive | None = None
    odd_vector_bits: tuple[Positive, ...] | None = None
    immediates: tuple[int, int] | None = None
    immediate_shifts: tuple[Annotated[int, msgspec.Meta(ge=0, lt=64)], ...] | None = None
    free_truncation: bool | None = None
    fused_branches: bool | None = None
    base_adds_take_a_register: bool | None = None
    cost_order: Annotated[tuple[LoopCost, ...], msgspec.Meta(min_length=1)] | None = None
    add: Weights | None = None
    shift: Weights | None = None
    multiply: Weights | None = None
    divide: Weights | None = None
    address_spaces: tuple[tuple[Count, Space], ...] | None = None
    mode: list[Any] | None = None
    sources: dict[str, str] = {}


@cache
def _bundled_files() -> dict[str, TomlFile]:
    entries = sorted((entry for entry in _FOLDER.iterdir() if entry.name.endswith(".toml")), key=str)
    return {
        entry.name.removesuffix(".toml"): TomlFile(entry.read_text(encoding="utf-8"), entry.name) for entry in entries
    }


@cache
def _name_for(triple: str) -> str:
    """Returns the name of the bundled file for a triple's architecture."""
    architecture = triple.partition("-")[0]
    return next(
        (name for name, file in _bundled_files().items() if architecture in file.table.get("architectures", ())),
        _FALLBACK,
    )


def gpu_target_for(triple: str, cpu: str = "") -> str | None:
    """Returns the name of the bundled target for code with this triple, or None unless the triple is a GPU's."""
    base = _name_for(triple)
    variants = (file.table for file in _bundled_files().values() if file.table.get("based_on") == base)
    for_this_cpu = (table for table in variants if cpu and re.fullmatch(table.get("cpus", ""), cpu))
    name: str | None = next(for_this_cpu, _bundled_files()[base].table).get("default_target")
    return name


@cache
def instruction_set_of(triple: str) -> InstructionSet:
    """Returns the bundled description of a triple's architecture."""
    return read_instruction_set(FigureReader(_bundled_files()[_FALLBACK]), _name_for(triple), triple)


def read_instruction_set(reader: FigureReader, stated: Any, triple: str) -> InstructionSet:
    """Returns a target's instruction set. `stated` is a bundled name, a table, or None for that of the triple."""
    table: dict[str, Any] = {"based_on": _name_for(triple)}
    if stated is not None:
        table |= stated if isinstance(stated, dict) else {"based_on": stated}
    keys, figures = _with_inherited(FigureReader(reader.file), table, "instruction_set")
    reader.figures += figures.values()
    costs = tuple((name, *keys.pop(name)) for name in get_args(Operation))
    return InstructionSet(table["based_on"], modes=keys.pop("mode"), costs=costs, **keys)


def _with_inherited(reader: FigureReader, table: Any, *path: str) -> tuple[dict[str, Any], dict[str, SourcedFigure]]:
    """Returns a table's values and their sources, by key, with those that it inherits through `based_on`."""
    stated = reader.read(table, _InstructionSetTable, "", *path)
    overrides = {key: value for key, value in msgspec.structs.asdict(stated).items() if value is not None}
    for key in ("based_on", "architectures", "cpus", "default_target", "sources"):
        del overrides[key]
    if stated.mode is not None:
        overrides["mode"] = tuple(
            reader.read(mode, AddressingMode, f"mode {number + 1}.", *path, "mode", number)
            for number, mode in enumerate(stated.mode)
        )
    inherited: dict[str, Any] = {}
    figures: dict[str, SourcedFigure] = {}
    if stated.based_on or path:
        if (base := _bundled_files().get(stated.based_on)) is None:
            raise reader.file.error(unknown("instruction set", stated.based_on, _bundled_files()), *path)
        inherited, figures = _with_inherited(FigureReader(base), base.table)
    kept = {key: figure for key, figure in figures.items() if key.partition(" ")[0] not in overrides}
    return inherited | overrides, kept | {figure.key: figure for figure in reader.figures}
