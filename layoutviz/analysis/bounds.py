"""Moved."""

from layoutviz.analysis.evolution import static_range as static_range  # FORWARD
