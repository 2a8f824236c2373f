from layoutviz.engine.machine.events import CAPACITY as CAPACITY  # FORWARD
from layoutviz.engine.machine.events import COMPULSORY as COMPULSORY  # FORWARD
from layoutviz.engine.machine.events import CONFLICT as CONFLICT  # FORWARD
from layoutviz.engine.machine.events import MISS_CLASSES as MISS_CLASSES  # FORWARD
