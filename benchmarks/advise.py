"""The whole `advise` command on a 512×512 transpose, against the whole `report` command."""

from timing import print_table, run_layoutviz, seconds


def main():
    words = ("example:transpose", "--arg", "N=512")
    advise, report = (
        seconds(lambda verb=verb: run_layoutviz(verb, *words), repeats=5) for verb in ("advise", "report")
    )
    print_table(["advise", "report", "ratio"], [(f"{advise:.2f} s", f"{report:.2f} s", f"{advise / report:.1f}×")])
