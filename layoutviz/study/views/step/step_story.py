"""One access of a block, in figures and in words."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.classify import CAPACITY, COMPULSORY, MISS_CLASSES
from layoutviz.engine.machine.cache.policies import EMPTY
from layoutviz.engine.machine.observers.watched import ADDRESS, HIT, KIND, LINE, VICTIM, WRITE
from layoutviz.study.views.step.step import Block
from layoutviz.study.views.step.step_names import NamedSite
from layoutviz.units import counted

OUTCOMES = (*(f"{name} miss" for name in MISS_CLASSES), "hit")
_MEMBER = re.compile(r"(\w+)\[[^.]*\]((?:\.\w+)+)")
_WHY_IT_GOES = {
    "lru": "least recently used",
    "fifo": "first in",
    "plru": "where the tree's bits point",
    "random": "drawn at random",
}


@dataclass(frozen=True)
class Touch:
    kind: int
    line: int
    address: int
    victim: int | None
    is_written_back: bool


@dataclass(frozen=True)
class Story:
    block: Block
    position: int
    site: NamedSite
    first_byte: int
    size: int
    indices: str
    touches: list[Touch]  # none if the levels above have it
    written: list[tuple[int, bool]]  # lines that a level above writes back, and whether each is passed on

    @staticmethod
    def of(block: Block, position: int) -> Story:
        at, own, accesses = position - block.start, block.events_of(position), block.accesses
        touches, written, site = [], [], int(accesses.site[at])
        events = block.events[:, own][[KIND, LINE, ADDRESS, VICTIM]].T.tolist()
        for (kind, line, address, victim), writes in zip(events, block.writes_back[own].tolist(), strict=True):
            if kind != WRITE:
                touches.append(Touch(kind, line, address, None if victim == EMPTY else victim, writes))
            elif block.above:
                written.append((line, writes))
        return Story(
            block, position, block.names.site(site, bool(accesses.is_store[at])),
            int(accesses.address[at]), int(accesses.size[at]), block.indices.text(at, site), touches, written,
        )  # fmt: skip

    @property
    def main(self) -> Touch | None:
        """The one that is explained: the first miss, if there is any."""
        return min(self.touches, key=lambda touch: touch.kind == HIT, default=None)

    @property
    def address(self) -> int:
        return (self.main.address if self.main else self.first_byte) % (1 << 64)

    @property
    def split(self) -> tuple[int, int, int]:
        """Tag, set and offset."""
        line, offset = divmod(self.address, self.block.level.line)
        return *divmod(line, self.block.level.sets), offset

    @property
    def unit(self) -> str:
        return "page" if self.block.is_tlb else "line"

    @property
    def action(self) -> str:
        label, element = self.site.label, self.block.names.element(self.first_byte)
        if (member := _MEMBER.fullmatch(label.text)) and element.startswith(f"{member[1]}["):
            element = element.partition("+")[0] + member[2]
        return f"{'store' if label.is_store else 'load'} {element}"

    @property
    def source(self) -> str:
        label = self.site.label
        return f"line {label.line}: {self.site.source or label.text}" if label.line else label.text

    @property
    def outcome(self) -> str:
        return OUTCOMES[self.main.kind] if self.main else f"does not reach {self.block.level.name}"

    @property
    def spread(self) -> str:
        """Of an access that takes several lines."""
        counts = np.bincount([touch.kind for touch in self.touches], minlength=HIT + 1)
        counts += self.block.untold[:WRITE] * (self.position == self.block.start)
        hits, total = int(counts[HIT]), int(counts.sum())
        outcomes = f"{counted(hits, 'hit')}, {counted(total - hits, 'miss')}"
        return f"{counted(total, self.unit)}: {outcomes}" if total > 1 else ""

    @property
    def reason(self) -> str:
        block, main, (tag, home, _), unit = self.block, self.main, self.split, self.unit
        level = block.level
        if not main:
            return f"It hit in {' or '.join(block.above)}, so {level.name} is not asked."
        if main.kind == HIT:
            return f"Set {home:,} holds tag {tag:#x}."
        if main.kind == COMPULSORY:
            return f"This {unit} has never been in {level.name}."
        if main.kind == CAPACITY:
            return f"Too much came since its last use: {level.name} holds {counted(level.lines, unit)}."
        if level.sets == 1:
            return f"It was here, and LRU would have kept it, but {level.policy} replacement did not."
        return f"It was here and would fit in {level.name}, but set {home:,} has only {counted(level.ways, 'way')}."

    @property
    def consequence(self) -> str:
        block, main, parts = self.block, self.main, []
        level = block.level
        if main and main.victim is not None:
            fate = "" if block.is_tlb else ": dirty, so written back" if main.is_written_back else ": clean, so dropped"
            why = f" ({_WHY_IT_GOES[level.policy]})" * (level.ways > 1)
            parts.append(f"Evicts {block.names.held(main.victim, level.line)}{why}{fate}.")
        elif main and main.kind != HIT:
            parts.append("It takes an empty way.")
        elif main and self.site.label.is_store and not (block.above or block.is_tlb):
            parts.append("The store leaves the line dirty.")
        for line, is_passed_on in self.written[:1]:
            name = block.names.held(line, level.line)
            parts.append(f"{name} is written back {'past' if is_passed_on else 'into'} {level.name}.")
        return " ".join(parts)


def story_rows(block: Block) -> list[list[str | int | float]]:
    """Headings, then each line that an access of the block asks for."""
    level, names = block.level, block.names
    rows: list[list[str | int | float]] = [
        ["access", "kind", "element", "indices", "address", "tag", "set", "offset", "outcome", "victim", "written back"]
    ]
    for position in range(block.start, block.stop):
        whole = Story.of(block, position)
        for story in [replace(whole, touches=[touch]) for touch in whole.touches] or [whole]:
            victim = story.main.victim if story.main else None
            fate = ["", ""]
            if story.main and victim is not None:
                fate = [names.held(victim, level.line), "yes" if story.main.is_written_back else "no"]
            what = story.action.split(" ", 1)
            rows.append([position, *what, story.indices, f"{story.address:#x}", *story.split, story.outcome, *fate])
    return rows
