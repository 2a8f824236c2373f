"""Moved."""

from layoutviz.engine.kernel.placement import PACKED_BELOW as PACKED_BELOW  # FORWARD
