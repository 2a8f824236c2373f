"""The `lsr` pass."""

from layoutviz_lsr.reduction import StrengthReduction

__all__ = ["StrengthReduction"]
