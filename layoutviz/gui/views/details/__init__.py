"""The tables, heatmaps and graphs that plugins give."""
