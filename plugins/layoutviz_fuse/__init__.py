"""The `fuse` pass."""

from layoutviz_fuse.fuse import Fuse

__all__ = ["Fuse"]
