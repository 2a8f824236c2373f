from layoutviz.engine.estimate.scaled_hazards import estimate_hazards as estimate_hazards  # FORWARD
