"""`layoutviz report` on -O0 IR, against LLVM parsing, verifying and printing the same file."""

import tempfile
from pathlib import Path

from timing import print_table, run_layoutviz, seconds

from layoutviz.llvm.binding import parse_and_verify

LOOP = """  store i64 0, ptr %i
  br label %head{k}
head{k}:
  %at{k} = load i64, ptr %i
  %more{k} = icmp slt i64 %at{k}, 16
  br i1 %more{k}, label %body{k}, label %end{k}
body{k}:
  %index{k} = load i64, ptr %i
  %row{k} = mul nsw i64 %index{k}, 64
  %p{k} = getelementptr inbounds double, ptr %a, i64 %row{k}
  %old{k} = load double, ptr %p{k}, align 8
  %x{k} = fmul double %old{k}, 3.0
  %y{k} = fadd double %x{k}, %old{k}
  %z{k} = fdiv double %y{k}, %x{k}
  store double %z{k}, ptr %p{k}, align 8
  %count{k} = load i64, ptr %i
  %next{k} = add nsw i64 %count{k}, 1
  store i64 %next{k}, ptr %i
  br label %head{k}
end{k}:
"""


def module(lines, loops_per_function):
    body = "".join(LOOP.format(k=k) for k in range(loops_per_function))
    functions = range(max(lines // body.count("\n"), 1))
    return "".join(f"define void @f{n}(ptr %a) {{\n  %i = alloca i64\n{body}  ret void\n}}\n" for n in functions)


def measure(kind, lines, loops_per_function):
    text = module(lines, loops_per_function)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.ll")
        path.write_text(text)
        ours = seconds(lambda: run_layoutviz("report", path), repeats=1 if lines > 100_000 else 2)
    theirs = seconds(lambda: str(parse_and_verify(text.encode())))
    return kind, f"{text.count(chr(10)):,}", f"{ours:.2f} s", f"{theirs:.3f} s", f"{ours / theirs:.0f}×"


def main():
    cases = [("many functions", lines, 10) for lines in (5_000, 50_000, 500_000)]
    cases += [("one function", lines, lines // LOOP.count("\n")) for lines in (5_000, 50_000)]
    print_table(["module", "lines", "layoutviz", "LLVM", "ratio"], (measure(*case) for case in cases))
