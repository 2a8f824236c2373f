"""The array spec; docs/inputs.md describes it."""
