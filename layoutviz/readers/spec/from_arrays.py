from layoutviz.readers.numpy_views import spec_for_arrays as spec_for_arrays  # FORWARD
