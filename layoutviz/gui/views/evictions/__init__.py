"""Who evicts whom."""
