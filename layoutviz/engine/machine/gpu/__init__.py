"""What warps ask of a GPU's memory: requests, the sectors that they touch, and their passes through the banks."""
