"""Each operation decides an address; LLVM's JIT says what it should be."""

import re

import numpy as np
import pytest

import layoutviz
from support.native import Native
from support.studies import TUNINGS, by_object, evaluate, traced

COUNT, MODULUS = 300, 65521
MODULE = """
define void @f(ptr %as, ptr %bs, ptr %results, ptr %sink) {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr i64, ptr %as, i64 %i
  %pb = getelementptr i64, ptr %bs, i64 %i
  %wa = load i64, ptr %pa
  %wb = load i64, ptr %pb
  {body}
  %offset = urem i64 %w, {modulus}
  %pr = getelementptr i64, ptr %results, i64 %i
  store i64 %offset, ptr %pr
  %at = getelementptr i8, ptr %sink, i64 %offset
  store i8 0, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, {count}
  br i1 %more, label %loop, label %end
end:
  ret void
}}"""


def call(name, *extra, arity=2):
    return f"%r = call T @llvm.{name}.T({', '.join(['T %a', 'T %b'][:arity] + list(extra))})"


INTEGER = {
    **{op: f"%r = {op} T %a, %b" for op in ("add", "sub", "mul", "and", "or", "xor")},
    **{op: f"%d = or T %b, 2\n%e = and T %d, -2\n%r = {op} T %a, %e" for op in ("udiv", "sdiv", "urem", "srem")},
    **{op: f"%d = and T %b, 7\n%r = {op} T %a, %d" for op in ("shl", "lshr", "ashr")},
    **{p: f"%c = icmp {p} T %a, %b\n%r = sext i1 %c to T" for p in ("eq", "ne", "ult", "uge", "slt", "sle", "sgt")},
    **{name: call(name) for name in ("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat")},
    **{name: call(name, "i1 false", arity=1) for name in ("abs", "ctlz", "cttz")},
    **{name: call(name, arity=1) for name in ("ctpop", "bitreverse")},
    **{name: call(name, "T %b") for name in ("fshl", "fshr")},
    "scmp": "%r = call T @llvm.scmp.T.T(T %a, T %b)",
    **{
        name: f"%p = call {{T, i1}} @llvm.{name}.with.overflow.T(T %a, T %b)\n%o = extractvalue {{T, i1}} %p, 1\n"
        "%v = extractvalue {T, i1} %p, 0\n%r = select i1 %o, T 5, T %v"
        for name in ("uadd", "sadd", "usub", "ssub", "umul", "smul")
    },
}
FLOATS = "%sa = trunc i64 %wa to i16\n%sb = trunc i64 %wb to i8\n%x = sitofp i16 %sa to F\n%y = uitofp i8 %sb to F\n%a = fdiv F %x, 8.0\n"
FLOATING = {
    **{op: f"%r = {op} F %a, %y" for op in ("fadd", "fsub", "fmul", "fdiv")},
    **{name: f"%r = call F @llvm.{name}(F %a)" for name in ("floor", "ceil", "round", "rint", "trunc", "fabs", "sqrt")},
    **{name: f"%r = call F @llvm.{name}(F %a, F %y)" for name in ("minnum", "maxnum", "copysign")},
    **{
        p: f"%q = fdiv F %a, %y\n%c = fcmp {p} F %q, 1.0\n%r = uitofp i1 %c to F"
        for p in ("oeq", "one", "ogt", "ole", "ord", "ueq", "une", "ult", "uge", "uno")
    },
}
VECTORS = {
    "bswap": "%w = call i64 @llvm.bswap.i64(i64 %wa)",
    "shuffle": "%v = bitcast i64 %wa to <4 x i16>\n%u = bitcast i64 %wb to <4 x i16>\n"
    "%s = shufflevector <4 x i16> %v, <4 x i16> %u, <4 x i32> <i32 7, i32 0, i32 2, i32 4>\n%w = bitcast <4 x i16> %s to i64",
    "mask bits": "%v = bitcast i64 %wa to <8 x i8>\n%c = icmp sgt <8 x i8> %v, splat (i8 9)\n"
    "%m = bitcast <8 x i1> %c to i8\n%w = zext i8 %m to i64",
    "variable lane": "%v = bitcast i64 %wa to <8 x i8>\n%l = and i64 %wb, 7\n%e = extractelement <8 x i8> %v, i64 %l\n"
    "%k = xor i64 %l, 3\n%u = insertelement <8 x i8> %v, i8 %e, i64 %k\n%w = bitcast <8 x i8> %u to i64",
    "reduce": "%v = bitcast i64 %wa to <4 x i16>\n%m = call i16 @llvm.vector.reduce.smax.v4i16(<4 x i16> %v)\n"
    "%s = call i16 @llvm.vector.reduce.add.v4i16(<4 x i16> %v)\n%x = xor i16 %m, %s\n%w = sext i16 %x to i64",
    "wide product": "%x = zext i64 %wa to i128\n%y = sext i64 %wb to i128\n%p = mul i128 %x, %y\n"
    "%h = lshr i128 %p, 64\n%w = trunc i128 %h to i64",
}


def check(write, body):
    edges = np.array([0, 1, -1, 2, 127, 128, 255, 1 << 31, (1 << 31) - 1, 1 << 32, -(1 << 63), (1 << 63) - 1])
    noise = np.random.default_rng(1).integers(-(1 << 63), 1 << 63, (2, COUNT - 144)) >> np.arange(COUNT - 144) % 64
    first, second = np.append(np.repeat(edges, 12), noise[0]), np.append(np.tile(edges, 12), noise[1])
    evaluation = evaluate(
        write("f.ll", MODULE.format(body=body, modulus=MODULUS, count=COUNT)),
        data={"as": first, "bs": second},
        place={"sink": 0},
    )
    results = np.zeros(COUNT, np.int64)
    Native(evaluation.emit()).call("f", first, second, results, np.zeros(MODULUS, np.uint8))
    for name in ("scalar", "eager", "compiled"):
        assert [
            address for _, address, size in traced(evaluation.before.kernel, TUNINGS[name]) if size == 1
        ] == results.tolist()


@pytest.mark.parametrize("name", INTEGER)
def test_integer_operations(write, name):
    parts = []
    for bits in (8, 33, 64):  # one function for the three widths, to keep the test quick
        text = f"%a = CUT i64 %wa to T\n%b = CUT i64 %wb to T\n{INTEGER[name]}\n%x = GROW T %r to i64"
        text = text.replace("CUT", "trunc" if bits < 64 else "bitcast").replace(
            "GROW", "sext" if bits < 64 else "bitcast"
        )
        parts.append(re.sub(r"%(\w)\b", rf"%\g<1>{bits}", text.replace("T", f"i{bits}")))
    check(write, "\n".join(parts) + "\n%m = mul i64 %x8, 977\n%n = xor i64 %m, %x33\n%w = add i64 %n, %x64")


@pytest.mark.parametrize("name", FLOATING)
def test_floating_point_operations(write, name):
    type_ = "float" if len(name) % 2 else "double"
    tail = "\n%big = fmul F %r, 1000.0\n%s = call i32 @llvm.fptosi.sat(F %big)\n%w = sext i32 %s to i64"
    check(write, (FLOATS + FLOATING[name] + tail).replace("F", type_))


@pytest.mark.parametrize("name", VECTORS)
def test_vector_and_bit_operations(write, name):
    check(write, VECTORS[name])


@pytest.mark.parametrize("bit", range(10))
def test_each_class_of_floats_has_its_own_bit(write, bit):
    members = [0x7F800001, 0xFFC00000, 0xFF800000, 0x80800000, 0x807FFFFF, 0x80000000, 0, 1, 0x7F7FFFFF, 0x7F800000]
    stores = "".join(
        f"%number{at} = bitcast i32 {member} to float\n"
        f"%is{at} = call i1 @llvm.is.fpclass.f32(float %number{at}, i32 {1 << bit})\n"
        f"%wide{at} = zext i1 %is{at} to i64\n%at{at} = getelementptr i8, ptr %a, i64 %wide{at}\n"
        f"store i8 0, ptr %at{at}\n"
        for at, member in enumerate(members)
    )
    accesses = by_object(layoutviz.load(write("k.ll", f"define void @f(ptr %a) {{\n{stores}ret void\n}}")))
    assert [offset for _, _, offset, _ in accesses] == [int(at == bit) for at in range(10)]
