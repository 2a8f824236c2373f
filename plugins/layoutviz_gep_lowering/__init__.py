"""The `gep-lowering` pass."""
