"""A label in which the glossary's terms are links."""

from __future__ import annotations

import html
import re
from collections.abc import Collection

from PySide6.QtCore import Qt

from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.manual_window import show_manual
from layoutviz.gui.widgets.theme import USUAL_INK, InkLabel, shade
from layoutviz.manual.glossary import GLOSSARY, definition, terms_in

_CODE = re.compile(r"`([^`\n]+)`")


class TermLabel(InkLabel):
    """Wrapped plain text. The first use of each term has a dotted line, a tooltip, and a link to the glossary.

    Nothing in the text is read as markup, except that what stands between backticks is code, and holds no terms.
    """

    def __init__(self, text: str = "", ink: str = "", *, paper: str = "", size: float = 1, bold: bool = False) -> None:
        self._text = ""
        self._names: Collection[str] = ()
        self.linked_terms: dict[str, str] = {}  # the words that are links, by their anchors in the glossary
        super().__init__(text, ink, paper=paper, size=size, bold=bold, wrap=True)
        self.setMinimumWidth(1)
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.LinksAccessibleByMouse)
        self.linkHovered.connect(self._explain)
        self.linkActivated.connect(self._open_glossary)

    def text(self) -> str:
        """Returns the text as it is seen."""
        return _CODE.sub(r"\1", self._text)

    def setText(self, text: str, /) -> None:
        self.show_text(text)

    def clear(self) -> None:
        self.show_text("")

    def show_text(self, text: str, names: Collection[str] = ()) -> None:
        """Shows the text. The user's `names`, such as that of an array called `line`, are not taken for terms."""
        self._text, self._names = text, names
        self._render()

    def _restyle(self) -> None:
        super()._restyle()
        self._render()  # the links name their colour

    def _render(self) -> None:
        self.linked_terms = {}
        markup = ""
        for index, part in enumerate(_CODE.split(self._text)):
            is_code = index % 2 == 1
            markup += html.escape(part) if is_code else self._with_links(part)
        self.setTextFormat(Qt.TextFormat.RichText)
        super().setText(f'<div style="white-space: pre-wrap">{markup}</div>' if markup else "")

    def _with_links(self, prose: str) -> str:
        if not prose:
            return ""
        ink = shade(self._ink or USUAL_INK).name()  # the palette learns of a new theme only later
        style = f"color: {ink}; text-underline-style: dotted"
        markup, done = "", 0
        for start, end, term in terms_in(prose, self._names):
            if term.anchor not in self.linked_terms:
                self.linked_terms[term.anchor] = prose[start:end]
                link = f'<a href="{term.anchor}" style="{style}">{html.escape(prose[start:end])}</a>'
                markup += html.escape(prose[done:start]) + link
                done = end
        return markup + html.escape(prose[done:])

    def _explain(self, anchor: str) -> None:
        self.setToolTip(tooltip(definition(anchor)))

    def _open_glossary(self, anchor: str) -> None:
        show_manual(self, f"{GLOSSARY}#{anchor}")
