"""Whole-number expressions of the source as polynomials, and the bounds that loops put on them."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Hashable, Iterator
from functools import cache

from layoutviz.analysis.polynomial import Polynomial
from layoutviz.study.patches.c_code.declarations import arguments_of, cast_parts
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.names import Names, Symbol

LOOPS = ("for_statement", "while_statement", "do_statement", "for_range_loop")
_OF_POLYNOMIALS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_OF_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "/": operator.floordiv, "%": operator.mod, ">>": operator.rshift, "&": operator.and_, "|": operator.or_,
}  # fmt: skip
_WIDE_TYPE = re.compile(r"((un)?signed|int|long|const|std ::|s?size_t|ptrdiff_t|u?int(32|64)_t| )+")
_SIGNED_TYPE = re.compile(r"int|long( long)?( int)?")
_WAYS_OUT = ("break_statement", "return_statement", "goto_statement", "throw_statement", "call_expression")
_DEEPEST = 12

Bounds = tuple[Polynomial, Polynomial]  # the least value and the greatest


def literal(node: Syntax) -> int | None:
    """Returns the value of a whole number as C writes it."""
    found = re.fullmatch(r"([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|\d+)[uUlLzZ]*", re.sub("[ ']", "", node.text))
    if not found or node.type != "number_literal":
        return None
    is_octal = found[2].isdigit() and found[2].startswith("0")
    return int(found[1] + found[2], 8 if is_octal else 0)


class Values:
    """Finds which expressions are equal. A polynomial's symbols are variables, and nodes that are not understood."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._writes = cache(self._find_writes)
        self._known: dict[Symbol, Polynomial] = {}

    def of(self, expression: Syntax) -> Polynomial:
        node = expression.bare()
        if (number := literal(node)) is not None:
            return Polynomial.of(number)
        if (cast := cast_parts(node)) and _WIDE_TYPE.fullmatch(cast[0].text):
            return self.of(cast[1])
        if node.type == "unary_expression" and node.operator == "-":
            return self.of(node["argument"]) * -1
        if node.type == "binary_expression":
            left, right = self.of(node["left"]), self.of(node["right"])
            if node.operator in _OF_POLYNOMIALS:
                result: Polynomial = _OF_POLYNOMIALS[node.operator](left, right)
                return result
            if right.is_constant and 0 <= right.constant_term < 64 and node.operator == "<<":
                return left * (1 << right.constant_term)
            are_numbers = left.is_constant and right.is_constant and left.constant_term >= 0 < right.constant_term
            if are_numbers and node.operator in _OF_NUMBERS:
                return Polynomial.of(_OF_NUMBERS[node.operator](left.constant_term, right.constant_term))
        if node.type == "type_descriptor":  # a template's argument, which the parser could not tell from a type
            node = node["type"]
        if node.type.endswith("identifier"):
            if symbol := self._names.symbol_of(node):
                return self.of_variable(symbol)
            for name in node.code.names.get(node.text, ()):
                if name.parent and name.parent.type == "enumerator" and name.role == "name":
                    value = name.parent.get("value")
                    return self.of(value) if value else Polynomial.symbol(node.text)
        return Polynomial.symbol(node)

    def constant(self, expression: Syntax) -> int | None:
        value = self.of(expression)
        return value.constant_term if value.is_constant else None

    def of_variable(self, symbol: Symbol) -> Polynomial:
        """Returns what a variable always equals: its initialiser, or what all callers pass, or else just itself."""
        if symbol not in self._known:
            self._known[symbol] = Polynomial.symbol(symbol)
            is_whole = _WIDE_TYPE.fullmatch(self._names.full_type(symbol.declared).base.text)
            if is_whole and self._never_changes(symbol):
                values = {self.of(source) for source in self._sources(symbol)}
                if len(values) == 1 and all(map(self._is_steady, next(iter(values)).symbols)):
                    self._known[symbol] = values.pop()
        return self._known[symbol]

    def _sources(self, symbol: Symbol) -> list[Syntax]:
        declared = symbol.declared
        if symbol.kind != "parameter":
            return [declared.value] if declared.value and not self._writes(symbol) else []
        function = self._names.function_around(declared.statement)
        definition = self._names.definition_of(function)
        if not (function and definition and (function.is_private or self._names.is_whole_program)):
            return []
        positions = [number for number, each in enumerate(definition.parameters) if each.name is declared.name]
        passed = [arguments_of(call) for call in self._names.calls_of(function) or []]
        if not positions or any(len(arguments) <= positions[0] for arguments in passed):
            return []
        return [arguments[positions[0]] for arguments in passed]

    def _find_writes(self, symbol: Symbol) -> list[Syntax]:
        """Returns the uses that may change a variable, apart from its initialiser."""
        if symbol.declared.has("const") or symbol.declared.has("constexpr"):
            return []
        return [use for use in self._names.uses(symbol) if self._may_write(use.dressed())]

    def _may_write(self, use: Syntax) -> bool:
        parent = use.parent
        assert parent
        if parent.type == "assignment_expression":
            return use.role == "left"
        if not use.code.is_cxx:
            return parent.type == "update_expression" or (parent.type, parent.operator) == ("pointer_expression", "&")
        if parent.type == "argument_list" and parent.parent:
            function = self._names.function_called(parent.parent)
            parameters = function.declared.parameters[parent.parts.index(use) :][:1] if function else []
            is_reference = any("&" in each.statement.text and not each.has("const") for each in parameters)
            return is_reference or parent.parent["function"].text.endswith("swap")
        is_bound = parent.type == "init_declarator" and parent["declarator"].type == "reference_declarator"
        is_read_into = parent.operator == ">>" and use.role == "right" and "cin" in parent.text.split()
        return is_bound or is_read_into or parent.type in ("update_expression", "pointer_expression")

    def _never_changes(self, symbol: Symbol) -> bool:
        if symbol.kind == "member" and not symbol.declared.has("static"):
            return False
        is_constant = symbol.declared.has("const") or symbol.declared.has("constexpr")
        if symbol.kind == "global" and not (is_constant or symbol.is_private or self._names.is_whole_program):
            return False
        writes = self._writes(symbol)
        return not writes or self._is_set_at_the_start(symbol, writes)

    def _is_set_at_the_start(self, symbol: Symbol, writes: list[Syntax]) -> bool:
        """Tells whether all writes come before anything can read it, as in `if (argc > 1) n = atoi(argv[1]);`."""
        function, definition = self._names.function_around(writes[0]), writes[0].enclosing("function_definition")
        if (
            not (function and definition)
            or symbol.kind == "parameter"
            or (symbol.declared.has("static") and symbol.scope)
        ):
            return False
        setters = [write.dressed().parent for write in writes]
        for setter in setters:
            call = setter.enclosing("call_expression") if setter and setter.operator == "&" else None
            is_plain = setter and (setter.operator == "=" or (call and call["function"].text.endswith("scanf")))
            if not (setter and is_plain and definition.holds(setter)) or setter.enclosing(*LOOPS):
                return False
        end = max(setter.last for setter in setters if setter)
        early = [node for node in definition["body"].walk() if node.first <= end]
        calls = (node for node in early if node.type == "call_expression")
        if symbol.kind == "global" and (function.name != "main" or any(map(self._names.function_called, calls))):
            return False
        reads = [use for use in self._names.uses(symbol) if use not in writes and definition.holds(use)]
        return all(use.first > end for use in reads) and not any(node.type == "labeled_statement" for node in early)

    def _is_steady(self, part: Hashable) -> bool:
        """Tells whether a polynomial's symbol keeps its value for as long as it is in scope."""
        return isinstance(part, str) or (isinstance(part, Symbol) and self._never_changes(part))

    def is_fixed(self, value: Polynomial) -> bool:
        """Tells whether the value stays the same through all the loops of the functions that can see it."""
        return all(
            self._is_steady(part) and not (isinstance(part, Symbol) and part.declared.statement.enclosing(*LOOPS))
            for part in value.symbols
        )

    # Bounds

    def bounds(self, value: Polynomial, at: Syntax) -> Bounds | None:
        """Returns the range of a value at a place, with each loop's counter replaced by its own range."""
        low, high = self._extreme(value, at, 0), self._extreme(value, at, 1)
        return None if low is None or high is None else (low, high)

    def stays_below(self, value: Polynomial, limit: Polynomial, at: Syntax) -> bool:
        """Tells whether `0 <= value < limit` is proved, for a limit above 0."""
        bounds = self.bounds(value, at)
        margins = [bounds[0], limit - bounds[1] - 1] if bounds else []
        is_enough = [margin == limit - 1 or (margin.is_constant and margin.constant_term >= 0) for margin in margins]
        return bool(margins) and all(is_enough)

    def stays_below_in_call(self, value: Polynomial, limit: Polynomial, at: Syntax, call: Syntax) -> bool:
        """Tells the same of a place in a function, for the arguments that one call gives it."""
        definition = self._names.definition_of(self._names.function_called(call))
        bounds = self.bounds(value, at)
        if not (definition and bounds):
            return False
        given: dict[Hashable, Polynomial] = {}
        for declared, argument in zip(definition.parameters, arguments_of(call), strict=False):
            parameter = self._names.symbol_of(declared.name) if declared.name else None
            if parameter and self._never_changes(parameter):
                given[parameter] = self.of(argument)
        if not all(bound.symbols <= set(given) for bound in bounds):
            return False
        return all(self.stays_below(bound.substitute(given), limit, call) for bound in bounds)

    def definition(self, symbol: Hashable) -> Polynomial | None:
        """Returns the value of a local such as `int k = i * n + j`, if its parts cannot change while it lives."""
        if not isinstance(symbol, Symbol) or symbol.kind != "local" or symbol.declared.has("static"):
            return None
        initialiser, is_whole = symbol.declared.value, _WIDE_TYPE.fullmatch(symbol.declared.base.text)
        if initialiser is None or not is_whole or symbol.declared.layers or self._writes(symbol):
            return None
        value = self.of(initialiser)
        parts = (part for part in value.symbols if not self._is_steady(part))
        is_kept = all(isinstance(part, Symbol) and self._loop_range(part, initialiser) for part in parts)
        return value if is_kept and symbol not in value.symbols else None

    def _extreme(self, value: Polynomial, at: Syntax, side: int) -> Polynomial | None:
        for _ in range(_DEEPEST):
            ranges = {part: found for part in value.symbols if (found := self._range(part, at))}
            if not ranges:
                return value
            part = max(ranges, key=lambda part: ranges[part][0])  # the innermost first, as it may depend on the others
            factor, rest = value.divided_by(Polynomial.symbol(part))
            is_positive = all(number > 0 for number in factor.terms.values())
            if part in factor.symbols or not (factor.is_constant or is_positive):
                return None
            value = rest + factor * ranges[part][1][side if is_positive else 1 - side]
        return None

    def _range(self, part: Hashable, at: Syntax) -> tuple[int, Bounds] | None:
        """Returns where a symbol gets its value, and its range there."""
        if isinstance(part, Syntax):
            limit = self.of(part["right"])
            if part.operator == "&" and limit.is_constant and limit.constant_term >= 0:
                return part.first, (Polynomial.of(0), limit)
            return None
        if not isinstance(part, Symbol) or part.kind != "local":
            return None
        if (value := self.definition(part)) is not None:
            return part.declared.where.first, self._guarded(part, (value, value), at, part.declared.where)
        found = self._loop_range(part, at)
        return (found[0].first, self._guarded(part, found[1], at, found[0])) if found else None

    def _loop_range(self, symbol: Symbol, at: Syntax) -> tuple[Syntax, Bounds] | None:
        for loop in at.ancestors():
            if loop.type == "for_statement" and loop["body"].holds(at) and (bounds := self._counter(symbol, loop)):
                return loop, bounds
        return None

    def _guarded(self, symbol: Symbol, bounds: Bounds, at: Syntax, since: Syntax) -> Bounds:
        """Narrows a range by the conditions around a place, such as `if (j > 0)`."""
        low, high = bounds
        for node in (at, *at.ancestors()):
            if node.role == "consequence" and node.parent and node.parent.first > since.first:
                condition = node.parent["condition"]
                for relation, limit in self._tests(symbol, condition.get("value") or condition):
                    low = {">": limit + 1, ">=": limit}.get(relation, low)
                    high = {"<": limit - 1, "<=": limit}.get(relation, high)
        return low, high

    def _tests(self, symbol: Symbol, condition: Syntax) -> Iterator[tuple[str, Polynomial]]:
        """Yields each comparison of the variable that the condition implies, as an operator and a limit."""
        test = condition.bare()
        if test.operator == "&&":
            yield from self._tests(symbol, test["left"])
            yield from self._tests(symbol, test["right"])
        elif test.type == "binary_expression":
            added = self.of(test["left"]) - Polynomial.symbol(symbol)
            if added.is_constant and added.constant_term >= 0:  # an unsigned `j - 1` could wrap
                yield test.operator, self.of(test["right"]) - added

    def _counter(self, symbol: Symbol, loop: Syntax) -> Bounds | None:
        """Returns the range of a variable that the loop counts up or down, and that its body leaves alone."""
        writes = [write.dressed() for write in self._writes(symbol) if loop.holds(write)]
        steps = [write.parent for write in writes if not loop["initializer"].holds(write)]
        starts = [write.parent["right"] for write in writes if loop["initializer"].holds(write) and write.parent]
        if loop["initializer"].holds(symbol.declared.where) and symbol.declared.value:
            starts.append(symbol.declared.value)
        if len(starts) != 1 or len(steps) != 1 or not steps[0] or not loop["update"].holds(steps[0]):
            return None
        step, start = steps[0], self.of(starts[0])
        if step.type != "update_expression" and not self._is_step_forwards(step["right"], symbol, loop):
            return None
        for relation, limit in self._tests(symbol, loop["condition"]):
            if step.operator in ("++", "+=") and relation in ("<", "<="):
                return start, (limit - 1 if relation == "<" else limit)
            if step.operator in ("--", "-=") and relation in (">", ">="):
                return (limit + 1 if relation == ">" else limit), start
        return None

    def _is_step_forwards(self, step: Syntax, counter: Symbol, loop: Syntax) -> bool:
        """Tells whether a step is positive. An unchanging one must be if the loop's test is its only way to end."""
        value = self.of(step)
        if value.is_constant:
            return value.constant_term > 0
        has_other_end = any(node.type in _WAYS_OUT for node in loop["body"].walk())
        has_one_test = loop["condition"].bare().operator != "&&"
        can_wrap = not _SIGNED_TYPE.fullmatch(counter.declared.base.text)
        return has_one_test and not (has_other_end or can_wrap) and all(map(self._is_steady, value.symbols))
