# A jmp_buf holds r1, r15 and r19, which is the frame pointer where there is one.

	.section	.text.setjmp
	.weak	setjmp
	.type	setjmp, @function
	.stack_usage	setjmp, 0, static
setjmp:
	SWI	r1, r5, 0
	SWI	r15, r5, 4
	SWI	r19, r5, 8
	rtsd	r15, 8
	MOV	r3, r0
	.size	setjmp, .-setjmp

	.section	.text.longjmp
	.weak	longjmp
	.type	longjmp, @function
	.stack_usage	longjmp, 0, static
longjmp:
	LWI	r15, r5, 4
	LWI	r1, r5, 0
	LWI	r19, r5, 8
	# setjmp returns 1 in place of 0, and EQ gives -1.
	EQ	r3, r6, r0
	rtsd	r15, 8
	SUB	r3, r6, r3
	.size	longjmp, .-longjmp
