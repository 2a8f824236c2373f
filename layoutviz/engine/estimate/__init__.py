"""Estimates a long trace's figures from a few windows of it, each of which first warms the caches."""
