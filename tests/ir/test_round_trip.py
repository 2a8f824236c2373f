import re

import pytest

from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.parser import parse_module
from layoutviz.ir.printer import print_module
from layoutviz.ir_edits.promote import drop_idle_casts, promote_slots
from layoutviz.llvm.binding import llvm, parse_and_verify, verify
from support.studies import CORPUS, DATA

FILES = sorted([*DATA.rglob("*.ll"), *(CORPUS / "ir").glob("*")])


def as_llvm_prints(ir):
    """Comments and the order of metadata attachments depend on how the module was read."""
    text = re.sub(r"(?m) *;.*| *, ![\w.]+ !\d+|^!.*", "", str(parse_and_verify(ir)))
    return re.sub(r"!\d+", "!", text).strip()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_parsing_and_printing_lose_nothing(path):
    original = path.read_bytes()
    module = parse_module(str(parse_and_verify(original)))
    printed = print_module(module.copy())
    assert print_module(parse_module(printed)) == printed
    assert as_llvm_prints(printed.encode()) == as_llvm_prints(original)
    for function in module.functions.values():
        drop_idle_casts(function)
        promote_slots(function)
    verify(print_module(module))


@pytest.mark.parametrize(
    "layout", ["", "e-p:32:32-i64:64-v96:128-n32", "e-i64:64-i128:128-f80:128", "E-p:32:32-f64:32:64-f80:32-i8:8:32"]
)
@pytest.mark.parametrize(
    "spelling",
    [
        "i1",
        "i24",
        "i128",
        "x86_fp80",
        "<3 x float>",
        "<5 x i1>",
        "[3 x i24]",
        "{}",
        "{i32, i64}",
        "<{i8, i32}>",
        "{{i32, i8}, i8, ptr, double}",
    ],
)
def test_sizes_are_those_of_llvm(layout, spelling):
    if spelling == "x86_fp80" and "f80" not in layout:
        layout += "-f80:128" if layout else "f80:128"
    text = f"@g = external global {spelling}"
    module = parse_and_verify(text.encode())  # its types die with it
    theirs, data = (
        module.get_global_variable("g").global_value_type,
        llvm().create_target_data(layout),
    )
    ours, our_layout = parse_module(text).globals["g"].value_type, DataLayout(layout)
    assert (our_layout.stride(ours), our_layout.alignment(ours)) == (
        data.get_abi_size(theirs),
        data.get_abi_alignment(theirs),
    )
    for index in range(len(ours.fields) if isinstance(ours, t.StructType) else 0):
        assert our_layout.member_offset(ours, index) == data.get_element_offset(theirs, index)
