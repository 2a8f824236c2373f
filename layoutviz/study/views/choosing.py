"""Says which pictures an input has, and which of them shows its costliest finding."""

from __future__ import annotations

from layoutviz.study.reports.report import Report
from layoutviz.study.views.requests.picture import GPU_SOURCES, telling_source
from layoutviz.study.views.sharing.picture import SHARING_KINDS, sharing
from layoutviz.study.views.viewpoint import PictureSource

OF_SOME_INPUTS: tuple[PictureSource, ...] = (*GPU_SOURCES, sharing)  # the only ones that open by themselves


def can_draw(source: PictureSource, *, is_gpu: bool, threads: int) -> bool:
    """Tells whether there is such a picture. `threads` is 0 for an input that starts none."""
    if source is sharing:
        return threads > 0 and not is_gpu
    return is_gpu or source not in GPU_SOURCES


def opening_picture(report: Report, *, is_launched: bool) -> PictureSource | None:
    """Returns the picture to open with, or None if the one in front will do."""
    if report.before.gpu:
        return telling_source(report) if is_launched else None
    findings = report.before.findings
    return sharing if findings and findings[0].kind in SHARING_KINDS else None
