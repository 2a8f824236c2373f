"""A lesson as one page of HTML that needs no other file. `gui/handout.py` draws its pictures."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from layoutviz.study.teaching.handout_sheets import Sheet
from layoutviz.study.teaching.lessons import Lesson

_PARTS = files("layoutviz_data") / "handout"


@dataclass(frozen=True)
class Result:
    """One side of one state: its picture, the sentences above that, and the sheets under it."""

    title: str
    view_title: str
    png: bytes | None  # None if the view has only tables
    headline: str = ""
    cause: str = ""
    set_up: str = ""  # what the figures rest on
    sheets: Sequence[Sheet] = ()


@dataclass(frozen=True)
class Handout:
    """All that the page shows. Each list of results stands side by side."""

    lesson: Lesson
    code: Sheet | None
    concealed: Sequence[Result]  # the opening state before the prediction
    opening: Sequence[Result]
    tries: Sequence[Sequence[Result]]  # for each of the lesson's tries; empty for one without a button

    def html(self) -> str:
        """Returns the page. Its policy lets the browser run only our own script, and fetch nothing."""
        import jinja2  # the window should not wait for this as it starts

        environment = jinja2.Environment(
            autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
        )
        environment.filters["base64"] = _base64
        script = _part("page.js")
        return environment.from_string(_part("page.html.jinja")).render(
            handout=self,
            lesson=self.lesson,
            style=_part("page.css"),
            script=script,
            script_hash=hashlib.sha256(script.encode()).digest(),
        )


def _part(name: str) -> str:
    return (_PARTS / name).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
