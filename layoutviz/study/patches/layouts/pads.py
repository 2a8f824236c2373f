"""Pads an array whose rows are part of its type: one extent grows in each declaration, prototype, typedef and cast."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from layoutviz.analysis.polynomial import Polynomial, degree, sole_symbol
from layoutviz.pipeline.edits import PadRows
from layoutviz.study.patches.c_code.allocations import Allocation, factors
from layoutviz.study.patches.c_code.declarations import Declared, read
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow, Passing, Reach, axes_of
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.layouts import ptx_addresses, rows
from layoutviz.study.patches.layouts.pitches import Pitch
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch

_GUARDS = ("if_statement", "conditional_expression")


def write_pads(subject: Subject, edits: Sequence[PadRows]) -> None:
    """Arrays that share a typedef, a function or a copy get the same pads: the largest that any of them is to have."""
    padded: set[Symbol] = set()
    for edit in sorted(edits, key=lambda edit: edit.pads, reverse=True):
        seed = subject.variable(edit.object)
        if seed not in padded:
            is_flat = len(axes_of(subject.names, seed.declared)) == 1
            padded |= (Pitch if is_flat else _Padding)(subject, seed, edit).write()


class _Padding:
    """The pads of one array, and of those that must change with it."""

    def __init__(self, subject: Subject, seed: Symbol, edit: PadRows) -> None:
        self.subject, self.names, self.values, self.edit = subject, subject.names, subject.values, edit
        trusts_ptx = ptx_addresses.are_used_unchanged(subject.draft, edit.object)
        self.flow = Flow(self.names, seed, lambda flow, symbol: flow.rank(symbol) > 1, trusts_ptx=trusts_ptx)
        self.pads = edit.pads[next(axis for axis, pad in enumerate(edit.pads) if pad) :]  # of the last axes
        axes = self.flow.holders[seed][1:][-len(self.pads) :]
        self.extents = [self.values.of(axis.size) for axis in axes if axis.size]
        stated = zip(self.extents[::-1], edit.extents[::-1], strict=False)
        if len(self.extents) < len(self.pads) or any(old.is_constant and old != Polynomial.of(n) for old, n in stated):
            raise NoPatch(f"the rows that {seed.name} is walked by are not those of its declaration")
        self.sizes: dict[Syntax, int] = {}  # each `sizeof` that changes, and the depth of its operand
        self.explained: set[Syntax] = set()

    def write(self) -> set[Symbol]:
        """Returns the names that now have padded rows."""
        flow, subject = self.flow, self.subject
        self._take_in_relatives()
        subject.refuse(flow.strangers, flow.escapes, self._other_types(), self._rows_left())
        subject.refuse(subject.unseen_uses(flow, allows_elements=True))
        for symbol in subject.exported(flow):
            subject.draft.notes.append(f"Any other file that declares {symbol.name} must give it the same extents.")
        self.sizes |= {reach.node.parent: reach.depth for reach in flow.sizes if reach.depth and reach.node.parent}
        padded = {symbol for symbol in flow.holders if flow.rank(symbol) > 1}
        subject.see_to_callers(padded)
        for symbol in padded:
            if symbol.kind == "member" and flow.is_storage(symbol):
                raise NoPatch(f"{symbol.name} lies inside a struct, whose other uses a pad could break")
            for declared in flow.declarations(symbol):
                self._grow_type(declared)
                if flow.is_storage(symbol) and declared.value:
                    self._check_initialiser(symbol, declared.value, flow.rank(symbol))
        for declared in flow.casts.values():
            self._grow_type(declared)
        for allocation in flow.allocations:
            self._grow_allocation(allocation)
        for passing in flow.passings:
            self._see_to(passing)
        subject.refuse(self._changed_sizes())
        return padded

    def _take_in_relatives(self) -> None:
        """Adds the arrays that are declared with the same typedef, or that it is copied to or from."""
        flow, count = self.flow, 0
        while count < len(flow.holders):
            count = len(flow.holders)
            rows.take_in_copies(flow)
            declarations = [
                each for symbol in flow.holders if flow.rank(symbol) > 1 for each in flow.declarations(symbol)
            ]
            typedefs = {typedef for each in declarations for typedef in self.names.full_type(each).typedefs}
            for typedef in typedefs:
                for use in list(self.names.uses(typedef)):
                    self._take_in_user(typedef, use)

    def _take_in_user(self, typedef: Symbol, use: Syntax) -> None:
        statement = use.parent
        assert statement
        if statement.type == "parenthesized_expression":  # the parser takes `sizeof(matrix)` for that of a variable
            if (size := statement.parent) and size.type == "sizeof_expression":
                self.sizes[size] = len(axes_of(self.names, typedef.declared))
                return
        elif statement.type == "type_descriptor" and statement.role == "type" and statement.parent:
            if statement.parent.type == "sizeof_expression":
                self.sizes[statement.parent] = len(axes_of(self.names, read(statement, statement.get("declarator"))))
            return
        elif use.role == "type" and statement.type != "new_expression":
            for declarator in statement.all("declarator"):
                name = read(statement, declarator).name
                symbol = self.names.symbol_of(name) if name else None
                is_prototype = statement.type.endswith("parameter_declaration") and not self.names.function_around(use)
                if symbol and symbol.is_typedef:
                    for inner in list(self.names.uses(symbol)):
                        self._take_in_user(symbol, inner)
                elif symbol and not is_prototype:
                    self.flow.add(symbol)
                    if self.flow.rank(symbol) < 2:
                        raise NoPatch(f"{symbol.name} at {use.place} is a {typedef.name} too, but has no rows")
            return
        raise NoPatch(f"the type {typedef.name} is also used at {use.place}, in a way that a pad could break")

    # What must grow

    def _grow_type(self, declared: Declared) -> None:
        axes = axes_of(self.names, declared)
        if len(axes) > 1:
            for axis, pad, extent in zip(axes[::-1], self.pads[::-1], self.extents[::-1], strict=False):
                stated = self.values.of(axis.size) if axis.size and axis is not axes[0] else extent
                is_variable = any(sole_symbol(each) is not None for each in (stated, extent))  # it may well be equal
                if stated != extent and ((stated - extent).is_constant or not is_variable):
                    raise NoPatch(f"{self.flow.seed.name} is given rows of another length at {declared.where.place}")
                if pad and axis.size:
                    self.subject.rewriter.grow(axis.size, pad)

    def _grow_allocation(self, allocation: Allocation) -> None:
        if allocation.allocator == "new" and len(allocation.sizes) > len(self.pads):
            self._grow(allocation.sizes[-len(self.pads) :])
        elif allocation.allocator != "vector":  # whose length counts whole rows
            self._grow_size(allocation.sizes, allocation.node)

    def _grow(self, extents: Sequence[Syntax]) -> None:
        for extent, pad in zip(extents, self.pads, strict=False):
            if pad:
                self.subject.rewriter.grow(extent, pad)

    def _grow_size(self, sizes: Sequence[Syntax], call: Syntax) -> None:
        """Has a number of bytes, which covers whole rows, cover their pads too."""
        parts, covered = list(factors(*sizes)), 0
        for part in parts:
            if part.type == "sizeof_expression" and part.get("type") and part not in self.sizes:
                stated = read(part["type"], part["type"].get("declarator"))
                axes = [axis.size for axis in axes_of(self.names, stated) if axis.size]
                for size, extent, pad in zip(axes[::-1], self.extents[::-1], self.pads[::-1], strict=False):
                    if self.values.of(size) == extent and pad:
                        self.subject.rewriter.grow(size, pad)
                    elif pad:
                        raise NoPatch(f"the size at {call.place} is not that of the rows of {self.flow.seed.name}")
                covered = max(covered, len(axes))
            covered = max(covered, self.sizes.get(part, 0))
        self.explained.update(parts)
        if covered < len(self.pads):
            missing = self.extents[: len(self.pads) - covered]
            found = rows.row_factors(self.values, parts, missing, self.edit.element_bytes)
            if found is None:
                raise NoPatch(f"the size at {call.place} does not show how many rows of {self.flow.seed.name} it means")
            self._grow(found)

    def _see_to(self, passing: Passing) -> None:
        """Grows the size of a fill or a copy, and refuses a call that could run over the end of a row."""
        reach = passing.reach
        if size := rows.block_size(self.flow, passing):
            self._grow_size([size], passing.call)
        elif reach.depth > 1:
            raise NoPatch(rows.handed_on(passing))
        elif not rows.OF_ONE_ELEMENT.fullmatch(passing.callee) and not rows.OF_A_VECTOR.fullmatch(passing.callee):
            starts_a_row = not rows.last_subscript(self.values, reach) and reach.holder not in self._loose_pointers()
            if not (starts_a_row and rows.covers_one_row(self.flow, self.values, passing, self.extents[-1])):
                raise NoPatch(rows.handed_on(passing))

    # What must not happen

    def _other_types(self) -> list[str]:
        """A part of a row may be read as one vector, as in `*(float4 *)&tile[y][x]`, or by `ldmatrix`."""
        in_rows = (reach for reach in self.flow.elements if len(reach.axes) > 1)
        by_address = (reach for reach in in_rows if any(node.operator == "&" for node in reach.node.walk()))
        return rows.other_types_than_vectors(self.flow, by_address)

    def _rows_left(self) -> Iterator[str]:
        """Yields a clause for each subscript that runs on from one row into the next, as if the array were flat."""
        flow = self.flow
        for reach in flow.steps:
            if reach.depth == 1:
                yield f"{reach.holder.name} steps through the elements at {reach.node.place}, and would meet the pads"
        loose, own_rows = self._loose_pointers(), self._rows_of_threads()
        for reach in flow.elements:
            is_by_pointer = (flow.rank(reach.holder) == 1 and reach.holder not in own_rows) or len(reach.axes[-1]) > 1
            if rows.last_subscript(self.values, reach) and (
                reach.holder in loose or self._may_leave_row(reach, is_by_pointer)
            ):
                yield f"the subscript of {reach.holder.name} at {reach.node.place} may run on into the next row"

    def _rows_of_threads(self) -> set[Symbol]:
        """Returns the pointers that get only rows such as `counts[thread]`. They are trusted as `a[i][j]` is."""
        if not self.subject.draft.evaluation.before.trace.kernel.uses_threads:
            return set()

        def is_own_row(reach: Reach) -> bool:
            row = [term for axis in reach.axes[:-1] for _, term in axis]
            return reach.holder in found or any(self.values.constant(term) is None for term in row)

        bindings, found = [(reach, target) for reach, target in self.flow.bindings if reach.depth == 1], set[Symbol]()
        while more := {to for _, to in bindings} - {to for reach, to in bindings if not is_own_row(reach)} - found:
            found |= more
        return found

    def _loose_pointers(self) -> set[Symbol]:
        """Returns those that may point into the middle of a row."""
        bindings = [(reach, target) for reach, target in self.flow.bindings if reach.depth == 1]
        loose = {target for reach, target in bindings if rows.last_subscript(self.values, reach)}
        while more := {target for reach, target in bindings if reach.holder in loose} - loose:
            loose |= more
        return loose

    def _may_leave_row(self, reach: Reach, is_by_pointer: bool) -> bool:
        """C forbids that for `a[i][j]`, so there only signs of it count. A pointer must be proved to stay."""
        index, length = rows.last_subscript(self.values, reach), self.extents[-1]
        if self.values.stays_below(index, length, reach.node) or self._stays_in_each_given_row(reach):
            return False
        bounds = self.values.bounds(index, reach.node)
        if is_by_pointer or bounds is None:
            return is_by_pointer
        low, high = bounds
        if any(degree(term) > 1 for term in high.terms) and not any(degree(term) > 1 for term in length.terms):
            return True
        excess = max((each.constant_term for each in (low * -1, high - length + 1) if each.is_constant), default=0)
        if length.is_constant and max(map(abs, index.terms.values()), default=0) >= length.constant_term:
            return True
        is_guarded = reach.node.enclosing(*_GUARDS) or any(
            node.operator in ("&&", "||") for node in reach.node.ancestors()
        )
        return excess >= (self.edit.extents[-1] if is_guarded else 1)

    def _stays_in_each_given_row(self, reach: Reach) -> bool:
        """Tells whether it is a parameter that gets rows with their length, as in `fill(a[i], N)`, and keeps to them.

        What other callers pass does not matter, as long as that is not one of the padded arrays.
        """
        index, length = rows.last_subscript(self.values, reach), self.extents[-1]
        calls = []
        for given, target in self.flow.bindings:
            if target is reach.holder:
                arguments = given.node.parent
                if not (arguments and arguments.parent and arguments.parent.type == "call_expression"):
                    return False
                calls.append(arguments.parent)
        is_row = reach.holder.kind == "parameter" and self.flow.rank(reach.holder) == 1 and bool(calls)
        return is_row and all(self.values.stays_below_in_call(index, length, reach.node, call) for call in calls)

    def _check_initialiser(self, symbol: Symbol, value: Syntax, depth: int) -> None:
        """Without inner braces, the values would run on into the pads."""
        if depth == 1 or value.text in ("{ }", "{ 0 }") or value.type == "argument_list":
            return
        if value.type != "initializer_list" or self.flow.holders[symbol][-1].node.type == "template_type":
            raise NoPatch(f"the initialiser of {symbol.name} at {value.place} has no braces around each row")
        for item in value.parts:
            inner = depth - max(len(item.all("designator")), 1)
            item = item["value"] if item.type == "initializer_pair" else item
            if inner > 0 and not (inner == 1 and item.type in ("initializer_list", "string_literal")):
                self._check_initialiser(symbol, item, max(inner, 2))
            if inner < depth - 1 and not all(each.type == "initializer_pair" for each in value.parts):
                raise NoPatch(f"the initialiser of {symbol.name} at {value.place} has no braces around each row")

    def _changed_sizes(self) -> Iterator[str]:
        """`sizeof a / sizeof a[0]` stays as it is, unless the pad is on that very axis."""
        depths = {reach.node.parent: reach.depth for reach in self.flow.sizes} | self.sizes
        for size, depth in self.sizes.items():
            around = size.dressed().parent
            assert around
            above, below = (depths.get(around[side].bare(), -1) for side in ("left", "right"))
            axis_is_padded = above <= len(self.pads) and self.pads[-above] if above > 0 else True
            is_count = around.operator == "/" and above == below + 1 and not axis_is_padded
            changes = any(self.pads[-depth:])
            if changes and size not in self.explained and not is_count:
                yield f"the sizeof at {size.place} would count the pads"
