"""The three pictures of a GPU's requests: one request's banks, one request's sectors, and each access's totals."""
