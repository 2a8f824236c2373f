"""Finds the name that receives a value, where that is neither an assignment's left side nor a callee's parameter."""

from __future__ import annotations

from layoutviz.study.patches.c_code.declarations import read
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.names import Names, Symbol
from layoutviz.study.patches.c_code.threads import thread_start


def parameter_of_thread(names: Names, argument: Syntax) -> Symbol | None:
    """Returns the parameter that gets an argument of `pthread_create`, or of a new `std::thread`."""
    start = thread_start(argument.parent)
    if start is None or argument not in start.arguments:
        return None
    function = names.symbol_of(start.function)
    definition = names.definition_of(function) if function and function.declared.is_function else None
    parameters = definition.parameters[start.arguments.index(argument) :] if definition else []
    return names.symbol_of(parameters[0].name) if parameters and parameters[0].name else None


def member_set_to(names: Names, value: Syntax) -> Symbol | None:
    """Returns the member that gets a value in a list such as `(struct job){first, .total = &totals[t]}`."""
    item = value.parent if value.parent and value.parent.type == "initializer_pair" else value
    values = item.parent
    if not (values and values.type == "initializer_list" and values.parent and values.parent.parent):
        return None
    owner = values.parent
    if owner.type == "init_declarator":
        declared = read(values.parent.parent, owner)
        struct = None if names.full_type(declared).layers else names.struct_in(declared)
    else:
        struct = names.struct_in(read(owner["type"], None)) if owner["type"].type == "type_descriptor" else None
    fields = [node for node in struct["body"].parts if node.type == "field_declaration"] if struct else []
    members = [read(field, declarator) for field in fields for declarator in field.all("declarator")]
    if item is not value:
        members = [each for each in members if item["designator"].text == f". {each.where.text}"]
    elif all(each.type != "initializer_pair" for each in values.parts) and len(values.parts) == len(members):
        members = members[values.parts.index(item) :]
    else:
        return None
    return names.symbol_of(members[0].name) if members and members[0].name else None
