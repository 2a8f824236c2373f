from layoutviz.engine.estimate.prediction import Excerpt as Excerpt  # FORWARD
