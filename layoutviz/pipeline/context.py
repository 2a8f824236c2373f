"""What a pass is given, and how it answers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout, Kernel
from layoutviz.engine.machine.events import CAPACITY, CONFLICT
from layoutviz.engine.machine.gpu.requests import LOCAL
from layoutviz.engine.machine.observers.counts import Cost
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.engine.trace.shapes.probes import RangeProbes
from layoutviz.engine.trace.trace import PlacedObject
from layoutviz.hosting.faults import off_the_clock
from layoutviz.ir.datalayout import align_up
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import Value
from layoutviz.pipeline.edits import Edit
from layoutviz.pipeline.exhibits import Exhibit, plain
from layoutviz.pipeline.options import OptionValue
from layoutviz.pipeline.plain_trace import Accesses, plain_trace
from layoutviz.pipeline.sharing import Sharing
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.pipeline.store import Key
from layoutviz.targets.model import Target

Answer = TypeVar("Answer")
RemarkKind = Literal["applied", "missed", "note"]
PassRunner = Callable[[str, Stage], Stage]  # runs a pass, written as for `--pass`, on a stage
PriceListener = Callable[[Mapping[str, OptionValue], int], None]  # hears what `Context.priced` is told

_LONG_TRACE = 16_000_000  # accesses, from which a cost for ranking is estimated
_SAMPLE = 4_000_000  # the accesses that such an estimate simulates


@dataclass(frozen=True)
class AccessNote:
    """Why one access stayed scalar. The merge-group view shows it."""

    access_id: int
    cause: str  # a word or two, which the accesses with a like reason share
    reason: str
    blocker_id: int | None = None  # of the instruction in the way, if that is an access
    blocker_line: int | None = None
    blocker_file: str | None = None


@dataclass(frozen=True)
class Remark:
    """A message from a pass: what it did, what it could not do, or what else the user should know."""

    pass_name: str
    kind: RemarkKind
    message: str
    line: int | None = None
    accesses: tuple[AccessNote, ...] = field(default=(), repr=False)
    file: str | None = field(default=None, repr=False, compare=False)
    selection: frozenset[int] = field(default=frozenset(), repr=False, compare=False)  # the accesses that it is at
    place: str = field(default="", repr=False)  # `line` in words, with its file unless that is the opened one


@dataclass(frozen=True)
class Change:
    """How users can make a pass's change to one object in their own code."""

    object: str
    c: str
    numpy: str
    ir: str
    words: str = ""  # what to change and where, in any language
    edit: Edit | None = None  # the same as data, from which a patch is written
    pass_name: str = ""
    is_for_source_only: bool = False  # the pass could not make it in the IR


class Context:
    """The input of one run of a pass, and the place for its answers.

    `module` is the pass's own copy of the code, to rewrite in place. `arrays`, `objects` and `executions` describe the
    code as it was given.
    """

    def __init__(self, stage: Stage, pass_name: str, run_other_pass: PassRunner | None = None) -> None:
        self._pass_name, self._run_other_pass = pass_name, run_other_pass
        self._remarks: list[Remark] = []
        self._changes: list[Change] = []
        self._exhibits: list[Exhibit] = []
        self._chosen: dict[str, OptionValue] = {}
        self._on_priced: PriceListener = lambda settings, cycles: None
        self.target: Target = stage.given_target
        self.whole_program: bool = stage.whole_program  # no code outside the module sees its objects
        self.options: Mapping[str, OptionValue] = {}  # the values of the pass's `input_options`
        self._start_from(stage)

    def _start_from(self, stage: Stage) -> None:
        assert stage.kernel
        self._stage, self._setups = stage, dict(stage.kernel.setups)
        # The input, to read only: its arguments, names and launch. `setup(name)` has the layouts stated so far.
        self.kernel: Kernel = replace(stage.kernel, setups=self._setups)
        for cached in ("_copy", "arrays", "sharing", "sites", "_executions"):
            vars(self).pop(cached, None)

    # The input

    @cached_property
    @off_the_clock()
    def _copy(self) -> tuple[Module, dict[Any, Any]]:
        """The pass's module, and its twin of each value in the input. It is made only when the pass asks for it."""
        module = self.kernel.module.copy()
        self.checkpoint()
        return module, self.kernel.module.twins_in(module)

    @property
    def module(self) -> Module:
        """The pass's own copy of the code. What the pass leaves in it is the result."""
        return self._copy[0]

    @property
    def function(self) -> Function:
        """The function in `module` that the user chose to run."""
        return self.module.functions[self.kernel.function.name]

    @cached_property
    @off_the_clock()
    def arrays(self) -> dict[str, Array]:
        """The objects that the kernel touches, by name, in order of placement."""
        return {name: array.in_copy(self._copy[1]) for name, array in self._stage.arrays.items()}

    @cached_property
    @off_the_clock()
    def sharing(self) -> dict[str, Sharing]:
        """The false and true sharing in each object that has any, by its shown name. It simulates the input."""
        return {name: sharing.in_copy(self._copy[1]) for name, sharing in self._stage.sharing.items()}

    @property
    @off_the_clock()
    def objects(self) -> Sequence[PlacedObject]:
        """Each object's `name`, `address` and `extent` in bytes, and whether the run has `touched` it."""
        return self._stage.trace.objects

    @property
    @off_the_clock()
    def guessed_inputs(self) -> list[str]:
        """The names of the numbers and contents that layoutviz made up, and that the addresses depend on."""
        return self._stage.trace.guessed_inputs

    @cached_property
    @off_the_clock()
    def _executions(self) -> dict[Instruction, int]:
        trace, twins = self._stage.trace, self._copy[1]
        counts = zip(trace.sites, trace.site_counts, strict=True)
        return {twins[site.instruction]: int(count) for site, count in counts if not site.is_in_library}

    def executions(self, access: Instruction) -> int:
        """Returns how often one of the input's accesses runs."""
        return self._executions.get(access, 0)

    def trace(self, *, indices: bool = False) -> Iterator[Accesses]:
        """Yields the input's accesses in bounded pieces. With `indices` they have their loop variables too.

        It runs the whole kernel, even for a quick first answer, so keep what you learn from it with `remembered`.
        """
        return plain_trace(self._stage, indices=indices)

    @cached_property
    @off_the_clock()
    def sites(self) -> dict[int, Instruction]:
        """The instruction in `module` for each number in `Accesses.site`. A library function's accesses have none."""
        sites, twins = enumerate(self._stage.trace.sites), self._copy[1]
        return {number: twins[site.instruction] for number, site in sites if not site.is_in_library}

    # Layout

    @property
    def has_pads(self) -> bool:
        """Whether some array's rows have been lengthened. Unlike `arrays`, it costs nothing."""
        return any(setup.layout and any(setup.layout.pads) for setup in self._setups.values())

    def set_layout(self, name: str, layout: ArrayLayout) -> None:
        """States where the rewritten code keeps an array's elements."""
        self._setups[name] = replace(self.kernel.setup(name), layout=layout)

    def add_gap(self, name: str, size: int) -> None:
        """Puts `size` bytes after an object. Those after it move up by as many whole lines as that takes."""
        old, shift = self.kernel.setup(name), align_up(size, self.target.caches[0].line)
        self._setups[name] = replace(old, gap=old.gap + size, shift=old.shift + shift)

    def use_huge_pages(self, name: str) -> None:
        """States that an object lies on pages of 2 MiB."""
        self._setups[name] = replace(self.kernel.setup(name), huge_pages=True)

    def gap_is_declared(self, name: str, size: int) -> None:
        """States that the object's type is now a packed struct of its old type and that many bytes of its gap."""
        old = self.kernel.setup(name)
        self._setups[name] = replace(old, declared_gap=old.declared_gap + size)

    # Trying things out

    def fork(self) -> Context:
        """Returns a context with a fresh copy of the input. Its remarks go nowhere."""
        return Context(self._stage, self._pass_name, self._run_other_pass)

    def analysed(self) -> Context:
        """Returns a new context whose input is the code as it now stands, so that its `arrays` describe that."""
        return Context(self._result(), self._pass_name, self._run_other_pass)

    def continue_from(self, other: Context) -> None:
        """Drops the edits made so far, and takes the input of `other` in place of its own."""
        self._start_from(other._stage)

    def remembered(self, question: Hashable, answer: Callable[[Context], Answer]) -> Answer:
        """Returns `answer(self.fork())`. It is worked out once for each input, however often a slider runs the pass.

        All passes share the answers, so `question` should hold something of the asker's own, such as a function.
        """
        return self._stage.results.get(Key[Answer]("answer for a pass").of(question), lambda: answer(self.fork()))

    def checkpoint(self) -> None:
        """Ends the pass if a later edit has made it useless. Long work should call it every few milliseconds."""
        self._stage.checkpoint()

    def untimed(self) -> AbstractContextManager[None]:
        """For a `with` block that is known to end but may take long: the time limit on plugins does not count it."""
        return off_the_clock()

    @off_the_clock()
    def cost(self, after: str = "", *, may_sample: bool = False) -> Cost:
        """Simulates the code as it now stands, or as the pass `after`, written as for `--pass`, would leave it.

        With `may_sample` a very long trace is estimated from samples, which is good enough for ranking.
        """
        stage, factor = self._to_simulate(after, may_sample)
        cost = stage.cost
        return Cost(round(cost.misses * factor), round(cost.other * factor))

    @off_the_clock()
    def time(self, after: str = "", *, may_sample: bool = False) -> int:
        """Returns the cycles of the model of time, by which `advise` ranks. Its arguments are those of `cost`."""
        stage, factor = self._to_simulate(after, may_sample)
        return round(stage.time.cycles * factor)

    def _to_simulate(self, after: str, may_sample: bool) -> tuple[Stage, float]:
        """Returns the stage for `cost` and `time`, and the factor that makes its figures comparable."""
        stage = self._result()
        if after:
            assert self._run_other_pass
            stage = self._run_other_pass(after, stage)
        if may_sample and stage.kernel and not stage.kernel.sample and self._stage.trace.length > _LONG_TRACE:
            stage = Stage(replace(stage.kernel, sample=_SAMPLE), stage.given_target, stage.checkpoint)
        if stage.coverage is Coverage.CUT_SHORT:  # each version of the code gets a different way into its run
            return stage, self._stage.trace.length / max(stage.trace.length, 1)
        return stage, 1

    @off_the_clock()
    def predicted_cost(self) -> Cost:
        """Returns a quicker cost, for ranking only: it moves the input's addresses by the layouts and gaps stated."""
        assert self._stage.kernel
        if self._setups == self._stage.kernel.setups and not self._stage.predictor.is_sampled:
            return self._stage.cost
        return self._stage.predictor.cost(self._setups)

    @property
    @off_the_clock()
    def predicted_accesses(self) -> int:
        """How many accesses one prediction simulates."""
        return self._stage.predictor.accesses

    @off_the_clock()
    def observed_ranges(
        self, module: Module, watched: Sequence[tuple[Value, Instruction]]
    ) -> list[tuple[int, int] | None]:
        """Runs the kernel in `module`, which is the pass's own or a copy of that, and leaves it as it is.

        Returns the least and greatest number that each value holds when its instruction runs; None if that never does.
        """
        observer = RangeProbes(self._kernel_in(module), self._stage.checkpoint)
        for number, (value, instruction) in enumerate(watched):
            observer.watch(number, instruction, observer.twin(value))
        ranges = observer.run()
        return [ranges.get(number) for number in range(len(watched))]

    # Answers

    def applied(self, message: str, at: Instruction | None = None) -> None:
        """Tells the user what the pass did. The remark points to the source line of the instruction `at`."""
        self._remark("applied", message, at)

    def missed(self, message: str, at: Instruction | None = None, accesses: Iterable[AccessNote] = ()) -> None:
        """Tells the user why the pass left something alone. `accesses` gives the merge-group view a reason for each."""
        self._remark("missed", message, at, tuple(accesses))

    def note(self, message: str, at: Instruction | None = None) -> None:
        """Tells the user anything else, such as a condition that the new code tests."""
        self._remark("note", message, at)

    def change(
        self,
        name: str,
        *,
        c: str = "",
        numpy: str = "",
        ir: str = "",
        words: str = "",
        edit: Edit | None = None,
        is_for_source_only: bool = False,
    ) -> None:
        """Tells `advise` how to get the same result in the source. If each change has an `edit`, it writes a patch.

        A change that `is_for_source_only` has not been made in the IR, so `advise` judges it by the patched source.
        """
        texts = f"{name}", f"{c}", f"{numpy}", f"{ir}", f"{words}"
        self._changes.append(Change(*texts, edit, self._pass_name, is_for_source_only))

    def show(self, exhibit: Exhibit) -> None:
        """Shows a table, heatmap or graph that explains what the pass did."""
        self._exhibits.append(plain(exhibit))

    def chose(self, name: str, value: OptionValue) -> None:
        """Shows, on an option's control, a value that the pass worked out itself."""
        self._chosen[name] = value.item() if isinstance(value, np.generic) else value

    def priced(self, settings: Mapping[str, OptionValue], cycles: int) -> None:
        """Tells of options that a search has tried, and of their `time`.

        `advise` shows the first that help before the search has ended, and `advise --measure` runs the best few.
        """
        self._on_priced(settings, cycles)

    def _remark(
        self, kind: RemarkKind, message: str, at: Instruction | None, accesses: tuple[AccessNote, ...] = ()
    ) -> None:
        """Adds a remark. One that was made before is not repeated, but selects these accesses too."""
        line, file = (at.location.line, at.location.file) if at and at.location else (None, None)
        in_words = str(at.location) if at and at.location else ""
        ids = frozenset(at.merged_from if at else ())
        if at and not ids and at.access_id is not None:
            ids = frozenset([at.access_id])
        remark = Remark(self._pass_name, kind, f"{message}", line, accesses, file, ids, in_words)
        if remark in self._remarks:
            place = self._remarks.index(remark)
            self._remarks[place] = replace(self._remarks[place], selection=self._remarks[place].selection | ids)
        else:
            self._remarks.append(remark)

    def _kernel_in(self, module: Module) -> Kernel:
        function = module.functions[self.kernel.function.name]
        return replace(self.kernel, module=module, function=function, setups=dict(self._setups))

    def _result(self, *, is_final: bool = False) -> Stage:
        """Returns the stage of the code as it now stands. Unless `is_final`, the pass may go on editing its module."""
        self.checkpoint()
        if "_copy" not in vars(self):
            return self._stage.changed_to(replace(self.kernel, setups=dict(self._setups)))
        return self._stage.changed_to(self._kernel_in(self.module if is_final else self.module.copy()))


def input_of(context: Context) -> Stage:
    return context._stage


@off_the_clock()
def bank_conflicts(context: Context, array: Array) -> int:
    """Returns how many wavefronts the array's accesses take beyond the fewest possible, in the code as it stands."""
    if not context.target.gpu or array.space not in ("local", "region"):
        return 0
    stage = context._result()
    extra = sum(
        sums.units - sums.ideal
        for (site, memory), sums in stage.request_totals.by_site.items()
        if memory == LOCAL and array.name in stage.trace.site_objects.get(site, ())
    )
    return stage.scaled(extra)


@off_the_clock()
def widest_request(context: Context, array: Array) -> int:
    """Returns the most bytes that one lane asks of the array on a GPU. For source, that is after merging."""
    stage = context._result()
    by_site = stage.request_totals.by_site.items()
    sizes = (sums.size for (site, _), sums in by_site if array.name in stage.trace.site_objects.get(site, ()))
    return max(sizes, default=1)


@off_the_clock()
def avoidable_costs(context: Context) -> dict[str, int]:
    """Returns the cycles that each array of the input loses to capacity misses, conflict misses and bank conflicts."""
    stage = context._stage
    costs = {name: bank_conflicts(context.fork(), array) for name, array in stage.arrays.items()}
    for level, penalty in zip(stage.counts(), context.target.miss_penalties(), strict=True):
        for (_, owner, miss_class), count in level.by_cause.items():
            if owner >= 0 and miss_class in (CAPACITY, CONFLICT) and (name := stage.trace.objects[owner].name) in costs:
                costs[name] += count * penalty
    return costs
