from layoutviz.readers.compiler import GPU_LANGUAGES as GPU_LANGUAGES  # FORWARD
