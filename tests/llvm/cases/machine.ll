; The machine's intrinsics, under both of their prefixes.
; run: round_trip(16.0) = 0.25

define float @round_trip(float %x) {
  call void @llvm.trax.storef(float %x, i32 100, i32 2)
  %back = call float @"\01llvm.mips.loadf"(i32 signext 102, i32 signext 0)
  %root = call float @llvm.trax.invsqrt(float %back)
  %least = call float @llvm.mips.min(float %root, float 1.0)
  ret float %least
}

declare void @llvm.trax.storef(float, i32, i32)
declare float @"\01llvm.mips.loadf"(i32 signext, i32 signext)
