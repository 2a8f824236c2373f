"""What can be learnt by watching a run: counts, victims, occupancy and stalls."""
