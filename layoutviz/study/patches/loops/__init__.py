"""Patches for interchange, tiling and fusion. docs/loops.md tells how they are made."""
