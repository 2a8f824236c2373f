; ModuleID = 'src/main_pivot.c'
source_filename = "src/main_pivot.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@pivot_of = dso_local local_unnamed_addr global [26 x i32] zeroinitializer, align 16
@multipliers = dso_local local_unnamed_addr global [26 x [26 x double]] zeroinitializer, align 16
@stderr = external local_unnamed_addr global ptr, align 8
@.str = private unnamed_addr constant [15 x i8] c"last pivot %g\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = tail call noalias dereferenceable_or_null(208) ptr @malloc(i64 noundef 208) #7
  %2 = icmp eq ptr %1, null
  br i1 %2, label %3, label %7

3:                                                ; preds = %0
  tail call void @exit(i32 noundef 1) #8
  unreachable

4:                                                ; preds = %7
  %5 = add nuw nsw i64 %8, 1
  %6 = icmp eq i64 %5, 26
  br i1 %6, label %13, label %7, !llvm.loop !5

7:                                                ; preds = %0, %4
  %8 = phi i64 [ %5, %4 ], [ 0, %0 ]
  %9 = tail call noalias dereferenceable_or_null(208) ptr @calloc(i64 noundef 26, i64 noundef 8) #9
  %10 = getelementptr inbounds ptr, ptr %1, i64 %8
  store ptr %9, ptr %10, align 8, !tbaa !8
  %11 = icmp eq ptr %9, null
  br i1 %11, label %12, label %4

12:                                               ; preds = %7
  tail call void @exit(i32 noundef 1) #8
  unreachable

13:                                               ; preds = %4
  %14 = tail call noalias dereferenceable_or_null(104) ptr @malloc(i64 noundef 104) #7
  br label %15

15:                                               ; preds = %13, %21
  %16 = phi i64 [ 0, %13 ], [ %22, %21 ]
  %17 = phi i32 [ 2024, %13 ], [ %28, %21 ]
  %18 = getelementptr inbounds i32, ptr %14, i64 %16
  %19 = trunc nuw nsw i64 %16 to i32
  store i32 %19, ptr %18, align 4, !tbaa !12
  %20 = getelementptr inbounds ptr, ptr %1, i64 %16
  br label %24

21:                                               ; preds = %40
  %22 = add nuw nsw i64 %16, 1
  %23 = icmp eq i64 %22, 26
  br i1 %23, label %53, label %15, !llvm.loop !14

24:                                               ; preds = %15, %40
  %25 = phi i64 [ 0, %15 ], [ %41, %40 ]
  %26 = phi i32 [ %17, %15 ], [ %28, %40 ]
  %27 = mul i32 %26, 1664525
  %28 = add i32 %27, 1013904223
  %29 = icmp ugt i32 %28, 1073741823
  %30 = icmp eq i64 %16, %25
  %31 = or i1 %30, %29
  br i1 %31, label %32, label %40

32:                                               ; preds = %24
  %33 = lshr i32 %28, 8
  %34 = and i32 %33, 65535
  %35 = uitofp nneg i32 %34 to double
  %36 = fmul double %35, 0x3F00000000000000
  %37 = fadd double %36, -1.000000e+00
  %38 = load ptr, ptr %20, align 8, !tbaa !8
  %39 = getelementptr inbounds double, ptr %38, i64 %25
  store double %37, ptr %39, align 8, !tbaa !15
  br label %40

40:                                               ; preds = %24, %32
  %41 = add nuw nsw i64 %25, 1
  %42 = icmp eq i64 %41, 26
  br i1 %42, label %21, label %24, !llvm.loop !17

43:                                               ; preds = %111, %61
  %44 = add nuw nsw i64 %55, 1
  %45 = icmp eq i64 %56, 26
  br i1 %45, label %46, label %53, !llvm.loop !18

46:                                               ; preds = %43
  %47 = load ptr, ptr @stderr, align 8, !tbaa !8
  %48 = getelementptr inbounds i8, ptr %1, i64 200
  %49 = load ptr, ptr %48, align 8, !tbaa !8
  %50 = getelementptr inbounds i8, ptr %49, i64 200
  %51 = load double, ptr %50, align 8, !tbaa !15
  %52 = tail call i32 (ptr, ptr, ...) @fprintf(ptr noundef %47, ptr noundef nonnull @.str, double noundef %51) #10
  br label %124

53:                                               ; preds = %21, %43
  %54 = phi i64 [ %56, %43 ], [ 0, %21 ]
  %55 = phi i64 [ %44, %43 ], [ 1, %21 ]
  %56 = add nuw nsw i64 %54, 1
  %57 = icmp ult i64 %54, 25
  %58 = trunc nuw nsw i64 %54 to i32
  br i1 %57, label %59, label %61

59:                                               ; preds = %53
  %60 = trunc nuw nsw i64 %54 to i32
  br label %78

61:                                               ; preds = %78, %53
  %62 = phi i32 [ %58, %53 ], [ %94, %78 ]
  %63 = sext i32 %62 to i64
  %64 = getelementptr inbounds ptr, ptr %1, i64 %63
  %65 = load ptr, ptr %64, align 8, !tbaa !8
  %66 = getelementptr inbounds ptr, ptr %1, i64 %54
  %67 = load ptr, ptr %66, align 8, !tbaa !8
  store ptr %67, ptr %64, align 8, !tbaa !8
  store ptr %65, ptr %66, align 8, !tbaa !8
  %68 = getelementptr inbounds i32, ptr %14, i64 %63
  %69 = load i32, ptr %68, align 4, !tbaa !12
  %70 = getelementptr inbounds i32, ptr %14, i64 %54
  %71 = load i32, ptr %70, align 4, !tbaa !12
  store i32 %71, ptr %68, align 4, !tbaa !12
  store i32 %69, ptr %70, align 4, !tbaa !12
  %72 = sext i32 %69 to i64
  %73 = getelementptr inbounds [26 x i32], ptr @pivot_of, i64 0, i64 %72
  %74 = trunc nuw nsw i64 %54 to i32
  store i32 %74, ptr %73, align 4, !tbaa !12
  %75 = icmp ult i64 %54, 25
  br i1 %75, label %76, label %43

76:                                               ; preds = %61
  %77 = getelementptr inbounds double, ptr %65, i64 %54
  br label %97

78:                                               ; preds = %59, %78
  %79 = phi i64 [ %55, %59 ], [ %95, %78 ]
  %80 = phi i32 [ %60, %59 ], [ %94, %78 ]
  %81 = getelementptr inbounds ptr, ptr %1, i64 %79
  %82 = load ptr, ptr %81, align 8, !tbaa !8
  %83 = getelementptr inbounds double, ptr %82, i64 %54
  %84 = load double, ptr %83, align 8, !tbaa !15
  %85 = tail call double @llvm.fabs.f64(double %84)
  %86 = sext i32 %80 to i64
  %87 = getelementptr inbounds ptr, ptr %1, i64 %86
  %88 = load ptr, ptr %87, align 8, !tbaa !8
  %89 = getelementptr inbounds double, ptr %88, i64 %54
  %90 = load double, ptr %89, align 8, !tbaa !15
  %91 = tail call double @llvm.fabs.f64(double %90)
  %92 = fcmp ogt double %85, %91
  %93 = trunc nuw nsw i64 %79 to i32
  %94 = select i1 %92, i32 %93, i32 %80
  %95 = add nuw nsw i64 %79, 1
  %96 = icmp eq i64 %95, 26
  br i1 %96, label %61, label %78, !llvm.loop !19

97:                                               ; preds = %76, %111
  %98 = phi i64 [ %55, %76 ], [ %112, %111 ]
  %99 = getelementptr inbounds ptr, ptr %1, i64 %98
  %100 = load ptr, ptr %99, align 8, !tbaa !8
  %101 = getelementptr inbounds double, ptr %100, i64 %54
  %102 = load double, ptr %101, align 8, !tbaa !15
  %103 = load double, ptr %77, align 8, !tbaa !15
  %104 = fdiv double %102, %103
  %105 = getelementptr inbounds i32, ptr %14, i64 %98
  %106 = load i32, ptr %105, align 4, !tbaa !12
  %107 = sext i32 %106 to i64
  %108 = getelementptr inbounds [26 x [26 x double]], ptr @multipliers, i64 0, i64 %107, i64 %72
  store double %104, ptr %108, align 8, !tbaa !15
  %109 = fneg double %104
  %110 = getelementptr inbounds [26 x [26 x double]], ptr @multipliers, i64 0, i64 %72, i64 %107
  store double %109, ptr %110, align 8, !tbaa !15
  br label %114

111:                                              ; preds = %114
  %112 = add nuw nsw i64 %98, 1
  %113 = icmp eq i64 %112, 26
  br i1 %113, label %43, label %97, !llvm.loop !20

114:                                              ; preds = %97, %114
  %115 = phi i64 [ %54, %97 ], [ %121, %114 ]
  %116 = getelementptr inbounds double, ptr %65, i64 %115
  %117 = load double, ptr %116, align 8, !tbaa !15
  %118 = getelementptr inbounds double, ptr %100, i64 %115
  %119 = load double, ptr %118, align 8, !tbaa !15
  %120 = tail call double @llvm.fmuladd.f64(double %109, double %117, double %119)
  store double %120, ptr %118, align 8, !tbaa !15
  %121 = add nuw nsw i64 %115, 1
  %122 = icmp eq i64 %121, 26
  br i1 %122, label %111, label %114, !llvm.loop !21

123:                                              ; preds = %124
  tail call void @free(ptr noundef %1) #11
  tail call void @free(ptr noundef %14) #11
  ret i32 0

124:                                              ; preds = %46, %124
  %125 = phi i64 [ 0, %46 ], [ %128, %124 ]
  %126 = getelementptr inbounds ptr, ptr %1, i64 %125
  %127 = load ptr, ptr %126, align 8, !tbaa !8
  tail call void @free(ptr noundef %127) #11
  %128 = add nuw nsw i64 %125, 1
  %129 = icmp eq i64 %128, 26
  br i1 %129, label %123, label %124, !llvm.loop !22
}

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fabs.f64(double) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #2

; Function Attrs: nofree nounwind
declare noundef i32 @fprintf(ptr nocapture noundef, ptr nocapture noundef readonly, ...) local_unnamed_addr #3

; Function Attrs: mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @free(ptr allocptr nocapture noundef) local_unnamed_addr #4

; Function Attrs: noreturn nounwind
declare void @exit(i32 noundef) local_unnamed_addr #5

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #6

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nounwind allocsize(0) }
attributes #8 = { noreturn nounwind }
attributes #9 = { nounwind allocsize(0,1) }
attributes #10 = { cold nounwind }
attributes #11 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!5 = distinct !{!5, !6, !7}
!6 = !{!"llvm.loop.mustprogress"}
!7 = !{!"llvm.loop.unroll.disable"}
!8 = !{!9, !9, i64 0}
!9 = !{!"any pointer", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = !{!13, !13, i64 0}
!13 = !{!"int", !10, i64 0}
!14 = distinct !{!14, !6, !7}
!15 = !{!16, !16, i64 0}
!16 = !{!"double", !10, i64 0}
!17 = distinct !{!17, !6, !7}
!18 = distinct !{!18, !6, !7}
!19 = distinct !{!19, !6, !7}
!20 = distinct !{!20, !6, !7}
!21 = distinct !{!21, !6, !7}
!22 = distinct !{!22, !6, !7}
