"""The ways to run a plan: block by block, many iterations at once, or a GPU's work-items in lockstep."""
