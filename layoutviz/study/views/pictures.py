"""The source of the sets picture."""

from __future__ import annotations

from layoutviz.study.session import Evaluation
from layoutviz.study.views.arrays.picture import arrays as arrays  # FORWARD
from layoutviz.study.views.details import details as details  # FORWARD
from layoutviz.study.views.sets.sets_picture import SetsPicture, sets_picture
from layoutviz.study.views.viewpoint import PictureSource as PictureSource  # FORWARD
from layoutviz.study.views.viewpoint import Scene as Scene  # FORWARD
from layoutviz.study.views.viewpoint import Viewpoint as Viewpoint  # FORWARD


def sets(evaluation: Evaluation, view: Viewpoint) -> SetsPicture:
    start = view.sets_start or view.first_window * (view.window or 0)
    level = evaluation.level(view.level)
    return sets_picture(evaluation, level, view.window, start, view.sets_region, view.access_class, view.sets_colouring)
