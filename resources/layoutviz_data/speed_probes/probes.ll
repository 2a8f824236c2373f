; Made by `make c-parts`, from C sources with the SHA-256 cc4d8030c13bdfd09bc90552927779f11013699a8f6fad1f4b324e420f55f7dc

define dso_local void @integer_chain(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not38 = icmp eq i64 %rounds, 0
  br i1 %tobool.not38, label %while.end, label %while.body

while.body:
  %value.040 = phi i64 [ %add14, %while.body ], [ %a, %entry ]
  %rounds.addr.039 = phi i64 [ %dec, %while.body ], [ %rounds, %entry ]
  %dec = add nsw i64 %rounds.addr.039, -1
  %xor = xor i64 %value.040, %b
  %add = add i64 %xor, %c
  %xor1 = xor i64 %add, %b
  %add2 = add i64 %xor1, %c
  %xor3 = xor i64 %add2, %b
  %add4 = add i64 %xor3, %c
  %xor5 = xor i64 %add4, %b
  %add6 = add i64 %xor5, %c
  %xor7 = xor i64 %add6, %b
  %add8 = add i64 %xor7, %c
  %xor9 = xor i64 %add8, %b
  %add10 = add i64 %xor9, %c
  %xor11 = xor i64 %add10, %b
  %add12 = add i64 %xor11, %c
  %xor13 = xor i64 %add12, %b
  %add14 = add i64 %xor13, %c
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  %value.0.lcssa = phi i64 [ %a, %entry ], [ %add14, %while.body ]
  %0 = bitcast ptr %memory to ptr
  store volatile i64 %value.0.lcssa, ptr %0, align 8
  ret void
}

define dso_local void @float_chain(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %conv = sitofp i64 %a to double
  %tobool.not32 = icmp eq i64 %rounds, 0
  br i1 %tobool.not32, label %while.end, label %while.body.lr.ph

while.body.lr.ph:
  %conv1 = sitofp i64 %b to double
  br label %while.body

while.body:
  %value.034 = phi double [ %conv, %while.body.lr.ph ], [ %add15, %while.body ]
  %rounds.addr.033 = phi i64 [ %rounds, %while.body.lr.ph ], [ %dec, %while.body ]
  %dec = add nsw i64 %rounds.addr.033, -1
  %add = fadd double %value.034, %conv1
  %add3 = fadd double %add, %conv1
  %add5 = fadd double %add3, %conv1
  %add7 = fadd double %add5, %conv1
  %add9 = fadd double %add7, %conv1
  %add11 = fadd double %add9, %conv1
  %add13 = fadd double %add11, %conv1
  %add15 = fadd double %add13, %conv1
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  %value.0.lcssa = phi double [ %conv, %entry ], [ %add15, %while.body ]
  %0 = bitcast ptr %memory to ptr
  store volatile double %value.0.lcssa, ptr %0, align 8
  ret void
}

define dso_local void @divisions(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %conv = sitofp i64 %b to double
  %0 = bitcast ptr %memory to ptr
  br label %for.body

while.cond.preheader:
  %tobool.not59 = icmp eq i64 %rounds, 0
  br i1 %tobool.not59, label %while.end, label %while.body.lr.ph

while.body.lr.ph:
  %conv1 = sitofp i64 %a to double
  %arrayidx3 = getelementptr inbounds i8, ptr %memory, i64 64
  %1 = bitcast ptr %arrayidx3 to ptr
  %arrayidx5 = getelementptr inbounds i8, ptr %memory, i64 8
  %2 = bitcast ptr %arrayidx5 to ptr
  %arrayidx7 = getelementptr inbounds i8, ptr %memory, i64 72
  %3 = bitcast ptr %arrayidx7 to ptr
  %arrayidx9 = getelementptr inbounds i8, ptr %memory, i64 16
  %4 = bitcast ptr %arrayidx9 to ptr
  %arrayidx11 = getelementptr inbounds i8, ptr %memory, i64 80
  %5 = bitcast ptr %arrayidx11 to ptr
  %arrayidx13 = getelementptr inbounds i8, ptr %memory, i64 24
  %6 = bitcast ptr %arrayidx13 to ptr
  %arrayidx15 = getelementptr inbounds i8, ptr %memory, i64 88
  %7 = bitcast ptr %arrayidx15 to ptr
  %arrayidx17 = getelementptr inbounds i8, ptr %memory, i64 32
  %8 = bitcast ptr %arrayidx17 to ptr
  %arrayidx19 = getelementptr inbounds i8, ptr %memory, i64 96
  %9 = bitcast ptr %arrayidx19 to ptr
  %arrayidx21 = getelementptr inbounds i8, ptr %memory, i64 40
  %10 = bitcast ptr %arrayidx21 to ptr
  %arrayidx23 = getelementptr inbounds i8, ptr %memory, i64 104
  %11 = bitcast ptr %arrayidx23 to ptr
  %arrayidx25 = getelementptr inbounds i8, ptr %memory, i64 48
  %12 = bitcast ptr %arrayidx25 to ptr
  %arrayidx27 = getelementptr inbounds i8, ptr %memory, i64 112
  %13 = bitcast ptr %arrayidx27 to ptr
  %arrayidx29 = getelementptr inbounds i8, ptr %memory, i64 56
  %14 = bitcast ptr %arrayidx29 to ptr
  %arrayidx31 = getelementptr inbounds i8, ptr %memory, i64 120
  %15 = bitcast ptr %arrayidx31 to ptr
  br label %while.body

for.body:
  %indvars.iv = phi i64 [ 0, %entry ], [ %indvars.iv.next, %for.body ]
  %arrayidx = getelementptr inbounds double, ptr %0, i64 %indvars.iv
  store volatile double %conv, ptr %arrayidx, align 8
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 8
  br i1 %exitcond.not, label %while.cond.preheader, label %for.body

while.body:
  %rounds.addr.060 = phi i64 [ %rounds, %while.body.lr.ph ], [ %dec, %while.body ]
  %dec = add nsw i64 %rounds.addr.060, -1
  %16 = load volatile double, ptr %0, align 8
  %div = fdiv double %conv1, %16
  store volatile double %div, ptr %1, align 8
  %17 = load volatile double, ptr %2, align 8
  %div6 = fdiv double %conv1, %17
  store volatile double %div6, ptr %3, align 8
  %18 = load volatile double, ptr %4, align 8
  %div10 = fdiv double %conv1, %18
  store volatile double %div10, ptr %5, align 8
  %19 = load volatile double, ptr %6, align 8
  %div14 = fdiv double %conv1, %19
  store volatile double %div14, ptr %7, align 8
  %20 = load volatile double, ptr %8, align 8
  %div18 = fdiv double %conv1, %20
  store volatile double %div18, ptr %9, align 8
  %21 = load volatile double, ptr %10, align 8
  %div22 = fdiv double %conv1, %21
  store volatile double %div22, ptr %11, align 8
  %22 = load volatile double, ptr %12, align 8
  %div26 = fdiv double %conv1, %22
  store volatile double %div26, ptr %13, align 8
  %23 = load volatile double, ptr %14, align 8
  %div30 = fdiv double %conv1, %23
  store volatile double %div30, ptr %15, align 8
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  ret void
}

define dso_local void @loads(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not15 = icmp eq i64 %rounds, 0
  br i1 %tobool.not15, label %while.end, label %while.body.lr.ph

while.body.lr.ph:
  %0 = bitcast ptr %memory to ptr
  %arrayidx1 = getelementptr inbounds i8, ptr %memory, i64 72
  %1 = bitcast ptr %arrayidx1 to ptr
  %arrayidx2 = getelementptr inbounds i8, ptr %memory, i64 144
  %2 = bitcast ptr %arrayidx2 to ptr
  %arrayidx3 = getelementptr inbounds i8, ptr %memory, i64 216
  %3 = bitcast ptr %arrayidx3 to ptr
  %arrayidx4 = getelementptr inbounds i8, ptr %memory, i64 288
  %4 = bitcast ptr %arrayidx4 to ptr
  %arrayidx5 = getelementptr inbounds i8, ptr %memory, i64 360
  %5 = bitcast ptr %arrayidx5 to ptr
  %arrayidx6 = getelementptr inbounds i8, ptr %memory, i64 432
  %6 = bitcast ptr %arrayidx6 to ptr
  %arrayidx7 = getelementptr inbounds i8, ptr %memory, i64 504
  %7 = bitcast ptr %arrayidx7 to ptr
  br label %while.body

while.body:
  %rounds.addr.016 = phi i64 [ %rounds, %while.body.lr.ph ], [ %dec, %while.body ]
  %dec = add nsw i64 %rounds.addr.016, -1
  %8 = load volatile double, ptr %0, align 8
  %9 = load volatile double, ptr %1, align 8
  %10 = load volatile double, ptr %2, align 8
  %11 = load volatile double, ptr %3, align 8
  %12 = load volatile double, ptr %4, align 8
  %13 = load volatile double, ptr %5, align 8
  %14 = load volatile double, ptr %6, align 8
  %15 = load volatile double, ptr %7, align 8
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  ret void
}

define dso_local void @stores(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not29 = icmp eq i64 %rounds, 0
  br i1 %tobool.not29, label %while.end, label %while.body.lr.ph

while.body.lr.ph:
  %conv = sitofp i64 %a to double
  %0 = bitcast ptr %memory to ptr
  %arrayidx2 = getelementptr inbounds i8, ptr %memory, i64 72
  %1 = bitcast ptr %arrayidx2 to ptr
  %arrayidx4 = getelementptr inbounds i8, ptr %memory, i64 144
  %2 = bitcast ptr %arrayidx4 to ptr
  %arrayidx6 = getelementptr inbounds i8, ptr %memory, i64 216
  %3 = bitcast ptr %arrayidx6 to ptr
  %arrayidx8 = getelementptr inbounds i8, ptr %memory, i64 288
  %4 = bitcast ptr %arrayidx8 to ptr
  %arrayidx10 = getelementptr inbounds i8, ptr %memory, i64 360
  %5 = bitcast ptr %arrayidx10 to ptr
  %arrayidx12 = getelementptr inbounds i8, ptr %memory, i64 432
  %6 = bitcast ptr %arrayidx12 to ptr
  %arrayidx14 = getelementptr inbounds i8, ptr %memory, i64 504
  %7 = bitcast ptr %arrayidx14 to ptr
  br label %while.body

while.body:
  %rounds.addr.030 = phi i64 [ %rounds, %while.body.lr.ph ], [ %dec, %while.body ]
  %dec = add nsw i64 %rounds.addr.030, -1
  store volatile double %conv, ptr %0, align 8
  store volatile double %conv, ptr %1, align 8
  store volatile double %conv, ptr %2, align 8
  store volatile double %conv, ptr %3, align 8
  store volatile double %conv, ptr %4, align 8
  store volatile double %conv, ptr %5, align 8
  store volatile double %conv, ptr %6, align 8
  store volatile double %conv, ptr %7, align 8
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  ret void
}

define dso_local void @branches(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not6 = icmp eq i64 %rounds, 0
  br i1 %tobool.not6, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %0 = bitcast ptr %memory to ptr
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %dec8.in = phi i64 [ %rounds, %for.body.lr.ph ], [ %dec8, %if.end ]
  %state.07 = phi i64 [ 1, %for.body.lr.ph ], [ %add, %if.end ]
  %dec8 = add nsw i64 %dec8.in, -1
  %mul = mul i64 %state.07, 6364136223846793005
  %add = add i64 %mul, 1442695040888963407
  %shr = lshr i64 %add, 63
  %and = and i64 %shr, %a
  %tobool1.not = icmp eq i64 %and, 0
  br i1 %tobool1.not, label %if.end, label %if.then

if.then:
  store volatile i64 %add, ptr %0, align 8
  br label %if.end

if.end:
  %tobool.not = icmp eq i64 %dec8, 0
  br i1 %tobool.not, label %for.cond.cleanup, label %for.body
}

define dso_local void @load_columns(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not19 = icmp eq i64 %rounds, 0
  br i1 %tobool.not19, label %for.cond.cleanup, label %for.cond1.preheader.lr.ph

for.cond1.preheader.lr.ph:
  %cmp16 = icmp sgt i64 %a, 0
  %0 = add i64 %a, -1
  %xtraiter = and i64 %a, 3
  %1 = icmp ult i64 %0, 3
  %unroll_iter = and i64 %a, -4
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br label %for.cond1.preheader

for.cond1.preheader:
  %dec22.in = phi i64 [ %rounds, %for.cond1.preheader.lr.ph ], [ %dec22, %for.cond.cleanup2 ]
  %column.020 = phi i64 [ 0, %for.cond1.preheader.lr.ph ], [ %cond, %for.cond.cleanup2 ]
  %dec22 = add nsw i64 %dec22.in, -1
  br i1 %cmp16, label %for.body3.lr.ph, label %for.cond.cleanup2

for.body3.lr.ph:
  %mul4 = shl nsw i64 %column.020, 3
  br i1 %1, label %for.cond.cleanup2.loopexit.unr-lcssa, label %for.body3.lr.ph.new

for.body3.lr.ph.new:
  %add.ptr = getelementptr inbounds i8, ptr %memory, i64 %mul4
  %add.ptr.1 = getelementptr inbounds i8, ptr %memory, i64 %mul4
  %add.ptr.2 = getelementptr inbounds i8, ptr %memory, i64 %mul4
  %add.ptr.3 = getelementptr inbounds i8, ptr %memory, i64 %mul4
  br label %for.body3

for.cond.cleanup:
  ret void

for.cond.cleanup2.loopexit.unr-lcssa:
  %row.017.unr = phi i64 [ 0, %for.body3.lr.ph ], [ %inc.3, %for.body3 ]
  br i1 %lcmp.mod.not, label %for.cond.cleanup2, label %for.body3.epil.preheader

for.body3.epil.preheader:
  %add.ptr.epil = getelementptr inbounds i8, ptr %memory, i64 %mul4
  br label %for.body3.epil

for.body3.epil:
  %row.017.epil = phi i64 [ %row.017.unr, %for.body3.epil.preheader ], [ %inc.epil, %for.body3.epil ]
  %epil.iter = phi i64 [ 0, %for.body3.epil.preheader ], [ %epil.iter.next, %for.body3.epil ]
  %mul.epil = mul nsw i64 %row.017.epil, %b
  %add.ptr5.epil = getelementptr inbounds i8, ptr %add.ptr.epil, i64 %mul.epil
  %2 = bitcast ptr %add.ptr5.epil to ptr
  %3 = load volatile i64, ptr %2, align 8
  %inc.epil = add nuw nsw i64 %row.017.epil, 1
  %epil.iter.next = add nuw nsw i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %for.cond.cleanup2, label %for.body3.epil

for.cond.cleanup2:
  %add = add nsw i64 %column.020, 1
  %cmp7 = icmp slt i64 %add, %c
  %cond = select i1 %cmp7, i64 %add, i64 0
  %tobool.not = icmp eq i64 %dec22, 0
  br i1 %tobool.not, label %for.cond.cleanup, label %for.cond1.preheader

for.body3:
  %row.017 = phi i64 [ 0, %for.body3.lr.ph.new ], [ %inc.3, %for.body3 ]
  %niter = phi i64 [ 0, %for.body3.lr.ph.new ], [ %niter.next.3, %for.body3 ]
  %mul = mul nsw i64 %row.017, %b
  %add.ptr5 = getelementptr inbounds i8, ptr %add.ptr, i64 %mul
  %4 = bitcast ptr %add.ptr5 to ptr
  %5 = load volatile i64, ptr %4, align 8
  %inc = or i64 %row.017, 1
  %mul.1 = mul nsw i64 %inc, %b
  %add.ptr5.1 = getelementptr inbounds i8, ptr %add.ptr.1, i64 %mul.1
  %6 = bitcast ptr %add.ptr5.1 to ptr
  %7 = load volatile i64, ptr %6, align 8
  %inc.1 = or i64 %row.017, 2
  %mul.2 = mul nsw i64 %inc.1, %b
  %add.ptr5.2 = getelementptr inbounds i8, ptr %add.ptr.2, i64 %mul.2
  %8 = bitcast ptr %add.ptr5.2 to ptr
  %9 = load volatile i64, ptr %8, align 8
  %inc.2 = or i64 %row.017, 3
  %mul.3 = mul nsw i64 %inc.2, %b
  %add.ptr5.3 = getelementptr inbounds i8, ptr %add.ptr.3, i64 %mul.3
  %10 = bitcast ptr %add.ptr5.3 to ptr
  %11 = load volatile i64, ptr %10, align 8
  %inc.3 = add nuw nsw i64 %row.017, 4
  %niter.next.3 = add i64 %niter, 4
  %niter.ncmp.3.not = icmp eq i64 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3.not, label %for.cond.cleanup2.loopexit.unr-lcssa, label %for.body3
}

define dso_local void @store_columns(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not20 = icmp eq i64 %rounds, 0
  br i1 %tobool.not20, label %for.cond.cleanup, label %for.cond1.preheader.lr.ph

for.cond1.preheader.lr.ph:
  %cmp17 = icmp sgt i64 %a, 0
  %0 = add i64 %a, -1
  %xtraiter = and i64 %a, 3
  %1 = icmp ult i64 %0, 3
  %unroll_iter = and i64 %a, -4
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br label %for.cond1.preheader

for.cond1.preheader:
  %dec23.in = phi i64 [ %rounds, %for.cond1.preheader.lr.ph ], [ %dec23, %for.cond.cleanup2 ]
  %column.021 = phi i64 [ 0, %for.cond1.preheader.lr.ph ], [ %cond, %for.cond.cleanup2 ]
  %dec23 = add nsw i64 %dec23.in, -1
  br i1 %cmp17, label %for.body3.lr.ph, label %for.cond.cleanup2

for.body3.lr.ph:
  %mul4 = shl nsw i64 %column.021, 3
  br i1 %1, label %for.cond.cleanup2.loopexit.unr-lcssa, label %for.body3.lr.ph.new

for.body3.lr.ph.new:
  %add.ptr = getelementptr inbounds i8, ptr %memory, i64 %mul4
  %add.ptr.1 = getelementptr inbounds i8, ptr %memory, i64 %mul4
  %add.ptr.2 = getelementptr inbounds i8, ptr %memory, i64 %mul4
  %add.ptr.3 = getelementptr inbounds i8, ptr %memory, i64 %mul4
  br label %for.body3

for.cond.cleanup:
  ret void

for.cond.cleanup2.loopexit.unr-lcssa:
  %row.018.unr = phi i64 [ 0, %for.body3.lr.ph ], [ %inc.3, %for.body3 ]
  br i1 %lcmp.mod.not, label %for.cond.cleanup2, label %for.body3.epil.preheader

for.body3.epil.preheader:
  %add.ptr.epil = getelementptr inbounds i8, ptr %memory, i64 %mul4
  br label %for.body3.epil

for.body3.epil:
  %row.018.epil = phi i64 [ %row.018.unr, %for.body3.epil.preheader ], [ %inc.epil, %for.body3.epil ]
  %epil.iter = phi i64 [ 0, %for.body3.epil.preheader ], [ %epil.iter.next, %for.body3.epil ]
  %mul.epil = mul nsw i64 %row.018.epil, %b
  %add.ptr5.epil = getelementptr inbounds i8, ptr %add.ptr.epil, i64 %mul.epil
  %2 = bitcast ptr %add.ptr5.epil to ptr
  store volatile i64 %row.018.epil, ptr %2, align 8
  %inc.epil = add nuw nsw i64 %row.018.epil, 1
  %epil.iter.next = add nuw nsw i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %for.cond.cleanup2, label %for.body3.epil

for.cond.cleanup2:
  %add = add nsw i64 %column.021, 1
  %cmp7 = icmp slt i64 %add, %c
  %cond = select i1 %cmp7, i64 %add, i64 0
  %tobool.not = icmp eq i64 %dec23, 0
  br i1 %tobool.not, label %for.cond.cleanup, label %for.cond1.preheader

for.body3:
  %row.018 = phi i64 [ 0, %for.body3.lr.ph.new ], [ %inc.3, %for.body3 ]
  %niter = phi i64 [ 0, %for.body3.lr.ph.new ], [ %niter.next.3, %for.body3 ]
  %mul = mul nsw i64 %row.018, %b
  %add.ptr5 = getelementptr inbounds i8, ptr %add.ptr, i64 %mul
  %3 = bitcast ptr %add.ptr5 to ptr
  store volatile i64 %row.018, ptr %3, align 8
  %inc = or i64 %row.018, 1
  %mul.1 = mul nsw i64 %inc, %b
  %add.ptr5.1 = getelementptr inbounds i8, ptr %add.ptr.1, i64 %mul.1
  %4 = bitcast ptr %add.ptr5.1 to ptr
  store volatile i64 %inc, ptr %4, align 8
  %inc.1 = or i64 %row.018, 2
  %mul.2 = mul nsw i64 %inc.1, %b
  %add.ptr5.2 = getelementptr inbounds i8, ptr %add.ptr.2, i64 %mul.2
  %5 = bitcast ptr %add.ptr5.2 to ptr
  store volatile i64 %inc.1, ptr %5, align 8
  %inc.2 = or i64 %row.018, 3
  %mul.3 = mul nsw i64 %inc.2, %b
  %add.ptr5.3 = getelementptr inbounds i8, ptr %add.ptr.3, i64 %mul.3
  %6 = bitcast ptr %add.ptr5.3 to ptr
  store volatile i64 %inc.2, ptr %6, align 8
  %inc.3 = add nuw nsw i64 %row.018, 4
  %niter.next.3 = add i64 %niter, 4
  %niter.ncmp.3.not = icmp eq i64 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3.not, label %for.cond.cleanup2.loopexit.unr-lcssa, label %for.body3
}

define dso_local void @copy_words(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %tobool.not10 = icmp eq i64 %rounds, 0
  br i1 %tobool.not10, label %while.end, label %for.cond.preheader.lr.ph

for.cond.preheader.lr.ph:
  %cmp7 = icmp sgt i64 %a, 0
  %0 = bitcast ptr %memory to ptr
  %add.ptr = getelementptr inbounds i8, ptr %memory, i64 %b
  %1 = add i64 %a, -1
  %xtraiter = and i64 %a, 3
  %2 = icmp ult i64 %1, 3
  %unroll_iter = and i64 %a, -4
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0
  br label %for.cond.preheader

while.cond.loopexit.loopexit.unr-lcssa:
  %word_at.08.unr = phi i64 [ 0, %for.body.preheader ], [ %inc.3, %for.body ]
  br i1 %lcmp.mod.not, label %while.cond.loopexit, label %for.body.epil

for.body.epil:
  %word_at.08.epil = phi i64 [ %inc.epil, %for.body.epil ], [ %word_at.08.unr, %while.cond.loopexit.loopexit.unr-lcssa ]
  %epil.iter = phi i64 [ %epil.iter.next, %for.body.epil ], [ 0, %while.cond.loopexit.loopexit.unr-lcssa ]
  %arrayidx.epil = getelementptr inbounds i64, ptr %0, i64 %word_at.08.epil
  %3 = load volatile i64, ptr %arrayidx.epil, align 8
  %mul.epil = shl nsw i64 %word_at.08.epil, 3
  %add.ptr1.epil = getelementptr inbounds i8, ptr %add.ptr, i64 %mul.epil
  %4 = bitcast ptr %add.ptr1.epil to ptr
  store volatile i64 %3, ptr %4, align 8
  %inc.epil = add nuw nsw i64 %word_at.08.epil, 1
  %epil.iter.next = add nuw nsw i64 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i64 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %while.cond.loopexit, label %for.body.epil

while.cond.loopexit:
  %tobool.not = icmp eq i64 %dec11, 0
  br i1 %tobool.not, label %while.end, label %for.cond.preheader

for.cond.preheader:
  %dec11.in = phi i64 [ %rounds, %for.cond.preheader.lr.ph ], [ %dec11, %while.cond.loopexit ]
  %dec11 = add nsw i64 %dec11.in, -1
  br i1 %cmp7, label %for.body.preheader, label %while.cond.loopexit

for.body.preheader:
  br i1 %2, label %while.cond.loopexit.loopexit.unr-lcssa, label %for.body

for.body:
  %word_at.08 = phi i64 [ %inc.3, %for.body ], [ 0, %for.body.preheader ]
  %niter = phi i64 [ %niter.next.3, %for.body ], [ 0, %for.body.preheader ]
  %arrayidx = getelementptr inbounds i64, ptr %0, i64 %word_at.08
  %5 = load volatile i64, ptr %arrayidx, align 8
  %mul = shl nsw i64 %word_at.08, 3
  %add.ptr1 = getelementptr inbounds i8, ptr %add.ptr, i64 %mul
  %6 = bitcast ptr %add.ptr1 to ptr
  store volatile i64 %5, ptr %6, align 8
  %inc = or i64 %word_at.08, 1
  %arrayidx.1 = getelementptr inbounds i64, ptr %0, i64 %inc
  %7 = load volatile i64, ptr %arrayidx.1, align 8
  %mul.1 = shl nsw i64 %inc, 3
  %add.ptr1.1 = getelementptr inbounds i8, ptr %add.ptr, i64 %mul.1
  %8 = bitcast ptr %add.ptr1.1 to ptr
  store volatile i64 %7, ptr %8, align 8
  %inc.1 = or i64 %word_at.08, 2
  %arrayidx.2 = getelementptr inbounds i64, ptr %0, i64 %inc.1
  %9 = load volatile i64, ptr %arrayidx.2, align 8
  %mul.2 = shl nsw i64 %inc.1, 3
  %add.ptr1.2 = getelementptr inbounds i8, ptr %add.ptr, i64 %mul.2
  %10 = bitcast ptr %add.ptr1.2 to ptr
  store volatile i64 %9, ptr %10, align 8
  %inc.2 = or i64 %word_at.08, 3
  %arrayidx.3 = getelementptr inbounds i64, ptr %0, i64 %inc.2
  %11 = load volatile i64, ptr %arrayidx.3, align 8
  %mul.3 = shl nsw i64 %inc.2, 3
  %add.ptr1.3 = getelementptr inbounds i8, ptr %add.ptr, i64 %mul.3
  %12 = bitcast ptr %add.ptr1.3 to ptr
  store volatile i64 %11, ptr %12, align 8
  %inc.3 = add nuw nsw i64 %word_at.08, 4
  %niter.next.3 = add i64 %niter, 4
  %niter.ncmp.3.not = icmp eq i64 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3.not, label %while.cond.loopexit.loopexit.unr-lcssa, label %for.body

while.end:
  ret void
}

define dso_local void @scattered_loads(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %0 = bitcast ptr %memory to ptr
  %1 = load volatile i64, ptr %0, align 8
  %tobool.not10 = icmp eq i64 %rounds, 0
  br i1 %tobool.not10, label %while.end, label %while.body

while.body:
  %state.012 = phi i64 [ %add, %while.body ], [ %1, %entry ]
  %rounds.addr.011 = phi i64 [ %dec, %while.body ], [ %rounds, %entry ]
  %dec = add nsw i64 %rounds.addr.011, -1
  %mul = mul i64 %state.012, 6364136223846793005
  %add = add i64 %mul, 1442695040888963407
  %shr = lshr i64 %add, 32
  %mul1 = mul i64 %shr, %a
  %shr2 = lshr i64 %mul1, 32
  %mul3 = mul i64 %shr2, %b
  %add.ptr = getelementptr inbounds i8, ptr %memory, i64 %mul3
  %2 = bitcast ptr %add.ptr to ptr
  %3 = load volatile i64, ptr %2, align 8
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  %state.0.lcssa = phi i64 [ %1, %entry ], [ %add, %while.body ]
  store volatile i64 %state.0.lcssa, ptr %0, align 8
  ret void
}

define dso_local void @chase(i64 noundef %rounds, ptr noundef %memory, i64 noundef %a, i64 noundef %b, i64 noundef %c) local_unnamed_addr {
entry:
  %arrayidx = getelementptr inbounds i8, ptr %memory, i64 8
  %0 = bitcast ptr %arrayidx to ptr
  %1 = load volatile i64, ptr %0, align 8
  %tobool.not6 = icmp eq i64 %rounds, 0
  br i1 %tobool.not6, label %while.end, label %while.body

while.body:
  %offset.08 = phi i64 [ %3, %while.body ], [ %1, %entry ]
  %rounds.addr.07 = phi i64 [ %dec, %while.body ], [ %rounds, %entry ]
  %dec = add nsw i64 %rounds.addr.07, -1
  %add.ptr = getelementptr inbounds i8, ptr %memory, i64 %offset.08
  %2 = bitcast ptr %add.ptr to ptr
  %3 = load i64, ptr %2, align 8
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %while.end, label %while.body

while.end:
  %offset.0.lcssa = phi i64 [ %1, %entry ], [ %3, %while.body ]
  store volatile i64 %offset.0.lcssa, ptr %0, align 8
  ret void
}
