"""The `interchange` pass."""

from layoutviz_interchange.interchange import Interchange

__all__ = ["Interchange"]
