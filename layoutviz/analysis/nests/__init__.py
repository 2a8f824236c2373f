"""Loop nests as sets of integer points: their dependences, and new loops that visit them in another order."""
