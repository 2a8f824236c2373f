"""A GPU's requests."""
