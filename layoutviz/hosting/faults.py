"""A supervisor's folder: its children's notes, and the plugins that ended one, which no child then runs again."""

from __future__ import annotations

import json
import os
import signal
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from layoutviz.errors import PluginError, UsageError
from layoutviz.hosting.frames import in_dump, located

FOLDER_VARIABLE = "LAYOUTVIZ_SUPERVISOR"
_SECONDS_VARIABLE, _DEFAULT_SECONDS, _MOST_SECONDS = "LAYOUTVIZ_PLUGIN_SECONDS", "10", 1e6


def time_limit() -> float:
    text = os.environ.get(_SECONDS_VARIABLE) or _DEFAULT_SECONDS
    with suppress(ValueError):
        if float(text) > 0:
            return min(float(text), _MOST_SECONDS)
    raise UsageError(f"{_SECONDS_VARIABLE} must be a number of seconds above 0, not '{text}'")


def supervisor_folder() -> str | None:
    """None where nothing would notice this process's end."""
    folder = os.environ.get(FOLDER_VARIABLE)
    return folder if folder and os.path.isdir(folder) else None


def note_of(folder: Path, process: int) -> Path:
    return folder / f"{process}.note"


def heading(key: str, title: str) -> bytes:
    return json.dumps([key, title]).encode() + b"\n"


def _fault_file(folder: Path, key: str) -> Path:
    return folder / f"{zlib.crc32(key.encode(errors='replace')):x}.fault"


def earlier_fault(key: str) -> PluginError | None:
    if folder := supervisor_folder():
        with suppress(OSError):
            cause, dump = json.loads(_fault_file(Path(folder), key).read_bytes())
            return located(cause, in_dump(dump))
    return None


def has_open_note() -> bool:
    """Whether some process of this supervisor ended inside a plugin. The supervisor will then say more."""
    folder = supervisor_folder()
    return bool(folder and any(note.stat().st_size for note in Path(folder).glob("*.note")))


def _ending(status: int | None, dump: str) -> str:
    if dump.startswith("Timeout"):
        return f"was stopped after {time_limit():g} s without an answer ({_SECONDS_VARIABLE} sets the limit)"
    if dump.startswith("Fatal"):
        return f"crashed its process: {dump.splitlines()[0].rpartition(': ')[2].lower()}"
    if status and status < 0:
        return f"ended its process by signal {-status} ({signal.strsignal(-status)})"
    return "ended its process" + f" with status {status}" * (status is not None)


class Supervision:
    def __init__(self) -> None:
        self._keeper = tempfile.TemporaryDirectory(prefix="layoutviz-", ignore_cleanup_errors=True)
        self.folder = Path(self._keeper.name)

    @property
    def processes(self) -> list[int]:
        return [int(note.stem) for note in self.folder.glob("*.note")]

    def blames_a_plugin(self, process: int, status: int | None) -> bool:
        """For a process that has ended by itself. If so, the same work can be tried again, and will get further."""
        try:
            first, _, dump = note_of(self.folder, process).read_text(errors="replace").partition("\n")
            key, title = json.loads(first)
        except (OSError, ValueError):
            return False
        finally:
            self.discard(process)
        _fault_file(self.folder, key).write_text(json.dumps([f"{title} {_ending(status, dump)}", dump]))
        return True

    def discard(self, process: int) -> None:
        with suppress(OSError):
            note_of(self.folder, process).unlink()

    def forgive(self) -> None:
        for fault in self.folder.glob("*.fault"):
            fault.unlink(missing_ok=True)


@cache
def supervision() -> Supervision:
    """One for all this process's children."""
    return Supervision()
