"""Writes the instructions that replace one GEP."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.plugin import Builder, Function, Instruction, Module, types, values
from layoutviz_gep_lowering.offsets import Offset, Term, constant_of, with_lanes_of, without, wrap_flags


def is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


class Arithmetic:
    def __init__(self, module: Module, gep: Instruction, offset: Offset, *, shifts: bool) -> None:
        self._module, self._gep, self._offset, self._shifts = module, gep, offset, shifts
        self._builder = Builder.before(gep)
        self._unplaced_checks = list(gep.index_checks)

    def as_byte_gep(self) -> values.Value:
        """One step from the original base, which keeps its provenance and all of its flags."""
        gep, offset = self._gep, self._offset
        total: values.Value | None = None
        for term in offset.terms:
            scaled = self._scaled(term)
            total = scaled if total is None else self._add(total, scaled, "offset", offset.flags)
        if total is None:
            total = constant_of(with_lanes_of(gep.type, offset.type), offset.constant)
        elif any(offset.constant):
            total = self._add(total, self._constant(), "offset", offset.flags)
        operands = [gep.operands[0], total]
        return self._insert(
            Instruction("getelementptr", gep.type, operands, gep.name, gep.flags, element_type=types.I8)
        )

    def as_integers(self) -> values.Value:
        """inttoptr(ptrtoint(base) + each term + the constant)."""
        gep, offset = self._gep, self._offset
        base, flags = gep.operands[0], without("nsw", offset.flags)
        address = self._new("ptrtoint", with_lanes_of(base.type, offset.type), [base], "base")
        for term in offset.terms:
            address = self._add(address, self._scaled(term), "address", flags)
        if any(offset.constant):
            rises = "nsw" in offset.flags and min(offset.constant) >= 0
            address = self._add(address, self._constant(), "address", ("nuw",) if rises else flags)
        return self._insert(Instruction("inttoptr", gep.type, [self._spread(address, gep.type)], gep.name))

    def _constant(self) -> values.Value:
        return constant_of(with_lanes_of(self._gep.type, self._offset.type), self._offset.constant)

    def _scaled(self, term: Term) -> values.Value:
        """The index comes to W bits first: scaling it at its own width would wrap at the wrong place."""
        index, width = term.index, self._offset.type.bits
        type_ = with_lanes_of(index.type, self._offset.type)
        if isinstance(index, values.ConstantInt):
            index = values.ConstantInt(self._offset.type, index.value)
        elif (bits := self._module.data_layout.bits(types.lane_type(index.type))) < width:
            index = self._new("sext", type_, [index], "index")
        elif bits > width:
            index = self._new("trunc", type_, [index], "index", wrap_flags(self._gep))
        if term.scalable:
            size = self._spread(self._times(self._vscale(), term.stride, (), "stride"), type_)
            is_one = index == values.ConstantInt(self._offset.type, 1)
            return size if is_one else self._new("mul", type_, [index, size], "scaled", term.flags)
        return self._times(index, term.stride, term.flags, "scaled")

    def _times(self, value: values.Value, stride: int, flags: tuple[str, ...], role: str) -> values.Value:
        if stride == 1:
            return value
        is_shift = self._shifts and is_power_of_two(stride)
        by = constant_of(value.type, (stride.bit_length() - 1 if is_shift else stride,))
        return self._new("shl" if is_shift else "mul", value.type, [value, by], role, flags)

    def _vscale(self) -> values.Value:
        name = f"llvm.vscale.{self._offset.type}"
        self._module.functions.setdefault(name, Function(name, self._offset.type))
        return self._builder.call(self._offset.type, name, [], "vscale")

    def _add(self, left: values.Value, right: values.Value, role: str, flags: tuple[str, ...]) -> values.Value:
        left, right = self._spread(left, right.type), self._spread(right, left.type)
        return self._new("add", left.type, [left, right], role, flags)

    def _spread(self, value: values.Value, model: types.Type) -> values.Value:
        """A scalar, in as many lanes as `model` has."""
        if isinstance(value.type, types.VectorType) or not isinstance(model, types.VectorType):
            return value
        type_ = with_lanes_of(model, value.type)
        empty, zeros = values.poison(type_), values.ConstantWord(with_lanes_of(model, types.I32), "zeroinitializer")
        first = self._new("insertelement", type_, [empty, value, values.ConstantInt(types.I32, 0)], "lane")
        return self._new("shufflevector", type_, [first, empty, zeros], "lanes")

    def _new(
        self, opcode: str, type_: types.Type, operands: list[values.Value], role: str, flags: tuple[str, ...] = ()
    ) -> values.Value:
        stem = self._gep.name
        name = f"{stem}.{role}" if stem and not stem.isdigit() else role
        return self._insert(Instruction(opcode, type_, operands, name, flags))

    def _insert(self, new: Instruction) -> Instruction:
        """A spec's bounds check moves to the first instruction that takes its index."""
        for check in list(self._unplaced_checks):
            if (index := self._gep.operands[check.operand]) in new.operands and not isinstance(index, values.Constant):
                new.index_checks += (replace(check, operand=new.operands.index(index)),)
                self._unplaced_checks.remove(check)
        return self._builder.insert(new)
