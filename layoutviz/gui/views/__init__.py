"""The pictures. Each has a page with its controls, a figure, and a panel for each side."""
