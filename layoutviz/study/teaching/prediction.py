"""What a lesson asks the student to predict before it shows any result."""

from __future__ import annotations

import re
from dataclasses import dataclass

from layoutviz.study.teaching.lesson_prose import Prose

# The handout's script judges a guess in the same way.
_LEADING_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


def _leading_number(text: str) -> float | None:
    match = _LEADING_NUMBER.match(text.strip())
    return float(match[0].replace(",", "")) if match else None


@dataclass(frozen=True)
class Prediction:
    """A question with its true answer. With no choices, the student types a guess."""

    question: Prose
    choices: tuple[str, ...]
    truth: Prose

    def is_right(self, guess: str) -> bool | None:
        """Judges a choice, or a typed number. It returns None for other words, which only a person can judge."""
        truth = self.truth.plain
        if self.choices:
            return guess == truth
        if guess.strip().lower() == truth.lower():
            return True
        guessed, true = _leading_number(guess), _leading_number(truth)
        return None if guessed is None or true is None else guessed == true
