"""Runs a plugin's code so that an exception, a hang or a crash is reported as that plugin's fault.

An exception is simply caught. For the others, a process writes a note into its supervisor's folder before it enters a
plugin. The supervisor is the window, or a command's parent process. `faulthandler` adds the stack to the note and,
being no Python code, can end even a process that holds Python's lock. If the supervisor finds a note after a child's
death, it records the fault, and no child enters that plugin again.
"""

from __future__ import annotations

import contextlib
import faulthandler
import importlib
import json
import os
import re
import signal
import sys
import tempfile
import time
import traceback
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile
from pathlib import Path
from traceback import FrameSummary

from layoutviz.errors import LayoutvizError, PluginError, UsageError

FOLDER_VARIABLE = "LAYOUTVIZ_SUPERVISOR"
_SECONDS_VARIABLE = "LAYOUTVIZ_PLUGIN_SECONDS"
_DEFAULT_SECONDS, _MOST_SECONDS = "10", 1e6

_OURS = Path(__file__).parents[1]
_CALLERS = frozenset((_OURS / "plugin", _OURS / "pipeline"))  # the folders that load plugins and run passes
_CACHE_CALLER = _OURS / "engine" / "machine" / "plugin_calls.py"  # of policies and set indices, from any thread
_MOST_FRAMES = 30


@dataclass
class _PluginCall:
    """A call into a plugin that has not yet returned, and the time that it has left."""

    heading: bytes  # the first line of the note: the key and the title, as JSON
    seconds_left: float
    since: float = 0.0


_calls: list[_PluginCall | None] = [None]  # the innermost is being timed; None stands for our own code


@cache
def _open_note(folder: str, process: int) -> int:
    """Returns the descriptor of this process's note, to which `faulthandler` will write the stack of a crash."""
    note = os.open(_note_of(Path(folder), process), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    faulthandler.enable(note)
    return note


def _switch_clock(old: _PluginCall | None, new: _PluginCall | None) -> None:
    """Stops timing the call `old`, and starts timing `new` under its name in the note."""
    if not (old or new) or not (folder := supervisor_folder()):
        return
    note = _open_note(folder, os.getpid())
    if old:
        faulthandler.cancel_dump_traceback_later()
        old.seconds_left -= time.monotonic() - old.since
        os.ftruncate(note, 0)
    if new:
        os.write(note, new.heading)
        new.since = time.monotonic()
        faulthandler.dump_traceback_later(max(new.seconds_left, 0.001), exit=True, file=note)


@contextmanager
def _timing(call: _PluginCall | None) -> Iterator[None]:
    """Times `call` instead of the enclosing call, for the length of a `with` block. None times nothing."""
    _switch_clock(_calls[-1], call)
    _calls.append(call)
    try:
        yield
    finally:
        _switch_clock(_calls.pop(), _calls[-1])


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Stops a plugin's clock during work that it asks of layoutviz, which may rightly take long."""
    with _timing(None):
        yield


@contextmanager
def guarded(key: str, title: str, failure: str = "failed", *, is_trusted: bool = False) -> Iterator[None]:
    """Runs a `with` block as a plugin's code, and turns its failure into a `PluginError`.

    `key` tells the plugin from all others, and `title` names it in messages. A trusted plugin has no time limit.
    """
    if not is_trusted and (fault := _earlier_fault(key)):
        raise fault
    call = None if is_trusted else _PluginCall(json.dumps([key, title]).encode() + b"\n", _time_limit())
    try:
        with _timing(call), redirect_stdout(sys.stdout if is_trusted else sys.stderr):  # stdout is for results
            yield
    except LayoutvizError:
        raise
    except (Exception, SystemExit) as error:
        raise _error_from_exception(f"{title} {failure}", error) from error


def _time_limit() -> float:
    """Returns the seconds that one call into a plugin may take."""
    text = os.environ.get(_SECONDS_VARIABLE) or _DEFAULT_SECONDS
    with suppress(ValueError):
        if float(text) > 0:
            return min(float(text), _MOST_SECONDS)
    raise UsageError(f"{_SECONDS_VARIABLE} must be a number of seconds above 0, not '{text}'")


def supervisor_folder() -> str | None:
    """Returns the folder for this process's note, or None if no supervisor would notice its end."""
    folder = os.environ.get(FOLDER_VARIABLE)
    return folder if folder and os.path.isdir(folder) else None


def _note_of(folder: Path, process: int) -> Path:
    return folder / f"{process}.note"


def _fault_file(folder: Path, key: str) -> Path:
    return folder / f"{zlib.crc32(key.encode(errors='replace')):x}.fault"


def _earlier_fault(key: str) -> PluginError | None:
    """Returns the error with which this plugin ended another child of the same supervisor, if it did."""
    if folder := supervisor_folder():
        with suppress(OSError):
            cause, dump = json.loads(_fault_file(Path(folder), key).read_bytes())
            return _located_error(cause, _frames_in_dump(dump))
    return None


def has_open_note() -> bool:
    """Tells whether a process of this supervisor ended inside a plugin. The supervisor will then say more."""
    folder = supervisor_folder()
    return bool(folder and any(note.stat().st_size for note in Path(folder).glob("*.note")))


def _ending(status: int | None, dump: str) -> str:
    """Says how a plugin ended its process, from the exit status and what `faulthandler` wrote."""
    if dump.startswith("Timeout"):
        return f"was stopped after {_time_limit():g} s without an answer ({_SECONDS_VARIABLE} sets the limit)"
    if dump.startswith("Fatal"):
        return f"crashed its process: {dump.splitlines()[0].rpartition(': ')[2].lower()}"
    if status and status < 0:
        return f"ended its process by signal {-status} ({signal.strsignal(-status)})"
    return "ended its process" if status is None else f"ended its process with status {status}"


class Supervision:
    """A supervisor's temporary folder, with its children's notes and the faults that it has recorded."""

    def __init__(self) -> None:
        self._keeper = tempfile.TemporaryDirectory(prefix="layoutviz-", ignore_cleanup_errors=True)
        self.folder = Path(self._keeper.name)

    @property
    def processes(self) -> list[int]:
        """The IDs of the children that have opened a note."""
        return [int(note.stem) for note in self.folder.glob("*.note")]

    def blames_a_plugin(self, process: int, status: int | None) -> bool:
        """Tells whether a child that ended by itself was inside a plugin, and records the fault if so.

        The same work can then be tried again, and will get further.
        """
        try:
            first, _, dump = _note_of(self.folder, process).read_text(errors="replace").partition("\n")
            key, title = json.loads(first)
        except (OSError, ValueError):
            return False
        finally:
            self.discard(process)
        _fault_file(self.folder, key).write_text(json.dumps([f"{title} {_ending(status, dump)}", dump]))
        return True

    def discard(self, process: int) -> None:
        """Removes a child's note."""
        with suppress(OSError):
            _note_of(self.folder, process).unlink()

    def forgive(self) -> None:
        """Forgets the recorded faults, so that those plugins are tried again."""
        for fault in self.folder.glob("*.fault"):
            fault.unlink(missing_ok=True)


@cache
def supervision() -> Supervision:
    """Returns the one `Supervision` that serves all children of this process."""
    return Supervision()


def _is_ours(frame: FrameSummary) -> bool:
    return _OURS in Path(frame.filename).parents


def _is_machinery(frame: FrameSummary) -> bool:
    return frame.filename.startswith("<frozen") or frame.filename in (importlib.__file__, contextlib.__file__)


def _located_error(cause: str, frames: Sequence[FrameSummary]) -> PluginError:
    """Returns an error at the deepest line of the file through which the plugin was entered.

    Its traceback starts at the plugin's first frame, since the rest does not concern the plugin's author.
    """
    theirs = list(dropwhile(_is_ours, (frame for frame in frames if not _is_machinery(frame))))
    place = next((frame for frame in reversed(theirs) if frame.filename == theirs[0].filename), None)
    error = PluginError(cause, place.filename, place.lineno) if place else PluginError(cause)
    error.traceback = "".join(traceback.format_list(theirs[-_MOST_FRAMES:])).rstrip()
    return error


def _error_from_exception(cause: str, error: BaseException) -> PluginError:
    frames, lines = list(traceback.extract_tb(error.__traceback__)), traceback.format_exception_only(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(FrameSummary(error.filename, error.lineno, "<module>"))
    message = next(line for line in lines if not line.startswith(" "))
    return _located_error(f"{cause}: {' '.join(message.split())[:500]}", frames)


def _frames_in_dump(dump: str) -> list[FrameSummary]:
    """Returns the frames under the call into the plugin, from the text that `faulthandler` wrote."""
    threads = [_frames_of_thread(text) for text in dump.split("\n\n")]
    for frames in threads:
        calls = [number for number, frame in enumerate(frames) if Path(frame.filename) == _CACHE_CALLER]
        if calls:
            return frames[calls[-1] :]
    for frames in reversed(threads):  # the main thread, which calls all other plugins, is listed last
        if any(map(_is_ours, frames)):
            return list(dropwhile(lambda frame: _CALLERS.isdisjoint(Path(frame.filename).parents), frames)) or frames
    return []


def _frames_of_thread(dump: str) -> list[FrameSummary]:
    lines = re.findall(r'^  File "(.*)", line (\d+) in (.*)$', dump, re.MULTILINE)
    return [FrameSummary(_unescaped(file), int(line), name) for file, line, name in reversed(lines)]


def _unescaped(file: str) -> str:
    return re.sub(r"\\x([0-9a-f]{2})|\\u([0-9a-f]{4})", lambda match: chr(int(match[1] or match[2], 16)), file)
