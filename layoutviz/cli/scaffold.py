"""Writes a new plugin package, for `layoutviz new-plugin`."""

from __future__ import annotations

import keyword
import re
import shutil
from importlib.resources import files
from pathlib import Path
from string import Template

from layoutviz import __version__
from layoutviz.errors import InputError, UsageError
from layoutviz.files import describe_os_error
from layoutviz.hosting.places import entries

_FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "pass.py.in": "$module/__init__.py",
    "test_pass.py.in": "tests/test_$module.py",
}


def write_plugin(folder: Path) -> None:
    """Makes the folder and fills it from the templates. The pass is named as the folder is."""
    name = folder.name
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise UsageError(f"'{name}' cannot name a pass: start with a letter, and join words with - or _")
    if any(entry.name == name.lower() and entry.is_bundled for entry in entries()):
        raise UsageError(f"layoutviz has a pass called {name} already; choose another name")
    words = re.split("[-_]", name)
    class_name = "".join(word.capitalize() for word in words)
    values = {
        "name": name,
        "module": "_".join(["layoutviz", *words]).lower(),
        "class_name": f"{class_name}Pass" if keyword.iskeyword(class_name) else class_name,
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
            text = (files("layoutviz_data") / "plugin_template" / source).read_text("utf-8")
            path.write_text(Template(text).substitute(values), "utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise describe_os_error(error, folder) from None
