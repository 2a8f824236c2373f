; Made by `make c-parts`, from C sources with the SHA-256 0b73c10342ee7cced5224341288726cf746b1a3092daf6899561be0357b78c93

%struct.instant = type { i64, i64 }

%struct.node = type { i32, ptr, [2 x ptr] }

%struct.link = type { ptr, ptr }

%struct.growth = type { float, i64 }

define dso_local i32 @clock_gettime(i32 noundef %which, ptr noundef writeonly captures(none) %instant) local_unnamed_addr {
entry:
  %call = call i64 @layoutviz_clock()
  %div = sdiv i64 %call, 1000000000
  %rem = srem i64 %call, 1000000000
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.instant, ptr %instant, i64 0, i32 0
  store i64 %div, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx1 = getelementptr inbounds %struct.instant, ptr %instant, i64 0, i32 1
  store i64 %rem, ptr %.compoundliteral.sroa.2.0..sroa_idx1, align 8
  ret i32 0
}

define dso_local i32 @gettimeofday(ptr noundef writeonly %instant, ptr noundef readnone captures(none) %zone) local_unnamed_addr {
entry:
  %call = call i64 @layoutviz_clock()
  %tobool.not = icmp eq ptr %instant, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  %div = sdiv i64 %call, 1000
  %div1 = sdiv i64 %call, 1000000000
  %rem = srem i64 %div, 1000000
  %.compoundliteral.sroa.0.0..sroa_idx = getelementptr inbounds %struct.instant, ptr %instant, i64 0, i32 0
  store i64 %div1, ptr %.compoundliteral.sroa.0.0..sroa_idx, align 8
  %.compoundliteral.sroa.2.0..sroa_idx2 = getelementptr inbounds %struct.instant, ptr %instant, i64 0, i32 1
  store i64 %rem, ptr %.compoundliteral.sroa.2.0..sroa_idx2, align 8
  br label %if.end

if.end:
  ret i32 0
}

define dso_local i64 @time(ptr noundef writeonly %seconds) local_unnamed_addr {
entry:
  %call = call i64 @layoutviz_clock()
  %div = sdiv i64 %call, 1000000000
  %tobool.not = icmp eq ptr %seconds, null
  br i1 %tobool.not, label %if.end, label %if.then

if.then:
  store i64 %div, ptr %seconds, align 8
  br label %if.end

if.end:
  ret i64 %div
}

define dso_local i64 @clock() local_unnamed_addr {
entry:
  %call = call i64 @layoutviz_clock()
  %div = sdiv i64 %call, 1000
  ret i64 %div
}

define dso_local double @omp_get_wtime() local_unnamed_addr {
entry:
  %call = call i64 @layoutviz_clock()
  %conv = sitofp i64 %call to double
  %mul = fmul double %conv, 1.000000e-09
  ret double %mul
}

define dso_local i64 @layoutviz_nanoseconds() local_unnamed_addr {
entry:
  %call = call i64 @layoutviz_clock()
  ret i64 %call
}

define dso_local ptr @_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(ptr noundef %x) local_unnamed_addr {
entry:
  %0 = bitcast ptr %x to ptr
  %add.ptr.i = getelementptr inbounds i8, ptr %0, i64 1
  %call.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %lor.rhs.i, label %if.then

lor.rhs.i:
  %add.ptr2.i = getelementptr inbounds i8, ptr %0, i64 2
  %call3.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr2.i)
  %tobool5.i = icmp eq i8 %call3.i, 0
  br i1 %tobool5.i, label %if.end6, label %if.then

if.then:
  %arrayidx = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 1
  %1 = load ptr, ptr %arrayidx, align 8
  %tobool1.not = icmp eq ptr %1, null
  br i1 %tobool1.not, label %if.end, label %return

if.end:
  %call5 = call ptr @layoutviz_start_of_walk(ptr noundef %0)
  %add.ptr = getelementptr inbounds i8, ptr %call5, i64 -16
  %2 = bitcast ptr %add.ptr to ptr
  br label %return

if.end6:
  %arrayidx8 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 1
  %3 = load ptr, ptr %arrayidx8, align 8
  %tobool9.not = icmp eq ptr %3, null
  br i1 %tobool9.not, label %for.cond, label %while.cond.i

while.cond.i:
  %x.addr.0.i = phi ptr [ %4, %while.cond.i ], [ %3, %if.end6 ]
  %arrayidx.i = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 2, i64 0
  %4 = load ptr, ptr %arrayidx.i, align 8
  %tobool.not.i37 = icmp eq ptr %4, null
  br i1 %tobool.not.i37, label %return, label %while.cond.i

for.cond:
  %x.addr.0 = phi ptr [ %parent.0, %for.cond ], [ %x, %if.end6 ]
  %parent.0.in = getelementptr inbounds %struct.node, ptr %x.addr.0, i64 0, i32 1
  %parent.0 = load ptr, ptr %parent.0.in, align 8
  %arrayidx17 = getelementptr inbounds %struct.node, ptr %parent.0, i64 0, i32 2, i64 1
  %5 = load ptr, ptr %arrayidx17, align 8
  %cmp = icmp eq ptr %x.addr.0, %5
  br i1 %cmp, label %for.cond, label %for.end

for.end:
  %arrayidx20 = getelementptr inbounds %struct.node, ptr %x.addr.0, i64 0, i32 2, i64 1
  %6 = load ptr, ptr %arrayidx20, align 8
  %cmp21 = icmp eq ptr %6, %parent.0
  %cond = select i1 %cmp21, ptr %x.addr.0, ptr %parent.0
  br label %return

return:
  %retval.0 = phi ptr [ %2, %if.end ], [ %cond, %for.end ], [ %1, %if.then ], [ %x.addr.0.i, %while.cond.i ]
  ret ptr %retval.0
}

define dso_local ptr @_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base(ptr noundef %x) local_unnamed_addr {
entry:
  %0 = bitcast ptr %x to ptr
  %add.ptr.i = getelementptr inbounds i8, ptr %0, i64 1
  %call.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %lor.rhs.i, label %if.then

lor.rhs.i:
  %add.ptr2.i = getelementptr inbounds i8, ptr %0, i64 2
  %call3.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr2.i)
  %tobool5.i = icmp eq i8 %call3.i, 0
  br i1 %tobool5.i, label %if.end, label %if.then

if.then:
  %arrayidx = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 0
  %1 = load ptr, ptr %arrayidx, align 8
  %tobool1.not = icmp eq ptr %1, null
  %x. = select i1 %tobool1.not, ptr %x, ptr %1
  br label %return

if.end:
  %colour = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 0
  %2 = load i32, ptr %colour, align 8
  %cmp = icmp eq i32 %2, 0
  br i1 %cmp, label %land.rhs, label %if.end10

land.rhs:
  %parent = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 1
  %3 = load ptr, ptr %parent, align 8
  %parent4 = getelementptr inbounds %struct.node, ptr %3, i64 0, i32 1
  %4 = load ptr, ptr %parent4, align 8
  %cmp5 = icmp eq ptr %4, %x
  br i1 %cmp5, label %if.then7, label %if.end10

if.then7:
  %arrayidx9 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 1
  %5 = load ptr, ptr %arrayidx9, align 8
  br label %return

if.end10:
  %arrayidx12 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 0
  %6 = load ptr, ptr %arrayidx12, align 8
  %tobool13.not = icmp eq ptr %6, null
  br i1 %tobool13.not, label %for.cond, label %while.cond.i

while.cond.i:
  %x.addr.0.i = phi ptr [ %7, %while.cond.i ], [ %6, %if.end10 ]
  %arrayidx.i = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 2, i64 1
  %7 = load ptr, ptr %arrayidx.i, align 8
  %tobool.not.i42 = icmp eq ptr %7, null
  br i1 %tobool.not.i42, label %return, label %while.cond.i

for.cond:
  %x.addr.0 = phi ptr [ %parent19.0, %for.cond ], [ %x, %if.end10 ]
  %parent19.0.in = getelementptr inbounds %struct.node, ptr %x.addr.0, i64 0, i32 1
  %parent19.0 = load ptr, ptr %parent19.0.in, align 8
  %arrayidx22 = getelementptr inbounds %struct.node, ptr %parent19.0, i64 0, i32 2, i64 0
  %8 = load ptr, ptr %arrayidx22, align 8
  %cmp23 = icmp eq ptr %x.addr.0, %8
  br i1 %cmp23, label %for.cond, label %return

return:
  %retval.1 = phi ptr [ %x., %if.then ], [ %5, %if.then7 ], [ %parent19.0, %for.cond ], [ %x.addr.0.i, %while.cond.i ]
  ret ptr %retval.1
}

define dso_local void @_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_(i1 noundef zeroext %on_the_left, ptr noundef %x, ptr noundef %parent, ptr noundef %header) local_unnamed_addr {
entry:
  %parent1 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 1
  store ptr %parent, ptr %parent1, align 8
  %arrayidx = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 1
  store ptr null, ptr %arrayidx, align 8
  %arrayidx3 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 0
  store ptr null, ptr %arrayidx3, align 8
  %colour = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 0
  store i32 0, ptr %colour, align 8
  %0 = bitcast ptr %header to ptr
  %add.ptr.i = getelementptr inbounds i8, ptr %0, i64 1
  %call.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %lor.rhs.i, label %cleanup57

lor.rhs.i:
  %add.ptr2.i = getelementptr inbounds i8, ptr %0, i64 2
  %call3.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr2.i)
  %tobool5.i = icmp eq i8 %call3.i, 0
  br i1 %tobool5.i, label %if.end, label %cleanup57

if.end:
  %not.on_the_left = xor i1 %on_the_left, true
  %idxprom = zext i1 %not.on_the_left to i64
  %arrayidx6 = getelementptr inbounds %struct.node, ptr %parent, i64 0, i32 2, i64 %idxprom
  store ptr %x, ptr %arrayidx6, align 8
  %cmp = icmp eq ptr %parent, %header
  br i1 %cmp, label %if.then7, label %if.else

if.then7:
  %arrayidx9 = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 2, i64 1
  store ptr %x, ptr %arrayidx9, align 8
  %parent10 = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 1
  br label %if.end20.sink.split

if.else:
  %arrayidx13 = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 2, i64 %idxprom
  %1 = load ptr, ptr %arrayidx13, align 8
  %cmp14 = icmp eq ptr %1, %parent
  br i1 %cmp14, label %if.end20.sink.split, label %if.end20

if.end20.sink.split:
  %arrayidx13.sink = phi ptr [ %parent10, %if.then7 ], [ %arrayidx13, %if.else ]
  store ptr %x, ptr %arrayidx13.sink, align 8
  br label %if.end20

if.end20:
  %parent21 = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 1
  %2 = load ptr, ptr %parent21, align 8
  %cmp22.not106 = icmp eq ptr %2, %x
  br i1 %cmp22.not106, label %while.end, label %land.rhs.preheader

land.rhs.preheader:
  %parent23109 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 1
  %3 = load ptr, ptr %parent23109, align 8
  %colour24110 = getelementptr inbounds %struct.node, ptr %3, i64 0, i32 0
  %4 = load i32, ptr %colour24110, align 8
  %cmp25111 = icmp eq i32 %4, 0
  br i1 %cmp25111, label %while.body, label %while.end

land.rhs:
  %parent23 = getelementptr inbounds %struct.node, ptr %x.addr.2, i64 0, i32 1
  %5 = load ptr, ptr %parent23, align 8
  %colour24 = getelementptr inbounds %struct.node, ptr %5, i64 0, i32 0
  %6 = load i32, ptr %colour24, align 8
  %cmp25 = icmp eq i32 %6, 0
  br i1 %cmp25, label %while.body, label %while.end

while.body:
  %colour24113 = phi ptr [ %colour24, %land.rhs ], [ %colour24110, %land.rhs.preheader ]
  %7 = phi ptr [ %5, %land.rhs ], [ %3, %land.rhs.preheader ]
  %x.addr.0107112 = phi ptr [ %x.addr.2, %land.rhs ], [ %x, %land.rhs.preheader ]
  %parent27 = getelementptr inbounds %struct.node, ptr %7, i64 0, i32 1
  %8 = load ptr, ptr %parent27, align 8
  %arrayidx.i = getelementptr inbounds %struct.node, ptr %8, i64 0, i32 2, i64 0
  %9 = load ptr, ptr %arrayidx.i, align 8
  %cmp.i = icmp ne ptr %9, %7
  %cond.i = zext i1 %cmp.i to i32
  %tobool30.not = xor i1 %cmp.i, true
  %lnot.ext = zext i1 %tobool30.not to i32
  %10 = zext i1 %tobool30.not to i64
  %arrayidx32 = getelementptr inbounds %struct.node, ptr %8, i64 0, i32 2, i64 %10
  %11 = load ptr, ptr %arrayidx32, align 8
  %colour33 = getelementptr inbounds %struct.node, ptr %8, i64 0, i32 0
  store i32 0, ptr %colour33, align 8
  %tobool.not.i103 = icmp eq ptr %11, null
  br i1 %tobool.not.i103, label %is_red.exit, label %land.rhs.i

land.rhs.i:
  %colour.i = getelementptr inbounds %struct.node, ptr %11, i64 0, i32 0
  %12 = load i32, ptr %colour.i, align 8
  %cmp.i104 = icmp eq i32 %12, 0
  %phi.cast.i105 = zext i1 %cmp.i104 to i32
  br label %is_red.exit

is_red.exit:
  %13 = phi i32 [ 0, %while.body ], [ %phi.cast.i105, %land.rhs.i ]
  %tobool35.not = icmp eq i32 %13, 0
  br i1 %tobool35.not, label %if.end39, label %if.then36

if.then36:
  %colour37 = getelementptr inbounds %struct.node, ptr %11, i64 0, i32 0
  store i32 1, ptr %colour37, align 8
  store i32 1, ptr %colour24113, align 8
  br label %cleanup

if.end39:
  %arrayidx45 = getelementptr inbounds %struct.node, ptr %7, i64 0, i32 2, i64 %10
  %14 = load ptr, ptr %arrayidx45, align 8
  %cmp46 = icmp eq ptr %x.addr.0107112, %14
  br i1 %cmp46, label %if.then47, label %if.end48

if.then47:
  call fastcc void @layoutviz_rotate(ptr noundef %7, i32 noundef %cond.i, ptr noundef %header)
  br label %if.end48

if.end48:
  %x.addr.1 = phi ptr [ %7, %if.then47 ], [ %x.addr.0107112, %if.end39 ]
  %parent49 = getelementptr inbounds %struct.node, ptr %x.addr.1, i64 0, i32 1
  %15 = load ptr, ptr %parent49, align 8
  %colour50 = getelementptr inbounds %struct.node, ptr %15, i64 0, i32 0
  store i32 1, ptr %colour50, align 8
  call fastcc void @layoutviz_rotate(ptr noundef %8, i32 noundef %lnot.ext, ptr noundef %header)
  br label %cleanup

cleanup:
  %x.addr.2 = phi ptr [ %8, %if.then36 ], [ %x.addr.1, %if.end48 ]
  %16 = load ptr, ptr %parent21, align 8
  %cmp22.not = icmp eq ptr %x.addr.2, %16
  br i1 %cmp22.not, label %while.end, label %land.rhs

while.end:
  %.lcssa = phi ptr [ %2, %if.end20 ], [ %2, %land.rhs.preheader ], [ %16, %land.rhs ], [ %16, %cleanup ]
  %colour56 = getelementptr inbounds %struct.node, ptr %.lcssa, i64 0, i32 0
  store i32 1, ptr %colour56, align 8
  br label %cleanup57

cleanup57:
  ret void
}

define internal fastcc void @layoutviz_rotate(ptr noundef %x, i32 noundef %side, ptr noundef captures(none) %header) unnamed_addr {
entry:
  %tobool.not = icmp eq i32 %side, 0
  %0 = zext i1 %tobool.not to i64
  %arrayidx = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 2, i64 %0
  %1 = load ptr, ptr %arrayidx, align 8
  %idxprom2 = zext i32 %side to i64
  %arrayidx3 = getelementptr inbounds %struct.node, ptr %1, i64 0, i32 2, i64 %idxprom2
  %2 = load ptr, ptr %arrayidx3, align 8
  store ptr %2, ptr %arrayidx, align 8
  %tobool10.not = icmp eq ptr %2, null
  br i1 %tobool10.not, label %if.end, label %if.then

if.then:
  %parent = getelementptr inbounds %struct.node, ptr %2, i64 0, i32 1
  store ptr %x, ptr %parent, align 8
  br label %if.end

if.end:
  %parent11 = getelementptr inbounds %struct.node, ptr %x, i64 0, i32 1
  %3 = load ptr, ptr %parent11, align 8
  %parent12 = getelementptr inbounds %struct.node, ptr %1, i64 0, i32 1
  store ptr %3, ptr %parent12, align 8
  %parent.i = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 1
  %4 = load ptr, ptr %parent.i, align 8
  %cmp.i = icmp eq ptr %4, %x
  br i1 %cmp.i, label %replace.exit, label %if.else.i

if.else.i:
  %5 = load ptr, ptr %parent11, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.node, ptr %5, i64 0, i32 2, i64 0
  %6 = load ptr, ptr %arrayidx.i.i, align 8
  %cmp.i.i = icmp ne ptr %6, %x
  %idxprom.i = zext i1 %cmp.i.i to i64
  %arrayidx.i = getelementptr inbounds %struct.node, ptr %5, i64 0, i32 2, i64 %idxprom.i
  br label %replace.exit

replace.exit:
  %parent.i.sink = phi ptr [ %arrayidx.i, %if.else.i ], [ %parent.i, %if.end ]
  store ptr %1, ptr %parent.i.sink, align 8
  store ptr %x, ptr %arrayidx3, align 8
  store ptr %1, ptr %parent11, align 8
  ret void
}

define dso_local ptr @_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_(ptr noundef returned %erased, ptr noundef %header) local_unnamed_addr {
entry:
  %0 = bitcast ptr %header to ptr
  %add.ptr.i = getelementptr inbounds i8, ptr %0, i64 1
  %call.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %lor.rhs.i, label %return

lor.rhs.i:
  %add.ptr2.i = getelementptr inbounds i8, ptr %0, i64 2
  %call3.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr2.i)
  %tobool5.i = icmp eq i8 %call3.i, 0
  br i1 %tobool5.i, label %if.end, label %return

if.end:
  %arrayidx = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 2, i64 0
  %1 = load ptr, ptr %arrayidx, align 8
  %arrayidx2 = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 2, i64 1
  %2 = load ptr, ptr %arrayidx2, align 8
  %tobool3 = icmp ne ptr %1, null
  %tobool4 = icmp ne ptr %2, null
  %or.cond = select i1 %tobool3, i1 %tobool4, i1 false
  br i1 %or.cond, label %while.cond.i, label %if.else

while.cond.i:
  %x.addr.0.i = phi ptr [ %3, %while.cond.i ], [ %2, %if.end ]
  %arrayidx.i = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 2, i64 0
  %3 = load ptr, ptr %arrayidx.i, align 8
  %tobool.not.i116 = icmp eq ptr %3, null
  br i1 %tobool.not.i116, label %outermost.exit, label %while.cond.i

outermost.exit:
  %arrayidx.i.le = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 2, i64 0
  %arrayidx8 = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 2, i64 1
  %4 = load ptr, ptr %arrayidx8, align 8
  %parent9 = getelementptr inbounds %struct.node, ptr %1, i64 0, i32 1
  store ptr %x.addr.0.i, ptr %parent9, align 8
  store ptr %1, ptr %arrayidx.i.le, align 8
  %cmp.not = icmp eq ptr %x.addr.0.i, %2
  br i1 %cmp.not, label %if.end23, label %if.then12

if.then12:
  %parent13 = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 1
  %5 = load ptr, ptr %parent13, align 8
  %tobool14.not = icmp eq ptr %4, null
  br i1 %tobool14.not, label %if.end17, label %if.then15

if.then15:
  %parent16 = getelementptr inbounds %struct.node, ptr %4, i64 0, i32 1
  store ptr %5, ptr %parent16, align 8
  br label %if.end17

if.end17:
  %arrayidx19 = getelementptr inbounds %struct.node, ptr %5, i64 0, i32 2, i64 0
  store ptr %4, ptr %arrayidx19, align 8
  store ptr %2, ptr %arrayidx8, align 8
  %parent22 = getelementptr inbounds %struct.node, ptr %2, i64 0, i32 1
  store ptr %x.addr.0.i, ptr %parent22, align 8
  br label %if.end23

if.end23:
  %parent.0 = phi ptr [ %5, %if.end17 ], [ %x.addr.0.i, %outermost.exit ]
  %parent.i = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 1
  %6 = load ptr, ptr %parent.i, align 8
  %cmp.i = icmp eq ptr %6, %erased
  br i1 %cmp.i, label %replace.exit, label %if.else.i

if.else.i:
  %parent2.i = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 1
  %7 = load ptr, ptr %parent2.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.node, ptr %7, i64 0, i32 2, i64 0
  %8 = load ptr, ptr %arrayidx.i.i, align 8
  %cmp.i.i = icmp ne ptr %8, %erased
  %idxprom.i = zext i1 %cmp.i.i to i64
  %arrayidx.i117 = getelementptr inbounds %struct.node, ptr %7, i64 0, i32 2, i64 %idxprom.i
  br label %replace.exit

replace.exit:
  %parent.i.sink = phi ptr [ %arrayidx.i117, %if.else.i ], [ %parent.i, %if.end23 ]
  store ptr %x.addr.0.i, ptr %parent.i.sink, align 8
  %parent24 = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 1
  %9 = load ptr, ptr %parent24, align 8
  %parent25 = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 1
  store ptr %9, ptr %parent25, align 8
  %colour = getelementptr inbounds %struct.node, ptr %x.addr.0.i, i64 0, i32 0
  %10 = load i32, ptr %colour, align 8
  %colour26 = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 0
  %11 = load i32, ptr %colour26, align 8
  store i32 %11, ptr %colour, align 8
  store i32 %10, ptr %colour26, align 8
  br label %if.end50

if.else:
  %cond = select i1 %tobool3, ptr %1, ptr %2
  %parent30 = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 1
  %12 = load ptr, ptr %parent30, align 8
  %tobool31.not = icmp eq ptr %cond, null
  br i1 %tobool31.not, label %if.end34, label %if.then32

if.then32:
  %parent33 = getelementptr inbounds %struct.node, ptr %cond, i64 0, i32 1
  store ptr %12, ptr %parent33, align 8
  br label %if.end34

if.end34:
  %parent.i118 = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 1
  %13 = load ptr, ptr %parent.i118, align 8
  %cmp.i119 = icmp eq ptr %13, %erased
  br i1 %cmp.i119, label %replace.exit127, label %if.else.i126

if.else.i126:
  %14 = load ptr, ptr %parent30, align 8
  %arrayidx.i.i122 = getelementptr inbounds %struct.node, ptr %14, i64 0, i32 2, i64 0
  %15 = load ptr, ptr %arrayidx.i.i122, align 8
  %cmp.i.i123 = icmp ne ptr %15, %erased
  %idxprom.i124 = zext i1 %cmp.i.i123 to i64
  %arrayidx.i125 = getelementptr inbounds %struct.node, ptr %14, i64 0, i32 2, i64 %idxprom.i124
  br label %replace.exit127

replace.exit127:
  %parent.i118.sink = phi ptr [ %arrayidx.i125, %if.else.i126 ], [ %parent.i118, %if.end34 ]
  store ptr %cond, ptr %parent.i118.sink, align 8
  br label %for.body

for.body:
  %indvars.iv = phi i64 [ 0, %replace.exit127 ], [ %indvars.iv.next, %for.inc ]
  %arrayidx37 = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 2, i64 %indvars.iv
  %16 = load ptr, ptr %arrayidx37, align 8
  %cmp38 = icmp eq ptr %16, %erased
  br i1 %cmp38, label %if.then39, label %for.inc

if.then39:
  br i1 %tobool31.not, label %cond.end44, label %while.cond.i132

while.cond.i132:
  %x.addr.0.i129 = phi ptr [ %17, %while.cond.i132 ], [ %cond, %if.then39 ]
  %arrayidx.i130 = getelementptr inbounds %struct.node, ptr %x.addr.0.i129, i64 0, i32 2, i64 %indvars.iv
  %17 = load ptr, ptr %arrayidx.i130, align 8
  %tobool.not.i131 = icmp eq ptr %17, null
  br i1 %tobool.not.i131, label %cond.end44, label %while.cond.i132

cond.end44:
  %cond45 = phi ptr [ %12, %if.then39 ], [ %x.addr.0.i129, %while.cond.i132 ]
  store ptr %cond45, ptr %arrayidx37, align 8
  br label %for.inc

for.inc:
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, 2
  br i1 %exitcond.not, label %if.end50, label %for.body

if.end50:
  %parent.1 = phi ptr [ %parent.0, %replace.exit ], [ %12, %for.inc ]
  %x.0 = phi ptr [ %4, %replace.exit ], [ %cond, %for.inc ]
  %colour51 = getelementptr inbounds %struct.node, ptr %erased, i64 0, i32 0
  %18 = load i32, ptr %colour51, align 8
  %cmp52.not = icmp eq i32 %18, 0
  br i1 %cmp52.not, label %return, label %if.then53

if.then53:
  %parent1.i = getelementptr inbounds %struct.node, ptr %header, i64 0, i32 1
  br label %while.cond.i135

while.cond.i135:
  %parent.addr.0.i = phi ptr [ %parent.1, %if.then53 ], [ %parent.addr.1.i, %cleanup.i ]
  %x.addr.0.i134 = phi ptr [ %x.0, %if.then53 ], [ %x.addr.1.i, %cleanup.i ]
  %19 = load ptr, ptr %parent1.i, align 8
  %cmp.not.i = icmp eq ptr %x.addr.0.i134, %19
  br i1 %cmp.not.i, label %while.end.i, label %land.rhs.i

land.rhs.i:
  %tobool.not.i.i = icmp eq ptr %x.addr.0.i134, null
  br i1 %tobool.not.i.i, label %is_red.exit.i, label %land.rhs.i.i

land.rhs.i.i:
  %colour.i.i = getelementptr inbounds %struct.node, ptr %x.addr.0.i134, i64 0, i32 0
  %20 = load i32, ptr %colour.i.i, align 8
  %cmp.i.i136 = icmp eq i32 %20, 0
  %phi.cast.i.i = zext i1 %cmp.i.i136 to i32
  br label %is_red.exit.i

is_red.exit.i:
  %21 = phi i32 [ 0, %land.rhs.i ], [ %phi.cast.i.i, %land.rhs.i.i ]
  %tobool.not.i137 = icmp eq i32 %21, 0
  br i1 %tobool.not.i137, label %while.body.i, label %while.end.i

while.body.i:
  %arrayidx.i.i138 = getelementptr inbounds %struct.node, ptr %parent.addr.0.i, i64 0, i32 2, i64 0
  %22 = load ptr, ptr %arrayidx.i.i138, align 8
  %cmp.i109.i = icmp ne ptr %22, %x.addr.0.i134
  %cond.i.i = zext i1 %cmp.i109.i to i32
  %tobool3.not.i = xor i1 %cmp.i109.i, true
  %lnot.ext.i = zext i1 %tobool3.not.i to i32
  %23 = zext i1 %tobool3.not.i to i64
  %arrayidx.i139 = getelementptr inbounds %struct.node, ptr %parent.addr.0.i, i64 0, i32 2, i64 %23
  %24 = load ptr, ptr %arrayidx.i139, align 8
  %colour.i = getelementptr inbounds %struct.node, ptr %24, i64 0, i32 0
  %25 = load i32, ptr %colour.i, align 8
  %cmp5.i = icmp eq i32 %25, 0
  br i1 %cmp5.i, label %if.then.i140, label %if.end.i

if.then.i140:
  store i32 1, ptr %colour.i, align 8
  %colour7.i = getelementptr inbounds %struct.node, ptr %parent.addr.0.i, i64 0, i32 0
  store i32 0, ptr %colour7.i, align 8
  call fastcc void @layoutviz_rotate(ptr noundef %parent.addr.0.i, i32 noundef %cond.i.i, ptr noundef %header)
  %26 = load ptr, ptr %arrayidx.i139, align 8
  br label %if.end.i

if.end.i:
  %sibling.0.i = phi ptr [ %26, %if.then.i140 ], [ %24, %while.body.i ]
  %idxprom15.i = zext i1 %cmp.i109.i to i64
  %arrayidx16.i = getelementptr inbounds %struct.node, ptr %sibling.0.i, i64 0, i32 2, i64 %idxprom15.i
  %27 = load ptr, ptr %arrayidx16.i, align 8
  %tobool.not.i110.i = icmp eq ptr %27, null
  br i1 %tobool.not.i110.i, label %is_red.exit115.i, label %land.rhs.i114.i

land.rhs.i114.i:
  %colour.i111.i = getelementptr inbounds %struct.node, ptr %27, i64 0, i32 0
  %28 = load i32, ptr %colour.i111.i, align 8
  %cmp.i112.i = icmp eq i32 %28, 0
  %phi.cast.i113.i = zext i1 %cmp.i112.i to i32
  br label %is_red.exit115.i

is_red.exit115.i:
  %29 = phi i32 [ 0, %if.end.i ], [ %phi.cast.i113.i, %land.rhs.i114.i ]
  %tobool18.not.i = icmp eq i32 %29, 0
  br i1 %tobool18.not.i, label %land.lhs.true.i, label %if.end30.i

land.lhs.true.i:
  %arrayidx24.i = getelementptr inbounds %struct.node, ptr %sibling.0.i, i64 0, i32 2, i64 %23
  %30 = load ptr, ptr %arrayidx24.i, align 8
  %tobool.not.i116.i = icmp eq ptr %30, null
  br i1 %tobool.not.i116.i, label %is_red.exit121.i, label %land.rhs.i120.i

land.rhs.i120.i:
  %colour.i117.i = getelementptr inbounds %struct.node, ptr %30, i64 0, i32 0
  %31 = load i32, ptr %colour.i117.i, align 8
  %cmp.i118.i = icmp eq i32 %31, 0
  %phi.cast.i119.i = zext i1 %cmp.i118.i to i32
  br label %is_red.exit121.i

is_red.exit121.i:
  %32 = phi i32 [ 0, %land.lhs.true.i ], [ %phi.cast.i119.i, %land.rhs.i120.i ]
  %tobool26.not.i = icmp eq i32 %32, 0
  br i1 %tobool26.not.i, label %if.then27.i, label %if.end30.i

if.then27.i:
  %colour28.i = getelementptr inbounds %struct.node, ptr %sibling.0.i, i64 0, i32 0
  store i32 0, ptr %colour28.i, align 8
  %parent29.i = getelementptr inbounds %struct.node, ptr %parent.addr.0.i, i64 0, i32 1
  %33 = load ptr, ptr %parent29.i, align 8
  br label %cleanup.i

if.end30.i:
  %arrayidx36.i = getelementptr inbounds %struct.node, ptr %sibling.0.i, i64 0, i32 2, i64 %23
  %34 = load ptr, ptr %arrayidx36.i, align 8
  %tobool.not.i122.i = icmp eq ptr %34, null
  br i1 %tobool.not.i122.i, label %is_red.exit127.i, label %land.rhs.i126.i

land.rhs.i126.i:
  %colour.i123.i = getelementptr inbounds %struct.node, ptr %34, i64 0, i32 0
  %35 = load i32, ptr %colour.i123.i, align 8
  %cmp.i124.i = icmp eq i32 %35, 0
  %phi.cast.i125.i = zext i1 %cmp.i124.i to i32
  br label %is_red.exit127.i

is_red.exit127.i:
  %36 = phi i32 [ 0, %if.end30.i ], [ %phi.cast.i125.i, %land.rhs.i126.i ]
  %tobool38.not.i = icmp eq i32 %36, 0
  br i1 %tobool38.not.i, label %if.then39.i, label %if.end54.i

if.then39.i:
  %colour43.i = getelementptr inbounds %struct.node, ptr %27, i64 0, i32 0
  store i32 1, ptr %colour43.i, align 8
  %colour44.i = getelementptr inbounds %struct.node, ptr %sibling.0.i, i64 0, i32 0
  store i32 0, ptr %colour44.i, align 8
  call fastcc void @layoutviz_rotate(ptr noundef %sibling.0.i, i32 noundef %lnot.ext.i, ptr noundef %header)
  %37 = load ptr, ptr %arrayidx.i139, align 8
  br label %if.end54.i

if.end54.i:
  %sibling.1.i = phi ptr [ %sibling.0.i, %is_red.exit127.i ], [ %37, %if.then39.i ]
  %colour55.i = getelementptr inbounds %struct.node, ptr %parent.addr.0.i, i64 0, i32 0
  %38 = load i32, ptr %colour55.i, align 8
  %colour56.i = getelementptr inbounds %struct.node, ptr %sibling.1.i, i64 0, i32 0
  store i32 %38, ptr %colour56.i, align 8
  %arrayidx62.i = getelementptr inbounds %struct.node, ptr %sibling.1.i, i64 0, i32 2, i64 %23
  %39 = load ptr, ptr %arrayidx62.i, align 8
  %colour63.i = getelementptr inbounds %struct.node, ptr %39, i64 0, i32 0
  store i32 1, ptr %colour63.i, align 8
  store i32 1, ptr %colour55.i, align 8
  call fastcc void @layoutviz_rotate(ptr noundef %parent.addr.0.i, i32 noundef %cond.i.i, ptr noundef %header)
  br label %cleanup.i

cleanup.i:
  %parent.addr.1.i = phi ptr [ %parent.addr.0.i, %if.end54.i ], [ %33, %if.then27.i ]
  %x.addr.1.i = phi ptr [ %x.addr.0.i134, %if.end54.i ], [ %parent.addr.0.i, %if.then27.i ]
  %switch.i = phi i1 [ false, %if.end54.i ], [ true, %if.then27.i ]
  br i1 %switch.i, label %while.cond.i135, label %while.end.i

while.end.i:
  %x.addr.2.i = phi ptr [ %x.addr.1.i, %cleanup.i ], [ %x.addr.0.i134, %is_red.exit.i ], [ %x.addr.0.i134, %while.cond.i135 ]
  %tobool66.not.i = icmp eq ptr %x.addr.2.i, null
  br i1 %tobool66.not.i, label %return, label %if.then67.i

if.then67.i:
  %colour68.i = getelementptr inbounds %struct.node, ptr %x.addr.2.i, i64 0, i32 0
  store i32 1, ptr %colour68.i, align 8
  br label %return

return:
  ret ptr %erased
}

define dso_local void @_ZNSt8__detail15_List_node_base7_M_hookEPS0_(ptr noundef %new, ptr noundef %position) local_unnamed_addr {
entry:
  %previous = getelementptr inbounds %struct.link, ptr %position, i64 0, i32 1
  %0 = load ptr, ptr %previous, align 8
  %next = getelementptr inbounds %struct.link, ptr %new, i64 0, i32 0
  store ptr %position, ptr %next, align 8
  %previous1 = getelementptr inbounds %struct.link, ptr %new, i64 0, i32 1
  store ptr %0, ptr %previous1, align 8
  store ptr %new, ptr %previous, align 8
  %next3 = getelementptr inbounds %struct.link, ptr %0, i64 0, i32 0
  store ptr %new, ptr %next3, align 8
  ret void
}

define dso_local void @_ZNSt8__detail15_List_node_base9_M_unhookEv(ptr noundef readonly captures(none) %old) local_unnamed_addr {
entry:
  %previous = getelementptr inbounds %struct.link, ptr %old, i64 0, i32 1
  %0 = load ptr, ptr %previous, align 8
  %next = getelementptr inbounds %struct.link, ptr %old, i64 0, i32 0
  %1 = load ptr, ptr %next, align 8
  %next1 = getelementptr inbounds %struct.link, ptr %0, i64 0, i32 0
  store ptr %1, ptr %next1, align 8
  %previous2 = getelementptr inbounds %struct.link, ptr %1, i64 0, i32 1
  store ptr %0, ptr %previous2, align 8
  ret void
}

define dso_local void @_ZNSt8__detail15_List_node_base11_M_transferEPS0_S1_(ptr noundef %position, ptr noundef %first, ptr noundef %end) local_unnamed_addr {
entry:
  %cmp = icmp eq ptr %position, %end
  br i1 %cmp, label %return, label %if.end

if.end:
  %previous = getelementptr inbounds %struct.link, ptr %position, i64 0, i32 1
  %0 = load ptr, ptr %previous, align 8
  %previous1 = getelementptr inbounds %struct.link, ptr %first, i64 0, i32 1
  %1 = load ptr, ptr %previous1, align 8
  %previous2 = getelementptr inbounds %struct.link, ptr %end, i64 0, i32 1
  %2 = load ptr, ptr %previous2, align 8
  %next = getelementptr inbounds %struct.link, ptr %2, i64 0, i32 0
  store ptr %position, ptr %next, align 8
  %next3 = getelementptr inbounds %struct.link, ptr %1, i64 0, i32 0
  store ptr %end, ptr %next3, align 8
  %next4 = getelementptr inbounds %struct.link, ptr %0, i64 0, i32 0
  store ptr %first, ptr %next4, align 8
  store ptr %2, ptr %previous, align 8
  store ptr %1, ptr %previous2, align 8
  store ptr %0, ptr %previous1, align 8
  br label %return

return:
  ret void
}

define dso_local i64 @_ZSt11_Hash_bytesPKvmm(ptr noundef %bytes, i64 noundef %size, i64 noundef %seed) local_unnamed_addr {
entry:
  %mul = mul i64 %size, -4132994306676758123
  %xor = xor i64 %mul, %seed
  %cmp46 = icmp ugt i64 %size, 7
  br i1 %cmp46, label %for.body, label %for.end

for.body:
  %done.048 = phi i64 [ %add, %little_endian.exit ], [ 0, %entry ]
  %hash.047 = phi i64 [ %mul5, %little_endian.exit ], [ %xor, %entry ]
  %add.ptr = getelementptr inbounds i8, ptr %bytes, i64 %done.048
  br label %for.body.i

for.body.i:
  %index.09.i = phi i64 [ %inc.i, %for.body.i ], [ 0, %for.body ]
  %value.08.i = phi i64 [ %add.i, %for.body.i ], [ 0, %for.body ]
  %add.ptr.i = getelementptr inbounds i8, ptr %add.ptr, i64 %index.09.i
  %call.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr.i)
  %conv.i = zext i8 %call.i to i64
  %mul.i = shl i64 %index.09.i, 3
  %shl.i = shl i64 %conv.i, %mul.i
  %add.i = add i64 %shl.i, %value.08.i
  %inc.i = add nuw nsw i64 %index.09.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i, 8
  br i1 %exitcond.not.i, label %little_endian.exit, label %for.body.i

little_endian.exit:
  %mul1 = mul i64 %add.i, -4132994306676758123
  %shr.i = lshr i64 %mul1, 47
  %xor.i = xor i64 %shr.i, %mul1
  %mul3 = mul i64 %xor.i, -4132994306676758123
  %xor4 = xor i64 %mul3, %hash.047
  %mul5 = mul i64 %xor4, -4132994306676758123
  %add = add i64 %done.048, 8
  %sub = sub i64 %size, %add
  %cmp = icmp ugt i64 %sub, 7
  br i1 %cmp, label %for.body, label %for.end

for.end:
  %hash.0.lcssa = phi i64 [ %xor, %entry ], [ %mul5, %little_endian.exit ]
  %done.0.lcssa = phi i64 [ 0, %entry ], [ %add, %little_endian.exit ]
  %sub.lcssa = phi i64 [ %size, %entry ], [ %sub, %little_endian.exit ]
  %cmp6 = icmp ult i64 %done.0.lcssa, %size
  br i1 %cmp6, label %if.then, label %if.end

if.then:
  %add.ptr7 = getelementptr inbounds i8, ptr %bytes, i64 %done.0.lcssa
  %cmp7.not.i = icmp eq i64 %sub.lcssa, 0
  br i1 %cmp7.not.i, label %little_endian.exit41, label %for.body.i40

for.body.i40:
  %index.09.i30 = phi i64 [ %inc.i38, %for.body.i40 ], [ 0, %if.then ]
  %value.08.i31 = phi i64 [ %add.i37, %for.body.i40 ], [ 0, %if.then ]
  %add.ptr.i32 = getelementptr inbounds i8, ptr %add.ptr7, i64 %index.09.i30
  %call.i33 = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr.i32)
  %conv.i34 = zext i8 %call.i33 to i64
  %mul.i35 = shl i64 %index.09.i30, 3
  %shl.i36 = shl i64 %conv.i34, %mul.i35
  %add.i37 = add i64 %shl.i36, %value.08.i31
  %inc.i38 = add nuw i64 %index.09.i30, 1
  %exitcond.not.i39 = icmp eq i64 %inc.i38, %sub.lcssa
  br i1 %exitcond.not.i39, label %little_endian.exit41, label %for.body.i40

little_endian.exit41:
  %value.0.lcssa.i = phi i64 [ 0, %if.then ], [ %add.i37, %for.body.i40 ]
  %xor10 = xor i64 %value.0.lcssa.i, %hash.0.lcssa
  %mul11 = mul i64 %xor10, -4132994306676758123
  br label %if.end

if.end:
  %hash.1 = phi i64 [ %mul11, %little_endian.exit41 ], [ %hash.0.lcssa, %for.end ]
  call void @layoutviz_loaded(ptr noundef %bytes, i64 noundef %size)
  %shr.i42 = lshr i64 %hash.1, 47
  %xor.i43 = xor i64 %shr.i42, %hash.1
  %mul13 = mul i64 %xor.i43, -4132994306676758123
  %shr.i44 = lshr i64 %mul13, 47
  %xor.i45 = xor i64 %shr.i44, %mul13
  ret i64 %xor.i45
}

define dso_local i64 @_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm(ptr noundef captures(none) %growth, i64 noundef %wanted) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %wanted, 0
  br i1 %cmp.i, label %buckets_for.exit, label %if.end.i

if.end.i:
  %call.i = call i64 @layoutviz_bucket_count(i64 noundef %wanted)
  %conv.i = uitofp i64 %call.i to double
  %greatest_load.i = getelementptr inbounds %struct.growth, ptr %growth, i64 0, i32 0
  %0 = load float, ptr %greatest_load.i, align 8
  %conv1.i = fpext float %0 to double
  %mul.i = fmul double %conv.i, %conv1.i
  %conv2.i = fptoui double %mul.i to i64
  %capacity.i = getelementptr inbounds %struct.growth, ptr %growth, i64 0, i32 1
  store i64 %conv2.i, ptr %capacity.i, align 8
  br label %buckets_for.exit

buckets_for.exit:
  %retval.0.i = phi i64 [ %call.i, %if.end.i ], [ 1, %entry ]
  ret i64 %retval.0.i
}

define dso_local { i8, i64 } @_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm(ptr noundef captures(none) %growth, i64 noundef %buckets, i64 noundef %present, i64 noundef %added) local_unnamed_addr {
entry:
  %add = add i64 %added, %present
  %capacity = getelementptr inbounds %struct.growth, ptr %growth, i64 0, i32 1
  %0 = load i64, ptr %capacity, align 8
  %cmp.not = icmp ugt i64 %add, %0
  br i1 %cmp.not, label %if.end, label %cleanup28

if.end:
  %cmp3 = icmp eq i64 %0, 0
  %cmp4 = icmp ult i64 %add, 11
  %or.cond = and i1 %cmp4, %cmp3
  %1 = uitofp i64 %add to double
  %conv = select i1 %or.cond, double 1.100000e+01, double %1
  %greatest_load = getelementptr inbounds %struct.growth, ptr %growth, i64 0, i32 0
  %2 = load float, ptr %greatest_load, align 8
  %conv7 = fpext float %2 to double
  %div = fdiv double %conv, %conv7
  %conv8 = uitofp i64 %buckets to double
  %cmp9 = fcmp olt double %div, %conv8
  br i1 %cmp9, label %if.then11, label %if.end19

if.then11:
  %mul = fmul double %conv8, %conv7
  br label %cleanup28.sink.split

if.end19:
  %conv20 = fptoui double %div to i64
  %add21 = add i64 %conv20, 1
  %mul24 = shl i64 %buckets, 1
  %cmp25 = icmp ugt i64 %add21, %mul24
  %cond = select i1 %cmp25, i64 %add21, i64 %mul24
  %cmp.i = icmp eq i64 %cond, 0
  br i1 %cmp.i, label %cleanup28, label %if.end.i

if.end.i:
  %call.i = call i64 @layoutviz_bucket_count(i64 noundef %cond)
  %conv.i = uitofp i64 %call.i to double
  %3 = load float, ptr %greatest_load, align 8
  %conv1.i = fpext float %3 to double
  %mul.i = fmul double %conv.i, %conv1.i
  br label %cleanup28.sink.split

cleanup28.sink.split:
  %mul.i.sink = phi double [ %mul.i, %if.end.i ], [ %mul, %if.then11 ]
  %retval.sroa.0.1.ph = phi i8 [ 1, %if.end.i ], [ 0, %if.then11 ]
  %retval.sroa.4.1.ph = phi i64 [ %call.i, %if.end.i ], [ 0, %if.then11 ]
  %conv2.i = fptoui double %mul.i.sink to i64
  store i64 %conv2.i, ptr %capacity, align 8
  br label %cleanup28

cleanup28:
  %retval.sroa.0.1 = phi i8 [ 0, %entry ], [ 1, %if.end19 ], [ %retval.sroa.0.1.ph, %cleanup28.sink.split ]
  %retval.sroa.4.1 = phi i64 [ 0, %entry ], [ 1, %if.end19 ], [ %retval.sroa.4.1.ph, %cleanup28.sink.split ]
  %.fca.0.insert = insertvalue { i8, i64 } poison, i8 %retval.sroa.0.1, 0
  %.fca.1.insert = insertvalue { i8, i64 } %.fca.0.insert, i64 %retval.sroa.4.1, 1
  ret { i8, i64 } %.fca.1.insert
}

define dso_local void @qsort(ptr noundef %first, i64 noundef %count, i64 noundef %size, ptr noundef %compare) local_unnamed_addr {
entry:
  %cmp.i = icmp ult i64 %count, 2
  br i1 %cmp.i, label %sort.exit, label %if.end.i

if.end.i:
  %cmp1.i = icmp ult i64 %size, 33
  %mul.i = mul i64 %size, %count
  %mul3.i = shl i64 %count, 4
  %add.i = add i64 %mul3.i, %size
  %cond.i = select i1 %cmp1.i, i64 %mul.i, i64 %add.i
  %0 = alloca i8, i64 %cond.i, align 16
  br i1 %cmp1.i, label %if.then5.i, label %if.end6.i

if.then5.i:
  call fastcc void @layoutviz_merge_sort(ptr noundef %first, i64 noundef %count, i64 noundef %size, ptr noundef %compare, ptr noundef null, ptr noundef nonnull %0, i32 noundef 0)
  br label %sort.exit

if.end6.i:
  %1 = bitcast ptr %0 to ptr
  %add.ptr.i = getelementptr inbounds ptr, ptr %1, i64 %count
  br label %for.body.i

for.cond.cleanup.i:
  %2 = bitcast ptr %add.ptr.i to ptr
  call fastcc void @layoutviz_merge_sort(ptr noundef nonnull %2, i64 noundef %count, i64 noundef 8, ptr noundef %compare, ptr noundef null, ptr noundef nonnull %0, i32 noundef 1)
  %add.ptr11.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %count
  %3 = bitcast ptr %add.ptr11.i to ptr
  %cmp8.i.i.i = icmp ugt i64 %size, 256
  %sub.ptr.rhs.cast.i.i = ptrtoint ptr %first to i64
  br label %for.body.i.i

for.body.i.i:
  %start.071.i.i = phi i64 [ 0, %for.cond.cleanup.i ], [ %inc.i.i, %cleanup.i.i ]
  %mul.i.i = mul i64 %start.071.i.i, %size
  %add.ptr.i.i = getelementptr inbounds i8, ptr %first, i64 %mul.i.i
  %arrayidx.i.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %start.071.i.i
  %4 = load ptr, ptr %arrayidx.i.i, align 8
  %cmp1.i.i = icmp eq ptr %4, %add.ptr.i.i
  br i1 %cmp1.i.i, label %cleanup.i.i, label %if.end.i.i

if.end.i.i:
  br i1 %cmp8.i.i.i, label %for.body.i.i.i, label %move.exit.i.i

for.body.i.i.i:
  %size.addr.011.i.i.i = phi i64 [ %sub.i.i.i, %for.body.i.i.i ], [ %size, %if.end.i.i ]
  %from.addr.010.i.i.i = phi ptr [ %add.ptr1.i.i.i, %for.body.i.i.i ], [ %add.ptr.i.i, %if.end.i.i ]
  %to.addr.09.i.i.i = phi ptr [ %add.ptr.i.i.i, %for.body.i.i.i ], [ %3, %if.end.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i.i.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i.i.i, i64 256, i1 false)
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %to.addr.09.i.i.i, i64 256
  %add.ptr1.i.i.i = getelementptr inbounds i8, ptr %from.addr.010.i.i.i, i64 256
  %sub.i.i.i = add i64 %size.addr.011.i.i.i, -256
  %cmp.i.i.i = icmp ugt i64 %sub.i.i.i, 256
  br i1 %cmp.i.i.i, label %for.body.i.i.i, label %move.exit.i.i

move.exit.i.i:
  %to.addr.0.lcssa.i.i.i = phi ptr [ %3, %if.end.i.i ], [ %add.ptr.i.i.i, %for.body.i.i.i ]
  %from.addr.0.lcssa.i.i.i = phi ptr [ %add.ptr.i.i, %if.end.i.i ], [ %add.ptr1.i.i.i, %for.body.i.i.i ]
  %size.addr.0.lcssa.i.i.i = phi i64 [ %size, %if.end.i.i ], [ %sub.i.i.i, %for.body.i.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i.i.i, ptr align 1 %from.addr.0.lcssa.i.i.i, i64 %size.addr.0.lcssa.i.i.i, i1 false)
  br label %while.body.i.i

while.body.i.i:
  %place.068.i.i = phi i64 [ %div.i.i, %move.exit51.i.i ], [ %start.071.i.i, %move.exit.i.i ]
  %source.067.i.i = phi ptr [ %5, %move.exit51.i.i ], [ %4, %move.exit.i.i ]
  %hole.066.i.i = phi ptr [ %source.067.i.i, %move.exit51.i.i ], [ %add.ptr.i.i, %move.exit.i.i ]
  %arrayidx3.i.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %place.068.i.i
  store ptr %hole.066.i.i, ptr %arrayidx3.i.i, align 8
  br i1 %cmp8.i.i.i, label %for.body.i47.i.i, label %move.exit51.i.i

for.body.i47.i.i:
  %size.addr.011.i40.i.i = phi i64 [ %sub.i45.i.i, %for.body.i47.i.i ], [ %size, %while.body.i.i ]
  %from.addr.010.i41.i.i = phi ptr [ %add.ptr1.i44.i.i, %for.body.i47.i.i ], [ %source.067.i.i, %while.body.i.i ]
  %to.addr.09.i42.i.i = phi ptr [ %add.ptr.i43.i.i, %for.body.i47.i.i ], [ %hole.066.i.i, %while.body.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i42.i.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i41.i.i, i64 256, i1 false)
  %add.ptr.i43.i.i = getelementptr inbounds i8, ptr %to.addr.09.i42.i.i, i64 256
  %add.ptr1.i44.i.i = getelementptr inbounds i8, ptr %from.addr.010.i41.i.i, i64 256
  %sub.i45.i.i = add i64 %size.addr.011.i40.i.i, -256
  %cmp.i46.i.i = icmp ugt i64 %sub.i45.i.i, 256
  br i1 %cmp.i46.i.i, label %for.body.i47.i.i, label %move.exit51.i.i

move.exit51.i.i:
  %to.addr.0.lcssa.i48.i.i = phi ptr [ %hole.066.i.i, %while.body.i.i ], [ %add.ptr.i43.i.i, %for.body.i47.i.i ]
  %from.addr.0.lcssa.i49.i.i = phi ptr [ %source.067.i.i, %while.body.i.i ], [ %add.ptr1.i44.i.i, %for.body.i47.i.i ]
  %size.addr.0.lcssa.i50.i.i = phi i64 [ %size, %while.body.i.i ], [ %sub.i45.i.i, %for.body.i47.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i48.i.i, ptr align 1 %from.addr.0.lcssa.i49.i.i, i64 %size.addr.0.lcssa.i50.i.i, i1 false)
  %sub.ptr.lhs.cast.i.i = ptrtoint ptr %source.067.i.i to i64
  %sub.ptr.sub.i.i = sub i64 %sub.ptr.lhs.cast.i.i, %sub.ptr.rhs.cast.i.i
  %div.i.i = udiv i64 %sub.ptr.sub.i.i, %size
  %arrayidx4.i.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %div.i.i
  %5 = load ptr, ptr %arrayidx4.i.i, align 8
  %cmp2.not.i.i = icmp eq ptr %5, %add.ptr.i.i
  br i1 %cmp2.not.i.i, label %while.end.i.i, label %while.body.i.i

while.end.i.i:
  %arrayidx4.i.i.le = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %div.i.i
  store ptr %source.067.i.i, ptr %arrayidx4.i.i.le, align 8
  br i1 %cmp8.i.i.i, label %for.body.i60.i.i, label %move.exit64.i.i

for.body.i60.i.i:
  %size.addr.011.i53.i.i = phi i64 [ %sub.i58.i.i, %for.body.i60.i.i ], [ %size, %while.end.i.i ]
  %from.addr.010.i54.i.i = phi ptr [ %add.ptr1.i57.i.i, %for.body.i60.i.i ], [ %3, %while.end.i.i ]
  %to.addr.09.i55.i.i = phi ptr [ %add.ptr.i56.i.i, %for.body.i60.i.i ], [ %source.067.i.i, %while.end.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i55.i.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i54.i.i, i64 256, i1 false)
  %add.ptr.i56.i.i = getelementptr inbounds i8, ptr %to.addr.09.i55.i.i, i64 256
  %add.ptr1.i57.i.i = getelementptr inbounds i8, ptr %from.addr.010.i54.i.i, i64 256
  %sub.i58.i.i = add i64 %size.addr.011.i53.i.i, -256
  %cmp.i59.i.i = icmp ugt i64 %sub.i58.i.i, 256
  br i1 %cmp.i59.i.i, label %for.body.i60.i.i, label %move.exit64.i.i

move.exit64.i.i:
  %to.addr.0.lcssa.i61.i.i = phi ptr [ %source.067.i.i, %while.end.i.i ], [ %add.ptr.i56.i.i, %for.body.i60.i.i ]
  %from.addr.0.lcssa.i62.i.i = phi ptr [ %3, %while.end.i.i ], [ %add.ptr1.i57.i.i, %for.body.i60.i.i ]
  %size.addr.0.lcssa.i63.i.i = phi i64 [ %size, %while.end.i.i ], [ %sub.i58.i.i, %for.body.i60.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i61.i.i, ptr align 1 %from.addr.0.lcssa.i62.i.i, i64 %size.addr.0.lcssa.i63.i.i, i1 false)
  br label %cleanup.i.i

cleanup.i.i:
  %inc.i.i = add nuw i64 %start.071.i.i, 1
  %exitcond.not.i.i = icmp eq i64 %inc.i.i, %count
  br i1 %exitcond.not.i.i, label %sort.exit, label %for.body.i.i

for.body.i:
  %index.044.i = phi i64 [ %inc.i, %for.body.i ], [ 0, %if.end6.i ]
  %mul9.i = mul i64 %index.044.i, %size
  %add.ptr10.i = getelementptr inbounds i8, ptr %first, i64 %mul9.i
  %arrayidx.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %index.044.i
  store ptr %add.ptr10.i, ptr %arrayidx.i, align 8
  %inc.i = add nuw i64 %index.044.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i, %count
  br i1 %exitcond.not.i, label %for.cond.cleanup.i, label %for.body.i

sort.exit:
  ret void
}

define dso_local void @qsort_r(ptr noundef %first, i64 noundef %count, i64 noundef %size, ptr noundef %compare, ptr noundef %context) local_unnamed_addr {
entry:
  %cmp.i = icmp ult i64 %count, 2
  br i1 %cmp.i, label %sort.exit, label %if.end.i

if.end.i:
  %cmp1.i = icmp ult i64 %size, 33
  %mul.i = mul i64 %size, %count
  %mul3.i = shl i64 %count, 4
  %add.i = add i64 %mul3.i, %size
  %cond.i = select i1 %cmp1.i, i64 %mul.i, i64 %add.i
  %0 = alloca i8, i64 %cond.i, align 16
  br i1 %cmp1.i, label %if.then5.i, label %if.end6.i

if.then5.i:
  call fastcc void @layoutviz_merge_sort(ptr noundef %first, i64 noundef %count, i64 noundef %size, ptr noundef %compare, ptr noundef %context, ptr noundef nonnull %0, i32 noundef 0)
  br label %sort.exit

if.end6.i:
  %1 = bitcast ptr %0 to ptr
  %add.ptr.i = getelementptr inbounds ptr, ptr %1, i64 %count
  br label %for.body.i

for.cond.cleanup.i:
  %2 = bitcast ptr %add.ptr.i to ptr
  call fastcc void @layoutviz_merge_sort(ptr noundef nonnull %2, i64 noundef %count, i64 noundef 8, ptr noundef %compare, ptr noundef %context, ptr noundef nonnull %0, i32 noundef 1)
  %add.ptr11.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %count
  %3 = bitcast ptr %add.ptr11.i to ptr
  %cmp8.i.i.i = icmp ugt i64 %size, 256
  %sub.ptr.rhs.cast.i.i = ptrtoint ptr %first to i64
  br label %for.body.i.i

for.body.i.i:
  %start.071.i.i = phi i64 [ 0, %for.cond.cleanup.i ], [ %inc.i.i, %cleanup.i.i ]
  %mul.i.i = mul i64 %start.071.i.i, %size
  %add.ptr.i.i = getelementptr inbounds i8, ptr %first, i64 %mul.i.i
  %arrayidx.i.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %start.071.i.i
  %4 = load ptr, ptr %arrayidx.i.i, align 8
  %cmp1.i.i = icmp eq ptr %4, %add.ptr.i.i
  br i1 %cmp1.i.i, label %cleanup.i.i, label %if.end.i.i

if.end.i.i:
  br i1 %cmp8.i.i.i, label %for.body.i.i.i, label %move.exit.i.i

for.body.i.i.i:
  %size.addr.011.i.i.i = phi i64 [ %sub.i.i.i, %for.body.i.i.i ], [ %size, %if.end.i.i ]
  %from.addr.010.i.i.i = phi ptr [ %add.ptr1.i.i.i, %for.body.i.i.i ], [ %add.ptr.i.i, %if.end.i.i ]
  %to.addr.09.i.i.i = phi ptr [ %add.ptr.i.i.i, %for.body.i.i.i ], [ %3, %if.end.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i.i.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i.i.i, i64 256, i1 false)
  %add.ptr.i.i.i = getelementptr inbounds i8, ptr %to.addr.09.i.i.i, i64 256
  %add.ptr1.i.i.i = getelementptr inbounds i8, ptr %from.addr.010.i.i.i, i64 256
  %sub.i.i.i = add i64 %size.addr.011.i.i.i, -256
  %cmp.i.i.i = icmp ugt i64 %sub.i.i.i, 256
  br i1 %cmp.i.i.i, label %for.body.i.i.i, label %move.exit.i.i

move.exit.i.i:
  %to.addr.0.lcssa.i.i.i = phi ptr [ %3, %if.end.i.i ], [ %add.ptr.i.i.i, %for.body.i.i.i ]
  %from.addr.0.lcssa.i.i.i = phi ptr [ %add.ptr.i.i, %if.end.i.i ], [ %add.ptr1.i.i.i, %for.body.i.i.i ]
  %size.addr.0.lcssa.i.i.i = phi i64 [ %size, %if.end.i.i ], [ %sub.i.i.i, %for.body.i.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i.i.i, ptr align 1 %from.addr.0.lcssa.i.i.i, i64 %size.addr.0.lcssa.i.i.i, i1 false)
  br label %while.body.i.i

while.body.i.i:
  %place.068.i.i = phi i64 [ %div.i.i, %move.exit51.i.i ], [ %start.071.i.i, %move.exit.i.i ]
  %source.067.i.i = phi ptr [ %5, %move.exit51.i.i ], [ %4, %move.exit.i.i ]
  %hole.066.i.i = phi ptr [ %source.067.i.i, %move.exit51.i.i ], [ %add.ptr.i.i, %move.exit.i.i ]
  %arrayidx3.i.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %place.068.i.i
  store ptr %hole.066.i.i, ptr %arrayidx3.i.i, align 8
  br i1 %cmp8.i.i.i, label %for.body.i47.i.i, label %move.exit51.i.i

for.body.i47.i.i:
  %size.addr.011.i40.i.i = phi i64 [ %sub.i45.i.i, %for.body.i47.i.i ], [ %size, %while.body.i.i ]
  %from.addr.010.i41.i.i = phi ptr [ %add.ptr1.i44.i.i, %for.body.i47.i.i ], [ %source.067.i.i, %while.body.i.i ]
  %to.addr.09.i42.i.i = phi ptr [ %add.ptr.i43.i.i, %for.body.i47.i.i ], [ %hole.066.i.i, %while.body.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i42.i.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i41.i.i, i64 256, i1 false)
  %add.ptr.i43.i.i = getelementptr inbounds i8, ptr %to.addr.09.i42.i.i, i64 256
  %add.ptr1.i44.i.i = getelementptr inbounds i8, ptr %from.addr.010.i41.i.i, i64 256
  %sub.i45.i.i = add i64 %size.addr.011.i40.i.i, -256
  %cmp.i46.i.i = icmp ugt i64 %sub.i45.i.i, 256
  br i1 %cmp.i46.i.i, label %for.body.i47.i.i, label %move.exit51.i.i

move.exit51.i.i:
  %to.addr.0.lcssa.i48.i.i = phi ptr [ %hole.066.i.i, %while.body.i.i ], [ %add.ptr.i43.i.i, %for.body.i47.i.i ]
  %from.addr.0.lcssa.i49.i.i = phi ptr [ %source.067.i.i, %while.body.i.i ], [ %add.ptr1.i44.i.i, %for.body.i47.i.i ]
  %size.addr.0.lcssa.i50.i.i = phi i64 [ %size, %while.body.i.i ], [ %sub.i45.i.i, %for.body.i47.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i48.i.i, ptr align 1 %from.addr.0.lcssa.i49.i.i, i64 %size.addr.0.lcssa.i50.i.i, i1 false)
  %sub.ptr.lhs.cast.i.i = ptrtoint ptr %source.067.i.i to i64
  %sub.ptr.sub.i.i = sub i64 %sub.ptr.lhs.cast.i.i, %sub.ptr.rhs.cast.i.i
  %div.i.i = udiv i64 %sub.ptr.sub.i.i, %size
  %arrayidx4.i.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %div.i.i
  %5 = load ptr, ptr %arrayidx4.i.i, align 8
  %cmp2.not.i.i = icmp eq ptr %5, %add.ptr.i.i
  br i1 %cmp2.not.i.i, label %while.end.i.i, label %while.body.i.i

while.end.i.i:
  %arrayidx4.i.i.le = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %div.i.i
  store ptr %source.067.i.i, ptr %arrayidx4.i.i.le, align 8
  br i1 %cmp8.i.i.i, label %for.body.i60.i.i, label %move.exit64.i.i

for.body.i60.i.i:
  %size.addr.011.i53.i.i = phi i64 [ %sub.i58.i.i, %for.body.i60.i.i ], [ %size, %while.end.i.i ]
  %from.addr.010.i54.i.i = phi ptr [ %add.ptr1.i57.i.i, %for.body.i60.i.i ], [ %3, %while.end.i.i ]
  %to.addr.09.i55.i.i = phi ptr [ %add.ptr.i56.i.i, %for.body.i60.i.i ], [ %source.067.i.i, %while.end.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i55.i.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i54.i.i, i64 256, i1 false)
  %add.ptr.i56.i.i = getelementptr inbounds i8, ptr %to.addr.09.i55.i.i, i64 256
  %add.ptr1.i57.i.i = getelementptr inbounds i8, ptr %from.addr.010.i54.i.i, i64 256
  %sub.i58.i.i = add i64 %size.addr.011.i53.i.i, -256
  %cmp.i59.i.i = icmp ugt i64 %sub.i58.i.i, 256
  br i1 %cmp.i59.i.i, label %for.body.i60.i.i, label %move.exit64.i.i

move.exit64.i.i:
  %to.addr.0.lcssa.i61.i.i = phi ptr [ %source.067.i.i, %while.end.i.i ], [ %add.ptr.i56.i.i, %for.body.i60.i.i ]
  %from.addr.0.lcssa.i62.i.i = phi ptr [ %3, %while.end.i.i ], [ %add.ptr1.i57.i.i, %for.body.i60.i.i ]
  %size.addr.0.lcssa.i63.i.i = phi i64 [ %size, %while.end.i.i ], [ %sub.i58.i.i, %for.body.i60.i.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i61.i.i, ptr align 1 %from.addr.0.lcssa.i62.i.i, i64 %size.addr.0.lcssa.i63.i.i, i1 false)
  br label %cleanup.i.i

cleanup.i.i:
  %inc.i.i = add nuw i64 %start.071.i.i, 1
  %exitcond.not.i.i = icmp eq i64 %inc.i.i, %count
  br i1 %exitcond.not.i.i, label %sort.exit, label %for.body.i.i

for.body.i:
  %index.044.i = phi i64 [ %inc.i, %for.body.i ], [ 0, %if.end6.i ]
  %mul9.i = mul i64 %index.044.i, %size
  %add.ptr10.i = getelementptr inbounds i8, ptr %first, i64 %mul9.i
  %arrayidx.i = getelementptr inbounds ptr, ptr %add.ptr.i, i64 %index.044.i
  store ptr %add.ptr10.i, ptr %arrayidx.i, align 8
  %inc.i = add nuw i64 %index.044.i, 1
  %exitcond.not.i = icmp eq i64 %inc.i, %count
  br i1 %exitcond.not.i, label %for.cond.cleanup.i, label %for.body.i

sort.exit:
  ret void
}

define dso_local ptr @bsearch(ptr noundef %key, ptr noundef %first, i64 noundef %count, i64 noundef %size, ptr noundef readonly captures(none) %compare) local_unnamed_addr {
entry:
  br label %while.cond

while.cond:
  %high.0 = phi i64 [ %count, %entry ], [ %high.2, %while.body ]
  %low.0 = phi i64 [ 0, %entry ], [ %low.2, %while.body ]
  %retval.0 = phi ptr [ undef, %entry ], [ %retval.1, %while.body ]
  %cmp = icmp ult i64 %low.0, %high.0
  br i1 %cmp, label %while.body, label %cleanup9

while.body:
  %add = add i64 %low.0, %high.0
  %div = lshr i64 %add, 1
  %mul = mul i64 %div, %size
  %add.ptr = getelementptr inbounds i8, ptr %first, i64 %mul
  %call = call i32 %compare(ptr noundef %key, ptr noundef %add.ptr)
  %cmp1 = icmp eq i32 %call, 0
  %cmp4 = icmp slt i32 %call, 0
  %add6 = add nuw i64 %div, 1
  %high.1 = select i1 %cmp4, i64 %div, i64 %high.0
  %high.2 = select i1 %cmp1, i64 %high.0, i64 %high.1
  %0 = icmp slt i32 %call, 1
  %low.2 = select i1 %0, i64 %low.0, i64 %add6
  %retval.1 = select i1 %cmp1, ptr %add.ptr, ptr %retval.0
  br i1 %cmp1, label %cleanup9, label %while.cond

cleanup9:
  %retval.2 = phi ptr [ %retval.1, %while.body ], [ null, %while.cond ]
  ret ptr %retval.2
}

define dso_local i32 @isupper(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -91
  %cmp.i.i = icmp ult i32 %0, -26
  %cond = select i1 %cmp.i.i, i32 0, i32 256
  ret i32 %cond
}

define dso_local i32 @islower(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -123
  %cmp.i.i = icmp ult i32 %0, -26
  %cond = select i1 %cmp.i.i, i32 0, i32 512
  ret i32 %cond
}

define dso_local i32 @isalpha(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -91
  %cmp.i.i.i = icmp ult i32 %0, -26
  %1 = add i32 %c, -123
  %cmp.i.i5.i = icmp ult i32 %1, -26
  %narrow.i = and i1 %cmp.i.i.i, %cmp.i.i5.i
  %cond = select i1 %narrow.i, i32 0, i32 1024
  ret i32 %cond
}

define dso_local i32 @isdigit(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -58
  %cmp.i.i = icmp ult i32 %0, -10
  %cond = select i1 %cmp.i.i, i32 0, i32 2048
  ret i32 %cond
}

define dso_local i32 @isxdigit(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -58
  %cmp.i.i = icmp ult i32 %0, -10
  br i1 %cmp.i.i, label %lor.rhs, label %lor.end

lor.rhs:
  %1 = add i32 %c, -91
  %cmp.i.i.i = icmp ult i32 %1, -26
  %add.i = add nsw i32 %c, 32
  %cond.i = select i1 %cmp.i.i.i, i32 %c, i32 %add.i
  %2 = add i32 %cond.i, -103
  %cmp.i = icmp ult i32 %2, -6
  %phi.sel = select i1 %cmp.i, i32 0, i32 4096
  br label %lor.end

lor.end:
  %3 = phi i32 [ 4096, %entry ], [ %phi.sel, %lor.rhs ]
  ret i32 %3
}

define dso_local i32 @isspace(i32 noundef %c) local_unnamed_addr {
entry:
  %cmp.i = icmp ne i32 %c, 32
  %0 = add i32 %c, -14
  %cmp.i.i = icmp ult i32 %0, -5
  %narrow.i = and i1 %cmp.i, %cmp.i.i
  %cond = select i1 %narrow.i, i32 0, i32 8192
  ret i32 %cond
}

define dso_local i32 @isprint(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -32
  %1 = icmp ult i32 %0, 95
  %cond = select i1 %1, i32 16384, i32 0
  ret i32 %cond
}

define dso_local i32 @isgraph(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -127
  %cmp.i.i = icmp ult i32 %0, -94
  %cond = select i1 %cmp.i.i, i32 0, i32 32768
  ret i32 %cond
}

define dso_local i32 @isblank(i32 noundef %c) local_unnamed_addr {
entry:
  %cmp = icmp eq i32 %c, 32
  %cmp1 = icmp eq i32 %c, 9
  %0 = or i1 %cmp, %cmp1
  %cond = zext i1 %0 to i32
  ret i32 %cond
}

define dso_local i32 @iscntrl(i32 noundef %c) local_unnamed_addr {
entry:
  %cmp.i = icmp ult i32 %c, 32
  %cmp = icmp eq i32 %c, 127
  %0 = or i1 %cmp.i, %cmp
  %cond = select i1 %0, i32 2, i32 0
  ret i32 %cond
}

define dso_local i32 @ispunct(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -127
  %cmp.i.i = icmp ult i32 %0, -94
  br i1 %cmp.i.i, label %land.end, label %land.lhs.true

land.lhs.true:
  %1 = add i32 %c, -91
  %cmp.i.i.i = icmp ult i32 %1, -26
  %2 = add i32 %c, -123
  %cmp.i.i5.i = icmp ult i32 %2, -26
  %narrow.i = and i1 %cmp.i.i.i, %cmp.i.i5.i
  br i1 %narrow.i, label %land.rhs, label %land.end

land.rhs:
  %3 = add i32 %c, -58
  %cmp.i.i8 = icmp ult i32 %3, -10
  %phi.sel = select i1 %cmp.i.i8, i32 4, i32 0
  br label %land.end

land.end:
  %4 = phi i32 [ 0, %land.lhs.true ], [ 0, %entry ], [ %phi.sel, %land.rhs ]
  ret i32 %4
}

define dso_local i32 @isalnum(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -91
  %cmp.i.i.i = icmp ult i32 %0, -26
  %1 = add i32 %c, -123
  %cmp.i.i5.i = icmp ult i32 %1, -26
  %narrow.i = and i1 %cmp.i.i.i, %cmp.i.i5.i
  %2 = add i32 %c, -58
  %cmp.i.i = icmp ult i32 %2, -10
  %3 = and i1 %narrow.i, %cmp.i.i
  %4 = select i1 %3, i32 0, i32 8
  ret i32 %4
}

define dso_local i32 @tolower(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, 1
  %cmp.i.i = icmp ult i32 %0, -127
  %add.i = add nsw i32 %c, 256
  %cond.i = select i1 %cmp.i.i, i32 %c, i32 %add.i
  %1 = add i32 %cond.i, -91
  %cmp.i.i.i = icmp ult i32 %1, -26
  %add.i2 = add nsw i32 %cond.i, 32
  %cond.i3 = select i1 %cmp.i.i.i, i32 %cond.i, i32 %add.i2
  ret i32 %cond.i3
}

define dso_local i32 @toupper(i32 noundef %c) local_unnamed_addr {
entry:
  %0 = add i32 %c, -123
  %cmp.i.i = icmp ult i32 %0, -26
  br i1 %cmp.i.i, label %cond.false, label %cond.true

cond.true:
  %sub = add nsw i32 %c, -32
  br label %cond.end

cond.false:
  %1 = add i32 %c, 1
  %cmp.i.i4 = icmp ult i32 %1, -127
  %add.i = add nsw i32 %c, 256
  %cond.i = select i1 %cmp.i.i4, i32 %c, i32 %add.i
  br label %cond.end

cond.end:
  %cond = phi i32 [ %sub, %cond.true ], [ %cond.i, %cond.false ]
  ret i32 %cond
}

define dso_local i64 @strlen(ptr noundef %text) local_unnamed_addr {
entry:
  br label %while.cond

while.cond:
  %length.0 = phi i64 [ 0, %entry ], [ %inc, %while.cond ]
  %add.ptr = getelementptr inbounds i8, ptr %text, i64 %length.0
  %call = call zeroext i8 @layoutviz_peek_text(ptr noundef %add.ptr)
  %tobool.not = icmp eq i8 %call, 0
  %inc = add i64 %length.0, 1
  br i1 %tobool.not, label %while.end, label %while.cond

while.end:
  %add = add i64 %length.0, 1
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add)
  ret i64 %length.0
}

define dso_local i64 @layoutviz_strlen_of_part(ptr noundef %text) local_unnamed_addr {
entry:
  %call17.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %text)
  %tobool.not18.i = icmp eq i8 %call17.i, 0
  br i1 %tobool.not18.i, label %loaded_length.exit, label %while.body.i

while.body.i:
  %length.01219.i = phi i64 [ %inc.i, %while.body.i ], [ 0, %entry ]
  %inc.i = add i64 %length.01219.i, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %inc.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %loaded_length.exit.loopexit, label %while.body.i

loaded_length.exit.loopexit:
  %cmp1.i.le = icmp ne i64 %inc.i, -1
  br label %loaded_length.exit

loaded_length.exit:
  %length.0.lcssa.i = phi i64 [ 0, %entry ], [ %inc.i, %loaded_length.exit.loopexit ]
  %cmp1.lcssa.i = phi i1 [ true, %entry ], [ %cmp1.i.le, %loaded_length.exit.loopexit ]
  %add.i.i = add i64 %length.0.lcssa.i, 1
  %cond.i.i = select i1 %cmp1.lcssa.i, i64 %add.i.i, i64 -1
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %cond.i.i)
  ret i64 %length.0.lcssa.i
}

define dso_local i64 @strnlen(ptr noundef %text, i64 noundef %limit) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %limit, -1
  %cmp111.i = icmp ne i64 %limit, 0
  br i1 %cmp111.i, label %land.rhs.i.preheader, label %loaded_length.exit

land.rhs.i.preheader:
  %call.i1 = call zeroext i8 @layoutviz_peek_word(ptr noundef %text)
  %tobool.not.i2 = icmp eq i8 %call.i1, 0
  br i1 %tobool.not.i2, label %loaded_length.exit, label %while.body.i

land.rhs.i:
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %inc.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %loaded_length.exit, label %while.body.i

while.body.i:
  %length.012.i3 = phi i64 [ %inc.i, %land.rhs.i ], [ 0, %land.rhs.i.preheader ]
  %inc.i = add i64 %length.012.i3, 1
  %cmp1.i = icmp ult i64 %inc.i, %limit
  %or.cond.i = select i1 %cmp.i, i1 true, i1 %cmp1.i
  br i1 %or.cond.i, label %land.rhs.i, label %loaded_length.exit

loaded_length.exit:
  %length.0.lcssa.i = phi i64 [ 0, %entry ], [ 0, %land.rhs.i.preheader ], [ %inc.i, %land.rhs.i ], [ %inc.i, %while.body.i ]
  %cmp1.lcssa.i = phi i1 [ %cmp111.i, %entry ], [ %cmp111.i, %land.rhs.i.preheader ], [ %cmp1.i, %land.rhs.i ], [ %cmp1.i, %while.body.i ]
  %add.i.i = add i64 %length.0.lcssa.i, 1
  %cond.i.i = select i1 %cmp1.lcssa.i, i64 %add.i.i, i64 %limit
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %cond.i.i)
  ret i64 %length.0.lcssa.i
}

define dso_local i32 @strcmp(ptr noundef %left, ptr noundef %right) local_unnamed_addr {
entry:
  %call3.i.i1 = call zeroext i8 @layoutviz_peek_word(ptr noundef %left)
  %conv4.i.i2 = zext i8 %call3.i.i1 to i32
  %call3.i30.i3 = call zeroext i8 @layoutviz_peek_word(ptr noundef %right)
  %conv4.i31.i4 = zext i8 %call3.i30.i3 to i32
  %sub.i5 = sub nsw i32 %conv4.i.i2, %conv4.i31.i4
  %tobool.not.i6 = icmp eq i32 %sub.i5, 0
  %tobool5.i7 = icmp ne i8 %call3.i.i1, 0
  %0 = and i1 %tobool5.i7, %tobool.not.i6
  br i1 %0, label %for.inc.i, label %compare.exit

for.inc.i:
  %index.045.i8 = phi i64 [ %inc.i, %for.inc.i ], [ 0, %entry ]
  %inc.i = add i64 %index.045.i8, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %left, i64 %inc.i
  %call3.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %conv4.i.i = zext i8 %call3.i.i to i32
  %add.ptr2.i = getelementptr inbounds i8, ptr %right, i64 %inc.i
  %call3.i30.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr2.i)
  %conv4.i31.i = zext i8 %call3.i30.i to i32
  %sub.i = sub nsw i32 %conv4.i.i, %conv4.i31.i
  %tobool.not.i = icmp eq i32 %sub.i, 0
  %tobool5.i = icmp ne i8 %call3.i.i, 0
  %1 = and i1 %tobool5.i, %tobool.not.i
  br i1 %1, label %for.inc.i, label %for.body.i.compare.exit_crit_edge

for.body.i.compare.exit_crit_edge:
  %cmp1.i.le.not = icmp eq i64 %inc.i, -1
  %phi.bo = add i64 %index.045.i8, 2
  %phi.sel = select i1 %cmp1.i.le.not, i64 -1, i64 %phi.bo
  br label %compare.exit

compare.exit:
  %cmp146.i.lcssa = phi i64 [ %phi.sel, %for.body.i.compare.exit_crit_edge ], [ 1, %entry ]
  %sub.i.lcssa = phi i32 [ %sub.i, %for.body.i.compare.exit_crit_edge ], [ %sub.i5, %entry ]
  call void @layoutviz_loaded(ptr noundef %left, i64 noundef %cmp146.i.lcssa)
  call void @layoutviz_loaded(ptr noundef %right, i64 noundef %cmp146.i.lcssa)
  ret i32 %sub.i.lcssa
}

define dso_local i32 @strncmp(ptr noundef %left, ptr noundef %right, i64 noundef %limit) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %limit, -1
  %cmp144.i = icmp ne i64 %limit, 0
  br i1 %cmp144.i, label %for.body.i.preheader, label %compare.exit

for.body.i.preheader:
  %call3.i.i1 = call zeroext i8 @layoutviz_peek_word(ptr noundef %left)
  %conv4.i.i2 = zext i8 %call3.i.i1 to i32
  %call3.i30.i3 = call zeroext i8 @layoutviz_peek_word(ptr noundef %right)
  %conv4.i31.i4 = zext i8 %call3.i30.i3 to i32
  %sub.i5 = sub nsw i32 %conv4.i.i2, %conv4.i31.i4
  %tobool.not.i6 = icmp eq i32 %sub.i5, 0
  %tobool5.i7 = icmp ne i8 %call3.i.i1, 0
  %0 = and i1 %tobool5.i7, %tobool.not.i6
  br i1 %0, label %for.inc.i.preheader, label %compare.exit

for.inc.i.preheader:
  %cmp1.i15 = icmp ugt i64 %limit, 1
  br i1 %cmp1.i15, label %for.body.i, label %compare.exit.loopexit

for.body.i:
  %cmp1.i18 = phi i1 [ %cmp1.i, %for.inc.i ], [ %cmp1.i15, %for.inc.i.preheader ]
  %inc.i17 = phi i64 [ %inc.i, %for.inc.i ], [ 1, %for.inc.i.preheader ]
  %index.045.i816 = phi i64 [ %inc.i17, %for.inc.i ], [ 0, %for.inc.i.preheader ]
  %add.ptr.i = getelementptr inbounds i8, ptr %left, i64 %inc.i17
  %call3.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %conv4.i.i = zext i8 %call3.i.i to i32
  %add.ptr2.i = getelementptr inbounds i8, ptr %right, i64 %inc.i17
  %call3.i30.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr2.i)
  %conv4.i31.i = zext i8 %call3.i30.i to i32
  %sub.i = sub nsw i32 %conv4.i.i, %conv4.i31.i
  %tobool.not.i = icmp eq i32 %sub.i, 0
  %tobool5.i = icmp ne i8 %call3.i.i, 0
  %1 = and i1 %tobool5.i, %tobool.not.i
  br i1 %1, label %for.inc.i, label %compare.exit.loopexit

for.inc.i:
  %inc.i = add i64 %inc.i17, 1
  %cmp1.i = icmp ult i64 %inc.i, %limit
  %2 = select i1 %cmp.i, i1 true, i1 %cmp1.i
  br i1 %2, label %for.body.i, label %compare.exit.loopexit

compare.exit.loopexit:
  %index.045.i8.lcssa = phi i64 [ 0, %for.inc.i.preheader ], [ %inc.i17, %for.inc.i ], [ %index.045.i816, %for.body.i ]
  %cmp1.i.lcssa = phi i1 [ %cmp1.i15, %for.inc.i.preheader ], [ %cmp1.i, %for.inc.i ], [ %cmp1.i18, %for.body.i ]
  %difference.1.i.ph = phi i32 [ %sub.i5, %for.inc.i.preheader ], [ %sub.i, %for.body.i ], [ %sub.i, %for.inc.i ]
  %phi.bo = add i64 %index.045.i8.lcssa, 2
  br label %compare.exit

compare.exit:
  %index.0.lcssa.i = phi i64 [ 1, %entry ], [ 1, %for.body.i.preheader ], [ %phi.bo, %compare.exit.loopexit ]
  %cmp1.lcssa.i = phi i1 [ %cmp144.i, %entry ], [ true, %for.body.i.preheader ], [ %cmp1.i.lcssa, %compare.exit.loopexit ]
  %difference.1.i = phi i32 [ 0, %entry ], [ %sub.i5, %for.body.i.preheader ], [ %difference.1.i.ph, %compare.exit.loopexit ]
  %cond.i.i = select i1 %cmp1.lcssa.i, i64 %index.0.lcssa.i, i64 %limit
  call void @layoutviz_loaded(ptr noundef %left, i64 noundef %cond.i.i)
  call void @layoutviz_loaded(ptr noundef %right, i64 noundef %cond.i.i)
  ret i32 %difference.1.i
}

define dso_local i32 @strcasecmp(ptr noundef %left, ptr noundef %right) local_unnamed_addr {
entry:
  br label %for.body.i

for.body.i:
  %cmp146.i = phi i1 [ true, %entry ], [ %cmp1.i, %for.inc.i ]
  %index.045.i = phi i64 [ 0, %entry ], [ %inc.i, %for.inc.i ]
  %add.ptr.i = getelementptr inbounds i8, ptr %left, i64 %index.045.i
  %call5.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %conv6.i.i = zext i8 %call5.i.i to i32
  %0 = add nsw i32 %conv6.i.i, -91
  %cmp.i.i.i.i.i = icmp ult i32 %0, -26
  %add.i.i.i = add nuw nsw i32 %conv6.i.i, 32
  %cond.i.i.i = select i1 %cmp.i.i.i.i.i, i32 %conv6.i.i, i32 %add.i.i.i
  %add.ptr2.i = getelementptr inbounds i8, ptr %right, i64 %index.045.i
  %call5.i33.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr2.i)
  %conv6.i34.i = zext i8 %call5.i33.i to i32
  %1 = add nsw i32 %conv6.i34.i, -91
  %cmp.i.i.i.i35.i = icmp ult i32 %1, -26
  %add.i.i36.i = add nuw nsw i32 %conv6.i34.i, 32
  %cond.i.i37.i = select i1 %cmp.i.i.i.i35.i, i32 %conv6.i34.i, i32 %add.i.i36.i
  %sub.i = sub nsw i32 %cond.i.i.i, %cond.i.i37.i
  %tobool.not.i = icmp eq i32 %sub.i, 0
  %tobool5.i = icmp ne i32 %cond.i.i.i, 0
  %2 = and i1 %tobool5.i, %tobool.not.i
  %inc.i = add i64 %index.045.i, 1
  br i1 %2, label %for.inc.i, label %compare.exit

for.inc.i:
  %cmp1.i = icmp ne i64 %inc.i, -1
  br label %for.body.i

compare.exit:
  %cond.i.i = select i1 %cmp146.i, i64 %inc.i, i64 -1
  call void @layoutviz_loaded(ptr noundef %left, i64 noundef %cond.i.i)
  call void @layoutviz_loaded(ptr noundef %right, i64 noundef %cond.i.i)
  ret i32 %sub.i
}

define dso_local i32 @strncasecmp(ptr noundef %left, ptr noundef %right, i64 noundef %limit) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %limit, -1
  %cmp144.i = icmp ne i64 %limit, 0
  br i1 %cmp144.i, label %for.body.i, label %compare.exit

for.body.i:
  %cmp146.i = phi i1 [ %cmp1.i, %for.inc.i ], [ true, %entry ]
  %index.045.i = phi i64 [ %inc.i, %for.inc.i ], [ 0, %entry ]
  %add.ptr.i = getelementptr inbounds i8, ptr %left, i64 %index.045.i
  %call5.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %conv6.i.i = zext i8 %call5.i.i to i32
  %0 = add nsw i32 %conv6.i.i, -91
  %cmp.i.i.i.i.i = icmp ult i32 %0, -26
  %add.i.i.i = add nuw nsw i32 %conv6.i.i, 32
  %cond.i.i.i = select i1 %cmp.i.i.i.i.i, i32 %conv6.i.i, i32 %add.i.i.i
  %add.ptr2.i = getelementptr inbounds i8, ptr %right, i64 %index.045.i
  %call5.i33.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr2.i)
  %conv6.i34.i = zext i8 %call5.i33.i to i32
  %1 = add nsw i32 %conv6.i34.i, -91
  %cmp.i.i.i.i35.i = icmp ult i32 %1, -26
  %add.i.i36.i = add nuw nsw i32 %conv6.i34.i, 32
  %cond.i.i37.i = select i1 %cmp.i.i.i.i35.i, i32 %conv6.i34.i, i32 %add.i.i36.i
  %sub.i = sub nsw i32 %cond.i.i.i, %cond.i.i37.i
  %tobool.not.i = icmp eq i32 %sub.i, 0
  %tobool5.i = icmp ne i32 %cond.i.i.i, 0
  %2 = and i1 %tobool5.i, %tobool.not.i
  br i1 %2, label %for.inc.i, label %compare.exit

for.inc.i:
  %inc.i = add i64 %index.045.i, 1
  %cmp1.i = icmp ult i64 %inc.i, %limit
  %3 = select i1 %cmp.i, i1 true, i1 %cmp1.i
  br i1 %3, label %for.body.i, label %compare.exit

compare.exit:
  %index.0.lcssa.i = phi i64 [ 0, %entry ], [ %inc.i, %for.inc.i ], [ %index.045.i, %for.body.i ]
  %cmp1.lcssa.i = phi i1 [ %cmp144.i, %entry ], [ %cmp1.i, %for.inc.i ], [ %cmp146.i, %for.body.i ]
  %difference.1.i = phi i32 [ 0, %entry ], [ %sub.i, %for.inc.i ], [ %sub.i, %for.body.i ]
  %add.i.i = add i64 %index.0.lcssa.i, 1
  %cond.i.i = select i1 %cmp1.lcssa.i, i64 %add.i.i, i64 %limit
  call void @layoutviz_loaded(ptr noundef %left, i64 noundef %cond.i.i)
  call void @layoutviz_loaded(ptr noundef %right, i64 noundef %cond.i.i)
  ret i32 %difference.1.i
}

define dso_local i32 @memcmp(ptr noundef %left, ptr noundef %right, i64 noundef %size) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %size, -1
  %cmp144.i = icmp ne i64 %size, 0
  br i1 %cmp144.i, label %for.body.i.preheader, label %compare.exit

for.body.i.preheader:
  %call.i.i1 = call zeroext i8 @layoutviz_peek_byte(ptr noundef %left)
  %conv.i.i2 = zext i8 %call.i.i1 to i32
  %call.i27.i3 = call zeroext i8 @layoutviz_peek_byte(ptr noundef %right)
  %conv.i28.i4 = zext i8 %call.i27.i3 to i32
  %sub.i5 = sub nsw i32 %conv.i.i2, %conv.i28.i4
  %tobool.not.i6 = icmp eq i32 %sub.i5, 0
  br i1 %tobool.not.i6, label %for.inc.i.preheader, label %compare.exit

for.inc.i.preheader:
  %cmp1.i14 = icmp ugt i64 %size, 1
  br i1 %cmp1.i14, label %for.body.i, label %compare.exit.loopexit

for.body.i:
  %cmp1.i17 = phi i1 [ %cmp1.i, %for.inc.i ], [ %cmp1.i14, %for.inc.i.preheader ]
  %inc.i16 = phi i64 [ %inc.i, %for.inc.i ], [ 1, %for.inc.i.preheader ]
  %index.045.i715 = phi i64 [ %inc.i16, %for.inc.i ], [ 0, %for.inc.i.preheader ]
  %add.ptr.i = getelementptr inbounds i8, ptr %left, i64 %inc.i16
  %call.i.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr.i)
  %conv.i.i = zext i8 %call.i.i to i32
  %add.ptr2.i = getelementptr inbounds i8, ptr %right, i64 %inc.i16
  %call.i27.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr2.i)
  %conv.i28.i = zext i8 %call.i27.i to i32
  %sub.i = sub nsw i32 %conv.i.i, %conv.i28.i
  %tobool.not.i = icmp eq i32 %sub.i, 0
  br i1 %tobool.not.i, label %for.inc.i, label %compare.exit.loopexit

for.inc.i:
  %inc.i = add i64 %inc.i16, 1
  %cmp1.i = icmp ult i64 %inc.i, %size
  %0 = select i1 %cmp.i, i1 true, i1 %cmp1.i
  br i1 %0, label %for.body.i, label %compare.exit.loopexit

compare.exit.loopexit:
  %index.045.i7.lcssa = phi i64 [ 0, %for.inc.i.preheader ], [ %inc.i16, %for.inc.i ], [ %index.045.i715, %for.body.i ]
  %cmp1.i.lcssa = phi i1 [ %cmp1.i14, %for.inc.i.preheader ], [ %cmp1.i, %for.inc.i ], [ %cmp1.i17, %for.body.i ]
  %difference.1.i.ph = phi i32 [ %sub.i5, %for.inc.i.preheader ], [ %sub.i, %for.body.i ], [ %sub.i, %for.inc.i ]
  %phi.bo = add i64 %index.045.i7.lcssa, 2
  br label %compare.exit

compare.exit:
  %index.0.lcssa.i = phi i64 [ 1, %entry ], [ 1, %for.body.i.preheader ], [ %phi.bo, %compare.exit.loopexit ]
  %cmp1.lcssa.i = phi i1 [ %cmp144.i, %entry ], [ true, %for.body.i.preheader ], [ %cmp1.i.lcssa, %compare.exit.loopexit ]
  %difference.1.i = phi i32 [ 0, %entry ], [ %sub.i5, %for.body.i.preheader ], [ %difference.1.i.ph, %compare.exit.loopexit ]
  %cond.i.i = select i1 %cmp1.lcssa.i, i64 %index.0.lcssa.i, i64 %size
  call void @layoutviz_loaded(ptr noundef %left, i64 noundef %cond.i.i)
  call void @layoutviz_loaded(ptr noundef %right, i64 noundef %cond.i.i)
  ret i32 %difference.1.i
}

define dso_local i32 @bcmp(ptr noundef %left, ptr noundef %right, i64 noundef %size) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %size, -1
  %cmp144.i = icmp ne i64 %size, 0
  br i1 %cmp144.i, label %for.body.i.preheader, label %compare.exit

for.body.i.preheader:
  %call.i.i1 = call zeroext i8 @layoutviz_peek_byte(ptr noundef %left)
  %conv.i.i2 = zext i8 %call.i.i1 to i32
  %call.i27.i3 = call zeroext i8 @layoutviz_peek_byte(ptr noundef %right)
  %conv.i28.i4 = zext i8 %call.i27.i3 to i32
  %sub.i5 = sub nsw i32 %conv.i.i2, %conv.i28.i4
  %tobool.not.i6 = icmp eq i32 %sub.i5, 0
  br i1 %tobool.not.i6, label %for.inc.i.preheader, label %compare.exit

for.inc.i.preheader:
  %cmp1.i14 = icmp ugt i64 %size, 1
  br i1 %cmp1.i14, label %for.body.i, label %compare.exit.loopexit

for.body.i:
  %cmp1.i17 = phi i1 [ %cmp1.i, %for.inc.i ], [ %cmp1.i14, %for.inc.i.preheader ]
  %inc.i16 = phi i64 [ %inc.i, %for.inc.i ], [ 1, %for.inc.i.preheader ]
  %index.045.i715 = phi i64 [ %inc.i16, %for.inc.i ], [ 0, %for.inc.i.preheader ]
  %add.ptr.i = getelementptr inbounds i8, ptr %left, i64 %inc.i16
  %call.i.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr.i)
  %conv.i.i = zext i8 %call.i.i to i32
  %add.ptr2.i = getelementptr inbounds i8, ptr %right, i64 %inc.i16
  %call.i27.i = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr2.i)
  %conv.i28.i = zext i8 %call.i27.i to i32
  %sub.i = sub nsw i32 %conv.i.i, %conv.i28.i
  %tobool.not.i = icmp eq i32 %sub.i, 0
  br i1 %tobool.not.i, label %for.inc.i, label %compare.exit.loopexit

for.inc.i:
  %inc.i = add i64 %inc.i16, 1
  %cmp1.i = icmp ult i64 %inc.i, %size
  %0 = select i1 %cmp.i, i1 true, i1 %cmp1.i
  br i1 %0, label %for.body.i, label %compare.exit.loopexit

compare.exit.loopexit:
  %index.045.i7.lcssa = phi i64 [ 0, %for.inc.i.preheader ], [ %inc.i16, %for.inc.i ], [ %index.045.i715, %for.body.i ]
  %cmp1.i.lcssa = phi i1 [ %cmp1.i14, %for.inc.i.preheader ], [ %cmp1.i, %for.inc.i ], [ %cmp1.i17, %for.body.i ]
  %difference.1.i.ph = phi i32 [ %sub.i5, %for.inc.i.preheader ], [ %sub.i, %for.body.i ], [ %sub.i, %for.inc.i ]
  %phi.bo = add i64 %index.045.i7.lcssa, 2
  br label %compare.exit

compare.exit:
  %index.0.lcssa.i = phi i64 [ 1, %entry ], [ 1, %for.body.i.preheader ], [ %phi.bo, %compare.exit.loopexit ]
  %cmp1.lcssa.i = phi i1 [ %cmp144.i, %entry ], [ true, %for.body.i.preheader ], [ %cmp1.i.lcssa, %compare.exit.loopexit ]
  %difference.1.i = phi i32 [ 0, %entry ], [ %sub.i5, %for.body.i.preheader ], [ %difference.1.i.ph, %compare.exit.loopexit ]
  %cond.i.i = select i1 %cmp1.lcssa.i, i64 %index.0.lcssa.i, i64 %size
  call void @layoutviz_loaded(ptr noundef %left, i64 noundef %cond.i.i)
  call void @layoutviz_loaded(ptr noundef %right, i64 noundef %cond.i.i)
  ret i32 %difference.1.i
}

define dso_local ptr @strchrnul(ptr noundef %text, i32 noundef %wanted) local_unnamed_addr {
entry:
  %conv = trunc i32 %wanted to i8
  br label %for.cond.i

for.cond.i:
  %index.0.i = phi i64 [ 0, %entry ], [ %inc.i, %for.cond.i ]
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %index.0.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.i = icmp ne i8 %call.i, 0
  %cmp.i = icmp ne i8 %call.i, %conv
  %0 = and i1 %tobool.i, %cmp.i
  %inc.i = add i64 %index.0.i, 1
  br i1 %0, label %for.cond.i, label %index_or_length.exit

index_or_length.exit:
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %inc.i)
  ret ptr %add.ptr.i
}

define dso_local ptr @strchr(ptr noundef %text, i32 noundef %wanted) local_unnamed_addr {
entry:
  %conv = trunc i32 %wanted to i8
  br label %for.cond.i

for.cond.i:
  %index.0.i = phi i64 [ 0, %entry ], [ %inc.i, %for.cond.i ]
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %index.0.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.i = icmp ne i8 %call.i, 0
  %cmp.i = icmp ne i8 %call.i, %conv
  %0 = and i1 %tobool.i, %cmp.i
  %inc.i = add i64 %index.0.i, 1
  br i1 %0, label %for.cond.i, label %index_or_length.exit

index_or_length.exit:
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %inc.i)
  %call1 = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %cmp = icmp eq i8 %call1, %conv
  %cond = select i1 %cmp, ptr %add.ptr.i, ptr null
  ret ptr %cond
}

define dso_local ptr @strrchr(ptr noundef %text, i32 noundef %wanted) local_unnamed_addr {
entry:
  %call.i14 = call zeroext i8 @layoutviz_peek_word(ptr noundef %text)
  %tobool.not.i15 = icmp eq i8 %call.i14, 0
  br i1 %tobool.not.i15, label %loaded_length.exit, label %while.body.i

while.body.i:
  %length.012.i16 = phi i64 [ %inc.i, %while.body.i ], [ 0, %entry ]
  %inc.i = add i64 %length.012.i16, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %inc.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %land.rhs.i.loaded_length.exit_crit_edge, label %while.body.i

land.rhs.i.loaded_length.exit_crit_edge:
  %cmp1.i.le.not = icmp eq i64 %inc.i, -1
  %phi.bo = add i64 %length.012.i16, 2
  %phi.sel = select i1 %cmp1.i.le.not, i64 -1, i64 %phi.bo
  br label %loaded_length.exit

loaded_length.exit:
  %cmp113.i.lcssa = phi i64 [ %phi.sel, %land.rhs.i.loaded_length.exit_crit_edge ], [ 1, %entry ]
  %length.012.i.lcssa = phi i64 [ %phi.bo, %land.rhs.i.loaded_length.exit_crit_edge ], [ 1, %entry ]
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %cmp113.i.lcssa)
  %tobool.not18 = icmp eq i64 %length.012.i.lcssa, 0
  br i1 %tobool.not18, label %cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %0 = trunc i32 %wanted to i8
  %add.ptr = getelementptr inbounds i8, ptr %text, i64 -1
  br label %for.body

for.cond:
  %tobool.not = icmp eq i64 %dec, 0
  br i1 %tobool.not, label %cleanup, label %for.body

for.body:
  %left.019 = phi i64 [ %length.012.i.lcssa, %for.body.lr.ph ], [ %dec, %for.cond ]
  %add.ptr1 = getelementptr inbounds i8, ptr %add.ptr, i64 %left.019
  %call2 = call zeroext i8 @layoutviz_peek_word(ptr noundef nonnull %add.ptr1)
  %cmp = icmp eq i8 %call2, %0
  %dec = add i64 %left.019, -1
  br i1 %cmp, label %cleanup, label %for.cond

cleanup:
  %spec.select = phi ptr [ null, %loaded_length.exit ], [ null, %for.cond ], [ %add.ptr1, %for.body ]
  ret ptr %spec.select
}

define dso_local ptr @memchr(ptr noundef %bytes, i32 noundef %wanted, i64 noundef %size) local_unnamed_addr {
entry:
  %cmp19 = icmp ne i64 %size, 0
  br i1 %cmp19, label %land.rhs.lr.ph, label %while.end

land.rhs.lr.ph:
  %0 = trunc i32 %wanted to i8
  %call25 = call zeroext i8 @layoutviz_peek_byte(ptr noundef %bytes)
  %cmp3.not26 = icmp eq i8 %call25, %0
  br i1 %cmp3.not26, label %while.end, label %while.body

land.rhs:
  %add.ptr = getelementptr inbounds i8, ptr %bytes, i64 %inc
  %call = call zeroext i8 @layoutviz_peek_byte(ptr noundef %add.ptr)
  %cmp3.not = icmp eq i8 %call, %0
  br i1 %cmp3.not, label %while.end.loopexit, label %while.body

while.body:
  %index.02027 = phi i64 [ %inc, %land.rhs ], [ 0, %land.rhs.lr.ph ]
  %inc = add nuw i64 %index.02027, 1
  %exitcond.not = icmp eq i64 %inc, %size
  br i1 %exitcond.not, label %while.end.loopexit, label %land.rhs

while.end.loopexit:
  %index.0.lcssa.ph = phi i64 [ %inc, %land.rhs ], [ %size, %while.body ]
  %cmp.le = icmp ult i64 %inc, %size
  br label %while.end

while.end:
  %index.0.lcssa = phi i64 [ 0, %entry ], [ 0, %land.rhs.lr.ph ], [ %index.0.lcssa.ph, %while.end.loopexit ]
  %cmp.lcssa = phi i1 [ %cmp19, %entry ], [ %cmp19, %land.rhs.lr.ph ], [ %cmp.le, %while.end.loopexit ]
  %add.i = add i64 %index.0.lcssa, 1
  %cond.i = select i1 %cmp.lcssa, i64 %add.i, i64 %size
  call void @layoutviz_loaded(ptr noundef %bytes, i64 noundef %cond.i)
  %add.ptr8 = getelementptr inbounds i8, ptr %bytes, i64 %index.0.lcssa
  %cond = select i1 %cmp.lcssa, ptr %add.ptr8, ptr null
  ret ptr %cond
}

define dso_local ptr @memrchr(ptr noundef %bytes, i32 noundef %wanted, i64 noundef %size) local_unnamed_addr {
entry:
  %add.ptr = getelementptr inbounds i8, ptr %bytes, i64 %size
  %add.ptr1 = getelementptr inbounds i8, ptr %add.ptr, i64 -1
  %cmp31 = icmp ne i64 %size, 0
  br i1 %cmp31, label %land.rhs.lr.ph, label %while.end

land.rhs.lr.ph:
  %0 = trunc i32 %wanted to i8
  %call37 = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr1)
  %cmp5.not38 = icmp eq i8 %call37, %0
  br i1 %cmp5.not38, label %while.end, label %while.body

land.rhs:
  %idx.neg = xor i64 %passed.03239, -1
  %add.ptr2 = getelementptr inbounds i8, ptr %add.ptr1, i64 %idx.neg
  %call = call zeroext i8 @layoutviz_peek_byte(ptr noundef nonnull %add.ptr2)
  %cmp5.not = icmp eq i8 %call, %0
  br i1 %cmp5.not, label %while.end.loopexit, label %while.body

while.body:
  %passed.03239 = phi i64 [ %inc, %land.rhs ], [ 0, %land.rhs.lr.ph ]
  %inc = add nuw i64 %passed.03239, 1
  %exitcond.not = icmp eq i64 %inc, %size
  br i1 %exitcond.not, label %while.end.loopexit, label %land.rhs

while.end.loopexit:
  %passed.0.lcssa.ph = phi i64 [ %inc, %land.rhs ], [ %size, %while.body ]
  %cmp.le = icmp ult i64 %inc, %size
  br label %while.end

while.end:
  %passed.0.lcssa = phi i64 [ 0, %entry ], [ 0, %land.rhs.lr.ph ], [ %passed.0.lcssa.ph, %while.end.loopexit ]
  %cmp.lcssa = phi i1 [ %cmp31, %entry ], [ %cmp31, %land.rhs.lr.ph ], [ %cmp.le, %while.end.loopexit ]
  %add.ptr7 = getelementptr inbounds i8, ptr %bytes, i64 %size
  %add.i = add i64 %passed.0.lcssa, 1
  %cond.i = select i1 %cmp.lcssa, i64 %add.i, i64 %size
  %idx.neg9 = sub i64 0, %cond.i
  %add.ptr10 = getelementptr inbounds i8, ptr %add.ptr7, i64 %idx.neg9
  call void @layoutviz_loaded(ptr noundef %add.ptr10, i64 noundef %cond.i)
  %cond = select i1 %cmp.lcssa, ptr %add.ptr10, ptr null
  ret ptr %cond
}

define dso_local ptr @strstr(ptr noundef %text, ptr noundef %wanted) local_unnamed_addr {
entry:
  %call.i42 = call zeroext i8 @layoutviz_peek_word(ptr noundef %wanted)
  %tobool.not.i43 = icmp eq i8 %call.i42, 0
  br i1 %tobool.not.i43, label %loaded_length.exit, label %while.body.i

while.body.i:
  %length.012.i44 = phi i64 [ %inc.i, %while.body.i ], [ 0, %entry ]
  %inc.i = add i64 %length.012.i44, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %wanted, i64 %inc.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %land.rhs.i.loaded_length.exit_crit_edge, label %while.body.i

land.rhs.i.loaded_length.exit_crit_edge:
  %cmp1.i.le = icmp ne i64 %inc.i, -1
  br label %loaded_length.exit

loaded_length.exit:
  %cmp113.i.lcssa = phi i1 [ %cmp1.i.le, %land.rhs.i.loaded_length.exit_crit_edge ], [ true, %entry ]
  %length.012.i.lcssa = phi i64 [ %inc.i, %land.rhs.i.loaded_length.exit_crit_edge ], [ 0, %entry ]
  %add.i.i = add i64 %length.012.i.lcssa, 1
  %cond.i.i = select i1 %cmp113.i.lcssa, i64 %add.i.i, i64 -1
  call void @layoutviz_loaded(ptr noundef %wanted, i64 noundef %cond.i.i)
  %cmp46.not = icmp eq i64 %length.012.i.lcssa, 0
  br label %for.cond

for.cond:
  %retval.0 = phi ptr [ undef, %loaded_length.exit ], [ %retval.1, %cleanup ]
  %start.0 = phi i64 [ 0, %loaded_length.exit ], [ %inc18, %cleanup ]
  %add.ptr = getelementptr inbounds i8, ptr %text, i64 %start.0
  br i1 %cmp46.not, label %while.end, label %land.rhs

land.rhs:
  %matched.047 = phi i64 [ %inc, %while.body ], [ 0, %for.cond ]
  %add.ptr1 = getelementptr inbounds i8, ptr %add.ptr, i64 %matched.047
  %call2 = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr1)
  %add.ptr3 = getelementptr inbounds i8, ptr %wanted, i64 %matched.047
  %call4 = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr3)
  %cmp6 = icmp eq i8 %call2, %call4
  br i1 %cmp6, label %while.body, label %while.end

while.body:
  %inc = add nuw i64 %matched.047, 1
  %exitcond.not = icmp eq i64 %inc, %length.012.i.lcssa
  br i1 %exitcond.not, label %while.end, label %land.rhs

while.end:
  %matched.0.lcssa = phi i64 [ 0, %for.cond ], [ %matched.047, %land.rhs ], [ %length.012.i.lcssa, %while.body ]
  %cmp8 = icmp eq i64 %matched.0.lcssa, %length.012.i.lcssa
  br i1 %cmp8, label %if.then, label %if.end

if.then:
  %add = add i64 %start.0, %length.012.i.lcssa
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add)
  %add.ptr10 = getelementptr inbounds i8, ptr %text, i64 %start.0
  br label %cleanup

if.end:
  %add.ptr11 = getelementptr inbounds i8, ptr %text, i64 %start.0
  %add.ptr12 = getelementptr inbounds i8, ptr %add.ptr11, i64 %matched.0.lcssa
  %call13 = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr12)
  %tobool.not = icmp eq i8 %call13, 0
  br i1 %tobool.not, label %if.then14, label %cleanup

if.then14:
  %add15 = add i64 %start.0, 1
  %add16 = add i64 %add15, %matched.0.lcssa
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add16)
  br label %cleanup

cleanup:
  %retval.1 = phi ptr [ %add.ptr10, %if.then ], [ null, %if.then14 ], [ %retval.0, %if.end ]
  %cond = phi i1 [ false, %if.then ], [ false, %if.then14 ], [ true, %if.end ]
  %inc18 = add i64 %start.0, 1
  br i1 %cond, label %for.cond, label %cleanup19

cleanup19:
  ret ptr %retval.1
}

define dso_local i64 @strspn(ptr noundef %text, ptr noundef %set) local_unnamed_addr {
entry:
  %call.i16.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %set)
  %tobool.not.i17.i = icmp eq i8 %call.i16.i, 0
  br i1 %tobool.not.i17.i, label %loaded_length.exit.i, label %while.body.i.i

while.body.i.i:
  %length.012.i18.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %entry ]
  %inc.i.i = add i64 %length.012.i18.i, 1
  %add.ptr.i.i = getelementptr inbounds i8, ptr %set, i64 %inc.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %land.rhs.i.loaded_length.exit_crit_edge.i, label %while.body.i.i

land.rhs.i.loaded_length.exit_crit_edge.i:
  %cmp1.i.le.i = icmp ne i64 %inc.i.i, -1
  br label %loaded_length.exit.i

loaded_length.exit.i:
  %cmp113.i.lcssa.i = phi i1 [ %cmp1.i.le.i, %land.rhs.i.loaded_length.exit_crit_edge.i ], [ true, %entry ]
  %length.012.i.lcssa.i = phi i64 [ %inc.i.i, %land.rhs.i.loaded_length.exit_crit_edge.i ], [ 0, %entry ]
  %add.i.i.i = add i64 %length.012.i.lcssa.i, 1
  %cond.i.i.i = select i1 %cmp113.i.lcssa.i, i64 %add.i.i.i, i64 -1
  call void @layoutviz_loaded(ptr noundef %set, i64 noundef %cond.i.i.i)
  %call120.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %text)
  %tobool.not21.i = icmp eq i8 %call120.i, 0
  br i1 %tobool.not21.i, label %span.exit, label %for.cond.i.preheader.i

for.cond.i.preheader.i:
  %call123.i = phi i8 [ %call1.i, %for.body.i ], [ %call120.i, %loaded_length.exit.i ]
  %index.022.i = phi i64 [ %inc.i, %for.body.i ], [ 0, %loaded_length.exit.i ]
  br label %for.cond.i.i

for.cond.i.i:
  %index.0.i.i = phi i64 [ %inc.i15.i, %for.cond.i.i ], [ 0, %for.cond.i.preheader.i ]
  %add.ptr.i13.i = getelementptr inbounds i8, ptr %set, i64 %index.0.i.i
  %call.i14.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i13.i)
  %tobool.i.i = icmp ne i8 %call.i14.i, 0
  %cmp.i.i = icmp ne i8 %call.i14.i, %call123.i
  %0 = and i1 %tobool.i.i, %cmp.i.i
  %inc.i15.i = add i64 %index.0.i.i, 1
  br i1 %0, label %for.cond.i.i, label %index_or_length.exit.i

index_or_length.exit.i:
  %cmp.i = icmp ult i64 %index.0.i.i, %length.012.i.lcssa.i
  br i1 %cmp.i, label %for.body.i, label %span.exit

for.body.i:
  %inc.i = add i64 %index.022.i, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %inc.i
  %call1.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call1.i, 0
  br i1 %tobool.not.i, label %span.exit, label %for.cond.i.preheader.i

span.exit:
  %index.0.lcssa.i = phi i64 [ 0, %loaded_length.exit.i ], [ %index.022.i, %index_or_length.exit.i ], [ %inc.i, %for.body.i ]
  %add.i = add i64 %index.0.lcssa.i, 1
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add.i)
  ret i64 %index.0.lcssa.i
}

define dso_local i64 @strcspn(ptr noundef %text, ptr noundef %set) local_unnamed_addr {
entry:
  %call.i16.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %set)
  %tobool.not.i17.i = icmp eq i8 %call.i16.i, 0
  br i1 %tobool.not.i17.i, label %loaded_length.exit.i, label %while.body.i.i

while.body.i.i:
  %length.012.i18.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %entry ]
  %inc.i.i = add i64 %length.012.i18.i, 1
  %add.ptr.i.i = getelementptr inbounds i8, ptr %set, i64 %inc.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %land.rhs.i.loaded_length.exit_crit_edge.i, label %while.body.i.i

land.rhs.i.loaded_length.exit_crit_edge.i:
  %cmp1.i.le.i = icmp ne i64 %inc.i.i, -1
  br label %loaded_length.exit.i

loaded_length.exit.i:
  %cmp113.i.lcssa.i = phi i1 [ %cmp1.i.le.i, %land.rhs.i.loaded_length.exit_crit_edge.i ], [ true, %entry ]
  %length.012.i.lcssa.i = phi i64 [ %inc.i.i, %land.rhs.i.loaded_length.exit_crit_edge.i ], [ 0, %entry ]
  %add.i.i.i = add i64 %length.012.i.lcssa.i, 1
  %cond.i.i.i = select i1 %cmp113.i.lcssa.i, i64 %add.i.i.i, i64 -1
  call void @layoutviz_loaded(ptr noundef %set, i64 noundef %cond.i.i.i)
  %call120.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %text)
  %tobool.not21.i = icmp eq i8 %call120.i, 0
  br i1 %tobool.not21.i, label %span.exit, label %for.cond.i.preheader.i

for.cond.i.preheader.i:
  %call123.i = phi i8 [ %call1.i, %for.body.i ], [ %call120.i, %loaded_length.exit.i ]
  %index.022.i = phi i64 [ %inc.i, %for.body.i ], [ 0, %loaded_length.exit.i ]
  br label %for.cond.i.i

for.cond.i.i:
  %index.0.i.i = phi i64 [ %inc.i15.i, %for.cond.i.i ], [ 0, %for.cond.i.preheader.i ]
  %add.ptr.i13.i = getelementptr inbounds i8, ptr %set, i64 %index.0.i.i
  %call.i14.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i13.i)
  %tobool.i.i = icmp ne i8 %call.i14.i, 0
  %cmp.i.i = icmp ne i8 %call.i14.i, %call123.i
  %0 = and i1 %tobool.i.i, %cmp.i.i
  %inc.i15.i = add i64 %index.0.i.i, 1
  br i1 %0, label %for.cond.i.i, label %index_or_length.exit.i

index_or_length.exit.i:
  %cmp.i.not = icmp ult i64 %index.0.i.i, %length.012.i.lcssa.i
  br i1 %cmp.i.not, label %span.exit, label %for.body.i

for.body.i:
  %inc.i = add i64 %index.022.i, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %inc.i
  %call1.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call1.i, 0
  br i1 %tobool.not.i, label %span.exit, label %for.cond.i.preheader.i

span.exit:
  %index.0.lcssa.i = phi i64 [ 0, %loaded_length.exit.i ], [ %index.022.i, %index_or_length.exit.i ], [ %inc.i, %for.body.i ]
  %add.i = add i64 %index.0.lcssa.i, 1
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add.i)
  ret i64 %index.0.lcssa.i
}

define dso_local ptr @strpbrk(ptr noundef %text, ptr noundef %set) local_unnamed_addr {
entry:
  %call.i16.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %set)
  %tobool.not.i17.i = icmp eq i8 %call.i16.i, 0
  br i1 %tobool.not.i17.i, label %loaded_length.exit.i, label %while.body.i.i

while.body.i.i:
  %length.012.i18.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %entry ]
  %inc.i.i = add i64 %length.012.i18.i, 1
  %add.ptr.i.i = getelementptr inbounds i8, ptr %set, i64 %inc.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %land.rhs.i.loaded_length.exit_crit_edge.i, label %while.body.i.i

land.rhs.i.loaded_length.exit_crit_edge.i:
  %cmp1.i.le.i = icmp ne i64 %inc.i.i, -1
  br label %loaded_length.exit.i

loaded_length.exit.i:
  %cmp113.i.lcssa.i = phi i1 [ %cmp1.i.le.i, %land.rhs.i.loaded_length.exit_crit_edge.i ], [ true, %entry ]
  %length.012.i.lcssa.i = phi i64 [ %inc.i.i, %land.rhs.i.loaded_length.exit_crit_edge.i ], [ 0, %entry ]
  %add.i.i.i = add i64 %length.012.i.lcssa.i, 1
  %cond.i.i.i = select i1 %cmp113.i.lcssa.i, i64 %add.i.i.i, i64 -1
  call void @layoutviz_loaded(ptr noundef %set, i64 noundef %cond.i.i.i)
  %call120.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %text)
  %tobool.not21.i = icmp eq i8 %call120.i, 0
  br i1 %tobool.not21.i, label %span.exit, label %for.cond.i.preheader.i

for.cond.i.preheader.i:
  %call123.i = phi i8 [ %call1.i, %for.body.i ], [ %call120.i, %loaded_length.exit.i ]
  %index.022.i = phi i64 [ %inc.i, %for.body.i ], [ 0, %loaded_length.exit.i ]
  br label %for.cond.i.i

for.cond.i.i:
  %index.0.i.i = phi i64 [ %inc.i15.i, %for.cond.i.i ], [ 0, %for.cond.i.preheader.i ]
  %add.ptr.i13.i = getelementptr inbounds i8, ptr %set, i64 %index.0.i.i
  %call.i14.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i13.i)
  %tobool.i.i = icmp ne i8 %call.i14.i, 0
  %cmp.i.i = icmp ne i8 %call.i14.i, %call123.i
  %0 = and i1 %tobool.i.i, %cmp.i.i
  %inc.i15.i = add i64 %index.0.i.i, 1
  br i1 %0, label %for.cond.i.i, label %index_or_length.exit.i

index_or_length.exit.i:
  %cmp.i.not = icmp ult i64 %index.0.i.i, %length.012.i.lcssa.i
  br i1 %cmp.i.not, label %span.exit, label %for.body.i

for.body.i:
  %inc.i = add i64 %index.022.i, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %inc.i
  %call1.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call1.i, 0
  br i1 %tobool.not.i, label %span.exit, label %for.cond.i.preheader.i

span.exit:
  %index.0.lcssa.i = phi i64 [ 0, %loaded_length.exit.i ], [ %index.022.i, %index_or_length.exit.i ], [ %inc.i, %for.body.i ]
  %add.i = add i64 %index.0.lcssa.i, 1
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add.i)
  %add.ptr = getelementptr inbounds i8, ptr %text, i64 %index.0.lcssa.i
  %call1 = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr)
  %tobool.not = icmp eq i8 %call1, 0
  %cond = select i1 %tobool.not, ptr null, ptr %add.ptr
  ret ptr %cond
}

define dso_local ptr @stpcpy(ptr noundef writeonly %to, ptr noundef %from) local_unnamed_addr {
entry:
  br label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %land.rhs.i.i ], [ 0, %entry ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %from, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  %inc.i.i = add i64 %length.08.i.i, 1
  br i1 %tobool.not.i.i, label %copy_text.exit, label %land.rhs.i.i

copy_text.exit:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %inc.i.i, i1 false)
  %add.ptr.i = getelementptr inbounds i8, ptr %to, i64 %length.08.i.i
  ret ptr %add.ptr.i
}

define dso_local ptr @stpncpy(ptr noundef writeonly %to, ptr noundef %from, i64 noundef %size) local_unnamed_addr {
entry:
  %cmp.i.i = icmp eq i64 %size, -1
  %cmp17.not.i.i = icmp eq i64 %size, 0
  br i1 %cmp17.not.i.i, label %copy_and_pad.exit, label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %entry ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %from, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %copy_and_pad.exit, label %while.body.i.i

while.body.i.i:
  %inc.i.i = add i64 %length.08.i.i, 1
  %cmp1.i.i = icmp ult i64 %inc.i.i, %size
  %or.cond.i.i = select i1 %cmp.i.i, i1 true, i1 %cmp1.i.i
  br i1 %or.cond.i.i, label %land.rhs.i.i, label %copy_and_pad.exit

copy_and_pad.exit:
  %length.0.lcssa.i.i = phi i64 [ 0, %entry ], [ %length.08.i.i, %land.rhs.i.i ], [ %inc.i.i, %while.body.i.i ]
  %cmp.i13.i = icmp ult i64 %length.0.lcssa.i.i, %size
  %add.i.i = add i64 %length.0.lcssa.i.i, 1
  %cond.i.i = select i1 %cmp.i13.i, i64 %add.i.i, i64 %size
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %cond.i.i, i1 false)
  %add.ptr.i = getelementptr inbounds i8, ptr %to, i64 %cond.i.i
  %sub.i = sub i64 %size, %cond.i.i
  call void @llvm.memset.p0.i64(ptr align 1 %add.ptr.i, i8 0, i64 %sub.i, i1 false)
  %add.ptr2.i = getelementptr inbounds i8, ptr %to, i64 %length.0.lcssa.i.i
  ret ptr %add.ptr2.i
}

define dso_local ptr @strcpy(ptr noundef returned writeonly %to, ptr noundef %from) local_unnamed_addr {
entry:
  br label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %land.rhs.i.i ], [ 0, %entry ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %from, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  %inc.i.i = add i64 %length.08.i.i, 1
  br i1 %tobool.not.i.i, label %copy_text.exit, label %land.rhs.i.i

copy_text.exit:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %inc.i.i, i1 false)
  ret ptr %to
}

define dso_local ptr @strncpy(ptr noundef returned writeonly %to, ptr noundef %from, i64 noundef %size) local_unnamed_addr {
entry:
  %cmp.i.i = icmp eq i64 %size, -1
  %cmp17.not.i.i = icmp eq i64 %size, 0
  br i1 %cmp17.not.i.i, label %copy_and_pad.exit, label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %entry ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %from, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %copy_and_pad.exit, label %while.body.i.i

while.body.i.i:
  %inc.i.i = add i64 %length.08.i.i, 1
  %cmp1.i.i = icmp ult i64 %inc.i.i, %size
  %or.cond.i.i = select i1 %cmp.i.i, i1 true, i1 %cmp1.i.i
  br i1 %or.cond.i.i, label %land.rhs.i.i, label %copy_and_pad.exit

copy_and_pad.exit:
  %length.0.lcssa.i.i = phi i64 [ 0, %entry ], [ %length.08.i.i, %land.rhs.i.i ], [ %inc.i.i, %while.body.i.i ]
  %cmp.i13.i = icmp ult i64 %length.0.lcssa.i.i, %size
  %add.i.i = add i64 %length.0.lcssa.i.i, 1
  %cond.i.i = select i1 %cmp.i13.i, i64 %add.i.i, i64 %size
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %cond.i.i, i1 false)
  %add.ptr.i = getelementptr inbounds i8, ptr %to, i64 %cond.i.i
  %sub.i = sub i64 %size, %cond.i.i
  call void @llvm.memset.p0.i64(ptr align 1 %add.ptr.i, i8 0, i64 %sub.i, i1 false)
  ret ptr %to
}

define dso_local ptr @strcat(ptr noundef returned %to, ptr noundef %from) local_unnamed_addr {
entry:
  %call.i5 = call zeroext i8 @layoutviz_peek_word(ptr noundef %to)
  %tobool.not.i6 = icmp eq i8 %call.i5, 0
  br i1 %tobool.not.i6, label %loaded_length.exit, label %while.body.i

while.body.i:
  %length.012.i7 = phi i64 [ %inc.i, %while.body.i ], [ 0, %entry ]
  %inc.i = add i64 %length.012.i7, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %to, i64 %inc.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %land.rhs.i.loaded_length.exit_crit_edge, label %while.body.i

land.rhs.i.loaded_length.exit_crit_edge:
  %cmp1.i.le.not = icmp eq i64 %inc.i, -1
  %phi.bo = add i64 %length.012.i7, 2
  %phi.sel = select i1 %cmp1.i.le.not, i64 -1, i64 %phi.bo
  br label %loaded_length.exit

loaded_length.exit:
  %cmp113.i.lcssa = phi i64 [ %phi.sel, %land.rhs.i.loaded_length.exit_crit_edge ], [ 1, %entry ]
  %add.ptr.i.lcssa = phi ptr [ %add.ptr.i, %land.rhs.i.loaded_length.exit_crit_edge ], [ %to, %entry ]
  call void @layoutviz_loaded(ptr noundef %to, i64 noundef %cmp113.i.lcssa)
  br label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %land.rhs.i.i ], [ 0, %loaded_length.exit ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %from, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  %inc.i.i = add i64 %length.08.i.i, 1
  br i1 %tobool.not.i.i, label %copy_text.exit, label %land.rhs.i.i

copy_text.exit:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %add.ptr.i.lcssa, ptr align 1 %from, i64 %inc.i.i, i1 false)
  ret ptr %to
}

define dso_local ptr @strncat(ptr noundef returned %to, ptr noundef %from, i64 noundef %limit) local_unnamed_addr {
entry:
  %call.i6 = call zeroext i8 @layoutviz_peek_word(ptr noundef %to)
  %tobool.not.i7 = icmp eq i8 %call.i6, 0
  br i1 %tobool.not.i7, label %loaded_length.exit, label %while.body.i

while.body.i:
  %length.012.i8 = phi i64 [ %inc.i, %while.body.i ], [ 0, %entry ]
  %inc.i = add i64 %length.012.i8, 1
  %add.ptr.i = getelementptr inbounds i8, ptr %to, i64 %inc.i
  %call.i = call zeroext i8 @layoutviz_peek_word(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %land.rhs.i.loaded_length.exit_crit_edge, label %while.body.i

land.rhs.i.loaded_length.exit_crit_edge:
  %cmp1.i.le.not = icmp eq i64 %inc.i, -1
  %phi.bo = add i64 %length.012.i8, 2
  %phi.sel = select i1 %cmp1.i.le.not, i64 -1, i64 %phi.bo
  br label %loaded_length.exit

loaded_length.exit:
  %cmp113.i.lcssa = phi i64 [ %phi.sel, %land.rhs.i.loaded_length.exit_crit_edge ], [ 1, %entry ]
  %add.ptr.i.lcssa = phi ptr [ %add.ptr.i, %land.rhs.i.loaded_length.exit_crit_edge ], [ %to, %entry ]
  call void @layoutviz_loaded(ptr noundef %to, i64 noundef %cmp113.i.lcssa)
  %cmp.i.i = icmp eq i64 %limit, -1
  %cmp17.not.i.i = icmp eq i64 %limit, 0
  br i1 %cmp17.not.i.i, label %length_to_copy.exit.i, label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %loaded_length.exit ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %from, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %length_to_copy.exit.i, label %while.body.i.i

while.body.i.i:
  %inc.i.i = add i64 %length.08.i.i, 1
  %cmp1.i.i = icmp ult i64 %inc.i.i, %limit
  %or.cond.i.i = select i1 %cmp.i.i, i1 true, i1 %cmp1.i.i
  br i1 %or.cond.i.i, label %land.rhs.i.i, label %length_to_copy.exit.i

length_to_copy.exit.i:
  %length.0.lcssa.i.i = phi i64 [ 0, %loaded_length.exit ], [ %length.08.i.i, %land.rhs.i.i ], [ %inc.i.i, %while.body.i.i ]
  %cmp.i1.i = icmp ult i64 %length.0.lcssa.i.i, %limit
  %add.i.i4 = add i64 %length.0.lcssa.i.i, 1
  %cond.i.i5 = select i1 %cmp.i1.i, i64 %add.i.i4, i64 %limit
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %add.ptr.i.lcssa, ptr align 1 %from, i64 %cond.i.i5, i1 false)
  %cmp.i = icmp eq i64 %length.0.lcssa.i.i, %limit
  br i1 %cmp.i, label %if.then.i, label %copy_at_most.exit

if.then.i:
  %arrayidx.i = getelementptr inbounds i8, ptr %add.ptr.i.lcssa, i64 %length.0.lcssa.i.i
  store i8 0, ptr %arrayidx.i, align 1
  br label %copy_at_most.exit

copy_at_most.exit:
  ret ptr %to
}

define dso_local ptr @mempcpy(ptr noundef writeonly %to, ptr noundef readonly captures(none) %from, i64 noundef %size) local_unnamed_addr {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 %size, i1 false)
  %add.ptr = getelementptr inbounds i8, ptr %to, i64 %size
  ret ptr %add.ptr
}

define dso_local ptr @strdup(ptr noundef %text) local_unnamed_addr {
entry:
  br label %land.rhs.i

land.rhs.i:
  %length.08.i = phi i64 [ %inc.i, %land.rhs.i ], [ 0, %entry ]
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %length.08.i
  %call.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  %inc.i = add i64 %length.08.i, 1
  br i1 %tobool.not.i, label %length_to_copy.exit, label %land.rhs.i

length_to_copy.exit:
  %add = add i64 %length.08.i, 1
  %call1 = call ptr @malloc(i64 noundef %add)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %call1, ptr align 1 %text, i64 %add, i1 false)
  ret ptr %call1
}

define dso_local ptr @strndup(ptr noundef %text, i64 noundef %limit) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i64 %limit, -1
  %cmp17.not.i = icmp eq i64 %limit, 0
  br i1 %cmp17.not.i, label %length_to_copy.exit, label %land.rhs.i

land.rhs.i:
  %length.08.i = phi i64 [ %inc.i, %while.body.i ], [ 0, %entry ]
  %add.ptr.i = getelementptr inbounds i8, ptr %text, i64 %length.08.i
  %call.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i)
  %tobool.not.i = icmp eq i8 %call.i, 0
  br i1 %tobool.not.i, label %length_to_copy.exit, label %while.body.i

while.body.i:
  %inc.i = add i64 %length.08.i, 1
  %cmp1.i = icmp ult i64 %inc.i, %limit
  %or.cond.i = select i1 %cmp.i, i1 true, i1 %cmp1.i
  br i1 %or.cond.i, label %land.rhs.i, label %length_to_copy.exit

length_to_copy.exit:
  %length.0.lcssa.i = phi i64 [ 0, %entry ], [ %length.08.i, %land.rhs.i ], [ %inc.i, %while.body.i ]
  %add = add i64 %length.0.lcssa.i, 1
  %call1 = call ptr @malloc(i64 noundef %add)
  br i1 %cmp17.not.i, label %length_to_copy.exit.i, label %land.rhs.i.i

land.rhs.i.i:
  %length.08.i.i = phi i64 [ %inc.i.i, %while.body.i.i ], [ 0, %length_to_copy.exit ]
  %add.ptr.i.i = getelementptr inbounds i8, ptr %text, i64 %length.08.i.i
  %call.i.i = call zeroext i8 @layoutviz_peek_copied(ptr noundef %add.ptr.i.i)
  %tobool.not.i.i = icmp eq i8 %call.i.i, 0
  br i1 %tobool.not.i.i, label %length_to_copy.exit.i, label %while.body.i.i

while.body.i.i:
  %inc.i.i = add i64 %length.08.i.i, 1
  %cmp1.i.i = icmp ult i64 %inc.i.i, %limit
  %or.cond.i.i = select i1 %cmp.i, i1 true, i1 %cmp1.i.i
  br i1 %or.cond.i.i, label %land.rhs.i.i, label %length_to_copy.exit.i

length_to_copy.exit.i:
  %length.0.lcssa.i.i = phi i64 [ 0, %length_to_copy.exit ], [ %length.08.i.i, %land.rhs.i.i ], [ %inc.i.i, %while.body.i.i ]
  %cmp.i1.i = icmp ult i64 %length.0.lcssa.i.i, %limit
  %add.i.i = add i64 %length.0.lcssa.i.i, 1
  %cond.i.i = select i1 %cmp.i1.i, i64 %add.i.i, i64 %limit
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %call1, ptr align 1 %text, i64 %cond.i.i, i1 false)
  %cmp.i7 = icmp eq i64 %length.0.lcssa.i.i, %limit
  br i1 %cmp.i7, label %if.then.i, label %copy_at_most.exit

if.then.i:
  %arrayidx.i = getelementptr inbounds i8, ptr %call1, i64 %length.0.lcssa.i.i
  store i8 0, ptr %arrayidx.i, align 1
  br label %copy_at_most.exit

copy_at_most.exit:
  ret ptr %call1
}

define dso_local i64 @atol(ptr noundef %text) local_unnamed_addr {
entry:
  br label %while.cond.i

while.cond.i:
  %at.0.i = phi ptr [ %incdec.ptr.i, %while.cond.i ], [ %text, %entry ]
  %call.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %conv.i = zext i8 %call.i to i32
  %cmp.i.i = icmp ne i8 %call.i, 32
  %0 = add nsw i32 %conv.i, -14
  %cmp.i.i.i = icmp ult i32 %0, -5
  %narrow.i.i = select i1 %cmp.i.i, i1 %cmp.i.i.i, i1 false
  %incdec.ptr.i = getelementptr inbounds i8, ptr %at.0.i, i64 1
  br i1 %narrow.i.i, label %while.end.i, label %while.cond.i

while.end.i:
  %call3.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp5.i = icmp eq i8 %call3.i, 45
  br i1 %cmp5.i, label %if.then13.i, label %lor.lhs.false8.i

lor.lhs.false8.i:
  %call9.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp11.i = icmp eq i8 %call9.i, 43
  br i1 %cmp11.i, label %if.then13.i, label %if.end15.i

if.then13.i:
  br label %if.end15.i

if.end15.i:
  %at.1.i = phi ptr [ %incdec.ptr.i, %if.then13.i ], [ %at.0.i, %lor.lhs.false8.i ]
  %add.i = select i1 %cmp5.i, i64 -9223372036854775808, i64 9223372036854775807
  %call.i161167.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %conv.i168.i = zext i8 %call.i161167.i to i32
  %1 = add nsw i32 %conv.i168.i, -91
  %cmp.i.i.i.i162169.i = icmp ult i32 %1, -26
  %add.i.i163170.i = add nuw nsw i32 %conv.i168.i, 32
  %cond.i.i164171.i = select i1 %cmp.i.i.i.i162169.i, i32 %conv.i168.i, i32 %add.i.i163170.i
  %sub.i.i.i172.i = add nsw i32 %cond.i.i164171.i, -48
  %cmp.i.i.i173.i = icmp ugt i32 %sub.i.i.i172.i, 9
  %2 = add nsw i32 %cond.i.i164171.i, -123
  %cmp.i.i11.i174.i = icmp ult i32 %2, -26
  %add.i175.i = add nsw i32 %cond.i.i164171.i, -87
  %cond.i176.i = select i1 %cmp.i.i11.i174.i, i32 36, i32 %add.i175.i
  %retval.0.i177.i = select i1 %cmp.i.i.i173.i, i32 %cond.i176.i, i32 %sub.i.i.i172.i
  %cmp52178.i = icmp ult i32 %retval.0.i177.i, 10
  br i1 %cmp52178.i, label %for.body.i, label %parse.exit

for.body.i:
  %retval.0.i182.i = phi i32 [ %retval.0.i.i, %for.body.i ], [ %retval.0.i177.i, %if.end15.i ]
  %is_too_large.0181.i = phi i32 [ %or.i, %for.body.i ], [ 0, %if.end15.i ]
  %value.0180.i = phi i64 [ %add60.i, %for.body.i ], [ 0, %if.end15.i ]
  %at.3179.i = phi ptr [ %incdec.ptr61.i, %for.body.i ], [ %at.1.i, %if.end15.i ]
  %conv54.i = zext i32 %retval.0.i182.i to i64
  %sub.i = sub i64 %add.i, %conv54.i
  %div.i = udiv i64 %sub.i, 10
  %cmp56.i = icmp ugt i64 %value.0180.i, %div.i
  %conv57.i = zext i1 %cmp56.i to i32
  %or.i = or i32 %is_too_large.0181.i, %conv57.i
  %mul.i = mul i64 %value.0180.i, 10
  %add60.i = add i64 %mul.i, %conv54.i
  %incdec.ptr61.i = getelementptr inbounds i8, ptr %at.3179.i, i64 1
  %call.i161.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %incdec.ptr61.i)
  %conv.i.i = zext i8 %call.i161.i to i32
  %3 = add nsw i32 %conv.i.i, -91
  %cmp.i.i.i.i162.i = icmp ult i32 %3, -26
  %add.i.i163.i = add nuw nsw i32 %conv.i.i, 32
  %cond.i.i164.i = select i1 %cmp.i.i.i.i162.i, i32 %conv.i.i, i32 %add.i.i163.i
  %sub.i.i.i.i = add nsw i32 %cond.i.i164.i, -48
  %cmp.i.i.i.i = icmp ugt i32 %sub.i.i.i.i, 9
  %4 = add nsw i32 %cond.i.i164.i, -123
  %cmp.i.i11.i.i = icmp ult i32 %4, -26
  %add.i.i = add nsw i32 %cond.i.i164.i, -87
  %cond.i.i = select i1 %cmp.i.i11.i.i, i32 36, i32 %add.i.i
  %retval.0.i.i = select i1 %cmp.i.i.i.i, i32 %cond.i.i, i32 %sub.i.i.i.i
  %cmp52.i = icmp ult i32 %retval.0.i.i, 10
  br i1 %cmp52.i, label %for.body.i, label %parse.exit.loopexit

parse.exit.loopexit:
  %phi.cmp = icmp eq i32 %or.i, 0
  br label %parse.exit

parse.exit:
  %at.3.lcssa.i = phi ptr [ %at.1.i, %if.end15.i ], [ %incdec.ptr61.i, %parse.exit.loopexit ]
  %value.0.lcssa.i = phi i64 [ 0, %if.end15.i ], [ %add60.i, %parse.exit.loopexit ]
  %is_too_large.0.lcssa.i = phi i1 [ true, %if.end15.i ], [ %phi.cmp, %parse.exit.loopexit ]
  %sub.ptr.lhs.cast.i = ptrtoint ptr %at.3.lcssa.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %text to i64
  %sub.ptr.sub.i = sub i64 1, %sub.ptr.rhs.cast.i
  %add62.i = add i64 %sub.ptr.sub.i, %sub.ptr.lhs.cast.i
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add62.i)
  %sub77.i = sub i64 0, %value.0.lcssa.i
  %cond80.i = select i1 %cmp5.i, i64 %sub77.i, i64 %value.0.lcssa.i
  %retval.0.i = select i1 %is_too_large.0.lcssa.i, i64 %cond80.i, i64 %add.i
  ret i64 %retval.0.i
}

define dso_local i32 @atoi(ptr noundef %text) local_unnamed_addr {
entry:
  br label %while.cond.i

while.cond.i:
  %at.0.i = phi ptr [ %incdec.ptr.i, %while.cond.i ], [ %text, %entry ]
  %call.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %conv.i = zext i8 %call.i to i32
  %cmp.i.i = icmp ne i8 %call.i, 32
  %0 = add nsw i32 %conv.i, -14
  %cmp.i.i.i = icmp ult i32 %0, -5
  %narrow.i.i = select i1 %cmp.i.i, i1 %cmp.i.i.i, i1 false
  %incdec.ptr.i = getelementptr inbounds i8, ptr %at.0.i, i64 1
  br i1 %narrow.i.i, label %while.end.i, label %while.cond.i

while.end.i:
  %call3.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp5.i = icmp eq i8 %call3.i, 45
  br i1 %cmp5.i, label %if.then13.i, label %lor.lhs.false8.i

lor.lhs.false8.i:
  %call9.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp11.i = icmp eq i8 %call9.i, 43
  br i1 %cmp11.i, label %if.then13.i, label %if.end15.i

if.then13.i:
  br label %if.end15.i

if.end15.i:
  %at.1.i = phi ptr [ %incdec.ptr.i, %if.then13.i ], [ %at.0.i, %lor.lhs.false8.i ]
  %add.i = select i1 %cmp5.i, i64 -9223372036854775808, i64 9223372036854775807
  %call.i161167.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %conv.i168.i = zext i8 %call.i161167.i to i32
  %1 = add nsw i32 %conv.i168.i, -91
  %cmp.i.i.i.i162169.i = icmp ult i32 %1, -26
  %add.i.i163170.i = add nuw nsw i32 %conv.i168.i, 32
  %cond.i.i164171.i = select i1 %cmp.i.i.i.i162169.i, i32 %conv.i168.i, i32 %add.i.i163170.i
  %sub.i.i.i172.i = add nsw i32 %cond.i.i164171.i, -48
  %cmp.i.i.i173.i = icmp ugt i32 %sub.i.i.i172.i, 9
  %2 = add nsw i32 %cond.i.i164171.i, -123
  %cmp.i.i11.i174.i = icmp ult i32 %2, -26
  %add.i175.i = add nsw i32 %cond.i.i164171.i, -87
  %cond.i176.i = select i1 %cmp.i.i11.i174.i, i32 36, i32 %add.i175.i
  %retval.0.i177.i = select i1 %cmp.i.i.i173.i, i32 %cond.i176.i, i32 %sub.i.i.i172.i
  %cmp52178.i = icmp ult i32 %retval.0.i177.i, 10
  br i1 %cmp52178.i, label %for.body.i, label %parse.exit

for.body.i:
  %retval.0.i182.i = phi i32 [ %retval.0.i.i, %for.body.i ], [ %retval.0.i177.i, %if.end15.i ]
  %is_too_large.0181.i = phi i32 [ %or.i, %for.body.i ], [ 0, %if.end15.i ]
  %value.0180.i = phi i64 [ %add60.i, %for.body.i ], [ 0, %if.end15.i ]
  %at.3179.i = phi ptr [ %incdec.ptr61.i, %for.body.i ], [ %at.1.i, %if.end15.i ]
  %conv54.i = zext i32 %retval.0.i182.i to i64
  %sub.i = sub i64 %add.i, %conv54.i
  %div.i = udiv i64 %sub.i, 10
  %cmp56.i = icmp ugt i64 %value.0180.i, %div.i
  %conv57.i = zext i1 %cmp56.i to i32
  %or.i = or i32 %is_too_large.0181.i, %conv57.i
  %mul.i = mul i64 %value.0180.i, 10
  %add60.i = add i64 %mul.i, %conv54.i
  %incdec.ptr61.i = getelementptr inbounds i8, ptr %at.3179.i, i64 1
  %call.i161.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %incdec.ptr61.i)
  %conv.i.i = zext i8 %call.i161.i to i32
  %3 = add nsw i32 %conv.i.i, -91
  %cmp.i.i.i.i162.i = icmp ult i32 %3, -26
  %add.i.i163.i = add nuw nsw i32 %conv.i.i, 32
  %cond.i.i164.i = select i1 %cmp.i.i.i.i162.i, i32 %conv.i.i, i32 %add.i.i163.i
  %sub.i.i.i.i = add nsw i32 %cond.i.i164.i, -48
  %cmp.i.i.i.i = icmp ugt i32 %sub.i.i.i.i, 9
  %4 = add nsw i32 %cond.i.i164.i, -123
  %cmp.i.i11.i.i = icmp ult i32 %4, -26
  %add.i.i = add nsw i32 %cond.i.i164.i, -87
  %cond.i.i = select i1 %cmp.i.i11.i.i, i32 36, i32 %add.i.i
  %retval.0.i.i = select i1 %cmp.i.i.i.i, i32 %cond.i.i, i32 %sub.i.i.i.i
  %cmp52.i = icmp ult i32 %retval.0.i.i, 10
  br i1 %cmp52.i, label %for.body.i, label %parse.exit.loopexit

parse.exit.loopexit:
  %phi.cmp = icmp eq i32 %or.i, 0
  br label %parse.exit

parse.exit:
  %at.3.lcssa.i = phi ptr [ %at.1.i, %if.end15.i ], [ %incdec.ptr61.i, %parse.exit.loopexit ]
  %value.0.lcssa.i = phi i64 [ 0, %if.end15.i ], [ %add60.i, %parse.exit.loopexit ]
  %is_too_large.0.lcssa.i = phi i1 [ true, %if.end15.i ], [ %phi.cmp, %parse.exit.loopexit ]
  %sub.ptr.lhs.cast.i = ptrtoint ptr %at.3.lcssa.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %text to i64
  %sub.ptr.sub.i = sub i64 1, %sub.ptr.rhs.cast.i
  %add62.i = add i64 %sub.ptr.sub.i, %sub.ptr.lhs.cast.i
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add62.i)
  %sub77.i = sub i64 0, %value.0.lcssa.i
  %cond80.i = select i1 %cmp5.i, i64 %sub77.i, i64 %value.0.lcssa.i
  %retval.0.i = select i1 %is_too_large.0.lcssa.i, i64 %cond80.i, i64 %add.i
  %conv = trunc i64 %retval.0.i to i32
  ret i32 %conv
}

define dso_local i64 @strtol(ptr noundef %text, ptr noundef writeonly %end, i32 noundef %base) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i32 %base, 1
  %cmp1.i = icmp ugt i32 %base, 36
  %or.cond.i = or i1 %cmp.i, %cmp1.i
  br i1 %or.cond.i, label %parse.exit, label %while.cond.i

while.cond.i:
  %at.0.i = phi ptr [ %incdec.ptr.i, %while.cond.i ], [ %text, %entry ]
  %call.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %conv.i = zext i8 %call.i to i32
  %cmp.i.i = icmp ne i8 %call.i, 32
  %0 = add nsw i32 %conv.i, -14
  %cmp.i.i.i = icmp ult i32 %0, -5
  %narrow.i.i = select i1 %cmp.i.i, i1 %cmp.i.i.i, i1 false
  %incdec.ptr.i = getelementptr inbounds i8, ptr %at.0.i, i64 1
  br i1 %narrow.i.i, label %while.end.i, label %while.cond.i

while.end.i:
  %call3.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp5.i = icmp eq i8 %call3.i, 45
  br i1 %cmp5.i, label %if.then13.i, label %lor.lhs.false8.i

lor.lhs.false8.i:
  %call9.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp11.i = icmp eq i8 %call9.i, 43
  br i1 %cmp11.i, label %if.then13.i, label %if.end15.i

if.then13.i:
  br label %if.end15.i

if.end15.i:
  %at.1.i = phi ptr [ %incdec.ptr.i, %if.then13.i ], [ %at.0.i, %lor.lhs.false8.i ]
  %cmp16.i = icmp eq i32 %base, 0
  %1 = and i32 %base, -17
  %2 = icmp eq i32 %1, 0
  br i1 %2, label %land.lhs.true.i, label %if.else.i

land.lhs.true.i:
  %call.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp.i134.i = icmp eq i8 %call.i.i, 48
  br i1 %cmp.i134.i, label %land.lhs.true.i.i, label %if.else.i

land.lhs.true.i.i:
  %add.ptr.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 1
  %call2.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr.i.i)
  %conv3.i.i = zext i8 %call2.i.i to i32
  %3 = add nsw i32 %conv3.i.i, -91
  %cmp.i.i.i.i.i = icmp ult i32 %3, -26
  %add.i.i.i = add nuw nsw i32 %conv3.i.i, 32
  %cond.i.i.i = select i1 %cmp.i.i.i.i.i, i32 %conv3.i.i, i32 %add.i.i.i
  %cmp5.i.i = icmp eq i32 %cond.i.i.i, 120
  br i1 %cmp5.i.i, label %land.rhs.i.i, label %if.else.i

land.rhs.i.i:
  %add.ptr7.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 2
  %call.i.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr7.i.i)
  %conv.i.i.i = zext i8 %call.i.i.i to i32
  %4 = add nsw i32 %conv.i.i.i, -91
  %cmp.i.i.i.i.i.i = icmp ult i32 %4, -26
  %add.i.i.i.i = add nuw nsw i32 %conv.i.i.i, 32
  %cond.i.i.i.i = select i1 %cmp.i.i.i.i.i.i, i32 %conv.i.i.i, i32 %add.i.i.i.i
  %sub.i.i.i.i.i = add nsw i32 %cond.i.i.i.i, -48
  %cmp.i.i.i13.i.i = icmp ugt i32 %sub.i.i.i.i.i, 9
  %5 = add nsw i32 %cond.i.i.i.i, -123
  %cmp.i.i11.i.i.i = icmp ult i32 %5, -26
  %add.i14.i.i = add nsw i32 %cond.i.i.i.i, -87
  %cond.i15.i.i = select i1 %cmp.i.i11.i.i.i, i32 32, i32 %add.i14.i.i
  %retval.0.i.i.i = select i1 %cmp.i.i.i13.i.i, i32 %cond.i15.i.i, i32 %sub.i.i.i.i.i
  %cmp9.i.i = icmp ult i32 %retval.0.i.i.i, 16
  %cmp16.i.not = xor i1 %cmp16.i, true
  %brmerge = or i1 %cmp9.i.i, %cmp16.i.not
  %add.ptr7.i.i.mux = select i1 %cmp9.i.i, ptr %add.ptr7.i.i, ptr %at.1.i
  %.mux = select i1 %cmp9.i.i, i32 16, i32 %base
  br i1 %brmerge, label %if.end46.i, label %if.then39.i

if.else.i:
  br i1 %cmp16.i, label %if.then39.i, label %if.end46.i

if.then39.i:
  %call40.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp42.i = icmp eq i8 %call40.i, 48
  %cond.i = select i1 %cmp42.i, i32 8, i32 10
  br label %if.end46.i

if.end46.i:
  %at.2.i = phi ptr [ %at.1.i, %if.then39.i ], [ %at.1.i, %if.else.i ], [ %add.ptr7.i.i.mux, %land.rhs.i.i ]
  %base.addr.0.i = phi i32 [ %cond.i, %if.then39.i ], [ %base, %if.else.i ], [ %.mux, %land.rhs.i.i ]
  %add.i = select i1 %cmp5.i, i64 -9223372036854775808, i64 9223372036854775807
  %call.i161167.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.2.i)
  %conv.i168.i = zext i8 %call.i161167.i to i32
  %6 = add nsw i32 %conv.i168.i, -91
  %cmp.i.i.i.i162169.i = icmp ult i32 %6, -26
  %add.i.i163170.i = add nuw nsw i32 %conv.i168.i, 32
  %cond.i.i164171.i = select i1 %cmp.i.i.i.i162169.i, i32 %conv.i168.i, i32 %add.i.i163170.i
  %sub.i.i.i172.i = add nsw i32 %cond.i.i164171.i, -48
  %cmp.i.i.i173.i = icmp ugt i32 %sub.i.i.i172.i, 9
  %7 = add nsw i32 %cond.i.i164171.i, -123
  %cmp.i.i11.i174.i = icmp ult i32 %7, -26
  %add.i175.i = add nsw i32 %cond.i.i164171.i, -87
  %cond.i176.i = select i1 %cmp.i.i11.i174.i, i32 36, i32 %add.i175.i
  %retval.0.i177.i = select i1 %cmp.i.i.i173.i, i32 %cond.i176.i, i32 %sub.i.i.i172.i
  %cmp52178.i = icmp ult i32 %retval.0.i177.i, %base.addr.0.i
  br i1 %cmp52178.i, label %for.body.lr.ph.i, label %for.cond.cleanup.i

for.body.lr.ph.i:
  %conv55.i = zext i32 %base.addr.0.i to i64
  br label %for.body.i

for.cond.cleanup.i:
  %at.3.lcssa.i = phi ptr [ %at.2.i, %if.end46.i ], [ %incdec.ptr61.i, %for.body.i ]
  %value.0.lcssa.i = phi i64 [ 0, %if.end46.i ], [ %add60.i, %for.body.i ]
  %is_too_large.0.lcssa.i = phi i32 [ 0, %if.end46.i ], [ %or.i, %for.body.i ]
  %sub.ptr.lhs.cast.i = ptrtoint ptr %at.3.lcssa.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %text to i64
  %sub.ptr.sub.i = sub i64 1, %sub.ptr.rhs.cast.i
  %add62.i = add i64 %sub.ptr.sub.i, %sub.ptr.lhs.cast.i
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add62.i)
  %tobool63.not.i = icmp eq ptr %end, null
  br i1 %tobool63.not.i, label %if.end71.i, label %if.then64.i

for.body.i:
  %retval.0.i182.i = phi i32 [ %retval.0.i177.i, %for.body.lr.ph.i ], [ %retval.0.i.i, %for.body.i ]
  %is_too_large.0181.i = phi i32 [ 0, %for.body.lr.ph.i ], [ %or.i, %for.body.i ]
  %value.0180.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %add60.i, %for.body.i ]
  %at.3179.i = phi ptr [ %at.2.i, %for.body.lr.ph.i ], [ %incdec.ptr61.i, %for.body.i ]
  %conv54.i = zext i32 %retval.0.i182.i to i64
  %sub.i = sub i64 %add.i, %conv54.i
  %div.i = udiv i64 %sub.i, %conv55.i
  %cmp56.i = icmp ugt i64 %value.0180.i, %div.i
  %conv57.i = zext i1 %cmp56.i to i32
  %or.i = or i32 %is_too_large.0181.i, %conv57.i
  %mul.i = mul i64 %value.0180.i, %conv55.i
  %add60.i = add i64 %mul.i, %conv54.i
  %incdec.ptr61.i = getelementptr inbounds i8, ptr %at.3179.i, i64 1
  %call.i161.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %incdec.ptr61.i)
  %conv.i.i = zext i8 %call.i161.i to i32
  %8 = add nsw i32 %conv.i.i, -91
  %cmp.i.i.i.i162.i = icmp ult i32 %8, -26
  %add.i.i163.i = add nuw nsw i32 %conv.i.i, 32
  %cond.i.i164.i = select i1 %cmp.i.i.i.i162.i, i32 %conv.i.i, i32 %add.i.i163.i
  %sub.i.i.i.i = add nsw i32 %cond.i.i164.i, -48
  %cmp.i.i.i.i = icmp ugt i32 %sub.i.i.i.i, 9
  %9 = add nsw i32 %cond.i.i164.i, -123
  %cmp.i.i11.i.i = icmp ult i32 %9, -26
  %add.i.i = add nsw i32 %cond.i.i164.i, -87
  %cond.i.i = select i1 %cmp.i.i11.i.i, i32 36, i32 %add.i.i
  %retval.0.i.i = select i1 %cmp.i.i.i.i, i32 %cond.i.i, i32 %sub.i.i.i.i
  %cmp52.i = icmp ult i32 %retval.0.i.i, %base.addr.0.i
  br i1 %cmp52.i, label %for.body.i, label %for.cond.cleanup.i

if.then64.i:
  %cmp65.i = icmp ugt ptr %at.3.lcssa.i, %at.2.i
  %cond70.i = select i1 %cmp65.i, ptr %at.3.lcssa.i, ptr %text
  store ptr %cond70.i, ptr %end, align 8
  br label %if.end71.i

if.end71.i:
  %tobool72.not.i = icmp eq i32 %is_too_large.0.lcssa.i, 0
  %sub77.i = sub i64 0, %value.0.lcssa.i
  %cond80.i = select i1 %cmp5.i, i64 %sub77.i, i64 %value.0.lcssa.i
  %retval.0.i = select i1 %tobool72.not.i, i64 %cond80.i, i64 %add.i
  br label %parse.exit

parse.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %if.end71.i ], [ 0, %entry ]
  ret i64 %retval.1.i
}

define dso_local i64 @strtoul(ptr noundef %text, ptr noundef writeonly %end, i32 noundef %base) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i32 %base, 1
  %cmp1.i = icmp ugt i32 %base, 36
  %or.cond.i = or i1 %cmp.i, %cmp1.i
  br i1 %or.cond.i, label %parse.exit, label %while.cond.i

while.cond.i:
  %at.0.i = phi ptr [ %incdec.ptr.i, %while.cond.i ], [ %text, %entry ]
  %call.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %conv.i = zext i8 %call.i to i32
  %cmp.i.i = icmp ne i8 %call.i, 32
  %0 = add nsw i32 %conv.i, -14
  %cmp.i.i.i = icmp ult i32 %0, -5
  %narrow.i.i = select i1 %cmp.i.i, i1 %cmp.i.i.i, i1 false
  %incdec.ptr.i = getelementptr inbounds i8, ptr %at.0.i, i64 1
  br i1 %narrow.i.i, label %while.end.i, label %while.cond.i

while.end.i:
  %call3.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp5.i = icmp eq i8 %call3.i, 45
  br i1 %cmp5.i, label %if.then13.i, label %lor.lhs.false8.i

lor.lhs.false8.i:
  %call9.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp11.i = icmp eq i8 %call9.i, 43
  br i1 %cmp11.i, label %if.then13.i, label %if.end15.i

if.then13.i:
  br label %if.end15.i

if.end15.i:
  %at.1.i = phi ptr [ %incdec.ptr.i, %if.then13.i ], [ %at.0.i, %lor.lhs.false8.i ]
  %cmp16.i = icmp eq i32 %base, 0
  %1 = and i32 %base, -17
  %2 = icmp eq i32 %1, 0
  br i1 %2, label %land.lhs.true.i, label %if.else.i

land.lhs.true.i:
  %call.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp.i134.i = icmp eq i8 %call.i.i, 48
  br i1 %cmp.i134.i, label %land.lhs.true.i.i, label %if.else.i

land.lhs.true.i.i:
  %add.ptr.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 1
  %call2.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr.i.i)
  %conv3.i.i = zext i8 %call2.i.i to i32
  %3 = add nsw i32 %conv3.i.i, -91
  %cmp.i.i.i.i.i = icmp ult i32 %3, -26
  %add.i.i.i = add nuw nsw i32 %conv3.i.i, 32
  %cond.i.i.i = select i1 %cmp.i.i.i.i.i, i32 %conv3.i.i, i32 %add.i.i.i
  %cmp5.i.i = icmp eq i32 %cond.i.i.i, 120
  br i1 %cmp5.i.i, label %land.rhs.i.i, label %if.else.i

land.rhs.i.i:
  %add.ptr7.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 2
  %call.i.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr7.i.i)
  %conv.i.i.i = zext i8 %call.i.i.i to i32
  %4 = add nsw i32 %conv.i.i.i, -91
  %cmp.i.i.i.i.i.i = icmp ult i32 %4, -26
  %add.i.i.i.i = add nuw nsw i32 %conv.i.i.i, 32
  %cond.i.i.i.i = select i1 %cmp.i.i.i.i.i.i, i32 %conv.i.i.i, i32 %add.i.i.i.i
  %sub.i.i.i.i.i = add nsw i32 %cond.i.i.i.i, -48
  %cmp.i.i.i13.i.i = icmp ugt i32 %sub.i.i.i.i.i, 9
  %5 = add nsw i32 %cond.i.i.i.i, -123
  %cmp.i.i11.i.i.i = icmp ult i32 %5, -26
  %add.i14.i.i = add nsw i32 %cond.i.i.i.i, -87
  %cond.i15.i.i = select i1 %cmp.i.i11.i.i.i, i32 32, i32 %add.i14.i.i
  %retval.0.i.i.i = select i1 %cmp.i.i.i13.i.i, i32 %cond.i15.i.i, i32 %sub.i.i.i.i.i
  %cmp9.i.i = icmp ult i32 %retval.0.i.i.i, 16
  %cmp16.i.not = xor i1 %cmp16.i, true
  %brmerge = or i1 %cmp9.i.i, %cmp16.i.not
  %add.ptr7.i.i.mux = select i1 %cmp9.i.i, ptr %add.ptr7.i.i, ptr %at.1.i
  %.mux = select i1 %cmp9.i.i, i32 16, i32 %base
  br i1 %brmerge, label %if.end46.i, label %if.then39.i

if.else.i:
  br i1 %cmp16.i, label %if.then39.i, label %if.end46.i

if.then39.i:
  %call40.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp42.i = icmp eq i8 %call40.i, 48
  %cond.i = select i1 %cmp42.i, i32 8, i32 10
  br label %if.end46.i

if.end46.i:
  %at.2.i = phi ptr [ %at.1.i, %if.then39.i ], [ %at.1.i, %if.else.i ], [ %add.ptr7.i.i.mux, %land.rhs.i.i ]
  %base.addr.0.i = phi i32 [ %cond.i, %if.then39.i ], [ %base, %if.else.i ], [ %.mux, %land.rhs.i.i ]
  %call.i161167.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.2.i)
  %conv.i168.i = zext i8 %call.i161167.i to i32
  %6 = add nsw i32 %conv.i168.i, -91
  %cmp.i.i.i.i162169.i = icmp ult i32 %6, -26
  %add.i.i163170.i = add nuw nsw i32 %conv.i168.i, 32
  %cond.i.i164171.i = select i1 %cmp.i.i.i.i162169.i, i32 %conv.i168.i, i32 %add.i.i163170.i
  %sub.i.i.i172.i = add nsw i32 %cond.i.i164171.i, -48
  %cmp.i.i.i173.i = icmp ugt i32 %sub.i.i.i172.i, 9
  %7 = add nsw i32 %cond.i.i164171.i, -123
  %cmp.i.i11.i174.i = icmp ult i32 %7, -26
  %add.i175.i = add nsw i32 %cond.i.i164171.i, -87
  %cond.i176.i = select i1 %cmp.i.i11.i174.i, i32 36, i32 %add.i175.i
  %retval.0.i177.i = select i1 %cmp.i.i.i173.i, i32 %cond.i176.i, i32 %sub.i.i.i172.i
  %cmp52178.i = icmp ult i32 %retval.0.i177.i, %base.addr.0.i
  br i1 %cmp52178.i, label %for.body.lr.ph.i, label %for.cond.cleanup.i

for.body.lr.ph.i:
  %conv55.i = zext i32 %base.addr.0.i to i64
  br label %for.body.i

for.cond.cleanup.i:
  %at.3.lcssa.i = phi ptr [ %at.2.i, %if.end46.i ], [ %incdec.ptr61.i, %for.body.i ]
  %value.0.lcssa.i = phi i64 [ 0, %if.end46.i ], [ %add60.i, %for.body.i ]
  %is_too_large.0.lcssa.i = phi i32 [ 0, %if.end46.i ], [ %or.i, %for.body.i ]
  %sub.ptr.lhs.cast.i = ptrtoint ptr %at.3.lcssa.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %text to i64
  %sub.ptr.sub.i = sub i64 1, %sub.ptr.rhs.cast.i
  %add62.i = add i64 %sub.ptr.sub.i, %sub.ptr.lhs.cast.i
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add62.i)
  %tobool63.not.i = icmp eq ptr %end, null
  br i1 %tobool63.not.i, label %if.end71.i, label %if.then64.i

for.body.i:
  %retval.0.i182.i = phi i32 [ %retval.0.i177.i, %for.body.lr.ph.i ], [ %retval.0.i.i, %for.body.i ]
  %is_too_large.0181.i = phi i32 [ 0, %for.body.lr.ph.i ], [ %or.i, %for.body.i ]
  %value.0180.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %add60.i, %for.body.i ]
  %at.3179.i = phi ptr [ %at.2.i, %for.body.lr.ph.i ], [ %incdec.ptr61.i, %for.body.i ]
  %conv54.i = zext i32 %retval.0.i182.i to i64
  %sub.i = xor i64 %conv54.i, -1
  %div.i = udiv i64 %sub.i, %conv55.i
  %cmp56.i = icmp ugt i64 %value.0180.i, %div.i
  %conv57.i = zext i1 %cmp56.i to i32
  %or.i = or i32 %is_too_large.0181.i, %conv57.i
  %mul.i = mul i64 %value.0180.i, %conv55.i
  %add60.i = add i64 %mul.i, %conv54.i
  %incdec.ptr61.i = getelementptr inbounds i8, ptr %at.3179.i, i64 1
  %call.i161.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %incdec.ptr61.i)
  %conv.i.i = zext i8 %call.i161.i to i32
  %8 = add nsw i32 %conv.i.i, -91
  %cmp.i.i.i.i162.i = icmp ult i32 %8, -26
  %add.i.i163.i = add nuw nsw i32 %conv.i.i, 32
  %cond.i.i164.i = select i1 %cmp.i.i.i.i162.i, i32 %conv.i.i, i32 %add.i.i163.i
  %sub.i.i.i.i = add nsw i32 %cond.i.i164.i, -48
  %cmp.i.i.i.i = icmp ugt i32 %sub.i.i.i.i, 9
  %9 = add nsw i32 %cond.i.i164.i, -123
  %cmp.i.i11.i.i = icmp ult i32 %9, -26
  %add.i.i = add nsw i32 %cond.i.i164.i, -87
  %cond.i.i = select i1 %cmp.i.i11.i.i, i32 36, i32 %add.i.i
  %retval.0.i.i = select i1 %cmp.i.i.i.i, i32 %cond.i.i, i32 %sub.i.i.i.i
  %cmp52.i = icmp ult i32 %retval.0.i.i, %base.addr.0.i
  br i1 %cmp52.i, label %for.body.i, label %for.cond.cleanup.i

if.then64.i:
  %cmp65.i = icmp ugt ptr %at.3.lcssa.i, %at.2.i
  %cond70.i = select i1 %cmp65.i, ptr %at.3.lcssa.i, ptr %text
  store ptr %cond70.i, ptr %end, align 8
  br label %if.end71.i

if.end71.i:
  %tobool72.not.i = icmp eq i32 %is_too_large.0.lcssa.i, 0
  %sub77.i = sub i64 0, %value.0.lcssa.i
  %cond80.i = select i1 %cmp5.i, i64 %sub77.i, i64 %value.0.lcssa.i
  %retval.0.i = select i1 %tobool72.not.i, i64 %cond80.i, i64 -1
  br label %parse.exit

parse.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %if.end71.i ], [ 0, %entry ]
  ret i64 %retval.1.i
}

define dso_local i64 @__isoc23_strtol(ptr noundef %text, ptr noundef writeonly %end, i32 noundef %base) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i32 %base, 1
  %cmp1.i = icmp ugt i32 %base, 36
  %or.cond.i = or i1 %cmp.i, %cmp1.i
  br i1 %or.cond.i, label %parse.exit, label %while.cond.i

while.cond.i:
  %at.0.i = phi ptr [ %incdec.ptr.i, %while.cond.i ], [ %text, %entry ]
  %call.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %conv.i = zext i8 %call.i to i32
  %cmp.i.i = icmp ne i8 %call.i, 32
  %0 = add nsw i32 %conv.i, -14
  %cmp.i.i.i = icmp ult i32 %0, -5
  %narrow.i.i = select i1 %cmp.i.i, i1 %cmp.i.i.i, i1 false
  %incdec.ptr.i = getelementptr inbounds i8, ptr %at.0.i, i64 1
  br i1 %narrow.i.i, label %while.end.i, label %while.cond.i

while.end.i:
  %call3.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp5.i = icmp eq i8 %call3.i, 45
  br i1 %cmp5.i, label %if.then13.i, label %lor.lhs.false8.i

lor.lhs.false8.i:
  %call9.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp11.i = icmp eq i8 %call9.i, 43
  br i1 %cmp11.i, label %if.then13.i, label %if.end15.i

if.then13.i:
  br label %if.end15.i

if.end15.i:
  %at.1.i = phi ptr [ %incdec.ptr.i, %if.then13.i ], [ %at.0.i, %lor.lhs.false8.i ]
  %cmp16.i = icmp eq i32 %base, 0
  %1 = and i32 %base, -17
  %2 = icmp eq i32 %1, 0
  br i1 %2, label %land.lhs.true.i, label %if.else.i

land.lhs.true.i:
  %call.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp.i134.i = icmp eq i8 %call.i.i, 48
  br i1 %cmp.i134.i, label %land.lhs.true.i.i, label %if.else.i

land.lhs.true.i.i:
  %add.ptr.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 1
  %call2.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr.i.i)
  %conv3.i.i = zext i8 %call2.i.i to i32
  %3 = add nsw i32 %conv3.i.i, -91
  %cmp.i.i.i.i.i = icmp ult i32 %3, -26
  %add.i.i.i = add nuw nsw i32 %conv3.i.i, 32
  %cond.i.i.i = select i1 %cmp.i.i.i.i.i, i32 %conv3.i.i, i32 %add.i.i.i
  %cmp5.i.i = icmp eq i32 %cond.i.i.i, 120
  br i1 %cmp5.i.i, label %land.rhs.i.i, label %if.else.i

land.rhs.i.i:
  %add.ptr7.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 2
  %call.i.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr7.i.i)
  %conv.i.i.i = zext i8 %call.i.i.i to i32
  %4 = add nsw i32 %conv.i.i.i, -91
  %cmp.i.i.i.i.i.i = icmp ult i32 %4, -26
  %add.i.i.i.i = add nuw nsw i32 %conv.i.i.i, 32
  %cond.i.i.i.i = select i1 %cmp.i.i.i.i.i.i, i32 %conv.i.i.i, i32 %add.i.i.i.i
  %sub.i.i.i.i.i = add nsw i32 %cond.i.i.i.i, -48
  %cmp.i.i.i13.i.i = icmp ugt i32 %sub.i.i.i.i.i, 9
  %5 = add nsw i32 %cond.i.i.i.i, -123
  %cmp.i.i11.i.i.i = icmp ult i32 %5, -26
  %add.i14.i.i = add nsw i32 %cond.i.i.i.i, -87
  %cond.i15.i.i = select i1 %cmp.i.i11.i.i.i, i32 32, i32 %add.i14.i.i
  %retval.0.i.i.i = select i1 %cmp.i.i.i13.i.i, i32 %cond.i15.i.i, i32 %sub.i.i.i.i.i
  %cmp9.i.i = icmp ugt i32 %retval.0.i.i.i, 15
  br i1 %cmp9.i.i, label %if.else.i, label %if.end46.i

if.else.i:
  %6 = and i32 %base, -3
  %7 = icmp eq i32 %6, 0
  br i1 %7, label %land.lhs.true31.i, label %if.else36.i

land.lhs.true31.i:
  %call.i135.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp.i136.i = icmp eq i8 %call.i135.i, 48
  br i1 %cmp.i136.i, label %land.lhs.true.i144.i, label %if.else36.i

land.lhs.true.i144.i:
  %add.ptr.i137.i = getelementptr inbounds i8, ptr %at.1.i, i64 1
  %call2.i138.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr.i137.i)
  %conv3.i139.i = zext i8 %call2.i138.i to i32
  %8 = add nsw i32 %conv3.i139.i, -91
  %cmp.i.i.i.i140.i = icmp ult i32 %8, -26
  %add.i.i141.i = add nuw nsw i32 %conv3.i139.i, 32
  %cond.i.i142.i = select i1 %cmp.i.i.i.i140.i, i32 %conv3.i139.i, i32 %add.i.i141.i
  %cmp5.i143.i = icmp eq i32 %cond.i.i142.i, 98
  br i1 %cmp5.i143.i, label %land.rhs.i159.i, label %if.else36.i

land.rhs.i159.i:
  %add.ptr7.i145.i = getelementptr inbounds i8, ptr %at.1.i, i64 2
  %call.i.i146.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr7.i145.i)
  %conv.i.i147.i = zext i8 %call.i.i146.i to i32
  %9 = add nsw i32 %conv.i.i147.i, -91
  %cmp.i.i.i.i.i148.i = icmp ult i32 %9, -26
  %add.i.i.i149.i = add nuw nsw i32 %conv.i.i147.i, 32
  %cond.i.i.i150.i = select i1 %cmp.i.i.i.i.i148.i, i32 %conv.i.i147.i, i32 %add.i.i.i149.i
  %sub.i.i.i.i151.i = add nsw i32 %cond.i.i.i150.i, -48
  %cmp.i.i.i13.i152.i = icmp ugt i32 %sub.i.i.i.i151.i, 9
  %10 = add nsw i32 %cond.i.i.i150.i, -123
  %cmp.i.i11.i.i153.i = icmp ult i32 %10, -26
  %add.i14.i154.i = add nsw i32 %cond.i.i.i150.i, -87
  %cond.i15.i155.i = select i1 %cmp.i.i11.i.i153.i, i32 36, i32 %add.i14.i154.i
  %retval.0.i.i156.i = select i1 %cmp.i.i.i13.i152.i, i32 %cond.i15.i155.i, i32 %sub.i.i.i.i151.i
  %cmp9.i157.i = icmp ult i32 %retval.0.i.i156.i, 2
  %cmp16.not.i = xor i1 %cmp16.i, true
  %brmerge.i = or i1 %cmp9.i157.i, %cmp16.not.i
  %add.ptr7.i145.mux.i = select i1 %cmp9.i157.i, ptr %add.ptr7.i145.i, ptr %at.1.i
  %.mux.i = select i1 %cmp9.i157.i, i32 2, i32 %base
  br i1 %brmerge.i, label %if.end46.i, label %if.then39.i

if.else36.i:
  br i1 %cmp16.i, label %if.then39.i, label %if.end46.i

if.then39.i:
  %call40.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp42.i = icmp eq i8 %call40.i, 48
  %cond.i = select i1 %cmp42.i, i32 8, i32 10
  br label %if.end46.i

if.end46.i:
  %at.2.i = phi ptr [ %at.1.i, %if.then39.i ], [ %at.1.i, %if.else36.i ], [ %add.ptr7.i.i, %land.rhs.i.i ], [ %add.ptr7.i145.mux.i, %land.rhs.i159.i ]
  %base.addr.0.i = phi i32 [ %cond.i, %if.then39.i ], [ %base, %if.else36.i ], [ 16, %land.rhs.i.i ], [ %.mux.i, %land.rhs.i159.i ]
  %add.i = select i1 %cmp5.i, i64 -9223372036854775808, i64 9223372036854775807
  %call.i161167.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.2.i)
  %conv.i168.i = zext i8 %call.i161167.i to i32
  %11 = add nsw i32 %conv.i168.i, -91
  %cmp.i.i.i.i162169.i = icmp ult i32 %11, -26
  %add.i.i163170.i = add nuw nsw i32 %conv.i168.i, 32
  %cond.i.i164171.i = select i1 %cmp.i.i.i.i162169.i, i32 %conv.i168.i, i32 %add.i.i163170.i
  %sub.i.i.i172.i = add nsw i32 %cond.i.i164171.i, -48
  %cmp.i.i.i173.i = icmp ugt i32 %sub.i.i.i172.i, 9
  %12 = add nsw i32 %cond.i.i164171.i, -123
  %cmp.i.i11.i174.i = icmp ult i32 %12, -26
  %add.i175.i = add nsw i32 %cond.i.i164171.i, -87
  %cond.i176.i = select i1 %cmp.i.i11.i174.i, i32 36, i32 %add.i175.i
  %retval.0.i177.i = select i1 %cmp.i.i.i173.i, i32 %cond.i176.i, i32 %sub.i.i.i172.i
  %cmp52178.i = icmp ult i32 %retval.0.i177.i, %base.addr.0.i
  br i1 %cmp52178.i, label %for.body.lr.ph.i, label %for.cond.cleanup.i

for.body.lr.ph.i:
  %conv55.i = zext i32 %base.addr.0.i to i64
  br label %for.body.i

for.cond.cleanup.i:
  %at.3.lcssa.i = phi ptr [ %at.2.i, %if.end46.i ], [ %incdec.ptr61.i, %for.body.i ]
  %value.0.lcssa.i = phi i64 [ 0, %if.end46.i ], [ %add60.i, %for.body.i ]
  %is_too_large.0.lcssa.i = phi i32 [ 0, %if.end46.i ], [ %or.i, %for.body.i ]
  %sub.ptr.lhs.cast.i = ptrtoint ptr %at.3.lcssa.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %text to i64
  %sub.ptr.sub.i = sub i64 1, %sub.ptr.rhs.cast.i
  %add62.i = add i64 %sub.ptr.sub.i, %sub.ptr.lhs.cast.i
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add62.i)
  %tobool63.not.i = icmp eq ptr %end, null
  br i1 %tobool63.not.i, label %if.end71.i, label %if.then64.i

for.body.i:
  %retval.0.i182.i = phi i32 [ %retval.0.i177.i, %for.body.lr.ph.i ], [ %retval.0.i.i, %for.body.i ]
  %is_too_large.0181.i = phi i32 [ 0, %for.body.lr.ph.i ], [ %or.i, %for.body.i ]
  %value.0180.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %add60.i, %for.body.i ]
  %at.3179.i = phi ptr [ %at.2.i, %for.body.lr.ph.i ], [ %incdec.ptr61.i, %for.body.i ]
  %conv54.i = zext i32 %retval.0.i182.i to i64
  %sub.i = sub i64 %add.i, %conv54.i
  %div.i = udiv i64 %sub.i, %conv55.i
  %cmp56.i = icmp ugt i64 %value.0180.i, %div.i
  %conv57.i = zext i1 %cmp56.i to i32
  %or.i = or i32 %is_too_large.0181.i, %conv57.i
  %mul.i = mul i64 %value.0180.i, %conv55.i
  %add60.i = add i64 %mul.i, %conv54.i
  %incdec.ptr61.i = getelementptr inbounds i8, ptr %at.3179.i, i64 1
  %call.i161.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %incdec.ptr61.i)
  %conv.i.i = zext i8 %call.i161.i to i32
  %13 = add nsw i32 %conv.i.i, -91
  %cmp.i.i.i.i162.i = icmp ult i32 %13, -26
  %add.i.i163.i = add nuw nsw i32 %conv.i.i, 32
  %cond.i.i164.i = select i1 %cmp.i.i.i.i162.i, i32 %conv.i.i, i32 %add.i.i163.i
  %sub.i.i.i.i = add nsw i32 %cond.i.i164.i, -48
  %cmp.i.i.i.i = icmp ugt i32 %sub.i.i.i.i, 9
  %14 = add nsw i32 %cond.i.i164.i, -123
  %cmp.i.i11.i.i = icmp ult i32 %14, -26
  %add.i.i = add nsw i32 %cond.i.i164.i, -87
  %cond.i.i = select i1 %cmp.i.i11.i.i, i32 36, i32 %add.i.i
  %retval.0.i.i = select i1 %cmp.i.i.i.i, i32 %cond.i.i, i32 %sub.i.i.i.i
  %cmp52.i = icmp ult i32 %retval.0.i.i, %base.addr.0.i
  br i1 %cmp52.i, label %for.body.i, label %for.cond.cleanup.i

if.then64.i:
  %cmp65.i = icmp ugt ptr %at.3.lcssa.i, %at.2.i
  %cond70.i = select i1 %cmp65.i, ptr %at.3.lcssa.i, ptr %text
  store ptr %cond70.i, ptr %end, align 8
  br label %if.end71.i

if.end71.i:
  %tobool72.not.i = icmp eq i32 %is_too_large.0.lcssa.i, 0
  %sub77.i = sub i64 0, %value.0.lcssa.i
  %cond80.i = select i1 %cmp5.i, i64 %sub77.i, i64 %value.0.lcssa.i
  %retval.0.i = select i1 %tobool72.not.i, i64 %cond80.i, i64 %add.i
  br label %parse.exit

parse.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %if.end71.i ], [ 0, %entry ]
  ret i64 %retval.1.i
}

define dso_local i64 @__isoc23_strtoul(ptr noundef %text, ptr noundef writeonly %end, i32 noundef %base) local_unnamed_addr {
entry:
  %cmp.i = icmp eq i32 %base, 1
  %cmp1.i = icmp ugt i32 %base, 36
  %or.cond.i = or i1 %cmp.i, %cmp1.i
  br i1 %or.cond.i, label %parse.exit, label %while.cond.i

while.cond.i:
  %at.0.i = phi ptr [ %incdec.ptr.i, %while.cond.i ], [ %text, %entry ]
  %call.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %conv.i = zext i8 %call.i to i32
  %cmp.i.i = icmp ne i8 %call.i, 32
  %0 = add nsw i32 %conv.i, -14
  %cmp.i.i.i = icmp ult i32 %0, -5
  %narrow.i.i = select i1 %cmp.i.i, i1 %cmp.i.i.i, i1 false
  %incdec.ptr.i = getelementptr inbounds i8, ptr %at.0.i, i64 1
  br i1 %narrow.i.i, label %while.end.i, label %while.cond.i

while.end.i:
  %call3.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp5.i = icmp eq i8 %call3.i, 45
  br i1 %cmp5.i, label %if.then13.i, label %lor.lhs.false8.i

lor.lhs.false8.i:
  %call9.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.0.i)
  %cmp11.i = icmp eq i8 %call9.i, 43
  br i1 %cmp11.i, label %if.then13.i, label %if.end15.i

if.then13.i:
  br label %if.end15.i

if.end15.i:
  %at.1.i = phi ptr [ %incdec.ptr.i, %if.then13.i ], [ %at.0.i, %lor.lhs.false8.i ]
  %cmp16.i = icmp eq i32 %base, 0
  %1 = and i32 %base, -17
  %2 = icmp eq i32 %1, 0
  br i1 %2, label %land.lhs.true.i, label %if.else.i

land.lhs.true.i:
  %call.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp.i134.i = icmp eq i8 %call.i.i, 48
  br i1 %cmp.i134.i, label %land.lhs.true.i.i, label %if.else.i

land.lhs.true.i.i:
  %add.ptr.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 1
  %call2.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr.i.i)
  %conv3.i.i = zext i8 %call2.i.i to i32
  %3 = add nsw i32 %conv3.i.i, -91
  %cmp.i.i.i.i.i = icmp ult i32 %3, -26
  %add.i.i.i = add nuw nsw i32 %conv3.i.i, 32
  %cond.i.i.i = select i1 %cmp.i.i.i.i.i, i32 %conv3.i.i, i32 %add.i.i.i
  %cmp5.i.i = icmp eq i32 %cond.i.i.i, 120
  br i1 %cmp5.i.i, label %land.rhs.i.i, label %if.else.i

land.rhs.i.i:
  %add.ptr7.i.i = getelementptr inbounds i8, ptr %at.1.i, i64 2
  %call.i.i.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr7.i.i)
  %conv.i.i.i = zext i8 %call.i.i.i to i32
  %4 = add nsw i32 %conv.i.i.i, -91
  %cmp.i.i.i.i.i.i = icmp ult i32 %4, -26
  %add.i.i.i.i = add nuw nsw i32 %conv.i.i.i, 32
  %cond.i.i.i.i = select i1 %cmp.i.i.i.i.i.i, i32 %conv.i.i.i, i32 %add.i.i.i.i
  %sub.i.i.i.i.i = add nsw i32 %cond.i.i.i.i, -48
  %cmp.i.i.i13.i.i = icmp ugt i32 %sub.i.i.i.i.i, 9
  %5 = add nsw i32 %cond.i.i.i.i, -123
  %cmp.i.i11.i.i.i = icmp ult i32 %5, -26
  %add.i14.i.i = add nsw i32 %cond.i.i.i.i, -87
  %cond.i15.i.i = select i1 %cmp.i.i11.i.i.i, i32 32, i32 %add.i14.i.i
  %retval.0.i.i.i = select i1 %cmp.i.i.i13.i.i, i32 %cond.i15.i.i, i32 %sub.i.i.i.i.i
  %cmp9.i.i = icmp ugt i32 %retval.0.i.i.i, 15
  br i1 %cmp9.i.i, label %if.else.i, label %if.end46.i

if.else.i:
  %6 = and i32 %base, -3
  %7 = icmp eq i32 %6, 0
  br i1 %7, label %land.lhs.true31.i, label %if.else36.i

land.lhs.true31.i:
  %call.i135.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp.i136.i = icmp eq i8 %call.i135.i, 48
  br i1 %cmp.i136.i, label %land.lhs.true.i144.i, label %if.else36.i

land.lhs.true.i144.i:
  %add.ptr.i137.i = getelementptr inbounds i8, ptr %at.1.i, i64 1
  %call2.i138.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr.i137.i)
  %conv3.i139.i = zext i8 %call2.i138.i to i32
  %8 = add nsw i32 %conv3.i139.i, -91
  %cmp.i.i.i.i140.i = icmp ult i32 %8, -26
  %add.i.i141.i = add nuw nsw i32 %conv3.i139.i, 32
  %cond.i.i142.i = select i1 %cmp.i.i.i.i140.i, i32 %conv3.i139.i, i32 %add.i.i141.i
  %cmp5.i143.i = icmp eq i32 %cond.i.i142.i, 98
  br i1 %cmp5.i143.i, label %land.rhs.i159.i, label %if.else36.i

land.rhs.i159.i:
  %add.ptr7.i145.i = getelementptr inbounds i8, ptr %at.1.i, i64 2
  %call.i.i146.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %add.ptr7.i145.i)
  %conv.i.i147.i = zext i8 %call.i.i146.i to i32
  %9 = add nsw i32 %conv.i.i147.i, -91
  %cmp.i.i.i.i.i148.i = icmp ult i32 %9, -26
  %add.i.i.i149.i = add nuw nsw i32 %conv.i.i147.i, 32
  %cond.i.i.i150.i = select i1 %cmp.i.i.i.i.i148.i, i32 %conv.i.i147.i, i32 %add.i.i.i149.i
  %sub.i.i.i.i151.i = add nsw i32 %cond.i.i.i150.i, -48
  %cmp.i.i.i13.i152.i = icmp ugt i32 %sub.i.i.i.i151.i, 9
  %10 = add nsw i32 %cond.i.i.i150.i, -123
  %cmp.i.i11.i.i153.i = icmp ult i32 %10, -26
  %add.i14.i154.i = add nsw i32 %cond.i.i.i150.i, -87
  %cond.i15.i155.i = select i1 %cmp.i.i11.i.i153.i, i32 36, i32 %add.i14.i154.i
  %retval.0.i.i156.i = select i1 %cmp.i.i.i13.i152.i, i32 %cond.i15.i155.i, i32 %sub.i.i.i.i151.i
  %cmp9.i157.i = icmp ult i32 %retval.0.i.i156.i, 2
  %cmp16.not.i = xor i1 %cmp16.i, true
  %brmerge.i = or i1 %cmp9.i157.i, %cmp16.not.i
  %add.ptr7.i145.mux.i = select i1 %cmp9.i157.i, ptr %add.ptr7.i145.i, ptr %at.1.i
  %.mux.i = select i1 %cmp9.i157.i, i32 2, i32 %base
  br i1 %brmerge.i, label %if.end46.i, label %if.then39.i

if.else36.i:
  br i1 %cmp16.i, label %if.then39.i, label %if.end46.i

if.then39.i:
  %call40.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.1.i)
  %cmp42.i = icmp eq i8 %call40.i, 48
  %cond.i = select i1 %cmp42.i, i32 8, i32 10
  br label %if.end46.i

if.end46.i:
  %at.2.i = phi ptr [ %at.1.i, %if.then39.i ], [ %at.1.i, %if.else36.i ], [ %add.ptr7.i.i, %land.rhs.i.i ], [ %add.ptr7.i145.mux.i, %land.rhs.i159.i ]
  %base.addr.0.i = phi i32 [ %cond.i, %if.then39.i ], [ %base, %if.else36.i ], [ 16, %land.rhs.i.i ], [ %.mux.i, %land.rhs.i159.i ]
  %call.i161167.i = call zeroext i8 @layoutviz_peek_number(ptr noundef %at.2.i)
  %conv.i168.i = zext i8 %call.i161167.i to i32
  %11 = add nsw i32 %conv.i168.i, -91
  %cmp.i.i.i.i162169.i = icmp ult i32 %11, -26
  %add.i.i163170.i = add nuw nsw i32 %conv.i168.i, 32
  %cond.i.i164171.i = select i1 %cmp.i.i.i.i162169.i, i32 %conv.i168.i, i32 %add.i.i163170.i
  %sub.i.i.i172.i = add nsw i32 %cond.i.i164171.i, -48
  %cmp.i.i.i173.i = icmp ugt i32 %sub.i.i.i172.i, 9
  %12 = add nsw i32 %cond.i.i164171.i, -123
  %cmp.i.i11.i174.i = icmp ult i32 %12, -26
  %add.i175.i = add nsw i32 %cond.i.i164171.i, -87
  %cond.i176.i = select i1 %cmp.i.i11.i174.i, i32 36, i32 %add.i175.i
  %retval.0.i177.i = select i1 %cmp.i.i.i173.i, i32 %cond.i176.i, i32 %sub.i.i.i172.i
  %cmp52178.i = icmp ult i32 %retval.0.i177.i, %base.addr.0.i
  br i1 %cmp52178.i, label %for.body.lr.ph.i, label %for.cond.cleanup.i

for.body.lr.ph.i:
  %conv55.i = zext i32 %base.addr.0.i to i64
  br label %for.body.i

for.cond.cleanup.i:
  %at.3.lcssa.i = phi ptr [ %at.2.i, %if.end46.i ], [ %incdec.ptr61.i, %for.body.i ]
  %value.0.lcssa.i = phi i64 [ 0, %if.end46.i ], [ %add60.i, %for.body.i ]
  %is_too_large.0.lcssa.i = phi i32 [ 0, %if.end46.i ], [ %or.i, %for.body.i ]
  %sub.ptr.lhs.cast.i = ptrtoint ptr %at.3.lcssa.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %text to i64
  %sub.ptr.sub.i = sub i64 1, %sub.ptr.rhs.cast.i
  %add62.i = add i64 %sub.ptr.sub.i, %sub.ptr.lhs.cast.i
  call void @layoutviz_loaded(ptr noundef %text, i64 noundef %add62.i)
  %tobool63.not.i = icmp eq ptr %end, null
  br i1 %tobool63.not.i, label %if.end71.i, label %if.then64.i

for.body.i:
  %retval.0.i182.i = phi i32 [ %retval.0.i177.i, %for.body.lr.ph.i ], [ %retval.0.i.i, %for.body.i ]
  %is_too_large.0181.i = phi i32 [ 0, %for.body.lr.ph.i ], [ %or.i, %for.body.i ]
  %value.0180.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %add60.i, %for.body.i ]
  %at.3179.i = phi ptr [ %at.2.i, %for.body.lr.ph.i ], [ %incdec.ptr61.i, %for.body.i ]
  %conv54.i = zext i32 %retval.0.i182.i to i64
  %sub.i = xor i64 %conv54.i, -1
  %div.i = udiv i64 %sub.i, %conv55.i
  %cmp56.i = icmp ugt i64 %value.0180.i, %div.i
  %conv57.i = zext i1 %cmp56.i to i32
  %or.i = or i32 %is_too_large.0181.i, %conv57.i
  %mul.i = mul i64 %value.0180.i, %conv55.i
  %add60.i = add i64 %mul.i, %conv54.i
  %incdec.ptr61.i = getelementptr inbounds i8, ptr %at.3179.i, i64 1
  %call.i161.i = call zeroext i8 @layoutviz_peek_number(ptr noundef nonnull %incdec.ptr61.i)
  %conv.i.i = zext i8 %call.i161.i to i32
  %13 = add nsw i32 %conv.i.i, -91
  %cmp.i.i.i.i162.i = icmp ult i32 %13, -26
  %add.i.i163.i = add nuw nsw i32 %conv.i.i, 32
  %cond.i.i164.i = select i1 %cmp.i.i.i.i162.i, i32 %conv.i.i, i32 %add.i.i163.i
  %sub.i.i.i.i = add nsw i32 %cond.i.i164.i, -48
  %cmp.i.i.i.i = icmp ugt i32 %sub.i.i.i.i, 9
  %14 = add nsw i32 %cond.i.i164.i, -123
  %cmp.i.i11.i.i = icmp ult i32 %14, -26
  %add.i.i = add nsw i32 %cond.i.i164.i, -87
  %cond.i.i = select i1 %cmp.i.i11.i.i, i32 36, i32 %add.i.i
  %retval.0.i.i = select i1 %cmp.i.i.i.i, i32 %cond.i.i, i32 %sub.i.i.i.i
  %cmp52.i = icmp ult i32 %retval.0.i.i, %base.addr.0.i
  br i1 %cmp52.i, label %for.body.i, label %for.cond.cleanup.i

if.then64.i:
  %cmp65.i = icmp ugt ptr %at.3.lcssa.i, %at.2.i
  %cond70.i = select i1 %cmp65.i, ptr %at.3.lcssa.i, ptr %text
  store ptr %cond70.i, ptr %end, align 8
  br label %if.end71.i

if.end71.i:
  %tobool72.not.i = icmp eq i32 %is_too_large.0.lcssa.i, 0
  %sub77.i = sub i64 0, %value.0.lcssa.i
  %cond80.i = select i1 %cmp5.i, i64 %sub77.i, i64 %value.0.lcssa.i
  %retval.0.i = select i1 %tobool72.not.i, i64 %cond80.i, i64 -1
  br label %parse.exit

parse.exit:
  %retval.1.i = phi i64 [ %retval.0.i, %if.end71.i ], [ 0, %entry ]
  ret i64 %retval.1.i
}

define internal fastcc void @layoutviz_merge_sort(ptr noundef %first, i64 noundef %count, i64 noundef %size, ptr noundef %compare, ptr noundef %context, ptr noundef %scratch, i32 noundef %holds_pointers) unnamed_addr {
entry:
  %cmp = icmp ult i64 %count, 2
  br i1 %cmp, label %return, label %if.end

if.end:
  %div = lshr i64 %count, 1
  %mul = mul i64 %div, %size
  %add.ptr = getelementptr inbounds i8, ptr %first, i64 %mul
  %mul1 = mul i64 %size, %count
  %add.ptr2 = getelementptr inbounds i8, ptr %first, i64 %mul1
  call fastcc void @layoutviz_merge_sort(ptr noundef %first, i64 noundef %div, i64 noundef %size, ptr noundef %compare, ptr noundef %context, ptr noundef %scratch, i32 noundef %holds_pointers)
  %sub = sub i64 %count, %div
  call fastcc void @layoutviz_merge_sort(ptr noundef %add.ptr, i64 noundef %sub, i64 noundef %size, ptr noundef %compare, ptr noundef %context, ptr noundef %scratch, i32 noundef %holds_pointers)
  %cmp582 = icmp ne i64 %mul, 0
  %cmp683 = icmp ne i64 %mul, %mul1
  %0 = and i1 %cmp582, %cmp683
  br i1 %0, label %for.body.lr.ph, label %for.end

for.body.lr.ph:
  %tobool.not = icmp eq i32 %holds_pointers, 0
  br label %for.body

for.body:
  %left.088 = phi ptr [ %first, %for.body.lr.ph ], [ %left.1, %if.end12 ]
  %merged.086 = phi ptr [ %scratch, %for.body.lr.ph ], [ %add.ptr13, %if.end12 ]
  %right.084 = phi ptr [ %add.ptr, %for.body.lr.ph ], [ %right.1, %if.end12 ]
  br i1 %tobool.not, label %cond.false, label %cond.true

cond.true:
  %1 = bitcast ptr %left.088 to ptr
  %2 = load ptr, ptr %1, align 8
  %3 = bitcast ptr %right.084 to ptr
  %4 = load ptr, ptr %3, align 8
  %call = call i32 %compare(ptr noundef %2, ptr noundef %4, ptr noundef %context)
  br label %cond.end

cond.false:
  %call7 = call i32 %compare(ptr noundef %left.088, ptr noundef %right.084, ptr noundef %context)
  br label %cond.end

cond.end:
  %cond = phi i32 [ %call, %cond.true ], [ %call7, %cond.false ]
  %cmp8 = icmp slt i32 %cond, 1
  br i1 %cmp8, label %if.then9, label %if.else

if.then9:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %merged.086, ptr align 1 %left.088, i64 %size, i1 false)
  %add.ptr10 = getelementptr inbounds i8, ptr %left.088, i64 %size
  br label %if.end12

if.else:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %merged.086, ptr align 1 %right.084, i64 %size, i1 false)
  %add.ptr11 = getelementptr inbounds i8, ptr %right.084, i64 %size
  br label %if.end12

if.end12:
  %right.1 = phi ptr [ %right.084, %if.then9 ], [ %add.ptr11, %if.else ]
  %left.1 = phi ptr [ %add.ptr10, %if.then9 ], [ %left.088, %if.else ]
  %add.ptr13 = getelementptr inbounds i8, ptr %merged.086, i64 %size
  %cmp5 = icmp ne ptr %left.1, %add.ptr
  %cmp6 = icmp ne ptr %right.1, %add.ptr2
  %5 = select i1 %cmp5, i1 %cmp6, i1 false
  br i1 %5, label %for.body, label %for.end

for.end:
  %right.0.lcssa = phi ptr [ %add.ptr, %if.end ], [ %right.1, %if.end12 ]
  %merged.0.lcssa = phi ptr [ %scratch, %if.end ], [ %add.ptr13, %if.end12 ]
  %left.0.lcssa = phi ptr [ %first, %if.end ], [ %left.1, %if.end12 ]
  %sub.ptr.lhs.cast = ptrtoint ptr %add.ptr to i64
  %sub.ptr.rhs.cast = ptrtoint ptr %left.0.lcssa to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %cmp8.i = icmp ugt i64 %sub.ptr.sub, 256
  br i1 %cmp8.i, label %for.body.i, label %move.exit

for.body.i:
  %size.addr.011.i = phi i64 [ %sub.i, %for.body.i ], [ %sub.ptr.sub, %for.end ]
  %from.addr.010.i = phi ptr [ %add.ptr1.i, %for.body.i ], [ %left.0.lcssa, %for.end ]
  %to.addr.09.i = phi ptr [ %add.ptr.i, %for.body.i ], [ %merged.0.lcssa, %for.end ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i, i64 256, i1 false)
  %add.ptr.i = getelementptr inbounds i8, ptr %to.addr.09.i, i64 256
  %add.ptr1.i = getelementptr inbounds i8, ptr %from.addr.010.i, i64 256
  %sub.i = add i64 %size.addr.011.i, -256
  %cmp.i = icmp ugt i64 %sub.i, 256
  br i1 %cmp.i, label %for.body.i, label %move.exit

move.exit:
  %to.addr.0.lcssa.i = phi ptr [ %merged.0.lcssa, %for.end ], [ %add.ptr.i, %for.body.i ]
  %from.addr.0.lcssa.i = phi ptr [ %left.0.lcssa, %for.end ], [ %add.ptr1.i, %for.body.i ]
  %size.addr.0.lcssa.i = phi i64 [ %sub.ptr.sub, %for.end ], [ %sub.i, %for.body.i ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i, ptr align 1 %from.addr.0.lcssa.i, i64 %size.addr.0.lcssa.i, i1 false)
  %sub.ptr.lhs.cast14 = ptrtoint ptr %right.0.lcssa to i64
  %sub.ptr.rhs.cast15 = ptrtoint ptr %first to i64
  %sub.ptr.sub16 = sub i64 %sub.ptr.lhs.cast14, %sub.ptr.rhs.cast15
  %cmp8.i69 = icmp ugt i64 %sub.ptr.sub16, 256
  br i1 %cmp8.i69, label %for.body.i77, label %move.exit81

for.body.i77:
  %size.addr.011.i70 = phi i64 [ %sub.i75, %for.body.i77 ], [ %sub.ptr.sub16, %move.exit ]
  %from.addr.010.i71 = phi ptr [ %add.ptr1.i74, %for.body.i77 ], [ %scratch, %move.exit ]
  %to.addr.09.i72 = phi ptr [ %add.ptr.i73, %for.body.i77 ], [ %first, %move.exit ]
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %to.addr.09.i72, ptr noundef nonnull align 1 dereferenceable(256) %from.addr.010.i71, i64 256, i1 false)
  %add.ptr.i73 = getelementptr inbounds i8, ptr %to.addr.09.i72, i64 256
  %add.ptr1.i74 = getelementptr inbounds i8, ptr %from.addr.010.i71, i64 256
  %sub.i75 = add i64 %size.addr.011.i70, -256
  %cmp.i76 = icmp ugt i64 %sub.i75, 256
  br i1 %cmp.i76, label %for.body.i77, label %move.exit81

move.exit81:
  %to.addr.0.lcssa.i78 = phi ptr [ %first, %move.exit ], [ %add.ptr.i73, %for.body.i77 ]
  %from.addr.0.lcssa.i79 = phi ptr [ %scratch, %move.exit ], [ %add.ptr1.i74, %for.body.i77 ]
  %size.addr.0.lcssa.i80 = phi i64 [ %sub.ptr.sub16, %move.exit ], [ %sub.i75, %for.body.i77 ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to.addr.0.lcssa.i78, ptr align 1 %from.addr.0.lcssa.i79, i64 %size.addr.0.lcssa.i80, i1 false)
  br label %return

return:
  ret void
}
