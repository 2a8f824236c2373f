from layoutviz.engine.machine.counting import simulate as simulate  # FORWARD
