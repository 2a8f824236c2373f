from layoutviz.llvm.execute import WorkGroups as WorkGroups  # FORWARD
