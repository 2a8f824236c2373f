"""Builds a user's program, runs it, and saves its state at a call of one function. Only this package runs a program.

- `compiler` is `layoutviz cc`, which leaves `records` of the build in its objects and binaries.
- `program` gathers the code from those records or from sources, and `native` builds and starts it.
- `hottest` finds the function if the user named none, and `thread_starter` the one that starts its threads.
- `hooks` edits the code so that the runtime (`layoutviz_data/capture_runtime`) freezes copies of the process at that
  call, and `frozen` reads from those.
- `blocks` divides the frozen memory into objects, `replay` traces the call on them to see what decides its addresses,
  and `naming` keeps and names those that it used.
- `run` does all that in turn.
"""
