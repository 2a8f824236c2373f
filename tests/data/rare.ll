; Syntax that loop kernels seldom have, which must survive parsing and printing.
%"odd {name}" = type { i8, <{ i16, [2 x ptr] }> }
%hidden = type opaque
$shared = comdat any

@"a b\22" = internal thread_local(initialexec) addrspace(1) global [3 x i8] c"%\22\00", section "x, y", align 2
@mixed = weak global %"odd {name}" { i8 -1, <{ i16, [2 x ptr] }> <{ i16 2, [2 x ptr] [ptr @other, ptr getelementptr inbounds (i8, ptr @mixed, i64 1)] }> }, comdat($shared)
@numbers = constant { half, float, x86_fp80, <2 x i64> } { half 0xH3C00, float 0x3FB99999A0000000, x86_fp80 0xK3FFF8000000000000000, <2 x i64> splat (i64 7) }
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @other to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@outside = external global %hidden
@twin = alias void (ptr), ptr @other

declare i32 @printf(ptr, ...)
declare i32 @personality(...)
declare { i32, i1 } @pair(ptr byval({ i32, i8 }) align 4, i32 range(i32 0, 5))

define void @other(ptr %"the list") {
  %1 = va_arg ptr %"the list", i32
  fence syncscope("one") acquire
  ret void
}

define fastcc noundef i32 @f(ptr %p, i32 %n, <4 x ptr> %many) personality ptr @personality {
  %room = alloca i32, i32 %n, align 16
  %old = atomicrmw volatile umax ptr %p, i32 %n monotonic, align 4
  %swap = cmpxchg weak ptr %p, i32 %old, i32 0 acq_rel acquire, align 4
  %seen = load atomic volatile i32, ptr %room syncscope("one") seq_cst, align 4
  store atomic i32 %seen, ptr %p release, align 4
  %lanes = getelementptr nuw i32, <4 x ptr> %many, i32 %n
  %said = call i32 (ptr, ...) @printf(ptr @mixed, double 1.5, ptr null)
  %made = call i32 asm sideeffect "mov $1, $0 # {%x}", "=r,r,~{memory}"(i32 %said)
  %both = invoke { i32, i1 } @pair(ptr byval({ i32, i8 }) align 4 %p, i32 %made) [ "deopt"(i32 %n) ] to label %fine unwind label %thrown
fine:
  %first = extractvalue { i32, i1 } %both, 0
  switch i32 %first, label %done [ i32 -1, label %done
                                   i32 2, label %jump ]
jump:
  indirectbr ptr blockaddress(@f, %done), [label %done]
thrown:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
done:
  %result = phi i32 [ 0, %fine ], [ 0, %fine ], [ %n, %jump ]
  ret i32 %result
}
