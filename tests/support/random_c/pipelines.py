"""Runs the passes on a generated program, and compares what it then prints with what clang's build of it prints.

Nothing here uses `verify`. Pipeline number `p` is the order of passes that seed `p` gives, on program `p // ORDERS`.
"""

import copy
import random
import traceback
from dataclasses import dataclass, field
from functools import cached_property

import layoutviz
from support.random_c import building
from support.random_c.programs import random_program

PASSES = ("padding", "struct-layout", "swizzle", "interchange", "tile", "load-merging", "gep-lowering", "lsr")
ORDERS = 10


@dataclass
class Result:
    number: int
    passes: list[str]
    changed_by: list[str] = field(default_factory=list)  # the passes after which the code was different
    refused: bool = False  # `emit` refused the default scope of padding, so the legal scope was compared
    failure: str | None = None  # miscompile, error, traceback, crash, hang, or a bad program
    detail: str = ""


def order_of(number, passes=PASSES):
    """Leaving passes out keeps the order of the others."""
    return [name for name in random.Random(number).sample(PASSES, len(PASSES)) if name in passes]


class Subject:
    """One program in a folder of its own, with the work that its pipelines share."""

    def __init__(self, seed, folder, heap_object, plugins=()):
        self.program, self.folder, self.plugins = random_program(seed), folder, plugins
        self.source = folder / "program.c"
        self.source.write_text(self.program.source)
        self.other_objects = [heap_object]
        if self.program.driver:
            (folder / "driver.c").write_text(self.program.driver)
            self.other_objects.append(building.compile_c(folder / "driver.c", folder / "driver.o"))
        self.expected = self._outcomes(building.compile_c(self.source, folder / "program.o", *self.program.flags))
        assert all(status == 0 for status, _ in self.expected), f"program {seed} fails as clang built it"
        self._compared = {}

    def _outcomes(self, object_file):
        executable = building.link([object_file, *self.other_objects], self.folder / "executable")
        return [building.outcome(executable, arguments) for arguments in self.program.command_lines]

    @cached_property
    def _study(self):
        program = self.program
        return layoutviz.load(
            self.source,
            program.function,
            program.traced,
            caches=[program.cache],
            compiler_flags=program.flags,
            plugins=self.plugins,
        )

    def emit_command(self, passes):
        program = self.program
        words = ["layoutviz emit program.c --function", program.function, *program.flags, "--cache", program.cache]
        words += [f"--arg {name}={value}" for name, value in program.traced.items()]
        return " ".join(words + [f"--pass {text}" for text in passes])

    def run(self, number, passes):
        result = Result(number, list(passes))
        try:
            text = self._emit(result)
            if text not in self._compared:
                self._compared[text] = self._difference(text)
            if self._compared[text]:
                result.failure, result.detail = "miscompile", self._compared[text]
        except layoutviz.LayoutvizError as error:
            result.failure, result.detail = "error", f"{error}\n{getattr(error, 'traceback', '')}"
        except Exception:
            result.failure, result.detail = "traceback", traceback.format_exc()
        return result

    def _emit(self, result):
        study = self._after_passes(result)
        try:
            return study.emit()
        except layoutviz.LayoutvizError:
            # All passes have run by now, so this is the refusal of a layout that outside code would see.
            if "padding" not in result.passes:
                raise
        result.refused = True
        result.passes[result.passes.index("padding")] = "padding:scope=legal"
        return self._after_passes(result).emit()

    def _after_passes(self, result):
        study = copy.copy(self._study)
        for text in result.passes:
            study.add_pass(text)
        evaluation = study._evaluation  # `emit` shows only the last stage
        texts = [evaluation.before.text, *(run.stage.text for run in evaluation.runs)]
        steps = zip(result.passes, texts, texts[1:], strict=False)
        result.changed_by = [name.partition(":")[0] for name, before, after in steps if before != after]
        return study

    def _difference(self, text):
        for optimise, how in ((False, "as emitted"), (True, "after -O2")):
            outcomes = self._outcomes(building.compile_ir(text, self.folder / "emitted.o", optimise=optimise))
            for arguments, expected, actual in zip(self.program.command_lines, self.expected, outcomes, strict=True):
                if actual != expected:
                    status, output = actual
                    return (
                        f"{how}, with the arguments {' '.join(arguments)}, the status is {status} and the output ends "
                        f"in {output[-60:]!r}; the original's ends in {expected[1][-60:]!r}"
                    )
        return None
