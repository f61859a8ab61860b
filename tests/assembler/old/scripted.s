#BEGIN Preamble, as the old linker script wrote one. The program prints 200, 8 and 104.
	REG	r0
	REG	r1
	REG	r2
	REG	r3
	REG	r4
	REG	r5
	REG	r6
	REG	r7
	REG	r8
	REG	r9
	REG	r10
	REG	r11
	REG	r12
	REG	r13
	REG	r14
	REG	r15
	LOADIMM	r0, 0
	ADDI	r1, r0, 8192
start:	brlid	r15, main
	NOP
	HALT
#END Preamble
#	.globl	main
main:
#	.frame	r1,0,r15
	LWI	r3,	r0,	$0JTI0_0
	brad	r3
	NOP
$0BB0_1:
	ADDI	r3,	r0,	200;
	PRINT	r3
	ADDI	r4,	r0,	$0.str
	PRINT	r4
	lbu	r3,	r4,	r0
	PRINT	r3
	rtsd	r15,	8
	NOP
$0tmp0:
#	.size	main, ($tmp0)-main
$0.str:
.asciz	"hi"
$0JTI0_0:
	.long	$0BB0_1
	.long	__cxa_pure_virtual_of_some_class
