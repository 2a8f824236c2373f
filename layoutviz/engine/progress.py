"""How long work says how far it has come, and is told to stop."""

from __future__ import annotations

from collections.abc import Callable, Sequence

Checkpoint = Callable[[], None]  # called often during long work; it raises to cancel


def no_checkpoint() -> None:
    """Does nothing: it is the checkpoint for work that nobody will cancel."""


class Meter:
    """A checkpoint that also knows the progress. Subclasses show it, or cancel, in `__call__`."""

    def __init__(self) -> None:
        self.begin("")

    def __call__(self) -> None:
        pass

    @property
    def done(self) -> float | None:
        """The share of all the work that is done, from 0 to 1; None where the end is not known."""
        if not self._weight:
            return None
        return self._done_before + self._weight * min(self._shares.values(), default=0)

    def begin(self, task: str, done_before: float = 0, weight: float = 0) -> None:
        """Starts a task that takes the share `weight` of all the work; 0 means that its length is not known."""
        self.task = task
        self._done_before, self._weight = done_before, weight
        self._shares: dict[str, float] = {}

    def reach(self, share: float, step: str) -> None:
        """Notes how far one step of the task has come. A step never goes back."""
        # The dictionary is replaced and not changed, since another thread may be reading it.
        self._shares = self._shares | {step: min(max(self._shares.get(step, 0), share), 1)}


def begin(checkpoint: Checkpoint, task: str, weight: float = 0) -> None:
    """Names the task that starts now, if the checkpoint shows progress."""
    if isinstance(checkpoint, Meter):
        checkpoint.begin(task, 0, weight)


def reach(checkpoint: Checkpoint, share: float, step: str = "traced") -> None:
    """Says how far one step of the running task has come, and may cancel. The task is as far as its slowest step."""
    if isinstance(checkpoint, Meter):
        checkpoint.reach(share, step)
    checkpoint()


def in_turn(checkpoint: Checkpoint, tasks: Sequence[tuple[str, float, Callable[[], object]]]) -> None:
    """Runs the tasks in order. Each has a name, and a weight for its share of the time."""
    total, passed = sum(weight for _, weight, _ in tasks), 0.0
    for name, weight, work in tasks:
        if isinstance(checkpoint, Meter):
            checkpoint.begin(name, passed / total, weight / total)
        work()
        passed += weight
