"""Runs streams of accesses through a model of the hardware, and tells observers what happened."""
