"""The target's assembly, before and after the passes."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, zip_longest

from layoutviz.errors import InputError
from layoutviz.ir.instructions import Location
from layoutviz.ir.module import Module
from layoutviz.llvm.assembly import AssemblyLine, assemble, targets_processor, users_processor
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT, warm_up
from layoutviz.pipeline.stage import Stage
from layoutviz.study.session import Evaluation, EvaluationJob

_MOST_LINES = 4000
_PROCESSOR_FLAG = re.compile(r"-m(arch=|cpu=|(no-)?(s?sse|avx|fma))")
_DIRECTIVE = re.compile(r"\s+\.(?!entry|visible|func|param|reg|shared|local)|\s*(#|//|;)|$")


@dataclass(frozen=True)
class PlacedLine(AssemblyLine):
    """A line of assembly that also knows which source file it comes from."""

    source_file: str | None = None


@dataclass(frozen=True)
class AssemblyRow:
    """A row of the diff. A side is None where only the other has a line."""

    before: PlacedLine | None
    after: PlacedLine | None

    @property
    def changed(self) -> bool:
        return not (self.before and self.after and self.before.text == self.after.text)


@dataclass(frozen=True)
class AssemblyDiff:
    """The assembly before and after the passes, row by row."""

    triple: str
    cpu: str
    rows: list[AssemblyRow]
    instructions: tuple[int, int]  # before, after


def _stages(evaluation: Evaluation) -> tuple[Stage, Stage]:
    """Returns both sides. Without passes nothing is traced, so code that cannot be traced has assembly too."""
    if evaluation.binding is None:
        raise InputError("a recorded trace has no code to print", evaluation.settings.file)
    warm_up()
    return evaluation.binding.untraced, evaluation.after if evaluation.settings.passes else evaluation.binding.untraced


def _users_processor(evaluation: Evaluation) -> str:
    """Returns the processor of the user's own `-march`, if there is one. It wins over the target's."""
    kernel = _stages(evaluation)[0].kernel
    assert kernel
    is_in_flags = any(map(_PROCESSOR_FLAG.match, evaluation.settings.compiler_flags))
    return users_processor(kernel.module, kernel.function, evaluation.target, is_in_flags=is_in_flags)


def _lines(evaluation: Evaluation, module: Module, only: str | None, seconds: float) -> list[AssemblyLine]:
    keeps_processor = bool(_users_processor(evaluation))
    try:
        return assemble(module, evaluation.target, only=only, keeps_processor=keeps_processor, seconds=seconds)
    except InputError as error:
        raise InputError(error.cause, evaluation.settings.file) from None


def _placed_lines(evaluation: Evaluation, stage: Stage) -> list[PlacedLine]:
    """Compiles a stage's kernel. The back end is told of one file, so the lines of all files are numbered through."""
    assert stage.kernel
    module, numbers = stage.kernel.module.copy(), dict[tuple[str, int], int]()
    for instruction in chain.from_iterable(function.instructions() for function in module.functions.values()):
        if (where := instruction.location) and where.line:
            instruction.location = Location("", numbers.setdefault((where.file, where.line), len(numbers) + 1))
    places: dict[int | None, tuple[int, str]] = {number: (line, file) for (file, line), number in numbers.items()}
    lines = _code(_lines(evaluation, module, stage.kernel.function.name, DEFAULT_TIME_LIMIT))
    return [PlacedLine(line.text, *places.get(line.source_line, ())) for line in lines]


def assembly_text(evaluation: Evaluation, time_limit: float = DEFAULT_TIME_LIMIT) -> str:
    """Returns the assembly of the whole module after the passes."""
    evaluation.check_code_is_kept()
    evaluation.check_right_for_callers()
    kernel = _stages(evaluation)[1].kernel
    assert kernel
    return "".join(f"{line.text}\n" for line in _lines(evaluation, kernel.module, None, time_limit))


def assembly_diff(evaluation: Evaluation) -> AssemblyDiff:
    """Pairs up the assembly of the kernel and what it calls, without directives and data."""
    evaluation.check_code_is_kept()
    first, last = _stages(evaluation)
    old = _placed_lines(evaluation, first)
    new = old if last is first else _placed_lines(evaluation, last)
    before, after = (sum(line.is_instruction for line in lines) for lines in (old, new))
    rest = PlacedLine("… `layoutviz emit --asm` prints the rest")
    old, new = ([*lines[:_MOST_LINES], rest] if len(lines) > _MOST_LINES else lines for lines in (old, new))
    # Registers get renamed throughout, so rows are paired by what they do.
    old_words, new_words = ([line.text.split()[0] for line in lines] for lines in (old, new))
    matcher = SequenceMatcher(None, old_words, new_words, autojunk=len(old) > 800)
    rows = [
        AssemblyRow(*pair)
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        for pair in zip_longest(old[old_start:old_end], new[new_start:new_end])
    ]
    own = _users_processor(evaluation)
    cpu = f"{own} (as you compiled it)" if own else targets_processor(evaluation.target)
    return AssemblyDiff(evaluation.target.triple, cpu, rows, (before, after))


@dataclass(frozen=True)
class AssemblyJob(EvaluationJob[AssemblyDiff]):
    """Runs `assembly_diff` in a worker."""

    work: Callable[[Evaluation], AssemblyDiff] = assembly_diff


def _code(lines: list[AssemblyLine]) -> list[AssemblyLine]:
    """Keeps the instructions, and the labels that instructions follow."""
    kept, labels = list[AssemblyLine](), list[AssemblyLine]()
    for line in lines:
        if ".amdgpu_metadata" in line.text:
            break
        if line.is_instruction:
            kept += [*labels, line]
            labels = []
        elif re.match(r"\s+\.(section|text|type|globl)", line.text):
            labels = []
        elif not _DIRECTIVE.match(line.text):
            labels.append(line)
    return kept
