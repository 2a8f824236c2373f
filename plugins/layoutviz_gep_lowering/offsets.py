"""Splits a GEP's offset into one term for each variable index, and one constant."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.plugin import Instruction, Module, types, values

Lanes = tuple[int, ...]  # a single number serves every lane


@dataclass(frozen=True)
class Term:
    index: values.Value
    stride: int  # modulo 2^W, and not zero
    scalable: bool
    flags: tuple[str, ...]  # that its scaling may carry


@dataclass(frozen=True)
class Offset:
    type: types.IntType  # of W bits
    terms: tuple[Term, ...]
    constant: Lanes
    flags: tuple[str, ...]  # that the sums of terms and constant may carry
    idle_indices: int  # variable ones whose stride is zero

    @property
    def is_zero(self) -> bool:
        return not self.terms and not any(self.constant)


def wrap_flags(gep: Instruction | values.ConstantExpr) -> tuple[str, ...]:
    """What the GEP's own flags promise of its arithmetic, done in its own order."""
    return ("nuw",) * ("nuw" in gep.flags) + ("nsw",) * ("inbounds" in gep.flags or "nusw" in gep.flags)


def without(flag: str, flags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(other for other in flags if other != flag)


def split(module: Module, gep: Instruction | values.ConstantExpr) -> Offset | None:
    """None if the source type has no known size."""
    assert gep.element_type
    if (steps := module.data_layout.gep_steps(gep.element_type, gep.operands[1:])) is None:
        return None
    type_, promised = module.data_layout.index_type(gep.type), wrap_flags(gep)
    terms, constant, idle = [], Lanes((0,)), 0
    in_order, constant_seen = True, False
    for index, size, scalable in steps:
        stride = size % (1 << type_.bits)
        fits = size < 1 << (type_.bits - 1)
        known = (1,) if index is None else lanes_of(index)
        if known is not None and not (scalable and any(known)):
            part = tuple(values.signed(lane, type_.bits) * size for lane in known)
            constant, constant_seen = added(constant, part), constant_seen or any(part)
        elif stride:
            assert index is not None
            terms.append(Term(index, stride, scalable, promised if fits else ()))
            in_order = in_order and not constant_seen
        else:
            idle += 1
    wrapped = tuple(values.signed(lane, type_.bits) for lane in constant)
    flags = promised if in_order and wrapped == constant else without("nsw", promised)
    return Offset(type_, tuple(terms), wrapped, flags, idle)


def lanes_of(index: values.Value) -> Lanes | None:
    """The signed numbers in a constant index."""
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
    return types.VectorType(model.count, lane, model.scalable) if isinstance(model, types.VectorType) else lane


def constant_of(type_: types.Type, lanes: Lanes) -> values.Constant:
    lane_type = types.lane_type(type_)
    assert isinstance(lane_type, types.IntType)
    numbers = tuple(values.ConstantInt(lane_type, lane) for lane in lanes)
    if len(set(numbers)) > 1:
        return values.ConstantAggregate(type_, numbers)
    return numbers[0] if type_ == lane_type else values.ConstantSplat(type_, numbers[0])
