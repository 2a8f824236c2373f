from layoutviz.llvm.binding import started_early as started_early  # FORWARD
