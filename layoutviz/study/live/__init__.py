"""What the window needs that is not Qt: its document, its requests, and the worker that answers them."""
