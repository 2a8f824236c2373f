"""Reorders and splits the fields of arrays of structs."""

from layoutviz_struct_layout.struct_layout import StructLayout

__all__ = ["StructLayout"]
