from layoutviz.ir.names import plain_name as plain_name  # FORWARD
