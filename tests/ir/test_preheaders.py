"""`preheader`, on loops that have none."""

import layoutviz
from layoutviz import testing
from layoutviz.plugin import Pass, control_flow, preheader

# The inner loop is entered from two blocks, one of which may also skip it. The outer one is entered by a branch.
IR = """
@a = global [16 x i64] zeroinitializer

define void @f(i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %outer, label %end
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  switch i64 %i, label %latch [ i64 0, label %inner  i64 1, label %other  i64 3, label %inner ]
other:
  br label %inner
inner:
  %j = phi i64 [ %i, %outer ], [ %i, %outer ], [ 9, %other ], [ %j.next, %inner ]
  %at = getelementptr i64, ptr @a, i64 %j
  store i64 %i, ptr %at
  %j.next = add i64 %j, 1
  %more = icmp slt i64 %j.next, 16
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  %again = icmp slt i64 %i.next, 5
  br i1 %again, label %outer, label %end
end:
  ret void
}
"""


class Preheaders(Pass):
    def apply(self, context):
        outer, inner = control_flow(context.function).loops
        for loop in (inner, outer):
            block = preheader(context.function, loop)
            assert block.successors == [loop.header] and preheader(context.function, loop) is block
        assert outer.blocks == control_flow(context.function).loops[0].blocks
        context.applied(f"{len(context.function.blocks)} blocks")


def test_each_loop_gets_one_and_the_code_does_the_same(write):
    study = layoutviz.load(write("f.ll", IR), args={"n": 1}, plugins=[Preheaders]).add_pass("preheaders")
    testing.assert_remark(study, "applied", "8 blocks")
    testing.assert_same_trace(study)
    assert len(study.trace()) == 16 + 7 + 13
