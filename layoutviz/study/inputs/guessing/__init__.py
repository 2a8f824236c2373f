"""Guesses the numbers that were not given, tries them, and mends or names those that stop the run."""
