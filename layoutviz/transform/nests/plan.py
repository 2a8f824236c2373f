"""Moved."""

from layoutviz.transform.nests.nest import Plan as Plan  # FORWARD
from layoutviz.transform.nests.nest import apply_plans as apply_plans  # FORWARD
