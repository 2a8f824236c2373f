"""The cache sets."""
