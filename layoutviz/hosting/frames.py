"""The part of a traceback that concerns a plugin's author."""

from __future__ import annotations

import contextlib
import importlib
import re
import traceback
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path
from traceback import FrameSummary

from layoutviz.errors import PluginError

_OURS = Path(__file__).parents[1]
_MOST_FRAMES = 30


def _is_ours(frame: FrameSummary) -> bool:
    return _OURS in Path(frame.filename).parents


def _is_machinery(frame: FrameSummary) -> bool:
    return frame.filename.startswith("<frozen") or frame.filename in (importlib.__file__, contextlib.__file__)


def located(cause: str, frames: Sequence[FrameSummary]) -> PluginError:
    """At the deepest line of the file through which the plugin was entered."""
    own = list(dropwhile(_is_ours, (frame for frame in frames if not _is_machinery(frame))))
    place = next((frame for frame in reversed(own) if frame.filename == own[0].filename), None)
    error = PluginError(cause, place.filename, place.lineno) if place else PluginError(cause)
    error.traceback = "".join(traceback.format_list(own[-_MOST_FRAMES:])).rstrip()
    return error


def raised(cause: str, error: BaseException) -> PluginError:
    frames, words = list(traceback.extract_tb(error.__traceback__)), traceback.format_exception_only(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(FrameSummary(error.filename, error.lineno, "<module>"))
    said = next(line for line in words if not line.startswith(" "))
    return located(f"{cause}: {' '.join(said.split())[:500]}", frames)


def in_dump(dump: str) -> list[FrameSummary]:
    """Of `faulthandler`'s text: the frames under the call into the plugin, in the thread that made it."""
    for thread in dump.split("\n\n"):
        lines = re.findall(r'^  File "(.*)", line (\d+) in (.*)$', thread, re.MULTILINE)
        frames = [FrameSummary(_unescaped(file), int(line), name) for file, line, name in reversed(lines)]
        if any(map(_is_ours, frames)):
            return list(dropwhile(lambda frame: _OURS / "plugin" not in Path(frame.filename).parents, frames)) or frames
    return []


def _unescaped(file: str) -> str:
    return re.sub(r"\\x([0-9a-f]{2})|\\u([0-9a-f]{4})", lambda found: chr(int(found[1] or found[2], 16)), file)
