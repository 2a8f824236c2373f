"""Edits to IR that need no trace, so readers and the engine may use them as well as passes."""
