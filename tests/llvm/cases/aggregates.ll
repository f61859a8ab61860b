; Structs and arrays as values, and where their members lie.
; run: swap(1, 2.5) = (2.5, 1)
; run: nested(1) = 30
; run: nested(0) = 7
; run: through_memory(-2) = 65534
; run: offsets() = (8, 24, 1, 5, 32)
; run: index(2, -1) = 58

%inner = type { i8, [2 x i16] }
%outer = type { i32, {}, %inner }
%wide = type { i8, i64, [3 x i16] }
%packed = type <{ i8, i32 }>

define { float, i32 } @swap(i32 %a, float %b) {
  %1 = insertvalue { float, i32 } poison, float %b, 0
  %2 = insertvalue { float, i32 } %1, i32 %a, 1
  ret { float, i32 } %2
}

define i16 @nested(i1 zeroext %first) {
entry:
  %chosen = select i1 %first, %outer { i32 1, {} {}, %inner { i8 2, [2 x i16] [i16 20, i16 30] } }, %outer zeroinitializer
  br i1 %first, label %join, label %change
change:
  %changed = insertvalue %outer %chosen, i16 7, 2, 1, 1
  br label %join
join:
  %whole = phi %outer [ %chosen, %entry ], [ %changed, %change ]
  %part = extractvalue %outer %whole, 2
  %last = extractvalue %inner %part, 1, 1
  ret i16 %last
}

define i32 @through_memory(i16 signext %x) {
  %slot = alloca %inner, align 2
  %value = insertvalue %inner zeroinitializer, i16 %x, 1, 1
  store %inner %value, ptr %slot, align 2
  %at = getelementptr inbounds i8, ptr %slot, i32 4
  %half = load i16, ptr %at
  %word = zext i16 %half to i32
  ret i32 %word
}

define [5 x ptr] @offsets() {
  ret [5 x ptr] [
    ptr getelementptr (%wide, ptr null, i32 0, i32 1),
    ptr getelementptr (%wide, ptr null, i32 1),
    ptr getelementptr (%packed, ptr null, i32 0, i32 1),
    ptr getelementptr (%packed, ptr null, i32 1),
    ptr getelementptr (<3 x float>, ptr null, i32 2) ]
}

define ptr @index(i64 %row, i8 signext %column) {
  %at = getelementptr [3 x [5 x i16]], ptr null, i64 %row, i32 0, i8 %column
  ret ptr %at
}
