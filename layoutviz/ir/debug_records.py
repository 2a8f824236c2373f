from layoutviz.ir.debuginfo import DebugRecords as DebugRecords  # FORWARD
