"""What the window remembers about an input that was opened before."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

from layoutviz.study.live.typed_words import flags_from
from layoutviz.study.settings import Settings


@dataclass(frozen=True)
class Remembered:
    """The settings without which an input may not open as it did. Its paths are absolute."""

    compiler_flags: tuple[str, ...] = ()
    more_files: tuple[str, ...] = ()
    function: str | None = None  # only of several files; one file opens well enough on its likeliest function

    @staticmethod
    def of(settings: Settings) -> Remembered:
        return Remembered(
            flags_from(Path.cwd(), settings.compiler_flags),
            tuple(map(os.path.abspath, settings.more_files)),
            settings.function if settings.has_several_files else None,
        )

    def settings_for(self, file: str, more_files: tuple[str, ...]) -> Settings:
        """Returns the settings for opening these files. The function holds only if they are the same as before."""
        function = self.function if more_files == self.more_files else None
        return Settings(file, function, compiler_flags=self.compiler_flags, more_files=more_files)


def without_remembered(settings: Settings) -> Settings:
    """Returns the settings that would be lost by closing the input."""
    return replace(settings, compiler_flags=(), function=None if settings.has_several_files else settings.function)
