"""What all kinds of plugin have in common."""

from __future__ import annotations

from typing import ClassVar

API_VERSION = 2  # rises when something is added; nothing is ever taken away


class Plugin:
    """The first line of its docstring is its summary."""

    needs_api: ClassVar[int] = 1
    plugin_name: ClassVar[str] = ""  # where no entry point names it; by default the class's name, as `like-this`
