; Made by `make c-parts`, from C sources with the SHA-256 4596294c986926ad6e5fb6017e6c506a3655c87561d287b2bcae3ccb103bd034

define dso_local i64 @touch_fully_associative(i64 noundef %held, i64 noundef %count, i64 noundef %capacity, ptr noalias noundef captures(none) %queue, ptr noundef readonly captures(none) %times, ptr noalias noundef captures(none) %last_touch, ptr noalias noundef writeonly captures(none) %classes, ptr noalias noundef writeonly captures(none) %reuse_times, ptr noalias noundef writeonly captures(none) %victims) local_unnamed_addr {
entry:
  %add = add nsw i64 %count, %held
  %cmp105 = icmp sgt i64 %count, 0
  br i1 %cmp105, label %for.body, label %for.cond32.preheader

for.cond32.preheader:
  %held.addr.0.lcssa = phi i64 [ %held, %entry ], [ %held.addr.1, %cleanup ]
  %cmp33111 = icmp sgt i64 %held.addr.0.lcssa, 0
  br i1 %cmp33111, label %for.body36, label %for.cond.cleanup35

for.body:
  %held.addr.0109 = phi i64 [ %held.addr.1, %cleanup ], [ %held, %entry ]
  %head.0108 = phi i64 [ %head.2, %cleanup ], [ 0, %entry ]
  %at.0106 = phi i64 [ %inc28, %cleanup ], [ 0, %entry ]
  %add1 = add nsw i64 %at.0106, %held
  %arrayidx = getelementptr inbounds i64, ptr %queue, i64 %add1
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx3 = getelementptr inbounds i64, ptr %times, i64 %add1
  %1 = load i64, ptr %arrayidx3, align 8
  %arrayidx4 = getelementptr inbounds i64, ptr %last_touch, i64 %0
  %2 = load i64, ptr %arrayidx4, align 8
  store i64 %1, ptr %arrayidx4, align 8
  %sub = sub nsw i64 %1, %2
  %arrayidx6 = getelementptr inbounds i64, ptr %reuse_times, i64 %at.0106
  store i64 %sub, ptr %arrayidx6, align 8
  %arrayidx7 = getelementptr inbounds i64, ptr %victims, i64 %at.0106
  store i64 -1, ptr %arrayidx7, align 8
  %arrayidx8 = getelementptr inbounds i64, ptr %times, i64 %head.0108
  %3 = load i64, ptr %arrayidx8, align 8
  %cmp9.not = icmp slt i64 %2, %3
  br i1 %cmp9.not, label %if.end, label %if.then

if.then:
  %arrayidx10 = getelementptr inbounds i8, ptr %classes, i64 %at.0106
  store i8 2, ptr %arrayidx10, align 1
  br label %cleanup

if.end:
  %cmp11 = icmp ne i64 %2, -1
  %conv = zext i1 %cmp11 to i8
  %arrayidx12 = getelementptr inbounds i8, ptr %classes, i64 %at.0106
  store i8 %conv, ptr %arrayidx12, align 1
  %cmp13 = icmp slt i64 %held.addr.0109, %capacity
  br i1 %cmp13, label %if.then15, label %while.cond.preheader

while.cond.preheader:
  %arrayidx17114 = getelementptr inbounds i64, ptr %queue, i64 %head.0108
  %4 = load i64, ptr %arrayidx17114, align 8
  %arrayidx18115 = getelementptr inbounds i64, ptr %last_touch, i64 %4
  %5 = load i64, ptr %arrayidx18115, align 8
  %cmp20.not116 = icmp eq i64 %5, %3
  %inc22117 = add nsw i64 %head.0108, 1
  br i1 %cmp20.not116, label %while.end, label %while.cond.while.cond_crit_edge

if.then15:
  %inc = add nsw i64 %held.addr.0109, 1
  br label %cleanup

while.cond.while.cond_crit_edge:
  %inc22118 = phi i64 [ %inc22, %while.cond.while.cond_crit_edge ], [ %inc22117, %while.cond.preheader ]
  %arrayidx19.phi.trans.insert = getelementptr inbounds i64, ptr %times, i64 %inc22118
  %.pre = load i64, ptr %arrayidx19.phi.trans.insert, align 8
  %arrayidx17 = getelementptr inbounds i64, ptr %queue, i64 %inc22118
  %6 = load i64, ptr %arrayidx17, align 8
  %arrayidx18 = getelementptr inbounds i64, ptr %last_touch, i64 %6
  %7 = load i64, ptr %arrayidx18, align 8
  %cmp20.not = icmp eq i64 %7, %.pre
  %inc22 = add nsw i64 %inc22118, 1
  br i1 %cmp20.not, label %while.end, label %while.cond.while.cond_crit_edge

while.end:
  %.lcssa = phi i64 [ %4, %while.cond.preheader ], [ %6, %while.cond.while.cond_crit_edge ]
  %inc22.lcssa = phi i64 [ %inc22117, %while.cond.preheader ], [ %inc22, %while.cond.while.cond_crit_edge ]
  store i64 %.lcssa, ptr %arrayidx7, align 8
  br label %cleanup

cleanup:
  %head.2 = phi i64 [ %head.0108, %if.then ], [ %head.0108, %if.then15 ], [ %inc22.lcssa, %while.end ]
  %held.addr.1 = phi i64 [ %held.addr.0109, %if.then ], [ %inc, %if.then15 ], [ %held.addr.0109, %while.end ]
  %inc28 = add nuw nsw i64 %at.0106, 1
  %exitcond.not = icmp eq i64 %inc28, %count
  br i1 %exitcond.not, label %for.cond32.preheader, label %for.body

for.cond.cleanup35:
  ret i64 %held.addr.0.lcssa

for.body36:
  %at30.0113.in = phi i64 [ %at30.0113, %for.inc48 ], [ %add, %for.cond32.preheader ]
  %kept.0112 = phi i64 [ %kept.1, %for.inc48 ], [ 0, %for.cond32.preheader ]
  %at30.0113 = add nsw i64 %at30.0113.in, -1
  %arrayidx37 = getelementptr inbounds i64, ptr %queue, i64 %at30.0113
  %8 = load i64, ptr %arrayidx37, align 8
  %arrayidx38 = getelementptr inbounds i64, ptr %last_touch, i64 %8
  %9 = load i64, ptr %arrayidx38, align 8
  %arrayidx39 = getelementptr inbounds i64, ptr %times, i64 %at30.0113
  %10 = load i64, ptr %arrayidx39, align 8
  %cmp40 = icmp eq i64 %9, %10
  br i1 %cmp40, label %if.then42, label %for.inc48

if.then42:
  %inc44 = add nsw i64 %kept.0112, 1
  %sub45 = sub nsw i64 %add, %inc44
  %arrayidx46 = getelementptr inbounds i64, ptr %queue, i64 %sub45
  store i64 %8, ptr %arrayidx46, align 8
  br label %for.inc48

for.inc48:
  %kept.1 = phi i64 [ %inc44, %if.then42 ], [ %kept.0112, %for.body36 ]
  %cmp33 = icmp slt i64 %kept.1, %held.addr.0.lcssa
  br i1 %cmp33, label %for.body36, label %for.cond.cleanup35
}

define dso_local i64 @find_slots(i64 noundef %count, ptr noundef readonly captures(none) %lines, i64 noundef %bits, ptr noalias noundef captures(none) %directory, ptr noalias noundef captures(none) %groups, ptr noalias noundef captures(none) %group_count, ptr noalias noundef writeonly captures(none) %slots) local_unnamed_addr {
entry:
  %notmask = shl nsw i64 -1, %bits
  %sub = xor i64 %notmask, -1
  %cmp68 = icmp sgt i64 %count, 0
  br i1 %cmp68, label %for.body.lr.ph, label %cleanup26

for.body.lr.ph:
  %sub2 = sub nsw i64 64, %bits
  br label %for.body

for.body:
  %at.069 = phi i64 [ 0, %for.body.lr.ph ], [ %inc25, %for.inc ]
  %arrayidx = getelementptr inbounds i64, ptr %lines, i64 %at.069
  %0 = load i64, ptr %arrayidx, align 8
  %shr = ashr i64 %0, 5
  %mul = mul i64 %shr, -7046029254386353131
  %shr3 = lshr i64 %mul, %sub2
  %arrayidx465 = getelementptr inbounds i32, ptr %directory, i64 %shr3
  %1 = load i32, ptr %arrayidx465, align 4
  %cmp5.not66 = icmp eq i32 %1, -1
  br i1 %cmp5.not66, label %if.then, label %land.rhs

land.rhs:
  %2 = phi i32 [ %4, %while.body ], [ %1, %for.body ]
  %entry1.067 = phi i64 [ %and, %while.body ], [ %shr3, %for.body ]
  %idxprom = sext i32 %2 to i64
  %arrayidx7 = getelementptr inbounds i64, ptr %groups, i64 %idxprom
  %3 = load i64, ptr %arrayidx7, align 8
  %cmp8.not = icmp eq i64 %3, %shr
  br i1 %cmp8.not, label %for.inc, label %while.body

while.body:
  %add = add i64 %entry1.067, 1
  %and = and i64 %add, %sub
  %arrayidx4 = getelementptr inbounds i32, ptr %directory, i64 %and
  %4 = load i32, ptr %arrayidx4, align 4
  %cmp5.not = icmp eq i32 %4, -1
  br i1 %cmp5.not, label %if.then, label %land.rhs

if.then:
  %entry1.0.lcssa64 = phi i64 [ %shr3, %for.body ], [ %and, %while.body ]
  %5 = load i64, ptr %group_count, align 8
  %mul11 = shl nsw i64 %5, 1
  %cmp12 = icmp ugt i64 %mul11, %sub
  br i1 %cmp12, label %cleanup26, label %if.end

if.end:
  %arrayidx4.le63 = getelementptr inbounds i32, ptr %directory, i64 %entry1.0.lcssa64
  %arrayidx14 = getelementptr inbounds i64, ptr %groups, i64 %5
  store i64 %shr, ptr %arrayidx14, align 8
  %inc = add nsw i64 %5, 1
  store i64 %inc, ptr %group_count, align 8
  %conv = trunc i64 %5 to i32
  store i32 %conv, ptr %arrayidx4.le63, align 4
  %sext = shl i64 %5, 32
  %.pre = ashr exact i64 %sext, 32
  br label %for.inc

for.inc:
  %conv18.pre-phi = phi i64 [ %.pre, %if.end ], [ %idxprom, %land.rhs ]
  %mul19 = shl nsw i64 %conv18.pre-phi, 5
  %and21 = and i64 %0, 31
  %add22 = or i64 %mul19, %and21
  %arrayidx23 = getelementptr inbounds i64, ptr %slots, i64 %at.069
  store i64 %add22, ptr %arrayidx23, align 8
  %inc25 = add nuw nsw i64 %at.069, 1
  %exitcond.not = icmp eq i64 %inc25, %count
  br i1 %exitcond.not, label %cleanup26, label %for.body

cleanup26:
  %spec.select = phi i64 [ %count, %entry ], [ %at.069, %if.then ], [ %count, %for.inc ]
  ret i64 %spec.select
}

define dso_local i64 @touch_lru(i64 noundef %count, ptr noundef readonly captures(none) %lines, ptr noundef readonly captures(none) %sets, i64 noundef %ways, ptr noalias noundef captures(none) %held, ptr noalias noundef writeonly captures(none) %missed, ptr noalias noundef writeonly captures(none) %victims, ptr noalias noundef writeonly captures(none) %depths) local_unnamed_addr {
entry:
  %cmp36 = icmp sgt i64 %count, 0
  br i1 %cmp36, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %misses.0.lcssa = phi i64 [ 0, %entry ], [ %misses.1, %if.end ]
  ret i64 %misses.0.lcssa

for.body:
  %misses.039 = phi i64 [ %misses.1, %if.end ], [ 0, %entry ]
  %at.037 = phi i64 [ %inc11, %if.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i64, ptr %lines, i64 %at.037
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %sets, i64 %at.037
  %1 = load i64, ptr %arrayidx1, align 8
  %mul = mul nsw i64 %1, %ways
  %add.ptr = getelementptr inbounds i64, ptr %held, i64 %mul
  br label %do.body

do.body:
  %displaced.0 = phi i64 [ %0, %for.body ], [ %2, %do.body ]
  %depth.0 = phi i64 [ 0, %for.body ], [ %inc, %do.body ]
  %arrayidx2 = getelementptr inbounds i64, ptr %add.ptr, i64 %depth.0
  %2 = load i64, ptr %arrayidx2, align 8
  %inc = add nuw nsw i64 %depth.0, 1
  store i64 %displaced.0, ptr %arrayidx2, align 8
  %cmp4 = icmp ne i64 %2, %0
  %cmp5 = icmp slt i64 %inc, %ways
  %3 = select i1 %cmp4, i1 %cmp5, i1 false
  br i1 %3, label %do.body, label %do.end

do.end:
  br i1 %cmp4, label %if.then, label %if.end

if.then:
  %arrayidx7 = getelementptr inbounds i64, ptr %missed, i64 %misses.039
  store i64 %at.037, ptr %arrayidx7, align 8
  %inc8 = add nsw i64 %misses.039, 1
  %arrayidx9 = getelementptr inbounds i64, ptr %victims, i64 %misses.039
  store i64 %2, ptr %arrayidx9, align 8
  br label %if.end

if.end:
  %depth.1 = phi i64 [ 0, %if.then ], [ %inc, %do.end ]
  %misses.1 = phi i64 [ %inc8, %if.then ], [ %misses.039, %do.end ]
  %conv = trunc i64 %depth.1 to i32
  %arrayidx10 = getelementptr inbounds i32, ptr %depths, i64 %at.037
  store i32 %conv, ptr %arrayidx10, align 4
  %inc11 = add nuw nsw i64 %at.037, 1
  %exitcond.not = icmp eq i64 %inc11, %count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local void @follow_owners(i64 noundef %misses, ptr noundef readonly captures(none) %fills, ptr noundef readonly captures(none) %victims, ptr noundef readonly captures(none) %owners, ptr noalias noundef captures(none) %owner_of, ptr noalias noundef writeonly captures(none) %victim_owners) local_unnamed_addr {
entry:
  %cmp13 = icmp sgt i64 %misses, 0
  br i1 %cmp13, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %miss.014 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds i64, ptr %victims, i64 %miss.014
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i32, ptr %owner_of, i64 %0
  %1 = load i32, ptr %arrayidx1, align 4
  %arrayidx2 = getelementptr inbounds i32, ptr %victim_owners, i64 %miss.014
  store i32 %1, ptr %arrayidx2, align 4
  %arrayidx3 = getelementptr inbounds i64, ptr %owners, i64 %miss.014
  %2 = load i64, ptr %arrayidx3, align 8
  %conv = trunc i64 %2 to i32
  %arrayidx4 = getelementptr inbounds i64, ptr %fills, i64 %miss.014
  %3 = load i64, ptr %arrayidx4, align 8
  %arrayidx5 = getelementptr inbounds i32, ptr %owner_of, i64 %3
  store i32 %conv, ptr %arrayidx5, align 4
  %inc = add nuw nsw i64 %miss.014, 1
  %exitcond.not = icmp eq i64 %inc, %misses
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

define dso_local void @follow_writes(i64 noundef %misses, ptr noundef readonly captures(none) %fills, ptr noundef readonly captures(none) %victims, ptr noundef readonly captures(none) %miss_times, i64 noundef %writes, ptr noundef readonly captures(none) %written, ptr noundef readonly captures(none) %write_times, ptr noalias noundef captures(none) %resident, ptr noalias noundef captures(none) %dirty, ptr noalias noundef writeonly captures(none) %evicts_dirty, ptr noalias noundef writeonly captures(none) %is_absent) local_unnamed_addr {
entry:
  br label %for.cond

for.cond:
  %miss.0 = phi i64 [ 0, %entry ], [ %inc24, %if.end ]
  %write.0 = phi i64 [ 0, %entry ], [ %write.1.lcssa, %if.end ]
  %cmp51 = icmp slt i64 %write.0, %writes
  br i1 %cmp51, label %land.rhs.lr.ph, label %for.end

land.rhs.lr.ph:
  %cmp2 = icmp eq i64 %miss.0, %misses
  %arrayidx3 = getelementptr inbounds i64, ptr %miss_times, i64 %miss.0
  br label %land.rhs

land.rhs:
  %write.152 = phi i64 [ %write.0, %land.rhs.lr.ph ], [ %inc, %for.body ]
  br i1 %cmp2, label %for.body, label %lor.rhs

lor.rhs:
  %arrayidx = getelementptr inbounds i64, ptr %write_times, i64 %write.152
  %0 = load i64, ptr %arrayidx, align 8
  %1 = load i64, ptr %arrayidx3, align 8
  %cmp4.not = icmp sgt i64 %0, %1
  br i1 %cmp4.not, label %for.end, label %for.body

for.body:
  %arrayidx5 = getelementptr inbounds i64, ptr %written, i64 %write.152
  %2 = load i64, ptr %arrayidx5, align 8
  %arrayidx6 = getelementptr inbounds i8, ptr %resident, i64 %2
  %3 = load i8, ptr %arrayidx6, align 1
  %tobool.not = icmp eq i8 %3, 0
  %conv = zext i1 %tobool.not to i8
  %arrayidx7 = getelementptr inbounds i8, ptr %is_absent, i64 %write.152
  store i8 %conv, ptr %arrayidx7, align 1
  %arrayidx11 = getelementptr inbounds i8, ptr %dirty, i64 %2
  store i8 %3, ptr %arrayidx11, align 1
  %inc = add i64 %write.152, 1
  %exitcond.not = icmp eq i64 %inc, %writes
  br i1 %exitcond.not, label %for.end, label %land.rhs

for.end:
  %write.1.lcssa = phi i64 [ %write.0, %for.cond ], [ %writes, %for.body ], [ %write.152, %lor.rhs ]
  %cmp12 = icmp eq i64 %miss.0, %misses
  br i1 %cmp12, label %if.then, label %if.end

if.then:
  ret void

if.end:
  %arrayidx14 = getelementptr inbounds i64, ptr %victims, i64 %miss.0
  %4 = load i64, ptr %arrayidx14, align 8
  %arrayidx15 = getelementptr inbounds i8, ptr %dirty, i64 %4
  %5 = load i8, ptr %arrayidx15, align 1
  %arrayidx16 = getelementptr inbounds i8, ptr %evicts_dirty, i64 %miss.0
  store i8 %5, ptr %arrayidx16, align 1
  %arrayidx18 = getelementptr inbounds i8, ptr %resident, i64 %4
  store i8 0, ptr %arrayidx18, align 1
  store i8 0, ptr %arrayidx15, align 1
  %arrayidx21 = getelementptr inbounds i64, ptr %fills, i64 %miss.0
  %6 = load i64, ptr %arrayidx21, align 8
  %arrayidx22 = getelementptr inbounds i8, ptr %resident, i64 %6
  store i8 1, ptr %arrayidx22, align 1
  %inc24 = add nuw nsw i64 %miss.0, 1
  br label %for.cond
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
