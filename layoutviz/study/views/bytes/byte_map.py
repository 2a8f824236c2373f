from layoutviz.study.views.bytes.picture import byte_map as byte_map  # FORWARD
