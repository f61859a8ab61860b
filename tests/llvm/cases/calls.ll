; byval, sret, narrow arguments and variable arguments.
; run: by_value() = 75
; run: narrow() = (-1, 255)
; run: variadic() = 4294967299

%pair = type { i64, i32 }

define void @bump(ptr noalias sret(%pair) align 8 %out, ptr byval(%pair) align 8 %in) noinline {
  %at = getelementptr %pair, ptr %in, i32 0, i32 1
  %old = load i32, ptr %at
  %new = mul i32 %old, 14
  store i32 %new, ptr %at
  %whole = load %pair, ptr %in
  store %pair %whole, ptr %out
  ret void
}

define i32 @by_value() {
  %in = alloca %pair
  %out = alloca %pair
  store %pair { i64 1, i32 5 }, ptr %in
  call void @bump(ptr sret(%pair) align 8 %out, ptr byval(%pair) align 8 %in)
  %kept = load %pair, ptr %in
  %made = load %pair, ptr %out
  %a = extractvalue %pair %kept, 1
  %b = extractvalue %pair %made, 1
  %sum = add i32 %a, %b
  ret i32 %sum
}

; As C would define it.
define i32 @word(i32 %x) noinline {
  ret i32 %x
}

define { i32, i32 } @narrow() {
  %signed = tail call i32 @word(i8 signext -1)
  %unsigned = notail call i32 @word(i8 zeroext -1)
  %1 = insertvalue { i32, i32 } undef, i32 %signed, 0
  %2 = insertvalue { i32, i32 } %1, i32 %unsigned, 1
  ret { i32, i32 } %2
}

define i64 @sum(i32 %unused, ...) {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %a = va_arg ptr %copy, i32
  %b = va_arg ptr %copy, i64
  call void @llvm.va_end.p0(ptr %list)
  %wide = zext i32 %a to i64
  %sum = add i64 %wide, %b
  ret i64 %sum
}

define i64 @variadic() {
  %sum = call i64 (i32, ...) @sum(i32 0, i32 9, i32 3, i64 4294967296)
  ret i64 %sum
}
