"""Traces kernels and simulates caches, in NumPy."""
