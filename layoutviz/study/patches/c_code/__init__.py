"""Reads C and its relatives with their macros expanded, and carries changes back to the written text."""
