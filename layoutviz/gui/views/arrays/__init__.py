"""The array map."""
