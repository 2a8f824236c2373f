; Made by `make c-parts`, from C sources with the SHA-256 54561ffd9c4e563b128496e2ddfcc1fa2c0db4bffb14b61c4aa959c071812d75

%struct.Outcome = type { i64, i32, i8, i8 }

%struct.Cause = type { i64, i64, [4 x i64] }

%struct.Settings = type { i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64 }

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
  %low.i949 = alloca i64, align 8
  %high.i950 = alloca i64, align 8
  %low.i = alloca i64, align 8
  %high.i = alloca i64, align 8
  %level.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 0
  %level.sroa.0.0.copyload = load i64, ptr %level.sroa.0.0..sroa_idx, align 8
  %level.sroa.8.0..sroa_idx999 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 1
  %level.sroa.8.0.copyload = load i64, ptr %level.sroa.8.0..sroa_idx999, align 8
  %level.sroa.16.0..sroa_idx1008 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 2
  %level.sroa.16.0.copyload = load i64, ptr %level.sroa.16.0..sroa_idx1008, align 8
  %level.sroa.18.0..sroa_idx1011 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 3
  %level.sroa.18.0.copyload = load i64, ptr %level.sroa.18.0..sroa_idx1011, align 8
  %level.sroa.27.0..sroa_idx1021 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 4
  %level.sroa.27.0.copyload = load i64, ptr %level.sroa.27.0..sroa_idx1021, align 8
  %level.sroa.31.0..sroa_idx1026 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 5
  %level.sroa.31.0.copyload = load i64, ptr %level.sroa.31.0..sroa_idx1026, align 8
  %level.sroa.34.0..sroa_idx1030 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 6
  %level.sroa.34.0.copyload = load i64, ptr %level.sroa.34.0..sroa_idx1030, align 8
  %level.sroa.36.0..sroa_idx1033 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 7
  %level.sroa.36.0.copyload = load i64, ptr %level.sroa.36.0..sroa_idx1033, align 8
  %level.sroa.37.0..sroa_idx1035 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 8
  %level.sroa.37.0.copyload = load i64, ptr %level.sroa.37.0..sroa_idx1035, align 8
  %level.sroa.40.0..sroa_idx1039 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 9
  %level.sroa.40.0.copyload = load i64, ptr %level.sroa.40.0..sroa_idx1039, align 8
  %level.sroa.41.0..sroa_idx1041 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 10
  %level.sroa.41.0.copyload = load i64, ptr %level.sroa.41.0..sroa_idx1041, align 8
  %level.sroa.44.0..sroa_idx1045 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 11
  %level.sroa.44.0.copyload = load i64, ptr %level.sroa.44.0..sroa_idx1045, align 8
  %level.sroa.46.0..sroa_idx1048 = getelementptr inbounds %struct.Settings, ptr %settings, i64 0, i32 12
  %level.sroa.46.0.copyload = load i64, ptr %level.sroa.46.0..sroa_idx1048, align 8
  %cmp = icmp eq i64 %level.sroa.27.0.copyload, 0
  %tobool16.not = icmp eq i64 %level.sroa.41.0.copyload, 0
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
  %or.cond616 = select i1 %tobool.not, i1 %cmp, i1 false
  %or.cond617 = select i1 %or.cond616, i1 %tobool16.not, i1 false
  %spec.select1201 = select i1 %or.cond617, i1 %cmp18, i1 false
  %tobool24.not = icmp eq i64 %level.sroa.37.0.copyload, 0
  %capacity1.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 0, i32 0
  %add33 = add nsw i64 %write_count.0, %count
  %tobool1.not.i = icmp eq i64 %level.sroa.44.0.copyload, 0
  %tobool45.not = icmp eq i64 %level.sroa.31.0.copyload, 0
  %cmp13.i888 = icmp sgt i64 %level.sroa.8.0.copyload, 0
  %tobool260 = icmp ne i64 %level.sroa.36.0.copyload, 0
  %cmp2.i = icmp eq i64 %level.sroa.27.0.copyload, 3
  %cmp15.i = icmp eq i64 %level.sroa.27.0.copyload, 2
  %cmp2177.i = icmp sgt i64 %level.sroa.8.0.copyload, 1
  %tobool339.not = icmp eq i64 %level.sroa.40.0.copyload, 0
  %low.i.0.sroa_cast1238 = bitcast ptr %low.i to ptr
  %high.i.0.sroa_cast1236 = bitcast ptr %high.i to ptr
  %low.i949.0.sroa_cast1242 = bitcast ptr %low.i949 to ptr
  %high.i950.0.sroa_cast1240 = bitcast ptr %high.i950 to ptr
  br label %for.cond

for.cond:
  %level.sroa.155.0 = phi i64 [ %level.sroa.155.2, %if.end365 ], [ 0, %for.cond.preheader ]
  %level.sroa.151.0 = phi i64 [ %level.sroa.151.9, %if.end365 ], [ 0, %for.cond.preheader ]
  %level.sroa.147.0 = phi i64 [ %level.sroa.147.4, %if.end365 ], [ 0, %for.cond.preheader ]
  %level.sroa.128.0 = phi i64 [ %level.sroa.128.141198, %if.end365 ], [ 0, %for.cond.preheader ]
  %level.sroa.114.0 = phi i64 [ %level.sroa.114.11199, %if.end365 ], [ 0, %for.cond.preheader ]
  %at.0 = phi i64 [ %inc367, %if.end365 ], [ 0, %for.cond.preheader ]
  %now.0 = phi i64 [ %inc971185, %if.end365 ], [ %level.sroa.46.0.copyload, %for.cond.preheader ]
  %claimed.0 = phi i64 [ %claimed.1.lcssa, %if.end365 ], [ 0, %for.cond.preheader ]
  %writes.0 = phi i64 [ %writes.1.lcssa, %if.end365 ], [ 0, %for.cond.preheader ]
  br i1 %spec.select1201, label %if.then, label %if.end

if.then:
  %1 = load i64, ptr %capacity1.i, align 8
  %cmp74.i = icmp slt i64 %at.0, %count
  br i1 %cmp74.i, label %for.body.i, label %plain_hits.exit

for.body.i:
  %at.addr.076.i = phi i64 [ %inc37.i, %for.inc.i ], [ %at.0, %if.then ]
  %now.addr.075.i = phi i64 [ %inc.i, %for.inc.i ], [ %now.0, %if.then ]
  %arrayidx2.i = getelementptr inbounds i64, ptr %slots, i64 %at.addr.076.i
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
  %and10.i = and i32 %3, 9
  %cmp11.i = icmp ne i32 %and10.i, 1
  %node.i = getelementptr inbounds %struct.Record, ptr %records, i64 %2, i32 1
  %5 = load i32, ptr %node.i, align 8
  %cmp13.i = icmp eq i32 %5, -1
  %or68.i = or i1 %cmp11.i, %cmp13.i
  %arrayidx15.i = getelementptr inbounds i8, ptr %is_store, i64 %at.addr.076.i
  %6 = load i8, ptr %arrayidx15.i, align 1
  %conv16.i = sext i8 %6 to i32
  %cmp17.i = icmp slt i32 %and9.i, %conv16.i
  %or1969.i = or i1 %or68.i, %cmp17.i
  br i1 %or1969.i, label %plain_hits.exit, label %if.end.i

if.end.i:
  %arrayidx.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i
  %7 = load i64, ptr %arrayidx.i.i, align 8
  %shr1.i.i = ashr i64 %7, 50
  %mul.i = mul nsw i64 %shr1.i.i, %level.sroa.0.0.copyload
  %arrayidx21.i = getelementptr inbounds i64, ptr %sets, i64 %at.addr.076.i
  %8 = load i64, ptr %arrayidx21.i, align 8
  %and22.i = and i64 %8, %set_mask
  %add.i = add nsw i64 %and22.i, %mul.i
  %mul24.i = mul nsw i64 %add.i, %level.sroa.8.0.copyload
  %mul26.i = mul nsw i64 %shr1.i.i, %1
  %add.ptr.i = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul26.i
  %conv28.i = sext i32 %5 to i64
  %newest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i.i, i32 3
  %9 = load i64, ptr %newest.i.i, align 8
  %cmp.i.i = icmp eq i64 %9, %conv28.i
  br i1 %cmp.i.i, label %for.inc.i, label %if.end.i.i

if.end.i.i:
  %older1.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv28.i, i32 1
  %10 = load i32, ptr %older1.i.i, align 4
  %newer3.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv28.i, i32 2
  %11 = load i32, ptr %newer3.i.i, align 4
  %conv4.i.i = sext i32 %11 to i64
  %oldest.i.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i.i, i32 2
  %12 = load i64, ptr %oldest.i.i, align 8
  %cmp5.i.i = icmp eq i64 %12, %conv28.i
  br i1 %cmp5.i.i, label %if.then7.i.i, label %if.else.i.i

if.then7.i.i:
  store i64 %conv4.i.i, ptr %oldest.i.i, align 8
  br label %if.end15.i.i

if.else.i.i:
  %conv.i.i = sext i32 %10 to i64
  %newer11.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv.i.i, i32 2
  store i32 %11, ptr %newer11.i.i, align 4
  %older14.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %conv4.i.i, i32 1
  store i32 %10, ptr %older14.i.i, align 4
  br label %if.end15.i.i

if.end15.i.i:
  %newer.i.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr.i, i64 %9, i32 2
  store i32 %5, ptr %newer.i.i.i, align 4
  %conv2.i.i.i = trunc i64 %9 to i32
  store i32 %conv2.i.i.i, ptr %older1.i.i, align 4
  store i64 %conv28.i, ptr %newest.i.i, align 8
  br label %for.inc.i

for.inc.i:
  %inc.i = add nsw i64 %now.addr.075.i, 1
  %last_touch.i = getelementptr inbounds %struct.Record, ptr %records, i64 %2, i32 0
  store i64 %inc.i, ptr %last_touch.i, align 8
  %shr29.i = ashr i32 %3, 4
  %conv30.i = sext i32 %shr29.i to i64
  %add31.i = add nsw i64 %mul24.i, %conv30.i
  %arrayidx32.i = getelementptr inbounds i64, ptr %all_stamps, i64 %add31.i
  store i64 %inc.i, ptr %arrayidx32.i, align 8
  %inc37.i = add i64 %at.addr.076.i, 1
  %exitcond.not.i = icmp eq i64 %inc37.i, %count
  br i1 %exitcond.not.i, label %plain_hits.exit, label %for.body.i

plain_hits.exit:
  %at.addr.0.lcssa.i = phi i64 [ %at.0, %if.then ], [ %count, %for.inc.i ], [ %at.addr.076.i, %for.body.i ]
  %sub = sub i64 %now.0, %at.0
  %add21 = add i64 %sub, %at.addr.0.lcssa.i
  br label %if.end

if.end:
  %at.1 = phi i64 [ %at.addr.0.lcssa.i, %plain_hits.exit ], [ %at.0, %for.cond ]
  %now.1 = phi i64 [ %add21, %plain_hits.exit ], [ %now.0, %for.cond ]
  br i1 %tobool24.not, label %while.body25.outer, label %while.end70

while.body25.outer:
  %writes.11212.ph = phi i64 [ %inc66, %if.end65 ], [ %writes.0, %if.end ]
  %claimed.11211.ph = phi i64 [ %claimed.11211, %if.end65 ], [ %claimed.0, %if.end ]
  %level.sroa.128.11210.ph = phi i64 [ %level.sroa.128.5, %if.end65 ], [ %level.sroa.128.0, %if.end ]
  %level.sroa.147.11209.ph = phi i64 [ %level.sroa.147.11209, %if.end65 ], [ %level.sroa.147.0, %if.end ]
  %level.sroa.151.11208.ph = phi i64 [ %level.sroa.151.11208, %if.end65 ], [ %level.sroa.151.0, %if.end ]
  br label %while.body25

while.body25:
  %claimed.11211 = phi i64 [ %inc52, %if.end51 ], [ %claimed.11211.ph, %while.body25.outer ]
  %level.sroa.128.11210 = phi i64 [ %level.sroa.128.2.lcssa, %if.end51 ], [ %level.sroa.128.11210.ph, %while.body25.outer ]
  %level.sroa.147.11209 = phi i64 [ %level.sroa.147.2, %if.end51 ], [ %level.sroa.147.11209.ph, %while.body25.outer ]
  %level.sroa.151.11208 = phi i64 [ %level.sroa.151.2.lcssa, %if.end51 ], [ %level.sroa.151.11208.ph, %while.body25.outer ]
  %arrayidx26 = getelementptr inbounds i64, ptr %claim_times, i64 %claimed.11211
  %13 = load i64, ptr %arrayidx26, align 8
  %cmp27 = icmp eq i64 %13, %at.1
  br i1 %cmp27, label %land.lhs.true28, label %if.else

land.lhs.true28:
  %arrayidx29 = getelementptr inbounds i64, ptr %writes_before_claim, i64 %claimed.11211
  %14 = load i64, ptr %arrayidx29, align 8
  %cmp30 = icmp eq i64 %14, %writes.11212.ph
  br i1 %cmp30, label %if.then31, label %if.else

if.then31:
  %arrayidx32 = getelementptr inbounds i64, ptr %claim_slots, i64 %claimed.11211
  %15 = load i64, ptr %arrayidx32, align 8
  %add34 = add nsw i64 %add33, %claimed.11211
  %shr.i619 = ashr i64 %15, 5
  %arrayidx.i = getelementptr inbounds i64, ptr %next_group, i64 %shr.i619
  %16 = load i64, ptr %arrayidx.i, align 8
  %shl.i = shl i64 %16, 5
  %and.i620 = and i64 %15, 31
  %or.i = or i64 %shl.i, %and.i620
  %cmp37.not1203 = icmp eq i64 %or.i, %15
  br i1 %cmp37.not1203, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %arrayidx41 = getelementptr inbounds i64, ptr %claim_sets, i64 %claimed.11211
  br label %for.body

for.cond.cleanup:
  %level.sroa.151.2.lcssa = phi i64 [ %level.sroa.151.11208, %if.then31 ], [ %level.sroa.151.4, %for.inc ]
  %level.sroa.128.2.lcssa = phi i64 [ %level.sroa.128.11210, %if.then31 ], [ %level.sroa.128.4, %for.inc ]
  br i1 %tobool45.not, label %if.end51, label %if.then46

for.body:
  %other.01206 = phi i64 [ %or.i, %for.body.lr.ph ], [ %or.i639, %for.inc ]
  %level.sroa.128.21205 = phi i64 [ %level.sroa.128.11210, %for.body.lr.ph ], [ %level.sroa.128.4, %for.inc ]
  %level.sroa.151.21204 = phi i64 [ %level.sroa.151.11208, %for.body.lr.ph ], [ %level.sroa.151.4, %for.inc ]
  %residency = getelementptr inbounds %struct.Record, ptr %records, i64 %other.01206, i32 2
  %17 = load i32, ptr %residency, align 4
  %and = and i32 %17, 1
  %tobool39.not = icmp eq i32 %and, 0
  br i1 %tobool39.not, label %for.inc, label %if.then40

if.then40:
  %18 = load i64, ptr %arrayidx41, align 8
  %and.i622 = and i32 %17, 2
  %tobool.not.i = icmp eq i32 %and.i622, 0
  br i1 %tobool.not.i, label %if.end.i623, label %if.then.i

if.then.i:
  %shr.i.i.i.i = ashr i64 %other.01206, 5
  %arrayidx.i.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i
  %19 = load i64, ptr %arrayidx.i.i.i.i, align 8
  %shr1.i.i.i.i = ashr i64 %19, 50
  %mul.i.i.i = mul nsw i64 %shr1.i.i.i.i, %level.sroa.18.0.copyload
  %and.i.i.i.i = shl i64 %19, 5
  %shl.i.i.i.i = and i64 %and.i.i.i.i, 36028797018963936
  %and1.i.i.i.i = and i64 %other.01206, 31
  %or.i.i.i.i = or i64 %shl.i.i.i.i, %and1.i.i.i.i
  %tmp.sroa.0.0..sroa_idx.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.21205, i32 0
  store i64 %or.i.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i.i, align 8
  %tmp.sroa.4.0..sroa_idx21.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.21205, i32 1
  store i64 %mul.i.i.i, ptr %tmp.sroa.4.0..sroa_idx21.i.i, align 8
  %tmp.sroa.5.0..sroa_idx23.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.21205, i32 2
  store i64 %add34, ptr %tmp.sroa.5.0..sroa_idx23.i.i, align 8
  %tmp.sroa.6.0..sroa_idx25.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.21205, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx25.i.i, align 8
  %tmp.sroa.7.0..sroa_idx27.i.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.21205, i32 4
  store i64 %level.sroa.128.21205, ptr %tmp.sroa.7.0..sroa_idx27.i.i, align 8
  %inc.i.i = add nsw i64 %level.sroa.128.21205, 1
  %and.i.i = lshr i32 %17, 1
  %and.lobit.i.i = and i32 %and.i.i, 1
  %20 = zext i32 %and.lobit.i.i to i64
  %arrayidx6.i.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i.i
  %21 = load i64, ptr %arrayidx6.i.i, align 8
  %sub.i.i = sub nsw i64 %21, %20
  store i64 %sub.i.i, ptr %arrayidx6.i.i, align 8
  %and10.i.i = and i32 %17, -3
  br label %if.end.i623

if.end.i623:
  %22 = phi i32 [ %17, %if.then40 ], [ %and10.i.i, %if.then.i ]
  %level.sroa.128.3 = phi i64 [ %level.sroa.128.21205, %if.then40 ], [ %inc.i.i, %if.then.i ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i, label %if.then2.i

if.end.if.end5_crit_edge.i:
  %.pre.i = ashr i64 %other.01206, 5
  %arrayidx.i.i626.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i
  %.pre = load i64, ptr %arrayidx.i.i626.phi.trans.insert, align 8
  %.pre1249 = ashr i64 %.pre, 50
  br label %take.exit

if.then2.i:
  %inc.i624 = add nsw i64 %level.sroa.151.21204, 1
  %shr.i.i.i = ashr i64 %other.01206, 5
  %arrayidx.i.i.i = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i
  %23 = load i64, ptr %arrayidx.i.i.i, align 8
  %shr1.i.i.i = ashr i64 %23, 50
  %mul.i.i = mul nsw i64 %shr1.i.i.i, %level.sroa.18.0.copyload
  %and.i.i.i = shl i64 %23, 5
  %shl.i.i.i = and i64 %and.i.i.i, 36028797018963936
  %and1.i.i.i = and i64 %other.01206, 31
  %or.i.i.i = or i64 %shl.i.i.i, %and1.i.i.i
  %tmp.sroa.0.0..sroa_idx.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.21204, i32 0
  store i64 %or.i.i.i, ptr %tmp.sroa.0.0..sroa_idx.i, align 8
  %tmp.sroa.4.0..sroa_idx35.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.21204, i32 1
  store i64 %mul.i.i, ptr %tmp.sroa.4.0..sroa_idx35.i, align 8
  %tmp.sroa.5.0..sroa_idx37.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.21204, i32 2
  store i64 %add34, ptr %tmp.sroa.5.0..sroa_idx37.i, align 8
  %tmp.sroa.6.0..sroa_idx39.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.21204, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx39.i, align 8
  %tmp.sroa.7.0..sroa_idx41.i = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.21204, i32 4
  store i64 %level.sroa.128.3, ptr %tmp.sroa.7.0..sroa_idx41.i, align 8
  br label %take.exit

take.exit:
  %shr1.i.i627.pre-phi = phi i64 [ %.pre1249, %if.end.if.end5_crit_edge.i ], [ %shr1.i.i.i, %if.then2.i ]
  %level.sroa.151.3 = phi i64 [ %level.sroa.151.21204, %if.end.if.end5_crit_edge.i ], [ %inc.i624, %if.then2.i ]
  %mul.i628 = mul nsw i64 %shr1.i.i627.pre-phi, %level.sroa.0.0.copyload
  %add.i629 = add nsw i64 %mul.i628, %18
  %mul8.i = mul nsw i64 %add.i629, %level.sroa.8.0.copyload
  %shr.i632 = ashr i32 %22, 4
  %conv.i = sext i32 %shr.i632 to i64
  %add10.i = add nsw i64 %mul8.i, %conv.i
  %arrayidx11.i = getelementptr inbounds i64, ptr %all_stamps, i64 %add10.i
  store i64 0, ptr %arrayidx11.i, align 8
  %and13.i = and i32 %22, 8
  %or.i633 = or i32 %and13.i, 4
  store i32 %or.i633, ptr %residency, align 4
  br label %for.inc

for.inc:
  %level.sroa.151.4 = phi i64 [ %level.sroa.151.21204, %for.body ], [ %level.sroa.151.3, %take.exit ]
  %level.sroa.128.4 = phi i64 [ %level.sroa.128.21205, %for.body ], [ %level.sroa.128.3, %take.exit ]
  %shr.i635 = ashr i64 %other.01206, 5
  %arrayidx.i636 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i635
  %24 = load i64, ptr %arrayidx.i636, align 8
  %shl.i637 = shl i64 %24, 5
  %and.i638 = and i64 %other.01206, 31
  %or.i639 = or i64 %shl.i637, %and.i638
  %cmp37.not = icmp eq i64 %or.i639, %15
  br i1 %cmp37.not, label %for.cond.cleanup, label %for.body

if.then46:
  %inc49 = add nsw i64 %level.sroa.147.11209, 1
  %arrayidx.i.i641 = getelementptr inbounds i64, ptr %groups, i64 %shr.i619
  %25 = load i64, ptr %arrayidx.i.i641, align 8
  %shr1.i.i642 = ashr i64 %25, 50
  %mul.i643 = mul nsw i64 %shr1.i.i642, %level.sroa.18.0.copyload
  %and.i.i644 = shl i64 %25, 5
  %shl.i.i = and i64 %and.i.i644, 36028797018963936
  %or.i.i = or i64 %shl.i.i, %and.i620
  %tmp.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.11209, i32 0
  store i64 %or.i.i, ptr %tmp.sroa.0.0..sroa_idx, align 8
  %tmp.sroa.4.0..sroa_idx985 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.11209, i32 1
  store i64 %mul.i643, ptr %tmp.sroa.4.0..sroa_idx985, align 8
  %tmp.sroa.5.0..sroa_idx987 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.11209, i32 2
  store i64 %add34, ptr %tmp.sroa.5.0..sroa_idx987, align 8
  %tmp.sroa.6.0..sroa_idx989 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.11209, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx989, align 8
  %tmp.sroa.7.0..sroa_idx991 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.11209, i32 4
  store i64 %level.sroa.128.2.lcssa, ptr %tmp.sroa.7.0..sroa_idx991, align 8
  br label %if.end51

if.end51:
  %level.sroa.147.2 = phi i64 [ %level.sroa.147.11209, %for.cond.cleanup ], [ %inc49, %if.then46 ]
  %inc52 = add nsw i64 %claimed.11211, 1
  br label %while.body25

if.else:
  %arrayidx53 = getelementptr inbounds i64, ptr %write_times, i64 %writes.11212.ph
  %26 = load i64, ptr %arrayidx53, align 8
  %cmp54 = icmp eq i64 %26, %at.1
  br i1 %cmp54, label %if.then55, label %while.end70

if.then55:
  %arrayidx57 = getelementptr inbounds i64, ptr %write_slots, i64 %writes.11212.ph
  %27 = load i64, ptr %arrayidx57, align 8
  %residency59 = getelementptr inbounds %struct.Record, ptr %records, i64 %27, i32 2
  %28 = load i32, ptr %residency59, align 4
  %and60 = and i32 %28, 1
  %tobool61.not = icmp eq i32 %and60, 0
  br i1 %tobool61.not, label %if.else63, label %if.then62

if.then62:
  %and.i647 = lshr i32 %28, 1
  %and.lobit.i = and i32 %and.i647, 1
  %29 = xor i32 %and.lobit.i, 1
  %30 = zext i32 %29 to i64
  %shr.i648 = ashr i64 %27, 5
  %arrayidx1.i = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i648
  %31 = load i64, ptr %arrayidx1.i, align 8
  %add.i649 = add nsw i64 %31, %30
  store i64 %add.i649, ptr %arrayidx1.i, align 8
  %or.i651 = or i32 %28, 2
  br label %if.end65

if.else63:
  %add64 = add nsw i64 %writes.11212.ph, %count
  %shr.i.i.i654 = ashr i64 %27, 5
  %arrayidx.i.i.i655 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i654
  %32 = load i64, ptr %arrayidx.i.i.i655, align 8
  %shr1.i.i.i656 = ashr i64 %32, 50
  %mul.i.i658 = mul nsw i64 %shr1.i.i.i656, %level.sroa.18.0.copyload
  %and.i.i.i659 = shl i64 %32, 5
  %shl.i.i.i660 = and i64 %and.i.i.i659, 36028797018963936
  %and1.i.i.i661 = and i64 %27, 31
  %or.i.i.i662 = or i64 %shl.i.i.i660, %and1.i.i.i661
  %tmp.sroa.0.0..sroa_idx.i664 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.11210, i32 0
  store i64 %or.i.i.i662, ptr %tmp.sroa.0.0..sroa_idx.i664, align 8
  %tmp.sroa.4.0..sroa_idx21.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.11210, i32 1
  store i64 %mul.i.i658, ptr %tmp.sroa.4.0..sroa_idx21.i, align 8
  %tmp.sroa.5.0..sroa_idx23.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.11210, i32 2
  store i64 %add64, ptr %tmp.sroa.5.0..sroa_idx23.i, align 8
  %tmp.sroa.6.0..sroa_idx25.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.11210, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx25.i, align 8
  %tmp.sroa.7.0..sroa_idx27.i = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.11210, i32 4
  store i64 %level.sroa.128.11210, ptr %tmp.sroa.7.0..sroa_idx27.i, align 8
  %inc.i665 = add nsw i64 %level.sroa.128.11210, 1
  %and.i668 = lshr i32 %28, 1
  %and.lobit.i669 = and i32 %and.i668, 1
  %33 = zext i32 %and.lobit.i669 to i64
  %arrayidx6.i671 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i654
  %34 = load i64, ptr %arrayidx6.i671, align 8
  %sub.i = sub nsw i64 %34, %33
  store i64 %sub.i, ptr %arrayidx6.i671, align 8
  %and10.i672 = and i32 %28, -3
  br label %if.end65

if.end65:
  %storemerge = phi i32 [ %or.i651, %if.then62 ], [ %and10.i672, %if.else63 ]
  %level.sroa.128.5 = phi i64 [ %level.sroa.128.11210, %if.then62 ], [ %inc.i665, %if.else63 ]
  store i32 %storemerge, ptr %residency59, align 4
  %inc66 = add nsw i64 %writes.11212.ph, 1
  br label %while.body25.outer

while.end70:
  %level.sroa.151.1.lcssa = phi i64 [ %level.sroa.151.0, %if.end ], [ %level.sroa.151.11208, %if.else ]
  %level.sroa.147.1.lcssa = phi i64 [ %level.sroa.147.0, %if.end ], [ %level.sroa.147.11209, %if.else ]
  %level.sroa.128.1.lcssa = phi i64 [ %level.sroa.128.0, %if.end ], [ %level.sroa.128.11210, %if.else ]
  %claimed.1.lcssa = phi i64 [ %claimed.0, %if.end ], [ %claimed.11211, %if.else ]
  %writes.1.lcssa = phi i64 [ %writes.0, %if.end ], [ %writes.11212.ph, %if.else ]
  %cmp71 = icmp eq i64 %at.1, %count
  br i1 %cmp71, label %if.then72, label %if.end73

if.then72:
  store i64 %now.1, ptr %level.sroa.46.0..sroa_idx1048, align 8
  %level.sroa.114.168..sroa_idx = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 0
  store i64 %level.sroa.114.0, ptr %level.sroa.114.168..sroa_idx, align 8
  %level.sroa.128.168..sroa_idx1121 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 1
  store i64 %level.sroa.128.1.lcssa, ptr %level.sroa.128.168..sroa_idx1121, align 8
  %level.sroa.147.168..sroa_idx1136 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 2
  store i64 %level.sroa.147.1.lcssa, ptr %level.sroa.147.168..sroa_idx1136, align 8
  %level.sroa.151.168..sroa_idx1139 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 3
  store i64 %level.sroa.151.1.lcssa, ptr %level.sroa.151.168..sroa_idx1139, align 8
  %level.sroa.155.168..sroa_idx1142 = getelementptr inbounds %struct.Totals, ptr %totals, i64 0, i32 4
  store i64 %level.sroa.155.0, ptr %level.sroa.155.168..sroa_idx1142, align 8
  ret void

if.end73:
  %add74 = add nsw i64 %at.1, 16
  %cmp75 = icmp slt i64 %add74, %count
  br i1 %cmp75, label %if.then76, label %if.end80

if.then76:
  %arrayidx78 = getelementptr inbounds i64, ptr %slots, i64 %add74
  %35 = load i64, ptr %arrayidx78, align 8
  %arrayidx79 = getelementptr inbounds %struct.Record, ptr %records, i64 %35
  %36 = bitcast ptr %arrayidx79 to ptr
  tail call void @llvm.prefetch.p0(ptr %36, i32 0, i32 3, i32 1)
  br label %if.end80

if.end80:
  %arrayidx82 = getelementptr inbounds i64, ptr %slots, i64 %at.1
  %37 = load i64, ptr %arrayidx82, align 8
  %shr.i673 = ashr i64 %37, 5
  %arrayidx.i674 = getelementptr inbounds i64, ptr %groups, i64 %shr.i673
  %38 = load i64, ptr %arrayidx.i674, align 8
  %shr1.i = ashr i64 %38, 50
  %arrayidx84 = getelementptr inbounds i64, ptr %sets, i64 %at.1
  %39 = load i64, ptr %arrayidx84, align 8
  %and85 = and i64 %39, %set_mask
  %last_touch = getelementptr inbounds %struct.Record, ptr %records, i64 %37, i32 0
  %40 = load i64, ptr %last_touch, align 8
  %cmp88 = icmp eq i64 %40, -1
  br i1 %cmp88, label %cond.end, label %cond.false

cond.false:
  %residency89 = getelementptr inbounds %struct.Record, ptr %records, i64 %37, i32 2
  %41 = load i32, ptr %residency89, align 4
  br label %cond.end

cond.end:
  %cond = phi i32 [ %41, %cond.false ], [ 0, %if.end80 ]
  br i1 %tobool24.not, label %land.end95.thread, label %land.end95

land.end95.thread:
  %inc971184 = add nsw i64 %now.1, 1
  br label %if.else156

land.end95:
  %arrayidx93 = getelementptr inbounds i8, ptr %is_store, i64 %at.1
  %42 = load i8, ptr %arrayidx93, align 1
  %tobool94.not = icmp eq i8 %42, 0
  %inc97 = add nsw i64 %now.1, 1
  br i1 %tobool94.not, label %if.else156, label %if.then99

if.then99:
  %arrayidx.i677 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i673
  %43 = load i64, ptr %arrayidx.i677, align 8
  %shl.i678 = shl i64 %43, 5
  %and.i679 = and i64 %37, 31
  %or.i680 = or i64 %shl.i678, %and.i679
  %cmp103.not1226 = icmp eq i64 %or.i680, %37
  br i1 %cmp103.not1226, label %for.cond.cleanup105, label %for.body106.lr.ph

for.body106.lr.ph:
  %arrayidx113 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %arrayidx114 = getelementptr inbounds i64, ptr %ends, i64 %at.1
  %and.i.i684 = shl i64 %38, 5
  %shl.i.i685 = and i64 %and.i.i684, 36028797018963936
  %or.i.i687 = or i64 %shl.i.i685, %and.i679
  %mul.i688 = mul nsw i64 %or.i.i687, %level.sroa.16.0.copyload
  %arrayidx128 = getelementptr inbounds i64, ptr %sites, i64 %at.1
  %arrayidx131 = getelementptr inbounds i64, ptr %threads, i64 %at.1
  br label %for.body106

for.cond.cleanup105:
  %level.sroa.151.6.lcssa = phi i64 [ %level.sroa.151.1.lcssa, %if.then99 ], [ %level.sroa.151.8, %for.inc134 ]
  %level.sroa.128.7.lcssa = phi i64 [ %level.sroa.128.1.lcssa, %if.then99 ], [ %level.sroa.128.9, %for.inc134 ]
  switch i64 %level.sroa.31.0.copyload, label %land.lhs.true142 [
    i64 2, label %if.then149
    i64 0, label %if.end180
  ]

for.body106:
  %other100.01229 = phi i64 [ %or.i680, %for.body106.lr.ph ], [ %or.i772, %for.inc134 ]
  %level.sroa.128.71228 = phi i64 [ %level.sroa.128.1.lcssa, %for.body106.lr.ph ], [ %level.sroa.128.9, %for.inc134 ]
  %level.sroa.151.61227 = phi i64 [ %level.sroa.151.1.lcssa, %for.body106.lr.ph ], [ %level.sroa.151.8, %for.inc134 ]
  %last_touch108 = getelementptr inbounds %struct.Record, ptr %records, i64 %other100.01229, i32 0
  %44 = load i64, ptr %last_touch108, align 8
  %cmp109 = icmp eq i64 %44, -1
  br i1 %cmp109, label %for.inc134, label %if.end112

if.end112:
  %45 = load i64, ptr %arrayidx113, align 8
  %46 = load i64, ptr %arrayidx114, align 8
  %sub.i689 = sub nsw i64 %46, %mul.i688
  %cmp.i = icmp slt i64 %sub.i689, %level.sroa.16.0.copyload
  %sub..i = select i1 %cmp.i, i64 %sub.i689, i64 %level.sroa.16.0.copyload
  %cond.i = add nsw i64 %sub..i, -1
  %shr.i690 = ashr i64 %cond.i, %level.sroa.34.0.copyload
  %sh_prom.i = zext i64 %shr.i690 to i128
  %shl.i691 = shl i128 2, %sh_prom.i
  %sub9.i = sub nsw i64 %45, %mul.i688
  %shr12.i = ashr i64 %sub9.i, %level.sroa.34.0.copyload
  %sh_prom13.i = zext i64 %shr12.i to i128
  %shl14.neg.i = shl nsw i128 -1, %sh_prom13.i
  %sub15.i = add i128 %shl.i691, %shl14.neg.i
  %bytes = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01229, i32 0
  %47 = load i128, ptr %bytes, align 8
  %or = or i128 %sub15.i, %47
  store i128 %or, ptr %bytes, align 8
  %residency118 = getelementptr inbounds %struct.Record, ptr %records, i64 %other100.01229, i32 2
  %48 = load i32, ptr %residency118, align 4
  %or119 = or i32 %48, 8
  store i32 %or119, ptr %residency118, align 4
  %and122 = and i32 %48, 1
  %tobool123.not = icmp eq i32 %and122, 0
  br i1 %tobool123.not, label %for.inc134, label %if.end125

if.end125:
  %and.i694 = and i32 %48, 2
  %tobool.not.i695 = icmp eq i32 %and.i694, 0
  br i1 %tobool.not.i695, label %if.end.i726, label %if.then.i723

if.then.i723:
  %shr.i.i.i.i699 = ashr i64 %other100.01229, 5
  %arrayidx.i.i.i.i700 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i.i699
  %49 = load i64, ptr %arrayidx.i.i.i.i700, align 8
  %shr1.i.i.i.i701 = ashr i64 %49, 50
  %mul.i.i.i703 = mul nsw i64 %shr1.i.i.i.i701, %level.sroa.18.0.copyload
  %and.i.i.i.i704 = shl i64 %49, 5
  %shl.i.i.i.i705 = and i64 %and.i.i.i.i704, 36028797018963936
  %and1.i.i.i.i706 = and i64 %other100.01229, 31
  %or.i.i.i.i707 = or i64 %shl.i.i.i.i705, %and1.i.i.i.i706
  %tmp.sroa.0.0..sroa_idx.i.i709 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.71228, i32 0
  store i64 %or.i.i.i.i707, ptr %tmp.sroa.0.0..sroa_idx.i.i709, align 8
  %tmp.sroa.4.0..sroa_idx21.i.i710 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.71228, i32 1
  store i64 %mul.i.i.i703, ptr %tmp.sroa.4.0..sroa_idx21.i.i710, align 8
  %tmp.sroa.5.0..sroa_idx23.i.i711 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.71228, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx23.i.i711, align 8
  %tmp.sroa.6.0..sroa_idx25.i.i712 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.71228, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx25.i.i712, align 8
  %tmp.sroa.7.0..sroa_idx27.i.i713 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.71228, i32 4
  store i64 %level.sroa.128.71228, ptr %tmp.sroa.7.0..sroa_idx27.i.i713, align 8
  %inc.i.i714 = add nsw i64 %level.sroa.128.71228, 1
  %and.i.i716 = lshr i32 %48, 1
  %and.lobit.i.i717 = and i32 %and.i.i716, 1
  %50 = zext i32 %and.lobit.i.i717 to i64
  %arrayidx6.i.i719 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i.i699
  %51 = load i64, ptr %arrayidx6.i.i719, align 8
  %sub.i.i720 = sub nsw i64 %51, %50
  store i64 %sub.i.i720, ptr %arrayidx6.i.i719, align 8
  %and10.i.i722 = and i32 %or119, -3
  br label %if.end.i726

if.end.i726:
  %52 = phi i32 [ %or119, %if.end125 ], [ %and10.i.i722, %if.then.i723 ]
  %level.sroa.128.8 = phi i64 [ %level.sroa.128.71228, %if.end125 ], [ %inc.i.i714, %if.then.i723 ]
  br i1 %tobool1.not.i, label %if.end.if.end5_crit_edge.i728, label %if.then2.i749

if.end.if.end5_crit_edge.i728:
  %.pre.i727 = ashr i64 %other100.01229, 5
  %arrayidx.i.i752.phi.trans.insert = getelementptr inbounds i64, ptr %groups, i64 %.pre.i727
  %.pre1244 = load i64, ptr %arrayidx.i.i752.phi.trans.insert, align 8
  %.pre1248 = ashr i64 %.pre1244, 50
  br label %take.exit766

if.then2.i749:
  %inc.i731 = add nsw i64 %level.sroa.151.61227, 1
  %shr.i.i.i733 = ashr i64 %other100.01229, 5
  %arrayidx.i.i.i734 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i733
  %53 = load i64, ptr %arrayidx.i.i.i734, align 8
  %shr1.i.i.i735 = ashr i64 %53, 50
  %mul.i.i737 = mul nsw i64 %shr1.i.i.i735, %level.sroa.18.0.copyload
  %and.i.i.i738 = shl i64 %53, 5
  %shl.i.i.i739 = and i64 %and.i.i.i738, 36028797018963936
  %and1.i.i.i740 = and i64 %other100.01229, 31
  %or.i.i.i741 = or i64 %shl.i.i.i739, %and1.i.i.i740
  %tmp.sroa.0.0..sroa_idx.i744 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.61227, i32 0
  store i64 %or.i.i.i741, ptr %tmp.sroa.0.0..sroa_idx.i744, align 8
  %tmp.sroa.4.0..sroa_idx35.i745 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.61227, i32 1
  store i64 %mul.i.i737, ptr %tmp.sroa.4.0..sroa_idx35.i745, align 8
  %tmp.sroa.5.0..sroa_idx37.i746 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.61227, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx37.i746, align 8
  %tmp.sroa.6.0..sroa_idx39.i747 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.61227, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx39.i747, align 8
  %tmp.sroa.7.0..sroa_idx41.i748 = getelementptr inbounds %struct.Notice, ptr %losses, i64 %level.sroa.151.61227, i32 4
  store i64 %level.sroa.128.8, ptr %tmp.sroa.7.0..sroa_idx41.i748, align 8
  br label %take.exit766

take.exit766:
  %shr1.i.i753.pre-phi = phi i64 [ %.pre1248, %if.end.if.end5_crit_edge.i728 ], [ %shr1.i.i.i735, %if.then2.i749 ]
  %level.sroa.151.7 = phi i64 [ %level.sroa.151.61227, %if.end.if.end5_crit_edge.i728 ], [ %inc.i731, %if.then2.i749 ]
  %mul.i755 = mul nsw i64 %shr1.i.i753.pre-phi, %level.sroa.0.0.copyload
  %add.i756 = add nsw i64 %mul.i755, %and85
  %mul8.i758 = mul nsw i64 %add.i756, %level.sroa.8.0.copyload
  %shr.i760 = ashr i32 %52, 4
  %conv.i761 = sext i32 %shr.i760 to i64
  %add10.i762 = add nsw i64 %mul8.i758, %conv.i761
  %arrayidx11.i763 = getelementptr inbounds i64, ptr %all_stamps, i64 %add10.i762
  store i64 0, ptr %arrayidx11.i763, align 8
  store i32 12, ptr %residency118, align 4
  %address = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01229, i32 1
  store i64 %45, ptr %address, align 8
  %54 = load i64, ptr %arrayidx128, align 8
  %conv129 = trunc i64 %54 to i32
  %site = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01229, i32 2
  store i32 %conv129, ptr %site, align 8
  %55 = load i64, ptr %arrayidx131, align 8
  %conv132 = trunc i64 %55 to i32
  %thread = getelementptr inbounds %struct.Written, ptr %written, i64 %other100.01229, i32 3
  store i32 %conv132, ptr %thread, align 4
  br label %for.inc134

for.inc134:
  %level.sroa.151.8 = phi i64 [ %level.sroa.151.61227, %for.body106 ], [ %level.sroa.151.61227, %if.end112 ], [ %level.sroa.151.7, %take.exit766 ]
  %level.sroa.128.9 = phi i64 [ %level.sroa.128.71228, %for.body106 ], [ %level.sroa.128.71228, %if.end112 ], [ %level.sroa.128.8, %take.exit766 ]
  %shr.i768 = ashr i64 %other100.01229, 5
  %arrayidx.i769 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i768
  %56 = load i64, ptr %arrayidx.i769, align 8
  %shl.i770 = shl i64 %56, 5
  %and.i771 = and i64 %other100.01229, 31
  %or.i772 = or i64 %shl.i770, %and.i771
  %cmp103.not = icmp eq i64 %or.i772, %37
  br i1 %cmp103.not, label %for.cond.cleanup105, label %for.body106

land.lhs.true142:
  %and143 = and i32 %cond, 2
  %tobool144.not = icmp ne i32 %and143, 0
  %or.cond1202 = select i1 %tobool144.not, i1 true, i1 %cmp103.not1226
  br i1 %or.cond1202, label %if.end180, label %if.then149

if.then149:
  %inc152 = add nsw i64 %level.sroa.147.1.lcssa, 1
  %mul.i784 = mul nsw i64 %shr1.i, %level.sroa.18.0.copyload
  %and.i.i786 = shl i64 %38, 5
  %shl.i.i787 = and i64 %and.i.i786, 36028797018963936
  %or.i.i789 = or i64 %shl.i.i787, %and.i679
  %tmp154.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.1.lcssa, i32 0
  store i64 %or.i.i789, ptr %tmp154.sroa.0.0..sroa_idx, align 8
  %tmp154.sroa.4.0..sroa_idx976 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.1.lcssa, i32 1
  store i64 %mul.i784, ptr %tmp154.sroa.4.0..sroa_idx976, align 8
  %tmp154.sroa.5.0..sroa_idx978 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.1.lcssa, i32 2
  store i64 %at.1, ptr %tmp154.sroa.5.0..sroa_idx978, align 8
  %tmp154.sroa.6.0..sroa_idx980 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.1.lcssa, i32 3
  store i64 %level.sroa.114.0, ptr %tmp154.sroa.6.0..sroa_idx980, align 8
  %tmp154.sroa.7.0..sroa_idx982 = getelementptr inbounds %struct.Notice, ptr %claims, i64 %level.sroa.147.1.lcssa, i32 4
  store i64 %level.sroa.128.7.lcssa, ptr %tmp154.sroa.7.0..sroa_idx982, align 8
  br label %if.end180

if.else156:
  %inc971186 = phi i64 [ %inc971184, %land.end95.thread ], [ %inc97, %land.end95 ]
  %and157 = and i32 %cond, 1
  %tobool158.not = icmp eq i32 %and157, 0
  br i1 %tobool158.not, label %if.then159, label %if.end180

if.then159:
  %arrayidx.i798 = getelementptr inbounds i64, ptr %next_group, i64 %shr.i673
  %57 = load i64, ptr %arrayidx.i798, align 8
  %shl.i799 = shl i64 %57, 5
  %and.i800 = and i64 %37, 31
  %or.i801 = or i64 %shl.i799, %and.i800
  %cmp163.not1232 = icmp eq i64 %or.i801, %37
  br i1 %cmp163.not1232, label %if.end180, label %for.body166

for.body166:
  %other160.01234 = phi i64 [ %or.i835, %for.inc176 ], [ %or.i801, %if.then159 ]
  %level.sroa.128.101233 = phi i64 [ %level.sroa.128.11, %for.inc176 ], [ %level.sroa.128.1.lcssa, %if.then159 ]
  %shr = ashr i64 %other160.01234, 5
  %arrayidx167 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr
  %58 = load i64, ptr %arrayidx167, align 8
  %tobool168.not = icmp eq i64 %58, 0
  br i1 %tobool168.not, label %for.inc176, label %land.lhs.true169

land.lhs.true169:
  %residency171 = getelementptr inbounds %struct.Record, ptr %records, i64 %other160.01234, i32 2
  %59 = load i32, ptr %residency171, align 4
  %and172 = and i32 %59, 2
  %tobool173.not = icmp eq i32 %and172, 0
  br i1 %tobool173.not, label %for.inc176, label %if.then174

if.then174:
  %arrayidx.i.i.i806 = getelementptr inbounds i64, ptr %groups, i64 %shr
  %60 = load i64, ptr %arrayidx.i.i.i806, align 8
  %shr1.i.i.i807 = ashr i64 %60, 50
  %mul.i.i809 = mul nsw i64 %shr1.i.i.i807, %level.sroa.18.0.copyload
  %and.i.i.i810 = shl i64 %60, 5
  %shl.i.i.i811 = and i64 %and.i.i.i810, 36028797018963936
  %and1.i.i.i812 = and i64 %other160.01234, 31
  %or.i.i.i813 = or i64 %shl.i.i.i811, %and1.i.i.i812
  %tmp.sroa.0.0..sroa_idx.i815 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.101233, i32 0
  store i64 %or.i.i.i813, ptr %tmp.sroa.0.0..sroa_idx.i815, align 8
  %tmp.sroa.4.0..sroa_idx21.i816 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.101233, i32 1
  store i64 %mul.i.i809, ptr %tmp.sroa.4.0..sroa_idx21.i816, align 8
  %tmp.sroa.5.0..sroa_idx23.i817 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.101233, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx23.i817, align 8
  %tmp.sroa.6.0..sroa_idx25.i818 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.101233, i32 3
  store i64 %level.sroa.114.0, ptr %tmp.sroa.6.0..sroa_idx25.i818, align 8
  %tmp.sroa.7.0..sroa_idx27.i819 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.101233, i32 4
  store i64 %level.sroa.128.101233, ptr %tmp.sroa.7.0..sroa_idx27.i819, align 8
  %inc.i820 = add nsw i64 %level.sroa.128.101233, 1
  %and.i823 = lshr i32 %59, 1
  %and.lobit.i824 = and i32 %and.i823, 1
  %61 = zext i32 %and.lobit.i824 to i64
  %sub.i827 = sub nuw nsw i64 %58, %61
  store i64 %sub.i827, ptr %arrayidx167, align 8
  %and10.i829 = and i32 %59, -3
  store i32 %and10.i829, ptr %residency171, align 4
  br label %for.inc176

for.inc176:
  %level.sroa.128.11 = phi i64 [ %level.sroa.128.101233, %for.body166 ], [ %level.sroa.128.101233, %land.lhs.true169 ], [ %inc.i820, %if.then174 ]
  %arrayidx.i832 = getelementptr inbounds i64, ptr %next_group, i64 %shr
  %62 = load i64, ptr %arrayidx.i832, align 8
  %shl.i833 = shl i64 %62, 5
  %and.i834 = and i64 %other160.01234, 31
  %or.i835 = or i64 %shl.i833, %and.i834
  %cmp163.not = icmp eq i64 %or.i835, %37
  br i1 %cmp163.not, label %if.end180, label %for.body166

if.end180:
  %inc971185 = phi i64 [ %inc97, %if.then149 ], [ %inc97, %land.lhs.true142 ], [ %inc97, %for.cond.cleanup105 ], [ %inc971186, %if.else156 ], [ %inc971186, %if.then159 ], [ %inc971186, %for.inc176 ]
  %63 = phi i1 [ true, %if.then149 ], [ true, %land.lhs.true142 ], [ true, %for.cond.cleanup105 ], [ false, %if.else156 ], [ false, %if.then159 ], [ false, %for.inc176 ]
  %level.sroa.151.9 = phi i64 [ %level.sroa.151.6.lcssa, %if.then149 ], [ %level.sroa.151.6.lcssa, %land.lhs.true142 ], [ %level.sroa.151.6.lcssa, %for.cond.cleanup105 ], [ %level.sroa.151.1.lcssa, %if.else156 ], [ %level.sroa.151.1.lcssa, %if.then159 ], [ %level.sroa.151.1.lcssa, %for.inc176 ]
  %level.sroa.147.4 = phi i64 [ %inc152, %if.then149 ], [ %level.sroa.147.1.lcssa, %land.lhs.true142 ], [ %level.sroa.147.1.lcssa, %for.cond.cleanup105 ], [ %level.sroa.147.1.lcssa, %if.else156 ], [ %level.sroa.147.1.lcssa, %if.then159 ], [ %level.sroa.147.1.lcssa, %for.inc176 ]
  %level.sroa.128.12 = phi i64 [ %level.sroa.128.7.lcssa, %if.then149 ], [ %level.sroa.128.7.lcssa, %land.lhs.true142 ], [ %level.sroa.128.7.lcssa, %for.cond.cleanup105 ], [ %level.sroa.128.1.lcssa, %if.else156 ], [ %level.sroa.128.1.lcssa, %if.then159 ], [ %level.sroa.128.11, %for.inc176 ]
  %and181 = and i32 %cond, 8
  %tobool183.not = icmp eq i32 %and181, 0
  br i1 %tobool183.not, label %if.end218, label %if.then184

if.then184:
  %arrayidx185 = getelementptr inbounds %struct.Written, ptr %written, i64 %37
  %arrayidx186 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %64 = load i64, ptr %arrayidx186, align 8
  %arrayidx187 = getelementptr inbounds i64, ptr %ends, i64 %at.1
  %65 = load i64, ptr %arrayidx187, align 8
  %and.i.i839 = shl i64 %38, 5
  %shl.i.i840 = and i64 %and.i.i839, 36028797018963936
  %and1.i.i841 = and i64 %37, 31
  %or.i.i842 = or i64 %shl.i.i840, %and1.i.i841
  %mul.i844 = mul nsw i64 %or.i.i842, %level.sroa.16.0.copyload
  %sub.i845 = sub nsw i64 %65, %mul.i844
  %cmp.i846 = icmp slt i64 %sub.i845, %level.sroa.16.0.copyload
  %sub..i847 = select i1 %cmp.i846, i64 %sub.i845, i64 %level.sroa.16.0.copyload
  %cond.i848 = add nsw i64 %sub..i847, -1
  %shr.i850 = ashr i64 %cond.i848, %level.sroa.34.0.copyload
  %sh_prom.i851 = zext i64 %shr.i850 to i128
  %shl.i852 = shl i128 2, %sh_prom.i851
  %sub9.i853 = sub nsw i64 %64, %mul.i844
  %shr12.i854 = ashr i64 %sub9.i853, %level.sroa.34.0.copyload
  %sh_prom13.i855 = zext i64 %shr12.i854 to i128
  %shl14.neg.i856 = shl nsw i128 -1, %sh_prom13.i855
  %sub15.i857 = add i128 %shl.i852, %shl14.neg.i856
  %and190 = and i32 %cond, 4
  %tobool191.not = icmp eq i32 %and190, 0
  br i1 %tobool191.not, label %if.then184.if.end211_crit_edge, label %if.then192

if.then184.if.end211_crit_edge:
  %bytes212.phi.trans.insert = getelementptr inbounds %struct.Written, ptr %arrayidx185, i64 0, i32 0
  %.pre1245 = load i128, ptr %bytes212.phi.trans.insert, align 8
  br label %if.end211

if.then192:
  %inc195 = add nsw i64 %level.sroa.155.0, 1
  %bytes198 = getelementptr inbounds %struct.Written, ptr %arrayidx185, i64 0, i32 0
  %66 = load i128, ptr %bytes198, align 8
  %and199 = and i128 %66, %sub15.i857
  %cmp200 = icmp ne i128 %and199, 0
  %67 = zext i1 %cmp200 to i64
  %address204 = getelementptr inbounds %struct.Written, ptr %written, i64 %37, i32 1
  %68 = load i64, ptr %address204, align 8
  %site206 = getelementptr inbounds %struct.Written, ptr %written, i64 %37, i32 2
  %69 = load i32, ptr %site206, align 8
  %conv207 = sext i32 %69 to i64
  %thread209 = getelementptr inbounds %struct.Written, ptr %written, i64 %37, i32 3
  %70 = load i32, ptr %thread209, align 4
  %conv210 = sext i32 %70 to i64
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.155.0, i32 0
  store i64 %level.sroa.114.0, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx414 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.155.0, i32 1
  store i64 %67, ptr %.compoundliteral.sroa.2.0..sroa_idx414, align 8
  %.compoundliteral.sroa.3.0..sroa_idx415 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.155.0, i32 2
  store i64 %68, ptr %.compoundliteral.sroa.3.0..sroa_idx415, align 8
  %.compoundliteral.sroa.4.0..sroa_idx416 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.155.0, i32 3
  store i64 %conv207, ptr %.compoundliteral.sroa.4.0..sroa_idx416, align 8
  %.compoundliteral.sroa.5.0..sroa_idx417 = getelementptr inbounds %struct.Taking, ptr %takings, i64 %level.sroa.155.0, i32 4
  store i64 %conv210, ptr %.compoundliteral.sroa.5.0..sroa_idx417, align 8
  br label %if.end211

if.end211:
  %71 = phi i128 [ %.pre1245, %if.then184.if.end211_crit_edge ], [ %66, %if.then192 ]
  %level.sroa.155.1 = phi i64 [ %level.sroa.155.0, %if.then184.if.end211_crit_edge ], [ %inc195, %if.then192 ]
  %neg = xor i128 %sub15.i857, -1
  %bytes212 = getelementptr inbounds %struct.Written, ptr %arrayidx185, i64 0, i32 0
  %and213 = and i128 %71, %neg
  store i128 %and213, ptr %bytes212, align 8
  %tobool215.not = icmp eq i128 %and213, 0
  %cond216 = select i1 %tobool215.not, i32 -9, i32 -1
  %and217 = and i32 %cond216, %cond
  br label %if.end218

if.end218:
  %level.sroa.155.2 = phi i64 [ %level.sroa.155.0, %if.end180 ], [ %level.sroa.155.1, %if.end211 ]
  %residency87.0 = phi i32 [ %cond, %if.end180 ], [ %and217, %if.end211 ]
  %capacity = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 0
  %72 = load i64, ptr %capacity, align 8
  %mul = mul nsw i64 %72, %shr1.i
  %add.ptr = getelementptr inbounds %struct.Node, ptr %all_nodes, i64 %mul
  %node = getelementptr inbounds %struct.Record, ptr %records, i64 %37, i32 1
  %73 = load i32, ptr %node, align 8
  %cmp220 = icmp eq i32 %73, -1
  br i1 %cmp220, label %if.then223, label %if.else226

if.then223:
  %held.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 1
  %74 = load i64, ptr %held.i, align 8
  %cmp.i863 = icmp slt i64 %74, %72
  br i1 %cmp.i863, label %if.then.i867, label %if.else.i

if.then.i867:
  %inc.i864 = add nsw i64 %74, 1
  store i64 %inc.i864, ptr %held.i, align 8
  %conv.i.i865 = trunc i64 %74 to i32
  %newest.i.i866 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %75 = load i64, ptr %newest.i.i866, align 8
  %newer.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %75, i32 2
  store i32 %conv.i.i865, ptr %newer.i.i, align 4
  %conv2.i.i = trunc i64 %75 to i32
  %older.i.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %74, i32 1
  store i32 %conv2.i.i, ptr %older.i.i, align 4
  store i64 %74, ptr %newest.i.i866, align 8
  br label %fill.exit

if.else.i:
  %oldest.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %76 = load i64, ptr %oldest.i, align 8
  %slot2.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %76, i32 0
  %77 = load i32, ptr %slot2.i, align 4
  %conv.i868 = sext i32 %77 to i64
  %newest.i27.i = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %78 = load i64, ptr %newest.i27.i, align 8
  %cmp.i.i869 = icmp eq i64 %78, %76
  br i1 %cmp.i.i869, label %if.else.i.make_newest.exit.i_crit_edge, label %if.end15.i.i875

if.else.i.make_newest.exit.i_crit_edge:
  %.pre1250 = trunc i64 %76 to i32
  br label %make_newest.exit.i

if.end15.i.i875:
  %older1.i.i870 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %76, i32 1
  %newer3.i.i871 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %76, i32 2
  %79 = load i32, ptr %newer3.i.i871, align 4
  %conv4.i.i872 = sext i32 %79 to i64
  store i64 %conv4.i.i872, ptr %oldest.i, align 8
  %conv.i.i.i = trunc i64 %76 to i32
  %newer.i.i.i873 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %78, i32 2
  store i32 %conv.i.i.i, ptr %newer.i.i.i873, align 4
  %conv2.i.i.i874 = trunc i64 %78 to i32
  store i32 %conv2.i.i.i874, ptr %older1.i.i870, align 4
  store i64 %76, ptr %newest.i27.i, align 8
  br label %make_newest.exit.i

make_newest.exit.i:
  %.pre1247.pre-phi = phi i32 [ %.pre1250, %if.else.i.make_newest.exit.i_crit_edge ], [ %conv.i.i.i, %if.end15.i.i875 ]
  %node.i876 = getelementptr inbounds %struct.Record, ptr %records, i64 %conv.i868, i32 1
  store i32 -1, ptr %node.i876, align 8
  br label %fill.exit

fill.exit:
  %conv9.i.pre-phi = phi i32 [ %conv.i.i865, %if.then.i867 ], [ %.pre1247.pre-phi, %make_newest.exit.i ]
  %80 = phi i64 [ %74, %if.then.i867 ], [ %76, %make_newest.exit.i ]
  %victim.0.i = phi i64 [ -1, %if.then.i867 ], [ %conv.i868, %make_newest.exit.i ]
  %conv5.i = trunc i64 %37 to i32
  %slot7.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %80, i32 0
  store i32 %conv5.i, ptr %slot7.i, align 4
  store i32 %conv9.i.pre-phi, ptr %node, align 8
  br label %if.end230

if.else226:
  %conv229 = sext i32 %73 to i64
  %newest.i879 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 3
  %81 = load i64, ptr %newest.i879, align 8
  %cmp.i880 = icmp eq i64 %81, %conv229
  br i1 %cmp.i880, label %if.end230, label %if.end.i882

if.end.i882:
  %older1.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv229, i32 1
  %82 = load i32, ptr %older1.i, align 4
  %newer3.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv229, i32 2
  %83 = load i32, ptr %newer3.i, align 4
  %conv4.i = sext i32 %83 to i64
  %oldest.i881 = getelementptr inbounds %struct.Twin, ptr %twins, i64 %shr1.i, i32 2
  %84 = load i64, ptr %oldest.i881, align 8
  %cmp5.i = icmp eq i64 %84, %conv229
  br i1 %cmp5.i, label %if.then7.i, label %if.else.i885

if.then7.i:
  store i64 %conv4.i, ptr %oldest.i881, align 8
  br label %if.end15.i

if.else.i885:
  %conv.i883 = sext i32 %82 to i64
  %newer11.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv.i883, i32 2
  store i32 %83, ptr %newer11.i, align 4
  %older14.i = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %conv4.i, i32 1
  store i32 %82, ptr %older14.i, align 4
  br label %if.end15.i

if.end15.i:
  %newer.i.i886 = getelementptr inbounds %struct.Node, ptr %add.ptr, i64 %81, i32 2
  store i32 %73, ptr %newer.i.i886, align 4
  %conv2.i.i887 = trunc i64 %81 to i32
  store i32 %conv2.i.i887, ptr %older1.i, align 4
  store i64 %conv229, ptr %newest.i879, align 8
  br label %if.end230

if.end230:
  %twins_victim.0 = phi i64 [ %victim.0.i, %fill.exit ], [ -1, %if.else226 ], [ -1, %if.end15.i ]
  %mul232 = mul nsw i64 %shr1.i, %level.sroa.0.0.copyload
  %add233 = add nsw i64 %mul232, %and85
  %shr234 = ashr i32 %residency87.0, 4
  %conv235 = sext i32 %shr234 to i64
  %mul237 = mul nsw i64 %add233, %level.sroa.8.0.copyload
  %add.ptr238 = getelementptr inbounds %struct.Way, ptr %all_ways, i64 %mul237
  %add.ptr242 = getelementptr inbounds i64, ptr %all_stamps, i64 %mul237
  %and243 = and i32 %residency87.0, 1
  %tobool244.not = icmp eq i32 %and243, 0
  br i1 %tobool244.not, label %if.else259, label %if.then245

if.then245:
  br i1 %tobool16.not, label %if.end252, label %if.then248

if.then248:
  br i1 %cmp13.i888, label %for.body.i893, label %depth_of.exit

for.body.i893:
  %way.015.i = phi i64 [ %inc.i896, %land.end.i ], [ 0, %if.then248 ]
  %depth.014.i = phi i64 [ %add.i895, %land.end.i ], [ 0, %if.then248 ]
  %arrayidx.i891 = getelementptr inbounds i64, ptr %add.ptr242, i64 %way.015.i
  %85 = load i64, ptr %arrayidx.i891, align 8
  %tobool.not.i892 = icmp eq i64 %85, 0
  br i1 %tobool.not.i892, label %land.end.i, label %land.rhs.i

land.rhs.i:
  %slot.i = getelementptr inbounds %struct.Way, ptr %add.ptr238, i64 %way.015.i, i32 0
  %86 = load i64, ptr %slot.i, align 8
  %last_touch4.i = getelementptr inbounds %struct.Record, ptr %records, i64 %86, i32 0
  %87 = load i64, ptr %last_touch4.i, align 8
  %cmp5.i894 = icmp sge i64 %87, %40
  br label %land.end.i

land.end.i:
  %88 = phi i1 [ false, %for.body.i893 ], [ %cmp5.i894, %land.rhs.i ]
  %89 = zext i1 %88 to i64
  %add.i895 = add nuw nsw i64 %depth.014.i, %89
  %inc.i896 = add nuw nsw i64 %way.015.i, 1
  %exitcond.not.i897 = icmp eq i64 %inc.i896, %level.sroa.8.0.copyload
  br i1 %exitcond.not.i897, label %depth_of.exit, label %for.body.i893

depth_of.exit:
  %depth.0.lcssa.i = phi i64 [ 0, %if.then248 ], [ %add.i895, %land.end.i ]
  %conv250 = trunc i64 %depth.0.lcssa.i to i32
  %arrayidx251 = getelementptr inbounds i32, ptr %depths, i64 %at.1
  store i32 %conv250, ptr %arrayidx251, align 4
  br label %if.end252

if.end252:
  br i1 %cmp, label %if.end351.thread, label %if.end351

if.end351.thread:
  %arrayidx257 = getelementptr inbounds i64, ptr %add.ptr242, i64 %conv235
  store i64 %inc971185, ptr %arrayidx257, align 8
  br label %if.end360

if.else259:
  %cmp262 = icmp ne i64 %twins_victim.0, -1
  %or.cond = select i1 %tobool260, i1 %cmp262, i1 false
  br i1 %or.cond, label %if.then264, label %if.else269

if.then264:
  %residency266 = getelementptr inbounds %struct.Record, ptr %records, i64 %twins_victim.0, i32 2
  %90 = load i32, ptr %residency266, align 4
  %shr267 = ashr i32 %90, 4
  %conv268 = sext i32 %shr267 to i64
  br label %if.end272

if.else269:
  %arrayidx270 = getelementptr inbounds i64, ptr %set_states, i64 %add233
  br i1 %cmp13.i888, label %for.body.i906, label %for.cond.cleanup.i

for.cond.cleanup.i:
  %first.0.lcssa.i = phi i64 [ -1, %if.else269 ], [ %cond.i903, %for.body.i906 ]
  %and.i899 = and i64 %first.0.lcssa.i, 16777215
  br i1 %cmp2.i, label %if.then.i911, label %if.end.i913

for.body.i906:
  %first.072.i = phi i64 [ %cond.i903, %for.body.i906 ], [ -1, %if.else269 ]
  %way.071.i = phi i64 [ %inc.i904, %for.body.i906 ], [ 0, %if.else269 ]
  %arrayidx.i900 = getelementptr inbounds i64, ptr %add.ptr242, i64 %way.071.i
  %91 = load i64, ptr %arrayidx.i900, align 8
  %shl.i901 = shl i64 %91, 24
  %or.i902 = or i64 %shl.i901, %way.071.i
  %cmp1.i = icmp ult i64 %or.i902, %first.072.i
  %cond.i903 = select i1 %cmp1.i, i64 %or.i902, i64 %first.072.i
  %inc.i904 = add nuw nsw i64 %way.071.i, 1
  %exitcond.not.i905 = icmp eq i64 %inc.i904, %level.sroa.8.0.copyload
  br i1 %exitcond.not.i905, label %for.cond.cleanup.i, label %for.body.i906

if.then.i911:
  %92 = load i64, ptr %arrayidx270, align 8
  %inc3.i = add nsw i64 %92, 1
  store i64 %inc3.i, ptr %arrayidx270, align 8
  %mul.i908 = mul nsw i64 %92, %level.sroa.0.0.copyload
  %add.i909 = add nsw i64 %mul.i908, %and85
  %93 = mul i64 %add.i909, -7046029254386353131
  %mul5.i = add i64 %93, -7046029254386353131
  %tobool.not.i910 = icmp ult i64 %first.0.lcssa.i, 16777216
  br i1 %tobool.not.i910, label %if.end272, label %cond.true6.i

cond.true6.i:
  %shr7.i = lshr i64 %mul5.i, 32
  %xor.i = xor i64 %shr7.i, %mul5.i
  %mul8.i912 = mul i64 %xor.i, -2960836687051489901
  %shr9.i = lshr i64 %mul8.i912, 33
  %rem.i = urem i64 %shr9.i, %level.sroa.8.0.copyload
  br label %if.end272

if.end.i913:
  %tobool16.i = icmp ugt i64 %first.0.lcssa.i, 16777215
  %or.cond.i = select i1 %cmp15.i, i1 %tobool16.i, i1 false
  br i1 %or.cond.i, label %if.end18.i, label %if.end272

if.end18.i:
  call void @llvm.lifetime.start.p0(ptr %low.i)
  store i64 0, ptr %low.i, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i)
  store i64 %level.sroa.8.0.copyload, ptr %high.i, align 8
  br i1 %cmp2177.i, label %for.body23.lr.ph.i, label %for.cond.cleanup22.i

for.body23.lr.ph.i:
  %94 = load i64, ptr %arrayidx270, align 8
  br label %for.body23.i

for.cond.cleanup22.i:
  %low.0.low.0..lcssa.i = phi i64 [ 0, %if.end18.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body23.i ]
  call void @llvm.lifetime.end.p0(ptr %high.i)
  call void @llvm.lifetime.end.p0(ptr %low.i)
  br label %if.end272

for.body23.i:
  %low.0.low.0.79.i = phi i64 [ 0, %for.body23.lr.ph.i ], [ %low.i.0.low.i.0.low.0.low.0.low.0..i, %for.body23.i ]
  %high.0.high.0.78.i = phi i64 [ %level.sroa.8.0.copyload, %for.body23.lr.ph.i ], [ %high.i.0.high.i.0.high.0.high.0.high.0..i, %for.body23.i ]
  %add24.i = add i64 %low.0.low.0.79.i, 1
  %add25.i = add i64 %add24.i, %high.0.high.0.78.i
  %div.i = sdiv i64 %add25.i, 2
  %sub26.i = add nsw i64 %div.i, -1
  %95 = shl nuw i64 1, %sub26.i
  %96 = and i64 %95, %94
  %tobool29.not.i = icmp eq i64 %96, 0
  %low.high.i = select i1 %tobool29.not.i, ptr %high.i, ptr %low.i
  store i64 %div.i, ptr %low.high.i, align 8
  %high.i.0.high.i.0.high.0.high.0.high.0..i = load i64, ptr %high.i, align 8
  %low.i.0.low.i.0.low.0.low.0.low.0..i = load i64, ptr %low.i, align 8
  %sub.i914 = sub nsw i64 %high.i.0.high.i.0.high.0.high.0.high.0..i, %low.i.0.low.i.0.low.0.low.0.low.0..i
  %cmp21.i = icmp sgt i64 %sub.i914, 1
  br i1 %cmp21.i, label %for.body23.i, label %for.cond.cleanup22.i

if.end272:
  %way.0 = phi i64 [ %conv268, %if.then264 ], [ %low.0.low.0..lcssa.i, %for.cond.cleanup22.i ], [ %rem.i, %cond.true6.i ], [ %and.i899, %if.then.i911 ], [ %and.i899, %if.end.i913 ]
  %inc276 = add nsw i64 %level.sroa.114.0, 1
  %arrayidx277 = getelementptr inbounds %struct.Way, ptr %add.ptr238, i64 %way.0
  %slot278 = getelementptr inbounds %struct.Way, ptr %arrayidx277, i64 0, i32 0
  %97 = load i64, ptr %slot278, align 8
  %and279 = and i32 %residency87.0, 4
  %tobool280.not = icmp eq i32 %and279, 0
  %cond288 = select i1 %cmp220, i8 1, i8 2
  %spec.select = select i1 %cmp88, i8 0, i8 %cond288
  %cond292 = select i1 %tobool280.not, i8 %spec.select, i8 3
  %arrayidx294 = getelementptr inbounds i64, ptr %add.ptr242, i64 %way.0
  %98 = load i64, ptr %arrayidx294, align 8
  %tobool295.not = icmp eq i64 %98, 0
  br i1 %tobool295.not, label %cond.end310, label %cond.true307

cond.true307:
  %residency298 = getelementptr inbounds %struct.Record, ptr %records, i64 %97, i32 2
  %99 = load i32, ptr %residency298, align 4
  %and299 = and i32 %99, 2
  %tobool300 = icmp ne i32 %and299, 0
  %and299.lobit = lshr exact i32 %and299, 1
  %100 = trunc i32 %and299.lobit to i8
  %shr.i916 = ashr i64 %97, 5
  %arrayidx.i917 = getelementptr inbounds i64, ptr %groups, i64 %shr.i916
  %101 = load i64, ptr %arrayidx.i917, align 8
  %and.i918 = shl i64 %101, 5
  %shl.i919 = and i64 %and.i918, 36028797018963936
  %and1.i = and i64 %97, 31
  %or.i920 = or i64 %shl.i919, %and1.i
  br label %cond.end310

cond.end310:
  %conv3031190 = phi i8 [ %100, %cond.true307 ], [ 0, %if.end272 ]
  %102 = phi i1 [ %tobool300, %cond.true307 ], [ false, %if.end272 ]
  %cond311 = phi i64 [ %or.i920, %cond.true307 ], [ -1, %if.end272 ]
  %103 = getelementptr inbounds i64, ptr %missed, i64 %level.sroa.114.0
  store i64 %at.1, ptr %103, align 8
  %arrayidx312 = getelementptr inbounds i64, ptr %victims, i64 %level.sroa.114.0
  store i64 %cond311, ptr %arrayidx312, align 8
  %address314 = getelementptr inbounds %struct.Way, ptr %arrayidx277, i64 0, i32 1
  %104 = load i64, ptr %address314, align 8
  %arrayidx315 = getelementptr inbounds i64, ptr %victim_addresses, i64 %level.sroa.114.0
  store i64 %104, ptr %arrayidx315, align 8
  %sub318 = sub nsw i64 %inc971185, %40
  %.compoundliteral317.sroa.0.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.114.0, i32 0
  store i64 %sub318, ptr %.compoundliteral317.sroa.0.0..sroa_idx, align 8
  %.compoundliteral317.sroa.2.0..sroa_idx372 = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.114.0, i32 1
  store i32 -2, ptr %.compoundliteral317.sroa.2.0..sroa_idx372, align 8
  %.compoundliteral317.sroa.3.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.114.0, i32 2
  store i8 %cond292, ptr %.compoundliteral317.sroa.3.0..sroa_idx, align 4
  %.compoundliteral317.sroa.4.0..sroa_idx = getelementptr inbounds %struct.Outcome, ptr %outcomes, i64 %level.sroa.114.0, i32 3
  store i8 %conv3031190, ptr %.compoundliteral317.sroa.4.0..sroa_idx, align 1
  br i1 %102, label %if.then321, label %if.end322

if.then321:
  %shr.i.i.i924 = ashr i64 %97, 5
  %arrayidx.i.i.i925 = getelementptr inbounds i64, ptr %groups, i64 %shr.i.i.i924
  %105 = load i64, ptr %arrayidx.i.i.i925, align 8
  %shr1.i.i.i926 = ashr i64 %105, 50
  %mul.i.i928 = mul nsw i64 %shr1.i.i.i926, %level.sroa.18.0.copyload
  %and.i.i.i929 = shl i64 %105, 5
  %shl.i.i.i930 = and i64 %and.i.i.i929, 36028797018963936
  %and1.i.i.i931 = and i64 %97, 31
  %or.i.i.i932 = or i64 %shl.i.i.i930, %and1.i.i.i931
  %tmp.sroa.0.0..sroa_idx.i934 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.12, i32 0
  store i64 %or.i.i.i932, ptr %tmp.sroa.0.0..sroa_idx.i934, align 8
  %tmp.sroa.4.0..sroa_idx21.i935 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.12, i32 1
  store i64 %mul.i.i928, ptr %tmp.sroa.4.0..sroa_idx21.i935, align 8
  %tmp.sroa.5.0..sroa_idx23.i936 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.12, i32 2
  store i64 %at.1, ptr %tmp.sroa.5.0..sroa_idx23.i936, align 8
  %tmp.sroa.6.0..sroa_idx25.i937 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.12, i32 3
  store i64 %inc276, ptr %tmp.sroa.6.0..sroa_idx25.i937, align 8
  %tmp.sroa.7.0..sroa_idx27.i938 = getelementptr inbounds %struct.Notice, ptr %write_backs, i64 %level.sroa.128.12, i32 4
  store i64 %level.sroa.128.12, ptr %tmp.sroa.7.0..sroa_idx27.i938, align 8
  %inc.i939 = add nsw i64 %level.sroa.128.12, 1
  %residency.i941 = getelementptr inbounds %struct.Record, ptr %records, i64 %97, i32 2
  %106 = load i32, ptr %residency.i941, align 4
  %and.i942 = lshr i32 %106, 1
  %and.lobit.i943 = and i32 %and.i942, 1
  %107 = zext i32 %and.lobit.i943 to i64
  %arrayidx6.i945 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i.i.i924
  %108 = load i64, ptr %arrayidx6.i945, align 8
  %sub.i946 = sub nsw i64 %108, %107
  store i64 %sub.i946, ptr %arrayidx6.i945, align 8
  %and10.i948 = and i32 %106, -3
  store i32 %and10.i948, ptr %residency.i941, align 4
  br label %if.end322

if.end322:
  %level.sroa.128.13 = phi i64 [ %inc.i939, %if.then321 ], [ %level.sroa.128.12, %cond.end310 ]
  br i1 %tobool295.not, label %if.end329, label %if.then325

if.then325:
  %residency327 = getelementptr inbounds %struct.Record, ptr %records, i64 %97, i32 2
  %109 = load i32, ptr %residency327, align 4
  %and328 = and i32 %109, 8
  store i32 %and328, ptr %residency327, align 4
  br label %if.end329

if.end329:
  br i1 %tobool16.not, label %if.end334, label %if.then332

if.then332:
  %arrayidx333 = getelementptr inbounds i32, ptr %depths, i64 %at.1
  store i32 0, ptr %arrayidx333, align 4
  br label %if.end334

if.end334:
  br i1 %tobool339.not, label %cond.end343, label %cond.true340

cond.true340:
  %arrayidx341 = getelementptr inbounds i64, ptr %addresses, i64 %at.1
  %110 = load i64, ptr %arrayidx341, align 8
  br label %cond.end343

cond.end343:
  %cond344 = phi i64 [ %110, %cond.true340 ], [ 0, %if.end334 ]
  store i64 %37, ptr %slot278, align 8
  store i64 %cond344, ptr %address314, align 8
  store i64 %inc971185, ptr %arrayidx294, align 8
  %and346 = and i32 %residency87.0, 8
  %way.0.tr = trunc i64 %way.0 to i32
  %111 = shl i32 %way.0.tr, 4
  %112 = or i32 %111, %and346
  %conv350 = or i32 %112, 1
  br label %if.end351

if.end351:
  %level.sroa.128.14 = phi i64 [ %level.sroa.128.13, %cond.end343 ], [ %level.sroa.128.12, %if.end252 ]
  %level.sroa.114.1 = phi i64 [ %inc276, %cond.end343 ], [ %level.sroa.114.0, %if.end252 ]
  %way.1 = phi i64 [ %way.0, %cond.end343 ], [ %conv235, %if.end252 ]
  %residency87.1 = phi i32 [ %conv350, %cond.end343 ], [ %residency87.0, %if.end252 ]
  br i1 %cmp15.i, label %if.then355, label %if.end360

if.then355:
  %arrayidx356 = getelementptr inbounds i64, ptr %set_states, i64 %add233
  %113 = load i64, ptr %arrayidx356, align 8
  call void @llvm.lifetime.start.p0(ptr %low.i949)
  store i64 0, ptr %low.i949, align 8
  call void @llvm.lifetime.start.p0(ptr %high.i950)
  store i64 %level.sroa.8.0.copyload, ptr %high.i950, align 8
  br i1 %cmp2177.i, label %for.body.i964, label %turned_away.exit

for.body.i964:
  %low.0.low.0.32.i = phi i64 [ %low.i949.0.low.i949.0.low.0.low.0.low.0..i961, %for.body.i964 ], [ 0, %if.then355 ]
  %high.0.high.0.31.i = phi i64 [ %high.i950.0.high.i950.0.high.0.high.0.high.0..i960, %for.body.i964 ], [ %level.sroa.8.0.copyload, %if.then355 ]
  %forks.addr.030.i = phi i64 [ %cond.i959, %for.body.i964 ], [ %113, %if.then355 ]
  %add.i954 = add i64 %low.0.low.0.32.i, 1
  %add1.i = add i64 %add.i954, %high.0.high.0.31.i
  %div.i955 = sdiv i64 %add1.i, 2
  %sub2.i = add nsw i64 %div.i955, -1
  %shl.i956 = shl nuw i64 1, %sub2.i
  %cmp3.i = icmp sgt i64 %div.i955, %way.1
  %neg.i = xor i64 %shl.i956, -1
  %and.i957 = and i64 %forks.addr.030.i, %neg.i
  %or.i958 = or i64 %shl.i956, %forks.addr.030.i
  %high.low.i = select i1 %cmp3.i, ptr %high.i950, ptr %low.i949
  %cond.i959 = select i1 %cmp3.i, i64 %or.i958, i64 %and.i957
  store i64 %div.i955, ptr %high.low.i, align 8
  %high.i950.0.high.i950.0.high.0.high.0.high.0..i960 = load i64, ptr %high.i950, align 8
  %low.i949.0.low.i949.0.low.0.low.0.low.0..i961 = load i64, ptr %low.i949, align 8
  %sub.i962 = sub nsw i64 %high.i950.0.high.i950.0.high.0.high.0.high.0..i960, %low.i949.0.low.i949.0.low.0.low.0.low.0..i961
  %cmp.i963 = icmp sgt i64 %sub.i962, 1
  br i1 %cmp.i963, label %for.body.i964, label %turned_away.exit

turned_away.exit:
  %forks.addr.0.lcssa.i = phi i64 [ %113, %if.then355 ], [ %cond.i959, %for.body.i964 ]
  call void @llvm.lifetime.end.p0(ptr %high.i950)
  call void @llvm.lifetime.end.p0(ptr %low.i949)
  store i64 %forks.addr.0.lcssa.i, ptr %arrayidx356, align 8
  br label %if.end360

if.end360:
  %residency87.11200 = phi i32 [ %residency87.0, %if.end351.thread ], [ %residency87.1, %turned_away.exit ], [ %residency87.1, %if.end351 ]
  %level.sroa.114.11199 = phi i64 [ %level.sroa.114.0, %if.end351.thread ], [ %level.sroa.114.1, %turned_away.exit ], [ %level.sroa.114.1, %if.end351 ]
  %level.sroa.128.141198 = phi i64 [ %level.sroa.128.12, %if.end351.thread ], [ %level.sroa.128.14, %turned_away.exit ], [ %level.sroa.128.14, %if.end351 ]
  %residency361 = getelementptr inbounds %struct.Record, ptr %records, i64 %37, i32 2
  store i32 %residency87.11200, ptr %residency361, align 4
  store i64 %inc971185, ptr %last_touch, align 8
  br i1 %63, label %if.then364, label %if.end365

if.then364:
  %and.i967 = lshr i32 %residency87.11200, 1
  %and.lobit.i968 = and i32 %and.i967, 1
  %114 = xor i32 %and.lobit.i968, 1
  %115 = zext i32 %114 to i64
  %arrayidx1.i971 = getelementptr inbounds i64, ptr %dirty_lines, i64 %shr.i673
  %116 = load i64, ptr %arrayidx1.i971, align 8
  %add.i972 = add nsw i64 %116, %115
  store i64 %add.i972, ptr %arrayidx1.i971, align 8
  %or.i974 = or i32 %residency87.11200, 2
  store i32 %or.i974, ptr %residency361, align 4
  br label %if.end365

if.end365:
  %inc367 = add nsw i64 %at.1, 1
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
