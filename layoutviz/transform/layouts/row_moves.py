"""Finds where a byte lies in padded rows from its old offset alone, which is right whatever the subscripts were.

An access that may lie across the end of a row is made in pieces.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import gcd

from layoutviz.analysis.accesses import memory_call
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, split_before
from layoutviz.ir.values import ConstantInt, Value, poison
from layoutviz.transform.layouts.allocation import without_size_claims
from layoutviz.transform.layouts.storage import CHECKED_SIZE

Binary = Callable[[str, Value, Value], Value]  # makes the instruction with that opcode and those operands
_LENGTH = 3  # the operand of a `memcpy` or a `memset`


def _number_like(value: Value, number: int) -> ConstantInt:
    assert isinstance(value.type, t.IntType)
    return ConstantInt(value.type, number)


def _floor_quotient(binary: Binary, dividend: Value, divisor: Value) -> Value:
    """Divides by a positive number, rounding down. Code may reach below a pointer, so an offset can be negative."""
    assert isinstance(dividend.type, t.IntType)
    if isinstance(divisor, ConstantInt):
        if isinstance(dividend, ConstantInt):
            return _number_like(dividend, dividend.value // divisor.value)
        if divisor.value.bit_count() == 1:
            return binary("ashr", dividend, _number_like(dividend, divisor.value.bit_length() - 1))
    sign = binary("ashr", dividend, _number_like(dividend, dividend.type.bits - 1))
    return binary("xor", binary("udiv", binary("xor", dividend, sign), divisor), sign)


@dataclass(frozen=True)
class RowGrowth:
    """How rows grow. For each axis but the first, the fastest first, it has the length and the bytes added after it.

    The first length is in bytes, and each later one counts the axis before it. All are positive.
    """

    lengths: Sequence[Value]
    added: Sequence[Value]

    def shift(self, binary: Binary, offset: Value) -> Value:
        """Computes how far the byte at `offset` moves."""
        zero = _number_like(offset, 0)
        axes = list(zip(self.lengths, self.added, strict=True))
        while axes and axes[-1][1] == zero:  # they would cost a division for nothing
            axes.pop()
        shift: Value = zero
        for length, added in axes:
            offset = _floor_quotient(binary, offset, length)
            if added != zero:
                shift = binary("add", shift, binary("mul", offset, added))
        return shift

    def moved(self, binary: Binary, offset: Value) -> Value:
        return binary("add", offset, self.shift(binary, offset))

    def column(self, binary: Binary, offset: Value) -> Value:
        """Computes how many bytes into its row `offset` lies."""
        return binary("sub", offset, binary("mul", _floor_quotient(binary, offset, self.lengths[0]), self.lengths[0]))

    def stretched(self, builder: Builder, offset: Value, size: Value) -> Value:
        """Computes what `size` bytes from `offset` take now. A size too large for any object stays as it is."""
        assert isinstance(offset.type, t.IntType) and isinstance(size.type, t.IntType)
        end = builder.binary("add", offset, builder.resize(size, offset.type, signed=False))
        growth = builder.binary("sub", self.shift(builder.binary, end), self.shift(builder.binary, offset))
        new = builder.binary("add", size, builder.resize(growth, size.type))
        if isinstance(size, ConstantInt) and (size.value < 0 or isinstance(new, ConstantInt)):
            return size if size.value < 0 else new
        overflows = builder.binary(
            "or", builder.compare("slt", size, _number_like(size, 0)), builder.compare("slt", new, size)
        )
        return builder.select(overflows, size, new)


@dataclass(frozen=True)
class OldAddress:
    """Where one pointer operand pointed before the rows grew."""

    slot: int
    base: Value
    offset: Value
    rows: RowGrowth
    unit: int  # the offset and the rows' length are multiples of so many bytes

    def pointer(self, builder: Builder, access: Instruction, skipped: Value) -> Value:
        """Computes the new address of the byte that lay `skipped` bytes further on."""
        offset = self.rows.moved(builder.binary, self._after(builder, skipped))
        moved = builder.gep(t.I8, self.base, [offset])
        return builder.cast("addrspacecast", moved, access.operands[self.slot].type)

    def column(self, builder: Builder, skipped: Value) -> Value:
        return self.rows.column(builder.binary, self._after(builder, skipped))

    def _after(self, builder: Builder, skipped: Value) -> Value:
        assert isinstance(self.offset.type, t.IntType)
        return builder.binary("add", self.offset, builder.resize(skipped, self.offset.type))


def _stretch_fill(fill: Instruction, position: OldAddress) -> None:
    """Makes a `memset` cover the pads between its rows too."""
    builder = Builder.before(fill)
    sizes = (_LENGTH, CHECKED_SIZE) if (fill.callee or "").endswith("_chk") else (_LENGTH,)
    for slot in sizes:
        fill.operands[slot] = position.rows.stretched(builder, position.offset, fill.operands[slot])
    fill.operands[position.slot] = position.pointer(builder, fill, _number_like(position.offset, 0))


def _take_out(function: Function, instruction: Instruction, names: Sequence[str]) -> tuple[Builder, list[Builder]]:
    """Cuts its block in two before `instruction`. Returns builders for the first half and for new blocks between."""
    before, rest = instruction.block, split_before(instruction)
    blocks = [Block(name) for name in names]
    position = function.blocks.index(before) + 1
    function.blocks[position:position] = [*blocks, rest]
    builders = [Builder(block) for block in (before, *blocks)]
    for builder in builders:
        builder.location = instruction.location
    return builders[0], builders[1:]


def _piece_of(whole: Instruction, alignment: int) -> Instruction:
    """Returns a copy of an access, without what holds only for the whole of it."""
    piece = whole.copy()
    piece.name, piece.debug_records = "", []
    piece.metadata = {kind: node for kind, node in whole.metadata.items() if kind == "dbg"}
    piece.syntax = piece.syntax and without_size_claims(piece.syntax)
    piece.limit_alignment(alignment)
    return piece


def _copy_row_by_row(function: Function, copy: Instruction, ends: Sequence[OldAddress], *, may_overlap: bool) -> None:
    """Turns a `memcpy` or a `memmove` into a loop whose pieces each lie inside one row, at every end in `ends`."""
    length = copy.operands[_LENGTH]
    assert isinstance(length.type, t.IntType)
    zero, type_ = _number_like(length, 0), length.type
    by_slot = {end.slot: end for end in ends}
    first, (loop,) = _take_out(function, copy, ["copy.row"])

    def pointer(builder: Builder, slot: int, skipped: Value) -> Value:
        if slot in by_slot:
            return by_slot[slot].pointer(builder, copy, skipped)
        return builder.gep(t.I8, copy.operands[slot], [skipped])

    goes_back = None  # it must, if the bytes move up within one array
    if may_overlap and copy.operands[1].type == copy.operands[2].type:
        goes_back = first.compare("ugt", pointer(first, 1, zero), pointer(first, 2, zero))
    first.jump(loop.block)

    done = loop.phi(type_, [(zero, first.block)], "copied")
    left = size = loop.binary("sub", length, done)
    for end in ends:
        room = loop.binary("sub", end.rows.lengths[0], end.column(loop, done))
        if goes_back:
            room = loop.select(goes_back, loop.binary("add", end.column(loop, loop.binary("sub", left, 1)), 1), room)
        room = loop.resize(room, type_)
        size = loop.select(loop.compare("ult", room, size), room, size)
    start = loop.select(goes_back, loop.binary("sub", left, size), done) if goes_back else done

    unit = 1 if goes_back else gcd(*(end.unit for end in ends))
    piece = _piece_of(copy, unit & -unit)
    piece.operands[1:4] = pointer(loop, 1, start), pointer(loop, 2, start), size
    if (copy.callee or "").endswith("_chk"):
        # The first piece fails the check just if the whole would have.
        is_too_long = loop.compare("ugt", length, copy.operands[CHECKED_SIZE])
        piece.operands[CHECKED_SIZE] = loop.select(is_too_long, zero, size)
    loop.insert(piece)
    following = loop.binary("add", done, size)
    done.operands.append(following)
    done.targets.append(loop.block)
    loop.branch(loop.compare("ult", following, length), loop.block, copy.block)
    function.erase([copy])


def lanes_of(type_: t.Type, size: int, unit: int) -> t.VectorType | None:
    """Returns a vector type as which a value of `size` bytes can move in pieces that divide `unit`, if there is one."""
    lane = t.lane_type(type_)
    count = type_.count if isinstance(type_, t.VectorType) else 1
    if isinstance(type_, t.VectorType) and type_.scalable:
        return None
    if isinstance(lane, t.PointerType):
        return t.VectorType(count, lane) if count > 1 and unit % (size // count) == 0 else None
    if not isinstance(lane, t.IntType | t.FloatType) or lane.bits * count != 8 * size or lane.bits % 8:
        return None
    piece = gcd(unit, lane.bits // 8)
    return t.VectorType(size // piece, lane if 8 * piece == lane.bits else t.IntType(8 * piece))


def _split_where_it_crosses(function: Function, access: Instruction, position: OldAddress, size: int) -> None:
    """Keeps a load or a store whole where it fits its row, and makes it one lane at a time where it does not."""
    lanes = lanes_of(access.accessed_type, size, position.unit)
    assert lanes
    lane_bytes, is_load = size // lanes.count, access.opcode == "load"
    zero = _number_like(position.offset, 0)
    first, (whole, loop, last) = _take_out(function, access, ["in.row", "across.rows", "across.done"])
    end = first.binary("add", position.column(first, zero), size)
    stored = None if is_load else first.cast("bitcast", access.operands[0], lanes)
    first.branch(first.compare("sle", end, position.rows.lengths[0]), whole.block, loop.block)

    at_once = access.copy()
    at_once.name, at_once.debug_records = "", []
    at_once.pointer = position.pointer(whole, access, zero)
    whole.insert(at_once)
    whole.jump(access.block)

    lane = loop.phi(zero.type, [(zero, first.block)], "lane")
    so_far = loop.phi(lanes, [(poison(lanes), first.block)]) if is_load else None
    piece = _piece_of(access, lane_bytes & -lane_bytes)
    piece.pointer, piece.merged_from = position.pointer(loop, access, loop.binary("mul", lane, lane_bytes)), ()
    if stored:
        piece.operands[0] = loop.insert(Instruction("extractelement", lanes.element, [stored, lane]))
    else:
        piece.type = lanes.element
    loop.insert(piece)
    gathered = so_far and loop.insert(Instruction("insertelement", lanes, [so_far, piece, lane]))
    following = loop.binary("add", lane, 1)
    for phi, value in ((lane, following), (so_far, gathered)):
        if phi and value:
            phi.operands.append(value)
            phi.targets.append(loop.block)
    loop.branch(loop.compare("ult", following, _number_like(zero, lanes.count)), loop.block, last.block)

    if gathered:
        results = [(at_once, whole.block), (last.cast("bitcast", gathered, access.type), last.block)]
        function.replace_uses({access: Builder(access.block).phi(access.type, results)})
    last.jump(access.block)
    function.erase([access])


def make_in_pieces(function: Function, access: Instruction, ends: list[OldAddress], size: int | None) -> None:
    """Rewrites an access that may lie across the end of a row. A copy within padded arrays has two `ends`."""
    kind = memory_call(access.callee or "")
    if kind == "set":
        _stretch_fill(access, ends[0])
    elif kind:
        _copy_row_by_row(function, access, ends, may_overlap=kind == "move")
    else:
        assert size
        _split_where_it_crosses(function, access, ends[0], size)
