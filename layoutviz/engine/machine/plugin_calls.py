"""All calls into a plugin's replacement policy or set index. Each is guarded, and each answer is checked."""

from __future__ import annotations

import operator
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import copy, deepcopy
from typing import Any

import numpy as np

from layoutviz.engine.machine.events import EMPTY
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.errors import UsageError
from layoutviz.targets.model import CacheLevel
from layoutviz.targets.plugin_code import KnownSets, PluginCode

_HIT, _FILL, _VICTIM = _QUESTIONS = range(3)  # as in `cores.c`
_BYTES_FOR_A_SET = 500  # roughly, of a policy's object


def sets_by_plugin(lines: Ints, level: CacheLevel) -> Ints:
    """Returns the set that the level's set index gives each of those lines."""
    code = level.set_index_code
    if not lines.size:
        return np.zeros(lines.shape, np.int64)
    if isinstance(code, KnownSets):
        return np.array([code.set_by_line[line] for line in lines.ravel().tolist()]).reshape(lines.shape)
    if code is None:
        raise UsageError(f"{level.name}'s set index {level.set_index} has not been loaded")
    with code.running():
        asked = lines.astype(np.int64).ravel()  # a copy, which the plugin may change
        sets = np.asarray(code.make(level.sets).set_of(asked))
        if sets.shape != asked.shape or sets.dtype.kind not in "iu":
            raise TypeError("set_of must return an array with one whole number for each line")
        if sets.min() < 0 or sets.max() >= level.sets:
            wrong = sets.min() if sets.min() < 0 else sets.max()
            raise ValueError(f"set_of gave set {wrong}, but the sets are 0 to {level.sets - 1}")
    return np.ascontiguousarray(sets, np.int64).reshape(lines.shape)


class SetPolicies:
    """An object of the plugin's policy for each set of a level, made when that set is first touched."""

    def __init__(self, level: CacheLevel) -> None:
        if level.policy_code is None:
            raise UsageError(f"{level.name}'s policy {level.policy} has not been loaded")
        self._code: PluginCode = level.policy_code
        self._ways = level.ways
        self._changeable: dict[int, Any] = {}
        self._shared: dict[int, Any] = {}  # with copies of this level, so each must be copied before it is used

    def __deepcopy__(self, _: object) -> SetPolicies:
        """Returns a copy that shares the policies' objects for now. The step view copies levels often."""
        self._shared, self._changeable = self._shared | self._changeable, {}
        twin = copy(self)
        twin._changeable = {}
        return twin

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        return _BYTES_FOR_A_SET * (len(self._changeable) + len(self._shared))

    def running(self) -> AbstractContextManager[None]:
        return self._code.running()

    def _of_set(self, number: int) -> Any:
        if number not in self._changeable:
            is_new = number not in self._shared
            self._changeable[number] = self._code.make(self._ways) if is_new else deepcopy(self._shared[number])
        return self._changeable[number]

    def _victim(self, policy: Any) -> int:
        answer = policy.victim()
        if not (hasattr(answer, "__index__") and 0 <= answer < self._ways):
            raise ValueError(f"victim returned {answer!r}, but the ways are 0 to {self._ways - 1}")
        return operator.index(answer)

    def touch(self, held_lines: Ints, lines: Ints, sets: Ints) -> tuple[Ints, Ints]:
        """Touches the lines in order, and returns the position and the victim of each miss.

        `held_lines` has the level's lines by way and set, and is brought up to date.
        """
        touched_sets, rows = np.unique(sets, return_inverse=True)
        lines_by_row = held_lines[:, touched_sets].T.tolist()
        missed, victims = [], []
        with self.running():
            policies = [self._of_set(number) for number in touched_sets.tolist()]
            for position, (line, row) in enumerate(zip(lines.tolist(), rows.tolist(), strict=True)):
                held, policy = lines_by_row[row], policies[row]
                if line in held:
                    policy.hit(held.index(line))
                    continue
                way = held.index(EMPTY) if EMPTY in held else self._victim(policy)
                missed.append(position)
                victims.append(held[way])
                held[way] = line
                policy.fill(way)
        held_lines[:, touched_sets] = np.array(lines_by_row, np.int64).T
        return np.array(missed, np.int64), np.array(victims, np.int64)

    @contextmanager
    def answering(self) -> Iterator[Callable[[int], int]]:
        """Gives the function through which `cores.c` calls the policies. What they raise is raised at the end."""
        failures: list[BaseException] = []
        answers = self._answers(failures)
        next(answers)
        with self.running():
            yield answers.send
            if failures:
                raise failures[0]

    def _answers(self, failures: list[BaseException]) -> Generator[int, int, None]:
        """Answers each question that is sent to it. No exception can pass through C, so it keeps them in `failures`.

        It is a generator so that it resumes inside its `try`. A function would meet a Ctrl-C before reaching that.
        """
        way = 0
        try:
            while True:
                place, question = divmod((yield way), len(_QUESTIONS))
                number, way = divmod(place, self._ways)
                policy = self._of_set(number)
                if question == _HIT:
                    policy.hit(way)
                elif question == _FILL:
                    policy.fill(way)
                else:
                    way = self._victim(policy)
        except GeneratorExit:
            return
        except BaseException as failure:
            failures.append(failure)
        while True:
            yield 0
