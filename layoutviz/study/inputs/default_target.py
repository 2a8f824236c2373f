from layoutviz.study.inputs.input_files import default_target as default_target  # FORWARD
from layoutviz.study.inputs.input_files import target_for_source as target_for_source  # FORWARD
