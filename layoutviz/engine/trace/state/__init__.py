"""What one run of a plan knows: its objects, their bytes, and the inputs that had to be invented."""
