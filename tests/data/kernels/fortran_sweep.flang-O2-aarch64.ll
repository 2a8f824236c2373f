; ModuleID = 'FIRModule'
source_filename = "FIRModule"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @sweep(i32 %0, i32 %1, ptr captures(none) %2, ptr readonly captures(none) %3, ptr writeonly captures(none) %4) local_unnamed_addr #0 {
  %6 = sext i32 %0 to i64
  %7 = tail call i64 @llvm.smax.i64(i64 %6, i64 0)
  %8 = sext i32 %1 to i64
  %9 = add i32 %0, 1
  %10 = tail call i32 @llvm.smax.i32(i32 %9, i32 -1)
  %11 = sext i32 %10 to i64
  %12 = add nsw i64 %11, 1
  %13 = add i32 %1, 1
  %14 = icmp sgt i32 %1, 0
  %invariant.gep = getelementptr double, ptr %3, i64 %6
  %15 = add nsw i64 %6, 2
  %16 = add nsw i64 %8, 1
  %17 = add nsw i64 %8, -1
  %min.iters.check = icmp eq i32 %1, 1
  %18 = trunc i64 %17 to i32
  %19 = sub i32 %1, %18
  %20 = icmp sgt i32 %19, %1
  %21 = icmp ugt i64 %17, 4294967295
  %22 = or i1 %20, %21
  %n.vec = and i64 %8, 2147483646
  %23 = or i64 %8, 1
  %cmp.n = icmp eq i64 %n.vec, %8
  br label %.preheader50

.preheader50:                                     ; preds = %5, %._crit_edge53
  %indvars.iv62 = phi i64 [ 0, %5 ], [ %indvars.iv.next63, %._crit_edge53 ]
  %indvars.iv = phi i1 [ true, %5 ], [ %indvars.iv.next, %._crit_edge53 ]
  br i1 %14, label %.lr.ph51, label %._crit_edge53

.preheader:                                       ; preds = %._crit_edge
  %brmerge = select i1 %min.iters.check, i1 true, i1 %22
  br i1 %brmerge, label %.lr.ph52.preheader, label %vector.body

vector.body:                                      ; preds = %.preheader, %vector.body
  %index = phi i64 [ %index.next, %vector.body ], [ 0, %.preheader ]
  %offset.idx = or disjoint i64 %index, 1
  %24 = add i64 %index, 2
  %25 = trunc i64 %offset.idx to i32
  %26 = trunc i64 %24 to i32
  %27 = sub i32 %13, %25
  %28 = sub i32 %13, %26
  %29 = sext i32 %27 to i64
  %30 = sext i32 %28 to i64
  %31 = add nsw i64 %29, -1
  %32 = add nsw i64 %30, -1
  %33 = mul nsw i64 %31, %7
  %34 = mul nsw i64 %32, %7
  %35 = getelementptr double, ptr %invariant.gep, i64 %33
  %36 = getelementptr double, ptr %invariant.gep, i64 %34
  %37 = getelementptr i8, ptr %35, i64 -8
  %38 = getelementptr i8, ptr %36, i64 -8
  %39 = load double, ptr %37, align 8, !tbaa !4
  %40 = load double, ptr %38, align 8, !tbaa !4
  %41 = fmul contract double %39, 5.000000e-01
  %42 = fmul contract double %40, 5.000000e-01
  %43 = shl i64 %offset.idx, 32
  %44 = shl i64 %24, 32
  %45 = ashr exact i64 %43, 32
  %46 = ashr exact i64 %44, 32
  %47 = mul nuw nsw i64 %45, %12
  %48 = mul nuw nsw i64 %46, %12
  %49 = getelementptr double, ptr %2, i64 %47
  %50 = getelementptr double, ptr %2, i64 %48
  store double %41, ptr %49, align 8, !tbaa !10
  store double %42, ptr %50, align 8, !tbaa !10
  %index.next = add nuw i64 %index, 2
  %51 = icmp eq i64 %index.next, %n.vec
  br i1 %51, label %middle.block, label %vector.body, !llvm.loop !12

middle.block:                                     ; preds = %vector.body
  br i1 %cmp.n, label %._crit_edge53, label %.lr.ph52.preheader

.lr.ph52.preheader:                               ; preds = %.preheader, %middle.block
  %.ph = phi i64 [ %23, %middle.block ], [ 1, %.preheader ]
  br label %.lr.ph52

.lr.ph51:                                         ; preds = %.preheader50, %._crit_edge
  %indvars.iv59 = phi i64 [ %indvars.iv.next60.pre-phi, %._crit_edge ], [ 1, %.preheader50 ]
  %indvars.iv54 = phi i1 [ %indvars.iv.next55, %._crit_edge ], [ %indvars.iv, %.preheader50 ]
  %52 = add nuw nsw i64 %indvars.iv59, %indvars.iv62
  %53 = and i64 %52, 1
  %.neg = xor i64 %53, -1
  %54 = add nsw i64 %15, %.neg
  %55 = icmp sgt i64 %54, 1
  br i1 %55, label %.lr.ph, label %.lr.ph51.._crit_edge_crit_edge

.lr.ph51.._crit_edge_crit_edge:                   ; preds = %.lr.ph51
  %.pre = add nuw nsw i64 %indvars.iv59, 1
  br label %._crit_edge

.lr.ph:                                           ; preds = %.lr.ph51
  %56 = select i1 %indvars.iv54, i64 2, i64 1
  %57 = lshr i64 %54, 1
  %58 = mul nsw i64 %12, %indvars.iv59
  %59 = getelementptr double, ptr %2, i64 %58
  %60 = add nsw i64 %indvars.iv59, -1
  %61 = mul nuw nsw i64 %12, %60
  %62 = getelementptr double, ptr %2, i64 %61
  %63 = add nuw nsw i64 %indvars.iv59, 1
  %64 = mul nsw i64 %12, %63
  %65 = getelementptr double, ptr %2, i64 %64
  %66 = mul nuw nsw i64 %60, %7
  %67 = getelementptr double, ptr %3, i64 %66
  br label %68

68:                                               ; preds = %.lr.ph, %68
  %indvars.iv56 = phi i64 [ %56, %.lr.ph ], [ %indvars.iv.next57, %68 ]
  %69 = phi i64 [ %57, %.lr.ph ], [ %87, %68 ]
  %70 = getelementptr double, ptr %59, i64 %indvars.iv56
  %71 = getelementptr i8, ptr %70, i64 -8
  %72 = load double, ptr %71, align 8, !tbaa !10
  %73 = getelementptr i8, ptr %70, i64 8
  %74 = load double, ptr %73, align 8, !tbaa !10
  %75 = fadd contract double %72, %74
  %76 = getelementptr double, ptr %62, i64 %indvars.iv56
  %77 = load double, ptr %76, align 8, !tbaa !10
  %78 = fadd contract double %75, %77
  %79 = getelementptr double, ptr %65, i64 %indvars.iv56
  %80 = load double, ptr %79, align 8, !tbaa !10
  %81 = fadd contract double %78, %80
  %82 = getelementptr double, ptr %67, i64 %indvars.iv56
  %83 = getelementptr i8, ptr %82, i64 -8
  %84 = load double, ptr %83, align 8, !tbaa !4
  %85 = fsub contract double %81, %84
  %86 = fmul contract double %85, 2.500000e-01
  store double %86, ptr %70, align 8, !tbaa !10
  %indvars.iv.next57 = add nuw nsw i64 %indvars.iv56, 2
  %87 = add nsw i64 %69, -1
  %88 = icmp samesign ugt i64 %69, 1
  br i1 %88, label %68, label %._crit_edge

._crit_edge:                                      ; preds = %68, %.lr.ph51.._crit_edge_crit_edge
  %indvars.iv.next60.pre-phi = phi i64 [ %.pre, %.lr.ph51.._crit_edge_crit_edge ], [ %63, %68 ]
  %indvars.iv.next55 = xor i1 %indvars.iv54, true
  %exitcond.not = icmp eq i64 %indvars.iv.next60.pre-phi, %16
  br i1 %exitcond.not, label %.preheader, label %.lr.ph51

.lr.ph52:                                         ; preds = %.lr.ph52.preheader, %.lr.ph52
  %89 = phi i64 [ %101, %.lr.ph52 ], [ %.ph, %.lr.ph52.preheader ]
  %90 = trunc i64 %89 to i32
  %91 = sub i32 %13, %90
  %92 = sext i32 %91 to i64
  %93 = add nsw i64 %92, -1
  %94 = mul nsw i64 %93, %7
  %gep = getelementptr double, ptr %invariant.gep, i64 %94
  %95 = getelementptr i8, ptr %gep, i64 -8
  %96 = load double, ptr %95, align 8, !tbaa !4
  %97 = fmul contract double %96, 5.000000e-01
  %sext = shl i64 %89, 32
  %98 = ashr exact i64 %sext, 32
  %99 = mul nuw nsw i64 %98, %12
  %100 = getelementptr double, ptr %2, i64 %99
  store double %97, ptr %100, align 8, !tbaa !10
  %101 = add nuw nsw i64 %89, 1
  %exitcond61.not = icmp eq i64 %89, %8
  br i1 %exitcond61.not, label %._crit_edge53, label %.lr.ph52, !llvm.loop !15

._crit_edge53:                                    ; preds = %.lr.ph52, %middle.block, %.preheader50
  %indvars.iv.next63 = add nuw nsw i64 %indvars.iv62, 1
  %indvars.iv.next = xor i1 %indvars.iv, true
  %exitcond64.not = icmp eq i64 %indvars.iv.next63, 4
  br i1 %exitcond64.not, label %102, label %.preheader50

102:                                              ; preds = %._crit_edge53
  %103 = shl nuw nsw i64 %12, 3
  %104 = getelementptr double, ptr %2, i64 %12
  %105 = getelementptr double, ptr %104, i64 %6
  %.not = icmp slt i32 %1, 1
  br i1 %.not, label %_QFsweepPenergy.exit, label %.lr.ph8.i

.lr.ph8.i:                                        ; preds = %102
  %106 = xor i64 %6, -1
  %107 = sdiv i64 %106, -2
  %.not67 = icmp slt i32 %0, 1
  br label %108

108:                                              ; preds = %122, %.lr.ph8.i
  %indvars.iv11.i = phi i64 [ 1, %.lr.ph8.i ], [ %indvars.iv.next12.i, %122 ]
  %109 = add nsw i64 %indvars.iv11.i, -1
  %110 = shl nsw i64 %109, 3
  %111 = getelementptr i8, ptr %4, i64 %110
  store double 0.000000e+00, ptr %111, align 8, !tbaa !16, !noalias !22
  br i1 %.not67, label %122, label %.lr.ph.i

.lr.ph.i:                                         ; preds = %108
  %112 = mul nsw i64 %103, %109
  %113 = getelementptr i8, ptr %105, i64 %112
  br label %114

114:                                              ; preds = %114, %.lr.ph.i
  %indvars.iv.i = phi i64 [ 1, %.lr.ph.i ], [ %indvars.iv.next.i, %114 ]
  %115 = phi double [ 0.000000e+00, %.lr.ph.i ], [ %121, %114 ]
  %116 = shl i64 %indvars.iv.i, 4
  %117 = sub nsw i64 16, %116
  %118 = getelementptr i8, ptr %113, i64 %117
  %119 = load double, ptr %118, align 8, !tbaa !26, !noalias !22
  %120 = fmul double %119, %119
  %121 = fadd contract double %115, %120
  %indvars.iv.next.i = add nuw nsw i64 %indvars.iv.i, 1
  %exitcond.not.i = icmp eq i64 %107, %indvars.iv.i
  br i1 %exitcond.not.i, label %._crit_edge.i, label %114

._crit_edge.i:                                    ; preds = %114
  store double %121, ptr %111, align 8, !tbaa !16, !noalias !22
  br label %122

122:                                              ; preds = %._crit_edge.i, %108
  %indvars.iv.next12.i = add nuw nsw i64 %indvars.iv11.i, 1
  %exitcond14.not.i = icmp eq i64 %indvars.iv11.i, %8
  br i1 %exitcond14.not.i, label %_QFsweepPenergy.exit, label %108

_QFsweepPenergy.exit:                             ; preds = %122, %102
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "frame-pointer"="non-leaf-no-reserve" "target-cpu"="generic" "target-features"="+v8a,+fp-armv8,+neon" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.ident = !{!0}
!llvm.module.flags = !{!1, !2, !3}

!0 = !{!"Debian flang version 22.1.8"}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"PIE Level", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"dummy arg data/_QFsweepEf", !6, i64 0}
!6 = !{!"dummy arg data", !7, i64 0}
!7 = !{!"any data access", !8, i64 0}
!8 = !{!"any access", !9, i64 0}
!9 = !{!"Flang function root sweep"}
!10 = !{!11, !11, i64 0}
!11 = !{!"dummy arg data/_QFsweepEu", !6, i64 0}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.isvectorized", i32 1}
!14 = !{!"llvm.loop.unroll.runtime.disable"}
!15 = distinct !{!15, !13}
!16 = !{!17, !17, i64 0}
!17 = !{!"dummy arg data/_QFsweepFenergyEtotal", !18, i64 0}
!18 = !{!"dummy arg data", !19, i64 0}
!19 = !{!"any data access", !20, i64 0}
!20 = !{!"any access", !21, i64 0}
!21 = !{!"Flang function root _QFsweepPenergy"}
!22 = !{!23, !25}
!23 = distinct !{!23, !24, !"_QFsweepPenergy: argument 0"}
!24 = distinct !{!24, !"_QFsweepPenergy"}
!25 = distinct !{!25, !24, !"_QFsweepPenergy: argument 1"}
!26 = !{!27, !27, i64 0}
!27 = !{!"dummy arg data/_QFsweepFenergyEblock", !18, i64 0}
