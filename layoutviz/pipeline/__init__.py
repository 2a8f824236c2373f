"""Stages of code, the passes that lead from one to the next, and the store of their results."""
