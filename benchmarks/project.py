"""`layoutviz report` on a generated project of 200 files, against clang compiling the needed ones on as many cores."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from timing import print_table, run_layoutviz, seconds

from layoutviz.readers.project.parallel import in_parallel

FILES, FUNCTIONS_PER_FILE = 200, 8
HEADERS = {"c": ["math.h", "stdio.h", "stdlib.h", "string.h"], "cpp": ["algorithm", "cmath", "string", "vector"]}
OTHER_FUNCTION = """
double other_{file}_{k}(int n, double *a, const double *b) {{
  double sum = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      sum += a[i * n + j] = {k} * b[i * n + j - 1] + sqrt(b[(i + 1) * n + j]);
  if (sum < {file}) printf("%g\\n", sum);
  return sum;
}}
"""


def source(file, suffix, needed):
    """Returns a file whose `step` calls those of two later files, so that `step_0` reaches the first `needed`."""
    calls = "".join(f"  step_{callee}(n, a);\n" for callee in (2 * file + 1, 2 * file + 2) if callee < needed)
    # Only the first has a loop, so that the time is that of opening and not of tracing.
    work = f"a[{file}] += n;" if file else "for (int i = 0; i < n; i++) a[i * n] += 1;"
    step = f"void step_{file}(int n, double *a) {{\n  {work}\n{calls}}}\n"
    others = "".join(OTHER_FUNCTION.format(file=file, k=k) for k in range(FUNCTIONS_PER_FILE))
    includes = "".join(f"#include <{header}>\n" for header in [*HEADERS[suffix], "stdio.h", "project.h"])
    return includes + step + others


def generate(folder, suffix, needed):
    """Writes the project with its database, and returns the commands that compile the needed files."""
    (folder / "include").mkdir()
    (folder / "include/project.h").write_text("".join(f"void step_{k}(int n, double *a);\n" for k in range(FILES)))
    entries = []
    for file in range(FILES):
        name = f"part_{file}.{suffix}"
        (folder / name).write_text(source(file, suffix, needed))
        words = ["clang", "-O2", "-g", "-Wall", "-Iinclude", "-c", name, "-o", f"part_{file}.o"]
        entries.append({"directory": str(folder), "file": name, "arguments": words})
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return [entry["arguments"] for entry in entries[:needed]]


def measure(suffix, needed):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = generate(folder, suffix, needed)
        os.environ["LAYOUTVIZ_HOME"] = str(folder / "home")  # so that the cache starts empty

        def compile_needed():
            in_parallel(lambda words: subprocess.run(words, cwd=folder, check=True), commands)

        def report():
            run_layoutviz("report", folder / "compile_commands.json", "--function", "step_0", "--arg", "n=16")

        clang, first, again = (seconds(work, repeats=1) for work in (compile_needed, report, report))
    language = "C" if suffix == "c" else "C++"
    return language, needed, f"{clang:.1f} s", f"{first:.1f} s", f"{first / clang:.2f}×", f"{again:.1f} s"


def main():
    cases = [("c", 20), ("c", FILES), ("cpp", 20)]
    print_table(["language", "files needed", "clang", "first", "ratio", "again"], (measure(*case) for case in cases))
