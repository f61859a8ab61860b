# Hints to trax-sim are operands of NOP, which simtrax ignores. They are listed in toolchain/target/trax.py.

# __trax_print(arguments, hints) runs PRINTF on the text of the console's buffer.
	.section	.text.__trax_print
	.globl	__trax_print
	.type	__trax_print, @function
	.stack_usage	__trax_print, 0, static
__trax_print:
	ANDI	r7, r6, 1
	beqid	r7, .Lstream
	ANDI	r7, r6, 2
	NOP	1
.Lstream:
	beqid	r7, .Lflush
	ANDI	r7, r6, 4
	NOP	2
.Lflush:
	beqid	r7, .Lprint
	NOP	8
	NOP	4
.Lprint:
	PRINTF	r5
	rtsd	r15, 8
	NOP
	.size	__trax_print, .-__trax_print

# __trax_buffered(character, hints) tells trax-sim of a character that waits in that buffer.
	.section	.text.__trax_buffered
	.globl	__trax_buffered
	.type	__trax_buffered, @function
	.stack_usage	__trax_buffered, 0, static
__trax_buffered:
	rtsd	r15, 8
	NOP	16
	.size	__trax_buffered, .-__trax_buffered
