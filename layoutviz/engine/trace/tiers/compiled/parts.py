"""A part of a routine that is to be compiled, and the description of its code that the runner gets."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.plan import Edge, Op, PlanNode, Register


class Topic(Enum):
    """What compiled code may ask Python."""

    OPERATION = auto()  # to do this operation
    PAUSE = auto()  # to take the log; the answer says whether to stop
    LOOK = auto()  # whether this loop seems endless
    CALLEE = auto()  # for the code that this call reaches
    TOO_DEEP = auto()


class Question(NamedTuple):
    """A place in the code that may ask. Its number in the run lies at `word`."""

    topic: Topic
    word: int
    node: PlanNode
    op: Op | None = None


class Part(NamedTuple):
    """What to compile: a whole routine, the rest of one from some node on, or the loop with that header."""

    facts: RoutineFacts
    entry: PlanNode
    is_loop: bool = False

    @property
    def is_whole(self) -> bool:
        return self.entry is self.facts.routine.nodes[0]

    @property
    def nodes(self) -> list[PlanNode]:
        order = self.facts.flow.order
        return [node for node in order if node in self.facts.loop_at[self.entry].blocks] if self.is_loop else order


@dataclass
class Code:
    """A part's IR, and what its words are for."""

    text: str = ""
    words: int = 0
    inputs: list[Register] = field(default_factory=list)  # unless it is whole, and takes arguments
    outputs: list[Register] = field(default_factory=list)  # of a loop, at each exit
    exits: list[Edge] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    symbols: dict[int, Register] = field(default_factory=dict)
    counters: dict[int, PlanNode] = field(default_factory=dict)  # how often each node ran
    ranges: dict[int, Op] = field(default_factory=dict)
    depth: int | None = None  # the word that points to the number of the function's running calls
    places: list[int] = field(default_factory=list)  # the first word of each `Place`
    widest: dict[int, int] = field(default_factory=dict)  # by site: its largest access of a fixed size
