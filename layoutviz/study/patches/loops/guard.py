"""Writes a plan's run-time tests as a condition in C."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from functools import reduce

from layoutviz.analysis.nests.dependences import ByteSpan
from layoutviz.analysis.nests.symbols import Extreme, NestParameter, as_c, leaves, sides, terms_in_order
from layoutviz.analysis.polynomial import Polynomial, degree
from layoutviz.ir.debuginfo import DebugInfo, Variable
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import IntType
from layoutviz.ir.values import Argument, ConstantExpr, ConstantInt, GlobalRef, Value
from layoutviz.study.patches.loops.as_written import AsWritten
from layoutviz.study.patches.loops.scalars import name_of
from layoutviz.study.patches.loops.statements import Dialect, Header, atom
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import Span
from layoutviz.transform.nests.band import Band
from layoutviz.transform.nests.checks import RuntimeChecks

APART = "LIE_APART"
APART_DEFINITION = f"""#include <stdint.h>
/* Whether the memory from a up to a_end has nothing in common with that from b up to b_end. */
#define {APART}(a, a_end, b, b_end) ((uintptr_t)(a_end) <= (uintptr_t)(b) || (uintptr_t)(b_end) <= (uintptr_t)(a))"""

_SIGNED_TYPES = {8: "signed char", 16: "short", 32: "int", 64: "long long"}
_OPERATORS = {"add": "+", "sub": "-", "sdiv": "/", "srem": "%"}
_CONTAINER_DATA = re.compile(r"(\._M_\w+)*\.(_M_start|__begin_)$")


class Guard:
    """Writes the tests for the loops in `span`. `headers` are those of its band, or of its first."""

    def __init__(self, code: AsWritten, dialect: Dialect, band: Band, span: Span, headers: Sequence[Header]) -> None:
        self._code, self._dialect, self._band, self._span, self._headers = code, dialect, band, span, headers
        self._debug_info = DebugInfo(code.module)
        self._variables = self._debug_info.variables(band.analysed.function)
        scalars = code.scalars
        self._current = {name_of(key) for key in scalars.used([span]) - scalars.written([span])} | code.steady
        self._bounds, self._macros = dict[Value, str](), dict[int, str]()
        for header, loop in zip(headers, band.loops, strict=False):
            self._note_bound(header, loop.header.terminator)

    def _note_bound(self, header: Header, branch: Instruction) -> None:
        """Notes the text of a bound such as `N` or `v.size()`, which the IR holds as a number or as a computation."""
        test = branch.operands[0] if branch.operands else None
        if not (header.tests and isinstance(test, Instruction) and test.opcode == "icmp"):
            return
        text = self._dialect.text(header.test_span)
        stop = header.tests[0] + atom(header.counter) + 1
        if re.match(rf"{re.escape(header.counter)}\s*<(?![=<])", text) and len(header.tests) == len(stop.terms) == 1:
            if isinstance(bound := test.operands[1], ConstantInt):
                is_defined_here = re.search(rf"define\s+{re.escape(as_c(stop))}\s".encode(), self._dialect.source.data)
                if not stop.is_constant:  # another file's macro may be a sum without brackets
                    self._macros.setdefault(bound.value, as_c(stop) if is_defined_here else f"({as_c(stop)})")
            else:
                self._bounds[bound] = as_c(stop)

    def tests(self, checks: RuntimeChecks) -> list[str]:
        """Returns conditions that must all hold, each of which may be tested once those before it do."""
        tests = self._entry_tests(checks)
        symbols = [symbol for condition in checks.conditions + checks.limits for symbol in leaves(condition)]
        is_wide = any(isinstance(symbol, NestParameter) and _bits(symbol.value) > 32 for symbol in symbols)
        is_steep = any(degree(term) > 2 for condition in checks.conditions for term in condition.terms)
        if is_wide or is_steep:  # otherwise nothing here can overflow, unless an address of the original does
            proves = self._band.space.assumptions.proves
            tests += [self._condition(limit) for limit in checks.limits if not proves(limit)]
        tests += map(self._condition, checks.conditions)
        tests += [f"{APART}({self._ends(first)}, {self._ends(second)})" for first, second in checks.apart]
        return list(dict.fromkeys(tests))

    def _entry_tests(self, checks: RuntimeChecks) -> list[str]:
        """Returns tests that the loops start, as far as the original reads through a pointer only if they do."""
        deepest = 0
        for load, way in checks.loads.items():
            if way and not self._is_always_readable(load):
                deepest = max(deepest, len(way))
        tests, firsts = [], dict[Hashable, Polynomial]()
        for header in self._headers[:deepest]:
            if header.first is None or header.tests is None:
                raise self._refusal()
            firsts[atom(header.counter).symbols.pop()] = header.first.substitute(firsts)
            for test in (test.substitute(firsts) for test in header.tests):
                greater, lesser = sides(test + 1)
                if not test.is_constant:
                    tests.append(f"{as_c(greater)} > {as_c(lesser)}")
        return tests

    def _is_always_readable(self, load: Instruction) -> bool:
        base, _ = self._base_and_offset(load.pointer)
        if isinstance(base, GlobalRef) or _is_local_object(base):
            return True
        variable = self._variables.get(base)
        return variable is not None and (variable.name == "this" or self._debug_info.is_reference(variable.type))

    def _refusal(self) -> NoPatch:
        place = self._dialect.source.place(self._span)
        return NoPatch(f"the loops at {place} need a test at run time that cannot be written with the source's names")

    # Numbers

    def _condition(self, constraint: Polynomial) -> str:
        greater, lesser = sides(constraint)
        if lesser.is_constant and lesser.constant_term > 0:
            return f"{self._sum(greater)} > {lesser.constant_term - 1}"
        if lesser.is_constant:
            return f"{self._sum(greater - greater.constant_term)} >= {-greater.constant_term}"
        return f"{self._sum(lesser)} <= {self._sum(greater)}"

    def _sum(self, polynomial: Polynomial) -> str:
        """Returns C that computes the polynomial in 64 bits, or in fewer where that cannot overflow."""
        terms = sorted(terms_in_order(polynomial), key=lambda term: term[1] < 0)
        is_small = len(terms) == 1 or (len(terms) == 2 and terms[1] == ([], -1))
        text = ""
        for symbols, coefficient in terms:
            factors = [self._symbol(symbol) for symbol in symbols]
            if abs(coefficient) != 1 or not factors:
                factors.append(self._constant(abs(coefficient)))
            if symbols and (factors[1:] or not is_small) and not factors[0].startswith("(long long)"):
                factors[0] = f"(long long){factors[0]}"
            sign = "-" if coefficient < 0 else "+"
            text += (f" {sign} " if text else sign.strip("+")) + " * ".join(factors)
        return text or "0"

    def _constant(self, number: int) -> str:
        """Returns the number in terms of the loops' bounds if it can, so that it follows when a macro is changed."""
        names = {value: text for value, text in self._macros.items() if value > 2}
        texts = {value - 1: f"({text} - 1)" for value, text in names.items()}
        if number < 1 << 31:
            texts |= {a * b: f"{names[a]} * {names[b]}" for a in reversed(names) for b in reversed(names)}
        return (texts | names).get(number, str(number))

    def _symbol(self, symbol: Hashable) -> str:
        if isinstance(symbol, Extreme):
            relation = ">" if symbol.is_max else "<"
            return reduce(lambda a, b: f"({a} {relation} {b} ? {a} : {b})", map(self._sum, symbol.options))
        if not isinstance(symbol, NestParameter):
            raise self._refusal()
        return self._number(symbol.value)

    def _number(self, value: Value) -> str:
        """Returns C for a number that stays the same in the loops. The analysis reads each with its sign."""
        if isinstance(value, ConstantInt):
            return str(value.value)
        if _bits(value) not in _SIGNED_TYPES:
            raise self._refusal()
        if isinstance(value, Instruction) and _is_harmless_arithmetic(value) and not self._has_a_name(value):
            left, right = map(self._number, value.operands)
            widened = "(long long)" if value.opcode in ("add", "sub") else ""
            return f"({widened}{left} {_OPERATORS[value.opcode]} {right})"
        text, type_ = self._expression(value)
        return text if self._debug_info.is_signed(type_) else f"({_SIGNED_TYPES[_bits(value)]}){text}"

    def _has_a_name(self, value: Value) -> bool:
        variable = self._variables.get(value)
        return value in self._bounds or (variable is not None and variable.name in self._current)

    # Variables and members

    def _expression(self, value: Value) -> Variable:
        """Returns the source's text for a value that stays the same in the loops, with its type."""
        variable = self._variables.get(value)
        if variable and variable.name in self._current:
            return variable
        if isinstance(value, Instruction) and value in self._band.space.hoisted_loads():
            return self._stored_at(value.pointer)
        if value in self._bounds:
            return Variable(self._bounds[value], "")
        raise self._refusal()

    def _base_and_offset(self, pointer: Value) -> tuple[Value, int]:
        offset = 0
        while isinstance(pointer, Instruction | ConstantExpr) and pointer.opcode == "getelementptr":
            assert pointer.element_type
            if not all(isinstance(index, ConstantInt) for index in pointer.operands[1:]):
                break
            terms = self._code.module.data_layout.gep_terms(pointer.element_type, pointer.operands[1:])
            offset += sum(scale * (index.value if isinstance(index, ConstantInt) else 1) for index, scale in terms)
            pointer = pointer.operands[0]
        return pointer, offset

    def _object_at(self, base: Value) -> Variable | None:
        """Returns the variable that lies at this address, if it is a global or a local one."""
        if isinstance(base, GlobalRef) and base.name in self._code.module.globals:
            return self._debug_info.global_variable(self._code.module.globals[base.name])
        return self._variables.get(base) if _is_local_object(base) else None

    def _stored_at(self, pointer: Value) -> Variable:
        base, offset = self._base_and_offset(pointer)
        holder, is_pointer = self._object_at(base), False
        if not holder:
            text, type_ = self._expression(base)
            holder = Variable(text, self._debug_info.pointed_to(type_))
            is_pointer = not self._debug_info.is_reference(type_)
        member = self._debug_info.member_at(holder.type, offset)
        if not member:
            raise self._refusal()
        path = _CONTAINER_DATA.sub(".data()", member.name)
        if is_pointer and self._debug_info.extents(holder.type):
            raise self._refusal()
        if is_pointer and path.startswith("."):
            path = f"->{path[1:]}"
        elif not is_pointer and member.type == holder.type:
            path = ""
        return Variable(holder.name + path, member.type)

    # Addresses

    def _ends(self, span: ByteSpan) -> str:
        base = span.base.value
        if holder := self._object_at(base):
            return f"&{holder.name}, &{holder.name} + 1"
        text, type_ = self._expression(base)
        if self._debug_info.is_reference(type_):
            text = f"(&{text})"
        element = self._debug_info.pointed_to(type_)
        return ", ".join(self._address(text, element, offset) for offset in (span.start, span.end))

    def _address(self, pointer: str, element: str, offset: Polynomial) -> str:
        """Returns C for the address so many bytes after the pointer: with subscripts if it can, else in bytes."""
        if not offset:
            return pointer
        pitches, rest, subscripts = [self._debug_info.bytes_of(element)], offset, []
        for extent in self._debug_info.extents(element):
            pitches.append(pitches[-1] // extent if extent else 0)
        for pitch in pitches if all(pitches) else []:
            subscript, rest = rest.divided_by(Polynomial.of(pitch))
            subscripts.append(subscript)
        if rest:
            return f"(const char *){pointer} + {self._sum(offset)}".replace("+ -", "- ")
        if not any(subscripts[1:]):
            return f"{pointer} + {self._sum(subscripts[0])}".replace("+ -", "- ")
        return f"&{pointer}" + "".join(f"[{self._sum(subscript)}]" for subscript in subscripts)


def _is_harmless_arithmetic(step: Instruction) -> bool:
    """Tells whether a test may work the step out even where the original would not, as in `(n - 1) / 2`."""
    if step.opcode in ("add", "sub"):
        return "nsw" in step.flags and _bits(step) <= 32
    return step.opcode in _OPERATORS and isinstance(step.operands[1], ConstantInt) and step.operands[1].value > 0


def _is_local_object(address: Value) -> bool:
    """Tells whether a local variable lies there, or a struct that was passed by value."""
    if isinstance(address, Argument):
        return "byval(" in address.attributes
    return isinstance(address, Instruction) and address.opcode == "alloca"


def _bits(value: Value) -> int:
    return value.type.bits if isinstance(value.type, IntType) else 0
