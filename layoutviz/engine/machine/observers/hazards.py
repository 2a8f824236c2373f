from layoutviz.engine.machine.hazards import Hazards as Hazards  # FORWARD
from layoutviz.engine.machine.hazards import Walk as Walk  # FORWARD
from layoutviz.engine.machine.hazards import accesses_for_walk as accesses_for_walk  # FORWARD
from layoutviz.engine.machine.hazards import find_hazards as find_hazards  # FORWARD
from layoutviz.engine.machine.hazards import find_walks as find_walks  # FORWARD
