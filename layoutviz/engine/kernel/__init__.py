"""What is to be run: a function with its arguments, its launch, and the places of its objects."""
