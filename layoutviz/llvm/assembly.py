"""A module as a target's assembly, with the source line of each instruction."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import count

from layoutviz.errors import InputError
from layoutviz.ir.attributes import function_attributes
from layoutviz.ir.module import Function, Module
from layoutviz.ir.printer import print_module
from layoutviz.llvm.binding import has_back_end, llvm, parse_and_verify
from layoutviz.llvm.builds import isolate_back_ends
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, Reporter, run_isolated
from layoutviz.llvm.retarget import architecture, drop_attributes, keep_only, retarget, strip_debug_info
from layoutviz.targets.model import Target

_LOCATION = re.compile(r"\s*\.loc\s+\d+ (\d+)")
_INSTRUCTION = re.compile(r"\s+[a-z@]")
_SECTION = re.compile(r"\s*\.(section|text|data|bss|amdgpu_metadata|subsections_via_symbols)\b")
_NOISE = re.compile(r"\s*\.(file|cfi_\w+)\b|\s*(#|//|;) (kill:|implicit-def:|-- (Begin|End) function)")
_DEBUG_LABEL = re.compile(r"(?:\.L|L|\$L__)(?:tmp|func_begin|func_end|sec_end)\d+")
# With these the back end cuts a 512-bit access in two, although the processor has such registers.
_VECTOR_WIDTH = re.compile(r'"(min-legal|prefer)-vector-width"="[^"]*"')
_APPLES_DEFAULTS = ("apple-m1", "penryn", "core2")


@dataclass(frozen=True)
class AssemblyLine:
    """One line of assembly, and for an instruction the source line that it comes from."""

    text: str
    source_line: int | None = None

    @property
    def is_instruction(self) -> bool:
        return bool(_INSTRUCTION.match(self.text))


def targets_processor(target: Target) -> str:
    """Returns the target's CPU. An x86-64 that names none, as `host` does, gets the level that has its vectors."""
    if target.cpu or target.features or architecture(target.triple) != "x86_64":
        return target.cpu
    return {256: "x86-64-v3", 512: "x86-64-v4"}.get(target.vector_bits, "")


def users_processor(module: Module, function: Function, target: Target, *, is_in_flags: bool) -> str:
    """Returns the CPU that the user had the function compiled for, or nothing if the choice is left to the target.

    `is_in_flags` says that their flags name a processor or its features. In IR, a database or a capture, any processor
    but the compiler's default shows that theirs did.
    """
    if target.gpu or architecture(module.triple or target.triple) != architecture(target.triple):
        return ""
    stated = function_attributes(module, function).get("target-cpu", "")
    defaults = _APPLES_DEFAULTS if "apple" in (module.triple or "") else ()
    is_default = stated == "x86-64" or stated.startswith("generic") or stated in defaults
    return stated if is_in_flags or not is_default else ""


def assemble(
    original: Module,
    target: Target,
    *,
    only: str | None = None,
    keeps_processor: bool = False,
    seconds: float = DEFAULT_TIME_LIMIT,
) -> list[AssemblyLine]:
    """Returns a module's assembly for `target`. With `only`, it has just that function and what that refers to.

    The target's processor takes the place of the one in the functions' attributes, unless `keeps_processor`.
    """
    if not has_back_end(target.triple):
        raise InputError(f"there is no assembly for {target.name}: llvmlite has no back end for {target.triple}")
    module = original.copy()
    strip_debug_info(module)
    if only:
        keep_only(module, only)
    cpu = targets_processor(target)
    retarget(module, target.triple, keep_cpu=keeps_processor or not (cpu or target.features))
    if not keeps_processor:
        drop_attributes(module, _VECTOR_WIDTH)
    _add_line_table(module)
    job = print_module(module), target.triple, cpu, target.features
    return _without_debug_info(run_isolated(_compile, job, seconds)[0].splitlines())


def _add_line_table(module: Module) -> None:
    """Adds debug info from our own locations, which specs and the instructions that passes make have too."""
    numbers = count(1 + max((int(key[1:]) for key in module.metadata if key[1:].isdigit()), default=0))

    def node(text: str) -> str:
        key = f"!{next(numbers)}"
        module.metadata[key] = text
        return key

    file, signature = node('!DIFile(filename: "source", directory: "")'), node("!DISubroutineType(types: !{})")
    unit = node(f"distinct !DICompileUnit(language: DW_LANG_C, file: {file}, emissionKind: DebugDirectivesOnly)")
    module.metadata["!llvm.dbg.cu"] = f"!{{{unit}}}"
    module.metadata["!llvm.module.flags"] = "!{" + node('!{i32 2, !"Debug Info Version", i32 3}') + "}"
    for function in filter(lambda function: function.blocks, module.functions.values()):
        scope = node(
            f'distinct !DISubprogram(name: "f", file: {file}, type: {signature}, spFlags: DISPFlagDefinition, '
            f"unit: {unit})"
        )
        function.suffix += f" !dbg {scope}"
        for instruction in function.instructions():
            line = instruction.location.line if instruction.location else 0
            instruction.metadata["dbg"] = f"!DILocation(line: {line}, scope: {scope})"


def _compile(job: tuple[str, str, str, str], reporter: Reporter) -> str:
    text, triple, cpu, features = job
    reporter.step(f"LLVM's back end for {triple}")
    isolate_back_ends()
    machine = llvm().Target.from_triple(triple).create_target_machine(cpu, features, opt=2, codemodel="default")
    machine.set_asm_verbosity(True)
    return str(machine.emit_assembly(parse_and_verify(text.encode())))


def _without_debug_info(lines: list[str]) -> list[AssemblyLine]:
    """Returns the lines without debug directives and labels, each with the source line that those gave it."""
    kept: list[AssemblyLine] = []
    source_line, in_debug_section = None, False
    for line in lines:
        if _SECTION.match(line):
            in_debug_section = bool(re.search(r"\s\.debug_|__DWARF", line))
        if match := _LOCATION.match(line):
            source_line = int(match[1]) or None
        elif not (in_debug_section or _NOISE.match(line)):
            kept.append(AssemblyLine(line.rstrip(), source_line if _INSTRUCTION.match(line) else None))
    used = {label for line in kept for label in _DEBUG_LABEL.findall(line.text) if line.text != f"{label}:"}
    return [line for line in kept if not _DEBUG_LABEL.fullmatch(line.text[:-1]) or line.text[:-1] in used]
