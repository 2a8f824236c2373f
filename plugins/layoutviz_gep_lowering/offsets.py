"""Splits a GEP's offset into one term for each variable index and one constant, and writes the instructions for it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from layoutviz.plugin import Builder, Function, Instruction, Module, types, values

Lanes = tuple[int, ...]  # a single number serves every lane


@dataclass(frozen=True)
class ScaledIndex:
    """One variable index of a GEP, and the bytes by which it steps. W is the width of the GEP's offset."""

    index: values.Value
    stride: int  # modulo 2^W, and not zero
    scalable: bool
    flags: tuple[str, ...]  # that its scaling may carry


@dataclass(frozen=True)
class Offset:
    """A GEP's offset in bytes: the sum of its terms and its constant."""

    type: types.IntType  # of W bits
    terms: tuple[ScaledIndex, ...]
    constant: Lanes
    flags: tuple[str, ...]  # that the sums of terms and constant may carry
    idle_indices: int  # variable ones whose stride is zero

    @property
    def is_zero(self) -> bool:
        return not self.terms and not any(self.constant)


def _wrap_flags(gep: Instruction | values.ConstantExpr) -> tuple[str, ...]:
    """Returns what the GEP's own flags promise of its arithmetic, done in its own order."""
    flags = ["nuw"] if "nuw" in gep.flags else []
    if "inbounds" in gep.flags or "nusw" in gep.flags:
        flags.append("nsw")
    return tuple(flags)


def _without_nsw(flags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(flag for flag in flags if flag != "nsw")


def split(module: Module, gep: Instruction | values.ConstantExpr) -> Offset | None:
    """Returns the GEP's offset; None if the source type has no known size."""
    assert gep.element_type
    if (steps := module.data_layout.gep_steps(gep.element_type, gep.operands[1:])) is None:
        return None
    type_, promised = module.data_layout.index_type(gep.type), _wrap_flags(gep)
    terms, constant = [], Lanes((0,))
    idle = 0
    in_order, constant_seen = True, False  # moving a constant past a term may overflow where the GEP did not
    for index, size, scalable in steps:
        stride = size % (1 << type_.bits)
        fits = size < 1 << (type_.bits - 1)
        lanes = (1,) if index is None else lanes_of(index)
        if lanes is not None and not (scalable and any(lanes)):
            part = tuple(values.signed(lane, type_.bits) * size for lane in lanes)
            constant, constant_seen = added(constant, part), constant_seen or any(part)
        elif stride:
            assert index is not None
            terms.append(ScaledIndex(index, stride, scalable, promised if fits else ()))
            in_order = in_order and not constant_seen
        else:
            idle += 1
    wrapped = tuple(values.signed(lane, type_.bits) for lane in constant)
    flags = promised if in_order and wrapped == constant else _without_nsw(promised)
    return Offset(type_, tuple(terms), wrapped, flags, idle)


def lanes_of(index: values.Value) -> Lanes | None:
    """Returns the signed numbers in a constant index; None for any other."""
    if isinstance(index, values.ConstantInt):
        return (index.value,)
    if isinstance(index, values.ConstantSplat):
        return lanes_of(index.element)
    if isinstance(index, values.ConstantAggregate):
        numbers = tuple(lane.value for lane in index.elements if isinstance(lane, values.ConstantInt))
        return numbers if len(numbers) == len(index.elements) else None
    return (0,) if isinstance(index, values.ConstantWord) and index.word == "zeroinitializer" else None


def added(first: Lanes, second: Lanes) -> Lanes:
    return tuple(first[lane % len(first)] + second[lane % len(second)] for lane in range(max(len(first), len(second))))


def with_lanes_of(model: types.Type, lane: types.Type) -> types.Type:
    """Returns a vector of `lane` that is as long as `model`, or `lane` itself if `model` is no vector."""
    return types.VectorType(model.count, lane, model.scalable) if isinstance(model, types.VectorType) else lane


def constant_of(type_: types.Type, lanes: Lanes) -> values.Constant:
    lane_type = types.lane_type(type_)
    assert isinstance(lane_type, types.IntType)
    numbers = tuple(values.ConstantInt(lane_type, lane) for lane in lanes)
    if len(set(numbers)) > 1:
        return values.ConstantAggregate(type_, numbers)
    return numbers[0] if type_ == lane_type else values.ConstantSplat(type_, numbers[0])


def is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


class GepWriter:
    """Writes the instructions that replace one GEP, just before it."""

    def __init__(self, module: Module, gep: Instruction, offset: Offset, *, shifts: bool) -> None:
        self._module, self._shifts = module, shifts
        self._gep, self._offset = gep, offset
        self._builder = Builder.before(gep)
        self._unplaced_checks = list(gep.index_checks)

    def as_byte_gep(self) -> values.Value:
        """Writes one step from the original base, which keeps its provenance and all of its flags."""
        gep, offset = self._gep, self._offset
        total: values.Value | None = None
        for term in offset.terms:
            scaled = self._scaled(term)
            total = scaled if total is None else self._add(total, scaled, "offset", offset.flags)
        if total is None:
            total = self._constant()
        elif any(offset.constant):
            total = self._add(total, self._constant(), "offset", offset.flags)
        operands = [gep.operands[0], total]
        return self._insert(
            Instruction("getelementptr", gep.type, operands, gep.name, gep.flags, element_type=types.I8)
        )

    def as_integers(self) -> values.Value:
        """Writes inttoptr(ptrtoint(base) + each term + the constant)."""
        gep, offset = self._gep, self._offset
        base, flags = gep.operands[0], _without_nsw(offset.flags)
        address = self._new("ptrtoint", with_lanes_of(base.type, offset.type), [base], "base")
        for term in offset.terms:
            address = self._add(address, self._scaled(term), "address", flags)
        if any(offset.constant):
            rises = "nsw" in offset.flags and min(offset.constant) >= 0
            address = self._add(address, self._constant(), "address", ("nuw",) if rises else flags)
        return self._insert(Instruction("inttoptr", gep.type, [self._spread(address, gep.type)], gep.name))

    def _constant(self) -> values.Value:
        return constant_of(with_lanes_of(self._gep.type, self._offset.type), self._offset.constant)

    def _scaled(self, term: ScaledIndex) -> values.Value:
        """Writes index × stride. The index comes to W bits first: at its own width it would wrap too soon."""
        index, width = term.index, self._offset.type.bits
        type_ = with_lanes_of(index.type, self._offset.type)
        if isinstance(index, values.ConstantInt):
            index = values.ConstantInt(self._offset.type, index.value)
        elif (bits := self._module.data_layout.bits(types.lane_type(index.type))) < width:
            index = self._new("sext", type_, [index], "index")
        elif bits > width:
            index = self._new("trunc", type_, [index], "index", _wrap_flags(self._gep))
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
        """Returns a scalar in as many lanes as `model` has."""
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
        """Inserts an instruction. A spec's bounds check moves to the first one that takes its index."""
        for check in list(self._unplaced_checks):
            if (index := self._gep.operands[check.operand]) in new.operands and not isinstance(index, values.Constant):
                new.index_checks += (replace(check, operand=new.operands.index(index)),)
                self._unplaced_checks.remove(check)
        return self._builder.insert(new)
