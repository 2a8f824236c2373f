"""The cache sets: a heatmap of a level's sets over time, before and after the passes."""
