"""Observers: what can be learnt by watching a level, such as counts, victims and occupancy."""
