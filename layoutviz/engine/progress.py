"""How long work says how far it has come, and is told to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from layoutviz.engine.streams.runs import Runs

Checkpoint = Callable[[], None]  # called often during long work; it raises to cancel


class Meter:
    """A checkpoint that also knows the progress. Subclasses show it, or cancel, in `__call__`."""

    def __init__(self) -> None:
        self.begin("")

    def __call__(self) -> None:
        pass

    @property
    def done(self) -> float | None:
        """From 0 to 1; None where the end is not known."""
        return self._begin + self._weight * min(self._shares.values(), default=0) if self._weight else None

    def begin(self, task: str, begin: float = 0, weight: float = 0) -> None:
        self.task, self._begin, self._weight = task, begin, weight
        self._shares: dict[str, float] = {}

    def reach(self, share: float, step: str) -> None:
        self._shares = self._shares | {step: min(max(self._shares.get(step, 0), share), 1)}


def begin(checkpoint: Checkpoint, task: str, weight: float = 0) -> None:
    if isinstance(checkpoint, Meter):
        checkpoint.begin(task, 0, weight)


def reach(checkpoint: Checkpoint, share: float, step: str = "traced") -> None:
    """One step of the running task has come so far; the task is as far as its slowest."""
    if isinstance(checkpoint, Meter):
        checkpoint.reach(share, step)
    checkpoint()


class Odometer:
    """For a trace of `length` accesses, which short cuts may have weighted, thinned and skipped."""

    def __init__(self, checkpoint: Checkpoint, length: int) -> None:
        self._checkpoint, self._length, self.passed = checkpoint, max(length, 1), 0

    def along(self, pieces: Iterable[Runs]) -> Iterator[Runs]:
        for piece in pieces:
            reach(self._checkpoint, self.passed / self._length, "simulated")
            yield piece
            self.passed += piece.weighted_length


def in_turn(checkpoint: Checkpoint, tasks: Sequence[tuple[str, float, Callable[[], object]]]) -> None:
    """Each task has a name, and a weight for its share of the time."""
    total, passed = sum(weight for _, weight, _ in tasks), 0.0
    for name, weight, work in tasks:
        if isinstance(checkpoint, Meter):
            checkpoint.begin(name, passed / total, weight / total)
        work()
        passed += weight
