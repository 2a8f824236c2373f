"""XOR-swizzles tiles."""

from layoutviz_swizzle.swizzle import Swizzle

__all__ = ["Swizzle"]
