# With MicroBlaze's names. It prints 12, 5, 7, 15 and 21.
	.globl	main
	.ent	main
main:
	addi	r1, r1, -8
	addik	r3, r0, 5
	ori	r4, r0, 7
	add	r5, r3, r4
	swi	r5, r1, 4
	lwi	r6, r1, 4
	PRINT	r6
	rsub	r6, r4, r5
	PRINT	r6
	cmp	r6, r3, r5
	bgti	r6, $BB0_1
	addi	r6, r0, 99
$BB0_1:
	PRINT	r6
	xor	r6, r3, r4
	or	r6, r6, r5
	and	r7, r3, r4
	or	r6, r6, r7
	PRINT	r6
	flt	r3, r3
	flt	r4, r4
	fmul	r5, r3, r4
	fadd	r4, r4, r4
	frsub	r5, r4, r5
	fint	r5, r5
	PRINT	r5
	nop
	add	r3, r0, r0
	rtsd	r15, 8
	addi	r1, r1, 8
	.end	main
