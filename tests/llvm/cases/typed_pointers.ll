; As clang 14 writes: typed pointers, casts in constants, and lifetime calls with a size.
; run: letter() = 10
; run: dispatch(5) = 6
; run: distance() = 3
; run: copy() = 0x0a5c6968

target datalayout = "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mipsel-unknown-unknown-elf"

%class.Node = type { i32 (...)**, %class.Node* }
%struct.Hidden = type opaque

$next = comdat any

@.str = private unnamed_addr constant [5 x i8] c"hi\\\0A\00", align 1
@tail = internal global i8* getelementptr inbounds ([5 x i8], [5 x i8]* @.str, i32 0, i32 3), align 4
@vtable = linkonce_odr dso_local unnamed_addr constant { [2 x i8*] } { [2 x i8*] [i8* null, i8* bitcast (i32 (%struct.Hidden*, i32)* @other_name to i8*)] }, align 4

@other_name = dso_local unnamed_addr alias i32 (%struct.Hidden*, i32), i32 (%struct.Hidden*, i32)* @next

define linkonce_odr dso_local noundef i32 @next(%struct.Hidden* nocapture noundef readnone %this, i32 noundef signext %x) #0 comdat align 2 {
  %sum = add nsw i32 %x, 1
  ret i32 %sum
}

define zeroext i8 @letter() {
  %at = load i8*, i8** @tail, align 4, !tbaa !0
  %letter = load i8, i8* %at
  ret i8 %letter
}

define i32 @dispatch(i32 %x) {
  %slot = bitcast i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @vtable, i32 0, inrange i32 0, i32 1) to i32 (%class.Node*, i32)**
  %method = load i32 (%class.Node*, i32)*, i32 (%class.Node*, i32)** %slot
  %result = call i32 %method(%class.Node* null, i32 signext %x) #0
  ret i32 %result
}

define i32 @distance() {
  ret i32 select (i1 icmp ne ([5 x i8]* @.str, [5 x i8]* null), i32 sub (i32 ptrtoint (i8* getelementptr ([5 x i8], [5 x i8]* @.str, i32 0, i32 3) to i32), i32 ptrtoint ([5 x i8]* @.str to i32)), i32 0)
}

define i32 @copy() {
  %word = alloca i32, align 4
  %bytes = bitcast i32* %word to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* nonnull %bytes)
  call void @llvm.dbg.declare(metadata i32* %word, metadata !0, metadata !DIExpression(DW_OP_plus_uconst, 4))
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %bytes, i8* getelementptr ([5 x i8], [5 x i8]* @.str, i32 0, i32 0), i64 4, i1 false)
  %value = load i32, i32* %word
  call void @llvm.lifetime.end.p0i8(i64 4, i8* %bytes)
  ret i32 %value
}

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #0

attributes #0 = { mustprogress nounwind "frame-pointer"="all" "target-features"="+mips32r2,-noabicalls" }

!0 = !{}
