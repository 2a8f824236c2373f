"""A struct's bytes."""
