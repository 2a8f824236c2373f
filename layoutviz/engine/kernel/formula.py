"""Moved."""

from layoutviz.engine.kernel.rearrangements import OPERATIONS as OPERATIONS  # FORWARD
from layoutviz.engine.kernel.rearrangements import Formula as Formula  # FORWARD
from layoutviz.engine.kernel.rearrangements import evaluated as evaluated  # FORWARD
from layoutviz.engine.kernel.rearrangements import folded as folded  # FORWARD
