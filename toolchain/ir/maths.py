"""What both front ends must know of the maths library."""

# A file that names one of these can tell that a maths function has set `errno`.
ERRNO_READERS = ("errno", "perror")
