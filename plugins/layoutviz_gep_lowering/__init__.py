"""The `gep-lowering` pass."""

from layoutviz_gep_lowering.lowering import GepLowering

__all__ = ["GepLowering"]
