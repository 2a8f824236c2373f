"""Splits an array of structs into an array for each group of fields: `p[i].x` becomes `p_x[i]` or `p_hot[i].x`.

Each declaration, parameter, argument, allocation and `free` of the array is repeated for each group.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from layoutviz.pipeline.edits import Regroup
from layoutviz.study.patches.c_code.allocations import factors
from layoutviz.study.patches.c_code.declarations import (
    Declared,
    arguments_of,
    callee_of,
    cast_parts,
    has_effects,
    read,
    unqualified,
)
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow, Reach
from layoutviz.study.patches.c_code.names import Symbol, is_same
from layoutviz.study.patches.layouts import rows
from layoutviz.study.patches.layouts.field_order import member_text, members_of, reorder_fields, runs, top_level
from layoutviz.study.patches.layouts.subject import Subject, indentation_step, start_with_comments
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import Span


@dataclass(frozen=True)
class _Group:
    """Some members that stay together."""

    suffix: str  # of the new arrays' names
    members: tuple[Declared, ...]
    type: str  # of the new arrays' elements
    is_bare: bool  # its one member is the element, with no struct around it


def write_regroupings(subject: Subject, edits: Sequence[Regroup]) -> None:
    done: set[Symbol | Syntax] = set()
    for edit in edits:
        seed = subject.variable(edit.object)
        struct = subject.names.struct_in(seed.declared)
        if struct is None or struct.type == "union_specifier":
            raise NoPatch(f"the struct that {seed.name} is made of is not defined in these files")
        if len(edit.groups) == 1 and struct not in done:
            reorder_fields(subject, struct, edit.groups[0][1])
            done.add(struct)
        elif len(edit.groups) > 1 and seed not in done:
            done.update(_Split(subject, seed, struct, edit).write())


class _Split:
    """The split of one array, and of those that share code with it."""

    def __init__(self, subject: Subject, seed: Symbol, struct: Syntax, edit: Regroup) -> None:
        self.subject, self.names, self.struct, self.site = subject, subject.names, struct, subject.rewriter.site
        self.flow = Flow(self.names, seed, follows_back=lambda flow, symbol: True, lists_loops=True)
        rows.take_in_copies(self.flow)
        self.members = members_of(struct)
        self.groups = list(self._groups(edit))
        self.repeated: list[Syntax] = []
        self.aliases: set[Symbol] = set()  # locals that stand for one struct
        self.aliased: set[Syntax] = set()  # the uses of the array that they are initialised from

    def _groups(self, edit: Regroup) -> Iterator[_Group]:
        left = dict(self.members)
        for number, (name, fields) in enumerate(edit.groups, 1):
            wanted = top_level(fields) if number < len(edit.groups) else [*top_level(fields), *left]
            members = tuple(left.pop(field) for field in wanted if field in left)
            if (
                len(members) == 1
                and not members[0].layers
                and not members[0].value
                and not members[0].attributes.strip()
            ):
                statement = members[0].statement
                type_ = self.site(statement.children[0], statement["type"]).text
                yield _Group(members[0].where.text, members, type_, is_bare=True)
            elif members:
                suffix = members[0].where.text if len(members) == 1 else name
                tag = self.subject.unused_name(f"{self.flow.seed.name}_{suffix}_fields")
                yield _Group(suffix, members, tag if self.struct.code.is_cxx else f"struct {tag}", is_bare=False)

    def write(self) -> set[Symbol]:
        flow, subject = self.flow, self.subject
        exported = (f"other files may use {each.name} as it is" for each in subject.exported(flow))
        subject.refuse(flow.strangers, flow.escapes, flow.other_types, exported, self._obstacles())
        subject.refuse(subject.unseen_uses(flow, allows_elements=False))
        subject.see_to_callers(flow.holders)
        subject.rewriter.finish()
        for reach in sorted(flow.elements, key=lambda reach: reach.node.last - reach.node.first):
            self._move_access(reach)
        for reach in flow.loops:
            self._split_loop(reach)
        self._define_structs()
        self._repeat_uses()
        self._rename_the_rest()
        return set(flow.holders)

    def _obstacles(self) -> Iterator[str]:
        flow = self.flow
        if any(part.type != "field_declaration" for part in self.struct["body"].parts) or len(self.struct.parts) > 2:
            yield f"the struct at {self.struct.place} has more than data members"
        values = [node for each in self.members.values() if each.value for node in each.value.walk()]
        if any(node.type == "identifier" for node in values) or self.struct.enclosing("template_declaration"):
            yield f"the struct at {self.struct.place} has template parameters, or initialisers that name something"
        for passing in flow.passings:
            if rows.block_size(flow, passing) is None:
                yield rows.handed_on(passing)
        sizes = [allocation.sizes for allocation in flow.allocations if allocation.counts_bytes]
        for product in (*sizes, *([size] for each in flow.passings if (size := rows.block_size(flow, each)))):
            if sum(map(self._is_size_of_it, factors(*product))) != 1:
                yield f"the size at {product[0].place} does not count whole structs"
        for symbol in flow.holders:
            value = symbol.declared.value
            if symbol.declared.is_function or symbol.kind == "member":
                yield f"the array is returned by or kept in {symbol.name}, which cannot be several"
            if self.names.full_type(symbol.declared).typedefs:
                yield f"{symbol.name} is declared through a typedef of an array or a pointer"
            if (
                flow.is_storage(symbol)
                and value
                and value.text not in ("{ }", "{ 0 }")
                and value.type != "argument_list"
            ):
                yield f"the initialiser of {symbol.name} at {value.place} would have to be split too"
        for allocation in flow.allocations:
            listed = allocation.node if allocation.node.type == "argument_list" else allocation.node["arguments"]
            if allocation.allocator == "vector" and len(listed.parts) > 1:
                yield f"a whole struct is copied at {allocation.node.place}"

    def _is_size_of_it(self, node: Syntax) -> bool:
        is_of_type = node.type == "sizeof_expression" and any(map(self._names_the_struct, node.walk()))
        return is_of_type or any(reach.node.parent is node for reach in self.flow.sizes)

    def _names_the_struct(self, node: Syntax) -> bool:
        if node.role == "type" and node.parent and node.type != "type_descriptor":
            is_container = unqualified(node).type == "template_type"
            return not is_container and is_same(self.names.struct_in(read(node.parent, None)), self.struct)
        if node.type != "identifier" or not (node.parent and node.parent.parent):
            return False
        symbol = self.names.symbol_of(node)  # the parser takes `sizeof(particle)` for that of a variable
        struct = self.names.struct_in(symbol.declared) if symbol and symbol.is_typedef else None
        return node.parent.parent.type == "sizeof_expression" and is_same(
            struct if symbol else self.names.struct_named(node), self.struct
        )

    def _name(self, holder: Symbol, group: _Group) -> str:
        return self.subject.unused_name(f"{holder.name}_{group.suffix}")

    # Accesses

    def _move_access(self, reach: Reach) -> None:
        parent = reach.node.parent
        if parent and parent.type == "init_declarator" and parent.parent and not has_effects(reach.node):
            self._split_alias(read(parent.parent, parent), reach)
            return
        group = self._group_used(reach.node, reach.holder)
        self._replace(reach.name, self._name(reach.holder, group))
        self._drop_member(reach.node, group)

    def _group_used(self, struct: Syntax, holder: Symbol) -> _Group:
        """Returns the group of the member that is taken of an expression."""
        access = struct.parent
        if access is None or access.type != "field_expression" or access["field"].text not in self.members:
            raise NoPatch(f"a whole struct of {holder.name} is used at {struct.place}")
        around = access.dressed().parent
        if around and around.operator == "&" and around.type == "pointer_expression":
            call = around.enclosing("call_expression")
            if not (call and around in arguments_of(call) and rows.OF_ONE_ELEMENT.fullmatch(callee_of(call))):
                raise NoPatch(f"the address of a member is taken at {access.place}, and may lead to the next ones")
        return next(group for group in self.groups if self.members[access["field"].text] in group.members)

    def _drop_member(self, struct: Syntax, group: _Group) -> None:
        assert struct.parent
        if group.is_bare:
            text = self.site(struct).text
            self._replace(struct.parent, f"{text}[0]" if struct.parent.operator == "->" else text)

    def _alias_uses(self, declared: Declared) -> tuple[Symbol, dict[Syntax, _Group]]:
        """For a local reference to one struct, or a copy of one, returns each use with the group that it needs."""
        alias = self.names.symbol_of(declared.where)
        if alias is None or alias.kind != "local" or len(declared.statement.all("declarator")) > 1:
            raise NoPatch(f"a whole struct of {self.flow.seed.name} is used at {declared.where.place}")
        self.aliases.add(alias)
        return alias, {use: self._group_used(use, self.flow.seed) for use in self.names.uses(alias)}

    def _split_alias(self, declared: Declared, reach: Reach) -> None:
        """Turns `body &b = all[i];` into a declaration for each group that is used through it."""
        alias, uses = self._alias_uses(declared)
        for use, group in uses.items():
            self._replace(use, self._name(alias, group))
            self._drop_member(use, group)
        self.aliased.add(reach.name)
        if declared.statement.role == "initializer":
            raise NoPatch(f"the declaration at {declared.where.place} cannot become several")
        used = [group for group in self.groups if group in uses.values()] or self.groups[:1]
        self._replace_by_statements(declared.statement, [self._copy(declared.statement, group) for group in used])

    def _split_loop(self, reach: Reach) -> None:
        """`for (auto &b : all)` goes over one group's array if that is enough, and else over an index."""
        loop = reach.node.parent
        assert loop
        declared = read(loop, loop.get("declarator"))
        alias, uses = self._alias_uses(declared)
        groups, header = list(dict.fromkeys(uses.values())) or self.groups[:1], (loop.children[2], reach.node)
        if len(groups) == 1:
            self.aliases.remove(alias)
            for use in uses:
                self._drop_member(use, groups[0])
            text = self._copy(header[0], groups[0], header[1])
        else:
            if not declared.layers or reach.node is not reach.name:
                raise NoPatch(f"the loop at {loop.place} copies each struct of {reach.holder.name}")
            index, first = self.subject.unused_name(f"{alias.name}_index"), self._name(reach.holder, groups[0])
            for use, group in uses.items():
                self._replace(use, f"{self._name(reach.holder, group)}[{index}]")
                self._drop_member(use, group)
            is_plain = self.flow.holders[reach.holder][0].node.type == "array_declarator"
            length = f"sizeof {first} / sizeof {first}[0]" if is_plain else f"{first}.size()"
            text = f"decltype(sizeof 0) {index} = 0; {index} < {length}; ++{index}"
            text = text if is_plain else text.replace("decltype(sizeof 0)", "std::size_t")
        file, span = self.site(*header)
        file.replace(span, text)

    def _replace(self, node: Syntax, text: str) -> None:
        file, span = self.site(node)
        file.replace(span, text)

    # All else is repeated for each group

    def _copy(self, first: Syntax, group: _Group, last: Syntax | None = None) -> str:
        """Returns the text from `first` to `last`, for one group's array."""
        assert first.parent
        file, span = self.site(first, last)
        accessed = {reach.name for reach in self.flow.elements} - self.aliased
        new: dict[Span, str] = {}
        for node in first.parent.walk():
            if first.first <= node.first and node.last <= (last or first).last:
                symbol = self.names.symbol_of(node) if node.type == "identifier" else None
                if self._names_the_struct(node):
                    new[self.site(node).span] = group.type
                elif (
                    symbol
                    and (symbol in self.flow.holders or (node is symbol.declared.name and symbol in self.aliases))
                    and node not in accessed
                ):
                    new[self.site(node).span] = self._name(symbol, group)
        text, reached = "", span.start_byte
        for place, replacement in sorted(new.items()):
            if place.start_byte >= reached:
                text += file.text(Span(reached, place.start_byte)) + replacement
                reached = place.end_byte
        return text + file.text(Span(reached, span.end_byte))

    def _repeat_uses(self) -> None:
        flow = self.flow
        for reach in flow.tests:
            self._repeat_test(reach)
        parameters = [each for each in flow.holders if each.kind == "parameter"]
        for parameter in parameters:
            function = self.names.function_around(parameter.declared.statement)
            assert function and parameter.declared.statement.parent
            position = parameter.declared.statement.parent.parts.index(parameter.declared.statement)
            for call in self.names.calls_of(function) or []:
                self._repeat_in_list(arguments_of(call)[position])
            for declared in flow.declarations(parameter):
                self._repeat_in_list(declared.statement, declared.name)
        statements = [
            *(node for node, _ in flow.assignments),
            *(each.call for each in (*flow.releases, *flow.passings)),
            *(reach.node for reach in flow.steps),
            *(each.node for each in flow.allocations if each.allocator == "vector" and each.node.get("function")),
        ]
        for node in dict.fromkeys(statements):
            self._repeat_statement(node)
        declarations = [each for symbol in flow.holders if symbol not in parameters for each in symbol.declarations]
        for statement in dict.fromkeys(each.statement for each in declarations):
            self._redeclare(statement, {each.declarator: each for each in declarations if each.declarator})

    def _check_repeatable(self, node: Syntax) -> None:
        """Allocating, and asking a container for its size or its data, are the only effects that may be repeated."""
        allocations = [each.node for each in self.flow.allocations]
        for inner in node.walk():
            is_call = inner.type == "call_expression" and not cast_parts(inner)
            is_harmless = inner is node or inner in allocations or (is_call and callee_of(inner) in ("size", "data"))
            if (is_call or inner.type in ("assignment_expression", "update_expression")) and not is_harmless:
                raise NoPatch(f"the code at {node.place} has side effects, so it cannot be repeated for each array")
        self.repeated.append(node)

    def _repeat_test(self, reach: Reach) -> None:
        test = reach.node.parent
        assert test
        if test.operator in ("==", "!="):
            other = test["right" if reach.node.role == "left" else "left"]
            if self.flow.root_of(other):
                raise NoPatch(f"two addresses in {reach.holder.name} are compared at {test.place}")
        elif test.operator != "!":
            test = reach.node
        if has_effects(test):
            raise NoPatch(f"the test at {test.place} has side effects, so it cannot be repeated for each array")
        self.repeated.append(test)
        joint = " || " if test.operator in ("!", "==") else " && "
        text = joint.join(self._copy(test, group) for group in self.groups)
        is_alone = test.parent and (test.parent.role == "condition" or test.parent.operator == joint.strip())
        self._replace(test, text if is_alone else f"({text})")

    def _repeat_in_list(self, node: Syntax, name: Syntax | None = None) -> None:
        if has_effects(node) and not node.text.endswith("data ( )"):
            raise NoPatch(f"the argument at {node.place} has side effects, so it cannot be repeated for each array")
        self.repeated.append(node)
        texts = [self._copy(node, group) for group in self.groups]
        if name and self.names.symbol_of(name) not in self.flow.holders:  # a prototype has a name of its own
            texts = [
                f"{group.suffix}".join(_around_name(text, name.text))
                for text, group in zip(texts, self.groups, strict=True)
            ]
        self._replace(node, ", ".join(texts))

    def _repeat_statement(self, node: Syntax) -> None:
        self._check_repeatable(node)
        statement, copies = node.parent, [self._copy(node, group) for group in self.groups]
        assert statement
        if node.role == "update" or statement.role == "update":
            self._replace(node, ", ".join(copies))
        elif statement.type != "expression_statement":
            raise NoPatch(f"the code at {node.place} is no statement of its own, so it cannot be repeated")
        else:
            self._replace_by_statements(statement, [f"{copy};" for copy in copies])

    def _replace_by_statements(self, statement: Syntax, texts: Sequence[str]) -> None:
        file, span = self.site(statement)
        is_first = not file.data[file.line_start(span.start_byte) : span.start_byte].strip()
        if statement.role in ("consequence", "body") or (statement.parent and statement.parent.type == "else_clause"):
            file.replace(span, f"{{ {' '.join(texts)} }}")
        else:
            file.replace(span, (f"\n{file.indentation(span)}" if is_first else " ").join(texts))

    def _redeclare(self, statement: Syntax, split: Mapping[Syntax, Declared]) -> None:
        declarators = statement.all("declarator")
        if statement.role == "initializer" or statement.type != "declaration":
            raise NoPatch(f"the declaration at {statement.place} cannot become several")
        specifiers = statement.children[0], statement.children[statement.children.index(declarators[0]) - 1]
        if any(token.attributes for token in statement.code.tokens[statement.first : statement.first + 1]):
            raise NoPatch(f"the declaration at {statement.place} has attributes, which would have to be repeated")
        file = self.site(statement).file
        defines_struct = statement["type"] is self.struct
        texts = []
        for number, declarator in enumerate(declarators):
            following = statement.children[statement.children.index(declarator) + 1]
            ending = file.text(Span(self.site(declarator).span.end_byte, self.site(following).span.start_byte))
            if declarator in split:
                self._check_repeatable(declarator)
                starts = (self._copy(specifiers[0], group, specifiers[1]) for group in self.groups)
                copies = (self._copy(declarator, group) for group in self.groups)
                texts += [f"{start} {copy}{ending};" for start, copy in zip(starts, copies, strict=True)]
            elif defines_struct and number:
                raise NoPatch(f"the declaration at {statement.place} defines the struct for other variables too")
            else:
                texts.append(f"{self.site(*specifiers).text} {self.site(declarator).text}{ending};")
        if defines_struct and self.struct.get("name") and declarators[0] in split:
            texts.insert(0, f"{self.site(self.struct).text};")
        self.repeated.append(statement)
        self._replace_by_statements(statement, texts)

    def _rename_the_rest(self) -> None:
        """Any one of the arrays can say how many elements there are."""
        for reach in (*self.flow.lengths, *self.flow.sizes):
            if not any(node.holds(reach.node) for node in self.repeated):
                ratio = reach.node.parent.dressed().parent if reach.node.parent else None
                sides = [each for each in self.flow.sizes if ratio and ratio.operator == "/" and ratio.holds(each.node)]
                if reach in self.flow.sizes and len(sides) != 2:
                    raise NoPatch(f"the sizeof at {reach.node.place} would change")
                self._replace(reach.name, self._name(reach.holder, self.groups[0]))
        for allocation in self.flow.allocations:
            if not any(node.holds(allocation.node) for node in self.repeated):
                raise NoPatch(f"the allocation at {allocation.node.place} cannot be repeated for each array")

    def _define_structs(self) -> None:
        """Puts the new structs before the old one, which stays for any other code that uses it."""
        statement = self.struct.parent if self.struct.parent and self.struct.role == "type" else self.struct
        file, span = self.site(statement)
        outer, inner = file.indentation(span), file.indentation(span) + indentation_step(file)
        definitions = ""
        for group in self.groups:
            if not group.is_bare:
                lines = "".join(f"{inner}{member_text(self.subject, run)}\n" for run in runs(group.members))
                definitions += f"struct {group.type.removeprefix('struct ')} {{\n{lines}{outer}}};\n{outer}"
        if definitions:
            is_on_top = statement.parent is statement.code.root
            file.insert(start_with_comments(file, span.start_byte) if is_on_top else span.start_byte, definitions)


def _around_name(text: str, name: str) -> tuple[str, str]:
    before, _, after = text.rpartition(name)
    return f"{before}{name}_", after
