"""Moved."""

from layoutviz.analysis.nests.space import require_count as require_count  # FORWARD
