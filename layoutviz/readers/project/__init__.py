"""Reads real programs: many files with their own flags, compiled in parallel, cached, and linked."""
