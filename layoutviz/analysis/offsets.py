"""Moved."""

from layoutviz.analysis.addresses import Congruence as Congruence  # FORWARD
from layoutviz.analysis.addresses import base_and_offset as base_and_offset  # FORWARD
from layoutviz.analysis.addresses import congruence as congruence  # FORWARD
from layoutviz.analysis.addresses import position_in_object as position_in_object  # FORWARD

based = base_and_offset  # FORWARD
