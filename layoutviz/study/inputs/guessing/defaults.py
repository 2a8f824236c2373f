"""Gives each number that was not given a value that suits its role."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from layoutviz.analysis.accesses import references
from layoutviz.analysis.origins import origins
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import Argument, ConstantInt, GlobalRef, Value
from layoutviz.study.inputs.declarations import DeclaredArgument
from layoutviz.study.inputs.guessing.numbers import Numbers, Source
from layoutviz.study.inputs.guessing.roles import Role, roles_of
from layoutviz.study.inputs.guessing.uses import UseFinder

_SIZE_BY_DEPTH = (4096, 4096, 256, 128, 32, 16, 8)  # each gives a trace of about 10^4 to 10^7 accesses
_SHORTEST_ROW = 16  # shorter ones hold coordinates or channels
_FIXED_VALUES: dict[Role, int] = {
    "step": 1, "repeats": 4, "window": 3, "border": 1, "channels": 3, "shift": 1, "one": 1,
}  # fmt: skip


class Defaults:
    """The values for one kernel's numbers, at any size. The kernel holds what the user gave."""

    def __init__(self, kernel: Kernel, declared: Sequence[DeclaredArgument]) -> None:
        self._kernel = kernel
        self._numbers = Numbers(kernel.module, kernel.function, declared)
        finder = UseFinder(self._numbers)
        self._uses, self._highest_degree = finder.uses, finder.highest_degree
        self._roles = roles_of(self._numbers, self._uses)
        self._sources = {value: source for source, values in self._numbers.values.items() for value in values}
        self._given = {source: value for source in self._roles if (value := self._given_value(source)) is not None}
        self._counts_from_one = self._numbers.declarations.is_fortran(kernel.function)
        self.largest_size = min([_SIZE_BY_DEPTH[0], *_declared_rows(kernel.function)])

    def _given_value(self, source: Source) -> float | None:
        if isinstance(source.root, Argument) and not source.offsets:
            return self._kernel.arguments.get(self._kernel.function.arguments.index(source.root))
        return self._kernel.fields.get(self._numbers.variable(source).name)

    @property
    def has_guesses(self) -> bool:
        return len(self._given) < len(self._roles)

    @property
    def has_given_sizes(self) -> bool:
        return any(self._roles[source] in ("size", "length") for source in self._given)

    def role_of(self, value: Value) -> Role:
        """Returns the role of an argument, or of what a load reads."""
        return self._roles[self._sources[value]] if value in self._sources else "size"

    def bounds_a_loop(self, value: Value) -> bool:
        return value in self._sources and self._uses[self._sources[value]].bounds_a_loop

    def choices_of(self, value: Value) -> list[int]:
        """Returns the values that the type of an argument or a load allows, if it is an enum or a truth value."""
        if value not in self._sources:
            return []
        return self._numbers.declarations.choices(self._numbers.variable(self._sources[value]).type)

    def usual_size(self, depth: int) -> int:
        """Returns the size to try first for loops of this depth. It is smaller the more of them it may bound."""
        roles = set(self._roles.values())
        if "tile" in roles:  # two loops share each dimension
            depth = min(depth, max((depth + 1) // 2, 2))
        if _has_row_copies(self._kernel.function) and depth < 2:  # a `memcpy` stands for a loop
            depth += 1
        if self._highest_degree > 2:  # one loop stands for a nest
            depth = max(depth, self._highest_degree)
        if "repeats" in roles:
            depth -= 1
        return min(_SIZE_BY_DEPTH[min(max(depth, 0), len(_SIZE_BY_DEPTH) - 1)], self.largest_size)

    def kernel_at(self, size: int, bounds: Mapping[int, int]) -> Kernel:
        """Returns the kernel with every number filled in. `bounds` are values for some arguments, by position."""
        kernel = self._kernel
        arguments, variables = {}, {}
        loads: dict[int | None, int] = {}
        for source, values in self._numbers.values.items():
            value = self._value(source, size)
            for holder in values:
                if isinstance(holder, Argument):
                    arguments[kernel.function.arguments.index(holder)] = _clamped(value, holder.type)
                elif isinstance(holder, Instruction) and holder.access_id is not None:
                    loads[holder.access_id] = _clamped(value, holder.type)
            if name := self._unset_global(source):
                variables[name] = _clamped(value, values[0].type)
        return replace(
            kernel,
            arguments={**arguments, **bounds, **kernel.arguments},
            guessed_arguments=frozenset(arguments.keys() - kernel.arguments.keys()),
            guessed_loads=loads,
            guessed_fields=variables,
            element_loads=frozenset(load.access_id for load in self._numbers.elements),
            default_size=size,
        )

    def _value(self, source: Source, size: int) -> int:
        role, uses = self._roles[source], self._uses[source]
        if self._kernel.function.name == "main" and [source.root] == self._kernel.function.arguments[:1]:
            return 1  # argc, of a program that is started with no arguments
        if role in _FIXED_VALUES:
            return _FIXED_VALUES[role]
        if role == "start":
            return int(self._counts_from_one)
        if role == "tile":
            return max(size // 8, 2)
        if role == "exponent":
            return size.bit_length() - 1
        if role == "choice":
            choices = sorted(uses.cases) or self.choices_of(self._numbers.values[source][0])
            return next((choice for choice in choices if choice >= 0), 0)
        if role == "pitch":  # rows must not overlap
            widths = (width for width in uses.rows if self._roles.get(width) == "size")
            return max((int(self._given.get(width, size)) * uses.rows[width] for width in widths), default=size)
        rows = (piece for piece in uses.pieces if self._roles.get(piece) in ("size", "length"))
        return size * max((int(self._given.get(row, size)) for row in rows), default=1)  # it may hold a whole matrix

    def _unset_global(self, source: Source) -> str | None:
        """Returns the name of a global that starts as 0, though a loop steps or divides by it. Other code sets it."""
        kernel, uses = self._kernel, self._uses[source]
        if not isinstance(source.root, GlobalRef) or source.offsets != (0,) or kernel.function.name == "main":
            return None
        initialiser = kernel.module.globals[source.root.name].initialiser
        is_zero = isinstance(initialiser, ConstantInt) and not initialiser.value
        if not (is_zero and (uses.steps_a_loop or uses.steps_a_nest or uses.divides_a_loop)):
            return None
        return kernel.global_names.get(source.root.name, source.root.name)


def _clamped(value: int, type_: t.Type) -> int:
    return min(value, max((1 << type_.bits - 1) - 1, 1)) if isinstance(type_, t.IntType) else value


def _has_row_copies(function: Function) -> bool:
    return any(
        reference.length and not isinstance(instruction.operands[reference.length], ConstantInt)
        for instruction in function.instructions()
        for reference in references(instruction)
    )


def _declared_rows(function: Function) -> Iterator[int]:
    """Yields the row lengths in parameters such as `double a[][32]`, which a size should not exceed."""
    for gep in function.instructions():
        row = gep.element_type if gep.opcode == "getelementptr" else None
        if (
            isinstance(row, t.ArrayType)
            and row.element != t.I8
            and row.count >= _SHORTEST_ROW
            and origins(gep) <= set(function.arguments)
        ):
            yield row.count
