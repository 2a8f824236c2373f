"""Cuts a module's text down to what some of its symbols reach.

Passes take an object to be private if they see no other use of it. So the new module lists the symbols that the code
which was cut away uses; `Module.used_by_left_out_code` reads that list.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from layoutviz.ir.names import LEFT_OUT_METADATA, escape, unquote
from layoutviz.ir.outline import MENTION, Outline

_REFERENCE = re.compile(r'"[^"\n]*"|(!\d+)')
_OTHER_LINE = re.compile(r"\n((?:source_filename|target |module asm|attributes |[%$]).*)")
# Through these lists, a compile unit would hold on to the debug info of all its globals and `using` declarations.
_UNIT_LISTS = re.compile(r", (?:globals|imports|macros): !\d+")


def cut_down(text: str, roots: Sequence[str]) -> str:
    """Returns valid IR with only what `roots` reach. Each symbol that remains has the text that it had."""
    outline = Outline(text)
    metadata = {key: _without_unit_lists(node) for key, node in outline.metadata.items()}
    named = {key: node for key, node in metadata.items() if not key[1].isdigit()}
    units = _references(named.pop("!llvm.dbg.cu", ""))
    named.pop(LEFT_OUT_METADATA, None)

    names = outline.reached_from(roots)
    kept = [symbol.text for name, symbol in outline.symbols.items() if name in names]
    nodes = _reached_nodes(metadata, [*kept, *named.values()])
    lines = [*_OTHER_LINE.findall(outline.text), *kept]
    lines += [f"{key} = {node}" for key, node in named.items()]
    lines += [f"{key} = {_without_lost_symbols(metadata[key], names)}" for key in nodes]
    if remaining_units := [key for key in units if key in nodes]:
        lines.append(f"!llvm.dbg.cu = !{{{', '.join(remaining_units)}}}")

    left_out = [symbol for name, symbol in outline.symbols.items() if name not in names]
    shared = names.intersection(name for symbol in left_out for name in symbol.mentions)
    listed = ", ".join(f'!"{escape(name.encode(errors="surrogateescape"))}"' for name in sorted(shared))
    earlier_lists = _references(metadata.get(LEFT_OUT_METADATA, ""))
    lines += [f"{key} = {metadata[key]}" for key in earlier_lists if key not in nodes]
    unused_key = f"!{len(metadata)}"
    lines.append(f"{LEFT_OUT_METADATA} = !{{{', '.join([*earlier_lists, unused_key])}}}")
    lines.append(f"{unused_key} = !{{{listed}}}")
    return "\n".join(lines)


def _without_unit_lists(node: str) -> str:
    return _UNIT_LISTS.sub("", node) if node.startswith("distinct !DICompileUnit(") else node


def _references(text: str) -> list[str]:
    return [key for key in _REFERENCE.findall(text) if key]


def _reached_nodes(metadata: Mapping[str, str], texts: Iterable[str]) -> dict[str, None]:
    """Returns the keys of the nodes that `texts` refer to, and that those do in turn, as an ordered set."""
    reached: dict[str, None] = {}
    pending = [key for text in texts for key in _references(text)]
    while pending:
        key = pending.pop()
        if key not in reached and key in metadata:
            reached[key] = None
            pending += _references(metadata[key])
    return reached


def _without_lost_symbols(node: str, remaining: set[str]) -> str:
    """Puts null where a node, such as a template's argument, has the address of a symbol that is cut away."""

    def replacement(match: re.Match[str]) -> str:
        return "null" if match[1] and unquote(match[1]) not in remaining else match[0]

    return MENTION.sub(replacement, node) if "@" in node else node
