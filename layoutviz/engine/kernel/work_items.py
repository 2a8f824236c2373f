"""Moved."""

from layoutviz.engine.kernel.launch import WARP_QUERIES as WARP_QUERIES  # FORWARD
from layoutviz.engine.kernel.launch import built_ins as built_ins  # FORWARD
from layoutviz.engine.kernel.launch import work_item_query as work_item_query  # FORWARD
