"""Draws the pictures, each from the data that the module of the same name in `study/views` computes.

A picture has a page, which is its tab with its controls and its table for CSV, and on that a figure, which is what
gets drawn and saved. Most figures have a panel for each side, before and after the passes. A picture that is too long
for one file is a package with `page.py` and `figure.py`. `pictures.py` lists them all.
"""
