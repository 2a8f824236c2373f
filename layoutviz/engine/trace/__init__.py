"""Runs the part of a kernel that decides its addresses.

`lower` reduces the IR to a plan of scalar operations. `interpreter` walks the plan one block at a time, and hands
stretches of loops to `batch`, which runs all their iterations at once. A batch has no effect until it has been
checked, so whatever it cannot do exactly it leaves to the interpreter.
"""
