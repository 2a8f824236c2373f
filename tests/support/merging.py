"""Straight-line modules from steps such as `La0 Sq1`, and their traces in the same spelling."""

import numpy as np

from support.native import Native
from support.passes import run_pass
from support.studies import by_object

SIZES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8}
DECLARATIONS = """
declare void @unknown()
declare void @_Z7barrierj(i32) convergent nounwind willreturn
declare void @reads() nounwind willreturn nosync memory(read)
declare void @writes(ptr captures(none)) nounwind willreturn nosync memory(argmem: write)
declare void @anything() nounwind willreturn nosync
declare void @spins() nounwind nosync memory(none)
declare void @keeps(ptr) nounwind willreturn nosync
"""
WORDS = {
    "call": "call void @unknown()",
    "barrier": "call void @_Z7barrierj(i32 3)",
    "reads": "call void @reads()",
    "writes(q)": "call void @writes(ptr %q)",
    "writes(a)": "call void @writes(ptr %a)",
    "keeps(a)": "call void @keeps(ptr %a)",
    "anything": "call void @anything()",
    "spins": "call void @spins()",
    "fence": "fence seq_cst",
    "update": "%w# = atomicrmw add ptr %q, i32 1 seq_cst",
    "relaxed": "%w# = atomicrmw add ptr %q, i32 1 monotonic",
    "memcpy": "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %b, i64 8, i1 false)",
    "op": "%w# = add i32 1, 2",
}


def module(steps, type_="i32", a="", spaces=None, triple="", align=None):
    """`La1` loads a[1], `Sq0` stores to q[0], `Va1` is volatile. Each loaded value is used at once, and feeds later stores.

    Addresses are computed beforehand. `a` holds attributes of %a; `align` is that of element 0.
    """
    pointers = {name: f"ptr addrspace({space})" for name, space in (spaces or {}).items()}
    addresses, lines, last, size = [], [], "7", SIZES[type_]
    for number, step in enumerate(steps.split()):
        if step in WORDS:
            lines.append(WORDS[step].replace("#", str(number)))
            continue
        pointer = pointers.get(step[1], "ptr")
        addresses.append(f"%p{number} = getelementptr {type_}, {pointer} %{step[1]}, i64 {step[2:]}")
        at = f"{pointer} %p{number}, align {align if align and step[2:] == '0' else size}"
        if step[0] == "S":
            lines += [f"%s{number} = mul {type_} {last}, 31", f"store {type_} %s{number}, {at}"]
        else:
            lines += [
                f"%v{number} = load {'volatile ' if step[0] == 'V' else ''}{type_}, {at}",
                f"%s{number} = sub {type_} %v{number}, {last}",
            ]
        last = f"%s{number}"
    arguments = ", ".join(f"{pointers.get(name, 'ptr')} {a if name == 'a' else ''} %{name}" for name in "abq")
    body = "\n".join([*addresses, *lines, f"%r = {'bitcast' if size == 8 else 'zext'} {type_} {last} to i64"])
    header = f'target triple = "{triple}"\n' if triple else ""
    return f"{header}define i64 @f({arguments}) {{\n{body}\nret i64 %r\n}}{DECLARATIONS}"


def spelt(study, size=4):
    return " ".join(
        f"{kind}{name}{offset // size}" + (f"..{(offset + length) // size - 1}" if length > size else "")
        for kind, name, offset, length in by_object(study)
    )


def causes(remarks):
    return {note.cause for remark in remarks for note in remark.accesses}


def run_on(stage, *passes):
    for text in passes:
        run = run_pass(text, stage)
        stage = run.stage
    return run


def assert_same_natively(before, after, arguments=((0, 0, 0), (0, 1, 2), (3, 0, 1), (0, 40, 80)), scalars=((),)):
    """Calls @f with three pointers into one buffer, at these offsets in words."""
    versions = Native(before), Native(after)
    start = np.random.default_rng(0).integers(1, 1 << 30, 256).astype(np.int32)
    for offsets in arguments:
        for more in scalars:
            memories = [start.copy() for _ in versions]
            results = [
                version.call("f", *(memory[at:] for at in offsets), *more)
                for version, memory in zip(versions, memories, strict=True)
            ]
            assert (results[0], memories[0].tolist()) == (results[1], memories[1].tolist()), (offsets, more)
