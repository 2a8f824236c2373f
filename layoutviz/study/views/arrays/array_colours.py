from layoutviz.study.views.places import line_name as line_name  # FORWARD
