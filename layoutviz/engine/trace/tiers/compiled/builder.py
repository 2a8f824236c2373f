"""Writes single lines of a part's IR: loads and stores, registers, conditions, and questions to Python."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from layoutviz.engine.trace.plan.plan import Op, Register
from layoutviz.engine.trace.tiers.compiled.layouts import (
    EXCHANGE_WORDS,
    Context,
    Place,
    word_offsets,
)
from layoutviz.engine.trace.tiers.compiled.parts import Code, Part, Question, Topic
from layoutviz.errors import InputError

RARELY = ', !prof !{!"branch_weights", i32 1, i32 1000}'  # follows a branch that seldom takes its first way
SUPPORTED_SIZES = (1, 2, 4, 8)  # for which `memory.c` has functions of their own
SUPPORT = {
    **{f"layoutviz_read{size}": "i64 (i64)" for size in SUPPORTED_SIZES},
    **{f"layoutviz_write{size}": "void (i64, i64)" for size in SUPPORTED_SIZES},
    **{f"layoutviz_mark{size}": "void (i64, i64, i64)" for size in SUPPORTED_SIZES},
    "layoutviz_mark": "void (i64, i64, i64, i64)",
    "layoutviz_fill": "void (i64, i64, i64)",
    "layoutviz_copy": "void (i64, i64, i64)",
    "layoutviz_offset": "i64 (i64)",
    "layoutviz_allocate": "i64 (i64, i64)",
    "layoutviz_free": "i64 (i64)",
    "layoutviz_draw": "i64 ()",
    "layoutviz_pause": "i64 ()",
    "layoutviz_call": "i64 ()",
    "layoutviz_call_at": "i64 (i64)",
}  # each takes the context and a place first


class Builder:
    """The lines so far. Each register is a stack slot here, which LLVM then promotes."""

    def __init__(self, part: Part) -> None:
        self.routine, self.node = part.facts.routine, part.entry
        self.code = Code()
        self.lines: list[str] = []
        self.slots: dict[str, int] = {}  # the name and the bits of each
        self.called: set[str] = set()  # of `SUPPORT`
        self._slot_numbers: dict[Register, int] = {}
        self._numbers = count()

    def add(self, *lines: str) -> None:
        self.lines += lines

    def new(self, instruction: str) -> str:
        """Adds an instruction, and returns the name of its result."""
        name = f"%v{next(self._numbers)}"
        self.add(f"{name} = {instruction}")
        return name

    def at(self, base: str, word: int | str) -> str:
        return base if word == 0 else self.new(f"getelementptr i64, ptr {base}, i64 {word}")

    def load(self, base: str, word: int | str, type_: str = "i64") -> str:
        return self.new(f"load {type_}, ptr {self.at(base, word)}, align 8")

    def store(self, base: str, word: int | str, value: str, type_: str = "i64") -> None:
        self.add(f"store {type_} {value}, ptr {self.at(base, word)}, align 8")

    def increase(self, base: str, word: int, amount: int | str) -> str:
        total = self.new(f"add i64 {self.load(base, word)}, {amount}")
        self.store(base, word, total)
        return total

    def take_words(self, number: int) -> int:
        self.code.words += number
        return self.code.words - number

    def slot(self, name: str, bits: int = 64) -> str:
        self.slots[name] = bits
        return name

    def _slot_of(self, register: Register) -> str:
        """Slots are numbered by their first use, so a loop keeps its text when other parts of its routine change."""
        number = self._slot_numbers.setdefault(register, len(self._slot_numbers))
        return self.slot(f"%r{number}", self.routine.widths[register])

    def get(self, register: Register) -> str:
        if register in self.routine.constants:
            return str(self.routine.constants[register])
        bits = self.routine.widths[register]
        return self.new(f"load i{bits}, ptr {self._slot_of(register)}")

    def set(self, register: Register, value: str) -> None:
        bits = self.routine.widths[register]
        self.add(f"store i{bits} {value}, ptr {self._slot_of(register)}")

    def resized(self, value: str, bits: int, new_bits: int) -> str:
        if bits == new_bits:
            return value
        return self.new(f"{'zext' if new_bits > bits else 'trunc'} i{bits} {value} to i{new_bits}")

    def word(self, register: Register) -> str:
        return self.resized(self.get(register), self.routine.widths[register], 64)

    def new_label(self) -> str:
        return f"after{next(self._numbers)}"

    def leave_if(self, condition: str, label: str) -> None:
        """Goes to the label under a rare condition."""
        otherwise = self.new_label()
        self.add(f"br i1 {condition}, label %{label}, label %{otherwise}{RARELY}", f"{otherwise}:")

    def begin_if(self, condition: str, *, is_rare: bool = False) -> str:
        """Starts code that runs only under the condition. Returns the label for `end_if`."""
        label = self.new_label()
        weights = RARELY if is_rare else ""
        self.add(f"br i1 {condition}, label %{label}.then, label %{label}{weights}", f"{label}.then:")
        return label

    def end_if(self, label: str) -> None:
        self.add(f"br label %{label}", f"{label}:")

    def _exchanged(self, registers: Sequence[Register], first_word: int) -> list[tuple[Register, int, int]]:
        """Returns each register with its word in the exchange, and its bits there."""
        offsets = word_offsets(self.routine.widths[register] for register in registers)
        if first_word + offsets[-1] > EXCHANGE_WORDS:
            raise InputError("a call or a loop has too many values to be traced")
        spans = zip(registers, offsets, offsets[1:], strict=False)
        return [(register, first_word + start, 64 * (end - start)) for register, start, end in spans]

    def send(self, registers: Sequence[Register], first_word: int = 0) -> None:
        for register, word, bits in self._exchanged(registers, first_word):
            self.store(
                "%exchange", word, self.resized(self.get(register), self.routine.widths[register], bits), f"i{bits}"
            )

    def receive(self, registers: Sequence[Register], first_word: int = 0) -> None:
        for register, word, bits in self._exchanged(registers, first_word):
            self.set(
                register, self.resized(self.load("%exchange", word, f"i{bits}"), bits, self.routine.widths[register])
            )

    def question(self, topic: Topic, op: Op | None = None, words: int = 1) -> int:
        """Takes words that begin with the number of a new question, and returns the first."""
        word = self.take_words(words)
        self.code.questions.append(Question(topic, word, self.node, op))
        return word

    def ask(self, question: int) -> str:
        return self.new(f"call i64 {self.load('%context', Context.ASK, 'ptr')}(i64 {self.load('%words', question)})")

    def place(self, op: Op, count: int = 1) -> int:
        """Takes words for an operation's places, and returns the first."""
        word = self.question(Topic.OPERATION, op, count * len(Place))
        self.code.places += range(word, self.code.words, len(Place))
        return word

    def support(self, name: str, word: int, *arguments: str | int) -> str:
        """Calls a function of `tracer_support` with the words from `word`. Returns its result's name, if it has one."""
        result, listed = SUPPORT[name].split()[0], "".join(f", i64 {argument}" for argument in arguments)
        call = f"call {result} @{name}(ptr %context, ptr {self.at('%words', word)}{listed})"
        self.called.add(name)
        if result != "void":
            return self.new(call)
        self.add(call)
        return ""
