"""Moved."""

from layoutviz.engine.trace.survey.survey import not_given as not_given  # FORWARD
