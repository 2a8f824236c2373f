from layoutviz.study.views.arrays.picture import array_map as array_map  # FORWARD
