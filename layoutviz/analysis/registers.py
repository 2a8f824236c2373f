"""Moved."""

from layoutviz.analysis.addressing import live_registers as live_registers  # FORWARD
