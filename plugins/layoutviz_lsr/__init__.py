"""The `lsr` pass."""
