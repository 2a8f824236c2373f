"""One access at a time."""
