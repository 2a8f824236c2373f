"""Which accesses a remark is about, and how to say what is picked."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from layoutviz.pipeline.context import Remark
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.reports.report import Report
from layoutviz.study.reports.site_figures import SiteFigures
from layoutviz.units import counted, listed

_WORD = re.compile(r"(?<![\w.])(?<!\d )[A-Za-z_$](?:[\w$#]|\.(?=\w))*")  # after a number comes a unit, such as B
_PLAIN_WORDS = re.compile(r"A|a|an|as|at|by|cache|code|data|gap|in|is|it|lines?|memory|new|of|on|one|rows?|run|to")
_AFTER_A_NAME = re.compile(r"[\[,.:;)]|$| (?:and|or|is|are|has|cannot|keeps|stays?|by)\b")


def _union(sites: Iterable[SiteFigures]) -> Selection:
    return NOTHING.union(*(site.selection for site in sites))


def _names_in(message: str) -> set[str]:
    """Returns the words that may name objects. `a` or `in` counts only where the sentence treats it as a name."""
    return {
        word[0]
        for word in _WORD.finditer(message)
        if not _PLAIN_WORDS.fullmatch(word[0]) or _AFTER_A_NAME.match(message, word.end())
    }


class RemarkSubjects:
    """Finds the accesses that a click on one of a report's remarks should pick."""

    def __init__(self, report: Report) -> None:
        self._before, self._after = report.before.sites, report.after.sites

    @cached_property
    def _merged(self) -> dict[int, Selection]:
        """For each access that a pass merged with others, its whole group."""
        return {member: site.selection for site in self._after if len(site.selection) > 1 for member in site.selection}

    @cached_property
    def _by_object(self) -> dict[str, set[int]]:
        accesses: dict[str, set[int]] = {}
        for site in self._before:
            for name in site.objects:
                accesses.setdefault(name, set()).update(site.selection)
        return accesses

    def of(self, remark: Remark) -> Selection:
        """Returns the accesses that the remark names; failing that, those on its line; or else those to its objects."""
        if remark.accesses:
            return NOTHING.union(remark.selection, (note.access_id for note in remark.accesses))
        if remark.selection:
            return NOTHING.union(remark.selection, *(self._merged.get(member, NOTHING) for member in remark.selection))
        place = remark.file, remark.line
        on_its_line = _union(site for site in self._before if (site.label.file, site.label.line) == place)
        if remark.line and on_its_line:
            return on_its_line
        return NOTHING.union(*(self._by_object.get(name, ()) for name in _names_in(remark.message)))


def in_words(report: Report, selection: Selection) -> str:
    """Describes the picked accesses, such as `store B[j, i] (line 15)`."""
    sites = [site for site in report.before.sites if site.selection & selection]
    names = list(dict.fromkeys(f"{site.label}s" if site.place is None else str(site.label) for site in sites))
    if idle := len(selection - _union(sites)):
        names.append(f"{counted(idle, 'access')} that {'does' if idle == 1 else 'do'} not run")
    return listed(names)
