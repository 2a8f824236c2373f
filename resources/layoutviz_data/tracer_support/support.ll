; Made by `make c-parts`, from C sources with the SHA-256 d61c15cedf28eb2eae93370b72eda09a60b5455f1c3c539b924c994b02b16db8

%struct.context = type { ptr, ptr, ptr, ptr, i64 }

%struct.place = type { i64, i64, i64, i64, ptr }

%struct.window = type { i64, i64, i64, i64, i64, i64, i64, ptr, ptr, ptr, i64 }

%struct.visit = type { i64, i64, i64, i64, i64, i64 }

%struct.reached = type { i64, i64, i64, i64 }

define dso_local i64 @layoutviz_read1(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i31.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i32.i.not = icmp ugt i64 %5, %sub.i31.i
  br i1 %cmp.i32.i.not, label %if.then.i, label %if.end9.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i31.i
  %value.i.0.copyload = load i8, ptr %add.ptr.i, align 1
  %value.i.0.insert.ext = zext i8 %value.i.0.copyload to i64
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %7, i64 %sub.i31.i
  %state.i.0.copyload = load i8, ptr %add.ptr5.i, align 1
  %cmp.i = icmp eq i8 %state.i.0.copyload, 1
  br i1 %cmp.i, label %read.exit, label %if.end9.i

if.end9.i:
  %call10.i = tail call fastcc i64 @read_rarely(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call10.i, %if.end9.i ], [ %value.i.0.insert.ext, %if.then.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write1(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i.not = icmp ugt i64 %5, %sub.i24.i
  br i1 %cmp.i25.i.not, label %if.then.i, label %if.else.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i24.i
  %value.addr.i.0.extract.trunc = trunc i64 %value to i8
  store i8 %value.addr.i.0.extract.trunc, ptr %add.ptr.i, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  store i8 1, ptr %add.ptr6.i, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark1(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i.not = icmp ugt i64 %5, %sub.i35.i
  br i1 %cmp.i36.i.not, label %if.then.i, label %if.else.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i35.i
  %7 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(1) %add.ptr.i, i8 %7, i64 1, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %8 = load ptr, ptr %state3.i, align 8
  %9 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %9
  %add.ptr6.i = getelementptr inbounds i8, ptr %8, i64 %sub5.i
  %10 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(1) %add.ptr6.i, i8 %10, i64 1, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %11 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %11, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %12 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %12
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %13 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %13, %12
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local i64 @layoutviz_read2(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i31.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i32.i = icmp ule i64 %5, %sub.i31.i
  %sub4.i.i = sub i64 %5, %sub.i31.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 2
  %tobool.not.i = or i1 %cmp.i32.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.end9.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i31.i
  %value.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.i.0.copyload = load i16, ptr %value.i.0.add.ptr.i.sroa_cast, align 1
  %value.i.0.insert.ext = zext i16 %value.i.0.copyload to i64
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %7, i64 %sub.i31.i
  %state.i.0.add.ptr5.i.sroa_cast = bitcast ptr %add.ptr5.i to ptr
  %state.i.0.copyload = load i16, ptr %state.i.0.add.ptr5.i.sroa_cast, align 1
  %cmp.i = icmp eq i16 %state.i.0.copyload, 257
  br i1 %cmp.i, label %read.exit, label %if.end9.i

if.end9.i:
  %call10.i = tail call fastcc i64 @read_rarely(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 2)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call10.i, %if.end9.i ], [ %value.i.0.insert.ext, %if.then.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write2(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i = icmp ule i64 %5, %sub.i24.i
  %sub4.i.i = sub i64 %5, %sub.i24.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 2
  %tobool.not.i = or i1 %cmp.i25.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i24.i
  %value.addr.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.addr.i.0.extract.trunc = trunc i64 %value to i16
  store i16 %value.addr.i.0.extract.trunc, ptr %value.addr.i.0.add.ptr.i.sroa_cast, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %state.i.0.add.ptr6.i.sroa_cast = bitcast ptr %add.ptr6.i to ptr
  store i16 257, ptr %state.i.0.add.ptr6.i.sroa_cast, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark2(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %5, %sub.i35.i
  %sub4.i.i = sub i64 %5, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 2
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i35.i
  %7 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(2) %add.ptr.i, i8 %7, i64 2, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %8 = load ptr, ptr %state3.i, align 8
  %9 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %9
  %add.ptr6.i = getelementptr inbounds i8, ptr %8, i64 %sub5.i
  %10 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(2) %add.ptr6.i, i8 %10, i64 2, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %11 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %11, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %12 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %12
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %13 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %13, %12
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 2, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local i64 @layoutviz_read4(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i31.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i32.i = icmp ule i64 %5, %sub.i31.i
  %sub4.i.i = sub i64 %5, %sub.i31.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 4
  %tobool.not.i = or i1 %cmp.i32.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.end9.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i31.i
  %value.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.i.0.copyload = load i32, ptr %value.i.0.add.ptr.i.sroa_cast, align 1
  %value.i.0.insert.ext = zext i32 %value.i.0.copyload to i64
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %7, i64 %sub.i31.i
  %state.i.0.add.ptr5.i.sroa_cast = bitcast ptr %add.ptr5.i to ptr
  %state.i.0.copyload = load i32, ptr %state.i.0.add.ptr5.i.sroa_cast, align 1
  %cmp.i = icmp eq i32 %state.i.0.copyload, 16843009
  br i1 %cmp.i, label %read.exit, label %if.end9.i

if.end9.i:
  %call10.i = tail call fastcc i64 @read_rarely(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 4)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call10.i, %if.end9.i ], [ %value.i.0.insert.ext, %if.then.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write4(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i = icmp ule i64 %5, %sub.i24.i
  %sub4.i.i = sub i64 %5, %sub.i24.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 4
  %tobool.not.i = or i1 %cmp.i25.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i24.i
  %value.addr.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.addr.i.0.extract.trunc = trunc i64 %value to i32
  store i32 %value.addr.i.0.extract.trunc, ptr %value.addr.i.0.add.ptr.i.sroa_cast, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %state.i.0.add.ptr6.i.sroa_cast = bitcast ptr %add.ptr6.i to ptr
  store i32 16843009, ptr %state.i.0.add.ptr6.i.sroa_cast, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark4(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %5, %sub.i35.i
  %sub4.i.i = sub i64 %5, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 4
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i35.i
  %7 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(4) %add.ptr.i, i8 %7, i64 4, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %8 = load ptr, ptr %state3.i, align 8
  %9 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %9
  %add.ptr6.i = getelementptr inbounds i8, ptr %8, i64 %sub5.i
  %10 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(4) %add.ptr6.i, i8 %10, i64 4, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %11 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %11, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %12 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %12
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %13 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %13, %12
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 4, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local i64 @layoutviz_read8(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i31.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i32.i = icmp ule i64 %5, %sub.i31.i
  %sub4.i.i = sub i64 %5, %sub.i31.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 8
  %tobool.not.i = or i1 %cmp.i32.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.end9.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i31.i
  %value.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  %value.i.0.copyload = load i64, ptr %value.i.0.add.ptr.i.sroa_cast, align 1
  %state2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state2.i, align 8
  %add.ptr5.i = getelementptr inbounds i8, ptr %7, i64 %sub.i31.i
  %state.i.0.add.ptr5.i.sroa_cast = bitcast ptr %add.ptr5.i to ptr
  %state.i.0.copyload = load i64, ptr %state.i.0.add.ptr5.i.sroa_cast, align 1
  %cmp.i = icmp eq i64 %state.i.0.copyload, 72340172838076673
  br i1 %cmp.i, label %read.exit, label %if.end9.i

if.end9.i:
  %call10.i = tail call fastcc i64 @read_rarely(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 8)
  br label %read.exit

read.exit:
  %retval.1.i = phi i64 [ %call10.i, %if.end9.i ], [ %value.i.0.copyload, %if.then.i ]
  ret i64 %retval.1.i
}

define dso_local void @layoutviz_write8(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i24.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i25.i = icmp ule i64 %5, %sub.i24.i
  %sub4.i.i = sub i64 %5, %sub.i24.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 8
  %tobool.not.i = or i1 %cmp.i25.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i24.i
  %value.addr.i.0.add.ptr.i.sroa_cast = bitcast ptr %add.ptr.i to ptr
  store i64 %value, ptr %value.addr.i.0.add.ptr.i.sroa_cast, align 1
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %7 = load ptr, ptr %state3.i, align 8
  %8 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %8
  %add.ptr6.i = getelementptr inbounds i8, ptr %7, i64 %sub5.i
  %state.i.0.add.ptr6.i.sroa_cast = bitcast ptr %add.ptr6.i to ptr
  store i64 72340172838076673, ptr %state.i.0.add.ptr6.i.sroa_cast, align 1
  br label %write.exit

if.else.i:
  %call7.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef 1)
  br label %write.exit

write.exit:
  ret void
}

define dso_local void @layoutviz_mark8(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %5, %sub.i35.i
  %sub4.i.i = sub i64 %5, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, 8
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i35.i
  %7 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(8) %add.ptr.i, i8 %7, i64 8, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %8 = load ptr, ptr %state3.i, align 8
  %9 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %9
  %add.ptr6.i = getelementptr inbounds i8, ptr %8, i64 %sub5.i
  %10 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(8) %add.ptr6.i, i8 %10, i64 8, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %11 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %11, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %12 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %12
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %13 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %13, %12
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 8, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local void @layoutviz_mark(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %size, i64 noundef %state, i64 noundef %data) local_unnamed_addr {
entry:
  %windows.i.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i.i, align 8
  %window1.i.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i.i, align 8
  %arrayidx.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i.i = getelementptr inbounds %struct.window, ptr %arrayidx.i.i, i64 0, i32 0
  %2 = load i64, ptr %start.i.i, align 8
  %sub.i.i = sub i64 %address, %2
  %end.i.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i.i, align 8
  %sub3.i.i = sub i64 %3, %2
  %cmp.i.i = icmp ult i64 %sub.i.i, %sub3.i.i
  br i1 %cmp.i.i, label %window_at.exit.i, label %cond.false.i.i

cond.false.i.i:
  %call.i.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit.i

window_at.exit.i:
  %cond.i.i = phi ptr [ %call.i.i, %cond.false.i.i ], [ %arrayidx.i.i, %entry ]
  %low.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 5
  %4 = load i64, ptr %low.i.i, align 8
  %sub.i35.i = sub i64 %address, %4
  %span.i.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 6
  %5 = load i64, ptr %span.i.i, align 8
  %cmp.i36.i = icmp ule i64 %5, %sub.i35.i
  %sub4.i.i = sub i64 %5, %sub.i35.i
  %cmp5.i.i = icmp ult i64 %sub4.i.i, %size
  %tobool.not.i = or i1 %cmp.i36.i, %cmp5.i.i
  br i1 %tobool.not.i, label %if.else.i, label %if.then.i

if.then.i:
  %data2.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 7
  %6 = load ptr, ptr %data2.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %6, i64 %sub.i35.i
  %7 = trunc i64 %data to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr.i, i8 %7, i64 %size, i1 false)
  %state3.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 8
  %8 = load ptr, ptr %state3.i, align 8
  %9 = load i64, ptr %low.i.i, align 8
  %sub5.i = sub i64 %address, %9
  %add.ptr6.i = getelementptr inbounds i8, ptr %8, i64 %sub5.i
  %10 = trunc i64 %state to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr6.i, i8 %10, i64 %size, i1 false)
  br label %mark.exit

if.else.i:
  %ignores_marks.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 4
  %11 = load i64, ptr %ignores_marks.i, align 8
  %tobool8.not.i = icmp eq i64 %11, 0
  br i1 %tobool8.not.i, label %if.then13.i, label %lor.lhs.false.i

lor.lhs.false.i:
  %start.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 0
  %12 = load i64, ptr %start.i, align 8
  %sub9.i = sub i64 %address, %12
  %end.i = getelementptr inbounds %struct.window, ptr %cond.i.i, i64 0, i32 1
  %13 = load i64, ptr %end.i, align 8
  %sub11.i = sub i64 %13, %12
  %cmp.not.i = icmp ult i64 %sub9.i, %sub11.i
  br i1 %cmp.not.i, label %mark.exit, label %if.then13.i

if.then13.i:
  %call14.i = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %size, i64 noundef 1)
  br label %mark.exit

mark.exit:
  ret void
}

define dso_local void @layoutviz_fill(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address, i64 noundef %value, i64 noundef %size) local_unnamed_addr {
entry:
  %windows.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i, align 8
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i, align 8
  %arrayidx.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i = getelementptr inbounds %struct.window, ptr %arrayidx.i, i64 0, i32 0
  %2 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %address, %2
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %3, %2
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  br label %window_at.exit

window_at.exit:
  %cond.i = phi ptr [ %call.i, %cond.false.i ], [ %arrayidx.i, %entry ]
  %low.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 5
  %4 = load i64, ptr %low.i, align 8
  %sub.i25 = sub i64 %address, %4
  %span.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 6
  %5 = load i64, ptr %span.i, align 8
  %cmp.i26 = icmp ule i64 %5, %sub.i25
  %sub4.i = sub i64 %5, %sub.i25
  %cmp5.i = icmp ult i64 %sub4.i, %size
  %tobool.not = or i1 %cmp.i26, %cmp5.i
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %data = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %6 = load ptr, ptr %data, align 8
  %add.ptr = getelementptr inbounds i8, ptr %6, i64 %sub.i25
  %7 = trunc i64 %value to i8
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr, i8 %7, i64 %size, i1 false)
  %state = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  %8 = load ptr, ptr %state, align 8
  %9 = load i64, ptr %low.i, align 8
  %sub3 = sub i64 %address, %9
  %add.ptr4 = getelementptr inbounds i8, ptr %8, i64 %sub3
  tail call void @llvm.memset.p0.i64(ptr align 1 %add.ptr4, i8 1, i64 %size, i1 false)
  br label %if.end8

if.else:
  %tobool5.not = icmp eq i64 %size, 0
  br i1 %tobool5.not, label %if.end8, label %if.then6

if.then6:
  %call7 = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef %value, i64 noundef %size)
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
  %windows.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i, align 8
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i, align 8
  %arrayidx.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i = getelementptr inbounds %struct.window, ptr %arrayidx.i, i64 0, i32 0
  %2 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %to, %2
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %3, %2
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %to)
  %.pre = load ptr, ptr %windows.i, align 8
  br label %window_at.exit

window_at.exit:
  %4 = phi ptr [ %.pre, %cond.false.i ], [ %0, %entry ]
  %cond.i = phi ptr [ %call.i, %cond.false.i ], [ %arrayidx.i, %entry ]
  %window1.i106 = getelementptr inbounds %struct.place, ptr %place, i64 1, i32 1
  %5 = load i64, ptr %window1.i106, align 8
  %arrayidx.i107 = getelementptr inbounds %struct.window, ptr %4, i64 %5
  %start.i108 = getelementptr inbounds %struct.window, ptr %arrayidx.i107, i64 0, i32 0
  %6 = load i64, ptr %start.i108, align 8
  %sub.i109 = sub i64 %from, %6
  %end.i110 = getelementptr inbounds %struct.window, ptr %4, i64 %5, i32 1
  %7 = load i64, ptr %end.i110, align 8
  %sub3.i111 = sub i64 %7, %6
  %cmp.i112 = icmp ult i64 %sub.i109, %sub3.i111
  br i1 %cmp.i112, label %window_at.exit116, label %cond.false.i114

cond.false.i114:
  %add.ptr = getelementptr inbounds %struct.place, ptr %place, i64 1
  %call.i113 = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %add.ptr, i64 noundef %from)
  br label %window_at.exit116

window_at.exit116:
  %cond.i115 = phi ptr [ %call.i113, %cond.false.i114 ], [ %arrayidx.i107, %window_at.exit ]
  %low.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 5
  %8 = load i64, ptr %low.i, align 8
  %sub.i117 = sub i64 %to, %8
  %span.i = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 6
  %9 = load i64, ptr %span.i, align 8
  %cmp.i118 = icmp ule i64 %9, %sub.i117
  %sub4.i = sub i64 %9, %sub.i117
  %cmp5.i = icmp ult i64 %sub4.i, %size
  %tobool.not = or i1 %cmp.i118, %cmp5.i
  br i1 %tobool.not, label %if.end48, label %land.lhs.true

land.lhs.true:
  %low.i119 = getelementptr inbounds %struct.window, ptr %cond.i115, i64 0, i32 5
  %10 = load i64, ptr %low.i119, align 8
  %sub.i120 = sub i64 %from, %10
  %span.i121 = getelementptr inbounds %struct.window, ptr %cond.i115, i64 0, i32 6
  %11 = load i64, ptr %span.i121, align 8
  %cmp.i122 = icmp ule i64 %11, %sub.i120
  %sub4.i123 = sub i64 %11, %sub.i120
  %cmp5.i124 = icmp ult i64 %sub4.i123, %size
  %tobool4.not = or i1 %cmp.i122, %cmp5.i124
  br i1 %tobool4.not, label %if.end48, label %if.then

if.then:
  %state1.i = getelementptr inbounds %struct.window, ptr %cond.i115, i64 0, i32 8
  %tobool.not32.i = icmp eq i64 %size, 0
  br i1 %tobool.not32.i, label %states_read.exit, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %12 = load ptr, ptr %state1.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %12, i64 %sub.i120
  %notes.i = getelementptr inbounds %struct.window, ptr %cond.i115, i64 0, i32 9
  br label %for.body.i

for.body.i:
  %size.addr.035.i = phi i64 [ %size, %for.body.lr.ph.i ], [ %dec.i, %19 ]
  %state.034.i = phi ptr [ %add.ptr.i, %for.body.lr.ph.i ], [ %incdec.ptr.i, %19 ]
  %seen.033.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %or.i, %19 ]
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
  %arrayidx.i126 = getelementptr inbounds i8, ptr %14, i64 %sub.ptr.sub.i
  %16 = load i8, ptr %arrayidx.i126, align 1
  %cmp8.not.i = icmp eq i8 %16, 3
  br i1 %cmp8.not.i, label %if.end11.thread.i, label %if.then10.i

if.then10.i:
  store i8 %13, ptr %arrayidx.i126, align 1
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
  %or.i = or i64 %seen.033.i, %conv16.i
  %dec.i = add i64 %size.addr.035.i, -1
  %incdec.ptr.i = getelementptr inbounds i8, ptr %state.034.i, i64 1
  %tobool.not.i = icmp eq i64 %dec.i, 0
  br i1 %tobool.not.i, label %states_read.exit, label %for.body.i

states_read.exit:
  %seen.0.lcssa.i = phi i64 [ 0, %if.then ], [ %or.i, %19 ]
  %21 = trunc i64 %seen.0.lcssa.i to i32
  %conv = and i32 %21, 1
  %zeros = getelementptr inbounds %struct.window, ptr %cond.i115, i64 0, i32 10
  %22 = load i64, ptr %zeros, align 8
  %cmp = icmp eq i64 %22, 3
  br i1 %cmp, label %if.then17, label %lor.lhs.false

lor.lhs.false:
  %23 = and i64 %seen.0.lcssa.i, 4
  %tobool10.not = icmp eq i64 %23, 0
  br i1 %tobool10.not, label %lor.lhs.false11, label %if.end48

lor.lhs.false11:
  %tobool12.not = icmp eq i32 %conv, 0
  %cmp15.not = icmp eq i64 %22, 2
  %or.cond = select i1 %tobool12.not, i1 true, i1 %cmp15.not
  br i1 %or.cond, label %if.then17, label %if.end48

if.then17:
  %state18 = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 8
  %24 = load ptr, ptr %state18, align 8
  %25 = load i64, ptr %low.i, align 8
  %sub20 = sub i64 %to, %25
  %add.ptr21 = getelementptr inbounds i8, ptr %24, i64 %sub20
  %data = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 7
  %26 = load ptr, ptr %data, align 8
  %add.ptr24 = getelementptr inbounds i8, ptr %26, i64 %sub20
  %data25 = getelementptr inbounds %struct.window, ptr %cond.i115, i64 0, i32 7
  %27 = load ptr, ptr %data25, align 8
  %28 = load i64, ptr %low.i119, align 8
  %sub27 = sub i64 %from, %28
  %add.ptr28 = getelementptr inbounds i8, ptr %27, i64 %sub27
  tail call void @llvm.memmove.p0.p0.i64(ptr align 1 %add.ptr24, ptr align 1 %add.ptr28, i64 %size, i1 false)
  %29 = load ptr, ptr %state1.i, align 8
  %30 = load i64, ptr %low.i119, align 8
  %sub31 = sub i64 %from, %30
  %add.ptr32 = getelementptr inbounds i8, ptr %29, i64 %sub31
  tail call void @llvm.memmove.p0.p0.i64(ptr align 1 %add.ptr21, ptr align 1 %add.ptr32, i64 %size, i1 false)
  %tobool33 = icmp ne i32 %conv, 0
  %cmp34127 = icmp ne i64 %size, 0
  %31 = and i1 %tobool33, %cmp34127
  br i1 %31, label %for.body, label %cleanup53

for.body:
  %index.0128 = phi i64 [ %inc, %for.inc ], [ 0, %if.then17 ]
  %arrayidx = getelementptr inbounds i8, ptr %add.ptr21, i64 %index.0128
  %32 = load i8, ptr %arrayidx, align 1
  %cmp37 = icmp eq i8 %32, 0
  br i1 %cmp37, label %if.then39, label %for.inc

if.then39:
  %33 = load i64, ptr %zeros, align 8
  %cmp41 = icmp eq i64 %33, 2
  %conv43 = select i1 %cmp41, i8 1, i8 2
  store i8 %conv43, ptr %arrayidx, align 1
  br label %for.inc

for.inc:
  %inc = add nuw i64 %index.0128, 1
  %cmp34 = icmp ult i64 %inc, %size
  br i1 %cmp34, label %for.body, label %cleanup53

if.end48:
  %tobool49.not = icmp eq i64 %size, 0
  br i1 %tobool49.not, label %cleanup53, label %if.then50

if.then50:
  %call51 = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef %place, i64 noundef %to, i64 noundef %from, i64 noundef %size)
  br label %cleanup53

cleanup53:
  ret void
}

define dso_local i64 @layoutviz_offset(ptr noundef readonly captures(none) %context, ptr noundef captures(none) %place, i64 noundef %address) local_unnamed_addr {
entry:
  %windows.i = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows.i, align 8
  %window1.i = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1.i, align 8
  %arrayidx.i = getelementptr inbounds %struct.window, ptr %0, i64 %1
  %start.i = getelementptr inbounds %struct.window, ptr %arrayidx.i, i64 0, i32 0
  %2 = load i64, ptr %start.i, align 8
  %sub.i = sub i64 %address, %2
  %end.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %3 = load i64, ptr %end.i, align 8
  %sub3.i = sub i64 %3, %2
  %cmp.i = icmp ult i64 %sub.i, %sub3.i
  br i1 %cmp.i, label %window_at.exit, label %cond.false.i

cond.false.i:
  %call.i = tail call fastcc ptr @search(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address)
  %start.phi.trans.insert = getelementptr inbounds %struct.window, ptr %call.i, i64 0, i32 0
  %.pre = load i64, ptr %start.phi.trans.insert, align 8
  %.pre11 = sub i64 %address, %.pre
  br label %window_at.exit

window_at.exit:
  %sub.pre-phi = phi i64 [ %sub.i, %entry ], [ %.pre11, %cond.false.i ]
  %4 = phi i64 [ %2, %entry ], [ %.pre, %cond.false.i ]
  %cond.i = phi ptr [ %arrayidx.i, %entry ], [ %call.i, %cond.false.i ]
  %end = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 1
  %5 = load i64, ptr %end, align 8
  %sub2 = sub i64 %5, %4
  %cmp = icmp ult i64 %sub.pre-phi, %sub2
  br i1 %cmp, label %cond.true, label %cond.end

cond.true:
  %object_address = getelementptr inbounds %struct.window, ptr %cond.i, i64 0, i32 2
  %6 = load i64, ptr %object_address, align 8
  %sub3 = sub i64 %address, %6
  br label %cond.end

cond.end:
  %cond = phi i64 [ %sub3, %cond.true ], [ %address, %window_at.exit ]
  ret i64 %cond
}

define dso_local i64 @layoutviz_furthest(i64 noundef %count, ptr noundef readonly captures(none) %addresses, ptr noundef readonly captures(none) %sizes, ptr noundef readonly captures(none) %sites, i64 noundef %edge_count, ptr noundef readonly captures(none) %edges, i64 noundef %site_count, ptr noundef captures(none) %visits, ptr noundef captures(none) %table, ptr noundef %chosen) local_unnamed_addr {
entry:
  %cmp187.not = icmp eq i64 %count, 0
  br i1 %cmp187.not, label %for.cond61.preheader, label %for.body.lr.ph

for.body.lr.ph:
  %div = lshr i64 %edge_count, 1
  %cmp10184 = icmp ugt i64 %edge_count, 3
  %tobool.not = icmp eq i64 %edge_count, 0
  br label %for.body

for.cond61.preheader:
  %next.0.lcssa = phi ptr [ %chosen, %entry ], [ %next.3, %cleanup53 ]
  %cmp62197.not = icmp eq i64 %site_count, 0
  br i1 %cmp62197.not, label %for.cond.cleanup63, label %for.body64

for.body:
  %next.0193 = phi ptr [ %chosen, %for.body.lr.ph ], [ %next.3, %cleanup53 ]
  %at.0188 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %cleanup53 ]
  %arrayidx = getelementptr inbounds i64, ptr %addresses, i64 %at.0188
  %0 = load i64, ptr %arrayidx, align 8
  %arrayidx1 = getelementptr inbounds i64, ptr %sizes, i64 %at.0188
  %1 = load i64, ptr %arrayidx1, align 8
  %add = add i64 %1, %0
  %arrayidx2 = getelementptr inbounds i64, ptr %sites, i64 %at.0188
  %2 = load i64, ptr %arrayidx2, align 8
  %start = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 0
  %3 = load i64, ptr %start, align 8
  %cmp4 = icmp ult i64 %0, %3
  br i1 %cmp4, label %if.then, label %lor.lhs.false

lor.lhs.false:
  %end5 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 1
  %4 = load i64, ptr %end5, align 8
  %cmp6 = icmp ule i64 %add, %4
  %cmp8.not = icmp ugt i64 %add, %0
  %or.cond = and i1 %cmp8.not, %cmp6
  br i1 %or.cond, label %if.end40, label %if.then

if.then:
  br i1 %cmp10184, label %for.body12, label %for.cond.cleanup11

for.cond.cleanup11:
  %first.0.lcssa = phi i64 [ 0, %if.then ], [ %first.0.add14, %for.body12 ]
  br i1 %tobool.not, label %cleanup, label %lor.lhs.false20

for.body12:
  %first.0186 = phi i64 [ %first.0.add14, %for.body12 ], [ 0, %if.then ]
  %left.0185 = phi i64 [ %sub, %for.body12 ], [ %div, %if.then ]
  %div13 = lshr i64 %left.0185, 1
  %add14 = add i64 %first.0186, %div13
  %mul = shl i64 %add14, 1
  %arrayidx15 = getelementptr inbounds i64, ptr %edges, i64 %mul
  %5 = load i64, ptr %arrayidx15, align 8
  %cmp16.not = icmp ugt i64 %5, %0
  %first.0.add14 = select i1 %cmp16.not, i64 %first.0186, i64 %add14
  %sub = sub i64 %left.0185, %div13
  %cmp10 = icmp ugt i64 %sub, 1
  br i1 %cmp10, label %for.body12, label %for.cond.cleanup11

lor.lhs.false20:
  %mul21 = shl i64 %first.0.lcssa, 1
  %arrayidx22 = getelementptr inbounds i64, ptr %edges, i64 %mul21
  %6 = load i64, ptr %arrayidx22, align 8
  %cmp23 = icmp ult i64 %0, %6
  br i1 %cmp23, label %cleanup, label %lor.lhs.false24

lor.lhs.false24:
  %add26 = or i64 %mul21, 1
  %arrayidx27 = getelementptr inbounds i64, ptr %edges, i64 %add26
  %7 = load i64, ptr %arrayidx27, align 8
  %cmp28 = icmp ule i64 %add, %7
  %cmp30.not = icmp ugt i64 %add, %0
  %or.cond144 = and i1 %cmp30.not, %cmp28
  br i1 %or.cond144, label %if.end, label %cleanup

if.end:
  %end.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 1
  %8 = load i64, ptr %end.i, align 8
  %cmp.i = icmp eq i64 %3, %8
  br i1 %cmp.i, label %if.end40.thread, label %if.end.i

if.end.i:
  %shl.i = shl i64 %2, 40
  %add.i = add i64 %3, %shl.i
  %mul.i = mul i64 %add.i, -7046029254386353131
  %shr.i = lshr i64 %mul.i, 45
  %site2.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 0
  %9 = load i64, ptr %site2.i, align 8
  %cmp3.not.i = icmp eq i64 %9, %2
  br i1 %cmp3.not.i, label %lor.lhs.false.i, label %if.then7.i

lor.lhs.false.i:
  %start4.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 1
  %10 = load i64, ptr %start4.i, align 8
  %cmp6.not.i = icmp eq i64 %10, %3
  br i1 %cmp6.not.i, label %lor.lhs.false.if.end11_crit_edge.i, label %if.then7.i

lor.lhs.false.if.end11_crit_edge.i:
  %low13.phi.trans.insert.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 2
  %.pre.i = load i64, ptr %low13.phi.trans.insert.i, align 8
  br label %if.end11.i

if.then7.i:
  store i64 %2, ptr %site2.i, align 8
  %.compoundliteral.sroa.2.0..sroa_idx27.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 1
  store i64 %3, ptr %.compoundliteral.sroa.2.0..sroa_idx27.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx28.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 2
  store i64 -1, ptr %.compoundliteral.sroa.3.0..sroa_idx28.i, align 8
  %.compoundliteral.sroa.4.0..sroa_idx29.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 3
  store i64 0, ptr %.compoundliteral.sroa.4.0..sroa_idx29.i, align 8
  br label %if.end11.i

if.end11.i:
  %11 = phi i64 [ %.pre.i, %lor.lhs.false.if.end11_crit_edge.i ], [ -1, %if.then7.i ]
  %low12.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  %12 = load i64, ptr %low12.i, align 8
  %cmp14.i = icmp ult i64 %12, %11
  br i1 %cmp14.i, label %if.then15.i, label %if.end18.i

if.then15.i:
  %low13.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 2
  %at_low.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 4
  %13 = load i64, ptr %at_low.i, align 8
  %incdec.ptr.i = getelementptr inbounds i64, ptr %next.0193, i64 1
  store i64 %13, ptr %next.0193, align 8
  %14 = load i64, ptr %low12.i, align 8
  store i64 %14, ptr %low13.i, align 8
  br label %if.end18.i

if.end18.i:
  %chosen.addr.0.i = phi ptr [ %incdec.ptr.i, %if.then15.i ], [ %next.0193, %if.end11.i ]
  %high19.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 3
  %15 = load i64, ptr %high19.i, align 8
  %high20.i = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i, i32 3
  %16 = load i64, ptr %high20.i, align 8
  %cmp21.i = icmp ugt i64 %15, %16
  br i1 %cmp21.i, label %if.then22.i, label %if.end40.thread

if.then22.i:
  %at_high.i = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 5
  %17 = load i64, ptr %at_high.i, align 8
  %incdec.ptr23.i = getelementptr inbounds i64, ptr %chosen.addr.0.i, i64 1
  store i64 %17, ptr %chosen.addr.0.i, align 8
  %18 = load i64, ptr %high19.i, align 8
  store i64 %18, ptr %high20.i, align 8
  br label %if.end40.thread

if.end40.thread:
  %retval.0.i = phi ptr [ %next.0193, %if.end ], [ %incdec.ptr23.i, %if.then22.i ], [ %chosen.addr.0.i, %if.end18.i ]
  %19 = load i64, ptr %arrayidx22, align 8
  %20 = load i64, ptr %arrayidx27, align 8
  store i64 %19, ptr %start, align 8
  store i64 %20, ptr %end.i, align 8
  %.compoundliteral.sroa.3.0..sroa_idx78 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  store i64 %0, ptr %.compoundliteral.sroa.3.0..sroa_idx78, align 8
  %.compoundliteral.sroa.4.0..sroa_idx79 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 3
  store i64 %add, ptr %.compoundliteral.sroa.4.0..sroa_idx79, align 8
  %.compoundliteral.sroa.5.0..sroa_idx80 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 4
  store i64 %at.0188, ptr %.compoundliteral.sroa.5.0..sroa_idx80, align 8
  %.compoundliteral.sroa.6.0..sroa_idx81 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 5
  br label %if.end46.sink.split

cleanup:
  %incdec.ptr = getelementptr inbounds i64, ptr %next.0193, i64 1
  br label %cleanup53.sink.split

if.end40:
  %low41.phi.trans.insert = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  %.pre = load i64, ptr %low41.phi.trans.insert, align 8
  %cmp42 = icmp ult i64 %0, %.pre
  br i1 %cmp42, label %if.then43, label %if.end46

if.then43:
  %low41 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 2
  store i64 %0, ptr %low41, align 8
  %at_low45 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 4
  br label %if.end46.sink.split

if.end46.sink.split:
  %.compoundliteral.sroa.6.0..sroa_idx81.sink = phi ptr [ %.compoundliteral.sroa.6.0..sroa_idx81, %if.end40.thread ], [ %at_low45, %if.then43 ]
  %next.2206.ph = phi ptr [ %retval.0.i, %if.end40.thread ], [ %next.0193, %if.then43 ]
  store i64 %at.0188, ptr %.compoundliteral.sroa.6.0..sroa_idx81.sink, align 8
  br label %if.end46

if.end46:
  %next.2206 = phi ptr [ %next.0193, %if.end40 ], [ %next.2206.ph, %if.end46.sink.split ]
  %high47 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 3
  %21 = load i64, ptr %high47, align 8
  %cmp48 = icmp ugt i64 %add, %21
  br i1 %cmp48, label %if.then49, label %cleanup53

if.then49:
  store i64 %add, ptr %high47, align 8
  %at_high51 = getelementptr inbounds %struct.visit, ptr %visits, i64 %2, i32 5
  br label %cleanup53.sink.split

cleanup53.sink.split:
  %next.0193.sink = phi ptr [ %next.0193, %cleanup ], [ %at_high51, %if.then49 ]
  %next.3.ph = phi ptr [ %incdec.ptr, %cleanup ], [ %next.2206, %if.then49 ]
  store i64 %at.0188, ptr %next.0193.sink, align 8
  br label %cleanup53

cleanup53:
  %next.3 = phi ptr [ %next.2206, %if.end46 ], [ %next.3.ph, %cleanup53.sink.split ]
  %inc = add nuw i64 %at.0188, 1
  %exitcond.not = icmp eq i64 %inc, %count
  br i1 %exitcond.not, label %for.cond61.preheader, label %for.body

for.cond.cleanup63:
  %next.4.lcssa = phi ptr [ %next.0.lcssa, %for.cond61.preheader ], [ %retval.0.i180, %report.exit181 ]
  %sub.ptr.lhs.cast = ptrtoint ptr %next.4.lcssa to i64
  %sub.ptr.rhs.cast = ptrtoint ptr %chosen to i64
  %sub.ptr.sub = sub i64 %sub.ptr.lhs.cast, %sub.ptr.rhs.cast
  %sub.ptr.div = ashr exact i64 %sub.ptr.sub, 3
  ret i64 %sub.ptr.div

for.body64:
  %site.0199 = phi i64 [ %inc68, %report.exit181 ], [ 0, %for.cond61.preheader ]
  %next.4198 = phi ptr [ %retval.0.i180, %report.exit181 ], [ %next.0.lcssa, %for.cond61.preheader ]
  %start.i145 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0199, i32 0
  %22 = load i64, ptr %start.i145, align 8
  %end.i146 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0199, i32 1
  %23 = load i64, ptr %end.i146, align 8
  %cmp.i147 = icmp eq i64 %22, %23
  br i1 %cmp.i147, label %report.exit181, label %if.end.i154

if.end.i154:
  %shl.i148 = shl i64 %site.0199, 40
  %add.i149 = add i64 %22, %shl.i148
  %mul.i150 = mul i64 %add.i149, -7046029254386353131
  %shr.i151 = lshr i64 %mul.i150, 45
  %site2.i152 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 0
  %24 = load i64, ptr %site2.i152, align 8
  %cmp3.not.i153 = icmp eq i64 %24, %site.0199
  br i1 %cmp3.not.i153, label %lor.lhs.false.i157, label %if.then7.i164

lor.lhs.false.i157:
  %start4.i155 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 1
  %25 = load i64, ptr %start4.i155, align 8
  %cmp6.not.i156 = icmp eq i64 %25, %22
  br i1 %cmp6.not.i156, label %lor.lhs.false.if.end11_crit_edge.i160, label %if.then7.i164

lor.lhs.false.if.end11_crit_edge.i160:
  %low13.phi.trans.insert.i158 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 2
  %.pre.i159 = load i64, ptr %low13.phi.trans.insert.i158, align 8
  br label %if.end11.i167

if.then7.i164:
  store i64 %site.0199, ptr %site2.i152, align 8
  %.compoundliteral.sroa.2.0..sroa_idx27.i161 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 1
  store i64 %22, ptr %.compoundliteral.sroa.2.0..sroa_idx27.i161, align 8
  %.compoundliteral.sroa.3.0..sroa_idx28.i162 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 2
  store i64 -1, ptr %.compoundliteral.sroa.3.0..sroa_idx28.i162, align 8
  %.compoundliteral.sroa.4.0..sroa_idx29.i163 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 3
  store i64 0, ptr %.compoundliteral.sroa.4.0..sroa_idx29.i163, align 8
  br label %if.end11.i167

if.end11.i167:
  %26 = phi i64 [ %.pre.i159, %lor.lhs.false.if.end11_crit_edge.i160 ], [ -1, %if.then7.i164 ]
  %low12.i165 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0199, i32 2
  %27 = load i64, ptr %low12.i165, align 8
  %cmp14.i166 = icmp ult i64 %27, %26
  br i1 %cmp14.i166, label %if.then15.i171, label %if.end18.i176

if.then15.i171:
  %low13.i168 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 2
  %at_low.i169 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0199, i32 4
  %28 = load i64, ptr %at_low.i169, align 8
  %incdec.ptr.i170 = getelementptr inbounds i64, ptr %next.4198, i64 1
  store i64 %28, ptr %next.4198, align 8
  %29 = load i64, ptr %low12.i165, align 8
  store i64 %29, ptr %low13.i168, align 8
  br label %if.end18.i176

if.end18.i176:
  %chosen.addr.0.i172 = phi ptr [ %incdec.ptr.i170, %if.then15.i171 ], [ %next.4198, %if.end11.i167 ]
  %high19.i173 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0199, i32 3
  %30 = load i64, ptr %high19.i173, align 8
  %high20.i174 = getelementptr inbounds %struct.reached, ptr %table, i64 %shr.i151, i32 3
  %31 = load i64, ptr %high20.i174, align 8
  %cmp21.i175 = icmp ugt i64 %30, %31
  br i1 %cmp21.i175, label %if.then22.i179, label %report.exit181

if.then22.i179:
  %at_high.i177 = getelementptr inbounds %struct.visit, ptr %visits, i64 %site.0199, i32 5
  %32 = load i64, ptr %at_high.i177, align 8
  %incdec.ptr23.i178 = getelementptr inbounds i64, ptr %chosen.addr.0.i172, i64 1
  store i64 %32, ptr %chosen.addr.0.i172, align 8
  %33 = load i64, ptr %high19.i173, align 8
  store i64 %33, ptr %high20.i174, align 8
  br label %report.exit181

report.exit181:
  %retval.0.i180 = phi ptr [ %next.4198, %for.body64 ], [ %incdec.ptr23.i178, %if.then22.i179 ], [ %chosen.addr.0.i172, %if.end18.i176 ]
  %inc68 = add nuw i64 %site.0199, 1
  %exitcond203.not = icmp eq i64 %inc68, %site_count
  br i1 %exitcond203.not, label %for.cond.cleanup63, label %for.body64
}

define internal fastcc i64 @read_rarely(ptr noundef readonly captures(none) %context, ptr noundef readonly captures(none) %place, i64 noundef %address, i64 noundef %size) unnamed_addr {
entry:
  %windows = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %0 = load ptr, ptr %windows, align 8
  %window1 = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  %1 = load i64, ptr %window1, align 8
  %low = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 5
  %2 = load i64, ptr %low, align 8
  %sub = sub i64 %address, %2
  %span.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 6
  %3 = load i64, ptr %span.i, align 8
  %cmp.i = icmp ule i64 %3, %sub
  %sub4.i = sub i64 %3, %sub
  %cmp5.i = icmp ult i64 %sub4.i, %size
  %tobool.not = or i1 %cmp.i, %cmp5.i
  br i1 %tobool.not, label %if.else, label %if.then

if.then:
  %state1.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 8
  %tobool.not32.i = icmp eq i64 %size, 0
  br i1 %tobool.not32.i, label %if.end22, label %for.body.lr.ph.i

for.body.lr.ph.i:
  %4 = load ptr, ptr %state1.i, align 8
  %add.ptr.i = getelementptr inbounds i8, ptr %4, i64 %sub
  %notes.i = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 9
  br label %for.body.i

for.body.i:
  %size.addr.035.i = phi i64 [ %size, %for.body.lr.ph.i ], [ %dec.i, %11 ]
  %state.034.i = phi ptr [ %add.ptr.i, %for.body.lr.ph.i ], [ %incdec.ptr.i, %11 ]
  %seen.033.i = phi i64 [ 0, %for.body.lr.ph.i ], [ %or.i, %11 ]
  %5 = load i8, ptr %state.034.i, align 1
  %.off.i = add i8 %5, -3
  %switch.i = icmp ult i8 %.off.i, 2
  br i1 %switch.i, label %if.then.i, label %if.end11.i

if.then.i:
  %6 = load ptr, ptr %notes.i, align 8
  %7 = load ptr, ptr %state1.i, align 8
  %sub.ptr.lhs.cast.i = ptrtoint ptr %state.034.i to i64
  %sub.ptr.rhs.cast.i = ptrtoint ptr %7 to i64
  %sub.ptr.sub.i = sub i64 %sub.ptr.lhs.cast.i, %sub.ptr.rhs.cast.i
  %arrayidx.i = getelementptr inbounds i8, ptr %6, i64 %sub.ptr.sub.i
  %8 = load i8, ptr %arrayidx.i, align 1
  %cmp8.not.i = icmp eq i8 %8, 3
  br i1 %cmp8.not.i, label %if.end11.thread.i, label %if.then10.i

if.then10.i:
  store i8 %5, ptr %arrayidx.i, align 1
  br label %if.end11.thread.i

if.end11.thread.i:
  store i8 1, ptr %state.034.i, align 1
  br label %9

if.end11.i:
  %cmp13.i = icmp ult i8 %5, 5
  br i1 %cmp13.i, label %9, label %11

9:
  %10 = phi i8 [ 1, %if.end11.thread.i ], [ %5, %if.end11.i ]
  br label %11

11:
  %12 = phi i8 [ %10, %9 ], [ 5, %if.end11.i ]
  %spec.select.i = zext i8 %12 to i32
  %shl.i = shl nuw nsw i32 1, %spec.select.i
  %conv16.i = zext i32 %shl.i to i64
  %or.i = or i64 %seen.033.i, %conv16.i
  %dec.i = add i64 %size.addr.035.i, -1
  %incdec.ptr.i = getelementptr inbounds i8, ptr %state.034.i, i64 1
  %tobool.not.i = icmp eq i64 %dec.i, 0
  br i1 %tobool.not.i, label %states_read.exit, label %for.body.i

states_read.exit:
  br i1 %tobool.not32.i, label %if.end22, label %for.body.lr.ph

for.body.lr.ph:
  %data = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 7
  %13 = load ptr, ptr %data, align 8
  br label %for.body

for.body:
  %value.0119 = phi i64 [ 0, %for.body.lr.ph ], [ %or, %for.body ]
  %index.0118 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %add = add i64 %index.0118, %sub
  %arrayidx3 = getelementptr inbounds i8, ptr %13, i64 %add
  %14 = load i8, ptr %arrayidx3, align 1
  %conv = zext i8 %14 to i64
  %mul = shl i64 %index.0118, 3
  %shl = shl i64 %conv, %mul
  %or = or i64 %shl, %value.0119
  %inc = add nuw i64 %index.0118, 1
  %exitcond.not = icmp eq i64 %inc, %size
  br i1 %exitcond.not, label %if.end22, label %for.body

if.else:
  %is_open = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 3
  %15 = load i64, ptr %is_open, align 8
  %tobool4.not = icmp eq i64 %15, 0
  br i1 %tobool4.not, label %cleanup.thread, label %land.end

land.end:
  %start = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 0
  %16 = load i64, ptr %start, align 8
  %sub5 = sub i64 %address, %16
  %end = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 1
  %17 = load i64, ptr %end, align 8
  %sub7 = sub i64 %17, %16
  %cmp8 = icmp uge i64 %sub5, %sub7
  %cmp10 = icmp ugt i64 %3, %sub
  %add12 = add i64 %size, -1
  %sub13 = add i64 %add12, %sub
  %cmp15 = icmp ult i64 %sub13, %3
  %18 = select i1 %cmp8, i1 true, i1 %cmp10
  %or.cond = select i1 %18, i1 true, i1 %cmp15
  br i1 %or.cond, label %cleanup.thread, label %if.end22

cleanup.thread:
  %call20 = tail call fastcc i64 @ask(ptr noundef nonnull %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1, i64 noundef 0)
  br label %cleanup59

if.end22:
  %seen.0 = phi i64 [ 1, %land.end ], [ %or.i, %states_read.exit ], [ 0, %if.then ], [ %or.i, %for.body ]
  %value.1 = phi i64 [ 0, %land.end ], [ 0, %states_read.exit ], [ 0, %if.then ], [ %or, %for.body ]
  %zeros = getelementptr inbounds %struct.window, ptr %0, i64 %1, i32 10
  %19 = load i64, ptr %zeros, align 8
  %cmp23 = icmp ugt i64 %19, 1
  br i1 %cmp23, label %if.then30, label %lor.lhs.false25

lor.lhs.false25:
  %cmp27 = icmp ne i64 %19, 1
  %and = and i64 %seen.0, 2
  %tobool29.not = icmp eq i64 %and, 0
  %or.cond115 = select i1 %cmp27, i1 true, i1 %tobool29.not
  br i1 %or.cond115, label %if.end32, label %if.then30

if.then30:
  br label %if.end32

if.end32:
  %tolerated.0 = phi i64 [ 3, %if.then30 ], [ 2, %lor.lhs.false25 ]
  %cmp34 = icmp eq i64 %19, 3
  %or37 = or i64 %tolerated.0, 4
  %spec.select = select i1 %cmp34, i64 %or37, i64 %tolerated.0
  %neg = xor i64 %spec.select, -1
  %and39 = and i64 %seen.0, %neg
  %tobool40.not = icmp eq i64 %and39, 0
  br i1 %tobool40.not, label %cleanup59, label %if.end42

if.end42:
  %invented_low = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 2
  %20 = load i64, ptr %invented_low, align 8
  %sub43 = sub i64 %address, %20
  %cmp44 = icmp eq i64 %seen.0, 1
  br i1 %cmp44, label %land.lhs.true46, label %if.end55

land.lhs.true46:
  %invented_span = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 3
  %21 = load i64, ptr %invented_span, align 8
  %cmp47 = icmp ult i64 %sub43, %21
  br i1 %cmp47, label %land.lhs.true49, label %if.end55

land.lhs.true49:
  %sub50 = add i64 %size, -1
  %and51 = and i64 %sub43, %sub50
  %tobool52.not = icmp eq i64 %and51, 0
  br i1 %tobool52.not, label %if.then53, label %if.end55

if.then53:
  %invented = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 4
  %22 = load ptr, ptr %invented, align 8
  %23 = tail call i64 @llvm.cttz.i64(i64 %size, i1 true)
  %shr = lshr i64 %sub43, %23
  %arrayidx54 = getelementptr inbounds i64, ptr %22, i64 %shr
  %24 = load i64, ptr %arrayidx54, align 8
  br label %cleanup59

if.end55:
  %call56 = tail call fastcc i64 @ask(ptr noundef %context, ptr noundef nonnull %place, i64 noundef %address, i64 noundef 1, i64 noundef 0)
  br label %cleanup59

cleanup59:
  %retval.3 = phi i64 [ %value.1, %if.end32 ], [ %call56, %if.end55 ], [ %24, %if.then53 ], [ %call20, %cleanup.thread ]
  ret i64 %retval.3
}

define internal fastcc ptr @search(ptr noundef readonly captures(none) %context, ptr noundef writeonly captures(none) %place, i64 noundef %address) unnamed_addr {
entry:
  %window_count = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 4
  %0 = load i64, ptr %window_count, align 8
  %cmp18 = icmp ugt i64 %0, 1
  br i1 %cmp18, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %starts = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 3
  %1 = load ptr, ptr %starts, align 8
  br label %for.body

for.cond.cleanup:
  %first.0.lcssa = phi i64 [ 0, %entry ], [ %first.0.add, %for.body ]
  %window = getelementptr inbounds %struct.place, ptr %place, i64 0, i32 1
  store i64 %first.0.lcssa, ptr %window, align 8
  %windows = getelementptr inbounds %struct.context, ptr %context, i64 0, i32 2
  %2 = load ptr, ptr %windows, align 8
  %arrayidx5 = getelementptr inbounds %struct.window, ptr %2, i64 %first.0.lcssa
  ret ptr %arrayidx5

for.body:
  %count.020 = phi i64 [ %0, %for.body.lr.ph ], [ %sub, %for.body ]
  %first.019 = phi i64 [ 0, %for.body.lr.ph ], [ %first.0.add, %for.body ]
  %div = lshr i64 %count.020, 1
  %add = add i64 %div, %first.019
  %arrayidx = getelementptr inbounds i64, ptr %1, i64 %add
  %3 = load i64, ptr %arrayidx, align 8
  %cmp1.not = icmp ugt i64 %3, %address
  %first.0.add = select i1 %cmp1.not, i64 %first.019, i64 %add
  %sub = sub i64 %count.020, %div
  %cmp = icmp ugt i64 %sub, 1
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}
