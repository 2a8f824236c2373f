"""Exact short cuts. Each turns a long stream into a shorter one on which the caches give the same counts."""
