"""What the writers for C share: finding the variable behind an object, and the checks that every change needs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from layoutviz.files import decode, read_bytes
from layoutviz.readers.languages import language_by_suffix
from layoutviz.study.patches.c_code.declarations import Declared
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow, axes_of
from layoutviz.study.patches.c_code.names import Names, Symbol, is_same
from layoutviz.study.patches.c_code.rewriter import Rewriter
from layoutviz.study.patches.c_code.values import Values
from layoutviz.study.patches.draft import C_FAMILY, Draft
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span
from layoutviz.study.patches.syntax import ancestors, text_of, walk

_MOST_NEIGHBOURS = 200
_SHARING_CLAUSE = re.compile(r"\b(shared|firstprivate)\s*\([\w\s,]*\)")  # of OpenMP; it suits any layout


class Subject:
    """The C source that a patch's layouts are written into."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.names = Names(draft)
        self.kernel = self.names.kernel()
        self.values = Values(self.names)
        self.rewriter = Rewriter(self.names)
        self._helpers: dict[tuple[SourceFile, str], tuple[int, str]] = {}

    # From an object's name to a variable

    def variable(self, name: str) -> Symbol:
        """Returns the variable or member that holds an object such as `A`, `*grid`, `m.data` or `rows[*]`."""
        path = re.sub(r"^[*&]|#\d+$|\[[\d*]+\]|^.*::", "", name).split(".")
        symbol = self._in_kernel(path[0]) if path[0].isidentifier() else None
        if symbol is None and len(path) == 2 and path[1].isidentifier():  # a function's static, named after both
            symbol, path = self._in_kernel(path[1]), path[1:]
        for member in path[1:]:
            if (
                symbol
                and member == "data"
                and any(each.kind == "vector" for each in axes_of(self.names, symbol.declared))
            ):
                break
            struct = self.names.struct_in(symbol.declared) if symbol else None
            members = [each for each in self.names.symbols_called(member) if each.kind == "member" and each.scope]
            symbol = next((each for each in members if each.scope and is_same(each.scope.parent, struct)), None)
        if symbol is None:
            raise NoPatch(f"no one variable in the source stands for {name}")
        return symbol

    def _in_kernel(self, name: str) -> Symbol | None:
        if name == "this":
            return None
        holders = [each for each in self.names.symbols_called(name) if not each.declared.is_function]
        inside = [each for each in holders if self.kernel.holds(each.declared.where)]
        visible = [each for each in holders if each.kind == "global" and each.declared.where.code is self.kernel.code]
        others = [each for each in holders if each.kind in ("global", "local")]
        parameters = [each for each in inside if each.kind == "parameter"]
        found = parameters or inside or visible or others
        return found[0] if len(found) == 1 else None

    # Checks

    @staticmethod
    def refuse(*reasons: Iterable[str]) -> None:
        """Raises the first of these clauses, if there is any."""
        for clauses in reasons:
            for clause in clauses:
                raise NoPatch(clause)

    def exported(self, flow: Flow) -> list[Symbol]:
        """Returns the globals that code outside the files could name. It refuses those that a neighbour does."""
        found = [each for each in flow.holders if each.kind == "global" and not each.is_private]
        if len(self.draft.units) == 1 or not self.names.is_whole_program:
            self.refuse(self.neighbours_that_use([each.declared for each in found]))
        return [] if self.names.is_whole_program else found

    def see_to_callers(self, holders: Iterable[Symbol]) -> None:
        """For functions whose parameters get a new layout: refuses if a neighbour calls one, and warns of a header."""
        parameters = [each.declared.statement for each in holders if each.kind == "parameter"]
        for function in dict.fromkeys(map(self.names.function_around, parameters)):
            if function and not function.is_private:
                if len(self.draft.units) == 1:
                    self.refuse(self.neighbours_that_use([function.declared]))
                if any(each.where.place.partition(":")[0].endswith((".h", ".hpp")) for each in function.declarations):
                    self.draft.notes.append(
                        f"Any other program that calls {function.name} must use the new layout too."
                    )

    def neighbours_that_use(self, declarations: Iterable[Declared | Syntax]) -> Iterator[str]:
        """Yields a clause for each source file that was not opened, lies beside one that was, and shares one of these.

        It does if it declares the name, or has the name and includes a header that has it too.
        """
        opened = {Path(os.path.realpath(unit.path)) for unit in self.draft.units}
        names = [each.where if isinstance(each, Declared) else each for each in declarations]
        if not names:
            return
        folders = dict.fromkeys(Path(name.code.tokens[name.first].used_at.file).parent for name in names)
        paths = [path for folder in folders for path in sorted(folder.iterdir())[:_MOST_NEIGHBOURS]]
        for path in paths:
            if language_by_suffix(path) in C_FAMILY and path.is_file() and path.resolve() not in opened:
                text = decode(read_bytes(path))
                if self.names.is_whole_program and re.search(r"\bmain\s*\(", text):
                    continue  # it is another program
                for name in names:
                    files = {name.code.tokens[each.first].used_at.file for each in name.code.names.get(name.text, ())}
                    headers = [re.escape(Path(file).name) for file in files if Path(file) not in opened]
                    signs = [rf"\bextern\b[^;(]*\b{name.text}\b", *(rf"#\s*include.*\b{each}" for each in headers)]
                    if not re.search(rf"\b{name.text}\s*\([^;]*\)\s*\{{", text):  # or it has a function of its own
                        signs.append(rf"(?m:^)\w[\w \t*]*\b{name.text}\s*\(")
                    if re.search(rf"\b{name.text}\b", text) and re.search("|".join(signs), text):
                        yield f"{path.name} uses {name.text} too; name that file as well"

    def unseen_uses(self, flow: Flow, *, allows_elements: bool) -> Iterator[str]:
        """Yields a clause for each use that the compiler did not read: under a false `#if`, or in a pragma."""
        tokens = [token for code in self.names.expansions for token in code.tokens]
        live_lines = {token.used_at[:2] for token in tokens}
        written = {token.written_at for token in tokens}
        for path in dict.fromkeys(token.used_at.file for token in tokens):
            file = self.draft.file(path)
            holders = {each.name: each for each in flow.holders if each.name.encode() in file.data}
            if not holders or not re.search(rb"#\s*(if|pragma)", file.data):
                continue
            for node in walk(file.root):
                line = file.line_of(node.start_byte)
                if node.type == "preproc_call" and re.match(r"#\s*pragma", text_of(node)):
                    ending = r"\s*\[" if allows_elements else r"\b"
                    clauses = _SHARING_CLAUSE.sub("", text_of(node))
                    for name, holder in holders.items():
                        if re.search(rf"\b{name}{ending}", clauses) and _may_see(holder, path, line):
                            yield f"the pragma at {file.place(node)} names {name}"
                if node.type not in ("identifier", "field_identifier") or text_of(node) not in holders:
                    continue
                holder, column = holders[text_of(node)], node.start_byte - file.offset_of(line, 1) + 1
                is_dead = (path, line) not in live_lines and (path, line, column) not in written
                if (
                    is_dead
                    and _may_see(holder, path, line)
                    and not re.match(rb"\s*#", file.data[file.line_start(node.start_byte) :][:80])
                ):
                    outer = [each.type for each in ancestors(node)][: flow.rank(holder) + 1]
                    is_element = outer[:-1] == ["subscript_expression"] * flow.rank(holder)
                    if not (allows_elements and is_element and outer[-1] != "pointer_expression"):
                        yield f"code under a false #if uses {holder.name} at {file.place(node)}"

    # Writing

    def unused_name(self, wanted: str) -> str:
        """Returns a name that no code or macro in the files has."""
        paths = dict.fromkeys(token.used_at.file for code in self.names.expansions for token in code.tokens)
        while any(re.search(rf"\b{wanted}\b".encode(), self.draft.file(path).data) for path in paths):
            wanted += "_"
        return wanted

    def add_helper(self, text: str, user: Syntax) -> None:
        """Has `text` put before the first of the top-level definitions in a file that need it."""
        top = next(node for node in (user, *user.ancestors()) if node.parent is user.code.root)
        position = top.code.tokens[top.first].used_at
        file = self.draft.file(position.file)
        start = start_with_comments(file, file.offset_of(position.line, position.column))
        title = text.partition("\n")[0]  # of two texts that begin alike, the longer has the other in it
        earlier, other = self._helpers.get((file, title), (start, ""))
        self._helpers[file, title] = min(start, earlier), max(text, other, key=len)

    def finish(self) -> None:
        self.rewriter.finish()
        for (file, _), (offset, text) in self._helpers.items():
            if file.data[file.line_start(offset) : offset].strip():
                text = f"\n{text}"
            file.insert(offset, text.replace("    ", indentation_step(file)) + "\n")


def _may_see(holder: Symbol, path: str, line: int) -> bool:
    if holder.kind not in ("local", "parameter") or holder.scope is None:
        return True
    first, last = (holder.scope.code.tokens[end].used_at for end in (holder.scope.first, holder.scope.last))
    return first.file == path and first.line <= line <= last.line


def start_with_comments(file: SourceFile, offset: int) -> int:
    """Returns where the top-level declaration at this offset starts, with the comments right above it."""
    node = file.root.descendant_for_byte_range(offset, offset + 1) or file.root
    while node.parent and node.parent.parent and not node.parent.type.startswith("preproc_"):
        node = node.parent
    start = min(node.start_byte, offset) if node.type != "ERROR" and node.parent else offset
    while (node := node.prev_sibling or file.root).type == "comment":
        is_alone = not file.data[file.line_start(node.start_byte) : node.start_byte].strip()
        if not is_alone or file.text(Span(node.end_byte, start)).count("\n") > 1:
            break
        start = node.start_byte
    return start


def indentation_step(file: SourceFile) -> str:
    """Returns what the file indents a block with."""
    found = re.search(rb"^\S.*\{[ \t]*\r?\n(?:\s*\n)*([ \t]+)\S|^\{[ \t]*\r?\n([ \t]+)\S", file.data, re.MULTILINE)
    return (found[1] or found[2]).decode() if found else "    "
