"""Makes the first stage from a file, with whatever the user left open filled in."""
