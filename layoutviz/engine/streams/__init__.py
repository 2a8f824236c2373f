"""The forms in which accesses pass from the tracer to the machine: chunks, runs and series."""
