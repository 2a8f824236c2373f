"""Tells whether a file is what a study takes it for, before it is copied into a project.

Somebody else's project or source text can name any file on this machine as its input, a header, data or a target.
Without these tests, saving that project and sending it back would hand over a private key or a password file.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode
from layoutviz.hosting.places import has_foreign_code
from layoutviz.readers.recorded import Recording
from layoutviz.readers.sniffing import SOURCE_SUFFIXES, kind_by_content, kind_by_suffix

# It gets the file's path, with links followed, and its contents.
KindTest = Callable[[Path, bytes], bool]

_NPY_MAGIC = b"\x93NUMPY"
_DIRECTIVE = re.compile(r'^[ \t]*#(include[ \t]*["<]|(define|ifndef|ifdef|pragma)[ \t])', re.MULTILINE)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(\*/|\Z)")
_NUMBER = re.compile(r"\b\d[\w.]*")


def is_input(path: Path, data: bytes) -> bool:
    kind = kind_by_suffix(path)
    if kind is None and path.name.startswith("."):  # a shell's start-up file looks much like C
        return False
    kind = kind or kind_by_content(data)
    if kind == "spec":
        return _has_toml_key("arrays", data)
    if kind == "trace":
        return _begins_like_a_trace(path)
    may_have_plugin_reader = bool(path.suffix) and has_foreign_code()
    return kind is not None or may_have_plugin_reader


def _begins_like_a_trace(path: Path) -> bool:
    try:
        return next(Recording(str(path), path).blocks(), None) is not None
    except InputError:
        return False


def is_header(path: Path, data: bytes) -> bool:
    """A header with an unusual name counts if it has preprocessor directives, or is a table of numbers."""
    if path.suffix.lower() in SOURCE_SUFFIXES:
        return True
    text = decode(data)
    between_numbers = set(_NUMBER.sub("", _COMMENT.sub("", text)))
    is_table = "," in between_numbers and between_numbers <= set(",{}+-. \t\n")
    return is_table or _DIRECTIVE.search(text) is not None


def is_array(_: Path, data: bytes) -> bool:
    return data.startswith(_NPY_MAGIC)


def is_target(_: Path, data: bytes) -> bool:
    return _has_toml_key("cache", data, rest=r"(\]\]|=[ \t]*\[)")


def _has_toml_key(key: str, data: bytes, rest: str = r"[\].=]") -> bool:
    """The file need not parse, so that one with a typing error is still kept."""
    return re.search(rf"""^[ \t\["']*{key}["' \t]*{rest}""", decode(data), re.MULTILINE) is not None
