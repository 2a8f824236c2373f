import shutil
from importlib.resources import files

import pytest

from layoutviz.cli.report_text import report_text
from layoutviz.errors import InputError
from layoutviz.targets.catalogue import find_target
from tests.support.studies import evaluate

AMDGCN = """target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-A5"
target triple = "amdgcn-amd-amdhsa"
"""
R600 = 'target datalayout = "e-p:32:32-A5"\ntarget triple = "r600"\n'
POOL = "@pool = private unnamed_addr addrspace(4) constant [8 x i64] zeroinitializer\n"
POINTERS = {
    "global": "ptr addrspace(1) %global",
    "private": "ptr addrspace(5) %private",
    "local": "ptr addrspace(3) %local",
    "region": "ptr addrspace(2) %region",
    "constant": "ptr addrspace(4) %constant",
    "constant pool": "ptr addrspace(4) @pool",
}
WRITABLE = ("global", "private", "local", "region")
LOADS = {
    "plain": ("i32", "trunc i32 {} to i8"),
    "sext": ("i8", "sext i8 {} to i32"),
    "zext": ("i16", "zext i16 {} to i32"),
    "anyext": ("float", "fpext float {} to double"),
}
SCALARS = {"i8": "i8", "i16": "i16", "i32": "i32", "i64": "i64", "f32": "float", "f64": "double"}
TYPES = {
    **{name: (1, lane) for name, lane in SCALARS.items()},
    **{f"v2{name}": (2, lane) for name, lane in SCALARS.items()},
    **{f"v4{name}": (4, SCALARS[name]) for name in ("i8", "i16", "i32", "f32")},
}
STORES = [
    *((space, None) for space in WRITABLE),
    *((space, name) for space in WRITABLE for name in TYPES),
    *((space, "v8i8") for space in WRITABLE[1:]),  # stands for any other type
]


def truncating_store(name, pointer, label):
    lanes, lane = {**TYPES, "v8i8": (8, "i8")}[name]
    cast, wide = ("trunc", "i128") if lane[0] == "i" else ("fptrunc", "fp128")
    wide, narrow = (type_ if lanes == 1 else f"<{lanes} x {type_}>" for type_ in (wide, lane))
    return (
        f"%w{label} = freeze {wide} zeroinitializer\n%t{label} = {cast} {wide} %w{label} to {narrow}\n"
        f"store {narrow} %t{label}, {pointer}"
    )


def evaluated(folder, body, head=AMDGCN + POOL, parameters=None, **settings):
    parameters = ", ".join(list(POINTERS.values())[:-1]) if parameters is None else parameters
    path = folder / "k.ll"
    path.write_text(f"{head}\ndefine void @k({parameters}) {{\nentry:\n{body}\nret void\n}}\n")
    return evaluate(path, function="k", **settings)


def accesses(*arguments, **settings):
    return evaluated(*arguments, **settings).report().before.accesses


@pytest.fixture(scope="module")
def every_class(tmp_path_factory):
    """One module with one access of each class, and the row that each got."""
    cases = [*((space, kind) for space in POINTERS for kind in LOADS), *STORES]
    lines = []
    for number, (space, kind) in enumerate(cases):
        if kind in LOADS:
            type_, user = LOADS[kind]
            lines.append(f"%l{number} = load {type_}, {POINTERS[space]}\n%u{number} = {user.format(f'%l{number}')}")
        else:
            pointer = POINTERS[space]
            lines.append(truncating_store(kind, pointer, number) if kind else f"store i32 1, {pointer}")
    report = evaluated(tmp_path_factory.mktemp("classes"), "\n".join(lines), target="amd-cayman").report()
    assert len(cases) == 24 + 71 == len(report.before.classes)
    assert {warning.kind for warning in report.before.warnings} == {"address-width"}
    return dict(zip(cases, report.before.accesses, strict=True))


@pytest.mark.parametrize("kind", LOADS)
@pytest.mark.parametrize("space", POINTERS)
def test_load_class(every_class, space, kind):
    row = every_class[space, kind]
    assert (row.access_class, row.space, row.executions) == (f"{space} {kind} load", space, 1)
    assert row.memory_type == LOADS[kind][0].replace("float", "f32")
    assert row.address_bits == (32 if space in ("private", "local", "region") else 64)
    assert not row.by_register_width


@pytest.mark.parametrize(("space", "type_"), STORES)
def test_store_class(every_class, space, type_):
    row = every_class[space, type_]
    assert row.access_class == (f"{space} truncating store {type_}" if type_ else f"{space} plain store")
    assert (row.memory_type, row.kind, row.by_register_width) == (type_ or "i32", "store", False)


@pytest.mark.parametrize(
    ("triple", "spaces"),
    [
        ("amdgcn-amd-amdhsa", "generic global region local constant private constant"),
        ("r600", "generic global region local constant private"),
        ("nvptx64-nvidia-cuda", "generic global - local constant private"),
        ("spir", "private global constant local generic"),
        ("spir64", "private global constant local generic"),
        ("x86_64-unknown-linux-gnu", "unknown"),
    ],
)
def test_numbers_are_read_by_the_triple(tmp_path, triple, spaces):
    named = {number: space for number, space in enumerate(spaces.split()) if space != "-"}
    pointers = [f"ptr addrspace({number}) %p{number}" for number in named]
    body = "\n".join(f"load i32, {pointer}" for pointer in pointers)
    rows = accesses(tmp_path, body, f'target triple = "{triple}"', ", ".join(pointers), target="nvidia-a100")
    assert [row.space for row in rows] == list(named.values())


def test_generic_pointers_are_followed_to_their_origins(tmp_path):
    body = """
    %g = addrspacecast ptr addrspace(1) %global to ptr
    %l = addrspacecast ptr addrspace(3) %local to ptr
    %next = getelementptr i32, ptr %l, i64 1
    br label %loop
    loop:
    %first = phi i1 [true, %entry], [false, %loop]
    %agreeing = phi ptr [%l, %entry], [%next, %loop]
    %differing = select i1 %first, ptr %g, ptr %l
    load i32, ptr %next
    load i64, ptr %agreeing
    load i32, ptr %differing
    br i1 %first, label %loop, label %end
    end:"""
    rows = accesses(tmp_path, body, target="amd-cdna2")
    assert [(row.space, row.address_pattern, row.address_bits, row.executions) for row in rows] == [
        ("local", "base + offset", 64, 2),
        ("local", "base", 64, 2),
        ("generic", "base", 64, 2),
    ]


def test_a_cpu_goes_by_origin_and_by_what_a_callee_reached(tmp_path):
    head = """target triple = "x86_64-unknown-linux-gnu"
    @table = constant i32 1
    @literal = private unnamed_addr constant i32 2
    @variable = global i32 3
    define void @callee(ptr %p) noinline {
      store i16 0, ptr %p
      ret void
    }"""
    body = """%slot = alloca [4 x i32]
    call void @callee(ptr %slot)
    load volatile i32, ptr %slot
    load i32, ptr @table
    load i32, ptr @literal
    load atomic i32, ptr @variable seq_cst, align 4
    load i32, ptr %argument"""
    rows = accesses(tmp_path, body, head, "ptr %argument")
    assert {(row.access_class, row.address_pattern, row.volatile, row.atomic) for row in rows} == {
        ("private plain store", "base", False, False),
        ("private plain load", "stack slot", True, False),
        ("constant plain load", "symbol", False, False),
        ("constant pool plain load", "symbol", False, False),
        ("global plain load", "symbol", False, True),
        ("unknown plain load", "base", False, False),
    }


@pytest.mark.parametrize(
    ("user", "target", "load", "store"),
    [
        ("add i8 %v, 1", "nvidia-a100", "anyext load", "truncating store"),
        ("lshr i8 %v, 1", "nvidia-a100", "plain load", "truncating store"),
        ("shl i8 1, %v", "nvidia-a100", "plain load", "truncating store"),
        ("add i8 %v, 1\n%wide = sext i8 %v to i32", "nvidia-a100", "plain load", "truncating store"),
        ("add i8 %v, 1", "zen4", "plain load", "plain store"),
    ],
)
def test_narrow_types_count_only_for_a_stated_register_width(tmp_path, user, target, load, store):
    body = f"%v = load i8, {POINTERS['global']}\n%r = {user}\nstore i8 %r, {POINTERS['global']}"
    rows = accesses(tmp_path, body, target=target)
    assert [(row.operation, row.by_register_width) for row in rows] == [
        (operation, not operation.startswith("plain")) for operation in (load, store)
    ]


@pytest.mark.parametrize(
    ("narrow", "operations"), [("float", ["plain load", "plain store"]), ("half", ["anyext load", "truncating store"])]
)
def test_casts_that_cancel_leave_a_copy_plain(tmp_path, narrow, operations):
    body = f"""%v = load float, {POINTERS["global"]}
    %wide = fpext float %v to double
    %back = fptrunc double %wide to {narrow}
    store {narrow} %back, {POINTERS["local"]}"""
    assert [row.operation for row in accesses(tmp_path, body)] == operations


def test_what_fits_no_class_says_so(tmp_path):
    head = AMDGCN + "declare void @llvm.memset.p3.i32(ptr addrspace(3), i8, i32, i1)"
    body = f"""atomicrmw volatile add {POINTERS["global"]}, i32 1 monotonic
    call void @llvm.memset.p3.i32({POINTERS["local"]}, i8 0, i32 64, i1 false)"""
    evaluation = evaluated(tmp_path, body, head)
    report = evaluation.report()
    assert [(row.access_class, row.atomic, row.volatile) for row in report.before.accesses] == [
        *[("global atomic update", True, True)] * 2,
        ("local memory intrinsic", False, False),
    ]
    assert "global atomic update (fits no class)" in report_text(report, "k.ll", evaluation.target, verbose=True)


@pytest.mark.parametrize(
    ("body", "head", "target", "kind", "words"),
    [
        (
            f"store i32 0, {POINTERS['constant']}",
            R600,
            "zen4",
            "read-only",
            "store constant[0] (line 6): a store to constant",
        ),
        (f"store i32 0, {POINTERS['constant pool']}", R600 + POOL, "amd-cayman", "read-only", "the constant pool"),
        (f"load i32, {POINTERS['region']}", AMDGCN, "nvidia-a100", "missing-space", "no region"),
        (f"load i32, {POINTERS['region']}", AMDGCN, "amd-cdna2", None, ""),
        (truncating_store("v8i8", POINTERS["global"], 0), R600, "amd-cayman", "truncating-store", "v8i8 to global"),
        (truncating_store("v8i8", POINTERS["global"], 0), R600, "amd-cdna2", None, ""),
        (f"load i32, {POINTERS['global']}", AMDGCN, "amd-cayman", "address-width", "64-bit addressing"),
        *(
            (
                "store i32 0, ptr addrspace(3) @tile",
                f"{R600}@tile = addrspace(3) global [{words} x i32] undef",
                "amd-cayman",
                kind,
                "32,772 bytes of local memory for tile",
            )
            for words, kind in ((8192, None), (8193, "local-memory"))
        ),
    ],
)
def test_warnings(tmp_path, body, head, target, kind, words):
    evaluation = evaluated(tmp_path, body, head, target=target)
    report = evaluation.report()
    assert [warning["kind"] for warning in report.to_json()["before"]["warnings"]] == ([kind] if kind else [])
    assert report.exact
    assert not kind or words in report_text(report, "k.ll", evaluation.target)


def test_a_target_file_must_name_real_types(tmp_path):
    path = tmp_path / "own.toml"
    shutil.copy(files("layoutviz_data") / "targets" / "amd-cayman.toml", path)
    path.write_text(path.read_text().replace('"v4f32"', '"float4"'))
    with pytest.raises(InputError, match="types"):
        find_target(str(path))
