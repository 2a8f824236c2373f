"""Pads a flat array: `a[i * n + j]` becomes `a[i * (n + 8) + j]`, and its allocation grows alike.

Where the column cannot be proved to stay inside the row, `a[k]` becomes `a[k + k / n * 8]`, which is right for any `k`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from layoutviz.analysis.polynomial import Polynomial
from layoutviz.pipeline.edits import PadRows
from layoutviz.study.patches.c_code.allocations import factors
from layoutviz.study.patches.c_code.declarations import has_effects
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow, Reach
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.c_code.rewriter import operand
from layoutviz.study.patches.layouts import rows
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch


class _Product(NamedTuple):
    """One term of a subscript that has been multiplied out."""

    sign: int
    factors: tuple[Syntax, ...]


class Pitch:
    """The pads of one flat array, and of those that must change with it."""

    def __init__(self, subject: Subject, seed: Symbol, edit: PadRows) -> None:
        self.subject, self.names, self.values, self.edit = subject, subject.names, subject.values, edit
        self.flow = Flow(self.names, seed, follows_back=lambda flow, symbol: symbol not in flow.parts)
        self.pads = edit.pads[next(axis for axis, pad in enumerate(edit.pads) if pad) :]  # of the last axes
        self.extents: list[Polynomial] = []
        self.spellings: list[list[Syntax]] = []  # the factors in the source that equal each extent

    def write(self) -> set[Symbol]:
        """Returns the names that now have padded rows."""
        flow, subject = self.flow, self.subject
        rows.take_in_copies(flow)
        exported = (f"other files may index {each.name} with the old row length" for each in subject.exported(flow))
        subject.refuse(flow.strangers, flow.escapes, flow.other_types, exported, self._obstacles())
        subject.refuse(subject.unseen_uses(flow, allows_elements=False))
        parts = flow.parts
        subject.see_to_callers(set(flow.holders) - parts)
        self._find_extents([reach for reach in self._indexings() if reach.holder not in parts])
        single = [each.reach for each in flow.passings if rows.OF_ONE_ELEMENT.fullmatch(each.callee)]
        for reach in self._indexings():
            if reach.holder not in parts:
                self._move(reach, must_start_a_row=reach not in flow.elements and reach not in single)
            elif not self.values.stays_below(rows.last_subscript(self.values, reach), self.extents[-1], reach.node):
                raise NoPatch(
                    f"the subscript of {reach.holder.name} at {reach.node.place} may run on into the next row"
                )
            elif reach.depth and reach.is_offset:
                raise NoPatch(f"{reach.holder.name} is moved along its row at {reach.node.place}")
        self._grow_sizes()
        return set(flow.holders) - parts

    def _indexings(self) -> list[Reach]:
        pointers = [*(reach for reach, _ in self.flow.bindings), *(each.reach for each in self.flow.passings)]
        return [reach for reach in (*self.flow.elements, *pointers) if reach.is_offset]

    def _obstacles(self) -> Iterator[str]:
        flow = self.flow
        for reach in flow.steps:
            yield f"{reach.holder.name} steps through the elements at {reach.node.place}, and would meet the pads"
        for reach in flow.lengths:
            yield f"the length of {reach.holder.name}, at {reach.node.place}, would count the pads"
        for reach in flow.tests:
            if reach.is_offset:
                yield f"an address in {reach.holder.name} is compared at {reach.node.place}"
        for symbol in flow.holders:
            value = symbol.declared.value
            if flow.rank(symbol) > 1:
                yield f"{symbol.name} has rows of its own, and shares code with {flow.seed.name}"
            if flow.is_storage(symbol) and symbol.kind == "member":
                yield f"{symbol.name} lies inside a struct, whose other uses a pad could break"
            if (
                flow.is_storage(symbol)
                and value
                and value.type != "argument_list"
                and value.text not in ("{ }", "{ 0 }")
            ):
                yield f"the initialiser of {symbol.name} at {value.place} would run on into the pads"

    # The rows

    def _find_extents(self, reaches: Sequence[Reach]) -> None:
        """Finds what the source calls each padded extent: the fixed factor that most subscripts have."""
        terms = [term for reach in reaches for term in reach.axes[-1]]
        held = (part for _, node in terms for part in self.values.of(node).symbols if self.values.definition(part))
        definitions = [part.declared.value for part in held if isinstance(part, Symbol)]
        sums = [self._products(node) for node in (*(node for _, node in terms), *definitions) if node]
        for number in self.edit.extents[: -len(self.pads) - 1 : -1]:
            candidates = [
                (self.values.of(factor), factor)
                for products in sums
                for product in products
                if len(product.factors) > 1
                for factor in reversed(product.factors)
                if self._may_be_extent(self.values.of(factor), number)
            ]
            if not candidates:
                raise NoPatch(f"the source has no one expression for the length of the rows of {self.flow.seed.name}")
            extent = Counter(value for value, _ in candidates).most_common(1)[0][0]
            self.extents.insert(0, extent)
            self.spellings.insert(0, [factor for value, factor in candidates if value == extent])
            sums = [self._split(products, extent)[0] for products in sums]

    def _may_be_extent(self, value: Polynomial, number: int) -> bool:
        if value.is_constant:
            return value.constant_term == number
        # A global outlives the call that a local length belongs to.
        outlives = any(each.kind in ("global", "member") or each.declared.has("static") for each in self.flow.holders)
        functions = [
            self.names.function_around(each.declared.where) for each in value.symbols if isinstance(each, Symbol)
        ]
        is_local = any(function and function.name != "main" for function in functions)
        return self.values.is_fixed(value) and not (outlives and is_local)

    def _products(self, expression: Syntax, sign: int = 1) -> list[_Product]:
        """Multiplies a subscript out. What never changes, such as `n + 2`, stays one factor."""
        node = expression.bare()
        if node.type == "cast_expression" and self.values.of(node) == self.values.of(node["value"]):
            return self._products(node["value"], sign)
        is_whole = node.operator != "*" and self.values.is_fixed(self.values.of(node)) and node is not expression
        if node.type != "binary_expression" or node.operator not in ("+", "-", "*") or is_whole:
            return [_Product(sign, (node,))]
        left = self._products(node["left"], sign)
        if node.operator != "*":
            return left + self._products(node["right"], sign if node.operator == "+" else -sign)
        right = self._products(node["right"])
        return [_Product(one.sign * other.sign, one.factors + other.factors) for one in left for other in right]

    def _split(
        self, products: Sequence[_Product], extent: Polynomial
    ) -> tuple[list[_Product], Polynomial, set[Syntax]]:
        """Returns the terms of the row's number, the column, and the factors that stand for the extent."""
        row, column, marked = [], Polynomial(), set()
        for sign, parts in products:
            if equal := [part for part in parts if self.values.of(part) == extent and len(parts) > 1]:
                marked.add(equal[-1])
                row.append(_Product(sign, tuple(part for part in parts if part is not equal[-1])))
            else:
                column += prod(map(self.values.of, parts), start=Polynomial.of(sign))
        return row, column, marked

    def _move(self, reach: Reach, *, must_start_a_row: bool) -> None:
        products = [product for sign, node in reach.axes[-1] for product in self._products(node, sign)]
        growing: dict[Syntax, int] = {}
        for extent, pad in zip(reversed(self.extents), reversed(self.pads), strict=True):
            row, column, marked = self._split(products, extent)
            is_ambiguous = any(len(marked.intersection(product.factors)) > 1 for product in products)
            if must_start_a_row and column and not growing:
                raise NoPatch(f"the pointer made at {reach.node.place} does not start a row of {reach.holder.name}")
            if is_ambiguous or not self.values.stays_below(column, extent, reach.node):
                if len(reach.axes[-1]) > 1 or reach.axes[-1][0][0] < 0:
                    raise NoPatch(f"the subscript of {reach.holder.name} at {reach.node.place} may leave its row")
                if not self._add_rows(reach):
                    self._divide(reach.axes[-1][0][1])
                return
            growing |= dict.fromkeys(marked, pad)
            products = row
        for factor, pad in growing.items():
            if pad:
                self.subject.rewriter.grow(factor, pad)

    def _add_rows(self, reach: Reach) -> bool:
        """Writes `a[k + i * 8]` where `k` is a variable that holds `i * n + j`. Returns whether it could."""
        node, index = reach.axes[-1][0][1].bare(), rows.last_subscript(self.values, reach)
        definitions = {part: self.values.definition(part) for part in index.symbols}
        index = index.substitute({part: value for part, value in definitions.items() if value is not None})
        row, column = index.divided_by(self.extents[-1])
        names = {part: part.declared.where for part in row.symbols if isinstance(part, Symbol)}
        is_named = len(names) == len(row.symbols) and all(self._is_visible(name, node) for name in names.values())
        if len(self.pads) > 1 or not is_named or not self.values.stays_below(column, self.extents[-1], reach.node):
            return False
        if row:
            text = row.format(lambda part: names[part].text if isinstance(part, Symbol) else "")
            text = re.sub(r"(?<=\w)([-+*])", r" \1 ", text)
            added = text if text.isidentifier() or text.isdigit() else f"({text})"
            new = f"{'{0}' if node.operator in ('+', '-') else operand(node, '{0}')} + {added} * {self.pads[0]}"
            is_operand = node.parent and node.parent.type == "binary_expression"
            self.subject.rewriter.replace(node, f"({new})" if is_operand else new)
        return True

    def _divide(self, expression: Syntax) -> None:
        """Adds to a number of elements the pads that lie before it."""
        node = expression.bare()
        if has_effects(node):
            raise NoPatch(f"the subscript at {node.place} has side effects, so its row cannot be worked out from it")
        names = [self._extent_at(axis, node) for axis in range(len(self.pads))]
        text = old = operand(node, "{0}")
        for axis, pad in reversed(list(enumerate(self.pads))):
            stride = names[axis] if axis == len(names) - 1 else f"({' * '.join(names[axis:])})"
            inner = [f"({name} + {each})" if each else name for name, each in zip(names, self.pads, strict=True)]
            if pad:
                text += " * ".join([f" + {old} / {stride}", *([str(pad)] if pad > 1 else []), *inner[axis + 1 :]])
        is_operand = node.parent and node.parent.type in ("binary_expression", "cast_expression")
        self.subject.rewriter.replace(node, f"({text})" if is_operand else text)

    def _extent_at(self, axis: int, place: Syntax) -> str:
        """Returns text for an extent that means the same at this place."""
        extent = self.extents[axis]
        for factor in self.spellings[axis]:
            site = self.subject.rewriter.whole_site(factor)
            used = [name for name in factor.walk() if name.type == "identifier"]
            is_declared = used or factor.first < place.first  # a macro, before the place
            if (
                site
                and factor.code is place.code
                and is_declared
                and all(self._is_visible(name, place) for name in used)
            ):
                return operand(factor, site.text)
        function = place.enclosing("function_definition")
        for name in function.walk() if function else ():
            if name.type == "identifier" and self.values.of(name) == extent and self._is_visible(name, place):
                return name.text
        if extent.is_constant:
            return str(extent.constant_term)
        raise NoPatch(f"the length of the rows of {self.flow.seed.name} is not known at {place.place}")

    def _is_visible(self, name: Syntax, place: Syntax) -> bool:
        def is_in_scope(symbol: Symbol) -> bool:
            where = symbol.declared.where
            return (
                where.code is place.code
                and where.first < place.first
                and (symbol.scope or place.code.root).holds(place)
            )

        visible = list(filter(is_in_scope, self.names.symbols_called(name.text)))
        return bool(visible) and max(visible, key=lambda each: each.declared.where.first) is self.names.symbol_of(name)

    # The sizes

    def _grow_sizes(self) -> None:
        flow = self.flow
        whole_sizes = {reach.node.parent for reach in flow.sizes if reach.depth and reach.node.parent}
        for symbol in flow.holders:
            for declared in flow.declarations(symbol):
                size = declared.layers[0].size if declared.layers else None
                if size and (flow.is_storage(symbol) or symbol not in flow.parts):
                    self._grow_size([size], counts_bytes=False)
                elif flow.is_storage(symbol) and flow.holders[symbol][0].kind == "array" and not declared.has("extern"):
                    raise NoPatch(f"the length of {symbol.name} is part of a type that may have other uses")
        for allocation in flow.allocations:
            self._grow_size(allocation.sizes, counts_bytes=allocation.counts_bytes)
        for passing in flow.passings:
            size = rows.block_size(flow, passing)
            if size:
                self._grow_size([size], counts_bytes=True)
            elif not (
                rows.OF_ONE_ELEMENT.fullmatch(passing.callee)
                or rows.covers_one_row(flow, self.values, passing, self.extents[-1])
            ):
                raise NoPatch(rows.handed_on(passing))
        explained = {size.bare() for passing in flow.passings if (size := rows.block_size(flow, passing))}
        self.subject.refuse(f"the sizeof at {size.place} would count the pads" for size in whole_sizes - explained)

    def _grow_size(self, sizes: Sequence[Syntax], *, counts_bytes: bool) -> None:
        parts = list(factors(*sizes))
        if any(map(self._is_of_whole, parts)):
            return
        element_bytes = self.edit.element_bytes if counts_bytes else 1
        if found := rows.row_factors(self.values, parts, self.extents, element_bytes):
            for factor, pad in zip(found, self.pads, strict=True):
                if pad:
                    self.subject.rewriter.grow(factor, pad)
            return
        counts = [part for part in parts if part.type != "sizeof_expression"]
        if len(counts) != 1 or (element_bytes > 1 and len(parts) != 2):
            raise NoPatch(f"the size at {sizes[0].place} does not show how many rows of {self.flow.seed.name} it means")
        self._divide(counts[0])

    def _is_of_whole(self, size: Syntax) -> bool:
        return any(reach.depth and reach.node.parent is size for reach in self.flow.sizes)
