from layoutviz.study.views.arrays.grid import ArrayGrid as ArrayGrid  # FORWARD

Grid = ArrayGrid  # FORWARD
