"""What can be said of IR without running it."""
