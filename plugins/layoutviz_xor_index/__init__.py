"""A set index that hashes the address."""

from layoutviz_xor_index.xor_index import XorIndex

__all__ = ["XorIndex"]
