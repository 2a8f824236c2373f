; ModuleID = 'transpose_O0.c'
source_filename = "transpose_O0.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @transpose(i32 noundef %0, double* noundef %1, double* noundef %2) #0 !dbg !10 {
  %4 = alloca i32, align 4
  %5 = alloca double*, align 8
  %6 = alloca double*, align 8
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  store i32 %0, i32* %4, align 4
  call void @llvm.dbg.declare(metadata i32* %4, metadata !19, metadata !DIExpression()), !dbg !20
  store double* %1, double** %5, align 8
  call void @llvm.dbg.declare(metadata double** %5, metadata !21, metadata !DIExpression()), !dbg !22
  store double* %2, double** %6, align 8
  call void @llvm.dbg.declare(metadata double** %6, metadata !23, metadata !DIExpression()), !dbg !24
  call void @llvm.dbg.declare(metadata i32* %7, metadata !25, metadata !DIExpression()), !dbg !27
  store i32 0, i32* %7, align 4, !dbg !27
  br label %9, !dbg !28

9:                                                ; preds = %40, %3
  %10 = load i32, i32* %7, align 4, !dbg !29
  %11 = load i32, i32* %4, align 4, !dbg !31
  %12 = icmp slt i32 %10, %11, !dbg !32
  br i1 %12, label %13, label %43, !dbg !33

13:                                               ; preds = %9
  call void @llvm.dbg.declare(metadata i32* %8, metadata !34, metadata !DIExpression()), !dbg !36
  store i32 0, i32* %8, align 4, !dbg !36
  br label %14, !dbg !37

14:                                               ; preds = %36, %13
  %15 = load i32, i32* %8, align 4, !dbg !38
  %16 = load i32, i32* %4, align 4, !dbg !40
  %17 = icmp slt i32 %15, %16, !dbg !41
  br i1 %17, label %18, label %39, !dbg !42

18:                                               ; preds = %14
  %19 = load double*, double** %5, align 8, !dbg !43
  %20 = load i32, i32* %7, align 4, !dbg !44
  %21 = load i32, i32* %4, align 4, !dbg !45
  %22 = mul nsw i32 %20, %21, !dbg !46
  %23 = load i32, i32* %8, align 4, !dbg !47
  %24 = add nsw i32 %22, %23, !dbg !48
  %25 = sext i32 %24 to i64, !dbg !43
  %26 = getelementptr inbounds double, double* %19, i64 %25, !dbg !43
  %27 = load double, double* %26, align 8, !dbg !43
  %28 = load double*, double** %6, align 8, !dbg !49
  %29 = load i32, i32* %8, align 4, !dbg !50
  %30 = load i32, i32* %4, align 4, !dbg !51
  %31 = mul nsw i32 %29, %30, !dbg !52
  %32 = load i32, i32* %7, align 4, !dbg !53
  %33 = add nsw i32 %31, %32, !dbg !54
  %34 = sext i32 %33 to i64, !dbg !49
  %35 = getelementptr inbounds double, double* %28, i64 %34, !dbg !49
  store double %27, double* %35, align 8, !dbg !55
  br label %36, !dbg !49

36:                                               ; preds = %18
  %37 = load i32, i32* %8, align 4, !dbg !56
  %38 = add nsw i32 %37, 1, !dbg !56
  store i32 %38, i32* %8, align 4, !dbg !56
  br label %14, !dbg !57, !llvm.loop !58

39:                                               ; preds = %14
  br label %40, !dbg !59

40:                                               ; preds = %39
  %41 = load i32, i32* %7, align 4, !dbg !61
  %42 = add nsw i32 %41, 1, !dbg !61
  store i32 %42, i32* %7, align 4, !dbg !61
  br label %9, !dbg !62, !llvm.loop !63

43:                                               ; preds = %9
  ret void, !dbg !65
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @clear(i32 noundef %0, double* noundef %1) #0 !dbg !66 {
  %3 = alloca i32, align 4
  %4 = alloca double*, align 8
  %5 = alloca i32, align 4
  store i32 %0, i32* %3, align 4
  call void @llvm.dbg.declare(metadata i32* %3, metadata !69, metadata !DIExpression()), !dbg !70
  store double* %1, double** %4, align 8
  call void @llvm.dbg.declare(metadata double** %4, metadata !71, metadata !DIExpression()), !dbg !72
  call void @llvm.dbg.declare(metadata i32* %5, metadata !73, metadata !DIExpression()), !dbg !75
  store i32 0, i32* %5, align 4, !dbg !75
  br label %6, !dbg !76

6:                                                ; preds = %15, %2
  %7 = load i32, i32* %5, align 4, !dbg !77
  %8 = load i32, i32* %3, align 4, !dbg !79
  %9 = icmp slt i32 %7, %8, !dbg !80
  br i1 %9, label %10, label %18, !dbg !81

10:                                               ; preds = %6
  %11 = load double*, double** %4, align 8, !dbg !82
  %12 = load i32, i32* %5, align 4, !dbg !83
  %13 = sext i32 %12 to i64, !dbg !82
  %14 = getelementptr inbounds double, double* %11, i64 %13, !dbg !82
  store double 0.000000e+00, double* %14, align 8, !dbg !84
  br label %15, !dbg !82

15:                                               ; preds = %10
  %16 = load i32, i32* %5, align 4, !dbg !85
  %17 = add nsw i32 %16, 1, !dbg !85
  store i32 %17, i32* %5, align 4, !dbg !85
  br label %6, !dbg !86, !llvm.loop !87

18:                                               ; preds = %6
  ret void, !dbg !89
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, producer: "Debian clang version 14.0.6", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "transpose_O0.c", directory: ".", checksumkind: CSK_MD5, checksum: "07676f9ea4da387087c839e060c4b656")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 1}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = !{!"Debian clang version 14.0.6"}
!10 = distinct !DISubprogram(name: "transpose", scope: !1, file: !1, line: 1, type: !11, scopeLine: 1, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !18)
!11 = !DISubroutineType(types: !12)
!12 = !{null, !13, !14, !17}
!13 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!15 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !16)
!16 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!18 = !{}
!19 = !DILocalVariable(name: "n", arg: 1, scope: !10, file: !1, line: 1, type: !13)
!20 = !DILocation(line: 1, column: 20, scope: !10)
!21 = !DILocalVariable(name: "in", arg: 2, scope: !10, file: !1, line: 1, type: !14)
!22 = !DILocation(line: 1, column: 37, scope: !10)
!23 = !DILocalVariable(name: "out", arg: 3, scope: !10, file: !1, line: 1, type: !17)
!24 = !DILocation(line: 1, column: 49, scope: !10)
!25 = !DILocalVariable(name: "i", scope: !26, file: !1, line: 2, type: !13)
!26 = distinct !DILexicalBlock(scope: !10, file: !1, line: 2, column: 3)
!27 = !DILocation(line: 2, column: 12, scope: !26)
!28 = !DILocation(line: 2, column: 8, scope: !26)
!29 = !DILocation(line: 2, column: 19, scope: !30)
!30 = distinct !DILexicalBlock(scope: !26, file: !1, line: 2, column: 3)
!31 = !DILocation(line: 2, column: 23, scope: !30)
!32 = !DILocation(line: 2, column: 21, scope: !30)
!33 = !DILocation(line: 2, column: 3, scope: !26)
!34 = !DILocalVariable(name: "j", scope: !35, file: !1, line: 3, type: !13)
!35 = distinct !DILexicalBlock(scope: !30, file: !1, line: 3, column: 5)
!36 = !DILocation(line: 3, column: 14, scope: !35)
!37 = !DILocation(line: 3, column: 10, scope: !35)
!38 = !DILocation(line: 3, column: 21, scope: !39)
!39 = distinct !DILexicalBlock(scope: !35, file: !1, line: 3, column: 5)
!40 = !DILocation(line: 3, column: 25, scope: !39)
!41 = !DILocation(line: 3, column: 23, scope: !39)
!42 = !DILocation(line: 3, column: 5, scope: !35)
!43 = !DILocation(line: 4, column: 24, scope: !39)
!44 = !DILocation(line: 4, column: 27, scope: !39)
!45 = !DILocation(line: 4, column: 31, scope: !39)
!46 = !DILocation(line: 4, column: 29, scope: !39)
!47 = !DILocation(line: 4, column: 35, scope: !39)
!48 = !DILocation(line: 4, column: 33, scope: !39)
!49 = !DILocation(line: 4, column: 7, scope: !39)
!50 = !DILocation(line: 4, column: 11, scope: !39)
!51 = !DILocation(line: 4, column: 15, scope: !39)
!52 = !DILocation(line: 4, column: 13, scope: !39)
!53 = !DILocation(line: 4, column: 19, scope: !39)
!54 = !DILocation(line: 4, column: 17, scope: !39)
!55 = !DILocation(line: 4, column: 22, scope: !39)
!56 = !DILocation(line: 3, column: 29, scope: !39)
!57 = !DILocation(line: 3, column: 5, scope: !39)
!58 = distinct !{!58, !42, !59, !60}
!59 = !DILocation(line: 4, column: 36, scope: !35)
!60 = !{!"llvm.loop.mustprogress"}
!61 = !DILocation(line: 2, column: 27, scope: !30)
!62 = !DILocation(line: 2, column: 3, scope: !30)
!63 = distinct !{!63, !33, !64, !60}
!64 = !DILocation(line: 4, column: 36, scope: !26)
!65 = !DILocation(line: 5, column: 1, scope: !10)
!66 = distinct !DISubprogram(name: "clear", scope: !1, file: !1, line: 7, type: !67, scopeLine: 7, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !18)
!67 = !DISubroutineType(types: !68)
!68 = !{null, !13, !17}
!69 = !DILocalVariable(name: "count", arg: 1, scope: !66, file: !1, line: 7, type: !13)
!70 = !DILocation(line: 7, column: 16, scope: !66)
!71 = !DILocalVariable(name: "out", arg: 2, scope: !66, file: !1, line: 7, type: !17)
!72 = !DILocation(line: 7, column: 31, scope: !66)
!73 = !DILocalVariable(name: "i", scope: !74, file: !1, line: 8, type: !13)
!74 = distinct !DILexicalBlock(scope: !66, file: !1, line: 8, column: 3)
!75 = !DILocation(line: 8, column: 12, scope: !74)
!76 = !DILocation(line: 8, column: 8, scope: !74)
!77 = !DILocation(line: 8, column: 19, scope: !78)
!78 = distinct !DILexicalBlock(scope: !74, file: !1, line: 8, column: 3)
!79 = !DILocation(line: 8, column: 23, scope: !78)
!80 = !DILocation(line: 8, column: 21, scope: !78)
!81 = !DILocation(line: 8, column: 3, scope: !74)
!82 = !DILocation(line: 9, column: 5, scope: !78)
!83 = !DILocation(line: 9, column: 9, scope: !78)
!84 = !DILocation(line: 9, column: 12, scope: !78)
!85 = !DILocation(line: 8, column: 31, scope: !78)
!86 = !DILocation(line: 8, column: 3, scope: !78)
!87 = distinct !{!87, !81, !88, !60}
!88 = !DILocation(line: 9, column: 14, scope: !74)
!89 = !DILocation(line: 10, column: 1, scope: !66)
