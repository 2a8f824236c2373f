"""The step picture: what one access at a time does to the cache."""
