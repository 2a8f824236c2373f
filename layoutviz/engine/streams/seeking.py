from layoutviz.engine.streams.runs import same_accesses as same_accesses  # FORWARD
from layoutviz.engine.streams.runs import site_counts as site_counts  # FORWARD
from layoutviz.engine.streams.series import stretches as stretches  # FORWARD
