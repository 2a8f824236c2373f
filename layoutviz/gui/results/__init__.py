"""The results as a whole: the headline, the tables, advice, sweeps and proof."""
