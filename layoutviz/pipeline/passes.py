"""The base classes of plugins in general, and of passes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from layoutviz.pipeline.context import Context
from layoutviz.pipeline.options import Option, OptionValue

API_VERSION = 2
"""The version of the plugin API. It rises with each release that adds something."""


class Plugin:
    """What all kinds of plugin have in common. The first line of a plugin's docstring is its summary."""

    needs_api: ClassVar[int] = 1
    plugin_name: ClassVar[str] = ""  # where no entry point names it; by default the class's name, as `like-this`


@dataclass(frozen=True)
class Pass(Plugin, ABC):
    """The base of passes. Make yours a frozen dataclass: each field that `option` declares is one of its options."""

    position: ClassVar[int] = 50  # in the window's list: the bundled passes go from padding at 10 to lsr at 90

    @abstractmethod
    def apply(self, context: Context) -> None:
        """Rewrites `context.module`, and says through `context` what it did and what it declined to do."""

    def sketch(self, context: Context) -> bool:
        """States the layouts and gaps that `apply` would give, without rewriting, and returns True if that is all.

        The window then draws a first picture from them while `apply` runs. By default that picture waits for `apply`.
        """
        return False

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, OptionValue]]:
        """Returns the settings that `advise` should try on this input; by default, the defaults."""
        return [{}]

    @classmethod
    def is_left_to_compiler(cls, context: Context) -> bool:
        """Whether the user's compiler would do the same by itself. `advise` then tries the pass, but claims no gain."""
        return False

    def input_options(self, context: Context) -> Iterable[Option]:
        """Options that depend on the input, such as one for each array. Their names have a dot, as in `pad.A`.

        Their values are in `context.options`.
        """
        return ()
