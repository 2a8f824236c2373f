"""The merge groups."""
