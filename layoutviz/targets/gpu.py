from layoutviz.targets.model import Banks as Banks  # FORWARD
from layoutviz.targets.model import Gpu as Gpu  # FORWARD
from layoutviz.targets.model import Phases as Phases  # FORWARD
