; ModuleID = 'src/escape_bins.c'
source_filename = "src/escape_bins.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i32 @escape(i32 noundef %0, i32 noundef %1, double noundef %2, double noundef %3, ptr noundef readonly captures(none) %4, ptr noundef writeonly captures(none) %5, ptr noundef captures(none) %6) local_unnamed_addr #0 {
  %8 = icmp sgt i32 %1, 0
  br i1 %8, label %9, label %26

9:                                                ; preds = %7
  %10 = icmp sgt i32 %0, 0
  %11 = lshr i32 %1, 1
  %12 = zext i32 %0 to i64
  %13 = zext nneg i32 %1 to i64
  %14 = zext nneg i32 %0 to i64
  br label %15

15:                                               ; preds = %9, %28
  %16 = phi i64 [ 0, %9 ], [ %30, %28 ]
  %17 = phi i32 [ 0, %9 ], [ %29, %28 ]
  br i1 %10, label %18, label %28

18:                                               ; preds = %15
  %19 = trunc i64 %16 to i32
  %20 = sub i32 %19, %11
  %21 = sitofp i32 %20 to double
  %22 = fadd double %21, 3.700000e-01
  %23 = fmul double %3, %22
  %24 = mul nuw nsw i64 %16, %12
  %25 = getelementptr inbounds i32, ptr %5, i64 %24
  br label %32

26:                                               ; preds = %28, %7
  %27 = phi i32 [ 0, %7 ], [ %29, %28 ]
  ret i32 %27

28:                                               ; preds = %84, %15
  %29 = phi i32 [ %17, %15 ], [ %85, %84 ]
  %30 = add nuw nsw i64 %16, 1
  %31 = icmp eq i64 %30, %13
  br i1 %31, label %26, label %15, !llvm.loop !9

32:                                               ; preds = %18, %84
  %33 = phi i64 [ 0, %18 ], [ %86, %84 ]
  %34 = phi i32 [ %17, %18 ], [ %85, %84 ]
  %35 = trunc nuw nsw i64 %33 to i32
  %36 = uitofp nneg i32 %35 to double
  %37 = tail call double @llvm.fmuladd.f64(double %36, double %3, double %2)
  br label %38

38:                                               ; preds = %32, %45
  %39 = phi i32 [ 0, %32 ], [ %51, %45 ]
  %40 = phi double [ 0.000000e+00, %32 ], [ %50, %45 ]
  %41 = phi double [ 0.000000e+00, %32 ], [ %48, %45 ]
  %42 = fmul double %40, %40
  %43 = tail call double @llvm.fmuladd.f64(double %41, double %41, double %42)
  %44 = fcmp ugt double %43, 4.000000e+00
  br i1 %44, label %53, label %45

45:                                               ; preds = %38
  %46 = fneg double %42
  %47 = tail call double @llvm.fmuladd.f64(double %41, double %41, double %46)
  %48 = fadd double %37, %47
  %49 = fmul double %41, 2.000000e+00
  %50 = tail call double @llvm.fmuladd.f64(double %49, double %40, double %23)
  %51 = add nuw nsw i32 %39, 1
  %52 = icmp eq i32 %51, 30
  br i1 %52, label %53, label %38, !llvm.loop !12

53:                                               ; preds = %45, %38
  %54 = phi double [ %48, %45 ], [ %41, %38 ]
  %55 = phi double [ %50, %45 ], [ %40, %38 ]
  %56 = phi i32 [ 30, %45 ], [ %39, %38 ]
  %57 = zext nneg i32 %56 to i64
  %58 = getelementptr inbounds nuw i32, ptr %4, i64 %57
  %59 = load i32, ptr %58, align 4, !tbaa !5
  %60 = getelementptr inbounds i32, ptr %25, i64 %33
  store i32 %59, ptr %60, align 4, !tbaa !5
  %61 = icmp eq i32 %56, 30
  br i1 %61, label %62, label %64

62:                                               ; preds = %53
  %63 = add nsw i32 %34, 1
  br label %84

64:                                               ; preds = %53
  %65 = tail call double @atan2(double noundef %55, double noundef %54) #4, !tbaa !5
  %66 = fadd double %65, 0x400921FB54442D18
  %67 = fmul double %66, 0x40045F306DC9C883
  %68 = tail call double @llvm.floor.f64(double %67)
  %69 = fptosi double %68 to i32
  %70 = fmul double %55, %55
  %71 = tail call double @llvm.fmuladd.f64(double %54, double %54, double %70)
  %72 = tail call double @sqrt(double noundef %71) #4, !tbaa !5
  %73 = fptrunc double %72 to float
  %74 = tail call float @log2f(float noundef %73) #4, !tbaa !5
  %75 = fmul float %74, 4.000000e+00
  %76 = tail call float @llvm.minnum.f32(float %75, float 9.000000e+00)
  %77 = tail call i64 @lroundf(float noundef %76) #4, !tbaa !5
  %78 = sext i32 %69 to i64
  %79 = mul i64 %77, 68
  %80 = getelementptr i8, ptr %6, i64 %79
  %81 = getelementptr float, ptr %80, i64 %78
  %82 = load float, ptr %81, align 4, !tbaa !13
  %83 = fadd float %82, 1.000000e+00
  store float %83, ptr %81, align 4, !tbaa !13
  br label %84

84:                                               ; preds = %64, %62
  %85 = phi i32 [ %63, %62 ], [ %34, %64 ]
  %86 = add nuw nsw i64 %33, 1
  %87 = icmp eq i64 %86, %14
  br i1 %87, label %28, label %32, !llvm.loop !15
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare double @atan2(double noundef, double noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.floor.f64(double) #1

; Function Attrs: nounwind
declare i64 @lroundf(float noundef) local_unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare float @log2f(float noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(errnomem: write)
declare double @sqrt(double noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.minnum.f32(float, float) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(errnomem: write) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = distinct !{!9, !10, !11}
!10 = !{!"llvm.loop.mustprogress"}
!11 = !{!"llvm.loop.unroll.disable"}
!12 = distinct !{!12, !10, !11}
!13 = !{!14, !14, i64 0}
!14 = !{!"float", !7, i64 0}
!15 = distinct !{!15, !10, !11}
