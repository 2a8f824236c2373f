"""Typed options. One description gives a pass its command-line syntax, its help and its form."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from layoutviz.errors import UsageError, unknown

OptionValue = bool | int | float | str
Default = TypeVar("Default", bound=OptionValue)
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    """One setting of a pass. Its type is that of `default`."""

    name: str
    default: OptionValue
    help: str = ""
    label: str = ""  # in the form; the name if empty
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int = (1 << 31) - 1
    slider_end: int = 64  # a slider stops here; larger values can be typed
    step: int = 1
    implies: Mapping[str, str] = field(default_factory=dict)  # other options that giving this one sets
    shown_if: Mapping[str, str] = field(default_factory=dict)  # the form hides it unless these have these values

    def __post_init__(self) -> None:
        """The window builds a control from this, so a wrong type must fail here, in the plugin's name."""
        texts = self.name, self.help, self.label, *self.choices, *self.implies.values(), *self.shown_if.values()
        numbers = self.minimum, self.maximum, self.slider_end, self.step
        if type(self.default) not in get_args(OptionValue) or any(type(text) is not str for text in texts):
            raise TypeError(f"the option {self.name} needs a bool, int, float or str as its default, and str as texts")
        if any(type(number) not in (int, type(self.default)) for number in numbers) or self.step <= 0:
            raise TypeError(f"the limits and the step of the option {self.name} must be numbers of its type")
        if type(self.default) is int and max(map(abs, (*numbers, self.default))) >= 1 << 31:
            raise ValueError(f"the values of the option {self.name} must fit in 32 bits")

    def parse(self, text: str) -> OptionValue:
        """Returns the value that a user's text stands for. It raises an error that says what the option takes."""
        if self.choices and text not in self.choices:
            raise UsageError(unknown(self.name, text, self.choices))
        if isinstance(self.default, str):
            return text
        try:
            if isinstance(self.default, bool):
                return _TRUTH[text.lower()]
            number = float(text) if isinstance(self.default, float) else int(text, 16 if "x" in text else 10)
        except (KeyError, ValueError):
            number = math.nan
        if not self.minimum <= number <= self.maximum:
            raise UsageError(f"{self.name} must be {self.accepts}, not '{text}'")
        return number

    @property
    def accepts(self) -> str:
        """What the option takes, in words."""
        if self.choices or isinstance(self.default, str):
            return " | ".join(self.choices) or "text"
        if isinstance(self.default, bool):
            return "true or false"
        kind = "whole number" if isinstance(self.default, int) else "number"
        return f"a {kind} from {self.minimum:,} to {self.maximum:,}"


def option(default: Default, help: str = "", **details: Any) -> Default:
    """Declares a field of a pass as an option. `details` are further fields of `Option`, such as `maximum=64`."""
    return field(default=default, metadata={"help": help, **details})


def options_of(pass_type: type) -> list[Option]:
    hints = get_type_hints(pass_type)
    options = []
    for member in dataclasses.fields(pass_type):
        if not isinstance(member.default, OptionValue):
            raise TypeError(f"the option {member.name} needs a default that is a bool, int, float or str")
        hint = hints[member.name]
        choices = get_args(hint) if get_origin(hint) is Literal else ()
        default = float(member.default) if hint is float else member.default
        options.append(Option(member.name, default, choices=choices, **member.metadata))
    return options


def spelt(value: OptionValue) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def parse_pass_text(text: str) -> tuple[str, dict[str, str]]:
    """Splits `NAME[:KEY=VALUE,…]` into the name and the settings."""
    name, _, listed = text.partition(":")
    settings = {}
    for item in filter(str.strip, listed.split(",")):
        key, equals, value = item.partition("=")
        if not equals:
            raise UsageError(f"pass '{text}': write each option as KEY=VALUE; a value cannot hold a comma")
        settings[key.strip()] = value.strip()
    return name.strip(), settings


def with_option(settings: Mapping[str, str], name: str, text: str) -> dict[str, str]:
    """Returns the settings with this option set. It goes last, where it wins; and `pad` replaces each `pad.A`."""

    def is_replaced(key: str) -> bool:
        return key == name or ("." not in name and key.startswith(f"{name}."))

    return {key: old for key, old in settings.items() if not is_replaced(key)} | {name: text}


def format_pass_text(name: str, settings: Mapping[str, OptionValue]) -> str:
    listed = ",".join(f"{key}={spelt(value)}" for key, value in settings.items())
    return f"{name}:{listed}" if settings else name
