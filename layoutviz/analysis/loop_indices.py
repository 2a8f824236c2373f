"""Moved."""

from layoutviz.analysis.names import SourceLoopVariables as SourceLoopVariables  # FORWARD

LoopIndices = SourceLoopVariables  # FORWARD
