from layoutviz.hosting.faults import guarded as guarded  # FORWARD
from layoutviz.hosting.faults import off_the_clock as off_the_clock  # FORWARD
