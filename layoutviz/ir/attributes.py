"""Reads the attributes of functions and calls, which the IR model keeps as text."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module

# Maps each name to its value: `nounwind` to "", `memory(read)` to "read", and `"target-cpu"="x86-64"` to "x86-64".
Attributes = Mapping[str, str]

_ATTRIBUTE = re.compile(r'"([^"]*)"(?:="([^"]*)")?|(\w+)(?:\(((?:[^()]|\([^()]*\))*)\))?')
_AFTER_ATTRIBUTES = re.compile(r'"[^"]*"|(!|\b(?:section|partition|comdat|align|gc|prefix|prologue|personality)\b)')
_BRACKET_OR_COMMA = re.compile(r'"[^"]*"|[(\[{<>}\]),]')
_INTERPOSABLE_LINKAGES = frozenset(("weak", "linkonce", "extern_weak", "common"))


class CallText(NamedTuple):
    """The parts of a call's `syntax`."""

    head: str  # all before the callee: `tail`, the calling convention, the result's attributes and type
    arguments: tuple[str, ...]  # each with its type and attributes
    tail: str  # the attribute group, then any operand bundles and labels


@lru_cache(maxsize=4096)
def parse_attributes(text: str) -> Attributes:
    return {key or word: value or argument for key, value, word, argument in _ATTRIBUTE.findall(text)}


def function_attributes(module: Module, function: Function) -> Attributes:
    return parse_attributes(_with_groups_expanded(module, _split_suffix(function)[0]))


def call_site_attributes(module: Module, call: Instruction) -> Attributes:
    """Returns the function attributes that are written on the call itself, without those of its callee."""
    return parse_attributes(_with_groups_expanded(module, re.split(r"\[|\bto label", call_text(call).tail)[0]))


def call_attributes(module: Module, call: Instruction) -> Attributes:
    """Returns the function attributes that hold for a call: its own, and those of a callee that it names."""
    callee = module.functions.get(call.callee or "")
    return {**(function_attributes(module, callee) if callee else {}), **call_site_attributes(module, call)}


def _with_groups_expanded(module: Module, text: str) -> str:
    """Returns `text` with each group, such as `#0`, replaced by its attributes."""
    return re.sub(r"#\d+", lambda group: module.attribute_groups.get(group[0], ""), text)


def _split_suffix(function: Function) -> tuple[str, str]:
    """Splits what follows the parameters into the attributes, and the section, personality and so on after them."""
    ends = (match.start() for match in _AFTER_ATTRIBUTES.finditer(function.suffix) if match[1])
    end = next(ends, len(function.suffix))
    return function.suffix[:end], function.suffix[end:]


def replace_function_attribute(module: Module, function: Function, name: str, replacement: str) -> None:
    """Puts the text `replacement` in the place of the attribute `name`. Other functions keep their attributes."""
    attributes, rest = _split_suffix(function)
    attributes = _ATTRIBUTE.sub(
        lambda match: replacement if name in (match[1], match[3]) else match[0],
        _with_groups_expanded(module, attributes),
    )
    function.suffix = f"{attributes.strip()} {rest}".strip()


def call_text(call: Instruction) -> CallText:
    return _split_call(call.syntax or "")


@lru_cache(maxsize=4096)
def _split_call(syntax: str) -> CallText:
    head, _, rest = syntax.partition("{0}(")
    arguments = []
    start = depth = 0
    for match in _BRACKET_OR_COMMA.finditer(rest):
        token = match[0]
        if depth == 0 and token in (",", ")"):
            if argument := rest[start : match.start()].strip():
                arguments.append(argument)
            start = match.end()
            if token == ")":
                break
        elif token in ("(", "[", "{", "<"):
            depth += 1
        elif token in (")", "]", "}", ">"):
            depth -= 1
    return CallText(head, tuple(arguments), rest[start:])


def operand_bundles(call: Instruction) -> list[str]:
    """Returns the tags of a call's operand bundles, such as `deopt`."""
    return re.findall(r'"([^"]*)"\(', call_text(call).tail)


def may_be_replaced(module: Module, name: str) -> bool:
    """Tells whether the linker or the loader may bind `name` to other code than the module's body for it."""
    if name in module.aliases:
        pattern = re.compile(rf'@"?{re.escape(name)}"? = (.*?)\balias ')
        words = next((match[1] for line in module.other_lines if (match := pattern.match(line))), "").split()
    else:
        words = module.functions[name].prefix.split()
    if _INTERPOSABLE_LINKAGES.intersection(words):
        return True
    if {"dso_local", "internal", "private", "hidden", "protected"}.intersection(words):
        return False
    flags = re.findall(r"!\d+", module.metadata.get("!llvm.module.flags", ""))
    return any('!"SemanticInterposition", i32 1' in module.metadata.get(flag, "") for flag in flags)
