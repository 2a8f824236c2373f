from layoutviz.targets.instruction_set import gpu_target_for as gpu_target_for  # FORWARD
from layoutviz.targets.instruction_set import instruction_set_of as instruction_set_of  # FORWARD
