"""The array map: an array's elements as a grid, coloured by one of their properties."""
