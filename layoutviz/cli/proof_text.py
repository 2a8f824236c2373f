"""The results of `verify` and `measure`, for people."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from layoutviz.study.native.measure import Measurement
    from layoutviz.study.native.verify import Verification


def _with_caveats(lines: list[str], result: Verification | Measurement) -> str:
    for title, texts in (("Notes", result.notes), ("Assumptions", result.assumptions)):
        lines += ["", title, *(f"  {text}" for text in texts)] * bool(texts)
    return "\n".join(lines)


def verification_text(result: Verification) -> str:
    lines = [result.summary]
    for title, texts in (("Also the same", result.tried), ("Not tried", result.not_tried)):
        if texts:
            lines += ["", title, *(f"  {text}" for text in texts)]
    return _with_caveats(lines, result)


def measurement_text(result: Measurement) -> str:
    heading = f"{len(result.before.samples):,} rounds on this machine ({result.cpu})"
    timings = [f"  before  {result.before}", f"  after   {result.after}"]
    return _with_caveats([result.summary, result.prediction, "", heading, *timings], result)
