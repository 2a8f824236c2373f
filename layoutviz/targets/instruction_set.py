"""What an instruction set makes cheap: addressing modes, immediates and registers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Space = Literal["generic", "global", "local", "private", "constant", "region"]
Operation = Literal["add", "shift", "multiply", "divide"]
LoopCost = Literal[
    "instructions", "registers", "recurrences", "multiplies", "base_adds", "scales", "immediates", "setup"
]
Range = tuple[int, int]  # both ends included


@dataclass(frozen=True)
class Address:
    """symbol + base + scale × index + offset, where a scale of 0 stands for no index."""

    has_base: bool = True
    scale: int = 0
    offset: int = 0
    has_symbol: bool = False


@dataclass(frozen=True)
class AccessKind:
    size: int  # bytes
    space: Space = "generic"
    is_vector: bool = False
    position_independent: bool = False  # the code is


@dataclass(frozen=True)
class AddressingMode:
    base: Literal["required", "optional", "absent"] = "required"
    scales: tuple[int | Literal["size"], ...] = (0,)
    offsets: Range = (0, 0)
    offset_unit: Literal["byte", "size"] = "byte"
    symbol: Literal["never", "static", "always"] = "never"  # static: not in position-independent code
    spaces: tuple[Space, ...] = ()  # none stands for all
    vectors: bool = True
    cost: int = 0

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
    name: str
    registers: int  # for integers and pointers
    register_bits: int
    modes: tuple[AddressingMode, ...]
    immediates: Range  # of an addition or a comparison
    immediate_shifts: tuple[int, ...]
    free_truncation: bool
    fused_branches: bool  # a comparison and its branch are one instruction
    base_adds_take_a_register: bool
    cost_order: tuple[LoopCost, ...]
    costs: tuple[tuple[Operation, int, int], ...]  # each with its weight in one register, and in more
    address_spaces: tuple[tuple[int, Space], ...]  # LLVM's numbers

    def mode_cost(self, address: Address, access: AccessKind) -> int | None:
        """None unless one instruction can make the access at this address."""
        if address.scale == 1 and not address.has_base:
            address = Address(True, 0, address.offset, address.has_symbol)
        if address == Address():
            return 0
        return min((mode.cost for mode in self.modes if mode.accepts(address, access)), default=None)

    def is_immediate(self, value: int) -> bool:
        low, high = self.immediates
        return any(not value % (1 << shift) and low <= value >> shift <= high for shift in self.immediate_shifts)

    def weight(self, operation: Operation, bits: int) -> int:
        narrow, wide = next(weights for name, *weights in self.costs if name == operation)
        return wide if bits > self.register_bits else narrow

    def space(self, number: int) -> Space:
        """A number that is not listed could mean anything."""
        return dict(self.address_spaces).get(number, "generic")

    def space_number(self, space: Space) -> int | None:
        return next((number for number, named in self.address_spaces if named == space), None)
