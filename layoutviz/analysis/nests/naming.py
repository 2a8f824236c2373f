"""Moved."""

from layoutviz.analysis.names import source_names as source_names  # FORWARD
