"""Reads and writes the loops of C and C++."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property, reduce

from tree_sitter import Node

from layoutviz.analysis.nests.symbols import as_c
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Location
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
from layoutviz.study.patches.syntax import ancestors, child, parse, text_of, walk

_PRAGMA = re.compile(rb"^([ \t]*)#.(?=[ \t]*p?ragma\b)", re.MULTILINE)
_LOOP_PRAGMA = re.compile(rb"#\s*pragma\s+(omp|acc|(no)?unroll|GCC\s+(ivdep|unroll|novector)|clang\s+loop|ivdep|simd)")
_LOOP_LABEL = re.compile(rb"\b((\w+)\s*:)\s*(?=for\b)")
_COLLAPSE = re.compile(rb"\b(?:collapse|ordered)\s*\(\s*(\w*)")
_LOOPS = ("for_statement", "while_statement", "do_statement", "for_range_loop")
_BLOCKS = ("compound_statement", "translation_unit", "case_statement", "ERROR")
_NEVER_BRACKETED = re.compile(r"identifier|.*_literal|(call|field|subscript|parenthesized|cast|sizeof|pointer)_expr.*")
_WIDE_TYPES = re.compile(r"(std::)?(s?size_t|ptrdiff_t|u?int64_t)|(unsigned )?long long( int)?")


def _span(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


class CDialect(Dialect):
    """The loops of a C or C++ file."""

    def __init__(self, source: SourceFile) -> None:
        super().__init__(source)
        self._has_braces_below = False  # whether an opening brace gets a line of its own
        self._nodes: dict[Statement, Node] = {}

    @cached_property
    def _root(self) -> Node:
        """The tree, with pragmas as comments: the grammar has no place for one between two loop headers.

        Labels that only name a loop are left out.
        """
        data = _PRAGMA.sub(rb"\1//", self.source.data)
        for label in self._loop_names:
            data = data[: label.start_byte] + re.sub(rb"\S", b" ", self._bytes(label)) + data[label.end_byte :]
        return self.source.root if data == self.source.data else parse(data, self.source.language)

    @cached_property
    def _loop_names(self) -> list[Span]:
        """The labels of loops, with their colons, to which nothing jumps, as in code for hardware synthesis."""
        data, labels = self.source.data, []
        targets = set(re.findall(rb"(?:\bgoto\b|&&)\s*(\w+)", data))
        for label in _LOOP_LABEL.finditer(data):
            node = self.source.root.descendant_for_byte_range(*label.span(2))
            if node and node.type == "statement_identifier" and label[2] not in targets:
                labels.append(Span(*label.span(1)))
        return labels

    # Reading

    def start_of_loop(self, place: Location) -> Location:
        offset = self.source.offset_of(place.line, place.column)
        node = self._root.descendant_for_byte_range(offset, offset + 1)
        if not node or node.type != "comment":  # a parallel loop has the place of its pragma
            return place
        while node.type == "comment" and node.next_sibling:
            node = node.next_sibling
        start = node.start_byte
        return replace(place, line=self.source.line_of(start), column=start - self.source.line_start(start) + 1)

    def block_of(self, place: Location) -> tuple[list[Statement], Statement]:
        offset = self.source.offset_of(place.line, place.column)
        keyword = self._root.descendant_for_byte_range(offset, offset + 1)
        node = keyword.parent if keyword and keyword.type == "for" else None
        where = f"{self.source.path.name}:{place.line}"
        if not node or node.type != "for_statement" or not node.parent:
            raise NoPatch(f"the loop at {where} is not a plain `for`, or comes from a macro")
        before = node.prev_named_sibling
        if node.has_error or (before and before.has_error and before.type != "declaration"):
            raise NoPatch(f"the loop at {where} cannot be parsed with its macros unexpanded")
        if node.parent.type in _BLOCKS or node.parent.type.startswith("preproc"):
            block = self._statements(node.parent.named_children)
        else:
            block = self._statements([*self._comments_before(node), node])
            block[0].is_alone = True
        loop = next(statement for statement in block if statement.span == _span(node))
        self.learn_indent(loop)
        self._has_braces_below = bool(re.search(r"\)\s*\n\s*{", text_of(node)))
        if self._is_collapsed(node):
            raise NoPatch(f"the loop at {where} is one of several that a pragma collapses")
        return block, loop

    def tests_right_before(self, loop: Statement) -> list[str]:
        """Returns `a` and `b` for a loop that stands first in `if (a && b) { … }`."""
        node = self._nodes[loop]
        block = node.parent
        if not (block and block.parent) or block != child(block.parent, "consequence"):
            return []
        condition = child(block.parent, "condition")
        if not condition or node != next(part for part in block.named_children if part.type != "comment"):
            return []
        return [test.strip() for test in text_of(condition)[1:-1].split("&&")]

    def _is_collapsed(self, loop: Node) -> bool:
        around = [outer for outer in ancestors(loop) if outer.type == "for_statement" and outer != loop]
        for distance, outer in enumerate([loop, *around]):
            for count in _COLLAPSE.findall(b" ".join(map(self._bytes, self._pragmas(outer)))):
                if not count.isdigit() or int(count) > distance:
                    return True
        return False

    def _bytes(self, where: Node | Span) -> bytes:
        return self.source.data[where.start_byte : where.end_byte]

    def _comments_before(self, node: Node) -> list[Node]:
        comments: list[Node] = []
        while node.prev_sibling and node.prev_sibling.type == "comment":
            node = node.prev_sibling
            comments.insert(0, node)
        return comments

    def _pragmas(self, node: Node) -> list[Node]:
        return [comment for comment in self._comments_before(node) if _LOOP_PRAGMA.match(self._bytes(comment))]

    def _statements(self, nodes: list[Node]) -> list[Statement]:
        """Returns the statements among the nodes, each with the comments that belong to it."""
        statements: list[Statement] = []
        comments: list[Span] = []
        for node in nodes:
            span, last = _span(node), statements[-1] if statements else None
            if node.type != "comment":
                statement = self._statement(node)
                statement.pragmas = [comment for comment in comments if _LOOP_PRAGMA.match(self._bytes(comment))]
                statement.comments[:0] = [comment for comment in comments if comment not in statement.pragmas]
                statements.append(statement)
                comments = []
            elif last and not comments and self.source.line_of(last.span.end_byte) == self.source.line_of(span[0]):
                last.remark = span
            else:
                comments.append(Span(span.start_byte, span.start_byte + len(self._bytes(span).rstrip())))
        if statements and comments:
            statements[-1].remark = comments[-1]
        return statements

    def _statement(self, node: Node) -> Statement:
        statement = Statement(_span(node), _mentions(node), obstacle=_obstacle(node), is_loop=node.type in _LOOPS)
        statement.has_branches = any(part.type in ("if_statement", "switch_statement") for part in walk(node))
        self._nodes[statement] = node
        if node.type == "declaration":
            statement.declared = frozenset(map(_declared_name, node.children_by_field_name("declarator")))
        statement.assignment = _assignment(node)
        if node.type == "for_statement" and (body := child(node, "body")):
            statement.header = header = _header(node)
            if header and any(map(self._is_loose_macro, re.findall(r"\w+", self.text(header.span)))):
                statement.header = replace(header, first=None, tests=None)
            inside = body.named_children if body.type == "compound_statement" else [body]
            statement.body = self._statements([*self._comments_before(body), *inside])
            if statement.body:
                statement.body[0].is_alone = body.type != "compound_statement"
        return statement

    def _is_loose_macro(self, name: str) -> bool:
        """Whether the file defines it as a sum or the like without brackets, so that it is not one term of a bound."""
        definitions = re.findall(rb"#\s*define\s+%s[ \t]+(.*)" % re.escape(name.encode()), self.source.data)
        for definition in definitions:
            text = re.sub(rb"/[/*].*", b"", definition)
            while (shorter := re.sub(rb"\([^()]*\)", b"", text)) != text:
                text = shorter
            if re.search(rb"[-+/%<>&|^?]", text):
                return True
        return False

    # Writing

    def header(self, old: Header, new: NewRange, *, keeps_start: bool, keeps_end: bool) -> str:
        replacements = {}
        if not keeps_start:
            replacements[old.first_span] = _extreme(new.starts, is_max=old.is_rising)
        if not keeps_end:
            replacements[old.test_span] = _test(old.counter, new.ends, is_rising=old.is_rising)
        return self.text(old.span, replacements)

    def tile_header(self, name: str, old: Header, new: NewRange, step: Polynomial, *, is_wide: bool) -> str:
        type_ = old.declared_type if _WIDE_TYPES.fullmatch(old.declared_type) else "long long" if is_wide else "int"
        start, test = _extreme(new.starts, is_max=old.is_rising), _test(name, new.ends, is_rising=old.is_rising)
        keyword = self.text(keyword_at(old.span))  # with its mark
        return f"{keyword} ({type_} {name} = {start}; {test}; {name} {'+' if old.is_rising else '-'}= {as_c(step)})"

    def loop(self, header: str, body: Lines, *, is_one_statement: bool) -> Lines:
        if is_one_statement:
            return [*header.split("\n"), *self.indented(body)]
        return [*self.opened(header), *self.indented(body), "}"]

    def opened(self, header: str) -> Lines:
        """Returns a header with its opening brace."""
        return (header + ("\n{" if self._has_braces_below else " {")).split("\n")

    def assignment(self, target: str, value: str, declared_type: str = "") -> str:
        return f"{declared_type} {target} = {value};".lstrip()

    def replace(self, old: Statement, span: Span, new: Lines, *, is_one_statement: bool) -> None:
        source, node = self.source, self._nodes[old]
        indentation = source.indentation(old.span)
        shares_its_line = bool(source.data[source.line_start(span.start_byte) : span.start_byte].strip())
        if old.is_alone and not is_one_statement and node.parent:
            outer = source.indentation(node.parent)
            before = (self._comments_before(node) or [node])[0].prev_sibling
            if shares_its_line or old.remark or not before:
                source.replace(
                    span, "\n".join(["{", *self.indented(new, indentation + self.indent), f"{indentation}}}"])
                )
            else:
                source.insert(before.end_byte, f"\n{outer}{{" if self._has_braces_below else " {")
                source.replace(span, f"{self.joined(new, indentation)}\n{outer}}}")
        elif new[0].startswith("#") and shares_its_line:
            source.replace(span, self.joined(["", *new], indentation))
        elif source.indentation(span) != indentation and not shares_its_line:  # a pragma often stands further left
            whole_lines = Span(source.line_start(span.start_byte), span.end_byte)
            source.replace(whole_lines, indentation + self.joined(new, indentation))
        else:
            source.replace(span, self.joined(new, indentation))

    def without_labels_of(self, new: Lines, old: Lines) -> Lines:
        """Returns the old loops without the labels that the new ones have, since a function may have each only once."""
        for label in map(self.text, self._loop_names):
            pattern = re.compile(rf"\b{re.escape(label)}[ \t]*")
            if any(map(pattern.search, new)):
                old = [pattern.sub("", line) for line in old if not pattern.fullmatch(line.strip())]
        return old

    def define(self, text: str, before: Span) -> None:
        """Adds lines for the preprocessor, after the last `#include` that precedes `before` in any configuration."""
        includes = [node for node in self._root.children if node.type == "preproc_include"]
        ends = [node.end_byte for node in includes if node.end_byte <= before.start_byte]
        if ends:
            self.source.insert(ends[-1], text + "\n")
            return
        first = next(node for node in self._root.children if node.type != "comment" or self._bytes(node)[:1] == b"#")
        opening = self._root.children[0]
        has_title = opening != first and b"\n\n" in self.source.data[opening.end_byte : first.start_byte]
        self.source.insert(self.source.line_start(first.start_byte if has_title else 0), text + "\n\n")


def _extreme(options: list[Polynomial], *, is_max: bool) -> str:
    relation = ">" if is_max else "<"
    return reduce(lambda a, b: f"({a} {relation} {b} ? {a} : {b})", map(as_c, options))


def _test(counter: str, ends: list[Polynomial], *, is_rising: bool) -> str:
    """Returns the condition under which the counter has not passed any of the ends."""
    if not is_rising:
        return f"{counter} >= {_extreme(ends, is_max=True)}"
    if all(end.constant_term >= 0 and not end.is_constant for end in ends):
        return f"{counter} <= {_extreme(ends, is_max=False)}"
    return f"{counter} < {_extreme([end + 1 for end in ends], is_max=False)}"


def _mentions(node: Node) -> list[Mention]:
    mentions = []
    for name in walk(node):
        if name.type == "identifier" and (parent := name.parent):
            is_updated = parent.type == "update_expression" or (
                parent.type == "assignment_expression" and child(parent, "left") == name and _operator(parent) != "="
            )
            is_array = parent.type == "subscript_expression" and child(parent, "argument") == name
            mentions.append(
                Mention(text_of(name), _span(name), 2 if is_updated else 1, _span(parent) if is_array else None)
            )
    return mentions


def _operator(node: Node | None) -> str:
    return text_of(child(node, "operator"))


def _obstacle(statement: Node) -> str:
    """Names what ties the statement to its place in a body."""
    for node in walk(statement):
        if node.type in ("goto_statement", "labeled_statement"):
            return "a label or a `goto`"
        if node.type in ("preproc_def", "preproc_function_def", "preproc_call", "preproc_include"):
            return "a directive of the preprocessor"
        if node.type == "storage_class_specifier" and text_of(node) != "register":
            return f"a variable that is `{text_of(node)}`"
        if node.type == "continue_statement":
            loop = next((outer for outer in ancestors(node) if outer.type in _LOOPS), None)
            if not loop or loop.start_byte < statement.start_byte:
                return "`continue`"
    if statement.type.startswith("preproc"):
        return "code that is compiled only under a condition"
    return "a type's definition" if statement.type.endswith(("definition", "specifier", "_declaration")) else ""


def _declared_name(declarator: Node) -> str:
    return next((text_of(node) for node in walk(declarator) if node.type == "identifier"), "")


def _assignment(node: Node | None) -> Assignment | None:
    """Reads `target = value`, or the declaration of one plain variable with its value."""
    if node and node.type == "expression_statement" and node.named_children:
        node = node.named_children[0]
    if node and node.type == "assignment_expression" and _operator(node) == "=":
        target, value = child(node, "left"), child(node, "right")
        return Assignment(_span(target), _span(value)) if target and value else None
    if node and node.type == "declaration" and len(node.children_by_field_name("declarator")) == 1:
        target, value = child(node, "declarator", "declarator"), child(node, "declarator", "value")
        if target and value and target.type == "identifier" and not value.type.endswith("_list"):
            type_ = text_of(node).encode(errors="surrogateescape")[: target.start_byte - node.start_byte]
            return Assignment(_span(target), _span(value), type_.decode(errors="surrogateescape").strip())
    return None


def _header(loop: Node) -> Header | None:
    """Reads a header that sets one counter, tests it and steps it, and does nothing else."""
    start, test, update = (child(loop, part) for part in ("initializer", "condition", "update"))
    first = _assignment(start)
    if not (start and first and test and update):
        return None
    target, value = (start.descendant_for_byte_range(*span) for span in (first.target, first.value))
    step = _step(update, text_of(target))
    if not (target and value and step) or target.type != "identifier":
        return None
    closing = [part for part in loop.children if part.type == ")"][-1]
    is_rising = sum(step.terms.values()) > 0
    return Header(
        span=Span(loop.start_byte, closing.end_byte),
        counter=text_of(target),
        declared_type=first.declared_type,
        first=_linear(value),
        first_span=first.value,
        tests=_tests(test, text_of(target), is_rising=is_rising),
        test_span=_span(test),
        step=step if is_rising else step * -1,
        is_rising=is_rising,
    )


def _step(update: Node, counter: str) -> Polynomial | None:
    """Returns what the expression adds to the counter."""
    operator, right = _operator(update), child(update, "right")
    if update.type == "update_expression" and text_of(child(update, "argument")) == counter:
        return Polynomial.of(1 if operator == "++" else -1)
    if update.type != "assignment_expression" or text_of(child(update, "left")) != counter or not right:
        return None
    return {"+=": _linear(right), "-=": _linear(right) * -1, "=": _linear(right) - atom(counter)}.get(operator)


def _tests(test: Node, counter: str, *, is_rising: bool) -> tuple[Polynomial, ...] | None:
    left, right, operator = child(test, "left"), child(test, "right"), _operator(test)
    if test.type == "parenthesized_expression":
        return _tests(test.named_children[0], counter, is_rising=is_rising)
    if test.type != "binary_expression" or not (left and right):
        return None
    if operator == "&&":
        one, other = (_tests(part, counter, is_rising=is_rising) for part in (left, right))
        return one + other if one and other else None
    if operator == "!=":
        operator = "<" if is_rising == (text_of(left) == counter) else ">"
    gap = _linear(right) - _linear(left)
    found = {"<": gap - 1, "<=": gap, ">": gap * -1 - 1, ">=": gap * -1}.get(operator)
    return None if found is None else (found,)


def _linear(node: Node) -> Polynomial:
    """Returns an expression as a sum. Whatever is not a sum or a plain number becomes an atom."""
    text, operator = text_of(node), _operator(node)
    left, right = child(node, "left"), child(node, "right")
    if re.fullmatch(r"-?(0|[1-9]\d{0,8})", text):
        return Polynomial.of(int(text))
    if node.type == "binary_expression" and left and right and operator in ("+", "-"):
        return _linear(left) + _linear(right) * (1 if operator == "+" else -1)
    if node.type == "parenthesized_expression" and _operator(node.named_children[0]) in ("+", "-"):
        return _linear(node.named_children[0])
    is_tight = _NEVER_BRACKETED.fullmatch(node.type) or node.type == "qualified_identifier"
    return atom(text if is_tight else f"({text})")
