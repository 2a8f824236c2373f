"""Moved."""

from layoutviz.analysis.address_terms import AddressTerm as AddressTerm  # FORWARD
from layoutviz.analysis.address_terms import slice_of as slice_of  # FORWARD

Term = AddressTerm  # FORWARD
