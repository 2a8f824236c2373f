"""Runs the hot parts of a plan as machine code: the interpreter, made about a hundred times faster.

It is the plan that is compiled, not the user's code. Its accesses go to modelled memory, and it calls nothing outside.

- `parts` says what is compiled. `code` writes that as LLVM IR, with `builder` for single lines,
  `arithmetic` for the pure operations and `accesses` for those on memory.
- `windows` shows modelled memory to that code, through `layoutviz_data/tracer_support/memory.c`.
- `runner` runs it, and answers its questions: whatever is rare is done in Python, by the interpreter's own means.
- `loaded` holds a part's words for one run, and `exchange` passes values to and fro.
- `layouts` has the structs that both sides share, and `support` loads the fixed machine code.
- `reach` lets a survey keep up with all that.
"""
