; ModuleID = 'src/main_tree.c'
source_filename = "src/main_tree.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@by_depth = dso_local local_unnamed_addr global [40 x [16 x i32]] zeroinitializer, align 16
@visits = dso_local local_unnamed_addr global [512 x i32] zeroinitializer, align 16
@.str = private unnamed_addr constant [2 x i8] c"t\00", align 1
@.str.1 = private unnamed_addr constant [16 x i8] c"src/main_tree.c\00", align 1
@__PRETTY_FUNCTION__.insert = private unnamed_addr constant [40 x i8] c"node *insert(node *, int, unsigned int)\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() local_unnamed_addr #0 {
  br label %4

1:                                                ; preds = %4
  %2 = tail call fastcc ptr @flatten(ptr noundef %16, i32 noundef 0, ptr noundef null)
  %3 = icmp eq ptr %2, null
  br i1 %3, label %19, label %21

4:                                                ; preds = %0, %4
  %5 = phi ptr [ null, %0 ], [ %16, %4 ]
  %6 = phi i32 [ 0, %0 ], [ %17, %4 ]
  %7 = phi i32 [ 88172645, %0 ], [ %13, %4 ]
  %8 = shl i32 %7, 13
  %9 = xor i32 %8, %7
  %10 = lshr i32 %9, 17
  %11 = xor i32 %10, %9
  %12 = shl i32 %11, 5
  %13 = xor i32 %12, %11
  %14 = urem i32 %13, 509
  %15 = lshr i32 %13, 9
  %16 = tail call fastcc ptr @insert(ptr noundef %5, i32 noundef %14, i32 noundef %15)
  %17 = add nuw nsw i32 %6, 1
  %18 = icmp eq i32 %17, 260
  br i1 %18, label %1, label %4, !llvm.loop !5

19:                                               ; preds = %21, %1
  %20 = phi i32 [ 0, %1 ], [ %35, %21 ]
  ret i32 %20

21:                                               ; preds = %1, %21
  %22 = phi ptr [ %34, %21 ], [ %2, %1 ]
  %23 = phi i32 [ %35, %21 ], [ 0, %1 ]
  %24 = getelementptr inbounds i8, ptr %22, i64 12
  %25 = load i32, ptr %24, align 4, !tbaa !7
  %26 = sext i32 %25 to i64
  %27 = getelementptr inbounds i8, ptr %22, i64 8
  %28 = load i32, ptr %27, align 8, !tbaa !13
  %29 = srem i32 %28, 16
  %30 = sext i32 %29 to i64
  %31 = getelementptr inbounds [40 x [16 x i32]], ptr @by_depth, i64 0, i64 %26, i64 %30
  %32 = load i32, ptr %31, align 4, !tbaa !14
  %33 = add nsw i32 %32, %23
  store i32 %33, ptr %31, align 4, !tbaa !14
  %34 = load ptr, ptr %22, align 8, !tbaa !15
  tail call void @free(ptr noundef nonnull %22) #5
  %35 = add nuw nsw i32 %23, 1
  %36 = icmp eq ptr %34, null
  br i1 %36, label %19, label %21, !llvm.loop !16
}

; Function Attrs: nounwind uwtable
define internal fastcc ptr @insert(ptr noundef %0, i32 noundef %1, i32 noundef %2) unnamed_addr #0 {
  %4 = icmp eq ptr %0, null
  br i1 %4, label %5, label %13

5:                                                ; preds = %3
  %6 = tail call noalias dereferenceable_or_null(24) ptr @calloc(i64 noundef 1, i64 noundef 24) #6
  %7 = icmp eq ptr %6, null
  br i1 %7, label %8, label %9

8:                                                ; preds = %5
  tail call void @__assert_fail(ptr noundef nonnull @.str, ptr noundef nonnull @.str.1, i32 noundef 16, ptr noundef nonnull @__PRETTY_FUNCTION__.insert) #7
  unreachable

9:                                                ; preds = %5
  %10 = trunc nuw nsw i32 %1 to i16
  %11 = getelementptr inbounds i8, ptr %6, i64 20
  store i16 %10, ptr %11, align 4, !tbaa !17
  %12 = getelementptr inbounds i8, ptr %6, i64 16
  store i32 %2, ptr %12, align 8, !tbaa !20
  br label %42

13:                                               ; preds = %3
  %14 = getelementptr inbounds i8, ptr %0, i64 20
  %15 = load i16, ptr %14, align 4, !tbaa !17
  %16 = sext i16 %15 to i64
  %17 = getelementptr inbounds [512 x i32], ptr @visits, i64 0, i64 %16
  %18 = load i32, ptr %17, align 4, !tbaa !14
  %19 = add nsw i32 %18, 1
  store i32 %19, ptr %17, align 4, !tbaa !14
  %20 = sext i16 %15 to i32
  %21 = icmp eq i32 %20, %1
  br i1 %21, label %22, label %26

22:                                               ; preds = %13
  %23 = getelementptr inbounds i8, ptr %0, i64 22
  %24 = load i16, ptr %23, align 2, !tbaa !21
  %25 = add i16 %24, 1
  store i16 %25, ptr %23, align 2, !tbaa !21
  br label %42

26:                                               ; preds = %13
  %27 = icmp slt i32 %20, %1
  %28 = zext i1 %27 to i64
  %29 = getelementptr inbounds [2 x ptr], ptr %0, i64 0, i64 %28
  %30 = load ptr, ptr %29, align 8, !tbaa !22
  %31 = tail call fastcc ptr @insert(ptr noundef %30, i32 noundef %1, i32 noundef %2)
  store ptr %31, ptr %29, align 8, !tbaa !22
  %32 = getelementptr inbounds i8, ptr %31, i64 16
  %33 = load i32, ptr %32, align 8, !tbaa !20
  %34 = getelementptr inbounds i8, ptr %0, i64 16
  %35 = load i32, ptr %34, align 8, !tbaa !20
  %36 = icmp ugt i32 %33, %35
  br i1 %36, label %37, label %42

37:                                               ; preds = %26
  %38 = xor i1 %27, true
  %39 = zext i1 %38 to i64
  %40 = getelementptr inbounds [2 x ptr], ptr %31, i64 0, i64 %39
  %41 = load ptr, ptr %40, align 8, !tbaa !22
  store ptr %41, ptr %29, align 8, !tbaa !22
  store ptr %0, ptr %40, align 8, !tbaa !22
  br label %42

42:                                               ; preds = %37, %26, %22, %9
  %43 = phi ptr [ %0, %22 ], [ %6, %9 ], [ %31, %37 ], [ %0, %26 ]
  ret ptr %43
}

; Function Attrs: nounwind uwtable
define internal fastcc noundef ptr @flatten(ptr noundef %0, i32 noundef %1, ptr noundef %2) unnamed_addr #0 {
  %4 = icmp eq ptr %0, null
  br i1 %4, label %25, label %5

5:                                                ; preds = %3, %5
  %6 = phi ptr [ %9, %5 ], [ %2, %3 ]
  %7 = phi i32 [ %12, %5 ], [ %1, %3 ]
  %8 = phi ptr [ %23, %5 ], [ %0, %3 ]
  %9 = tail call noalias dereferenceable_or_null(16) ptr @malloc(i64 noundef 16) #8
  %10 = getelementptr inbounds i8, ptr %8, i64 8
  %11 = load ptr, ptr %10, align 8, !tbaa !22
  %12 = add nsw i32 %7, 1
  %13 = tail call fastcc ptr @flatten(ptr noundef %11, i32 noundef %12, ptr noundef %6)
  %14 = getelementptr inbounds i8, ptr %8, i64 20
  %15 = load i16, ptr %14, align 4, !tbaa !17
  %16 = sext i16 %15 to i32
  %17 = getelementptr inbounds i8, ptr %8, i64 22
  %18 = load i16, ptr %17, align 2, !tbaa !21
  %19 = sext i16 %18 to i32
  %20 = add nsw i32 %19, %16
  store ptr %13, ptr %9, align 8, !tbaa !22
  %21 = getelementptr inbounds i8, ptr %9, i64 8
  store i32 %20, ptr %21, align 8, !tbaa !14
  %22 = getelementptr inbounds i8, ptr %9, i64 12
  store i32 %7, ptr %22, align 4, !tbaa !14
  %23 = load ptr, ptr %8, align 8, !tbaa !22
  tail call void @free(ptr noundef nonnull %8) #5
  %24 = icmp eq ptr %23, null
  br i1 %24, label %25, label %5

25:                                               ; preds = %5, %3
  %26 = phi ptr [ %2, %3 ], [ %9, %5 ]
  ret ptr %26
}

; Function Attrs: mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @free(ptr allocptr nocapture noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: noreturn nounwind
declare void @__assert_fail(ptr noundef, ptr noundef, i32 noundef, ptr noundef) local_unnamed_addr #3

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #4

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind }
attributes #6 = { nounwind allocsize(0,1) }
attributes #7 = { noreturn nounwind }
attributes #8 = { nounwind allocsize(0) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!8, !12, i64 12}
!8 = !{!"link", !9, i64 0, !12, i64 8, !12, i64 12}
!9 = !{!"any pointer", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = !{!"int", !10, i64 0}
!13 = !{!8, !12, i64 8}
!14 = !{!12, !12, i64 0}
!15 = !{!8, !9, i64 0}
!16 = distinct !{!16, !6}
!17 = !{!18, !19, i64 20}
!18 = !{!"node", !10, i64 0, !12, i64 16, !19, i64 20, !19, i64 22}
!19 = !{!"short", !10, i64 0}
!20 = !{!18, !12, i64 16}
!21 = !{!18, !19, i64 22}
!22 = !{!9, !9, i64 0}
