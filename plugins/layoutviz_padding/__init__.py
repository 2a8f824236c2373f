"""The `padding` pass."""

from layoutviz_padding.padding import Padding

__all__ = ["Padding"]
