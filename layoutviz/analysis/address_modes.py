"""Moved."""

from layoutviz.analysis.addressing import AddressMode as AddressMode  # FORWARD

Mode = AddressMode  # FORWARD
