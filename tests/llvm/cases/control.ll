; Blocks and values by number, by quoted name, and before their definitions.
; run: classify(1) = 10
; run: classify(-7) = 10
; run: classify(4294967296) = 20
; run: classify(0) = 0
; run: fibonacci(10) = 55
; run: frozen() = 0

define i32 @classify(i64 %0) {
  switch i64 %0, label %3 [
    i64 1, label %"the end"
    i64 -7, label %"the end"
    i64 4294967296, label %2
  ]
2:
  br label %"the end"
3:                                                ; preds = %1
  br label %"the end"
dead:
  %loop = add i32 %loop, 1
  br label %"the end"
"the end":
  %4 = phi i32 [ 10, %1 ], [ 10, %1 ], [ 20, %2 ], [ 0, %3 ], [ %loop, %dead ]
  ret i32 %4
}

define i32 @fibonacci(i32 %n) {
entry:
  br label %loop
done:
  ret i32 %b
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %sum, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %sum = add nuw nsw i32 %a, %b
  %fewer = add nsw i32 %left, -1
  %again = icmp ne i32 %fewer, 0
  br i1 %again, label %loop, label %done, !prof !0, !llvm.loop !1
}

define i32 @frozen() {
  %x = freeze i32 undef
  %none = sub i32 %x, %x
  ret i32 %none
}

!0 = !{!"branch_weights", i32 2000, i32 1}
!1 = distinct !{!1}
