# __trax_print(arguments, hints) runs PRINTF. The hints are an operand of NOP, so each value has its own pair.

	.section	.text.__trax_print
	.globl	__trax_print
	.type	__trax_print, @function
	.stack_usage	__trax_print, 0, static
__trax_print:
	MULI	r6, r6, 4
	ADDI	r6, r6, .Lcases
	brad	r6
	NOP
.Lcases:
	NOP	0
	PRINTF	r5
	rtsd	r15, 8
	NOP
	NOP	1
	PRINTF	r5
	rtsd	r15, 8
	NOP
	NOP	2
	PRINTF	r5
	rtsd	r15, 8
	NOP
	NOP	3
	PRINTF	r5
	rtsd	r15, 8
	NOP
	.size	__trax_print, .-__trax_print
