"""The `tile` pass."""

from layoutviz_tile.tile import Tile

__all__ = ["Tile"]
