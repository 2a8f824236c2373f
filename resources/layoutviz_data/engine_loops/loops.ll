; Made by `make c-parts`, from C sources with the SHA-256 89981e23a1f86153c9bdcc3be1af37171da1e8938201642ee3cbbaa37ac52dba

%struct.Outcome = type { i64, i32, i8, i8 }

%struct.Cause = type { i64, i64, [4 x i64] }

%struct.Settings = type { i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64 }

%struct.Twin = type { i64, i64, i64, i64, i64 }

%struct.Record = type { i64, i32, i32 }

%struct.Node = type { i32, i32, i32 }

%struct.Notice = type { i64, i64, i64, i64, i64 }

%struct.Totals = type { i64, i64, i64, i64, i64 }

%struct.Written = type { i128, i64, i32, i32 }

%struct.Taking = type { i64, i64, i64, i64, i64 }

%struct.Way = type { i64, i64 }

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

define dso_local void @touch_copies(ptr noalias noundef captures(none) %settings, ptr noalias noundef %records, ptr noundef %groups, ptr noundef %next_group, ptr noundef %ring_of, ptr noalias noundef %dirty_lines, ptr noalias noundef captures(none) %written, ptr noalias noundef captures(none) %all_ways, ptr noalias noundef %all_stamps, ptr noalias noundef captures(none) %set_states, ptr noalias noundef captures(none) %twins, ptr noalias noundef captures(none) %all_nodes, i64 noundef %count, ptr noundef readonly captures(none) %slots, ptr noundef readonly captures(none) %sets, i64 noundef %set_mask, ptr noundef readonly captures(none) %is_store, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %ends, ptr noundef readonly captures(none) %sites, ptr noundef readonly captures(none) %threads, ptr noundef readonly captures(none) %write_slots, ptr noundef readonly captures(none) %write_times, ptr noundef readonly captures(none) %claim_slots, ptr noundef readonly captures(none) %claim_sets, ptr noundef readonly captures(none) %claim_times, ptr noundef readonly captures(none) %writes_before_claim, ptr noalias noundef writeonly captures(none) %missed, ptr noalias noundef writeonly captures(none) %victims, ptr noalias noundef writeonly captures(none) %victim_addresses, ptr noalias noundef writeonly captures(none) %outcomes, ptr noalias noundef writeonly captures(none) %depths, ptr noalias noundef %write_backs, ptr noalias noundef %claims, ptr noalias noundef %losses, ptr noalias noundef writeonly captures(none) %takings, ptr noalias noundef writeonly captures(none) %totals, ptr noundef readonly captures(none) %plugin) local_unnamed_addr {
entry:
  %low.i1041 = alloca i64, align 8
  %high.i1042 = alloca i64, align 8
  %low.i = alloca i64, align 8
  %high.i = alloca i64, align 8
  %level.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 0
  %level.sroa.0.0.copyload = load i64, ptr %level.sroa.0.0..sroa_idx, align 8
  %level.sroa.8.0..sroa_idx1093 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 1
  %level.sroa.8.0.copyload = load i64, ptr %level.sroa.8.0..sroa_idx1093, align 8
  %level.sroa.22.0..sroa_idx1108 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 2
  %level.sroa.22.0.copyload = load i64, ptr %level.sroa.22.0..sroa_idx1108, align 8
  %level.sroa.24.0..sroa_idx1111 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 3
  %level.sroa.24.0.copyload = load i64, ptr %level.sroa.24.0..sroa_idx1111, align 8
  %level.sroa.33.0..sroa_idx1121 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 4
  %level.sroa.33.0.copyload = load i64, ptr %level.sroa.33.0..sroa_idx1121, align 8
  %level.sroa.39.0..sroa_idx1128 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 5
  %level.sroa.39.0.copyload = load i64, ptr %level.sroa.39.0..sroa_idx1128, align 8
  %level.sroa.42.0..sroa_idx1132 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 6
  %level.sroa.42.0.copyload = load i64, ptr %level.sroa.42.0..sroa_idx1132, align 8
  %level.sroa.44.0..sroa_idx1135 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 7
  %level.sroa.44.0.copyload = load i64, ptr %level.sroa.44.0..sroa_idx1135, align 8
  %level.sroa.45.0..sroa_idx1137 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 8
  %level.sroa.45.0.copyload = load i64, ptr %level.sroa.45.0..sroa_idx1137, align 8
  %level.sroa.48.0..sroa_idx1141 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 9
  %level.sroa.48.0.copyload = load i64, ptr %level.sroa.48.0..sroa_idx1141, align 8
  %level.sroa.49.0..sroa_idx1143 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 10
  %level.sroa.49.0.copyload = load i64, ptr %level.sroa.49.0..sroa_idx1143, align 8
  %level.sroa.51.0..sroa_idx1146 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 11
  %level.sroa.51.0.copyload = load i64, ptr %level.sroa.51.0..sroa_idx1146, align 8
  %level.sroa.54.0..sroa_idx1150 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 12
  %level.sroa.54.0.copyload = load i64, ptr %level.sroa.54.0..sroa_idx1150, align 8
  %level.sroa.56.0..sroa_idx1153 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 13
  %level.sroa.56.0.copyload = load i64, ptr %level.sroa.56.0..sroa_idx1153, align 8
  %tobool.not = icmp eq i64 %level.sroa.51.0.copyload, 0
  %cmp13 = icmp ne i64 %level.sroa.39.0.copyload, 2
  br label %while.cond

while.cond:
  %write_count.0 = phi i64 [ 0, %entry ], [ %inc, %while.cond ]
  %arrayidx = getelementptr inbounds i64, ptr %write_times, i64 %write_count.0
  %0 = load i64, ptr %arrayidx, align 8
  %cmp14.not = icmp eq i64 %0, -1
  %inc = add nuw nsw i64 %write_count.0, 1
  br i1 %cmp14.not, label %for.cond.preheader, label %while.cond

for.cond.preheader:
  %cmp = icmp eq i64 %level.sroa.33.0.copyload, 0
  %or.cond676 = select i1 %cmp, i1 %tobool.not, i1 false
  %spec.select1320 = select i1 %or.cond676, i1 %cmp13, i1 false
  %tobool28.not = icmp eq i64 %level.sroa.45.0.copyload, 0
  %capacity1.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 0, i32 0
  %tobool34.not.i = icmp eq i64 %level.sroa.49.0.copyload, 0
  %add37 = add nsw i64 %write_count.0, %count
  %tobool1.not.i = icmp eq i64 %level.sroa.54.0.copyload, 0
  %tobool49.not = icmp eq i64 %level.sroa.39.0.copyload, 0
  %tobool230 = icmp ne i64 %level.sroa.49.0.copyload, 0
  %cmp13.i = icmp sgt i64 %level.sroa.8.0.copyload, 0
  %cmp273 = icmp eq i64 %level.sroa.33.0.copyload, 4
  %tobool279 = icmp ne i64 %level.sroa.44.0.copyload, 0
  %cmp2.i = icmp eq i64 %level.sroa.33.0.copyload, 3
  %cmp15.i = icmp eq i64 %level.sroa.33.0.copyload, 2
  %cmp2177.i = icmp sgt i64 %level.sroa.8.0.copyload, 1
  %tobool369.not = icmp eq i64 %level.sroa.48.0.copyload, 0
  %low.i.0.sroa_cast1357 = bitcast ptr %low.i to ptr
  %high.i.0.sroa_cast1355 = bitcast ptr %high.i to ptr
  %low.i1041.0.sroa_cast1361 = bitcast ptr %low.i1041 to ptr
  %high.i1042.0.sroa_cast1359 = bitcast ptr %high.i1042 to ptr
  br label %for.cond

for.cond:
  %level.sroa.175.0 = phi i64 [ %level.sroa.175.2, %if.end395 ], [ 0, %for.cond.preheader ]
  %level.sroa.171.0 = phi i64 [ %level.sroa.171.9, %if.end395 ], [ 0, %for.cond.preheader ]
  %level.sroa.167.0 = phi i64 [ %level.sroa.167.4, %if.end395 ], [ 0, %for.cond.preheader ]
  %level.sroa.148.0 = phi i64 [ %level.sroa.148.141317, %if.end395 ], [ 0, %for.cond.preheader ]
  %level.sroa.134.0 = phi i64 [ %level.sroa.134.11318, %if.end395 ], [ 0, %for.cond.preheader ]
  %at.0 = phi i64 [ %inc397, %if.end395 ], [ 0, %for.cond.preheader ]
  %now.0 = phi i64 [ %inc1051299, %if.end395 ], [ %level.sroa.56.0.copyload, %for.cond.preheader ]
  %claimed.0 = phi i64 [ %claimed.1.lcssa, %if.end395 ], [ 0, %for.cond.preheader ]
  %writes.0 = phi i64 [ %writes.1.lcssa, %if.end395 ], [ 0, %for.cond.preheader ]
  br i1 %spec.select1320, label %if.then, label %if.end

if.then:
  %arrayidx16 = getelementptr inbounds i64, ptr %write_times, i64 %writes.0
  %1 = load i64, ptr %arrayidx16, align 8
  %cmp17 = icmp ult i64 %1, %count
  %.count = select i1 %cmp17, i64 %1, i64 %count
  %arrayidx19 = getelementptr inbounds i64, ptr %claim_times, i64 %claimed.0
  %2 = load i64, ptr %arrayidx19, align 8
  %cmp20 = icmp ult i64 %2, %.count
  %cond25 = select i1 %cmp20, i64 %2, i64 %.count
  %3 = load i64, ptr %capacity1.i, align 8
  %cmp91.i = icmp slt i64 %at.0, %cond25
  br i1 %cmp91.i, label %for.body.i, label %plain_hits.exit

for.body.i:
  %at.addr.093.i = phi i64 [ %inc51.i, %for.inc.i ], [ %at.0, %if.then ]
  %now.addr.092.i = phi i64 [ %inc.i, %for.inc.i ], [ %now.0, %if.then ]
  %arrayidx2.i = getelementptr inbounds i64, ptr %slots, i64 %at.addr.093.i
  %4 = load i64, ptr %arrayidx2.i, align 8
  %shr.i = ashr i64 %4, 5
  %residency4.i = getelementptr inbounds %struct.Record, ptr %records, i64 %4, i32 2
  %5 = load i32, ptr %residency4.i, align 4
  %and.i = lshr i32 %5, 1
  %arrayidx6.i = getelementptr inbounds i64, ptr %next_group, i64 %shr.i
  %6 = load i64, ptr %arrayidx6.i, align 8
  %cmp7.i = icmp eq i64 %6, %shr.i
  %conv8.i = zext i1 %cmp7.i to i32
  %and9.i = and i32 %and.i, %conv8.i
  %node.i = getelementptr inbounds %struct.Record, ptr %records, i64 %4, i32 1
  %7 = load i32, ptr %node.i, align 8
  %cmp10.i = icmp eq i32 %7, -1
  %8 = zext i1 %cmp10.i to i64
  %and13.i = and i64 %level.sroa.49.0.copyload, %8
  %conv14.i = trunc i64 %and13.i to i32
  br i1 %tobool28.not, label %land.end.i, label %land.rhs.i

land.rhs.i:
  %arrayidx16.i = getelementptr inbounds i8, ptr %is_store, i64 %at.addr.093.i
  %9 = load i8, ptr %arrayidx16.i, align 1
  %tobool18.i = icmp ne i8 %9, 0
  br label %land.end.i

land.end.i:
  %10 = phi i1 [ false, %for.body.i ], [ %tobool18.i, %land.rhs.i ]
  %land.ext.i = zext i1 %10 to i32
  %and19.i = and i32 %5, 9
  %cmp20.i = icmp ne i32 %and19.i, 1
  %conv21.i = zext i1 %cmp20.i to i32
  %or.i = or i32 %conv14.i, %conv21.i
  %cmp22.i = icmp ult i32 %and9.i, %land.ext.i
  %conv23.i = zext i1 %cmp22.i to i32
  %or24.i = or i32 %or.i, %conv23.i
  %tobool25.not.i = icmp eq i32 %or24.i, 0
  br i1 %tobool25.not.i, label %if.end.i, label %plain_hits.exit

if.end.i:
  %arrayidx.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i
  %11 = load i64, ptr %arrayidx.i.i, align 8
  %shr1.i.i = ashr i64 %11, 50
  %mul.i = mul nsw i64 %shr1.i.i, %level.sroa.0.0.copyload
  %arrayidx28.i = getelementptr inbounds i64, ptr %sets, i64 %at.addr.093.i
  %12 = load i64, ptr %arrayidx28.i, align 8
  %and29.i = and i64 %12, %set_mask
  %add.i = add nsw i64 %and29.i, %mul.i
  %mul31.i = mul nsw i64 %add.i, %level.sroa.8.0.copyload
  br i1 %tobool34.not.i, label %for.inc.i, label %if.then35.i

if.then35.i:
  %mul37.i = mul nsw i64 %shr1.i.i, %3
  %add.ptr.i = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul37.i
  %conv39.i = sext i32 %7 to i64
  %newest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i.i, i32 3
  %13 = load i64, ptr %newest.i.i, align 8
  %cmp.i.i = icmp eq i64 %13, %conv39.i
  br i1 %cmp.i.i, label %for.inc.i, label %if.end.i.i

if.end.i.i:
  %older1.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv39.i, i32 1
  %14 = load i32, ptr %older1.i.i, align 4
  %newer3.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv39.i, i32 2
  %15 = load i32, ptr %newer3.i.i, align 4
  %conv4.i.i = sext i32 %15 to i64
  %oldest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i.i, i32 2
  %16 = load i64, ptr %oldest.i.i, align 8
  %cmp5.i.i = icmp eq i64 %16, %conv39.i
  br i1 %cmp5.i.i, label %if.then7.i.i, label %if.else.i.i

if.then7.i.i:
  store i64 %conv4.i.i, ptr %oldest.i.i, align 8
  br label %if.end15.i.i

if.else.i.i:
  %conv.i.i = sext i32 %14 to i64
  %newer11.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv.i.i, i32 2
  store i32 %15, ptr %newer11.i.i, align 4
  %older14.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv4.i.i, i32 1
  store i32 %14, ptr %older14.i.i, align 4
  br label %if.end15.i.i

if.end15.i.i:
  %newer.i.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %13, i32 2
  store i32 %7, ptr %newer.i.i.i, align 4
  %conv2.i.i.i = trunc i64 %13 to i32
  store i32 %conv2.i.i.i, ptr %older1.i.i, align 4
  store i64 %conv39.i, ptr %newest.i.i, align 8
  br label %for.inc.i

for.inc.i:
  %inc.i = add nsw i64 %now.addr.092.i, 1
  %last_touch.i = getelementptr inbounds %struct.Record, ptr %records, i64 %4, i32 0
  store i64 %inc.i, ptr %last_touch.i, align 8
  %shr41.i = ashr i32 %5, 4
  %conv42.i = sext i32 %shr41.i to i64
  %add43.i = add nsw i64 %mul31.i, %conv42.i
  %arrayidx44.i = getelementptr inbounds i64, ptr %all_stamps, i64 %add43.i
  store i64 %inc.i, ptr %arrayidx44.i, align 8
  %inc51.i = add i64 %at.addr.093.i, 1
  %exitcond.not.i = icmp eq i64 %inc51.i, %cond25
  br i1 %exitcond.not.i, label %plain_hits.exit, label %for.body.i

plain_hits.exit:
  %at.addr.0.lcssa.i = phi i64 [ %at.0, %if.then ], [ %cond25, %for.inc.i ], [ %at.addr.093.i, %land.end.i ]
  %sub = sub i64 %now.0, %at.0
  %add26 = add i64 %sub, %at.addr.0.lcssa.i
  br label %if.end

if.end:
  %at.1 = phi i64 [ %at.addr.0.lcssa.i, %plain_hits.exit ], [ %at.0, %for.cond ]
  %now.1 = phi i64 [ %add26, %plain_hits.exit ], [ %now.0, %for.cond ]
  br i1 %tobool28.not, label %while.body29.outer, label %while.end74

while.body29.outer:
  %writes.11331.ph = phi i64 [ %inc70, %if.end69 ], [ %writes.0, %if.end ]
  %claimed.11330.ph = phi i64 [ %claimed.11330, %if.end69 ], [ %claimed.0, %if.end ]
  %level.sroa.148.11329.ph = phi i64 [ %level.sroa.148.5, %if.end69 ], [ %level.sroa.148.0, %if.end ]
  %level.sroa.167.11328.ph = phi i64 [ %level.sroa.167.11328, %if.end69 ], [ %level.sroa.167.0, %if.end ]
  %level.sroa.171.11327.ph = phi i64 [ %level.sroa.171.11327, %if.end69 ], [ %level.sroa.171.0, %if.end ]
  br label %while.body29

while.body29:
  %claimed.11330 = phi i64 [ %inc56, %if.end55 ], [ %claimed.11330.ph, %while.body29.outer ]
  %level.sroa.148.11329 = phi i64 [ %level.sroa.148.2.lcssa, %if.end55 ], [ %level.sroa.148.11329.ph, %while.body29.outer ]
  %level.sroa.167.11328 = phi i64 [ %level.sroa.167.2, %if.end55 ], [ %level.sroa.167.11328.ph, %while.body29.outer ]
  %level.sroa.171.11327 = phi i64 [ %level.sroa.171.2.lcssa, %if.end55 ], [ %level.sroa.171.11327.ph, %while.body29.outer ]
  %arrayidx30 = getelementptr inbounds i64, ptr %claim_times, i64 %claimed.11330
  %17 = load i64, ptr %arrayidx30, align 8
  %cmp31 = icmp eq i64 %17, %at.1
  br i1 %cmp31, label %land.lhs.true32, label %if.else

land.lhs.true32:
  %arrayidx33 = getelementptr inbounds i64, ptr %writes_before_claim, i64 %claimed.11330
  %18 = load i64, ptr %arrayidx33, align 8
  %cmp34 = icmp eq i64 %18, %writes.11331.ph
  br i1 %cmp34, label %if.then35, label %if.else

if.then35:
  %arrayidx36 = getelementptr inbounds i64, ptr %claim_slots, i64 %claimed.11330
  %19 = load i64, ptr %arrayidx36, align 8
  %add38 = add nsw i64 %add37, %claimed.11330
  %shr.i678 = ashr i64 %19, 5
  %arrayidx.i = getelementptr inbounds i64, ptr %next_group, i64 %shr.i678
  %20 = load i64, ptr %arrayidx.i, align 8
  %shl.i = shl i64 %20, 5
  %and.i679 = and i64 %19, 31
  %or.i680 = or i64 %shl.i, %and.i679
  %cmp41.not1322 = icmp eq i64 %or.i680, %19
  br i1 %cmp41.not1322, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %arrayidx45 = getelementptr inbounds i64, ptr %claim_sets, i64 %claimed.11330
  br label %for.body

for.cond.cleanup:
  %level.sroa.171.2.lcssa = phi i64 [ %level.sroa.171.11327, %if.then35 ], [ %level.sroa.171.4, %for.inc ]
  %level.sroa.148.2.lcssa = phi i64 [ %level.sroa.148.11329, %if.then35 ], [ %level.sroa.148.4, %for.inc ]
  br i1 %tobool49.not, label %if.end55, label %if.then50

for.body:
  %other.01325 = phi i64 [ %or.i680, %for.body.lr.ph ], [ %or.i701, %for.inc ]
  %level.sroa.148.21324 = phi i64 [ %level.sroa.148.11329, %for.body.lr.ph ], [ %level.sroa.148.4, %for.inc ]
  %level.sroa.171.21323 = phi i64 [ %level.sroa.171.11327, %for.body.lr.ph ], [ %level.sroa.171.4, %for.inc ]
  %residency = getelementptr inbounds %struct.Record, ptr %records, i64 %other.01325, i32 2
  %21 = load i32, ptr %residency, align 4
  %and = and i32 %21, 1
  %tobool43.not = icmp eq i32 %and, 0
  br i1 %tobool43.not, label %for.inc, label %if.then44

if.then44:
  %22 = load i64, ptr %arrayidx45, align 8
  %and.i682 = and i32 %21, 2
  %tobool.not.i683 = icmp eq i32 %and.i682, 0
  br i1 %tobool.not.i683, label %if.end.i684, label %if.then.i

if.then.i:
  %shr.i.i.i.i = ashr i64 %other.01325, 5
  %arrayidx.i.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i
  %23 = load i64, ptr %arrayidx.i.i.i.i, align 8
  %shr1.i.i.i.i = ashr i64 %23, 50
  %mul.i.i.i = mul nsw i64 %shr1.i.i.i.i, %level.sroa.24.0.copyload
  %and.i.i.i.i = shl i64 %23, 5
  %shl.i.i.i.i = and i64 %and.i.i.i.i, 36028797018963936
  %and1.i.i.i.i = and i64 %other.01325, 31
  %or.i.i.i.i = or i64 %shl.i.i.i.i, %and1.i.i.i.i
  %tmp.sroa.0.0..sroa_idx.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.21324, i32 0
  store i64 %or.i.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i.i, align 8
  %tmp.sroa.4.0..sroa_idx20.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.21324, i32 1
  store i64 %mul.i.i.i, ptr %tmp.sroa.4.0..sroa_idx20.i.i, align 8
  %tmp.sroa.5.0..sroa_idx22.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.21324, i32 2
  store i64 %add38, ptr %tmp.sroa.5.0..sroa_idx22.i.i, align 8
  %tmp.sroa.6.0..sroa_idx24.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.21324, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx24.i.i, align 8
  %tmp.sroa.7.0..sroa_idx26.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.21324, i32 4
  store i64 %level.sroa.148.21324, ptr %tmp.sroa.7.0..sroa_idx26.i.i, align 8
  %inc.i.i = add nsw i64 %level.sroa.148.21324, 1
  %and.i.i = lshr i32 %21, 1
  %and.lobit.i.i = and i32 %and.i.i, 1
  %24 = zext i32 %and.lobit.i.i to i64
  %arrayidx.i.i.i = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i.i.i.i
  %25 = load i64, ptr %arrayidx.i.i.i, align 8
  %arrayidx1.i.i.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %25
  %26 = load i64, ptr %arrayidx1.i.i.i, align 8
  %sub.i.i = sub nsw i64 %26, %24
  store i64 %sub.i.i, ptr %arrayidx1.i.i.i, align 8
  %and9.i.i = and i32 %21, -3
  br label %if.end.i684

if.end.i684:
  %27 = phi i32 [ %21, %if.then44 ], [ %and9.i.i, %if.then.i ]
  %level.sroa.148.3 = phi i64 [ %level.sroa.148.21324, %if.then44 ], [ %inc.i.i, %if.then.i ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i, label %if.then2.i

if.end.if.end5_crit_edge.i:
  %.pre.i = ashr i64 %other.01325, 5
  %arrayidx.i.i687.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i
  %.pre = load i64, ptr %arrayidx.i.i687.phi.trans.insert, align 8
  %.pre1368 = ashr i64 %.pre, 50
  br label %take.exit

if.then2.i:
  %inc.i685 = add nsw i64 %level.sroa.171.21323, 1
  %shr.i.i.i = ashr i64 %other.01325, 5
  %arrayidx.i.i33.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i
  %28 = load i64, ptr %arrayidx.i.i33.i, align 8
  %shr1.i.i.i = ashr i64 %28, 50
  %mul.i.i = mul nsw i64 %shr1.i.i.i, %level.sroa.24.0.copyload
  %and.i.i.i = shl i64 %28, 5
  %shl.i.i.i = and i64 %and.i.i.i, 36028797018963936
  %and1.i.i.i = and i64 %other.01325, 31
  %or.i.i.i = or i64 %shl.i.i.i, %and1.i.i.i
  %tmp.sroa.0.0..sroa_idx.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.21323, i32 0
  store i64 %or.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i, align 8
  %tmp.sroa.4.0..sroa_idx36.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.21323, i32 1
  store i64 %mul.i.i, ptr %tmp.sroa.4.0..sroa_idx36.i, align 8
  %tmp.sroa.5.0..sroa_idx38.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.21323, i32 2
  store i64 %add38, ptr %tmp.sroa.5.0..sroa_idx38.i, align 8
  %tmp.sroa.6.0..sroa_idx40.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.21323, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx40.i, align 8
  %tmp.sroa.7.0..sroa_idx42.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.21323, i32 4
  store i64 %level.sroa.148.3, ptr %tmp.sroa.7.0..sroa_idx42.i, align 8
  br label %take.exit

take.exit:
  %shr1.i.i688.pre-phi = phi i64 [ %.pre1368, %if.end.if.end5_crit_edge.i ], [ %shr1.i.i.i, %if.then2.i ]
  %level.sroa.171.3 = phi i64 [ %level.sroa.171.21323, %if.end.if.end5_crit_edge.i ], [ %inc.i685, %if.then2.i ]
  %mul.i689 = mul nsw i64 %shr1.i.i688.pre-phi, %level.sroa.0.0.copyload
  %add.i690 = add nsw i64 %mul.i689, %22
  %mul8.i = mul nsw i64 %add.i690, %level.sroa.8.0.copyload
  %shr.i693 = ashr i32 %27, 4
  %conv.i = sext i32 %shr.i693 to i64
  %add10.i = add nsw i64 %mul8.i, %conv.i
  %arrayidx11.i = getelementptr inbounds i64, ptr %all_stamps, i64 %add10.i
  store i64 0, ptr %arrayidx11.i, align 8
  %and13.i694 = and i32 %27, 8
  %or.i695 = or i32 %and13.i694, 4
  store i32 %or.i695, ptr %residency, align 4
  br label %for.inc

for.inc:
  %level.sroa.171.4 = phi i64 [ %level.sroa.171.21323, %for.body ], [ %level.sroa.171.3, %take.exit ]
  %level.sroa.148.4 = phi i64 [ %level.sroa.148.21324, %for.body ], [ %level.sroa.148.3, %take.exit ]
  %shr.i697 = ashr i64 %other.01325, 5
  %arrayidx.i698 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i697
  %29 = load i64, ptr %arrayidx.i698, align 8
  %shl.i699 = shl i64 %29, 5
  %and.i700 = and i64 %other.01325, 31
  %or.i701 = or i64 %shl.i699, %and.i700
  %cmp41.not = icmp eq i64 %or.i701, %19
  br i1 %cmp41.not, label %for.cond.cleanup, label %for.body

if.then50:
  %inc53 = add nsw i64 %level.sroa.167.11328, 1
  %arrayidx.i.i703 = getelementptr inbounds i64, ptr %groups, i64 %shr.i678
  %30 = load i64, ptr %arrayidx.i.i703, align 8
  %shr1.i.i704 = ashr i64 %30, 50
  %mul.i705 = mul nsw i64 %shr1.i.i704, %level.sroa.24.0.copyload
  %and.i.i706 = shl i64 %30, 5
  %shl.i.i = and i64 %and.i.i706, 36028797018963936
  %or.i.i = or i64 %shl.i.i, %and.i679
  %tmp.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.11328, i32 0
  store i64 %or.i.i, ptr %tmp.sroa.0.0..sroa_idx, align 8
  %tmp.sroa.4.0..sroa_idx1079 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.11328, i32 1
  store i64 %mul.i705, ptr %tmp.sroa.4.0..sroa_idx1079, align 8
  %tmp.sroa.5.0..sroa_idx1081 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.11328, i32 2
  store i64 %add38, ptr %tmp.sroa.5.0..sroa_idx1081, align 8
  %tmp.sroa.6.0..sroa_idx1083 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.11328, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx1083, align 8
  %tmp.sroa.7.0..sroa_idx1085 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.11328, i32 4
  store i64 %level.sroa.148.2.lcssa, ptr %tmp.sroa.7.0..sroa_idx1085, align 8
  br label %if.end55

if.end55:
  %level.sroa.167.2 = phi i64 [ %level.sroa.167.11328, %for.cond.cleanup ], [ %inc53, %if.then50 ]
  %inc56 = add nsw i64 %claimed.11330, 1
  br label %while.body29

if.else:
  %arrayidx57 = getelementptr inbounds i64, ptr %write_times, i64 %writes.11331.ph
  %31 = load i64, ptr %arrayidx57, align 8
  %cmp58 = icmp eq i64 %31, %at.1
  br i1 %cmp58, label %if.then59, label %while.end74

if.then59:
  %arrayidx61 = getelementptr inbounds i64, ptr %write_slots, i64 %writes.11331.ph
  %32 = load i64, ptr %arrayidx61, align 8
  %residency63 = getelementptr inbounds %struct.Record, ptr %records, i64 %32, i32 2
  %33 = load i32, ptr %residency63, align 4
  %and64 = and i32 %33, 1
  %tobool65.not = icmp eq i32 %and64, 0
  br i1 %tobool65.not, label %if.else67, label %if.then66

if.then66:
  %and.i709 = lshr i32 %33, 1
  %and.lobit.i = and i32 %and.i709, 1
  %34 = xor i32 %and.lobit.i, 1
  %35 = zext i32 %34 to i64
  %shr.i.i710 = ashr i64 %32, 5
  %arrayidx.i.i711 = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i.i710
  %36 = load i64, ptr %arrayidx.i.i711, align 8
  %arrayidx1.i.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %36
  %37 = load i64, ptr %arrayidx1.i.i, align 8
  %add.i712 = add nsw i64 %37, %35
  store i64 %add.i712, ptr %arrayidx1.i.i, align 8
  %or.i713 = or i32 %33, 2
  br label %if.end69

if.else67:
  %add68 = add nsw i64 %writes.11331.ph, %count
  %shr.i.i.i716 = ashr i64 %32, 5
  %arrayidx.i.i.i717 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i716
  %38 = load i64, ptr %arrayidx.i.i.i717, align 8
  %shr1.i.i.i718 = ashr i64 %38, 50
  %mul.i.i720 = mul nsw i64 %shr1.i.i.i718, %level.sroa.24.0.copyload
  %and.i.i.i721 = shl i64 %38, 5
  %shl.i.i.i722 = and i64 %and.i.i.i721, 36028797018963936
  %and1.i.i.i723 = and i64 %32, 31
  %or.i.i.i724 = or i64 %shl.i.i.i722, %and1.i.i.i723
  %tmp.sroa.0.0..sroa_idx.i726 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.11329, i32 0
  store i64 %or.i.i.i724, ptr %tmp.sroa.0.0..sroa_idx.i726, align 8
  %tmp.sroa.4.0..sroa_idx20.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.11329, i32 1
  store i64 %mul.i.i720, ptr %tmp.sroa.4.0..sroa_idx20.i, align 8
  %tmp.sroa.5.0..sroa_idx22.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.11329, i32 2
  store i64 %add68, ptr %tmp.sroa.5.0..sroa_idx22.i, align 8
  %tmp.sroa.6.0..sroa_idx24.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.11329, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx24.i, align 8
  %tmp.sroa.7.0..sroa_idx26.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.11329, i32 4
  store i64 %level.sroa.148.11329, ptr %tmp.sroa.7.0..sroa_idx26.i, align 8
  %inc.i727 = add nsw i64 %level.sroa.148.11329, 1
  %and.i730 = lshr i32 %33, 1
  %and.lobit.i731 = and i32 %and.i730, 1
  %39 = zext i32 %and.lobit.i731 to i64
  %arrayidx.i.i734 = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i.i.i716
  %40 = load i64, ptr %arrayidx.i.i734, align 8
  %arrayidx1.i.i735 = getelementptr inbounds i64, ptr %dirty_lines, i64 %40
  %41 = load i64, ptr %arrayidx1.i.i735, align 8
  %sub.i = sub nsw i64 %41, %39
  store i64 %sub.i, ptr %arrayidx1.i.i735, align 8
  %and9.i736 = and i32 %33, -3
  br label %if.end69

if.end69:
  %storemerge = phi i32 [ %or.i713, %if.then66 ], [ %and9.i736, %if.else67 ]
  %level.sroa.148.5 = phi i64 [ %level.sroa.148.11329, %if.then66 ], [ %inc.i727, %if.else67 ]
  store i32 %storemerge, ptr %residency63, align 4
  %inc70 = add nsw i64 %writes.11331.ph, 1
  br label %while.body29.outer

while.end74:
  %level.sroa.171.1.lcssa = phi i64 [ %level.sroa.171.0, %if.end ], [ %level.sroa.171.11327, %if.else ]
  %level.sroa.167.1.lcssa = phi i64 [ %level.sroa.167.0, %if.end ], [ %level.sroa.167.11328, %if.else ]
  %level.sroa.148.1.lcssa = phi i64 [ %level.sroa.148.0, %if.end ], [ %level.sroa.148.11329, %if.else ]
  %claimed.1.lcssa = phi i64 [ %claimed.0, %if.end ], [ %claimed.11330, %if.else ]
  %writes.1.lcssa = phi i64 [ %writes.0, %if.end ], [ %writes.11331.ph, %if.else ]
  %cmp75 = icmp eq i64 %at.1, %count
  br i1 %cmp75, label %if.then76, label %if.end77

if.then76:
  store i64 %now.1, ptr %level.sroa.56.0..sroa_idx1153, align 8
  %level.sroa.134.184..sroa_idx = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 0
  store i64 %level.sroa.134.0, ptr %level.sroa.134.184..sroa_idx, align 8
  %level.sroa.148.184..sroa_idx1235 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 1
  store i64 %level.sroa.148.1.lcssa, ptr %level.sroa.148.184..sroa_idx1235, align 8
  %level.sroa.167.184..sroa_idx1250 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 2
  store i64 %level.sroa.167.1.lcssa, ptr %level.sroa.167.184..sroa_idx1250, align 8
  %level.sroa.171.184..sroa_idx1253 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 3
  store i64 %level.sroa.171.1.lcssa, ptr %level.sroa.171.184..sroa_idx1253, align 8
  %level.sroa.175.184..sroa_idx1256 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 4
  store i64 %level.sroa.175.0, ptr %level.sroa.175.184..sroa_idx1256, align 8
  ret void

if.end77:
  %add78 = add nsw i64 %at.1, 16
  %cmp79 = icmp slt i64 %add78, %count
  br i1 %cmp79, label %if.then80, label %if.end84

if.then80:
  %arrayidx82 = getelementptr inbounds i64, ptr %slots, i64 %add78
  %42 = load i64, ptr %arrayidx82, align 8
  %arrayidx83 = getelementptr inbounds %struct.Record, ptr %records, i64 %42
  %43 = bitcast ptr %arrayidx83 to ptr
  tail call void @llvm.prefetch.p0(ptr %43, i32 0, i32 3, i32 1)
  br label %if.end84

if.end84:
  %arrayidx86 = getelementptr inbounds i64, ptr %slots, i64 %at.1
  %44 = load i64, ptr %arrayidx86, align 8
  %shr.i737 = ashr i64 %44, 5
  %arrayidx.i738 = getelementptr inbounds i64, ptr %groups, i64 %shr.i737
  %45 = load i64, ptr %arrayidx.i738, align 8
  %shr1.i = ashr i64 %45, 50
  %arrayidx88 = getelementptr inbounds i64, ptr %sets, i64 %at.1
  %46 = load i64, ptr %arrayidx88, align 8
  %and89 = and i64 %46, %set_mask
  %last_touch = getelementptr inbounds %struct.Record, ptr %records, i64 %44, i32 0
  %47 = load i64, ptr %last_touch, align 8
  %cmp92 = icmp eq i64 %47, -1
  br i1 %cmp92, label %cond.end96, label %cond.false94

cond.false94:
  %residency95 = getelementptr inbounds %struct.Record, ptr %records, i64 %44, i32 2
  %48 = load i32, ptr %residency95, align 4
  br label %cond.end96

cond.end96:
  %cond97 = phi i32 [ %48, %cond.false94 ], [ 0, %if.end84 ]
  br i1 %tobool28.not, label %land.end103.thread, label %land.end103

land.end103.thread:
  %inc1051298 = add nsw i64 %now.1, 1
  br label %if.else164

land.end103:
  %arrayidx101 = getelementptr inbounds i8, ptr %is_store, i64 %at.1
  %49 = load i8, ptr %arrayidx101, align 1
  %tobool102.not = icmp eq i8 %49, 0
  %inc105 = add nsw i64 %now.1, 1
  br i1 %tobool102.not, label %if.else164, label %if.then107

if.then107:
  %arrayidx108 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %50 = load i64, ptr %arrayidx108, align 8
  %arrayidx109 = getelementptr inbounds i64, ptr %ends, i64 %at.1
  %51 = load i64, ptr %arrayidx109, align 8
  %and.i.i742 = shl i64 %45, 5
  %shl.i.i743 = and i64 %and.i.i742, 36028797018963936
  %and1.i.i744 = and i64 %44, 31
  %or.i.i745 = or i64 %shl.i.i743, %and1.i.i744
  %mul.i746 = mul nsw i64 %or.i.i745, %level.sroa.22.0.copyload
  %sub.i747 = sub nsw i64 %51, %mul.i746
  %cmp.i = icmp slt i64 %sub.i747, %level.sroa.22.0.copyload
  %sub..i = select i1 %cmp.i, i64 %sub.i747, i64 %level.sroa.22.0.copyload
  %cond.i = add nsw i64 %sub..i, -1
  %shr.i748 = ashr i64 %cond.i, %level.sroa.42.0.copyload
  %sh_prom.i = zext i64 %shr.i748 to i128
  %shl.i749 = shl i128 2, %sh_prom.i
  %sub9.i = sub nsw i64 %50, %mul.i746
  %shr12.i = ashr i64 %sub9.i, %level.sroa.42.0.copyload
  %sh_prom13.i = zext i64 %shr12.i to i128
  %shl14.neg.i = shl nsw i128 -1, %sh_prom13.i
  %sub15.i = add i128 %shl.i749, %shl14.neg.i
  %arrayidx.i752 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i737
  %52 = load i64, ptr %arrayidx.i752, align 8
  %shl.i753 = shl i64 %52, 5
  %or.i755 = or i64 %shl.i753, %and1.i.i744
  %cmp114.not1345 = icmp eq i64 %or.i755, %44
  br i1 %cmp114.not1345, label %for.cond.cleanup116, label %for.body117.lr.ph

for.body117.lr.ph:
  %arrayidx136 = getelementptr inbounds i64, ptr %sites, i64 %at.1
  %arrayidx139 = getelementptr inbounds i64, ptr %threads, i64 %at.1
  br label %for.body117

for.cond.cleanup116:
  %level.sroa.171.6.lcssa = phi i64 [ %level.sroa.171.1.lcssa, %if.then107 ], [ %level.sroa.171.8, %for.inc142 ]
  %level.sroa.148.7.lcssa = phi i64 [ %level.sroa.148.1.lcssa, %if.then107 ], [ %level.sroa.148.9, %for.inc142 ]
  switch i64 %level.sroa.39.0.copyload, label %land.lhs.true150 [
    i64 2, label %if.then157
    i64 0, label %if.end188
  ]

for.body117:
  %other111.01348 = phi i64 [ %or.i755, %for.body117.lr.ph ], [ %or.i838, %for.inc142 ]
  %level.sroa.148.71347 = phi i64 [ %level.sroa.148.1.lcssa, %for.body117.lr.ph ], [ %level.sroa.148.9, %for.inc142 ]
  %level.sroa.171.61346 = phi i64 [ %level.sroa.171.1.lcssa, %for.body117.lr.ph ], [ %level.sroa.171.8, %for.inc142 ]
  %last_touch119 = getelementptr inbounds %struct.Record, ptr %records, i64 %other111.01348, i32 0
  %53 = load i64, ptr %last_touch119, align 8
  %cmp120 = icmp eq i64 %53, -1
  br i1 %cmp120, label %for.inc142, label %if.end123

if.end123:
  %bytes = getelementptr inbounds %struct.Written, ptr %written, i64 %other111.01348, i32 0
  %54 = load i128, ptr %bytes, align 8
  %or = or i128 %54, %sub15.i
  store i128 %or, ptr %bytes, align 8
  %residency126 = getelementptr inbounds %struct.Record, ptr %records, i64 %other111.01348, i32 2
  %55 = load i32, ptr %residency126, align 4
  %or127 = or i32 %55, 8
  store i32 %or127, ptr %residency126, align 4
  %and130 = and i32 %55, 1
  %tobool131.not = icmp eq i32 %and130, 0
  br i1 %tobool131.not, label %for.inc142, label %if.end133

if.end133:
  %and.i758 = and i32 %55, 2
  %tobool.not.i759 = icmp eq i32 %and.i758, 0
  br i1 %tobool.not.i759, label %if.end.i792, label %if.then.i789

if.then.i789:
  %shr.i.i.i.i763 = ashr i64 %other111.01348, 5
  %arrayidx.i.i.i.i764 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i763
  %56 = load i64, ptr %arrayidx.i.i.i.i764, align 8
  %shr1.i.i.i.i765 = ashr i64 %56, 50
  %mul.i.i.i767 = mul nsw i64 %shr1.i.i.i.i765, %level.sroa.24.0.copyload
  %and.i.i.i.i768 = shl i64 %56, 5
  %shl.i.i.i.i769 = and i64 %and.i.i.i.i768, 36028797018963936
  %and1.i.i.i.i770 = and i64 %other111.01348, 31
  %or.i.i.i.i771 = or i64 %shl.i.i.i.i769, %and1.i.i.i.i770
  %tmp.sroa.0.0..sroa_idx.i.i773 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.71347, i32 0
  store i64 %or.i.i.i.i771, ptr %tmp.sroa.0.0..sroa_idx.i.i773, align 8
  %tmp.sroa.4.0..sroa_idx20.i.i774 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.71347, i32 1
  store i64 %mul.i.i.i767, ptr %tmp.sroa.4.0..sroa_idx20.i.i774, align 8
  %tmp.sroa.5.0..sroa_idx22.i.i775 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.71347, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx22.i.i775, align 8
  %tmp.sroa.6.0..sroa_idx24.i.i776 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.71347, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx24.i.i776, align 8
  %tmp.sroa.7.0..sroa_idx26.i.i777 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.71347, i32 4
  store i64 %level.sroa.148.71347, ptr %tmp.sroa.7.0..sroa_idx26.i.i777, align 8
  %inc.i.i778 = add nsw i64 %level.sroa.148.71347, 1
  %and.i.i780 = lshr i32 %55, 1
  %and.lobit.i.i781 = and i32 %and.i.i780, 1
  %57 = zext i32 %and.lobit.i.i781 to i64
  %arrayidx.i.i.i784 = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i.i.i.i763
  %58 = load i64, ptr %arrayidx.i.i.i784, align 8
  %arrayidx1.i.i.i785 = getelementptr inbounds i64, ptr %dirty_lines, i64 %58
  %59 = load i64, ptr %arrayidx1.i.i.i785, align 8
  %sub.i.i786 = sub nsw i64 %59, %57
  store i64 %sub.i.i786, ptr %arrayidx1.i.i.i785, align 8
  %and9.i.i788 = and i32 %or127, -3
  br label %if.end.i792

if.end.i792:
  %60 = phi i32 [ %or127, %if.end133 ], [ %and9.i.i788, %if.then.i789 ]
  %level.sroa.148.8 = phi i64 [ %level.sroa.148.71347, %if.end133 ], [ %inc.i.i778, %if.then.i789 ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i794, label %if.then2.i815

if.end.if.end5_crit_edge.i794:
  %.pre.i793 = ashr i64 %other111.01348, 5
  %arrayidx.i.i818.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i793
  %.pre1363 = load i64, ptr %arrayidx.i.i818.phi.trans.insert, align 8
  %.pre1367 = ashr i64 %.pre1363, 50
  br label %take.exit832

if.then2.i815:
  %inc.i797 = add nsw i64 %level.sroa.171.61346, 1
  %shr.i.i.i799 = ashr i64 %other111.01348, 5
  %arrayidx.i.i33.i800 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i799
  %61 = load i64, ptr %arrayidx.i.i33.i800, align 8
  %shr1.i.i.i801 = ashr i64 %61, 50
  %mul.i.i803 = mul nsw i64 %shr1.i.i.i801, %level.sroa.24.0.copyload
  %and.i.i.i804 = shl i64 %61, 5
  %shl.i.i.i805 = and i64 %and.i.i.i804, 36028797018963936
  %and1.i.i.i806 = and i64 %other111.01348, 31
  %or.i.i.i807 = or i64 %shl.i.i.i805, %and1.i.i.i806
  %tmp.sroa.0.0..sroa_idx.i810 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.61346, i32 0
  store i64 %or.i.i.i807, ptr %tmp.sroa.0.0..sroa_idx.i810, align 8
  %tmp.sroa.4.0..sroa_idx36.i811 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.61346, i32 1
  store i64 %mul.i.i803, ptr %tmp.sroa.4.0..sroa_idx36.i811, align 8
  %tmp.sroa.5.0..sroa_idx38.i812 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.61346, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx38.i812, align 8
  %tmp.sroa.6.0..sroa_idx40.i813 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.61346, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx40.i813, align 8
  %tmp.sroa.7.0..sroa_idx42.i814 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.171.61346, i32 4
  store i64 %level.sroa.148.8, ptr %tmp.sroa.7.0..sroa_idx42.i814, align 8
  br label %take.exit832

take.exit832:
  %shr1.i.i819.pre-phi = phi i64 [ %.pre1367, %if.end.if.end5_crit_edge.i794 ], [ %shr1.i.i.i801, %if.then2.i815 ]
  %level.sroa.171.7 = phi i64 [ %level.sroa.171.61346, %if.end.if.end5_crit_edge.i794 ], [ %inc.i797, %if.then2.i815 ]
  %mul.i821 = mul nsw i64 %shr1.i.i819.pre-phi, %level.sroa.0.0.copyload
  %add.i822 = add nsw i64 %mul.i821, %and89
  %mul8.i824 = mul nsw i64 %add.i822, %level.sroa.8.0.copyload
  %shr.i826 = ashr i32 %60, 4
  %conv.i827 = sext i32 %shr.i826 to i64
  %add10.i828 = add nsw i64 %mul8.i824, %conv.i827
  %arrayidx11.i829 = getelementptr inbounds i64, ptr %all_stamps, i64 %add10.i828
  store i64 0, ptr %arrayidx11.i829, align 8
  store i32 12, ptr %residency126, align 4
  %address = getelementptr inbounds %struct.Written, ptr %written, i64 %other111.01348, i32 1
  store i64 %50, ptr %address, align 8
  %62 = load i64, ptr %arrayidx136, align 8
  %conv137 = trunc i64 %62 to i32
  %site = getelementptr inbounds %struct.Written, ptr %written, i64 %other111.01348, i32 2
  store i32 %conv137, ptr %site, align 8
  %63 = load i64, ptr %arrayidx139, align 8
  %conv140 = trunc i64 %63 to i32
  %thread = getelementptr inbounds %struct.Written, ptr %written, i64 %other111.01348, i32 3
  store i32 %conv140, ptr %thread, align 4
  br label %for.inc142

for.inc142:
  %level.sroa.171.8 = phi i64 [ %level.sroa.171.61346, %for.body117 ], [ %level.sroa.171.61346, %if.end123 ], [ %level.sroa.171.7, %take.exit832 ]
  %level.sroa.148.9 = phi i64 [ %level.sroa.148.71347, %for.body117 ], [ %level.sroa.148.71347, %if.end123 ], [ %level.sroa.148.8, %take.exit832 ]
  %shr.i834 = ashr i64 %other111.01348, 5
  %arrayidx.i835 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i834
  %64 = load i64, ptr %arrayidx.i835, align 8
  %shl.i836 = shl i64 %64, 5
  %and.i837 = and i64 %other111.01348, 31
  %or.i838 = or i64 %shl.i836, %and.i837
  %cmp114.not = icmp eq i64 %or.i838, %44
  br i1 %cmp114.not, label %for.cond.cleanup116, label %for.body117

land.lhs.true150:
  %and151 = and i32 %cond97, 2
  %tobool152.not = icmp ne i32 %and151, 0
  %or.cond1321 = select i1 %tobool152.not, i1 true, i1 %cmp114.not1345
  br i1 %or.cond1321, label %if.end188, label %if.then157

if.then157:
  %inc160 = add nsw i64 %level.sroa.167.1.lcssa, 1
  %mul.i850 = mul nsw i64 %shr1.i, %level.sroa.24.0.copyload
  %tmp162.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.1.lcssa, i32 0
  store i64 %or.i.i745, ptr %tmp162.sroa.0.0..sroa_idx, align 8
  %tmp162.sroa.4.0..sroa_idx1070 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.1.lcssa, i32 1
  store i64 %mul.i850, ptr %tmp162.sroa.4.0..sroa_idx1070, align 8
  %tmp162.sroa.5.0..sroa_idx1072 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.1.lcssa, i32 2
  store i64 %at.1, ptr %tmp162.sroa.5.0..sroa_idx1072, align 8
  %tmp162.sroa.6.0..sroa_idx1074 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.1.lcssa, i32 3
  store i64 %level.sroa.134.0, ptr %tmp162.sroa.6.0..sroa_idx1074, align 8
  %tmp162.sroa.7.0..sroa_idx1076 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.167.1.lcssa, i32 4
  store i64 %level.sroa.148.7.lcssa, ptr %tmp162.sroa.7.0..sroa_idx1076, align 8
  br label %if.end188

if.else164:
  %inc1051300 = phi i64 [ %inc1051298, %land.end103.thread ], [ %inc105, %land.end103 ]
  %and165 = and i32 %cond97, 1
  %tobool166.not = icmp eq i32 %and165, 0
  br i1 %tobool166.not, label %land.lhs.true167, label %if.end188

land.lhs.true167:
  %arrayidx.i863 = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i737
  %65 = load i64, ptr %arrayidx.i863, align 8
  %arrayidx1.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %65
  %66 = load i64, ptr %arrayidx1.i, align 8
  %tobool169.not = icmp eq i64 %66, 0
  br i1 %tobool169.not, label %if.end188, label %if.then170

if.then170:
  %arrayidx.i866 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i737
  %67 = load i64, ptr %arrayidx.i866, align 8
  %shl.i867 = shl i64 %67, 5
  %and.i868 = and i64 %44, 31
  %or.i869 = or i64 %shl.i867, %and.i868
  %cmp174.not1351 = icmp eq i64 %or.i869, %44
  br i1 %cmp174.not1351, label %if.end188, label %for.body177

for.body177:
  %other171.01353 = phi i64 [ %or.i905, %for.inc184 ], [ %or.i869, %if.then170 ]
  %level.sroa.148.101352 = phi i64 [ %level.sroa.148.11, %for.inc184 ], [ %level.sroa.148.1.lcssa, %if.then170 ]
  %residency179 = getelementptr inbounds %struct.Record, ptr %records, i64 %other171.01353, i32 2
  %68 = load i32, ptr %residency179, align 4
  %and180 = and i32 %68, 2
  %tobool181.not = icmp eq i32 %and180, 0
  %.pre1370 = ashr i64 %other171.01353, 5
  br i1 %tobool181.not, label %for.body177.for.inc184_crit_edge, label %if.then182

for.body177.for.inc184_crit_edge:
  %.pre1371 = and i64 %other171.01353, 31
  br label %for.inc184

if.then182:
  %arrayidx.i.i.i874 = getelementptr inbounds i64, ptr %groups, i64 %.pre1370
  %69 = load i64, ptr %arrayidx.i.i.i874, align 8
  %shr1.i.i.i875 = ashr i64 %69, 50
  %mul.i.i877 = mul nsw i64 %shr1.i.i.i875, %level.sroa.24.0.copyload
  %and.i.i.i878 = shl i64 %69, 5
  %shl.i.i.i879 = and i64 %and.i.i.i878, 36028797018963936
  %and1.i.i.i880 = and i64 %other171.01353, 31
  %or.i.i.i881 = or i64 %shl.i.i.i879, %and1.i.i.i880
  %tmp.sroa.0.0..sroa_idx.i883 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.101352, i32 0
  store i64 %or.i.i.i881, ptr %tmp.sroa.0.0..sroa_idx.i883, align 8
  %tmp.sroa.4.0..sroa_idx20.i884 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.101352, i32 1
  store i64 %mul.i.i877, ptr %tmp.sroa.4.0..sroa_idx20.i884, align 8
  %tmp.sroa.5.0..sroa_idx22.i885 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.101352, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx22.i885, align 8
  %tmp.sroa.6.0..sroa_idx24.i886 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.101352, i32 3
  store i64 %level.sroa.134.0, ptr %tmp.sroa.6.0..sroa_idx24.i886, align 8
  %tmp.sroa.7.0..sroa_idx26.i887 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.101352, i32 4
  store i64 %level.sroa.148.101352, ptr %tmp.sroa.7.0..sroa_idx26.i887, align 8
  %inc.i888 = add nsw i64 %level.sroa.148.101352, 1
  %and.i891 = lshr i32 %68, 1
  %and.lobit.i892 = and i32 %and.i891, 1
  %70 = zext i32 %and.lobit.i892 to i64
  %arrayidx.i.i895 = getelementptr inbounds i64, ptr %ring_of, i64 %.pre1370
  %71 = load i64, ptr %arrayidx.i.i895, align 8
  %arrayidx1.i.i896 = getelementptr inbounds i64, ptr %dirty_lines, i64 %71
  %72 = load i64, ptr %arrayidx1.i.i896, align 8
  %sub.i897 = sub nsw i64 %72, %70
  store i64 %sub.i897, ptr %arrayidx1.i.i896, align 8
  %and9.i899 = and i32 %68, -3
  store i32 %and9.i899, ptr %residency179, align 4
  br label %for.inc184

for.inc184:
  %and.i904.pre-phi = phi i64 [ %.pre1371, %for.body177.for.inc184_crit_edge ], [ %and1.i.i.i880, %if.then182 ]
  %level.sroa.148.11 = phi i64 [ %level.sroa.148.101352, %for.body177.for.inc184_crit_edge ], [ %inc.i888, %if.then182 ]
  %arrayidx.i902 = getelementptr inbounds i64, ptr %next_group, i64 %.pre1370
  %73 = load i64, ptr %arrayidx.i902, align 8
  %shl.i903 = shl i64 %73, 5
  %or.i905 = or i64 %shl.i903, %and.i904.pre-phi
  %cmp174.not = icmp eq i64 %or.i905, %44
  br i1 %cmp174.not, label %if.end188, label %for.body177

if.end188:
  %inc1051299 = phi i64 [ %inc105, %if.then157 ], [ %inc105, %land.lhs.true150 ], [ %inc105, %for.cond.cleanup116 ], [ %inc1051300, %land.lhs.true167 ], [ %inc1051300, %if.else164 ], [ %inc1051300, %if.then170 ], [ %inc1051300, %for.inc184 ]
  %74 = phi i1 [ true, %if.then157 ], [ true, %land.lhs.true150 ], [ true, %for.cond.cleanup116 ], [ false, %land.lhs.true167 ], [ false, %if.else164 ], [ false, %if.then170 ], [ false, %for.inc184 ]
  %level.sroa.171.9 = phi i64 [ %level.sroa.171.6.lcssa, %if.then157 ], [ %level.sroa.171.6.lcssa, %land.lhs.true150 ], [ %level.sroa.171.6.lcssa, %for.cond.cleanup116 ], [ %level.sroa.171.1.lcssa, %land.lhs.true167 ], [ %level.sroa.171.1.lcssa, %if.else164 ], [ %level.sroa.171.1.lcssa, %if.then170 ], [ %level.sroa.171.1.lcssa, %for.inc184 ]
  %level.sroa.167.4 = phi i64 [ %inc160, %if.then157 ], [ %level.sroa.167.1.lcssa, %land.lhs.true150 ], [ %level.sroa.167.1.lcssa, %for.cond.cleanup116 ], [ %level.sroa.167.1.lcssa, %land.lhs.true167 ], [ %level.sroa.167.1.lcssa, %if.else164 ], [ %level.sroa.167.1.lcssa, %if.then170 ], [ %level.sroa.167.1.lcssa, %for.inc184 ]
  %level.sroa.148.12 = phi i64 [ %level.sroa.148.7.lcssa, %if.then157 ], [ %level.sroa.148.7.lcssa, %land.lhs.true150 ], [ %level.sroa.148.7.lcssa, %for.cond.cleanup116 ], [ %level.sroa.148.1.lcssa, %land.lhs.true167 ], [ %level.sroa.148.1.lcssa, %if.else164 ], [ %level.sroa.148.1.lcssa, %if.then170 ], [ %level.sroa.148.11, %for.inc184 ]
  %and189 = and i32 %cond97, 8
  %tobool191.not = icmp eq i32 %and189, 0
  br i1 %tobool191.not, label %if.end226, label %if.then192

if.then192:
  %arrayidx193 = getelementptr inbounds %struct.Written, ptr %written, i64 %44
  %arrayidx194 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %75 = load i64, ptr %arrayidx194, align 8
  %arrayidx195 = getelementptr inbounds i64, ptr %ends, i64 %at.1
  %76 = load i64, ptr %arrayidx195, align 8
  %and.i.i909 = shl i64 %45, 5
  %shl.i.i910 = and i64 %and.i.i909, 36028797018963936
  %and1.i.i911 = and i64 %44, 31
  %or.i.i912 = or i64 %shl.i.i910, %and1.i.i911
  %mul.i914 = mul nsw i64 %or.i.i912, %level.sroa.22.0.copyload
  %sub.i915 = sub nsw i64 %76, %mul.i914
  %cmp.i916 = icmp slt i64 %sub.i915, %level.sroa.22.0.copyload
  %sub..i917 = select i1 %cmp.i916, i64 %sub.i915, i64 %level.sroa.22.0.copyload
  %cond.i918 = add nsw i64 %sub..i917, -1
  %shr.i920 = ashr i64 %cond.i918, %level.sroa.42.0.copyload
  %sh_prom.i921 = zext i64 %shr.i920 to i128
  %shl.i922 = shl i128 2, %sh_prom.i921
  %sub9.i923 = sub nsw i64 %75, %mul.i914
  %shr12.i924 = ashr i64 %sub9.i923, %level.sroa.42.0.copyload
  %sh_prom13.i925 = zext i64 %shr12.i924 to i128
  %shl14.neg.i926 = shl nsw i128 -1, %sh_prom13.i925
  %sub15.i927 = add i128 %shl.i922, %shl14.neg.i926
  %and198 = and i32 %cond97, 4
  %tobool199.not = icmp eq i32 %and198, 0
  br i1 %tobool199.not, label %if.then192.if.end219_crit_edge, label %if.then200

if.then192.if.end219_crit_edge:
  %bytes220.phi.trans.insert = getelementptr inbounds %struct.Written, ptr %arrayidx193, i64 0, i32 0
  %.pre1364 = load i128, ptr %bytes220.phi.trans.insert, align 8
  br label %if.end219

if.then200:
  %inc203 = add nsw i64 %level.sroa.175.0, 1
  %bytes206 = getelementptr inbounds %struct.Written, ptr %arrayidx193, i64 0, i32 0
  %77 = load i128, ptr %bytes206, align 8
  %and207 = and i128 %77, %sub15.i927
  %cmp208 = icmp ne i128 %and207, 0
  %78 = zext i1 %cmp208 to i64
  %address212 = getelementptr inbounds %struct.Written, ptr %written, i64 %44, i32 1
  %79 = load i64, ptr %address212, align 8
  %site214 = getelementptr inbounds %struct.Written, ptr %written, i64 %44, i32 2
  %80 = load i32, ptr %site214, align 8
  %conv215 = sext i32 %80 to i64
  %thread217 = getelementptr inbounds %struct.Written, ptr %written, i64 %44, i32 3
  %81 = load i32, ptr %thread217, align 4
  %conv218 = sext i32 %81 to i64
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.175.0, i32 0
  store i64 %level.sroa.134.0, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx452 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.175.0, i32 1
  store i64 %78, ptr %.compoundliteral.sroa.2.0..sroa_idx452, align 8
  %.compoundliteral.sroa.3.0..sroa_idx453 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.175.0, i32 2
  store i64 %79, ptr %.compoundliteral.sroa.3.0..sroa_idx453, align 8
  %.compoundliteral.sroa.4.0..sroa_idx454 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.175.0, i32 3
  store i64 %conv215, ptr %.compoundliteral.sroa.4.0..sroa_idx454, align 8
  %.compoundliteral.sroa.5.0..sroa_idx455 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.175.0, i32 4
  store i64 %conv218, ptr %.compoundliteral.sroa.5.0..sroa_idx455, align 8
  br label %if.end219

if.end219:
  %82 = phi i128 [ %.pre1364, %if.then192.if.end219_crit_edge ], [ %77, %if.then200 ]
  %level.sroa.175.1 = phi i64 [ %level.sroa.175.0, %if.then192.if.end219_crit_edge ], [ %inc203, %if.then200 ]
  %neg = xor i128 %sub15.i927, -1
  %bytes220 = getelementptr inbounds %struct.Written, ptr %arrayidx193, i64 0, i32 0
  %and221 = and i128 %82, %neg
  store i128 %and221, ptr %bytes220, align 8
  %tobool223.not = icmp eq i128 %and221, 0
  %cond224 = select i1 %tobool223.not, i32 -9, i32 -1
  %and225 = and i32 %cond224, %cond97
  br label %if.end226

if.end226:
  %level.sroa.175.2 = phi i64 [ %level.sroa.175.0, %if.end188 ], [ %level.sroa.175.1, %if.end219 ]
  %residency91.0 = phi i32 [ %cond97, %if.end188 ], [ %and225, %if.end219 ]
  %capacity = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 0
  %83 = load i64, ptr %capacity, align 8
  %mul = mul nsw i64 %83, %shr1.i
  %add.ptr = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul
  %node = getelementptr inbounds %struct.Record, ptr %records, i64 %44, i32 1
  %84 = load i32, ptr %node, align 8
  %cmp228 = icmp eq i32 %84, -1
  %or.cond = select i1 %tobool230, i1 %cmp228, i1 false
  br i1 %or.cond, label %if.then233, label %if.else236

if.then233:
  %held.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 1
  %85 = load i64, ptr %held.i, align 8
  %cmp.i933 = icmp slt i64 %85, %83
  br i1 %cmp.i933, label %if.then.i937, label %if.else.i

if.then.i937:
  %inc.i934 = add nsw i64 %85, 1
  store i64 %inc.i934, ptr %held.i, align 8
  %conv.i.i935 = trunc i64 %85 to i32
  %newest.i.i936 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %86 = load i64, ptr %newest.i.i936, align 8
  %newer.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %86, i32 2
  store i32 %conv.i.i935, ptr %newer.i.i, align 4
  %conv2.i.i = trunc i64 %86 to i32
  %older.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %85, i32 1
  store i32 %conv2.i.i, ptr %older.i.i, align 4
  store i64 %85, ptr %newest.i.i936, align 8
  br label %fill.exit

if.else.i:
  %oldest.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %87 = load i64, ptr %oldest.i, align 8
  %slot2.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %87, i32 0
  %88 = load i32, ptr %slot2.i, align 4
  %conv.i938 = sext i32 %88 to i64
  %newest.i27.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %89 = load i64, ptr %newest.i27.i, align 8
  %cmp.i.i939 = icmp eq i64 %89, %87
  br i1 %cmp.i.i939, label %if.else.i.make_newest.exit.i_crit_edge, label %if.end15.i.i945

if.else.i.make_newest.exit.i_crit_edge:
  %.pre1369 = trunc i64 %87 to i32
  br label %make_newest.exit.i

if.end15.i.i945:
  %older1.i.i940 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %87, i32 1
  %newer3.i.i941 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %87, i32 2
  %90 = load i32, ptr %newer3.i.i941, align 4
  %conv4.i.i942 = sext i32 %90 to i64
  store i64 %conv4.i.i942, ptr %oldest.i, align 8
  %conv.i.i.i = trunc i64 %87 to i32
  %newer.i.i.i943 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %89, i32 2
  store i32 %conv.i.i.i, ptr %newer.i.i.i943, align 4
  %conv2.i.i.i944 = trunc i64 %89 to i32
  store i32 %conv2.i.i.i944, ptr %older1.i.i940, align 4
  store i64 %87, ptr %newest.i27.i, align 8
  br label %make_newest.exit.i

make_newest.exit.i:
  %.pre1366.pre-phi = phi i32 [ %.pre1369, %if.else.i.make_newest.exit.i_crit_edge ], [ %conv.i.i.i, %if.end15.i.i945 ]
  %node.i946 = getelementptr inbounds %struct.Record, ptr %records, i64 %conv.i938, i32 1
  store i32 -1, ptr %node.i946, align 8
  br label %fill.exit

fill.exit:
  %conv9.i.pre-phi = phi i32 [ %conv.i.i935, %if.then.i937 ], [ %.pre1366.pre-phi, %make_newest.exit.i ]
  %91 = phi i64 [ %85, %if.then.i937 ], [ %87, %make_newest.exit.i ]
  %victim.0.i = phi i64 [ -1, %if.then.i937 ], [ %conv.i938, %make_newest.exit.i ]
  %conv5.i = trunc i64 %44 to i32
  %slot7.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %91, i32 0
  store i32 %conv5.i, ptr %slot7.i, align 4
  store i32 %conv9.i.pre-phi, ptr %node, align 8
  br label %if.end244

if.else236:
  br i1 %tobool230, label %if.then239, label %if.end244

if.then239:
  %conv242 = sext i32 %84 to i64
  %newest.i949 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %92 = load i64, ptr %newest.i949, align 8
  %cmp.i950 = icmp eq i64 %92, %conv242
  br i1 %cmp.i950, label %if.end244, label %if.end.i952

if.end.i952:
  %older1.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv242, i32 1
  %93 = load i32, ptr %older1.i, align 4
  %newer3.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv242, i32 2
  %94 = load i32, ptr %newer3.i, align 4
  %conv4.i = sext i32 %94 to i64
  %oldest.i951 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %95 = load i64, ptr %oldest.i951, align 8
  %cmp5.i = icmp eq i64 %95, %conv242
  br i1 %cmp5.i, label %if.then7.i, label %if.else.i955

if.then7.i:
  store i64 %conv4.i, ptr %oldest.i951, align 8
  br label %if.end15.i

if.else.i955:
  %conv.i953 = sext i32 %93 to i64
  %newer11.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv.i953, i32 2
  store i32 %94, ptr %newer11.i, align 4
  %older14.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv4.i, i32 1
  store i32 %93, ptr %older14.i, align 4
  br label %if.end15.i

if.end15.i:
  %newer.i.i956 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %92, i32 2
  store i32 %84, ptr %newer.i.i956, align 4
  %conv2.i.i957 = trunc i64 %92 to i32
  store i32 %conv2.i.i957, ptr %older1.i, align 4
  store i64 %conv242, ptr %newest.i949, align 8
  br label %if.end244

if.end244:
  %twins_victim.0 = phi i64 [ %victim.0.i, %fill.exit ], [ -1, %if.else236 ], [ -1, %if.then239 ], [ -1, %if.end15.i ]
  %mul246 = mul nsw i64 %shr1.i, %level.sroa.0.0.copyload
  %add247 = add nsw i64 %mul246, %and89
  %shr = ashr i32 %residency91.0, 4
  %conv248 = sext i32 %shr to i64
  %mul250 = mul nsw i64 %add247, %level.sroa.8.0.copyload
  %add.ptr251 = getelementptr inbounds %struct.Way, ptr %all_ways, i64 %mul250
  %add.ptr255 = getelementptr inbounds i64, ptr %all_stamps, i64 %mul250
  %and256 = and i32 %residency91.0, 1
  %tobool257.not = icmp eq i32 %and256, 0
  br i1 %tobool257.not, label %if.else278, label %if.then258

if.then258:
  br i1 %tobool.not, label %if.end265, label %if.then261

if.then261:
  br i1 %cmp13.i, label %for.body.i962, label %depth_of.exit

for.body.i962:
  %way.015.i = phi i64 [ %inc.i966, %land.end.i968 ], [ 0, %if.then261 ]
  %depth.014.i = phi i64 [ %add.i965, %land.end.i968 ], [ 0, %if.then261 ]
  %arrayidx.i960 = getelementptr inbounds i64, ptr %add.ptr255, i64 %way.015.i
  %96 = load i64, ptr %arrayidx.i960, align 8
  %tobool.not.i961 = icmp eq i64 %96, 0
  br i1 %tobool.not.i961, label %land.end.i968, label %land.rhs.i964

land.rhs.i964:
  %slot.i = getelementptr inbounds %struct.Way, ptr %add.ptr251, i64 %way.015.i, i32 0
  %97 = load i64, ptr %slot.i, align 8
  %last_touch4.i = getelementptr inbounds %struct.Record, ptr %records, i64 %97, i32 0
  %98 = load i64, ptr %last_touch4.i, align 8
  %cmp5.i963 = icmp sge i64 %98, %47
  br label %land.end.i968

land.end.i968:
  %99 = phi i1 [ false, %for.body.i962 ], [ %cmp5.i963, %land.rhs.i964 ]
  %100 = zext i1 %99 to i64
  %add.i965 = add nuw nsw i64 %depth.014.i, %100
  %inc.i966 = add nuw nsw i64 %way.015.i, 1
  %exitcond.not.i967 = icmp eq i64 %inc.i966, %level.sroa.8.0.copyload
  br i1 %exitcond.not.i967, label %depth_of.exit, label %for.body.i962

depth_of.exit:
  %depth.0.lcssa.i = phi i64 [ 0, %if.then261 ], [ %add.i965, %land.end.i968 ]
  %conv263 = trunc i64 %depth.0.lcssa.i to i32
  %arrayidx264 = getelementptr inbounds i32, ptr %depths, i64 %at.1
  store i32 %conv263, ptr %arrayidx264, align 4
  br label %if.end265

if.end265:
  br i1 %cmp, label %if.end271.thread, label %if.end271

if.end271.thread:
  %arrayidx270 = getelementptr inbounds i64, ptr %add.ptr255, i64 %conv248
  store i64 %inc1051299, ptr %arrayidx270, align 8
  br label %if.end390

if.end271:
  br i1 %cmp273, label %if.then275, label %if.end381

if.then275:
  %add.i971 = add nsw i64 %mul250, %conv248
  %mul1.i = mul nsw i64 %add.i971, 3
  %call.i = tail call i64 %plugin(i64 noundef %mul1.i)
  br label %if.end390

if.else278:
  %cmp281 = icmp ne i64 %twins_victim.0, -1
  %or.cond401 = select i1 %tobool279, i1 %cmp281, i1 false
  br i1 %or.cond401, label %if.then283, label %if.else288

if.then283:
  %residency285 = getelementptr inbounds %struct.Record, ptr %records, i64 %twins_victim.0, i32 2
  %101 = load i32, ptr %residency285, align 4
  %shr286 = ashr i32 %101, 4
  %conv287 = sext i32 %shr286 to i64
  br label %if.end291

if.else288:
  %arrayidx289 = getelementptr inbounds i64, ptr %set_states, i64 %add247
  br i1 %cmp13.i, label %for.body.i982, label %for.cond.cleanup.i

for.cond.cleanup.i:
  %first.0.lcssa.i = phi i64 [ -1, %if.else288 ], [ %cond.i979, %for.body.i982 ]
  %and.i975 = and i64 %first.0.lcssa.i, 16777215
  br i1 %cmp2.i, label %if.then.i987, label %if.end.i989

for.body.i982:
  %first.072.i = phi i64 [ %cond.i979, %for.body.i982 ], [ -1, %if.else288 ]
  %way.071.i = phi i64 [ %inc.i980, %for.body.i982 ], [ 0, %if.else288 ]
  %arrayidx.i976 = getelementptr inbounds i64, ptr %add.ptr255, i64 %way.071.i
  %102 = load i64, ptr %arrayidx.i976, align 8
  %shl.i977 = shl i64 %102, 24
  %or.i978 = or i64 %shl.i977, %way.071.i
  %cmp1.i = icmp ult i64 %or.i978, %first.072.i
  %cond.i979 = select i1 %cmp1.i, i64 %or.i978, i64 %first.072.i
  %inc.i980 = add nuw nsw i64 %way.071.i, 1
  %exitcond.not.i981 = icmp eq i64 %inc.i980, %level.sroa.8.0.copyload
  br i1 %exitcond.not.i981, label %for.cond.cleanup.i, label %for.body.i982

if.then.i987:
  %103 = load i64, ptr %arrayidx289, align 8
  %inc3.i = add nsw i64 %103, 1
  store i64 %inc3.i, ptr %arrayidx289, align 8
  %mul.i984 = mul nsw i64 %103, %level.sroa.0.0.copyload
  %add.i985 = add nsw i64 %mul.i984, %and89
  %104 = mul i64 %add.i985, -7046029254386353131
  %mul5.i = add i64 %104, -7046029254386353131
  %tobool.not.i986 = icmp ult i64 %first.0.lcssa.i, 16777216
  br i1 %tobool.not.i986, label %if.end302, label %cond.true6.i

cond.true6.i:
  %shr7.i = lshr i64 %mul5.i, 32
  %xor.i = xor i64 %shr7.i, %mul5.i
  %mul8.i988 = mul i64 %xor.i, -2960836687051489901
  %shr9.i = lshr i64 %mul8.i988, 33
  %rem.i = urem i64 %shr9.i, %level.sroa.8.0.copyload
  br label %if.end302

if.end.i989:
  %tobool16.i = icmp ugt i64 %first.0.lcssa.i, 16777215
  %or.cond.i = select i1 %cmp15.i, i1 %tobool16.i, i1 false
  br i1 %or.cond.i, label %if.end18.i, label %if.end291

if.end18.i:
  call void @llvm.lifetime.start.p0(ptr %low.i)
  store i64 0, ptr %low.i, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i)
  store i64 %level.sroa.8.0.copyload, ptr %high.i, align 8
  br i1 %cmp2177.i, label %for.body23.lr.ph.i, label %for.cond.cleanup22.i

for.body23.lr.ph.i:
  %105 = load i64, ptr %arrayidx289, align 8
  br label %for.body23.i

for.cond.cleanup22.i:
  %low.0.low.0..lcssa.i = phi i64 [ 0, %if.end18.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body23.i ]
  call void @llvm.lifetime.end.p0(ptr %high.i)
  call void @llvm.lifetime.end.p0(ptr %low.i)
  br label %if.end291

for.body23.i:
  %low.0.low.0.79.i = phi i64 [ 0, %for.body23.lr.ph.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body23.i ]
  %high.0.high.0.78.i = phi i64 [ %level.sroa.8.0.copyload, %for.body23.lr.ph.i ], [ %high.i.0.high.i.0.high.0.high.0.high.0..i, %for.body23.i ]
  %add24.i = add i64 %low.0.low.0.79.i, 1
  %add25.i = add i64 %add24.i, %high.0.high.0.78.i
  %div.i = sdiv i64 %add25.i, 2
  %sub26.i = add nsw i64 %div.i, -1
  %106 = shl nuw i64 1, %sub26.i
  %107 = and i64 %106, %105
  %tobool29.not.i = icmp eq i64 %107, 0
  %low.high.i = select i1 %tobool29.not.i, ptr %high.i, ptr %low.i
  store i64 %div.i, ptr %low.high.i, align 8
  %high.i.0.high.i.0.high.0.high.0.high.0..i = load i64, ptr %high.i, align 8
  %low.i.0.low.i.0.low.0.low.0.low.0..i = load i64, ptr %low.i, align 8
  %sub.i990 = sub nsw i64 %high.i.0.high.i.0.high.0.high.0.high.0..i, %low.i.0.low.i.0.low.0.low.0.low.0..i
  %cmp21.i = icmp sgt i64 %sub.i990, 1
  br i1 %cmp21.i, label %for.body23.i, label %for.cond.cleanup22.i

if.end291:
  %way.0 = phi i64 [ %conv287, %if.then283 ], [ %low.0.low.0..lcssa.i, %for.cond.cleanup22.i ], [ %and.i975, %if.end.i989 ]
  br i1 %cmp273, label %if.then295, label %if.end302

if.then295:
  %arrayidx296 = getelementptr inbounds i64, ptr %add.ptr255, i64 %way.0
  %108 = load i64, ptr %arrayidx296, align 8
  %tobool297.not = icmp eq i64 %108, 0
  br i1 %tobool297.not, label %if.end300, label %if.then298

if.then298:
  %mul1.i993 = mul nsw i64 %mul250, 3
  %add2.i = add nsw i64 %mul1.i993, 2
  %call.i994 = tail call i64 %plugin(i64 noundef %add2.i)
  %cmp.i995 = icmp ult i64 %call.i994, %level.sroa.8.0.copyload
  %cond.i996 = select i1 %cmp.i995, i64 %call.i994, i64 0
  br label %if.end300

if.end300:
  %way.1 = phi i64 [ %cond.i996, %if.then298 ], [ %way.0, %if.then295 ]
  %add.i999 = add nsw i64 %way.1, %mul250
  %mul1.i1000 = mul nsw i64 %add.i999, 3
  %add2.i1001 = add nsw i64 %mul1.i1000, 1
  %call.i1002 = tail call i64 %plugin(i64 noundef %add2.i1001)
  br label %if.end302

if.end302:
  %way.2 = phi i64 [ %way.1, %if.end300 ], [ %way.0, %if.end291 ], [ %and.i975, %if.then.i987 ], [ %rem.i, %cond.true6.i ]
  %inc306 = add nsw i64 %level.sroa.134.0, 1
  %arrayidx307 = getelementptr inbounds %struct.Way, ptr %add.ptr251, i64 %way.2
  %slot308 = getelementptr inbounds %struct.Way, ptr %arrayidx307, i64 0, i32 0
  %109 = load i64, ptr %slot308, align 8
  %and309 = and i32 %residency91.0, 4
  %tobool310.not = icmp eq i32 %and309, 0
  %cond318 = select i1 %cmp228, i8 1, i8 2
  %spec.select = select i1 %cmp92, i8 0, i8 %cond318
  %cond322 = select i1 %tobool310.not, i8 %spec.select, i8 3
  %arrayidx324 = getelementptr inbounds i64, ptr %add.ptr255, i64 %way.2
  %110 = load i64, ptr %arrayidx324, align 8
  %tobool325.not = icmp eq i64 %110, 0
  br i1 %tobool325.not, label %cond.end340, label %cond.true337

cond.true337:
  %residency328 = getelementptr inbounds %struct.Record, ptr %records, i64 %109, i32 2
  %111 = load i32, ptr %residency328, align 4
  %and329 = and i32 %111, 2
  %tobool330 = icmp ne i32 %and329, 0
  %and329.lobit = lshr exact i32 %and329, 1
  %112 = trunc i32 %and329.lobit to i8
  %shr.i1006 = ashr i64 %109, 5
  %arrayidx.i1007 = getelementptr inbounds i64, ptr %groups, i64 %shr.i1006
  %113 = load i64, ptr %arrayidx.i1007, align 8
  %and.i1008 = shl i64 %113, 5
  %shl.i1009 = and i64 %and.i1008, 36028797018963936
  %and1.i = and i64 %109, 31
  %or.i1010 = or i64 %shl.i1009, %and1.i
  br label %cond.end340

cond.end340:
  %conv3331309 = phi i8 [ %112, %cond.true337 ], [ 0, %if.end302 ]
  %114 = phi i1 [ %tobool330, %cond.true337 ], [ false, %if.end302 ]
  %cond341 = phi i64 [ %or.i1010, %cond.true337 ], [ -1, %if.end302 ]
  %115 = getelementptr inbounds i64, ptr %missed, i64 %level.sroa.134.0
  store i64 %at.1, ptr %115, align 8
  %arrayidx342 = getelementptr inbounds i64, ptr %victims, i64 %level.sroa.134.0
  store i64 %cond341, ptr %arrayidx342, align 8
  %address344 = getelementptr inbounds %struct.Way, ptr %arrayidx307, i64 0, i32 1
  %116 = load i64, ptr %address344, align 8
  %arrayidx345 = getelementptr inbounds i64, ptr %victim_addresses, i64 %level.sroa.134.0
  store i64 %116, ptr %arrayidx345, align 8
  %sub348 = sub nsw i64 %inc1051299, %47
  %.compoundliteral347.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.134.0, i32 0
  store i64 %sub348, ptr %.compoundliteral347.sroa.0.0..sroa_idx, align 8
  %.compoundliteral347.sroa.2.0..sroa_idx403 = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.134.0, i32 1
  store i32 -2, ptr %.compoundliteral347.sroa.2.0..sroa_idx403, align 8
  %.compoundliteral347.sroa.3.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.134.0, i32 2
  store i8 %cond322, ptr %.compoundliteral347.sroa.3.0..sroa_idx, align 4
  %.compoundliteral347.sroa.4.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.134.0, i32 3
  store i8 %conv3331309, ptr %.compoundliteral347.sroa.4.0..sroa_idx, align 1
  br i1 %114, label %if.then351, label %if.end352

if.then351:
  %shr.i.i.i1014 = ashr i64 %109, 5
  %arrayidx.i.i.i1015 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i1014
  %117 = load i64, ptr %arrayidx.i.i.i1015, align 8
  %shr1.i.i.i1016 = ashr i64 %117, 50
  %mul.i.i1018 = mul nsw i64 %shr1.i.i.i1016, %level.sroa.24.0.copyload
  %and.i.i.i1019 = shl i64 %117, 5
  %shl.i.i.i1020 = and i64 %and.i.i.i1019, 36028797018963936
  %and1.i.i.i1021 = and i64 %109, 31
  %or.i.i.i1022 = or i64 %shl.i.i.i1020, %and1.i.i.i1021
  %tmp.sroa.0.0..sroa_idx.i1024 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.12, i32 0
  store i64 %or.i.i.i1022, ptr %tmp.sroa.0.0..sroa_idx.i1024, align 8
  %tmp.sroa.4.0..sroa_idx20.i1025 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.12, i32 1
  store i64 %mul.i.i1018, ptr %tmp.sroa.4.0..sroa_idx20.i1025, align 8
  %tmp.sroa.5.0..sroa_idx22.i1026 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.12, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx22.i1026, align 8
  %tmp.sroa.6.0..sroa_idx24.i1027 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.12, i32 3
  store i64 %inc306, ptr %tmp.sroa.6.0..sroa_idx24.i1027, align 8
  %tmp.sroa.7.0..sroa_idx26.i1028 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.148.12, i32 4
  store i64 %level.sroa.148.12, ptr %tmp.sroa.7.0..sroa_idx26.i1028, align 8
  %inc.i1029 = add nsw i64 %level.sroa.148.12, 1
  %residency.i1031 = getelementptr inbounds %struct.Record, ptr %records, i64 %109, i32 2
  %118 = load i32, ptr %residency.i1031, align 4
  %and.i1032 = lshr i32 %118, 1
  %and.lobit.i1033 = and i32 %and.i1032, 1
  %119 = zext i32 %and.lobit.i1033 to i64
  %arrayidx.i.i1036 = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i.i.i1014
  %120 = load i64, ptr %arrayidx.i.i1036, align 8
  %arrayidx1.i.i1037 = getelementptr inbounds i64, ptr %dirty_lines, i64 %120
  %121 = load i64, ptr %arrayidx1.i.i1037, align 8
  %sub.i1038 = sub nsw i64 %121, %119
  store i64 %sub.i1038, ptr %arrayidx1.i.i1037, align 8
  %and9.i1040 = and i32 %118, -3
  store i32 %and9.i1040, ptr %residency.i1031, align 4
  br label %if.end352

if.end352:
  %level.sroa.148.13 = phi i64 [ %inc.i1029, %if.then351 ], [ %level.sroa.148.12, %cond.end340 ]
  br i1 %tobool325.not, label %if.end359, label %if.then355

if.then355:
  %residency357 = getelementptr inbounds %struct.Record, ptr %records, i64 %109, i32 2
  %122 = load i32, ptr %residency357, align 4
  %and358 = and i32 %122, 8
  store i32 %and358, ptr %residency357, align 4
  br label %if.end359

if.end359:
  br i1 %tobool.not, label %if.end364, label %if.then362

if.then362:
  %arrayidx363 = getelementptr inbounds i32, ptr %depths, i64 %at.1
  store i32 0, ptr %arrayidx363, align 4
  br label %if.end364

if.end364:
  br i1 %tobool369.not, label %cond.end373, label %cond.true370

cond.true370:
  %arrayidx371 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %123 = load i64, ptr %arrayidx371, align 8
  br label %cond.end373

cond.end373:
  %cond374 = phi i64 [ %123, %cond.true370 ], [ 0, %if.end364 ]
  store i64 %44, ptr %slot308, align 8
  store i64 %cond374, ptr %address344, align 8
  store i64 %inc1051299, ptr %arrayidx324, align 8
  %and376 = and i32 %residency91.0, 8
  %way.2.tr = trunc i64 %way.2 to i32
  %124 = shl i32 %way.2.tr, 4
  %125 = or i32 %124, %and376
  %conv380 = or i32 %125, 1
  br label %if.end381

if.end381:
  %level.sroa.148.14 = phi i64 [ %level.sroa.148.13, %cond.end373 ], [ %level.sroa.148.12, %if.end271 ]
  %level.sroa.134.1 = phi i64 [ %inc306, %cond.end373 ], [ %level.sroa.134.0, %if.end271 ]
  %way.3 = phi i64 [ %way.2, %cond.end373 ], [ %conv248, %if.end271 ]
  %residency91.1 = phi i32 [ %conv380, %cond.end373 ], [ %residency91.0, %if.end271 ]
  br i1 %cmp15.i, label %if.then385, label %if.end390

if.then385:
  %arrayidx386 = getelementptr inbounds i64, ptr %set_states, i64 %add247
  %126 = load i64, ptr %arrayidx386, align 8
  call void @llvm.lifetime.start.p0(ptr %low.i1041)
  store i64 0, ptr %low.i1041, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i1042)
  store i64 %level.sroa.8.0.copyload, ptr %high.i1042, align 8
  br i1 %cmp2177.i, label %for.body.i1056, label %turned_away.exit

for.body.i1056:
  %low.0.low.0.32.i = phi i64 [ %low.i1041.0.low.i1041.0.low.0.low.0.low.0..i1053, %for.body.i1056 ], [ 0, %if.then385 ]
  %high.0.high.0.31.i = phi i64 [ %high.i1042.0.high.i1042.0.high.0.high.0.high.0..i1052, %for.body.i1056 ], [ %level.sroa.8.0.copyload, %if.then385 ]
  %forks.addr.030.i = phi i64 [ %cond.i1051, %for.body.i1056 ], [ %126, %if.then385 ]
  %add.i1046 = add i64 %low.0.low.0.32.i, 1
  %add1.i = add i64 %add.i1046, %high.0.high.0.31.i
  %div.i1047 = sdiv i64 %add1.i, 2
  %sub2.i = add nsw i64 %div.i1047, -1
  %shl.i1048 = shl nuw i64 1, %sub2.i
  %cmp3.i = icmp sgt i64 %div.i1047, %way.3
  %neg.i = xor i64 %shl.i1048, -1
  %and.i1049 = and i64 %forks.addr.030.i, %neg.i
  %or.i1050 = or i64 %shl.i1048, %forks.addr.030.i
  %high.low.i = select i1 %cmp3.i, ptr %high.i1042, ptr %low.i1041
  %cond.i1051 = select i1 %cmp3.i, i64 %or.i1050, i64 %and.i1049
  store i64 %div.i1047, ptr %high.low.i, align 8
  %high.i1042.0.high.i1042.0.high.0.high.0.high.0..i1052 = load i64, ptr %high.i1042, align 8
  %low.i1041.0.low.i1041.0.low.0.low.0.low.0..i1053 = load i64, ptr %low.i1041, align 8
  %sub.i1054 = sub nsw i64 %high.i1042.0.high.i1042.0.high.0.high.0.high.0..i1052, %low.i1041.0.low.i1041.0.low.0.low.0.low.0..i1053
  %cmp.i1055 = icmp sgt i64 %sub.i1054, 1
  br i1 %cmp.i1055, label %for.body.i1056, label %turned_away.exit

turned_away.exit:
  %forks.addr.0.lcssa.i = phi i64 [ %126, %if.then385 ], [ %cond.i1051, %for.body.i1056 ]
  call void @llvm.lifetime.end.p0(ptr %high.i1042)
  call void @llvm.lifetime.end.p0(ptr %low.i1041)
  store i64 %forks.addr.0.lcssa.i, ptr %arrayidx386, align 8
  br label %if.end390

if.end390:
  %residency91.11319 = phi i32 [ %residency91.1, %turned_away.exit ], [ %residency91.1, %if.end381 ], [ %residency91.0, %if.end271.thread ], [ %residency91.0, %if.then275 ]
  %level.sroa.134.11318 = phi i64 [ %level.sroa.134.1, %turned_away.exit ], [ %level.sroa.134.1, %if.end381 ], [ %level.sroa.134.0, %if.end271.thread ], [ %level.sroa.134.0, %if.then275 ]
  %level.sroa.148.141317 = phi i64 [ %level.sroa.148.14, %turned_away.exit ], [ %level.sroa.148.14, %if.end381 ], [ %level.sroa.148.12, %if.end271.thread ], [ %level.sroa.148.12, %if.then275 ]
  %residency391 = getelementptr inbounds %struct.Record, ptr %records, i64 %44, i32 2
  store i32 %residency91.11319, ptr %residency391, align 4
  store i64 %inc1051299, ptr %last_touch, align 8
  br i1 %74, label %if.then394, label %if.end395

if.then394:
  %and.i1059 = lshr i32 %residency91.11319, 1
  %and.lobit.i1060 = and i32 %and.i1059, 1
  %127 = xor i32 %and.lobit.i1060, 1
  %128 = zext i32 %127 to i64
  %arrayidx.i.i1064 = getelementptr inbounds i64, ptr %ring_of, i64 %shr.i737
  %129 = load i64, ptr %arrayidx.i.i1064, align 8
  %arrayidx1.i.i1065 = getelementptr inbounds i64, ptr %dirty_lines, i64 %129
  %130 = load i64, ptr %arrayidx1.i.i1065, align 8
  %add.i1066 = add nsw i64 %130, %128
  store i64 %add.i1066, ptr %arrayidx1.i.i1065, align 8
  %or.i1068 = or i32 %residency91.11319, 2
  store i32 %or.i1068, ptr %residency391, align 4
  br label %if.end395

if.end395:
  %inc397 = add nsw i64 %at.1, 1
  br label %for.cond
}

define dso_local i64 @find_keys(i64 noundef %count, ptr noundef readonly captures(none) %lines, ptr noundef readonly captures(none) %threads, i64 noundef %cores, ptr noalias noundef writeonly captures(none) %keys) local_unnamed_addr {
entry:
  %cmp32 = icmp sgt i64 %count, 0
  br i1 %cmp32, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %cmp1 = icmp eq i64 %cores, 1
  %conv3 = trunc i64 %cores to i32
  br label %for.body

for.cond.cleanup:
  %highest.0.lcssa = phi i64 [ 0, %entry ], [ %.highest.0, %cond.end ]
  ret i64 %highest.0.lcssa

for.body:
  %highest.035 = phi i64 [ 0, %for.body.lr.ph ], [ %.highest.0, %cond.end ]
  %at.033 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %cond.end ]
  %arrayidx = getelementptr inbounds i64, ptr %threads, i64 %at.033
  %0 = load i64, ptr %arrayidx, align 8
  br i1 %cmp1, label %cond.end, label %cond.false

cond.false:
  %conv = trunc i64 %0 to i32
  %div = udiv i32 %conv, %conv3
  %conv4 = zext i32 %div to i64
  br label %cond.end

cond.end:
  %cond = phi i64 [ %conv4, %cond.false ], [ %0, %for.body ]
  %shl = shl i64 %cond, 55
  %arrayidx5 = getelementptr inbounds i64, ptr %lines, i64 %at.033
  %1 = load i64, ptr %arrayidx5, align 8
  %and = and i64 %1, 36028797018963967
  %or = or i64 %and, %shl
  %arrayidx6 = getelementptr inbounds i64, ptr %keys, i64 %at.033
  store i64 %or, ptr %arrayidx6, align 8
  %cmp8 = icmp sgt i64 %0, %highest.035
  %.highest.0 = select i1 %cmp8, i64 %0, i64 %highest.035
  %inc = add nuw nsw i64 %at.033, 1
  %exitcond.not = icmp eq i64 %inc, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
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

define dso_local i64 @count_in_turns(i64 noundef %count, ptr noundef readonly captures(none) %sites, ptr noundef readonly captures(none) %marks, i64 noundef %overdue, ptr noalias noundef captures(none) %turns, ptr noalias noundef captures(none) %in_turn) local_unnamed_addr {
entry:
  %cmp47 = icmp sgt i64 %count, 0
  br i1 %cmp47, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %step_start.0.lcssa = phi i64 [ 0, %entry ], [ %step_start.2, %cleanup ]
  ret i64 %step_start.0.lcssa

for.body:
  %step_start.051 = phi i64 [ %step_start.2, %cleanup ], [ 0, %entry ]
  %at.049 = phi i64 [ %.pre53, %cleanup ], [ 0, %entry ]
  %is_in_step.048 = phi i32 [ %cond, %cleanup ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i64, ptr %sites, i64 %at.049
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i8, ptr %marks, i64 %0
  %1 = load i8, ptr %arrayidx1, align 1
  %tobool.not = icmp eq i8 %1, 0
  %cmp3 = icmp eq i8 %1, 1
  %conv4 = zext i1 %cmp3 to i32
  %cond = select i1 %tobool.not, i32 %is_in_step.048, i32 %conv4
  %tobool5.not = icmp eq i32 %cond, 0
  %.pre53 = add nuw nsw i64 %at.049, 1
  br i1 %tobool5.not, label %if.end, label %land.lhs.true

land.lhs.true:
  %cmp6 = icmp slt i64 %.pre53, %count
  br i1 %cmp6, label %cleanup, label %lor.lhs.false

lor.lhs.false:
  %arrayidx8 = getelementptr inbounds i64, ptr %turns, i64 %step_start.051
  %2 = load i64, ptr %arrayidx8, align 8
  %cmp9.not = icmp slt i64 %2, %overdue
  br i1 %cmp9.not, label %if.end, label %cleanup

if.end:
  %sub = sub i64 %.pre53, %step_start.051
  %arrayidx12 = getelementptr inbounds i64, ptr %turns, i64 %at.049
  %3 = load i64, ptr %arrayidx12, align 8
  %arrayidx13 = getelementptr inbounds i64, ptr %in_turn, i64 %3
  %4 = load i64, ptr %arrayidx13, align 8
  %add14 = add nsw i64 %sub, %4
  store i64 %add14, ptr %arrayidx13, align 8
  %cmp1545 = icmp slt i64 %step_start.051, %at.049
  br i1 %cmp1545, label %while.body.preheader, label %while.end

while.body.preheader:
  %inc54 = add nsw i64 %step_start.051, 1
  %arrayidx1855 = getelementptr inbounds i64, ptr %turns, i64 %step_start.051
  store i64 %3, ptr %arrayidx1855, align 8
  %cmp1556 = icmp slt i64 %inc54, %at.049
  br i1 %cmp1556, label %while.body.while.body_crit_edge, label %while.end

while.body.while.body_crit_edge:
  %inc57 = phi i64 [ %inc, %while.body.while.body_crit_edge ], [ %inc54, %while.body.preheader ]
  %.pre = load i64, ptr %arrayidx12, align 8
  %inc = add nsw i64 %inc57, 1
  %arrayidx18 = getelementptr inbounds i64, ptr %turns, i64 %inc57
  store i64 %.pre, ptr %arrayidx18, align 8
  %cmp15 = icmp slt i64 %inc, %at.049
  br i1 %cmp15, label %while.body.while.body_crit_edge, label %while.end

while.end:
  %step_start.1.lcssa = phi i64 [ %step_start.051, %if.end ], [ %inc54, %while.body.preheader ], [ %inc, %while.body.while.body_crit_edge ]
  %inc19 = add nsw i64 %step_start.1.lcssa, 1
  br label %cleanup

cleanup:
  %step_start.2 = phi i64 [ %step_start.051, %land.lhs.true ], [ %step_start.051, %lor.lhs.false ], [ %inc19, %while.end ]
  %exitcond.not = icmp eq i64 %.pre53, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local void @place_in_turns(i64 noundef %count, ptr noundef readonly captures(none) %turns, ptr noalias noundef captures(none) %next_places, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, ptr noundef readonly captures(none) %is_store, ptr noundef readonly captures(none) %sites, i64 noundef %thread, ptr noalias noundef writeonly captures(none) %all_addresses, ptr noalias noundef writeonly captures(none) %all_sizes, ptr noalias noundef writeonly captures(none) %all_is_store, ptr noalias noundef writeonly captures(none) %all_sites, ptr noalias noundef writeonly captures(none) %all_threads) local_unnamed_addr {
entry:
  %cmp24 = icmp sgt i64 %count, 0
  br i1 %cmp24, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %at.025 = phi i64 [ %inc11, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i64, ptr %turns, i64 %at.025
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %next_places, i64 %0
  %1 = load i64, ptr %arrayidx1, align 8
  %inc = add nsw i64 %1, 1
  store i64 %inc, ptr %arrayidx1, align 8
  %arrayidx2 = getelementptr inbounds i64, ptr %addresses, i64 %at.025
  %2 = load i64, ptr %arrayidx2, align 8
  %arrayidx3 = getelementptr inbounds i64, ptr %all_addresses, i64 %1
  store i64 %2, ptr %arrayidx3, align 8
  %arrayidx4 = getelementptr inbounds i64, ptr %sizes, i64 %at.025
  %3 = load i64, ptr %arrayidx4, align 8
  %arrayidx5 = getelementptr inbounds i64, ptr %all_sizes, i64 %1
  store i64 %3, ptr %arrayidx5, align 8
  %arrayidx6 = getelementptr inbounds i8, ptr %is_store, i64 %at.025
  %4 = load i8, ptr %arrayidx6, align 1
  %arrayidx7 = getelementptr inbounds i8, ptr %all_is_store, i64 %1
  store i8 %4, ptr %arrayidx7, align 1
  %arrayidx8 = getelementptr inbounds i64, ptr %sites, i64 %at.025
  %5 = load i64, ptr %arrayidx8, align 8
  %arrayidx9 = getelementptr inbounds i64, ptr %all_sites, i64 %1
  store i64 %5, ptr %arrayidx9, align 8
  %arrayidx10 = getelementptr inbounds i64, ptr %all_threads, i64 %1
  store i64 %thread, ptr %arrayidx10, align 8
  %inc11 = add nuw nsw i64 %at.025, 1
  %exitcond.not = icmp eq i64 %inc11, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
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
