"""A typed SSA model of LLVM IR. What it does not model, it keeps as text."""
