from layoutviz.engine.machine.observers.counts import LevelCounts as LevelCounts  # FORWARD
