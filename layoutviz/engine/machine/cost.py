from layoutviz.engine.machine.hazards import aliasing_waits as aliasing_waits  # FORWARD
from layoutviz.engine.machine.observers.counts import Cost as Cost  # FORWARD
from layoutviz.engine.machine.observers.counts import cost_of as cost_of  # FORWARD
