; Made by `make c-parts`, from C sources with the SHA-256 8be0b6babbf02104e119d12c2cff29f31e9520189ff236688737a06924d86225

%struct.place = type { i64, ptr, i64, i64, i64, ptr, i64, i64, i64, ptr, ptr }

%struct.window = type { i64, i64, i64, i64, i64, i64, i64, ptr, ptr, ptr, ptr, i64, i64, [4 x i64], ptr }

%struct.context = type { ptr, ptr, ptr, ptr, i64, ptr, i64, i64, i64, ptr, ptr, i64, ptr, i64, i64 }

%struct.pool = type { i64, i64, i64, i64, i64, i64, ptr, [65 x i64] }

%struct.visit = type { i64, i64, i64, i64, i64, i64, i64 }

%struct.seen = type { i64, i64 }

%struct.reached = type { i64, i64, i64, i64 }

%struct.known = type { i64, i64, i64, i64, i64 }

%struct.call_place = type { i64, i64, i64, [0 x %struct.callee] }

%struct.callee = type { i64, ptr, ptr }

%struct.call = type { i64, ptr, i64 }

define dso_local i64 @layoutviz_draw(ptr noundef readnone captures(none) %context, ptr noundef readonly captures(none) %place) local_unnamed_addr {
entry:
  %draws = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 10
  %0 = load ptr, ptr %draws, align 8
  %1 = load i64, ptr %0, align 8
  %inc = add i64 %1, 1
  store i64 %inc, ptr %0, align 8
  %mul.i = mul i64 %inc, -7046029254386353131
  %shr.i = lshr i64 %mul.i, 30
  %xor.i = xor i64 %shr.i, %mul.i
  %mul1.i = mul i64 %xor.i, -4658895280553007687
  %shr2.i = lshr i64 %mul1.i, 27
  %xor3.i = xor i64 %shr2.i, %mul1.i
  %mul4.i = mul i64 %xor3.i, -7723592293110705685
  %invented = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %2 = load ptr, ptr %invented, align 8
  %tobool.not = icmp eq ptr %2, null
  br i1 %tobool.not, label %cond.false, label %cond.true

cond.true:
  %shr5.i = lshr i64 %mul4.i, 31
  %xor6.i = xor i64 %shr5.i, %mul4.i
  %limit = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %3 = load i64, ptr %limit, align 8
  %rem = urem i64 %xor6.i, %3
  %arrayidx = getelementptr inbounds i64, ptr %2, i64 %rem
  %4 = load i64, ptr %arrayidx, align 8
  br label %cond.end

cond.false:
  %shr = lshr i64 %mul4.i, 33
  br label %cond.end

cond.end:
  %cond = phi i64 [ %4, %cond.true ], [ %shr, %cond.false ]
  ret i64 %cond
}

define dso_local i64 @layoutviz_read1(ptr noundef readonly captures(none) %context, ptr noundef %place, i64 noundef %address) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i54.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i55.i.not = icmp ugt i64 %4, %sub.i54.i
  br i1 %cmp.i55.i.not, label %if.then.i, label %if.end23.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i54.i
  %value.i.0.copyload = load i8, ptr %add.ptr.i, align 1
  %value.i.0.insert.ext = zext i8 %value.i.0.copyload to i64
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %6, i64 %sub.i54.i
  %state.i.0.copyload6 = load i8, ptr %add.ptr5.i, align 1
  switch i8 %state.i.0.copyload6, label %if.end23.i [
    i8 1, label %read.exit
    i8 0, label %if.then12.i
  ]

if.then12.i:
  %zeros.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 11
  %7 = load i64, ptr %zeros.i, align 8
  %cmp13.i = icmp ugt i64 %7, 1
  br i1 %cmp13.i, label %read.exit, label %if.end15.i

if.end15.i:
  %invented_low.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %8 = load i64, ptr %invented_low.i.i, align 8
  %sub.i56.i = sub i64 %address, %8
  %invented_span.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %9 = load i64, ptr %invented_span.i.i, align 8
  %cmp.i57.i = icmp ult i64 %sub.i56.i, %9
  br i1 %cmp.i57.i, label %land.rhs.i.i, label %if.end23.i

land.rhs.i.i:
  %limit.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %10 = load i64, ptr %limit.i.i, align 8
  %tobool.not.i.i = icmp eq i64 %10, 0
  br i1 %tobool.not.i.i, label %has_invented.exit.i, label %if.end.i.i

has_invented.exit.i:
  %invented_stride.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %11 = load i64, ptr %invented_stride.i.i, align 8
  %rem.i.i = urem i64 %sub.i56.i, %11
  %div.i.i = udiv i64 %sub.i56.i, %11
  %cmp1.i.not.i = icmp eq i64 %rem.i.i, 0
  br i1 %cmp1.i.not.i, label %if.then.i.i, label %if.end23.i

if.then.i.i:
  %invented.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %12 = load ptr, ptr %invented.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds i64, ptr %12, i64 %div.i.i
  br label %return.sink.split.i.i

if.end.i.i:
  %object_address.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 8
  %13 = load i64, ptr %object_address.i.i, align 8
  %sub1.i.i = sub i64 %address, %13
  %seed.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 7
  %14 = load i64, ptr %seed.i.i, align 8
  %mul.i.i.i = mul i64 %sub1.i.i, -7046029254386353131
  %add.i.i.i = add i64 %mul.i.i.i, %14
  %shr.i.i.i = lshr i64 %add.i.i.i, 30
  %xor.i.i.i = xor i64 %shr.i.i.i, %add.i.i.i
  %mul1.i.i.i = mul i64 %xor.i.i.i, -4658895280553007687
  %shr2.i.i.i = lshr i64 %mul1.i.i.i, 27
  %xor3.i.i.i = xor i64 %shr2.i.i.i, %mul1.i.i.i
  %mul4.i.i.i = mul i64 %xor3.i.i.i, -7723592293110705685
  %shr5.i.i.i = lshr i64 %mul4.i.i.i, 31
  %xor6.i.i.i = xor i64 %shr5.i.i.i, %mul4.i.i.i
  %rem.i63.i = urem i64 %xor6.i.i.i, %10
  %invented3.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %15 = load ptr, ptr %invented3.i.i, align 8
  %tobool4.not.i.i = icmp eq ptr %15, null
  br i1 %tobool4.not.i.i, label %read.exit, label %cond.true.i.i

cond.true.i.i:
  %arrayidx6.i.i = getelementptr inbounds i64, ptr %15, i64 %rem.i63.i
  br label %return.sink.split.i.i

return.sink.split.i.i:
  %arrayidx6.sink.i.i = phi ptr [ %arrayidx6.i.i, %cond.true.i.i ], [ %arrayidx.i.i, %if.then.i.i ]
  %16 = load i64, ptr %arrayidx6.sink.i.i, align 8
  br label %read.exit

if.end23.i:
  %call24.i = tail call fastcc i64 @read_rarely(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call24.i, %if.end23.i ], [ %16, %return.sink.split.i.i ], [ %rem.i63.i, %if.end.i.i ], [ %value.i.0.insert.ext, %if.then.i ], [ %value.i.0.insert.ext, %if.then12.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write1(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i.not = icmp ugt i64 %4, %sub.i24.i
  br i1 %cmp.i25.i.not, label %if.then.i, label %if.else.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i24.i
  %value.addr.i.0.extract.trunc = trunc i64 %value to i8
  store i8 %value.addr.i.0.extract.trunc, ptr %add.ptr.i, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state3.i, align 8
  %7 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %7
  %add.ptr6.i = getelementptr inbounds i8, ptr %6, i64 %sub5.i
  store i8 1, ptr %add.ptr6.i, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark1(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i.not = icmp ugt i64 %4, %sub.i35.i
  br i1 %cmp.i36.i.not, label %if.then.i, label %if.else.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i35.i
  %6 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(1) %add.ptr.i, i8 %6, i64 1, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %9 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(1) %add.ptr6.i, i8 %9, i64 1, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %10 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %10, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %11 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %11
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %12 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %12, %11
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local i64 @layoutviz_read2(ptr noundef readonly captures(none) %context, ptr noundef %place, i64 noundef %address) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i54.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i55.i = icmp ule i64 %4, %sub.i54.i
  %sub4.i.i = sub i64 %4, %sub.i54.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 2
  %tobool.not.i = or i1 %cmp.i55.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.end23.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i54.i
  %value.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.i.0.copyload = load i16, ptr %value.i.0.add.ptr.i.sroa_cast, align 1
  %value.i.0.insert.ext = zext i16 %value.i.0.copyload to i64
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %6, i64 %sub.i54.i
  %state.i.0.add.ptr5.i.sroa_cast = bitcast ptr %add.ptr5.i to ptr
  %state.i.0.copyload6 = load i16, ptr %state.i.0.add.ptr5.i.sroa_cast, align 1
  switch i16 %state.i.0.copyload6, label %if.end23.i [
    i16 257, label %read.exit
    i16 0, label %if.then12.i
  ]

if.then12.i:
  %zeros.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 11
  %7 = load i64, ptr %zeros.i, align 8
  %cmp13.i = icmp ugt i64 %7, 1
  br i1 %cmp13.i, label %read.exit, label %if.end15.i

if.end15.i:
  %invented_low.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %8 = load i64, ptr %invented_low.i.i, align 8
  %sub.i56.i = sub i64 %address, %8
  %invented_span.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %9 = load i64, ptr %invented_span.i.i, align 8
  %cmp.i57.i = icmp ult i64 %sub.i56.i, %9
  br i1 %cmp.i57.i, label %land.rhs.i.i, label %if.end23.i

land.rhs.i.i:
  %limit.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %10 = load i64, ptr %limit.i.i, align 8
  %tobool.not.i.i = icmp eq i64 %10, 0
  br i1 %tobool.not.i.i, label %has_invented.exit.i, label %if.end.i.i

has_invented.exit.i:
  %invented_stride.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %11 = load i64, ptr %invented_stride.i.i, align 8
  %rem.i.i = urem i64 %sub.i56.i, %11
  %div.i.i = udiv i64 %sub.i56.i, %11
  %cmp1.i.not.i = icmp eq i64 %rem.i.i, 0
  br i1 %cmp1.i.not.i, label %if.then.i.i, label %if.end23.i

if.then.i.i:
  %invented.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %12 = load ptr, ptr %invented.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds i64, ptr %12, i64 %div.i.i
  br label %return.sink.split.i.i

if.end.i.i:
  %object_address.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 8
  %13 = load i64, ptr %object_address.i.i, align 8
  %sub1.i.i = sub i64 %address, %13
  %shr.i.i = ashr i64 %sub1.i.i, 1
  %seed.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 7
  %14 = load i64, ptr %seed.i.i, align 8
  %mul.i.i.i = mul i64 %shr.i.i, -7046029254386353131
  %add.i.i.i = add i64 %mul.i.i.i, %14
  %shr.i.i.i = lshr i64 %add.i.i.i, 30
  %xor.i.i.i = xor i64 %shr.i.i.i, %add.i.i.i
  %mul1.i.i.i = mul i64 %xor.i.i.i, -4658895280553007687
  %shr2.i.i.i = lshr i64 %mul1.i.i.i, 27
  %xor3.i.i.i = xor i64 %shr2.i.i.i, %mul1.i.i.i
  %mul4.i.i.i = mul i64 %xor3.i.i.i, -7723592293110705685
  %shr5.i.i.i = lshr i64 %mul4.i.i.i, 31
  %xor6.i.i.i = xor i64 %shr5.i.i.i, %mul4.i.i.i
  %rem.i63.i = urem i64 %xor6.i.i.i, %10
  %invented3.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %15 = load ptr, ptr %invented3.i.i, align 8
  %tobool4.not.i.i = icmp eq ptr %15, null
  br i1 %tobool4.not.i.i, label %read.exit, label %cond.true.i.i

cond.true.i.i:
  %arrayidx6.i.i = getelementptr inbounds i64, ptr %15, i64 %rem.i63.i
  br label %return.sink.split.i.i

return.sink.split.i.i:
  %arrayidx6.sink.i.i = phi ptr [ %arrayidx6.i.i, %cond.true.i.i ], [ %arrayidx.i.i, %if.then.i.i ]
  %16 = load i64, ptr %arrayidx6.sink.i.i, align 8
  br label %read.exit

if.end23.i:
  %call24.i = tail call fastcc i64 @read_rarely(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 2)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call24.i, %if.end23.i ], [ %16, %return.sink.split.i.i ], [ %rem.i63.i, %if.end.i.i ], [ %value.i.0.insert.ext, %if.then.i ], [ %value.i.0.insert.ext, %if.then12.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write2(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i = icmp ule i64 %4, %sub.i24.i
  %sub4.i.i = sub i64 %4, %sub.i24.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 2
  %tobool.not.i = or i1 %cmp.i25.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i24.i
  %value.addr.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.addr.i.0.extract.trunc = trunc i64 %value to i16
  store i16 %value.addr.i.0.extract.trunc, ptr %value.addr.i.0.add.ptr.i.sroa_cast, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state3.i, align 8
  %7 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %7
  %add.ptr6.i = getelementptr inbounds i8, ptr %6, i64 %sub5.i
  %state.i.0.add.ptr6.i.sroa_cast = bitcast ptr %add.ptr6.i to ptr
  store i16 257, ptr %state.i.0.add.ptr6.i.sroa_cast, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark2(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %4, %sub.i35.i
  %sub4.i.i = sub i64 %4, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 2
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i35.i
  %6 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(2) %add.ptr.i, i8 %6, i64 2, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %9 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(2) %add.ptr6.i, i8 %9, i64 2, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %10 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %10, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %11 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %11
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %12 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %12, %11
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 2, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local i64 @layoutviz_read4(ptr noundef readonly captures(none) %context, ptr noundef %place, i64 noundef %address) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i54.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i55.i = icmp ule i64 %4, %sub.i54.i
  %sub4.i.i = sub i64 %4, %sub.i54.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 4
  %tobool.not.i = or i1 %cmp.i55.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.end23.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i54.i
  %value.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.i.0.copyload = load i32, ptr %value.i.0.add.ptr.i.sroa_cast, align 1
  %value.i.0.insert.ext = zext i32 %value.i.0.copyload to i64
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %6, i64 %sub.i54.i
  %state.i.0.add.ptr5.i.sroa_cast = bitcast ptr %add.ptr5.i to ptr
  %state.i.0.copyload6 = load i32, ptr %state.i.0.add.ptr5.i.sroa_cast, align 1
  switch i32 %state.i.0.copyload6, label %if.end23.i [
    i32 16843009, label %read.exit
    i32 0, label %if.then12.i
  ]

if.then12.i:
  %zeros.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 11
  %7 = load i64, ptr %zeros.i, align 8
  %cmp13.i = icmp ugt i64 %7, 1
  br i1 %cmp13.i, label %read.exit, label %if.end15.i

if.end15.i:
  %invented_low.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %8 = load i64, ptr %invented_low.i.i, align 8
  %sub.i56.i = sub i64 %address, %8
  %invented_span.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %9 = load i64, ptr %invented_span.i.i, align 8
  %cmp.i57.i = icmp ult i64 %sub.i56.i, %9
  br i1 %cmp.i57.i, label %land.rhs.i.i, label %if.end23.i

land.rhs.i.i:
  %limit.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %10 = load i64, ptr %limit.i.i, align 8
  %tobool.not.i.i = icmp eq i64 %10, 0
  br i1 %tobool.not.i.i, label %has_invented.exit.i, label %if.end.i.i

has_invented.exit.i:
  %invented_stride.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %11 = load i64, ptr %invented_stride.i.i, align 8
  %rem.i.i = urem i64 %sub.i56.i, %11
  %div.i.i = udiv i64 %sub.i56.i, %11
  %cmp1.i.not.i = icmp eq i64 %rem.i.i, 0
  br i1 %cmp1.i.not.i, label %if.then.i.i, label %if.end23.i

if.then.i.i:
  %invented.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %12 = load ptr, ptr %invented.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds i64, ptr %12, i64 %div.i.i
  br label %return.sink.split.i.i

if.end.i.i:
  %object_address.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 8
  %13 = load i64, ptr %object_address.i.i, align 8
  %sub1.i.i = sub i64 %address, %13
  %shr.i.i = ashr i64 %sub1.i.i, 2
  %seed.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 7
  %14 = load i64, ptr %seed.i.i, align 8
  %mul.i.i.i = mul i64 %shr.i.i, -7046029254386353131
  %add.i.i.i = add i64 %mul.i.i.i, %14
  %shr.i.i.i = lshr i64 %add.i.i.i, 30
  %xor.i.i.i = xor i64 %shr.i.i.i, %add.i.i.i
  %mul1.i.i.i = mul i64 %xor.i.i.i, -4658895280553007687
  %shr2.i.i.i = lshr i64 %mul1.i.i.i, 27
  %xor3.i.i.i = xor i64 %shr2.i.i.i, %mul1.i.i.i
  %mul4.i.i.i = mul i64 %xor3.i.i.i, -7723592293110705685
  %shr5.i.i.i = lshr i64 %mul4.i.i.i, 31
  %xor6.i.i.i = xor i64 %shr5.i.i.i, %mul4.i.i.i
  %rem.i63.i = urem i64 %xor6.i.i.i, %10
  %invented3.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %15 = load ptr, ptr %invented3.i.i, align 8
  %tobool4.not.i.i = icmp eq ptr %15, null
  br i1 %tobool4.not.i.i, label %read.exit, label %cond.true.i.i

cond.true.i.i:
  %arrayidx6.i.i = getelementptr inbounds i64, ptr %15, i64 %rem.i63.i
  br label %return.sink.split.i.i

return.sink.split.i.i:
  %arrayidx6.sink.i.i = phi ptr [ %arrayidx6.i.i, %cond.true.i.i ], [ %arrayidx.i.i, %if.then.i.i ]
  %16 = load i64, ptr %arrayidx6.sink.i.i, align 8
  br label %read.exit

if.end23.i:
  %call24.i = tail call fastcc i64 @read_rarely(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 4)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call24.i, %if.end23.i ], [ %16, %return.sink.split.i.i ], [ %rem.i63.i, %if.end.i.i ], [ %value.i.0.insert.ext, %if.then.i ], [ %value.i.0.insert.ext, %if.then12.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write4(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i = icmp ule i64 %4, %sub.i24.i
  %sub4.i.i = sub i64 %4, %sub.i24.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 4
  %tobool.not.i = or i1 %cmp.i25.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i24.i
  %value.addr.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.addr.i.0.extract.trunc = trunc i64 %value to i32
  store i32 %value.addr.i.0.extract.trunc, ptr %value.addr.i.0.add.ptr.i.sroa_cast, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state3.i, align 8
  %7 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %7
  %add.ptr6.i = getelementptr inbounds i8, ptr %6, i64 %sub5.i
  %state.i.0.add.ptr6.i.sroa_cast = bitcast ptr %add.ptr6.i to ptr
  store i32 16843009, ptr %state.i.0.add.ptr6.i.sroa_cast, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark4(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %4, %sub.i35.i
  %sub4.i.i = sub i64 %4, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 4
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i35.i
  %6 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(4) %add.ptr.i, i8 %6, i64 4, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %9 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(4) %add.ptr6.i, i8 %9, i64 4, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %10 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %10, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %11 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %11
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %12 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %12, %11
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 4, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local i64 @layoutviz_read8(ptr noundef readonly captures(none) %context, ptr noundef %place, i64 noundef %address) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i54.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i55.i = icmp ule i64 %4, %sub.i54.i
  %sub4.i.i = sub i64 %4, %sub.i54.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 8
  %tobool.not.i = or i1 %cmp.i55.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.end23.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i54.i
  %value.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.i.0.copyload = load i64, ptr %value.i.0.add.ptr.i.sroa_cast, align 1
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %6, i64 %sub.i54.i
  %state.i.0.add.ptr5.i.sroa_cast = bitcast ptr %add.ptr5.i to ptr
  %state.i.0.copyload = load i64, ptr %state.i.0.add.ptr5.i.sroa_cast, align 1
  switch i64 %state.i.0.copyload, label %if.end23.i [
    i64 72340172838076673, label %read.exit
    i64 0, label %if.then12.i
  ]

if.then12.i:
  %zeros.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 11
  %7 = load i64, ptr %zeros.i, align 8
  %cmp13.i = icmp ugt i64 %7, 1
  br i1 %cmp13.i, label %read.exit, label %if.end15.i

if.end15.i:
  %invented_low.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %8 = load i64, ptr %invented_low.i.i, align 8
  %sub.i56.i = sub i64 %address, %8
  %invented_span.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %9 = load i64, ptr %invented_span.i.i, align 8
  %cmp.i57.i = icmp ult i64 %sub.i56.i, %9
  br i1 %cmp.i57.i, label %land.rhs.i.i, label %if.end23.i

land.rhs.i.i:
  %limit.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %10 = load i64, ptr %limit.i.i, align 8
  %tobool.not.i.i = icmp eq i64 %10, 0
  br i1 %tobool.not.i.i, label %has_invented.exit.i, label %if.end.i.i

has_invented.exit.i:
  %invented_stride.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %11 = load i64, ptr %invented_stride.i.i, align 8
  %rem.i.i = urem i64 %sub.i56.i, %11
  %div.i.i = udiv i64 %sub.i56.i, %11
  %cmp1.i.not.i = icmp eq i64 %rem.i.i, 0
  br i1 %cmp1.i.not.i, label %if.then.i.i, label %if.end23.i

if.then.i.i:
  %invented.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %12 = load ptr, ptr %invented.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds i64, ptr %12, i64 %div.i.i
  br label %return.sink.split.i.i

if.end.i.i:
  %object_address.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 8
  %13 = load i64, ptr %object_address.i.i, align 8
  %sub1.i.i = sub i64 %address, %13
  %shr.i.i = ashr i64 %sub1.i.i, 3
  %seed.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 7
  %14 = load i64, ptr %seed.i.i, align 8
  %mul.i.i.i = mul i64 %shr.i.i, -7046029254386353131
  %add.i.i.i = add i64 %mul.i.i.i, %14
  %shr.i.i.i = lshr i64 %add.i.i.i, 30
  %xor.i.i.i = xor i64 %shr.i.i.i, %add.i.i.i
  %mul1.i.i.i = mul i64 %xor.i.i.i, -4658895280553007687
  %shr2.i.i.i = lshr i64 %mul1.i.i.i, 27
  %xor3.i.i.i = xor i64 %shr2.i.i.i, %mul1.i.i.i
  %mul4.i.i.i = mul i64 %xor3.i.i.i, -7723592293110705685
  %shr5.i.i.i = lshr i64 %mul4.i.i.i, 31
  %xor6.i.i.i = xor i64 %shr5.i.i.i, %mul4.i.i.i
  %rem.i63.i = urem i64 %xor6.i.i.i, %10
  %invented3.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %15 = load ptr, ptr %invented3.i.i, align 8
  %tobool4.not.i.i = icmp eq ptr %15, null
  br i1 %tobool4.not.i.i, label %read.exit, label %cond.true.i.i

cond.true.i.i:
  %arrayidx6.i.i = getelementptr inbounds i64, ptr %15, i64 %rem.i63.i
  br label %return.sink.split.i.i

return.sink.split.i.i:
  %arrayidx6.sink.i.i = phi ptr [ %arrayidx6.i.i, %cond.true.i.i ], [ %arrayidx.i.i, %if.then.i.i ]
  %16 = load i64, ptr %arrayidx6.sink.i.i, align 8
  br label %read.exit

if.end23.i:
  %call24.i = tail call fastcc i64 @read_rarely(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 8)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call24.i, %if.end23.i ], [ %16, %return.sink.split.i.i ], [ %rem.i63.i, %if.end.i.i ], [ %value.i.0.copyload, %if.then.i ], [ %value.i.0.copyload, %if.then12.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write8(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i = icmp ule i64 %4, %sub.i24.i
  %sub4.i.i = sub i64 %4, %sub.i24.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 8
  %tobool.not.i = or i1 %cmp.i25.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i24.i
  %value.addr.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  store i64 %value, ptr %value.addr.i.0.add.ptr.i.sroa_cast, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %6 = load ptr, ptr %state3.i, align 8
  %7 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %7
  %add.ptr6.i = getelementptr inbounds i8, ptr %6, i64 %sub5.i
  %state.i.0.add.ptr6.i.sroa_cast = bitcast ptr %add.ptr6.i to ptr
  store i64 72340172838076673, ptr %state.i.0.add.ptr6.i.sroa_cast, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark8(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %4, %sub.i35.i
  %sub4.i.i = sub i64 %4, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 8
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i35.i
  %6 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(8) %add.ptr.i, i8 %6, i64 8, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %9 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(8) %add.ptr6.i, i8 %9, i64 8, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %10 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %10, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %11 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %11
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %12 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %12, %11
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 8, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local void @layoutviz_mark(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %size, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i.i, align 8
  %start.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %1
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %2, %1
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %0, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %3 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %3
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %4 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %4, %sub.i35.i
  %sub4.i.i = sub i64 %4, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, %size
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %5 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %5, i64 %sub.i35.i
  %6 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr.i, i8 %6, i64 %size, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %9 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr6.i, i8 %9, i64 %size, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %10 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %10, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %11 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %11
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %12 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %12, %11
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %size, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local void @layoutviz_fill(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value, i64 noundef %size) local_unnamed_addr {
entry:
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i, align 8
  %start.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %address, %1
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %2, %1
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit

window_at.exit:
  %cond.i = phi ptr [ %call.i, %cond.false.i ], [ %0, %entry ]
  %low.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 5
  %3 = load i64, ptr %low.i, align 8
  %sub.i25 = sub i64 %address, %3
  %span.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 6
  %4 = load i64, ptr %span.i, align 8
  %cmp.i26 = icmp ule i64 %4, %sub.i25
  %sub4.i = sub i64 %4, %sub.i25
  %cmp5.i = icmp ult i64 %sub4.i, %size
  %tobool.not = or i1 %cmp.i26, %cmp5.i
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %data = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %5 = load ptr, ptr %data, align 8
  %add.ptr = getelementptr inbounds i8, ptr %5, i64 %sub.i25
  %6 = trunc i64 %value to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr, i8 %6, i64 %size, i1 false)
  %state = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  %7 = load ptr, ptr %state, align 8
  %8 = load i64, ptr %low.i, align 8
  %sub3 = sub i64 %address, %8
  %add.ptr4 = getelementptr inbounds i8, ptr %7, i64 %sub3
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr4, i8 1, i64 %size, i1 false)
  br label %if.end8

if.else:
  %tobool5.not = icmp eq i64 %size, 0
  br i1 %tobool5.not, label %if.end8, label %if.then6

if.then6:
  %call7 = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef %size)
  br label %if.end8

if.end8:
  ret void
}

define internal fastcc i64 @ask(ptr noundef readonly captures(none) %context, ptr noundef readonly captures(none) %place, i64 noundef %a, i64 noundef %b, i64 noundef %c) unnamed_addr {
entry:
  %exchange = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 1
  %0 = load ptr, ptr %exchange, align 8
  store i64 %a, ptr %0, align 8
  %1 = load ptr, ptr %exchange, align 8
  %arrayidx2 = getelementptr inbounds i64, ptr %1, i64 1
  store i64 %b, ptr %arrayidx2, align 8
  %2 = load ptr, ptr %exchange, align 8
  %arrayidx4 = getelementptr inbounds i64, ptr %2, i64 2
  store i64 %c, ptr %arrayidx4, align 8
  %ask = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 0
  %3 = load ptr, ptr %ask, align 8
  %question = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 0
  %4 = load i64, ptr %question, align 8
  %call = tail call i64 %3(i64 noundef %4)
  %5 = load ptr, ptr %exchange, align 8
  %6 = load i64, ptr %5, align 8
  ret i64 %6
}

define dso_local void @layoutviz_copy(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %to, i64 noundef %from, i64 noundef %size) local_unnamed_addr {
entry:
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i, align 8
  %start.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %to, %1
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %2, %1
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %to)
  br label %window_at.exit

window_at.exit:
  %cond.i = phi ptr [ %call.i, %cond.false.i ], [ %0, %entry ]
  %window1.i182 = getelementptr inbounds %struct.place, ptr %place, i64 1, i32 1
  %3 = load ptr, ptr %window1.i182, align 8
  %start.i183 = getelementptr inbounds %struct.window, ptr %3, i64 0, i32 0
  %4 = load i64, ptr %start.i183, align 8
  %sub.i184 = sub i64 %from, %4
  %end.i185 = getelementptr inbounds %struct.window, ptr %3, i64 0, i32 1
  %5 = load i64, ptr %end.i185, align 8
  %sub3.i186 = sub i64 %5, %4
  %cmp.i187 = icmp ult i64 %sub.i184, %sub3.i186
  br i1 %cmp.i187, label %window_at.exit191, label %cond.false.i189

cond.false.i189:
  %add.ptr = getelementptr inbounds %struct.place, ptr %place, i64 1
  %call.i188 = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %add.ptr, i64 noundef %from)
  br label %window_at.exit191

window_at.exit191:
  %cond.i190 = phi ptr [ %call.i188, %cond.false.i189 ], [ %3, %window_at.exit ]
  %low.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 5
  %6 = load i64, ptr %low.i, align 8
  %sub.i192 = sub i64 %to, %6
  %span.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 6
  %7 = load i64, ptr %span.i, align 8
  %cmp.i193 = icmp ule i64 %7, %sub.i192
  %sub4.i = sub i64 %7, %sub.i192
  %cmp5.i = icmp ult i64 %sub4.i, %size
  %tobool.not = or i1 %cmp.i193, %cmp5.i
  br i1 %tobool.not, label %if.then29, label %land.end

land.end:
  %low.i194 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 5
  %8 = load i64, ptr %low.i194, align 8
  %sub.i195 = sub i64 %from, %8
  %span.i196 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 6
  %9 = load i64, ptr %span.i196, align 8
  %cmp.i197 = icmp ugt i64 %9, %sub.i195
  %sub4.i198 = sub i64 %9, %sub.i195
  %cmp5.i199 = icmp uge i64 %sub4.i198, %size
  %narrow.i200 = and i1 %cmp.i197, %cmp5.i199
  br i1 %narrow.i200, label %land.lhs.true, label %if.then29

land.lhs.true:
  %follows_copies = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 14
  %10 = load i64, ptr %follows_copies, align 8
  %tobool8.not = icmp eq i64 %10, 0
  br i1 %tobool8.not, label %lor.lhs.false, label %if.then

lor.lhs.false:
  %notes = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 9
  %11 = load ptr, ptr %notes, align 8
  %tobool9.not = icmp eq ptr %11, null
  br i1 %tobool9.not, label %if.end34, label %if.then

if.then:
  %state1.i = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 8
  %tobool.not32.i = icmp eq i64 %size, 0
  br i1 %tobool.not32.i, label %if.end34, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %12 = load ptr, ptr %state1.i, align 8
  %add.ptr.i239 = getelementptr inbounds i8, ptr %12, i64 %sub.i195
  %notes.i = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 9
  br label %for.body.i

for.body.i:
  %size.addr.035.i = phi i64 [ %size, %for.body.lr.ph.i ], [ %dec.i, %19 ]
  %state.034.i = phi ptr [ %add.ptr.i239, %for.body.lr.ph.i ], [ %incdec.ptr.i, %19 ]
  %seen.033.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %or.i240, %19 ]
  %13 = load i8, ptr %state.034.i, align 1
  %.off.i = add i8 %13, -3
  %switch.i = icmp ult i8 %.off.i, 2
  br i1 %switch.i, label %if.then.i, label %if.end11.i

if.then.i:
  %14 = load ptr, ptr %notes.i, align 8
  %15 = load ptr, ptr %state1.i, align 8
  %sub.ptr.lhs.cast.i = ptrtoint ptr %state.034.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %15 to i64
  %sub.ptr.sub.i = sub i64 %sub.ptr.lhs.cast.i, %sub.ptr.rhs.cast.i
  %arrayidx.i = getelementptr inbounds i8, ptr %14, i64 %sub.ptr.sub.i
  %16 = load i8, ptr %arrayidx.i, align 1
  %cmp8.not.i = icmp eq i8 %16, 3
  br i1 %cmp8.not.i, label %if.end11.thread.i, label %if.then10.i

if.then10.i:
  store i8 %13, ptr %arrayidx.i, align 1
  br label %if.end11.thread.i

if.end11.thread.i:
  store i8 1, ptr %state.034.i, align 1
  br label %17

if.end11.i:
  %cmp13.i = icmp ult i8 %13, 5
  br i1 %cmp13.i, label %17, label %19

17:
  %18 = phi i8 [ 1, %if.end11.thread.i ], [ %13, %if.end11.i ]
  br label %19

19:
  %20 = phi i8 [ %18, %17 ], [ 5, %if.end11.i ]
  %spec.select.i = zext i8 %20 to i32
  %shl.i = shl nuw nsw i32 1, %spec.select.i
  %conv16.i = zext i32 %shl.i to i64
  %or.i240 = or i64 %seen.033.i, %conv16.i
  %dec.i = add i64 %size.addr.035.i, -1
  %incdec.ptr.i = getelementptr inbounds i8, ptr %state.034.i, i64 1
  %tobool.not.i = icmp eq i64 %dec.i, 0
  br i1 %tobool.not.i, label %states_read.exit, label %for.body.i

states_read.exit:
  %21 = and i64 %or.i240, 4
  %tobool11.not = icmp eq i64 %21, 0
  br i1 %tobool11.not, label %lor.rhs, label %lor.end

lor.rhs:
  %and13 = and i64 %or.i240, 1
  %tobool14.not = icmp eq i64 %and13, 0
  br i1 %tobool14.not, label %if.end34, label %land.rhs15

land.rhs15:
  %is_zeroed = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 12
  %22 = load i64, ptr %is_zeroed, align 8
  %tobool16.not = icmp eq i64 %22, 0
  br label %lor.end

lor.end:
  %23 = phi i1 [ true, %states_read.exit ], [ %tobool16.not, %land.rhs15 ]
  %24 = load i64, ptr %follows_copies, align 8
  %tobool20 = icmp ne i64 %24, 0
  %or.cond = select i1 %tobool20, i1 %23, i1 false
  br i1 %or.cond, label %if.end, label %if.end34

if.end:
  %call24 = tail call fastcc i32 @copy_origins(ptr noundef %cond.i, i64 noundef %sub.i192, ptr noundef %cond.i190, i64 noundef %from, i64 noundef %size)
  %tobool25.not = icmp eq i32 %call24, 0
  br i1 %tobool25.not, label %if.then29, label %if.end34

if.then29:
  %tobool30.not = icmp eq i64 %size, 0
  br i1 %tobool30.not, label %cleanup88, label %if.then31

if.then31:
  %call32 = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef %place, i64 noundef %to, i64 noundef %from, i64 noundef %size)
  br label %cleanup88

if.end34:
  %is_zeroed35 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 12
  %25 = load i64, ptr %is_zeroed35, align 8
  %tobool36.not = icmp eq i64 %25, 0
  %26 = select i1 %tobool36.not, i64 2, i64 1
  %cmp = icmp ugt i64 %size, 64
  %rem = and i64 %size, 3
  %cmp39 = icmp ne i64 %rem, 0
  %or.cond180.not = or i1 %cmp, %cmp39
  %sub42 = sub i64 %to, %from
  %cmp43.not = icmp ult i64 %sub42, %size
  %or.cond181 = or i1 %cmp43.not, %or.cond180.not
  br i1 %or.cond181, label %if.end57, label %for.cond.preheader

for.cond.preheader:
  %cmp46.not264 = icmp ult i64 %size, 8
  br i1 %cmp46.not264, label %for.end, label %for.body.lr.ph

for.body.lr.ph:
  %data1.i = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 7
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 8
  %data4.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %state6.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  br label %for.body

for.body:
  %add266 = phi i64 [ 8, %for.body.lr.ph ], [ %add, %for.body ]
  %done.0265 = phi i64 [ 0, %for.body.lr.ph ], [ %add266, %for.body ]
  %add48 = add i64 %done.0265, %sub.i192
  %add49 = add i64 %done.0265, %sub.i195
  %27 = load ptr, ptr %data1.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %27, i64 %add49
  %28 = load ptr, ptr %state2.i, align 8
  %add.ptr3.i = getelementptr inbounds i8, ptr %28, i64 %add49
  %state.i.0.add.ptr3.i.sroa_cast = bitcast ptr %add.ptr3.i to ptr
  %state.i.0.copyload = load i64, ptr %state.i.0.add.ptr3.i.sroa_cast, align 1
  %and.i.i = and i64 %state.i.0.copyload, 9187201950435737471
  %add.i.i = add nuw i64 %and.i.i, 9187201950435737471
  %or.i.i = or i64 %add.i.i, %state.i.0.copyload
  %neg.i.i = xor i64 %or.i.i, -1
  %shr.i.i = lshr i64 %neg.i.i, 7
  %and1.i.i = and i64 %shr.i.i, 72340172838076673
  %mul.i = mul nuw nsw i64 %and1.i.i, %26
  %or.i = or i64 %mul.i, %state.i.0.copyload
  %29 = load ptr, ptr %data4.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %29, i64 %add48
  %30 = bitcast ptr %add.ptr.i to ptr
  %31 = bitcast ptr %add.ptr5.i to ptr
  %32 = load i64, ptr %30, align 1
  store i64 %32, ptr %31, align 1
  %33 = load ptr, ptr %state6.i, align 8
  %add.ptr7.i = getelementptr inbounds i8, ptr %33, i64 %add48
  %state.i.0.add.ptr7.i.sroa_cast = bitcast ptr %add.ptr7.i to ptr
  store i64 %or.i, ptr %state.i.0.add.ptr7.i.sroa_cast, align 1
  %add = add nuw i64 %add266, 8
  %cmp46.not = icmp ugt i64 %add, %size
  br i1 %cmp46.not, label %for.end, label %for.body

for.end:
  %done.0.lcssa = phi i64 [ 0, %for.cond.preheader ], [ %add266, %for.body ]
  %cmp51 = icmp ult i64 %done.0.lcssa, %size
  br i1 %cmp51, label %if.then53, label %cleanup88

if.then53:
  %add54 = add i64 %done.0.lcssa, %sub.i192
  %add55 = add i64 %done.0.lcssa, %sub.i195
  %data1.i203 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 7
  %34 = load ptr, ptr %data1.i203, align 8
  %add.ptr.i204 = getelementptr inbounds i8, ptr %34, i64 %add55
  %state2.i205 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 8
  %35 = load ptr, ptr %state2.i205, align 8
  %add.ptr3.i206 = getelementptr inbounds i8, ptr %35, i64 %add55
  %state.i201.0.add.ptr3.i206.sroa_cast = bitcast ptr %add.ptr3.i206 to ptr
  %state.i201.0.copyload = load i32, ptr %state.i201.0.add.ptr3.i206.sroa_cast, align 1
  %state.i201.0.insert.ext = zext i32 %state.i201.0.copyload to i64
  %and.i.i208 = and i64 %state.i201.0.insert.ext, 2139062143
  %add.i.i209 = add nuw nsw i64 %and.i.i208, 9187201950435737471
  %or.i.i210 = or i64 %add.i.i209, %state.i201.0.insert.ext
  %neg.i.i211 = xor i64 %or.i.i210, -1
  %shr.i.i212 = lshr i64 %neg.i.i211, 7
  %and1.i.i213 = and i64 %shr.i.i212, 72340172838076673
  %mul.i214 = mul nuw nsw i64 %and1.i.i213, %26
  %data4.i216 = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %36 = load ptr, ptr %data4.i216, align 8
  %add.ptr5.i217 = getelementptr inbounds i8, ptr %36, i64 %add54
  %37 = bitcast ptr %add.ptr.i204 to ptr
  %38 = bitcast ptr %add.ptr5.i217 to ptr
  %39 = load i32, ptr %37, align 1
  store i32 %39, ptr %38, align 1
  %state6.i218 = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  %40 = load ptr, ptr %state6.i218, align 8
  %add.ptr7.i219 = getelementptr inbounds i8, ptr %40, i64 %add54
  %state.i201.0.add.ptr7.i219.sroa_cast = bitcast ptr %add.ptr7.i219 to ptr
  %41 = trunc i64 %mul.i214 to i32
  %state.i201.0.extract.trunc = or i32 %state.i201.0.copyload, %41
  store i32 %state.i201.0.extract.trunc, ptr %state.i201.0.add.ptr7.i219.sroa_cast, align 1
  br label %cleanup88

if.end57:
  %data = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %42 = load ptr, ptr %data, align 8
  %add.ptr58 = getelementptr inbounds i8, ptr %42, i64 %sub.i192
  %data59 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 7
  %43 = load ptr, ptr %data59, align 8
  %add.ptr60 = getelementptr inbounds i8, ptr %43, i64 %sub.i195
  tail call void @llvm.memmove.p0.p0.i64(ptr align 1 %add.ptr58, ptr align 1 %add.ptr60, i64 %size, i1 false)
  %state = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  %44 = load ptr, ptr %state, align 8
  %add.ptr61 = getelementptr inbounds i8, ptr %44, i64 %sub.i192
  %state62 = getelementptr inbounds %struct.window, ptr %cond.i190, i64 0, i32 8
  %45 = load ptr, ptr %state62, align 8
  %add.ptr63 = getelementptr inbounds i8, ptr %45, i64 %sub.i195
  tail call void @llvm.memmove.p0.p0.i64(ptr align 1 %add.ptr61, ptr align 1 %add.ptr63, i64 %size, i1 false)
  %add64 = add i64 %sub.i192, %size
  %add66267 = add i64 %sub.i192, 8
  %cmp67.not268 = icmp ugt i64 %add66267, %add64
  br i1 %cmp67.not268, label %for.cond73.preheader, label %for.body69

for.cond73.preheader:
  %to_at.0.lcssa = phi i64 [ %sub.i192, %if.end57 ], [ %add66270, %for.body69 ]
  %cmp74272 = icmp ult i64 %to_at.0.lcssa, %add64
  br i1 %cmp74272, label %for.body76.lr.ph, label %cleanup88

for.body76.lr.ph:
  %conv82 = trunc i64 %26 to i8
  br label %for.body76

for.body69:
  %add66270 = phi i64 [ %add66, %for.body69 ], [ %add66267, %if.end57 ]
  %to_at.0269 = phi i64 [ %add66270, %for.body69 ], [ %sub.i192, %if.end57 ]
  %46 = load ptr, ptr %state, align 8
  %add.ptr3.i225 = getelementptr inbounds i8, ptr %46, i64 %to_at.0269
  %state.i220.0.add.ptr3.i225.sroa_cast = bitcast ptr %add.ptr3.i225 to ptr
  %state.i220.0.copyload = load i64, ptr %state.i220.0.add.ptr3.i225.sroa_cast, align 1
  %and.i.i227 = and i64 %state.i220.0.copyload, 9187201950435737471
  %add.i.i228 = add nuw i64 %and.i.i227, 9187201950435737471
  %or.i.i229 = or i64 %add.i.i228, %state.i220.0.copyload
  %neg.i.i230 = xor i64 %or.i.i229, -1
  %shr.i.i231 = lshr i64 %neg.i.i230, 7
  %and1.i.i232 = and i64 %shr.i.i231, 72340172838076673
  %mul.i233 = mul nuw nsw i64 %and1.i.i232, %26
  %or.i234 = or i64 %mul.i233, %state.i220.0.copyload
  store i64 %or.i234, ptr %state.i220.0.add.ptr3.i225.sroa_cast, align 1
  %add66 = add i64 %add66270, 8
  %cmp67.not = icmp ugt i64 %add66, %add64
  br i1 %cmp67.not, label %for.cond73.preheader, label %for.body69

for.body76:
  %to_at.1273 = phi i64 [ %to_at.0.lcssa, %for.body76.lr.ph ], [ %inc, %for.inc86 ]
  %47 = load ptr, ptr %state, align 8
  %arrayidx = getelementptr inbounds i8, ptr %47, i64 %to_at.1273
  %48 = load i8, ptr %arrayidx, align 1
  %cmp79 = icmp eq i8 %48, 0
  br i1 %cmp79, label %if.then81, label %for.inc86

if.then81:
  store i8 %conv82, ptr %arrayidx, align 1
  br label %for.inc86

for.inc86:
  %inc = add nuw i64 %to_at.1273, 1
  %cmp74 = icmp ult i64 %inc, %add64
  br i1 %cmp74, label %for.body76, label %cleanup88

cleanup88:
  ret void
}

define internal fastcc i32 @copy_origins(ptr noundef readonly captures(none) %target, i64 noundef %to_at, ptr noundef readonly captures(none) %source, i64 noundef %from, i64 noundef %size) unnamed_addr {
entry:
  %origins1 = alloca [256 x i64], align 16
  %origins = getelementptr inbounds %struct.window, ptr %target, i64 0, i32 10
  %0 = load ptr, ptr %origins, align 8
  %tobool = icmp eq ptr %0, null
  %cmp = icmp ugt i64 %size, 256
  %or.cond = or i1 %cmp, %tobool
  br i1 %or.cond, label %return, label %if.end

if.end:
  %1 = bitcast ptr %origins1 to ptr
  call void @llvm.lifetime.start.p0(ptr %origins1)
  %low = getelementptr inbounds %struct.window, ptr %source, i64 0, i32 5
  %2 = load i64, ptr %low, align 8
  %sub = sub i64 %from, %2
  %cmp243.not = icmp eq i64 %size, 0
  br i1 %cmp243.not, label %for.cond.cleanup, label %for.body.lr.ph

for.body.lr.ph:
  %state3 = getelementptr inbounds %struct.window, ptr %source, i64 0, i32 8
  %3 = load ptr, ptr %state3, align 8
  %origins13 = getelementptr inbounds %struct.window, ptr %source, i64 0, i32 10
  %is_zeroed = getelementptr inbounds %struct.window, ptr %source, i64 0, i32 12
  br label %for.body

for.cond.cleanup:
  %add.ptr = getelementptr inbounds i64, ptr %0, i64 %to_at
  %4 = bitcast ptr %add.ptr to ptr
  %mul = shl i64 %size, 3
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr nonnull align 16 %1, i64 %mul, i1 false)
  call void @llvm.lifetime.end.p0(ptr %origins1)
  br label %return

for.body:
  %index.044 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %if.end23 ]
  %add = add i64 %index.044, %sub
  %arrayidx = getelementptr inbounds i8, ptr %3, i64 %add
  %5 = load i8, ptr %arrayidx, align 1
  switch i8 %5, label %if.end23 [
    i8 0, label %if.then6
    i8 2, label %land.lhs.true
  ]

if.then6:
  %6 = load i64, ptr %is_zeroed, align 8
  %tobool7.not = icmp eq i64 %6, 0
  %add8 = add i64 %index.044, %from
  %cond = select i1 %tobool7.not, i64 %add8, i64 0
  br label %if.end23

land.lhs.true:
  %7 = load ptr, ptr %origins13, align 8
  %tobool14.not = icmp eq ptr %7, null
  br i1 %tobool14.not, label %if.end23, label %cond.true15

cond.true15:
  %arrayidx18 = getelementptr inbounds i64, ptr %7, i64 %add
  %8 = load i64, ptr %arrayidx18, align 8
  br label %if.end23

if.end23:
  %cond21.sink = phi i64 [ %cond, %if.then6 ], [ %8, %cond.true15 ], [ 0, %land.lhs.true ], [ 0, %for.body ]
  %arrayidx22 = getelementptr inbounds [256 x i64], ptr %origins1, i64 0, i64 %index.044
  store i64 %cond21.sink, ptr %arrayidx22, align 8
  %inc = add nuw i64 %index.044, 1
  %exitcond.not = icmp eq i64 %inc, %size
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body

return:
  %retval.0 = phi i32 [ 1, %for.cond.cleanup ], [ 0, %entry ]
  ret i32 %retval.0
}

define dso_local i64 @layoutviz_offset(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i, align 8
  %start.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %address, %1
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %2, %1
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  %start.phi.trans.insert = getelementptr inbounds %struct.window, ptr %call.i, i64 0, i32 0
  %.pre = load i64, ptr %start.phi.trans.insert, align 8
  %end.phi.trans.insert = getelementptr inbounds %struct.window, ptr %call.i, i64 0, i32 1
  %.pre11 = load i64, ptr %end.phi.trans.insert, align 8
  %.pre12 = sub i64 %address, %.pre
  %.pre13 = sub i64 %.pre11, %.pre
  br label %window_at.exit

window_at.exit:
  %sub2.pre-phi = phi i64 [ %sub3.i, %entry ], [ %.pre13, %cond.false.i ]
  %sub.pre-phi = phi i64 [ %sub.i, %entry ], [ %.pre12, %cond.false.i ]
  %cond.i = phi ptr [ %0, %entry ], [ %call.i, %cond.false.i ]
  %cmp = icmp ult i64 %sub.pre-phi, %sub2.pre-phi
  br i1 %cmp, label %cond.true, label %cond.end

cond.true:
  %object_address = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 2
  %3 = load i64, ptr %object_address, align 8
  %sub3 = sub i64 %address, %3
  br label %cond.end

cond.end:
  %cond = phi i64 [ %sub3, %cond.true ], [ %address, %window_at.exit ]
  ret i64 %cond
}

define dso_local i64 @layoutviz_allocate(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %size, i64 noundef %is_zeroed) local_unnamed_addr {
entry:
  %pool1 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 9
  %0 = load ptr, ptr %pool1, align 8
  %tobool = icmp eq ptr %0, null
  %cmp = icmp ugt i64 %size, 1023
  %or.cond = or i1 %cmp, %tobool
  br i1 %or.cond, label %cleanup60, label %if.end

if.end:
  %tobool2.not = icmp eq i64 %size, 0
  %sub = add nuw nsw i64 %size, 15
  %div = lshr i64 %sub, 4
  %cond = select i1 %tobool2.not, i64 1, i64 %div
  %arrayidx = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 7, i64 %cond
  %1 = load i64, ptr %arrayidx, align 8
  %tobool3.not = icmp eq i64 %1, 0
  br i1 %tobool3.not, label %cond.false5, label %cond.end6

cond.false5:
  %used = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %used, align 8
  br label %cond.end6

cond.end6:
  %cond7 = phi i64 [ %2, %cond.false5 ], [ %1, %if.end ]
  %address8 = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 0
  %3 = load i64, ptr %address8, align 8
  %mul = shl i64 %cond7, 4
  %add9 = add i64 %3, %mul
  %cmp10 = icmp ult i64 %size, 24
  %sub15 = add nuw nsw i64 %size, 23
  %div16 = lshr i64 %sub15, 4
  %cond18 = select i1 %cmp10, i64 2, i64 %div16
  %sub19 = sub nsw i64 %cond18, %cond
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %4 = load ptr, ptr %window1.i, align 8
  %start.i = getelementptr inbounds %struct.window, ptr %4, i64 0, i32 0
  %5 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %add9, %5
  %end.i = getelementptr inbounds %struct.window, ptr %4, i64 0, i32 1
  %6 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %6, %5
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %add9)
  br label %window_at.exit

window_at.exit:
  %cond.i = phi ptr [ %call.i, %cond.false.i ], [ %4, %cond.end6 ]
  %add20 = add nuw nsw i64 %cond, 1
  %add21 = add i64 %add20, %cond7
  %room = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 2
  %7 = load i64, ptr %room, align 8
  %cmp22 = icmp ugt i64 %add21, %7
  br i1 %cmp22, label %cleanup60, label %lor.lhs.false23

lor.lhs.false23:
  %pool24 = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 14
  %8 = load ptr, ptr %pool24, align 8
  %cmp25.not = icmp eq ptr %8, %0
  br i1 %cmp25.not, label %lor.lhs.false26, label %cleanup60

lor.lhs.false26:
  %low.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 5
  %9 = load i64, ptr %low.i, align 8
  %sub.i110 = sub i64 %add9, %9
  %span.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 6
  %10 = load i64, ptr %span.i, align 8
  %cmp.i111 = icmp ule i64 %10, %sub.i110
  %sub4.i = sub i64 %10, %sub.i110
  %cmp5.i = icmp ult i64 %sub4.i, %size
  %tobool28.not = or i1 %cmp.i111, %cmp5.i
  br i1 %tobool28.not, label %cleanup60, label %if.end30

if.end30:
  br i1 %tobool3.not, label %if.else, label %if.then32

if.then32:
  %tags = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 6
  %11 = load ptr, ptr %tags, align 8
  %arrayidx33 = getelementptr inbounds i32, ptr %11, i64 %cond7
  %12 = load i32, ptr %arrayidx33, align 4
  %conv = zext i32 %12 to i64
  store i64 %conv, ptr %arrayidx, align 8
  br label %if.end45

if.else:
  %is_spread = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 5
  %13 = load i64, ptr %is_spread, align 8
  %tobool36.not = icmp eq i64 %13, 0
  %cond41 = select i1 %tobool36.not, i64 %cond, i64 %cond18
  %used42 = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 1
  %14 = load i64, ptr %used42, align 8
  %add43 = add i64 %cond41, %14
  store i64 %add43, ptr %used42, align 8
  %size_fields = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 4
  %15 = load i64, ptr %size_fields, align 8
  %add44 = add i64 %sub19, %15
  store i64 %add44, ptr %size_fields, align 8
  %blocks = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 3
  %16 = load i64, ptr %blocks, align 8
  %inc = add i64 %16, 1
  store i64 %inc, ptr %blocks, align 8
  %tags47.phi.trans.insert = getelementptr inbounds %struct.pool, ptr %0, i64 0, i32 6
  %.pre = load ptr, ptr %tags47.phi.trans.insert, align 8
  br label %if.end45

if.end45:
  %17 = phi ptr [ %.pre, %if.else ], [ %11, %if.then32 ]
  %18 = trunc i64 %cond to i32
  %conv46 = or i32 %18, -2147483648
  %arrayidx48 = getelementptr inbounds i32, ptr %17, i64 %cond7
  store i32 %conv46, ptr %arrayidx48, align 4
  %data = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %19 = load ptr, ptr %data, align 8
  %20 = load i64, ptr %low.i, align 8
  %sub49 = sub i64 %add9, %20
  %add.ptr = getelementptr inbounds i8, ptr %19, i64 %sub49
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr, i8 0, i64 %size, i1 false)
  %state = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  %21 = load ptr, ptr %state, align 8
  %22 = load i64, ptr %low.i, align 8
  %sub51 = sub i64 %add9, %22
  %add.ptr52 = getelementptr inbounds i8, ptr %21, i64 %sub51
  %tobool53.not = icmp ne i64 %is_zeroed, 0
  %23 = zext i1 %tobool53.not to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr52, i8 %23, i64 %size, i1 false)
  br label %cleanup60

cleanup60:
  %retval.1 = phi i64 [ 0, %entry ], [ %add9, %if.end45 ], [ 0, %lor.lhs.false26 ], [ 0, %lor.lhs.false23 ], [ 0, %window_at.exit ]
  ret i64 %retval.1
}

define dso_local i64 @layoutviz_free(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1.i, align 8
  %start.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %1 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %address, %1
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %2 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %2, %1
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit

window_at.exit:
  %cond.i = phi ptr [ %call.i, %cond.false.i ], [ %0, %entry ]
  %pool1 = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 14
  %3 = load ptr, ptr %pool1, align 8
  %tobool.not = icmp eq ptr %3, null
  br i1 %tobool.not, label %cleanup, label %lor.lhs.false

lor.lhs.false:
  %low.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 5
  %4 = load i64, ptr %low.i, align 8
  %sub.i39 = sub i64 %address, %4
  %span.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 6
  %5 = load i64, ptr %span.i, align 8
  %cmp.i40.not = icmp ugt i64 %5, %sub.i39
  br i1 %cmp.i40.not, label %if.end, label %cleanup

if.end:
  %address4 = getelementptr inbounds %struct.pool, ptr %3, i64 0, i32 0
  %6 = load i64, ptr %address4, align 8
  %sub = sub i64 %address, %6
  %div = lshr i64 %sub, 4
  %mul = and i64 %sub, -16
  %add = add i64 %mul, %6
  %cmp = icmp eq i64 %add, %address
  br i1 %cmp, label %land.lhs.true, label %cleanup

land.lhs.true:
  %used = getelementptr inbounds %struct.pool, ptr %3, i64 0, i32 1
  %7 = load i64, ptr %used, align 8
  %cmp6 = icmp ult i64 %div, %7
  br i1 %cmp6, label %land.lhs.true7, label %cleanup

land.lhs.true7:
  %tags = getelementptr inbounds %struct.pool, ptr %3, i64 0, i32 6
  %8 = load ptr, ptr %tags, align 8
  %arrayidx = getelementptr inbounds i32, ptr %8, i64 %div
  %9 = load i32, ptr %arrayidx, align 4
  %tobool8.not = icmp sgt i32 %9, -1
  br i1 %tobool8.not, label %cleanup, label %if.then9

if.then9:
  %sub12 = xor i32 %9, -2147483648
  %idxprom = zext i32 %sub12 to i64
  %arrayidx13 = getelementptr inbounds %struct.pool, ptr %3, i64 0, i32 7, i64 %idxprom
  %10 = load i64, ptr %arrayidx13, align 8
  %conv = trunc i64 %10 to i32
  store i32 %conv, ptr %arrayidx, align 4
  store i64 %div, ptr %arrayidx13, align 8
  br label %cleanup

cleanup:
  %retval.0 = phi i64 [ 0, %lor.lhs.false ], [ 0, %window_at.exit ], [ 1, %if.then9 ], [ 1, %land.lhs.true7 ], [ 1, %land.lhs.true ], [ 1, %if.end ]
  ret i64 %retval.0
}

define dso_local i64 @layoutviz_furthest(i64 noundef %count, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, ptr noundef readonly captures(none) %sites, i64 noundef %edge_count, ptr noundef readonly captures(none) %edges, i64 noundef %site_count, ptr noundef captures(none) %visits, ptr noundef captures(none) %table, ptr noundef captures(none) %seen, ptr noundef %chosen, ptr noundef readonly %counts, ptr noundef captures(none) %shared) local_unnamed_addr {
entry:
  %cmp260.not = icmp eq i64 %count, 0
  br i1 %cmp260.not, label %for.cond87.preheader, label %for.body.lr.ph

for.body.lr.ph:
  %div = lshr i64 %edge_count, 1
  %cmp27257 = icmp ugt i64 %edge_count, 3
  %tobool.not = icmp eq i64 %edge_count, 0
  br label %for.body

for.cond87.preheader:
  %next.0.lcssa = phi ptr [ %chosen, %entry ], [ %next.4, %cleanup78 ]
  %cmp88270.not = icmp eq i64 %site_count, 0
  br i1 %cmp88270.not, label %for.cond.cleanup89, label %for.body90.lr.ph

for.body90.lr.ph:
  %tobool94.not = icmp eq ptr %counts, null
  br label %for.body90

for.body:
  %next.0266 = phi ptr [ %chosen, %for.body.lr.ph ], [ %next.4, %cleanup78 ]
  %at.0261 = phi i64 [ 0, %for.body.lr.ph ], [ %inc84, %cleanup78 ]
  %arrayidx = getelementptr inbounds i64, ptr %addresses, i64 %at.0261
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %sizes, i64 %at.0261
  %1 = load i64, ptr %arrayidx1, align 8
  %add = add i64 %1, %0
  %arrayidx2 = getelementptr inbounds i64, ptr %sites, i64 %at.0261
  %2 = load i64, ptr %arrayidx2, align 8
  %count4 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 6
  %3 = load i64, ptr %count4, align 8
  %inc = add i64 %3, 1
  store i64 %inc, ptr %count4, align 8
  %start = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 0
  %4 = load i64, ptr %start, align 8
  %cmp5 = icmp ult i64 %0, %4
  br i1 %cmp5, label %if.then, label %lor.lhs.false

lor.lhs.false:
  %end6 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 1
  %5 = load i64, ptr %end6, align 8
  %cmp7 = icmp ule i64 %add, %5
  %cmp9.not = icmp ugt i64 %add, %0
  %or.cond = and i1 %cmp9.not, %cmp7
  br i1 %or.cond, label %if.end65, label %if.then

if.then:
  %6 = load i64, ptr %arrayidx1, align 8
  %shl = shl i64 %6, 32
  %7 = load i64, ptr %arrayidx2, align 8
  %or = or i64 %shl, %7
  %shl13 = shl i64 %7, 20
  %add14 = add i64 %shl13, %0
  %mul = mul i64 %add14, -7046029254386353131
  %shr = lshr i64 %mul, 48
  %address16 = getelementptr inbounds %struct.seen, ptr %seen, i64 %shr, i32 0
  %8 = load i64, ptr %address16, align 8
  %cmp17 = icmp eq i64 %8, %0
  br i1 %cmp17, label %land.lhs.true, label %if.end

land.lhs.true:
  %size_and_site18 = getelementptr inbounds %struct.seen, ptr %seen, i64 %shr, i32 1
  %9 = load i64, ptr %size_and_site18, align 8
  %cmp19 = icmp eq i64 %9, %or
  %sub = add i64 %6, -1
  %cmp22 = icmp ult i64 %sub, 2147483648
  %or.cond208 = select i1 %cmp19, i1 %cmp22, i1 false
  br i1 %or.cond208, label %cleanup78, label %if.end

if.end:
  store i64 %0, ptr %address16, align 8
  %.compoundliteral.sroa.2.0..sroa_idx137 = getelementptr inbounds %struct.seen, ptr %seen, i64 %shr, i32 1
  store i64 %or, ptr %.compoundliteral.sroa.2.0..sroa_idx137, align 8
  br i1 %cmp27257, label %for.body29, label %for.cond.cleanup28

for.cond.cleanup28:
  %first.0.lcssa = phi i64 [ 0, %if.end ], [ %first.0.add31, %for.body29 ]
  br i1 %tobool.not, label %if.then50, label %lor.lhs.false39

for.body29:
  %first.0259 = phi i64 [ %first.0.add31, %for.body29 ], [ 0, %if.end ]
  %left.0258 = phi i64 [ %sub38, %for.body29 ], [ %div, %if.end ]
  %div30 = lshr i64 %left.0258, 1
  %add31 = add i64 %first.0259, %div30
  %mul32 = shl i64 %add31, 1
  %arrayidx33 = getelementptr inbounds i64, ptr %edges, i64 %mul32
  %10 = load i64, ptr %arrayidx33, align 8
  %cmp34.not = icmp ugt i64 %10, %0
  %first.0.add31 = select i1 %cmp34.not, i64 %first.0259, i64 %add31
  %sub38 = sub i64 %left.0258, %div30
  %cmp27 = icmp ugt i64 %sub38, 1
  br i1 %cmp27, label %for.body29, label %for.cond.cleanup28

lor.lhs.false39:
  %mul40 = shl i64 %first.0.lcssa, 1
  %arrayidx41 = getelementptr inbounds i64, ptr %edges, i64 %mul40
  %11 = load i64, ptr %arrayidx41, align 8
  %cmp42 = icmp ult i64 %0, %11
  br i1 %cmp42, label %if.then50, label %lor.lhs.false43

lor.lhs.false43:
  %add45 = or i64 %mul40, 1
  %arrayidx46 = getelementptr inbounds i64, ptr %edges, i64 %add45
  %12 = load i64, ptr %arrayidx46, align 8
  %cmp47 = icmp ule i64 %add, %12
  %cmp49.not = icmp ugt i64 %add, %0
  %or.cond209 = and i1 %cmp49.not, %cmp47
  br i1 %or.cond209, label %if.end51, label %if.then50

if.then50:
  %incdec.ptr = getelementptr inbounds i64, ptr %next.0266, i64 1
  br label %cleanup78.sink.split

if.end51:
  %13 = load i64, ptr %arrayidx2, align 8
  %14 = load i64, ptr %start, align 8
  %end.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 1
  %15 = load i64, ptr %end.i, align 8
  %cmp.i = icmp eq i64 %14, %15
  br i1 %cmp.i, label %if.end65.thread, label %if.end.i

if.end.i:
  %shl.i.i = shl i64 %13, 40
  %add.i.i = add i64 %14, %shl.i.i
  %mul.i.i = mul i64 %add.i.i, -7046029254386353131
  %shr.i.i = lshr i64 %mul.i.i, 45
  %site1.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 0
  %16 = load i64, ptr %site1.i, align 8
  %cmp2.not.i = icmp eq i64 %16, %13
  br i1 %cmp2.not.i, label %lor.lhs.false.i, label %if.then6.i

lor.lhs.false.i:
  %start3.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 1
  %17 = load i64, ptr %start3.i, align 8
  %cmp5.not.i = icmp eq i64 %17, %14
  br i1 %cmp5.not.i, label %lor.lhs.false.if.end10_crit_edge.i, label %if.then6.i

lor.lhs.false.if.end10_crit_edge.i:
  %low12.phi.trans.insert.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 2
  %.pre.i = load i64, ptr %low12.phi.trans.insert.i, align 8
  br label %if.end10.i

if.then6.i:
  store i64 %13, ptr %site1.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx26.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 1
  store i64 %14, ptr %.compoundliteral.sroa.2.0..sroa_idx26.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx27.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 2
  store i64 -1, ptr %.compoundliteral.sroa.3.0..sroa_idx27.i, align 8
  %.compoundliteral.sroa.4.0..sroa_idx28.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 3
  store i64 0, ptr %.compoundliteral.sroa.4.0..sroa_idx28.i, align 8
  br label %if.end10.i

if.end10.i:
  %18 = phi i64 [ %.pre.i, %lor.lhs.false.if.end10_crit_edge.i ], [ -1, %if.then6.i ]
  %low11.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  %19 = load i64, ptr %low11.i, align 8
  %cmp13.i = icmp ult i64 %19, %18
  br i1 %cmp13.i, label %if.then14.i, label %if.end17.i

if.then14.i:
  %low12.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 2
  %at_low.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 4
  %20 = load i64, ptr %at_low.i, align 8
  %incdec.ptr.i = getelementptr inbounds i64, ptr %next.0266, i64 1
  store i64 %20, ptr %next.0266, align 8
  %21 = load i64, ptr %low11.i, align 8
  store i64 %21, ptr %low12.i, align 8
  br label %if.end17.i

if.end17.i:
  %chosen.addr.0.i = phi ptr [ %incdec.ptr.i, %if.then14.i ], [ %next.0266, %if.end10.i ]
  %high18.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 3
  %22 = load i64, ptr %high18.i, align 8
  %high19.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i, i32 3
  %23 = load i64, ptr %high19.i, align 8
  %cmp20.i = icmp ugt i64 %22, %23
  br i1 %cmp20.i, label %if.then21.i, label %if.end65.thread

if.then21.i:
  %at_high.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 5
  %24 = load i64, ptr %at_high.i, align 8
  %incdec.ptr22.i = getelementptr inbounds i64, ptr %chosen.addr.0.i, i64 1
  store i64 %24, ptr %chosen.addr.0.i, align 8
  %25 = load i64, ptr %high18.i, align 8
  store i64 %25, ptr %high19.i, align 8
  br label %if.end65.thread

if.end65.thread:
  %retval.0.i = phi ptr [ %next.0266, %if.end51 ], [ %incdec.ptr22.i, %if.then21.i ], [ %chosen.addr.0.i, %if.end17.i ]
  %26 = load i64, ptr %arrayidx41, align 8
  %27 = load i64, ptr %arrayidx46, align 8
  store i64 %26, ptr %start, align 8
  store i64 %27, ptr %end.i, align 8
  %.compoundliteral53.sroa.3.0..sroa_idx120 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  store i64 %0, ptr %.compoundliteral53.sroa.3.0..sroa_idx120, align 8
  %.compoundliteral53.sroa.4.0..sroa_idx121 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 3
  store i64 %add, ptr %.compoundliteral53.sroa.4.0..sroa_idx121, align 8
  %.compoundliteral53.sroa.5.0..sroa_idx122 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 4
  store i64 %at.0261, ptr %.compoundliteral53.sroa.5.0..sroa_idx122, align 8
  %.compoundliteral53.sroa.6.0..sroa_idx123 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 5
  br label %if.end71.sink.split

if.end65:
  %low66.phi.trans.insert = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  %.pre = load i64, ptr %low66.phi.trans.insert, align 8
  %cmp67 = icmp ult i64 %0, %.pre
  br i1 %cmp67, label %if.then68, label %if.end71

if.then68:
  %low66 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  store i64 %0, ptr %low66, align 8
  %at_low70 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 4
  br label %if.end71.sink.split

if.end71.sink.split:
  %.compoundliteral53.sroa.6.0..sroa_idx123.sink = phi ptr [ %.compoundliteral53.sroa.6.0..sroa_idx123, %if.end65.thread ], [ %at_low70, %if.then68 ]
  %next.3278.ph = phi ptr [ %retval.0.i, %if.end65.thread ], [ %next.0266, %if.then68 ]
  store i64 %at.0261, ptr %.compoundliteral53.sroa.6.0..sroa_idx123.sink, align 8
  br label %if.end71

if.end71:
  %next.3278 = phi ptr [ %next.0266, %if.end65 ], [ %next.3278.ph, %if.end71.sink.split ]
  %high72 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 3
  %28 = load i64, ptr %high72, align 8
  %cmp73 = icmp ugt i64 %add, %28
  br i1 %cmp73, label %if.then74, label %cleanup78

if.then74:
  store i64 %add, ptr %high72, align 8
  %at_high76 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 5
  br label %cleanup78.sink.split

cleanup78.sink.split:
  %next.0266.sink = phi ptr [ %next.0266, %if.then50 ], [ %at_high76, %if.then74 ]
  %next.4.ph = phi ptr [ %incdec.ptr, %if.then50 ], [ %next.3278, %if.then74 ]
  store i64 %at.0261, ptr %next.0266.sink, align 8
  br label %cleanup78

cleanup78:
  %next.4 = phi ptr [ %next.3278, %if.end71 ], [ %next.0266, %land.lhs.true ], [ %next.4.ph, %cleanup78.sink.split ]
  %inc84 = add nuw i64 %at.0261, 1
  %exitcond.not = icmp eq i64 %inc84, %count
  br i1 %exitcond.not, label %for.cond87.preheader, label %for.body

for.cond.cleanup89:
  %next.5.lcssa = phi ptr [ %next.0.lcssa, %for.cond87.preheader ], [ %retval.0.i245, %if.end101 ]
  %sub.ptr.lhs.cast = ptrtoint ptr %next.5.lcssa to i64
  %sub.ptr.rhs.cast = ptrtoint ptr %chosen to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %sub.ptr.div = ashr exact i64 %sub.ptr.sub, 3
  ret i64 %sub.ptr.div

for.body90:
  %next.5273 = phi ptr [ %next.0.lcssa, %for.body90.lr.ph ], [ %retval.0.i245, %if.end101 ]
  %site.0271 = phi i64 [ 0, %for.body90.lr.ph ], [ %inc103, %if.end101 ]
  %start.i210 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 0
  %29 = load i64, ptr %start.i210, align 8
  %end.i211 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 1
  %30 = load i64, ptr %end.i211, align 8
  %cmp.i212 = icmp eq i64 %29, %30
  br i1 %cmp.i212, label %report.exit246, label %if.end.i219

if.end.i219:
  %shl.i.i213 = shl i64 %site.0271, 40
  %add.i.i214 = add i64 %29, %shl.i.i213
  %mul.i.i215 = mul i64 %add.i.i214, -7046029254386353131
  %shr.i.i216 = lshr i64 %mul.i.i215, 45
  %site1.i217 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 0
  %31 = load i64, ptr %site1.i217, align 8
  %cmp2.not.i218 = icmp eq i64 %31, %site.0271
  br i1 %cmp2.not.i218, label %lor.lhs.false.i222, label %if.then6.i229

lor.lhs.false.i222:
  %start3.i220 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 1
  %32 = load i64, ptr %start3.i220, align 8
  %cmp5.not.i221 = icmp eq i64 %32, %29
  br i1 %cmp5.not.i221, label %lor.lhs.false.if.end10_crit_edge.i225, label %if.then6.i229

lor.lhs.false.if.end10_crit_edge.i225:
  %low12.phi.trans.insert.i223 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 2
  %.pre.i224 = load i64, ptr %low12.phi.trans.insert.i223, align 8
  br label %if.end10.i232

if.then6.i229:
  store i64 %site.0271, ptr %site1.i217, align 8
  %.compoundliteral.sroa.2.0..sroa_idx26.i226 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 1
  store i64 %29, ptr %.compoundliteral.sroa.2.0..sroa_idx26.i226, align 8
  %.compoundliteral.sroa.3.0..sroa_idx27.i227 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 2
  store i64 -1, ptr %.compoundliteral.sroa.3.0..sroa_idx27.i227, align 8
  %.compoundliteral.sroa.4.0..sroa_idx28.i228 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 3
  store i64 0, ptr %.compoundliteral.sroa.4.0..sroa_idx28.i228, align 8
  br label %if.end10.i232

if.end10.i232:
  %33 = phi i64 [ %.pre.i224, %lor.lhs.false.if.end10_crit_edge.i225 ], [ -1, %if.then6.i229 ]
  %low11.i230 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 2
  %34 = load i64, ptr %low11.i230, align 8
  %cmp13.i231 = icmp ult i64 %34, %33
  br i1 %cmp13.i231, label %if.then14.i236, label %if.end17.i241

if.then14.i236:
  %low12.i233 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 2
  %at_low.i234 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 4
  %35 = load i64, ptr %at_low.i234, align 8
  %incdec.ptr.i235 = getelementptr inbounds i64, ptr %next.5273, i64 1
  store i64 %35, ptr %next.5273, align 8
  %36 = load i64, ptr %low11.i230, align 8
  store i64 %36, ptr %low12.i233, align 8
  br label %if.end17.i241

if.end17.i241:
  %chosen.addr.0.i237 = phi ptr [ %incdec.ptr.i235, %if.then14.i236 ], [ %next.5273, %if.end10.i232 ]
  %high18.i238 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 3
  %37 = load i64, ptr %high18.i238, align 8
  %high19.i239 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i.i216, i32 3
  %38 = load i64, ptr %high19.i239, align 8
  %cmp20.i240 = icmp ugt i64 %37, %38
  br i1 %cmp20.i240, label %if.then21.i244, label %report.exit246

if.then21.i244:
  %at_high.i242 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 5
  %39 = load i64, ptr %at_high.i242, align 8
  %incdec.ptr22.i243 = getelementptr inbounds i64, ptr %chosen.addr.0.i237, i64 1
  store i64 %39, ptr %chosen.addr.0.i237, align 8
  %40 = load i64, ptr %high18.i238, align 8
  store i64 %40, ptr %high19.i239, align 8
  br label %report.exit246

report.exit246:
  %retval.0.i245 = phi ptr [ %next.5273, %for.body90 ], [ %incdec.ptr22.i243, %if.then21.i244 ], [ %chosen.addr.0.i237, %if.end17.i241 ]
  br i1 %tobool94.not, label %if.end101, label %if.then95

if.then95:
  %41 = load i64, ptr %start.i210, align 8
  %shl.i = shl i64 %site.0271, 40
  %add.i = add i64 %41, %shl.i
  %mul.i = mul i64 %add.i, -7046029254386353131
  %shr.i = lshr i64 %mul.i, 45
  %count99 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0271, i32 6
  %42 = load i64, ptr %count99, align 8
  %43 = load i64, ptr %end.i211, align 8
  %cmp.i250 = icmp eq i64 %41, %43
  br i1 %cmp.i250, label %if.end101, label %lor.lhs.false.i251

lor.lhs.false.i251:
  %arrayidx98 = getelementptr inbounds i64, ptr %counts, i64 %site.0271
  %44 = load i64, ptr %arrayidx98, align 8
  %sub100 = sub i64 %44, %42
  %start2.i = getelementptr inbounds %struct.known, ptr %shared, i64 %site.0271, i32 4
  %45 = load i64, ptr %start2.i, align 8
  %cmp3.not.i = icmp eq i64 %41, %45
  %cmp4.not.i = icmp ugt i64 %42, %sub100
  %or.cond279 = select i1 %cmp3.not.i, i1 true, i1 %cmp4.not.i
  br i1 %or.cond279, label %if.end.i253, label %if.end101

if.end.i253:
  %high.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 3
  %46 = load i64, ptr %high.i, align 8
  %low.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 2
  %47 = load i64, ptr %low.i, align 8
  %sub.i = sub i64 %46, %47
  store i64 %41, ptr %start2.i, align 8
  %48 = load i64, ptr %low.i, align 8
  %low8.i = getelementptr inbounds %struct.known, ptr %shared, i64 %site.0271, i32 0
  store i64 %48, ptr %low8.i, align 8
  %widest.i = getelementptr inbounds %struct.known, ptr %shared, i64 %site.0271, i32 3
  %49 = load i64, ptr %widest.i, align 8
  %tobool.not.i = icmp eq i64 %49, 0
  %cmp11.not.i = icmp ult i64 %sub.i, %49
  %or.cond.i = select i1 %tobool.not.i, i1 true, i1 %cmp11.not.i
  %sub13.i = add i64 %sub.i, 1
  %add.i252 = sub i64 %sub13.i, %49
  %cond.i = select i1 %or.cond.i, i64 0, i64 %add.i252
  %fits.i = getelementptr inbounds %struct.known, ptr %shared, i64 %site.0271, i32 1
  store i64 %cond.i, ptr %fits.i, align 8
  br label %if.end101

if.end101:
  %inc103 = add nuw i64 %site.0271, 1
  %exitcond275.not = icmp eq i64 %inc103, %site_count
  br i1 %exitcond275.not, label %for.cond.cleanup89, label %for.body90
}

define dso_local i64 @layoutviz_pause(ptr noundef captures(none) %context, ptr noundef readonly captures(none) %question) local_unnamed_addr {
entry:
  %cursor = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 10
  %0 = load ptr, ptr %cursor, align 8
  %log = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 9
  %1 = load ptr, ptr %log, align 8
  %sub.ptr.lhs.cast = ptrtoint ptr %0 to i64
  %sub.ptr.rhs.cast = ptrtoint ptr %1 to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %sub.ptr.div = ashr exact i64 %sub.ptr.sub, 3
  %cmp = icmp ugt i64 %sub.ptr.sub, 1032184
  br i1 %cmp, label %if.then, label %lor.lhs.false

lor.lhs.false:
  %effort = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 6
  %2 = load i64, ptr %effort, align 8
  %hand_over_at = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 8
  %3 = load i64, ptr %hand_over_at, align 8
  %cmp1.not = icmp ult i64 %2, %3
  br i1 %cmp1.not, label %if.end, label %if.then

if.then:
  %ask = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 0
  %4 = load ptr, ptr %ask, align 8
  %5 = load i64, ptr %question, align 8
  %call = tail call i64 %4(i64 noundef %5)
  br label %cleanup

if.end:
  %add = sub nsw i64 131072, %sub.ptr.div
  %sub = add i64 %add, %2
  %pause_at = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 7
  store i64 %sub, ptr %pause_at, align 8
  br label %cleanup

cleanup:
  %retval.0 = phi i64 [ %call, %if.then ], [ 0, %if.end ]
  ret i64 %retval.0
}

define dso_local i64 @layoutviz_call(ptr noundef %context, ptr noundef readonly captures(none) %place) local_unnamed_addr {
entry:
  %effort.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 6
  %0 = load i64, ptr %effort.i.i, align 8
  %pause_at.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 7
  %1 = load i64, ptr %pause_at.i.i, align 8
  %cmp.not.i.i = icmp ult i64 %0, %1
  br i1 %cmp.not.i.i, label %if.end.i, label %must_stop.exit.i

must_stop.exit.i:
  %pause.i.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 1
  %call.i.i = tail call i64 @layoutviz_pause(ptr noundef nonnull %context, ptr noundef nonnull %pause.i.i)
  %tobool2.i.not.i = icmp eq i64 %call.i.i, 0
  br i1 %tobool2.i.not.i, label %if.end.i, label %call.exit

if.end.i:
  %code.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 0, i32 1
  %2 = load ptr, ptr %code.i, align 8
  %tobool1.not.i = icmp eq ptr %2, null
  br i1 %tobool1.not.i, label %lor.lhs.false.i, label %land.rhs.i

land.rhs.i:
  %target2.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 0, i32 0
  %3 = load i64, ptr %target2.i, align 8
  %cmp.i = icmp eq i64 %3, 0
  br i1 %cmp.i, label %if.then6.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %call4.i = tail call fastcc i32 @find(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef 0, i64 noundef 0)
  %tobool5.not.i = icmp eq i32 %call4.i, 0
  br i1 %tobool5.not.i, label %if.end25.i, label %if.then6.i

if.then6.i:
  %depth7.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 11
  %4 = load i64, ptr %depth7.i, align 8
  %5 = tail call ptr @llvm.frameaddress.p0(i32 0)
  %6 = ptrtoint ptr %5 to i64
  %stack_limit.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 13
  %7 = load i64, ptr %stack_limit.i, align 8
  %cmp8.i = icmp ugt i64 %7, %6
  %cmp10.i = icmp ugt i64 %4, 99999
  %8 = select i1 %cmp8.i, i1 true, i1 %cmp10.i
  br i1 %8, label %cleanup.thread.i, label %cleanup.i

cleanup.thread.i:
  %ask.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 0
  %9 = load ptr, ptr %ask.i, align 8
  %too_deep.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 2
  %10 = load i64, ptr %too_deep.i, align 8
  %call16.i = tail call i64 %9(i64 noundef %10)
  br label %call.exit

cleanup.i:
  %calls.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 12
  %11 = load ptr, ptr %calls.i, align 8
  %find_callee.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 0
  %12 = load i64, ptr %find_callee.i, align 8
  %words.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 0, i32 2
  %13 = load ptr, ptr %words.i, align 8
  %14 = load i64, ptr %effort.i.i, align 8
  %.compoundliteral.sroa.0.0..sroa_idx.i = getelementptr inbounds %struct.call, ptr %11, i64 %4, i32 0
  store i64 %12, ptr %.compoundliteral.sroa.0.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx28.i = getelementptr inbounds %struct.call, ptr %11, i64 %4, i32 1
  store ptr %13, ptr %.compoundliteral.sroa.2.0..sroa_idx28.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx29.i = getelementptr inbounds %struct.call, ptr %11, i64 %4, i32 2
  store i64 %14, ptr %.compoundliteral.sroa.3.0..sroa_idx29.i, align 8
  %add.i = add nuw nsw i64 %4, 1
  store i64 %add.i, ptr %depth7.i, align 8
  %15 = load ptr, ptr %code.i, align 8
  %16 = load ptr, ptr %words.i, align 8
  %call23.i = tail call i64 %15(ptr noundef nonnull %context, ptr noundef %16)
  %17 = load i64, ptr %depth7.i, align 8
  %dec.i = add i64 %17, -1
  store i64 %dec.i, ptr %depth7.i, align 8
  br label %if.end25.i

if.end25.i:
  %18 = load i64, ptr %effort.i.i, align 8
  %19 = load i64, ptr %pause_at.i.i, align 8
  %cmp.not.i57.i = icmp ult i64 %18, %19
  br i1 %cmp.not.i57.i, label %call.exit, label %land.rhs.i62.i

land.rhs.i62.i:
  %pause.i58.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 1
  %call.i59.i = tail call i64 @layoutviz_pause(ptr noundef nonnull %context, ptr noundef nonnull %pause.i58.i)
  %tobool2.i60.i = icmp ne i64 %call.i59.i, 0
  %phi.cast6.i61.i = zext i1 %tobool2.i60.i to i64
  br label %call.exit

call.exit:
  %retval.1.i = phi i64 [ 1, %must_stop.exit.i ], [ 1, %cleanup.thread.i ], [ 0, %if.end25.i ], [ %phi.cast6.i61.i, %land.rhs.i62.i ]
  ret i64 %retval.1.i
}

define dso_local i64 @layoutviz_call_at(ptr noundef %context, ptr noundef readonly captures(none) %place, i64 noundef %target) local_unnamed_addr {
entry:
  %rem = urem i64 %target, 251
  %rem1 = and i64 %rem, 7
  %effort.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 6
  %0 = load i64, ptr %effort.i.i, align 8
  %pause_at.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 7
  %1 = load i64, ptr %pause_at.i.i, align 8
  %cmp.not.i.i = icmp ult i64 %0, %1
  br i1 %cmp.not.i.i, label %if.end.i, label %must_stop.exit.i

must_stop.exit.i:
  %pause.i.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 1
  %call.i.i = tail call i64 @layoutviz_pause(ptr noundef nonnull %context, ptr noundef nonnull %pause.i.i)
  %tobool2.i.not.i = icmp eq i64 %call.i.i, 0
  br i1 %tobool2.i.not.i, label %if.end.i, label %call.exit

if.end.i:
  %code.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 %rem1, i32 1
  %2 = load ptr, ptr %code.i, align 8
  %tobool1.not.i = icmp eq ptr %2, null
  br i1 %tobool1.not.i, label %lor.lhs.false.i, label %land.rhs.i

land.rhs.i:
  %target2.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 %rem1, i32 0
  %3 = load i64, ptr %target2.i, align 8
  %cmp.i = icmp eq i64 %3, %target
  br i1 %cmp.i, label %if.then6.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %call4.i = tail call fastcc i32 @find(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %target, i64 noundef %rem1)
  %tobool5.not.i = icmp eq i32 %call4.i, 0
  br i1 %tobool5.not.i, label %if.end25.i, label %if.then6.i

if.then6.i:
  %depth7.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 11
  %4 = load i64, ptr %depth7.i, align 8
  %5 = tail call ptr @llvm.frameaddress.p0(i32 0)
  %6 = ptrtoint ptr %5 to i64
  %stack_limit.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 13
  %7 = load i64, ptr %stack_limit.i, align 8
  %cmp8.i = icmp ugt i64 %7, %6
  %cmp10.i = icmp ugt i64 %4, 99999
  %8 = select i1 %cmp8.i, i1 true, i1 %cmp10.i
  br i1 %8, label %cleanup.thread.i, label %cleanup.i

cleanup.thread.i:
  %ask.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 0
  %9 = load ptr, ptr %ask.i, align 8
  %too_deep.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 2
  %10 = load i64, ptr %too_deep.i, align 8
  %call16.i = tail call i64 %9(i64 noundef %10)
  br label %call.exit

cleanup.i:
  %calls.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 12
  %11 = load ptr, ptr %calls.i, align 8
  %find_callee.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 0
  %12 = load i64, ptr %find_callee.i, align 8
  %words.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 %rem1, i32 2
  %13 = load ptr, ptr %words.i, align 8
  %14 = load i64, ptr %effort.i.i, align 8
  %.compoundliteral.sroa.0.0..sroa_idx.i = getelementptr inbounds %struct.call, ptr %11, i64 %4, i32 0
  store i64 %12, ptr %.compoundliteral.sroa.0.0..sroa_idx.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx28.i = getelementptr inbounds %struct.call, ptr %11, i64 %4, i32 1
  store ptr %13, ptr %.compoundliteral.sroa.2.0..sroa_idx28.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx29.i = getelementptr inbounds %struct.call, ptr %11, i64 %4, i32 2
  store i64 %14, ptr %.compoundliteral.sroa.3.0..sroa_idx29.i, align 8
  %add.i = add nuw nsw i64 %4, 1
  store i64 %add.i, ptr %depth7.i, align 8
  %15 = load ptr, ptr %code.i, align 8
  %16 = load ptr, ptr %words.i, align 8
  %call23.i = tail call i64 %15(ptr noundef nonnull %context, ptr noundef %16)
  %17 = load i64, ptr %depth7.i, align 8
  %dec.i = add i64 %17, -1
  store i64 %dec.i, ptr %depth7.i, align 8
  br label %if.end25.i

if.end25.i:
  %18 = load i64, ptr %effort.i.i, align 8
  %19 = load i64, ptr %pause_at.i.i, align 8
  %cmp.not.i57.i = icmp ult i64 %18, %19
  br i1 %cmp.not.i57.i, label %call.exit, label %land.rhs.i62.i

land.rhs.i62.i:
  %pause.i58.i = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 1
  %call.i59.i = tail call i64 @layoutviz_pause(ptr noundef nonnull %context, ptr noundef nonnull %pause.i58.i)
  %tobool2.i60.i = icmp ne i64 %call.i59.i, 0
  %phi.cast6.i61.i = zext i1 %tobool2.i60.i to i64
  br label %call.exit

call.exit:
  %retval.1.i = phi i64 [ 1, %must_stop.exit.i ], [ 1, %cleanup.thread.i ], [ 0, %if.end25.i ], [ %phi.cast6.i61.i, %land.rhs.i62.i ]
  ret i64 %retval.1.i
}

define internal fastcc i64 @read_rarely(ptr noundef readonly captures(none) %context, ptr noundef readonly %place, i64 noundef %address, i64 noundef %size) unnamed_addr {
entry:
  %window1 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %0 = load ptr, ptr %window1, align 8
  %low = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 5
  %1 = load i64, ptr %low, align 8
  %sub = sub i64 %address, %1
  %span.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 6
  %2 = load i64, ptr %span.i, align 8
  %cmp.i = icmp ugt i64 %2, %sub
  %sub4.i = sub i64 %2, %sub
  %cmp5.i = icmp uge i64 %sub4.i, %size
  %narrow.i = and i1 %cmp.i, %cmp5.i
  br i1 %narrow.i, label %if.then, label %if.else

if.then:
  %state1.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 8
  %tobool.not32.i = icmp eq i64 %size, 0
  br i1 %tobool.not32.i, label %if.end21, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %3 = load ptr, ptr %state1.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %3, i64 %sub
  %notes.i = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 9
  br label %for.body.i

for.body.i:
  %size.addr.035.i = phi i64 [ %size, %for.body.lr.ph.i ], [ %dec.i, %10 ]
  %state.034.i = phi ptr [ %add.ptr.i, %for.body.lr.ph.i ], [ %incdec.ptr.i, %10 ]
  %seen.033.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %or.i, %10 ]
  %4 = load i8, ptr %state.034.i, align 1
  %.off.i = add i8 %4, -3
  %switch.i = icmp ult i8 %.off.i, 2
  br i1 %switch.i, label %if.then.i226, label %if.end11.i

if.then.i226:
  %5 = load ptr, ptr %notes.i, align 8
  %6 = load ptr, ptr %state1.i, align 8
  %sub.ptr.lhs.cast.i = ptrtoint ptr %state.034.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %6 to i64
  %sub.ptr.sub.i = sub i64 %sub.ptr.lhs.cast.i, %sub.ptr.rhs.cast.i
  %arrayidx.i225 = getelementptr inbounds i8, ptr %5, i64 %sub.ptr.sub.i
  %7 = load i8, ptr %arrayidx.i225, align 1
  %cmp8.not.i = icmp eq i8 %7, 3
  br i1 %cmp8.not.i, label %if.end11.thread.i, label %if.then10.i

if.then10.i:
  store i8 %4, ptr %arrayidx.i225, align 1
  br label %if.end11.thread.i

if.end11.thread.i:
  store i8 1, ptr %state.034.i, align 1
  br label %8

if.end11.i:
  %cmp13.i = icmp ult i8 %4, 5
  br i1 %cmp13.i, label %8, label %10

8:
  %9 = phi i8 [ 1, %if.end11.thread.i ], [ %4, %if.end11.i ]
  br label %10

10:
  %11 = phi i8 [ %9, %8 ], [ 5, %if.end11.i ]
  %spec.select.i = zext i8 %11 to i32
  %shl.i = shl nuw nsw i32 1, %spec.select.i
  %conv16.i = zext i32 %shl.i to i64
  %or.i = or i64 %seen.033.i, %conv16.i
  %dec.i = add i64 %size.addr.035.i, -1
  %incdec.ptr.i = getelementptr inbounds i8, ptr %state.034.i, i64 1
  %tobool.not.i227 = icmp eq i64 %dec.i, 0
  br i1 %tobool.not.i227, label %states_read.exit, label %for.body.i

states_read.exit:
  br i1 %tobool.not32.i, label %if.end21, label %for.body.lr.ph

for.body.lr.ph:
  %data = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 7
  %12 = load ptr, ptr %data, align 8
  br label %for.body

for.body:
  %value.0247 = phi i64 [ 0, %for.body.lr.ph ], [ %or, %for.body ]
  %index.0246 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %add = add i64 %index.0246, %sub
  %arrayidx = getelementptr inbounds i8, ptr %12, i64 %add
  %13 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %13 to i64
  %mul = shl i64 %index.0246, 3
  %shl = shl i64 %conv, %mul
  %or = or i64 %shl, %value.0247
  %inc = add nuw i64 %index.0246, 1
  %exitcond.not = icmp eq i64 %inc, %size
  br i1 %exitcond.not, label %if.end21, label %for.body

if.else:
  %is_open = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 3
  %14 = load i64, ptr %is_open, align 8
  %tobool3.not = icmp eq i64 %14, 0
  br i1 %tobool3.not, label %cleanup.thread, label %land.end

land.end:
  %start = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 0
  %15 = load i64, ptr %start, align 8
  %sub4 = sub i64 %address, %15
  %end = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 1
  %16 = load i64, ptr %end, align 8
  %sub6 = sub i64 %16, %15
  %cmp7 = icmp uge i64 %sub4, %sub6
  %add11 = add i64 %size, -1
  %sub12 = add i64 %add11, %sub
  %cmp14 = icmp ult i64 %sub12, %2
  %17 = select i1 %cmp7, i1 true, i1 %cmp.i
  %or.cond = select i1 %17, i1 true, i1 %cmp14
  br i1 %or.cond, label %cleanup.thread, label %if.end21

cleanup.thread:
  %call19 = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1, i64 noundef 0)
  br label %cleanup94

if.end21:
  %seen.0 = phi i64 [ 1, %land.end ], [ %or.i, %states_read.exit ], [ 0, %if.then ], [ %or.i, %for.body ]
  %value.1 = phi i64 [ 0, %land.end ], [ 0, %states_read.exit ], [ 0, %if.then ], [ %or, %for.body ]
  %zeros = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 11
  %18 = load i64, ptr %zeros, align 8
  %cmp22 = icmp ugt i64 %18, 1
  br i1 %cmp22, label %if.then29, label %lor.lhs.false24

lor.lhs.false24:
  %cmp26 = icmp ne i64 %18, 1
  %and = and i64 %seen.0, 2
  %tobool28.not = icmp eq i64 %and, 0
  %or.cond168 = select i1 %cmp26, i1 true, i1 %tobool28.not
  br i1 %or.cond168, label %if.end31, label %if.then29

if.then29:
  br label %if.end31

if.end31:
  %tolerated.0 = phi i64 [ 3, %if.then29 ], [ 2, %lor.lhs.false24 ]
  %cmp33 = icmp ne i64 %18, 1
  %and36 = and i64 %seen.0, 4
  %tobool37.not = icmp eq i64 %and36, 0
  %or.cond169 = select i1 %cmp33, i1 true, i1 %tobool37.not
  br i1 %or.cond169, label %land.end43, label %land.rhs38

land.rhs38:
  %state = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 8
  %19 = load ptr, ptr %state, align 8
  %arrayidx39 = getelementptr inbounds i8, ptr %19, i64 %sub
  %20 = load i8, ptr %arrayidx39, align 1
  %cmp41 = icmp eq i8 %20, 1
  br label %land.end43

land.end43:
  %21 = phi i1 [ false, %if.end31 ], [ %cmp41, %land.rhs38 ]
  %cmp46 = icmp eq i64 %18, 3
  %or.cond99 = select i1 %cmp46, i1 true, i1 %21
  %or51 = or i64 %tolerated.0, 4
  %spec.select = select i1 %or.cond99, i64 %or51, i64 %tolerated.0
  %neg = xor i64 %spec.select, -1
  %and53 = and i64 %seen.0, %neg
  %tobool54.not = icmp eq i64 %and53, 0
  br i1 %tobool54.not, label %cleanup94, label %if.end56

if.end56:
  %22 = and i64 %seen.0, -28
  %23 = icmp eq i64 %22, 4
  br i1 %23, label %land.lhs.true61, label %if.end82

land.lhs.true61:
  %state62 = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 8
  %24 = load ptr, ptr %state62, align 8
  %arrayidx63 = getelementptr inbounds i8, ptr %24, i64 %sub
  %25 = load i8, ptr %arrayidx63, align 1
  %cmp65 = icmp eq i8 %25, 2
  br i1 %cmp65, label %land.lhs.true67, label %if.end90

land.lhs.true67:
  %origins = getelementptr inbounds %struct.window, ptr %0, i64 0, i32 10
  %26 = load ptr, ptr %origins, align 8
  %tobool68.not = icmp eq ptr %26, null
  br i1 %tobool68.not, label %if.end90, label %if.then69

if.then69:
  %arrayidx71 = getelementptr inbounds i64, ptr %26, i64 %sub
  %27 = load i64, ptr %arrayidx71, align 8
  %tobool72.not = icmp eq i64 %27, 0
  br i1 %tobool72.not, label %if.end90, label %land.lhs.true73

land.lhs.true73:
  %invented_low.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %28 = load i64, ptr %invented_low.i, align 8
  %sub.i171 = sub i64 %27, %28
  %invented_span.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %29 = load i64, ptr %invented_span.i, align 8
  %cmp.i172 = icmp ult i64 %sub.i171, %29
  br i1 %cmp.i172, label %land.rhs.i, label %if.end90

land.rhs.i:
  %limit.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %30 = load i64, ptr %limit.i, align 8
  %tobool.not.i = icmp eq i64 %30, 0
  br i1 %tobool.not.i, label %has_invented.exit, label %if.end.i

has_invented.exit:
  %invented_stride.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %31 = load i64, ptr %invented_stride.i, align 8
  %rem.i = urem i64 %sub.i171, %31
  %cmp1.i.not = icmp eq i64 %rem.i, 0
  br i1 %cmp1.i.not, label %if.then.i, label %if.end90

if.then.i:
  %invented.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %32 = load ptr, ptr %invented.i, align 8
  %invented_stride.i177 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %33 = load i64, ptr %invented_stride.i177, align 8
  %div.i = udiv i64 %sub.i171, %33
  %arrayidx.i = getelementptr inbounds i64, ptr %32, i64 %div.i
  br label %return.sink.split.i

if.end.i:
  %object_address.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 8
  %34 = load i64, ptr %object_address.i, align 8
  %sub1.i = sub i64 %27, %34
  %35 = tail call i64 @llvm.cttz.i64(i64 %size, i1 true)
  %shr.i = ashr i64 %sub1.i, %35
  %seed.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 7
  %36 = load i64, ptr %seed.i, align 8
  %mul.i.i = mul i64 %shr.i, -7046029254386353131
  %add.i.i = add i64 %mul.i.i, %36
  %shr.i.i = lshr i64 %add.i.i, 30
  %xor.i.i = xor i64 %shr.i.i, %add.i.i
  %mul1.i.i = mul i64 %xor.i.i, -4658895280553007687
  %shr2.i.i = lshr i64 %mul1.i.i, 27
  %xor3.i.i = xor i64 %shr2.i.i, %mul1.i.i
  %mul4.i.i = mul i64 %xor3.i.i, -7723592293110705685
  %shr5.i.i = lshr i64 %mul4.i.i, 31
  %xor6.i.i = xor i64 %shr5.i.i, %mul4.i.i
  %rem.i178 = urem i64 %xor6.i.i, %30
  %invented3.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %37 = load ptr, ptr %invented3.i, align 8
  %tobool4.not.i = icmp eq ptr %37, null
  br i1 %tobool4.not.i, label %cleanup94, label %cond.true.i

cond.true.i:
  %arrayidx6.i = getelementptr inbounds i64, ptr %37, i64 %rem.i178
  br label %return.sink.split.i

return.sink.split.i:
  %arrayidx6.sink.i = phi ptr [ %arrayidx6.i, %cond.true.i ], [ %arrayidx.i, %if.then.i ]
  %38 = load i64, ptr %arrayidx6.sink.i, align 8
  br label %cleanup94

if.end82:
  %cmp83 = icmp eq i64 %seen.0, 1
  br i1 %cmp83, label %land.lhs.true85, label %if.end90

land.lhs.true85:
  %invented_low.i179 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %39 = load i64, ptr %invented_low.i179, align 8
  %sub.i180 = sub i64 %address, %39
  %invented_span.i181 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %40 = load i64, ptr %invented_span.i181, align 8
  %cmp.i182 = icmp ult i64 %sub.i180, %40
  br i1 %cmp.i182, label %land.rhs.i185, label %if.end90

land.rhs.i185:
  %limit.i183 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 6
  %41 = load i64, ptr %limit.i183, align 8
  %tobool.not.i184 = icmp eq i64 %41, 0
  br i1 %tobool.not.i184, label %has_invented.exit191, label %if.end.i218

has_invented.exit191:
  %invented_stride.i186 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %42 = load i64, ptr %invented_stride.i186, align 8
  %rem.i187 = urem i64 %sub.i180, %42
  %cmp1.i188.not = icmp eq i64 %rem.i187, 0
  br i1 %cmp1.i188.not, label %if.then.i200, label %if.end90

if.then.i200:
  %invented.i194 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %43 = load ptr, ptr %invented.i194, align 8
  %invented_stride.i197 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %44 = load i64, ptr %invented_stride.i197, align 8
  %div.i198 = udiv i64 %sub.i180, %44
  %arrayidx.i199 = getelementptr inbounds i64, ptr %43, i64 %div.i198
  br label %return.sink.split.i222

if.end.i218:
  %object_address.i201 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 8
  %45 = load i64, ptr %object_address.i201, align 8
  %sub1.i202 = sub i64 %address, %45
  %46 = tail call i64 @llvm.cttz.i64(i64 %size, i1 true)
  %shr.i203 = ashr i64 %sub1.i202, %46
  %seed.i204 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 7
  %47 = load i64, ptr %seed.i204, align 8
  %mul.i.i205 = mul i64 %shr.i203, -7046029254386353131
  %add.i.i206 = add i64 %mul.i.i205, %47
  %shr.i.i207 = lshr i64 %add.i.i206, 30
  %xor.i.i208 = xor i64 %shr.i.i207, %add.i.i206
  %mul1.i.i209 = mul i64 %xor.i.i208, -4658895280553007687
  %shr2.i.i210 = lshr i64 %mul1.i.i209, 27
  %xor3.i.i211 = xor i64 %shr2.i.i210, %mul1.i.i209
  %mul4.i.i212 = mul i64 %xor3.i.i211, -7723592293110705685
  %shr5.i.i213 = lshr i64 %mul4.i.i212, 31
  %xor6.i.i214 = xor i64 %shr5.i.i213, %mul4.i.i212
  %rem.i215 = urem i64 %xor6.i.i214, %41
  %invented3.i216 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 5
  %48 = load ptr, ptr %invented3.i216, align 8
  %tobool4.not.i217 = icmp eq ptr %48, null
  br i1 %tobool4.not.i217, label %cleanup94, label %cond.true.i220

cond.true.i220:
  %arrayidx6.i219 = getelementptr inbounds i64, ptr %48, i64 %rem.i215
  br label %return.sink.split.i222

return.sink.split.i222:
  %arrayidx6.sink.i221 = phi ptr [ %arrayidx6.i219, %cond.true.i220 ], [ %arrayidx.i199, %if.then.i200 ]
  %49 = load i64, ptr %arrayidx6.sink.i221, align 8
  br label %cleanup94

if.end90:
  %call91 = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef %place, i64 noundef %address, i64 noundef 1, i64 noundef 0)
  br label %cleanup94

cleanup94:
  %retval.4 = phi i64 [ %call91, %if.end90 ], [ %value.1, %land.end43 ], [ %call19, %cleanup.thread ], [ %rem.i178, %if.end.i ], [ %38, %return.sink.split.i ], [ %rem.i215, %if.end.i218 ], [ %49, %return.sink.split.i222 ]
  ret i64 %retval.4
}

define internal fastcc ptr @search(ptr noundef readonly captures(none) %context, ptr noundef writeonly captures(none) %place, i64 noundef %address) unnamed_addr {
entry:
  %recent1 = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 5
  %0 = load ptr, ptr %recent1, align 8
  %shr = lshr i64 %address, 4
  %mul = mul i64 %shr, -7046029254386353131
  %shr2 = lshr i64 %mul, 49
  %arrayidx = getelementptr inbounds i32, ptr %0, i64 %shr2
  %1 = load i32, ptr %arrayidx, align 4
  %conv = zext i32 %1 to i64
  %windows = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %2 = load ptr, ptr %windows, align 8
  %start = getelementptr inbounds %struct.window, ptr %2, i64 %conv, i32 0
  %3 = load i64, ptr %start, align 8
  %sub = sub i64 %address, %3
  %end = getelementptr inbounds %struct.window, ptr %2, i64 %conv, i32 1
  %4 = load i64, ptr %end, align 8
  %sub9 = sub i64 %4, %3
  %cmp.not = icmp ult i64 %sub, %sub9
  br i1 %cmp.not, label %if.end, label %if.then

if.then:
  %window_count = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 4
  %5 = load i64, ptr %window_count, align 8
  %cmp1146 = icmp ugt i64 %5, 1
  br i1 %cmp1146, label %for.body.lr.ph, label %if.end

for.body.lr.ph:
  %starts = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 3
  %6 = load ptr, ptr %starts, align 8
  br label %for.body

for.body:
  %count.048 = phi i64 [ %5, %for.body.lr.ph ], [ %sub19, %for.body ]
  %first.047 = phi i64 [ 0, %for.body.lr.ph ], [ %first.0.add, %for.body ]
  %div = lshr i64 %count.048, 1
  %add = add i64 %div, %first.047
  %arrayidx13 = getelementptr inbounds i64, ptr %6, i64 %add
  %7 = load i64, ptr %arrayidx13, align 8
  %cmp14.not = icmp ugt i64 %7, %address
  %first.0.add = select i1 %cmp14.not, i64 %first.047, i64 %add
  %sub19 = sub i64 %count.048, %div
  %cmp11 = icmp ugt i64 %sub19, 1
  br i1 %cmp11, label %for.body, label %if.end

if.end:
  %first.1 = phi i64 [ %conv, %entry ], [ 0, %if.then ], [ %first.0.add, %for.body ]
  %conv20 = trunc i64 %first.1 to i32
  store i32 %conv20, ptr %arrayidx, align 4
  %8 = load ptr, ptr %windows, align 8
  %arrayidx22 = getelementptr inbounds %struct.window, ptr %8, i64 %first.1
  %window = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  store ptr %arrayidx22, ptr %window, align 8
  ret ptr %arrayidx22
}

define internal fastcc i32 @find(ptr noundef readonly captures(none) %context, ptr noundef readonly captures(none) %place, i64 noundef %target, i64 noundef %number) unnamed_addr {
entry:
  %exchange1 = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 1
  %0 = load ptr, ptr %exchange1, align 8
  %1 = load i64, ptr %0, align 8
  %arrayidx2 = getelementptr inbounds i64, ptr %0, i64 1
  %2 = load i64, ptr %arrayidx2, align 8
  store i64 %target, ptr %0, align 8
  store i64 %number, ptr %arrayidx2, align 8
  %ask = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 0
  %3 = load ptr, ptr %ask, align 8
  %find_callee = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 0
  %4 = load i64, ptr %find_callee, align 8
  %call = tail call i64 %3(i64 noundef %4)
  %code = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 %number, i32 1
  %5 = load ptr, ptr %code, align 8
  %tobool.not = icmp eq ptr %5, null
  br i1 %tobool.not, label %cleanup, label %lor.lhs.false

lor.lhs.false:
  %target8 = getelementptr inbounds %struct.call_place, ptr %place, i64 0, i32 3, i64 %number, i32 0
  %6 = load i64, ptr %target8, align 8
  %cmp.not = icmp eq i64 %6, %target
  br i1 %cmp.not, label %if.end, label %cleanup

if.end:
  store i64 %1, ptr %0, align 8
  store i64 %2, ptr %arrayidx2, align 8
  br label %cleanup

cleanup:
  %retval.0 = phi i32 [ 1, %if.end ], [ 0, %lor.lhs.false ], [ 0, %entry ]
  ret i32 %retval.0
}
