"""The controls that edit a request."""
