"""Lowers IR to a plan: the program slice that decides the accesses, as operations on scalar registers."""
