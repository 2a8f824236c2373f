"""The window's side of `layoutviz capture`: the command for what the user filled in, and the meaning of its output."""

from __future__ import annotations

import codecs
import os
import re
import shlex
import sys
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from layoutviz.errors import UsageError
from layoutviz.readers.capture_file import CAPTURE_SUFFIX
from layoutviz.study.live.typed_words import flags_from, split_words
from layoutviz.study.live.wording import for_window

MOST_LINES = 500  # of the output; earlier ones are dropped
_LONGEST_LINE = 1000  # characters
_PROGRESS = re.compile(r"layoutviz progress: (\d{1,3}|-) (.*)")
_HOT_FUNCTION = re.compile(r" +\d+% +(.+?) +[\d,]+ calls? +(.+:\d+)")
_CONTROL_CHARACTERS = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ERROR_PREFIX = "layoutviz: "


@dataclass(frozen=True)
class CaptureForm:
    """The boxes of the dialog, as they were typed. Paths start from `folder`."""

    program: str = ""  # sources, a database, a folder or a binary
    arguments: str = ""
    folder: str = ""
    standard_input: str = ""
    function: str = ""  # empty for the hottest
    call: str = "1"
    flags: str = ""
    libraries: str = ""
    output: str = ""

    def path(self, name: str) -> Path:
        return Path(os.path.abspath(os.path.join(self.folder, name)))

    @property
    def output_path(self) -> Path:
        return self.path(self.output.removesuffix(CAPTURE_SUFFIX) + CAPTURE_SUFFIX)

    def command(self) -> list[str]:
        """Returns the words to run in `folder`. Raises `UsageError`, which names the box at fault."""
        files = [str(self.path(name)) for name in split_words(self.program, "Program")]
        self._check(files)
        words = [sys.executable, "-P", "-m", "layoutviz", "capture", *files, "--progress", f"--call={self.call}"]
        if self.function:
            words.append(f"--function={self.function}")
        words += flags_from(self.path(""), split_words(self.flags, "Compiler flags"))
        words += [*self._library_flags(), f"--output={self.output_path}"]
        return [*words, "--", *split_words(self.arguments, "Arguments")]

    def _check(self, files: list[str]) -> None:
        if not files:
            raise UsageError("Program: choose what to run")
        if not os.path.isdir(self.folder):
            raise UsageError("Working folder: there is no such folder")
        if self.standard_input and not os.path.isfile(self.path(self.standard_input)):
            raise UsageError("Standard input: there is no such file")
        if not (re.fullmatch(r"[0-9]{1,18}", self.call) and int(self.call)):
            raise UsageError("Call: give a whole number from 1 up")
        if not self.output or "\0" in self.output + self.function:
            raise UsageError("Save as: give the capture a name")

    def _library_flags(self) -> list[str]:
        """Returns `-lNAME` and `-LFOLDER` flags. A bare word is a library's name."""
        flags = []
        words = iter(split_words(self.libraries, "Libraries"))
        for word in words:
            prefix = word[:2] if word.startswith("-") else "-l"
            value = word.removeprefix(prefix) or next(words, "")
            if prefix not in ("-l", "-L") or not value:
                raise UsageError(f"Libraries: write -lNAME or -LFOLDER, not {shlex.quote(word)}")
            flags.append(prefix + value)
        return flags


class CaptureOutput:
    """Reads what the command prints, with the program's own output in between, and keeps the last lines."""

    def __init__(self, capture: Path) -> None:
        self.task = "starting"
        self.done: float | None = None  # the share of the task, if that is known
        self.is_saved = False
        self.hottest: list[tuple[str, str]] = []  # each function's name, and its `file:line`
        self._saved_notice = f"Saved {capture} ("
        self._lines: deque[str] = deque(maxlen=MOST_LINES)
        self._open_line = ""  # the last one, until its end comes
        self._is_in_table = False  # of the hottest functions
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @property
    def text(self) -> str:
        return _CONTROL_CHARACTERS.sub("", "\n".join([*self._lines, self._open_line])).rstrip("\n")

    def remove_error(self) -> str:
        """Takes a failed command's last message out of the text, and returns it. It is empty if there is none."""
        before, prefix, message = self.text.rpartition(_ERROR_PREFIX)
        if not prefix:
            return ""
        self._lines, self._open_line = deque(before.splitlines(), MOST_LINES), ""
        return message

    def take(self, data: bytes) -> None:
        *lines, rest = re.split(r"\r\n?|\n", self._open_line + self._decoder.decode(data))
        self._open_line = rest[-_LONGEST_LINE:]
        for line in lines:
            self._take_line(line)

    def _take_line(self, line: str) -> None:
        # The command's line may follow one that the program has not ended.
        if progress := _PROGRESS.search(line):
            self.task, self.done = progress[2], None if progress[1] == "-" else int(progress[1]) / 100
            line = line[: progress.start()]
            if not line:
                return
        elif self._saved_notice in line:
            self.is_saved = True
        elif self.is_saved and line.startswith("Open it with: layoutviz"):
            return
        elif "The hottest functions, by" in line:
            self._is_in_table, line = True, for_window(line)
        elif self._is_in_table and (row := _HOT_FUNCTION.fullmatch(line)):
            self.hottest.append((row[1], row[2]))
        else:
            self._is_in_table = False
        self._lines.append(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…")
