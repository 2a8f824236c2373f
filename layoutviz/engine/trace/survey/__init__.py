"""The first run, which finds the objects and the length of the trace; and its quick form, for estimates."""
