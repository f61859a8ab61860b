# __trax_cycles() is trax_clock(), but for the hint that lets the export for simtrax 2014 make it give -1.
	.section	.text.__trax_cycles
	.globl	__trax_cycles
	.type	__trax_cycles, @function
	.stack_usage	__trax_cycles, 0, static
__trax_cycles:
	rtsd	r15, 8
	CLOCK	r3, 1
	.size	__trax_cycles, .-__trax_cycles
