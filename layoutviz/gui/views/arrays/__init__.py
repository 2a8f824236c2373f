"""The array map: an array's elements as a grid, before and after the passes."""
