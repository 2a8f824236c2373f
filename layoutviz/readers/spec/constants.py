from layoutviz.readers.spec.declarations import evaluate as evaluate  # FORWARD
from layoutviz.readers.spec.declarations import parse_python as parse_python  # FORWARD
