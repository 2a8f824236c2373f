"""The window. This is the only package that uses Qt, and importing it alone does not."""
