"""Moved."""

from layoutviz.engine.trace.shapes.probes import RangeProbes as RangeProbes  # FORWARD

Observer = RangeProbes  # FORWARD
