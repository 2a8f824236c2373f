from layoutviz.engine.streams.chunk import Flush as Flush  # FORWARD
