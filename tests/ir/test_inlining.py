from pathlib import Path

import pytest

import layoutviz
from layoutviz.ir.attributes import function_attributes
from layoutviz.ir.parser import parse_module
from layoutviz.ir.printer import print_module
from layoutviz.ir_edits.inline import inline_calls, why_not_inlinable
from layoutviz.llvm.binding import parse_and_verify
from support.native import Native
from support.studies import evaluate, needs_clang

CASES = Path(__file__).parents[1] / "cases"
PARTS = {
    "linkage": "internal",
    "parameters": "ptr %p",
    "inner": "",
    "body": "",
    "outer": "",
    "call": "call void @g(ptr %a)",
    "rest": "",
}
TEMPLATE = """target triple = "x86_64-unknown-linux-gnu"
define {linkage} void @g({parameters}) {inner} {{
  {body}
  ret void
}}
define void @f(ptr %a) {outer} {{
  {call}
  ret void
}}
{rest}"""


def read(text):
    return parse_module(str(parse_and_verify(text.encode())))


def two_functions(**parts):
    return read(TEMPLATE.format(**PARTS | parts))


def first_reason(module):
    caller = module.functions["f"]
    return why_not_inlinable(
        module, caller, next(instruction for instruction in caller.instructions() if instruction.callee)
    )


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"linkage": "weak"}, "may be replaced"),
        ({"linkage": "linkonce"}, "may be replaced"),
        ({"call": "call void @h(ptr %a)", "rest": "@h = weak alias void (ptr), ptr @g"}, "may be replaced"),
        (
            {"linkage": "", "rest": '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 1}'},
            "may be replaced",
        ),
        ({"inner": '"target-features"="+avx,+sse2"', "outer": '"target-features"="+sse2"'}, "instruction set"),
        ({"inner": '"target-cpu"="haswell"', "outer": '"target-cpu"="x86-64"'}, "instruction set"),
        ({"inner": '"target-features"="+sse2"', "outer": '"target-features"="+sse2,-x87"'}, "instruction set"),
        (
            {
                "outer": '"target-features"="+avx"',
                "body": "call void @h(<8 x float> zeroinitializer)",
                "rest": "declare void @h(<8 x float>)",
            },
            "instruction set",
        ),
        ({"parameters": "ptr %p, ...", "call": "call void (ptr, ...) @g(ptr %a)"}, "variable number"),
        ({"parameters": "ptr byval(i64) %p"}, "own copy"),
        ({"call": "call void @g(ptr byval({i64, i8}) %a)"}, "own copy"),
        ({"call": "%r = call i32 @g(ptr %a)"}, "not called in the way"),
        ({"call": "call fastcc void @g(ptr %a)"}, "not called in the way"),
        ({"call": "musttail call void @g(ptr %a)"}, "special way"),
        ({"call": 'call void @g(ptr %a) [ "deopt"(i32 1) ]'}, "special way"),
        ({"body": "musttail call void @h(ptr %p)", "rest": "declare void @h(ptr)"}, "frame of its own"),
        ({"body": "%r = call ptr @llvm.returnaddress(i32 0)"}, "frame of its own"),
        ({"body": "call void @h()", "rest": "declare void @h() returns_twice"}, "return twice"),
        ({"body": "call void @h() noduplicate", "rest": "declare void @h()"}, "must not be copied"),
        ({"body": "%n = load i64, ptr %p\n%s = alloca i8, i64 %n"}, "as it runs"),
        ({"body": "br label %b\nb:\n%s = alloca i8"}, "as it runs"),
        ({"body": "%s = alloca [4096 x i8]", "call": "call void @g(ptr %a)\ncall void @f(ptr %a)"}, "large local"),
        ({"body": "store ptr blockaddress(@g, %b), ptr %p\nbr label %b\nb:"}, "address of a label"),
        ({"body": "call void @h(ptr %p)", "rest": "@h = alias void (ptr), ptr @g"}, "recursive"),
        ({"inner": "strictfp"}, "strictfp"),
        ({"outer": '"no-nans-fp-math"="true"'}, "no-nans-fp-math"),
        ({"inner": "null_pointer_is_valid"}, "null_pointer_is_valid"),
        ({"inner": '"no-builtins"'}, "no-builtins"),
    ],
)
def test_a_call_that_is_not_safe_to_inline_stays(parts, reason):
    module = two_functions(**parts)
    before = print_module(module)
    assert reason in first_reason(module)
    assert inline_calls(module, module.functions["f"]) == 0
    assert print_module(module) == before


@pytest.mark.parametrize(
    "parts",
    [
        {"linkage": "linkonce_odr", "inner": "noinline"},
        {"inner": '"target-features"="+sse2"', "outer": '"target-features"="+avx,+sse2"'},
        {"inner": "personality ptr @h", "rest": "declare i32 @h(...)"},
        {"body": "%s = alloca i32, i32 4\ntail call void @h(ptr %p)", "rest": "declare void @h(ptr) convergent"},
    ],
)
def test_a_safe_call_is_inlined(parts):
    module = two_functions(**parts)
    assert inline_calls(module, module.functions["f"]) == 1
    assert "tail call" not in str(parse_and_verify(print_module(module).encode()).get_function("f"))


def test_the_caller_promises_no_more_than_the_callee_did():
    module = two_functions(
        inner='"min-legal-vector-width"="512"',
        outer='mustprogress nounwind "min-legal-vector-width"="0"',
        rest='define void @h() mustprogress nounwind "min-legal-vector-width"="0" { ret void }',
    )
    inline_calls(module, module.functions["f"])
    module = read(print_module(module))
    assert function_attributes(module, module.functions["f"]) == {"nounwind": "", "min-legal-vector-width": "512"}
    assert "mustprogress" in function_attributes(module, module.functions["h"])


def test_alias_scopes_of_one_call_do_not_reach_the_next():
    text = """
    define internal void @g(ptr %p, ptr %q) {
      %v = load i32, ptr %p, !alias.scope !2
      store i32 %v, ptr %q, !noalias !2
      ret void
    }
    define void @f(ptr %a, ptr %b) {
      call void @g(ptr %a, ptr %b)
      call void @g(ptr %b, ptr %a)
      ret void
    }
    !0 = distinct !{!0}
    !1 = distinct !{!1, !0}
    !2 = !{!1}"""
    module = read(text)
    assert inline_calls(module, module.functions["f"]) == 2
    assert not any(instruction.metadata for instruction in module.functions["f"].instructions())


def test_a_call_in_a_loop_of_one_block():
    text = """
    define internal i32 @g(i32 %x) {
      %odd = trunc i32 %x to i1
      br i1 %odd, label %loop, label %even
    loop:
      ret i32 100
    even:
      ret i32 %x
    }
    define i32 @f(i32 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
      %term = call i32 @g(i32 %i)
      %total = add i32 %sum, %term
      %next = add i32 %i, 1
      %more = icmp slt i32 %next, %n
      br i1 %more, label %loop, label %done
    done:
      ret i32 %total
    }"""
    module = read(text)
    assert inline_calls(module, module.functions["f"]) == 1
    assert Native(print_module(module)).call("f", 5) == 0 + 100 + 2 + 100 + 4


@needs_clang
def test_padding_sees_through_a_call_in_a_loop():
    study = layoutviz.load(CASES / "call_in_loop.c", args={"n": 64}).add_pass("padding")
    assert len(study.trace()) == 128


@needs_clang
def test_avx_code_stays_out_of_a_baseline_caller():
    module = evaluate(CASES / "inline_avx.c", function="kernel").before.kernel.module.copy()
    kernel = module.functions["kernel"]
    call = next(instruction for instruction in kernel.instructions() if instruction.callee == "fast")
    assert why_not_inlinable(module, kernel, call) == "fast is compiled for another instruction set than kernel"
    assert inline_calls(module, kernel) == 0
