from layoutviz.targets.catalogue import target_text as target_text  # FORWARD
