; ModuleID = 'src/hash_wide.c'
source_filename = "src/hash_wide.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.slot = type { i64, i32, i16 }

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i32 @dedupe(i32 noundef %0, ptr noundef readonly captures(none) %1, i64 noundef %2, ptr noundef captures(none) %3, ptr noundef captures(none) %4) local_unnamed_addr #0 {
  %6 = icmp eq i64 %2, 0
  br i1 %6, label %9, label %7

7:                                                ; preds = %5
  %8 = shl nuw i64 %2, 4
  tail call void @llvm.memset.p0.i64(ptr align 8 %3, i8 0, i64 %8, i1 false)
  br label %9

9:                                                ; preds = %7, %5
  %10 = icmp sgt i32 %0, 0
  br i1 %10, label %11, label %14

11:                                               ; preds = %9
  %12 = zext i64 %2 to i128
  %13 = zext nneg i32 %0 to i64
  br label %16

14:                                               ; preds = %120, %9
  %15 = phi i32 [ 0, %9 ], [ %121, %120 ]
  ret i32 %15

16:                                               ; preds = %11, %120
  %17 = phi i64 [ 0, %11 ], [ %122, %120 ]
  %18 = phi i32 [ 0, %11 ], [ %121, %120 ]
  %19 = getelementptr inbounds nuw i64, ptr %1, i64 %17
  %20 = load i64, ptr %19, align 8, !tbaa !9
  %21 = xor i64 %20, -2960836687051489901
  %22 = zext i64 %21 to i128
  %23 = mul nuw i128 %22, 11400714819323198485
  %24 = lshr i128 %23, 64
  %25 = xor i128 %24, %23
  %26 = trunc i128 %25 to i64
  %27 = and i128 %25, 18446744073709551615
  %28 = mul nuw i128 %27, %12
  %29 = lshr i128 %28, 64
  %30 = trunc nuw i128 %29 to i64
  %31 = getelementptr inbounds nuw %struct.slot, ptr %3, i64 %30
  %32 = load i64, ptr %31, align 8, !tbaa !11
  %33 = icmp eq i64 %32, 0
  %34 = icmp eq i64 %32, %20
  %35 = or i1 %33, %34
  br i1 %35, label %48, label %36

36:                                               ; preds = %16, %36
  %37 = phi i16 [ %42, %36 ], [ 0, %16 ]
  %38 = phi i64 [ %41, %36 ], [ %30, %16 ]
  %39 = add i64 %38, 1
  %40 = icmp eq i64 %39, %2
  %41 = select i1 %40, i64 0, i64 %39
  %42 = add i16 %37, 1
  %43 = getelementptr inbounds nuw %struct.slot, ptr %3, i64 %41
  %44 = load i64, ptr %43, align 8, !tbaa !11
  %45 = icmp eq i64 %44, 0
  %46 = icmp eq i64 %44, %20
  %47 = or i1 %45, %46
  br i1 %47, label %48, label %36, !llvm.loop !14

48:                                               ; preds = %36, %16
  %49 = phi i16 [ 0, %16 ], [ %42, %36 ]
  %50 = phi ptr [ %31, %16 ], [ %43, %36 ]
  %51 = getelementptr inbounds nuw i8, ptr %50, i64 8
  %52 = load i32, ptr %51, align 8, !tbaa !16
  %53 = add i32 %52, 1
  store i32 %53, ptr %51, align 8, !tbaa !16
  %54 = icmp eq i32 %52, 0
  br i1 %54, label %55, label %120

55:                                               ; preds = %48
  store i64 %20, ptr %50, align 8, !tbaa !11
  %56 = getelementptr inbounds nuw i8, ptr %50, i64 12
  store i16 %49, ptr %56, align 4, !tbaa !17
  %57 = load i64, ptr %19, align 8, !tbaa !9
  %58 = tail call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %26, i64 %57)
  %59 = extractvalue { i64, i1 } %58, 1
  %60 = extractvalue { i64, i1 } %58, 0
  %61 = urem i64 %60, 2305843009213693951
  %62 = zext nneg i64 %61 to i128
  %63 = mul nuw nsw i128 %62, %62
  %64 = trunc i128 %63 to i64
  %65 = and i64 %64, 2305843009213693949
  %66 = lshr i128 %63, 61
  %67 = trunc nuw nsw i128 %66 to i64
  %68 = add nuw nsw i64 %65, %67
  %69 = icmp samesign ugt i64 %68, 2305843009213693950
  %70 = add nsw i64 %68, -2305843009213693951
  %71 = select i1 %69, i64 %70, i64 %68
  %72 = zext i64 %71 to i128
  %73 = mul nuw nsw i128 %72, %62
  %74 = trunc i128 %73 to i64
  %75 = and i64 %74, 2305843009213693951
  %76 = lshr i128 %73, 61
  %77 = trunc nuw i128 %76 to i64
  %78 = add i64 %75, %77
  %79 = icmp ugt i64 %78, 2305843009213693950
  %80 = add i64 %78, -2305843009213693951
  %81 = select i1 %79, i64 %80, i64 %78
  %82 = zext i64 %81 to i128
  %83 = mul nuw i128 %72, %72
  %84 = trunc i128 %83 to i64
  %85 = and i64 %84, 2305843009213693951
  %86 = lshr i128 %83, 61
  %87 = trunc i128 %86 to i64
  %88 = add i64 %85, %87
  %89 = icmp ugt i64 %88, 2305843009213693950
  %90 = add i64 %88, -2305843009213693951
  %91 = select i1 %89, i64 %90, i64 %88
  %92 = zext i64 %91 to i128
  %93 = mul nuw i128 %92, %92
  %94 = trunc i128 %93 to i64
  %95 = and i64 %94, 2305843009213693951
  %96 = lshr i128 %93, 61
  %97 = trunc i128 %96 to i64
  %98 = add i64 %95, %97
  %99 = icmp ugt i64 %98, 2305843009213693950
  %100 = add i64 %98, -2305843009213693951
  %101 = select i1 %99, i64 %100, i64 %98
  %102 = zext i64 %101 to i128
  %103 = mul nuw i128 %102, %82
  %104 = trunc i128 %103 to i64
  %105 = and i64 %104, 2305843009213693951
  %106 = lshr i128 %103, 61
  %107 = trunc i128 %106 to i64
  %108 = add i64 %105, %107
  %109 = icmp ugt i64 %108, 2305843009213693950
  %110 = add i64 %108, -2305843009213693951
  %111 = select i1 %109, i64 %110, i64 %108
  %112 = urem i64 %111, 37
  %113 = zext i1 %59 to i64
  %114 = shl nuw nsw i64 %112, 3
  %115 = getelementptr inbounds nuw i8, ptr %4, i64 %114
  %116 = getelementptr inbounds nuw i32, ptr %115, i64 %113
  %117 = load i32, ptr %116, align 4, !tbaa !5
  %118 = add nsw i32 %117, 1
  store i32 %118, ptr %116, align 4, !tbaa !5
  %119 = add nsw i32 %18, 1
  br label %120

120:                                              ; preds = %48, %55
  %121 = phi i32 [ %119, %55 ], [ %18, %48 ]
  %122 = add nuw nsw i64 %17, 1
  %123 = icmp eq i64 %122, %13
  br i1 %123, label %14, label %16, !llvm.loop !18
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+avx,+avx2,+cmov,+crc32,+cx8,+fxsr,+mmx,+popcnt,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: write) }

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
!9 = !{!10, !10, i64 0}
!10 = !{!"long", !7, i64 0}
!11 = !{!12, !10, i64 0}
!12 = !{!"slot", !10, i64 0, !6, i64 8, !13, i64 12}
!13 = !{!"short", !7, i64 0}
!14 = distinct !{!14, !15}
!15 = !{!"llvm.loop.mustprogress"}
!16 = !{!12, !6, i64 8}
!17 = !{!12, !13, i64 12}
!18 = distinct !{!18, !15}
