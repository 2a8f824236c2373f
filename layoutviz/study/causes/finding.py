"""The record of one cause of slowness, and the wording that all kinds of finding share."""

from __future__ import annotations

from dataclasses import dataclass, field

from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.accesses.selection import NOTHING, Selection


@dataclass(frozen=True)
class Finding:
    """One cause of slowness, with the access and the objects to blame."""

    kind: str  # such as stride or false-sharing; docs/advice.md lists them
    message: str
    level: str | None
    cost: int  # the cycles that it adds, by the model of time
    objects: list[str]
    file: str | None = None
    line: int | None = None
    selection: Selection = field(default=NOTHING, repr=False, compare=False)
    misses_explained: int = field(default=0, repr=False, compare=False)  # by a stride, evictions or sharing
    plugin: str | None = None  # the name of the finder that made it, if one did

    @property
    def signed_message(self) -> str:
        """The message as users are shown it: a plugin's ends with that plugin's name."""
        return f"{self.message} (Found by the plugin {self.plugin}.)" if self.plugin else self.message


def named_access(label: SiteLabel, nameless: str) -> str:
    """Returns how a finding refers to an access, as in "`a[i]` (line 7)". `nameless` stands in for missing text."""
    name = f"`{label.text}`" if label.text else nameless
    return f"{name} ({label.place})" if label.line else name
