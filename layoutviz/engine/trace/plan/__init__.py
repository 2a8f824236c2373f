"""Lowers IR to a plan that keeps only the code which decides an address."""
