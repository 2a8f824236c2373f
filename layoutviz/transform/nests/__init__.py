"""Writes a loop nest anew, so that it visits its iterations in another order."""
