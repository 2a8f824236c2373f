"""Turns the edits that passes state into a proved patch of the user's files. docs/patches.md tells how.

Only `patch.py` is light to import. The rest loads the parsers, and so waits until a patch is wanted.
"""
