; Made by `make c-parts`, from C sources with the SHA-256 8cac147ceb324b11603c63186d5bb5515af4e7574a8442fe149792b8dd572f44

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

define dso_local void @touch_copies(ptr noalias noundef captures(none) %settings, ptr noalias noundef %records, ptr noundef %groups, ptr noundef %next_group, ptr noalias noundef %dirty_lines, ptr noalias noundef captures(none) %written, ptr noalias noundef captures(none) %all_ways, ptr noalias noundef %all_stamps, ptr noalias noundef captures(none) %set_states, ptr noalias noundef captures(none) %twins, ptr noalias noundef captures(none) %all_nodes, i64 noundef %count, ptr noundef readonly captures(none) %slots, ptr noundef readonly captures(none) %sets, i64 noundef %set_mask, ptr noundef readonly captures(none) %is_store, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %ends, ptr noundef readonly captures(none) %sites, ptr noundef readonly captures(none) %threads, ptr noundef readonly captures(none) %write_slots, ptr noundef readonly captures(none) %write_times, ptr noundef readonly captures(none) %claim_slots, ptr noundef readonly captures(none) %claim_sets, ptr noundef readonly captures(none) %claim_times, ptr noundef readonly captures(none) %writes_before_claim, ptr noalias noundef writeonly captures(none) %missed, ptr noalias noundef writeonly captures(none) %victims, ptr noalias noundef writeonly captures(none) %victim_addresses, ptr noalias noundef writeonly captures(none) %outcomes, ptr noalias noundef writeonly captures(none) %depths, ptr noalias noundef %write_backs, ptr noalias noundef %claims, ptr noalias noundef %losses, ptr noalias noundef writeonly captures(none) %takings, ptr noalias noundef writeonly captures(none) %totals) local_unnamed_addr {
entry:
  %low.i958 = alloca i64, align 8
  %high.i959 = alloca i64, align 8
  %low.i = alloca i64, align 8
  %high.i = alloca i64, align 8
  %level.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 0
  %level.sroa.0.0.copyload = load i64, ptr %level.sroa.0.0..sroa_idx, align 8
  %level.sroa.8.0..sroa_idx1008 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 1
  %level.sroa.8.0.copyload = load i64, ptr %level.sroa.8.0..sroa_idx1008, align 8
  %level.sroa.16.0..sroa_idx1017 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 2
  %level.sroa.16.0.copyload = load i64, ptr %level.sroa.16.0..sroa_idx1017, align 8
  %level.sroa.18.0..sroa_idx1020 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 3
  %level.sroa.18.0.copyload = load i64, ptr %level.sroa.18.0..sroa_idx1020, align 8
  %level.sroa.27.0..sroa_idx1030 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 4
  %level.sroa.27.0.copyload = load i64, ptr %level.sroa.27.0..sroa_idx1030, align 8
  %level.sroa.31.0..sroa_idx1035 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 5
  %level.sroa.31.0.copyload = load i64, ptr %level.sroa.31.0..sroa_idx1035, align 8
  %level.sroa.34.0..sroa_idx1039 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 6
  %level.sroa.34.0.copyload = load i64, ptr %level.sroa.34.0..sroa_idx1039, align 8
  %level.sroa.36.0..sroa_idx1042 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 7
  %level.sroa.36.0.copyload = load i64, ptr %level.sroa.36.0..sroa_idx1042, align 8
  %level.sroa.37.0..sroa_idx1044 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 8
  %level.sroa.37.0.copyload = load i64, ptr %level.sroa.37.0..sroa_idx1044, align 8
  %level.sroa.40.0..sroa_idx1048 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 9
  %level.sroa.40.0.copyload = load i64, ptr %level.sroa.40.0..sroa_idx1048, align 8
  %level.sroa.41.0..sroa_idx1050 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 10
  %level.sroa.41.0.copyload = load i64, ptr %level.sroa.41.0..sroa_idx1050, align 8
  %level.sroa.43.0..sroa_idx1053 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 11
  %level.sroa.43.0.copyload = load i64, ptr %level.sroa.43.0..sroa_idx1053, align 8
  %level.sroa.46.0..sroa_idx1057 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 12
  %level.sroa.46.0.copyload = load i64, ptr %level.sroa.46.0..sroa_idx1057, align 8
  %level.sroa.48.0..sroa_idx1060 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 13
  %level.sroa.48.0.copyload = load i64, ptr %level.sroa.48.0..sroa_idx1060, align 8
  %cmp = icmp eq i64 %level.sroa.27.0.copyload, 0
  %tobool16.not = icmp eq i64 %level.sroa.43.0.copyload, 0
  %cmp18 = icmp ne i64 %level.sroa.31.0.copyload, 2
  br label %while.cond

while.cond:
  %write_count.0 = phi i64 [ 0, %entry ], [ %inc, %while.cond ]
  %arrayidx = getelementptr inbounds i64, ptr %write_times, i64 %write_count.0
  %0 = load i64, ptr %arrayidx, align 8
  %cmp19.not = icmp eq i64 %0, -1
  %inc = add nuw nsw i64 %write_count.0, 1
  br i1 %cmp19.not, label %for.cond.preheader, label %while.cond

for.cond.preheader:
  %tobool.not = icmp ne i64 %level.sroa.37.0.copyload, 0
  %or.cond624 = select i1 %tobool.not, i1 %cmp, i1 false
  %or.cond625 = select i1 %or.cond624, i1 %tobool16.not, i1 false
  %spec.select1213 = select i1 %or.cond625, i1 %cmp18, i1 false
  %tobool24.not = icmp eq i64 %level.sroa.37.0.copyload, 0
  %capacity1.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 0, i32 0
  %tobool31.not.i = icmp eq i64 %level.sroa.41.0.copyload, 0
  %add33 = add nsw i64 %write_count.0, %count
  %tobool1.not.i = icmp eq i64 %level.sroa.46.0.copyload, 0
  %tobool45.not = icmp eq i64 %level.sroa.31.0.copyload, 0
  %tobool222 = icmp ne i64 %level.sroa.41.0.copyload, 0
  %cmp13.i = icmp sgt i64 %level.sroa.8.0.copyload, 0
  %tobool266 = icmp ne i64 %level.sroa.36.0.copyload, 0
  %cmp2.i = icmp eq i64 %level.sroa.27.0.copyload, 3
  %cmp15.i = icmp eq i64 %level.sroa.27.0.copyload, 2
  %cmp2177.i = icmp sgt i64 %level.sroa.8.0.copyload, 1
  %tobool345.not = icmp eq i64 %level.sroa.40.0.copyload, 0
  %low.i.0.sroa_cast1250 = bitcast ptr %low.i to ptr
  %high.i.0.sroa_cast1248 = bitcast ptr %high.i to ptr
  %low.i958.0.sroa_cast1254 = bitcast ptr %low.i958 to ptr
  %high.i959.0.sroa_cast1252 = bitcast ptr %high.i959 to ptr
  br label %for.cond

for.cond:
  %level.sroa.157.0 = phi i64 [ %level.sroa.157.2, %if.end371 ], [ 0, %for.cond.preheader ]
  %level.sroa.153.0 = phi i64 [ %level.sroa.153.9, %if.end371 ], [ 0, %for.cond.preheader ]
  %level.sroa.149.0 = phi i64 [ %level.sroa.149.4, %if.end371 ], [ 0, %for.cond.preheader ]
  %level.sroa.130.0 = phi i64 [ %level.sroa.130.141210, %if.end371 ], [ 0, %for.cond.preheader ]
  %level.sroa.116.0 = phi i64 [ %level.sroa.116.11211, %if.end371 ], [ 0, %for.cond.preheader ]
  %at.0 = phi i64 [ %inc373, %if.end371 ], [ 0, %for.cond.preheader ]
  %now.0 = phi i64 [ %inc971197, %if.end371 ], [ %level.sroa.48.0.copyload, %for.cond.preheader ]
  %claimed.0 = phi i64 [ %claimed.1.lcssa, %if.end371 ], [ 0, %for.cond.preheader ]
  %writes.0 = phi i64 [ %writes.1.lcssa, %if.end371 ], [ 0, %for.cond.preheader ]
  br i1 %spec.select1213, label %if.then, label %if.end

if.then:
  %1 = load i64, ptr %capacity1.i, align 8
  %cmp85.i = icmp slt i64 %at.0, %count
  br i1 %cmp85.i, label %for.body.i, label %plain_hits.exit

for.body.i:
  %at.addr.087.i = phi i64 [ %inc47.i, %for.inc.i ], [ %at.0, %if.then ]
  %now.addr.086.i = phi i64 [ %inc.i, %for.inc.i ], [ %now.0, %if.then ]
  %arrayidx2.i = getelementptr inbounds i64, ptr %slots, i64 %at.addr.087.i
  %2 = load i64, ptr %arrayidx2.i, align 8
  %shr.i = ashr i64 %2, 5
  %residency4.i = getelementptr inbounds %struct.Record, ptr %records, i64 %2, i32 2
  %3 = load i32, ptr %residency4.i, align 4
  %and.i = lshr i32 %3, 1
  %arrayidx6.i = getelementptr inbounds i64, ptr %next_group, i64 %shr.i
  %4 = load i64, ptr %arrayidx6.i, align 8
  %cmp7.i = icmp eq i64 %4, %shr.i
  %conv8.i = zext i1 %cmp7.i to i32
  %and9.i = and i32 %and.i, %conv8.i
  %node.i = getelementptr inbounds %struct.Record, ptr %records, i64 %2, i32 1
  %5 = load i32, ptr %node.i, align 8
  %cmp10.i = icmp eq i32 %5, -1
  %6 = zext i1 %cmp10.i to i64
  %and13.i = and i64 %level.sroa.41.0.copyload, %6
  %conv14.i = trunc i64 %and13.i to i32
  %and15.i = and i32 %3, 9
  %cmp16.i = icmp ne i32 %and15.i, 1
  %conv17.i = zext i1 %cmp16.i to i32
  %or.i = or i32 %conv14.i, %conv17.i
  %arrayidx18.i = getelementptr inbounds i8, ptr %is_store, i64 %at.addr.087.i
  %7 = load i8, ptr %arrayidx18.i, align 1
  %conv19.i = sext i8 %7 to i32
  %cmp20.i = icmp slt i32 %and9.i, %conv19.i
  %conv21.i = zext i1 %cmp20.i to i32
  %or22.i = or i32 %or.i, %conv21.i
  %tobool.not.i = icmp eq i32 %or22.i, 0
  br i1 %tobool.not.i, label %if.end.i, label %plain_hits.exit

if.end.i:
  %arrayidx.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i
  %8 = load i64, ptr %arrayidx.i.i, align 8
  %shr1.i.i = ashr i64 %8, 50
  %mul.i = mul nsw i64 %shr1.i.i, %level.sroa.0.0.copyload
  %arrayidx25.i = getelementptr inbounds i64, ptr %sets, i64 %at.addr.087.i
  %9 = load i64, ptr %arrayidx25.i, align 8
  %and26.i = and i64 %9, %set_mask
  %add.i = add nsw i64 %and26.i, %mul.i
  %mul28.i = mul nsw i64 %add.i, %level.sroa.8.0.copyload
  br i1 %tobool31.not.i, label %for.inc.i, label %if.then32.i

if.then32.i:
  %mul34.i = mul nsw i64 %shr1.i.i, %1
  %add.ptr.i = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul34.i
  %conv36.i = sext i32 %5 to i64
  %newest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i.i, i32 3
  %10 = load i64, ptr %newest.i.i, align 8
  %cmp.i.i = icmp eq i64 %10, %conv36.i
  br i1 %cmp.i.i, label %for.inc.i, label %if.end.i.i

if.end.i.i:
  %older1.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv36.i, i32 1
  %11 = load i32, ptr %older1.i.i, align 4
  %newer3.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv36.i, i32 2
  %12 = load i32, ptr %newer3.i.i, align 4
  %conv4.i.i = sext i32 %12 to i64
  %oldest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i.i, i32 2
  %13 = load i64, ptr %oldest.i.i, align 8
  %cmp5.i.i = icmp eq i64 %13, %conv36.i
  br i1 %cmp5.i.i, label %if.then7.i.i, label %if.else.i.i

if.then7.i.i:
  store i64 %conv4.i.i, ptr %oldest.i.i, align 8
  br label %if.end15.i.i

if.else.i.i:
  %conv.i.i = sext i32 %11 to i64
  %newer11.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv.i.i, i32 2
  store i32 %12, ptr %newer11.i.i, align 4
  %older14.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv4.i.i, i32 1
  store i32 %11, ptr %older14.i.i, align 4
  br label %if.end15.i.i

if.end15.i.i:
  %newer.i.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %10, i32 2
  store i32 %5, ptr %newer.i.i.i, align 4
  %conv2.i.i.i = trunc i64 %10 to i32
  store i32 %conv2.i.i.i, ptr %older1.i.i, align 4
  store i64 %conv36.i, ptr %newest.i.i, align 8
  br label %for.inc.i

for.inc.i:
  %inc.i = add nsw i64 %now.addr.086.i, 1
  %last_touch.i = getelementptr inbounds %struct.Record, ptr %records, i64 %2, i32 0
  store i64 %inc.i, ptr %last_touch.i, align 8
  %shr38.i = ashr i32 %3, 4
  %conv39.i = sext i32 %shr38.i to i64
  %add40.i = add nsw i64 %mul28.i, %conv39.i
  %arrayidx41.i = getelementptr inbounds i64, ptr %all_stamps, i64 %add40.i
  store i64 %inc.i, ptr %arrayidx41.i, align 8
  %inc47.i = add i64 %at.addr.087.i, 1
  %exitcond.not.i = icmp eq i64 %inc47.i, %count
  br i1 %exitcond.not.i, label %plain_hits.exit, label %for.body.i

plain_hits.exit:
  %at.addr.0.lcssa.i = phi i64 [ %at.0, %if.then ], [ %count, %for.inc.i ], [ %at.addr.087.i, %for.body.i ]
  %sub = sub i64 %now.0, %at.0
  %add21 = add i64 %sub, %at.addr.0.lcssa.i
  br label %if.end

if.end:
  %at.1 = phi i64 [ %at.addr.0.lcssa.i, %plain_hits.exit ], [ %at.0, %for.cond ]
  %now.1 = phi i64 [ %add21, %plain_hits.exit ], [ %now.0, %for.cond ]
  br i1 %tobool24.not, label %while.body25.outer, label %while.end70

while.body25.outer:
  %writes.11224.ph = phi i64 [ %inc66, %if.end65 ], [ %writes.0, %if.end ]
  %claimed.11223.ph = phi i64 [ %claimed.11223, %if.end65 ], [ %claimed.0, %if.end ]
  %level.sroa.130.11222.ph = phi i64 [ %level.sroa.130.5, %if.end65 ], [ %level.sroa.130.0, %if.end ]
  %level.sroa.149.11221.ph = phi i64 [ %level.sroa.149.11221, %if.end65 ], [ %level.sroa.149.0, %if.end ]
  %level.sroa.153.11220.ph = phi i64 [ %level.sroa.153.11220, %if.end65 ], [ %level.sroa.153.0, %if.end ]
  br label %while.body25

while.body25:
  %claimed.11223 = phi i64 [ %inc52, %if.end51 ], [ %claimed.11223.ph, %while.body25.outer ]
  %level.sroa.130.11222 = phi i64 [ %level.sroa.130.2.lcssa, %if.end51 ], [ %level.sroa.130.11222.ph, %while.body25.outer ]
  %level.sroa.149.11221 = phi i64 [ %level.sroa.149.2, %if.end51 ], [ %level.sroa.149.11221.ph, %while.body25.outer ]
  %level.sroa.153.11220 = phi i64 [ %level.sroa.153.2.lcssa, %if.end51 ], [ %level.sroa.153.11220.ph, %while.body25.outer ]
  %arrayidx26 = getelementptr inbounds i64, ptr %claim_times, i64 %claimed.11223
  %14 = load i64, ptr %arrayidx26, align 8
  %cmp27 = icmp eq i64 %14, %at.1
  br i1 %cmp27, label %land.lhs.true28, label %if.else

land.lhs.true28:
  %arrayidx29 = getelementptr inbounds i64, ptr %writes_before_claim, i64 %claimed.11223
  %15 = load i64, ptr %arrayidx29, align 8
  %cmp30 = icmp eq i64 %15, %writes.11224.ph
  br i1 %cmp30, label %if.then31, label %if.else

if.then31:
  %arrayidx32 = getelementptr inbounds i64, ptr %claim_slots, i64 %claimed.11223
  %16 = load i64, ptr %arrayidx32, align 8
  %add34 = add nsw i64 %add33, %claimed.11223
  %shr.i627 = ashr i64 %16, 5
  %arrayidx.i = getelementptr inbounds i64, ptr %next_group, i64 %shr.i627
  %17 = load i64, ptr %arrayidx.i, align 8
  %shl.i = shl i64 %17, 5
  %and.i628 = and i64 %16, 31
  %or.i629 = or i64 %shl.i, %and.i628
  %cmp37.not1215 = icmp eq i64 %or.i629, %16
  br i1 %cmp37.not1215, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %arrayidx41 = getelementptr inbounds i64, ptr %claim_sets, i64 %claimed.11223
  br label %for.body

for.cond.cleanup:
  %level.sroa.153.2.lcssa = phi i64 [ %level.sroa.153.11220, %if.then31 ], [ %level.sroa.153.4, %for.inc ]
  %level.sroa.130.2.lcssa = phi i64 [ %level.sroa.130.11222, %if.then31 ], [ %level.sroa.130.4, %for.inc ]
  br i1 %tobool45.not, label %if.end51, label %if.then46

for.body:
  %other.01218 = phi i64 [ %or.i629, %for.body.lr.ph ], [ %or.i650, %for.inc ]
  %level.sroa.130.21217 = phi i64 [ %level.sroa.130.11222, %for.body.lr.ph ], [ %level.sroa.130.4, %for.inc ]
  %level.sroa.153.21216 = phi i64 [ %level.sroa.153.11220, %for.body.lr.ph ], [ %level.sroa.153.4, %for.inc ]
  %residency = getelementptr inbounds %struct.Record, ptr %records, i64 %other.01218, i32 2
  %18 = load i32, ptr %residency, align 4
  %and = and i32 %18, 1
  %tobool39.not = icmp eq i32 %and, 0
  br i1 %tobool39.not, label %for.inc, label %if.then40

if.then40:
  %19 = load i64, ptr %arrayidx41, align 8
  %and.i631 = and i32 %18, 2
  %tobool.not.i632 = icmp eq i32 %and.i631, 0
  br i1 %tobool.not.i632, label %if.end.i633, label %if.then.i

if.then.i:
  %shr.i.i.i.i = ashr i64 %other.01218, 5
  %arrayidx.i.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i
  %20 = load i64, ptr %arrayidx.i.i.i.i, align 8
  %shr1.i.i.i.i = ashr i64 %20, 50
  %mul.i.i.i = mul nsw i64 %shr1.i.i.i.i, %level.sroa.18.0.copyload
  %and.i.i.i.i = shl i64 %20, 5
  %shl.i.i.i.i = and i64 %and.i.i.i.i, 36028797018963936
  %and1.i.i.i.i = and i64 %other.01218, 31
  %or.i.i.i.i = or i64 %shl.i.i.i.i, %and1.i.i.i.i
  %tmp.sroa.0.0..sroa_idx.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.21217, i32 0
  store i64 %or.i.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i.i, align 8
  %tmp.sroa.4.0..sroa_idx21.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.21217, i32 1
  store i64 %mul.i.i.i, ptr %tmp.sroa.4.0..sroa_idx21.i.i, align 8
  %tmp.sroa.5.0..sroa_idx23.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.21217, i32 2
  store i64 %add34, ptr %tmp.sroa.5.0..sroa_idx23.i.i, align 8
  %tmp.sroa.6.0..sroa_idx25.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.21217, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx25.i.i, align 8
  %tmp.sroa.7.0..sroa_idx27.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.21217, i32 4
  store i64 %level.sroa.130.21217, ptr %tmp.sroa.7.0..sroa_idx27.i.i, align 8
  %inc.i.i = add nsw i64 %level.sroa.130.21217, 1
  %and.i.i = lshr i32 %18, 1
  %and.lobit.i.i = and i32 %and.i.i, 1
  %21 = zext i32 %and.lobit.i.i to i64
  %arrayidx6.i.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i.i
  %22 = load i64, ptr %arrayidx6.i.i, align 8
  %sub.i.i = sub nsw i64 %22, %21
  store i64 %sub.i.i, ptr %arrayidx6.i.i, align 8
  %and10.i.i = and i32 %18, -3
  br label %if.end.i633

if.end.i633:
  %23 = phi i32 [ %18, %if.then40 ], [ %and10.i.i, %if.then.i ]
  %level.sroa.130.3 = phi i64 [ %level.sroa.130.21217, %if.then40 ], [ %inc.i.i, %if.then.i ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i, label %if.then2.i

if.end.if.end5_crit_edge.i:
  %.pre.i = ashr i64 %other.01218, 5
  %arrayidx.i.i636.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i
  %.pre = load i64, ptr %arrayidx.i.i636.phi.trans.insert, align 8
  %.pre1261 = ashr i64 %.pre, 50
  br label %take.exit

if.then2.i:
  %inc.i634 = add nsw i64 %level.sroa.153.21216, 1
  %shr.i.i.i = ashr i64 %other.01218, 5
  %arrayidx.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i
  %24 = load i64, ptr %arrayidx.i.i.i, align 8
  %shr1.i.i.i = ashr i64 %24, 50
  %mul.i.i = mul nsw i64 %shr1.i.i.i, %level.sroa.18.0.copyload
  %and.i.i.i = shl i64 %24, 5
  %shl.i.i.i = and i64 %and.i.i.i, 36028797018963936
  %and1.i.i.i = and i64 %other.01218, 31
  %or.i.i.i = or i64 %shl.i.i.i, %and1.i.i.i
  %tmp.sroa.0.0..sroa_idx.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.21216, i32 0
  store i64 %or.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i, align 8
  %tmp.sroa.4.0..sroa_idx35.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.21216, i32 1
  store i64 %mul.i.i, ptr %tmp.sroa.4.0..sroa_idx35.i, align 8
  %tmp.sroa.5.0..sroa_idx37.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.21216, i32 2
  store i64 %add34, ptr %tmp.sroa.5.0..sroa_idx37.i, align 8
  %tmp.sroa.6.0..sroa_idx39.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.21216, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx39.i, align 8
  %tmp.sroa.7.0..sroa_idx41.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.21216, i32 4
  store i64 %level.sroa.130.3, ptr %tmp.sroa.7.0..sroa_idx41.i, align 8
  br label %take.exit

take.exit:
  %shr1.i.i637.pre-phi = phi i64 [ %.pre1261, %if.end.if.end5_crit_edge.i ], [ %shr1.i.i.i, %if.then2.i ]
  %level.sroa.153.3 = phi i64 [ %level.sroa.153.21216, %if.end.if.end5_crit_edge.i ], [ %inc.i634, %if.then2.i ]
  %mul.i638 = mul nsw i64 %shr1.i.i637.pre-phi, %level.sroa.0.0.copyload
  %add.i639 = add nsw i64 %mul.i638, %19
  %mul8.i = mul nsw i64 %add.i639, %level.sroa.8.0.copyload
  %shr.i642 = ashr i32 %23, 4
  %conv.i = sext i32 %shr.i642 to i64
  %add10.i = add nsw i64 %mul8.i, %conv.i
  %arrayidx11.i = getelementptr inbounds i64, ptr %all_stamps, i64 %add10.i
  store i64 0, ptr %arrayidx11.i, align 8
  %and13.i643 = and i32 %23, 8
  %or.i644 = or i32 %and13.i643, 4
  store i32 %or.i644, ptr %residency, align 4
  br label %for.inc

for.inc:
  %level.sroa.153.4 = phi i64 [ %level.sroa.153.21216, %for.body ], [ %level.sroa.153.3, %take.exit ]
  %level.sroa.130.4 = phi i64 [ %level.sroa.130.21217, %for.body ], [ %level.sroa.130.3, %take.exit ]
  %shr.i646 = ashr i64 %other.01218, 5
  %arrayidx.i647 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i646
  %25 = load i64, ptr %arrayidx.i647, align 8
  %shl.i648 = shl i64 %25, 5
  %and.i649 = and i64 %other.01218, 31
  %or.i650 = or i64 %shl.i648, %and.i649
  %cmp37.not = icmp eq i64 %or.i650, %16
  br i1 %cmp37.not, label %for.cond.cleanup, label %for.body

if.then46:
  %inc49 = add nsw i64 %level.sroa.149.11221, 1
  %arrayidx.i.i652 = getelementptr inbounds i64, ptr %groups, i64 %shr.i627
  %26 = load i64, ptr %arrayidx.i.i652, align 8
  %shr1.i.i653 = ashr i64 %26, 50
  %mul.i654 = mul nsw i64 %shr1.i.i653, %level.sroa.18.0.copyload
  %and.i.i655 = shl i64 %26, 5
  %shl.i.i = and i64 %and.i.i655, 36028797018963936
  %or.i.i = or i64 %shl.i.i, %and.i628
  %tmp.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.11221, i32 0
  store i64 %or.i.i, ptr %tmp.sroa.0.0..sroa_idx, align 8
  %tmp.sroa.4.0..sroa_idx994 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.11221, i32 1
  store i64 %mul.i654, ptr %tmp.sroa.4.0..sroa_idx994, align 8
  %tmp.sroa.5.0..sroa_idx996 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.11221, i32 2
  store i64 %add34, ptr %tmp.sroa.5.0..sroa_idx996, align 8
  %tmp.sroa.6.0..sroa_idx998 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.11221, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx998, align 8
  %tmp.sroa.7.0..sroa_idx1000 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.11221, i32 4
  store i64 %level.sroa.130.2.lcssa, ptr %tmp.sroa.7.0..sroa_idx1000, align 8
  br label %if.end51

if.end51:
  %level.sroa.149.2 = phi i64 [ %level.sroa.149.11221, %for.cond.cleanup ], [ %inc49, %if.then46 ]
  %inc52 = add nsw i64 %claimed.11223, 1
  br label %while.body25

if.else:
  %arrayidx53 = getelementptr inbounds i64, ptr %write_times, i64 %writes.11224.ph
  %27 = load i64, ptr %arrayidx53, align 8
  %cmp54 = icmp eq i64 %27, %at.1
  br i1 %cmp54, label %if.then55, label %while.end70

if.then55:
  %arrayidx57 = getelementptr inbounds i64, ptr %write_slots, i64 %writes.11224.ph
  %28 = load i64, ptr %arrayidx57, align 8
  %residency59 = getelementptr inbounds %struct.Record, ptr %records, i64 %28, i32 2
  %29 = load i32, ptr %residency59, align 4
  %and60 = and i32 %29, 1
  %tobool61.not = icmp eq i32 %and60, 0
  br i1 %tobool61.not, label %if.else63, label %if.then62

if.then62:
  %and.i658 = lshr i32 %29, 1
  %and.lobit.i = and i32 %and.i658, 1
  %30 = xor i32 %and.lobit.i, 1
  %31 = zext i32 %30 to i64
  %shr.i659 = ashr i64 %28, 5
  %arrayidx1.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i659
  %32 = load i64, ptr %arrayidx1.i, align 8
  %add.i660 = add nsw i64 %32, %31
  store i64 %add.i660, ptr %arrayidx1.i, align 8
  %or.i662 = or i32 %29, 2
  br label %if.end65

if.else63:
  %add64 = add nsw i64 %writes.11224.ph, %count
  %shr.i.i.i665 = ashr i64 %28, 5
  %arrayidx.i.i.i666 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i665
  %33 = load i64, ptr %arrayidx.i.i.i666, align 8
  %shr1.i.i.i667 = ashr i64 %33, 50
  %mul.i.i669 = mul nsw i64 %shr1.i.i.i667, %level.sroa.18.0.copyload
  %and.i.i.i670 = shl i64 %33, 5
  %shl.i.i.i671 = and i64 %and.i.i.i670, 36028797018963936
  %and1.i.i.i672 = and i64 %28, 31
  %or.i.i.i673 = or i64 %shl.i.i.i671, %and1.i.i.i672
  %tmp.sroa.0.0..sroa_idx.i675 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.11222, i32 0
  store i64 %or.i.i.i673, ptr %tmp.sroa.0.0..sroa_idx.i675, align 8
  %tmp.sroa.4.0..sroa_idx21.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.11222, i32 1
  store i64 %mul.i.i669, ptr %tmp.sroa.4.0..sroa_idx21.i, align 8
  %tmp.sroa.5.0..sroa_idx23.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.11222, i32 2
  store i64 %add64, ptr %tmp.sroa.5.0..sroa_idx23.i, align 8
  %tmp.sroa.6.0..sroa_idx25.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.11222, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx25.i, align 8
  %tmp.sroa.7.0..sroa_idx27.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.11222, i32 4
  store i64 %level.sroa.130.11222, ptr %tmp.sroa.7.0..sroa_idx27.i, align 8
  %inc.i676 = add nsw i64 %level.sroa.130.11222, 1
  %and.i679 = lshr i32 %29, 1
  %and.lobit.i680 = and i32 %and.i679, 1
  %34 = zext i32 %and.lobit.i680 to i64
  %arrayidx6.i682 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i665
  %35 = load i64, ptr %arrayidx6.i682, align 8
  %sub.i = sub nsw i64 %35, %34
  store i64 %sub.i, ptr %arrayidx6.i682, align 8
  %and10.i = and i32 %29, -3
  br label %if.end65

if.end65:
  %storemerge = phi i32 [ %or.i662, %if.then62 ], [ %and10.i, %if.else63 ]
  %level.sroa.130.5 = phi i64 [ %level.sroa.130.11222, %if.then62 ], [ %inc.i676, %if.else63 ]
  store i32 %storemerge, ptr %residency59, align 4
  %inc66 = add nsw i64 %writes.11224.ph, 1
  br label %while.body25.outer

while.end70:
  %level.sroa.153.1.lcssa = phi i64 [ %level.sroa.153.0, %if.end ], [ %level.sroa.153.11220, %if.else ]
  %level.sroa.149.1.lcssa = phi i64 [ %level.sroa.149.0, %if.end ], [ %level.sroa.149.11221, %if.else ]
  %level.sroa.130.1.lcssa = phi i64 [ %level.sroa.130.0, %if.end ], [ %level.sroa.130.11222, %if.else ]
  %claimed.1.lcssa = phi i64 [ %claimed.0, %if.end ], [ %claimed.11223, %if.else ]
  %writes.1.lcssa = phi i64 [ %writes.0, %if.end ], [ %writes.11224.ph, %if.else ]
  %cmp71 = icmp eq i64 %at.1, %count
  br i1 %cmp71, label %if.then72, label %if.end73

if.then72:
  store i64 %now.1, ptr %level.sroa.48.0..sroa_idx1060, align 8
  %level.sroa.116.176..sroa_idx = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 0
  store i64 %level.sroa.116.0, ptr %level.sroa.116.176..sroa_idx, align 8
  %level.sroa.130.176..sroa_idx1133 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 1
  store i64 %level.sroa.130.1.lcssa, ptr %level.sroa.130.176..sroa_idx1133, align 8
  %level.sroa.149.176..sroa_idx1148 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 2
  store i64 %level.sroa.149.1.lcssa, ptr %level.sroa.149.176..sroa_idx1148, align 8
  %level.sroa.153.176..sroa_idx1151 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 3
  store i64 %level.sroa.153.1.lcssa, ptr %level.sroa.153.176..sroa_idx1151, align 8
  %level.sroa.157.176..sroa_idx1154 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 4
  store i64 %level.sroa.157.0, ptr %level.sroa.157.176..sroa_idx1154, align 8
  ret void

if.end73:
  %add74 = add nsw i64 %at.1, 16
  %cmp75 = icmp slt i64 %add74, %count
  br i1 %cmp75, label %if.then76, label %if.end80

if.then76:
  %arrayidx78 = getelementptr inbounds i64, ptr %slots, i64 %add74
  %36 = load i64, ptr %arrayidx78, align 8
  %arrayidx79 = getelementptr inbounds %struct.Record, ptr %records, i64 %36
  %37 = bitcast ptr %arrayidx79 to ptr
  tail call void @llvm.prefetch.p0(ptr %37, i32 0, i32 3, i32 1)
  br label %if.end80

if.end80:
  %arrayidx82 = getelementptr inbounds i64, ptr %slots, i64 %at.1
  %38 = load i64, ptr %arrayidx82, align 8
  %shr.i683 = ashr i64 %38, 5
  %arrayidx.i684 = getelementptr inbounds i64, ptr %groups, i64 %shr.i683
  %39 = load i64, ptr %arrayidx.i684, align 8
  %shr1.i = ashr i64 %39, 50
  %arrayidx84 = getelementptr inbounds i64, ptr %sets, i64 %at.1
  %40 = load i64, ptr %arrayidx84, align 8
  %and85 = and i64 %40, %set_mask
  %last_touch = getelementptr inbounds %struct.Record, ptr %records, i64 %38, i32 0
  %41 = load i64, ptr %last_touch, align 8
  %cmp88 = icmp eq i64 %41, -1
  br i1 %cmp88, label %cond.end, label %cond.false

cond.false:
  %residency89 = getelementptr inbounds %struct.Record, ptr %records, i64 %38, i32 2
  %42 = load i32, ptr %residency89, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %42, %cond.false ], [ 0, %if.end80 ]
  br i1 %tobool24.not, label %land.end95.thread, label %land.end95

land.end95.thread:
  %inc971196 = add nsw i64 %now.1, 1
  br label %if.else156

land.end95:
  %arrayidx93 = getelementptr inbounds i8, ptr %is_store, i64 %at.1
  %43 = load i8, ptr %arrayidx93, align 1
  %tobool94.not = icmp eq i8 %43, 0
  %inc97 = add nsw i64 %now.1, 1
  br i1 %tobool94.not, label %if.else156, label %if.then99

if.then99:
  %arrayidx.i687 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i683
  %44 = load i64, ptr %arrayidx.i687, align 8
  %shl.i688 = shl i64 %44, 5
  %and.i689 = and i64 %38, 31
  %or.i690 = or i64 %shl.i688, %and.i689
  %cmp103.not1238 = icmp eq i64 %or.i690, %38
  br i1 %cmp103.not1238, label %for.cond.cleanup105, label %for.body106.lr.ph

for.body106.lr.ph:
  %arrayidx113 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %arrayidx114 = getelementptr inbounds i64, ptr %ends, i64 %at.1
  %and.i.i694 = shl i64 %39, 5
  %shl.i.i695 = and i64 %and.i.i694, 36028797018963936
  %or.i.i697 = or i64 %shl.i.i695, %and.i689
  %mul.i698 = mul nsw i64 %or.i.i697, %level.sroa.16.0.copyload
  %arrayidx128 = getelementptr inbounds i64, ptr %sites, i64 %at.1
  %arrayidx131 = getelementptr inbounds i64, ptr %threads, i64 %at.1
  br label %for.body106

for.cond.cleanup105:
  %level.sroa.153.6.lcssa = phi i64 [ %level.sroa.153.1.lcssa, %if.then99 ], [ %level.sroa.153.8, %for.inc134 ]
  %level.sroa.130.7.lcssa = phi i64 [ %level.sroa.130.1.lcssa, %if.then99 ], [ %level.sroa.130.9, %for.inc134 ]
  switch i64 %level.sroa.31.0.copyload, label %land.lhs.true142 [
    i64 2, label %if.then149
    i64 0, label %if.end180
  ]

for.body106:
  %other100.01241 = phi i64 [ %or.i690, %for.body106.lr.ph ], [ %or.i782, %for.inc134 ]
  %level.sroa.130.71240 = phi i64 [ %level.sroa.130.1.lcssa, %for.body106.lr.ph ], [ %level.sroa.130.9, %for.inc134 ]
  %level.sroa.153.61239 = phi i64 [ %level.sroa.153.1.lcssa, %for.body106.lr.ph ], [ %level.sroa.153.8, %for.inc134 ]
  %last_touch108 = getelementptr inbounds %struct.Record, ptr %records, i64 %other100.01241, i32 0
  %45 = load i64, ptr %last_touch108, align 8
  %cmp109 = icmp eq i64 %45, -1
  br i1 %cmp109, label %for.inc134, label %if.end112

if.end112:
  %46 = load i64, ptr %arrayidx113, align 8
  %47 = load i64, ptr %arrayidx114, align 8
  %sub.i699 = sub nsw i64 %47, %mul.i698
  %cmp.i = icmp slt i64 %sub.i699, %level.sroa.16.0.copyload
  %sub..i = select i1 %cmp.i, i64 %sub.i699, i64 %level.sroa.16.0.copyload
  %cond.i = add nsw i64 %sub..i, -1
  %shr.i700 = ashr i64 %cond.i, %level.sroa.34.0.copyload
  %sh_prom.i = zext i64 %shr.i700 to i128
  %shl.i701 = shl i128 2, %sh_prom.i
  %sub9.i = sub nsw i64 %46, %mul.i698
  %shr12.i = ashr i64 %sub9.i, %level.sroa.34.0.copyload
  %sh_prom13.i = zext i64 %shr12.i to i128
  %shl14.neg.i = shl nsw i128 -1, %sh_prom13.i
  %sub15.i = add i128 %shl.i701, %shl14.neg.i
  %bytes = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01241, i32 0
  %48 = load i128, ptr %bytes, align 8
  %or = or i128 %sub15.i, %48
  store i128 %or, ptr %bytes, align 8
  %residency118 = getelementptr inbounds %struct.Record, ptr %records, i64 %other100.01241, i32 2
  %49 = load i32, ptr %residency118, align 4
  %or119 = or i32 %49, 8
  store i32 %or119, ptr %residency118, align 4
  %and122 = and i32 %49, 1
  %tobool123.not = icmp eq i32 %and122, 0
  br i1 %tobool123.not, label %for.inc134, label %if.end125

if.end125:
  %and.i704 = and i32 %49, 2
  %tobool.not.i705 = icmp eq i32 %and.i704, 0
  br i1 %tobool.not.i705, label %if.end.i736, label %if.then.i733

if.then.i733:
  %shr.i.i.i.i709 = ashr i64 %other100.01241, 5
  %arrayidx.i.i.i.i710 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i709
  %50 = load i64, ptr %arrayidx.i.i.i.i710, align 8
  %shr1.i.i.i.i711 = ashr i64 %50, 50
  %mul.i.i.i713 = mul nsw i64 %shr1.i.i.i.i711, %level.sroa.18.0.copyload
  %and.i.i.i.i714 = shl i64 %50, 5
  %shl.i.i.i.i715 = and i64 %and.i.i.i.i714, 36028797018963936
  %and1.i.i.i.i716 = and i64 %other100.01241, 31
  %or.i.i.i.i717 = or i64 %shl.i.i.i.i715, %and1.i.i.i.i716
  %tmp.sroa.0.0..sroa_idx.i.i719 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.71240, i32 0
  store i64 %or.i.i.i.i717, ptr %tmp.sroa.0.0..sroa_idx.i.i719, align 8
  %tmp.sroa.4.0..sroa_idx21.i.i720 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.71240, i32 1
  store i64 %mul.i.i.i713, ptr %tmp.sroa.4.0..sroa_idx21.i.i720, align 8
  %tmp.sroa.5.0..sroa_idx23.i.i721 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.71240, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx23.i.i721, align 8
  %tmp.sroa.6.0..sroa_idx25.i.i722 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.71240, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx25.i.i722, align 8
  %tmp.sroa.7.0..sroa_idx27.i.i723 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.71240, i32 4
  store i64 %level.sroa.130.71240, ptr %tmp.sroa.7.0..sroa_idx27.i.i723, align 8
  %inc.i.i724 = add nsw i64 %level.sroa.130.71240, 1
  %and.i.i726 = lshr i32 %49, 1
  %and.lobit.i.i727 = and i32 %and.i.i726, 1
  %51 = zext i32 %and.lobit.i.i727 to i64
  %arrayidx6.i.i729 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i.i709
  %52 = load i64, ptr %arrayidx6.i.i729, align 8
  %sub.i.i730 = sub nsw i64 %52, %51
  store i64 %sub.i.i730, ptr %arrayidx6.i.i729, align 8
  %and10.i.i732 = and i32 %or119, -3
  br label %if.end.i736

if.end.i736:
  %53 = phi i32 [ %or119, %if.end125 ], [ %and10.i.i732, %if.then.i733 ]
  %level.sroa.130.8 = phi i64 [ %level.sroa.130.71240, %if.end125 ], [ %inc.i.i724, %if.then.i733 ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i738, label %if.then2.i759

if.end.if.end5_crit_edge.i738:
  %.pre.i737 = ashr i64 %other100.01241, 5
  %arrayidx.i.i762.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i737
  %.pre1256 = load i64, ptr %arrayidx.i.i762.phi.trans.insert, align 8
  %.pre1260 = ashr i64 %.pre1256, 50
  br label %take.exit776

if.then2.i759:
  %inc.i741 = add nsw i64 %level.sroa.153.61239, 1
  %shr.i.i.i743 = ashr i64 %other100.01241, 5
  %arrayidx.i.i.i744 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i743
  %54 = load i64, ptr %arrayidx.i.i.i744, align 8
  %shr1.i.i.i745 = ashr i64 %54, 50
  %mul.i.i747 = mul nsw i64 %shr1.i.i.i745, %level.sroa.18.0.copyload
  %and.i.i.i748 = shl i64 %54, 5
  %shl.i.i.i749 = and i64 %and.i.i.i748, 36028797018963936
  %and1.i.i.i750 = and i64 %other100.01241, 31
  %or.i.i.i751 = or i64 %shl.i.i.i749, %and1.i.i.i750
  %tmp.sroa.0.0..sroa_idx.i754 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.61239, i32 0
  store i64 %or.i.i.i751, ptr %tmp.sroa.0.0..sroa_idx.i754, align 8
  %tmp.sroa.4.0..sroa_idx35.i755 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.61239, i32 1
  store i64 %mul.i.i747, ptr %tmp.sroa.4.0..sroa_idx35.i755, align 8
  %tmp.sroa.5.0..sroa_idx37.i756 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.61239, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx37.i756, align 8
  %tmp.sroa.6.0..sroa_idx39.i757 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.61239, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx39.i757, align 8
  %tmp.sroa.7.0..sroa_idx41.i758 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.153.61239, i32 4
  store i64 %level.sroa.130.8, ptr %tmp.sroa.7.0..sroa_idx41.i758, align 8
  br label %take.exit776

take.exit776:
  %shr1.i.i763.pre-phi = phi i64 [ %.pre1260, %if.end.if.end5_crit_edge.i738 ], [ %shr1.i.i.i745, %if.then2.i759 ]
  %level.sroa.153.7 = phi i64 [ %level.sroa.153.61239, %if.end.if.end5_crit_edge.i738 ], [ %inc.i741, %if.then2.i759 ]
  %mul.i765 = mul nsw i64 %shr1.i.i763.pre-phi, %level.sroa.0.0.copyload
  %add.i766 = add nsw i64 %mul.i765, %and85
  %mul8.i768 = mul nsw i64 %add.i766, %level.sroa.8.0.copyload
  %shr.i770 = ashr i32 %53, 4
  %conv.i771 = sext i32 %shr.i770 to i64
  %add10.i772 = add nsw i64 %mul8.i768, %conv.i771
  %arrayidx11.i773 = getelementptr inbounds i64, ptr %all_stamps, i64 %add10.i772
  store i64 0, ptr %arrayidx11.i773, align 8
  store i32 12, ptr %residency118, align 4
  %address = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01241, i32 1
  store i64 %46, ptr %address, align 8
  %55 = load i64, ptr %arrayidx128, align 8
  %conv129 = trunc i64 %55 to i32
  %site = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01241, i32 2
  store i32 %conv129, ptr %site, align 8
  %56 = load i64, ptr %arrayidx131, align 8
  %conv132 = trunc i64 %56 to i32
  %thread = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01241, i32 3
  store i32 %conv132, ptr %thread, align 4
  br label %for.inc134

for.inc134:
  %level.sroa.153.8 = phi i64 [ %level.sroa.153.61239, %for.body106 ], [ %level.sroa.153.61239, %if.end112 ], [ %level.sroa.153.7, %take.exit776 ]
  %level.sroa.130.9 = phi i64 [ %level.sroa.130.71240, %for.body106 ], [ %level.sroa.130.71240, %if.end112 ], [ %level.sroa.130.8, %take.exit776 ]
  %shr.i778 = ashr i64 %other100.01241, 5
  %arrayidx.i779 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i778
  %57 = load i64, ptr %arrayidx.i779, align 8
  %shl.i780 = shl i64 %57, 5
  %and.i781 = and i64 %other100.01241, 31
  %or.i782 = or i64 %shl.i780, %and.i781
  %cmp103.not = icmp eq i64 %or.i782, %38
  br i1 %cmp103.not, label %for.cond.cleanup105, label %for.body106

land.lhs.true142:
  %and143 = and i32 %cond, 2
  %tobool144.not = icmp ne i32 %and143, 0
  %or.cond1214 = select i1 %tobool144.not, i1 true, i1 %cmp103.not1238
  br i1 %or.cond1214, label %if.end180, label %if.then149

if.then149:
  %inc152 = add nsw i64 %level.sroa.149.1.lcssa, 1
  %mul.i794 = mul nsw i64 %shr1.i, %level.sroa.18.0.copyload
  %and.i.i796 = shl i64 %39, 5
  %shl.i.i797 = and i64 %and.i.i796, 36028797018963936
  %or.i.i799 = or i64 %shl.i.i797, %and.i689
  %tmp154.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.1.lcssa, i32 0
  store i64 %or.i.i799, ptr %tmp154.sroa.0.0..sroa_idx, align 8
  %tmp154.sroa.4.0..sroa_idx985 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.1.lcssa, i32 1
  store i64 %mul.i794, ptr %tmp154.sroa.4.0..sroa_idx985, align 8
  %tmp154.sroa.5.0..sroa_idx987 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.1.lcssa, i32 2
  store i64 %at.1, ptr %tmp154.sroa.5.0..sroa_idx987, align 8
  %tmp154.sroa.6.0..sroa_idx989 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.1.lcssa, i32 3
  store i64 %level.sroa.116.0, ptr %tmp154.sroa.6.0..sroa_idx989, align 8
  %tmp154.sroa.7.0..sroa_idx991 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.149.1.lcssa, i32 4
  store i64 %level.sroa.130.7.lcssa, ptr %tmp154.sroa.7.0..sroa_idx991, align 8
  br label %if.end180

if.else156:
  %inc971198 = phi i64 [ %inc971196, %land.end95.thread ], [ %inc97, %land.end95 ]
  %and157 = and i32 %cond, 1
  %tobool158.not = icmp eq i32 %and157, 0
  br i1 %tobool158.not, label %if.then159, label %if.end180

if.then159:
  %arrayidx.i808 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i683
  %58 = load i64, ptr %arrayidx.i808, align 8
  %shl.i809 = shl i64 %58, 5
  %and.i810 = and i64 %38, 31
  %or.i811 = or i64 %shl.i809, %and.i810
  %cmp163.not1244 = icmp eq i64 %or.i811, %38
  br i1 %cmp163.not1244, label %if.end180, label %for.body166

for.body166:
  %other160.01246 = phi i64 [ %or.i845, %for.inc176 ], [ %or.i811, %if.then159 ]
  %level.sroa.130.101245 = phi i64 [ %level.sroa.130.11, %for.inc176 ], [ %level.sroa.130.1.lcssa, %if.then159 ]
  %shr = ashr i64 %other160.01246, 5
  %arrayidx167 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr
  %59 = load i64, ptr %arrayidx167, align 8
  %tobool168.not = icmp eq i64 %59, 0
  br i1 %tobool168.not, label %for.inc176, label %land.lhs.true169

land.lhs.true169:
  %residency171 = getelementptr inbounds %struct.Record, ptr %records, i64 %other160.01246, i32 2
  %60 = load i32, ptr %residency171, align 4
  %and172 = and i32 %60, 2
  %tobool173.not = icmp eq i32 %and172, 0
  br i1 %tobool173.not, label %for.inc176, label %if.then174

if.then174:
  %arrayidx.i.i.i816 = getelementptr inbounds i64, ptr %groups, i64 %shr
  %61 = load i64, ptr %arrayidx.i.i.i816, align 8
  %shr1.i.i.i817 = ashr i64 %61, 50
  %mul.i.i819 = mul nsw i64 %shr1.i.i.i817, %level.sroa.18.0.copyload
  %and.i.i.i820 = shl i64 %61, 5
  %shl.i.i.i821 = and i64 %and.i.i.i820, 36028797018963936
  %and1.i.i.i822 = and i64 %other160.01246, 31
  %or.i.i.i823 = or i64 %shl.i.i.i821, %and1.i.i.i822
  %tmp.sroa.0.0..sroa_idx.i825 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.101245, i32 0
  store i64 %or.i.i.i823, ptr %tmp.sroa.0.0..sroa_idx.i825, align 8
  %tmp.sroa.4.0..sroa_idx21.i826 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.101245, i32 1
  store i64 %mul.i.i819, ptr %tmp.sroa.4.0..sroa_idx21.i826, align 8
  %tmp.sroa.5.0..sroa_idx23.i827 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.101245, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx23.i827, align 8
  %tmp.sroa.6.0..sroa_idx25.i828 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.101245, i32 3
  store i64 %level.sroa.116.0, ptr %tmp.sroa.6.0..sroa_idx25.i828, align 8
  %tmp.sroa.7.0..sroa_idx27.i829 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.101245, i32 4
  store i64 %level.sroa.130.101245, ptr %tmp.sroa.7.0..sroa_idx27.i829, align 8
  %inc.i830 = add nsw i64 %level.sroa.130.101245, 1
  %and.i833 = lshr i32 %60, 1
  %and.lobit.i834 = and i32 %and.i833, 1
  %62 = zext i32 %and.lobit.i834 to i64
  %sub.i837 = sub nuw nsw i64 %59, %62
  store i64 %sub.i837, ptr %arrayidx167, align 8
  %and10.i839 = and i32 %60, -3
  store i32 %and10.i839, ptr %residency171, align 4
  br label %for.inc176

for.inc176:
  %level.sroa.130.11 = phi i64 [ %level.sroa.130.101245, %for.body166 ], [ %level.sroa.130.101245, %land.lhs.true169 ], [ %inc.i830, %if.then174 ]
  %arrayidx.i842 = getelementptr inbounds i64, ptr %next_group, i64 %shr
  %63 = load i64, ptr %arrayidx.i842, align 8
  %shl.i843 = shl i64 %63, 5
  %and.i844 = and i64 %other160.01246, 31
  %or.i845 = or i64 %shl.i843, %and.i844
  %cmp163.not = icmp eq i64 %or.i845, %38
  br i1 %cmp163.not, label %if.end180, label %for.body166

if.end180:
  %inc971197 = phi i64 [ %inc97, %if.then149 ], [ %inc97, %land.lhs.true142 ], [ %inc97, %for.cond.cleanup105 ], [ %inc971198, %if.else156 ], [ %inc971198, %if.then159 ], [ %inc971198, %for.inc176 ]
  %64 = phi i1 [ true, %if.then149 ], [ true, %land.lhs.true142 ], [ true, %for.cond.cleanup105 ], [ false, %if.else156 ], [ false, %if.then159 ], [ false, %for.inc176 ]
  %level.sroa.153.9 = phi i64 [ %level.sroa.153.6.lcssa, %if.then149 ], [ %level.sroa.153.6.lcssa, %land.lhs.true142 ], [ %level.sroa.153.6.lcssa, %for.cond.cleanup105 ], [ %level.sroa.153.1.lcssa, %if.else156 ], [ %level.sroa.153.1.lcssa, %if.then159 ], [ %level.sroa.153.1.lcssa, %for.inc176 ]
  %level.sroa.149.4 = phi i64 [ %inc152, %if.then149 ], [ %level.sroa.149.1.lcssa, %land.lhs.true142 ], [ %level.sroa.149.1.lcssa, %for.cond.cleanup105 ], [ %level.sroa.149.1.lcssa, %if.else156 ], [ %level.sroa.149.1.lcssa, %if.then159 ], [ %level.sroa.149.1.lcssa, %for.inc176 ]
  %level.sroa.130.12 = phi i64 [ %level.sroa.130.7.lcssa, %if.then149 ], [ %level.sroa.130.7.lcssa, %land.lhs.true142 ], [ %level.sroa.130.7.lcssa, %for.cond.cleanup105 ], [ %level.sroa.130.1.lcssa, %if.else156 ], [ %level.sroa.130.1.lcssa, %if.then159 ], [ %level.sroa.130.11, %for.inc176 ]
  %and181 = and i32 %cond, 8
  %tobool183.not = icmp eq i32 %and181, 0
  br i1 %tobool183.not, label %if.end218, label %if.then184

if.then184:
  %arrayidx185 = getelementptr inbounds %struct.Written, ptr %written, i64 %38
  %arrayidx186 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %65 = load i64, ptr %arrayidx186, align 8
  %arrayidx187 = getelementptr inbounds i64, ptr %ends, i64 %at.1
  %66 = load i64, ptr %arrayidx187, align 8
  %and.i.i849 = shl i64 %39, 5
  %shl.i.i850 = and i64 %and.i.i849, 36028797018963936
  %and1.i.i851 = and i64 %38, 31
  %or.i.i852 = or i64 %shl.i.i850, %and1.i.i851
  %mul.i854 = mul nsw i64 %or.i.i852, %level.sroa.16.0.copyload
  %sub.i855 = sub nsw i64 %66, %mul.i854
  %cmp.i856 = icmp slt i64 %sub.i855, %level.sroa.16.0.copyload
  %sub..i857 = select i1 %cmp.i856, i64 %sub.i855, i64 %level.sroa.16.0.copyload
  %cond.i858 = add nsw i64 %sub..i857, -1
  %shr.i860 = ashr i64 %cond.i858, %level.sroa.34.0.copyload
  %sh_prom.i861 = zext i64 %shr.i860 to i128
  %shl.i862 = shl i128 2, %sh_prom.i861
  %sub9.i863 = sub nsw i64 %65, %mul.i854
  %shr12.i864 = ashr i64 %sub9.i863, %level.sroa.34.0.copyload
  %sh_prom13.i865 = zext i64 %shr12.i864 to i128
  %shl14.neg.i866 = shl nsw i128 -1, %sh_prom13.i865
  %sub15.i867 = add i128 %shl.i862, %shl14.neg.i866
  %and190 = and i32 %cond, 4
  %tobool191.not = icmp eq i32 %and190, 0
  br i1 %tobool191.not, label %if.then184.if.end211_crit_edge, label %if.then192

if.then184.if.end211_crit_edge:
  %bytes212.phi.trans.insert = getelementptr inbounds %struct.Written, ptr %arrayidx185, i64 0, i32 0
  %.pre1257 = load i128, ptr %bytes212.phi.trans.insert, align 8
  br label %if.end211

if.then192:
  %inc195 = add nsw i64 %level.sroa.157.0, 1
  %bytes198 = getelementptr inbounds %struct.Written, ptr %arrayidx185, i64 0, i32 0
  %67 = load i128, ptr %bytes198, align 8
  %and199 = and i128 %67, %sub15.i867
  %cmp200 = icmp ne i128 %and199, 0
  %68 = zext i1 %cmp200 to i64
  %address204 = getelementptr inbounds %struct.Written, ptr %written, i64 %38, i32 1
  %69 = load i64, ptr %address204, align 8
  %site206 = getelementptr inbounds %struct.Written, ptr %written, i64 %38, i32 2
  %70 = load i32, ptr %site206, align 8
  %conv207 = sext i32 %70 to i64
  %thread209 = getelementptr inbounds %struct.Written, ptr %written, i64 %38, i32 3
  %71 = load i32, ptr %thread209, align 4
  %conv210 = sext i32 %71 to i64
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.157.0, i32 0
  store i64 %level.sroa.116.0, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx421 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.157.0, i32 1
  store i64 %68, ptr %.compoundliteral.sroa.2.0..sroa_idx421, align 8
  %.compoundliteral.sroa.3.0..sroa_idx422 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.157.0, i32 2
  store i64 %69, ptr %.compoundliteral.sroa.3.0..sroa_idx422, align 8
  %.compoundliteral.sroa.4.0..sroa_idx423 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.157.0, i32 3
  store i64 %conv207, ptr %.compoundliteral.sroa.4.0..sroa_idx423, align 8
  %.compoundliteral.sroa.5.0..sroa_idx424 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.157.0, i32 4
  store i64 %conv210, ptr %.compoundliteral.sroa.5.0..sroa_idx424, align 8
  br label %if.end211

if.end211:
  %72 = phi i128 [ %.pre1257, %if.then184.if.end211_crit_edge ], [ %67, %if.then192 ]
  %level.sroa.157.1 = phi i64 [ %level.sroa.157.0, %if.then184.if.end211_crit_edge ], [ %inc195, %if.then192 ]
  %neg = xor i128 %sub15.i867, -1
  %bytes212 = getelementptr inbounds %struct.Written, ptr %arrayidx185, i64 0, i32 0
  %and213 = and i128 %72, %neg
  store i128 %and213, ptr %bytes212, align 8
  %tobool215.not = icmp eq i128 %and213, 0
  %cond216 = select i1 %tobool215.not, i32 -9, i32 -1
  %and217 = and i32 %cond216, %cond
  br label %if.end218

if.end218:
  %level.sroa.157.2 = phi i64 [ %level.sroa.157.0, %if.end180 ], [ %level.sroa.157.1, %if.end211 ]
  %residency87.0 = phi i32 [ %cond, %if.end180 ], [ %and217, %if.end211 ]
  %capacity = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 0
  %73 = load i64, ptr %capacity, align 8
  %mul = mul nsw i64 %73, %shr1.i
  %add.ptr = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul
  %node = getelementptr inbounds %struct.Record, ptr %records, i64 %38, i32 1
  %74 = load i32, ptr %node, align 8
  %cmp220 = icmp eq i32 %74, -1
  %or.cond = select i1 %tobool222, i1 %cmp220, i1 false
  br i1 %or.cond, label %if.then225, label %if.else228

if.then225:
  %held.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 1
  %75 = load i64, ptr %held.i, align 8
  %cmp.i873 = icmp slt i64 %75, %73
  br i1 %cmp.i873, label %if.then.i877, label %if.else.i

if.then.i877:
  %inc.i874 = add nsw i64 %75, 1
  store i64 %inc.i874, ptr %held.i, align 8
  %conv.i.i875 = trunc i64 %75 to i32
  %newest.i.i876 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %76 = load i64, ptr %newest.i.i876, align 8
  %newer.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %76, i32 2
  store i32 %conv.i.i875, ptr %newer.i.i, align 4
  %conv2.i.i = trunc i64 %76 to i32
  %older.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %75, i32 1
  store i32 %conv2.i.i, ptr %older.i.i, align 4
  store i64 %75, ptr %newest.i.i876, align 8
  br label %fill.exit

if.else.i:
  %oldest.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %77 = load i64, ptr %oldest.i, align 8
  %slot2.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %77, i32 0
  %78 = load i32, ptr %slot2.i, align 4
  %conv.i878 = sext i32 %78 to i64
  %newest.i27.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %79 = load i64, ptr %newest.i27.i, align 8
  %cmp.i.i879 = icmp eq i64 %79, %77
  br i1 %cmp.i.i879, label %if.else.i.make_newest.exit.i_crit_edge, label %if.end15.i.i885

if.else.i.make_newest.exit.i_crit_edge:
  %.pre1262 = trunc i64 %77 to i32
  br label %make_newest.exit.i

if.end15.i.i885:
  %older1.i.i880 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %77, i32 1
  %newer3.i.i881 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %77, i32 2
  %80 = load i32, ptr %newer3.i.i881, align 4
  %conv4.i.i882 = sext i32 %80 to i64
  store i64 %conv4.i.i882, ptr %oldest.i, align 8
  %conv.i.i.i = trunc i64 %77 to i32
  %newer.i.i.i883 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %79, i32 2
  store i32 %conv.i.i.i, ptr %newer.i.i.i883, align 4
  %conv2.i.i.i884 = trunc i64 %79 to i32
  store i32 %conv2.i.i.i884, ptr %older1.i.i880, align 4
  store i64 %77, ptr %newest.i27.i, align 8
  br label %make_newest.exit.i

make_newest.exit.i:
  %.pre1259.pre-phi = phi i32 [ %.pre1262, %if.else.i.make_newest.exit.i_crit_edge ], [ %conv.i.i.i, %if.end15.i.i885 ]
  %node.i886 = getelementptr inbounds %struct.Record, ptr %records, i64 %conv.i878, i32 1
  store i32 -1, ptr %node.i886, align 8
  br label %fill.exit

fill.exit:
  %conv9.i.pre-phi = phi i32 [ %conv.i.i875, %if.then.i877 ], [ %.pre1259.pre-phi, %make_newest.exit.i ]
  %81 = phi i64 [ %75, %if.then.i877 ], [ %77, %make_newest.exit.i ]
  %victim.0.i = phi i64 [ -1, %if.then.i877 ], [ %conv.i878, %make_newest.exit.i ]
  %conv5.i = trunc i64 %38 to i32
  %slot7.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %81, i32 0
  store i32 %conv5.i, ptr %slot7.i, align 4
  store i32 %conv9.i.pre-phi, ptr %node, align 8
  br label %if.end236

if.else228:
  br i1 %tobool222, label %if.then231, label %if.end236

if.then231:
  %conv234 = sext i32 %74 to i64
  %newest.i889 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %82 = load i64, ptr %newest.i889, align 8
  %cmp.i890 = icmp eq i64 %82, %conv234
  br i1 %cmp.i890, label %if.end236, label %if.end.i892

if.end.i892:
  %older1.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv234, i32 1
  %83 = load i32, ptr %older1.i, align 4
  %newer3.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv234, i32 2
  %84 = load i32, ptr %newer3.i, align 4
  %conv4.i = sext i32 %84 to i64
  %oldest.i891 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %85 = load i64, ptr %oldest.i891, align 8
  %cmp5.i = icmp eq i64 %85, %conv234
  br i1 %cmp5.i, label %if.then7.i, label %if.else.i895

if.then7.i:
  store i64 %conv4.i, ptr %oldest.i891, align 8
  br label %if.end15.i

if.else.i895:
  %conv.i893 = sext i32 %83 to i64
  %newer11.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv.i893, i32 2
  store i32 %84, ptr %newer11.i, align 4
  %older14.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv4.i, i32 1
  store i32 %83, ptr %older14.i, align 4
  br label %if.end15.i

if.end15.i:
  %newer.i.i896 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %82, i32 2
  store i32 %74, ptr %newer.i.i896, align 4
  %conv2.i.i897 = trunc i64 %82 to i32
  store i32 %conv2.i.i897, ptr %older1.i, align 4
  store i64 %conv234, ptr %newest.i889, align 8
  br label %if.end236

if.end236:
  %twins_victim.0 = phi i64 [ %victim.0.i, %fill.exit ], [ -1, %if.else228 ], [ -1, %if.then231 ], [ -1, %if.end15.i ]
  %mul238 = mul nsw i64 %shr1.i, %level.sroa.0.0.copyload
  %add239 = add nsw i64 %mul238, %and85
  %shr240 = ashr i32 %residency87.0, 4
  %conv241 = sext i32 %shr240 to i64
  %mul243 = mul nsw i64 %add239, %level.sroa.8.0.copyload
  %add.ptr244 = getelementptr inbounds %struct.Way, ptr %all_ways, i64 %mul243
  %add.ptr248 = getelementptr inbounds i64, ptr %all_stamps, i64 %mul243
  %and249 = and i32 %residency87.0, 1
  %tobool250.not = icmp eq i32 %and249, 0
  br i1 %tobool250.not, label %if.else265, label %if.then251

if.then251:
  br i1 %tobool16.not, label %if.end258, label %if.then254

if.then254:
  br i1 %cmp13.i, label %for.body.i902, label %depth_of.exit

for.body.i902:
  %way.015.i = phi i64 [ %inc.i905, %land.end.i ], [ 0, %if.then254 ]
  %depth.014.i = phi i64 [ %add.i904, %land.end.i ], [ 0, %if.then254 ]
  %arrayidx.i900 = getelementptr inbounds i64, ptr %add.ptr248, i64 %way.015.i
  %86 = load i64, ptr %arrayidx.i900, align 8
  %tobool.not.i901 = icmp eq i64 %86, 0
  br i1 %tobool.not.i901, label %land.end.i, label %land.rhs.i

land.rhs.i:
  %slot.i = getelementptr inbounds %struct.Way, ptr %add.ptr244, i64 %way.015.i, i32 0
  %87 = load i64, ptr %slot.i, align 8
  %last_touch4.i = getelementptr inbounds %struct.Record, ptr %records, i64 %87, i32 0
  %88 = load i64, ptr %last_touch4.i, align 8
  %cmp5.i903 = icmp sge i64 %88, %41
  br label %land.end.i

land.end.i:
  %89 = phi i1 [ false, %for.body.i902 ], [ %cmp5.i903, %land.rhs.i ]
  %90 = zext i1 %89 to i64
  %add.i904 = add nuw nsw i64 %depth.014.i, %90
  %inc.i905 = add nuw nsw i64 %way.015.i, 1
  %exitcond.not.i906 = icmp eq i64 %inc.i905, %level.sroa.8.0.copyload
  br i1 %exitcond.not.i906, label %depth_of.exit, label %for.body.i902

depth_of.exit:
  %depth.0.lcssa.i = phi i64 [ 0, %if.then254 ], [ %add.i904, %land.end.i ]
  %conv256 = trunc i64 %depth.0.lcssa.i to i32
  %arrayidx257 = getelementptr inbounds i32, ptr %depths, i64 %at.1
  store i32 %conv256, ptr %arrayidx257, align 4
  br label %if.end258

if.end258:
  br i1 %cmp, label %if.end357.thread, label %if.end357

if.end357.thread:
  %arrayidx263 = getelementptr inbounds i64, ptr %add.ptr248, i64 %conv241
  store i64 %inc971197, ptr %arrayidx263, align 8
  br label %if.end366

if.else265:
  %cmp268 = icmp ne i64 %twins_victim.0, -1
  %or.cond377 = select i1 %tobool266, i1 %cmp268, i1 false
  br i1 %or.cond377, label %if.then270, label %if.else275

if.then270:
  %residency272 = getelementptr inbounds %struct.Record, ptr %records, i64 %twins_victim.0, i32 2
  %91 = load i32, ptr %residency272, align 4
  %shr273 = ashr i32 %91, 4
  %conv274 = sext i32 %shr273 to i64
  br label %if.end278

if.else275:
  %arrayidx276 = getelementptr inbounds i64, ptr %set_states, i64 %add239
  br i1 %cmp13.i, label %for.body.i915, label %for.cond.cleanup.i

for.cond.cleanup.i:
  %first.0.lcssa.i = phi i64 [ -1, %if.else275 ], [ %cond.i912, %for.body.i915 ]
  %and.i908 = and i64 %first.0.lcssa.i, 16777215
  br i1 %cmp2.i, label %if.then.i920, label %if.end.i922

for.body.i915:
  %first.072.i = phi i64 [ %cond.i912, %for.body.i915 ], [ -1, %if.else275 ]
  %way.071.i = phi i64 [ %inc.i913, %for.body.i915 ], [ 0, %if.else275 ]
  %arrayidx.i909 = getelementptr inbounds i64, ptr %add.ptr248, i64 %way.071.i
  %92 = load i64, ptr %arrayidx.i909, align 8
  %shl.i910 = shl i64 %92, 24
  %or.i911 = or i64 %shl.i910, %way.071.i
  %cmp1.i = icmp ult i64 %or.i911, %first.072.i
  %cond.i912 = select i1 %cmp1.i, i64 %or.i911, i64 %first.072.i
  %inc.i913 = add nuw nsw i64 %way.071.i, 1
  %exitcond.not.i914 = icmp eq i64 %inc.i913, %level.sroa.8.0.copyload
  br i1 %exitcond.not.i914, label %for.cond.cleanup.i, label %for.body.i915

if.then.i920:
  %93 = load i64, ptr %arrayidx276, align 8
  %inc3.i = add nsw i64 %93, 1
  store i64 %inc3.i, ptr %arrayidx276, align 8
  %mul.i917 = mul nsw i64 %93, %level.sroa.0.0.copyload
  %add.i918 = add nsw i64 %mul.i917, %and85
  %94 = mul i64 %add.i918, -7046029254386353131
  %mul5.i = add i64 %94, -7046029254386353131
  %tobool.not.i919 = icmp ult i64 %first.0.lcssa.i, 16777216
  br i1 %tobool.not.i919, label %if.end278, label %cond.true6.i

cond.true6.i:
  %shr7.i = lshr i64 %mul5.i, 32
  %xor.i = xor i64 %shr7.i, %mul5.i
  %mul8.i921 = mul i64 %xor.i, -2960836687051489901
  %shr9.i = lshr i64 %mul8.i921, 33
  %rem.i = urem i64 %shr9.i, %level.sroa.8.0.copyload
  br label %if.end278

if.end.i922:
  %tobool16.i = icmp ugt i64 %first.0.lcssa.i, 16777215
  %or.cond.i = select i1 %cmp15.i, i1 %tobool16.i, i1 false
  br i1 %or.cond.i, label %if.end18.i, label %if.end278

if.end18.i:
  call void @llvm.lifetime.start.p0(ptr %low.i)
  store i64 0, ptr %low.i, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i)
  store i64 %level.sroa.8.0.copyload, ptr %high.i, align 8
  br i1 %cmp2177.i, label %for.body23.lr.ph.i, label %for.cond.cleanup22.i

for.body23.lr.ph.i:
  %95 = load i64, ptr %arrayidx276, align 8
  br label %for.body23.i

for.cond.cleanup22.i:
  %low.0.low.0..lcssa.i = phi i64 [ 0, %if.end18.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body23.i ]
  call void @llvm.lifetime.end.p0(ptr %high.i)
  call void @llvm.lifetime.end.p0(ptr %low.i)
  br label %if.end278

for.body23.i:
  %low.0.low.0.79.i = phi i64 [ 0, %for.body23.lr.ph.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body23.i ]
  %high.0.high.0.78.i = phi i64 [ %level.sroa.8.0.copyload, %for.body23.lr.ph.i ], [ %high.i.0.high.i.0.high.0.high.0.high.0..i, %for.body23.i ]
  %add24.i = add i64 %low.0.low.0.79.i, 1
  %add25.i = add i64 %add24.i, %high.0.high.0.78.i
  %div.i = sdiv i64 %add25.i, 2
  %sub26.i = add nsw i64 %div.i, -1
  %96 = shl nuw i64 1, %sub26.i
  %97 = and i64 %96, %95
  %tobool29.not.i = icmp eq i64 %97, 0
  %low.high.i = select i1 %tobool29.not.i, ptr %high.i, ptr %low.i
  store i64 %div.i, ptr %low.high.i, align 8
  %high.i.0.high.i.0.high.0.high.0.high.0..i = load i64, ptr %high.i, align 8
  %low.i.0.low.i.0.low.0.low.0.low.0..i = load i64, ptr %low.i, align 8
  %sub.i923 = sub nsw i64 %high.i.0.high.i.0.high.0.high.0.high.0..i, %low.i.0.low.i.0.low.0.low.0.low.0..i
  %cmp21.i = icmp sgt i64 %sub.i923, 1
  br i1 %cmp21.i, label %for.body23.i, label %for.cond.cleanup22.i

if.end278:
  %way.0 = phi i64 [ %conv274, %if.then270 ], [ %low.0.low.0..lcssa.i, %for.cond.cleanup22.i ], [ %rem.i, %cond.true6.i ], [ %and.i908, %if.then.i920 ], [ %and.i908, %if.end.i922 ]
  %inc282 = add nsw i64 %level.sroa.116.0, 1
  %arrayidx283 = getelementptr inbounds %struct.Way, ptr %add.ptr244, i64 %way.0
  %slot284 = getelementptr inbounds %struct.Way, ptr %arrayidx283, i64 0, i32 0
  %98 = load i64, ptr %slot284, align 8
  %and285 = and i32 %residency87.0, 4
  %tobool286.not = icmp eq i32 %and285, 0
  %cond294 = select i1 %cmp220, i8 1, i8 2
  %spec.select = select i1 %cmp88, i8 0, i8 %cond294
  %cond298 = select i1 %tobool286.not, i8 %spec.select, i8 3
  %arrayidx300 = getelementptr inbounds i64, ptr %add.ptr248, i64 %way.0
  %99 = load i64, ptr %arrayidx300, align 8
  %tobool301.not = icmp eq i64 %99, 0
  br i1 %tobool301.not, label %cond.end316, label %cond.true313

cond.true313:
  %residency304 = getelementptr inbounds %struct.Record, ptr %records, i64 %98, i32 2
  %100 = load i32, ptr %residency304, align 4
  %and305 = and i32 %100, 2
  %tobool306 = icmp ne i32 %and305, 0
  %and305.lobit = lshr exact i32 %and305, 1
  %101 = trunc i32 %and305.lobit to i8
  %shr.i925 = ashr i64 %98, 5
  %arrayidx.i926 = getelementptr inbounds i64, ptr %groups, i64 %shr.i925
  %102 = load i64, ptr %arrayidx.i926, align 8
  %and.i927 = shl i64 %102, 5
  %shl.i928 = and i64 %and.i927, 36028797018963936
  %and1.i = and i64 %98, 31
  %or.i929 = or i64 %shl.i928, %and1.i
  br label %cond.end316

cond.end316:
  %conv3091202 = phi i8 [ %101, %cond.true313 ], [ 0, %if.end278 ]
  %103 = phi i1 [ %tobool306, %cond.true313 ], [ false, %if.end278 ]
  %cond317 = phi i64 [ %or.i929, %cond.true313 ], [ -1, %if.end278 ]
  %104 = getelementptr inbounds i64, ptr %missed, i64 %level.sroa.116.0
  store i64 %at.1, ptr %104, align 8
  %arrayidx318 = getelementptr inbounds i64, ptr %victims, i64 %level.sroa.116.0
  store i64 %cond317, ptr %arrayidx318, align 8
  %address320 = getelementptr inbounds %struct.Way, ptr %arrayidx283, i64 0, i32 1
  %105 = load i64, ptr %address320, align 8
  %arrayidx321 = getelementptr inbounds i64, ptr %victim_addresses, i64 %level.sroa.116.0
  store i64 %105, ptr %arrayidx321, align 8
  %sub324 = sub nsw i64 %inc971197, %41
  %.compoundliteral323.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.116.0, i32 0
  store i64 %sub324, ptr %.compoundliteral323.sroa.0.0..sroa_idx, align 8
  %.compoundliteral323.sroa.2.0..sroa_idx379 = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.116.0, i32 1
  store i32 -2, ptr %.compoundliteral323.sroa.2.0..sroa_idx379, align 8
  %.compoundliteral323.sroa.3.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.116.0, i32 2
  store i8 %cond298, ptr %.compoundliteral323.sroa.3.0..sroa_idx, align 4
  %.compoundliteral323.sroa.4.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.116.0, i32 3
  store i8 %conv3091202, ptr %.compoundliteral323.sroa.4.0..sroa_idx, align 1
  br i1 %103, label %if.then327, label %if.end328

if.then327:
  %shr.i.i.i933 = ashr i64 %98, 5
  %arrayidx.i.i.i934 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i933
  %106 = load i64, ptr %arrayidx.i.i.i934, align 8
  %shr1.i.i.i935 = ashr i64 %106, 50
  %mul.i.i937 = mul nsw i64 %shr1.i.i.i935, %level.sroa.18.0.copyload
  %and.i.i.i938 = shl i64 %106, 5
  %shl.i.i.i939 = and i64 %and.i.i.i938, 36028797018963936
  %and1.i.i.i940 = and i64 %98, 31
  %or.i.i.i941 = or i64 %shl.i.i.i939, %and1.i.i.i940
  %tmp.sroa.0.0..sroa_idx.i943 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.12, i32 0
  store i64 %or.i.i.i941, ptr %tmp.sroa.0.0..sroa_idx.i943, align 8
  %tmp.sroa.4.0..sroa_idx21.i944 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.12, i32 1
  store i64 %mul.i.i937, ptr %tmp.sroa.4.0..sroa_idx21.i944, align 8
  %tmp.sroa.5.0..sroa_idx23.i945 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.12, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx23.i945, align 8
  %tmp.sroa.6.0..sroa_idx25.i946 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.12, i32 3
  store i64 %inc282, ptr %tmp.sroa.6.0..sroa_idx25.i946, align 8
  %tmp.sroa.7.0..sroa_idx27.i947 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.130.12, i32 4
  store i64 %level.sroa.130.12, ptr %tmp.sroa.7.0..sroa_idx27.i947, align 8
  %inc.i948 = add nsw i64 %level.sroa.130.12, 1
  %residency.i950 = getelementptr inbounds %struct.Record, ptr %records, i64 %98, i32 2
  %107 = load i32, ptr %residency.i950, align 4
  %and.i951 = lshr i32 %107, 1
  %and.lobit.i952 = and i32 %and.i951, 1
  %108 = zext i32 %and.lobit.i952 to i64
  %arrayidx6.i954 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i933
  %109 = load i64, ptr %arrayidx6.i954, align 8
  %sub.i955 = sub nsw i64 %109, %108
  store i64 %sub.i955, ptr %arrayidx6.i954, align 8
  %and10.i957 = and i32 %107, -3
  store i32 %and10.i957, ptr %residency.i950, align 4
  br label %if.end328

if.end328:
  %level.sroa.130.13 = phi i64 [ %inc.i948, %if.then327 ], [ %level.sroa.130.12, %cond.end316 ]
  br i1 %tobool301.not, label %if.end335, label %if.then331

if.then331:
  %residency333 = getelementptr inbounds %struct.Record, ptr %records, i64 %98, i32 2
  %110 = load i32, ptr %residency333, align 4
  %and334 = and i32 %110, 8
  store i32 %and334, ptr %residency333, align 4
  br label %if.end335

if.end335:
  br i1 %tobool16.not, label %if.end340, label %if.then338

if.then338:
  %arrayidx339 = getelementptr inbounds i32, ptr %depths, i64 %at.1
  store i32 0, ptr %arrayidx339, align 4
  br label %if.end340

if.end340:
  br i1 %tobool345.not, label %cond.end349, label %cond.true346

cond.true346:
  %arrayidx347 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %111 = load i64, ptr %arrayidx347, align 8
  br label %cond.end349

cond.end349:
  %cond350 = phi i64 [ %111, %cond.true346 ], [ 0, %if.end340 ]
  store i64 %38, ptr %slot284, align 8
  store i64 %cond350, ptr %address320, align 8
  store i64 %inc971197, ptr %arrayidx300, align 8
  %and352 = and i32 %residency87.0, 8
  %way.0.tr = trunc i64 %way.0 to i32
  %112 = shl i32 %way.0.tr, 4
  %113 = or i32 %112, %and352
  %conv356 = or i32 %113, 1
  br label %if.end357

if.end357:
  %level.sroa.130.14 = phi i64 [ %level.sroa.130.13, %cond.end349 ], [ %level.sroa.130.12, %if.end258 ]
  %level.sroa.116.1 = phi i64 [ %inc282, %cond.end349 ], [ %level.sroa.116.0, %if.end258 ]
  %way.1 = phi i64 [ %way.0, %cond.end349 ], [ %conv241, %if.end258 ]
  %residency87.1 = phi i32 [ %conv356, %cond.end349 ], [ %residency87.0, %if.end258 ]
  br i1 %cmp15.i, label %if.then361, label %if.end366

if.then361:
  %arrayidx362 = getelementptr inbounds i64, ptr %set_states, i64 %add239
  %114 = load i64, ptr %arrayidx362, align 8
  call void @llvm.lifetime.start.p0(ptr %low.i958)
  store i64 0, ptr %low.i958, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i959)
  store i64 %level.sroa.8.0.copyload, ptr %high.i959, align 8
  br i1 %cmp2177.i, label %for.body.i973, label %turned_away.exit

for.body.i973:
  %low.0.low.0.32.i = phi i64 [ %low.i958.0.low.i958.0.low.0.low.0.low.0..i970, %for.body.i973 ], [ 0, %if.then361 ]
  %high.0.high.0.31.i = phi i64 [ %high.i959.0.high.i959.0.high.0.high.0.high.0..i969, %for.body.i973 ], [ %level.sroa.8.0.copyload, %if.then361 ]
  %forks.addr.030.i = phi i64 [ %cond.i968, %for.body.i973 ], [ %114, %if.then361 ]
  %add.i963 = add i64 %low.0.low.0.32.i, 1
  %add1.i = add i64 %add.i963, %high.0.high.0.31.i
  %div.i964 = sdiv i64 %add1.i, 2
  %sub2.i = add nsw i64 %div.i964, -1
  %shl.i965 = shl nuw i64 1, %sub2.i
  %cmp3.i = icmp sgt i64 %div.i964, %way.1
  %neg.i = xor i64 %shl.i965, -1
  %and.i966 = and i64 %forks.addr.030.i, %neg.i
  %or.i967 = or i64 %shl.i965, %forks.addr.030.i
  %high.low.i = select i1 %cmp3.i, ptr %high.i959, ptr %low.i958
  %cond.i968 = select i1 %cmp3.i, i64 %or.i967, i64 %and.i966
  store i64 %div.i964, ptr %high.low.i, align 8
  %high.i959.0.high.i959.0.high.0.high.0.high.0..i969 = load i64, ptr %high.i959, align 8
  %low.i958.0.low.i958.0.low.0.low.0.low.0..i970 = load i64, ptr %low.i958, align 8
  %sub.i971 = sub nsw i64 %high.i959.0.high.i959.0.high.0.high.0.high.0..i969, %low.i958.0.low.i958.0.low.0.low.0.low.0..i970
  %cmp.i972 = icmp sgt i64 %sub.i971, 1
  br i1 %cmp.i972, label %for.body.i973, label %turned_away.exit

turned_away.exit:
  %forks.addr.0.lcssa.i = phi i64 [ %114, %if.then361 ], [ %cond.i968, %for.body.i973 ]
  call void @llvm.lifetime.end.p0(ptr %high.i959)
  call void @llvm.lifetime.end.p0(ptr %low.i958)
  store i64 %forks.addr.0.lcssa.i, ptr %arrayidx362, align 8
  br label %if.end366

if.end366:
  %residency87.11212 = phi i32 [ %residency87.0, %if.end357.thread ], [ %residency87.1, %turned_away.exit ], [ %residency87.1, %if.end357 ]
  %level.sroa.116.11211 = phi i64 [ %level.sroa.116.0, %if.end357.thread ], [ %level.sroa.116.1, %turned_away.exit ], [ %level.sroa.116.1, %if.end357 ]
  %level.sroa.130.141210 = phi i64 [ %level.sroa.130.12, %if.end357.thread ], [ %level.sroa.130.14, %turned_away.exit ], [ %level.sroa.130.14, %if.end357 ]
  %residency367 = getelementptr inbounds %struct.Record, ptr %records, i64 %38, i32 2
  store i32 %residency87.11212, ptr %residency367, align 4
  store i64 %inc971197, ptr %last_touch, align 8
  br i1 %64, label %if.then370, label %if.end371

if.then370:
  %and.i976 = lshr i32 %residency87.11212, 1
  %and.lobit.i977 = and i32 %and.i976, 1
  %115 = xor i32 %and.lobit.i977, 1
  %116 = zext i32 %115 to i64
  %arrayidx1.i980 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i683
  %117 = load i64, ptr %arrayidx1.i980, align 8
  %add.i981 = add nsw i64 %117, %116
  store i64 %add.i981, ptr %arrayidx1.i980, align 8
  %or.i983 = or i32 %residency87.11212, 2
  store i32 %or.i983, ptr %residency367, align 4
  br label %if.end371

if.end371:
  %inc373 = add nsw i64 %at.1, 1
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
