"""Lists all that users may rely on. Run this file to record additions in surface.json."""

import argparse
import ast
import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import sys
import typing
from pathlib import Path

import layoutviz
from layoutviz.cli import arguments
from layoutviz.cli.main import main
from layoutviz.plugin.discovery import Registry

RECORD = Path(__file__).with_name("surface.json")
MODULES = "layoutviz", "layoutviz.plugin", "layoutviz.plugin.layouts", "layoutviz.plugin.nests", "layoutviz.testing"
HANDED_OUT = {"Study", "Context", "Nest", "Plan", "Result"}  # users never make these themselves
SMALL = "example:transpose --arg N=16 --cache 256:1:32"
JSON_COMMANDS = {
    "report": f"report {SMALL} --pass padding --pass tile:size=4 --pass lsr",
    "report on a GPU": "report lesson:banks",
    "advise": f"advise {SMALL}",
    "sweep": f"sweep {SMALL} --vary N=8,9 --misses-only",
    "verify": f"verify {SMALL} --pass padding",
    "measure": f"measure {SMALL} --pass padding",
}
NOT_FOLLOWED = {"arguments", "victims", "misses", "conflict", "values", "vary", "after"}  # users' names, or repeats


def _parameters(function):
    """In order. A keyword-only one starts with a dot, and one that may be left out has its default."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    marks = {"KEYWORD_ONLY": ".", "VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}
    return [marks.get(own.kind.name, "") + own.name + _default(own.default) for own in found if own.name != "self"]


def _default(value):
    if value is inspect.Parameter.empty:
        return ""
    return f"={value!r}" if isinstance(value, int | float | str | None) else "=…"


def _members(owner):
    own_classes = [each for each in owner.__mro__ if each.__module__.startswith("layoutviz")]
    names = {name for each in own_classes for name in (*vars(each), *inspect.get_annotations(each))}
    for node in (own for each in own_classes for own in ast.walk(ast.parse(inspect.getsource(each)))):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                names.add(name)
    return sorted(name for name in names if not name.startswith("_"))


def _names_in(module):
    if hasattr(module, "__all__"):
        return module.__all__
    public = {name: own for name, own in vars(module).items() if not name.startswith("_")}
    return [name for name, own in public.items() if getattr(own, "__module__", "") == module.__name__]


def _python(name, thing):
    if inspect.ismodule(thing):
        yield name, sorted(_names_in(thing))
        for member in _names_in(thing):
            yield from _python(f"{name}.{member}", getattr(thing, member))
    elif inspect.isclass(thing):
        yield name, _members(thing)
        if thing.__name__ not in HANDED_OUT:
            yield f"{name}()", _parameters(thing)
        for member in _members(thing):
            if callable(method := getattr(thing, member, None)):
                yield f"{name}.{member}()", _parameters(method)
    elif inspect.isroutine(thing):
        yield f"{name}()", _parameters(thing)


def _results():
    for name in _members(layoutviz.Study):
        method = getattr(layoutviz.Study, name)
        kind = typing.get_type_hints(method)["return"] if inspect.isfunction(method) else None
        if dataclasses.is_dataclass(kind):
            yield f"what Study.{name} returns", _members(kind)


def _flags():
    for command in ("window", *arguments.COMMANDS):
        actions = [own for own in arguments.parser_for(command)._actions if not isinstance(own, argparse._HelpAction)]
        flags = [flag for own in actions for flag in own.option_strings]
        choices = [f"{own.option_strings[0]}={choice}" for own in actions for choice in own.choices or ()]
        yield f"command {command}", sorted(flags + choices)


def _bundled():
    for plugin in Registry().describe():
        if plugin.kind == "pass" and not plugin.files:
            choices = [f"{own.name}={choice}" for own in plugin.options for choice in own.choices]
            yield f"pass {plugin.name}", sorted([own.name for own in plugin.options] + choices)
    for command in ("targets", "examples"):
        yield command, sorted(line.split()[0] for line in _printed(command).splitlines() if line[:1].strip())


def _printed(command):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(command.split()) == 0
    return output.getvalue()


def _keys(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield path + key
            yield from () if key in NOT_FOLLOWED else _keys(inner, f"{path}{key}.")
    elif isinstance(value, list):
        for inner in value:
            yield from _keys(inner, path)


def current():
    python = [pair for name in MODULES for pair in _python(name, importlib.import_module(name))]
    keys = [(f"JSON of {name}", sorted(set(_keys(json.loads(_printed(f"{command} --json")))))) for name, command in JSON_COMMANDS.items()]  # fmt: skip
    return {name: " ".join(words) for name, words in (*python, *_results(), *_flags(), *_bundled(), *keys)}


def breaks(recorded, now):
    """What would fail that used to work."""
    for name, text in recorded.items():
        old, new = text.split(), now.get(name, "").split()
        if name not in now:
            yield f"{name} is gone"
        elif lost := [word for word in old if word not in new]:
            yield f"{name} lost {', '.join(lost)}"
        elif name.endswith("()"):
            positional = [word for word in old if word[0] not in ".*"]
            if new[: len(positional)] != positional or any(
                word not in old and not {"=", "*"} & set(word) for word in new
            ):
                yield f"{name} moved a parameter, or needs a new one"


if __name__ == "__main__":
    now = current()
    if broken := list(breaks(json.loads(RECORD.read_text(encoding="utf-8")), now)):
        sys.exit("\n".join(broken))
    RECORD.write_text(json.dumps(now, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")
