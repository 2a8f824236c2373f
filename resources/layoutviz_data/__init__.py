"""Targets and examples that ship with layoutviz."""
