"""Replaces calls into OpenCL's library with the instructions that they stand for, as a GPU's compiler does.

Only those that are accesses, or that can decide addresses. Passes and native runs then need to know none of them.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce

from layoutviz.analysis.library import uses_opencl_library
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Argument, ConstantInt, Value, poison

_UPDATES = ("add", "sub", "xchg", "min", "max", "and", "or", "xor")
_ORDERINGS = {0: "monotonic", 2: "acquire", 3: "release", 4: "acq_rel"}  # by `memory_order`; any other is seq_cst
_ROUNDINGS = {"rte": "rint", "rtp": "ceil", "rtn": "floor"}


def expand_library_calls(module: Module, function: Function) -> None:
    if not uses_opencl_library(module):  # in CUDA, a declared `clamp` is the user's own
        return
    replaced: dict[Value, Value] = {}
    expanded = []
    for call in list(function.instructions()):
        found = re.match(r"_Z(\d+)", call.callee or "")
        if found and call.opcode == "call" and len(call.operands) > 1 and not module.definition(call.callee):
            end = found.end() + int(found[1])
            if result := _Expansion(module, call, found.string[end:]).of(found.string[found.end() : end]):
                replaced[call] = result
                expanded.append(call)
    if expanded:
        function.replace_uses(replaced)
        function.erase(expanded)


class _Expansion:
    def __init__(self, module: Module, call: Instruction, signature: str) -> None:
        self.module, self.type, self.arguments = module, call.type, call.operands[1:]
        self.builder = Builder.before(call)
        # The first parameter's element, past pointers, qualifiers and vectors.
        plain = re.sub(
            r"U3AS\d|U4AS\d\d|U\d+CL(global|local|constant|private|generic)|U7_Atomic|Dv\d+_|[PVK]", "", signature
        )
        self.is_unsigned = plain[:1] in ("h", "t", "j", "m")
        self.is_float = isinstance(t.lane_type(self.arguments[0].type), t.FloatType)

    def of(self, name: str) -> Value | None:
        if found := re.fullmatch(r"v(load|store)(2|3|4|8|16)", name):
            return self._vector_access(found[1] == "store", int(found[2]))
        if found := re.fullmatch(r"atom(?:ic)?_(?:fetch_)?([a-z]+)(?:_explicit)?", name):
            return self._atomic(found[1].replace("exchange", "xchg"), self._ordering(name))
        if any(isinstance(argument.type, t.PointerType) for argument in self.arguments):
            return None
        if found := re.fullmatch(r"convert_(u?)[a-z]+\d*(?:_(rt[ezpn]))?", name):
            return self._converted(bool(found[1]), found[2])
        if self.is_float and name in ("dot", "length", "distance", "fast_length", "fast_distance"):
            return self._geometric(name.removeprefix("fast_"))
        return self._arithmetic(name)

    def _vector_access(self, is_store: bool, count: int) -> Value:
        vector, (offset, base) = self.arguments[0].type if is_store else self.type, self.arguments[-2:]
        element, builder = t.lane_type(vector), self.builder
        pointer = builder.gep(element, base, [builder.binary("mul", offset, count)], flags=["inbounds"])
        align = self.module.data_layout.store_size(element)
        return builder.store(self.arguments[0], pointer, align) if is_store else builder.load(vector, pointer, align)

    def _ordering(self, name: str) -> str:
        """OpenCL 1's atomics order nothing else. OpenCL 2's order everything, unless an argument says otherwise."""
        if not re.match(r"atomic_(fetch_|load|store|exchange)", name):
            return "monotonic"
        position = 1 if name.startswith("atomic_load") else 2
        order = self.arguments[position] if position < len(self.arguments) else None
        return _ORDERINGS.get(order.value, "seq_cst") if isinstance(order, ConstantInt) else "seq_cst"

    def _atomic(self, kind: str, ordering: str) -> Value | None:
        pointer, *values = self.arguments
        if kind in ("inc", "dec") and isinstance(self.type, t.IntType):
            kind, values = "add" if kind == "inc" else "sub", [ConstantInt(self.type, 1)]
        if kind not in (*_UPDATES, "cmpxchg", "load", "store") or not isinstance(pointer.type, t.PointerType):
            return None
        align = self.module.data_layout.store_size(values[0].type if kind == "store" else self.type)
        if kind in ("load", "store"):
            access = (
                self.builder.store(values[0], pointer, align)
                if kind == "store"
                else self.builder.load(self.type, pointer, align)
            )
            is_valid = ordering in ("monotonic", "release" if kind == "store" else "acquire")
            access.flags, access.predicate = ("atomic",), ordering if is_valid else "seq_cst"
            return access
        operands = f"{pointer.type} {{0}}, {self.type} {{1}}"
        if kind == "cmpxchg":
            syntax = f"cmpxchg {operands}, {self.type} {{2}} monotonic monotonic, align {align}"
            pair = Instruction("cmpxchg", t.StructType((self.type, t.I1)), [pointer, *values], syntax=syntax)
            return self.builder.insert(
                Instruction("extractvalue", self.type, [self.builder.insert(pair)], indices=(0,))
            )
        if isinstance(self.type, t.FloatType) and kind != "xchg":
            kind = f"f{kind}"
        elif self.is_unsigned and kind in ("min", "max"):
            kind = f"u{kind}"
        syntax = f"atomicrmw {kind} {operands} {ordering}, align {align}"
        return self.builder.insert(
            Instruction("atomicrmw", self.type, [pointer, values[0]], predicate=kind, syntax=syntax)
        )

    def _converted(self, to_unsigned: bool, rounding: str | None) -> Value | None:
        value, layout = self.arguments[0], self.module.data_layout
        source, target = t.lane_type(value.type), t.lane_type(self.type)
        narrows = layout.bits(target) < layout.bits(source)
        if isinstance(target, t.FloatType):
            if rounding not in (None, "rte"):
                return None
            opcode = ("fptrunc" if narrows else "fpext") if self.is_float else "su"[self.is_unsigned] + "itofp"
        elif self.is_float:
            value = self._intrinsic(_ROUNDINGS[rounding], value) if rounding in _ROUNDINGS else value
            opcode = "fptoui" if to_unsigned else "fptosi"
        else:
            opcode = "trunc" if narrows else "zext" if self.is_unsigned else "sext"
        return self.builder.cast(opcode, value, self.type)

    def _arithmetic(self, name: str) -> Value | None:
        counts = {"abs": 1, "min": 2, "max": 2, "mul24": 2, "clamp": 3, "mad24": 3, "mad": 3, "popcount": 1, "clz": 1}
        if counts.get(name) != len(self.arguments):
            return None
        first, *others = map(self._splat, self.arguments)
        family = "{}num" if self.is_float else "su"[self.is_unsigned] + "{}"
        if name in ("min", "max"):
            return self._intrinsic(family.format(name), first, *others)
        if name == "clamp":
            return self._intrinsic(
                family.format("min"), self._intrinsic(family.format("max"), first, others[0]), others[1]
            )
        if name in ("mul24", "mad24"):
            product = self.builder.binary("mul", first, others[0])
            return product if name == "mul24" else self.builder.binary("add", product, others[1])
        if name in ("abs", "clz"):
            if name == "abs" and self.is_unsigned:
                return first
            return self._intrinsic(name.replace("clz", "ctlz"), first, ConstantInt(t.I1, 0))
        return self._intrinsic("fmuladd" if name == "mad" else "ctpop", first, *others)

    def _geometric(self, name: str) -> Value:
        builder, first = self.builder, self.arguments[0]
        if name == "distance":
            first = builder.binary("fsub", first, self.arguments[1])
        products = builder.binary("fmul", first, self.arguments[1] if name == "dot" else first)
        terms: Sequence[Value] = [products]
        if isinstance(products.type, t.VectorType):
            terms = [builder.extract_element(products, lane) for lane in range(products.type.count)]
        total = reduce(lambda left, right: builder.binary("fadd", left, right), terms)
        return total if name == "dot" else self._intrinsic("sqrt", total)

    def _splat(self, value: Value) -> Value:
        if isinstance(value.type, t.VectorType) or not isinstance(self.type, t.VectorType):
            return value
        return self.builder.shuffle(self.builder.insert_element(poison(self.type), value, 0), [0] * self.type.count)

    def _intrinsic(self, name: str, *arguments: Value) -> Value:
        type_ = arguments[0].type
        lane = t.lane_type(type_)
        vector = f"v{type_.count}" if isinstance(type_, t.VectorType) else ""
        name = (
            f"llvm.{name}.{vector}{'f' if isinstance(lane, t.FloatType) else 'i'}{self.module.data_layout.bits(lane)}"
        )
        parameters = [Argument(argument.type, "") for argument in arguments]
        self.module.functions.setdefault(name, Function(name, type_, parameters, suffix="nounwind memory(none)"))
        return self.builder.call(type_, name, arguments)
