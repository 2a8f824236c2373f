from layoutviz.study.causes.ranking import find_causes as find_causes  # FORWARD
