"""The survey: a first run, which finds the objects, how far each is used, and the length of the trace.

Objects cannot be placed until their sizes are known, so a survey puts each far from all others. For an estimate, a
sampled survey runs only some iterations of each long loop, and leaves an outline of the trace to seek in.
"""
