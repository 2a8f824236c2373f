"""Reads and writes the loops of a spec, whose code is Python inside a TOML string."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator

from layoutviz.analysis.nests.symbols import as_c
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.files import TomlFile, decode
from layoutviz.ir.instructions import Location
from layoutviz.study.patches.loops.scalars import Use
from layoutviz.study.patches.loops.statements import (
    Assignment,
    Dialect,
    Header,
    Lines,
    Mention,
    NewRange,
    Statement,
    atom,
    keyword_at,
)
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span

_Node = ast.stmt | ast.expr


class SpecDialect(Dialect):
    """The loops of a spec."""

    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        file = TomlFile(decode(source.data), source.path.name)
        kernel, line = file.table.get("kernel"), file.line_of("kernel", "code")
        code = str(kernel.get("code")) if isinstance(kernel, dict) else ""
        self._first_line = (line or 0) + 1
        written = self.source.data[source.offset_of(self._first_line, 1) :] if line and "\n" in code else b""
        if not code or not written.replace(b"\r\n", b"\n").startswith(code.encode()):
            raise NoPatch("the spec's code does not stand on lines of its own, free of escapes")
        plain = textwrap.dedent(code)
        self._margin = max(
            len(old) - len(new) for old, new in zip(code.split("\n"), plain.split("\n"), strict=True) if new
        )
        try:
            self._tree = ast.parse(plain)
        except SyntaxError:
            raise NoPatch("the spec's code mixes tabs and blanks") from None
        self._blocks: list[list[Statement]] = []
        self._statements(self._tree.body, source.offset_of(self._first_line, 1))

    # Reading

    def _span(self, node: _Node) -> Span:
        ends = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
        return Span(*(self.source.offset_of(self._first_line + line - 1, self._margin + at + 1) for line, at in ends))

    def block_of(self, place: Location) -> tuple[list[Statement], Statement]:
        for block in self._blocks:
            for loop in block:
                if loop.is_loop and self.source.line_of(loop.span.start_byte) == place.line:
                    self.learn_indent(loop)
                    return block, loop
        raise NoPatch(f"there is no loop in line {place.line}")

    def _comments(self, start: int, end: int) -> list[Span]:
        """Returns the comments in a stretch that has no strings."""
        return [Span(*match.span()) for match in re.compile(rb"#[^\r\n]*").finditer(self.source.data, start, end)]

    def _statements(self, nodes: list[ast.stmt], reached: int) -> list[Statement]:
        """Returns a block's statements. Its comments start at the offset `reached`."""
        statements = []
        for node in nodes:
            span = self._span(node)
            statement = Statement(span, list(self._mentions(node)), self._comments(reached, span.start_byte))
            remark = re.compile(rb"[ \t]*(#[^\r\n]*)").match(self.source.data, span.end_byte)
            statement.remark = Span(*remark.span(1)) if remark else None
            reached = (statement.remark or span).end_byte
            if isinstance(node, ast.Assign) and len(node.targets) == 1:
                statement.assignment = Assignment(self._span(node.targets[0]), self._span(node.value))
            if isinstance(node, ast.For):
                statement.is_loop, statement.header = True, self._header(node)
                statement.body = self._statements(node.body, self._span(node.iter).end_byte)
            elif isinstance(node, ast.If):
                for arm in filter(None, (node.body, node.orelse)):
                    self._statements(arm, self._span(arm[0]).start_byte)
            statement.obstacle = "`continue`" if _continues(node) else ""
            statement.has_branches = any(isinstance(part, ast.If) for part in ast.walk(node))
            statements.append(statement)
        self._blocks.append(statements)
        return statements

    def _mentions(self, statement: ast.stmt) -> Iterator[Mention]:
        updated = [node.target for node in ast.walk(statement) if isinstance(node, ast.AugAssign)]
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                yield Mention(node.id, self._span(node), 2 if node in updated else 1)

    def _header(self, loop: ast.For) -> Header | None:
        assert isinstance(loop.iter, ast.Call) and isinstance(loop.target, ast.Name)  # the reader has seen to that
        given = [self._linear(argument) for argument in loop.iter.args]
        first, stop = given[:2] if len(given) > 1 else (Polynomial(), given[0])
        step = given[2] if len(given) > 2 else Polynomial.of(1)
        is_rising, counter = sum(step.terms.values()) > 0, atom(loop.target.id)
        range_ = self._span(loop.iter)
        return Header(
            span=Span(self._span(loop).start_byte, self.source.data.index(b":", range_.end_byte) + 1),
            counter=loop.target.id,
            declared_type="",
            first=first,
            first_span=range_,
            tests=((stop - counter) * (1 if is_rising else -1) - 1,),
            test_span=range_,
            step=step if is_rising else step * -1,
            is_rising=is_rising,
        )

    def _linear(self, node: ast.expr) -> Polynomial:
        match node:
            case ast.Constant(value=int(number)):
                return Polynomial.of(number)
            case ast.UnaryOp(op=ast.USub()):
                return self._linear(node.operand) * -1
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                return self._linear(node.left) + self._linear(node.right) * (1 if isinstance(node.op, ast.Add) else -1)
        text = self.source.text(self._span(node))
        return atom(text if isinstance(node, ast.Name | ast.Call | ast.Subscript) else f"({text})")

    def uses(self) -> list[Use]:
        """Returns each read and write of a name. Those of arrays and parameters are reads that nothing precedes."""
        return list(self._uses_in(self._tree.body, {}))

    def _uses_in(self, block: list[ast.stmt], written: dict[str, tuple[int, ...]]) -> Iterator[Use]:
        """`written` has, for each name, the writes that surely come before the block."""
        written = written.copy()
        for statement in block:
            parts = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
            names = [node for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)]
            inside = written.copy()
            for node in names:
                offset, is_write = self._span(node).start_byte, isinstance(node.ctx, ast.Store)
                if not is_write or isinstance(statement, ast.AugAssign):
                    yield Use(node.id, offset, False, written.get(node.id, ()))
                if is_write:
                    yield Use(node.id, offset, True)
                    inside[node.id] = (*written.get(node.id, ()), offset)
            if isinstance(statement, ast.For | ast.If):
                yield from self._uses_in(statement.body, inside)
                yield from self._uses_in(statement.orelse, inside)
            else:
                written = inside

    def effects(self) -> list[int]:
        """Returns the places that store to an array, or that read one for no other purpose."""
        nodes = list(ast.walk(self._tree))
        elements = (node for node in nodes if isinstance(node, ast.Subscript | ast.Attribute))
        stores = [node for node in elements if isinstance(node.ctx, ast.Store)]
        return [self._span(node).start_byte for node in (*stores, *(n for n in nodes if isinstance(n, ast.Expr)))]

    # Writing

    def header(self, old: Header, new: NewRange, *, keeps_start: bool, keeps_end: bool) -> str:
        is_in_a_tile = any(f"{old.counter}_tile" in as_c(start) for start in new.starts)
        if self._is_parallel(old) and not is_in_a_tile:
            raise NoPatch(f"the `prange` at {self.source.place(old.span)} would need other bounds")
        return self.text(old.span, {old.test_span: _range(new, old.step, is_rising=old.is_rising)})

    def _is_parallel(self, header: Header) -> bool:
        return self.text(header.test_span).startswith("prange")

    def tile_header(self, name: str, old: Header, new: NewRange, step: Polynomial, *, is_wide: bool) -> str:
        prefix = "p" if self._is_parallel(old) else ""  # the threads then share the tiles
        keyword = self.text(keyword_at(old.span))  # with its mark
        return f"{keyword} {name} in {prefix}{_range(new, step, is_rising=old.is_rising)}:"

    def loop(self, header: str, body: Lines, *, is_one_statement: bool) -> Lines:
        return [*header.split("\n"), *self.indented(body)]

    def assignment(self, target: str, value: str, declared_type: str = "") -> str:
        return f"{target} = {value}"


def _continues(statement: ast.AST) -> bool:
    if isinstance(statement, ast.For):
        return False
    return isinstance(statement, ast.Continue) or any(map(_continues, ast.iter_child_nodes(statement)))


def _range(new: NewRange, step: Polynomial, *, is_rising: bool) -> str:
    sign = 1 if is_rising else -1
    start = _extreme("max" if is_rising else "min", new.starts)
    stop = _extreme("min" if is_rising else "max", [end + sign for end in new.ends])
    if step * sign != Polynomial.of(1):
        return f"range({start}, {stop}, {as_c(step * sign)})"
    return f"range({stop})" if start == "0" else f"range({start}, {stop})"


def _extreme(function: str, options: list[Polynomial]) -> str:
    first = as_c(options[0])
    return f"{function}({first}, {_extreme(function, options[1:])})" if options[1:] else first
