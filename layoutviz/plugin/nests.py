"""Loop nests, their dependences, and legal ways to reorder them. docs/loops.md shows how."""

from layoutviz.analysis.nests.dependences import Dependence
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.transform.nests.for_passes import cost_with, dependence_table, find_nests, rewrite
from layoutviz.transform.nests.nest import Nest, Plan

__all__ = ["Dependence", "Nest", "Plan", "Refusal", "cost_with", "dependence_table", "find_nests", "rewrite"]
