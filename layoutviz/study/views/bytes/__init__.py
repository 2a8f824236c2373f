"""The bytes picture: an object's fields and cache lines, with the bytes that the kernel uses."""
