"""Runs the part of a kernel that decides its addresses, and streams the accesses.

Each of these uses only those before it:

- `plan` slices the IR, and lowers it to operations on scalar registers.
- `state` holds the objects and memory of one run, and invents the inputs that nobody gave.
- `tiers` runs a plan: an interpreter, batches of loop iterations on arrays, and a GPU's work-items in lockstep.
- `survey` is the first run, which finds the objects and the length of the trace.
- `trace` places the objects and streams the accesses. The rest of the program uses its class `Trace`.
- `shapes` recovers each array's extents and subscripts, and `inventions` records the invented inputs.
"""
