"""The pictures, for the window's tabs and for `render`. Adding one takes one entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from layoutviz.gui.address_page import AddressPage
from layoutviz.gui.array_page import ArrayPage
from layoutviz.gui.bytes_page import BytesPage, about_bytes
from layoutviz.gui.evictions_page import EvictionsPage, about_evictions
from layoutviz.gui.exhibits_page import ExhibitsPage
from layoutviz.gui.gpu_headline import (
    about_banks,
    about_requests,
    about_sectors,
    banks_model,
    requests_model,
    sectors_model,
)
from layoutviz.gui.headline import (
    about_addresses,
    about_details,
    about_merges,
    about_misses,
    arithmetic_model,
    level_model,
)
from layoutviz.gui.merge_page import MergePage
from layoutviz.gui.page import Page
from layoutviz.gui.plotting import Figure
from layoutviz.gui.request_bars import RequestsPage
from layoutviz.gui.request_pages import BanksPage, SectorsPage
from layoutviz.gui.sets_page import SetsPage
from layoutviz.gui.step_page import StepPage, about_step
from layoutviz.study import pictures as sources
from layoutviz.study import request_views
from layoutviz.study.byte_map import byte_map
from layoutviz.study.evictions import evictions
from layoutviz.study.report import Report
from layoutviz.study.step import step
from layoutviz.targets.model import CacheLevel, Target


@dataclass(frozen=True)
class Picture:
    title: str
    source: sources.PictureSource
    page: Callable[[], Page[Figure]]
    headline: Callable[[Report, str], tuple[str, str]]  # from the level's name: the figure that matters, and a sentence
    model: Callable[[Target, CacheLevel], str] = level_model  # what the figures rest on
    is_of_a_level: bool = False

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
