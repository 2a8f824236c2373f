; ModuleID = 'src/buffer_stages.c'
source_filename = "src/buffer_stages.c"
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i64 @process(i32 noundef signext %0, ptr noundef readonly captures(none) %1, ptr noundef captures(none) %2, ptr noundef writeonly captures(none) %3) local_unnamed_addr #0 {
  %5 = sext i32 %0 to i64
  %6 = icmp ugt i32 %0, 3
  br i1 %6, label %7, label %21

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %19, %7 ], [ 3, %4 ]
  %9 = shl i64 %8, 3
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 %9
  %11 = load float, ptr %10, align 4, !tbaa !13
  %12 = add i64 %8, -3
  %13 = shl i64 %12, 3
  %14 = getelementptr inbounds nuw i8, ptr %1, i64 %13
  %15 = load float, ptr %14, align 4, !tbaa !13
  %16 = fadd float %11, %15
  %17 = fmul float %16, 5.000000e-01
  %18 = getelementptr inbounds nuw float, ptr %2, i64 %12
  store float %17, ptr %18, align 4, !tbaa !13
  %19 = add nuw i64 %8, 1
  %20 = icmp eq i64 %19, %5
  br i1 %20, label %21, label %7, !llvm.loop !15

21:                                               ; preds = %7, %4
  %22 = add nsw i64 %5, -3
  %23 = icmp eq i64 %22, 0
  br i1 %23, label %93, label %24

24:                                               ; preds = %21, %24
  %25 = phi i64 [ %28, %24 ], [ 0, %21 ]
  %26 = getelementptr inbounds nuw float, ptr %2, i64 %25
  %27 = load float, ptr %26, align 4, !tbaa !13
  %28 = add nuw i64 %25, 1
  %29 = getelementptr inbounds nuw float, ptr %3, i64 %25
  store float %27, ptr %29, align 4, !tbaa !13
  %30 = icmp eq i64 %28, %22
  br i1 %30, label %31, label %24, !llvm.loop !17

31:                                               ; preds = %24
  %32 = add nsw i64 %5, 2
  %33 = icmp eq i64 %22, 1
  br i1 %33, label %93, label %34

34:                                               ; preds = %31
  %35 = icmp ugt i32 %0, 17
  br i1 %35, label %36, label %48

36:                                               ; preds = %34, %36
  %37 = phi i64 [ %46, %36 ], [ 17, %34 ]
  %38 = shl i64 %37, 3
  %39 = getelementptr inbounds nuw i8, ptr %1, i64 %38
  %40 = load float, ptr %39, align 4, !tbaa !13
  %41 = add i64 %38, -136
  %42 = getelementptr inbounds nuw i8, ptr %1, i64 %41
  %43 = load float, ptr %42, align 4, !tbaa !13
  %44 = fsub float %40, %43
  %45 = getelementptr inbounds nuw i8, ptr %2, i64 %41
  store float %44, ptr %45, align 4, !tbaa !13
  %46 = add nuw i64 %37, 1
  %47 = icmp eq i64 %46, %5
  br i1 %47, label %48, label %36, !llvm.loop !15

48:                                               ; preds = %36, %34
  %49 = add nsw i64 %5, -17
  %50 = udiv i64 %49, 3
  %51 = icmp ugt i64 %49, 2
  br i1 %51, label %52, label %93

52:                                               ; preds = %48, %52
  %53 = phi i64 [ %58, %52 ], [ %32, %48 ]
  %54 = phi i64 [ %60, %52 ], [ 0, %48 ]
  %55 = mul i64 %54, 24
  %56 = getelementptr inbounds nuw i8, ptr %2, i64 %55
  %57 = load float, ptr %56, align 4, !tbaa !13
  %58 = add i64 %53, 1
  %59 = getelementptr inbounds nuw float, ptr %3, i64 %53
  store float %57, ptr %59, align 4, !tbaa !13
  %60 = add nuw i64 %54, 1
  %61 = icmp eq i64 %60, %50
  br i1 %61, label %62, label %52, !llvm.loop !17

62:                                               ; preds = %52
  %63 = add i64 %53, 2
  %64 = icmp ugt i32 %0, 1
  br i1 %64, label %65, label %80

65:                                               ; preds = %62, %65
  %66 = phi i64 [ %78, %65 ], [ 1, %62 ]
  %67 = shl i64 %66, 3
  %68 = getelementptr inbounds nuw i8, ptr %1, i64 %67
  %69 = load float, ptr %68, align 4, !tbaa !13
  %70 = add i64 %66, -1
  %71 = shl i64 %70, 3
  %72 = getelementptr inbounds nuw i8, ptr %1, i64 %71
  %73 = load float, ptr %72, align 4, !tbaa !13
  %74 = fadd float %69, %73
  %75 = fmul float %74, 5.000000e-01
  %76 = mul i64 %70, 24
  %77 = getelementptr inbounds nuw i8, ptr %2, i64 %76
  store float %75, ptr %77, align 4, !tbaa !13
  %78 = add nuw i64 %66, 1
  %79 = icmp eq i64 %78, %5
  br i1 %79, label %80, label %65, !llvm.loop !15

80:                                               ; preds = %65, %62
  %81 = add nsw i64 %5, -1
  %82 = icmp eq i64 %81, 0
  br i1 %82, label %93, label %83

83:                                               ; preds = %80, %83
  %84 = phi i64 [ %89, %83 ], [ %63, %80 ]
  %85 = phi i64 [ %91, %83 ], [ 0, %80 ]
  %86 = mul i64 %85, 24
  %87 = getelementptr inbounds nuw i8, ptr %2, i64 %86
  %88 = load float, ptr %87, align 4, !tbaa !13
  %89 = add i64 %84, 1
  %90 = getelementptr inbounds nuw float, ptr %3, i64 %84
  store float %88, ptr %90, align 4, !tbaa !13
  %91 = add nuw i64 %85, 1
  %92 = icmp eq i64 %91, %81
  br i1 %92, label %93, label %83, !llvm.loop !17

93:                                               ; preds = %83, %80, %21, %48, %31
  %94 = phi i64 [ -1, %48 ], [ %63, %80 ], [ -1, %31 ], [ -1, %21 ], [ %89, %83 ]
  ret i64 %94
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic-rv64" "target-features"="+64bit,+a,+c,+d,+f,+i,+m,+relax,+zaamo,+zalrsc,+zca,+zcd,+zicsr,+zifencei,+zmmul,-b,-e,-experimental-p,-experimental-smpmpmt,-experimental-svukte,-experimental-xrivosvisni,-experimental-xrivosvizip,-experimental-xsfmclic,-experimental-xsfsclic,-experimental-zibi,-experimental-zicfilp,-experimental-zicfiss,-experimental-zvbc32e,-experimental-zvfbfa,-experimental-zvfofp8min,-experimental-zvkgs,-experimental-zvqdotq,-h,-q,-sdext,-sdtrig,-sha,-shcounterenw,-shgatpa,-shlcofideleg,-shtvala,-shvsatpa,-shvstvala,-shvstvecd,-smaia,-smcdeleg,-smcntrpmf,-smcsrind,-smctr,-smdbltrp,-smepmp,-smmpm,-smnpm,-smrnmi,-smstateen,-ssaia,-ssccfg,-ssccptr,-sscofpmf,-sscounterenw,-sscsrind,-ssctr,-ssdbltrp,-ssnpm,-sspm,-ssqosid,-ssstateen,-ssstrict,-sstc,-sstvala,-sstvecd,-ssu64xl,-supm,-svade,-svadu,-svbare,-svinval,-svnapot,-svpbmt,-svvptc,-v,-xandesbfhcvt,-xandesperf,-xandesvbfhcvt,-xandesvdot,-xandesvpackfph,-xandesvsinth,-xandesvsintload,-xcvalu,-xcvbi,-xcvbitmanip,-xcvelw,-xcvmac,-xcvmem,-xcvsimd,-xmipscbop,-xmipscmov,-xmipsexectl,-xmipslsp,-xqccmp,-xqci,-xqcia,-xqciac,-xqcibi,-xqcibm,-xqcicli,-xqcicm,-xqcics,-xqcicsr,-xqciint,-xqciio,-xqcilb,-xqcili,-xqcilia,-xqcilo,-xqcilsm,-xqcisim,-xqcisls,-xqcisync,-xsfcease,-xsfmm128t,-xsfmm16t,-xsfmm32a16f,-xsfmm32a32f,-xsfmm32a8f,-xsfmm32a8i,-xsfmm32t,-xsfmm64a64f,-xsfmm64t,-xsfmmbase,-xsfvcp,-xsfvfbfexp16e,-xsfvfexp16e,-xsfvfexp32e,-xsfvfexpa,-xsfvfexpa64e,-xsfvfnrclipxfqf,-xsfvfwmaccqqq,-xsfvqmaccdod,-xsfvqmaccqoq,-xsifivecdiscarddlone,-xsifivecflushdlone,-xsmtvdot,-xtheadba,-xtheadbb,-xtheadbs,-xtheadcmo,-xtheadcondmov,-xtheadfmemidx,-xtheadmac,-xtheadmemidx,-xtheadmempair,-xtheadsync,-xtheadvdot,-xventanacondops,-xwchc,-za128rs,-za64rs,-zabha,-zacas,-zalasr,-zama16b,-zawrs,-zba,-zbb,-zbc,-zbkb,-zbkc,-zbkx,-zbs,-zcb,-zce,-zcf,-zclsd,-zcmop,-zcmp,-zcmt,-zdinx,-zfa,-zfbfmin,-zfh,-zfhmin,-zfinx,-zhinx,-zhinxmin,-zic64b,-zicbom,-zicbop,-zicboz,-ziccamoa,-ziccamoc,-ziccif,-zicclsm,-ziccrse,-zicntr,-zicond,-zihintntl,-zihintpause,-zihpm,-zilsd,-zimop,-zk,-zkn,-zknd,-zkne,-zknh,-zkr,-zks,-zksed,-zksh,-zkt,-ztso,-zvbb,-zvbc,-zve32f,-zve32x,-zve64d,-zve64f,-zve64x,-zvfbfmin,-zvfbfwma,-zvfh,-zvfhmin,-zvkb,-zvkg,-zvkn,-zvknc,-zvkned,-zvkng,-zvknha,-zvknhb,-zvks,-zvksc,-zvksed,-zvksg,-zvksh,-zvkt,-zvl1024b,-zvl128b,-zvl16384b,-zvl2048b,-zvl256b,-zvl32768b,-zvl32b,-zvl4096b,-zvl512b,-zvl64b,-zvl65536b,-zvl8192b" }

!llvm.module.flags = !{!0, !1, !2, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"target-abi", !"lp64d"}
!2 = !{i32 6, !"riscv-isa", !3}
!3 = !{!"rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0_zifencei2p0_zmmul1p0_zaamo1p0_zalrsc1p0_zca1p0_zcd1p0"}
!4 = !{i32 8, !"PIC Level", i32 2}
!5 = !{i32 7, !"PIE Level", i32 2}
!6 = !{i32 7, !"uwtable", i32 2}
!7 = !{i32 8, !"SmallDataLimit", i32 0}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = !{!14, !14, i64 0}
!14 = !{!"float", !11, i64 0}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.mustprogress"}
!17 = distinct !{!17, !16}
