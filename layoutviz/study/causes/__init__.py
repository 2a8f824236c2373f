"""Says why a stage is slow."""
