"""Moved."""

from layoutviz.engine.trace.plan.lower import Planner as Planner  # FORWARD
