"""Reorders the members of a struct. That changes every object of the type, so all code that has one is checked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from layoutviz.study.patches.c_code.allocations import allocation_at, is_release
from layoutviz.study.patches.c_code.declarations import STRUCTS, Declared, arguments_of, callee_of, cast_parts, read
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow
from layoutviz.study.patches.c_code.names import Names, is_same
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span

_BLIND_TO_ORDER = re.compile(
    r"memset|realloc|qsort|bsearch|__builtin_prefetch|_mm_prefetch|swap|sort|stable_sort|move|begin|end|size|fill"
    r"|push_back|emplace_back|insert|erase|resize|assign|(cuda|hip)(Malloc\w*|Memset)|posix_memalign"
)
_COPIES = re.compile(r"memcpy|memmove|(cuda|hip)Memcpy")
_TRAILING_COMMENT = re.compile(rb"[ \t]*(//[^\r\n]*|/\*[^\r\n]*\*/)(?=[ \t]*\r?\n)")


def members_of(struct: Syntax) -> dict[str, Declared]:
    """Returns the data members by name, in order. It refuses those that cannot be moved one by one."""
    members = {}
    for statement in struct["body"].parts:
        if statement.type != "field_declaration":
            continue
        declarations = [read(statement, declarator) for declarator in statement.all("declarator")]
        is_nested = statement["type"].type in (*STRUCTS, "enum_specifier") and statement["type"].get("body")
        if is_nested or any(node.type == "bitfield_clause" for node in statement.children):
            raise NoPatch(f"the struct has a bit field or a nested type at {statement.place}")
        for declared in declarations:
            if declared.name and not declared.is_function and not declared.has("static"):
                if declared.layers and declared.layers[0].kind == "array" and not declared.layers[0].size:
                    raise NoPatch(f"the struct ends in an array without a length, at {statement.place}")
                members[declared.name.text] = declared
    return members


def top_level(fields: Sequence[str]) -> list[str]:
    """Returns the struct's own members that fields such as `position.x` lie in."""
    return list(dict.fromkeys(re.split(r"[.\[]", field)[0] for field in fields))


def reorder_fields(subject: Subject, struct: Syntax, fields: Sequence[str]) -> None:
    members = members_of(struct)
    order = [name for name in top_level(fields) if name in members]
    order += [name for name in members if name not in order]
    if order == list(members):
        raise NoPatch("only the fields of a nested struct would move")
    names = names_of_type(subject.names, struct)
    subject.refuse(
        _in_the_struct(subject.names, struct, members), OrderChecks(subject.names, struct, names, members).obstacles()
    )
    if not (subject.names.is_whole_program and len(subject.draft.units) > 1):
        subject.refuse(subject.neighbours_that_use(names))
    if not subject.names.is_whole_program:
        type_ = names[-1].text if names else "the struct"
        subject.draft.notes.append(f"Other code that uses {type_} must be compiled again, and not rely on its order.")
    _write(subject, members, order)


def member_text(subject: Subject, members: Sequence[Declared]) -> str:
    """Returns the declaration of some members that share one. If they are all of it, that is its own text."""
    statement, site = members[0].statement, subject.rewriter.site
    declarators = statement.all("declarator")
    file, span = site(statement)
    if [each.declarator for each in members] == declarators:
        return file.text(_with_comments(file, span))
    start = file.text(Span(span.start_byte, site(declarators[0]).span.start_byte))
    texts = [site(each.declarator or each.where, each.value).text for each in members]
    comment = file.text(Span(span.end_byte, _with_comments(file, span).end_byte))
    return f"{start}{', '.join(texts)};{comment if members[0].declarator is declarators[0] else ''}"


def runs(members: Sequence[Declared]) -> list[list[Declared]]:
    """Groups neighbours that share a declaration."""
    found: list[list[Declared]] = []
    for member in members:
        if found and found[-1][0].statement is member.statement:
            found[-1].append(member)
        else:
            found.append([member])
    return found


def _with_comments(file: SourceFile, span: Span) -> Span:
    """Adds the comment at the end of a declaration's line, and the lines of comments right above it."""
    return Span(start_of_member(file, span), end_with_comment(file, span))


def end_with_comment(file: SourceFile, span: Span) -> int:
    trailing = _TRAILING_COMMENT.match(file.data, span.end_byte)
    return trailing.end() if trailing else span.end_byte


def start_of_member(file: SourceFile, span: Span) -> int:
    """Returns where a declaration starts, with the lines of comments right above it."""
    node, start = file.root.descendant_for_byte_range(*span), span.start_byte
    while node and (node := node.prev_sibling) and node.type == "comment":
        is_alone = not file.data[file.line_start(node.start_byte) : node.start_byte].strip()
        if not is_alone or file.data.count(b"\n", node.end_byte, start) > 1:
            break
        start = node.start_byte
    return start


def _write(subject: Subject, members: dict[str, Declared], order: Sequence[str]) -> None:
    """Puts the new declarations in the places of the old, so that all between them stays."""
    statements = list(dict.fromkeys(each.statement for each in members.values()))
    file = subject.rewriter.site(statements[0]).file
    places = [_with_comments(file, subject.rewriter.site(statement).span) for statement in statements]
    between = file.data[places[0].start_byte : places[-1].end_byte]
    if re.search(rb"^\s*#", between, re.MULTILINE):
        raise NoPatch(f"the members at {statements[0].place} stand among lines for the preprocessor")
    texts = [member_text(subject, run) for run in runs([members[name] for name in order])]
    indentation = file.indentation(places[-1])
    is_on_lines = not file.data[file.line_start(places[-1].start_byte) : places[-1].start_byte].strip()
    separator = f"\n{indentation}" if is_on_lines else " "
    texts[len(places) - 1 :] = [separator.join(texts[len(places) - 1 :])]
    for place, text in zip(places, texts, strict=True):
        shares_line = not re.match(rb"[ \t]*\r?\n", file.data[place.end_byte :])
        file.replace(place, f"{text}\n{indentation}" if shares_line and "//" in text else text)


def names_of_type(names: Names, struct: Syntax) -> list[Syntax]:
    """Returns the struct's tag, and the name of a typedef around it."""
    typedef = struct.parent if struct.parent and struct.parent.type == "type_definition" else None
    aliases = [read(typedef, declarator).name for declarator in typedef.all("declarator")] if typedef else []
    found = list(filter(None, [struct.get("name"), *aliases]))
    for name in found:
        names.occurrences(name.text)  # so that all files that name it are read
    return found


def is_packed(struct: Syntax) -> bool:
    return "packed" in " ".join(token.attributes for token in struct.code.tokens[struct.first : struct.last + 2])


def _in_the_struct(names: Names, struct: Syntax, members: dict[str, Declared]) -> Iterator[str]:
    first, *_, last = (each.statement for each in members.values())
    for node in struct["body"].parts:
        is_between = first.first < node.first < last.first
        if is_between and node.type in ("access_specifier", "alias_declaration", "type_definition"):
            yield f"the members of the struct are not in one section, as {node.place} shows"
    if is_packed(struct):
        yield f"the struct at {struct.place} is packed, as for a file or a device"
    values = [each.value for each in members.values() if each.value]
    lists = [node for code in names.expansions for node in code.root.walk() if node.type == "field_initializer"]
    values += [node.parts[-1] for node in lists if node.parts[0].text in members]
    for value in values:
        for node in value.walk():
            symbol = names.symbol_of(node) if node.type == "identifier" else None
            if (symbol and symbol.kind == "member") or node.type in ("call_expression", "update_expression", "this"):
                yield f"the initialiser at {value.place} may depend on the order of the members"


class OrderChecks:
    """Finds the code that relies on where the members of a struct lie."""

    def __init__(
        self, names: Names, struct: Syntax, type_names: Sequence[Syntax], members: Mapping[str, Declared]
    ) -> None:
        self.names, self.struct = names, struct
        self.title = type_names[-1].text if type_names else "the struct"
        self.members = members

    def obstacles(self) -> Iterator[str]:
        for name in self.members:
            self.names.occurrences(name)
        for code in self.names.expansions:
            for node in code.root.walk():
                if how := self._reliance(node):
                    yield f"{how} at {node.place} relies on the layout of {self.title}"

    def _has_it(self, struct: Syntax | None, depth: int = 0) -> bool:
        """Tells whether a struct is the one to change, or has it inside."""
        if struct is None or depth > 8:
            return False
        if is_same(struct, self.struct):
            return True
        fields = [node for node in struct["body"].parts if node.type == "field_declaration"]
        declared = [read(field, declarator) for field in fields for declarator in field.all("declarator")]
        declared += [read(field, None) for field in fields if not field.get("declarator")]
        inside = [
            each for each in declared if all(layer.kind == "array" for layer in self.names.full_type(each).layers)
        ]
        bases = [base for part in struct.parts if part.type == "base_class_clause" for base in part.parts]
        structs = [*map(self.names.struct_in, inside), *map(self.names.struct_named, bases)]
        return any(self._has_it(each, depth + 1) for each in structs)

    def _is_of_it(self, expression: Syntax) -> bool:
        return self._has_it(self.names.struct_of(expression))

    def _type_has_it(self, type_: Syntax) -> bool:
        return self._has_it(self.names.struct_in(read(type_, type_.get("declarator"))))

    def _reliance(self, node: Syntax) -> str:
        if cast := cast_parts(node):
            return "" if self._is_harmless_cast(node, *cast) else "the cast"
        match node.type:
            case "union_specifier" if node.get("body") and self._has_it(node):
                return "the union"
            case "initializer_list" if self._lists_by_position(node):
                return "the list of values"
            case "structured_binding_declarator":
                statement = node.enclosing("init_declarator", "for_range_loop")
                source = statement and (statement.get("value") or statement.get("right"))
                return "the structured binding" if not source or self._is_of_it(source) else ""
            case "sizeof_expression" if self._is_size_of_it(node) and not self._is_size_of_block(node):
                return "the sizeof"
            case "pointer_expression" if node.operator == "&" and self._is_scalar_member(node["argument"].bare()):
                return "" if self._stays_on_member(node) else "the address of a member"
            case "call_expression":
                return self._reliance_of_call(node)
            case "init_declarator" | "assignment_expression":
                return "" if self._is_harmless_assignment(node) else "the conversion"
        return ""

    def _is_harmless_cast(self, cast: Syntax, type_: Syntax, value: Syntax) -> bool:
        is_to, is_from = self._type_has_it(type_), self._is_of_it(value)
        if is_to and not is_from:
            return self._is_raw_memory(value)
        around = cast.dressed().parent
        is_argument = type_["type"].text == "void" and bool(
            around and around.type in ("argument_list", "expression_statement")
        )
        return is_to == is_from or is_argument

    def _is_raw_memory(self, value: Syntax) -> bool:
        """A `void *` parameter counts, as in a comparison for `qsort`: what is passed as one is checked at the call."""
        node = value.bare()
        symbol = self.names.symbol_of(node)
        if symbol and symbol.kind == "parameter" and symbol.declared.base.text == "void":
            function = self.names.function_around(symbol.declared.statement)
            return function is not None and self.names.calls_of(function) is None
        is_null = node.text.strip("() ") in ("0", "void * ) 0", "nullptr", "__null")
        is_resized = node.type == "call_expression" and callee_of(node) in ("realloc", "bsearch")
        return is_null or is_resized or node.type == "new_expression" or bool(allocation_at(node, self.names))

    def _is_harmless_assignment(self, node: Syntax) -> bool:
        assert node.parent
        if node.type == "init_declarator":
            declared, value = read(node.parent, node), node["value"]
            is_to, is_pointer = (
                self._has_it(self.names.struct_in(declared)),
                bool(self.names.full_type(declared).layers),
            )
        else:
            value, symbol = node["right"], self.names.symbol_of(node["left"].bare())
            is_to = self._is_of_it(node["left"])
            is_pointer = node.operator == "=" and (not symbol or bool(self.names.full_type(symbol.declared).layers))
        if not is_pointer or value.type in ("initializer_list", "argument_list", "compound_literal_expression"):
            return True
        return is_to == self._is_of_it(value) or (is_to and self._is_raw_memory(value))

    def _lists_by_position(self, node: Syntax) -> bool:
        if node.text in ("{ }", "{ 0 }") or (
            node.parent and node.parent.type in ("initializer_list", "initializer_pair")
        ):
            return False
        parent = node.parent
        assert parent
        has_constructor = any(
            part.type in ("function_definition", "declaration") and not part.get("type")
            for part in self.struct["body"].parts
        )
        if parent.type == "init_declarator" and parent.parent:
            declared = read(parent.parent, parent)
            is_of_it, rank = self._has_it(self.names.struct_in(declared)), len(self.names.full_type(declared).layers)
        elif parent.type == "compound_literal_expression":
            type_ = parent["type"]
            is_of_it = (
                self._type_has_it(type_)
                if type_.type == "type_descriptor"
                else self._has_it(self.names.struct_named(type_))
            )
            rank = 0
        else:  # C++ works the type out from the place
            return not has_constructor and parent.type != "field_initializer"
        return is_of_it and not has_constructor and (node.code.is_cxx or not _names_each_member(node, rank))

    def _is_size_of_it(self, size: Syntax) -> bool:
        if type_ := size.get("type"):
            return self._type_has_it(type_)
        value = size["value"].bare()
        symbol = self.names.symbol_of(value)
        if symbol is None and value.type == "identifier":  # the parser takes a type's name for a variable's
            return self._has_it(self.names.struct_named(value))
        return self._is_of_it(value)

    def _is_size_of_block(self, size: Syntax) -> bool:
        """The size may change, which is harmless where it only measures memory that holds such structs."""
        around = size.dressed().parent
        if (
            around
            and around.operator == "/"
            and all(around[side].bare().type == size.type for side in ("left", "right"))
        ):
            return all(self._is_size_of_it(around[side].bare()) for side in ("left", "right"))
        call = size.enclosing("call_expression")
        name = callee_of(call) if call else ""
        return bool(
            call and (allocation_at(call, self.names) or _BLIND_TO_ORDER.fullmatch(name) or _COPIES.fullmatch(name))
        )

    def _is_scalar_member(self, node: Syntax) -> bool:
        is_member = node.type == "field_expression" and node["field"].text in self.members
        return is_member and is_same(self.names.struct_of(node["argument"]), self.struct)

    def _stays_on_member(self, address: Syntax) -> bool:
        """`&p->x` may be meant as an array of x and the members after it."""
        argument = address.dressed()
        call = argument.parent.parent if argument.parent and argument.parent.type == "argument_list" else None
        if call is None or argument.parent is None:
            return False
        definition = self.names.definition_of(self.names.function_called(call))
        if definition is None:
            return bool(re.fullmatch(r"\w*(scanf|atomic|sync_|prefetch|pthread_|omp_)\w*", callee_of(call)))
        parameters = definition.parameters[argument.parent.parts.index(argument) :]
        symbol = self.names.symbol_of(parameters[0].name) if parameters and parameters[0].name else None
        if symbol is None:
            return False
        flow = Flow(self.names, symbol, follows_back=lambda flow, holder: False)
        moves = any(reach.is_offset for reach in (*flow.elements, *(each for each, _ in flow.bindings)))
        return not (moves or flow.steps or flow.escapes or flow.passings or flow.other_types)

    def _reliance_of_call(self, call: Syntax) -> str:
        name, arguments = callee_of(call), arguments_of(call)
        if "offsetof" in name:
            return "offsetof" if {self.title, *self.members} & set(call.text.split()) else ""
        given = [self._is_of_it(self._uncast(argument)) for argument in arguments]
        definition = self.names.definition_of(self.names.function_called(call))
        if definition:
            for is_given, argument, parameter in zip(given, arguments, definition.parameters, strict=False):
                is_taken = self._has_it(self.names.struct_in(parameter))
                is_generic = parameter.base.type == "type_identifier" and parameter.statement.enclosing(
                    "template_declaration"
                )
                if is_given != is_taken and parameter.layers and not is_generic and not self._is_raw_memory(argument):
                    return f"the call of {name}" if argument.type != "initializer_list" else ""
            return ""
        if name == "memset" and any(given) and not any(map(self._has_size_of_it, arguments)):
            return name
        if _COPIES.fullmatch(name) and any(given):
            return "" if all(given[:2]) and any(map(self._has_size_of_it, arguments)) else name
        function = self.names.function_called(call)
        takes_the_type = function and any(
            self._has_it(self.names.struct_in(each)) for each in function.declared.parameters
        )
        is_blind = (
            is_release(call)
            or _BLIND_TO_ORDER.fullmatch(name)
            or (takes_the_type and self.names.is_whole_program and len(self.names.draft.units) > 1)
        )
        return f"the call of {name}" if any(given) and not is_blind else ""

    def _has_size_of_it(self, expression: Syntax) -> bool:
        return any(node.type == "sizeof_expression" and self._is_size_of_it(node) for node in expression.walk())

    @staticmethod
    def _uncast(node: Syntax) -> Syntax:
        while cast := cast_parts(node.bare()):
            node = cast[1]
        return node


def _names_each_member(values: Syntax, rank: int) -> bool:
    """Tells whether a list for an array of this rank, or for one struct, gives every value by its member's name."""
    if values.type != "initializer_list":
        return False
    if values.text in ("{ }", "{ 0 }"):
        return True
    if rank:
        return all(_names_each_member(item.get("value") or item, rank - 1) for item in values.parts)
    is_flat = all(
        item["value"].type != "initializer_list" or _names_each_member(item["value"], 0) for item in values.parts
    )
    return is_flat and all(item.type == "initializer_pair" for item in values.parts)
