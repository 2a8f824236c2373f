"""Names, classifies and selects the accesses of a stage, in the same way for reports and pictures."""
