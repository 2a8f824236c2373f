; ModuleID = 'src/goto_duff.c'
source_filename = "src/goto_duff.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@split_fields.action = internal unnamed_addr constant [5 x i8*] [i8* blockaddress(@split_fields, %8), i8* blockaddress(@split_fields, %26), i8* blockaddress(@split_fields, %25), i8* blockaddress(@split_fields, %18), i8* blockaddress(@split_fields, %91)], align 16
@split_fields.kind = internal unnamed_addr constant <{ [45 x i8], [211 x i8] }> <{ [45 x i8] c"\04\00\00\00\00\00\00\00\00\00\02\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\03\00\00\00\00\00\00\00\00\00\01", [211 x i8] zeroinitializer }>, align 16

; Function Attrs: nofree norecurse nosync nounwind uwtable
define dso_local i32 @split_fields(i8* noundef %0, i16* nocapture noundef writeonly %1, i32* nocapture noundef %2) #0 {
  br label %4

4:                                                ; preds = %80, %3
  %5 = phi i8* [ %10, %80 ], [ %0, %3 ]
  %6 = phi i32 [ %89, %80 ], [ 0, %3 ]
  %7 = phi i32 [ %90, %80 ], [ 0, %3 ]
  br label %8

8:                                                ; preds = %22, %4, %8
  %9 = phi i8* [ %10, %8 ], [ %5, %4 ], [ %23, %22 ]
  %10 = getelementptr inbounds i8, i8* %9, i64 1
  %11 = load i8, i8* %9, align 1, !tbaa !5
  %12 = zext i8 %11 to i64
  %13 = getelementptr inbounds [256 x i8], [256 x i8]* bitcast (<{ [45 x i8], [211 x i8] }>* @split_fields.kind to [256 x i8]*), i64 0, i64 %12
  %14 = load i8, i8* %13, align 1, !tbaa !5
  %15 = zext i8 %14 to i64
  %16 = getelementptr inbounds [5 x i8*], [5 x i8*]* @split_fields.action, i64 0, i64 %15
  %17 = load i8*, i8** %16, align 8, !tbaa !8
  indirectbr i8* %17, [label %8, label %26, label %25, label %18, label %91]

18:                                               ; preds = %22, %8
  %19 = phi i8* [ %10, %8 ], [ %23, %22 ]
  %20 = load i8, i8* %19, align 1, !tbaa !5
  %21 = icmp eq i8 %20, 0
  br i1 %21, label %91, label %22

22:                                               ; preds = %18
  %23 = getelementptr inbounds i8, i8* %19, i64 1
  %24 = icmp eq i8 %20, 34
  br i1 %24, label %8, label %18

25:                                               ; preds = %8
  br label %26

26:                                               ; preds = %25, %8
  %27 = phi i1 [ false, %25 ], [ true, %8 ]
  %28 = ptrtoint i8* %10 to i64
  %29 = ptrtoint i8* %5 to i64
  %30 = sub i64 %28, %29
  %31 = icmp sgt i64 %30, 1
  br i1 %31, label %35, label %32

32:                                               ; preds = %26
  %33 = trunc i64 %30 to i32
  %34 = add i32 %33, -1
  br label %80

35:                                               ; preds = %26
  %36 = mul nsw i32 %6, 6
  %37 = add nsw i32 %36, %7
  %38 = mul nsw i32 %37, 24
  %39 = sext i32 %38 to i64
  %40 = getelementptr inbounds i16, i16* %1, i64 %39
  %41 = trunc i64 %30 to i32
  %42 = add i32 %41, -1
  %43 = add i32 %41, 2
  %44 = sdiv i32 %43, 4
  %45 = srem i32 %42, 4
  switch i32 %45, label %80 [
    i32 0, label %46
    i32 3, label %54
    i32 2, label %62
    i32 1, label %70
  ]

46:                                               ; preds = %70, %35
  %47 = phi i8* [ %74, %70 ], [ %5, %35 ]
  %48 = phi i16* [ %77, %70 ], [ %40, %35 ]
  %49 = phi i32 [ %78, %70 ], [ %44, %35 ]
  %50 = getelementptr inbounds i8, i8* %47, i64 1
  %51 = load i8, i8* %47, align 1, !tbaa !5
  %52 = zext i8 %51 to i16
  %53 = getelementptr inbounds i16, i16* %48, i64 1
  store i16 %52, i16* %48, align 2, !tbaa !10
  br label %54

54:                                               ; preds = %46, %35
  %55 = phi i8* [ %50, %46 ], [ %5, %35 ]
  %56 = phi i16* [ %53, %46 ], [ %40, %35 ]
  %57 = phi i32 [ %49, %46 ], [ %44, %35 ]
  %58 = getelementptr inbounds i8, i8* %55, i64 1
  %59 = load i8, i8* %55, align 1, !tbaa !5
  %60 = zext i8 %59 to i16
  %61 = getelementptr inbounds i16, i16* %56, i64 1
  store i16 %60, i16* %56, align 2, !tbaa !10
  br label %62

62:                                               ; preds = %54, %35
  %63 = phi i8* [ %58, %54 ], [ %5, %35 ]
  %64 = phi i16* [ %61, %54 ], [ %40, %35 ]
  %65 = phi i32 [ %57, %54 ], [ %44, %35 ]
  %66 = getelementptr inbounds i8, i8* %63, i64 1
  %67 = load i8, i8* %63, align 1, !tbaa !5
  %68 = zext i8 %67 to i16
  %69 = getelementptr inbounds i16, i16* %64, i64 1
  store i16 %68, i16* %64, align 2, !tbaa !10
  br label %70

70:                                               ; preds = %62, %35
  %71 = phi i8* [ %5, %35 ], [ %66, %62 ]
  %72 = phi i16* [ %40, %35 ], [ %69, %62 ]
  %73 = phi i32 [ %44, %35 ], [ %65, %62 ]
  %74 = getelementptr inbounds i8, i8* %71, i64 1
  %75 = load i8, i8* %71, align 1, !tbaa !5
  %76 = zext i8 %75 to i16
  %77 = getelementptr inbounds i16, i16* %72, i64 1
  store i16 %76, i16* %72, align 2, !tbaa !10
  %78 = add nsw i32 %73, -1
  %79 = icmp sgt i32 %73, 1
  br i1 %79, label %46, label %80, !llvm.loop !12

80:                                               ; preds = %32, %70, %35
  %81 = phi i32 [ %34, %32 ], [ %42, %70 ], [ %42, %35 ]
  %82 = add nsw i32 %7, 1
  %83 = sext i32 %7 to i64
  %84 = getelementptr inbounds i32, i32* %2, i64 %83
  %85 = load i32, i32* %84, align 4, !tbaa !14
  %86 = add i32 %81, %85
  store i32 %86, i32* %84, align 4, !tbaa !14
  %87 = xor i1 %27, true
  %88 = zext i1 %87 to i32
  %89 = add nuw nsw i32 %6, %88
  %90 = select i1 %27, i32 %82, i32 0
  br label %4

91:                                               ; preds = %18, %8
  %92 = phi i32 [ %6, %8 ], [ -1, %18 ]
  ret i32 %92
}

attributes #0 = { nofree norecurse nosync nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 1}
!4 = !{!"Debian clang version 14.0.6"}
!5 = !{!6, !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"any pointer", !6, i64 0}
!10 = !{!11, !11, i64 0}
!11 = !{!"short", !6, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !6, i64 0}
