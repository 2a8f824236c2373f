"""Runs a kernel on this machine: `verify` and `measure`, and the memory that they share."""
