"""Other people's passes, installed as a distribution."""

import os

import pytest

from support.studies import run_cli

SOURCE = '''
from dataclasses import dataclass
from layoutviz.plugin import Pass, option

@dataclass(frozen=True)
class Drop(Pass):
    """Erases one kind of instruction."""
    opcode: str = option("store", "Which.")

    def apply(self, context):
        doomed = [i for i in context.function.instructions() if i.opcode == self.opcode]
        context.function.erase(doomed)
        context.applied(f"{1 // len(doomed)} erased")
'''


@pytest.fixture
def run(tmp_path, write):
    (tmp_path / "theirs-1.0.dist-info").mkdir()
    write("theirs-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: theirs\nVersion: 1.0\n")
    write("theirs-1.0.dist-info/entry_points.txt", "[layoutviz.passes]\ndrop = theirs:Drop\nbroken = absent:Pass\n")
    write("theirs.py", SOURCE)
    return lambda *words: run_cli(*words, env=os.environ | {"PYTHONPATH": str(tmp_path)})


def test_a_broken_plugin_is_listed_and_the_others_work(run):
    listing = run("plugins").stdout
    assert "drop (theirs 1.0): Erases one kind of instruction." in listing
    assert "broken (theirs 1.0): the pass broken cannot be loaded: ModuleNotFoundError" in listing
    assert run("trace", "example:transpose", "--arg", "N=1", "--pass", "drop").stdout == " L 10000000,8\n"


@pytest.mark.parametrize(
    ("opcode", "message"),
    [("load", "the pass drop wrote invalid LLVM IR"), ("fence", "the pass drop failed: ZeroDivisionError")],
)
def test_a_failing_pass_is_named(run, opcode, message):
    done = run("emit", "example:transpose", "--pass", f"drop:opcode={opcode}")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr
