"""Measures the figures of the model of time on this machine. It runs only layoutviz's own probes."""
