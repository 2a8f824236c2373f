from layoutviz.study.inputs.input_files import naming_broken_readers as naming_broken_readers  # FORWARD
from layoutviz.study.inputs.input_files import open_with as open_with  # FORWARD
from layoutviz.study.inputs.input_files import reader_for as reader_for  # FORWARD
