"""The pictures, for the window's tabs and for `render`. Adding one takes one entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.views.address_page import AddressPage
from layoutviz.gui.views.arrays.page import ArrayPage
from layoutviz.gui.views.bytes.page import BytesPage, about_bytes
from layoutviz.gui.views.details.page import ExhibitsPage
from layoutviz.gui.views.evictions.page import EvictionsPage, about_evictions
from layoutviz.gui.views.gpu_headline import (
    about_banks,
    about_requests,
    about_sectors,
    banks_model,
    requests_model,
    sectors_model,
)
from layoutviz.gui.views.headline import (
    about_addresses,
    about_details,
    about_merges,
    about_misses,
    arithmetic_model,
    level_model,
)
from layoutviz.gui.views.merges.page import MergePage
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.requests.bars import RequestsPage
from layoutviz.gui.views.requests.pages import BanksPage, SectorsPage
from layoutviz.gui.views.sets.page import SetsPage
from layoutviz.gui.views.step.page import StepPage, about_step
from layoutviz.study.reports.report import Report
from layoutviz.study.views import pictures as sources
from layoutviz.study.views.bytes.byte_map import byte_map
from layoutviz.study.views.evictions.evictions import evictions
from layoutviz.study.views.requests import request_views
from layoutviz.study.views.step.step import step
from layoutviz.targets.model import CacheLevel, Target


@dataclass(frozen=True)
class Picture:
    title: str
    source: sources.PictureSource
    page: Callable[[], Page[Figure]]
    headline: Callable[[Report, str], tuple[str, str]]  # from the level's name: the figure that matters, and a sentence
    model: Callable[[Target, CacheLevel], str] = level_model  # what the figures rest on
    is_of_a_level: bool = False

    def verdict(self, report: Report, level_name: str) -> tuple[str, str]:
        """The headline, unless the loops never ran: the figures would then pass for those of fast code."""
        if report.idle_loops:
            return "The loops did not run", report.idle_loops.message.replace("`", "")
        return self.headline(report, level_name)

    @property
    def needs_gpu(self) -> bool:
        return self.source in request_views.GPU_SOURCES


PICTURES = {
    "banks": Picture("Banks", request_views.banks, BanksPage, about_banks, banks_model),
    "sectors": Picture("Sectors", request_views.sectors, SectorsPage, about_sectors, sectors_model),
    "requests": Picture("Requests", request_views.requests, RequestsPage, about_requests, requests_model),
    "sets": Picture("Cache sets", sources.sets, SetsPage, about_misses, is_of_a_level=True),
    "arrays": Picture("Arrays", sources.arrays, ArrayPage, about_misses, is_of_a_level=True),
    "bytes": Picture("Bytes", byte_map, BytesPage, about_bytes, is_of_a_level=True),
    "evictions": Picture("Evictions", evictions, EvictionsPage, about_evictions, is_of_a_level=True),
    "step": Picture("Step", step, StepPage, about_step, is_of_a_level=True),
    "merge-groups": Picture("Merge groups", sources.merges, MergePage, about_merges),
    "graph": Picture("Addresses", sources.addresses, AddressPage, about_addresses, arithmetic_model),
    "details": Picture("Details", sources.details, ExhibitsPage, about_details, arithmetic_model),
}


def name_of(source: sources.PictureSource) -> str:
    return next(name for name, picture in PICTURES.items() if picture.source is source)
