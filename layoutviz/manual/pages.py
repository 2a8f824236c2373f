"""Finds the manual's pages, cuts them into sections, and searches them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

FIRST_PAGE = "README.md"
_HEADING = re.compile(r"(#{1,6}) +(.+)")
_LINK = re.compile(r"!?\[([^\]]*)\]\(([^)]*)\)")


@cache
def manual_folder() -> Path:
    """Returns the folder of the pages. A wheel holds a copy of docs/, and a checkout has docs/ itself."""
    data = Path(str(files("layoutviz_data")))
    return data / "manual" if (data / "manual").is_dir() else data.parents[1] / "docs"


def page_text(page: str) -> str:
    """Returns a page's Markdown. Raises `OSError` if there is no such page."""
    return (manual_folder() / page).read_text(encoding="utf-8")


def page_names() -> list[str]:
    """Returns the file name of each page, in the order in which the first page lists them."""
    present = sorted(path.name for path in manual_folder().glob("*.md"))
    linked = [link[2].partition("#")[0] for link in _LINK.finditer(page_text(FIRST_PAGE))]
    return [name for name in dict.fromkeys([FIRST_PAGE, *linked, *present]) if name in present]


def anchors_of(headings: Iterable[str]) -> list[str]:
    """Returns the name by which a link reaches each of a page's headings. The rule is GitHub's."""
    anchors = []
    seen: Counter[str] = Counter()
    for heading in headings:
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchors.append(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return anchors


@dataclass(frozen=True)
class Section:
    """A heading with the text under it, up to the next heading of any depth. Neither has links or backticks."""

    page: str
    anchor: str
    depth: int  # 1 for the page's title
    heading: str
    text: str

    @property
    def place(self) -> str:
        """The section as a link names it."""
        return f"{self.page}#{self.anchor}"


@cache
def sections_of(page: str) -> list[Section]:
    depths: list[int] = []
    headings: list[str] = []
    bodies: list[list[str]] = []
    is_in_code = False
    for line in page_text(page).splitlines():
        if line.startswith("```"):
            is_in_code = not is_in_code
            continue
        plain = _LINK.sub(r"\1", line).replace("`", "")
        if not is_in_code and (heading := _HEADING.fullmatch(plain)):
            depths.append(len(heading[1]))
            headings.append(heading[2].strip())
            bodies.append([])
        elif bodies:
            bodies[-1].append(plain)
    texts = [" ".join(" ".join(body).split()) for body in bodies]
    return [Section(page, *parts) for parts in zip(anchors_of(headings), depths, headings, texts, strict=True)]


def title_of(page: str) -> str:
    sections = sections_of(page)
    return sections[0].heading if sections else page


def search(query: str) -> list[Section]:
    """Returns the sections that hold each word of the query, whatever its case. The most fitting come first."""
    words = query.lower().split()
    phrase = " ".join(words)
    found = []
    for page in page_names():
        for section in sections_of(page):
            whole = f"{section.heading} {section.text}".lower()
            if words and all(word in whole for word in words):
                found.append(section)

    def fit(section: Section) -> tuple[bool, bool, int]:
        heading = section.heading.lower()
        return heading == phrase, phrase in heading, section.text.lower().count(phrase)

    return sorted(found, key=fit, reverse=True)
