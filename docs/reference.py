"""Writes the reference pages from the docstrings. Run it with `python docs/reference.py`.

A field or a constant is described by the string below it, or else by the comment at the end of its line.
"""

from __future__ import annotations

import ast
import dataclasses
import importlib
import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

DOCS = Path(__file__).parent
COMMAND = "python docs/reference.py"


@dataclass(frozen=True)
class Page:
    """One page of the reference."""

    title: str
    introduction: str
    modules: tuple[str, ...]


PAGES = {
    "reference.md": Page(
        "Reference: plugins",
        "[Writing plugins](plugins.md) shows these names in use. Further pages have "
        "[the submodules](reference-transforms.md) and [the Python interface](reference-python.md).\n\n"
        "`Ints` and `Bools` are NumPy arrays of `int64` and of `bool`. "
        "Import `types` and `values` from `layoutviz.plugin`; signatures call the first `t`.",
        ("layoutviz.plugin", "layoutviz.plugin.types", "layoutviz.plugin.values", "layoutviz.testing"),
    ),
    "reference-transforms.md": Page(
        "Reference: layouts, loop nests, merging and GPUs",
        "[Layouts](layouts.md), [Loops](loops.md) and [Load merging](load-merging.md#for-plugins) show these in use.",
        ("layoutviz.plugin.layouts", "layoutviz.plugin.nests", "layoutviz.plugin.merging", "layoutviz.plugin.gpu"),
    ),
    "reference-python.md": Page(
        "Reference: the Python interface", "[Python](python.md) shows these names in use.", ("layoutviz",)
    ),
}
# Classes that users never import, but are handed. Each is listed after the public module that leads to it.
HANDED_OUT = {
    "layoutviz": (
        "study.reports.report.Report",
        "study.reports.report.StageReport",
        "study.reports.report.LevelReport",
        "study.causes.finding.Finding",
        "pipeline.context.Remark",
        "study.advice.Advice",
        "study.advice.suggestions.Suggestion",
        "study.sweep.Sweep",
        "study.sweep.SweepRow",
        "study.native.verify.Verification",
        "study.native.measure.Measurement",
        "study.views.sets.set_occupancy.SetOccupancy",
        "study.views.merge_groups.MergeGroups",
        "study.api.Simulation",
    ),
    "layoutviz.plugin": (
        "pipeline.passes.Plugin",
        "analysis.counted_loops.ExitTest",
        "analysis.evolution.Recurrence",
        "ir.datalayout.DataLayout",
        "pipeline.sharing.Sharing",
        "pipeline.sharing.Handover",
        "pipeline.sharing.Sharer",
    ),
}
# Members that are only for layoutviz's own use.
LEFT_OUT = {"in_copy", "twins_in", "__post_init__", "stated_at", "policy_code", "set_index_code"}
LEFT_OUT |= {"InputError.instruction", "InputError.record"}
LEFT_OUT |= {f"{name}.__init__" for name in ("Context", "Index", "Nest", "Plan", "Study")}  # users are handed those
_LONGEST_VALUE = 80  # characters


@dataclass(frozen=True)
class Entry:
    """One name in the reference."""

    name: str
    signature: str  # as Python would write it
    text: str
    is_field: bool = False
    members: tuple[Entry, ...] = ()


# Reading the source


@cache
def _source(module: str) -> tuple[ast.Module, list[str]]:
    text = inspect.getsource(sys.modules[module])
    return ast.parse(text), text.splitlines()


def _definition(module: str, name: str) -> tuple[str, list[ast.stmt], int]:
    """Follows imports to where a name is defined. Returns that module, its statements, and the name's place in them."""
    body = _source(module)[0].body
    for place, statement in enumerate(body):
        if name in _names_defined_by(statement):
            return module, body, place
    for statement in ast.walk(_source(module)[0]):
        if isinstance(statement, ast.ImportFrom) and name in [alias.name for alias in statement.names]:
            return _definition(importlib.import_module(str(statement.module)).__name__, name)
    raise LookupError(f"{module} does not define {name}")


def _names_defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return [statement.name]
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return []
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
    names = []
    for part in target.elts if isinstance(target, ast.Tuple) else [target]:
        if isinstance(part, ast.Name):
            names.append(part.id)
        elif isinstance(part, ast.Attribute) and ast.unparse(part.value) == "self":
            names.append(part.attr)
    return names


def _function(node: ast.FunctionDef, owner: str = "") -> Entry:
    decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
    result = ast.unparse(node.returns) if node.returns else ""
    text = ast.get_docstring(node) or ""
    if {"property", "cached_property"}.intersection(decorators):
        return Entry(node.name, f"{node.name}: {result}", text)
    parameters = re.sub(r"^(self(: [^,]*)?|cls)(, |$)", "", ast.unparse(node.args))
    signature = f"{node.name}({re.sub(r'(?<=[^ ])=', ' = ', parameters)})"
    if {"classmethod", "staticmethod"}.intersection(decorators):
        signature = f"{owner}.{signature}"
    if "abstractmethod" in decorators:
        text += "\n\nA subclass must define it."
    return Entry(node.name, signature if result == "None" else f"{signature} -> {result}", text)


def _variable(name: str, module: str, body: list[ast.stmt], place: int) -> Entry:
    statement = body[place]
    assert isinstance(statement, ast.Assign | ast.AnnAssign)
    signature = f"{name}: {ast.unparse(statement.annotation)}" if isinstance(statement, ast.AnnAssign) else name
    is_plain = len(_names_defined_by(statement)) == 1 and not ast.unparse(statement).startswith("self.")
    if is_plain and (value := _default(statement.value)) and len(value) <= _LONGEST_VALUE:
        signature += f" = {value}"
    match body[place + 1 : place + 2]:
        case [ast.Expr(ast.Constant(str(docstring)))]:
            return Entry(name, signature, inspect.cleandoc(docstring), is_field=True)
    lines = _source(module)[1][statement.lineno - 1 : statement.end_lineno]
    comments = [line.partition("  # ")[2] for line in lines if "  # " in line]
    return Entry(name, signature, " ".join(comments), is_field=True)


def _default(value: ast.expr | None) -> str:
    """Returns a value as text, or for a dataclass's `field(…)` its default."""
    if isinstance(value, ast.Call) and ast.unparse(value.func) in ("field", "dataclasses.field"):
        keywords = {keyword.arg: ast.unparse(keyword.value) for keyword in value.keywords}
        return f"{keywords['default_factory']}()" if "default_factory" in keywords else keywords.get("default", "")
    return ast.unparse(value) if value else ""


def _members(module: str, node: ast.ClassDef) -> Iterator[Entry]:
    """Yields the methods and the fields in the body of a class, with those that its `__init__` sets."""
    body = node.body
    for place, statement in enumerate(body):
        if isinstance(statement, ast.FunctionDef):
            yield _function(statement, node.name)
            if statement.name == "__init__":
                yield from _attributes_set_in(module, statement.body)
        else:
            for name in _names_defined_by(statement):
                yield _variable(name, module, body, place)


def _attributes_set_in(module: str, body: list[ast.stmt]) -> Iterator[Entry]:
    for place, statement in enumerate(body):
        if ast.unparse(statement).startswith(("self.", "(self.")):
            for name in _names_defined_by(statement):
                yield _variable(name, module, body, place)


def _class(module: str, node: ast.ClassDef) -> Entry:
    by_name: dict[str, Entry] = {}
    for member in _members(module, node):
        by_name.setdefault(member.name, member)  # a property comes before its setter
    bases = [ast.unparse(base) for base in node.bases if not re.match(r"ABC|Generic|_", ast.unparse(base))]
    signature = f"class {node.name}({', '.join(bases)})" if bases else f"class {node.name}"
    members = []
    for name, member in by_name.items():
        if name in LEFT_OUT or f"{node.name}.{name}" in LEFT_OUT:
            continue
        is_operator = name.startswith("__") and bool(member.text) and not member.is_field
        if name == "__init__":
            members.append(Entry(name, member.signature.replace(name, node.name), member.text, is_field=True))
        elif is_operator or not name.startswith("_"):
            members.append(member)
    return Entry(node.name, signature, ast.get_docstring(node) or "", members=tuple(members))


def _entry(module: str, name: str) -> Entry:
    module, body, place = _definition(module, name)
    node = body[place]
    if isinstance(node, ast.ClassDef):
        return _class(module, node)
    if isinstance(node, ast.FunctionDef):
        return _function(node)
    return dataclasses.replace(_variable(name, module, body, place), is_field=False)


def _module(name: str) -> ModuleType:
    """Returns a public module. `types` and `values` are members of `layoutviz.plugin`, and cannot be imported."""
    parent, _, last = name.rpartition(".")
    member = getattr(importlib.import_module(parent), last, None) if parent else None
    return member or importlib.import_module(name)


@cache
def entries_of(public_name: str) -> list[Entry]:
    """Returns the names that a public module exports, and then the classes that it hands out."""
    module = _module(public_name)
    defined = [name for statement in _source(module.__name__)[0].body for name in _names_defined_by(statement)]
    names = getattr(module, "__all__", [name for name in defined if not name.startswith("_")])
    names = [name for name in names if not inspect.ismodule(getattr(module, name))]
    entries = [_entry(module.__name__, name) for name in sorted(names, key=str.lower)]
    for path in HANDED_OUT.get(public_name, ()):
        home, _, name = f"layoutviz.{path}".rpartition(".")
        entry = _entry(importlib.import_module(home).__name__, name)
        entries.append(dataclasses.replace(entry, text=f"{entry.text}\n\nIt cannot be imported from `{public_name}`."))
    return entries


def undocumented() -> list[str]:
    """Returns the public names, methods and properties that have no docstring."""
    missing = []
    for page in PAGES.values():
        for module in page.modules:
            for entry in entries_of(module):
                if not entry.text.partition("\n")[0]:
                    missing.append(f"{module}.{entry.name}")
                bare = [member for member in entry.members if not member.text.partition("\n")[0]]
                missing += [f"{module}.{entry.name}.{member.name}" for member in bare if not member.is_field]
    return missing


# Writing the pages


def _member_text(member: Entry) -> str:
    text = " ".join(member.text.split())
    return f"- `{member.signature}`: {text}" if text else f"- `{member.signature}`"


def _entry_text(entry: Entry) -> str:
    parts = [f"### {entry.name}", f"`{entry.signature}`", entry.text, "\n".join(map(_member_text, entry.members))]
    return "\n\n".join(filter(None, parts))


def page_text(page: Page) -> str:
    """Returns a page as Markdown."""
    parts = [f"# {page.title}", f"{page.introduction} `{COMMAND}` makes this page from the docstrings."]
    for module in page.modules:
        entries = entries_of(module)
        parts += [f"## {module}", ", ".join(f"[{entry.name}](#{entry.name.lower()})" for entry in entries)]
        parts += map(_entry_text, entries)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    for file_name, page in PAGES.items():
        (DOCS / file_name).write_text(page_text(page), "utf-8")
    for name in undocumented():
        print(f"{name} has no docstring")
