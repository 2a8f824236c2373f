"""The part of `harness` that is for code which starts threads."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantExpr, ConstantWord, GlobalRef, Value, symbols_in
from layoutviz.llvm.retarget import drop_attributes

_THREAD_LOCAL_ALIGNMENT = 64

# `lv.library.NAME` is the system's function of that name, even if the module declares or replaces that.
_SUPPORT = """
@lv.first_thread = global ptr null
@lv.pauses = global i8 0
declare ptr @lv.library.pthread_self()
declare i64 @lv.library.sysconf(i32)
declare ptr @lv.library.__emutls_get_address(ptr)
declare void @lv.pause()
declare void @lv.free(ptr)
define internal void @lv.thread_starts() {
  %flag = load volatile i8, ptr @lv.pauses
  %pauses = icmp ne i8 %flag, 0
  br i1 %pauses, label %pause, label %done
pause:
  call void @lv.pause()
  br label %done
done:
  ret void
}
define internal ptr @lv.own_copy(ptr %variable, ptr %description) noinline nounwind willreturn memory(none) {
  %self = call ptr @lv.library.pthread_self()
  %first = load ptr, ptr @lv.first_thread
  %is_first = icmp eq ptr %self, %first
  br i1 %is_first, label %in_place, label %copied
in_place:
  ret ptr %variable
copied:
  %copy = call ptr @lv.library.__emutls_get_address(ptr %description)
  %bytes = load i64, ptr %description
  %size = sub i64 %bytes, 1
  %mark = getelementptr i8, ptr %copy, i64 %size
  %marked = load i8, ptr %mark
  %is_new = icmp eq i8 %marked, 0
  br i1 %is_new, label %new, label %done
new:
  store i8 1, ptr %mark
  ON_NEW_COPY
  br label %done
done:
  ret ptr %copy
}
"""


@dataclass(frozen=True)
class ThreadWiring:
    """What the harness must know of a module's threads."""

    cores: int  # what the code is told when it asks for their number
    core_queries: Collection[str]  # the functions by which it asks
    core_settings: Collection[int]  # the arguments with which `sysconf` does
    starts: Collection[str]  # the functions with which threads begin
    arena_bytes: int = 0  # if the threads really allocate: the offsets up to here are not to be freed


def thread_support(
    module: Module, thread_locals: Collection[str], wiring: ThreadWiring, *, may_pause: bool, on_new_copy: str
) -> list[str]:
    """Rewrites the module for several threads, and returns the definitions that it then needs.

    `on_new_copy` is an instruction to run for each thread's new `%copy` of a thread-local variable, of `%size` bytes.
    """
    definitions = [_SUPPORT.replace("ON_NEW_COPY", on_new_copy)]
    descriptions = {name: f"lv.thread_local{number}" for number, name in enumerate(thread_locals)}
    for name, description in descriptions.items():
        definitions += _described(module, name, description)
    for function in module.functions.values():
        if function.blocks:
            _use_own_copies(function, descriptions)
        if function.blocks and may_pause and function.name in wiring.starts:
            Builder.before(function.blocks[0].instructions[0]).call(t.VOID, "lv.thread_starts", [])
    return definitions


def return_in_place_of_exit(module: Module, kernel: Function) -> None:
    """Lets a `main` that ends with `pthread_exit` return. Its thread is needed, and will wait for the others."""
    result = None if kernel.return_type == t.VOID else ConstantWord(kernel.return_type, "zeroinitializer")
    for block in kernel.blocks:
        exits = any(call.callee in ("pthread_exit", "thrd_exit") for call in block.instructions[-2:-1])
        if exits and block.terminator.opcode == "unreachable":
            del block.instructions[-2:]
            Builder(block).ret(result)
            drop_attributes(module, re.compile(r"\bnoreturn\b"))


def _described(module: Module, name: str, description: str) -> list[str]:
    """Returns what libgcc needs to make copies of a variable, since the JIT has no thread-local storage.

    Each copy ends with a byte that marks it as seen.
    """
    variable, size = module.globals[name], module.global_bytes(name) or 0
    type_ = variable.value_type
    return [
        f"@{description}.initial = internal constant <{{{type_}, i8}}> "
        f"<{{{type_} {variable.initialiser or 'zeroinitializer'}, i8 0}}>",
        f"@{description} = internal global {{i64, i64, ptr, ptr}} "
        f"{{i64 {size + 1}, i64 {_THREAD_LOCAL_ALIGNMENT}, ptr null, ptr @{description}.initial}}",
    ]


def _use_own_copies(function: Function, descriptions: Mapping[str, str]) -> None:
    """Has the function look up the running thread's copy of each thread-local variable as it begins."""
    builder, replaced = Builder.before(function.blocks[0].instructions[0]), dict[Value, Value]()

    def own(value: Value) -> Value:
        if value in replaced or not any(symbol.name in descriptions for symbol in symbols_in(value)):
            return replaced.get(value, value)
        if isinstance(value, GlobalRef):
            replaced[value] = builder.call(t.PTR, "lv.own_copy", [value, GlobalRef(t.PTR, descriptions[value.name])])
        elif isinstance(value, ConstantExpr):
            operands = list(map(own, value.operands))
            computed = Instruction(value.opcode, value.type, operands, element_type=value.element_type)
            replaced[value] = builder.insert(computed)
        return replaced.get(value, value)

    for instruction in list(function.instructions()):
        instruction.operands = list(map(own, instruction.operands))


def core_count(function: Function, wiring: ThreadWiring) -> list[str]:
    """Returns a body for a function by which the code may ask for the number of cores, or else an empty list."""
    if function.name in wiring.core_queries:
        return [f"ret {function.return_type} {wiring.cores}"]
    if function.name != "sysconf" or len(function.arguments) != 1:
        return []
    result, argument = function.return_type, function.arguments[0].type
    cases = " ".join(f"{argument} {setting}, label %cores" for setting in wiring.core_settings)
    return [
        f"switch {argument} %a0, label %other [{cases}]",
        "cores:",
        f"ret {result} {wiring.cores}",
        "other:",
        f"%result = call {result} @lv.library.sysconf({argument} %a0)",
        f"ret {result} %result",
    ]


def freeing_outside(arena: str, arena_bytes: int) -> list[str]:
    """Returns a body for `free` or `delete` that leaves the blocks in the arena alone. The C library has the others."""
    return [
        "%address = ptrtoint ptr %a0 to i64",
        f"%offset = sub i64 %address, ptrtoint (ptr {arena} to i64)",
        f"%is_in_arena = icmp ult i64 %offset, {arena_bytes}",
        "%block = select i1 %is_in_arena, ptr null, ptr %a0",
        "call void @lv.free(ptr %block)",
        "ret void",
    ]
