"""The sharing picture: a box for each contested line, with a row for each thread, beside its passing over time."""
