"""All use of llvmlite."""
