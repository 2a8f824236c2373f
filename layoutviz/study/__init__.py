"""A study: one input with its settings, and everything that follows from them. It needs no Qt."""
