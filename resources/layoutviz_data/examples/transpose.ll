; ModuleID = 'transpose.c'
source_filename = "transpose.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @transpose(i32 noundef %0, ptr noundef readonly captures(none) %1, ptr noundef writeonly captures(none) %2) local_unnamed_addr #0 !dbg !14 {
    #dbg_value(i32 %0, !23, !DIExpression(), !31)
    #dbg_value(ptr %1, !24, !DIExpression(), !31)
    #dbg_value(ptr %2, !25, !DIExpression(), !31)
    #dbg_value(i32 0, !26, !DIExpression(), !32)
  %4 = icmp sgt i32 %0, 0, !dbg !33
  br i1 %4, label %5, label %15, !dbg !34

5:                                                ; preds = %3
  %6 = zext nneg i32 %0 to i64, !dbg !34
  %7 = zext nneg i32 %0 to i64, !dbg !34
  %8 = zext nneg i32 %0 to i64, !dbg !35
  %9 = zext nneg i32 %0 to i64
  br label %10, !dbg !34

10:                                               ; preds = %5, %16
  %11 = phi i64 [ 0, %5 ], [ %17, %16 ]
    #dbg_value(i64 %11, !26, !DIExpression(), !32)
    #dbg_value(i32 0, !28, !DIExpression(), !36)
  %12 = mul nuw nsw i64 %11, %7
  %13 = getelementptr inbounds double, ptr %1, i64 %12, !dbg !37
  %14 = getelementptr inbounds double, ptr %2, i64 %11, !dbg !37
  br label %19, !dbg !37

15:                                               ; preds = %16, %3
  ret void, !dbg !38

16:                                               ; preds = %19
  %17 = add nuw nsw i64 %11, 1, !dbg !39
    #dbg_value(i64 %17, !26, !DIExpression(), !32)
  %18 = icmp eq i64 %17, %8, !dbg !35
  br i1 %18, label %15, label %10, !dbg !40, !llvm.loop !41

19:                                               ; preds = %10, %19
  %20 = phi i64 [ 0, %10 ], [ %25, %19 ]
    #dbg_value(i64 %20, !28, !DIExpression(), !36)
  %21 = getelementptr inbounds double, ptr %13, i64 %20, !dbg !46
  %22 = load double, ptr %21, align 8, !dbg !48, !tbaa !49
  %23 = mul nuw nsw i64 %20, %6, !dbg !51
  %24 = getelementptr inbounds double, ptr %14, i64 %23, !dbg !52
  store double %22, ptr %24, align 8, !dbg !53, !tbaa !49
  %25 = add nuw nsw i64 %20, 1, !dbg !54
    #dbg_value(i64 %25, !28, !DIExpression(), !36)
  %26 = icmp eq i64 %25, %9, !dbg !55
  br i1 %26, label %16, label %19, !dbg !56, !llvm.loop !57
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "transpose.c", directory: ".", checksumkind: CSK_MD5, checksum: "10dbefa13fec1055e057ed49ac4069cb", source: "void transpose(int n, const double *in, double *out) {\0A  for (int i = 0; i < n; i++)\0A    for (int j = 0; j < n; j++)\0A      out[j * n + i] = in[i * n + j];\0A}\0A")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "transpose", scope: !1, file: !1, line: 1, type: !15, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !22, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{null, !17, !18, !21}
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !19, size: 64)
!19 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !20)
!20 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!22 = !{!23, !24, !25, !26, !28}
!23 = !DILocalVariable(name: "n", arg: 1, scope: !14, file: !1, line: 1, type: !17)
!24 = !DILocalVariable(name: "in", arg: 2, scope: !14, file: !1, line: 1, type: !18)
!25 = !DILocalVariable(name: "out", arg: 3, scope: !14, file: !1, line: 1, type: !21)
!26 = !DILocalVariable(name: "i", scope: !27, file: !1, line: 2, type: !17)
!27 = distinct !DILexicalBlock(scope: !14, file: !1, line: 2, column: 3)
!28 = !DILocalVariable(name: "j", scope: !29, file: !1, line: 3, type: !17)
!29 = distinct !DILexicalBlock(scope: !30, file: !1, line: 3, column: 5)
!30 = distinct !DILexicalBlock(scope: !27, file: !1, line: 2, column: 3)
!31 = !DILocation(line: 0, scope: !14)
!32 = !DILocation(line: 0, scope: !27)
!33 = !DILocation(line: 2, column: 21, scope: !30, atomGroup: 15, atomRank: 1)
!34 = !DILocation(line: 2, column: 3, scope: !27, atomGroup: 16, atomRank: 1)
!35 = !DILocation(line: 2, column: 21, scope: !30, atomGroup: 2, atomRank: 1)
!36 = !DILocation(line: 0, scope: !29)
!37 = !DILocation(line: 3, column: 5, scope: !29, atomGroup: 14, atomRank: 1)
!38 = !DILocation(line: 5, column: 1, scope: !14, atomGroup: 12, atomRank: 1)
!39 = !DILocation(line: 2, column: 27, scope: !30, atomGroup: 10, atomRank: 2)
!40 = !DILocation(line: 2, column: 3, scope: !27, atomGroup: 3, atomRank: 1)
!41 = distinct !{!41, !42, !43, !44, !45}
!42 = !DILocation(line: 2, column: 3, scope: !27)
!43 = !DILocation(line: 4, column: 36, scope: !27)
!44 = !{!"llvm.loop.mustprogress"}
!45 = !{!"llvm.loop.unroll.disable"}
!46 = !DILocation(line: 4, column: 24, scope: !47)
!47 = distinct !DILexicalBlock(scope: !29, file: !1, line: 3, column: 5)
!48 = !DILocation(line: 4, column: 24, scope: !47, atomGroup: 7, atomRank: 2)
!49 = !{!50, !50, i64 0}
!50 = !{!"double", !12, i64 0}
!51 = !DILocation(line: 4, column: 13, scope: !47)
!52 = !DILocation(line: 4, column: 7, scope: !47)
!53 = !DILocation(line: 4, column: 22, scope: !47, atomGroup: 7, atomRank: 1)
!54 = !DILocation(line: 3, column: 29, scope: !47, atomGroup: 8, atomRank: 2)
!55 = !DILocation(line: 3, column: 23, scope: !47, atomGroup: 5, atomRank: 1)
!56 = !DILocation(line: 3, column: 5, scope: !29, atomGroup: 6, atomRank: 1)
!57 = distinct !{!57, !58, !59, !44, !45}
!58 = !DILocation(line: 3, column: 5, scope: !29)
!59 = !DILocation(line: 4, column: 36, scope: !29)
