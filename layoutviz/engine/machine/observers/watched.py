from layoutviz.engine.machine.observers.logs import HIT as HIT  # FORWARD
from layoutviz.engine.machine.observers.logs import WRITE as WRITE  # FORWARD
