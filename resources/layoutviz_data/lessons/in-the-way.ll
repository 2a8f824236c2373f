; ModuleID = 'in-the-way.c'
source_filename = "in-the-way.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@values = dso_local local_unnamed_addr global [1024 x float] zeroinitializer, align 16, !dbg !0
@done = dso_local global i32 0, align 4, !dbg !11
@sums = dso_local local_unnamed_addr global [256 x float] zeroinitializer, align 16, !dbg !5

; Function Attrs: nofree norecurse nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @count_each() local_unnamed_addr #0 !dbg !29 {
    #dbg_value(i32 0, !33, !DIExpression(), !41)
  br label %2, !dbg !42

1:                                                ; preds = %2
  ret void, !dbg !43

2:                                                ; preds = %0, %2
  %3 = phi i64 [ 0, %0 ], [ %21, %2 ]
    #dbg_value(i64 %3, !33, !DIExpression(), !41)
  %4 = shl nuw nsw i64 %3, 4, !dbg !44
  %5 = getelementptr inbounds nuw i8, ptr @values, i64 %4, !dbg !44
  %6 = load float, ptr %5, align 16, !dbg !45, !tbaa !46
    #dbg_value(float %6, !35, !DIExpression(), !48)
  %7 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !49
  %8 = getelementptr inbounds nuw i8, ptr %5, i64 4, !dbg !50
  %9 = load float, ptr %8, align 4, !dbg !51, !tbaa !46
    #dbg_value(float %9, !38, !DIExpression(), !48)
  %10 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !52
  %11 = getelementptr inbounds nuw i8, ptr %5, i64 8, !dbg !53
  %12 = load float, ptr %11, align 8, !dbg !54, !tbaa !46
    #dbg_value(float %12, !39, !DIExpression(), !48)
  %13 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !55
  %14 = getelementptr inbounds nuw i8, ptr %5, i64 12, !dbg !56
  %15 = load float, ptr %14, align 4, !dbg !57, !tbaa !46
    #dbg_value(float %15, !40, !DIExpression(), !48)
  %16 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !58
  %17 = fadd float %6, %9, !dbg !59
  %18 = fadd float %17, %12, !dbg !60
  %19 = fadd float %18, %15, !dbg !61
  %20 = getelementptr inbounds nuw float, ptr @sums, i64 %3, !dbg !62
  store float %19, ptr %20, align 4, !dbg !63, !tbaa !46
  %21 = add nuw nsw i64 %3, 1, !dbg !64
    #dbg_value(i64 %21, !33, !DIExpression(), !41)
  %22 = icmp eq i64 %21, 256, !dbg !65
  br i1 %22, label %1, label %2, !dbg !66, !llvm.loop !67
}

; Function Attrs: nofree norecurse nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @load_first() local_unnamed_addr #0 !dbg !72 {
    #dbg_value(i32 0, !74, !DIExpression(), !82)
  br label %2, !dbg !83

1:                                                ; preds = %2
  ret void, !dbg !84

2:                                                ; preds = %0, %2
  %3 = phi i64 [ 0, %0 ], [ %21, %2 ]
    #dbg_value(i64 %3, !74, !DIExpression(), !82)
  %4 = shl nuw nsw i64 %3, 4, !dbg !85
  %5 = getelementptr inbounds nuw i8, ptr @values, i64 %4, !dbg !85
  %6 = load float, ptr %5, align 16, !dbg !86, !tbaa !46
    #dbg_value(float %6, !76, !DIExpression(), !87)
  %7 = getelementptr inbounds nuw i8, ptr %5, i64 4, !dbg !88
  %8 = load float, ptr %7, align 4, !dbg !89, !tbaa !46
    #dbg_value(float %8, !79, !DIExpression(), !87)
  %9 = getelementptr inbounds nuw i8, ptr %5, i64 8, !dbg !90
  %10 = load float, ptr %9, align 8, !dbg !91, !tbaa !46
    #dbg_value(float %10, !80, !DIExpression(), !87)
  %11 = getelementptr inbounds nuw i8, ptr %5, i64 12, !dbg !92
  %12 = load float, ptr %11, align 4, !dbg !93, !tbaa !46
    #dbg_value(float %12, !81, !DIExpression(), !87)
  %13 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !94
  %14 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !95
  %15 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !96
  %16 = atomicrmw add ptr @done, i32 1 seq_cst, align 4, !dbg !97
  %17 = fadd float %6, %8, !dbg !98
  %18 = fadd float %17, %10, !dbg !99
  %19 = fadd float %18, %12, !dbg !100
  %20 = getelementptr inbounds nuw float, ptr @sums, i64 %3, !dbg !101
  store float %19, ptr %20, align 4, !dbg !102, !tbaa !46
  %21 = add nuw nsw i64 %3, 1, !dbg !103
    #dbg_value(i64 %21, !74, !DIExpression(), !82)
  %22 = icmp eq i64 %21, 256, !dbg !104
  br i1 %22, label %1, label %2, !dbg !105, !llvm.loop !106
}

attributes #0 = { nofree norecurse nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!17, !18, !19, !20, !21, !22, !23}
!llvm.ident = !{!24}
!llvm.errno.tbaa = !{!25}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "values", scope: !2, file: !3, line: 1, type: !14, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "in-the-way.c", directory: ".", checksumkind: CSK_MD5, checksum: "a24262b8f3eb794474049cbac07ddff8", source: "float values[1024], sums[256];\0Aint done;\0A\0Avoid count_each(void) {\0A  for (int i = 0; i < 256; i++) {\0A    float a = values[4 * i];\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    float b = values[4 * i + 1];\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    float c = values[4 * i + 2];\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    float d = values[4 * i + 3];\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    sums[i] = a + b + c + d;\0A  }\0A}\0A\0Avoid load_first(void) {\0A  for (int i = 0; i < 256; i++) {\0A    float a = values[4 * i];\0A    float b = values[4 * i + 1];\0A    float c = values[4 * i + 2];\0A    float d = values[4 * i + 3];\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    __atomic_fetch_add(&done, 1, __ATOMIC_SEQ_CST);\0A    sums[i] = a + b + c + d;\0A  }\0A}\0A")
!4 = !{!0, !5, !11}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "sums", scope: !2, file: !3, line: 1, type: !7, isLocal: false, isDefinition: true)
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 8192, elements: !9)
!8 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!9 = !{!10}
!10 = !DISubrange(count: 256)
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(name: "done", scope: !2, file: !3, line: 2, type: !13, isLocal: false, isDefinition: true)
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 32768, elements: !15)
!15 = !{!16}
!16 = !DISubrange(count: 1024)
!17 = !{i32 7, !"Dwarf Version", i32 5}
!18 = !{i32 2, !"Debug Info Version", i32 3}
!19 = !{i32 1, !"wchar_size", i32 4}
!20 = !{i32 8, !"PIC Level", i32 2}
!21 = !{i32 7, !"PIE Level", i32 2}
!22 = !{i32 7, !"uwtable", i32 2}
!23 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!24 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!25 = !{!26, !26, i64 0}
!26 = !{!"int", !27, i64 0}
!27 = !{!"omnipotent char", !28, i64 0}
!28 = !{!"Simple C/C++ TBAA"}
!29 = distinct !DISubprogram(name: "count_each", scope: !3, file: !3, line: 4, type: !30, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !32, keyInstructions: true)
!30 = !DISubroutineType(types: !31)
!31 = !{null}
!32 = !{!33, !35, !38, !39, !40}
!33 = !DILocalVariable(name: "i", scope: !34, file: !3, line: 5, type: !13)
!34 = distinct !DILexicalBlock(scope: !29, file: !3, line: 5, column: 3)
!35 = !DILocalVariable(name: "a", scope: !36, file: !3, line: 6, type: !8)
!36 = distinct !DILexicalBlock(scope: !37, file: !3, line: 5, column: 33)
!37 = distinct !DILexicalBlock(scope: !34, file: !3, line: 5, column: 3)
!38 = !DILocalVariable(name: "b", scope: !36, file: !3, line: 8, type: !8)
!39 = !DILocalVariable(name: "c", scope: !36, file: !3, line: 10, type: !8)
!40 = !DILocalVariable(name: "d", scope: !36, file: !3, line: 12, type: !8)
!41 = !DILocation(line: 0, scope: !34)
!42 = !DILocation(line: 5, column: 3, scope: !34, atomGroup: 17, atomRank: 1)
!43 = !DILocation(line: 16, column: 1, scope: !29, atomGroup: 15, atomRank: 1)
!44 = !DILocation(line: 6, column: 15, scope: !36)
!45 = !DILocation(line: 6, column: 15, scope: !36, atomGroup: 4, atomRank: 2)
!46 = !{!47, !47, i64 0}
!47 = !{!"float", !27, i64 0}
!48 = !DILocation(line: 0, scope: !36)
!49 = !DILocation(line: 7, column: 5, scope: !36, atomGroup: 5, atomRank: 2)
!50 = !DILocation(line: 8, column: 15, scope: !36)
!51 = !DILocation(line: 8, column: 15, scope: !36, atomGroup: 6, atomRank: 2)
!52 = !DILocation(line: 9, column: 5, scope: !36, atomGroup: 7, atomRank: 2)
!53 = !DILocation(line: 10, column: 15, scope: !36)
!54 = !DILocation(line: 10, column: 15, scope: !36, atomGroup: 8, atomRank: 2)
!55 = !DILocation(line: 11, column: 5, scope: !36, atomGroup: 9, atomRank: 2)
!56 = !DILocation(line: 12, column: 15, scope: !36)
!57 = !DILocation(line: 12, column: 15, scope: !36, atomGroup: 10, atomRank: 2)
!58 = !DILocation(line: 13, column: 5, scope: !36, atomGroup: 11, atomRank: 2)
!59 = !DILocation(line: 14, column: 17, scope: !36)
!60 = !DILocation(line: 14, column: 21, scope: !36)
!61 = !DILocation(line: 14, column: 25, scope: !36, atomGroup: 12, atomRank: 2)
!62 = !DILocation(line: 14, column: 5, scope: !36)
!63 = !DILocation(line: 14, column: 13, scope: !36, atomGroup: 12, atomRank: 1)
!64 = !DILocation(line: 5, column: 29, scope: !37, atomGroup: 13, atomRank: 2)
!65 = !DILocation(line: 5, column: 21, scope: !37, atomGroup: 2, atomRank: 1)
!66 = !DILocation(line: 5, column: 3, scope: !34, atomGroup: 3, atomRank: 1)
!67 = distinct !{!67, !68, !69, !70, !71}
!68 = !DILocation(line: 5, column: 3, scope: !34)
!69 = !DILocation(line: 15, column: 3, scope: !34)
!70 = !{!"llvm.loop.mustprogress"}
!71 = !{!"llvm.loop.unroll.disable"}
!72 = distinct !DISubprogram(name: "load_first", scope: !3, file: !3, line: 18, type: !30, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !73, keyInstructions: true)
!73 = !{!74, !76, !79, !80, !81}
!74 = !DILocalVariable(name: "i", scope: !75, file: !3, line: 19, type: !13)
!75 = distinct !DILexicalBlock(scope: !72, file: !3, line: 19, column: 3)
!76 = !DILocalVariable(name: "a", scope: !77, file: !3, line: 20, type: !8)
!77 = distinct !DILexicalBlock(scope: !78, file: !3, line: 19, column: 33)
!78 = distinct !DILexicalBlock(scope: !75, file: !3, line: 19, column: 3)
!79 = !DILocalVariable(name: "b", scope: !77, file: !3, line: 21, type: !8)
!80 = !DILocalVariable(name: "c", scope: !77, file: !3, line: 22, type: !8)
!81 = !DILocalVariable(name: "d", scope: !77, file: !3, line: 23, type: !8)
!82 = !DILocation(line: 0, scope: !75)
!83 = !DILocation(line: 19, column: 3, scope: !75, atomGroup: 19, atomRank: 1)
!84 = !DILocation(line: 30, column: 1, scope: !72, atomGroup: 15, atomRank: 1)
!85 = !DILocation(line: 20, column: 15, scope: !77)
!86 = !DILocation(line: 20, column: 15, scope: !77, atomGroup: 4, atomRank: 2)
!87 = !DILocation(line: 0, scope: !77)
!88 = !DILocation(line: 21, column: 15, scope: !77)
!89 = !DILocation(line: 21, column: 15, scope: !77, atomGroup: 5, atomRank: 2)
!90 = !DILocation(line: 22, column: 15, scope: !77)
!91 = !DILocation(line: 22, column: 15, scope: !77, atomGroup: 6, atomRank: 2)
!92 = !DILocation(line: 23, column: 15, scope: !77)
!93 = !DILocation(line: 23, column: 15, scope: !77, atomGroup: 7, atomRank: 2)
!94 = !DILocation(line: 24, column: 5, scope: !77, atomGroup: 8, atomRank: 2)
!95 = !DILocation(line: 25, column: 5, scope: !77, atomGroup: 9, atomRank: 2)
!96 = !DILocation(line: 26, column: 5, scope: !77, atomGroup: 10, atomRank: 2)
!97 = !DILocation(line: 27, column: 5, scope: !77, atomGroup: 11, atomRank: 2)
!98 = !DILocation(line: 28, column: 17, scope: !77)
!99 = !DILocation(line: 28, column: 21, scope: !77)
!100 = !DILocation(line: 28, column: 25, scope: !77, atomGroup: 12, atomRank: 2)
!101 = !DILocation(line: 28, column: 5, scope: !77)
!102 = !DILocation(line: 28, column: 13, scope: !77, atomGroup: 12, atomRank: 1)
!103 = !DILocation(line: 19, column: 29, scope: !78, atomGroup: 13, atomRank: 2)
!104 = !DILocation(line: 19, column: 21, scope: !78, atomGroup: 2, atomRank: 1)
!105 = !DILocation(line: 19, column: 3, scope: !75, atomGroup: 3, atomRank: 1)
!106 = distinct !{!106, !107, !108, !70, !71}
!107 = !DILocation(line: 19, column: 3, scope: !75)
!108 = !DILocation(line: 29, column: 3, scope: !75)
