; ModuleID = 'src/by_value_rects.c'
source_filename = "src/by_value_rects.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.halves = type { %struct.rect, %struct.rect }
%struct.rect = type { %struct.point, %struct.point }
%struct.point = type { i32, i32 }
%struct.scale = type { float, float }
%struct.view = type { float*, i64, %struct.scale, %struct.point }

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @cut(%struct.halves* noalias sret(%struct.halves) align 4 %0, i64 %1, i64 %2) #0 {
  %4 = alloca %struct.rect, align 4
  %5 = alloca %struct.point, align 4
  %6 = bitcast %struct.rect* %4 to { i64, i64 }*
  %7 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %6, i32 0, i32 0
  store i64 %1, i64* %7, align 4
  %8 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %6, i32 0, i32 1
  store i64 %2, i64* %8, align 4
  %9 = getelementptr inbounds %struct.halves, %struct.halves* %0, i32 0, i32 0
  %10 = bitcast %struct.rect* %9 to i8*
  %11 = bitcast %struct.rect* %4 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %10, i8* align 4 %11, i64 16, i1 false)
  %12 = getelementptr inbounds %struct.halves, %struct.halves* %0, i32 0, i32 1
  %13 = bitcast %struct.rect* %12 to i8*
  %14 = bitcast %struct.rect* %4 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %13, i8* align 4 %14, i64 16, i1 false)
  %15 = bitcast %struct.rect* %4 to { i64, i64 }*
  %16 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %15, i32 0, i32 0
  %17 = load i64, i64* %16, align 4
  %18 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %15, i32 0, i32 1
  %19 = load i64, i64* %18, align 4
  %20 = call i64 @extent(i64 %17, i64 %19)
  %21 = bitcast %struct.point* %5 to i64*
  store i64 %20, i64* %21, align 4
  %22 = getelementptr inbounds %struct.point, %struct.point* %5, i32 0, i32 0
  %23 = load i32, i32* %22, align 4
  %24 = getelementptr inbounds %struct.point, %struct.point* %5, i32 0, i32 1
  %25 = load i32, i32* %24, align 4
  %26 = icmp sgt i32 %23, %25
  br i1 %26, label %27, label %41

27:                                               ; preds = %3
  %28 = getelementptr inbounds %struct.rect, %struct.rect* %4, i32 0, i32 0
  %29 = getelementptr inbounds %struct.point, %struct.point* %28, i32 0, i32 0
  %30 = load i32, i32* %29, align 4
  %31 = getelementptr inbounds %struct.point, %struct.point* %5, i32 0, i32 0
  %32 = load i32, i32* %31, align 4
  %33 = sdiv i32 %32, 2
  %34 = add nsw i32 %30, %33
  %35 = getelementptr inbounds %struct.halves, %struct.halves* %0, i32 0, i32 1
  %36 = getelementptr inbounds %struct.rect, %struct.rect* %35, i32 0, i32 0
  %37 = getelementptr inbounds %struct.point, %struct.point* %36, i32 0, i32 0
  store i32 %34, i32* %37, align 4
  %38 = getelementptr inbounds %struct.halves, %struct.halves* %0, i32 0, i32 0
  %39 = getelementptr inbounds %struct.rect, %struct.rect* %38, i32 0, i32 1
  %40 = getelementptr inbounds %struct.point, %struct.point* %39, i32 0, i32 0
  store i32 %34, i32* %40, align 4
  br label %55

41:                                               ; preds = %3
  %42 = getelementptr inbounds %struct.rect, %struct.rect* %4, i32 0, i32 0
  %43 = getelementptr inbounds %struct.point, %struct.point* %42, i32 0, i32 1
  %44 = load i32, i32* %43, align 4
  %45 = getelementptr inbounds %struct.point, %struct.point* %5, i32 0, i32 1
  %46 = load i32, i32* %45, align 4
  %47 = sdiv i32 %46, 2
  %48 = add nsw i32 %44, %47
  %49 = getelementptr inbounds %struct.halves, %struct.halves* %0, i32 0, i32 1
  %50 = getelementptr inbounds %struct.rect, %struct.rect* %49, i32 0, i32 0
  %51 = getelementptr inbounds %struct.point, %struct.point* %50, i32 0, i32 1
  store i32 %48, i32* %51, align 4
  %52 = getelementptr inbounds %struct.halves, %struct.halves* %0, i32 0, i32 0
  %53 = getelementptr inbounds %struct.rect, %struct.rect* %52, i32 0, i32 1
  %54 = getelementptr inbounds %struct.point, %struct.point* %53, i32 0, i32 1
  store i32 %48, i32* %54, align 4
  br label %55

55:                                               ; preds = %41, %27
  ret void
}

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #1

; Function Attrs: noinline nounwind optnone uwtable
define internal i64 @extent(i64 %0, i64 %1) #0 {
  %3 = alloca %struct.point, align 4
  %4 = alloca %struct.rect, align 4
  %5 = bitcast %struct.rect* %4 to { i64, i64 }*
  %6 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %5, i32 0, i32 0
  store i64 %0, i64* %6, align 4
  %7 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %5, i32 0, i32 1
  store i64 %1, i64* %7, align 4
  %8 = getelementptr inbounds %struct.point, %struct.point* %3, i32 0, i32 0
  %9 = getelementptr inbounds %struct.rect, %struct.rect* %4, i32 0, i32 1
  %10 = getelementptr inbounds %struct.point, %struct.point* %9, i32 0, i32 0
  %11 = load i32, i32* %10, align 4
  %12 = getelementptr inbounds %struct.rect, %struct.rect* %4, i32 0, i32 0
  %13 = getelementptr inbounds %struct.point, %struct.point* %12, i32 0, i32 0
  %14 = load i32, i32* %13, align 4
  %15 = sub nsw i32 %11, %14
  store i32 %15, i32* %8, align 4
  %16 = getelementptr inbounds %struct.point, %struct.point* %3, i32 0, i32 1
  %17 = getelementptr inbounds %struct.rect, %struct.rect* %4, i32 0, i32 1
  %18 = getelementptr inbounds %struct.point, %struct.point* %17, i32 0, i32 1
  %19 = load i32, i32* %18, align 4
  %20 = getelementptr inbounds %struct.rect, %struct.rect* %4, i32 0, i32 0
  %21 = getelementptr inbounds %struct.point, %struct.point* %20, i32 0, i32 1
  %22 = load i32, i32* %21, align 4
  %23 = sub nsw i32 %19, %22
  store i32 %23, i32* %16, align 4
  %24 = bitcast %struct.point* %3 to i64*
  %25 = load i64, i64* %24, align 4
  ret i64 %25
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i64 @project(i64 %0, <2 x float> %1) #2 {
  %3 = alloca %struct.point, align 4
  %4 = alloca %struct.point, align 4
  %5 = alloca %struct.scale, align 4
  %6 = bitcast %struct.point* %4 to i64*
  store i64 %0, i64* %6, align 4
  %7 = bitcast %struct.scale* %5 to <2 x float>*
  store <2 x float> %1, <2 x float>* %7, align 4
  %8 = getelementptr inbounds %struct.point, %struct.point* %3, i32 0, i32 0
  %9 = getelementptr inbounds %struct.point, %struct.point* %4, i32 0, i32 0
  %10 = load i32, i32* %9, align 4
  %11 = sitofp i32 %10 to float
  %12 = getelementptr inbounds %struct.scale, %struct.scale* %5, i32 0, i32 0
  %13 = load float, float* %12, align 4
  %14 = fmul float %11, %13
  %15 = fptosi float %14 to i32
  store i32 %15, i32* %8, align 4
  %16 = getelementptr inbounds %struct.point, %struct.point* %3, i32 0, i32 1
  %17 = getelementptr inbounds %struct.point, %struct.point* %4, i32 0, i32 1
  %18 = load i32, i32* %17, align 4
  %19 = sitofp i32 %18 to float
  %20 = getelementptr inbounds %struct.scale, %struct.scale* %5, i32 0, i32 1
  %21 = load float, float* %20, align 4
  %22 = fmul float %19, %21
  %23 = fptosi float %22 to i32
  store i32 %23, i32* %16, align 4
  %24 = bitcast %struct.point* %3 to i64*
  %25 = load i64, i64* %24, align 4
  ret i64 %25
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local float* @pixel(%struct.view* noundef byval(%struct.view) align 8 %0, i64 %1) #2 {
  %3 = alloca %struct.point, align 4
  %4 = alloca %struct.point, align 4
  %5 = bitcast %struct.point* %3 to i64*
  store i64 %1, i64* %5, align 4
  %6 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 2
  %7 = bitcast %struct.point* %3 to i64*
  %8 = load i64, i64* %7, align 4
  %9 = bitcast %struct.scale* %6 to <2 x float>*
  %10 = load <2 x float>, <2 x float>* %9, align 8
  %11 = call i64 @project(i64 %8, <2 x float> %10)
  %12 = bitcast %struct.point* %4 to i64*
  store i64 %11, i64* %12, align 4
  %13 = bitcast %struct.point* %3 to i8*
  %14 = bitcast %struct.point* %4 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %13, i8* align 4 %14, i64 8, i1 false)
  %15 = getelementptr inbounds %struct.point, %struct.point* %3, i32 0, i32 0
  %16 = load i32, i32* %15, align 4
  %17 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 3
  %18 = getelementptr inbounds %struct.point, %struct.point* %17, i32 0, i32 0
  %19 = load i32, i32* %18, align 8
  %20 = add nsw i32 %19, %16
  store i32 %20, i32* %18, align 8
  %21 = getelementptr inbounds %struct.point, %struct.point* %3, i32 0, i32 1
  %22 = load i32, i32* %21, align 4
  %23 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 3
  %24 = getelementptr inbounds %struct.point, %struct.point* %23, i32 0, i32 1
  %25 = load i32, i32* %24, align 4
  %26 = add nsw i32 %25, %22
  store i32 %26, i32* %24, align 4
  %27 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 0
  %28 = load float*, float** %27, align 8
  %29 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 3
  %30 = getelementptr inbounds %struct.point, %struct.point* %29, i32 0, i32 1
  %31 = load i32, i32* %30, align 4
  %32 = sext i32 %31 to i64
  %33 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 1
  %34 = load i64, i64* %33, align 8
  %35 = mul nsw i64 %32, %34
  %36 = getelementptr inbounds float, float* %28, i64 %35
  %37 = getelementptr inbounds %struct.view, %struct.view* %0, i32 0, i32 3
  %38 = getelementptr inbounds %struct.point, %struct.point* %37, i32 0, i32 0
  %39 = load i32, i32* %38, align 8
  %40 = sext i32 %39 to i64
  %41 = getelementptr inbounds float, float* %36, i64 %40
  ret float* %41
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @subdivide(i32 noundef %0, i32 noundef %1, float* noundef %2, float* noundef %3) #0 {
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca float*, align 8
  %8 = alloca float*, align 8
  %9 = alloca %struct.view, align 8
  %10 = alloca %struct.view, align 8
  %11 = alloca %struct.rect, align 4
  store i32 %0, i32* %5, align 4
  store i32 %1, i32* %6, align 4
  store float* %2, float** %7, align 8
  store float* %3, float** %8, align 8
  %12 = getelementptr inbounds %struct.view, %struct.view* %9, i32 0, i32 0
  %13 = load float*, float** %7, align 8
  store float* %13, float** %12, align 8
  %14 = getelementptr inbounds %struct.view, %struct.view* %9, i32 0, i32 1
  store i64 80, i64* %14, align 8
  %15 = getelementptr inbounds %struct.view, %struct.view* %9, i32 0, i32 2
  %16 = getelementptr inbounds %struct.scale, %struct.scale* %15, i32 0, i32 0
  store float 0x3FF4CCCCC0000000, float* %16, align 8
  %17 = getelementptr inbounds %struct.scale, %struct.scale* %15, i32 0, i32 1
  store float 0x3FE6666660000000, float* %17, align 4
  %18 = getelementptr inbounds %struct.view, %struct.view* %9, i32 0, i32 3
  %19 = getelementptr inbounds %struct.point, %struct.point* %18, i32 0, i32 0
  store i32 3, i32* %19, align 8
  %20 = getelementptr inbounds %struct.point, %struct.point* %18, i32 0, i32 1
  store i32 2, i32* %20, align 4
  %21 = getelementptr inbounds %struct.view, %struct.view* %10, i32 0, i32 0
  %22 = load float*, float** %8, align 8
  store float* %22, float** %21, align 8
  %23 = getelementptr inbounds %struct.view, %struct.view* %10, i32 0, i32 1
  %24 = load i32, i32* %5, align 4
  %25 = sext i32 %24 to i64
  store i64 %25, i64* %23, align 8
  %26 = getelementptr inbounds %struct.view, %struct.view* %10, i32 0, i32 2
  %27 = getelementptr inbounds %struct.scale, %struct.scale* %26, i32 0, i32 0
  store float 1.000000e+00, float* %27, align 8
  %28 = getelementptr inbounds %struct.scale, %struct.scale* %26, i32 0, i32 1
  store float 1.000000e+00, float* %28, align 4
  %29 = getelementptr inbounds %struct.view, %struct.view* %10, i32 0, i32 3
  %30 = getelementptr inbounds %struct.point, %struct.point* %29, i32 0, i32 0
  store i32 0, i32* %30, align 8
  %31 = getelementptr inbounds %struct.point, %struct.point* %29, i32 0, i32 1
  store i32 0, i32* %31, align 4
  %32 = getelementptr inbounds %struct.rect, %struct.rect* %11, i32 0, i32 0
  %33 = getelementptr inbounds %struct.point, %struct.point* %32, i32 0, i32 0
  store i32 0, i32* %33, align 4
  %34 = getelementptr inbounds %struct.point, %struct.point* %32, i32 0, i32 1
  store i32 0, i32* %34, align 4
  %35 = getelementptr inbounds %struct.rect, %struct.rect* %11, i32 0, i32 1
  %36 = getelementptr inbounds %struct.point, %struct.point* %35, i32 0, i32 0
  %37 = load i32, i32* %5, align 4
  store i32 %37, i32* %36, align 4
  %38 = getelementptr inbounds %struct.point, %struct.point* %35, i32 0, i32 1
  %39 = load i32, i32* %6, align 4
  store i32 %39, i32* %38, align 4
  %40 = bitcast %struct.rect* %11 to { i64, i64 }*
  %41 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %40, i32 0, i32 0
  %42 = load i64, i64* %41, align 4
  %43 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %40, i32 0, i32 1
  %44 = load i64, i64* %43, align 4
  %45 = call i32 @blit(%struct.view* noundef byval(%struct.view) align 8 %9, %struct.view* noundef byval(%struct.view) align 8 %10, i64 %42, i64 %44)
  ret i32 %45
}

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @blit(%struct.view* noundef byval(%struct.view) align 8 %0, %struct.view* noundef byval(%struct.view) align 8 %1, i64 %2, i64 %3) #0 {
  %5 = alloca i32, align 4
  %6 = alloca %struct.rect, align 4
  %7 = alloca %struct.point, align 4
  %8 = alloca %struct.halves, align 4
  %9 = alloca i32, align 4
  %10 = alloca %struct.point, align 4
  %11 = bitcast %struct.rect* %6 to { i64, i64 }*
  %12 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %11, i32 0, i32 0
  store i64 %2, i64* %12, align 4
  %13 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %11, i32 0, i32 1
  store i64 %3, i64* %13, align 4
  %14 = bitcast %struct.rect* %6 to { i64, i64 }*
  %15 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %14, i32 0, i32 0
  %16 = load i64, i64* %15, align 4
  %17 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %14, i32 0, i32 1
  %18 = load i64, i64* %17, align 4
  %19 = call i64 @extent(i64 %16, i64 %18)
  %20 = bitcast %struct.point* %7 to i64*
  store i64 %19, i64* %20, align 4
  %21 = getelementptr inbounds %struct.point, %struct.point* %7, i32 0, i32 0
  %22 = load i32, i32* %21, align 4
  %23 = getelementptr inbounds %struct.point, %struct.point* %7, i32 0, i32 1
  %24 = load i32, i32* %23, align 4
  %25 = mul nsw i32 %22, %24
  %26 = icmp sgt i32 %25, 20
  br i1 %26, label %27, label %49

27:                                               ; preds = %4
  %28 = bitcast %struct.rect* %6 to { i64, i64 }*
  %29 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %28, i32 0, i32 0
  %30 = load i64, i64* %29, align 4
  %31 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %28, i32 0, i32 1
  %32 = load i64, i64* %31, align 4
  call void @cut(%struct.halves* sret(%struct.halves) align 4 %8, i64 %30, i64 %32)
  %33 = getelementptr inbounds %struct.halves, %struct.halves* %8, i32 0, i32 1
  %34 = bitcast %struct.rect* %33 to { i64, i64 }*
  %35 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %34, i32 0, i32 0
  %36 = load i64, i64* %35, align 4
  %37 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %34, i32 0, i32 1
  %38 = load i64, i64* %37, align 4
  %39 = call i32 @blit(%struct.view* noundef byval(%struct.view) align 8 %0, %struct.view* noundef byval(%struct.view) align 8 %1, i64 %36, i64 %38)
  store i32 %39, i32* %9, align 4
  %40 = load i32, i32* %9, align 4
  %41 = getelementptr inbounds %struct.halves, %struct.halves* %8, i32 0, i32 0
  %42 = bitcast %struct.rect* %41 to { i64, i64 }*
  %43 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %42, i32 0, i32 0
  %44 = load i64, i64* %43, align 4
  %45 = getelementptr inbounds { i64, i64 }, { i64, i64 }* %42, i32 0, i32 1
  %46 = load i64, i64* %45, align 4
  %47 = call i32 @blit(%struct.view* noundef byval(%struct.view) align 8 %0, %struct.view* noundef byval(%struct.view) align 8 %1, i64 %44, i64 %46)
  %48 = add nsw i32 %40, %47
  store i32 %48, i32* %5, align 4
  br label %90

49:                                               ; preds = %4
  %50 = getelementptr inbounds %struct.rect, %struct.rect* %6, i32 0, i32 0
  %51 = bitcast %struct.point* %10 to i8*
  %52 = bitcast %struct.point* %50 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %51, i8* align 4 %52, i64 8, i1 false)
  br label %53

53:                                               ; preds = %85, %49
  %54 = getelementptr inbounds %struct.point, %struct.point* %10, i32 0, i32 1
  %55 = load i32, i32* %54, align 4
  %56 = getelementptr inbounds %struct.rect, %struct.rect* %6, i32 0, i32 1
  %57 = getelementptr inbounds %struct.point, %struct.point* %56, i32 0, i32 1
  %58 = load i32, i32* %57, align 4
  %59 = icmp slt i32 %55, %58
  br i1 %59, label %60, label %89

60:                                               ; preds = %53
  %61 = getelementptr inbounds %struct.rect, %struct.rect* %6, i32 0, i32 0
  %62 = getelementptr inbounds %struct.point, %struct.point* %61, i32 0, i32 0
  %63 = load i32, i32* %62, align 4
  %64 = getelementptr inbounds %struct.point, %struct.point* %10, i32 0, i32 0
  store i32 %63, i32* %64, align 4
  br label %65

65:                                               ; preds = %80, %60
  %66 = getelementptr inbounds %struct.point, %struct.point* %10, i32 0, i32 0
  %67 = load i32, i32* %66, align 4
  %68 = getelementptr inbounds %struct.rect, %struct.rect* %6, i32 0, i32 1
  %69 = getelementptr inbounds %struct.point, %struct.point* %68, i32 0, i32 0
  %70 = load i32, i32* %69, align 4
  %71 = icmp slt i32 %67, %70
  br i1 %71, label %72, label %84

72:                                               ; preds = %65
  %73 = bitcast %struct.point* %10 to i64*
  %74 = load i64, i64* %73, align 4
  %75 = call float* @pixel(%struct.view* noundef byval(%struct.view) align 8 %0, i64 %74)
  %76 = load float, float* %75, align 4
  %77 = bitcast %struct.point* %10 to i64*
  %78 = load i64, i64* %77, align 4
  %79 = call float* @pixel(%struct.view* noundef byval(%struct.view) align 8 %1, i64 %78)
  store float %76, float* %79, align 4
  br label %80

80:                                               ; preds = %72
  %81 = getelementptr inbounds %struct.point, %struct.point* %10, i32 0, i32 0
  %82 = load i32, i32* %81, align 4
  %83 = add nsw i32 %82, 1
  store i32 %83, i32* %81, align 4
  br label %65, !llvm.loop !6

84:                                               ; preds = %65
  br label %85

85:                                               ; preds = %84
  %86 = getelementptr inbounds %struct.point, %struct.point* %10, i32 0, i32 1
  %87 = load i32, i32* %86, align 4
  %88 = add nsw i32 %87, 1
  store i32 %88, i32* %86, align 4
  br label %53, !llvm.loop !8

89:                                               ; preds = %53
  store i32 1, i32* %5, align 4
  br label %90

90:                                               ; preds = %89, %27
  %91 = load i32, i32* %5, align 4
  ret i32 %91
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { argmemonly nofree nounwind willreturn }
attributes #2 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="64" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 1}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{!"Debian clang version 14.0.6"}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.mustprogress"}
!8 = distinct !{!8, !7}
