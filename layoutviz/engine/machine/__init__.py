"""Runs streams of accesses through a model of the hardware, and tells observers what happened.

Start at `machine.py`, which has the one walk down the cache levels, and `events.py`, which has what observers see.
"""
