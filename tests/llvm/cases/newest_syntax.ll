; What clang 19 to 23 added: flags, records, comments, splats, and other spellings of floats.
; run: hints(5) = 7
; run: is_infinite(-inf) = 1
; run: is_infinite(1.0) = 0
; run: floats() = (0x3dcccccd, 0x3dcccccd, 0x3dcccccd, 12.0, -inf, 0x7fc00000, 0x7f800001, 0x7fa00000, 0x80000000)

@table = internal constant [2 x i32] [i32 1, i32 2]

define range(i32 0, 256) i32 @hints(i32 noundef signext range(i32 0, 10) %x) local_unnamed_addr #0 {
  %slot = alloca <2 x i32>, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull captures(none) %slot)
    #dbg_value(i32 %x, !0, !DIExpression(), !0)
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i32 8) ]
  store <2 x i32> splat (i32 2), ptr %slot
  %at = getelementptr inbounds nuw i8, ptr %slot, i32 4
  %two = load i32, ptr %at, align 4, !range !{i32 0, i32 3}, !noundef !0
  %same = load i32, ptr getelementptr inbounds nuw inrange(-4, 4) (i8, ptr @table, i32 4)
  %small = trunc nuw nsw i32 %x to i8
  %again = zext nneg i8 %small to i32
  %is_less = icmp samesign ult i32 %two, %again
  %sum = or disjoint i32 %again, %same
  %result = select i1 %is_less, i32 %sum, i32 0
  ret i32 %result
}

define i1 @is_infinite(float nofpclass(nan) %x) {
  %answer = call i1 @llvm.is.fpclass.f32(float %x, /* (inf) */ i32 516)
  ret i1 %answer
}

define [9 x float] @floats() {
  ret [9 x float] [float 0x3FB99999A0000000, float f0x3DCCCCCD, float 1.000000e-01, float 0x1.8p3, float -inf,
                   float +qnan, float +snan(0x1), float 0x7FF4000000000000, float -0.000000e+00]
}

attributes #0 = { nocreateundeforpoison memory(argmem: read, inaccessiblemem: none) uwtable(sync) }

!0 = !{}
