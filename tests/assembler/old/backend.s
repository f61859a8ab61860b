# In the style of the LLVM 3.1 backend, before its linker script. It prints 30, 200, 104 and 7.
	.file	"rt.bc"
	.text
	.align	2
	.type	_ZL4picki,@function
	.ent	_ZL4picki               # @_ZL4picki
_ZL4picki:
	.cfi_startproc
	.frame	r1,0,r15
	.mask	0x0
# BB#0:
	bslli     r3, r5, 2
	LWI       r3, r3, ($JTI0_0)
	brad      r3
	NOP    
$BB0_1:                                 # %sw.bb
	rtsd      r15, 8
	ADDI      r3, r0, 100;
$BB0_2:
	rtsd      r15, 8
	ADDI      r3, r0, 200;
	.end	_ZL4picki
$tmp0:
	.size	_ZL4picki, ($tmp0)-_ZL4picki
	.cfi_endproc
	.section	.rodata,"a",@progbits
	.align	2
$JTI0_0:
	.long	($BB0_1)
	.long	($BB0_2)

	.text
	.globl	main
	.align	2
	.type	main,@function
	.ent	main                    # @main
main:
	.frame	r1,32,r15
	.mask	0x88000
	ADDI      r1, r1, -32
	SWI       r15, r1, 0
	SWI       r19, r1, 28
	ADD      r19, r0, r0
	ADDI      r4, r0, 4
$BB1_1:                                 # =>This Inner Loop Header: Depth=1
	MUL       r3, r4, r4
	ADDI      r4, r4, -1
	bgtid     r4, ($BB1_1)
	ADD      r19, r19, r3
	PRINT     r19
	brlid     r15, _ZL4picki
	ADDI      r5, r0, 1
	PRINT     r3
	ADDI      r4, r0, ($.str)
	lbui      r3, r4, 0
	PRINT     r3
	LWI       r3, r0, seed
	LWI       r4, r0, total
	ADD      r3, r3, r4
	SWI       r3, r0, total
	PRINT     r3
	ADD      r3, r0, r0
	LWI       r19, r1, 28
	LWI       r15, r1, 0
	rtsd      r15, 8
	ADDI      r1, r1, 32
	.end	main
$tmp1:
	.size	main, ($tmp1)-main

	.type	$.str,@object           # @.str
	.section	.rodata.str1.1,"aMS",@progbits,1
$.str:
	.asciz	 "hi"
	.size	$.str, 3

	.section	.sdata,"aw",@progbits
	.globl	seed
	.align	2
seed:
	.long	7                       # 0x7
	.long	_ZTVN10__cxxabiv117__class_type_infoE+8
	.size	seed, 8

	.type	total,@object
	.local	total
	.comm	total,4,4
	.section	".note.GNU-stack","",@progbits
	.section	.debug_info,"",@progbits
$set0 = ($tmp1)-($tmp0)
	.uleb128	5
	.long	($set0)
