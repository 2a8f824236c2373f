"""Lessons: their format, and the check of their figures."""
