; Made by `make c-parts`, from C sources with the SHA-256 0cd1378d21b1b5f1161ba0b608779f33eb27706b208bb6a98d862d41f35bb28e

%struct.Outcome = type { i64, i32, i8, i8 }

%struct.Cause = type { i64, i64, [4 x i64] }

%struct.Settings = type { i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64 }

%struct.Record = type { i64, i32, i32 }

%struct.Notice = type { i64, i64, i64, i64, i64 }

%struct.Way = type { i64, i64, i64 }

%struct.Totals = type { i64, i64, i64, i64, i64 }

%struct.Written = type { i128, i64, i32, i32 }

%struct.Taking = type { i64, i64, i64, i64, i64 }

%struct.Twin = type { i64, i64, i64, i64, i64 }

%struct.Node = type { i32, i32, i32 }

%struct.Sharing = type { [3 x i64], i64, i64, i64, i64, i64 }

%struct.SiteTotals = type { i64, i64, i64 }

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
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(32) %.compoundliteral.sroa.3.0..sroa_cast, i8 0, i64 32, i1 false)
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

define dso_local void @touch_copies(ptr noalias noundef captures(none) %settings, ptr noalias noundef %records, ptr noundef %groups, ptr noundef %next_group, ptr noalias noundef captures(none) %written, ptr noalias noundef %all_ways, ptr noalias noundef captures(none) %set_states, ptr noalias noundef captures(none) %twins, ptr noalias noundef captures(none) %all_nodes, i64 noundef %count, ptr noundef readonly captures(none) %slots, ptr noundef readonly captures(none) %sets, i64 noundef %set_mask, ptr noundef readonly captures(none) %is_store, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %ends, ptr noundef readonly captures(none) %sites, ptr noundef readonly captures(none) %threads, ptr noundef readonly captures(none) %write_slots, ptr noundef readonly captures(none) %write_times, ptr noundef readonly captures(none) %claim_slots, ptr noundef readonly captures(none) %claim_sets, ptr noundef readonly captures(none) %claim_times, ptr noundef readonly captures(none) %writes_before_claim, ptr noalias noundef writeonly captures(none) %missed, ptr noalias noundef writeonly captures(none) %victims, ptr noalias noundef writeonly captures(none) %victim_addresses, ptr noalias noundef writeonly captures(none) %outcomes, ptr noalias noundef writeonly captures(none) %depths, ptr noalias noundef %write_backs, ptr noalias noundef %claims, ptr noalias noundef %losses, ptr noalias noundef writeonly captures(none) %takings, ptr noalias noundef writeonly captures(none) %totals) local_unnamed_addr {
entry:
  %low.i824 = alloca i64, align 8
  %high.i825 = alloca i64, align 8
  %low.i = alloca i64, align 8
  %high.i = alloca i64, align 8
  %level.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 0
  %level.sroa.0.0.copyload = load i64, ptr %level.sroa.0.0..sroa_idx, align 8
  %level.sroa.7.0..sroa_idx863 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 1
  %level.sroa.7.0.copyload = load i64, ptr %level.sroa.7.0..sroa_idx863, align 8
  %level.sroa.14.0..sroa_idx871 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 2
  %level.sroa.14.0.copyload = load i64, ptr %level.sroa.14.0..sroa_idx871, align 8
  %level.sroa.16.0..sroa_idx874 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 3
  %level.sroa.16.0.copyload = load i64, ptr %level.sroa.16.0..sroa_idx874, align 8
  %level.sroa.25.0..sroa_idx884 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 4
  %level.sroa.25.0.copyload = load i64, ptr %level.sroa.25.0..sroa_idx884, align 8
  %level.sroa.28.0..sroa_idx888 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 5
  %level.sroa.28.0.copyload = load i64, ptr %level.sroa.28.0..sroa_idx888, align 8
  %level.sroa.30.0..sroa_idx891 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 6
  %level.sroa.30.0.copyload = load i64, ptr %level.sroa.30.0..sroa_idx891, align 8
  %level.sroa.32.0..sroa_idx894 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 7
  %level.sroa.32.0.copyload = load i64, ptr %level.sroa.32.0..sroa_idx894, align 8
  %level.sroa.34.0..sroa_idx897 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 8
  %level.sroa.34.0.copyload = load i64, ptr %level.sroa.34.0..sroa_idx897, align 8
  %level.sroa.35.0..sroa_idx899 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 9
  %level.sroa.35.0.copyload = load i64, ptr %level.sroa.35.0..sroa_idx899, align 8
  %level.sroa.37.0..sroa_idx902 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 10
  %level.sroa.37.0.copyload = load i64, ptr %level.sroa.37.0..sroa_idx902, align 8
  %level.sroa.39.0..sroa_idx905 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 11
  %level.sroa.39.0.copyload = load i64, ptr %level.sroa.39.0..sroa_idx905, align 8
  br label %while.cond

while.cond:
  %write_count.0 = phi i64 [ 0, %entry ], [ %inc, %while.cond ]
  %arrayidx = getelementptr inbounds i64, ptr %write_times, i64 %write_count.0
  %0 = load i64, ptr %arrayidx, align 8
  %cmp.not = icmp eq i64 %0, -1
  %inc = add nuw nsw i64 %write_count.0, 1
  br i1 %cmp.not, label %for.cond.preheader, label %while.cond

for.cond.preheader:
  %tobool.not = icmp eq i64 %level.sroa.32.0.copyload, 0
  %add = add nsw i64 %write_count.0, %count
  %tobool1.not.i = icmp eq i64 %level.sroa.37.0.copyload, 0
  %tobool30.not = icmp eq i64 %level.sroa.28.0.copyload, 0
  %tobool224.not = icmp eq i64 %level.sroa.35.0.copyload, 0
  %cmp14.i = icmp sgt i64 %level.sroa.7.0.copyload, 0
  %cmp230 = icmp eq i64 %level.sroa.25.0.copyload, 0
  %cmp85.i = icmp sgt i64 %level.sroa.7.0.copyload, 1
  %cmp14.i784 = icmp eq i64 %level.sroa.25.0.copyload, 3
  %cmp27.i = icmp eq i64 %level.sroa.25.0.copyload, 2
  %tobool307.not = icmp eq i64 %level.sroa.34.0.copyload, 0
  %low.i.0.sroa_cast1073 = bitcast ptr %low.i to ptr
  %high.i.0.sroa_cast1071 = bitcast ptr %high.i to ptr
  %low.i824.0.sroa_cast1077 = bitcast ptr %low.i824 to ptr
  %high.i825.0.sroa_cast1075 = bitcast ptr %high.i825 to ptr
  br label %for.cond

for.cond:
  %level.sroa.127.0 = phi i64 [ %level.sroa.127.2, %if.end327 ], [ 0, %for.cond.preheader ]
  %level.sroa.123.0 = phi i64 [ %level.sroa.123.9, %if.end327 ], [ 0, %for.cond.preheader ]
  %level.sroa.119.0 = phi i64 [ %level.sroa.119.4, %if.end327 ], [ 0, %for.cond.preheader ]
  %level.sroa.100.0 = phi i64 [ %level.sroa.100.141035, %if.end327 ], [ 0, %for.cond.preheader ]
  %level.sroa.86.0 = phi i64 [ %level.sroa.86.11036, %if.end327 ], [ 0, %for.cond.preheader ]
  %at.0 = phi i64 [ %inc333, %if.end327 ], [ 0, %for.cond.preheader ]
  %now.0 = phi i64 [ %inc811022, %if.end327 ], [ %level.sroa.39.0.copyload, %for.cond.preheader ]
  %claimed.0 = phi i64 [ %claimed.1.lcssa, %if.end327 ], [ 0, %for.cond.preheader ]
  %writes.0 = phi i64 [ %writes.1.lcssa, %if.end327 ], [ 0, %for.cond.preheader ]
  br i1 %tobool.not, label %while.body15.outer, label %while.end57

while.body15.outer:
  %writes.11047.ph = phi i64 [ %inc53, %if.end52 ], [ %writes.0, %for.cond ]
  %claimed.11046.ph = phi i64 [ %claimed.11046, %if.end52 ], [ %claimed.0, %for.cond ]
  %level.sroa.100.11045.ph = phi i64 [ %level.sroa.100.5, %if.end52 ], [ %level.sroa.100.0, %for.cond ]
  %level.sroa.119.11044.ph = phi i64 [ %level.sroa.119.11044, %if.end52 ], [ %level.sroa.119.0, %for.cond ]
  %level.sroa.123.11043.ph = phi i64 [ %level.sroa.123.11043, %if.end52 ], [ %level.sroa.123.0, %for.cond ]
  br label %while.body15

while.body15:
  %claimed.11046 = phi i64 [ %inc37, %if.end36 ], [ %claimed.11046.ph, %while.body15.outer ]
  %level.sroa.100.11045 = phi i64 [ %level.sroa.100.2.lcssa, %if.end36 ], [ %level.sroa.100.11045.ph, %while.body15.outer ]
  %level.sroa.119.11044 = phi i64 [ %level.sroa.119.2, %if.end36 ], [ %level.sroa.119.11044.ph, %while.body15.outer ]
  %level.sroa.123.11043 = phi i64 [ %level.sroa.123.2.lcssa, %if.end36 ], [ %level.sroa.123.11043.ph, %while.body15.outer ]
  %arrayidx16 = getelementptr inbounds i64, ptr %claim_times, i64 %claimed.11046
  %1 = load i64, ptr %arrayidx16, align 8
  %cmp17 = icmp eq i64 %1, %at.0
  br i1 %cmp17, label %land.lhs.true, label %if.else

land.lhs.true:
  %arrayidx18 = getelementptr inbounds i64, ptr %writes_before_claim, i64 %claimed.11046
  %2 = load i64, ptr %arrayidx18, align 8
  %cmp19 = icmp eq i64 %2, %writes.11047.ph
  br i1 %cmp19, label %if.then, label %if.else

if.then:
  %arrayidx20 = getelementptr inbounds i64, ptr %claim_slots, i64 %claimed.11046
  %3 = load i64, ptr %arrayidx20, align 8
  %add21 = add nsw i64 %add, %claimed.11046
  %shr.i = ashr i64 %3, 5
  %arrayidx.i = getelementptr inbounds i64, ptr %next_group, i64 %shr.i
  %4 = load i64, ptr %arrayidx.i, align 8
  %shl.i = shl i64 %4, 5
  %and.i = and i64 %3, 31
  %or.i = or i64 %shl.i, %and.i
  %cmp23.not1038 = icmp eq i64 %or.i, %3
  br i1 %cmp23.not1038, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %arrayidx27 = getelementptr inbounds i64, ptr %claim_sets, i64 %claimed.11046
  br label %for.body

for.cond.cleanup:
  %level.sroa.123.2.lcssa = phi i64 [ %level.sroa.123.11043, %if.then ], [ %level.sroa.123.4, %for.inc ]
  %level.sroa.100.2.lcssa = phi i64 [ %level.sroa.100.11045, %if.then ], [ %level.sroa.100.4, %for.inc ]
  br i1 %tobool30.not, label %if.end36, label %if.then31

for.body:
  %other.01041 = phi i64 [ %or.i, %for.body.lr.ph ], [ %or.i561, %for.inc ]
  %level.sroa.100.21040 = phi i64 [ %level.sroa.100.11045, %for.body.lr.ph ], [ %level.sroa.100.4, %for.inc ]
  %level.sroa.123.21039 = phi i64 [ %level.sroa.123.11043, %for.body.lr.ph ], [ %level.sroa.123.4, %for.inc ]
  %residency = getelementptr inbounds %struct.Record, ptr %records, i64 %other.01041, i32 2
  %5 = load i32, ptr %residency, align 4
  %and = and i32 %5, 1
  %tobool25.not = icmp eq i32 %and, 0
  br i1 %tobool25.not, label %for.inc, label %if.then26

if.then26:
  %6 = load i64, ptr %arrayidx27, align 8
  %and.i553 = and i32 %5, 2
  %tobool.not.i = icmp eq i32 %and.i553, 0
  br i1 %tobool.not.i, label %if.end.i, label %if.then.i

if.then.i:
  %shr.i.i.i.i = ashr i64 %other.01041, 5
  %arrayidx.i.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i
  %7 = load i64, ptr %arrayidx.i.i.i.i, align 8
  %shr1.i.i.i.i = ashr i64 %7, 50
  %mul.i.i.i = mul nsw i64 %shr1.i.i.i.i, %level.sroa.16.0.copyload
  %and.i.i.i.i = shl i64 %7, 5
  %shl.i.i.i.i = and i64 %and.i.i.i.i, 36028797018963936
  %and1.i.i.i.i = and i64 %other.01041, 31
  %or.i.i.i.i = or i64 %shl.i.i.i.i, %and1.i.i.i.i
  %tmp.sroa.0.0..sroa_idx.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.21040, i32 0
  store i64 %or.i.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i.i, align 8
  %tmp.sroa.4.0..sroa_idx11.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.21040, i32 1
  store i64 %mul.i.i.i, ptr %tmp.sroa.4.0..sroa_idx11.i.i, align 8
  %tmp.sroa.5.0..sroa_idx13.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.21040, i32 2
  store i64 %add21, ptr %tmp.sroa.5.0..sroa_idx13.i.i, align 8
  %tmp.sroa.6.0..sroa_idx15.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.21040, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx15.i.i, align 8
  %tmp.sroa.7.0..sroa_idx17.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.21040, i32 4
  store i64 %level.sroa.100.21040, ptr %tmp.sroa.7.0..sroa_idx17.i.i, align 8
  %inc.i.i = add nsw i64 %level.sroa.100.21040, 1
  %and.i.i = and i32 %5, -3
  br label %if.end.i

if.end.i:
  %8 = phi i32 [ %5, %if.then26 ], [ %and.i.i, %if.then.i ]
  %level.sroa.100.3 = phi i64 [ %level.sroa.100.21040, %if.then26 ], [ %inc.i.i, %if.then.i ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i, label %if.then2.i

if.end.if.end5_crit_edge.i:
  %.pre.i = ashr i64 %other.01041, 5
  %arrayidx.i.i.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i
  %.pre = load i64, ptr %arrayidx.i.i.phi.trans.insert, align 8
  %.pre1084 = ashr i64 %.pre, 50
  br label %take.exit

if.then2.i:
  %inc.i = add nsw i64 %level.sroa.123.21039, 1
  %shr.i.i.i = ashr i64 %other.01041, 5
  %arrayidx.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i
  %9 = load i64, ptr %arrayidx.i.i.i, align 8
  %shr1.i.i.i = ashr i64 %9, 50
  %mul.i.i = mul nsw i64 %shr1.i.i.i, %level.sroa.16.0.copyload
  %and.i.i.i = shl i64 %9, 5
  %shl.i.i.i = and i64 %and.i.i.i, 36028797018963936
  %and1.i.i.i = and i64 %other.01041, 31
  %or.i.i.i = or i64 %shl.i.i.i, %and1.i.i.i
  %tmp.sroa.0.0..sroa_idx.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.21039, i32 0
  store i64 %or.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i, align 8
  %tmp.sroa.4.0..sroa_idx36.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.21039, i32 1
  store i64 %mul.i.i, ptr %tmp.sroa.4.0..sroa_idx36.i, align 8
  %tmp.sroa.5.0..sroa_idx38.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.21039, i32 2
  store i64 %add21, ptr %tmp.sroa.5.0..sroa_idx38.i, align 8
  %tmp.sroa.6.0..sroa_idx40.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.21039, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx40.i, align 8
  %tmp.sroa.7.0..sroa_idx42.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.21039, i32 4
  store i64 %level.sroa.100.3, ptr %tmp.sroa.7.0..sroa_idx42.i, align 8
  br label %take.exit

take.exit:
  %shr1.i.i.pre-phi = phi i64 [ %.pre1084, %if.end.if.end5_crit_edge.i ], [ %shr1.i.i.i, %if.then2.i ]
  %level.sroa.123.3 = phi i64 [ %level.sroa.123.21039, %if.end.if.end5_crit_edge.i ], [ %inc.i, %if.then2.i ]
  %mul.i = mul nsw i64 %shr1.i.i.pre-phi, %level.sroa.0.0.copyload
  %add.i = add nsw i64 %mul.i, %6
  %mul8.i = mul nsw i64 %add.i, %level.sroa.7.0.copyload
  %shr.i554 = ashr i32 %8, 4
  %conv.i = sext i32 %shr.i554 to i64
  %add11.i = add nsw i64 %mul8.i, %conv.i
  %stamp.i = getelementptr inbounds %struct.Way, ptr %all_ways, i64 %add11.i, i32 0
  store i64 0, ptr %stamp.i, align 8
  %and14.i = and i32 %8, 8
  %or.i555 = or i32 %and14.i, 4
  store i32 %or.i555, ptr %residency, align 4
  br label %for.inc

for.inc:
  %level.sroa.123.4 = phi i64 [ %level.sroa.123.21039, %for.body ], [ %level.sroa.123.3, %take.exit ]
  %level.sroa.100.4 = phi i64 [ %level.sroa.100.21040, %for.body ], [ %level.sroa.100.3, %take.exit ]
  %shr.i557 = ashr i64 %other.01041, 5
  %arrayidx.i558 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i557
  %10 = load i64, ptr %arrayidx.i558, align 8
  %shl.i559 = shl i64 %10, 5
  %and.i560 = and i64 %other.01041, 31
  %or.i561 = or i64 %shl.i559, %and.i560
  %cmp23.not = icmp eq i64 %or.i561, %3
  br i1 %cmp23.not, label %for.cond.cleanup, label %for.body

if.then31:
  %inc34 = add nsw i64 %level.sroa.119.11044, 1
  %arrayidx.i.i563 = getelementptr inbounds i64, ptr %groups, i64 %shr.i
  %11 = load i64, ptr %arrayidx.i.i563, align 8
  %shr1.i.i564 = ashr i64 %11, 50
  %mul.i565 = mul nsw i64 %shr1.i.i564, %level.sroa.16.0.copyload
  %and.i.i566 = shl i64 %11, 5
  %shl.i.i = and i64 %and.i.i566, 36028797018963936
  %or.i.i = or i64 %shl.i.i, %and.i
  %tmp.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.11044, i32 0
  store i64 %or.i.i, ptr %tmp.sroa.0.0..sroa_idx, align 8
  %tmp.sroa.4.0..sroa_idx850 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.11044, i32 1
  store i64 %mul.i565, ptr %tmp.sroa.4.0..sroa_idx850, align 8
  %tmp.sroa.5.0..sroa_idx852 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.11044, i32 2
  store i64 %add21, ptr %tmp.sroa.5.0..sroa_idx852, align 8
  %tmp.sroa.6.0..sroa_idx854 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.11044, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx854, align 8
  %tmp.sroa.7.0..sroa_idx856 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.11044, i32 4
  store i64 %level.sroa.100.2.lcssa, ptr %tmp.sroa.7.0..sroa_idx856, align 8
  br label %if.end36

if.end36:
  %level.sroa.119.2 = phi i64 [ %level.sroa.119.11044, %for.cond.cleanup ], [ %inc34, %if.then31 ]
  %inc37 = add nsw i64 %claimed.11046, 1
  br label %while.body15

if.else:
  %arrayidx38 = getelementptr inbounds i64, ptr %write_times, i64 %writes.11047.ph
  %12 = load i64, ptr %arrayidx38, align 8
  %cmp39 = icmp eq i64 %12, %at.0
  br i1 %cmp39, label %if.then40, label %while.end57

if.then40:
  %arrayidx42 = getelementptr inbounds i64, ptr %write_slots, i64 %writes.11047.ph
  %13 = load i64, ptr %arrayidx42, align 8
  %residency44 = getelementptr inbounds %struct.Record, ptr %records, i64 %13, i32 2
  %14 = load i32, ptr %residency44, align 4
  %and45 = and i32 %14, 1
  %tobool46.not = icmp eq i32 %and45, 0
  br i1 %tobool46.not, label %if.else50, label %if.then47

if.then47:
  %or = or i32 %14, 2
  br label %if.end52

if.else50:
  %add51 = add nsw i64 %writes.11047.ph, %count
  %shr.i.i.i569 = ashr i64 %13, 5
  %arrayidx.i.i.i570 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i569
  %15 = load i64, ptr %arrayidx.i.i.i570, align 8
  %shr1.i.i.i571 = ashr i64 %15, 50
  %mul.i.i573 = mul nsw i64 %shr1.i.i.i571, %level.sroa.16.0.copyload
  %and.i.i.i574 = shl i64 %15, 5
  %shl.i.i.i575 = and i64 %and.i.i.i574, 36028797018963936
  %and1.i.i.i576 = and i64 %13, 31
  %or.i.i.i577 = or i64 %shl.i.i.i575, %and1.i.i.i576
  %tmp.sroa.0.0..sroa_idx.i579 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.11045, i32 0
  store i64 %or.i.i.i577, ptr %tmp.sroa.0.0..sroa_idx.i579, align 8
  %tmp.sroa.4.0..sroa_idx11.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.11045, i32 1
  store i64 %mul.i.i573, ptr %tmp.sroa.4.0..sroa_idx11.i, align 8
  %tmp.sroa.5.0..sroa_idx13.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.11045, i32 2
  store i64 %add51, ptr %tmp.sroa.5.0..sroa_idx13.i, align 8
  %tmp.sroa.6.0..sroa_idx15.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.11045, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx15.i, align 8
  %tmp.sroa.7.0..sroa_idx17.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.11045, i32 4
  store i64 %level.sroa.100.11045, ptr %tmp.sroa.7.0..sroa_idx17.i, align 8
  %inc.i580 = add nsw i64 %level.sroa.100.11045, 1
  %and.i583 = and i32 %14, -3
  br label %if.end52

if.end52:
  %storemerge = phi i32 [ %or, %if.then47 ], [ %and.i583, %if.else50 ]
  %level.sroa.100.5 = phi i64 [ %level.sroa.100.11045, %if.then47 ], [ %inc.i580, %if.else50 ]
  store i32 %storemerge, ptr %residency44, align 4
  %inc53 = add nsw i64 %writes.11047.ph, 1
  br label %while.body15.outer

while.end57:
  %level.sroa.123.1.lcssa = phi i64 [ %level.sroa.123.0, %for.cond ], [ %level.sroa.123.11043, %if.else ]
  %level.sroa.119.1.lcssa = phi i64 [ %level.sroa.119.0, %for.cond ], [ %level.sroa.119.11044, %if.else ]
  %level.sroa.100.1.lcssa = phi i64 [ %level.sroa.100.0, %for.cond ], [ %level.sroa.100.11045, %if.else ]
  %claimed.1.lcssa = phi i64 [ %claimed.0, %for.cond ], [ %claimed.11046, %if.else ]
  %writes.1.lcssa = phi i64 [ %writes.0, %for.cond ], [ %writes.11047.ph, %if.else ]
  %cmp58 = icmp eq i64 %at.0, %count
  br i1 %cmp58, label %if.then59, label %if.end60

if.then59:
  store i64 %now.0, ptr %level.sroa.39.0..sroa_idx905, align 8
  %level.sroa.86.152..sroa_idx = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 0
  store i64 %level.sroa.86.0, ptr %level.sroa.86.152..sroa_idx, align 8
  %level.sroa.100.152..sroa_idx958 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 1
  store i64 %level.sroa.100.1.lcssa, ptr %level.sroa.100.152..sroa_idx958, align 8
  %level.sroa.119.152..sroa_idx973 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 2
  store i64 %level.sroa.119.1.lcssa, ptr %level.sroa.119.152..sroa_idx973, align 8
  %level.sroa.123.152..sroa_idx976 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 3
  store i64 %level.sroa.123.1.lcssa, ptr %level.sroa.123.152..sroa_idx976, align 8
  %level.sroa.127.152..sroa_idx979 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 4
  store i64 %level.sroa.127.0, ptr %level.sroa.127.152..sroa_idx979, align 8
  ret void

if.end60:
  %add61 = add nuw nsw i64 %at.0, 16
  %cmp62 = icmp slt i64 %add61, %count
  br i1 %cmp62, label %if.then63, label %if.end67

if.then63:
  %arrayidx65 = getelementptr inbounds i64, ptr %slots, i64 %add61
  %16 = load i64, ptr %arrayidx65, align 8
  %arrayidx66 = getelementptr inbounds %struct.Record, ptr %records, i64 %16
  %17 = bitcast ptr %arrayidx66 to ptr
  tail call void @llvm.prefetch.p0(ptr %17, i32 0, i32 3, i32 1)
  br label %if.end67

if.end67:
  %arrayidx69 = getelementptr inbounds i64, ptr %slots, i64 %at.0
  %18 = load i64, ptr %arrayidx69, align 8
  %shr.i584 = ashr i64 %18, 5
  %arrayidx.i585 = getelementptr inbounds i64, ptr %groups, i64 %shr.i584
  %19 = load i64, ptr %arrayidx.i585, align 8
  %shr1.i = ashr i64 %19, 50
  %arrayidx71 = getelementptr inbounds i64, ptr %sets, i64 %at.0
  %20 = load i64, ptr %arrayidx71, align 8
  %and72 = and i64 %20, %set_mask
  %last_touch = getelementptr inbounds %struct.Record, ptr %records, i64 %18, i32 0
  %21 = load i64, ptr %last_touch, align 8
  %cmp75 = icmp eq i64 %21, -1
  br i1 %cmp75, label %cond.end, label %cond.false

cond.false:
  %residency76 = getelementptr inbounds %struct.Record, ptr %records, i64 %18, i32 2
  %22 = load i32, ptr %residency76, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %22, %cond.false ], [ 0, %if.end67 ]
  br i1 %tobool.not, label %land.end.thread, label %land.end

land.end.thread:
  %inc811021 = add nsw i64 %now.0, 1
  br label %if.else141

land.end:
  %arrayidx79 = getelementptr inbounds i8, ptr %is_store, i64 %at.0
  %23 = load i8, ptr %arrayidx79, align 1
  %tobool80.not = icmp eq i8 %23, 0
  %inc81 = add nsw i64 %now.0, 1
  br i1 %tobool80.not, label %if.else141, label %if.then83

if.then83:
  %arrayidx.i588 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i584
  %24 = load i64, ptr %arrayidx.i588, align 8
  %shl.i589 = shl i64 %24, 5
  %and.i590 = and i64 %18, 31
  %or.i591 = or i64 %shl.i589, %and.i590
  %cmp87.not1061 = icmp eq i64 %or.i591, %18
  br i1 %cmp87.not1061, label %for.cond.cleanup89, label %for.body90.lr.ph

for.body90.lr.ph:
  %arrayidx97 = getelementptr inbounds i64, ptr %addresses, i64 %at.0
  %arrayidx98 = getelementptr inbounds i64, ptr %ends, i64 %at.0
  %and.i.i595 = shl i64 %19, 5
  %shl.i.i596 = and i64 %and.i.i595, 36028797018963936
  %or.i.i598 = or i64 %shl.i.i596, %and.i590
  %mul.i599 = mul nsw i64 %or.i.i598, %level.sroa.14.0.copyload
  %arrayidx113 = getelementptr inbounds i64, ptr %sites, i64 %at.0
  %arrayidx116 = getelementptr inbounds i64, ptr %threads, i64 %at.0
  br label %for.body90

for.cond.cleanup89:
  %level.sroa.123.6.lcssa = phi i64 [ %level.sroa.123.1.lcssa, %if.then83 ], [ %level.sroa.123.8, %for.inc119 ]
  %level.sroa.100.7.lcssa = phi i64 [ %level.sroa.100.1.lcssa, %if.then83 ], [ %level.sroa.100.9, %for.inc119 ]
  switch i64 %level.sroa.28.0.copyload, label %land.lhs.true127 [
    i64 2, label %if.then134
    i64 0, label %if.end162
  ]

for.body90:
  %other84.01064 = phi i64 [ %or.i591, %for.body90.lr.ph ], [ %or.i676, %for.inc119 ]
  %level.sroa.100.71063 = phi i64 [ %level.sroa.100.1.lcssa, %for.body90.lr.ph ], [ %level.sroa.100.9, %for.inc119 ]
  %level.sroa.123.61062 = phi i64 [ %level.sroa.123.1.lcssa, %for.body90.lr.ph ], [ %level.sroa.123.8, %for.inc119 ]
  %last_touch92 = getelementptr inbounds %struct.Record, ptr %records, i64 %other84.01064, i32 0
  %25 = load i64, ptr %last_touch92, align 8
  %cmp93 = icmp eq i64 %25, -1
  br i1 %cmp93, label %for.inc119, label %if.end96

if.end96:
  %26 = load i64, ptr %arrayidx97, align 8
  %27 = load i64, ptr %arrayidx98, align 8
  %sub.i = sub nsw i64 %27, %mul.i599
  %cmp.i = icmp slt i64 %sub.i, %level.sroa.14.0.copyload
  %sub..i = select i1 %cmp.i, i64 %sub.i, i64 %level.sroa.14.0.copyload
  %cond.i = add nsw i64 %sub..i, -1
  %shr.i600 = ashr i64 %cond.i, %level.sroa.30.0.copyload
  %sh_prom.i = zext i64 %shr.i600 to i128
  %shl.i601 = shl i128 2, %sh_prom.i
  %sub9.i = sub nsw i64 %26, %mul.i599
  %shr12.i = ashr i64 %sub9.i, %level.sroa.30.0.copyload
  %sh_prom13.i = zext i64 %shr12.i to i128
  %shl14.neg.i = shl nsw i128 -1, %sh_prom13.i
  %sub15.i = add i128 %shl.i601, %shl14.neg.i
  %bytes = getelementptr inbounds %struct.Written, ptr %written, i64 %other84.01064, i32 0
  %28 = load i128, ptr %bytes, align 8
  %or101 = or i128 %sub15.i, %28
  store i128 %or101, ptr %bytes, align 8
  %residency103 = getelementptr inbounds %struct.Record, ptr %records, i64 %other84.01064, i32 2
  %29 = load i32, ptr %residency103, align 4
  %or104 = or i32 %29, 8
  store i32 %or104, ptr %residency103, align 4
  %and107 = and i32 %29, 1
  %tobool108.not = icmp eq i32 %and107, 0
  br i1 %tobool108.not, label %for.inc119, label %if.end110

if.end110:
  %and.i604 = and i32 %29, 2
  %tobool.not.i605 = icmp eq i32 %and.i604, 0
  br i1 %tobool.not.i605, label %if.end.i630, label %if.then.i627

if.then.i627:
  %shr.i.i.i.i609 = ashr i64 %other84.01064, 5
  %arrayidx.i.i.i.i610 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i609
  %30 = load i64, ptr %arrayidx.i.i.i.i610, align 8
  %shr1.i.i.i.i611 = ashr i64 %30, 50
  %mul.i.i.i613 = mul nsw i64 %shr1.i.i.i.i611, %level.sroa.16.0.copyload
  %and.i.i.i.i614 = shl i64 %30, 5
  %shl.i.i.i.i615 = and i64 %and.i.i.i.i614, 36028797018963936
  %and1.i.i.i.i616 = and i64 %other84.01064, 31
  %or.i.i.i.i617 = or i64 %shl.i.i.i.i615, %and1.i.i.i.i616
  %tmp.sroa.0.0..sroa_idx.i.i619 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.71063, i32 0
  store i64 %or.i.i.i.i617, ptr %tmp.sroa.0.0..sroa_idx.i.i619, align 8
  %tmp.sroa.4.0..sroa_idx11.i.i620 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.71063, i32 1
  store i64 %mul.i.i.i613, ptr %tmp.sroa.4.0..sroa_idx11.i.i620, align 8
  %tmp.sroa.5.0..sroa_idx13.i.i621 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.71063, i32 2
  store i64 %at.0, ptr %tmp.sroa.5.0..sroa_idx13.i.i621, align 8
  %tmp.sroa.6.0..sroa_idx15.i.i622 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.71063, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx15.i.i622, align 8
  %tmp.sroa.7.0..sroa_idx17.i.i623 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.71063, i32 4
  store i64 %level.sroa.100.71063, ptr %tmp.sroa.7.0..sroa_idx17.i.i623, align 8
  %inc.i.i624 = add nsw i64 %level.sroa.100.71063, 1
  %and.i.i626 = and i32 %or104, -3
  br label %if.end.i630

if.end.i630:
  %31 = phi i32 [ %or104, %if.end110 ], [ %and.i.i626, %if.then.i627 ]
  %level.sroa.100.8 = phi i64 [ %level.sroa.100.71063, %if.end110 ], [ %inc.i.i624, %if.then.i627 ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i632, label %if.then2.i653

if.end.if.end5_crit_edge.i632:
  %.pre.i631 = ashr i64 %other84.01064, 5
  %arrayidx.i.i656.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i631
  %.pre1079 = load i64, ptr %arrayidx.i.i656.phi.trans.insert, align 8
  %.pre1083 = ashr i64 %.pre1079, 50
  br label %take.exit670

if.then2.i653:
  %inc.i635 = add nsw i64 %level.sroa.123.61062, 1
  %shr.i.i.i637 = ashr i64 %other84.01064, 5
  %arrayidx.i.i.i638 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i637
  %32 = load i64, ptr %arrayidx.i.i.i638, align 8
  %shr1.i.i.i639 = ashr i64 %32, 50
  %mul.i.i641 = mul nsw i64 %shr1.i.i.i639, %level.sroa.16.0.copyload
  %and.i.i.i642 = shl i64 %32, 5
  %shl.i.i.i643 = and i64 %and.i.i.i642, 36028797018963936
  %and1.i.i.i644 = and i64 %other84.01064, 31
  %or.i.i.i645 = or i64 %shl.i.i.i643, %and1.i.i.i644
  %tmp.sroa.0.0..sroa_idx.i648 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.61062, i32 0
  store i64 %or.i.i.i645, ptr %tmp.sroa.0.0..sroa_idx.i648, align 8
  %tmp.sroa.4.0..sroa_idx36.i649 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.61062, i32 1
  store i64 %mul.i.i641, ptr %tmp.sroa.4.0..sroa_idx36.i649, align 8
  %tmp.sroa.5.0..sroa_idx38.i650 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.61062, i32 2
  store i64 %at.0, ptr %tmp.sroa.5.0..sroa_idx38.i650, align 8
  %tmp.sroa.6.0..sroa_idx40.i651 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.61062, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx40.i651, align 8
  %tmp.sroa.7.0..sroa_idx42.i652 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.123.61062, i32 4
  store i64 %level.sroa.100.8, ptr %tmp.sroa.7.0..sroa_idx42.i652, align 8
  br label %take.exit670

take.exit670:
  %shr1.i.i657.pre-phi = phi i64 [ %.pre1083, %if.end.if.end5_crit_edge.i632 ], [ %shr1.i.i.i639, %if.then2.i653 ]
  %level.sroa.123.7 = phi i64 [ %level.sroa.123.61062, %if.end.if.end5_crit_edge.i632 ], [ %inc.i635, %if.then2.i653 ]
  %mul.i659 = mul nsw i64 %shr1.i.i657.pre-phi, %level.sroa.0.0.copyload
  %add.i660 = add nsw i64 %mul.i659, %and72
  %mul8.i662 = mul nsw i64 %add.i660, %level.sroa.7.0.copyload
  %shr.i664 = ashr i32 %31, 4
  %conv.i665 = sext i32 %shr.i664 to i64
  %add11.i666 = add nsw i64 %mul8.i662, %conv.i665
  %stamp.i667 = getelementptr inbounds %struct.Way, ptr %all_ways, i64 %add11.i666, i32 0
  store i64 0, ptr %stamp.i667, align 8
  store i32 12, ptr %residency103, align 4
  %address = getelementptr inbounds %struct.Written, ptr %written, i64 %other84.01064, i32 1
  store i64 %26, ptr %address, align 8
  %33 = load i64, ptr %arrayidx113, align 8
  %conv114 = trunc i64 %33 to i32
  %site = getelementptr inbounds %struct.Written, ptr %written, i64 %other84.01064, i32 2
  store i32 %conv114, ptr %site, align 8
  %34 = load i64, ptr %arrayidx116, align 8
  %conv117 = trunc i64 %34 to i32
  %thread = getelementptr inbounds %struct.Written, ptr %written, i64 %other84.01064, i32 3
  store i32 %conv117, ptr %thread, align 4
  br label %for.inc119

for.inc119:
  %level.sroa.123.8 = phi i64 [ %level.sroa.123.61062, %for.body90 ], [ %level.sroa.123.61062, %if.end96 ], [ %level.sroa.123.7, %take.exit670 ]
  %level.sroa.100.9 = phi i64 [ %level.sroa.100.71063, %for.body90 ], [ %level.sroa.100.71063, %if.end96 ], [ %level.sroa.100.8, %take.exit670 ]
  %shr.i672 = ashr i64 %other84.01064, 5
  %arrayidx.i673 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i672
  %35 = load i64, ptr %arrayidx.i673, align 8
  %shl.i674 = shl i64 %35, 5
  %and.i675 = and i64 %other84.01064, 31
  %or.i676 = or i64 %shl.i674, %and.i675
  %cmp87.not = icmp eq i64 %or.i676, %18
  br i1 %cmp87.not, label %for.cond.cleanup89, label %for.body90

land.lhs.true127:
  %and128 = and i32 %cond, 2
  %tobool129.not = icmp ne i32 %and128, 0
  %or.cond = select i1 %tobool129.not, i1 true, i1 %cmp87.not1061
  br i1 %or.cond, label %if.end162, label %if.then134

if.then134:
  %inc137 = add nsw i64 %level.sroa.119.1.lcssa, 1
  %mul.i688 = mul nsw i64 %shr1.i, %level.sroa.16.0.copyload
  %and.i.i690 = shl i64 %19, 5
  %shl.i.i691 = and i64 %and.i.i690, 36028797018963936
  %or.i.i693 = or i64 %shl.i.i691, %and.i590
  %tmp139.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.1.lcssa, i32 0
  store i64 %or.i.i693, ptr %tmp139.sroa.0.0..sroa_idx, align 8
  %tmp139.sroa.4.0..sroa_idx841 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.1.lcssa, i32 1
  store i64 %mul.i688, ptr %tmp139.sroa.4.0..sroa_idx841, align 8
  %tmp139.sroa.5.0..sroa_idx843 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.1.lcssa, i32 2
  store i64 %at.0, ptr %tmp139.sroa.5.0..sroa_idx843, align 8
  %tmp139.sroa.6.0..sroa_idx845 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.1.lcssa, i32 3
  store i64 %level.sroa.86.0, ptr %tmp139.sroa.6.0..sroa_idx845, align 8
  %tmp139.sroa.7.0..sroa_idx847 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.119.1.lcssa, i32 4
  store i64 %level.sroa.100.7.lcssa, ptr %tmp139.sroa.7.0..sroa_idx847, align 8
  br label %if.end162

if.else141:
  %inc811023 = phi i64 [ %inc811021, %land.end.thread ], [ %inc81, %land.end ]
  %and142 = and i32 %cond, 1
  %tobool143.not = icmp eq i32 %and142, 0
  br i1 %tobool143.not, label %if.then144, label %if.end162

if.then144:
  %arrayidx.i702 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i584
  %36 = load i64, ptr %arrayidx.i702, align 8
  %shl.i703 = shl i64 %36, 5
  %and.i704 = and i64 %18, 31
  %or.i705 = or i64 %shl.i703, %and.i704
  %cmp148.not1067 = icmp eq i64 %or.i705, %18
  br i1 %cmp148.not1067, label %if.end162, label %for.body151

for.body151:
  %other145.01069 = phi i64 [ %or.i733, %for.inc158 ], [ %or.i705, %if.then144 ]
  %level.sroa.100.101068 = phi i64 [ %level.sroa.100.11, %for.inc158 ], [ %level.sroa.100.1.lcssa, %if.then144 ]
  %residency153 = getelementptr inbounds %struct.Record, ptr %records, i64 %other145.01069, i32 2
  %37 = load i32, ptr %residency153, align 4
  %and154 = and i32 %37, 2
  %tobool155.not = icmp eq i32 %and154, 0
  %.pre1086 = ashr i64 %other145.01069, 5
  br i1 %tobool155.not, label %for.body151.for.inc158_crit_edge, label %if.then156

for.body151.for.inc158_crit_edge:
  %.pre1087 = and i64 %other145.01069, 31
  br label %for.inc158

if.then156:
  %arrayidx.i.i.i710 = getelementptr inbounds i64, ptr %groups, i64 %.pre1086
  %38 = load i64, ptr %arrayidx.i.i.i710, align 8
  %shr1.i.i.i711 = ashr i64 %38, 50
  %mul.i.i713 = mul nsw i64 %shr1.i.i.i711, %level.sroa.16.0.copyload
  %and.i.i.i714 = shl i64 %38, 5
  %shl.i.i.i715 = and i64 %and.i.i.i714, 36028797018963936
  %and1.i.i.i716 = and i64 %other145.01069, 31
  %or.i.i.i717 = or i64 %shl.i.i.i715, %and1.i.i.i716
  %tmp.sroa.0.0..sroa_idx.i719 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.101068, i32 0
  store i64 %or.i.i.i717, ptr %tmp.sroa.0.0..sroa_idx.i719, align 8
  %tmp.sroa.4.0..sroa_idx11.i720 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.101068, i32 1
  store i64 %mul.i.i713, ptr %tmp.sroa.4.0..sroa_idx11.i720, align 8
  %tmp.sroa.5.0..sroa_idx13.i721 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.101068, i32 2
  store i64 %at.0, ptr %tmp.sroa.5.0..sroa_idx13.i721, align 8
  %tmp.sroa.6.0..sroa_idx15.i722 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.101068, i32 3
  store i64 %level.sroa.86.0, ptr %tmp.sroa.6.0..sroa_idx15.i722, align 8
  %tmp.sroa.7.0..sroa_idx17.i723 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.101068, i32 4
  store i64 %level.sroa.100.101068, ptr %tmp.sroa.7.0..sroa_idx17.i723, align 8
  %inc.i724 = add nsw i64 %level.sroa.100.101068, 1
  %and.i727 = and i32 %37, -3
  store i32 %and.i727, ptr %residency153, align 4
  br label %for.inc158

for.inc158:
  %and.i732.pre-phi = phi i64 [ %.pre1087, %for.body151.for.inc158_crit_edge ], [ %and1.i.i.i716, %if.then156 ]
  %level.sroa.100.11 = phi i64 [ %level.sroa.100.101068, %for.body151.for.inc158_crit_edge ], [ %inc.i724, %if.then156 ]
  %arrayidx.i730 = getelementptr inbounds i64, ptr %next_group, i64 %.pre1086
  %39 = load i64, ptr %arrayidx.i730, align 8
  %shl.i731 = shl i64 %39, 5
  %or.i733 = or i64 %shl.i731, %and.i732.pre-phi
  %cmp148.not = icmp eq i64 %or.i733, %18
  br i1 %cmp148.not, label %if.end162, label %for.body151

if.end162:
  %inc811022 = phi i64 [ %inc81, %if.then134 ], [ %inc81, %land.lhs.true127 ], [ %inc81, %for.cond.cleanup89 ], [ %inc811023, %if.else141 ], [ %inc811023, %if.then144 ], [ %inc811023, %for.inc158 ]
  %40 = phi i32 [ 2, %if.then134 ], [ 2, %land.lhs.true127 ], [ 2, %for.cond.cleanup89 ], [ 0, %if.else141 ], [ 0, %if.then144 ], [ 0, %for.inc158 ]
  %level.sroa.123.9 = phi i64 [ %level.sroa.123.6.lcssa, %if.then134 ], [ %level.sroa.123.6.lcssa, %land.lhs.true127 ], [ %level.sroa.123.6.lcssa, %for.cond.cleanup89 ], [ %level.sroa.123.1.lcssa, %if.else141 ], [ %level.sroa.123.1.lcssa, %if.then144 ], [ %level.sroa.123.1.lcssa, %for.inc158 ]
  %level.sroa.119.4 = phi i64 [ %inc137, %if.then134 ], [ %level.sroa.119.1.lcssa, %land.lhs.true127 ], [ %level.sroa.119.1.lcssa, %for.cond.cleanup89 ], [ %level.sroa.119.1.lcssa, %if.else141 ], [ %level.sroa.119.1.lcssa, %if.then144 ], [ %level.sroa.119.1.lcssa, %for.inc158 ]
  %level.sroa.100.12 = phi i64 [ %level.sroa.100.7.lcssa, %if.then134 ], [ %level.sroa.100.7.lcssa, %land.lhs.true127 ], [ %level.sroa.100.7.lcssa, %for.cond.cleanup89 ], [ %level.sroa.100.1.lcssa, %if.else141 ], [ %level.sroa.100.1.lcssa, %if.then144 ], [ %level.sroa.100.11, %for.inc158 ]
  %and163 = and i32 %cond, 8
  %tobool165.not = icmp eq i32 %and163, 0
  br i1 %tobool165.not, label %if.end200, label %if.then166

if.then166:
  %arrayidx167 = getelementptr inbounds %struct.Written, ptr %written, i64 %18
  %arrayidx168 = getelementptr inbounds i64, ptr %addresses, i64 %at.0
  %41 = load i64, ptr %arrayidx168, align 8
  %arrayidx169 = getelementptr inbounds i64, ptr %ends, i64 %at.0
  %42 = load i64, ptr %arrayidx169, align 8
  %and.i.i737 = shl i64 %19, 5
  %shl.i.i738 = and i64 %and.i.i737, 36028797018963936
  %and1.i.i739 = and i64 %18, 31
  %or.i.i740 = or i64 %shl.i.i738, %and1.i.i739
  %mul.i742 = mul nsw i64 %or.i.i740, %level.sroa.14.0.copyload
  %sub.i743 = sub nsw i64 %42, %mul.i742
  %cmp.i744 = icmp slt i64 %sub.i743, %level.sroa.14.0.copyload
  %sub..i745 = select i1 %cmp.i744, i64 %sub.i743, i64 %level.sroa.14.0.copyload
  %cond.i746 = add nsw i64 %sub..i745, -1
  %shr.i748 = ashr i64 %cond.i746, %level.sroa.30.0.copyload
  %sh_prom.i749 = zext i64 %shr.i748 to i128
  %shl.i750 = shl i128 2, %sh_prom.i749
  %sub9.i751 = sub nsw i64 %41, %mul.i742
  %shr12.i752 = ashr i64 %sub9.i751, %level.sroa.30.0.copyload
  %sh_prom13.i753 = zext i64 %shr12.i752 to i128
  %shl14.neg.i754 = shl nsw i128 -1, %sh_prom13.i753
  %sub15.i755 = add i128 %shl.i750, %shl14.neg.i754
  %and172 = and i32 %cond, 4
  %tobool173.not = icmp eq i32 %and172, 0
  br i1 %tobool173.not, label %if.then166.if.end193_crit_edge, label %if.then174

if.then166.if.end193_crit_edge:
  %bytes194.phi.trans.insert = getelementptr inbounds %struct.Written, ptr %arrayidx167, i64 0, i32 0
  %.pre1080 = load i128, ptr %bytes194.phi.trans.insert, align 8
  br label %if.end193

if.then174:
  %inc177 = add nsw i64 %level.sroa.127.0, 1
  %bytes180 = getelementptr inbounds %struct.Written, ptr %arrayidx167, i64 0, i32 0
  %43 = load i128, ptr %bytes180, align 8
  %and181 = and i128 %43, %sub15.i755
  %cmp182 = icmp ne i128 %and181, 0
  %44 = zext i1 %cmp182 to i64
  %address186 = getelementptr inbounds %struct.Written, ptr %written, i64 %18, i32 1
  %45 = load i64, ptr %address186, align 8
  %site188 = getelementptr inbounds %struct.Written, ptr %written, i64 %18, i32 2
  %46 = load i32, ptr %site188, align 8
  %conv189 = sext i32 %46 to i64
  %thread191 = getelementptr inbounds %struct.Written, ptr %written, i64 %18, i32 3
  %47 = load i32, ptr %thread191, align 4
  %conv192 = sext i32 %47 to i64
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.127.0, i32 0
  store i64 %level.sroa.86.0, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx375 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.127.0, i32 1
  store i64 %44, ptr %.compoundliteral.sroa.2.0..sroa_idx375, align 8
  %.compoundliteral.sroa.3.0..sroa_idx376 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.127.0, i32 2
  store i64 %45, ptr %.compoundliteral.sroa.3.0..sroa_idx376, align 8
  %.compoundliteral.sroa.4.0..sroa_idx377 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.127.0, i32 3
  store i64 %conv189, ptr %.compoundliteral.sroa.4.0..sroa_idx377, align 8
  %.compoundliteral.sroa.5.0..sroa_idx378 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.127.0, i32 4
  store i64 %conv192, ptr %.compoundliteral.sroa.5.0..sroa_idx378, align 8
  br label %if.end193

if.end193:
  %48 = phi i128 [ %.pre1080, %if.then166.if.end193_crit_edge ], [ %43, %if.then174 ]
  %level.sroa.127.1 = phi i64 [ %level.sroa.127.0, %if.then166.if.end193_crit_edge ], [ %inc177, %if.then174 ]
  %neg = xor i128 %sub15.i755, -1
  %bytes194 = getelementptr inbounds %struct.Written, ptr %arrayidx167, i64 0, i32 0
  %and195 = and i128 %48, %neg
  store i128 %and195, ptr %bytes194, align 8
  %tobool197.not = icmp eq i128 %and195, 0
  %cond198 = select i1 %tobool197.not, i32 -9, i32 -1
  %and199 = and i32 %cond198, %cond
  br label %if.end200

if.end200:
  %level.sroa.127.2 = phi i64 [ %level.sroa.127.0, %if.end162 ], [ %level.sroa.127.1, %if.end193 ]
  %residency74.0 = phi i32 [ %cond, %if.end162 ], [ %and199, %if.end193 ]
  %capacity = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 0
  %49 = load i64, ptr %capacity, align 8
  %mul = mul nsw i64 %49, %shr1.i
  %add.ptr = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul
  %node = getelementptr inbounds %struct.Record, ptr %records, i64 %18, i32 1
  %50 = load i32, ptr %node, align 8
  %cmp202 = icmp eq i32 %50, -1
  br i1 %cmp202, label %if.then205, label %if.else208

if.then205:
  %held.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 1
  %51 = load i64, ptr %held.i, align 8
  %cmp.i761 = icmp slt i64 %51, %49
  br i1 %cmp.i761, label %if.then.i763, label %if.else.i

if.then.i763:
  %inc.i762 = add nsw i64 %51, 1
  store i64 %inc.i762, ptr %held.i, align 8
  %conv.i.i = trunc i64 %51 to i32
  %newest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %52 = load i64, ptr %newest.i.i, align 8
  %newer.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %52, i32 2
  store i32 %conv.i.i, ptr %newer.i.i, align 4
  %conv2.i.i = trunc i64 %52 to i32
  %older.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %51, i32 1
  store i32 %conv2.i.i, ptr %older.i.i, align 4
  store i64 %51, ptr %newest.i.i, align 8
  br label %fill.exit

if.else.i:
  %oldest.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %53 = load i64, ptr %oldest.i, align 8
  %slot2.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %53, i32 0
  %54 = load i32, ptr %slot2.i, align 4
  %conv.i764 = sext i32 %54 to i64
  %newest.i27.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %55 = load i64, ptr %newest.i27.i, align 8
  %cmp.i.i = icmp eq i64 %55, %53
  br i1 %cmp.i.i, label %if.else.i.make_newest.exit.i_crit_edge, label %if.end15.i.i

if.else.i.make_newest.exit.i_crit_edge:
  %.pre1085 = trunc i64 %53 to i32
  br label %make_newest.exit.i

if.end15.i.i:
  %older1.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %53, i32 1
  %newer3.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %53, i32 2
  %56 = load i32, ptr %newer3.i.i, align 4
  %conv4.i.i = sext i32 %56 to i64
  store i64 %conv4.i.i, ptr %oldest.i, align 8
  %conv.i.i.i = trunc i64 %53 to i32
  %newer.i.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %55, i32 2
  store i32 %conv.i.i.i, ptr %newer.i.i.i, align 4
  %conv2.i.i.i = trunc i64 %55 to i32
  store i32 %conv2.i.i.i, ptr %older1.i.i, align 4
  store i64 %53, ptr %newest.i27.i, align 8
  br label %make_newest.exit.i

make_newest.exit.i:
  %.pre1082.pre-phi = phi i32 [ %.pre1085, %if.else.i.make_newest.exit.i_crit_edge ], [ %conv.i.i.i, %if.end15.i.i ]
  %node.i = getelementptr inbounds %struct.Record, ptr %records, i64 %conv.i764, i32 1
  store i32 -1, ptr %node.i, align 8
  br label %fill.exit

fill.exit:
  %conv9.i.pre-phi = phi i32 [ %conv.i.i, %if.then.i763 ], [ %.pre1082.pre-phi, %make_newest.exit.i ]
  %57 = phi i64 [ %51, %if.then.i763 ], [ %53, %make_newest.exit.i ]
  %conv5.i = trunc i64 %18 to i32
  %slot7.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %57, i32 0
  store i32 %conv5.i, ptr %slot7.i, align 4
  store i32 %conv9.i.pre-phi, ptr %node, align 8
  br label %if.end212

if.else208:
  %conv211 = sext i32 %50 to i64
  %newest.i767 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %58 = load i64, ptr %newest.i767, align 8
  %cmp.i768 = icmp eq i64 %58, %conv211
  br i1 %cmp.i768, label %if.end212, label %if.end.i770

if.end.i770:
  %older1.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv211, i32 1
  %59 = load i32, ptr %older1.i, align 4
  %newer3.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv211, i32 2
  %60 = load i32, ptr %newer3.i, align 4
  %conv4.i = sext i32 %60 to i64
  %oldest.i769 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %61 = load i64, ptr %oldest.i769, align 8
  %cmp5.i = icmp eq i64 %61, %conv211
  br i1 %cmp5.i, label %if.then7.i, label %if.else.i773

if.then7.i:
  store i64 %conv4.i, ptr %oldest.i769, align 8
  br label %if.end15.i

if.else.i773:
  %conv.i771 = sext i32 %59 to i64
  %newer11.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv.i771, i32 2
  store i32 %60, ptr %newer11.i, align 4
  %older14.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv4.i, i32 1
  store i32 %59, ptr %older14.i, align 4
  br label %if.end15.i

if.end15.i:
  %newer.i.i774 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %58, i32 2
  store i32 %50, ptr %newer.i.i774, align 4
  %conv2.i.i775 = trunc i64 %58 to i32
  store i32 %conv2.i.i775, ptr %older1.i, align 4
  store i64 %conv211, ptr %newest.i767, align 8
  br label %if.end212

if.end212:
  %mul214 = mul nsw i64 %shr1.i, %level.sroa.0.0.copyload
  %add215 = add nsw i64 %mul214, %and72
  %shr = ashr i32 %residency74.0, 4
  %conv216 = sext i32 %shr to i64
  %mul219 = mul nsw i64 %add215, %level.sroa.7.0.copyload
  %add.ptr220 = getelementptr inbounds %struct.Way, ptr %all_ways, i64 %mul219
  %and221 = and i32 %residency74.0, 1
  %tobool222.not = icmp eq i32 %and221, 0
  br i1 %tobool222.not, label %if.else235, label %if.then223

if.then223:
  br i1 %tobool224.not, label %if.end229, label %if.then225

if.then225:
  br i1 %cmp14.i, label %for.body.i, label %depth_of.exit

for.body.i:
  %way.016.i = phi i64 [ %inc.i781, %land.end.i ], [ 0, %if.then225 ]
  %depth.015.i = phi i64 [ %add.i780, %land.end.i ], [ 0, %if.then225 ]
  %stamp.i777 = getelementptr inbounds %struct.Way, ptr %add.ptr220, i64 %way.016.i, i32 0
  %62 = load i64, ptr %stamp.i777, align 8
  %tobool.not.i778 = icmp eq i64 %62, 0
  br i1 %tobool.not.i778, label %land.end.i, label %land.rhs.i

land.rhs.i:
  %slot.i = getelementptr inbounds %struct.Way, ptr %add.ptr220, i64 %way.016.i, i32 1
  %63 = load i64, ptr %slot.i, align 8
  %last_touch4.i = getelementptr inbounds %struct.Record, ptr %records, i64 %63, i32 0
  %64 = load i64, ptr %last_touch4.i, align 8
  %cmp5.i779 = icmp sge i64 %64, %21
  br label %land.end.i

land.end.i:
  %65 = phi i1 [ false, %for.body.i ], [ %cmp5.i779, %land.rhs.i ]
  %66 = zext i1 %65 to i64
  %add.i780 = add nuw nsw i64 %depth.015.i, %66
  %inc.i781 = add nuw nsw i64 %way.016.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i781, %level.sroa.7.0.copyload
  br i1 %exitcond.not.i, label %depth_of.exit, label %for.body.i

depth_of.exit:
  %depth.0.lcssa.i = phi i64 [ 0, %if.then225 ], [ %add.i780, %land.end.i ]
  %conv227 = trunc i64 %depth.0.lcssa.i to i32
  %arrayidx228 = getelementptr inbounds i32, ptr %depths, i64 %at.0
  store i32 %conv227, ptr %arrayidx228, align 4
  br label %if.end229

if.end229:
  br i1 %cmp230, label %if.end318.thread, label %if.end318

if.end318.thread:
  %arrayidx233 = getelementptr inbounds %struct.Way, ptr %add.ptr220, i64 %conv216
  %stamp = getelementptr inbounds %struct.Way, ptr %arrayidx233, i64 0, i32 0
  store i64 %inc811022, ptr %stamp, align 8
  br label %if.end327

if.else235:
  %arrayidx236 = getelementptr inbounds i64, ptr %set_states, i64 %add215
  %stamp.i782 = getelementptr inbounds %struct.Way, ptr %add.ptr220, i64 0, i32 0
  %67 = load i64, ptr %stamp.i782, align 8
  %tobool86.i = icmp ne i64 %67, 0
  %68 = select i1 %cmp85.i, i1 %tobool86.i, i1 false
  br i1 %68, label %for.body.i788, label %for.cond.cleanup.i

for.cond.cleanup.i:
  %oldest.0.lcssa.i = phi i64 [ 0, %if.else235 ], [ %cond.i785, %for.body.i788 ]
  %tobool.lcssa.i = phi i1 [ %tobool86.i, %if.else235 ], [ %tobool.i, %for.body.i788 ]
  br i1 %cmp14.i784, label %if.then.i792, label %if.end.i794

for.body.i788:
  %oldest.089.i = phi i64 [ %cond.i785, %for.body.i788 ], [ 0, %if.else235 ]
  %way.088.i = phi i64 [ %inc.i786, %for.body.i788 ], [ 1, %if.else235 ]
  %least.087.i = phi i64 [ %.least.0.i, %for.body.i788 ], [ %67, %if.else235 ]
  %stamp3.i = getelementptr inbounds %struct.Way, ptr %add.ptr220, i64 %way.088.i, i32 0
  %69 = load i64, ptr %stamp3.i, align 8
  %cmp4.i = icmp slt i64 %69, %least.087.i
  %cond.i785 = select i1 %cmp4.i, i64 %way.088.i, i64 %oldest.089.i
  %.least.0.i = select i1 %cmp4.i, i64 %69, i64 %least.087.i
  %inc.i786 = add nuw nsw i64 %way.088.i, 1
  %cmp.i787 = icmp slt i64 %inc.i786, %level.sroa.7.0.copyload
  %tobool.i = icmp ne i64 %.least.0.i, 0
  %70 = select i1 %cmp.i787, i1 %tobool.i, i1 false
  br i1 %70, label %for.body.i788, label %for.cond.cleanup.i

if.then.i792:
  %71 = load i64, ptr %arrayidx236, align 8
  %inc15.i = add nsw i64 %71, 1
  store i64 %inc15.i, ptr %arrayidx236, align 8
  %mul.i790 = mul nsw i64 %71, %level.sroa.0.0.copyload
  %add.i791 = add nsw i64 %mul.i790, %and72
  %72 = mul i64 %add.i791, -7046029254386353131
  %mul17.i = add i64 %72, -7046029254386353131
  br i1 %tobool.lcssa.i, label %cond.true19.i, label %way_to_fill.exit

cond.true19.i:
  %shr.i793 = lshr i64 %mul17.i, 32
  %xor.i = xor i64 %shr.i793, %mul17.i
  %mul20.i = mul i64 %xor.i, -2960836687051489901
  %shr21.i = lshr i64 %mul20.i, 33
  %rem.i = urem i64 %shr21.i, %level.sroa.7.0.copyload
  br label %way_to_fill.exit

if.end.i794:
  %or.cond.i = select i1 %cmp27.i, i1 %tobool.lcssa.i, i1 false
  br i1 %or.cond.i, label %if.end30.i, label %way_to_fill.exit

if.end30.i:
  call void @llvm.lifetime.start.p0(ptr %low.i)
  store i64 0, ptr %low.i, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i)
  store i64 %level.sroa.7.0.copyload, ptr %high.i, align 8
  br i1 %cmp85.i, label %for.body35.lr.ph.i, label %for.cond.cleanup34.i

for.body35.lr.ph.i:
  %73 = load i64, ptr %arrayidx236, align 8
  br label %for.body35.i

for.cond.cleanup34.i:
  %low.0.low.0..lcssa.i = phi i64 [ 0, %if.end30.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body35.i ]
  call void @llvm.lifetime.end.p0(ptr %high.i)
  call void @llvm.lifetime.end.p0(ptr %low.i)
  br label %way_to_fill.exit

for.body35.i:
  %low.0.low.0.97.i = phi i64 [ 0, %for.body35.lr.ph.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body35.i ]
  %high.0.high.0.96.i = phi i64 [ %level.sroa.7.0.copyload, %for.body35.lr.ph.i ], [ %high.i.0.high.i.0.high.0.high.0.high.0..i, %for.body35.i ]
  %add36.i = add i64 %low.0.low.0.97.i, 1
  %add37.i = add i64 %add36.i, %high.0.high.0.96.i
  %div.i = sdiv i64 %add37.i, 2
  %sub38.i = add nsw i64 %div.i, -1
  %74 = shl nuw i64 1, %sub38.i
  %75 = and i64 %74, %73
  %tobool40.not.i = icmp eq i64 %75, 0
  %low.high.i = select i1 %tobool40.not.i, ptr %high.i, ptr %low.i
  store i64 %div.i, ptr %low.high.i, align 8
  %high.i.0.high.i.0.high.0.high.0.high.0..i = load i64, ptr %high.i, align 8
  %low.i.0.low.i.0.low.0.low.0.low.0..i = load i64, ptr %low.i, align 8
  %sub.i795 = sub nsw i64 %high.i.0.high.i.0.high.0.high.0.high.0..i, %low.i.0.low.i.0.low.0.low.0.low.0..i
  %cmp33.i = icmp sgt i64 %sub.i795, 1
  br i1 %cmp33.i, label %for.body35.i, label %for.cond.cleanup34.i

way_to_fill.exit:
  %retval.0.i = phi i64 [ %low.0.low.0..lcssa.i, %for.cond.cleanup34.i ], [ %rem.i, %cond.true19.i ], [ %oldest.0.lcssa.i, %if.then.i792 ], [ %oldest.0.lcssa.i, %if.end.i794 ]
  %inc241 = add nsw i64 %level.sroa.86.0, 1
  %arrayidx242 = getelementptr inbounds %struct.Way, ptr %add.ptr220, i64 %retval.0.i
  %slot243 = getelementptr inbounds %struct.Way, ptr %arrayidx242, i64 0, i32 1
  %76 = load i64, ptr %slot243, align 8
  %and244 = and i32 %residency74.0, 4
  %tobool245.not = icmp eq i32 %and244, 0
  %cond253 = select i1 %cmp202, i8 1, i8 2
  %spec.select = select i1 %cmp75, i8 0, i8 %cond253
  %cond257 = select i1 %tobool245.not, i8 %spec.select, i8 3
  %stamp260 = getelementptr inbounds %struct.Way, ptr %arrayidx242, i64 0, i32 0
  %77 = load i64, ptr %stamp260, align 8
  %tobool261.not = icmp eq i64 %77, 0
  br i1 %tobool261.not, label %cond.end277, label %cond.true274

cond.true274:
  %residency264 = getelementptr inbounds %struct.Record, ptr %records, i64 %76, i32 2
  %78 = load i32, ptr %residency264, align 4
  %and265 = and i32 %78, 2
  %tobool266 = icmp ne i32 %and265, 0
  %and265.lobit = lshr exact i32 %and265, 1
  %79 = trunc i32 %and265.lobit to i8
  %shr.i797 = ashr i64 %76, 5
  %arrayidx.i798 = getelementptr inbounds i64, ptr %groups, i64 %shr.i797
  %80 = load i64, ptr %arrayidx.i798, align 8
  %and.i799 = shl i64 %80, 5
  %shl.i800 = and i64 %and.i799, 36028797018963936
  %and1.i = and i64 %76, 31
  %or.i801 = or i64 %shl.i800, %and1.i
  br label %cond.end277

cond.end277:
  %conv2691027 = phi i8 [ %79, %cond.true274 ], [ 0, %way_to_fill.exit ]
  %81 = phi i1 [ %tobool266, %cond.true274 ], [ false, %way_to_fill.exit ]
  %cond278 = phi i64 [ %or.i801, %cond.true274 ], [ -1, %way_to_fill.exit ]
  %82 = getelementptr inbounds i64, ptr %missed, i64 %level.sroa.86.0
  store i64 %at.0, ptr %82, align 8
  %arrayidx279 = getelementptr inbounds i64, ptr %victims, i64 %level.sroa.86.0
  store i64 %cond278, ptr %arrayidx279, align 8
  %address281 = getelementptr inbounds %struct.Way, ptr %arrayidx242, i64 0, i32 2
  %83 = load i64, ptr %address281, align 8
  %arrayidx282 = getelementptr inbounds i64, ptr %victim_addresses, i64 %level.sroa.86.0
  store i64 %83, ptr %arrayidx282, align 8
  %sub = sub nsw i64 %inc811022, %21
  %.compoundliteral284.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.86.0, i32 0
  store i64 %sub, ptr %.compoundliteral284.sroa.0.0..sroa_idx, align 8
  %.compoundliteral284.sroa.2.0..sroa_idx339 = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.86.0, i32 1
  store i32 -2, ptr %.compoundliteral284.sroa.2.0..sroa_idx339, align 8
  %.compoundliteral284.sroa.3.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.86.0, i32 2
  store i8 %cond257, ptr %.compoundliteral284.sroa.3.0..sroa_idx, align 4
  %.compoundliteral284.sroa.4.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.86.0, i32 3
  store i8 %conv2691027, ptr %.compoundliteral284.sroa.4.0..sroa_idx, align 1
  br i1 %81, label %if.then287, label %if.end288

if.then287:
  %shr.i.i.i805 = ashr i64 %76, 5
  %arrayidx.i.i.i806 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i805
  %84 = load i64, ptr %arrayidx.i.i.i806, align 8
  %shr1.i.i.i807 = ashr i64 %84, 50
  %mul.i.i809 = mul nsw i64 %shr1.i.i.i807, %level.sroa.16.0.copyload
  %and.i.i.i810 = shl i64 %84, 5
  %shl.i.i.i811 = and i64 %and.i.i.i810, 36028797018963936
  %and1.i.i.i812 = and i64 %76, 31
  %or.i.i.i813 = or i64 %shl.i.i.i811, %and1.i.i.i812
  %tmp.sroa.0.0..sroa_idx.i815 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.12, i32 0
  store i64 %or.i.i.i813, ptr %tmp.sroa.0.0..sroa_idx.i815, align 8
  %tmp.sroa.4.0..sroa_idx11.i816 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.12, i32 1
  store i64 %mul.i.i809, ptr %tmp.sroa.4.0..sroa_idx11.i816, align 8
  %tmp.sroa.5.0..sroa_idx13.i817 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.12, i32 2
  store i64 %at.0, ptr %tmp.sroa.5.0..sroa_idx13.i817, align 8
  %tmp.sroa.6.0..sroa_idx15.i818 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.12, i32 3
  store i64 %inc241, ptr %tmp.sroa.6.0..sroa_idx15.i818, align 8
  %tmp.sroa.7.0..sroa_idx17.i819 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.100.12, i32 4
  store i64 %level.sroa.100.12, ptr %tmp.sroa.7.0..sroa_idx17.i819, align 8
  %inc.i820 = add nsw i64 %level.sroa.100.12, 1
  %residency.i822 = getelementptr inbounds %struct.Record, ptr %records, i64 %76, i32 2
  %85 = load i32, ptr %residency.i822, align 4
  %and.i823 = and i32 %85, -3
  store i32 %and.i823, ptr %residency.i822, align 4
  br label %if.end288

if.end288:
  %level.sroa.100.13 = phi i64 [ %inc.i820, %if.then287 ], [ %level.sroa.100.12, %cond.end277 ]
  br i1 %tobool261.not, label %if.end296, label %if.then292

if.then292:
  %residency294 = getelementptr inbounds %struct.Record, ptr %records, i64 %76, i32 2
  %86 = load i32, ptr %residency294, align 4
  %and295 = and i32 %86, 8
  store i32 %and295, ptr %residency294, align 4
  br label %if.end296

if.end296:
  br i1 %tobool224.not, label %if.end301, label %if.then299

if.then299:
  %arrayidx300 = getelementptr inbounds i32, ptr %depths, i64 %at.0
  store i32 0, ptr %arrayidx300, align 4
  br label %if.end301

if.end301:
  br i1 %tobool307.not, label %cond.end311, label %cond.true308

cond.true308:
  %arrayidx309 = getelementptr inbounds i64, ptr %addresses, i64 %at.0
  %87 = load i64, ptr %arrayidx309, align 8
  br label %cond.end311

cond.end311:
  %cond312 = phi i64 [ %87, %cond.true308 ], [ 0, %if.end301 ]
  store i64 %inc811022, ptr %stamp260, align 8
  store i64 %18, ptr %slot243, align 8
  store i64 %cond312, ptr %address281, align 8
  %and313 = and i32 %residency74.0, 8
  %call237.tr = trunc i64 %retval.0.i to i32
  %88 = shl i32 %call237.tr, 4
  %89 = or i32 %88, %and313
  %conv317 = or i32 %89, 1
  br label %if.end318

if.end318:
  %level.sroa.100.14 = phi i64 [ %level.sroa.100.13, %cond.end311 ], [ %level.sroa.100.12, %if.end229 ]
  %level.sroa.86.1 = phi i64 [ %inc241, %cond.end311 ], [ %level.sroa.86.0, %if.end229 ]
  %way.0 = phi i64 [ %retval.0.i, %cond.end311 ], [ %conv216, %if.end229 ]
  %residency74.1 = phi i32 [ %conv317, %cond.end311 ], [ %residency74.0, %if.end229 ]
  br i1 %cmp27.i, label %if.then322, label %if.end327

if.then322:
  %arrayidx323 = getelementptr inbounds i64, ptr %set_states, i64 %add215
  %90 = load i64, ptr %arrayidx323, align 8
  call void @llvm.lifetime.start.p0(ptr %low.i824)
  store i64 0, ptr %low.i824, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i825)
  store i64 %level.sroa.7.0.copyload, ptr %high.i825, align 8
  br i1 %cmp85.i, label %for.body.i839, label %turned_away.exit

for.body.i839:
  %low.0.low.0.32.i = phi i64 [ %low.i824.0.low.i824.0.low.0.low.0.low.0..i836, %for.body.i839 ], [ 0, %if.then322 ]
  %high.0.high.0.31.i = phi i64 [ %high.i825.0.high.i825.0.high.0.high.0.high.0..i835, %for.body.i839 ], [ %level.sroa.7.0.copyload, %if.then322 ]
  %forks.addr.030.i = phi i64 [ %cond.i834, %for.body.i839 ], [ %90, %if.then322 ]
  %add.i829 = add i64 %low.0.low.0.32.i, 1
  %add1.i = add i64 %add.i829, %high.0.high.0.31.i
  %div.i830 = sdiv i64 %add1.i, 2
  %sub2.i = add nsw i64 %div.i830, -1
  %shl.i831 = shl nuw i64 1, %sub2.i
  %cmp3.i = icmp sgt i64 %div.i830, %way.0
  %neg.i = xor i64 %shl.i831, -1
  %and.i832 = and i64 %forks.addr.030.i, %neg.i
  %or.i833 = or i64 %shl.i831, %forks.addr.030.i
  %high.low.i = select i1 %cmp3.i, ptr %high.i825, ptr %low.i824
  %cond.i834 = select i1 %cmp3.i, i64 %or.i833, i64 %and.i832
  store i64 %div.i830, ptr %high.low.i, align 8
  %high.i825.0.high.i825.0.high.0.high.0.high.0..i835 = load i64, ptr %high.i825, align 8
  %low.i824.0.low.i824.0.low.0.low.0.low.0..i836 = load i64, ptr %low.i824, align 8
  %sub.i837 = sub nsw i64 %high.i825.0.high.i825.0.high.0.high.0.high.0..i835, %low.i824.0.low.i824.0.low.0.low.0.low.0..i836
  %cmp.i838 = icmp sgt i64 %sub.i837, 1
  br i1 %cmp.i838, label %for.body.i839, label %turned_away.exit

turned_away.exit:
  %forks.addr.0.lcssa.i = phi i64 [ %90, %if.then322 ], [ %cond.i834, %for.body.i839 ]
  call void @llvm.lifetime.end.p0(ptr %high.i825)
  call void @llvm.lifetime.end.p0(ptr %low.i824)
  store i64 %forks.addr.0.lcssa.i, ptr %arrayidx323, align 8
  br label %if.end327

if.end327:
  %residency74.11037 = phi i32 [ %residency74.0, %if.end318.thread ], [ %residency74.1, %turned_away.exit ], [ %residency74.1, %if.end318 ]
  %level.sroa.86.11036 = phi i64 [ %level.sroa.86.0, %if.end318.thread ], [ %level.sroa.86.1, %turned_away.exit ], [ %level.sroa.86.1, %if.end318 ]
  %level.sroa.100.141035 = phi i64 [ %level.sroa.100.12, %if.end318.thread ], [ %level.sroa.100.14, %turned_away.exit ], [ %level.sroa.100.14, %if.end318 ]
  %or329 = or i32 %residency74.11037, %40
  %residency330 = getelementptr inbounds %struct.Record, ptr %records, i64 %18, i32 2
  store i32 %or329, ptr %residency330, align 4
  store i64 %inc811022, ptr %last_touch, align 8
  %inc333 = add nuw nsw i64 %at.0, 1
  br label %for.cond
}

define dso_local i64 @tally_sharing(i64 noundef %count, ptr noundef readonly captures(none) %takings, ptr noundef readonly captures(none) %by_owners, ptr noundef readonly captures(none) %sites, ptr noundef readonly captures(none) %threads, ptr noundef readonly captures(none) %owners, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %weights, i64 noundef %weight_step, i64 noundef %bits, ptr noalias noundef captures(none) %table, ptr noalias noundef captures(none) %taken) local_unnamed_addr {
entry:
  %notmask = shl nsw i64 -1, %bits
  %sub = xor i64 %notmask, -1
  %cmp155 = icmp sgt i64 %count, 0
  br i1 %cmp155, label %for.body.lr.ph, label %cleanup70

for.body.lr.ph:
  %sub21 = sub nsw i64 64, %bits
  br label %for.body

for.body:
  %at.0156 = phi i64 [ 0, %for.body.lr.ph ], [ %inc69, %for.inc ]
  %miss = getelementptr inbounds %struct.Taking, ptr %takings, i64 %at.0156, i32 0
  %0 = load i64, ptr %miss, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %addresses, i64 %0
  %1 = load i64, ptr %arrayidx1, align 8
  %arrayidx3 = getelementptr inbounds i64, ptr %sites, i64 %0
  %2 = load i64, ptr %arrayidx3, align 8
  %shl4 = shl i64 %2, 16
  %arrayidx6 = getelementptr inbounds i64, ptr %threads, i64 %0
  %3 = load i64, ptr %arrayidx6, align 8
  %or = or i64 %shl4, %3
  %site = getelementptr inbounds %struct.Taking, ptr %takings, i64 %at.0156, i32 3
  %4 = load i64, ptr %site, align 8
  %thread = getelementptr inbounds %struct.Taking, ptr %takings, i64 %at.0156, i32 4
  %5 = load i64, ptr %thread, align 8
  %6 = shl i64 %4, 17
  %7 = shl i64 %5, 1
  %shl9 = or i64 %7, %6
  %is_true = getelementptr inbounds %struct.Taking, ptr %takings, i64 %at.0156, i32 1
  %8 = load i64, ptr %is_true, align 8
  %or10 = or i64 %shl9, %8
  %arrayidx12 = getelementptr inbounds i64, ptr %owners, i64 %0
  %9 = load i64, ptr %arrayidx12, align 8
  %add = shl i64 %9, 32
  %shl13 = add i64 %add, 4294967296
  %arrayidx14 = getelementptr inbounds i64, ptr %by_owners, i64 %at.0156
  %10 = load i64, ptr %arrayidx14, align 8
  %add15 = add nsw i64 %10, 1
  %or16 = or i64 %shl13, %add15
  %mul = mul i64 %or, -2960836687051489901
  %add17 = add i64 %or16, %mul
  %mul18 = mul i64 %add17, -2960836687051489901
  %add19 = add i64 %mul18, %or10
  %mul20 = mul i64 %add19, -7046029254386353131
  %shr = lshr i64 %mul20, %sub21
  %misses147 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr, i32 1
  %11 = load i64, ptr %misses147, align 8
  %tobool.not148 = icmp eq i64 %11, 0
  br i1 %tobool.not148, label %if.then, label %land.rhs

land.rhs:
  %12 = phi i64 [ %16, %while.body ], [ %11, %for.body ]
  %misses152 = phi ptr [ %misses, %while.body ], [ %misses147, %for.body ]
  %place.0150 = phi i64 [ %inc, %while.body ], [ %shr, %for.body ]
  %shr.pn149 = phi i64 [ %and, %while.body ], [ %shr, %for.body ]
  %arrayidx24 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn149, i32 0, i64 0
  %13 = load i64, ptr %arrayidx24, align 8
  %cmp25.not = icmp eq i64 %13, %or
  br i1 %cmp25.not, label %lor.lhs.false, label %while.body

lor.lhs.false:
  %arrayidx27 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn149, i32 0, i64 1
  %14 = load i64, ptr %arrayidx27, align 8
  %cmp28.not = icmp eq i64 %14, %or10
  br i1 %cmp28.not, label %lor.rhs, label %while.body

lor.rhs:
  %arrayidx30 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn149, i32 0, i64 2
  %15 = load i64, ptr %arrayidx30, align 8
  %cmp31.not = icmp eq i64 %15, %or16
  br i1 %cmp31.not, label %for.inc, label %while.body

while.body:
  %inc = add i64 %place.0150, 1
  %and = and i64 %inc, %sub
  %misses = getelementptr inbounds %struct.Sharing, ptr %table, i64 %and, i32 1
  %16 = load i64, ptr %misses, align 8
  %tobool.not = icmp eq i64 %16, 0
  br i1 %tobool.not, label %if.then, label %land.rhs

if.then:
  %shr.pn.lcssa = phi i64 [ %shr, %for.body ], [ %and, %while.body ]
  %misses.lcssa = phi ptr [ %misses147, %for.body ], [ %misses, %while.body ]
  %17 = load i64, ptr %taken, align 8
  %mul35 = shl nsw i64 %17, 1
  %cmp36 = icmp ugt i64 %mul35, %sub
  br i1 %cmp36, label %cleanup70, label %if.end

if.end:
  %address42 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %at.0156, i32 2
  %18 = load i64, ptr %address42, align 8
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 0, i64 0
  store i64 %or, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx76 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 0, i64 1
  store i64 %or10, ptr %.compoundliteral.sroa.2.0..sroa_idx76, align 8
  %.compoundliteral.sroa.3.0..sroa_idx77 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 0, i64 2
  store i64 %or16, ptr %.compoundliteral.sroa.3.0..sroa_idx77, align 8
  store i64 0, ptr %misses.lcssa, align 8
  %.compoundliteral.sroa.5.0..sroa_idx79 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 2
  store i64 %1, ptr %.compoundliteral.sroa.5.0..sroa_idx79, align 8
  %.compoundliteral.sroa.6.0..sroa_idx80 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 3
  store i64 %18, ptr %.compoundliteral.sroa.6.0..sroa_idx80, align 8
  %.compoundliteral.sroa.7.0..sroa_idx81 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 4
  store i64 %1, ptr %.compoundliteral.sroa.7.0..sroa_idx81, align 8
  %.compoundliteral.sroa.8.0..sroa_idx82 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn.lcssa, i32 5
  store i64 %1, ptr %.compoundliteral.sroa.8.0..sroa_idx82, align 8
  %inc43 = add nsw i64 %17, 1
  store i64 %inc43, ptr %taken, align 8
  br label %for.inc

for.inc:
  %19 = phi i64 [ 0, %if.end ], [ %12, %lor.rhs ]
  %shr.pn145 = phi i64 [ %shr.pn.lcssa, %if.end ], [ %shr.pn149, %lor.rhs ]
  %misses142 = phi ptr [ %misses.lcssa, %if.end ], [ %misses152, %lor.rhs ]
  %mul46 = mul nsw i64 %0, %weight_step
  %arrayidx47 = getelementptr inbounds i64, ptr %weights, i64 %mul46
  %20 = load i64, ptr %arrayidx47, align 8
  %add49 = add nsw i64 %19, %20
  store i64 %add49, ptr %misses142, align 8
  %low50 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn145, i32 4
  %21 = load i64, ptr %low50, align 8
  %cmp51 = icmp slt i64 %1, %21
  %. = select i1 %cmp51, i64 %1, i64 %21
  store i64 %., ptr %low50, align 8
  %high54 = getelementptr inbounds %struct.Sharing, ptr %table, i64 %shr.pn145, i32 5
  %22 = load i64, ptr %high54, align 8
  %cmp55 = icmp sgt i64 %1, %22
  %cond60 = select i1 %cmp55, i64 %1, i64 %22
  store i64 %cond60, ptr %high54, align 8
  %inc69 = add nuw nsw i64 %at.0156, 1
  %exitcond.not = icmp eq i64 %inc69, %count
  br i1 %exitcond.not, label %cleanup70, label %for.body

cleanup70:
  %spec.select = phi i64 [ %count, %entry ], [ %at.0156, %if.then ], [ %count, %for.inc ]
  ret i64 %spec.select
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
