"""Writes a new plugin package, for `layoutviz new-plugin`."""

from __future__ import annotations

import keyword
import re
import shutil
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from layoutviz import __version__
from layoutviz.errors import InputError, UsageError
from layoutviz.files import describe_os_error
from layoutviz.hosting.places import GROUPS, Kind, entries
from layoutviz.plugin.cache_levels import BUILT_IN

_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "$templates/README.md.in": "README.md",
    "$templates/plugin.py.in": "$module/__init__.py",
    "$templates/test_plugin.py.in": "tests/test_$module.py",
}


class Scaffold(NamedTuple):
    """A kind of plugin for which there are templates."""

    kind: Kind
    how_to_try: str  # arguments for layoutviz, to be followed at once by the plugin's name


SCAFFOLDS = {  # by the folder of their templates, which is also their name for `--kind`
    "pass": Scaffold("pass", "example:streams --pass "),
    "policy": Scaffold("policy", "example:transpose --cache 32K:8:64:"),
    "set-index": Scaffold("set index", "example:transpose --cache 32K:8:64:lru:"),
}


def write_plugin(folder: Path, templates: str) -> None:
    """Makes the folder and fills it from those templates. The plugin is named as the folder is."""
    name, kind = folder.name, SCAFFOLDS[templates].kind
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise UsageError(f"'{name}' cannot name a {kind}: start with a letter, and join words with - or _")
    bundled = [entry.name for entry in entries() if entry.is_bundled and entry.kind == kind]
    if name.lower() in (*bundled, *BUILT_IN.get(kind, ())):
        raise UsageError(f"layoutviz has a {kind} called {name} already; choose another name")
    words = re.split("[-_]", name)
    class_name = "".join(word.capitalize() for word in words)
    values = {
        "name": name,
        "module": "_".join(["layoutviz", *words]).lower(),
        "class_name": f"{class_name}Plugin" if keyword.iskeyword(class_name) else class_name,
        "kind": kind,
        "group": next(group for group in GROUPS if GROUPS[group] == kind),
        "templates": templates,
        "version": __version__,
    }
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        raise InputError("it exists already, and is left as it is", str(folder)) from None
    except OSError as error:
        raise describe_os_error(error, folder) from None
    try:
        for source, place in _FILES.items():
            path = folder / Template(place).substitute(values)
            path.parent.mkdir(exist_ok=True)
            text = (files("layoutviz_data") / "plugin_template" / Template(source).substitute(values)).read_text(
                "utf-8"
            )
            path.write_text(Template(text).substitute(values), "utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise describe_os_error(error, folder) from None
