"""Puts large objects on huge pages."""

from layoutviz_huge_pages.huge_pages import HugePages

__all__ = ["HugePages"]
