; ModuleID = 'src/nested_vectors.cpp'
source_filename = "src/nested_vectors.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%"class.std::vector.5" = type { %"struct.std::_Vector_base.6" }
%"struct.std::_Vector_base.6" = type { %"struct.std::_Vector_base<int, std::allocator<int>>::_Vector_impl" }
%"struct.std::_Vector_base<int, std::allocator<int>>::_Vector_impl" = type { %"struct.std::_Vector_base<int, std::allocator<int>>::_Vector_impl_data" }
%"struct.std::_Vector_base<int, std::allocator<int>>::_Vector_impl_data" = type { ptr, ptr, ptr }

@.str = private unnamed_addr constant [49 x i8] c"cannot create std::vector larger than max_size()\00", align 1
@.str.1 = private unnamed_addr constant [26 x i8] c"vector::_M_realloc_insert\00", align 1

; Function Attrs: mustprogress nobuiltin nounwind allocsize(0) uwtable
define dso_local noundef nonnull ptr @_Znwm(i64 noundef %0) local_unnamed_addr #0 {
  %2 = tail call noalias ptr @malloc(i64 noundef %0) #13
  ret ptr %2
}

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nobuiltin nounwind uwtable
define dso_local void @_ZdlPv(ptr noundef %0) local_unnamed_addr #2 {
  tail call void @free(ptr noundef %0) #14
  ret void
}

; Function Attrs: mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #3

; Function Attrs: mustprogress nobuiltin nounwind uwtable
define dso_local void @_ZdlPvm(ptr noundef %0, i64 noundef %1) local_unnamed_addr #2 {
  tail call void @free(ptr noundef %0) #14
  ret void
}

; Function Attrs: cold mustprogress noreturn nounwind memory(inaccessiblemem: write) uwtable
define dso_local void @_Unwind_Resume(ptr noundef readnone captures(none) %0) local_unnamed_addr #4 {
  tail call void @llvm.trap()
  unreachable
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #5

; Function Attrs: mustprogress nounwind uwtable
define dso_local i32 @schedule(i32 noundef %0, i32 noundef %1, ptr noundef readonly captures(address) %2, ptr noundef readonly captures(none) %3, ptr noundef captures(none) %4) local_unnamed_addr #6 {
  %6 = sext i32 %0 to i64
  %7 = icmp slt i32 %0, 0
  br i1 %7, label %8, label %9

8:                                                ; preds = %5
  tail call void @_ZSt20__throw_length_errorPKc(ptr noundef nonnull @.str) #15
  unreachable

9:                                                ; preds = %5
  %10 = icmp eq i32 %0, 0
  br i1 %10, label %17, label %11

11:                                               ; preds = %9
  %12 = mul nuw nsw i64 %6, 24
  %13 = tail call ptr @calloc(i64 1, i64 %12)
  %14 = shl nuw nsw i64 %6, 2
  %15 = tail call ptr @calloc(i64 1, i64 %14)
  %16 = getelementptr i8, ptr %13, i64 %12
  br label %17

17:                                               ; preds = %11, %9
  %18 = phi ptr [ null, %9 ], [ %16, %11 ]
  %19 = phi ptr [ null, %9 ], [ %13, %11 ]
  %20 = phi ptr [ null, %9 ], [ %15, %11 ]
  %21 = sext i32 %1 to i64
  %22 = shl nsw i64 %21, 3
  %23 = getelementptr inbounds i8, ptr %2, i64 %22
  %24 = icmp eq i32 %1, 0
  br i1 %24, label %25, label %31

25:                                               ; preds = %74, %17
  %26 = tail call noalias noundef nonnull dereferenceable(16) ptr @malloc(i64 noundef 16) #13
  br i1 %10, label %202, label %27

27:                                               ; preds = %25
  %28 = getelementptr inbounds nuw i8, ptr %26, i64 16
  %29 = tail call i32 @llvm.smax.i32(i32 %0, i32 1)
  %30 = zext nneg i32 %29 to i64
  br label %85

31:                                               ; preds = %17, %74
  %32 = phi ptr [ %80, %74 ], [ %2, %17 ]
  %33 = load i32, ptr %32, align 4, !tbaa !9
  %34 = sext i32 %33 to i64
  %35 = getelementptr inbounds nuw %"class.std::vector.5", ptr %19, i64 %34
  %36 = getelementptr inbounds nuw i8, ptr %32, i64 4
  %37 = getelementptr inbounds nuw i8, ptr %35, i64 8
  %38 = load ptr, ptr %37, align 8, !tbaa !11
  %39 = getelementptr inbounds nuw i8, ptr %35, i64 16
  %40 = load ptr, ptr %39, align 8, !tbaa !15
  %41 = icmp eq ptr %38, %40
  br i1 %41, label %45, label %42

42:                                               ; preds = %31
  %43 = load i32, ptr %36, align 4, !tbaa !5
  store i32 %43, ptr %38, align 4, !tbaa !5
  %44 = getelementptr inbounds nuw i8, ptr %38, i64 4
  store ptr %44, ptr %37, align 8, !tbaa !11
  br label %74

45:                                               ; preds = %31
  %46 = load ptr, ptr %35, align 8, !tbaa !16
  %47 = ptrtoint ptr %38 to i64
  %48 = ptrtoint ptr %46 to i64
  %49 = sub i64 %47, %48
  %50 = icmp eq i64 %49, 9223372036854775804
  br i1 %50, label %51, label %52

51:                                               ; preds = %45
  tail call void @_ZSt20__throw_length_errorPKc(ptr noundef nonnull @.str.1) #15
  unreachable

52:                                               ; preds = %45
  %53 = ashr exact i64 %49, 2
  %54 = tail call i64 @llvm.umax.i64(i64 %53, i64 1)
  %55 = add nsw i64 %54, %53
  %56 = icmp ult i64 %55, %53
  %57 = tail call i64 @llvm.umin.i64(i64 %55, i64 2305843009213693951)
  %58 = select i1 %56, i64 2305843009213693951, i64 %57
  %59 = icmp ne i64 %58, 0
  tail call void @llvm.assume(i1 %59)
  %60 = shl nuw nsw i64 %58, 2
  %61 = tail call noalias noundef nonnull ptr @malloc(i64 noundef %60) #13
  %62 = getelementptr inbounds i8, ptr %61, i64 %49
  %63 = load i32, ptr %36, align 4, !tbaa !5
  store i32 %63, ptr %62, align 4, !tbaa !5
  %64 = icmp sgt i64 %49, 0
  br i1 %64, label %65, label %66

65:                                               ; preds = %52
  tail call void @llvm.memmove.p0.p0.i64(ptr nonnull align 4 %61, ptr align 4 %46, i64 %49, i1 false)
  br label %66

66:                                               ; preds = %65, %52
  %67 = getelementptr inbounds nuw i8, ptr %62, i64 4
  %68 = icmp eq ptr %46, null
  br i1 %68, label %71, label %69

69:                                               ; preds = %66
  tail call void @free(ptr noundef nonnull %46) #14
  %70 = load i32, ptr %36, align 4, !tbaa !17
  br label %71

71:                                               ; preds = %69, %66
  %72 = phi i32 [ %70, %69 ], [ %63, %66 ]
  store ptr %61, ptr %35, align 8, !tbaa !16
  store ptr %67, ptr %37, align 8, !tbaa !11
  %73 = getelementptr inbounds nuw i32, ptr %61, i64 %58
  store ptr %73, ptr %39, align 8, !tbaa !15
  br label %74

74:                                               ; preds = %42, %71
  %75 = phi i32 [ %43, %42 ], [ %72, %71 ]
  %76 = sext i32 %75 to i64
  %77 = getelementptr inbounds nuw i32, ptr %20, i64 %76
  %78 = load i32, ptr %77, align 4, !tbaa !5
  %79 = add i32 %78, 1
  store i32 %79, ptr %77, align 4, !tbaa !5
  %80 = getelementptr inbounds nuw i8, ptr %32, i64 8
  %81 = icmp eq ptr %80, %23
  br i1 %81, label %25, label %31, !llvm.loop !18

82:                                               ; preds = %121
  %83 = icmp eq ptr %122, %123
  br i1 %83, label %84, label %127

84:                                               ; preds = %82
  tail call void @free(ptr noundef nonnull %122) #14
  br label %206

85:                                               ; preds = %27, %121
  %86 = phi i64 [ 0, %27 ], [ %125, %121 ]
  %87 = phi ptr [ %28, %27 ], [ %124, %121 ]
  %88 = phi ptr [ %26, %27 ], [ %123, %121 ]
  %89 = phi ptr [ %26, %27 ], [ %122, %121 ]
  %90 = getelementptr inbounds nuw i32, ptr %20, i64 %86
  %91 = load i32, ptr %90, align 4, !tbaa !5
  %92 = icmp eq i32 %91, 0
  br i1 %92, label %93, label %121

93:                                               ; preds = %85
  %94 = icmp eq ptr %88, %87
  br i1 %94, label %98, label %95

95:                                               ; preds = %93
  %96 = trunc nuw nsw i64 %86 to i32
  store i32 %96, ptr %88, align 4, !tbaa !5
  %97 = getelementptr inbounds nuw i8, ptr %88, i64 4
  br label %121

98:                                               ; preds = %93
  %99 = ptrtoint ptr %87 to i64
  %100 = ptrtoint ptr %89 to i64
  %101 = sub i64 %99, %100
  %102 = icmp eq i64 %101, 9223372036854775804
  br i1 %102, label %103, label %104

103:                                              ; preds = %98
  tail call void @_ZSt20__throw_length_errorPKc(ptr noundef nonnull @.str.1) #15
  unreachable

104:                                              ; preds = %98
  %105 = ashr exact i64 %101, 2
  %106 = tail call i64 @llvm.umax.i64(i64 %105, i64 1)
  %107 = add nsw i64 %106, %105
  %108 = icmp ult i64 %107, %105
  %109 = tail call i64 @llvm.umin.i64(i64 %107, i64 2305843009213693951)
  %110 = select i1 %108, i64 2305843009213693951, i64 %109
  %111 = icmp ne i64 %110, 0
  tail call void @llvm.assume(i1 %111)
  %112 = shl nuw nsw i64 %110, 2
  %113 = tail call noalias noundef nonnull ptr @malloc(i64 noundef %112) #13
  %114 = getelementptr inbounds i8, ptr %113, i64 %101
  %115 = trunc nuw nsw i64 %86 to i32
  store i32 %115, ptr %114, align 4, !tbaa !5
  %116 = icmp sgt i64 %101, 0
  br i1 %116, label %117, label %118

117:                                              ; preds = %104
  tail call void @llvm.memmove.p0.p0.i64(ptr nonnull align 4 %113, ptr align 4 %89, i64 %101, i1 false)
  br label %118

118:                                              ; preds = %117, %104
  %119 = getelementptr inbounds nuw i8, ptr %114, i64 4
  tail call void @free(ptr noundef nonnull %89) #14
  %120 = getelementptr inbounds nuw i32, ptr %113, i64 %110
  br label %121

121:                                              ; preds = %118, %95, %85
  %122 = phi ptr [ %89, %85 ], [ %113, %118 ], [ %89, %95 ]
  %123 = phi ptr [ %88, %85 ], [ %119, %118 ], [ %97, %95 ]
  %124 = phi ptr [ %87, %85 ], [ %120, %118 ], [ %87, %95 ]
  %125 = add nuw nsw i64 %86, 1
  %126 = icmp eq i64 %125, %30
  br i1 %126, label %82, label %85, !llvm.loop !20

127:                                              ; preds = %82, %143
  %128 = phi i32 [ %147, %143 ], [ 0, %82 ]
  %129 = phi ptr [ %146, %143 ], [ %124, %82 ]
  %130 = phi ptr [ %145, %143 ], [ %123, %82 ]
  %131 = phi ptr [ %144, %143 ], [ %122, %82 ]
  %132 = getelementptr inbounds i8, ptr %130, i64 -4
  %133 = load i32, ptr %132, align 4, !tbaa !5
  %134 = sext i32 %133 to i64
  %135 = getelementptr inbounds nuw %"class.std::vector.5", ptr %19, i64 %134
  %136 = load ptr, ptr %135, align 8, !tbaa !21
  %137 = getelementptr inbounds nuw i8, ptr %135, i64 8
  %138 = load ptr, ptr %137, align 8, !tbaa !21
  %139 = icmp eq ptr %136, %138
  br i1 %139, label %143, label %140

140:                                              ; preds = %127
  %141 = getelementptr inbounds i32, ptr %4, i64 %134
  %142 = getelementptr inbounds i32, ptr %3, i64 %134
  br label %149

143:                                              ; preds = %196, %127
  %144 = phi ptr [ %131, %127 ], [ %197, %196 ]
  %145 = phi ptr [ %132, %127 ], [ %198, %196 ]
  %146 = phi ptr [ %129, %127 ], [ %199, %196 ]
  %147 = add nuw nsw i32 %128, 1
  %148 = icmp eq ptr %144, %145
  br i1 %148, label %202, label %127, !llvm.loop !22

149:                                              ; preds = %140, %196
  %150 = phi ptr [ %136, %140 ], [ %200, %196 ]
  %151 = phi ptr [ %129, %140 ], [ %199, %196 ]
  %152 = phi ptr [ %132, %140 ], [ %198, %196 ]
  %153 = phi ptr [ %131, %140 ], [ %197, %196 ]
  %154 = load i32, ptr %150, align 4, !tbaa !5
  %155 = load i32, ptr %141, align 4, !tbaa !5
  %156 = load i32, ptr %142, align 4, !tbaa !5
  %157 = add nsw i32 %156, %155
  %158 = sext i32 %154 to i64
  %159 = getelementptr inbounds i32, ptr %4, i64 %158
  %160 = load i32, ptr %159, align 4, !tbaa !5
  %161 = add nsw i32 %157, %160
  %162 = sub nsw i32 %157, %160
  %163 = tail call i32 @llvm.abs.i32(i32 %162, i1 true)
  %164 = add nsw i32 %161, %163
  %165 = sdiv i32 %164, 2
  store i32 %165, ptr %159, align 4, !tbaa !5
  %166 = getelementptr inbounds nuw i32, ptr %20, i64 %158
  %167 = load i32, ptr %166, align 4, !tbaa !5
  %168 = add i32 %167, -1
  store i32 %168, ptr %166, align 4, !tbaa !5
  %169 = icmp eq i32 %168, 0
  br i1 %169, label %170, label %196

170:                                              ; preds = %149
  %171 = icmp eq ptr %152, %151
  br i1 %171, label %174, label %172

172:                                              ; preds = %170
  store i32 %154, ptr %152, align 4, !tbaa !5
  %173 = getelementptr inbounds nuw i8, ptr %152, i64 4
  br label %196

174:                                              ; preds = %170
  %175 = ptrtoint ptr %151 to i64
  %176 = ptrtoint ptr %153 to i64
  %177 = sub i64 %175, %176
  %178 = icmp eq i64 %177, 9223372036854775804
  br i1 %178, label %179, label %180

179:                                              ; preds = %174
  tail call void @_ZSt20__throw_length_errorPKc(ptr noundef nonnull @.str.1) #15
  unreachable

180:                                              ; preds = %174
  %181 = ashr exact i64 %177, 2
  %182 = tail call i64 @llvm.umax.i64(i64 %181, i64 1)
  %183 = add nsw i64 %182, %181
  %184 = icmp ult i64 %183, %181
  %185 = tail call i64 @llvm.umin.i64(i64 %183, i64 2305843009213693951)
  %186 = select i1 %184, i64 2305843009213693951, i64 %185
  %187 = icmp ne i64 %186, 0
  tail call void @llvm.assume(i1 %187)
  %188 = shl nuw nsw i64 %186, 2
  %189 = tail call noalias noundef nonnull ptr @malloc(i64 noundef %188) #13
  %190 = getelementptr inbounds i8, ptr %189, i64 %177
  store i32 %154, ptr %190, align 4, !tbaa !5
  %191 = icmp sgt i64 %177, 0
  br i1 %191, label %192, label %193

192:                                              ; preds = %180
  tail call void @llvm.memmove.p0.p0.i64(ptr nonnull align 4 %189, ptr align 4 %153, i64 %177, i1 false)
  br label %193

193:                                              ; preds = %192, %180
  %194 = getelementptr inbounds nuw i8, ptr %190, i64 4
  tail call void @free(ptr noundef nonnull %153) #14
  %195 = getelementptr inbounds nuw i32, ptr %189, i64 %186
  br label %196

196:                                              ; preds = %193, %172, %149
  %197 = phi ptr [ %153, %149 ], [ %189, %193 ], [ %153, %172 ]
  %198 = phi ptr [ %152, %149 ], [ %194, %193 ], [ %173, %172 ]
  %199 = phi ptr [ %151, %149 ], [ %195, %193 ], [ %151, %172 ]
  %200 = getelementptr inbounds nuw i8, ptr %150, i64 4
  %201 = icmp eq ptr %200, %138
  br i1 %201, label %143, label %149

202:                                              ; preds = %143, %25
  %203 = phi ptr [ %26, %25 ], [ %144, %143 ]
  %204 = phi i32 [ 0, %25 ], [ %147, %143 ]
  tail call void @free(ptr noundef nonnull %203) #14
  %205 = icmp eq ptr %20, null
  br i1 %205, label %208, label %206

206:                                              ; preds = %84, %202
  %207 = phi i32 [ 0, %84 ], [ %204, %202 ]
  tail call void @free(ptr noundef nonnull %20) #14
  br label %208

208:                                              ; preds = %202, %206
  %209 = phi i32 [ %204, %202 ], [ %207, %206 ]
  %210 = icmp eq ptr %19, %18
  br i1 %210, label %219, label %211

211:                                              ; preds = %208, %216
  %212 = phi ptr [ %217, %216 ], [ %19, %208 ]
  %213 = load ptr, ptr %212, align 8, !tbaa !16
  %214 = icmp eq ptr %213, null
  br i1 %214, label %216, label %215

215:                                              ; preds = %211
  tail call void @free(ptr noundef nonnull %213) #14
  br label %216

216:                                              ; preds = %215, %211
  %217 = getelementptr inbounds nuw i8, ptr %212, i64 24
  %218 = icmp eq ptr %217, %18
  br i1 %218, label %219, label %211, !llvm.loop !23

219:                                              ; preds = %216, %208
  %220 = icmp eq ptr %19, null
  br i1 %220, label %222, label %221

221:                                              ; preds = %219
  tail call void @free(ptr noundef nonnull %19) #14
  br label %222

222:                                              ; preds = %219, %221
  ret i32 %209
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.abs.i32(i32, i1 immarg) #7

; Function Attrs: noreturn
declare void @_ZSt20__throw_length_errorPKc(ptr noundef) local_unnamed_addr #8

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #9

; Function Attrs: nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #10

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umax.i64(i64, i64) #11

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.umin.i64(i64, i64) #11

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #12

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #11

attributes #0 = { mustprogress nobuiltin nounwind allocsize(0) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nobuiltin nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { cold mustprogress noreturn nounwind memory(inaccessiblemem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #6 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #10 = { nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #11 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #12 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #13 = { nounwind allocsize(0) }
attributes #14 = { nounwind }
attributes #15 = { noreturn nounwind }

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
!9 = !{!10, !6, i64 0}
!10 = !{!"_ZTS4Edge", !6, i64 0, !6, i64 4}
!11 = !{!12, !13, i64 8}
!12 = !{!"_ZTSNSt12_Vector_baseIiSaIiEE17_Vector_impl_dataE", !13, i64 0, !13, i64 8, !13, i64 16}
!13 = !{!"p1 int", !14, i64 0}
!14 = !{!"any pointer", !7, i64 0}
!15 = !{!12, !13, i64 16}
!16 = !{!12, !13, i64 0}
!17 = !{!10, !6, i64 4}
!18 = distinct !{!18, !19}
!19 = !{!"llvm.loop.mustprogress"}
!20 = distinct !{!20, !19}
!21 = !{!13, !13, i64 0}
!22 = distinct !{!22, !19}
!23 = distinct !{!23, !19}
