"""Machines, described by data files."""
