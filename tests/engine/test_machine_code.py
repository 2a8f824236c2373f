"""Shipped IR is compiled once, and a damaged copy of its machine code is never run."""

from ctypes import CFUNCTYPE, c_int64

from layoutviz.folders import user_folder
from layoutviz.llvm.jit import MachineCode


def answer():
    code = MachineCode("define i64 @answer() {\n  ret i64 42\n}\n", ["answer"], is_shipped=True)
    return CFUNCTYPE(c_int64)(code.addresses["answer"])()


def test_it_is_kept_and_replaced_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("LAYOUTVIZ_HOME", str(tmp_path))
    assert answer() == 42
    (kept,) = user_folder("machine-code").iterdir()
    whole, file_number = kept.read_bytes(), kept.stat().st_ino
    assert answer() == 42 and kept.stat().st_ino == file_number
    kept.write_bytes(whole[:-50])
    assert answer() == 42 and kept.read_bytes() == whole


def test_it_needs_no_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LAYOUTVIZ_HOME", str(tmp_path / "file"))
    assert answer() == 42
