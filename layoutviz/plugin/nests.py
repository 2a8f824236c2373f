"""Loop nests, their dependences, and legal ways to reorder them. docs/loops.md shows how."""

from layoutviz.analysis.nests.dependences import Dependence
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.transform.nests.for_passes import (
    busy_nests,
    cost_with,
    dependence_table,
    find_neighbours,
    find_nests,
    rewrite,
)
from layoutviz.transform.nests.loop_runs import Fusion, Neighbour
from layoutviz.transform.nests.nest import Nest, Plan
from layoutviz.transform.nests.parallel_loops import neighbours_kept_by_openmp, nests_kept_by_openmp
from layoutviz.transform.nests.settings import by_nest, for_nests

__all__ = [
    "Dependence",
    "Fusion",
    "Neighbour",
    "Nest",
    "Plan",
    "Refusal",
    "busy_nests",
    "by_nest",
    "cost_with",
    "dependence_table",
    "find_neighbours",
    "find_nests",
    "for_nests",
    "neighbours_kept_by_openmp",
    "nests_kept_by_openmp",
    "rewrite",
]
