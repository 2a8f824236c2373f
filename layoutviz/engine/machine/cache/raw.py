from layoutviz.engine.machine.counting import count_addresses as count_addresses  # FORWARD
