"""The `load-merging` pass."""

from layoutviz_load_merging.merging import LoadMerging

__all__ = ["LoadMerging"]
