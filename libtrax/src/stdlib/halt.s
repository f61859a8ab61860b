# The two ways to end a thread. HALT's operand tells trax-sim which; the exit status is in r5.

	.section	.text._Exit
	.weak	_Exit
	.type	_Exit, @function
	.stack_usage	_Exit, 0, static
_Exit:
	HALT	1
	.size	_Exit, .-_Exit

	.section	.text.__trax_abort
	.globl	__trax_abort
	.type	__trax_abort, @function
	.stack_usage	__trax_abort, 0, static
__trax_abort:
	HALT	2
	.size	__trax_abort, .-__trax_abort
