"""Moved."""

from layoutviz.analysis.counted_loops import exit_tests as exit_tests  # FORWARD
