"""Notes what the code does with each of its numbers: in the bounds of loops, in addresses and in tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from layoutviz.analysis.accesses import references
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import ONE, Polynomial, degree, linear_symbol
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, reachable
from layoutviz.ir.values import ConstantInt, GlobalRef, Value
from layoutviz.study.inputs.guessing.numbers import Numbers, Source, counters_in, is_address, sources_in

_KEEPS_THE_NUMBER = ("sext", "zext", "trunc", "freeze")


@dataclass
class Uses:
    """What the code does with one number, `x`."""

    bounds_a_loop: bool = False  # for (i = 0; i < x; i++)
    bounds_repeats: bool = False  # likewise, where `i` is used for nothing else
    starts_a_loop: bool = False  # for (i = x; …)
    starts_below_zero: bool = False  # for (i = -x; …)
    steps_a_loop: bool = False  # for (…; i += x)
    steps_a_nest: bool = False  # likewise, with loops inside
    shortens_a_loop: bool = False  # i < n - x
    widens_a_loop: bool = False  # i < n + 2 * x, or i < n - 2 * x
    widens_a_row: bool = False  # a[i * (n + 2 * x) + j]
    divides_a_loop: bool = False  # i < n / x
    spans_a_window: bool = False  # out[i] += a[i + k], for k < x
    scales_a_position: bool = False  # if (i * x + k < n)
    moves_a_position_back: bool = False  # if (i - x >= 0)
    scales_a_subscript: bool = False  # a[i * x]
    offset_signs: set[bool] = field(default_factory=set)  # True for a[i + x], False for a[i - x]
    rows: dict[Source, int] = field(default_factory=dict)  # a[i * x + 3 * j] with j < w gives {w: 3}
    pieces: set[Source] = field(default_factory=set)  # i < x / w gives {w}, and so does `i < x; i += w`
    is_a_divisor: bool = False  # i / x
    picks_from_a_table: bool = False  # table[x], where the table is a variable
    is_a_shift: bool = False  # n >> x
    is_an_exponent: bool = False  # 1 << x
    is_only_matched: bool = False  # it is only compared with constants for equality, or its bits are tested
    cases: set[int] = field(default_factory=set)  # of the switches on it


class UseFinder:
    """Fills in `uses` for all the numbers of a function."""

    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers
        self.uses: dict[Source, Uses] = defaultdict(Uses)
        self.highest_degree = 0  # of a loop's count of iterations: 3 for `i < w * h * c`
        self._bounds: dict[Block, set[Source]] = defaultdict(set)  # of the loop with each header
        self._steps: dict[Block, int] = {}  # of each loop's counter; an unrolled loop takes several at once
        self._stored_along: set[Block] = set()  # the headers of the loops that move some store
        self._users: dict[Value, list[Instruction]] = defaultdict(list)
        for function in numbers.evolutions:
            self._users.update(function.users())
        self._counters_behind = cache(self._find_counters_behind)

        for evolution in numbers.evolutions.values():
            for loop in evolution.flow.loops:
                self._note_loop(evolution, loop)
        addresses = [address for function in numbers.evolutions for address in self._addresses(function)]
        positions = [position for function in numbers.evolutions for position in self._tested_positions(function)]
        for position in dict.fromkeys(positions):
            self._note_position(position)
        for address in dict.fromkeys(addresses):
            self._note_address(address)
        for source, values in numbers.values.items():
            self._note_operations(self.uses[source], values)

    # Loops

    def _note_loop(self, evolution: Evolution, loop: Loop[Block]) -> None:
        phis = loop.header.phis
        may_repeat = bool(loop.children) and (len(phis) == 1 or (not loop.parent and _only_swap_buffers(phis)))
        for test in self._exit_tests(evolution, loop):
            left, right = (self._numbers.polynomial(side, evolution.function) for side in test.operands)
            parts = (left - right).split(lambda symbol: symbol is loop.header)
            step = next((part for monomial, part in parts.items() if monomial), None)
            if step is None:
                continue
            counters = [phi for phi in phis if any(phi in evolution.as_written(side).symbols for side in test.operands)]
            repeats = may_repeat and all(_only_counts(phi, phi, self._users) for phi in counters)
            falls = all(coefficient < 0 for coefficient in step.terms.values())
            distance = parts.get(ONE, Polynomial())
            self._note_trips(loop, distance if falls else distance * -1, repeats)
            self._steps[loop.header] = abs(step.constant_term) or 1
            pieces = self._divisors_of(test)
            for source in pieces:
                self.uses[source].divides_a_loop = True
            if piece := _lone_source(step):
                self.uses[piece].steps_a_nest |= bool(loop.children)
                self.uses[piece].steps_a_loop |= not loop.children
                pieces.add(piece)
            for source in sources_in(distance) - pieces:
                self.uses[source].pieces |= pieces
        for phi in phis:
            self._note_start(evolution, phi)

    def _exit_tests(self, evolution: Evolution, loop: Loop[Block]) -> Iterator[Instruction]:
        """Yields the comparisons that end a loop. Checks that end the whole program are not among them."""
        for block, outside in evolution.flow.exits(loop):
            if outside.terminator.opcode != "unreachable":
                yield from _comparisons_in(block.terminator.operands[:1])

    def _note_trips(self, loop: Loop[Block], trips: Polynomial, repeats: bool) -> None:
        """Notes the numbers in `trips`, to which the count of a loop's iterations is proportional."""
        adding = Polynomial((monomial, factor) for monomial, factor in trips.terms.items() if factor > 0)
        self.highest_degree = max([self.highest_degree, *map(degree, adding.terms)])
        linear = _linear_terms(trips)
        least = min(map(abs, linear.values()), default=1)
        for source in sources_in(trips):
            uses, others = self.uses[source], sources_in(adding) - {source}
            if others and abs(linear.get(source, 0)) == 2 * least:
                uses.widens_a_loop = True
            elif source in sources_in(adding):
                uses.bounds_repeats |= repeats
                uses.bounds_a_loop |= not repeats
                self._bounds[loop.header].add(source)
            elif others and source in linear:
                uses.shortens_a_loop = True

    def _divisors_of(self, test: Instruction) -> set[Source]:
        """Returns the numbers by which something is divided to give a loop's bound."""
        arithmetic = reachable(test.operands, _operands_of_arithmetic)
        divisors = (self._numbers.quotients.get(value) for value in arithmetic if isinstance(value, Instruction))
        return {source for divisor in divisors if divisor and (source := _lone_source(divisor))}

    def _note_start(self, evolution: Evolution, phi: Instruction) -> None:
        recurrence = evolution.recurrence(phi)
        if recurrence is None or (recurrence.step.is_constant and recurrence.step.constant_term <= 0):
            return
        start = self._numbers.rewritten(recurrence.start)
        if source := _lone_source(start - start.constant_term):
            self.uses[source].starts_a_loop |= _linear_terms(start)[source] > 0
            self.uses[source].starts_below_zero |= _linear_terms(start)[source] < 0

    # Addresses and positions

    def _addresses(self, function: Function) -> Iterator[Polynomial]:
        """Yields the address of each access, and notes which loops move the stores."""
        for instruction in function.instructions():
            for reference in references(instruction):
                pointer = instruction.operands[reference.pointer]
                address = self._numbers.polynomial(pointer, function)
                if reference.is_store:
                    self._stored_along |= self._counters_behind(pointer, function)
                if reference.length is not None:  # a `memcpy` stands for a loop
                    length = self._numbers.polynomial(instruction.operands[reference.length], function)
                    for source in sources_in(length):
                        self.uses[source].bounds_a_loop = True
                yield address

    def _find_counters_behind(self, pointer: Value, function: Function) -> set[Block]:
        values = reachable([pointer], _operands_of_arithmetic)
        return {header for value in values for header in counters_in(self._numbers.polynomial(value, function))}

    def _tested_positions(self, function: Function) -> Iterator[Polynomial]:
        """Yields the moving values that are tested inside loops, as when a window hangs over a picture's edge."""
        flow = self._numbers.evolutions[function].flow
        exits = (block for loop in flow.loops for block, _ in flow.exits(loop))
        exit_tests = {test for block in exits for test in _comparisons_in(block.terminator.operands[:1])}
        for test in function.instructions():
            if test.opcode == "icmp" and test not in exit_tests and test.predicate not in ("eq", "ne"):
                sides = [self._numbers.polynomial(side, function) for side in test.operands]
                # A vectoriser's test for overlap compares addresses.
                if not any(is_address(symbol) for side in sides for symbol in side.symbols):
                    yield from filter(counters_in, sides)

    def _note_position(self, position: Polynomial) -> None:
        strides = _strides(position)
        unit_loops = [header for header, stride in strides.items() if stride.is_constant]
        if not self._stored_along.isdisjoint(unit_loops):
            strides = {}  # this is a row's length: `i * x + j` has a place of its own for each `j`
        for header, stride in strides.items():
            if source := _lone_source(stride):
                self.uses[source].scales_a_position = True
                for other in unit_loops:
                    self._note_window(other, header)
        for source, factor in _linear_terms(position).items():
            self.uses[source].moves_a_position_back |= factor < 0

    def _note_window(self, inner: Block, outer: Block) -> None:
        """Notes that the counter of `inner` is added to that of `outer`. It spans a window if it moves no store."""
        if outer in self._stored_along and inner not in self._stored_along:
            for source in self._bounds[inner] - self._bounds[outer]:
                self.uses[source].spans_a_window = True

    def _note_address(self, address: Polynomial) -> None:
        strides = _strides(address)
        for header, stride in strides.items():
            for other, other_stride in strides.items():
                unrolled = stride * self._steps.get(other, 1)
                if other_stride in (stride, stride * -1, unrolled):
                    self._note_window(other, header)
            factors = _linear_terms(stride)
            for source, factor in factors.items():
                self.uses[source].widens_a_row |= factor > 0 and factor == 2 * min(factors.values())
            if pitch := _lone_source(stride):
                self.uses[pitch].scales_a_subscript = True
                self._note_rows(pitch, stride, strides)
        if strides:
            for source, factor in _linear_terms(address).items():
                self.uses[source].offset_signs.add(factor > 0)

    def _note_rows(self, pitch: Source, stride: Polynomial, strides: Mapping[Block, Polynomial]) -> None:
        is_in_bytes = _linear_terms(stride)[pitch] == 1
        for header, other_stride in strides.items():
            if other_stride.is_constant:
                for width in self._bounds[header]:
                    element_bytes = max(abs(other_stride.constant_term) // self._steps[header], 1)
                    self.uses[pitch].rows[width] = element_bytes if is_in_bytes else 1

    # Single operations

    def _note_operations(self, uses: Uses, values: Sequence[Value]) -> None:
        copies = reachable(values, self._copies_of)
        operations = [
            (user, value)
            for value in copies
            for user in self._users[value]
            if user not in copies and not self._numbers.module.definition(user.callee)
        ]
        for user, value in operations:
            if user.opcode in ("shl", "lshr", "ashr") and user.operands[1] is value:
                is_power = user.opcode == "shl" and isinstance(user.operands[0], ConstantInt)
                uses.is_an_exponent |= is_power
                uses.is_a_shift |= not is_power
            elif user.opcode in ("sdiv", "udiv") and user.operands[1] is value:
                uses.is_a_divisor = True
            elif user.opcode == "getelementptr":
                uses.picks_from_a_table |= all(map(_is_variable, origins(user)))
            elif user.opcode == "switch":
                uses.cases |= {case.value for case in user.operands[1:] if isinstance(case, ConstantInt)}
        uses.is_only_matched = bool(operations) and all(self._matches(user, value) for user, value in operations)

    def _copies_of(self, value: Value) -> Iterator[Value]:
        """Yields the casts of a value, and the parameters that it is passed as."""
        for user in self._users[value]:
            if user.opcode in _KEEPS_THE_NUMBER:
                yield user
            elif callee := self._numbers.module.definition(user.callee):
                pairs = zip(callee.arguments, user.operands[1:], strict=False)
                yield from (parameter for parameter, passed in pairs if passed is value)

    def _matches(self, user: Instruction, value: Value) -> bool:
        if user.opcode in ("switch", "br", "select"):
            return user.operands[0] is value
        if user.opcode == "icmp":
            return user.predicate in ("eq", "ne") and isinstance(user.operands[1], ConstantInt)
        is_flag_work = user.opcode == "or" or (user.opcode == "and" and isinstance(user.operands[1], ConstantInt))
        return is_flag_work and all(self._matches(later, user) for later in self._users[user])


def _is_variable(pointer: Value) -> bool:
    return isinstance(pointer, GlobalRef) or (isinstance(pointer, Instruction) and pointer.opcode == "alloca")


def _comparisons_in(conditions: Sequence[Value]) -> list[Instruction]:
    """Returns the comparisons of which the conditions are made with "and" and "or"."""
    comparisons = []
    for condition in conditions:
        if isinstance(condition, Instruction) and condition.opcode == "icmp":
            comparisons.append(condition)
        elif isinstance(condition, Instruction) and condition.opcode in ("and", "or", "select"):
            comparisons += _comparisons_in(condition.operands)
    return comparisons


def _operands_of_arithmetic(value: Value) -> list[Value]:
    is_arithmetic = isinstance(value, Instruction) and value.opcode not in ("phi", "load", "alloca")
    return value.operands if isinstance(value, Instruction) and is_arithmetic else []


def _linear_terms(polynomial: Polynomial) -> dict[Source, int]:
    """Returns the factor of each number that is a term by itself."""
    terms = ((linear_symbol(monomial), factor) for monomial, factor in polynomial.terms.items())
    return {symbol: factor for symbol, factor in terms if isinstance(symbol, Source)}


def _lone_source(polynomial: Polynomial) -> Source | None:
    """Returns `x` if the polynomial is a multiple of the number `x`."""
    return next(iter(_linear_terms(polynomial)), None) if len(polynomial.terms) == 1 else None


def _strides(polynomial: Polynomial) -> dict[Block, Polynomial]:
    """Returns how far each iteration of each loop moves the value."""
    parts = polynomial.split(lambda symbol: isinstance(symbol, Block))
    terms = ((linear_symbol(monomial), stride) for monomial, stride in parts.items())
    return {header: stride for header, stride in terms if isinstance(header, Block)}


def _only_counts(value: Value, phi: Instruction, users: Mapping[Value, Sequence[Instruction]]) -> bool:
    """Tells whether `value`, which is the counter `phi` or its next value, is only stepped and compared."""
    return all(
        user is phi
        or user.opcode == "icmp"
        or (value is phi and user.opcode == "add" and _only_counts(user, phi, users))
        for user in users[value]
    )


def _only_swap_buffers(phis: list[Instruction]) -> bool:
    """Tells whether all of a loop's phis but one take each other's values, as buffers do between time steps."""
    return sum(not any(operand in phis for operand in phi.operands) for phi in phis) == 1
