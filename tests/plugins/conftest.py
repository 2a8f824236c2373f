import pytest

import layoutviz
from layoutviz.llvm.binding import parse_and_verify


@pytest.fixture
def merged(write, monkeypatch):
    """Opens IR with `load-merging`. It is read in this process: a child for each would take most of the time."""
    monkeypatch.setattr("layoutviz.readers.llvm_ir.normalise", lambda ir: str(parse_and_verify(ir)))

    def merge(text, target="neoverse-n1", args=None, **options):
        alone = {"grid": 1, "block": 1} if "call void @_Z7barrierj" in text else {}
        return layoutviz.load(write("f.ll", text), "f", args, target, **alone).add_pass("load-merging", **options)

    return merge
