"""Binds a program's function to the user's arguments, addresses and data: the first stage."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from layoutviz.engine.kernel.kernel import DEFAULT_SIZE, PAGE_ALIGNMENT, ArrayLayout, Kernel, ObjectSetup
from layoutviz.engine.trace.survey.assumptions import not_given
from layoutviz.engine.trace.trace import Checkpoint, Trace
from layoutviz.errors import EndlessError, InputError, UsageError, unknown
from layoutviz.ir import types as t
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.program import Program
from layoutviz.study.inputs import defaults
from layoutviz.study.inputs.data import GivenData
from layoutviz.study.inputs.functions import FunctionInfo, demangled
from layoutviz.study.inputs.launches import Launches, sampled
from layoutviz.study.settings import Number, Settings
from layoutviz.targets.model import Target

_ENOUGH_ACCESSES = 200  # defaults under which the code does less are a last resort
_LEAST_SIZE = 32  # a smaller argument is hardly what a launch covers
_MOST_ATTEMPTS = 40
_PROBE_SECONDS = 0.01  # a run that only has to show which types the code uses


@dataclass(frozen=True)
class Parameter:
    """A number that `--arg` can set."""

    name: str
    value: Number
    is_guessed: bool = False  # layoutviz chose it


class Binding:
    def __init__(
        self, program: Program, chosen: FunctionInfo, settings: Settings, target: Target, checkpoint: Checkpoint
    ) -> None:
        self.program, self.chosen, self.settings, self.target = program, chosen, settings, target
        self.function = program.module.functions[chosen.symbol]
        self._checkpoint = checkpoint
        self._aliases: dict[str, str] = {}  # every spelling of an object or argument: its name
        kernel = self._named_kernel()
        self._given, self._fields = self._split_arguments(kernel)
        self._launches = Launches(kernel, program, settings, target)
        sources = {self._aliases.get(key, key): source for key, source in settings.data.items()}
        self._data = GivenData(sources, kernel, program.arrays, self._trace_without_data)
        self.untraced = Stage(
            replace(
                kernel,
                arguments=self._given,
                fields=self._fields,
                setups=self._setups(),
                loop_limit=settings.loop_limit,
                sample=settings.sample if not target.gpu or self._launches.is_kernel else None,
                launch=next(self._launches.candidates([DEFAULT_SIZE] * 3)),
            ),
            target,
            checkpoint,
            program.arrays is not None,
        )

    def on(self, target: Target) -> Binding:
        """For a target with the same warps, on which the code makes the same accesses."""
        if target == self.target:
            return self
        other = copy(self)
        other.target, other.untraced = target, self.untraced.on(target)
        if self.is_traced:
            other.stage = self.stage.on(target)
        return other

    @property
    def is_traced(self) -> bool:
        return "stage" in vars(self)

    def _named_kernel(self) -> Kernel:
        module, debug_info = self.program.module, DebugInfo(self.program.module)
        variables, types = debug_info.variables(self.function), dict[str, str]()

        def claim(wished: str, fallback: str, *spellings: str) -> str:
            name = next(
                name for name in (wished, fallback, f"{fallback}'") if name not in self._aliases or name[-1] == "'"
            )
            for spelling in (name, fallback, *spellings):
                self._aliases.setdefault(spelling, name)
            return name

        argument_names = []
        for position, argument in enumerate(self.function.arguments):
            variable = variables.get(argument)
            wished = variable.name if variable else f"arg{position}" if argument.name.isdigit() else argument.name
            argument_names.append(
                claim(wished.removesuffix(".coerce"), f"arg{position}", f"%{argument.name}", argument.name)
            )
            types[argument_names[-1]] = debug_info.pointed_to(variable.type) if variable else ""
        self._aliases |= {f"arg{position}": name for position, name in enumerate(argument_names)}
        global_names = {}
        for symbol, declared in module.globals.items():
            variable = debug_info.global_variable(declared)
            name = global_names[symbol] = claim(
                variable.name if variable else demangled(symbol), symbol, f"@{symbol}", demangled(symbol)
            )
            types[name] = variable.type if variable else ""
        return Kernel(
            module, self.function, argument_names=tuple(argument_names), global_names=global_names, debug_types=types
        )

    def _split_arguments(self, kernel: Kernel) -> tuple[dict[int, Number], dict[str, int]]:
        """The function's own scalars by position, and the sizes that it may read from memory."""
        given, fields = {}, {}
        for key, value in () if self.program.arrays is not None else self.settings.args.items():
            name = self._aliases.get(key)
            position = kernel.argument_names.index(name) if name in kernel.argument_names else None
            type_ = t.I64 if position is None else self.function.arguments[position].type
            if isinstance(type_, t.PointerType):
                raise UsageError(f"{key} is a pointer: give its address with --place, and its contents with --data")
            if isinstance(type_, t.IntType) and not (
                value == int(value) and -(1 << type_.bits - 1) <= value < 1 << type_.bits
            ):
                raise UsageError(f"{key} must be a whole number that fits {type_.bits} bits, not {value}")
            if position is None:
                fields[name or key] = int(value)
            else:
                given[position] = value
        return given, fields

    def _setups(self) -> dict[str, ObjectSetup]:
        module, declared = self.program.module, self.program.arrays or {}
        setups = {}
        for name, array in declared.items():
            if array.object != name:
                continue
            element, extents = t.array_extents(module.globals[name].value_type)
            layout = ArrayLayout(module.data_layout.stride(element), extents, column_major=array.column_major)
            setups[name] = ObjectSetup(
                layout=None if array.is_strided else layout, align=array.align or PAGE_ALIGNMENT, uninitialised=True
            )
        for key, address in self.settings.place.items():
            name = self._aliases.get(key, key)
            setups[name] = replace(setups.get(name, ObjectSetup()), address=address)
        return self._data.added_to(setups)

    def _trace_without_data(self) -> Trace:
        settings = replace(self.settings, data={}, place={}, budget=_PROBE_SECONDS, all_groups=False)
        return Binding(self.program, self.chosen, settings, self.target, self._checkpoint).stage.trace

    def _attempts(self) -> Iterator[Stage]:
        kernel = self.untraced.kernel
        assert kernel
        launches = self._launches
        if self.program.arrays is not None and not launches.is_guessed:
            yield self.untraced
            return
        for size, arguments, extents in self._spec_sizes() if self.program.arrays is not None else self._sizes(kernel):
            for launch in launches.candidates(extents):
                guessed = frozenset(arguments.keys() - self._given.keys())
                attempt = replace(
                    kernel, arguments=arguments, guessed_arguments=guessed, default_size=size, launch=launch
                )
                yield Stage(attempt, self.target, self._checkpoint, self.program.arrays is not None)

    def _spec_sizes(self) -> Iterator[tuple[int, dict[int, Number], list[int]]]:
        """A work-item for each element of the first array in global memory, or failing that for fewer."""
        kernel = self.untraced.kernel
        assert kernel
        names = sorted(kernel.module.globals, key=lambda name: kernel.object_spaces[name] != "global")
        extents = [*t.array_extents(kernel.module.globals[names[0]].value_type)[1][::-1], 1, 1][:3]
        for halvings in range(1 if self._launches.grid else max(extents).bit_length()):
            yield kernel.default_size, {}, [max(extent >> halvings, 1) for extent in extents]

    def _sizes(self, kernel: Kernel) -> Iterator[tuple[int, dict[int, Number], list[int]]]:
        """A size, all scalars, and how many work-items they call for along each axis."""
        launches = self._launches
        depth = self.chosen.total_depth + launches.axes * (launches.axes > 1)
        launched = (
            [a * b for a, b in zip(launches.grid, launches.block, strict=True)]
            if launches.grid and launches.block
            else []
        )
        given = [int(self._given[position]) for position in launches.bounds.values() if position in self._given]
        first = next(iter(given + launched), None)
        for size, guesses in defaults.candidates(kernel.module, self.function, kernel.argument_names, depth, first):
            if launched and size == first:
                guesses |= {position: launched[axis] for axis, position in launches.bounds.items()}
            arguments = guesses | self._given
            stated = [int(value) for value in self._given.values() if isinstance(value, int) and value >= _LEAST_SIZE]
            usual = stated[0] if stated else size
            yield size, arguments, [int(arguments.get(launches.bounds.get(axis, -1), usual)) for axis in range(3)]

    @cached_property
    def stage(self) -> Stage:
        """With the first set of defaults under which the code runs, and stays inside its arrays."""
        failure: InputError | None = None
        fallback: Stage | None = None
        for stage in islice(self._attempts(), _MOST_ATTEMPTS):
            assert stage.kernel
            try:
                if not self.settings.all_groups:
                    stage = replace(stage, kernel=sampled(stage.kernel, self._checkpoint))
                trace = stage.trace
            except InputError as error:
                failure = failure or error
                if isinstance(error, EndlessError) or not self._may_depend_on_defaults(stage):
                    break
                continue
            if trace.length >= _ENOUGH_ACCESSES or not self._guessed(stage):
                return self._checked(stage)
            fallback = fallback if fallback and fallback.trace.length >= trace.length else stage
        if fallback:
            return self._checked(fallback)
        assert failure
        raise failure if failure.file else type(failure)(failure.cause, self.program.name)

    def _may_depend_on_defaults(self, stage: Stage) -> bool:
        assert stage.kernel
        has_pointers = any(isinstance(argument.type, t.PointerType) for argument in self.function.arguments)
        return has_pointers or self._launches.is_guessed or bool(stage.kernel.guessed_arguments)

    def _guessed(self, stage: Stage) -> frozenset[int]:
        assert stage.kernel
        return stage.trace.needed_arguments & stage.kernel.guessed_arguments

    def _checked(self, stage: Stage) -> Stage:
        """Objects and sizes that are read from memory have no names until the code has run."""
        assert stage.kernel
        objects = [placed.name for placed in stage.trace.objects]
        for key in (*self.settings.place, *self.settings.data):
            name = self._aliases.get(key, key)
            if (name if key in self.settings.place else self._data.object_of(name)) not in objects:
                raise UsageError(unknown("object", key, objects), self.program.name)
        self._data.check(stage.trace)
        for key in self._fields.keys() - stage.trace.invented_sizes.keys():
            known = [*map(stage.kernel.argument_name, stage.kernel.arguments), *stage.trace.invented_sizes]
            raise UsageError(unknown("argument", key, known), self.program.name)
        return stage

    def parameters(self, stage: Stage | None) -> list[Parameter]:
        """With no `stage`, as after an error, the defaults are the first that were tried."""
        found = [Parameter(name, value) for name, value in self.program.parameters.items()]
        kernel = (stage or next(self._attempts())).kernel
        assert kernel
        guessed = self._guessed(stage) if stage else kernel.guessed_arguments
        found += [
            Parameter(kernel.argument_name(position), value, position in guessed)
            for position, value in sorted(kernel.arguments.items())
            if position in guessed or position in self._given
        ]
        sizes: Mapping[str, int] = stage.trace.invented_sizes if stage else self._fields
        return found + [Parameter(name, value, name not in self._fields) for name, value in sizes.items()]

    @property
    def notes(self) -> list[str]:
        return self._data.notes

    @property
    def assumptions(self) -> list[str]:
        kernel = self.stage.kernel
        assert kernel
        return self._launches.assumptions(kernel.launch) + [
            not_given(kernel.argument_name(position), kernel.arguments[position])
            for position in sorted(self._guessed(self.stage))
        ]
