"""Carries changes of the expanded code back to where it was written: in the file, in a macro, or in a macro's argument.

Text in a macro stands for each of its expansions, so it changes only if all of them ask for the same.
"""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from layoutviz.errors import InputError
from layoutviz.study.patches.c_code.expansion import Expansion, Position, Syntax, tokens_of
from layoutviz.study.patches.c_code.names import Names
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span

_LEXEME = re.compile(rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\\\r?\n|[\w$]+|\S""", re.DOTALL)
_DEFINITION = re.compile(rb"^[ \t]*#[ \t]*define\b(?:\\\r?\n|[^\n])*", re.MULTILINE)
_PRIMARY = ("identifier", "number_literal", "parenthesized_expression", "subscript_expression", "call_expression",
            "field_expression", "qualified_identifier", "type_descriptor")  # fmt: skip
_MARKER = "layoutviz_argument_"


class Site(NamedTuple):
    """A stretch of written text."""

    file: SourceFile
    span: Span

    @property
    def text(self) -> str:
        return self.file.text(self.span)


@dataclass(frozen=True)
class _Request:
    """A node's new text, in which `{0}` is its old one and `{1}`, … are those of `others`."""

    node: Syntax
    template: str
    others: tuple[Syntax, ...] = ()
    growth: int = 0  # if all it does is to add this number


class _Change(NamedTuple):
    site: Site
    template: str
    others: tuple[Site, ...]
    growth: int


def operand(node: Syntax, placeholder: str) -> str:
    """Returns the placeholder of a node's text, in parentheses unless any operator can stand beside it."""
    return placeholder if node.type in _PRIMARY else f"({placeholder})"


def as_template(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


class Rewriter:
    """Collects changes to nodes, and then makes them in the draft."""

    def __init__(self, names: Names) -> None:
        self._names, self._draft = names, names.draft
        self._requests: dict[Syntax, _Request] = {}
        self._definitions = cache(lambda file: [found.span() for found in _DEFINITION.finditer(file.data)])
        self._used_positions = cache(lambda code: {token.used_at for token in code.tokens})

    def replace(self, node: Syntax, template: str, *others: Syntax) -> None:
        self._request(_Request(node, template, others))

    def grow(self, node: Syntax, amount: int) -> None:
        """Adds a number to an expression: `256` becomes `264`, and `N` becomes `N + 8`."""
        node = node.bare()
        is_sum_or_product = node.type == "binary_expression" and node.operator in ("+", "-", "*", "/", "%")
        template = ("{0}" if is_sum_or_product else operand(node, "{0}")) + f" + {amount}"
        is_operand = node.parent and node.parent.type in ("binary_expression", "cast_expression", "unary_expression")
        self._request(_Request(node, f"({template})" if is_operand else template, growth=amount))

    def forget(self) -> None:
        """Drops the changes that have not been made yet."""
        self._requests = {}

    def _request(self, request: _Request) -> None:
        if self._requests.setdefault(request.node, request) != request:
            raise NoPatch(f"two changes meet at {request.node.place}")

    # Where a node was written

    def _offset(self, position: Position) -> tuple[SourceFile, int]:
        file = self._draft.file(position.file)
        return file, file.offset_of(position.line, position.column)

    def whole_site(self, first: Syntax, last: Syntax | None = None) -> Site | None:
        """Returns the text of some nodes, with any macros in it, unless they are only a part of a macro's expansion."""
        tokens, end = first.code.tokens, (last or first).last
        start, stop = tokens[first.first], tokens[end]
        before, after = tokens[max(first.first - 1, 0) : first.first], tokens[end + 1 : end + 2]
        if start.used_at in (token.used_at for token in before) or stop.used_at in (token.used_at for token in after):
            return None
        (file, start_offset), (last_file, offset) = self._offset(start.used_at), self._offset(stop.used_at)
        if file is not last_file:
            return None
        if stop.written_at != stop.used_at:
            return Site(file, Span(start_offset, self._invocation(first.code, stop.used_at)[0]))
        text = stop.text.encode(errors="surrogateescape")
        if not file.data.startswith(text, offset):
            raise NoPatch(f"the text at {first.place} is not what the compiler read")
        return Site(file, Span(start_offset, offset + len(text)))

    def site(self, first: Syntax, last: Syntax | None = None) -> Site:
        """Like `whole_site`, for changes that cannot be made in a macro."""
        site = self.whole_site(first, last)
        if site is None:
            raise NoPatch(f"the code to change at {first.place} is part of a macro")
        return site

    def _invocation(self, code: Expansion, position: Position) -> tuple[int, list[Span]]:
        """Returns where the use of a macro ends, and its arguments."""
        file, offset = self._offset(position)
        lexemes = (
            each for each in _LEXEME.finditer(file.data, offset) if not each[0].startswith((b"//", b"/*", b"\\"))
        )
        name, opening = next(lexemes), next(lexemes, None)
        if opening is None or opening[0] != b"(":
            return name.end(), []
        line = file.line_of(opening.start())
        if Position(position.file, line, opening.start() - file.offset_of(line, 1) + 1) in self._used_positions(code):
            return name.end(), []
        arguments, depth, start, end = [], 1, 0, 0
        for lexeme in lexemes:
            depth += {b"(": 1, b")": -1}.get(lexeme[0], 0)
            if not depth or (depth == 1 and lexeme[0] == b","):
                if start:
                    arguments.append(Span(start, end))
                start = 0
                if not depth:
                    return lexeme.end(), arguments
            else:
                start, end = start or lexeme.start(), lexeme.end()
        return name.end(), []

    def _definition_at(self, site: Site) -> tuple[int, int] | None:
        return next((span for span in self._definitions(site.file) if span[0] <= site.span[0] < span[1]), None)

    def _inner_sites(self, node: Syntax) -> Iterator[tuple[Site, Position]]:
        """Yields the texts in macros and their arguments that gave just this node, each with a token at it."""
        tokens = node.code.tokens
        inside = range(max(node.first, 1), min(node.last + 1, len(tokens) - 1))
        if node.first not in inside or node.last not in inside:
            return
        for left, left_is_outside in ((tokens[node.first - 1], True), (tokens[node.first], False)):
            for right, right_is_outside in ((tokens[node.last + 1], True), (tokens[node.last], False)):
                if not (left.written_at and right.written_at) or left.used_at != right.used_at:
                    continue
                (file, start), (right_file, end) = self._offset(left.written_at), self._offset(right.written_at)
                start += len(left.text) if left_is_outside else 0
                end += 0 if right_is_outside else len(right.text)
                text = file.data[start:end]
                site = Site(file, Span(end - len(text.lstrip(b" \t\r\n\\")), start + len(text.rstrip(b" \t\r\n\\"))))
                if file is not right_file or not _is_one_piece(site):
                    continue
                definition = self._definition_at(site)
                if (definition and definition[1] < end) or self._definition_at(
                    Site(file, Span(end - 1, end))
                ) != definition:
                    continue
                is_whole_macro = definition and re.search(rb"define\s+\w+\s+[(\s]*$", file.data[definition[0] : start])
                if not is_whole_macro and (definition or self._is_in_arguments(node, site)):
                    yield site, left.written_at

    def _is_in_arguments(self, node: Syntax, site: Site) -> bool:
        position = node.code.tokens[node.first].used_at
        arguments = self._invocation(node.code, position)[1] if site.file is self._offset(position)[0] else []
        return any(start <= site.span.start_byte and site.span.end_byte <= end for start, end in arguments)

    def _changes(self, request: _Request) -> Iterator[tuple[_Change, Position | None]]:
        """Yields the ways to make a change. With one in a macro comes a token that each of its expansions has."""
        site = self.whole_site(request.node)
        others = [self.whole_site(other) for other in request.others]
        if site and all(others):
            yield _Change(site, request.template, tuple(filter(None, others)), request.growth), None
            return
        for site, anchor in self._inner_sites(request.node):
            beside = [self._site_beside(other, site) for other in request.others]
            if all(beside):
                yield _Change(site, request.template, tuple(filter(None, beside)), request.growth), anchor

    def _site_beside(self, node: Syntax, site: Site) -> Site | None:
        """Returns a text for the node that means the same where the site is."""
        sites = filter(None, [self.whole_site(node), *(inner for inner, _ in self._inner_sites(node))])
        definition = self._definition_at(site)
        return next(
            (each for each in sites if each.file is site.file and self._definition_at(each) == definition), None
        )

    # Making the changes

    def finish(self) -> None:
        """Makes the changes in the draft."""
        if not self._requests:
            return
        requests, self._requests = list(self._requests.values()), {}
        ways = {request: list(self._changes(request)) for request in requests}
        asked = Counter(change for each in ways.values() for change in {change for change, _ in each})
        expansions = Counter(token.written_at for code in self._names.expansions for token in code.tokens)
        chosen, left = {}, []
        for request in requests:
            home = request.node.code.tokens[request.node.first].used_at.file
            usable = [
                change for change, anchor in ways[request] if anchor is None or asked[change] == expansions[anchor]
            ]
            # Files that are not in sight may use a header's macro too.
            usable = [change for change in usable if str(change.site.file.path) == home or not request.growth]
            if usable:
                chosen[request] = usable[0]
            else:
                left.append(request)
        changes = {*chosen.values(), *self._in_arguments(left)}
        if any(asked[change] != count for change, count in Counter(chosen.values()).items()):
            raise NoPatch("a macro would have to change for some of its uses and not for others")
        if len({change.site for change in changes}) < len(changes):
            raise NoPatch("the files that share a header need different changes in it")
        for change in sorted(changes, key=lambda change: change.site.span.end_byte - change.site.span.start_byte):
            change.site.file.replace(change.site.span, _new_text(change))

    def _in_arguments(self, requests: list[_Request]) -> Iterator[_Change]:
        """Yields the macros' arguments that must grow for these nodes to. It marks all, and sees where they end up."""
        by_code = defaultdict(list)
        for request in requests:
            if not request.growth:
                raise NoPatch(f"the code to change at {request.node.place} is in a macro that serves other code too")
            by_code[request.node.code].append(request)
        for code, wanted in by_code.items():
            by_end = {term.last: request for request in wanted for term in _added_terms(request.node)}
            served: list[_Request] = []
            for site, ends in self._landings(code, wanted).items():
                reached = [by_end[end] for end in ends if end in by_end and by_end[end] not in served]
                if len(set(reached)) == len(ends) and len({request.growth for request in reached}) == 1:
                    served += reached
                    yield _Change(site, f"{{0}} + {reached[0].growth}", (), reached[0].growth)
            for request in wanted:
                if request not in served:
                    raise NoPatch(
                        f"the size to change at {request.node.place} is in a macro that serves other code too"
                    )

    def _landings(self, code: Expansion, requests: list[_Request]) -> Mapping[Site, list[int]]:
        """Returns, for each argument of the macros around the nodes, the tokens at which its expansions end."""
        positions = dict.fromkeys(code.tokens[request.node.first].used_at for request in requests)
        sites = [Site(self._offset(each)[0], span) for each in positions for span in self._invocation(code, each)[1]]
        marked: dict[Path, SourceFile] = {}
        for number, (file, span) in enumerate(sites):
            copy = marked.setdefault(file.path, SourceFile(file.path, file.data, file.language))
            copy.insert(span.end_byte, f" {_MARKER}{number}")
        unit, drafts = code.unit, {path: file.patched for path, file in marked.items()}
        if unit.text is not None and (text := drafts.pop(Path(os.path.realpath(unit.path)), None)):
            unit = replace(unit, text=text.decode(errors="replace"))
        landings, count = defaultdict(list), 0
        with suppress(InputError):
            for token in tokens_of(unit, self._draft.evaluation.target, drafts):
                if token.text.startswith(_MARKER) and token.text.removeprefix(_MARKER).isdigit():
                    landings[sites[int(token.text.removeprefix(_MARKER))]].append(count - 1)
                else:
                    count += 1
        return landings if count == len(code.tokens) else {}


def _is_one_piece(site: Site) -> bool:
    """Tells whether the text is not empty, and has matching brackets and no comma outside them."""
    depth = 0
    for lexeme in _LEXEME.findall(site.file.data[site.span.start_byte : site.span.end_byte]):
        depth += {b"(": 1, b"[": 1, b")": -1, b"]": -1}.get(lexeme, 0)
        if depth < 0 or lexeme == b"#" or (not depth and lexeme == b","):
            return False
    return not depth and site.span.start_byte < site.span.end_byte


def _added_terms(node: Syntax) -> Iterator[Syntax]:
    """Yields the parts of a sum after which ` + 8` would add 8 to it."""
    is_operand = node.parent and node.parent.type == "binary_expression" and node.parent.operator not in ("+", "-")
    is_loose = node.type == "binary_expression" and node.operator not in ("+", "-", "*", "/", "%")
    if is_operand or is_loose or node.type == "conditional_expression":
        return
    yield node
    if node.type == "parenthesized_expression":
        yield from _added_terms(node.bare())
    elif node.operator in ("+", "-") and node.type == "binary_expression":
        yield from _added_terms(node["left"])


def _new_text(change: _Change) -> str:
    old = change.site.text
    if change.growth and (number := re.fullmatch(r"([1-9]\d*)([uUlL]*)", old)):
        return f"{int(number[1]) + change.growth}{number[2]}"
    return change.template.format(old, *(other.text for other in change.others))
