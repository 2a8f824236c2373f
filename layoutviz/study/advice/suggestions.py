"""What `advise` answers with, as plain data."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from layoutviz.pipeline.context import Change
from layoutviz.plugin.discovery import Failure
from layoutviz.study.advice.titles import title_of
from layoutviz.study.causes.idle_loops import IdleLoops
from layoutviz.study.patches.patch import Patch
from layoutviz.study.reports.report import SCHEMA, change
from layoutviz.targets.words import OPENCL_WORDS, GpuWords
from layoutviz.units import format_seconds, format_size


@dataclass(frozen=True)
class Measured:
    """What came of running a cure on this machine. Its results were those of the original."""

    speedup: float
    speedup_low: float  # its 95% confidence interval
    speedup_high: float
    within_noise: bool
    before_seconds: float  # the median of one call
    after_seconds: float
    build: str  # completes the sentence "Both sides were built …"
    timed: Literal["patch", "passes"]  # the patched source, or the IR that the passes leave
    checked: Literal["patch", "passes"]

    @property
    def is_faster(self) -> bool:
        return self.speedup > 1 and not self.within_noise

    def __str__(self) -> str:
        times = f"{format_seconds(self.before_seconds)} → {format_seconds(self.after_seconds)}"
        return f"measured {self.speedup:.2f}× ({'within noise' if self.within_noise else times})"


@dataclass(frozen=True)
class Suggestion:
    """One or two passes that were tried, and what came of it."""

    passes: list[str]  # to append to the pipeline
    tried: str  # the settings that led to it
    summary: str
    gain: float  # the share of the time that it saves; on a GPU, of the cost
    extra_bytes: int
    misses: dict[str, list[int]]  # level: before, after
    changes: list[Change]
    gpu: dict[str, list[int]] = field(default_factory=dict)  # figure: before, after
    is_estimate: bool = False  # its figures come from samples
    patch: str = ""  # a unified diff of the user's files, if there is a safe one
    no_patch: str = ""  # otherwise a sentence that says why not
    source_patch: Patch | None = field(default=None, repr=False)  # the files behind `patch`, before and after
    measured: Measured | None = None  # only on request
    words: GpuWords = field(default=OPENCL_WORDS, repr=False)

    @staticmethod
    def declined(tried: str, reason: str) -> Suggestion:
        """Returns the entry for a pass that changed nothing, with its reason."""
        return Suggestion([], tried, reason, gain=0, extra_bytes=0, misses={}, changes=[])

    @property
    def title(self) -> str:
        """What to do, in a few plain words, such as "Pad the rows of B"."""
        return title_of([text.partition(":")[0] for text in self.passes or self.tried.split(", then ")], self.changes)

    @property
    def pass_flags(self) -> list[str]:
        """The words that add its passes to a command."""
        return [word for text in self.passes for word in ("--pass", text)]

    @property
    def predicted_speedup(self) -> float:
        """The modelled time before it, over that after it."""
        return 1 / max(1 - self.gain, 1e-9)

    @property
    def measured_speedup(self) -> float | None:
        """The time on the clock before it, over that after it. It is None unless it was measured."""
        return self.measured.speedup if self.measured else None

    @property
    def instructions(self) -> list[str]:
        """Sentences that say what to change by hand."""
        return list(dict.fromkeys(change.words for change in self.changes if change.words))

    def to_json(self) -> dict[str, Any]:
        """Returns it as it stands in the JSON of the advice."""
        entry = asdict(replace(self, changes=[], source_patch=None))
        del entry["source_patch"], entry["words"]
        shown = "object", "c", "numpy", "ir", "words"
        entry["changes"] = [{name: getattr(change, name) for name in shown} for change in self.changes]
        entry["patch_folder"] = str(self.source_patch.folder) if self.source_patch else ""
        entry["patch_notes"] = list(self.source_patch.notes) if self.source_patch else []
        return entry | {"predicted_speedup": self.predicted_speedup, "measured_speedup": self.measured_speedup}

    @property
    def speedups(self) -> str:
        """The predicted speed-up, after the measured one if there is one."""
        return f"{self.measured}; {self._prediction}" if self.measured else self._prediction

    @property
    def side_effects(self) -> str:
        """What changes besides the time, in words."""
        figures = {f"{level} misses": counts for level, counts in self.misses.items()}
        if self.gpu:  # its misses are too rough to judge a cure by
            figures = {self.words.memory(name.replace("_", " ")): counts for name, counts in self.gpu.items()}
        moved = [f"{name} {change(old, new)}" for name, (old, new) in figures.items() if abs(new - old) * 200 > old]
        memory = f"{format_size(self.extra_bytes)} more memory" if self.extra_bytes > 0 else "no more memory"
        return "; ".join([*moved, memory])

    @property
    def effect(self) -> str:
        """Its speed-up and what else changes, in words."""
        return f"{self.speedups}; {self.side_effects}"

    @property
    def _prediction(self) -> str:
        source = ", estimated from samples" if self.is_estimate else ""
        if self.gpu:
            return f"memory requests cost {abs(self.gain):.1%} {'less' if self.gain >= 0 else 'more'}{source}"
        return f"predicted speed-up {self.predicted_speedup:.2f}×{source}"

    @property
    def verdict(self) -> str:
        """What came of trying it, in words."""
        return f"{self.effect}. {self.summary}" if self.gain or self.measured else self.summary

    def code(self, most: int) -> dict[str, list[str]]:
        """Returns the lines of the first `most` changes to make, by language."""
        shown, left_out = self.changes[:most], len(self.changes) - most
        texts_by_language = {
            "C": [edit.c for edit in shown],
            "NumPy": [edit.numpy for edit in shown],
            "IR": [edit.ir for edit in shown],
        }
        ending = [f"… and {left_out} more"] if left_out > 0 else []
        return {
            language: [line for text in texts for line in text.splitlines()] + ending
            for language, texts in texts_by_language.items()
            if any(texts)
        }


@dataclass(frozen=True)
class Advice:
    """The suggestions that help, and those that were tried in vain."""

    advice: list[Suggestion]  # best first; empty when nothing helps
    also_tried: list[Suggestion]
    assumptions: list[str]
    plugin_errors: list[Failure] = field(default_factory=list)
    idle_loops: IdleLoops | None = None  # if the loops never ran, so that nothing was tried
    compiler_flags: list[str] = field(default_factory=list)  # to add to the user's, for the passes to apply
    measuring: list[str] = field(default_factory=list)  # sentences on how it was measured, if that was asked for

    def to_json(self) -> dict[str, Any]:
        """Returns what `layoutviz advise --json` prints, as dictionaries and lists."""
        return {
            "schema": SCHEMA,
            "exact": not self.assumptions,
            **asdict(replace(self, advice=[], also_tried=[])),
            "advice": [suggestion.to_json() for suggestion in self.advice],
            "also_tried": [suggestion.to_json() for suggestion in self.also_tried],
        }
