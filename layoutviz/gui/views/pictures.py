"""The pictures, for the window's tabs and for `render`. Adding one takes one entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.views import headline as headlines
from layoutviz.gui.views.addresses import AddressPage
from layoutviz.gui.views.arrays.page import ArrayPage
from layoutviz.gui.views.bytes.page import BytesPage
from layoutviz.gui.views.details import DetailsPage
from layoutviz.gui.views.eviction_matrix import EvictionsPage
from layoutviz.gui.views.merge_groups.page import MergePage
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.requests.page import BanksPage, SectorsPage
from layoutviz.gui.views.requests.totals import RequestsPage
from layoutviz.gui.views.sets.page import SetsPage
from layoutviz.gui.views.sharing.page import SharingPage
from layoutviz.gui.views.step.page import StepPage
from layoutviz.study.reports.report import Report
from layoutviz.study.views.addresses import addresses
from layoutviz.study.views.arrays.picture import arrays
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.choosing import can_draw
from layoutviz.study.views.details import details
from layoutviz.study.views.eviction_matrix import evictions
from layoutviz.study.views.merge_groups import merges
from layoutviz.study.views.requests.picture import banks, requests, sectors
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.sharing.picture import sharing
from layoutviz.study.views.step.picture import step
from layoutviz.study.views.viewpoint import PictureSource, Scene
from layoutviz.targets.model import CacheLevel, Target


@dataclass(frozen=True)
class Picture:
    """Ties together the function that computes a picture, the page that draws it, and its sentences."""

    title: str
    source: PictureSource
    page: Callable[[], Page[Figure]]
    headline: Callable[[Report, str], tuple[str, str]]  # from the level's name: the figure that matters, and a sentence
    model: Callable[[Target, CacheLevel], str] = headlines.level_model  # what the figures rest on
    is_of_a_level: bool = False
    group: str = "Caches"  # of the window's tabs
    stands_in_pairs: bool = True  # whether two pages of it, for two scenes, make sense side by side

    def verdict(self, report: Report, level_name: str) -> tuple[str, str]:
        """Returns the headline, unless the loops never ran: the figures would then pass for those of fast code."""
        if report.idle_loops:
            return "The loops did not run", report.idle_loops.message.replace("`", "")
        figure, cause = self.headline(report, level_name)
        return figure, report.left_out.replace("`", "") or cause

    def rests_on(self, scene: Scene) -> str:
        """Returns the line that says what the figures rest on."""
        return self.model(scene.target, replace(scene.level, threads=scene.report.before.threads))

    def suits(self, scene: Scene | None) -> bool:
        """Tells whether the input of that scene has this picture. Some need a GPU, and one needs threads."""
        if scene is None:
            return can_draw(self.source, is_gpu=False, threads=0)
        return can_draw(self.source, is_gpu=bool(scene.target.gpu), threads=scene.threads)


PICTURES = {
    "banks": Picture("Banks", banks, BanksPage, headlines.about_banks, headlines.banks_model, group="GPU"),
    "sectors": Picture("Sectors", sectors, SectorsPage, headlines.about_sectors, headlines.sectors_model, group="GPU"),
    "requests": Picture(
        "Requests", requests, RequestsPage, headlines.about_requests, headlines.requests_model, group="GPU"
    ),
    "sets": Picture("Cache sets", sets, SetsPage, headlines.about_misses, is_of_a_level=True),
    "arrays": Picture("Arrays", arrays, ArrayPage, headlines.about_misses, is_of_a_level=True),
    "bytes": Picture("Bytes", byte_map, BytesPage, headlines.about_bytes, is_of_a_level=True),
    "evictions": Picture("Evictions", evictions, EvictionsPage, headlines.about_evictions, is_of_a_level=True),
    "step": Picture("Step", step, StepPage, headlines.about_misses, is_of_a_level=True, stands_in_pairs=False),
    "sharing": Picture("Sharing", sharing, SharingPage, headlines.about_sharing, headlines.sharing_model),
    "merge-groups": Picture("Merge groups", merges, MergePage, headlines.about_merges, group="Code"),
    "graph": Picture(
        "Addresses", addresses, AddressPage, headlines.about_addresses, headlines.arithmetic_model, group="Code"
    ),
    "details": Picture(
        "Details",
        details,
        DetailsPage,
        headlines.about_details,
        headlines.arithmetic_model,
        group="Code",
        stands_in_pairs=False,
    ),
}


def name_of(source: PictureSource) -> str:
    return next(name for name, picture in PICTURES.items() if picture.source is source)
