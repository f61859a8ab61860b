# Everything that an object can hold. The program prints 42, 7, 104, 3, -2 and 9, and exits with 5.
	.file	"sample.c"
	.features	soft-float, num-regs=64
	.file	1 "sample.c"
	.file	2 "dir/naïve \"header\".h"
	.section	.text.main
	.globl	main
	.type	main, @function
	.stack_usage	main, 8, static, "buffer", 4
main:
	.loc	1 10 1
	ADDI	r1, r1, -8
	SWI	r15, r1, 0
	.loc	1 12 5
	brlid	r15, "r5"
	ADDI	r5, r0, 21
	PRINT	r3
	.loc	2 300 9
	LWI	r3, r0, counter
	PRINT	r3
	lbui	r3, r0, .Lgreeting
	PRINT	r3
	LWI	r3, r0, table+4
	ADDI	r4, r0, .Lcases-1
	ADD	r4, r4, r3
	brad	r4
	NOP
.Lcases:	HALT	2
	HALT	2
	.loc	1 3
	PRINT	r3
	lhui	r3, r0, table+8
	ORI	r3, r3, -65536
	PRINT	r3
	LWI	r3, r0, shared+12
	ADDI	r3, r3, optional+9
	PRINT	r3
	ADDI	r7, r0, 2
	ADD	r8, r7, r7
	ATOMIC_INC	r3, 2, r7
	LWI	r15, r1, 0
	ADDI	r3, r3, five
	rtsd	r15, 8
	ADDI	r1, r1, 8
	.size	main, .-main

	.section	.text.r5
	.weak	"r5"
	.type	"r5", @function
	.stack_usage	"r5", 0, dynamic
"r5":	rtsd	r15, 8
	ADD	r3, r5, r5
	.size	"r5", .-"r5"
	.globl	"twice as much"
	.set	"twice as much", "r5"

	.section	.text.prepare
prepare:
	LWI	r3, r0, counter
	ADDI	r3, r3, 1
	rtsd	r15, 8
	SWI	r3, r0, counter

	.section	.init_array.101
	.long	prepare

	.section	.rodata.table
	.p2align	2
	.type	table, @object
table:	.long	main - prepare, 3
	.short	-2
	.byte	1
	.size	table, .-table
.Lgreeting:
	.asciz	"hello\n\t\"world\" # /* \377"

	.section	.data.counter
	.globl	counter
	.p2align	2
counter:	.long	6, table + 2, .Lgreeting + 100
	.zero	300

	.section	.bss.scratch
scratch:	.zero	40
	.set	beyond, scratch + 100
	.comm	shared, 16, 8
	.weak	optional
	.globl	five
	five = 2 * 2 + 1

	.section	.extra, "aw"
	.byte	1, 2, 3, 4, 5
	.section	.remarks, ""
	.ascii	"never loaded"
