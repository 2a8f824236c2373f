"""Moved."""

from layoutviz.engine.trace.state.objects import MAX_MODELLED_BYTES as MAX_MODELLED_BYTES  # FORWARD
