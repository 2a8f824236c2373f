"""Proves that the subscripts in a loop nest stay inside their extents, outright or after a test before the nest."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable, asks_only_for_room
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.analysis.nests.space import IterationSpace, require_count
from layoutviz.analysis.nests.symbols import Domain, Extreme, NestParameter, is_address, leaves, varies
from layoutviz.analysis.nests.terms import SymbolicValue, range_needs
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.values import ConstantExpr, Value
from layoutviz.transform.layouts.places import SAME_ADDRESS_CASTS, AccessPlace, cannot_wrap
from layoutviz.transform.nests.checks import RuntimeChecks, conditions_and_limits


@dataclass(frozen=True, eq=False)
class RangeClaim:
    """The claim that an access falls on these subscripts, and ends inside that row. The values exist before it."""

    place: AccessPlace
    element_bytes: int
    extents: Sequence[Value]  # of each axis but the first
    subscripts: Sequence[Value]  # one for each axis, and then the bytes into the element
    runs: bool  # with this run's arguments; only then is it worth a test


@dataclass(frozen=True)
class RangeProof:
    """The claims that always hold, and those that hold once `checks` have passed before the nest."""

    always: frozenset[RangeClaim]
    if_checked: frozenset[RangeClaim] = frozenset()
    checks: RuntimeChecks | None = None


def prove(
    make_space: Callable[[], IterationSpace],
    claims: Sequence[RangeClaim],
    this_run: Mapping[Value, int] | None,
    checkpoint: Callable[[], None],
) -> RangeProof:
    """Proves what it can of the claims, first outright and then with tests.

    `this_run` has the values that are known; no test is made that they fail. With None, no test is made at all.
    """
    outright = _Prover(make_space(), None)
    always = outright.proved(claims, checkpoint)
    if (checks := outright.checks()) is None or checks.are_needed:  # reading the loops took one
        always = frozenset()
    open_claims = [claim for claim in claims if claim not in always]
    if this_run is None or not any(claim.runs for claim in open_claims):
        return RangeProof(always)
    tested = _Prover(make_space(), lambda condition: _holds(condition, this_run))
    proved, checks = tested.proved(open_claims, checkpoint), tested.checks()
    if checks is None or not all(_holds(test, this_run) for test in checks.limits + checks.conditions):
        return RangeProof(always)
    if not checks.are_needed:
        return RangeProof(always | proved)
    return RangeProof(always, proved, checks) if any(claim.runs for claim in proved) else RangeProof(always)


def _holds(condition: Polynomial, values: Mapping[Value, int]) -> bool:
    """Returns whether the condition is at least zero, or cannot be worked out."""
    value = _value_of(condition, values)
    return value is None or value >= 0


def _value_of(polynomial: Polynomial, values: Mapping[Value, int]) -> int | None:
    """Evaluates a polynomial of a nest; None if that takes a value that is not known."""
    numbers: dict[Hashable, Polynomial] = {}
    for symbol in polynomial.symbols:
        if isinstance(symbol, NestParameter) and symbol.value in values:
            numbers[symbol] = Polynomial.of(values[symbol.value])
        elif isinstance(symbol, Extreme):
            options = [value for option in symbol.options if (value := _value_of(option, values)) is not None]
            if len(options) == len(symbol.options):
                numbers[symbol] = Polynomial.of(max(options) if symbol.is_max else min(options))
    result = polynomial.substitute(numbers)
    return result.constant_term if result.is_constant else None


class _Prover:
    """Proves claims about one nest. `may_test` says which conditions it may leave to a run-time test."""

    def __init__(self, space: IterationSpace, may_test: Callable[[Polynomial], bool] | None) -> None:
        self.space = space
        self._assumptions, self._may_test = self.space.assumptions, may_test
        self._assumptions.may_test = may_test or _never
        self._checks: dict[Hashable, RuntimeChecks | None] = {}
        self._counted: set[Loop[Block]] = set()

    def proved(self, claims: Sequence[RangeClaim], checkpoint: Callable[[], None]) -> frozenset[RangeClaim]:
        # The space remembers what it reads, so all is read before anything is assumed that might be taken back.
        goals = {claim: self._goals(claim) for claim in claims}
        domains = {claim: self.space.domain(claim.place.instruction.block) for claim in claims}
        for loop in self.space.loops:
            self.space.domain(loop.header)
            self.space.counted_or_none(loop)
        proved = set()
        for claim in sorted(claims, key=lambda claim: not claim.runs):
            checkpoint()
            self._assumptions.may_test = self._may_test if self._may_test and claim.runs else _never
            if (needed := goals[claim]) is not None and self._requires(claim, needed, domains[claim]):
                proved.add(claim)
        return frozenset(proved)

    def checks(self) -> RuntimeChecks | None:
        """Returns the tests that the proofs so far rest on; None if those could overflow."""
        assumptions = self._assumptions
        state = tuple(assumptions.conditions), frozenset(assumptions.measured)
        if state not in self._checks:
            try:
                self._checks[state] = RuntimeChecks({}, *conditions_and_limits(self.space), [])
            except Refusal:
                self._checks[state] = None
        return self._checks[state]

    def _requires(self, claim: RangeClaim, goals: list[Polynomial], domain: Domain) -> bool:
        """Proves the goals or has them tested. If that fails, it takes back the tests that it asked for."""
        rank = self.space.flow.rank
        # These loops lie round the access, or may have run before it.
        earlier = [loop for loop in self.space.loops if rank[loop.header] <= rank[claim.place.instruction.block]]
        loops = [loop for loop in earlier if loop not in self._counted]
        checks_before = self.checks()
        try:
            with self._assumptions.all_or_nothing():
                for loop in loops:
                    self._require_count(loop)
                for goal in dict.fromkeys(goals):
                    if not (asks_only_for_room(goal) and goal - goal.constant_term in self._assumptions.measured):
                        self._assumptions.require(goal, domain)
                if not all(map(self.space.is_bounded, self._assumptions.measured)):
                    raise Unprovable
                checks = self.checks()
                if checks is None or (self._assumptions.may_test is _never and checks != checks_before):
                    raise Unprovable
        except Unprovable:
            return False
        self._counted.update(loops)
        return True

    def _require_count(self, loop: Loop[Block]) -> None:
        try:
            if self.space.counted_or_none(loop):
                require_count(self.space, loop)
        except Refusal:
            raise Unprovable from None

    def _goals(self, claim: RangeClaim) -> list[Polynomial] | None:
        """Returns the polynomials that must be at least zero for the claim to hold; None if no test could show it."""
        space, place = self.space, claim.place
        at = place.instruction.block
        offset = self._offset(place)
        subscripts = [space.term(value, at) for value in claim.subscripts]
        extents = [space.number(value, at, signed=True) for value in claim.extents]
        length = SymbolicValue(Polynomial.of(place.size or 0))
        if place.size is None:
            length = space.number(place.instruction.operands[place.reference.length or 0], at, signed=False)
        goals = [need for term in (offset, length, *subscripts, *extents) for need in term.needs]

        first, *inner, within = (term.polynomial for term in subscripts)
        number = first
        for subscript, extent in zip(inner, extents, strict=True):
            number = number * extent.polynomial + subscript
        error = offset.polynomial - number * claim.element_bytes - within
        for factor in error.split(varies).values():  # as where the code has n for a row that is 256 long
            goals += (factor, factor * -1)

        for subscript, extent in zip(inner[:-1], extents, strict=False):
            goals += (subscript, extent.polynomial - subscript - 1)
        in_row = inner[-1] * claim.element_bytes + within
        goals += (in_row, extents[-1].polynomial * claim.element_bytes - in_row - length.polynomial)
        return None if any(is_address(symbol) for goal in goals for symbol in leaves(goal)) else goals

    def _offset(self, place: AccessPlace) -> SymbolicValue:
        """Returns the bytes from the array's start: the number itself, and not only its low bits."""
        space, at = self.space, place.instruction.block
        pointer = place.pointer
        offset, needs = Polynomial(), list[Polynomial]()

        is_exact = True
        while pointer != place.base and isinstance(pointer, Instruction | ConstantExpr):
            if pointer.opcode == "getelementptr" and pointer.element_type:
                is_exact = is_exact and cannot_wrap(pointer)
                for index, scale in space.layout.gep_terms(pointer.element_type, pointer.operands[1:]):
                    term = SymbolicValue(Polynomial.of(1)) if index is None else space.number(index, at, signed=True)
                    offset, needs = offset + term.polynomial * scale, [*needs, *term.needs]
            elif pointer.opcode not in SAME_ADDRESS_CASTS:
                break
            pointer = pointer.operands[0]
        if pointer != place.base:  # such as a pointer that a loop moves
            moved, start = space.term(pointer, at), space.term(place.base, at)
            offset, needs = offset + moved.polynomial - start.polynomial, [*needs, *moved.needs, *start.needs]
            is_exact = False
        if not is_exact:
            needs += range_needs(offset, place.offset_bits(space.layout), signed=True)
        return SymbolicValue(offset, tuple(needs))


def _never(_: Polynomial) -> bool:
    return False
