from layoutviz.engine.estimate.sample import DEVIATIONS as DEVIATIONS  # FORWARD
from layoutviz.engine.estimate.sample import scatter as scatter  # FORWARD
from layoutviz.engine.estimate.sample import unseen_share as unseen_share  # FORWARD
