"""Moved."""

from layoutviz.engine.trace.survey.outline import ScoutedLoop as ScoutedLoop  # FORWARD
from layoutviz.engine.trace.survey.outline import SeenAccess as SeenAccess  # FORWARD
