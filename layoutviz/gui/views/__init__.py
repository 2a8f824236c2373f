"""Draws the pictures, each from the data that the module of the same name in `study/views` computes.

A picture has a page, which is its tab with its controls and its table for CSV, and on that a figure, which is what
gets drawn and saved. Most figures have a panel for each side that the scene names: before the passes, after them,
or both. A picture that is too long for one file is a package, with its page in `page.py`. `pictures.py` lists them all.
"""
