"""A GPU's requests: banks, sectors and totals."""
