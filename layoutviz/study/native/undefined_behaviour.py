"""Adds checks for undefined behaviour to a module, so that a run can tell whether its result means anything.

An access outside its object stops the run, and so does running out of fuel, which is a limit on the branches taken. An
operation that gives poison, such as a signed overflow, only sets its own flag. `llvm.trials` answers `lv.locate` and
`lv.declare`.
"""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.origins import origins
from layoutviz.analysis.threads import OWN_PARAMETERS, forked_function
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, ConstantWord, Value
from layoutviz.llvm.execute import AddedChecks
from layoutviz.llvm.trials import CONSTANT, STACK_SLOT

# Library functions that use a buffer: its position among the operands, and those whose product is its size.
_BUFFERS = {
    **dict.fromkeys(("fwrite", "fread", "fwrite_unlocked", "fread_unlocked", "qsort"), ((1, (2, 3)),)),
    **dict.fromkeys(("write", "read", "pwrite", "pread"), ((2, (3,)),)),
    **dict.fromkeys(("memcmp", "bcmp"), ((1, (3,)), (2, (3,)))),
    "bzero": ((1, (2,)),),
}
_FARTHEST_STEP = 1 << 30  # no object of a native run is larger

# Each access remembers the bounds of the object that it used last, so that it seldom has to ask `lv.locate`.
_RUNTIME = """
@lv.fuel = global i64 0
declare i32 @lv.locate(i64, i64, i64, ptr)
declare void @lv.longjmp(ptr, i32)
define internal void @lv.require(i1 %holds) {
  %fuel = load i64, ptr @lv.fuel
  %left = sub i64 %fuel, 1
  store i64 %left, ptr @lv.fuel
  %has.fuel = icmp sgt i64 %left, 0
  %fine = and i1 %holds, %has.fuel
  br i1 %fine, label %done, label %stop
stop:
  call void @lv.longjmp(ptr @lv.jump, i32 1)
  unreachable
done:
  ret void
}
define internal void @lv.check(ptr %base.pointer, ptr %pointer, i64 %size, i32 %site) {
  %base = ptrtoint ptr %base.pointer to i64
  %address = ptrtoint ptr %pointer to i64
  %bounds = getelementptr [2 x i64], ptr @lv.bounds, i32 %site
  %length.at = getelementptr i64, ptr %bounds, i32 1
  %start = load i64, ptr %bounds
  %length = load i64, ptr %length.at
  %base.offset = sub i64 %base, %start
  %offset = sub i64 %address, %start
  %room = sub i64 %length, %offset
  %base.inside = icmp ule i64 %base.offset, %length
  %starts.inside = icmp ule i64 %offset, %length
  %ends.inside = icmp ule i64 %size, %room
  %both = and i1 %base.inside, %starts.inside
  %known = and i1 %both, %ends.inside
  %bits = or i64 %address, %size
  %idle = icmp eq i64 %bits, 0
  %inside = or i1 %known, %idle
  br i1 %inside, label %done, label %ask
ask:
  %answer = call i32 @lv.locate(i64 %base, i64 %address, i64 %size, ptr %bounds)
  %found = icmp ne i32 %answer, 0
  call void @lv.require(i1 %found)
  br label %done
done:
  ret void
}"""


def add_checks(module: Module) -> AddedChecks:
    """Inserts the checks into `module`, and returns the IR of the functions that they call."""
    checks = _CheckInserter(module)
    return AddedChecks(checks.text(), checks.accesses, checks.operations)


class _CheckInserter:
    """Puts calls to checks around a module's instructions, and numbers the accesses and operations checked."""

    def __init__(self, module: Module) -> None:
        self._layout = module.data_layout
        self.accesses = 0
        self.operations = 0
        self._helpers: dict[tuple[str, str], str] = {}  # by parameters and body: the name
        calls = [call for function in module.functions.values() for call in function.instructions()]
        regions = dict.fromkeys(filter(None, (forked_function(module, call) for call in calls)))
        for function in module.functions.values():
            self._check_function(function)
        for region in regions:  # OpenMP's runtime passes pointers to two numbers of its own
            builder = Builder.before(region.blocks[0].instructions[0])
            for number in region.arguments[:OWN_PARAMETERS]:
                builder.call(t.VOID, "lv.declare", [number, ConstantInt(t.I64, 4), ConstantInt(t.I32, CONSTANT)])

    def text(self) -> str:
        parts = [
            _RUNTIME,
            f"@lv.bounds = global [{2 * self.accesses + 2} x i64] zeroinitializer",
            f"@lv.poisoned = global [{self.operations + 1} x i8] zeroinitializer",
        ]
        for (parameters, body), name in self._helpers.items():
            parts.append(f"define internal void @{name}({parameters}, i32 %site) {{\n{body}\n}}")
        return "\n".join(parts)

    def _check_function(self, function: Function) -> None:
        users = function.users()
        for block in function.blocks:
            instructions, block.instructions = block.instructions, []
            builder = Builder(block)
            for instruction in instructions:
                self._check_before(builder, instruction)
                block.append(instruction)
                if instruction.opcode == "alloca" and instruction.type == t.PTR:
                    self._declare_slot(builder, instruction)
                elif instruction.opcode == "getelementptr" and instruction.type == t.PTR:
                    self._check_derived_pointer(builder, instruction, users[instruction])

    def _check_before(self, builder: Builder, instruction: Instruction) -> None:
        operands = instruction.operands
        for reference in references(instruction):
            if t.lane_type(operands[reference.pointer].type) != t.PTR:
                raise InputError("it uses another address space, where bounds cannot be checked")
            if reference.mask is not None:
                self._check_lanes(builder, operands[reference.pointer], operands[reference.mask], reference)
                continue
            if reference.length is None:
                assert reference.type
                size: Value = ConstantInt(t.I64, self._layout.store_size(reference.type))
            else:
                size = builder.resize(operands[reference.length], t.I64, signed=False)
            self._check_bounds(builder, operands[reference.pointer], size)
        for buffer, factors in _BUFFERS.get(instruction.callee or "", ()):
            if len(operands) > max(factors) and operands[buffer].type == t.PTR:
                self._check_bounds(builder, operands[buffer], _product(builder, [operands[at] for at in factors]))
        if instruction.callee == "llvm.assume":
            builder.call(t.VOID, "lv.require", [operands[1]])
        elif instruction.opcode == "unreachable":
            builder.call(t.VOID, "lv.require", [ConstantInt(t.I1, 0)])
        elif instruction.targets and instruction.opcode != "phi":
            builder.call(t.VOID, "lv.require", [ConstantInt(t.I1, 1)])  # it only burns fuel
        for test in _poison_tests(instruction):
            self._flag_if(builder, operands, test)

    def _check_bounds(self, builder: Builder, pointer: Value, size: Value) -> None:
        """Checks that an access lies in the object that its pointer came from, and not merely in some object."""
        self._call_check(builder, _base_of(pointer), pointer, size)

    def _check_lanes(self, builder: Builder, pointer: Value, mask: Value, reference: Reference) -> None:
        """Checks each lane of a masked access. An idle lane counts as no bytes at null, which always passes."""
        assert isinstance(reference.type, t.VectorType)
        element = reference.type.element
        size, nothing = ConstantInt(t.I64, self._layout.store_size(element)), ConstantInt(t.I64, 0)
        active_lanes: Value = nothing
        for lane in range(reference.type.count):
            is_active = builder.extract_element(mask, lane)
            if pointer.type == t.PTR:
                base = _base_of(pointer)
                address = builder.gep(
                    element, pointer, [active_lanes if reference.compressed else ConstantInt(t.I64, lane)]
                )
                active_lanes = builder.binary("add", active_lanes, builder.resize(is_active, t.I64, signed=False))
            else:
                base = address = builder.extract_element(pointer, lane)
            pointers = [builder.select(is_active, value, ConstantWord(t.PTR, "null")) for value in (base, address)]
            self._call_check(builder, *pointers, builder.select(is_active, size, nothing))

    def _call_check(self, builder: Builder, *base_address_and_size: Value) -> None:
        builder.call(t.VOID, "lv.check", [*base_address_and_size, ConstantInt(t.I32, self.accesses)])
        self.accesses += 1

    def _check_derived_pointer(self, builder: Builder, pointer: Instruction, users: list[Instruction]) -> None:
        """Checks a computed pointer where a later access could no longer tell that it left its object."""
        if any(_loses_origin(pointer, user) for user in users):
            self._check_bounds(builder, pointer, ConstantInt(t.I64, 0))
        if "inbounds" in pointer.flags and any(user.opcode == "getelementptr" for user in users):
            # A second step may lead back into the object.
            test = f"""%a.number = ptrtoint ptr %a to i64
                %b.number = ptrtoint ptr %b to i64
                %step = sub i64 %a.number, %b.number
                %shifted = add i64 %step, {_FARTHEST_STEP}
                %bad = icmp ugt i64 %shifted, {2 * _FARTHEST_STEP}"""
            self._flag_if(builder, [pointer, pointer.operands[0]], test)

    def _declare_slot(self, builder: Builder, slot: Instruction) -> None:
        assert slot.element_type
        size = _product(builder, [ConstantInt(t.I64, self._layout.stride(slot.element_type)), *slot.operands])
        builder.call(t.VOID, "lv.declare", [slot, size, ConstantInt(t.I32, STACK_SLOT)])

    def _flag_if(self, builder: Builder, operands: list[Value], test: str) -> None:
        """Sets a new poison flag if `test`, which computes `%bad` from `%a` and `%b`, holds in any lane."""
        parameters = ", ".join(f"{operand.type} %{name}" for operand, name in zip(operands, "ab", strict=False))
        mask = _like(operands[0].type, t.I1)
        gather = f"call i1 @llvm.vector.reduce.or({mask} %bad)" if mask != t.I1 else "or i1 %bad, false"
        body = f"""{test}
            %any = {gather}
            br i1 %any, label %flag, label %done
        flag:
            %at = getelementptr i8, ptr @lv.poisoned, i32 %site
            store i8 1, ptr %at
            br label %done
        done:
            ret void"""
        name = self._helpers.setdefault((parameters, body), f"lv.poison{len(self._helpers)}")
        builder.call(t.VOID, name, [*operands, ConstantInt(t.I32, self.operations)])
        self.operations += 1


def _base_of(pointer: Value) -> Value:
    """Returns the one pointer that `pointer` is an offset from, or else `pointer` itself."""
    bases = origins(pointer)
    base = bases.pop() if len(bases) == 1 else pointer
    return base if base.type == t.PTR and not isinstance(base, ConstantWord) else pointer


def _loses_origin(pointer: Instruction, user: Instruction) -> bool:
    """Tells whether an access through what `user` makes of the pointer cannot tell its object."""
    if user.opcode in ("phi", "select"):
        return len(origins(user)) > 1
    if user.opcode in CALLS:
        return not (user.callee or "").startswith("llvm.")
    return user.opcode == "ret" or (user.opcode == "store" and user.operands[0] is pointer)


def _product(builder: Builder, factors: list[Value]) -> Value:
    product: Value = ConstantInt(t.I64, 1)
    for factor in factors:
        if isinstance(factor.type, t.IntType):
            product = builder.binary("mul", product, builder.resize(factor, t.I64, signed=False))
    return product


def _like(type_: t.Type, lane: t.Type) -> t.Type:
    """Returns a vector of `lane` with as many lanes as `type_`, or `lane` itself if that is a scalar."""
    return t.VectorType(type_.count, lane) if isinstance(type_, t.VectorType) else lane


def _constant(type_: t.Type, value: int) -> str:
    return f"splat ({type_.element} {value})" if isinstance(type_, t.VectorType) else str(value)


def _poison_tests(instruction: Instruction) -> Iterator[str]:
    """Yields IR that computes `%bad` from the operands `%a` and `%b`, for each way to get poison."""
    opcode, flags = instruction.opcode, instruction.flags
    if not instruction.operands:
        return
    type_ = instruction.operands[0].type
    if opcode in ("fptosi", "fptoui"):
        yield _conversion_test(instruction)
    if not isinstance(lane := t.lane_type(type_), t.IntType):
        return
    for flag, extend in (("nsw", "sext"), ("nuw", "zext")):
        if flag in flags and opcode == "trunc":
            yield f"""%narrow = trunc {type_} %a to {instruction.type}
                %back = {extend} {instruction.type} %narrow to {type_}
                %bad = icmp ne {type_} %back, %a"""
        elif flag in flags and opcode in ("add", "sub", "mul", "shl"):
            wide = _like(type_, t.IntType(2 * lane.bits))
            yield f"""%a.wide = {extend} {type_} %a to {wide}
                %b.wide = {extend} {type_} %b to {wide}
                %true = {opcode} {wide} %a.wide, %b.wide
                %narrow = {opcode} {type_} %a, %b
                %back = {extend} {type_} %narrow to {wide}
                %bad = icmp ne {wide} %back, %true"""
    is_by_variable = not isinstance(instruction.operands[-1], ConstantInt)
    if opcode in ("shl", "lshr", "ashr") and is_by_variable:
        yield f"%bad = icmp uge {type_} %b, {_constant(type_, lane.bits)}"
    if opcode in ("udiv", "sdiv", "urem", "srem") and is_by_variable:
        yield f"%bad = icmp eq {type_} %b, zeroinitializer"
    if "exact" in flags:
        inverse = "shl" if opcode.endswith("shr") else "mul"
        yield f"%r = {opcode} {type_} %a, %b\n%back = {inverse} {type_} %r, %b\n%bad = icmp ne {type_} %back, %a"
    if "disjoint" in flags:
        yield f"%common = and {type_} %a, %b\n%bad = icmp ne {type_} %common, zeroinitializer"
    if "samesign" in flags:
        yield f"%signs = xor {type_} %a, %b\n%bad = icmp slt {type_} %signs, zeroinitializer"
    if "nneg" in flags:
        yield f"%bad = icmp slt {type_} %a, zeroinitializer"


def _conversion_test(conversion: Instruction) -> str:
    """Returns the test that a float fits an integer: its whole part survives the way there and back."""
    source, result = conversion.operands[0].type, conversion.type
    back = "sitofp" if conversion.opcode == "fptosi" else "uitofp"
    return f"""%whole = call {source} @llvm.trunc({source} %a)
        %integer = call {result} @llvm.{conversion.opcode}.sat({source} %a)
        %back = {back} {result} %integer to {source}
        %bad = fcmp une {source} %back, %whole"""
