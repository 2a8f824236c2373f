from layoutviz.readers.detect import SNIFFED_BYTES as SNIFFED_BYTES  # FORWARD
from layoutviz.readers.detect import SOURCE_SUFFIXES as SOURCE_SUFFIXES  # FORWARD
from layoutviz.readers.detect import kind_by_content as kind_by_content  # FORWARD
from layoutviz.readers.detect import kind_by_suffix as kind_by_suffix  # FORWARD
