/* The host flags bring the machine's maths functions, so there is nothing to add. */
