"""The bytes picture: an element's fields, over the cache lines that hold its neighbours."""
