"""Moved."""

from layoutviz.analysis.counted_loops import entering_block as entering_block  # FORWARD

entering = entering_block  # FORWARD
