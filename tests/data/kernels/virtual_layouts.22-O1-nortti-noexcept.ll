; ModuleID = 'src/virtual_layouts.cpp'
source_filename = "src/virtual_layouts.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@_ZL5arena = internal global [1024 x i8] zeroinitializer, align 16
@_ZL10arena_used = internal unnamed_addr global i64 0, align 8
@_ZTVN12_GLOBAL__N_17PitchedE = internal unnamed_addr constant { [5 x ptr] } { [5 x ptr] [ptr null, ptr null, ptr @_ZN12_GLOBAL__N_16LayoutD2Ev, ptr @_ZN12_GLOBAL__N_17PitchedD0Ev, ptr @_ZNK12_GLOBAL__N_17Pitched5indexEii] }, align 8
@_ZTVN12_GLOBAL__N_17FlippedE = internal unnamed_addr constant { [5 x ptr] } { [5 x ptr] [ptr null, ptr null, ptr @_ZN12_GLOBAL__N_17FlippedD2Ev, ptr @_ZN12_GLOBAL__N_17FlippedD0Ev, ptr @_ZNK12_GLOBAL__N_17Flipped5indexEii] }, align 8
@_ZTVN12_GLOBAL__N_17ShearedE = internal unnamed_addr constant { [5 x ptr] } { [5 x ptr] [ptr null, ptr null, ptr @_ZN12_GLOBAL__N_17ShearedD2Ev, ptr @_ZN12_GLOBAL__N_17ShearedD0Ev, ptr @_ZNK12_GLOBAL__N_17Sheared5indexEii] }, align 8

; Function Attrs: mustprogress nobuiltin nounwind allocsize(0) uwtable
define dso_local noundef nonnull ptr @_Znwm(i64 noundef %0) local_unnamed_addr #0 {
  %2 = load i64, ptr @_ZL10arena_used, align 8, !tbaa !9
  %3 = getelementptr inbounds nuw i8, ptr @_ZL5arena, i64 %2
  %4 = add i64 %0, 15
  %5 = and i64 %4, -16
  %6 = add i64 %2, %5
  store i64 %6, ptr @_ZL10arena_used, align 8, !tbaa !9
  ret ptr %3
}

; Function Attrs: mustprogress nobuiltin nounwind uwtable
define dso_local void @_ZdlPv(ptr noundef %0) local_unnamed_addr #1 {
  ret void
}

; Function Attrs: mustprogress nobuiltin nounwind uwtable
define dso_local void @_ZdlPvm(ptr noundef %0, i64 noundef %1) local_unnamed_addr #1 {
  ret void
}

; Function Attrs: cold mustprogress noreturn nounwind memory(inaccessiblemem: write) uwtable
define dso_local void @_Unwind_Resume(ptr noundef readnone captures(none) %0) local_unnamed_addr #2 {
  tail call void @llvm.trap()
  unreachable
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #3

; Function Attrs: mustprogress nounwind uwtable
define dso_local void @remap(i32 noundef %0, ptr noundef readonly captures(none) %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #4 {
  %4 = sdiv i32 %0, 2
  %5 = add nsw i32 %4, 1
  %6 = srem i32 %5, 3
  %7 = add nsw i32 %6, %0
  store i64 16, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !11
  store ptr getelementptr inbounds nuw inrange(-16, 24) (i8, ptr @_ZTVN12_GLOBAL__N_17PitchedE, i64 16), ptr @_ZL5arena, align 16, !tbaa !16, !noalias !11
  store i32 %7, ptr getelementptr inbounds nuw (i8, ptr @_ZL5arena, i64 8), align 8, !tbaa !18, !noalias !11
  %8 = icmp sgt i32 %0, 1
  br i1 %8, label %9, label %27

9:                                                ; preds = %3, %23
  %10 = phi ptr [ %15, %23 ], [ @_ZL5arena, %3 ]
  %11 = phi i32 [ %25, %23 ], [ %5, %3 ]
  %12 = phi i64 [ %24, %23 ], [ 16, %3 ]
  %13 = and i32 %11, 1
  %14 = icmp eq i32 %13, 0
  %15 = getelementptr inbounds nuw i8, ptr @_ZL5arena, i64 %12
  %16 = ptrtoint ptr %10 to i64
  %17 = getelementptr inbounds nuw i8, ptr %15, i64 8
  br i1 %14, label %20, label %18

18:                                               ; preds = %9
  %19 = add i64 %12, 16
  store i64 %19, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !21
  store ptr getelementptr inbounds nuw inrange(-16, 24) (i8, ptr @_ZTVN12_GLOBAL__N_17FlippedE, i64 16), ptr %15, align 8, !tbaa !16, !noalias !21
  store i64 %16, ptr %17, align 8, !tbaa !24, !noalias !21
  br label %23

20:                                               ; preds = %9
  %21 = add i64 %12, 32
  store i64 %21, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !27
  store ptr getelementptr inbounds nuw inrange(-16, 24) (i8, ptr @_ZTVN12_GLOBAL__N_17ShearedE, i64 16), ptr %15, align 8, !tbaa !16, !noalias !27
  store i64 %16, ptr %17, align 8, !tbaa !24, !noalias !27
  %22 = getelementptr inbounds nuw i8, ptr %15, i64 16
  store i32 %0, ptr %22, align 8, !tbaa !30, !noalias !27
  br label %23

23:                                               ; preds = %20, %18
  %24 = phi i64 [ %19, %18 ], [ %21, %20 ]
  %25 = lshr i32 %11, 1
  %26 = icmp samesign ugt i32 %11, 3
  br i1 %26, label %9, label %27, !llvm.loop !38

27:                                               ; preds = %23, %3
  %28 = phi ptr [ @_ZL5arena, %3 ], [ %15, %23 ]
  %29 = sdiv i32 %0, 4
  %30 = srem i32 %29, 3
  %31 = add nsw i32 %30, %0
  %32 = load i64, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !41
  %33 = getelementptr inbounds nuw i8, ptr @_ZL5arena, i64 %32
  %34 = add i64 %32, 16
  store i64 %34, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !41
  store ptr getelementptr inbounds nuw inrange(-16, 24) (i8, ptr @_ZTVN12_GLOBAL__N_17PitchedE, i64 16), ptr %33, align 8, !tbaa !16, !noalias !41
  %35 = getelementptr inbounds nuw i8, ptr %33, i64 8
  store i32 %31, ptr %35, align 8, !tbaa !18, !noalias !41
  %36 = icmp sgt i32 %0, 7
  br i1 %36, label %37, label %55

37:                                               ; preds = %27, %51
  %38 = phi ptr [ %43, %51 ], [ %33, %27 ]
  %39 = phi i32 [ %53, %51 ], [ %29, %27 ]
  %40 = phi i64 [ %52, %51 ], [ %34, %27 ]
  %41 = and i32 %39, 1
  %42 = icmp eq i32 %41, 0
  %43 = getelementptr inbounds nuw i8, ptr @_ZL5arena, i64 %40
  %44 = ptrtoint ptr %38 to i64
  %45 = getelementptr inbounds nuw i8, ptr %43, i64 8
  br i1 %42, label %48, label %46

46:                                               ; preds = %37
  %47 = add i64 %40, 16
  store i64 %47, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !46
  store ptr getelementptr inbounds nuw inrange(-16, 24) (i8, ptr @_ZTVN12_GLOBAL__N_17FlippedE, i64 16), ptr %43, align 8, !tbaa !16, !noalias !46
  store i64 %44, ptr %45, align 8, !tbaa !24, !noalias !46
  br label %51

48:                                               ; preds = %37
  %49 = add i64 %40, 32
  store i64 %49, ptr @_ZL10arena_used, align 8, !tbaa !9, !noalias !49
  store ptr getelementptr inbounds nuw inrange(-16, 24) (i8, ptr @_ZTVN12_GLOBAL__N_17ShearedE, i64 16), ptr %43, align 8, !tbaa !16, !noalias !49
  store i64 %44, ptr %45, align 8, !tbaa !24, !noalias !49
  %50 = getelementptr inbounds nuw i8, ptr %43, i64 16
  store i32 %0, ptr %50, align 8, !tbaa !30, !noalias !49
  br label %51

51:                                               ; preds = %48, %46
  %52 = phi i64 [ %47, %46 ], [ %49, %48 ]
  %53 = lshr i32 %39, 1
  %54 = icmp samesign ugt i32 %39, 3
  br i1 %54, label %37, label %55, !llvm.loop !38

55:                                               ; preds = %51, %27
  %56 = phi ptr [ %33, %27 ], [ %43, %51 ]
  %57 = icmp sgt i32 %0, 0
  br i1 %57, label %58, label %60

58:                                               ; preds = %55, %67
  %59 = phi i32 [ %68, %67 ], [ 0, %55 ]
  br label %70

60:                                               ; preds = %67, %55
  %61 = load ptr, ptr %56, align 8, !tbaa !16
  %62 = getelementptr inbounds nuw i8, ptr %61, i64 8
  %63 = load ptr, ptr %62, align 8
  tail call void %63(ptr noundef nonnull align 8 dereferenceable(8) %56) #9
  %64 = load ptr, ptr %28, align 8, !tbaa !16
  %65 = getelementptr inbounds nuw i8, ptr %64, i64 8
  %66 = load ptr, ptr %65, align 8
  tail call void %66(ptr noundef nonnull align 8 dereferenceable(8) %28) #9
  ret void

67:                                               ; preds = %70
  %68 = add nuw nsw i32 %59, 1
  %69 = icmp eq i32 %68, %0
  br i1 %69, label %60, label %58, !llvm.loop !52

70:                                               ; preds = %58, %70
  %71 = phi i32 [ %85, %70 ], [ 0, %58 ]
  %72 = load ptr, ptr %28, align 8, !tbaa !16
  %73 = getelementptr inbounds nuw i8, ptr %72, i64 16
  %74 = load ptr, ptr %73, align 8
  %75 = tail call noundef i32 %74(ptr noundef nonnull align 8 dereferenceable(8) %28, i32 noundef %59, i32 noundef %71) #9
  %76 = sext i32 %75 to i64
  %77 = getelementptr inbounds float, ptr %1, i64 %76
  %78 = load float, ptr %77, align 4, !tbaa !53
  %79 = load ptr, ptr %56, align 8, !tbaa !16
  %80 = getelementptr inbounds nuw i8, ptr %79, i64 16
  %81 = load ptr, ptr %80, align 8
  %82 = tail call noundef i32 %81(ptr noundef nonnull align 8 dereferenceable(8) %56, i32 noundef %59, i32 noundef %71) #9
  %83 = sext i32 %82 to i64
  %84 = getelementptr inbounds float, ptr %2, i64 %83
  store float %78, ptr %84, align 4, !tbaa !53
  %85 = add nuw nsw i32 %71, 1
  %86 = icmp eq i32 %85, %0
  br i1 %86, label %67, label %70, !llvm.loop !55
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define internal void @_ZN12_GLOBAL__N_16LayoutD2Ev(ptr nonnull readnone align 8 captures(none) %0) unnamed_addr #5 align 2 {
  ret void
}

; Function Attrs: inlinehint mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define internal void @_ZN12_GLOBAL__N_17PitchedD0Ev(ptr nonnull readnone align 8 captures(none) %0) unnamed_addr #6 align 2 {
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define internal noundef i32 @_ZNK12_GLOBAL__N_17Pitched5indexEii(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(12) %0, i32 noundef %1, i32 noundef %2) unnamed_addr #7 align 2 {
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %5 = load i32, ptr %4, align 8, !tbaa !18
  %6 = mul nsw i32 %5, %1
  %7 = add nsw i32 %6, %2
  ret i32 %7
}

; Function Attrs: inlinehint mustprogress nounwind uwtable
define internal void @_ZN12_GLOBAL__N_17FlippedD2Ev(ptr noundef nonnull align 8 captures(none) dereferenceable(16) %0) unnamed_addr #8 align 2 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8, !tbaa !24
  %4 = icmp eq ptr %3, null
  br i1 %4, label %9, label %5

5:                                                ; preds = %1
  %6 = load ptr, ptr %3, align 8, !tbaa !16
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 8
  %8 = load ptr, ptr %7, align 8
  tail call void %8(ptr noundef nonnull align 8 dereferenceable(8) %3) #9
  br label %9

9:                                                ; preds = %1, %5
  store ptr null, ptr %2, align 8, !tbaa !24
  ret void
}

; Function Attrs: inlinehint mustprogress nounwind uwtable
define internal void @_ZN12_GLOBAL__N_17FlippedD0Ev(ptr noundef nonnull align 8 captures(none) dereferenceable(16) %0) unnamed_addr #8 align 2 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8, !tbaa !24
  %4 = icmp eq ptr %3, null
  br i1 %4, label %9, label %5

5:                                                ; preds = %1
  %6 = load ptr, ptr %3, align 8, !tbaa !16
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 8
  %8 = load ptr, ptr %7, align 8
  tail call void %8(ptr noundef nonnull align 8 dereferenceable(8) %3) #9
  br label %9

9:                                                ; preds = %1, %5
  store ptr null, ptr %2, align 8, !tbaa !24
  ret void
}

; Function Attrs: mustprogress nounwind uwtable
define internal noundef i32 @_ZNK12_GLOBAL__N_17Flipped5indexEii(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(16) %0, i32 noundef %1, i32 noundef %2) unnamed_addr #4 align 2 {
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %5 = load ptr, ptr %4, align 8, !tbaa !24
  %6 = load ptr, ptr %5, align 8, !tbaa !16
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 16
  %8 = load ptr, ptr %7, align 8
  %9 = tail call noundef i32 %8(ptr noundef nonnull align 8 dereferenceable(8) %5, i32 noundef %2, i32 noundef %1) #9
  ret i32 %9
}

; Function Attrs: inlinehint mustprogress nounwind uwtable
define internal void @_ZN12_GLOBAL__N_17ShearedD2Ev(ptr noundef nonnull align 8 captures(none) dereferenceable(24) %0) unnamed_addr #8 align 2 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8, !tbaa !24
  %4 = icmp eq ptr %3, null
  br i1 %4, label %9, label %5

5:                                                ; preds = %1
  %6 = load ptr, ptr %3, align 8, !tbaa !16
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 8
  %8 = load ptr, ptr %7, align 8
  tail call void %8(ptr noundef nonnull align 8 dereferenceable(8) %3) #9
  br label %9

9:                                                ; preds = %1, %5
  store ptr null, ptr %2, align 8, !tbaa !24
  ret void
}

; Function Attrs: inlinehint mustprogress nounwind uwtable
define internal void @_ZN12_GLOBAL__N_17ShearedD0Ev(ptr noundef nonnull align 8 captures(none) dereferenceable(24) %0) unnamed_addr #8 align 2 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8, !tbaa !24
  %4 = icmp eq ptr %3, null
  br i1 %4, label %9, label %5

5:                                                ; preds = %1
  %6 = load ptr, ptr %3, align 8, !tbaa !16
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 8
  %8 = load ptr, ptr %7, align 8
  tail call void %8(ptr noundef nonnull align 8 dereferenceable(8) %3) #9
  br label %9

9:                                                ; preds = %1, %5
  store ptr null, ptr %2, align 8, !tbaa !24
  ret void
}

; Function Attrs: mustprogress nounwind uwtable
define internal noundef i32 @_ZNK12_GLOBAL__N_17Sheared5indexEii(ptr noundef nonnull readonly align 8 captures(none) dereferenceable(24) %0, i32 noundef %1, i32 noundef %2) unnamed_addr #4 align 2 {
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %5 = load ptr, ptr %4, align 8, !tbaa !24
  %6 = add nsw i32 %2, %1
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %8 = load i32, ptr %7, align 8, !tbaa !30
  %9 = srem i32 %6, %8
  %10 = load ptr, ptr %5, align 8, !tbaa !16
  %11 = getelementptr inbounds nuw i8, ptr %10, i64 16
  %12 = load ptr, ptr %11, align 8
  %13 = tail call noundef i32 %12(ptr noundef nonnull align 8 dereferenceable(8) %5, i32 noundef %1, i32 noundef %9) #9
  ret i32 %13
}

attributes #0 = { mustprogress nobuiltin nounwind allocsize(0) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nobuiltin nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { cold mustprogress noreturn nounwind memory(inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #4 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { inlinehint mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #8 = { inlinehint mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { nounwind }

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
!8 = !{!"Simple C++ TBAA"}
!9 = !{!10, !10, i64 0}
!10 = !{!"long", !7, i64 0}
!11 = !{!12, !14}
!12 = distinct !{!12, !13, !"_ZSt11make_uniqueIN12_GLOBAL__N_17PitchedEJiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_: argument 0"}
!13 = distinct !{!13, !"_ZSt11make_uniqueIN12_GLOBAL__N_17PitchedEJiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_"}
!14 = distinct !{!14, !15, !"_ZN12_GLOBAL__N_15buildEii: argument 0"}
!15 = distinct !{!15, !"_ZN12_GLOBAL__N_15buildEii"}
!16 = !{!17, !17, i64 0}
!17 = !{!"vtable pointer", !8, i64 0}
!18 = !{!19, !6, i64 8}
!19 = !{!"_ZTSN12_GLOBAL__N_17PitchedE", !20, i64 0, !6, i64 8}
!20 = !{!"_ZTSN12_GLOBAL__N_16LayoutE"}
!21 = !{!22, !14}
!22 = distinct !{!22, !23, !"_ZSt11make_uniqueIN12_GLOBAL__N_17FlippedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EEEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_: argument 0"}
!23 = distinct !{!23, !"_ZSt11make_uniqueIN12_GLOBAL__N_17FlippedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EEEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_"}
!24 = !{!25, !25, i64 0}
!25 = !{!"p1 _ZTSN12_GLOBAL__N_16LayoutE", !26, i64 0}
!26 = !{!"any pointer", !7, i64 0}
!27 = !{!28, !14}
!28 = distinct !{!28, !29, !"_ZSt11make_uniqueIN12_GLOBAL__N_17ShearedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EERiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_: argument 0"}
!29 = distinct !{!29, !"_ZSt11make_uniqueIN12_GLOBAL__N_17ShearedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EERiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_"}
!30 = !{!31, !6, i64 16}
!31 = !{!"_ZTSN12_GLOBAL__N_17ShearedE", !20, i64 0, !32, i64 8, !6, i64 16}
!32 = !{!"_ZTSSt10unique_ptrIN12_GLOBAL__N_16LayoutESt14default_deleteIS1_EE", !33, i64 0}
!33 = !{!"_ZTSSt15__uniq_ptr_dataIN12_GLOBAL__N_16LayoutESt14default_deleteIS1_ELb1ELb1EE", !34, i64 0}
!34 = !{!"_ZTSSt15__uniq_ptr_implIN12_GLOBAL__N_16LayoutESt14default_deleteIS1_EE", !35, i64 0}
!35 = !{!"_ZTSSt5tupleIJPN12_GLOBAL__N_16LayoutESt14default_deleteIS1_EEE", !36, i64 0}
!36 = !{!"_ZTSSt11_Tuple_implILm0EJPN12_GLOBAL__N_16LayoutESt14default_deleteIS1_EEE", !37, i64 0}
!37 = !{!"_ZTSSt10_Head_baseILm0EPN12_GLOBAL__N_16LayoutELb0EE", !25, i64 0}
!38 = distinct !{!38, !39, !40}
!39 = !{!"llvm.loop.mustprogress"}
!40 = !{!"llvm.loop.unroll.disable"}
!41 = !{!42, !44}
!42 = distinct !{!42, !43, !"_ZSt11make_uniqueIN12_GLOBAL__N_17PitchedEJiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_: argument 0"}
!43 = distinct !{!43, !"_ZSt11make_uniqueIN12_GLOBAL__N_17PitchedEJiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_"}
!44 = distinct !{!44, !45, !"_ZN12_GLOBAL__N_15buildEii: argument 0"}
!45 = distinct !{!45, !"_ZN12_GLOBAL__N_15buildEii"}
!46 = !{!47, !44}
!47 = distinct !{!47, !48, !"_ZSt11make_uniqueIN12_GLOBAL__N_17FlippedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EEEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_: argument 0"}
!48 = distinct !{!48, !"_ZSt11make_uniqueIN12_GLOBAL__N_17FlippedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EEEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_"}
!49 = !{!50, !44}
!50 = distinct !{!50, !51, !"_ZSt11make_uniqueIN12_GLOBAL__N_17ShearedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EERiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_: argument 0"}
!51 = distinct !{!51, !"_ZSt11make_uniqueIN12_GLOBAL__N_17ShearedEJSt10unique_ptrINS0_6LayoutESt14default_deleteIS3_EERiEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_"}
!52 = distinct !{!52, !39, !40}
!53 = !{!54, !54, i64 0}
!54 = !{!"float", !7, i64 0}
!55 = distinct !{!55, !39, !40}
