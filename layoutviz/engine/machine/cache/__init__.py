"""Exact simulation of set-associative caches, a chunk at a time."""
