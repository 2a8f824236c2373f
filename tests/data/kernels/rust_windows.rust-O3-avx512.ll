; ModuleID = 'rust_windows.2a990de2a03baa97-cgu.0'
source_filename = "rust_windows.2a990de2a03baa97-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_a6e8913658d98d0dbd0444b57ddfd811 = private unnamed_addr constant [27 x i8] c"chunk size must be non-zero", align 1
@alloc_c1204891fed29100ce3271580bc6a9a0 = private unnamed_addr constant [20 x i8] c"src/rust_windows.rs\00", align 1
@alloc_486bfafbf98fe5eb6236e43a8ed94222 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_c1204891fed29100ce3271580bc6a9a0, [16 x i8] c"\13\00\00\00\00\00\00\00\0B\00\00\00\1A\00\00\00" }>, align 8

; Function Attrs: nounwind nonlazybind uwtable
define noundef i64 @smooth(ptr noalias noundef nonnull readonly align 4 captures(none) %signal.0, i64 noundef range(i64 0, 2305843009213693952) %signal.1, ptr noalias noundef nonnull align 4 %rows.0, i64 noundef range(i64 0, 2305843009213693952) %rows.1, i64 noundef %0) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %_8 = add i64 %0, 3
  %1 = icmp eq i64 %_8, 0
  br i1 %1, label %bb11, label %bb1.preheader, !prof !3

bb1.preheader:                                    ; preds = %start
  %2 = icmp eq i64 %rows.1, 0
  br i1 %2, label %bb5, label %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph"

"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph": ; preds = %bb1.preheader
  %3 = icmp eq i64 %0, 0
  %_5.i.i3.i = uitofp i64 %0 to float
  br label %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i"

bb11:                                             ; preds = %start
; call core::panicking::panic_fmt
  tail call void @_RNvNtCsgEmfK2I1SDS_4core9panicking9panic_fmt(ptr noundef nonnull @alloc_a6e8913658d98d0dbd0444b57ddfd811, ptr noundef nonnull inttoptr (i64 55 to ptr), ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_486bfafbf98fe5eb6236e43a8ed94222) #5
  unreachable

"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i": ; preds = %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph", %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit"
  %means.sroa.5.0 = phi i64 [ %signal.1, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph" ], [ %_10.1.i.i.i.i17.lcssa, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  %means.sroa.0.0 = phi ptr [ %signal.0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph" ], [ %self.0.i.i.i.i18.lcssa, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  %filled.sroa.0.039 = phi i64 [ 0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph" ], [ %filled.sroa.0.1.lcssa, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  %iter.sroa.0.038 = phi ptr [ %rows.0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph" ], [ %_14.i.i, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  %iter.sroa.5.037 = phi i64 [ %rows.1, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph" ], [ %_17.i.i, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  %iter.sroa.10.036 = phi i64 [ 0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i.lr.ph" ], [ %_9.0.i, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  %..i.i.i = tail call noundef i64 @llvm.umin.i64(i64 %_8, i64 range(i64 1, 0) %iter.sroa.5.037)
  %_14.i.i = getelementptr inbounds nuw float, ptr %iter.sroa.0.038, i64 %..i.i.i
  %_17.i.i = sub nuw nsw i64 %iter.sroa.5.037, %..i.i.i
  %_9.0.i = add i64 %iter.sroa.10.036, 1
  br i1 %3, label %bb9, label %bb1.i.i

bb5:                                              ; preds = %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit", %bb1.preheader
  %filled.sroa.0.0.lcssa = phi i64 [ 0, %bb1.preheader ], [ %filled.sroa.0.1.lcssa, %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit" ]
  ret i64 %filled.sroa.0.0.lcssa

bb1.i.i:                                          ; preds = %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i", %bb8.i.i.i.i.i
  %filled.sroa.0.124 = phi i64 [ %7, %bb8.i.i.i.i.i ], [ %filled.sroa.0.039, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ]
  %iter1.sroa.7.023 = phi i64 [ %4, %bb8.i.i.i.i.i ], [ %0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ]
  %iter1.sroa.0.022 = phi ptr [ %_17.i.i.i, %bb8.i.i.i.i.i ], [ %iter.sroa.0.038, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ]
  %total.sroa.0.021 = phi float [ %6, %bb8.i.i.i.i.i ], [ 0.000000e+00, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ]
  %_10.1.i.i.i.i1720 = phi i64 [ %new_len.i.i.i.i, %bb8.i.i.i.i.i ], [ %means.sroa.5.0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ]
  %self.0.i.i.i.i1819 = phi ptr [ %_28.i.i.i.i, %bb8.i.i.i.i.i ], [ %means.sroa.0.0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ]
  %4 = add i64 %iter1.sroa.7.023, -1
  %_7.i.i.i = icmp eq ptr %iter1.sroa.0.022, %_14.i.i
  br i1 %_7.i.i.i, label %bb9, label %bb9.i

bb9.i:                                            ; preds = %bb1.i.i
  %_17.i.i.i = getelementptr inbounds nuw i8, ptr %iter1.sroa.0.022, i64 4
  %_2.i.i.i.not.i = icmp ult i64 %_10.1.i.i.i.i1720, 4
  br i1 %_2.i.i.i.not.i, label %bb9, label %bb8.i.i.i.i.i

bb8.i.i.i.i.i:                                    ; preds = %bb9.i
  %_45.val.i.i.i.i.i = load float, ptr %self.0.i.i.i.i1819, align 4, !alias.scope !4, !noalias !7, !noundef !12
  %_45.i.i.i.i.i.1 = getelementptr inbounds nuw i8, ptr %self.0.i.i.i.i1819, i64 4
  %_45.val.i.i.i.i.i.1 = load float, ptr %_45.i.i.i.i.i.1, align 4, !alias.scope !4, !noalias !7, !noundef !12
  %_0.i.i.i.i.i.i.1 = fadd float %_45.val.i.i.i.i.i, %_45.val.i.i.i.i.i.1
  %_45.i.i.i.i.i.2 = getelementptr inbounds nuw i8, ptr %self.0.i.i.i.i1819, i64 8
  %_45.val.i.i.i.i.i.2 = load float, ptr %_45.i.i.i.i.i.2, align 4, !alias.scope !4, !noalias !7, !noundef !12
  %_0.i.i.i.i.i.i.2 = fadd float %_0.i.i.i.i.i.i.1, %_45.val.i.i.i.i.i.2
  %_45.i.i.i.i.i.3 = getelementptr inbounds nuw i8, ptr %self.0.i.i.i.i1819, i64 12
  %_45.val.i.i.i.i.i.3 = load float, ptr %_45.i.i.i.i.i.3, align 4, !alias.scope !4, !noalias !7, !noundef !12
  %_0.i.i.i.i.i.i.3 = fadd float %_0.i.i.i.i.i.i.2, %_45.val.i.i.i.i.i.3
  %new_len.i.i.i.i = add nsw i64 %_10.1.i.i.i.i1720, -1
  %_28.i.i.i.i = getelementptr inbounds nuw i8, ptr %self.0.i.i.i.i1819, i64 4
  %5 = fmul float %_0.i.i.i.i.i.i.3, 2.500000e-01
  store float %5, ptr %iter1.sroa.0.022, align 4
  %6 = fadd float %total.sroa.0.021, %5
  %7 = add i64 %filled.sroa.0.124, 1
  %8 = icmp eq i64 %4, 0
  br i1 %8, label %bb9, label %bb1.i.i

bb9:                                              ; preds = %bb9.i, %bb8.i.i.i.i.i, %bb1.i.i, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i"
  %self.0.i.i.i.i18.lcssa = phi ptr [ %means.sroa.0.0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ], [ %self.0.i.i.i.i1819, %bb1.i.i ], [ %_28.i.i.i.i, %bb8.i.i.i.i.i ], [ %self.0.i.i.i.i1819, %bb9.i ]
  %_10.1.i.i.i.i17.lcssa = phi i64 [ %means.sroa.5.0, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ], [ %_10.1.i.i.i.i1720, %bb1.i.i ], [ %new_len.i.i.i.i, %bb8.i.i.i.i.i ], [ %_10.1.i.i.i.i1720, %bb9.i ]
  %total.sroa.0.0.lcssa = phi float [ 0.000000e+00, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ], [ %total.sroa.0.021, %bb1.i.i ], [ %6, %bb8.i.i.i.i.i ], [ %total.sroa.0.021, %bb9.i ]
  %filled.sroa.0.1.lcssa = phi i64 [ %filled.sroa.0.039, %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i" ], [ %filled.sroa.0.124, %bb1.i.i ], [ %7, %bb8.i.i.i.i.i ], [ %filled.sroa.0.124, %bb9.i ]
  %_29 = and i64 %iter.sroa.10.036, 3
  %9 = ptrtoint ptr %iter.sroa.0.038 to i64
  %10 = tail call i64 @llvm.usub.sat.i64(i64 %..i.i.i, i64 %_29)
  %rem.i.i.i = urem i64 %10, 3
  %11 = icmp eq i64 %rem.i.i.i, 0
  %12 = add nsw i64 %rem.i.i.i, -1
  %spec.select.i.i.i = select i1 %11, i64 2, i64 %12
  %_5.i.i.i = icmp ult i64 %spec.select.i.i.i, %10
  br i1 %_5.i.i.i, label %bb2.i, label %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit"

bb2.i:                                            ; preds = %bb9
  %count.i.i.i.i = sub nsw i64 0, %spec.select.i.i.i
  %_34.i.i.i.i = getelementptr inbounds float, ptr %_14.i.i, i64 %count.i.i.i.i
  %_46.i.i.i.i = getelementptr inbounds i8, ptr %_34.i.i.i.i, i64 -4
  %_3.i.i.i = fdiv float %total.sroa.0.0.lcssa, %_5.i.i3.i
  %13 = load float, ptr %_46.i.i.i.i, align 4, !alias.scope !13, !noalias !18, !noundef !12
  %14 = fsub float %13, %_3.i.i.i
  store float %14, ptr %_46.i.i.i.i, align 4, !alias.scope !13, !noalias !18
  %_48.idx16 = add nuw nsw i64 %..i.i.i, 4611686018427387903
  %15 = sub nuw nsw i64 %_48.idx16, %spec.select.i.i.i
  %16 = and i64 %15, 4611686018427387903
  %17 = tail call i64 @llvm.usub.sat.i64(i64 %16, i64 %_29)
  %_5.i.i.i12.i.i = icmp samesign ugt i64 %17, 2
  br i1 %_5.i.i.i12.i.i, label %bb3.i.i, label %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit"

bb3.i.i:                                          ; preds = %bb2.i, %bb3.i.i
  %18 = phi ptr [ %_34.i.i.i.i.i.i, %bb3.i.i ], [ %_34.i.i.i.i, %bb2.i ]
  %_34.i.i.i.i.i.i = getelementptr inbounds i8, ptr %18, i64 -12
  %_46.i.i.i.i.i.i = getelementptr inbounds i8, ptr %18, i64 -16
  %19 = load float, ptr %_46.i.i.i.i.i.i, align 4, !alias.scope !23, !noalias !28, !noundef !12
  %20 = fsub float %19, %_3.i.i.i
  store float %20, ptr %_46.i.i.i.i.i.i, align 4, !alias.scope !23, !noalias !28
  %21 = ptrtoint ptr %_46.i.i.i.i.i.i to i64
  %22 = sub nuw i64 %21, %9
  %23 = lshr exact i64 %22, 2
  %24 = tail call i64 @llvm.usub.sat.i64(i64 %23, i64 %_29)
  %_5.i.i.i.i.i = icmp samesign ugt i64 %24, 2
  br i1 %_5.i.i.i.i.i, label %bb3.i.i, label %"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit"

"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE.exit": ; preds = %bb3.i.i, %bb9, %bb2.i
  %25 = icmp eq i64 %_17.i.i, 0
  br i1 %25, label %bb5, label %"_ZN96_$LT$core..slice..iter..ChunksMut$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h09d24ed70a620291E.exit.i"
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.usub.sat.i64(i64, i64) #1

; Function Attrs: nonlazybind
declare i32 @rust_eh_personality(...) unnamed_addr #2

; core::panicking::panic_fmt
; Function Attrs: cold noinline noreturn nounwind nonlazybind uwtable
declare void @_RNvNtCsgEmfK2I1SDS_4core9panicking9panic_fmt(ptr noundef nonnull, ptr noundef nonnull, ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #4

attributes #0 = { nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="skylake-avx512" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nonlazybind "target-cpu"="skylake-avx512" }
attributes #3 = { cold noinline noreturn nounwind nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="skylake-avx512" }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { noinline noreturn nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!4 = !{!5}
!5 = distinct !{!5, !6, !"_ZN12rust_windows6smooth28_$u7b$$u7b$closure$u7d$$u7d$17h9236c95e8dccab7dE: %w.0"}
!6 = distinct !{!6, !"_ZN12rust_windows6smooth28_$u7b$$u7b$closure$u7d$$u7d$17h9236c95e8dccab7dE"}
!7 = !{!8, !10}
!8 = distinct !{!8, !9, !"_ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17ha0caf68316e9e3eaE: %self"}
!9 = distinct !{!9, !"_ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17ha0caf68316e9e3eaE"}
!10 = distinct !{!10, !11, !"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4next17h87ad0301be7cdf3dE: %self"}
!11 = distinct !{!11, !"_ZN111_$LT$core..iter..adapters..zip..Zip$LT$A$C$B$GT$$u20$as$u20$core..iter..adapters..zip..ZipImpl$LT$A$C$B$GT$$GT$4next17h87ad0301be7cdf3dE"}
!12 = !{}
!13 = !{!14, !16}
!14 = distinct !{!14, !15, !"_ZN12rust_windows6smooth28_$u7b$$u7b$closure$u7d$$u7d$17h091e925665f58ebfE: %x"}
!15 = distinct !{!15, !"_ZN12rust_windows6smooth28_$u7b$$u7b$closure$u7d$$u7d$17h091e925665f58ebfE"}
!16 = distinct !{!16, !17, !"_ZN4core4iter6traits8iterator8Iterator8for_each4call28_$u7b$$u7b$closure$u7d$$u7d$17h42615bd2dc26af64E: %item"}
!17 = distinct !{!17, !"_ZN4core4iter6traits8iterator8Iterator8for_each4call28_$u7b$$u7b$closure$u7d$$u7d$17h42615bd2dc26af64E"}
!18 = !{!19, !21, !22}
!19 = distinct !{!19, !20, !"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE: %self"}
!20 = distinct !{!20, !"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE"}
!21 = distinct !{!21, !20, !"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE: argument 1"}
!22 = distinct !{!22, !20, !"_ZN121_$LT$core..iter..adapters..step_by..StepBy$LT$I$GT$$u20$as$u20$core..iter..adapters..step_by..StepByBackImpl$LT$I$GT$$GT$10spec_rfold17had2e206ca00d2c0cE: argument 2"}
!23 = !{!24, !26}
!24 = distinct !{!24, !25, !"_ZN12rust_windows6smooth28_$u7b$$u7b$closure$u7d$$u7d$17h091e925665f58ebfE: %x"}
!25 = distinct !{!25, !"_ZN12rust_windows6smooth28_$u7b$$u7b$closure$u7d$$u7d$17h091e925665f58ebfE"}
!26 = distinct !{!26, !27, !"_ZN4core4iter6traits8iterator8Iterator8for_each4call28_$u7b$$u7b$closure$u7d$$u7d$17h42615bd2dc26af64E: %item"}
!27 = distinct !{!27, !"_ZN4core4iter6traits8iterator8Iterator8for_each4call28_$u7b$$u7b$closure$u7d$$u7d$17h42615bd2dc26af64E"}
!28 = !{!29, !31, !32, !19, !21, !22}
!29 = distinct !{!29, !30, !"_ZN4core4iter6traits8iterator8Iterator4fold17h13e6e8873b7ad2b6E: argument 0"}
!30 = distinct !{!30, !"_ZN4core4iter6traits8iterator8Iterator4fold17h13e6e8873b7ad2b6E"}
!31 = distinct !{!31, !30, !"_ZN4core4iter6traits8iterator8Iterator4fold17h13e6e8873b7ad2b6E: argument 1"}
!32 = distinct !{!32, !30, !"_ZN4core4iter6traits8iterator8Iterator4fold17h13e6e8873b7ad2b6E: argument 2"}
