; Vectors, and integers of odd widths.
; run: reverse([1, 2, 3, 4], 9) = [4, 9, 2]
; run: mask([1.0, -1.0, nan, 3.0]) = 9
; run: total([200, 100, 3, 4]) = 51
; run: wraps(100) = -28
; run: high_half(0xffffffff) = 0x7fffffff

define <3 x i32> @reverse(<4 x i32> %v, i32 %x) {
  %changed = insertelement <4 x i32> %v, i32 %x, i64 2
  %turned = shufflevector <4 x i32> %changed, <4 x i32> poison, <3 x i32> <i32 3, i32 2, i32 1>
  ret <3 x i32> %turned
}

define i4 @mask(<4 x float> %v) {
  %is_positive = fcmp ogt <4 x float> %v, zeroinitializer
  %bits = bitcast <4 x i1> %is_positive to i4
  ret i4 %bits
}

define i8 @total(<4 x i8> %v) {
  %sum = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %v)
  ret i8 %sum
}

define i32 @wraps(i32 %x) {
  %narrow = trunc i32 %x to i7
  %wide = sext i7 %narrow to i32
  ret i32 %wide
}

define i32 @high_half(i32 %x) {
  %wide = zext i32 %x to i65
  %square = mul i65 %wide, %wide
  %high = lshr i65 %square, 33
  %word = trunc i65 %high to i32
  ret i32 %word
}
