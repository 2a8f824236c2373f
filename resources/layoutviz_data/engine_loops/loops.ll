; Made by `make c-parts`, from C sources with the SHA-256 ca77e1285ff01145dbadfa516fa588994d75c6729efa520f1e3c9d1d1e4812dc

%struct.Outcome = type { i64, i32, i8, i8 }

%struct.Cause = type { i64, i64, [3 x i64] }

%struct.SiteTotals = type { i64, i64, i64 }

%struct.Twin = type { i64, i64, i64, i64, i64 }

%struct.Record = type { i64, i32, i32 }

%struct.Node = type { i32, i32, i32 }

%struct.Visit = type { i64, [2 x i32] }

define dso_local void @find_owners(i64 noundef %count, ptr noundef readonly captures(none) %addresses, i64 noundef %edge_count, ptr noundef readonly captures(none) %edges, ptr noundef readonly captures(none) %owner_between, ptr noalias noundef writeonly captures(none) %owners) local_unnamed_addr {
entry:
  %cmp67 = icmp sgt i64 %count, 0
  br i1 %cmp67, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %cmp364 = icmp sgt i64 %edge_count, 0
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %at.071 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %if.end ]
  %owner.070 = phi i64 [ 0, %for.body.lr.ph ], [ %owner.1, %if.end ]
  %length.069 = phi i64 [ 0, %for.body.lr.ph ], [ %length.1, %if.end ]
  %start.068 = phi i64 [ 0, %for.body.lr.ph ], [ %start.1, %if.end ]
  %arrayidx = getelementptr inbounds i64, ptr %addresses, i64 %at.071
  %0 = load i64, ptr %arrayidx, align 8
  %sub = sub i64 %0, %start.068
  %cmp1.not = icmp ult i64 %sub, %length.069
  br i1 %cmp1.not, label %if.end, label %for.cond2.preheader

for.cond2.preheader:
  br i1 %cmp364, label %for.body5, label %for.cond.cleanup4.thread

for.cond.cleanup4.thread:
  %1 = load i64, ptr %owner_between, align 8
  br label %if.end

for.cond.cleanup4:
  %arrayidx14 = getelementptr inbounds i64, ptr %owner_between, i64 %add12
  %2 = load i64, ptr %arrayidx14, align 8
  %tobool.not = icmp eq i64 %add12, 0
  br i1 %tobool.not, label %if.end, label %cond.end19

for.body5:
  %left.066 = phi i64 [ %div1362, %for.body5 ], [ %edge_count, %for.cond2.preheader ]
  %passed.065 = phi i64 [ %add12, %for.body5 ], [ 0, %for.cond2.preheader ]
  %sub6 = add nsw i64 %left.066, -1
  %div61 = lshr i64 %sub6, 1
  %add = add nuw nsw i64 %div61, %passed.065
  %arrayidx7 = getelementptr inbounds i64, ptr %edges, i64 %add
  %3 = load i64, ptr %arrayidx7, align 8
  %cmp9.not = icmp sgt i64 %3, %0
  %add10 = add nuw nsw i64 %left.066, 1
  %div1163 = lshr i64 %add10, 1
  %cond = select i1 %cmp9.not, i64 0, i64 %div1163
  %add12 = add nuw nsw i64 %cond, %passed.065
  %div1362 = lshr i64 %left.066, 1
  %cmp3.not = icmp ult i64 %left.066, 2
  br i1 %cmp3.not, label %for.cond.cleanup4, label %for.body5

cond.end19:
  %sub16 = add nsw i64 %add12, -1
  %arrayidx17 = getelementptr inbounds i64, ptr %edges, i64 %sub16
  %4 = load i64, ptr %arrayidx17, align 8
  %cmp22.not = icmp slt i64 %add12, %edge_count
  br i1 %cmp22.not, label %cond.true23, label %if.end

cond.true23:
  %arrayidx24 = getelementptr inbounds i64, ptr %edges, i64 %add12
  %5 = load i64, ptr %arrayidx24, align 8
  %sub25 = sub i64 %5, %4
  br label %if.end

if.end:
  %start.1 = phi i64 [ %start.068, %for.body ], [ %4, %cond.end19 ], [ %4, %cond.true23 ], [ 0, %for.cond.cleanup4 ], [ 0, %for.cond.cleanup4.thread ]
  %length.1 = phi i64 [ %length.069, %for.body ], [ 0, %cond.end19 ], [ %sub25, %cond.true23 ], [ 0, %for.cond.cleanup4 ], [ 0, %for.cond.cleanup4.thread ]
  %owner.1 = phi i64 [ %owner.070, %for.body ], [ %2, %cond.end19 ], [ %2, %cond.true23 ], [ %2, %for.cond.cleanup4 ], [ %1, %for.cond.cleanup4.thread ]
  %arrayidx29 = getelementptr inbounds i64, ptr %owners, i64 %at.071
  store i64 %owner.1, ptr %arrayidx29, align 8
  %inc = add nuw nsw i64 %at.071, 1
  %exitcond.not = icmp eq i64 %inc, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local i64 @find_lines(i64 noundef %count, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, i64 noundef %bits, ptr noalias noundef writeonly captures(none) %lines) local_unnamed_addr {
entry:
  %cmp20 = icmp sgt i64 %count, 0
  br i1 %cmp20, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %min.iters.check = icmp ult i64 %count, 4
  br i1 %min.iters.check, label %for.body.preheader24, label %vector.ph

vector.ph:
  %n.vec = and i64 %count, -4
  %broadcast.splatinsert = insertelement <4 x i64> poison, i64 %bits, i64 0
  %broadcast.splat = shufflevector <4 x i64> %broadcast.splatinsert, <4 x i64> poison, <4 x i32> zeroinitializer
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x i64> [ zeroinitializer, %vector.ph ], [ %10, %vector.body ]
  %0 = getelementptr inbounds i64, ptr %addresses, i64 %index
  %1 = bitcast ptr %0 to ptr
  %wide.load = load <4 x i64>, ptr %1, align 8
  %2 = lshr <4 x i64> %wide.load, %broadcast.splat
  %3 = getelementptr inbounds i64, ptr %lines, i64 %index
  %4 = bitcast ptr %3 to ptr
  store <4 x i64> %2, ptr %4, align 8
  %5 = getelementptr inbounds i64, ptr %sizes, i64 %index
  %6 = bitcast ptr %5 to ptr
  %wide.load23 = load <4 x i64>, ptr %6, align 8
  %7 = add <4 x i64> %wide.load, splat (i64 -1)
  %8 = add <4 x i64> %7, %wide.load23
  %9 = xor <4 x i64> %8, %wide.load
  %10 = or <4 x i64> %9, %vec.phi
  %index.next = add nuw i64 %index, 4
  %11 = icmp eq i64 %index.next, %n.vec
  br i1 %11, label %middle.block, label %vector.body

middle.block:
  %12 = call i64 @llvm.vector.reduce.or.v4i64(<4 x i64> %10)
  %cmp.n = icmp eq i64 %n.vec, %count
  br i1 %cmp.n, label %for.cond.cleanup, label %for.body.preheader24

for.body.preheader24:
  %at.022.ph = phi i64 [ 0, %for.body.preheader ], [ %n.vec, %middle.block ]
  %differing.021.ph = phi i64 [ 0, %for.body.preheader ], [ %12, %middle.block ]
  br label %for.body

for.cond.cleanup:
  %differing.0.lcssa = phi i64 [ 0, %entry ], [ %12, %middle.block ], [ %or, %for.body ]
  %shr5 = lshr i64 %differing.0.lcssa, %bits
  %cmp6 = icmp ne i64 %shr5, 0
  %13 = zext i1 %cmp6 to i64
  ret i64 %13

for.body:
  %at.022 = phi i64 [ %inc, %for.body ], [ %at.022.ph, %for.body.preheader24 ]
  %differing.021 = phi i64 [ %or, %for.body ], [ %differing.021.ph, %for.body.preheader24 ]
  %arrayidx = getelementptr inbounds i64, ptr %addresses, i64 %at.022
  %14 = load i64, ptr %arrayidx, align 8
  %shr = lshr i64 %14, %bits
  %arrayidx1 = getelementptr inbounds i64, ptr %lines, i64 %at.022
  store i64 %shr, ptr %arrayidx1, align 8
  %arrayidx4 = getelementptr inbounds i64, ptr %sizes, i64 %at.022
  %15 = load i64, ptr %arrayidx4, align 8
  %add = add i64 %14, -1
  %sub = add i64 %add, %15
  %xor = xor i64 %sub, %14
  %or = or i64 %xor, %differing.021
  %inc = add nuw nsw i64 %at.022, 1
  %exitcond.not = icmp eq i64 %inc, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local i64 @tally_causes(i64 noundef %count, ptr noundef readonly captures(none) %sites, ptr noundef readonly captures(none) %owners, ptr noundef readonly captures(none) %outcomes, ptr noundef readonly captures(none) %weights, i64 noundef %weight_step, i64 noundef %bits, ptr noalias noundef captures(none) %causes, ptr noalias noundef captures(none) %taken) local_unnamed_addr {
entry:
  %notmask = shl nsw i64 -1, %bits
  %sub = xor i64 %notmask, -1
  %cmp82 = icmp sgt i64 %count, 0
  br i1 %cmp82, label %for.body.lr.ph, label %cleanup40

for.body.lr.ph:
  %sub8 = sub nsw i64 64, %bits
  br label %for.body

for.body:
  %weights.addr.084 = phi ptr [ %weights, %for.body.lr.ph ], [ %add.ptr, %for.inc ]
  %at.083 = phi i64 [ 0, %for.body.lr.ph ], [ %inc39, %for.inc ]
  %arrayidx = getelementptr inbounds i64, ptr %sites, i64 %at.083
  %0 = load i64, ptr %arrayidx, align 8
  %victim_owner = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %at.083, i32 1
  %1 = load i32, ptr %victim_owner, align 8
  %conv77 = zext i32 %1 to i64
  %shl2 = shl nuw i64 %conv77, 32
  %arrayidx3 = getelementptr inbounds i64, ptr %owners, i64 %at.083
  %2 = load i64, ptr %arrayidx3, align 8
  %conv5 = and i64 %2, 4294967295
  %or = or i64 %shl2, %conv5
  %shl7 = shl i64 %0, 16
  %add = add i64 %or, %shl7
  %mul = mul i64 %add, -7046029254386353131
  %shr = lshr i64 %mul, %sub8
  br label %while.cond.outer

while.cond.outer:
  %entry6.0.ph = phi i64 [ %and, %if.then ], [ %shr, %for.body ]
  %site10 = getelementptr inbounds %struct.Cause, ptr %causes, i64 %entry6.0.ph, i32 0
  %both_owners14 = getelementptr inbounds %struct.Cause, ptr %causes, i64 %entry6.0.ph, i32 1
  %.compoundliteral.sroa.2.0..sroa_idx44 = getelementptr inbounds %struct.Cause, ptr %causes, i64 %entry6.0.ph, i32 1
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds %struct.Cause, ptr %causes, i64 %entry6.0.ph, i32 2
  %.compoundliteral.sroa.3.0..sroa_cast = bitcast ptr %.compoundliteral.sroa.3.0..sroa_idx to ptr
  %site10.promoted = load i64, ptr %site10, align 8
  br label %while.cond

while.cond:
  %3 = phi i64 [ %site10.promoted, %while.cond.outer ], [ %0, %if.else27 ]
  %cmp11.not = icmp eq i64 %3, %0
  br i1 %cmp11.not, label %lor.end, label %while.body

lor.end:
  %4 = load i64, ptr %both_owners14, align 8
  %cmp15.not = icmp eq i64 %4, %or
  br i1 %cmp15.not, label %for.inc, label %while.body

while.body:
  %cmp20.not = icmp eq i64 %3, -1
  br i1 %cmp20.not, label %if.else, label %if.then

if.then:
  %add22 = add i64 %entry6.0.ph, 1
  %and = and i64 %add22, %sub
  br label %while.cond.outer

if.else:
  %5 = load i64, ptr %taken, align 8
  %mul23 = shl nsw i64 %5, 1
  %cmp24 = icmp ugt i64 %mul23, %sub
  br i1 %cmp24, label %cleanup40, label %if.else27

if.else27:
  store i64 %0, ptr %site10, align 8
  store i64 %or, ptr %.compoundliteral.sroa.2.0..sroa_idx44, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %.compoundliteral.sroa.3.0..sroa_cast, i8 0, i64 24, i1 false)
  %inc = add nsw i64 %5, 1
  store i64 %inc, ptr %taken, align 8
  br label %while.cond

for.inc:
  %6 = load i64, ptr %weights.addr.084, align 8
  %miss_class = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %at.083, i32 2
  %7 = load i8, ptr %miss_class, align 4
  %idxprom = sext i8 %7 to i64
  %arrayidx35 = getelementptr inbounds %struct.Cause, ptr %causes, i64 %entry6.0.ph, i32 2, i64 %idxprom
  %8 = load i64, ptr %arrayidx35, align 8
  %add36 = add nsw i64 %8, %6
  store i64 %add36, ptr %arrayidx35, align 8
  %inc39 = add nuw nsw i64 %at.083, 1
  %add.ptr = getelementptr inbounds i64, ptr %weights.addr.084, i64 %weight_step
  %exitcond.not = icmp eq i64 %inc39, %count
  br i1 %exitcond.not, label %cleanup40, label %for.body

cleanup40:
  %spec.select = phi i64 [ %count, %entry ], [ %at.083, %if.else ], [ %count, %for.inc ]
  ret i64 %spec.select
}

define dso_local void @tally_reuse_times(i64 noundef %count, ptr noundef readonly captures(none) %outcomes, ptr noundef readonly captures(none) %weights, i64 noundef %weight_step, ptr noalias noundef captures(none) %histogram) local_unnamed_addr {
entry:
  %cmp13 = icmp sgt i64 %count, 0
  br i1 %cmp13, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %weights.addr.016 = phi ptr [ %add.ptr, %if.end ], [ %weights, %entry ]
  %at.014 = phi i64 [ %inc, %if.end ], [ 0, %entry ]
  %miss_class = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %at.014, i32 2
  %0 = load i8, ptr %miss_class, align 4
  %cmp3.not = icmp eq i8 %0, 0
  br i1 %cmp3.not, label %if.end, label %if.then

if.then:
  %reuse_time = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %at.014, i32 0
  %1 = load i64, ptr %reuse_time, align 8
  %conv = sitofp i64 %1 to double
  %2 = load i64, ptr %weights.addr.016, align 8
  %3 = bitcast double %conv to i64
  %shr = lshr i64 %3, 41
  %sub = add nsw i64 %shr, -2095104
  %arrayidx5 = getelementptr inbounds i64, ptr %histogram, i64 %sub
  %4 = load i64, ptr %arrayidx5, align 8
  %add = add nsw i64 %4, %2
  store i64 %add, ptr %arrayidx5, align 8
  br label %if.end

if.end:
  %inc = add nuw nsw i64 %at.014, 1
  %add.ptr = getelementptr inbounds i64, ptr %weights.addr.016, i64 %weight_step
  %exitcond.not = icmp eq i64 %inc, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local i64 @find_aliased(i64 noundef %count, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, ptr noundef readonly captures(none) %is_store, ptr noalias noundef writeonly captures(none) %loads, ptr noalias noundef writeonly captures(none) %stores) local_unnamed_addr {
entry:
  %low = alloca [1024 x i16], align 16
  %stored = alloca [1024 x i16], align 16
  %reach = alloca [1024 x i16], align 16
  %nearest = alloca [1024 x i16], align 16
  %0 = bitcast ptr %low to ptr
  call void @llvm.lifetime.start.p0(ptr %low)
  %1 = bitcast ptr %stored to ptr
  call void @llvm.lifetime.start.p0(ptr %stored)
  %2 = bitcast ptr %reach to ptr
  call void @llvm.lifetime.start.p0(ptr %reach)
  %3 = bitcast ptr %nearest to ptr
  call void @llvm.lifetime.start.p0(ptr %nearest)
  %cmp197 = icmp sgt i64 %count, 16
  br i1 %cmp197, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %found.0.lcssa = phi i64 [ 0, %entry ], [ %found.1.lcssa, %for.cond.cleanup95 ]
  call void @llvm.lifetime.end.p0(ptr %nearest)
  call void @llvm.lifetime.end.p0(ptr %reach)
  call void @llvm.lifetime.end.p0(ptr %stored)
  call void @llvm.lifetime.end.p0(ptr %low)
  ret i64 %found.0.lcssa

for.body:
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.cond.cleanup95 ], [ %count, %entry ]
  %found.0199 = phi i64 [ %found.1.lcssa, %for.cond.cleanup95 ], [ 0, %entry ]
  %start.0198 = phi i64 [ %add116, %for.cond.cleanup95 ], [ 0, %entry ]
  %smin = call i64 @llvm.smin.i64(i64 %indvars.iv, i64 1024)
  %smax212 = call i64 @llvm.smax.i64(i64 %smin, i64 1)
  %smin205 = call i64 @llvm.smin.i64(i64 %indvars.iv, i64 1024)
  %smax = call i64 @llvm.smax.i64(i64 %smin205, i64 1)
  %sub = sub nsw i64 %count, %start.0198
  %cmp4190 = icmp sgt i64 %sub, 0
  br i1 %cmp4190, label %for.body6.preheader, label %vector.ph.preheader

for.body6.preheader:
  %min.iters.check = icmp ult i64 %smax212, 8
  br i1 %min.iters.check, label %for.body6.preheader224, label %vector.ph216

vector.ph216:
  %n.vec = and i64 %smax212, 9223372036854775800
  br label %vector.body215

vector.body215:
  %index219 = phi i64 [ 0, %vector.ph216 ], [ %index.next223, %vector.body215 ]
  %4 = add nuw nsw i64 %index219, %start.0198
  %5 = getelementptr inbounds i64, ptr %sizes, i64 %4
  %6 = bitcast ptr %5 to ptr
  %wide.load220 = load <8 x i64>, ptr %6, align 8
  %7 = icmp slt <8 x i64> %wide.load220, splat (i64 65)
  %8 = trunc <8 x i64> %wide.load220 to <8 x i16>
  %9 = select <8 x i1> %7, <8 x i16> %8, <8 x i16> splat (i16 -4096)
  %10 = getelementptr inbounds i64, ptr %addresses, i64 %4
  %11 = bitcast ptr %10 to ptr
  %wide.load221 = load <8 x i64>, ptr %11, align 8
  %12 = trunc <8 x i64> %wide.load221 to <8 x i16>
  %13 = getelementptr inbounds [1024 x i16], ptr %low, i64 0, i64 %index219
  %14 = bitcast ptr %13 to ptr
  store <8 x i16> %12, ptr %14, align 16
  %15 = getelementptr inbounds i8, ptr %is_store, i64 %4
  %16 = bitcast ptr %15 to ptr
  %wide.load222 = load <8 x i8>, ptr %16, align 1
  %17 = icmp eq <8 x i8> %wide.load222, zeroinitializer
  %18 = select <8 x i1> %17, <8 x i16> splat (i16 -4096), <8 x i16> %9
  %19 = getelementptr inbounds [1024 x i16], ptr %stored, i64 0, i64 %index219
  %20 = bitcast ptr %19 to ptr
  store <8 x i16> %18, ptr %20, align 16
  %21 = add <8 x i16> %9, splat (i16 -1)
  %22 = select <8 x i1> %17, <8 x i16> %21, <8 x i16> splat (i16 -4096)
  %23 = getelementptr inbounds [1024 x i16], ptr %reach, i64 0, i64 %index219
  %24 = bitcast ptr %23 to ptr
  store <8 x i16> %22, ptr %24, align 16
  %25 = getelementptr inbounds [1024 x i16], ptr %nearest, i64 0, i64 %index219
  %26 = bitcast ptr %25 to ptr
  store <8 x i16> zeroinitializer, ptr %26, align 16
  %index.next223 = add nuw i64 %index219, 8
  %27 = icmp eq i64 %index.next223, %n.vec
  br i1 %27, label %middle.block213, label %vector.body215

middle.block213:
  %cmp.n218 = icmp eq i64 %smax212, %n.vec
  br i1 %cmp.n218, label %vector.ph.preheader, label %for.body6.preheader224

for.body6.preheader224:
  %at.0191.ph = phi i64 [ 0, %for.body6.preheader ], [ %n.vec, %middle.block213 ]
  br label %for.body6

vector.ph.preheader:
  br label %vector.ph

for.body6:
  %at.0191 = phi i64 [ %inc, %for.body6 ], [ %at.0191.ph, %for.body6.preheader224 ]
  %add7 = add nuw nsw i64 %at.0191, %start.0198
  %arrayidx = getelementptr inbounds i64, ptr %sizes, i64 %add7
  %28 = load i64, ptr %arrayidx, align 8
  %cmp8 = icmp slt i64 %28, 65
  %29 = trunc i64 %28 to i16
  %conv = select i1 %cmp8, i16 %29, i16 -4096
  %arrayidx16 = getelementptr inbounds i64, ptr %addresses, i64 %add7
  %30 = load i64, ptr %arrayidx16, align 8
  %conv17 = trunc i64 %30 to i16
  %arrayidx18 = getelementptr inbounds [1024 x i16], ptr %low, i64 0, i64 %at.0191
  store i16 %conv17, ptr %arrayidx18, align 2
  %arrayidx20 = getelementptr inbounds i8, ptr %is_store, i64 %add7
  %31 = load i8, ptr %arrayidx20, align 1
  %tobool.not = icmp eq i8 %31, 0
  %conv27 = select i1 %tobool.not, i16 -4096, i16 %conv
  %arrayidx28 = getelementptr inbounds [1024 x i16], ptr %stored, i64 0, i64 %at.0191
  store i16 %conv27, ptr %arrayidx28, align 2
  %sub36 = add i16 %conv, -1
  %conv39 = select i1 %tobool.not, i16 %sub36, i16 -4096
  %arrayidx40 = getelementptr inbounds [1024 x i16], ptr %reach, i64 0, i64 %at.0191
  store i16 %conv39, ptr %arrayidx40, align 2
  %arrayidx41 = getelementptr inbounds [1024 x i16], ptr %nearest, i64 0, i64 %at.0191
  store i16 0, ptr %arrayidx41, align 2
  %inc = add nuw nsw i64 %at.0191, 1
  %exitcond.not = icmp eq i64 %inc, %smax
  br i1 %exitcond.not, label %vector.ph.preheader, label %for.body6

for.cond92.preheader:
  %cmp93194207 = icmp sgt i64 %sub, 16
  br i1 %cmp93194207, label %for.body96, label %for.cond.cleanup95

vector.ph:
  %indvars.iv202 = phi i64 [ %indvars.iv.next203, %for.cond.cleanup52 ], [ 16, %vector.ph.preheader ]
  %32 = trunc i64 %indvars.iv202 to i16
  %broadcast.splatinsert = insertelement <16 x i16> poison, i16 %32, i64 0
  %broadcast.splat = shufflevector <16 x i16> %broadcast.splatinsert, <16 x i16> poison, <16 x i32> zeroinitializer
  br label %vector.body

vector.body:
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %offset.idx = add i64 %index, 16
  %33 = getelementptr inbounds [1024 x i16], ptr %low, i64 0, i64 %offset.idx
  %34 = bitcast ptr %33 to ptr
  %wide.load = load <16 x i16>, ptr %34, align 16
  %35 = getelementptr inbounds [1024 x i16], ptr %reach, i64 0, i64 %offset.idx
  %36 = bitcast ptr %35 to ptr
  %wide.load208 = load <16 x i16>, ptr %36, align 16
  %37 = add <16 x i16> %wide.load208, %wide.load
  %38 = sub nuw nsw i64 %offset.idx, %indvars.iv202
  %39 = getelementptr inbounds [1024 x i16], ptr %low, i64 0, i64 %38
  %40 = bitcast ptr %39 to ptr
  %wide.load209 = load <16 x i16>, ptr %40, align 2
  %41 = sub <16 x i16> %37, %wide.load209
  %42 = and <16 x i16> %41, splat (i16 4095)
  %43 = getelementptr inbounds [1024 x i16], ptr %stored, i64 0, i64 %38
  %44 = bitcast ptr %43 to ptr
  %wide.load210 = load <16 x i16>, ptr %44, align 2
  %45 = add <16 x i16> %wide.load210, %wide.load208
  %46 = sub <16 x i16> %42, %45
  %47 = icmp slt <16 x i16> %46, zeroinitializer
  %48 = getelementptr inbounds [1024 x i16], ptr %nearest, i64 0, i64 %offset.idx
  %49 = bitcast ptr %48 to ptr
  %wide.load211 = load <16 x i16>, ptr %49, align 16
  %50 = select <16 x i1> %47, <16 x i16> %broadcast.splat, <16 x i16> %wide.load211
  %51 = bitcast ptr %48 to ptr
  store <16 x i16> %50, ptr %51, align 16
  %index.next = add nuw i64 %index, 16
  %52 = icmp eq i64 %index.next, 1008
  br i1 %52, label %for.cond.cleanup52, label %vector.body

for.cond.cleanup52:
  %indvars.iv.next203 = add nsw i64 %indvars.iv202, -1
  %cmp44.not = icmp eq i64 %indvars.iv.next203, 0
  br i1 %cmp44.not, label %for.cond92.preheader, label %vector.ph

for.cond.cleanup95:
  %found.1.lcssa = phi i64 [ %found.0199, %for.cond92.preheader ], [ %found.2, %if.end ]
  %add116 = add nuw nsw i64 %start.0198, 1008
  %add = add nuw nsw i64 %start.0198, 1024
  %cmp = icmp slt i64 %add, %count
  %indvars.iv.next = add i64 %indvars.iv, -1008
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.body96:
  %found.1196 = phi i64 [ %found.2, %if.end ], [ %found.0199, %for.cond92.preheader ]
  %at91.0195 = phi i64 [ %inc113, %if.end ], [ 16, %for.cond92.preheader ]
  %add97 = add nuw nsw i64 %at91.0195, %start.0198
  %arrayidx98 = getelementptr inbounds [1024 x i16], ptr %nearest, i64 0, i64 %at91.0195
  %53 = load i16, ptr %arrayidx98, align 2
  %conv99 = sext i16 %53 to i64
  %sub100 = sub nsw i64 %add97, %conv99
  %arrayidx102 = getelementptr inbounds i64, ptr %addresses, i64 %add97
  %54 = load i64, ptr %arrayidx102, align 8
  %arrayidx103 = getelementptr inbounds i64, ptr %addresses, i64 %sub100
  %55 = load i64, ptr %arrayidx103, align 8
  %sub104 = add i64 %54, -65
  %56 = sub i64 %sub104, %55
  %57 = icmp ult i64 %56, -129
  br i1 %57, label %if.then, label %if.end

if.then:
  %arrayidx109 = getelementptr inbounds i64, ptr %loads, i64 %found.1196
  store i64 %add97, ptr %arrayidx109, align 8
  %inc110 = add nsw i64 %found.1196, 1
  %arrayidx111 = getelementptr inbounds i64, ptr %stores, i64 %found.1196
  store i64 %sub100, ptr %arrayidx111, align 8
  br label %if.end

if.end:
  %found.2 = phi i64 [ %inc110, %if.then ], [ %found.1196, %for.body96 ]
  %inc113 = add nuw nsw i64 %at91.0195, 1
  %exitcond206.not = icmp eq i64 %inc113, %smin205
  br i1 %exitcond206.not, label %for.cond.cleanup95, label %for.body96
}

define dso_local void @add_up_sites(i64 noundef %count, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, ptr noundef readonly captures(none) %sites, i64 noundef %line, ptr noalias noundef captures(none) %totals) local_unnamed_addr {
entry:
  %sub = add i64 %line, -1
  %0 = tail call i64 @llvm.ctpop.i64(i64 %line)
  %tobool.not = icmp ult i64 %0, 2
  %cmp45 = icmp sgt i64 %count, 0
  br i1 %cmp45, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %at.046 = phi i64 [ %inc21, %if.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i64, ptr %sites, i64 %at.046
  %1 = load i64, ptr %arrayidx, align 8
  %executions = getelementptr inbounds %struct.SiteTotals, ptr %totals, i64 %1, i32 0
  %2 = load i64, ptr %executions, align 8
  %inc = add nsw i64 %2, 1
  store i64 %inc, ptr %executions, align 8
  %arrayidx2 = getelementptr inbounds i64, ptr %sizes, i64 %at.046
  %3 = load i64, ptr %arrayidx2, align 8
  %bytes = getelementptr inbounds %struct.SiteTotals, ptr %totals, i64 %1, i32 1
  %4 = load i64, ptr %bytes, align 8
  %add = add i64 %4, %3
  store i64 %add, ptr %bytes, align 8
  %arrayidx4 = getelementptr inbounds i64, ptr %addresses, i64 %at.046
  %5 = load i64, ptr %arrayidx4, align 8
  br i1 %tobool.not, label %cond.true, label %cond.false

cond.true:
  %and6 = and i64 %5, %sub
  br label %cond.end

cond.false:
  %rem = urem i64 %5, %line
  br label %cond.end

cond.end:
  %cond = phi i64 [ %and6, %cond.true ], [ %rem, %cond.false ]
  %add9 = add i64 %cond, %3
  %cmp10 = icmp ugt i64 %add9, %line
  br i1 %cmp10, label %if.then, label %if.end

if.then:
  %cmp14.not = icmp ule i64 %3, %line
  %cmp17 = icmp ult i64 %3, 65
  %spec.select = and i1 %cmp14.not, %cmp17
  %6 = zext i1 %spec.select to i64
  %straddles = getelementptr inbounds %struct.SiteTotals, ptr %totals, i64 %1, i32 2
  %7 = load i64, ptr %straddles, align 8
  %add20 = add nsw i64 %7, %6
  store i64 %add20, ptr %straddles, align 8
  br label %if.end

if.end:
  %inc21 = add nuw nsw i64 %at.046, 1
  %exitcond.not = icmp eq i64 %inc21, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local i64 @follow_lines(i64 noundef %twin_is_the_level, i64 noundef %count, ptr noundef readonly captures(none) %slots, ptr noundef readonly captures(none) %is_store, ptr noundef readonly captures(none) %written, ptr noundef readonly captures(none) %write_times, ptr noalias noundef writeonly captures(none) %is_absent, ptr noalias noundef captures(none) %records, ptr noalias noundef captures(none) %state, ptr noalias noundef captures(none) %nodes, i64 noundef %no_victim, ptr noundef readonly captures(none) %owners, ptr noalias noundef captures(none) %missed, ptr noalias noundef captures(none) %victims, ptr noalias noundef writeonly captures(none) %outcomes) local_unnamed_addr {
entry:
  %twin.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Twin, ptr %state, i64 0, i32 0
  %twin.sroa.0.0.copyload = load i64, ptr %twin.sroa.0.0..sroa_idx, align 8
  %twin.sroa.5.0..sroa_idx153 = getelementptr inbounds %struct.Twin, ptr %state, i64 0, i32 1
  %twin.sroa.5.0.copyload = load i64, ptr %twin.sroa.5.0..sroa_idx153, align 8
  %twin.sroa.7.0..sroa_idx157 = getelementptr inbounds %struct.Twin, ptr %state, i64 0, i32 2
  %twin.sroa.7.0.copyload = load i64, ptr %twin.sroa.7.0..sroa_idx157, align 8
  %twin.sroa.11.0..sroa_idx162 = getelementptr inbounds %struct.Twin, ptr %state, i64 0, i32 3
  %twin.sroa.11.0.copyload = load i64, ptr %twin.sroa.11.0..sroa_idx162, align 8
  %twin.sroa.23.0..sroa_idx172 = getelementptr inbounds %struct.Twin, ptr %state, i64 0, i32 4
  %twin.sroa.23.0.copyload = load i64, ptr %twin.sroa.23.0..sroa_idx172, align 8
  %tobool32.not = icmp eq i64 %twin_is_the_level, 0
  br label %for.cond

for.cond:
  %twin.sroa.11.0 = phi i64 [ %twin.sroa.11.0.copyload, %entry ], [ %twin.sroa.11.4182, %if.end72 ]
  %twin.sroa.7.0 = phi i64 [ %twin.sroa.7.0.copyload, %entry ], [ %twin.sroa.7.5186, %if.end72 ]
  %twin.sroa.5.0 = phi i64 [ %twin.sroa.5.0.copyload, %entry ], [ %twin.sroa.5.2190, %if.end72 ]
  %twin.sroa.23.0 = phi i64 [ %twin.sroa.23.0.copyload, %entry ], [ %inc79, %if.end72 ]
  %at.0 = phi i64 [ 0, %entry ], [ %inc82, %if.end72 ]
  %writes.0 = phi i64 [ 0, %entry ], [ %writes.1.lcssa, %if.end72 ]
  %misses.0 = phi i64 [ 0, %entry ], [ %misses.1, %if.end72 ]
  %arrayidx217 = getelementptr inbounds i64, ptr %write_times, i64 %writes.0
  %0 = load i64, ptr %arrayidx217, align 8
  %cmp218 = icmp eq i64 %0, %at.0
  br i1 %cmp218, label %for.body, label %for.end

for.body:
  %writes.1219 = phi i64 [ %inc, %for.body ], [ %writes.0, %for.cond ]
  %arrayidx3 = getelementptr inbounds i64, ptr %written, i64 %writes.1219
  %1 = load i64, ptr %arrayidx3, align 8
  %residency = getelementptr inbounds %struct.Record, ptr %records, i64 %1, i32 2
  %2 = load i32, ptr %residency, align 4
  %3 = trunc i32 %2 to i8
  %4 = and i8 %3, 1
  %5 = xor i8 %4, 1
  %arrayidx7 = getelementptr inbounds i8, ptr %is_absent, i64 %writes.1219
  store i8 %5, ptr %arrayidx7, align 1
  %and9 = shl i32 %2, 1
  %mul = and i32 %and9, 2
  %or = or i32 %mul, %2
  store i32 %or, ptr %residency, align 4
  %inc = add nsw i64 %writes.1219, 1
  %arrayidx = getelementptr inbounds i64, ptr %write_times, i64 %inc
  %6 = load i64, ptr %arrayidx, align 8
  %cmp = icmp eq i64 %6, %at.0
  br i1 %cmp, label %for.body, label %for.end

for.end:
  %writes.1.lcssa = phi i64 [ %writes.0, %for.cond ], [ %inc, %for.body ]
  %cmp11 = icmp eq i64 %at.0, %count
  br i1 %cmp11, label %if.then, label %if.end

if.then:
  store i64 %twin.sroa.5.0, ptr %twin.sroa.5.0..sroa_idx153, align 8
  store i64 %twin.sroa.7.0, ptr %twin.sroa.7.0..sroa_idx157, align 8
  store i64 %twin.sroa.11.0, ptr %twin.sroa.11.0..sroa_idx162, align 8
  store i64 %twin.sroa.23.0, ptr %twin.sroa.23.0..sroa_idx172, align 8
  ret i64 %misses.0

if.end:
  %add = add nuw nsw i64 %at.0, 16
  %cmp13 = icmp slt i64 %add, %count
  br i1 %cmp13, label %if.then15, label %if.end19

if.then15:
  %arrayidx17 = getelementptr inbounds i64, ptr %slots, i64 %add
  %7 = load i64, ptr %arrayidx17, align 8
  %arrayidx18 = getelementptr inbounds %struct.Record, ptr %records, i64 %7
  %8 = bitcast ptr %arrayidx18 to ptr
  tail call void @llvm.prefetch.p0(ptr %8, i32 0, i32 3, i32 1)
  br label %if.end19

if.end19:
  %arrayidx20 = getelementptr inbounds i64, ptr %slots, i64 %at.0
  %9 = load i64, ptr %arrayidx20, align 8
  %last_touch = getelementptr inbounds %struct.Record, ptr %records, i64 %9, i32 0
  %10 = load i64, ptr %last_touch, align 8
  %residency23 = getelementptr inbounds %struct.Record, ptr %records, i64 %9, i32 2
  %11 = load i32, ptr %residency23, align 4
  %node = getelementptr inbounds %struct.Record, ptr %records, i64 %9, i32 1
  %12 = load i32, ptr %node, align 8
  %cmp24 = icmp eq i32 %12, -1
  br i1 %cmp24, label %if.then27, label %if.else

if.then27:
  %cmp.i = icmp slt i64 %twin.sroa.5.0, %twin.sroa.0.0.copyload
  br i1 %cmp.i, label %if.then.i, label %if.else.i

if.then.i:
  %inc.i = add nsw i64 %twin.sroa.5.0, 1
  %conv.i.i = trunc i64 %twin.sroa.5.0 to i32
  %newer.i.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.11.0, i32 2
  store i32 %conv.i.i, ptr %newer.i.i, align 4
  %conv2.i.i = trunc i64 %twin.sroa.11.0 to i32
  %older.i.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.5.0, i32 1
  store i32 %conv2.i.i, ptr %older.i.i, align 4
  br label %if.end31.thread

if.else.i:
  %slot2.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.7.0, i32 0
  %13 = load i32, ptr %slot2.i, align 4
  %conv.i = sext i32 %13 to i64
  %cmp.i.i = icmp eq i64 %twin.sroa.11.0, %twin.sroa.7.0
  br i1 %cmp.i.i, label %if.else.i.make_newest.exit.i_crit_edge, label %if.end15.i.i

if.else.i.make_newest.exit.i_crit_edge:
  %.pre221 = trunc i64 %twin.sroa.11.0 to i32
  br label %make_newest.exit.i

if.end15.i.i:
  %older1.i.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.7.0, i32 1
  %newer3.i.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.7.0, i32 2
  %14 = load i32, ptr %newer3.i.i, align 4
  %conv4.i.i = sext i32 %14 to i64
  %conv.i.i.i = trunc i64 %twin.sroa.7.0 to i32
  %newer.i.i.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.11.0, i32 2
  store i32 %conv.i.i.i, ptr %newer.i.i.i, align 4
  %conv2.i.i.i = trunc i64 %twin.sroa.11.0 to i32
  store i32 %conv2.i.i.i, ptr %older1.i.i, align 4
  br label %make_newest.exit.i

make_newest.exit.i:
  %.pre220.pre-phi = phi i32 [ %.pre221, %if.else.i.make_newest.exit.i_crit_edge ], [ %conv.i.i.i, %if.end15.i.i ]
  %twin.sroa.11.1 = phi i64 [ %twin.sroa.11.0, %if.else.i.make_newest.exit.i_crit_edge ], [ %twin.sroa.7.0, %if.end15.i.i ]
  %twin.sroa.7.1 = phi i64 [ %twin.sroa.11.0, %if.else.i.make_newest.exit.i_crit_edge ], [ %conv4.i.i, %if.end15.i.i ]
  %node.i = getelementptr inbounds %struct.Record, ptr %records, i64 %conv.i, i32 1
  store i32 -1, ptr %node.i, align 8
  br label %if.end31.thread

if.else:
  %conv30 = sext i32 %12 to i64
  %cmp.i143 = icmp eq i64 %twin.sroa.11.0, %conv30
  br i1 %cmp.i143, label %if.end31, label %if.end.i

if.end.i:
  %older1.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %conv30, i32 1
  %15 = load i32, ptr %older1.i, align 4
  %newer3.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %conv30, i32 2
  %16 = load i32, ptr %newer3.i, align 4
  %conv4.i = sext i32 %16 to i64
  %cmp5.i = icmp eq i64 %twin.sroa.7.0, %conv30
  br i1 %cmp5.i, label %if.end15.i, label %if.else.i147

if.else.i147:
  %conv.i145 = sext i32 %15 to i64
  %newer11.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %conv.i145, i32 2
  store i32 %16, ptr %newer11.i, align 4
  %older14.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %conv4.i, i32 1
  store i32 %15, ptr %older14.i, align 4
  br label %if.end15.i

if.end15.i:
  %twin.sroa.7.3 = phi i64 [ %twin.sroa.7.0, %if.else.i147 ], [ %conv4.i, %if.end.i ]
  %newer.i.i148 = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.11.0, i32 2
  store i32 %12, ptr %newer.i.i148, align 4
  %conv2.i.i149 = trunc i64 %twin.sroa.11.0 to i32
  store i32 %conv2.i.i149, ptr %older1.i, align 4
  br label %if.end31

if.end31:
  %twin.sroa.11.4 = phi i64 [ %twin.sroa.11.0, %if.else ], [ %conv30, %if.end15.i ]
  %twin.sroa.7.5 = phi i64 [ %twin.sroa.7.0, %if.else ], [ %twin.sroa.7.3, %if.end15.i ]
  br i1 %tobool32.not, label %cond.false, label %if.end72

if.end31.thread:
  %conv9.i.pre-phi = phi i32 [ %.pre220.pre-phi, %make_newest.exit.i ], [ %conv.i.i, %if.then.i ]
  %twin.sroa.11.2 = phi i64 [ %twin.sroa.11.1, %make_newest.exit.i ], [ %twin.sroa.5.0, %if.then.i ]
  %twin.sroa.7.2 = phi i64 [ %twin.sroa.7.1, %make_newest.exit.i ], [ %twin.sroa.7.0, %if.then.i ]
  %twin.sroa.5.1 = phi i64 [ %twin.sroa.5.0, %make_newest.exit.i ], [ %inc.i, %if.then.i ]
  %victim.0.i = phi i64 [ %conv.i, %make_newest.exit.i ], [ %no_victim, %if.then.i ]
  %conv5.i = trunc i64 %9 to i32
  %slot7.i = getelementptr inbounds %struct.Node, ptr %nodes, i64 %twin.sroa.11.2, i32 0
  store i32 %conv5.i, ptr %slot7.i, align 4
  store i32 %conv9.i.pre-phi, ptr %node, align 8
  br i1 %tobool32.not, label %cond.false, label %if.then39

cond.false:
  %twin.sroa.5.2193 = phi i64 [ %twin.sroa.5.1, %if.end31.thread ], [ %twin.sroa.5.0, %if.end31 ]
  %twin.sroa.7.5189 = phi i64 [ %twin.sroa.7.2, %if.end31.thread ], [ %twin.sroa.7.5, %if.end31 ]
  %twin.sroa.11.4185 = phi i64 [ %twin.sroa.11.2, %if.end31.thread ], [ %twin.sroa.11.4, %if.end31 ]
  %arrayidx34 = getelementptr inbounds i64, ptr %missed, i64 %misses.0
  %17 = load i64, ptr %arrayidx34, align 8
  %cmp35 = icmp eq i64 %17, %at.0
  br i1 %cmp35, label %cond.false.if.end42_crit_edge, label %if.end72

cond.false.if.end42_crit_edge:
  %arrayidx43.phi.trans.insert = getelementptr inbounds i64, ptr %victims, i64 %misses.0
  %.pre = load i64, ptr %arrayidx43.phi.trans.insert, align 8
  br label %if.end42

if.then39:
  %arrayidx40 = getelementptr inbounds i64, ptr %missed, i64 %misses.0
  store i64 %at.0, ptr %arrayidx40, align 8
  %arrayidx41 = getelementptr inbounds i64, ptr %victims, i64 %misses.0
  store i64 %victim.0.i, ptr %arrayidx41, align 8
  br label %if.end42

if.end42:
  %18 = phi i64 [ %victim.0.i, %if.then39 ], [ %.pre, %cond.false.if.end42_crit_edge ]
  %twin.sroa.11.4183216 = phi i64 [ %twin.sroa.11.2, %if.then39 ], [ %twin.sroa.11.4185, %cond.false.if.end42_crit_edge ]
  %twin.sroa.7.5187214 = phi i64 [ %twin.sroa.7.2, %if.then39 ], [ %twin.sroa.7.5189, %cond.false.if.end42_crit_edge ]
  %twin.sroa.5.2191212 = phi i64 [ %twin.sroa.5.1, %if.then39 ], [ %twin.sroa.5.2193, %cond.false.if.end42_crit_edge ]
  %cond = phi i64 [ %at.0, %if.then39 ], [ %misses.0, %cond.false.if.end42_crit_edge ]
  %residency45 = getelementptr inbounds %struct.Record, ptr %records, i64 %18, i32 2
  %19 = load i32, ptr %residency45, align 4
  store i32 -8, ptr %residency45, align 4
  %arrayidx52 = getelementptr inbounds i64, ptr %owners, i64 %cond
  %20 = load i64, ptr %arrayidx52, align 8
  %.tr = trunc i64 %20 to i32
  %21 = shl i32 %.tr, 2
  %conv55 = or i32 %21, 1
  %cmp58 = icmp ne i64 %10, -1
  %cond60 = zext i1 %cmp58 to i8
  %cond63 = select i1 %cmp24, i8 %cond60, i8 2
  %22 = trunc i32 %19 to i8
  %23 = lshr i8 %22, 1
  %24 = and i8 %23, 1
  %inc69 = add nsw i64 %misses.0, 1
  %sub = sub nsw i64 %twin.sroa.23.0, %10
  %shr = ashr i32 %19, 2
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %misses.0, i32 0
  store i64 %sub, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx84 = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %misses.0, i32 1
  store i32 %shr, ptr %.compoundliteral.sroa.2.0..sroa_idx84, align 8
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %misses.0, i32 2
  store i8 %cond63, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 4
  %.compoundliteral.sroa.4.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %misses.0, i32 3
  store i8 %24, ptr %.compoundliteral.sroa.4.0..sroa_idx, align 1
  br label %if.end72

if.end72:
  %twin.sroa.5.2190 = phi i64 [ %twin.sroa.5.2191212, %if.end42 ], [ %twin.sroa.5.2193, %cond.false ], [ %twin.sroa.5.0, %if.end31 ]
  %twin.sroa.7.5186 = phi i64 [ %twin.sroa.7.5187214, %if.end42 ], [ %twin.sroa.7.5189, %cond.false ], [ %twin.sroa.7.5, %if.end31 ]
  %twin.sroa.11.4182 = phi i64 [ %twin.sroa.11.4183216, %if.end42 ], [ %twin.sroa.11.4185, %cond.false ], [ %twin.sroa.11.4, %if.end31 ]
  %residency22.0 = phi i32 [ %conv55, %if.end42 ], [ %11, %cond.false ], [ %11, %if.end31 ]
  %misses.1 = phi i64 [ %inc69, %if.end42 ], [ %misses.0, %cond.false ], [ %misses.0, %if.end31 ]
  %arrayidx73 = getelementptr inbounds i8, ptr %is_store, i64 %at.0
  %25 = load i8, ptr %arrayidx73, align 1
  %conv74 = sext i8 %25 to i32
  %mul75 = shl nsw i32 %conv74, 1
  %or76 = or i32 %mul75, %residency22.0
  store i32 %or76, ptr %residency23, align 4
  %inc79 = add nsw i64 %twin.sroa.23.0, 1
  store i64 %twin.sroa.23.0, ptr %last_touch, align 8
  %inc82 = add nuw nsw i64 %at.0, 1
  br label %for.cond
}

define dso_local void @list_twin(ptr noundef readonly captures(none) %twin, ptr noundef readonly captures(none) %nodes, ptr noalias noundef writeonly captures(none) %slots) local_unnamed_addr {
entry:
  %held = getelementptr inbounds %struct.Twin, ptr %twin, i64 0, i32 1
  %0 = load i64, ptr %held, align 8
  %cmp11 = icmp sgt i64 %0, 0
  br i1 %cmp11, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %oldest = getelementptr inbounds %struct.Twin, ptr %twin, i64 0, i32 2
  %1 = load i64, ptr %oldest, align 8
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %node.013 = phi i64 [ %conv3, %for.body ], [ %1, %for.body.preheader ]
  %at.012 = phi i64 [ %inc, %for.body ], [ 0, %for.body.preheader ]
  %slot = getelementptr inbounds %struct.Node, ptr %nodes, i64 %node.013, i32 0
  %2 = load i32, ptr %slot, align 4
  %conv = sext i32 %2 to i64
  %arrayidx1 = getelementptr inbounds i64, ptr %slots, i64 %at.012
  store i64 %conv, ptr %arrayidx1, align 8
  %inc = add nuw nsw i64 %at.012, 1
  %newer = getelementptr inbounds %struct.Node, ptr %nodes, i64 %node.013, i32 2
  %3 = load i32, ptr %newer, align 4
  %conv3 = sext i32 %3 to i64
  %exitcond.not = icmp eq i64 %inc, %0
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local i64 @find_slots(i64 noundef %count, ptr noundef readonly captures(none) %lines, i64 noundef %bits, ptr noalias noundef captures(none) %directory, ptr noalias noundef captures(none) %groups, ptr noalias noundef captures(none) %group_count, ptr noalias noundef writeonly captures(none) %records, ptr noalias noundef writeonly captures(none) %slots) local_unnamed_addr {
entry:
  %notmask = shl nsw i64 -1, %bits
  %sub = xor i64 %notmask, -1
  %cmp98 = icmp sgt i64 %count, 0
  br i1 %cmp98, label %for.body.lr.ph, label %cleanup45

for.body.lr.ph:
  %sub2 = sub nsw i64 64, %bits
  br label %for.body

for.body:
  %at.099 = phi i64 [ 0, %for.body.lr.ph ], [ %inc44, %for.inc43 ]
  %arrayidx = getelementptr inbounds i64, ptr %lines, i64 %at.099
  %0 = load i64, ptr %arrayidx, align 8
  %shr = ashr i64 %0, 5
  %mul = mul i64 %shr, -7046029254386353131
  %shr3 = lshr i64 %mul, %sub2
  %place.0.in.in90 = getelementptr inbounds i32, ptr %directory, i64 %shr3
  %place.0.in91 = load i32, ptr %place.0.in.in90, align 4
  %cond93 = icmp eq i32 %place.0.in91, -1
  br i1 %cond93, label %if.then, label %land.rhs

land.rhs:
  %place.0.in95 = phi i32 [ %place.0.in, %while.body ], [ %place.0.in91, %for.body ]
  %entry1.094 = phi i64 [ %and, %while.body ], [ %shr3, %for.body ]
  %place.096 = sext i32 %place.0.in95 to i64
  %arrayidx7 = getelementptr inbounds i64, ptr %groups, i64 %place.096
  %1 = load i64, ptr %arrayidx7, align 8
  %cmp8.not = icmp eq i64 %1, %shr
  br i1 %cmp8.not, label %for.inc43, label %while.body

while.body:
  %add = add i64 %entry1.094, 1
  %and = and i64 %add, %sub
  %place.0.in.in = getelementptr inbounds i32, ptr %directory, i64 %and
  %place.0.in = load i32, ptr %place.0.in.in, align 4
  %cond = icmp eq i32 %place.0.in, -1
  br i1 %cond, label %if.then, label %land.rhs

if.then:
  %entry1.0.lcssa = phi i64 [ %shr3, %for.body ], [ %and, %while.body ]
  %2 = load i64, ptr %group_count, align 8
  %mul18 = shl nsw i64 %2, 1
  %cmp19 = icmp ugt i64 %mul18, %sub
  br i1 %cmp19, label %cleanup45, label %if.end

if.end:
  %place.0.in.in.le = getelementptr inbounds i32, ptr %directory, i64 %entry1.0.lcssa
  %inc = add nsw i64 %2, 1
  store i64 %inc, ptr %group_count, align 8
  %conv22 = trunc i64 %2 to i32
  store i32 %conv22, ptr %place.0.in.in.le, align 4
  %sext = shl i64 %2, 32
  %conv24 = ashr exact i64 %sext, 32
  %arrayidx25 = getelementptr inbounds i64, ptr %groups, i64 %conv24
  store i64 %shr, ptr %arrayidx25, align 8
  %mul31 = ashr exact i64 %sext, 27
  br label %for.body30

for.body30:
  %line.097 = phi i64 [ 0, %if.end ], [ %inc34, %for.body30 ]
  %add32 = add nuw nsw i64 %line.097, %mul31
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Record, ptr %records, i64 %add32, i32 0
  store i64 -1, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx50 = getelementptr inbounds %struct.Record, ptr %records, i64 %add32, i32 1
  store i32 -1, ptr %.compoundliteral.sroa.2.0..sroa_idx50, align 8
  %.compoundliteral.sroa.3.0..sroa_idx51 = getelementptr inbounds %struct.Record, ptr %records, i64 %add32, i32 2
  store i32 -8, ptr %.compoundliteral.sroa.3.0..sroa_idx51, align 4
  %inc34 = add nuw nsw i64 %line.097, 1
  %exitcond.not = icmp eq i64 %inc34, 32
  br i1 %exitcond.not, label %for.inc43, label %for.body30

for.inc43:
  %place.1 = phi i64 [ %conv24, %for.body30 ], [ %place.096, %land.rhs ]
  %mul36 = shl nsw i64 %place.1, 5
  %and38 = and i64 %0, 31
  %add39 = or i64 %mul36, %and38
  %arrayidx40 = getelementptr inbounds i64, ptr %slots, i64 %at.099
  store i64 %add39, ptr %arrayidx40, align 8
  %inc44 = add nuw nsw i64 %at.099, 1
  %exitcond104.not = icmp eq i64 %inc44, %count
  br i1 %exitcond104.not, label %cleanup45, label %for.body

cleanup45:
  %spec.select = phi i64 [ %count, %entry ], [ %at.099, %if.then ], [ %count, %for.inc43 ]
  ret i64 %spec.select
}

define dso_local i64 @touch_lru(i64 noundef %count, ptr noundef readonly captures(none) %lines, ptr noundef readonly captures(none) %sets, i64 noundef %set_mask, i64 noundef %ways, ptr noalias noundef captures(none) %held, ptr noalias noundef writeonly captures(none) %missed, ptr noalias noundef writeonly captures(none) %victims, ptr noalias noundef writeonly captures(none) %depths) local_unnamed_addr {
entry:
  %cmp25 = icmp sgt i64 %count, 0
  br i1 %cmp25, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %cmp.not72.i = icmp slt i64 %ways, 4
  br label %for.body

for.cond.cleanup:
  %misses.0.lcssa = phi i64 [ 0, %entry ], [ %misses.1, %for.inc ]
  ret i64 %misses.0.lcssa

for.body:
  %at.027 = phi i64 [ 0, %for.body.lr.ph ], [ %inc6, %for.inc ]
  %misses.026 = phi i64 [ 0, %for.body.lr.ph ], [ %misses.1, %for.inc ]
  %arrayidx = getelementptr inbounds i64, ptr %lines, i64 %at.027
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %sets, i64 %at.027
  %1 = load i64, ptr %arrayidx1, align 8
  %and = and i64 %1, %set_mask
  %mul = mul nsw i64 %and, %ways
  %add.ptr = getelementptr inbounds i64, ptr %held, i64 %mul
  %arrayidx2 = getelementptr inbounds i64, ptr %victims, i64 %misses.026
  br i1 %cmp.not72.i, label %for.cond15.i.preheader, label %for.cond1.preheader.i

for.cond1.preheader.i:
  %add75.i = phi i64 [ %add.i, %for.cond1.3.i ], [ 4, %for.body ]
  %moving.074.i = phi i64 [ %5, %for.cond1.3.i ], [ %0, %for.body ]
  %way.073.i = phi i64 [ %add75.i, %for.cond1.3.i ], [ 0, %for.body ]
  %arrayidx.i = getelementptr inbounds i64, ptr %add.ptr, i64 %way.073.i
  %2 = load i64, ptr %arrayidx.i, align 8
  store i64 %moving.074.i, ptr %arrayidx.i, align 8
  %cmp7.i = icmp eq i64 %2, %0
  br i1 %cmp7.i, label %cleanup31.loopexit65.i, label %for.cond1.i

for.cond1.i:
  %add4.1.i = or i64 %way.073.i, 1
  %arrayidx.1.i = getelementptr inbounds i64, ptr %add.ptr, i64 %add4.1.i
  %3 = load i64, ptr %arrayidx.1.i, align 8
  store i64 %2, ptr %arrayidx.1.i, align 8
  %cmp7.1.i = icmp eq i64 %3, %0
  br i1 %cmp7.1.i, label %cleanup31.loopexit65.i, label %for.cond1.1.i

for.cond1.1.i:
  %add4.2.i = or i64 %way.073.i, 2
  %arrayidx.2.i = getelementptr inbounds i64, ptr %add.ptr, i64 %add4.2.i
  %4 = load i64, ptr %arrayidx.2.i, align 8
  store i64 %3, ptr %arrayidx.2.i, align 8
  %cmp7.2.i = icmp eq i64 %4, %0
  br i1 %cmp7.2.i, label %cleanup31.loopexit65.i, label %for.cond1.2.i

for.cond1.2.i:
  %add4.3.i = or i64 %way.073.i, 3
  %arrayidx.3.i = getelementptr inbounds i64, ptr %add.ptr, i64 %add4.3.i
  %5 = load i64, ptr %arrayidx.3.i, align 8
  store i64 %4, ptr %arrayidx.3.i, align 8
  %cmp7.3.i = icmp eq i64 %5, %0
  br i1 %cmp7.3.i, label %cleanup31.loopexit65.i, label %for.cond1.3.i

for.cond1.3.i:
  %add.i = add nuw nsw i64 %add75.i, 4
  %cmp.not.i = icmp sgt i64 %add.i, %ways
  br i1 %cmp.not.i, label %for.cond15.i.preheader, label %for.cond1.preheader.i

for.cond15.i.preheader:
  %way.1.i.ph = phi i64 [ 0, %for.body ], [ %add75.i, %for.cond1.3.i ]
  %moving.3.i.ph = phi i64 [ %0, %for.body ], [ %5, %for.cond1.3.i ]
  br label %for.cond15.i

for.cond15.i:
  %way.1.i = phi i64 [ %add23.i, %for.body17.i ], [ %way.1.i.ph, %for.cond15.i.preheader ]
  %moving.3.i = phi i64 [ %6, %for.body17.i ], [ %moving.3.i.ph, %for.cond15.i.preheader ]
  %cmp16.i = icmp slt i64 %way.1.i, %ways
  br i1 %cmp16.i, label %for.body17.i, label %put_first.exit.thread

for.body17.i:
  %arrayidx19.i = getelementptr inbounds i64, ptr %add.ptr, i64 %way.1.i
  %6 = load i64, ptr %arrayidx19.i, align 8
  store i64 %moving.3.i, ptr %arrayidx19.i, align 8
  %cmp21.i = icmp eq i64 %6, %0
  %add23.i = add nuw nsw i64 %way.1.i, 1
  br i1 %cmp21.i, label %put_first.exit, label %for.cond15.i

put_first.exit.thread:
  store i64 %moving.3.i, ptr %arrayidx2, align 8
  %arrayidx321 = getelementptr inbounds i32, ptr %depths, i64 %at.027
  store i32 0, ptr %arrayidx321, align 4
  br label %if.then

cleanup31.loopexit65.i:
  %add4.lcssa.i = phi i64 [ %way.073.i, %for.cond1.preheader.i ], [ %add4.1.i, %for.cond1.i ], [ %add4.2.i, %for.cond1.1.i ], [ %add4.3.i, %for.cond1.2.i ]
  %add9.le.i = add nuw nsw i64 %add4.lcssa.i, 1
  br label %put_first.exit

put_first.exit:
  %retval.6.i = phi i64 [ %add9.le.i, %cleanup31.loopexit65.i ], [ %add23.i, %for.body17.i ]
  %conv = trunc i64 %retval.6.i to i32
  %arrayidx3 = getelementptr inbounds i32, ptr %depths, i64 %at.027
  store i32 %conv, ptr %arrayidx3, align 4
  %tobool.not = icmp eq i32 %conv, 0
  br i1 %tobool.not, label %if.then, label %for.inc

if.then:
  %inc = add nsw i64 %misses.026, 1
  %arrayidx5 = getelementptr inbounds i64, ptr %missed, i64 %misses.026
  store i64 %at.027, ptr %arrayidx5, align 8
  br label %for.inc

for.inc:
  %misses.1 = phi i64 [ %misses.026, %put_first.exit ], [ %inc, %if.then ]
  %inc6 = add nuw nsw i64 %at.027, 1
  %exitcond.not = icmp eq i64 %inc6, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local void @mark_first_and_last(i64 noundef %count, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, ptr noundef readonly captures(none) %is_store, i64 noundef %line_bits, i64 noundef %set_mask, i64 noundef %ways, ptr noalias noundef writeonly captures(none) %stays) local_unnamed_addr {
entry:
  %table = alloca [1024 x %struct.Visit], align 16
  %visits = alloca [512 x ptr], align 16
  %lines_in_set = alloca [256 x i32], align 16
  %0 = bitcast ptr %table to ptr
  call void @llvm.lifetime.start.p0(ptr %table)
  %1 = bitcast ptr %visits to ptr
  call void @llvm.lifetime.start.p0(ptr %visits)
  %2 = bitcast ptr %lines_in_set to ptr
  call void @llvm.lifetime.start.p0(ptr %lines_in_set)
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(1024) %2, i8 0, i64 1024, i1 false)
  br label %for.body

for.cond2.preheader:
  %cmp3188 = icmp sgt i64 %count, 0
  br i1 %cmp3188, label %for.cond6.preheader, label %for.cond.cleanup4

for.body:
  %entry1.0175 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %line = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %entry1.0175, i32 0
  store i64 -1, ptr %line, align 16
  %inc = add nuw nsw i64 %entry1.0175, 1
  %exitcond.not = icmp eq i64 %inc, 1024
  br i1 %exitcond.not, label %for.cond2.preheader, label %for.body

for.cond2.loopexit:
  %cmp3 = icmp slt i64 %at.3198, %count
  br i1 %cmp3, label %for.cond6.preheader, label %for.cond.cleanup4

for.cond6.preheader:
  %at.0189 = phi i64 [ %at.3198, %for.cond2.loopexit ], [ 0, %for.cond2.preheader ]
  %cmp7176 = icmp slt i64 %at.0189, %count
  br i1 %cmp7176, label %for.body9, label %for.cond92.preheader

for.cond.cleanup4:
  call void @llvm.lifetime.end.p0(ptr %lines_in_set)
  call void @llvm.lifetime.end.p0(ptr %visits)
  call void @llvm.lifetime.end.p0(ptr %table)
  ret void

for.body9:
  %at.1180 = phi i64 [ %inc68, %for.inc67 ], [ %at.0189, %for.cond6.preheader ]
  %visit_count.0179 = phi i64 [ %visit_count.2, %for.inc67 ], [ 0, %for.cond6.preheader ]
  %first_in_a_row.0178 = phi i64 [ %cond, %for.inc67 ], [ %at.0189, %for.cond6.preheader ]
  %previous.0177 = phi i64 [ %shr, %for.inc67 ], [ -1, %for.cond6.preheader ]
  %arrayidx11 = getelementptr inbounds i64, ptr %addresses, i64 %at.1180
  %3 = load i64, ptr %arrayidx11, align 8
  %shr = lshr i64 %3, %line_bits
  %arrayidx13 = getelementptr inbounds i64, ptr %sizes, i64 %at.1180
  %4 = load i64, ptr %arrayidx13, align 8
  %add = add i64 %3, -1
  %sub = add i64 %add, %4
  %shr14 = lshr i64 %sub, %line_bits
  %cmp15.not = icmp eq i64 %shr14, %shr
  br i1 %cmp15.not, label %if.end, label %if.then

if.then:
  %inc16 = add nsw i64 %at.1180, 1
  %arrayidx17 = getelementptr inbounds i8, ptr %stays, i64 %at.1180
  store i8 1, ptr %arrayidx17, align 1
  br label %cleanup69

if.end:
  %mul = mul i64 %shr, -7046029254386353131
  %shr18 = lshr i64 %mul, 54
  %arrayidx19 = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %shr18
  %line20 = getelementptr inbounds %struct.Visit, ptr %arrayidx19, i64 0, i32 0
  %5 = load i64, ptr %line20, align 16
  %cmp21.not = icmp eq i64 %5, %shr
  br i1 %cmp21.not, label %for.inc67, label %if.then22

if.then22:
  %and = and i64 %shr, %set_mask
  %arrayidx23 = getelementptr inbounds [256 x i32], ptr %lines_in_set, i64 0, i64 %and
  %6 = load i32, ptr %arrayidx23, align 4
  %conv = sext i32 %6 to i64
  %cmp24 = icmp eq i64 %conv, %ways
  %cmp26 = icmp eq i64 %visit_count.0179, 512
  %or.cond = select i1 %cmp24, i1 true, i1 %cmp26
  br i1 %or.cond, label %cleanup69, label %if.end29

if.end29:
  %inc32 = add nsw i32 %6, 1
  store i32 %inc32, ptr %arrayidx23, align 4
  %cmp34 = icmp eq i64 %5, -1
  br i1 %cmp34, label %if.then36, label %if.else

if.then36:
  %inc37 = add nsw i64 %visit_count.0179, 1
  %arrayidx38 = getelementptr inbounds [512 x ptr], ptr %visits, i64 0, i64 %visit_count.0179
  store ptr %arrayidx19, ptr %arrayidx38, align 8
  br label %if.end45

if.else:
  %arrayidx39 = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %shr18, i32 1, i64 1
  %7 = load i32, ptr %arrayidx39, align 4
  %idxprom = sext i32 %7 to i64
  %arrayidx40 = getelementptr inbounds i8, ptr %stays, i64 %idxprom
  store i8 1, ptr %arrayidx40, align 1
  %arrayidx42 = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %shr18, i32 1, i64 0
  %8 = load i32, ptr %arrayidx42, align 8
  %idxprom43 = sext i32 %8 to i64
  %arrayidx44 = getelementptr inbounds i8, ptr %stays, i64 %idxprom43
  store i8 1, ptr %arrayidx44, align 1
  br label %if.end45

if.end45:
  %visit_count.1 = phi i64 [ %inc37, %if.then36 ], [ %visit_count.0179, %if.else ]
  %conv48 = trunc i64 %at.1180 to i32
  store i64 %shr, ptr %line20, align 16
  %.compoundliteral.sroa.2.0..sroa_idx113 = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %shr18, i32 1, i64 0
  store i32 %conv48, ptr %.compoundliteral.sroa.2.0..sroa_idx113, align 8
  %.compoundliteral.sroa.3.0..sroa_idx114 = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %shr18, i32 1, i64 1
  store i32 %conv48, ptr %.compoundliteral.sroa.3.0..sroa_idx114, align 4
  %arrayidx50 = getelementptr inbounds i8, ptr %stays, i64 %at.1180
  store i8 1, ptr %arrayidx50, align 1
  br label %for.inc67

for.inc67:
  %visit_count.2 = phi i64 [ %visit_count.1, %if.end45 ], [ %visit_count.0179, %if.end ]
  %cmp52 = icmp eq i64 %shr, %previous.0177
  %cond = select i1 %cmp52, i64 %first_in_a_row.0178, i64 %at.1180
  %sub54 = sub nsw i64 %at.1180, %cond
  %arrayidx55 = getelementptr inbounds i8, ptr %is_store, i64 %at.1180
  %9 = load i8, ptr %arrayidx55, align 1
  %conv56 = sext i8 %9 to i64
  %sub57 = sub nsw i64 0, %conv56
  %and59 = and i64 %sub54, %sub57
  %add60 = add nsw i64 %and59, %cond
  %conv61 = trunc i64 %add60 to i32
  %arrayidx65 = getelementptr inbounds [1024 x %struct.Visit], ptr %table, i64 0, i64 %shr18, i32 1, i64 %conv56
  store i32 %conv61, ptr %arrayidx65, align 4
  %inc68 = add i64 %at.1180, 1
  %exitcond192.not = icmp eq i64 %inc68, %count
  br i1 %exitcond192.not, label %cleanup69, label %for.body9

cleanup69:
  %visit_count.0174 = phi i64 [ %visit_count.0179, %if.then ], [ %visit_count.2, %for.inc67 ], [ %visit_count.0179, %if.then22 ]
  %at.3 = phi i64 [ %inc16, %if.then ], [ %count, %for.inc67 ], [ %at.1180, %if.then22 ]
  %cmp72185 = icmp sgt i64 %visit_count.0174, 0
  br i1 %cmp72185, label %for.body75, label %for.cond92.preheader

for.cond92.preheader:
  %at.3198 = phi i64 [ %at.3, %cleanup69 ], [ %at.0189, %for.cond6.preheader ], [ %at.3, %for.body75 ]
  br label %for.body96

for.body75:
  %each.0186 = phi i64 [ %inc89, %for.body75 ], [ 0, %cleanup69 ]
  %arrayidx76 = getelementptr inbounds [512 x ptr], ptr %visits, i64 0, i64 %each.0186
  %10 = load ptr, ptr %arrayidx76, align 8
  %arrayidx78 = getelementptr inbounds %struct.Visit, ptr %10, i64 0, i32 1, i64 1
  %11 = load i32, ptr %arrayidx78, align 4
  %idxprom79 = sext i32 %11 to i64
  %arrayidx80 = getelementptr inbounds i8, ptr %stays, i64 %idxprom79
  store i8 1, ptr %arrayidx80, align 1
  %arrayidx83 = getelementptr inbounds %struct.Visit, ptr %10, i64 0, i32 1, i64 0
  %12 = load i32, ptr %arrayidx83, align 8
  %idxprom84 = sext i32 %12 to i64
  %arrayidx85 = getelementptr inbounds i8, ptr %stays, i64 %idxprom84
  store i8 1, ptr %arrayidx85, align 1
  %line87 = getelementptr inbounds %struct.Visit, ptr %10, i64 0, i32 0
  store i64 -1, ptr %line87, align 8
  %inc89 = add nuw nsw i64 %each.0186, 1
  %exitcond193.not = icmp eq i64 %inc89, %visit_count.0174
  br i1 %exitcond193.not, label %for.cond92.preheader, label %for.body75

for.body96:
  %set.0187 = phi i64 [ 0, %for.cond92.preheader ], [ %inc99, %for.body96 ]
  %arrayidx97 = getelementptr inbounds [256 x i32], ptr %lines_in_set, i64 0, i64 %set.0187
  store i32 0, ptr %arrayidx97, align 4
  %inc99 = add nuw i64 %set.0187, 1
  %exitcond194.not = icmp eq i64 %set.0187, %set_mask
  br i1 %exitcond194.not, label %for.cond2.loopexit, label %for.body96
}

define dso_local void @unroll(i64 noundef %rows, ptr noundef readonly captures(none) %values, ptr noundef readonly captures(none) %strides, ptr noundef readonly captures(none) %trips, ptr noundef readonly captures(none) %widths, ptr noalias noundef writeonly captures(none) %unrolled) local_unnamed_addr {
entry:
  %cmp53 = icmp sgt i64 %rows, 0
  br i1 %cmp53, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %unrolled.addr.056 = phi ptr [ %add.ptr, %for.cond.cleanup4 ], [ %unrolled, %entry ]
  %head.054 = phi i64 [ %add20, %for.cond.cleanup4 ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i64, ptr %widths, i64 %head.054
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %trips, i64 %head.054
  %1 = load i64, ptr %arrayidx1, align 8
  %mul = mul nsw i64 %1, %0
  %cmp350 = icmp sgt i64 %0, 0
  br i1 %cmp350, label %for.body5, label %for.cond.cleanup4

for.cond.cleanup4:
  %add.ptr = getelementptr inbounds i64, ptr %unrolled.addr.056, i64 %mul
  %add20 = add nsw i64 %0, %head.054
  %cmp = icmp slt i64 %add20, %rows
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.body5:
  %row.051 = phi i64 [ %inc, %for.cond.cleanup11 ], [ 0, %for.body ]
  %add = add nsw i64 %row.051, %head.054
  %arrayidx8 = getelementptr inbounds i64, ptr %strides, i64 %add
  %2 = load i64, ptr %arrayidx8, align 8
  %cmp1047 = icmp slt i64 %row.051, %mul
  br i1 %cmp1047, label %for.body12.preheader, label %for.cond.cleanup11

for.body12.preheader:
  %arrayidx6 = getelementptr inbounds i64, ptr %values, i64 %add
  %3 = load i64, ptr %arrayidx6, align 8
  br label %for.body12

for.cond.cleanup11:
  %inc = add nuw nsw i64 %row.051, 1
  %exitcond.not = icmp eq i64 %inc, %0
  br i1 %exitcond.not, label %for.cond.cleanup4, label %for.body5

for.body12:
  %at.049 = phi i64 [ %add14, %for.body12 ], [ %row.051, %for.body12.preheader ]
  %value.048 = phi i64 [ %add15, %for.body12 ], [ %3, %for.body12.preheader ]
  %arrayidx13 = getelementptr inbounds i64, ptr %unrolled.addr.056, i64 %at.049
  store i64 %value.048, ptr %arrayidx13, align 8
  %add14 = add nsw i64 %at.049, %0
  %add15 = add i64 %value.048, %2
  %cmp10 = icmp slt i64 %add14, %mul
  br i1 %cmp10, label %for.body12, label %for.cond.cleanup11
}
