from layoutviz.plugin.extensions import Accesses as Accesses  # FORWARD
