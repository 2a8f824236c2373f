"""Copies the files that a study reads into its project, and finds or unpacks them again.

A file is copied only if it is what the study takes it for: see `is_input`, `is_header`, `is_array` and `is_target`.
Somebody else's project or source text can name any file on this machine as one of those. Without the tests, saving that
project and sending it back would hand over a private key or a password file.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, describe_os_error, read_bytes, write_atomically
from layoutviz.folders import user_folder
from layoutviz.hosting.places import has_foreign_code
from layoutviz.readers.detect import SOURCE_SUFFIXES, kind_by_content, kind_by_suffix, path_of
from layoutviz.readers.examples import EXAMPLE_PREFIX, is_bundled
from layoutviz.readers.recorded import Recording
from layoutviz.study.projects.format import Enclosure

LARGEST_ENCLOSURE = 32 << 20
_MOST_ENCLOSURES = 10_000
_UNSAFE = re.compile(r"^/|(^|/)\.{0,2}(/|$)|[\\:\0]")

# A test gets the file's path, with links followed, and its contents.
KindTest = Callable[[Path, bytes], bool]

_NPY_MAGIC = b"\x93NUMPY"
_DIRECTIVE = re.compile(r'^[ \t]*#(include[ \t]*["<]|(define|ifndef|ifdef|pragma)[ \t])', re.MULTILINE)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(\*/|\Z)")
_NUMBER = re.compile(r"\b\d[\w.]*")


def link(file: str, home: Path) -> str:
    """Returns the path by which a project in the folder `home` refers to `file`."""
    if file.startswith(EXAMPLE_PREFIX):
        return file
    try:
        return Path(os.path.relpath(file, home)).as_posix()
    except ValueError:  # on another drive
        return Path(file).absolute().as_posix()


def enclosed(name: str, file: str, home: Path, is_right_kind: KindTest, text: str | None = None) -> Enclosure:
    """Returns a copy of the file, or only its name if it is too large or not of the right kind."""
    enclosure, path = Enclosure(safe_name(name), link(file, home)), path_of(file)
    if text is None and os.path.isfile(path) and path.stat().st_size > LARGEST_ENCLOSURE:
        return enclosure
    data = read_bytes(path) if text is None else text.encode(errors="replace")
    if text is None and not is_right_kind(Path(os.path.realpath(path)), data):
        return enclosure
    plain = data.decode(errors="ignore")
    if b"\0" not in data and b"\r" not in data and plain.encode() == data:
        enclosure.text = plain
    else:
        enclosure.base64 = base64.encodebytes(data).decode()
    return enclosure


def safe_name(name: str) -> str:
    """Returns the name without the characters that mean a path or a drive on Windows."""
    return re.sub(r"[\\:]", "_", name)


def _contents(enclosure: Enclosure) -> bytes | None:
    if enclosure.base64 is None:
        return None if enclosure.text is None else enclosure.text.encode()
    try:
        return base64.b64decode(enclosure.base64)
    except ValueError:
        raise InputError(f"the copy of {enclosure.name} is damaged") from None


def linked(path: str, home: Path) -> str:
    """Returns the file that a project in the folder `home` means by `path`. It undoes `link`."""
    return path if path.startswith(EXAMPLE_PREFIX) else os.path.normpath(home / path)


def _is_as_enclosed(file: str, data: bytes) -> bool:
    try:
        path = path_of(file)
        return path.is_file() and path.stat().st_size == len(data) and read_bytes(path) == data
    except (InputError, OSError, ValueError):
        return False


def found_again(enclosures: Sequence[Enclosure], home: Path) -> dict[str, str]:
    """Returns a file for each name: the originals if all are there and unchanged, and else the copies."""
    if len(enclosures) > _MOST_ENCLOSURES:
        raise InputError(f"a project holds at most {_MOST_ENCLOSURES:,} files, not {len(enclosures):,}")
    for enclosure in enclosures:
        if _UNSAFE.search(enclosure.name):
            raise InputError(f"'{enclosure.name}' is not a plain name for a file")
    files = {enclosure.name: linked(enclosure.path, home) for enclosure in enclosures}
    copies = {enclosure.name: data for enclosure in enclosures if (data := _contents(enclosure)) is not None}
    if all(_is_as_enclosed(files[name], data) for name, data in copies.items()):
        return files
    digest = hashlib.sha256(repr(sorted(copies.items())).encode()).hexdigest()[:16]
    for name, data in copies.items():
        path = user_folder("unpacked") / digest / name
        files[name] = str(path)
        if not _is_as_enclosed(files[name], data):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise describe_os_error(error, path.parent) from None
            write_atomically(path, data)
    return files


def originals_of(enclosures: Sequence[Enclosure], files: Mapping[str, str], home: Path) -> dict[str, str]:
    """Returns the user's file that each unpacked copy was made from. `files` is what `found_again` returned."""
    originals = {}
    for enclosure in enclosures:
        file, original = files[enclosure.name], linked(enclosure.path, home)
        if is_unpacked(file) and enclosure.path and not (is_bundled(original) or is_unpacked(original)):
            originals[file] = original
    return originals


def is_unpacked(file: str) -> bool:
    """Tells whether the file is a copy out of some project."""
    return Path(file).is_relative_to(user_folder("unpacked"))


def notes_on_copies(file: str) -> list[str]:
    """Tells the reader of a report that edits to the original files do not show in it."""
    if not is_unpacked(file):
        return []
    why = "the originals have changed or are missing"
    return [f"The project's own copies of {Path(file).name} and its other files are used, since {why}."]


def is_input(path: Path, data: bytes) -> bool:
    """Tells whether some reader would take the file for an input."""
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
    """Tells whether it is a header. One with an unusual name needs directives, or must be a table of numbers."""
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
    """Tells whether some line starts with the key. The file need not parse, so a typing error does no harm."""
    return re.search(rf"""^[ \t\["']*{key}["' \t]*{rest}""", decode(data), re.MULTILINE) is not None
