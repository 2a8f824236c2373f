from layoutviz.engine.machine.indexing import line_of as line_of  # FORWARD
