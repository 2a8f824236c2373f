"""One access of a block, in figures and in words."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.events import CAPACITY, COHERENCE, COMPULSORY, EMPTY, MISS_CLASSES
from layoutviz.engine.machine.indexing import set_of, tag_of
from layoutviz.engine.machine.observers.logs import ADDRESS, HIT, KIND, LINE, LOST, THREAD, VICTIM, WRITE
from layoutviz.study.views.places import line_name
from layoutviz.study.views.step.picture import StepBlock
from layoutviz.study.views.step.step_names import NamedSite
from layoutviz.targets.model import POLICIES
from layoutviz.units import counted, listed

OUTCOMES = (*(f"{name} miss" for name in MISS_CLASSES), "hit")
_MEMBER = re.compile(r"(\w+)\[[^.]*\]((?:\.\w+)+)")


@dataclass(frozen=True)
class Touch:
    """What happened to one line of an access."""

    kind: int
    line: int
    address: int
    victim: int | None
    is_written_back: bool


@dataclass(frozen=True)
class Story:
    """What one access does to the level that is shown."""

    block: StepBlock
    position: int
    site: NamedSite
    first_byte: int
    size: int
    indices: str
    touches: list[Touch]  # none if the levels above have it
    written: list[tuple[int, bool]]  # lines that a level above writes back, and whether each is passed on
    thread: int
    losers: list[int]  # the threads from whose copies of the level it takes a line; of each copy, the first

    @staticmethod
    def of(block: StepBlock, position: int) -> Story:
        at, accesses = position - block.start, block.accesses
        site, columns = int(accesses.site[at]), block.events_of(position)
        touches, written, losers = [], [], set()
        events = block.events[:, columns][[KIND, LINE, ADDRESS, VICTIM, THREAD]].T.tolist()
        for (kind, line, address, victim, user), writes in zip(
            events, block.writes_back[columns].tolist(), strict=True
        ):
            if kind < WRITE:
                touches.append(Touch(kind, line, address, None if victim == EMPTY else victim, writes))
            elif kind == WRITE and block.above:
                written.append((line, writes))
            elif kind == LOST:
                losers.add(user)
        thread = int(accesses.threads[at])
        indices = f"thread {thread}" if block.level.threads > 1 else block.indices.text(at, site)
        return Story(
            block, position, block.names.site(site, bool(accesses.is_store[at])),
            int(accesses.address[at]), int(accesses.size[at]), indices, touches, written, thread, sorted(losers),
        )  # fmt: skip

    @property
    def main(self) -> Touch | None:
        """The touch that is explained: the first miss, if there is any."""
        return min(self.touches, key=lambda touch: touch.kind == HIT, default=None)

    @property
    def address(self) -> int:
        return (self.main.address if self.main else self.first_byte) % (1 << 64)

    @property
    def split(self) -> tuple[int, int, int]:
        """The tag, the set and the offset of `address`."""
        line, offset = divmod(self.address, self.block.level.line)
        return tag_of(line, self.block.level), set_of(line, self.block.level), offset

    @property
    def unit(self) -> str:
        return line_name(self.block.level)

    @property
    def action(self) -> str:
        label, element = self.site.label, self.block.names.element(self.first_byte)
        member = _MEMBER.fullmatch(label.text)
        if member and element.startswith(f"{member[1]}["):
            element = element.partition("+")[0] + member[2]
        return f"{label.kind} {element}"

    @property
    def source(self) -> str:
        label = self.site.label
        return f"{label.place}: {self.site.source or label.text}" if label.line else label.text

    @property
    def outcome(self) -> str:
        if not self.main:
            return f"does not reach {self.block.level.name}"
        if self.block.warm_up:
            return "likely hit" if self.main.kind == HIT else "likely miss"
        return OUTCOMES[self.main.kind]

    @property
    def spread(self) -> str:
        """The hits and misses of an access that takes several lines; empty for any other."""
        counts = np.bincount([touch.kind for touch in self.touches], minlength=HIT + 1)
        if self.position == self.block.start:
            counts += self.block.untold[:WRITE]
        hits, total = int(counts[HIT]), int(counts.sum())
        outcomes = f"{counted(hits, 'hit')}, {counted(total - hits, 'miss')}"
        return f"{counted(total, self.unit)}: {outcomes}" if total > 1 else ""

    @property
    def reason(self) -> str:
        """A sentence on why it hit or missed."""
        level, main = self.block.level, self.main
        tag, set_number, _ = self.split
        if not main:
            return f"It hit in {' or '.join(self.block.above)}, so {level.name} is not asked."
        if main.kind == HIT:
            return f"Set {set_number:,} holds tag {tag:#x}."
        if main.kind == COMPULSORY and self.block.warm_up:
            return f"This {self.unit} has not been in {level.name} for at least {self.block.warm_up:,} accesses."
        if main.kind == COMPULSORY:
            return f"This {self.unit} has never been in {level.name}."
        if main.kind == CAPACITY:
            return f"Too much came since its last use: {level.name} holds {counted(level.lines, self.unit)}."
        if main.kind == COHERENCE:
            return "It was here until another core wrote to it."
        if level.sets == 1:
            return f"It was here, and LRU would have kept it, but {level.policy} replacement did not."
        ways = counted(level.ways, "way")
        if level.policy != "lru" and level.ways > 1:  # LRU in the same sets might have kept it
            return f"It would fit in {level.name}, but {level.policy} replacement evicted it from set {set_number:,}."
        return f"It was here and would fit in {level.name}, but set {set_number:,} has only {ways}."

    @property
    def consequence(self) -> str:
        """Sentences on what it changes in the level."""
        block, main = self.block, self.main
        level, parts = block.level, []
        if main and main.victim is not None:
            why = f" ({POLICIES.get(level.policy, f'chosen by {level.policy}')})" if level.ways > 1 else ""
            if not block.is_tlb:
                why += ": dirty, so written back" if main.is_written_back else ": clean, so dropped"
            parts.append(f"Evicts {block.names.held(main.victim, level.line)}{why}.")
        elif main and main.kind != HIT and block.warm_up:
            parts.append("What it evicts is not known yet.")
        elif main and main.kind != HIT:
            parts.append("It takes an empty way.")
        elif main and self.site.label.is_store and not (block.above or block.is_tlb):
            parts.append("The store leaves the line dirty.")
        if self.losers:
            threads = "thread" if len(self.losers) == 1 else "threads"
            parts.append(f"It takes the line from the {level.name} of {threads} {listed(list(map(str, self.losers)))}.")
        if self.written:
            line, is_passed_on = self.written[0]
            name = block.names.held(line, level.line)
            parts.append(f"{name} is written back {'past' if is_passed_on else 'into'} {level.name}.")
        return " ".join(parts)


def story_rows(block: StepBlock) -> list[list[str | int | float]]:
    """Returns a row of headings, and then one for each line that an access of the block asks for."""
    level, names = block.level, block.names
    rows: list[list[str | int | float]] = [
        ["access", "kind", "element", "indices", "address", "tag", "set", "offset", "outcome", "victim", "written back"]
    ]
    for position in range(block.start, block.stop):
        whole = Story.of(block, position)
        for story in [replace(whole, touches=[touch]) for touch in whole.touches] or [whole]:
            fate = ["", ""]
            if story.main and story.main.victim is not None:
                fate = [names.held(story.main.victim, level.line), "yes" if story.main.is_written_back else "no"]
            what = story.action.split(" ", 1)
            rows.append([position, *what, story.indices, f"{story.address:#x}", *story.split, story.outcome, *fate])
    return rows
