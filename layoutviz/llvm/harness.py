"""Rewrites a kernel's module so that it runs on this machine, on memory that the caller lays out."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.device_maths import plain_name
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.ir.names import quote
from layoutviz.ir.printer import print_module
from layoutviz.ir.values import GlobalRef, Value
from layoutviz.llvm.binding import llvm
from layoutviz.llvm.execute import ENTRY, AddedChecks, Code
from layoutviz.llvm.retarget import keep_only, renamed, retarget, strip_debug_info
from layoutviz.llvm.trials import CONSTANT, TRIAL_ENTRY, VARIABLE
from layoutviz.llvm.work_groups import QUERIES

_FAST_MATH = frozenset(("fast", "reassoc", "contract", "arcp", "afn", "nsz", "nnan", "ninf"))
_CONVENTION = re.compile(r"\b(\w+cc|cc ?\d+)\b")
_OPENCL_EXTREME = re.compile(r"_Z3(min|max)(ii|jj|ll|mm)")
_OPENCL_NAMES = frozenset(("sqrt", "exp", "exp2", "log", "log2", "log10", "sin", "cos", "tan", "tanh", "pow", "fabs"))
_OPENCL_NAMES |= {"floor", "ceil", "fmin", "fmax", "fma"}


class Purpose(Enum):
    """For all but timing, the back end may not reorder or fuse floating-point operations."""

    TIMING = auto()
    ONE_RUN = auto()
    TRIALS = auto()


@dataclass(frozen=True)
class Replay:
    """A call that takes its results from a queue: the next entry's number, the last one's, then (result, bytes)."""

    queue: int  # its offset in the arena
    kind: str  # `realloc` also copies those bytes, `zeroed` clears them, and `posix_memalign` stores the result


@dataclass(frozen=True)
class Wiring:
    """Where the code finds things, as offsets in the arena."""

    arguments: list[int]
    result: int
    variables: Mapping[str, int]  # by symbol; the others stay in the module
    initialised: Mapping[str, int]  # the variables that start with their initialiser, and its bytes
    replays: Mapping[Instruction, Replay]
    idle: Collection[str]  # the functions that do nothing here, such as `free`
    built_ins: Mapping[str, str]  # a GPU's: the query of each, or "" for a barrier
    constructors: Sequence[str] = ()  # the functions to call first, in a trial


def harness(
    original: Module,
    kernel: str,
    wiring: Wiring,
    purpose: Purpose,
    add_checks: Callable[[Module], AddedChecks] | None = None,
) -> Code:
    """`add_checks` gets the finished copy of the module, and may rewrite it."""
    module = original.copy()
    twins = original.twins_in(module)
    module.metadata.pop("!nvvm.annotations", None)
    module.other_lines = [line for line in module.other_lines if not line.startswith("module asm")]
    strip_debug_info(module)
    keep_only(module, kernel, *wiring.constructors)
    _simplify(module, exact=purpose is not Purpose.TIMING)
    names, places, copies = dict[str, str](), dict[str, int](), list[tuple[str, int, int]]()
    added: list[str] = []

    def place(offset: int) -> str:
        places[name := f"lv.at{len(places)}"] = offset
        added.append(f"@{name} = external global i8")
        return f"@{name}"

    for number, (call, replay) in enumerate(wiring.replays.items()):
        if callee := module.functions.get(call.callee or ""):
            twins[call].operands[0] = GlobalRef(t.PTR, f"lv.call{number}")
            added.append(_define(f"lv.call{number}", callee, _replay(callee, place(replay.queue), replay.kind)))
    for name, function in list(module.functions.items()):
        if not function.blocks and (body := _stand_in(function, wiring)):
            names[name] = f"lv.function{len(names)}"
            added.append(_define(names[name], module.functions.pop(name), body))
        elif not function.blocks and (intrinsic := _maths_intrinsic(function)):
            names[name] = intrinsic
            del module.functions[name]  # LLVM declares the intrinsics that are called
    retarget(module, llvm().get_process_triple())
    checks = add_checks(module) if add_checks else None
    if checks:
        added.append(checks.text)
    if purpose is Purpose.TRIALS:
        added.append(_trial_entry(module, wiring))
        # Otherwise the optimiser would replace calls to the library, and might round their results differently.
        module.attribute_groups = {key: f'{text} "no-builtins"' for key, text in module.attribute_groups.items()}
    for name, variable in list(module.globals.items()):
        if name in wiring.variables:
            symbol = names[name] = f"lv.variable{len(names)}"
            places[symbol], space = wiring.variables[name], str(variable.address.type).removeprefix("ptr")
            module.globals[name] = GlobalVariable(name, variable.value_type, None, prefix="external" + space)
            if name in wiring.initialised:
                module.globals[f"{symbol}.0"] = GlobalVariable(f"{symbol}.0", variable.value_type, variable.initialiser)
                copies.append((f"{symbol}.0", places[symbol], wiring.initialised[name]))
    for alias, target in module.aliases.items():
        if target in wiring.variables:
            names[alias] = names[target]
            module.other_lines = [line for line in module.other_lines if not line.startswith(f"@{quote(alias)} =")]
    added.append(_entry(module.functions[kernel], list(map(place, wiring.arguments)), place(wiring.result)))
    added += [f"@lv.work_item = global [{4 * len(QUERIES)} x i64] zeroinitializer", "@lv.stack = global ptr null"]
    if has_barrier := any("@swapcontext" in text for text in added):
        added += ["@lv.waiting = global [3 x ptr] zeroinitializer", "declare i32 @swapcontext(ptr, ptr)"]
    return Code(renamed(print_module(module) + "\n".join(added) + "\n", names), places, copies, has_barrier, checks)


def _maths_intrinsic(function: Function) -> str | None:
    """For a function of a GPU's maths library."""
    plain, type_ = plain_name(function.name), function.return_type
    lane, name = t.lane_type(type_), plain if plain in _OPENCL_NAMES else plain.removesuffix("f")
    if plain == function.name or name not in _OPENCL_NAMES or not isinstance(lane, t.FloatType):
        return None
    vector = f"v{type_.count}" if isinstance(type_, t.VectorType) else ""
    return f"llvm.{name.replace('fmin', 'minnum').replace('fmax', 'maxnum')}.{vector}f{lane.bits}"


def _simplify(module: Module, *, exact: bool) -> None:
    """There is one thread, and no other module."""
    for name, variable in module.globals.items():
        prefix = re.sub(r"thread_local(\(\w+\))?", "", variable.prefix).replace("available_externally", "internal")
        module.globals[name] = replace(variable, prefix=prefix)
    for function in module.functions.values():
        function.prefix = function.prefix.replace("available_externally", "")
        lookups = [i for i in function.instructions() if (i.callee or "").startswith("llvm.threadlocal.address")]
        if lookups:
            function.replace_uses({lookup: lookup.operands[1] for lookup in lookups})
            function.erase(lookups)
        for instruction in function.instructions() if exact else ():
            instruction.flags = tuple(flag for flag in instruction.flags if flag not in _FAST_MATH)
            instruction.metadata = {}
        if exact:
            _unfuse(function)


def _unfuse(function: Function) -> None:
    """LLVM may or may not round the product in an `fmuladd`, so it becomes a multiplication and an addition."""
    sums: dict[Value, Value] = {}
    calls = [each for each in function.instructions() if (each.callee or "").startswith("llvm.fmuladd.")]
    for call in calls:
        builder, (_, left, right, addend) = Builder.before(call), call.operands
        sums[call] = builder.binary("fadd", builder.binary("fmul", left, right), addend)
    if calls:
        function.replace_uses(sums)
        function.erase(calls)


def _define(name: str, like: Function, body: list[str]) -> str:
    parameters = ", ".join(f"{argument.type} %a{number}" for number, argument in enumerate(like.arguments))
    return "\n  ".join([f"define internal {like.return_type} @{name}({parameters}) {{", *body]) + "\n}"


def _return_zero(function: Function) -> str:
    return "ret void" if function.return_type == t.VOID else f"ret {function.return_type} zeroinitializer"


def _replay(callee: Function, queue: str, kind: str) -> list[str]:
    type_ = t.PTR if kind == "posix_memalign" else callee.return_type
    body = [
        f"%next = load i64, ptr {queue}",
        f"%last = load i64, ptr getelementptr (i64, ptr {queue}, i64 1)",
        "%following = add i64 %next, 1",
        f"store i64 %following, ptr {queue}",
        "%now = call i64 @llvm.umin.i64(i64 %following, i64 %last)",
        f"%entry = getelementptr [2 x i64], ptr {queue}, i64 %now",
        f"%result = load {type_}, ptr %entry",
        "%bytes.at = getelementptr i64, ptr %entry, i64 1",
        "%bytes = load i64, ptr %bytes.at",
    ]
    if kind == "realloc":
        body.append("call void @llvm.memmove.p0.p0.i64(ptr %result, ptr %a0, i64 %bytes, i1 false)")
    if kind == "zeroed":
        body.append("call void @llvm.memset.p0.i64(ptr %result, i8 0, i64 %bytes, i1 false)")
    if kind == "posix_memalign":
        return [*body, "store ptr %result, ptr %a0", _return_zero(callee)]
    return [*body, f"ret {type_} %result"]


def _stand_in(function: Function, wiring: Wiring) -> list[str]:
    """The body for a function that this machine lacks or must not run; empty for the others."""
    type_, query = function.return_type, wiring.built_ins.get(function.name)
    if function.name in wiring.idle:
        return [_return_zero(function)]
    if found := _OPENCL_EXTREME.fullmatch(function.name):
        intrinsic = f"llvm.{'s' if found[2][0] in 'il' else 'u'}{found[1]}.{type_}"
        return [f"%result = call {type_} @{intrinsic}({type_} %a0, {type_} %a1)", f"ret {type_} %result"]
    if plain_name(function.name) == "rsqrt" and isinstance(type_, t.FloatType):
        root = f"%root = call {type_} @llvm.sqrt.f{type_.bits}({type_} %a0)"
        return [root, f"%result = fdiv {type_} 1.0, %root", f"ret {type_} %result"]
    if query == "":  # `lv.waiting` holds this work-item's context, the scheduler's, and who waits at a barrier
        return [
            "%own = load ptr, ptr @lv.waiting",
            "%scheduler = load ptr, ptr getelementptr (ptr, ptr @lv.waiting, i64 1)",
            "store ptr %own, ptr getelementptr (ptr, ptr @lv.waiting, i64 2)",
            "%status = call i32 @swapcontext(ptr %own, ptr %scheduler)",
            _return_zero(function),
        ]
    if query in ("fence", "global_offset"):
        return [_return_zero(function)]
    if query and query not in QUERIES:
        raise InputError(f"it calls {function.name}, which cannot be answered for one work-item at a time on a CPU")
    if query:
        axis = "%a0" if function.arguments else "xyz".index(function.name[-1])
        return [
            f"%axis = call i32 @llvm.umin.i32(i32 {axis}, i32 3)",
            f"%at = getelementptr [4 x i64], ptr @lv.work_item, i32 {QUERIES.index(query)}, i32 %axis",
            f"%result = load {type_}, ptr %at",
            f"ret {type_} %result",
        ]
    return []


def _entry(kernel: Function, slots: list[str], result: str) -> str:
    pairs = list(enumerate(kernel.arguments))
    convention = found[0] if (found := _CONVENTION.search(kernel.prefix)) else ""
    passed = ", ".join(f"{argument.type} {argument.attributes} %a{number}" for number, argument in pairs)
    signature = f"({', '.join([*(str(argument.type) for argument in kernel.arguments), '...'])})" * kernel.variadic
    call = f"call {convention} {kernel.return_type} {signature} @{quote(kernel.name)}({passed})"
    body = ["%slot = alloca i8", "store volatile ptr %slot, ptr @lv.stack"]
    body += [f"%a{number} = load {argument.type}, ptr {slots[number]}, align 1" for number, argument in pairs]
    if kernel.return_type == t.VOID:
        body.append(call)
    else:
        body += [f"%result = {call}", f"store {kernel.return_type} %result, ptr {result}, align 1"]
    return "\n  ".join([f"define void @{ENTRY}() {{", *body, "ret void"]) + "\n}"


def _trial_entry(module: Module, wiring: Wiring) -> str:
    """It returns 1 if a check stopped the run. Its argument moves the stack."""
    body = [
        "%unused = alloca i8, i64 %skipped",
        "store volatile ptr %unused, ptr @lv.stack",
        "%stopped = call i32 @lv.setjmp(ptr @lv.jump) returns_twice",
        "%starts = icmp eq i32 %stopped, 0",
        "br i1 %starts, label %run, label %end",
        "run:",
    ]
    for name, variable in module.globals.items():
        size = module.global_bytes(name)
        if size and name not in wiring.variables and variable.address.type == t.PTR:
            kind = VARIABLE if variable.initialiser and not variable.constant else CONSTANT
            body.append(f"call void @lv.declare(ptr @{quote(name)}, i64 {size}, i32 {kind})")
    body += [f"call void @{quote(name)}()" for name in (*wiring.constructors, ENTRY)]
    body += ["br label %end", "end:", "ret i32 %stopped"]
    return "\n".join(
        [
            "@lv.jump = global [128 x i64] zeroinitializer, align 16",
            "declare i32 @lv.setjmp(ptr) returns_twice",
            "declare void @lv.declare(ptr, i64, i32)",
            f"define i32 @{TRIAL_ENTRY}(i64 %skipped) noinline optnone {{",
            *body,
            "}",
        ]
    )
