"""Edits a whole program's IR so that it calls the capture runtime (`snapshot.c`).

The chosen function reports its entry and its exit, and each library function is called through a wrapper that records
what it gave. The edits are made on the text, since parsing every function of a large program would take minutes.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

from layoutviz.analysis.library import is_maths_name
from layoutviz.captured import RESULT_BYTES
from layoutviz.engine.trace.plan.library_calls import allocates, is_modelled, kind_of
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.attributes import function_attributes
from layoutviz.ir.module import Function
from layoutviz.ir.names import NAME, quote, unquote
from layoutviz.ir.outline import Outline
from layoutviz.ir.parser import parse_module
from layoutviz.llvm.retarget import renamed

ARGUMENT_BYTES = 64  # the room for each argument of the chosen function
MOST_POINTERS = 8  # as in snapshot.c
_USUAL_WRITE_BYTES = 256  # what a library function may have written through a pointer, if nothing more is known
_STREAM_BYTES = 640  # a C++ stream is longer than that, and has its state near its end
_USES_STREAM = re.compile(r"_ZNS[id].*|_Z.*(stream|filebuf|basic_ios).*")
_READS_TEXT = re.compile(r"(__)?get(line|delim)|_ZSt(7getline|rs).*basic_string.*")
OPENMP_QUERIES = ("omp_get_max_threads", "omp_in_parallel")
MAPS_MEMORY = ("mmap", "mmap64")
# For functions that fill a buffer: its position among the arguments, and those whose product is its size.
_FILLED_BUFFERS = {
    r"fread(_unlocked)?": (0, (1, 2)),
    r"__fread(_unlocked)?_chk": (0, (2, 3)),
    r"(__)?(p?read(64)?|recv(from)?)(_chk)?|gzread|_ZNSi(4read|7getline)EPclc?": (1, (2,)),
    r"fgets(_unlocked)?|(__)?v?snprintf(_chk)?|getrandom|strftime": (0, (1,)),
}
_WRITES_NOTHING = re.compile(
    r"(__)?v?f?printf(_chk)?|f?(puts|putc|getc|write)(_unlocked)?|putchar|fflush|feof|ferror|fclose|fseek|ftell|perror"
    r"|munmap|madvise|free|realloc|_Zd[la]Pv.*|_ZNSo.*|_ZSt16__ostream_insert.*|__kmpc_fork_call"
)
_TRACED_AS_ACCESSES = re.compile(r"(__)?mem(cpy|move|set)(_chk)?")
_METADATA = re.compile(
    r"^(?:![-\w.]+ = | +#dbg_| +(?:tail )?call void @llvm\.experimental\.noalias\.scope\.decl).*\n", re.MULTILINE
)
_ATTACHMENT = re.compile(r'("[^"\n]*")|,? ![-\w.]+ !\d+')
_DIRECT_CALL = re.compile(rf"(\b(?:call|invoke) [^@\n]*\.\.\.\) )@({NAME})\((.*)")
_ADDRESS_TAKEN = re.compile(rf'"[^"\n]*"|@((?>{NAME}))(?!\()')
_FUNCTION_START = re.compile(rf"^define [^@\n]*@({NAME})\(.*\n(?:{NAME}:.*\n)?", re.MULTILINE)
_SIMPLE_TYPE = re.compile(r"ptr|i\d+|float|double|x86_fp80|fp128")
_DECLARATIONS = """
@layoutviz_recording = external global i32
declare i32 @layoutviz_enter(ptr, ptr, ptr)
declare void @layoutviz_leave(i32)
declare i64 @layoutviz_before_call()
declare void @layoutviz_after_call(i64, ptr, ptr, i32)
"""


class _Effect(IntEnum):
    """What a library function does to memory, besides writing through its arguments. It is as in `snapshot.c`."""

    ALLOCATES = 0
    FILLS_BLOCKS = 1
    READS_TEXT = 2
    MAPS = 3


def _effect_of(name: str) -> _Effect:
    if name in MAPS_MEMORY:
        return _Effect.MAPS
    if allocates(name) and kind_of(name) != "realloc":
        return _Effect.ALLOCATES
    return _Effect.READS_TEXT if _READS_TEXT.fullmatch(name) else _Effect.FILLS_BLOCKS


def without_metadata(text: str) -> str:
    """Returns a module without debug info or hints for the optimiser, which the back end can do without."""
    return _ATTACHMENT.sub(r"\1", _METADATA.sub("", f"{text}\n"))


def with_hooks(function_text: str, at_entry: Sequence[str], before_return: str) -> str:
    """Returns a function's definition with instructions added at its start, and one before each `ret`."""
    start = re.match(rf".*\n(?:{NAME}:.*\n)?", function_text)
    assert start
    body = re.sub(r"^(?=  ret\b)", f"  {before_return}\n", function_text[start.end() :], flags=re.MULTILINE)
    return start[0] + "".join(f"  {line}\n" for line in at_entry) + body


class HookedProgram:
    """A program's IR with the hooks, in `text`, and the numbering by which the runtime reports.

    `symbols` lists what the table of addresses holds, and `callees` the library function behind each wrapper's number.
    Then the table has the answers to `OPENMP_QUERIES`, or zeros. Its last entry leads to the marks, a byte for each
    function in `pointed_to`.
    """

    def __init__(self, linked: str, function: Function) -> None:
        # Equal constants would otherwise share their bytes, and so overlap.
        text = re.sub(r"^(@.* )unnamed_addr (?=constant)", r"\1", without_metadata(linked), flags=re.MULTILINE)
        outline = Outline(text)
        self.skeleton = parse_module(re.sub(r"^define (.*) \{\n(?s:.*?)^\}", _as_declaration, text, flags=re.MULTILINE))
        self.defined = {name for name, symbol in outline.symbols.items() if symbol.is_defined}
        self.symbols = [
            name for name in (*self.skeleton.functions, *self.skeleton.globals) if not name.startswith("llvm.")
        ]
        self.callees: list[str] = []
        self._wrappers: dict[tuple[str, tuple[str, ...]], str] = {}  # by callee, and the types of further arguments
        self._added: list[str] = []

        body = outline.symbols[function.name].text
        if "musttail" in body:
            raise InputError(
                f"{function.name} ends in a forced tail call, so its end cannot be seen; choose its caller"
            )
        text = text.replace(
            body, with_hooks(body, _entry_hook(function), "call void @layoutviz_leave(i32 %lv.is_chosen)")
        )
        text = self._with_marks(text)
        wrapped = [callee for callee in self.skeleton.functions.values() if self._is_recorded(callee)]
        text = _DIRECT_CALL.sub(self._variadic_call, text)
        names = {callee.name: self._wrapper(callee, ()) for callee in wrapped if not callee.variadic}
        declarations = [outline.symbols[name].text for name in names]
        text = re.sub(
            rf"^declare [^@\n]*@({NAME})\(.*",
            lambda old: "" if unquote(old[1]) in names else old[0],
            text,
            flags=re.MULTILINE,
        )
        table = self._address_table(names)
        self.text = "\n".join([renamed(text, names), *declarations, *self._added, table, _DECLARATIONS])

    def _with_marks(self, text: str) -> str:
        """Has each function whose address is taken set a byte as it runs, which tells what pointers have led to."""
        mentioned = {unquote(name) for name in _ADDRESS_TAKEN.findall(text) if name}
        self.pointed_to = [name for name in self.skeleton.functions if name in mentioned and name in self.defined]
        numbers = {name: number for number, name in enumerate(self.pointed_to)}

        def marking(start: re.Match[str]) -> str:
            if (number := numbers.get(unquote(start[1]))) is None:
                return start[0]
            return f"{start[0]}  store volatile i8 1, ptr getelementptr (i8, ptr @lv.marks, i64 {number})\n"

        return _FUNCTION_START.sub(marking, text)

    def _is_recorded(self, callee: Function) -> bool:
        """Tells whether the function lies in a library, and the tracer cannot work out what it does."""
        name, attributes = callee.name, function_attributes(self.skeleton, callee)
        if name in self.defined or name.startswith("llvm.") or name.endswith("personality_v0"):
            return False
        is_known = is_maths_name(name) or is_modelled(name) or _TRACED_AS_ACCESSES.fullmatch(name)
        cannot_be_wrapped = "noreturn" in attributes or "returns_twice" in attributes or "extern_weak" in callee.prefix
        return not (is_known or cannot_be_wrapped) and self._result_bytes(callee) <= RESULT_BYTES

    def _result_bytes(self, callee: Function) -> int:
        return 0 if callee.return_type == t.VOID else self.skeleton.data_layout.store_size(callee.return_type)

    def _variadic_call(self, call: re.Match[str]) -> str:
        """Sends a call with variable arguments to a wrapper for just its types."""
        callee = self.skeleton.functions.get(unquote(call[2]))
        if callee is None or not (callee.variadic and self._is_recorded(callee)):
            return call[0]
        further = _split_arguments(call[3])[len(callee.arguments) :]
        types = tuple(argument.split()[0] for argument in further)
        if not all(map(_SIMPLE_TYPE.fullmatch, types)) or any("byval(" in argument for argument in further):
            return call[0]
        return f"{call[1]}@{self._wrapper(callee, types)}({call[3]}"

    def _wrapper(self, callee: Function, further_types: tuple[str, ...]) -> str:
        """Returns the name of the wrapper, which it adds if it is new."""
        key = callee.name, further_types
        if key not in self._wrappers:
            if callee.name not in self.callees:
                self.callees.append(callee.name)
            name = self._wrappers[key] = f"lv.wrapper{len(self._wrappers)}"
            only_reads = "write" not in function_attributes(self.skeleton, callee).get("memory", "write")
            self._added.append(_wrapper_text(name, callee, further_types, self.callees.index(callee.name), only_reads))
        return self._wrappers[key]

    def _address_table(self, wrappers: dict[str, str]) -> str:
        """Returns the function that gives the table. It fills in the thread-local variables, and clears the marks."""
        entries, stores = [], []
        for number, name in enumerate(self.symbols):
            variable, pointer = self.skeleton.globals.get(name), f"ptr @{quote(wrappers.get(name, name))}"
            is_thread_local = variable and "thread_local" in variable.prefix
            entries.append("ptr null" if is_thread_local else pointer)
            if is_thread_local:
                stores.append(f"store {pointer}, ptr getelementptr (ptr, ptr @lv.table, i64 {number})")
        for query in OPENMP_QUERIES:
            if "__kmpc_fork_call" in self.skeleton.functions:
                place = f"getelementptr (ptr, ptr @lv.table, i64 {len(entries)})"
                stores += [f"%{query} = call i32 @{query}()", f"store i32 %{query}, ptr {place}"]
                if query not in self.skeleton.functions:
                    self._added.append(f"declare i32 @{query}()")
            entries.append("ptr null")
        marks = f"[{len(self.pointed_to)} x i8]"
        entries.append("ptr @lv.marks")
        stores.append(f"store {marks} zeroinitializer, ptr @lv.marks")
        self._added.append(f"@lv.marks = internal global {marks} zeroinitializer")
        table = f"@lv.table = internal global [{len(entries)} x ptr] [{', '.join(entries)}]"
        return "\n".join([table, "define internal ptr @lv.addresses() {", *stores, "ret ptr @lv.table", "}"])


def _as_declaration(definition: re.Match[str]) -> str:
    return f"declare {definition[1]}"


def _entry_hook(function: Function) -> list[str]:
    lines = [f"%lv.arguments = alloca [{len(function.arguments)} x [{ARGUMENT_BYTES} x i8]], align {ARGUMENT_BYTES}"]
    for position, argument in enumerate(function.arguments):
        lines += [
            f"%lv.argument{position} = getelementptr [{ARGUMENT_BYTES} x i8], ptr %lv.arguments, i64 {position}",
            f"store {argument.type} %{quote(argument.name)}, ptr %lv.argument{position}",
        ]
    return [
        *lines,
        "%lv.frame = call ptr @llvm.frameaddress.p0(i32 0)",
        "%lv.is_chosen = call i32 @layoutviz_enter(ptr %lv.arguments, ptr @lv.addresses, ptr %lv.frame)",
    ]


def _split_arguments(text: str) -> list[str]:
    """Returns the arguments in what follows a call's opening parenthesis."""
    arguments, depth, start = [], 0, 0
    for match in re.finditer(r'"[^"]*"|[(\[{<>}\]),]', text):
        if match[0] in ",)" and not depth:
            arguments.append(text[start : match.start()].strip())
            start = match.end()
            if match[0] == ")":
                break
        elif match[0] in "([{<":
            depth += 1
        elif match[0] in ")]}>":
            depth -= 1
    return [argument for argument in arguments if argument]


def _wrapper_text(name: str, callee: Function, further_types: Sequence[str], number: int, only_reads: bool) -> str:
    """Returns a function that calls `callee`, and during the captured call hands a `struct call` to the runtime."""
    typed = [f"{argument.type} {argument.attributes}" for argument in callee.arguments] + list(further_types)
    parameters = ", ".join(f"{type_} %a{position}" for position, type_ in enumerate(typed))
    extension = " ".join(re.findall(r"\b(?:signext|zeroext)\b", callee.prefix))
    result, is_void = f"{extension} {callee.return_type}", callee.return_type == t.VOID
    signature = f"({', '.join([*(str(argument.type) for argument in callee.arguments), '...'])})"
    call = f"call {result} {signature if callee.variadic else ''} @{quote(callee.name)}({parameters})"

    def calling(value: str) -> tuple[str, str]:
        return (call, "ret void") if is_void else (f"{value} = {call}", f"ret {callee.return_type} {value}")

    record, sizes = f"[{3 + MOST_POINTERS} x i64]", f"[{MOST_POINTERS} x i64]"
    recorded_call, recorded_return = calling("%result")
    lines = [
        f"define internal {result} @{name}({parameters}) uwtable {{",
        f"%record = alloca {record}",
        f"%sizes = alloca {sizes}",
        "%recording = load volatile i32, ptr @layoutviz_recording",
        "%is_idle = icmp eq i32 %recording, 0",
        "br i1 %is_idle, label %idle, label %recorded",
        "idle:",
        *calling("%plain"),
        "recorded:",
        f"store {record} zeroinitializer, ptr %record",
        f"store {sizes} zeroinitializer, ptr %sizes",
        "%mark = call i64 @layoutviz_before_call()",
        recorded_call,
        *_store_word("%record", 0, f"i64 {number}"),
    ]
    if not is_void:
        lines += _store_word("%record", 1, f"{callee.return_type} %result")
    pointers = [position for position, type_ in enumerate(typed) if type_.split()[0] == "ptr"]
    for slot, position in enumerate(pointers[:MOST_POINTERS]):
        lines += _store_word("%record", 3 + slot, f"ptr %a{position}")
        if not (only_reads or re.search(r"\b(readonly|readnone|byval)\b", typed[position])):
            lines += _written_size(callee, position, slot)
    effect = _effect_of(callee.name).value
    lines.append(f"call void @layoutviz_after_call(i64 %mark, ptr %record, ptr %sizes, i32 {effect})")
    return "\n  ".join([*lines, recorded_return]) + "\n}"


def _store_word(array: str, index: int, value: str) -> list[str]:
    return [
        f"{array}.{index} = getelementptr i64, ptr {array}, i64 {index}",
        f"store {value}, ptr {array}.{index}, align 8",
    ]


def _written_size(callee: Function, position: int, slot: int) -> list[str]:
    """Returns the instructions that note how many bytes the callee may write through one of its arguments."""
    if _WRITES_NOTHING.fullmatch(callee.name):
        return []
    if callee.name in MAPS_MEMORY:
        return [*_store_word("%sizes", 0, "i64 %a1"), *_store_word("%sizes", 1, "i32 %a3")]
    known = (buffer for pattern, buffer in _FILLED_BUFFERS.items() if re.fullmatch(pattern, callee.name))
    buffer, factors = next(known, (position, ()))
    types = [argument.type for argument in callee.arguments]
    is_stream = position == 0 and _USES_STREAM.fullmatch(callee.name)
    if not factors or not all(factor < len(types) and types[factor] in (t.I32, t.I64) for factor in factors):
        return _store_word("%sizes", slot, f"i64 {_STREAM_BYTES if is_stream else _USUAL_WRITE_BYTES}")
    if position != buffer:
        return _store_word("%sizes", slot, f"i64 {_STREAM_BYTES}") if is_stream else []
    lines, product = [], "1"
    for factor in factors:
        widening = "zext" if types[factor] == t.I32 else "bitcast"
        lines.append(f"%factor{factor} = {widening} {types[factor]} %a{factor} to i64")
        lines.append(f"%product{factor} = mul i64 {product}, %factor{factor}")
        product = f"%product{factor}"
    return lines + _store_word("%sizes", slot, f"i64 {product}")
