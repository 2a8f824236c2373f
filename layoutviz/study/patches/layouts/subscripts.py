"""Spreads an array of numbers: it gets several times as long, and `counts[t]` becomes `counts[t * 8]`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from layoutviz.study.patches.c_code.declarations import Declared, arguments_of, callee_of
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow, Reach, axes_of
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.c_code.rewriter import operand
from layoutviz.study.patches.layouts import rows
from layoutviz.study.patches.layouts.gaps import sources_of
from layoutviz.study.patches.layouts.subject import Subject, indentation_step
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import Span

_OF_A_LOCK = re.compile(r"(pthread|mtx|cnd|sem)_\w+|omp_\w+_lock|rand_r")


def _reaches(flow: Flow) -> list[Reach]:
    return [*flow.elements, *flow.tests, *(each for each, _ in flow.bindings), *(each.reach for each in flow.passings)]


def _must_be_spread(flow: Flow, symbol: Symbol) -> bool:
    """All that a name with subscripts may point to must be spread. A plain `*p` suits any memory."""
    counted = [reach for reach in _reaches(flow) if reach.is_offset] + flow.loops + flow.lengths
    return symbol in sources_of(flow, flow.seed, *(reach.holder for reach in counted))


class SpreadSubscripts:
    """The change of one array, and of those that must change with it."""

    def __init__(self, subject: Subject, seed: Symbol, factor: int) -> None:
        self._subject, self._factor = subject, factor
        self.flow = Flow(subject.names, seed, follows_back=_must_be_spread, lists_loops=True)

    def write(self) -> None:
        flow, subject = self.flow, self._subject
        exported = (f"other files may index {each.name} as it is" for each in subject.exported(flow))
        sums = {clause for clause, calls in flow.other_methods.items() if all(map(self._only_adds_up, calls))}
        escapes = [clause for clause in flow.escapes if clause not in sums]
        subject.refuse(flow.strangers, escapes, flow.other_types, exported, self._obstacles())
        subject.refuse(subject.unseen_uses(flow, allows_elements=False))
        for reach in _reaches(flow):
            if reach.depth <= 1:
                for _, term in reach.axes[-1]:
                    self._multiply(term)
        for symbol in flow.holders:
            for declared in flow.declarations(symbol):
                self._lengthen(declared)
        for allocation in flow.allocations:
            self._multiply(allocation.sizes[0])
        for size in self._fill_sizes():
            if not any(reach.depth and size.holds(reach.node) for reach in flow.sizes):
                self._multiply(size)
        for reach in flow.lengths:
            if callee_of(reach.node) == "size":
                subject.rewriter.replace(reach.node, f"({{0}} / {self._factor})")
        subject.rewriter.finish()
        for reach in flow.loops:
            self._step_through(reach)

    def _only_adds_up(self, iterator: Syntax) -> bool:
        """Tells whether it is an end in `accumulate(v.begin(), v.end(), 0)`, to which unused zeros add nothing."""
        call = iterator.parent.parent if iterator.parent and iterator.parent.type == "argument_list" else None
        if call is None or callee_of(call) != "accumulate" or len(arguments_of(call)) != 3:
            return False
        vectors = [each.node.get("arguments") or each.node for each in self.flow.allocations]
        are_zeros = all(re.fullmatch(r"0\.?0*[fFuUlL]*", value.text) for each in vectors for value in each.parts[1:])
        return are_zeros and not self._fill_sizes() and callee_of(iterator) in ("begin", "end", "cbegin", "cend")

    def _fill_sizes(self) -> list[Syntax]:
        return [arguments_of(each.call)[-1] for each in self.flow.passings if rows.FILLS.fullmatch(each.callee)]

    def _obstacles(self) -> Iterator[str]:
        flow, fills = self.flow, self._fill_sizes()
        for reach in flow.steps:
            yield f"{reach.holder.name} steps through the elements at {reach.node.place}"
        for passing in flow.passings:
            patterns = rows.FILLS, rows.OF_ONE_ELEMENT, _OF_A_LOCK
            if passing.callee == "pthread_create" and passing.position:
                yield f"the function that gets {passing.reach.holder.name} at {passing.call.place} is not in sight"
            if not any(pattern.fullmatch(passing.callee) for pattern in patterns):
                yield rows.handed_on(passing)
        for reach in flow.sizes:
            if reach.depth and not any(size.holds(reach.node) for size in fills):
                yield f"the sizeof at {reach.node.place} would count the unused elements"
        for symbol in flow.holders:
            value = symbol.declared.value
            if flow.is_storage(symbol) and value and value.type != "argument_list" and not _is_all_zero(value):
                yield f"the initialiser of {symbol.name} at {value.place} would fill the unused elements"
            if flow.rank(symbol) > 1 and flow.allocations:
                yield f"{symbol.name} has rows, and lies on the heap"
            if self._subject.names.full_type(symbol.declared).typedefs:
                yield f"the type of {symbol.name} may have other uses"

    def _multiply(self, node: Syntax) -> None:
        if self._subject.values.constant(node) != 0:
            text = "{0}" if node.operator == "*" and node.type == "binary_expression" else operand(node, "{0}")
            self._subject.rewriter.replace(node, f"{text} * {self._factor}")

    def _lengthen(self, declared: Declared) -> None:
        if length := axes_of(self._subject.names, declared)[-1].size:
            self._multiply(length)

    def _step_through(self, reach: Reach) -> None:
        """Makes `for (auto &count : counts) …` a loop over the elements that are in use."""
        subject, loop = self._subject, reach.node.parent
        assert loop
        site, body = subject.rewriter.site, loop["body"]
        file, array, index = site(loop).file, site(reach.node).text, subject.unused_name("slot")
        if reach.node.type not in ("identifier", "field_expression") or loop.get("initializer"):
            raise NoPatch(f"the loop over {reach.holder.name} at {loop.place} cannot be made to skip elements")
        is_built_in = self.flow.holders[reach.holder][0].node.type == "array_declarator"
        length = f"sizeof {array} / sizeof {array}[0]" if is_built_in else f"{array}.size()"
        variable, outer = site(loop.children[2], loop["declarator"]).text, file.indentation(site(loop).span)
        inner = f"\n{outer}{indentation_step(file)}"
        start = (
            f"for (unsigned long {index} = 0; {index} < {length}; {index} += {self._factor}) "
            f"{{{inner}{variable} = {array}[{index}];"
        )
        whole, statements = site(loop).span, site(body).span
        if body.type == "compound_statement":
            file.replace(Span(whole.start_byte, statements.start_byte + 1), start)
        else:
            file.replace(whole, f"{start}{inner}{file.text(statements)}\n{outer}}}")


def _is_all_zero(value: Syntax) -> bool:
    return set(value.text.split()) <= set("{0,}")
