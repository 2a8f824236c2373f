"""Rewriting that several passes share. It asks the context of a pass only what any plugin may ask."""
