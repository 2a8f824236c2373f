; ModuleID = 'gpu-transpose.cl'
source_filename = "gpu-transpose.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@transpose.tile = internal unnamed_addr addrspace(3) global [32 x [32 x float]] undef, align 4, !dbg !0

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @transpose(ptr addrspace(1) nocapture noundef readonly align 4 %in, ptr addrspace(1) nocapture noundef writeonly align 4 %out, i32 noundef %n) local_unnamed_addr #0 !dbg !2 !kernel_arg_addr_space !30 !kernel_arg_access_qual !31 !kernel_arg_type !32 !kernel_arg_base_type !32 !kernel_arg_type_qual !33 !reqd_work_group_size !34 {
entry:
    #dbg_value(ptr addrspace(1) %in, !14, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
    #dbg_value(ptr addrspace(1) %out, !15, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
    #dbg_value(i32 %n, !16, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
  %call = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #3, !dbg !36
  %conv = trunc i64 %call to i32, !dbg !36
    #dbg_value(i32 %conv, !17, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
  %call1 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 1) #3, !dbg !37
  %conv2 = trunc i64 %call1 to i32, !dbg !37
    #dbg_value(i32 %conv2, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
  %call3 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #3, !dbg !38
  %call3.tr = trunc i64 %call3 to i32, !dbg !39
  %conv4 = shl i32 %call3.tr, 5, !dbg !39
    #dbg_value(i32 %conv4, !19, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
  %call5 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 1) #3, !dbg !40
  %call5.tr = trunc i64 %call5 to i32, !dbg !41
  %conv7 = shl i32 %call5.tr, 5, !dbg !41
    #dbg_value(i32 %conv7, !20, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !35)
  %add = add nsw i32 %conv7, %conv2, !dbg !42
  %mul8 = mul nsw i32 %add, %n, !dbg !43
  %add9 = add i32 %conv4, %conv, !dbg !44
  %add10 = add i32 %add9, %mul8, !dbg !45
  %idxprom = sext i32 %add10 to i64, !dbg !46
  %arrayidx = getelementptr inbounds float, ptr addrspace(1) %in, i64 %idxprom, !dbg !46
  %0 = load float, ptr addrspace(1) %arrayidx, align 4, !dbg !46, !tbaa !47
  %idxprom11 = sext i32 %conv2 to i64, !dbg !51
  %idxprom13 = sext i32 %conv to i64, !dbg !51
  %arrayidx14 = getelementptr inbounds [32 x [32 x float]], ptr addrspace(3) @transpose.tile, i64 0, i64 %idxprom11, i64 %idxprom13, !dbg !51
  store float %0, ptr addrspace(3) %arrayidx14, align 4, !dbg !52, !tbaa !47
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #4, !dbg !53
  %arrayidx18 = getelementptr inbounds [32 x [32 x float]], ptr addrspace(3) @transpose.tile, i64 0, i64 %idxprom13, i64 %idxprom11, !dbg !54
  %1 = load float, ptr addrspace(3) %arrayidx18, align 4, !dbg !54, !tbaa !47
  %add19 = add nsw i32 %conv4, %conv2, !dbg !55
  %mul20 = mul nsw i32 %add19, %n, !dbg !56
  %add21 = add i32 %conv7, %conv, !dbg !57
  %add22 = add i32 %add21, %mul20, !dbg !58
  %idxprom23 = sext i32 %add22 to i64, !dbg !59
  %arrayidx24 = getelementptr inbounds float, ptr addrspace(1) %out, i64 %idxprom23, !dbg !59
  store float %1, ptr addrspace(1) %arrayidx24, align 4, !dbg !60, !tbaa !47
  ret void, !dbg !61
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !62 dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !67 dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent nounwind
declare !dbg !68 dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #2

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }

!llvm.dbg.cu = !{!11}
!llvm.module.flags = !{!24, !25, !26, !27}
!opencl.ocl.version = !{!28}
!opencl.spir.version = !{!28}
!llvm.ident = !{!29}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "tile", scope: !2, file: !3, line: 3, type: !21, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "transpose", scope: !3, file: !3, line: 2, type: !4, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !11, retainedNodes: !13)
!3 = !DIFile(filename: "gpu-transpose.cl", directory: ".", checksumkind: CSK_MD5, checksum: "678ece614ea7c2874012906a301483ec", source: "kernel __attribute__((reqd_work_group_size(32, 32, 1)))\0Avoid transpose(global const float *in, global float *out, int n) {\0A    local float tile[32][32];\0A    int x = get_local_id(0), y = get_local_id(1);\0A    int left = 32 * get_group_id(0), top = 32 * get_group_id(1);\0A    tile[y][x] = in[(top + y) * n + left + x];\0A    barrier(CLK_LOCAL_MEM_FENCE);\0A    out[(left + y) * n + top + x] = tile[x][y];\0A}\0A")
!4 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !5)
!5 = !{null, !6, !9, !10}
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 1)
!7 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!8 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64, dwarfAddressSpace: 1)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "Debian clang version 19.1.7 (3~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !12, splitDebugInlining: false, nameTableKind: None)
!12 = !{!0}
!13 = !{!14, !15, !16, !17, !18, !19, !20}
!14 = !DILocalVariable(name: "in", arg: 1, scope: !2, file: !3, line: 2, type: !6)
!15 = !DILocalVariable(name: "out", arg: 2, scope: !2, file: !3, line: 2, type: !9)
!16 = !DILocalVariable(name: "n", arg: 3, scope: !2, file: !3, line: 2, type: !10)
!17 = !DILocalVariable(name: "x", scope: !2, file: !3, line: 4, type: !10)
!18 = !DILocalVariable(name: "y", scope: !2, file: !3, line: 4, type: !10)
!19 = !DILocalVariable(name: "left", scope: !2, file: !3, line: 5, type: !10)
!20 = !DILocalVariable(name: "top", scope: !2, file: !3, line: 5, type: !10)
!21 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 32768, elements: !22)
!22 = !{!23, !23}
!23 = !DISubrange(count: 32)
!24 = !{i32 7, !"Dwarf Version", i32 5}
!25 = !{i32 2, !"Debug Info Version", i32 3}
!26 = !{i32 1, !"wchar_size", i32 4}
!27 = !{i32 7, !"frame-pointer", i32 2}
!28 = !{i32 1, i32 2}
!29 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!30 = !{i32 1, i32 1, i32 0}
!31 = !{!"none", !"none", !"none"}
!32 = !{!"float*", !"float*", !"int"}
!33 = !{!"const", !"", !""}
!34 = !{i32 32, i32 32, i32 1}
!35 = !DILocation(line: 0, scope: !2)
!36 = !DILocation(line: 4, column: 13, scope: !2)
!37 = !DILocation(line: 4, column: 34, scope: !2)
!38 = !DILocation(line: 5, column: 21, scope: !2)
!39 = !DILocation(line: 5, column: 16, scope: !2)
!40 = !DILocation(line: 5, column: 49, scope: !2)
!41 = !DILocation(line: 5, column: 44, scope: !2)
!42 = !DILocation(line: 6, column: 26, scope: !2)
!43 = !DILocation(line: 6, column: 31, scope: !2)
!44 = !DILocation(line: 6, column: 35, scope: !2)
!45 = !DILocation(line: 6, column: 42, scope: !2)
!46 = !DILocation(line: 6, column: 18, scope: !2)
!47 = !{!48, !48, i64 0}
!48 = !{!"float", !49, i64 0}
!49 = !{!"omnipotent char", !50, i64 0}
!50 = !{!"Simple C/C++ TBAA"}
!51 = !DILocation(line: 6, column: 5, scope: !2)
!52 = !DILocation(line: 6, column: 16, scope: !2)
!53 = !DILocation(line: 7, column: 5, scope: !2)
!54 = !DILocation(line: 8, column: 37, scope: !2)
!55 = !DILocation(line: 8, column: 15, scope: !2)
!56 = !DILocation(line: 8, column: 20, scope: !2)
!57 = !DILocation(line: 8, column: 24, scope: !2)
!58 = !DILocation(line: 8, column: 30, scope: !2)
!59 = !DILocation(line: 8, column: 5, scope: !2)
!60 = !DILocation(line: 8, column: 35, scope: !2)
!61 = !DILocation(line: 9, column: 1, scope: !2)
!62 = !DISubprogram(name: "get_local_id", linkageName: "_Z12get_local_idj", scope: !3, file: !3, line: 4, type: !63, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!63 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !64)
!64 = !{!65, !66}
!65 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!66 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!67 = !DISubprogram(name: "get_group_id", linkageName: "_Z12get_group_idj", scope: !3, file: !3, line: 5, type: !63, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!68 = !DISubprogram(name: "barrier", linkageName: "_Z7barrierj", scope: !3, file: !3, line: 7, type: !69, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!69 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !70)
!70 = !{null, !71}
!71 = !DIDerivedType(tag: DW_TAG_typedef, name: "cl_mem_fence_flags", file: !72, line: 372, baseType: !73)
!72 = !DIFile(filename: "opencl-c-base.h", directory: "")
!73 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !72, line: 129, baseType: !66)
