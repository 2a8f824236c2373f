"""Runs a kernel that starts threads: `run` lets them take turns, and `openmp` and `posix` answer their calls."""
