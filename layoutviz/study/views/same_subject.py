"""Makes two scenes that are compared show the same array or access.

Left to itself, a picture shows its worst one. After a cure that is another, and the two could not be compared.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from layoutviz.study.session import Evaluation
from layoutviz.study.views.addresses import addresses
from layoutviz.study.views.arrays.picture import arrays
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.requests.picture import Pick, PickedViewpoint, banks, sectors
from layoutviz.study.views.viewpoint import AccessChoice, Scene, Viewpoint


def with_subject_of(earlier: Scene, scene: Scene, evaluation: Evaluation) -> Scene:
    """Returns the evaluation's scene, turned to what the earlier one shows if it has that. The user's choice stays."""
    if earlier.data is None or scene.data is None:
        return scene
    view = _turned_view(earlier, scene)
    return replace(scene, data=scene.source(evaluation, view)) if view else scene


def _turned_view(earlier: Scene, scene: Scene) -> Viewpoint | None:
    """Returns the viewpoint at which the scene shows the earlier one's subject, or None if it should stay."""
    view, old, new = scene.view, earlier.data, scene.data
    if scene.source in (arrays, byte_map) and view.array is None and old.name != new.name:
        names = new.names if scene.source is arrays else [choice.name for choice in new.choices]
        return replace(view, array=old.name) if old.name in names else None
    if scene.source is addresses and view.access is None:
        access = _same_access(old.choices, old.chosen, new.choices)
        return None if access in (None, new.chosen) else replace(view, access=access)
    if scene.source in (banks, sectors) and isinstance(view, PickedViewpoint):
        access = _same_access(old.choices, old.access, new.choices)
        if access in (None, new.access):
            return None
        if scene.source is banks:
            return replace(view, local_pick=Pick(access)) if view.local_pick == Pick() else None
        return replace(view, global_pick=Pick(access)) if view.global_pick == Pick() else None
    return None


def _same_access(old: Sequence[AccessChoice], chosen: int | None, new: Sequence[AccessChoice]) -> int | None:
    """Returns the new number of the chosen access. It is known by its words, since an edit may have moved its line."""

    def words(choice: AccessChoice) -> str:
        return choice.label.rpartition(" (")[0] or choice.label

    wanted = [words(choice) for choice in old if choice.access == chosen]
    alike = [choice.access for choice in new if words(choice) in wanted]
    return chosen if chosen in alike else next(iter(alike), None)
