from layoutviz.study.teaching.lessons import VIEWS as VIEWS  # FORWARD
from layoutviz.study.teaching.lessons import ViewpointTable as ViewpointTable  # FORWARD
