from layoutviz.study.views.step.step import SetTable as SetTable  # FORWARD
from layoutviz.study.views.step.step import Way as Way  # FORWARD
